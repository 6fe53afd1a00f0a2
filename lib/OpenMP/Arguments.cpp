//===- Arguments.cpp - Values that travel as 64-bit words -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"

using namespace mlir;
using namespace spruce::openmp;

static constexpr std::int64_t wordSize = 8;

static Type getStoredType(const Argument &argument) {
  Type type = argument.value.getType();
  return argument.isCopied ? fir::unwrapRefType(type) : type;
}

std::int64_t ArgumentBlock::getPresenceWord(const Argument &argument) {
  return argument.firstWord +
         llvm::divideCeil(builder.getSize(getStoredType(argument)), wordSize);
}

void ArgumentBlock::add(Argument &argument) {
  Type type = getStoredType(argument);
  if (fir::isa_trivial(type) && builder.getSize(type) > wordSize)
    wordCount = llvm::alignTo(wordCount, 2);
  argument.firstWord = wordCount;
  wordCount =
      getPresenceWord(argument) + (argument.declared ? 2 : argument.isOptional);
}

Value ArgumentBlock::getAddress(Location loc, Value words, std::int64_t word,
                                Type stored) {
  Type i64 = builder.getI64Type();
  Value array =
      builder.createConvert(loc,
                            builder.getRefType(fir::SequenceType::get(
                                {fir::SequenceType::getUnknownExtent()}, i64)),
                            words);
  Value address = fir::CoordinateOp::create(
      builder, loc, builder.getRefType(i64), array, builder.getInt(loc, word));
  return builder.createConvert(loc,
                               fir::isa_ref_type(stored)
                                   ? Type(fir::LLVMPointerType::get(stored))
                                   : builder.getRefType(stored),
                               address);
}

void ArgumentBlock::write(Location loc, Value words, const Argument &argument) {
  auto store = [&](Value value, std::int64_t word) {
    fir::StoreOp::create(builder, loc, value,
                         getAddress(loc, words, word, value.getType()));
  };
  auto storeData = [&] {
    store(argument.isCopied ? fir::LoadOp::create(builder, loc, argument.value)
                            : argument.value,
          argument.firstWord);
  };
  if (argument.declared)
    store(argument.declared, getPresenceWord(argument) + 1);
  if (!argument.isOptional)
    return storeData();
  Value present = fir::IsPresentOp::create(builder, loc, builder.getI1Type(),
                                           argument.value);
  store(present, getPresenceWord(argument));
  builder.genIfThen(loc, present).genThen(storeData).end();
}

Value ArgumentBlock::read(Location loc, Value words, const Argument &argument) {
  Type type = argument.value.getType();
  auto load = [&](Type stored, std::int64_t word) -> Value {
    return fir::LoadOp::create(builder, loc,
                               getAddress(loc, words, word, stored));
  };
  auto loadData = [&] {
    if (!argument.isCopied)
      return load(type, argument.firstWord);
    return builder.createConvertWithVolatileCast(
        loc, type,
        getAddress(loc, words, argument.firstWord, getStoredType(argument)));
  };
  if (argument.declared) {
    Value address =
        load(builder.getAddressType(), getPresenceWord(argument) + 1);
    return arith::SelectOp::create(
        builder, loc, builder.genIsNotNullAddr(loc, address),
        builder.createConvertWithVolatileCast(loc, type, address), loadData());
  }
  if (!argument.isOptional)
    return loadData();
  return builder
      .genIfOp(loc, type, load(builder.getI1Type(), getPresenceWord(argument)),
               /*withElseRegion=*/true)
      .genThen([&] { fir::ResultOp::create(builder, loc, loadData()); })
      .genElse([&] {
        fir::ResultOp::create(
            builder, loc,
            fir::AbsentOp::create(builder, loc, type).getResult());
      })
      .getResults()
      .front();
}

void ArgumentBlock::translate(Location loc, Value maps, Value words,
                              const Argument &argument) {
  auto request = [&](std::int64_t word, Value witness) {
    Value address = getAddress(loc, words, word, builder.getI64Type());
    builder.call(loc, "__spruce_map_argument",
                 {maps, builder.toAddress(loc, address), witness});
  };
  if (argument.witness)
    request(argument.firstWord, argument.witness);
  if (argument.declared)
    request(getPresenceWord(argument) + 1, argument.declared);
}
