//===- Strings.cpp - The functions on strings -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/Strings.h"
#include "flang/Optimizer/Builder/Runtime/Stop.h"
#include "spruce/Intrinsics/Intrinsic.h"

using namespace mlir;
using namespace spruce;

/// Whether each user can take the variable's own characters, and not a copy.
static bool canUseInPlace(IntrinsicOp trim, const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  return Entity(trim.get("string")).isVariable() &&
         llvm::all_of(trim->getUsers(), [&](Operation *user) {
           if (isa<hlfir::DestroyOp, hlfir::GetLengthOp>(user))
             return true;
           // Beside an array, the user is in the loop over that.
           Operation *holder = trim->getBlock()->findAncestorOpInBlock(*user);
           return isa<hlfir::ConcatOp, hlfir::CmpCharOp, hlfir::SetLengthOp,
                      hlfir::AssignOp, IntrinsicOp>(user) &&
                  (holder == user
                       ? analysis.canSink(trim, user)
                       : isa_and_nonnull<hlfir::ElementalOp, SweepOp>(holder) &&
                             analysis.canSinkInto(trim, holder));
         });
}

static Value expandTrim(CodeBuilder &builder, IntrinsicOp op,
                        const Expansion &expansion) {
  if (!isPlainString(op.get("string")))
    return nullptr;
  // LEN has its argument put in memory, and then does not look at it.
  for (Operation *user : llvm::to_vector(op->getUsers()))
    if (isa<hlfir::AssociateOp>(user) &&
        llvm::all_of(user->getUsers(), llvm::IsaPred<hlfir::EndAssociateOp>)) {
      while (!user->use_empty())
        user->user_begin()->erase();
      user->erase();
    }

  bool inPlace = canUseInPlace(op, expansion.facts);
  Value result, length;
  builder.withVariables(op.get("string"), [&](ValueRange variables) {
    Type type = hlfir::getFortranElementType(op.getType());
    length = askAboutStrings(builder, "__spruce_len_trim", variables);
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
  for (Operation *user : llvm::to_vector(op->getUsers())) {
    if (isa<hlfir::GetLengthOp>(user))
      user->replaceAllUsesWith(ValueRange(length));
    if (isa<hlfir::GetLengthOp>(user) ||
        (inPlace && isa<hlfir::DestroyOp>(user)))
      user->erase();
  }
  if (inPlace)
    tellDecision(op, "is a view of its operand");
  return result;
}

static Value expandLenTrim(CodeBuilder &builder, IntrinsicOp op,
                           const Expansion &) {
  return askAboutStrings(builder, "__spruce_len_trim", op.getArguments());
}

/// INDEX, SCAN and VERIFY, whose routines have the functions' names.
static Value expandSearch(CodeBuilder &builder, IntrinsicOp op,
                          const Expansion &) {
  Value string = op.get("string"), back = op.get("back");
  Value sought = op.get(op.find("set") ? "set" : "substring");
  if (!isPlainString(string) || !isPlainString(sought) ||
      (back && Entity(back).mayBeOptional()))
    return nullptr;
  back = back ? builder.toBoolean(back) : builder.boolean(false);
  return builder.convert(op.getType(),
                         askAboutStrings(builder,
                                         ("__spruce_" + op.getFunction()).str(),
                                         {string, sought}, back));
}

/// ADJUSTL, ADJUSTR and REPEAT. Their routines take the string, any NCOPIES,
/// and the address of the result.
static Value expandCopy(CodeBuilder &builder, IntrinsicOp op,
                        const Expansion &) {
  if (!isPlainString(op.get("string")))
    return nullptr;
  Value result;
  builder.withVariables(op.get("string"), [&](ValueRange string) {
    Value text = builder.addressOf(string[0]);
    Value length = builder.lengthOf(string[0]);
    Values arguments = {text, length};
    if (Value copies = op.get("ncopies")) {
      arguments.push_back(copies = builder.toIndex(copies));
      builder.when(builder.less(copies, builder.index(0)), [&] {
        fir::runtime::genReportFatalUserError(builder, builder.loc,
                                              "REPEAT has a negative NCOPIES");
      });
      length = builder.multiply(length, copies);
    }
    result = builder.makeTemporary(hlfir::getFortranElementType(op.getType()),
                                   {}, length, "");
    arguments.push_back(builder.addressOf(result));
    builder.callRoutine(("__spruce_" + op.getFunction()).str(), arguments);
    builder.getInsertionPoint()->getPrevNode()->setAttr(marks::writesLast,
                                                        builder.getUnitAttr());
  });
  return builder.make<hlfir::AsExprOp>(result,
                                       /*must_free=*/builder.boolean(true));
}

/// The length of the result is a product, which would wrap around.
static void guardRepeat(Checker &builder, IntrinsicOp op) {
  Value copies = op.get("ncopies"), string = op.get("string");
  if (auto type = dyn_cast<IntegerType>(stripConversions(copies).getType());
      type && type.getWidth() < 64)
    return;
  auto type = cast<fir::CharacterType>(Entity(string).getFortranElementType());
  Value bytes = builder.multiply(builder.lengthOf(string),
                                 builder.index(type.getFKind()));
  builder.requireWithin(copies, builder.index(INT64_MIN),
                        builder.divide(builder.index(INT64_MAX),
                                       builder.max(bytes, builder.index(1))),
                        "cannot allocate memory for {0} copies in REPEAT");
}

void intrinsics::addStrings(Registry &registry) {
  for (auto [name, expand] : {std::pair{"trim", &expandTrim},
                              {"len_trim", &expandLenTrim},
                              {"index", &expandSearch},
                              {"scan", &expandSearch},
                              {"verify", &expandSearch},
                              {"adjustl", &expandCopy},
                              {"adjustr", &expandCopy},
                              {"repeat", &expandCopy}})
    registry.push_back({name, {"string"}, expand});
  registry.back().guard = guardRepeat;
}
