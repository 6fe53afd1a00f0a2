//===- ExpandStrings.cpp - TRIM and comparison, inline --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Builder/Runtime/Stop.h"
#include "mlir/IR/Matchers.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Emit/CodeBuilder.h"
#include "spruce/Emit/RuntimeIntrinsic.h"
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

/// Calls an embedded routine that only reads, and gives an index.
static Value inquire(CodeBuilder &builder, StringRef name,
                     ValueRange arguments) {
  Value result = builder.callRoutine(name, arguments, builder.getI64Type());
  result.getDefiningOp<fir::CallOp>().setProcedureAttrs(
      fir::FortranProcedureFlagsEnum::pure);
  return builder.toIndex(result);
}

/// The same, on the address and length of each string, and then on `back`.
static Value callOnStrings(CodeBuilder &builder, StringRef name,
                           ValueRange variables, Value back = {}) {
  Values arguments;
  for (Value variable : variables)
    arguments.append({builder.addressOf(variable), builder.lengthOf(variable)});
  if (back)
    arguments.push_back(back);
  return inquire(builder, name, arguments);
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

static void expand(hlfir::IndexOp search) {
  CodeBuilder builder(search);
  Value back = search.getBack() ? builder.toBoolean(search.getBack())
                                : builder.boolean(false);
  builder.withVariables(
      {search.getStr(), search.getSubstr()}, [&](ValueRange variables) {
        search.replaceAllUsesWith(builder.convert(
            search.getType(),
            callOnStrings(builder, "__spruce_index", variables, back)));
      });
  search.erase();
}

/// Lowering writes LEN_TRIM as a loop from the last byte down, which yields
/// whether each is a blank, and its place.
static void expandLenTrim(fir::IterWhileOp loop) {
  Operation *yield = loop.getBody()->getTerminator();
  if (yield->getNumOperands() != 2 || loop.getFinalValue() ||
      yield->getOperand(1) != loop.getInductionVar() ||
      fir::getIntIfConstant(loop.getStep()) != -1 ||
      fir::getIntIfConstant(loop.getUpperBound()) != 0 ||
      !matchPattern(loop.getIterateIn(), m_One()) ||
      loop.getBody()->getOperations().size() > 6)
    return;
  auto test = yield->getOperand(0).getDefiningOp<arith::CmpIOp>();
  if (!test || test.getPredicate() != arith::CmpIPredicate::eq ||
      !test.getLhs().getType().isInteger(8) ||
      fir::getIntIfConstant(test.getRhs()) != ' ')
    return;
  auto load = test.getLhs().getDefiningOp<fir::LoadOp>();
  auto byte = load ? stripConversions(load.getMemref())
                         .getDefiningOp<fir::CoordinateOp>()
                   : nullptr;
  if (!byte || !llvm::equal(byte.getCoor(), ValueRange(loop.getInductionVar())))
    return;

  CodeBuilder builder(loop);
  Value text = byte.getRef();
  while (loop->isAncestor(text.getParentRegion()->getParentOp()))
    text = text.getDefiningOp()->getOperand(0);
  Value length = inquire(builder, "__spruce_len_trim",
                         {text, builder.add(loop.getLowerBound(), 1)});
  Value isBlank = builder.atMost(length, builder.index(0));
  loop->replaceAllUsesWith(ValueRange{isBlank, builder.add(length, -1)});
  loop.erase();
}

/// A string of `length` that `name` writes, given `arguments` and its address.
static Value makeString(CodeBuilder &builder, Type type, Value length,
                        StringRef name, Values arguments) {
  Entity result =
      builder.makeTemporary(hlfir::getFortranElementType(type), {}, length, "");
  arguments.push_back(builder.addressOf(result));
  builder.callRoutine(name, arguments);
  builder.getInsertionPoint()->getPrevNode()->setAttr(marks::writesLast,
                                                      builder.getUnitAttr());
  return builder.make<hlfir::AsExprOp>(result,
                                       /*must_free=*/builder.boolean(true));
}

/// The arguments are those in flang/Runtime/character.h.
static void expand(fir::CallOp call) {
  StringRef name = getRuntimeName(call);
  ValueRange arguments = call.getArgs();
  if (name == "Scan1" || name == "Verify1") {
    CodeBuilder builder(call);
    Value place =
        inquire(builder, "__spruce_" + name.drop_back().lower(), arguments);
    call.replaceAllUsesWith(
        ValueRange(builder.convert(call.getResult(0).getType(), place)));
    return call.erase();
  }

  bool isSearch = name == "Scan" || name == "Verify" || name == "Index";
  if (!isSearch && name != "Adjustl" && name != "Repeat")
    return;
  std::optional<AllocatedResult> result = AllocatedResult::match(call);
  Values strings = llvm::map_to_vector<4>(arguments.slice(1, 1 + isSearch),
                                          stripConversions);
  if (!result || (isSearch && recoverOperand(arguments[3])) ||
      !llvm::all_of(strings, [](Value string) {
        return Entity(string).isScalar() && isDefaultKind(string);
      }))
    return;

  CodeBuilder builder(call);
  Type type = result->getType();
  if (isSearch)
    return result->replace(
        builder.convert(type, callOnStrings(builder, "__spruce_" + name.lower(),
                                            strings, builder.boolean(false))));
  Value text = builder.addressOf(strings[0]);
  Value length = builder.lengthOf(strings[0]);
  if (name == "Adjustl")
    return result->replace(
        makeString(builder, type, length, "__spruce_adjustl", {text, length}));
  Value copies = builder.toIndex(arguments[2]);
  builder.when(builder.less(copies, builder.index(0)), [&] {
    fir::runtime::genReportFatalUserError(builder, builder.loc,
                                          "REPEAT has a negative NCOPIES");
  });
  result->replace(makeString(builder, type, builder.multiply(length, copies),
                             "__spruce_repeat", {text, length, copies}));
}

namespace {
struct ExpandStrings : spruce::impl::ExpandStringsBase<ExpandStrings> {
  void runOnOperation() override {
    if (!canUseEmbeddedRoutines(getOperation()))
      return;
    const auto &facts = getAnalysis<ModuleFacts>();
    for (auto trim : collect<hlfir::CharTrimOp>(getOperation()))
      if (isDefaultKind(trim.getChr()))
        expand(trim, facts);
    for (auto comparison : collect<hlfir::CmpCharOp>(getOperation()))
      if (llvm::all_of(comparison->getOperands(), isDefaultKind))
        expand(comparison);
    for (auto search : collect<hlfir::IndexOp>(getOperation()))
      if (isDefaultKind(search.getStr()) && isDefaultKind(search.getSubstr()))
        expand(search);
    llvm::for_each(collect<fir::IterWhileOp>(getOperation()), expandLenTrim);
    for (auto call : collect<fir::CallOp>(getOperation()))
      expand(call);
  }
};
} // namespace
