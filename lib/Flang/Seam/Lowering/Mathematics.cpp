//===- Mathematics.cpp - The code of elemental intrinsics -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Wrap.h"
#include "flang/Optimizer/Builder/IntrinsicCall.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "spruce/Driver/Options/Options.h"

using llvm::StringRef;
using mlir::Value;
using Generated = std::pair<fir::ExtendedValue, bool>;

template <typename Intrinsic>
using Generate = Generated(fir::FirOpBuilder &, mlir::Location, Intrinsic,
                           std::optional<mlir::Type>,
                           llvm::ArrayRef<fir::ExtendedValue>,
                           Fortran::lower::AbstractConverter *);
SPRUCE_WRAP(Generate<const fir::IntrinsicHandlerEntry &>, flangsGenerate,
            generateIntrinsic,
            "_ZN3fir16genIntrinsicCallERNS_12FirOpBuilderEN4mlir8LocationERKNS_"
            "21IntrinsicHandlerEntryESt8optionalINS2_4TypeEEN4llvm8ArrayRefINS_"
            "13ExtendedValueEEEPN7Fortran5lower17AbstractConverterE");

using Raise = Value(fir::FirOpBuilder &, mlir::Location, mlir::Type, Value,
                    Value);
SPRUCE_WRAP(Raise, flangsPower, generatePower,
            "_ZN3fir6genPowERNS_12FirOpBuilderEN4mlir8LocationENS2_4TypeENS2_"
            "5ValueES5_");

/// Flang would work REAL(10) out in REAL(16), which has no hardware. Returns
/// null unless the C library has the function for `long double`.
static Value callLongDouble(fir::FirOpBuilder &builder, mlir::Location loc,
                            StringRef name, mlir::Type type,
                            llvm::ArrayRef<Value> operands) {
  if (!type.isF80() ||
      !llvm::all_of(
          operands,
          [](Value operand) { return operand && operand.getType().isF80(); }) ||
      !llvm::is_contained({"acos",  "acosh", "asin",  "asinh", "atan", "atan2",
                           "atanh", "cos",   "cosh",  "erf",   "erfc", "exp",
                           "hypot", "log",   "log10", "pow",   "sin",  "sinh",
                           "sqrt",  "tan",   "tanh"},
                          name))
    return nullptr;
  std::string symbol =
      (name == "atan" && operands.size() == 2 ? "atan2" : name).str() + "l";
  mlir::func::FuncOp function = builder.getNamedFunction(symbol);
  if (!function) {
    function = builder.createFunction(
        loc, symbol,
        builder.getFunctionType(mlir::ValueRange(operands).getTypes(), type));
    function->setAttr(fir::FIROpsDialect::getFirRuntimeAttrName(),
                      builder.getUnitAttr());
  }
  return fir::CallOp::create(builder, loc, function, operands).getResult(0);
}

Value generatePower(fir::FirOpBuilder &builder, mlir::Location loc,
                    mlir::Type type, Value base, Value exponent) {
  if (type.isInteger(128))
    return mlir::math::IPowIOp::create(
        builder, loc, base, builder.createConvert(loc, type, exponent));
  Value result = callLongDouble(builder, loc, "pow", type, {base, exponent});
  return result ? result : flangsPower(builder, loc, type, base, exponent);
}

Generated generateIntrinsic(fir::FirOpBuilder &builder, mlir::Location loc,
                            const fir::IntrinsicHandlerEntry &entry,
                            std::optional<mlir::Type> type,
                            llvm::ArrayRef<fir::ExtendedValue> arguments,
                            Fortran::lower::AbstractConverter *converter) {
  if (const auto *table =
          std::get_if<fir::IntrinsicHandlerEntry::RuntimeGeneratorRange>(
              &entry.entry);
      table && type)
    if (Value result =
            callLongDouble(builder, loc, table->first->key, *type,
                           llvm::map_to_vector(arguments, [](auto &value) {
                             return fir::getBase(value);
                           })))
      return {result, false};

  mlir::Block *block = builder.getBlock();
  mlir::Block::iterator end = builder.getInsertionPoint();
  mlir::Operation *before = end == block->begin() ? nullptr : &*std::prev(end);
  Generated result =
      flangsGenerate(builder, loc, entry, type, arguments, converter);
  // What an intrinsic is made of may wrap around on purpose.
  if (spruce::getOptions().checksOverflow() && builder.getBlock() == block)
    for (mlir::Operation &op : llvm::make_range(
             before ? std::next(before->getIterator()) : block->begin(), end))
      op.walk([&](mlir::Operation *part) {
        if (mlir::isa<mlir::arith::AddIOp, mlir::arith::SubIOp,
                      mlir::arith::MulIOp>(part))
          part->setAttr("spruce.wraps", builder.getUnitAttr());
      });
  return result;
}
