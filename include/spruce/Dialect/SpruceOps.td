//===- SpruceOps.td - Spruce's operations ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "mlir/Dialect/Arith/IR/ArithBase.td"
include "mlir/Dialect/Arith/IR/ArithOpsInterfaces.td"
include "mlir/Dialect/LLVMIR/LLVMAttrDefs.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/LoopLikeInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Spruce_Dialect : Dialect {
  let name = "spruce";
  let cppNamespace = "::spruce";
  let summary = "Fortran between HLFIR and loops";
  let dependentDialects = ["mlir::arith::ArithDialect", "mlir::LLVM::LLVMDialect"];
}

class Spruce_Op<string name, list<Trait> traits>
    : Op<Spruce_Dialect, name, traits>;

def Spruce_IntrinsicOp : Spruce_Op<"intrinsic",
    [DeclareOpInterfaceMethods<ArithFastMathInterface>,
     DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "A reference to an intrinsic function";
  let description = [{
    `function` names an entry of lib/Intrinsics. Each argument is a variable or
    a value, and has a keyword. It reads its arguments and nothing else.
    `origin` names the operation or the runtime routine that Flang had for it.
  }];
  let arguments = (ins StrAttr:$function, StrArrayAttr:$keywords,
                       Variadic<AnyType>:$arguments,
                       OptionalAttr<StrAttr>:$origin,
                       DefaultValuedAttr<Arith_FastMathAttr,
                           "::mlir::arith::FastMathFlags::none">:$fastmath);
  let results = (outs AnyType:$result);
  let assemblyFormat = [{
    $function $keywords `(` $arguments `)` attr-dict `:`
    functional-type($arguments, $result)
  }];
  let extraClassDeclaration = [{
    /// Null if the reference has no such argument.
    mlir::OpOperand *find(llvm::StringRef keyword);
    mlir::Value get(llvm::StringRef keyword) {
      mlir::OpOperand *argument = find(keyword);
      return argument ? argument->get() : nullptr;
    }
  }];
  let hasVerifier = 1;
}

def Spruce_SweepOp : Spruce_Op<"sweep",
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
  }];
  let hasRegionVerifier = 1;
}

def Spruce_ReduceOp : Spruce_Op<"reduce",
    [AttrSizedOperandSegments, RecursiveMemoryEffects,
     DeclareOpInterfaceMethods<ArithFastMathInterface>]> {
  let summary = "A reduction, element by element";
  let description = [{
    Combines the scalars that `value` yields wherever `mask` holds. The regions
    are as a sweep's, and may run more than once for an element. `combiner`
    names an entry of lib/Intrinsics, which is given `parameters`.

    With `into`, each line along `dimension`, which counts from zero, has its
    own result, stored in that variable. `ordered` forbids vector lanes.
  }];
  let arguments = (ins StrAttr:$combiner, Variadic<Index>:$extents,
                       Variadic<AnyType>:$parameters,
                       Arg<Optional<AnyType>, "", [MemWrite]>:$into,
                       OptionalAttr<I32Attr>:$dimension, UnitAttr:$ordered,
                       DefaultValuedAttr<Arith_FastMathAttr,
                           "::mlir::arith::FastMathFlags::none">:$fastmath);
  let results = (outs Optional<AnyType>:$result);
  let regions = (region MaxSizedRegion<1>:$mask, SizedRegion<1>:$value);
  let assemblyFormat = [{
    $combiner $extents (`with` $parameters^ `:` type($parameters))?
    (`into` $into^ `:` type($into))? (`->` type($result)^)?
    attr-dict-with-keyword (`mask` $mask^)? `value` $value
  }];
  let hasRegionVerifier = 1;
}

def Spruce_NestOp : Spruce_Op<"nest",
    [AttrSizedOperandSegments, RecursiveMemoryEffects,
     DeclareOpInterfaceMethods<LoopLikeOpInterface>]> {
  let summary = "Loops over a rectangle of indices";
  let description = [{
    The one form of all loops. Each index runs from its first to its last value,
    inclusive, and the first index is outermost. An index may have any integer
    type that holds its values. The body is an ordered list of statements:
    stores, branches for masks, and inner nests. It takes the indices and the
    state of any reduction, which starts as `inits`, and yields the next state.

    The schedule is data:
    - `unordered`: the iterations may run in any order.
    - `vector`: along the innermost index, no load and no store that is marked
      `spruce.statement` depends on such a store of another iteration.
    - `tiles`: for each index the size of its tiles, or zero.
    - `scheduled`: these and the order of the indices are settled.
    - `annotation`: hints to LLVM for the innermost loop.
  }];
  let arguments = (ins Variadic<Index>:$firsts, Variadic<Index>:$lasts,
                       Variadic<Index>:$steps, Variadic<AnyType>:$inits,
                       UnitAttr:$unordered, UnitAttr:$vector,
                       UnitAttr:$scheduled,
                       OptionalAttr<DenseI64ArrayAttr>:$tiles,
                       OptionalAttr<LoopAnnotationAttr>:$annotation);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    `(` $firsts `)` `to` `(` $lasts `)` `step` `(` $steps `)`
    (`from` $inits^ `:` type($inits))? (`->` type($results)^)?
    attr-dict-with-keyword $region
  }];
  let skipDefaultBuilders = 1;
  let builders = [
    // Makes an empty body. Without `types`, the indices have the index type.
    OpBuilder<(ins "mlir::ValueRange":$firsts, "mlir::ValueRange":$lasts,
                   "mlir::ValueRange":$steps,
                   CArg<"mlir::ValueRange", "{}">:$inits,
                   CArg<"mlir::TypeRange", "{}">:$types)>
  ];
  let extraClassDeclaration = [{
    unsigned getRank() { return getFirsts().size(); }
    mlir::Block *getBody() { return &getRegion().front(); }
    mlir::Block::BlockArgListType getIndices() {
      return getBody()->getArguments().take_front(getRank());
    }
    mlir::Block::BlockArgListType getState() {
      return getBody()->getArguments().drop_front(getRank());
    }
    mlir::Block::BlockArgListType getRegionIterArgs() { return getState(); }
    /// Moves the index at `order[i]` to place `i`.
    void permute(llvm::ArrayRef<unsigned> order);
  }];
  let hasRegionVerifier = 1;
}

def Spruce_YieldOp : Spruce_Op<"yield",
    [Pure, Terminator, ParentOneOf<["SweepOp", "ReduceOp", "NestOp"]>]> {
  let summary = "The results of a region";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
  let hasVerifier = 1;
}

def Spruce_CheckOp : Spruce_Op<"check", [MemoryEffects<[MemAlloc]>]> {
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
  let hasVerifier = 1;
}
