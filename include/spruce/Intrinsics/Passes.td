//===- Passes.td - Expanding intrinsic functions --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "spruce/Dialect/SprucePass.td"

def ExpandIntrinsics : SprucePass<"spruce-expand-intrinsics"> {
  let summary = "Replace each spruce.intrinsic with its expansion";
  let description = [{
    Views become elemental expressions, and reductions spruce.reduce, so that
    their operands fuse into them. An expansion may decline.
  }];
  let options = [
    Option<"externalBlas", "external-blas", "bool", "false",
           "Send large matrix products to xGEMM">
  ];
}

def LowerReductions : SprucePass<"spruce-lower-reductions"> {
  let summary = "Turn each spruce.reduce into nests";
  let description = [{
    The combiner that it names chooses the loops.
  }];
  let options = [
    Option<"lanes", "lanes", "bool", "true",
           "Use vector lanes where they change no result">,
    Option<"reassociate", "reassociate", "bool", "false",
           "Sum real numbers in vector lanes">
  ];
}

def LowerDivisions : SprucePass<"spruce-lower-divisions"> {
  let summary = "Divide complex numbers by Smith's method, without a branch";
  let description = [{
    The range is that of gfortran's default, and a loop around it vectorizes.
  }];
}
