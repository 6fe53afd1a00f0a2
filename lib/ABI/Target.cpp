//===- Target.cpp - What a calling convention depends on ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/ABI/Target.h"

using llvm::Triple;

llvm::Error spruce::abi::checkTarget(const Triple &triple) {
  // Flang's conversion to LLVM aborts on any other architecture.
  if (llvm::is_contained({Triple::aarch64, Triple::amdgcn, Triple::loongarch64,
                          Triple::nvptx64, Triple::ppc, Triple::ppc64,
                          Triple::ppc64le, Triple::riscv64, Triple::sparc,
                          Triple::sparcv9, Triple::x86, Triple::x86_64},
                         triple.getArch()))
    return llvm::Error::success();
  return llvm::createStringError("cannot generate code for target '" +
                                 triple.str() + "'");
}
