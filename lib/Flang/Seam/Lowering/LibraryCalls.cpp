//===- LibraryCalls.cpp - Calls of runtime/intrinsics ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Intrinsics/Intrinsics.h"
#include "Lowering.h"

using namespace Fortran;
using namespace spruce;
using llvm::StringRef;
using mlir::Value;

static StringRef getIntrinsicName(const evaluate::ProcedureRef &call) {
  const evaluate::SpecificIntrinsic *intrinsic =
      call.proc().GetSpecificIntrinsic();
  return intrinsic ? StringRef(intrinsic->name) : "";
}

bool seam::isInLibrary(const evaluate::ProcedureRef &call) {
  // Flang has checked the last few, and put their arguments in order.
  StringRef name = getIntrinsicName(call);
  return name.starts_with(libraryPrefix) || name.starts_with("co_") ||
         llvm::is_contained(
             {"event_query", "get_team", "image_status", "team_number"}, name);
}

/// Those of `call` that its routine takes.
static llvm::SmallVector<const lower::SomeExpr *>
selectArguments(const evaluate::ProcedureRef &call) {
  StringRef name = getIntrinsicName(call);
  llvm::SmallVector<const lower::SomeExpr *> arguments;
  for (auto [position, dummy] : llvm::enumerate(call.proc()
                                                    .GetSpecificIntrinsic()
                                                    ->characteristics.value()
                                                    .dummyArguments))
    if (name.starts_with("co_") ? dummy.name == "stat"
                                : name != "image_status" || position == 0)
      arguments.push_back(call.UnwrapArgExpr(position));
  return arguments;
}

static Value describe(const seam::CallSite &site, const lower::SomeExpr &actual,
                      lower::StatementContext &statement) {
  fir::FirOpBuilder &builder = site.converter.getFirOpBuilder();
  if (!evaluate::IsProcedure(actual))
    return fir::getBase(lower::convertExprToBox(
        site.loc, site.converter, actual, site.symbols, statement));
  Value procedure = hlfir::derefPointersAndAllocatables(
      site.loc, builder,
      lower::convertExprToHLFIR(site.loc, site.converter, actual, site.symbols,
                                statement));
  Value address = builder.createConvert(
      site.loc, builder.getI64Type(),
      fir::BoxAddrOp::create(builder, site.loc, procedure));
  Value copy = builder.createTemporary(site.loc, address.getType());
  fir::StoreOp::create(builder, site.loc, address, copy);
  return builder.createBox(site.loc, copy);
}

seam::Result seam::callLibrary(const CallSite &site,
                               const evaluate::ProcedureRef &call,
                               lower::StatementContext &statement) {
  fir::FirOpBuilder &builder = site.converter.getFirOpBuilder();
  mlir::Location loc = site.loc;
  mlir::Type descriptor = fir::BoxType::get(builder.getNoneType());
  llvm::SmallVector<Value> operands;
  for (const lower::SomeExpr *actual : selectArguments(call))
    operands.push_back(
        actual ? builder.createConvertWithVolatileCast(
                     loc, descriptor, describe(site, *actual, statement))
               : fir::AbsentOp::create(builder, loc, descriptor));
  Value result;
  if (site.type) {
    result = builder.createTemporary(loc, *site.type);
    operands.push_back(builder.createConvert(
        loc, descriptor,
        fir::EmboxOp::create(builder, loc, fir::BoxType::get(*site.type),
                             result)));
  }
  operands.push_back(
      builder.createConvert(loc, builder.getRefType(builder.getI8Type()),
                            fir::factory::locationToFilename(builder, loc)));
  operands.push_back(
      fir::factory::locationToLineNo(builder, loc, builder.getI32Type()));

  StringRef name = getIntrinsicName(call);
  name.consume_front(libraryPrefix);
  std::string symbol =
      (libraryPrefix + (name.starts_with("co_") ? "succeed" : name)).str();
  mlir::func::FuncOp routine = builder.getNamedFunction(symbol);
  if (!routine)
    routine = builder.createFunction(
        loc, symbol,
        builder.getFunctionType(mlir::ValueRange(operands).getTypes(), {}));
  fir::CallOp::create(builder, loc, routine, operands);
  if (!result)
    return std::nullopt;
  if (fir::isa_trivial(*site.type))
    return hlfir::EntityWithAttributes(
        fir::LoadOp::create(builder, loc, result).getResult());
  Value value = hlfir::AsExprOp::create(builder, loc, result);
  statement.attachCleanup([&builder, value] {
    hlfir::DestroyOp::create(builder, value.getLoc(), value);
  });
  return hlfir::EntityWithAttributes(value);
}
