//===- ExpandStrings.cpp - TRIM and comparison, inline --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Emit/CodeBuilder.h"
#include "spruce/Transforms/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_EXPANDSTRINGS
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;
using hlfir::Entity;

static bool isDefaultKind(Value string) {
  return cast<fir::CharacterType>(
             hlfir::getFortranElementType(string.getType()))
                 .getFKind() == 1 &&
         !fir::isa_volatile_type(string.getType());
}

/// Calls an embedded routine on the address and length of each string.
static Value callOnStrings(CodeBuilder &builder, StringRef name,
                           ValueRange variables) {
  Type word = builder.getI64Type();
  Values arguments;
  for (Value variable : variables) {
    arguments.push_back(builder.convert(builder.getRefType(builder.getI8Type()),
                                        builder.addressOf(variable)));
    arguments.push_back(builder.convert(word, builder.lengthOf(variable)));
  }
  auto call = builder.make<fir::CallOp>(
      builder.getRoutine(name, ValueRange(arguments).getTypes(), word),
      arguments);
  call.setProcedureAttrs(fir::FortranProcedureFlagsEnum::pure);
  return builder.toIndex(call.getResult(0));
}

/// Whether each user can take the variable's own characters, and not a copy.
static bool canUseInPlace(hlfir::CharTrimOp trim, const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  return Entity(trim.getChr()).isVariable() &&
         llvm::all_of(trim->getUsers(), [&](Operation *user) {
           if (isa<hlfir::DestroyOp, hlfir::GetLengthOp>(user))
             return true;
           // Beside an array, the user is in the loop over that.
           Operation *holder = trim->getBlock()->findAncestorOpInBlock(*user);
           return isa<hlfir::ConcatOp, hlfir::CmpCharOp, hlfir::IndexOp,
                      hlfir::SetLengthOp, hlfir::CharTrimOp, hlfir::AssignOp>(
                      user) &&
                  (holder == user
                       ? analysis.canSink(trim, user)
                       : isa_and_nonnull<hlfir::ElementalOp, SweepOp>(holder) &&
                             analysis.canSinkInto(trim, holder));
         });
}

static void expand(hlfir::CharTrimOp trim, const ModuleFacts &facts) {
  // LEN has its argument put in memory, and then does not look at it.
  for (Operation *user : llvm::to_vector(trim->getUsers()))
    if (isa<hlfir::AssociateOp>(user) &&
        llvm::all_of(user->getUsers(), llvm::IsaPred<hlfir::EndAssociateOp>)) {
      while (!user->use_empty())
        user->user_begin()->erase();
      user->erase();
    }
  bool inPlace = canUseInPlace(trim, facts);
  CodeBuilder builder(trim);
  Value result, length;
  builder.withVariables(trim.getChr(), [&](ValueRange variables) {
    Type type = hlfir::getFortranElementType(trim.getType());
    length = callOnStrings(builder, "__spruce_len_trim", variables);
    result =
        builder.declareArray(builder.addressOf(variables[0]), type, {}, length);
    if (inPlace)
      return;
    Entity copy = builder.makeTemporary(type, {}, length, "");
    Value to = builder.addressOf(copy);
    builder.moveBytes(to, builder.addressOf(result), length,
                      /*mayOverlap=*/false);
    result = builder.make<hlfir::AsExprOp>(copy,
                                           /*must_free=*/builder.boolean(true));
  });
  for (Operation *user : llvm::to_vector(trim->getUsers())) {
    if (isa<hlfir::GetLengthOp>(user))
      user->replaceAllUsesWith(ValueRange(length));
    if (isa<hlfir::GetLengthOp>(user) ||
        (inPlace && isa<hlfir::DestroyOp>(user)))
      user->erase();
  }
  if (inPlace)
    tellDecision(builder.loc, "TRIM is a view of its operand");
  trim.replaceAllUsesWith(result);
  trim.erase();
}

static void expand(hlfir::CmpCharOp comparison) {
  CodeBuilder builder(comparison);
  builder.withVariables(comparison->getOperands(), [&](ValueRange variables) {
    Value order;
    if (llvm::all_of(variables, [](Value each) {
          return hlfir::getCharLengthIfConst(Entity(each)) == 1;
        })) {
      auto getCode = [&](Value variable) {
        Value byte = builder.make<fir::LoadOp>(
            builder.convert(builder.getRefType(builder.getI8Type()),
                            builder.addressOf(variable)));
        return builder.toIndex(
            builder.make<arith::ExtUIOp>(builder.getI64Type(), byte));
      };
      Value first = getCode(variables[0]);
      order = builder.subtract(first, getCode(variables[1]));
    } else {
      order = callOnStrings(builder, "__spruce_compare", variables);
    }
    comparison.replaceAllUsesWith(
        builder.compare(comparison.getPredicate(), order, builder.index(0)));
  });
  comparison.erase();
}

namespace {
struct ExpandStrings : spruce::impl::ExpandStringsBase<ExpandStrings> {
  void runOnOperation() override {
    if (!canUseEmbeddedRoutines(getOperation()))
      return;
    ModuleFacts facts(getOperation());
    for (auto trim : collect<hlfir::CharTrimOp>(getOperation()))
      if (isDefaultKind(trim.getChr()))
        expand(trim, facts);
    for (auto comparison : collect<hlfir::CmpCharOp>(getOperation()))
      if (llvm::all_of(comparison->getOperands(), isDefaultKind))
        expand(comparison);
  }
};
} // namespace
