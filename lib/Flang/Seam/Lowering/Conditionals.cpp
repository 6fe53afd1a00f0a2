//===- Conditionals.cpp - The lowering of (c ? a : b) ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A call with a conditional argument is made once in each branch. A pointer to
// the consequent would reach a variable that is no TARGET.
//
//===----------------------------------------------------------------------===//

#include "../Source/Source.h"
#include "Lowering.h"
#include "flang/Optimizer/Builder/MutableBox.h"

using namespace Fortran;
using namespace spruce;
using evaluate::ProcedureRef;

static bool isCallOf(const ProcedureRef *call, llvm::StringRef prefix) {
  const auto *intrinsic = call ? call->proc().GetSpecificIntrinsic() : nullptr;
  return intrinsic && llvm::StringRef(intrinsic->name).starts_with(prefix);
}

static std::optional<size_t> findConditionalArgument(const ProcedureRef &call) {
  for (size_t position : llvm::seq(call.arguments().size()))
    if (const lower::SomeExpr *actual = call.UnwrapArgExpr(position))
      if (const ProcedureRef *inner = evaluate::UnwrapProcedureRef(*actual);
          isCallOf(inner, seam::conditionalArgument) &&
          !isCallOf(inner, seam::conditionalValue))
        return position;
  return std::nullopt;
}

bool seam::hasCondition(const ProcedureRef &call) {
  return isCallOf(&call, conditionalArgument) || findConditionalArgument(call);
}

/// An allocatable variable that can take any value of the result's type.
static hlfir::Entity makeHolder(const seam::CallSite &site,
                                const ProcedureRef &call) {
  fir::FirOpBuilder &builder = site.converter.getFirOpBuilder();
  mlir::Type type = hlfir::getFortranElementType(*site.type);
  if (auto string = mlir::dyn_cast<fir::CharacterType>(type))
    type = fir::CharacterType::getUnknownLen(builder.getContext(),
                                             string.getFKind());
  if (call.Rank() > 0)
    type = builder.getVarLenSeqTy(type, call.Rank());
  fir::MutableBoxValue holder = fir::factory::createTempMutableBox(
      builder, site.loc, type, {}, {}, call.proc().GetType()->IsPolymorphic());
  return hlfir::genDeclare(site.loc, builder, holder, ".tmp.conditional",
                           builder.getAttr<fir::FortranVariableFlagsAttr>(
                               fir::FortranVariableFlagsEnum::allocatable));
}

/// Evaluates the conditions of `choice` from `first` on, and `branch` for the
/// position of the consequent that they choose. Returns what that does.
static mlir::Value choose(const seam::CallSite &site,
                          const ProcedureRef &choice, size_t first,
                          mlir::TypeRange types,
                          llvm::function_ref<mlir::Value(size_t)> branch) {
  if (first + 1 == choice.arguments().size())
    return branch(first);
  fir::FirOpBuilder &builder = site.converter.getFirOpBuilder();
  lower::StatementContext test;
  mlir::Value holds = builder.createConvert(
      site.loc, builder.getI1Type(),
      hlfir::loadTrivialScalar(
          site.loc, builder,
          lower::convertExprToHLFIR(site.loc, site.converter,
                                    *choice.UnwrapArgExpr(first), site.symbols,
                                    test)));
  test.finalizeAndPop();
  auto yield = [&](mlir::Value value) {
    if (value)
      fir::ResultOp::create(builder, site.loc, value);
  };
  mlir::ValueRange results =
      builder.genIfOp(site.loc, types, holds, /*withElseRegion=*/true)
          .genThen([&] { yield(branch(first + 1)); })
          .genElse(
              [&] { yield(choose(site, choice, first + 2, types, branch)); })
          .getResults();
  return results.empty() ? nullptr : results.front();
}

seam::Result seam::lowerByCondition(const CallSite &site,
                                    const ProcedureRef &call,
                                    lower::StatementContext &statement,
                                    LowerCall *lowerCall) {
  fir::FirOpBuilder &builder = site.converter.getFirOpBuilder();
  mlir::Location loc = site.loc;
  std::optional<size_t> position = isCallOf(&call, conditionalArgument)
                                       ? std::nullopt
                                       : findConditionalArgument(call);
  const ProcedureRef &choice =
      position ? *evaluate::UnwrapProcedureRef(*call.UnwrapArgExpr(*position))
               : call;
  auto lowerBranch = [&](size_t chosen,
                         lower::StatementContext &branch) -> Result {
    if (!position && !choice.arguments()[chosen])
      fir::emitFatalError(
          loc,
          "not yet implemented: .NIL. for anything but an optional argument",
          false);
    if (!position)
      return lower::convertExprToHLFIR(loc, site.converter,
                                       *choice.UnwrapArgExpr(chosen),
                                       site.symbols, branch);
    ProcedureRef variant = call;
    if (const lower::SomeExpr *consequent = choice.UnwrapArgExpr(chosen))
      *variant.arguments()[*position] = lower::SomeExpr(*consequent);
    else
      variant.arguments()[*position].reset();
    return lowerCall(loc, site.converter, variant, site.type, site.symbols,
                     branch);
  };

  llvm::SmallVector<mlir::Type, 1> types;
  std::optional<hlfir::Entity> holder;
  if (site.type && call.Rank() == 0 && fir::isa_trivial(*site.type))
    types.push_back(*site.type);
  else if (site.type && call.proc().GetType())
    holder = makeHolder(site, call);
  mlir::Value scalar = choose(site, choice, 0, types, [&](size_t chosen) {
    lower::StatementContext branch;
    Result result = lowerBranch(chosen, branch);
    mlir::Value kept;
    if (!types.empty())
      kept = builder.createConvert(
          loc, types.front(), hlfir::loadTrivialScalar(loc, builder, *result));
    else if (holder)
      hlfir::AssignOp::create(
          builder, loc,
          hlfir::derefPointersAndAllocatables(loc, builder, *result), *holder,
          /*realloc=*/true, /*keep_lhs_length_if_realloc=*/false,
          /*temporary_lhs=*/true);
    branch.finalizeAndPop();
    return kept;
  });
  if (!holder)
    return scalar ? Result(hlfir::EntityWithAttributes(scalar)) : std::nullopt;
  mlir::Value value = hlfir::AsExprOp::create(
      builder, loc, hlfir::derefPointersAndAllocatables(loc, builder, *holder),
      /*must_free=*/builder.createBool(loc, true));
  statement.attachCleanup([&builder, value] {
    hlfir::DestroyOp::create(builder, value.getLoc(), value);
  });
  return hlfir::EntityWithAttributes(value);
}
