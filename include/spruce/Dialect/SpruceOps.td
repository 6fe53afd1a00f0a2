//===- SpruceOps.td - Spruce's operations ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Spruce_Dialect : Dialect {
  let name = "spruce";
  let cppNamespace = "::spruce";
  let summary = "Array statements between HLFIR and loops";
}

def Spruce_SweepOp : Op<Spruce_Dialect, "sweep",
    [AttrSizedOperandSegments, RecursiveMemoryEffects, MemoryEffects<[MemWrite]>]> {
  let summary = "An array assignment, element by element";
  let description = [{
    The one form of assignment, WHERE and FORALL. Each region takes a one-based
    index for each extent. Wherever `mask` yields true, or everywhere if there
    is none, the scalar that `value` yields is assigned to the variable that
    `address` yields. Every region sees memory as it was before the first store.

    - `length`: that of each variable, if they are of type CHARACTER.
    - `ordered`: the regions have side effects, and run in array element order.
    - `fresh`: nothing else in the statement can reach the variable.
    - `forall`: the extents count index values, not the elements of the
      operands, and masked-off indices may name an element twice.
  }];
  let arguments = (ins Variadic<Index>:$extents, Optional<Index>:$length,
                       UnitAttr:$ordered, UnitAttr:$fresh, UnitAttr:$forall);
  let regions = (region MaxSizedRegion<1>:$mask, SizedRegion<1>:$value,
                        SizedRegion<1>:$address);
  let assemblyFormat = [{
    $extents (`length` $length^)? attr-dict-with-keyword
    (`mask` $mask^)? `value` $value `to` $address
  }];
  let extraClassDeclaration = [{
    unsigned getRank() { return getExtents().size(); }
    bool isMasked() { return !getMask().empty(); }
    static mlir::Value getYielded(mlir::Region &region) {
      return region.front().getTerminator()->getOperand(0);
    }
  }];
}

def Spruce_YieldOp : Op<Spruce_Dialect, "yield",
    [Pure, Terminator, HasParent<"SweepOp">]> {
  let summary = "The result of one region of a sweep";
  let arguments = (ins AnyType:$entity);
  let assemblyFormat = "$entity attr-dict `:` type($entity)";
}

def Spruce_CheckOp : Op<Spruce_Dialect, "check", [MemoryEffects<[MemAlloc]>]> {
  let summary = "A run-time check";
  let description = [{
    If `active` holds and `value` is outside `lower` to `upper`, stops the
    program with `message`, in which `{0}`, `{1}` and `{2}` stand for those
    three. A `note` prints its message once, and goes on. `place` is where the
    user wrote what is checked, which inlining does not change.

    It reads and writes no variable, so it keeps no statements from fusing. Its
    one effect only keeps it from being erased. Work may be put off past a check,
    but what a check guards must not be moved ahead of it.
  }];
  let arguments = (ins Index:$value, Index:$lower, Index:$upper, I1:$active,
                       StrAttr:$message, LocationAttr:$place, UnitAttr:$note);
  let assemblyFormat = [{
    $value `in` $lower `:` $upper `if` $active `,` $message attr-dict
  }];
}
