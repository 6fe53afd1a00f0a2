//===- Marshal.cpp - Between a value and the pieces it travels in ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Pieces go through a stack buffer. Its size is constant, so code generation
// moves it to the entry of the procedure or OpenMP region, and LLVM's
// optimizer then keeps it in registers.
//
//===----------------------------------------------------------------------===//

#include "Marshal.h"

using namespace mlir;
using namespace spruce::abi;

Value Marshaller::extract(Value aggregate, Type type, int index) {
  return fir::ExtractValueOp::create(builder, loc, type, aggregate,
                                     builder.getIndexArrayAttr(index));
}

Value Marshaller::assemble(Type type, ValueRange fields) {
  Value aggregate = fir::UndefOp::create(builder, loc, type);
  for (auto [index, field] : llvm::enumerate(fields))
    aggregate = fir::InsertValueOp::create(builder, loc, type, aggregate, field,
                                           builder.getIndexArrayAttr(index));
  return aggregate;
}

/// Also between an address and the C_PTR or C_FUNPTR that holds it.
Value Marshaller::convert(Value value, Type type) {
  if (auto holder = dyn_cast<fir::RecordType>(type))
    return assemble(type, convert(value, holder.getType(0)));
  if (auto holder = dyn_cast<fir::RecordType>(value.getType()))
    value = extract(value, holder.getType(0), 0);
  if (value.getType() == type)
    return value;
  return fir::ConvertOp::create(builder, loc, type, value);
}

Value Marshaller::castPointer(Value pointer, Type type) {
  if (pointer.getType() == type)
    return pointer;
  return LLVM::AddrSpaceCastOp::create(builder, loc, type, pointer);
}

/// A piece can reach past the value's end, or need more alignment. A tuple of
/// the value and the pieces is large enough and aligned enough for all.
Value Marshaller::createBuffer(Type type, const Passing &passing) {
  SmallVector<Type> members = {type};
  if (passing.kind == Passing::InMemory)
    members.push_back(builder.getIntegerType(8 * passing.alignment));
  else
    for (Piece piece : passing.pieces)
      members.push_back(piece.type);
  return convert(
      fir::AllocaOp::create(builder, loc, builder.getTupleType(members)),
      pointerType);
}

Value Marshaller::getPieceAddress(Value buffer, Piece piece) {
  if (piece.offset == 0)
    return buffer;
  return LLVM::GEPOp::create(
      builder, loc, pointerType, builder.getI8Type(), buffer,
      ArrayRef<LLVM::GEPArg>{static_cast<int32_t>(piece.offset)});
}

void Marshaller::copy(Value to, Value from, uint64_t size) {
  Value target = convert(to, pointerType);
  Value source = convert(from, pointerType);
  Value bytes = builder.createIntegerConstant(loc, builder.getI64Type(), size);
  LLVM::MemcpyOp::create(builder, loc, target, source, bytes,
                         /*isVolatile=*/false);
}

/// LLVM takes a loaded structure apart, element by element, which is slow for
/// one that holds an array. Such a value is better copied as memory.
static bool isCopiedAsMemory(Value value, Value address) {
  return isa<fir::RecordType>(value.getType()) &&
         !fir::isa_volatile_type(address.getType());
}

void Marshaller::store(Value value, Value buffer, uint64_t size) {
  auto load = value.getDefiningOp<fir::LoadOp>();
  if (!load || load->getBlock() != builder.getBlock() ||
      !isCopiedAsMemory(value, load.getMemref())) {
    fir::StoreOp::create(builder, loc, value,
                         convert(buffer, builder.getRefType(value.getType())));
    return;
  }
  // The variable may change after the load, so the copy is made there. The
  // buffer, and what it is derived from, must then exist by that point.
  SmallVector<Operation *> definitions;
  for (Operation *op = buffer.getDefiningOp(); op;
       op = op->getNumOperands() ? op->getOperand(0).getDefiningOp() : nullptr)
    definitions.push_back(op);
  for (Operation *op : llvm::reverse(definitions))
    op->moveBefore(load);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(load);
  copy(buffer, load.getMemref(), size);
}

void Marshaller::replaceWithLoad(Value value, Value buffer, uint64_t size) {
  for (Operation *user : llvm::make_early_inc_range(value.getUsers())) {
    auto store = dyn_cast<fir::StoreOp>(user);
    if (!store || store->getBlock() != builder.getBlock() ||
        !isCopiedAsMemory(value, store.getMemref()))
      continue;
    if (builder.getInsertionPoint() == store->getIterator())
      builder.setInsertionPointAfter(store);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(store);
    copy(store.getMemref(), buffer, size);
    store.erase();
  }
  if (!value.use_empty())
    value.replaceAllUsesWith(fir::LoadOp::create(
        builder, loc, convert(buffer, builder.getRefType(value.getType()))));
}

Value Marshaller::allocate(Type type, const Passing &passing) {
  return castPointer(createBuffer(type, passing), passing.pieces[0].type);
}

void Marshaller::sendTo(Value address, Value value, const Passing &passing) {
  store(value, castPointer(address, pointerType), passing.size);
}

SmallVector<Value> Marshaller::send(Value value, const Passing &passing) {
  if (passing.kind == Passing::Unchanged)
    return {value};
  if (passing.kind == Passing::Converted)
    return {convert(value, passing.pieces[0].type)};

  Value buffer = createBuffer(value.getType(), passing);
  store(value, buffer, passing.size);
  if (passing.kind == Passing::InMemory)
    return {castPointer(buffer, passing.pieces[0].type)};
  return llvm::map_to_vector(passing.pieces, [&](Piece piece) -> Value {
    return LLVM::LoadOp::create(builder, loc, piece.type,
                                getPieceAddress(buffer, piece));
  });
}

void Marshaller::receive(Value value, const Passing &passing,
                         ValueRange pieces) {
  if (passing.kind == Passing::Unchanged)
    return value.replaceAllUsesWith(pieces[0]);
  if (passing.kind == Passing::Converted)
    return value.replaceAllUsesWith(convert(pieces[0], value.getType()));
  if (passing.kind == Passing::InMemory)
    return replaceWithLoad(value, castPointer(pieces[0], pointerType),
                           passing.size);

  Value buffer = createBuffer(value.getType(), passing);
  for (auto [piece, part] : llvm::zip_equal(passing.pieces, pieces))
    LLVM::StoreOp::create(builder, loc, part, getPieceAddress(buffer, piece));
  replaceWithLoad(value, buffer, passing.size);
}

SmallVector<Value> Marshaller::packResult(ValueRange pieces, TypeRange types) {
  if (pieces.size() == types.size())
    return pieces;
  Value packed = LLVM::PoisonOp::create(builder, loc, types[0]);
  for (auto [index, piece] : llvm::enumerate(pieces))
    packed = LLVM::InsertValueOp::create(builder, loc, packed, piece,
                                         ArrayRef<int64_t>(index));
  return {packed};
}

SmallVector<Value> Marshaller::unpackResult(ValueRange results,
                                            const Passing &passing) {
  if (passing.pieces.size() < 2)
    return results;
  SmallVector<Value> pieces;
  for (int64_t index : llvm::seq(passing.pieces.size()))
    pieces.push_back(
        LLVM::ExtractValueOp::create(builder, loc, results[0], index));
  return pieces;
}

std::pair<Value, Value>
Marshaller::splitCharacter(Value value, Type addressType, Type lengthType) {
  if (isa<TupleType>(value.getType()))
    return {extract(value, addressType, 0), extract(value, lengthType, 1)};
  auto parts =
      fir::UnboxCharOp::create(builder, loc, addressType, lengthType, value);
  return {parts.getResult(0), parts.getResult(1)};
}

Value Marshaller::joinCharacter(Type type, Value address, Value length) {
  if (isa<TupleType>(type))
    return assemble(type, {address, length});
  return fir::EmboxCharOp::create(builder, loc, type, address, length);
}
