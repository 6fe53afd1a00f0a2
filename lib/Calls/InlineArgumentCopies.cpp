//===- InlineArgumentCopies.cpp - Copy-in and copy-out as loops -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_INLINEARGUMENTCOPIES
#include "Arguments.h"
#include "spruce/Calls/Passes.h"

using namespace mlir;
using namespace spruce;

/// Whether the callee can see the old values. An INTENT(OUT) dummy hides them,
/// but only as far as it reaches.
static Value needsOldValues(CodeBuilder &builder,
                            std::optional<CopiedArgument> argument,
                            ValueRange extents) {
  using Flags = fir::FortranVariableFlagsEnum;
  if (!argument || !bitEnumContainsAny(
                       argument->dummy.getFortranAttrs().value_or(Flags::None),
                       Flags::intent_out))
    return builder.boolean(true);
  Type type = argument->call.getOperand(argument->number).getType();
  if (isa<fir::BaseBoxType>(type))
    return builder.boolean(false);
  Values reach = argument->emitDummyExtents(builder);
  if (reach.empty() || fir::isa_char(hlfir::getFortranElementType(type)))
    return builder.boolean(true);
  Value size = builder.product(reach);
  return builder.less(size, builder.product(extents));
}

static void inlineCopies(hlfir::CopyInOp copyIn, hlfir::CopyOutOp copyOut,
                         const ModuleFacts &facts) {
  std::optional<CopiedArgument> argument = CopiedArgument::match(copyIn, facts);
  CodeBuilder builder(copyIn);
  Entity actual(copyIn.getVar());
  Value isPresent = copyIn.getVarIsPresent() ? copyIn.getVarIsPresent()
                                             : builder.boolean(true);

  // Whether a copy is needed, then its extents and its length.
  SmallVector<Type> types(actual.getRank() + actual.isCharacter() + 1,
                          builder.getIndexType());
  types[0] = builder.getI1Type();
  Values sizes = builder.choose(
      isPresent, types,
      [&] {
        Value isCopied = builder.negate(
            builder.make<fir::IsContiguousBoxOp>(actual, /*innermost=*/false));
        Values found = {isCopied};
        found.append(builder.extentsOf(actual));
        if (actual.isCharacter())
          found.push_back(builder.lengthOf(actual));
        return found;
      },
      [&] {
        Values none(types.size(), builder.index(0));
        none[0] = builder.boolean(false);
        return none;
      });
  Value isCopied = sizes[0],
        length = actual.isCharacter() ? sizes.back() : nullptr;
  Values extents = ValueRange(sizes).slice(1, actual.getRank()),
         needed = extents;
  // A short copy of constant size costs nothing to make room for.
  if (!llvm::all_of(extents, [](Value extent) {
        return fir::getIntIfConstant(extent).value_or(INT64_MAX) <=
               tuning::shortCopyExtent;
      }))
    needed.back() = builder.select(isCopied, needed.back(), builder.index(0));
  Entity copy =
      builder.makeTemporary(actual.getFortranElementType(), needed, length,
                            "an argument is copied if it is not contiguous");

  Type type = copyIn.getCopiedIn().getType();
  Value passed = builder.chooseOne(
      isCopied, type,
      [&] {
        builder.when(needsOldValues(builder, argument, extents), [&] {
          builder.makeCopy(copy, actual, extents).setFresh(true);
        });
        return builder.convert(
            type, hlfir::genVariableBox(builder.loc, builder, copy));
      },
      [&] {
        return builder.select(isPresent, actual,
                              builder.make<fir::AbsentOp>(type));
      });
  copyIn.getCopiedIn().replaceAllUsesWith(passed);

  builder.setInsertionPoint(copyOut);
  if (copyOut.getVar())
    builder.when(isCopied, [&] {
      builder.makeCopy(actual, copy, extents).setFresh(true);
    });
  builder.release(copy);
  tellDecision(builder.loc,
               "argument copied by inline loops, if it is not contiguous");
  copyOut.erase();
  copyIn.erase();
}

namespace {
struct InlineArgumentCopies
    : spruce::impl::InlineArgumentCopiesBase<InlineArgumentCopies> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    for (auto copyIn : collect<hlfir::CopyInOp>(getOperation())) {
      Type type = copyIn.getVar().getType();
      hlfir::CopyOutOp copyOut = getCopyOut(copyIn);
      if (copyOut && Entity(copyIn.getVar()).isArray() &&
          canHoldSweep(copyIn) && facts.isPlainAssignment(type, type))
        inlineCopies(copyIn, copyOut, facts);
    }
  }
};
} // namespace
