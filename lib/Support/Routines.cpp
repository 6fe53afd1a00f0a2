//===- Routines.cpp - The builder's addresses, functions and calls --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/CodeBuilder.h"

using namespace mlir;
using namespace spruce;

Value CodeBuilder::spill(Value value) {
  Value slot = createTemporary(loc, value.getType());
  store(value, slot);
  return slot;
}

Value CodeBuilder::toAddress(Value value) {
  if (isa<fir::BaseBoxType>(value.getType()))
    value = make<fir::BoxAddrOp>(value);
  return recast(getAddressType(), value);
}

Value CodeBuilder::addressAt(Value address, Type type, int64_t number) {
  Value array = convert(getRefType(getVarLenSeqTy(type)), address);
  return make<fir::CoordinateOp>(getRefType(type), array, word(number));
}

Value CodeBuilder::makeCString(const Twine &text) {
  return toAddress(fir::getBase(
      fir::factory::createStringLiteral(*this, loc, text.str() + '\0')));
}

Value CodeBuilder::addressOf(func::FuncOp function) {
  if (!function)
    return nullAddress();
  return toAddress(make<fir::AddrOfOp>(function.getFunctionType(),
                                       SymbolRefAttr::get(function)));
}

Value CodeBuilder::addressOf(fir::GlobalOp global) {
  return make<fir::AddrOfOp>(global.resultType(), global.getSymbol());
}

func::FuncOp CodeBuilder::enterFunction(const Twine &name, TypeRange inputs,
                                        TypeRange results) {
  auto function =
      makeSymbol<func::FuncOp>(name.str(), getFunctionType(inputs, results));
  function.setPrivate();
  fir::factory::setInternalLinkage(function);
  setInsertionPointToStart(function.addEntryBlock());
  setInsertionPoint(make<func::ReturnOp>());
  return function;
}

Value CodeBuilder::call(StringRef name, ValueRange arguments, Type result) {
  func::FuncOp callee = getNamedFunction(name);
  if (!callee)
    callee = createFunction(
        loc, name,
        getFunctionType(arguments, result ? TypeRange(result) : TypeRange()));
  auto op = make<fir::CallOp>(callee, arguments);
  return result ? op.getResult(0) : Value();
}

Value CodeBuilder::callOpaque(StringRef name, ValueRange arguments,
                              Type result) {
  Values passed = arguments;
  for (Value &value : passed)
    if (fir::isa_ref_type(value.getType()))
      value = convert(getType<LLVM::LLVMPointerType>(), value);
  auto callee = symbols->lookup<LLVM::LLVMFuncOp>(name);
  if (!callee)
    callee = makeSymbol<LLVM::LLVMFuncOp>(
        name, LLVM::LLVMFunctionType::get(
                  result ? result : getType<LLVM::LLVMVoidType>(),
                  llvm::to_vector(ValueRange(passed).getTypes())));
  return make<LLVM::CallOp>(callee, passed).getResult();
}

func::FuncOp CodeBuilder::getRoutine(StringRef name, TypeRange inputs,
                                     TypeRange results) {
  if (func::FuncOp known = getNamedFunction(name))
    return known;
  return createRuntimeFunction(loc, name, getFunctionType(inputs, results));
}

Value CodeBuilder::callRoutine(StringRef name, ValueRange arguments,
                               Type result) {
  Values passed = arguments;
  for (Value &value : passed) {
    if (value.getType().isInteger(1))
      value = make<arith::ExtUIOp>(getI64Type(), value);
    if (value.getType().isIntOrIndex())
      value = toWord(value);
    else if (!isa<fir::BaseBoxType>(value.getType()))
      value = convert(getRefType(getI8Type()), value);
  }
  getRoutine(name, ValueRange(passed),
             result ? TypeRange(result) : TypeRange());
  return call(name, passed, result);
}

Value CodeBuilder::askRoutine(StringRef name, ValueRange arguments) {
  Value answer = toIndex(callRoutine(name, arguments, getI64Type()));
  return negate(equal(answer, index(0)));
}
