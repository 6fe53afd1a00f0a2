//===- Arguments.cpp - Values that travel as 64-bit words -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

static constexpr int64_t wordSize = 8;

static Type getStoredType(const Argument &argument) {
  Type type = argument.value.getType();
  return argument.isCopied ? fir::unwrapRefType(type) : type;
}

int64_t ArgumentBlock::getPresenceWord(const Argument &argument) {
  return argument.firstWord +
         llvm::divideCeil(getSize(builder, getStoredType(argument)), wordSize);
}

ArgumentBlock::ArgumentBlock(CodeBuilder &builder, ArrayRef<Argument> initial)
    : builder(builder) {
  for (const Argument &argument : initial)
    add(argument);
}

Argument ArgumentBlock::add(Argument argument) {
  Type type = getStoredType(argument);
  if (fir::isa_trivial(type) && getSize(builder, type) > wordSize)
    wordCount = llvm::alignTo(wordCount, 2);
  argument.firstWord = wordCount;
  wordCount =
      getPresenceWord(argument) + (argument.declared ? 2 : argument.isOptional);
  return arguments.emplace_back(argument);
}

Value ArgumentBlock::getAddress(Value words, int64_t word, Type stored) {
  return builder.convert(fir::isa_ref_type(stored)
                             ? Type(fir::LLVMPointerType::get(stored))
                             : builder.getRefType(stored),
                         builder.addressAt(words, builder.getI64Type(), word));
}

void ArgumentBlock::write(Value words, const Argument &argument) {
  auto store = [&](Value value, int64_t word) {
    builder.store(value, getAddress(words, word, value.getType()));
  };
  auto storeData = [&] {
    store(argument.isCopied ? builder.load(argument.value) : argument.value,
          argument.firstWord);
  };
  if (argument.declared)
    store(argument.declared, getPresenceWord(argument) + 1);
  if (!argument.isOptional)
    return storeData();
  Value present =
      builder.make<fir::IsPresentOp>(builder.getI1Type(), argument.value);
  store(present, getPresenceWord(argument));
  builder.when(present, storeData);
}

Value ArgumentBlock::read(Value words, const Argument &argument) {
  Type type = argument.value.getType();
  auto load = [&](Type stored, int64_t word) -> Value {
    return builder.load(getAddress(words, word, stored));
  };
  auto loadData = [&] {
    if (!argument.isCopied)
      return load(type, argument.firstWord);
    return builder.recast(
        type, getAddress(words, argument.firstWord, getStoredType(argument)));
  };
  if (argument.declared) {
    Value address =
        load(builder.getAddressType(), getPresenceWord(argument) + 1);
    return builder.select(builder.isNotNull(address),
                          builder.recast(type, address), loadData());
  }
  if (!argument.isOptional)
    return loadData();
  return builder.chooseOne(
      load(builder.getI1Type(), getPresenceWord(argument)), type,
      [&] { return loadData(); },
      [&] { return builder.make<fir::AbsentOp>(type); });
}

void ArgumentBlock::translate(Value maps, Value words,
                              const Argument &argument) {
  auto request = [&](int64_t word, Value witness) {
    Value address = getAddress(words, word, builder.getI64Type());
    builder.call("__spruce_map_argument",
                 {maps, builder.toAddress(address), witness});
  };
  if (argument.witness)
    request(argument.firstWord, argument.witness);
  if (argument.declared)
    request(getPresenceWord(argument) + 1, argument.declared);
}

Value openmp::toBits(CodeBuilder &builder, Value value) {
  if (auto real = dyn_cast<FloatType>(value.getType()))
    return builder.make<arith::BitcastOp>(
        builder.getIntegerType(real.getWidth()), value);
  return builder.convert(
      builder.getIntegerType(8 * getSize(builder, value.getType())), value);
}
