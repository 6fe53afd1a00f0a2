//===- IntrinsicCalls.cpp - The lowering of intrinsics --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The linker sends the front end's calls of convertCallToHLFIR here.
//
// An OPTIONAL dummy, a pointer or an allocatable may turn out to be absent when
// it is passed to an optional argument. Flang allows for that in most
// intrinsics; this file has the others.
//
//===----------------------------------------------------------------------===//

#include "../Intrinsics/Intrinsics.h"
#include "../Wrap.h"
#include "Lowering.h"
#include "flang/Evaluate/fold.h"
#include "flang/Evaluate/intrinsics.h"
#include "flang/Evaluate/tools.h"
#include "flang/Lower/AbstractConverter.h"
#include "flang/Lower/ConvertCall.h"
#include "flang/Lower/ConvertExprToHLFIR.h"
#include "flang/Lower/StatementContext.h"
#include "flang/Lower/Support/Utils.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"

using namespace Fortran;
using common::TypeCategory;
using evaluate::ProcedureRef;
using hlfir::Entity;
using llvm::StringRef;
using lower::SomeExpr;
using mlir::Value;
using spruce::seam::mayBeAbsent;
using spruce::seam::Result;

using spruce::seam::LowerCall;
SPRUCE_WRAP(LowerCall, flangsLowerCall, adaptedLowerCall,
            "_ZN7Fortran5lower18convertCallToHLFIREN4mlir8LocationERNS0_"
            "17AbstractConverterERKNS_8evaluate12ProcedureRefESt8optionalINS1_"
            "4TypeEERNS0_6SymMapERNS0_16StatementContextE");

/// The optional arguments that lowering would use without a test.
static llvm::SmallVector<size_t> findUntested(const ProcedureRef &call) {
  if (!call.proc().GetSpecificIntrinsic() &&
      !lower::isIntrinsicModuleProcRef(call))
    return {};
  if (spruce::seam::isInLibrary(call))
    return llvm::filter_to_vector(
        llvm::seq(call.arguments().size()), [&](size_t position) {
          const SomeExpr *actual = call.UnwrapArgExpr(position);
          const auto *whole =
              actual ? evaluate::UnwrapWholeSymbolDataRef(*actual) : nullptr;
          return whole && semantics::IsOptional(whole->GetUltimate());
        });
  const semantics::Symbol *procedure = call.proc().GetSymbol();
  std::string name = procedure ? procedure->GetUltimate().name().ToString()
                               : call.proc().GetName();
  // The specific names in an intrinsic module have a suffix.
  const std::pair<StringRef, llvm::SmallVector<size_t>> table[] = {
      {"OUT_OF_RANGE", {2}},
      {"__builtin_c_f_pointer", {3}},
      {"flush", {0}},
      {"ieee_get_rounding_mode", {1}},
      {"ieee_rint", {1}},
      {"ieee_set_rounding_mode", {1}},
      {"system_clock", {0, 1, 2}}};
  for (const auto &[prefix, positions] : table)
    if (StringRef(name).starts_with(prefix))
      return llvm::filter_to_vector(positions, [&](size_t position) {
        return mayBeAbsent(call.arguments(), position);
      });
  return {};
}

namespace {
class CallLowering {
public:
  CallLowering(mlir::Location loc, lower::AbstractConverter &converter,
               std::optional<mlir::Type> type, lower::SymMap &symbols)
      : loc(loc), converter(converter), builder(converter.getFirOpBuilder()),
        type(type), symbols(symbols) {}

  /// Calls with and without each argument at `positions`, as its presence says.
  Result callByPresence(const ProcedureRef &call,
                        llvm::ArrayRef<size_t> positions,
                        lower::StatementContext &statement);
  /// MAX or MIN of strings, which Flang has only for scalars that are present.
  Result findExtremeString(const ProcedureRef &call,
                           hlfir::CharExtremumPredicate predicate,
                           lower::StatementContext &statement);

private:
  Entity evaluate(const SomeExpr &actual, lower::StatementContext &statement) {
    return lower::convertExprToHLFIR(loc, converter, actual, symbols,
                                     statement);
  }
  Entity getTarget(Entity actual) {
    return hlfir::derefPointersAndAllocatables(loc, builder, actual);
  }
  Result callAsWritten(const ProcedureRef &call,
                       lower::StatementContext &statement);
  Value isPresent(Entity actual);
  Value ifPresent(Value condition, Value otherwise,
                  llvm::function_ref<Value()> then);
  Value keepResult(Entity result, mlir::Type carrier);
  Result destroyAfter(lower::StatementContext &statement, Value array);

  mlir::Location loc;
  lower::AbstractConverter &converter;
  fir::FirOpBuilder &builder;
  std::optional<mlir::Type> type;
  lower::SymMap &symbols;
};
} // namespace

Value CallLowering::isPresent(Entity actual) {
  if (actual.isMutableBox())
    return builder.genIsNotNullAddr(
        loc, hlfir::genVariableRawAddress(loc, builder, actual));
  return fir::IsPresentOp::create(builder, loc, builder.getI1Type(), actual);
}

Value CallLowering::ifPresent(Value condition, Value otherwise,
                              llvm::function_ref<Value()> then) {
  return builder
      .genIfOp(loc, otherwise.getType(), condition, /*withElseRegion=*/true)
      .genThen([&] { fir::ResultOp::create(builder, loc, then()); })
      .genElse([&] { fir::ResultOp::create(builder, loc, otherwise); })
      .getResults()[0];
}

/// A number or an array of numbers in a form that can leave a branch.
Value CallLowering::keepResult(Entity result, mlir::Type carrier) {
  if (result.isScalar())
    return builder.createConvert(
        loc, carrier, hlfir::loadTrivialScalar(loc, builder, result));
  Entity copy = hlfir::createTempFromMold(loc, builder, result).first;
  hlfir::AssignOp::create(builder, loc, result, copy);
  return builder.createConvert(loc, carrier,
                               hlfir::genVariableBox(loc, builder, copy));
}

Result CallLowering::destroyAfter(lower::StatementContext &statement,
                                  Value array) {
  statement.attachCleanup([&builder = builder, array] {
    hlfir::DestroyOp::create(builder, array.getLoc(), array);
  });
  return hlfir::EntityWithAttributes(array);
}

/// Gives back its name to an intrinsic that was hidden from folding.
Result CallLowering::callAsWritten(const ProcedureRef &call,
                                   lower::StatementContext &statement) {
  if (spruce::seam::isInLibrary(call))
    return spruce::seam::callLibrary({loc, converter, type, symbols}, call,
                                     statement);
  const auto *intrinsic = call.proc().GetSpecificIntrinsic();
  std::string name = intrinsic ? StringRef(intrinsic->name).lower() : "";
  if (!intrinsic || intrinsic->name == name)
    return flangsLowerCall(loc, converter, call, type, symbols, statement);
  ProcedureRef restored = call;
  std::get<Fortran::evaluate::SpecificIntrinsic>(restored.proc().u).name = name;
  if (name != "out_of_range")
    return flangsLowerCall(loc, converter, restored, type, symbols, statement);
  // Flang has no lowering for it, but folds it to comparisons.
  SomeExpr comparisons = Fortran::evaluate::Fold(
      converter.getFoldingContext(),
      *Fortran::evaluate::TypedWrapper<Fortran::evaluate::FunctionRef,
                                       ProcedureRef>(*call.proc().GetType(),
                                                     std::move(restored)));
  return hlfir::EntityWithAttributes(evaluate(comparisons, statement));
}

Result CallLowering::callByPresence(const ProcedureRef &call,
                                    llvm::ArrayRef<size_t> positions,
                                    lower::StatementContext &statement) {
  if (positions.empty())
    return callAsWritten(call, statement);

  // The argument is evaluated once, for both the test and the call.
  const SomeExpr *actual = call.UnwrapArgExpr(positions.front());
  Entity variable = evaluate(*actual, statement);
  const lower::ExprToValueMap *outer = converter.getExprOverrides();
  lower::ExprToValueMap evaluated = outer ? *outer : lower::ExprToValueMap();
  evaluated[actual] = variable;
  converter.overrideExprValues(&evaluated);

  llvm::SmallVector<mlir::Type, 1> carrier;
  if (type)
    carrier.push_back(call.Rank() == 0 ? *type : fir::BoxType::get(*type));
  auto callInBranch = [&](const ProcedureRef &variant) {
    lower::StatementContext branch;
    Result result = callByPresence(variant, positions.drop_front(), branch);
    Value kept = type ? keepResult(*result, carrier[0]) : nullptr;
    branch.finalizeAndPop();
    if (kept)
      fir::ResultOp::create(builder, loc, kept);
  };
  ProcedureRef without = call;
  // The subroutines of IEEE_ARITHMETIC tell by the count of their arguments.
  if (!type && call.proc().GetSymbol())
    without.arguments().pop_back();
  else
    without.arguments()[positions.front()].reset();
  mlir::ValueRange results =
      builder
          .genIfOp(loc, carrier, isPresent(variable), /*withElseRegion=*/true)
          .genThen([&] { callInBranch(call); })
          .genElse([&] { callInBranch(without); })
          .getResults();
  converter.overrideExprValues(outer);

  if (!type)
    return std::nullopt;
  if (call.Rank() == 0)
    return hlfir::EntityWithAttributes(results[0]);
  return destroyAfter(statement,
                      hlfir::AsExprOp::create(builder, loc, results[0],
                                              /*must_free=*/
                                              builder.createBool(loc, true)));
}

Result CallLowering::findExtremeString(const ProcedureRef &call,
                                       hlfir::CharExtremumPredicate predicate,
                                       lower::StatementContext &statement) {
  llvm::SmallVector<Entity> required;
  llvm::SmallVector<std::pair<Entity, Value>> optional;
  for (size_t position : llvm::seq(call.arguments().size())) {
    const SomeExpr *actual = call.UnwrapArgExpr(position);
    if (!actual)
      continue;
    Entity operand = evaluate(*actual, statement);
    if (position >= 2 && mayBeAbsent(call.arguments(), position))
      optional.emplace_back(operand, isPresent(operand));
    else
      required.push_back(getTarget(operand));
  }

  auto findElement = [&](mlir::Location, fir::FirOpBuilder &,
                         mlir::ValueRange at) {
    auto select = [&](Entity operand) {
      return hlfir::getElementAt(loc, builder, operand, at);
    };
    llvm::SmallVector<Value> strings;
    for (Entity operand : required)
      strings.push_back(select(operand));
    // The first string stands in for those that are absent.
    hlfir::AssociateOp stored;
    if (Entity first(strings[0]); !optional.empty() && !first.isVariable()) {
      stored = hlfir::genAssociateExpr(loc, builder, first,
                                       first.getFortranElementType(), "");
      strings[0] = stored.getBase();
    }
    for (const auto &operand : optional)
      strings.push_back(ifPresent(
          operand.second,
          hlfir::genVariableBoxChar(loc, builder, Entity(strings[0])), [&] {
            return hlfir::genVariableBoxChar(loc, builder,
                                             select(getTarget(operand.first)));
          }));
    Entity extreme(
        hlfir::CharExtremumOp::create(builder, loc, predicate, strings));
    if (stored)
      hlfir::EndAssociateOp::create(builder, loc, stored);
    return extreme;
  };
  if (call.Rank() == 0)
    return hlfir::EntityWithAttributes(findElement(loc, builder, {}));

  Value length = builder.createIntegerConstant(loc, builder.getIndexType(), 0);
  auto includeLength = [&](Entity operand) -> Value {
    return mlir::arith::MaxSIOp::create(
        builder, loc, length,
        builder.createConvert(loc, length.getType(),
                              hlfir::genCharLength(loc, builder, operand)));
  };
  for (Entity operand : required)
    length = includeLength(operand);
  for (const auto &operand : optional)
    length = ifPresent(operand.second, length,
                       [&] { return includeLength(getTarget(operand.first)); });

  // An array must be present if no other argument is one.
  auto *array =
      llvm::find_if(required, [](Entity operand) { return operand.isArray(); });
  Entity shaped = array != required.end()
                      ? *array
                      : getTarget(llvm::find_if(optional, [](auto &operand) {
                                    return operand.first.isArray();
                                  })->first);
  auto element = fir::CharacterType::getUnknownLen(
      builder.getContext(),
      mlir::cast<fir::CharacterType>(shaped.getFortranElementType())
          .getFKind());
  return destroyAfter(
      statement, hlfir::genElementalOp(loc, builder, element,
                                       hlfir::genShape(loc, builder, shaped),
                                       length, findElement,
                                       /*isUnordered=*/true));
}

Result adaptedLowerCall(mlir::Location loc, lower::AbstractConverter &converter,
                        const ProcedureRef &call,
                        std::optional<mlir::Type> type, lower::SymMap &symbols,
                        lower::StatementContext &statement) {
  const evaluate::SpecificIntrinsic *intrinsic =
      call.proc().GetSpecificIntrinsic();
  StringRef name = intrinsic ? StringRef(intrinsic->name) : "";
  if (spruce::seam::hasCondition(call))
    return spruce::seam::lowerByCondition({loc, converter, type, symbols}, call,
                                          statement, adaptedLowerCall);
  if (name == "this_image" || name == "num_images")
    return hlfir::EntityWithAttributes(
        converter.getFirOpBuilder().createIntegerConstant(loc, *type, 1));
  CallLowering lowering(loc, converter, type, symbols);
  if ((name == "max" || name == "min") &&
      mlir::isa<fir::CharacterType>(hlfir::getFortranElementType(*type)))
    return lowering.findExtremeString(call,
                                      name == "max"
                                          ? hlfir::CharExtremumPredicate::max
                                          : hlfir::CharExtremumPredicate::min,
                                      statement);
  return lowering.callByPresence(call, findUntested(call), statement);
}
