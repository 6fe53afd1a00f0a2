//===- Reporter.cpp - Calls that report a failure -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reporter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace spruce;

fir::GlobalOp Reporter::makeGlobal(CodeBuilder &builder, Type type,
                                   Attribute value, bool isConstant) {
  OpBuilder detached(builder.getContext());
  auto global = fir::GlobalOp::create(detached, builder.loc, "__spruce_data",
                                      isConstant, /*isTarget=*/false, type,
                                      value, builder.createInternalLinkage());
  // This gives it a name of its own.
  symbols.insert(global);
  return global;
}

static Value getAddress(CodeBuilder &builder, fir::GlobalOp global) {
  return builder.make<fir::AddrOfOp>(global.resultType(), global.getSymbol());
}

Value Reporter::getString(CodeBuilder &builder, StringRef text) {
  fir::GlobalOp &global = strings[text];
  if (!global) {
    SmallVector<int8_t> bytes(text.bytes());
    bytes.push_back(0);
    int64_t size = bytes.size();
    global = makeGlobal(
        builder, fir::SequenceType::get({size}, builder.getI8Type()),
        DenseElementsAttr::get(RankedTensorType::get(size, builder.getI8Type()),
                               ArrayRef(bytes)),
        /*isConstant=*/true);
  }
  return getAddress(builder, global);
}

Value Reporter::makeFlag(CodeBuilder &builder) {
  return getAddress(builder, makeGlobal(builder, builder.getI8Type(),
                                        builder.getI8IntegerAttr(0),
                                        /*isConstant=*/false));
}

void Reporter::call(CodeBuilder &builder, StringRef routine, Location place,
                    StringRef text, ValueRange operands) {
  auto source = place->findInstanceOf<FileLineColLoc>();
  Values arguments = {
      getString(builder, source ? source.getFilename().strref() : "?"),
      builder.index(source ? source.getLine() : 0), getString(builder, text)};
  llvm::append_range(arguments, operands);
  Type pointer = LLVM::LLVMPointerType::get(builder.getContext());
  for (Value &argument : arguments)
    argument = builder.convert(
        argument.getType().isIntOrIndex() ? builder.getI64Type() : pointer,
        argument);

  auto function = symbols.lookup<func::FuncOp>(routine);
  if (!function) {
    function =
        builder.getRoutine(routine, ValueRange(arguments).getTypes(), {});
    symbols.insert(function);
  }
  builder.make<fir::CallOp>(function, arguments);
}
