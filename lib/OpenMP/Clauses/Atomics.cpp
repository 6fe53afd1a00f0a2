//===- Atomics.cpp - ATOMIC constructs as LLVM's instructions -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Left to LLVM, a COMPLEX of 16 bytes or more gets wrong values, and an update
// that releases may be invalid code. An integer of any size can be exchanged:
// LLVM calls libatomic for those that the processor lacks.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_LOWERATOMICS
#include "../Regions/Constructs.h"
#include "../Regions/Symbols.h"
#include "spruce/Synchronization/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;
using LLVM::AtomicBinOp;
using LLVM::AtomicOrdering;

static AtomicOrdering getOrdering(Operation *op) {
  auto order =
      op->getAttrOfType<omp::ClauseMemoryOrderKindAttr>("memory_order");
  switch (order ? order.getValue() : omp::ClauseMemoryOrderKind::Relaxed) {
  case omp::ClauseMemoryOrderKind::Seq_cst:
    return AtomicOrdering::seq_cst;
  case omp::ClauseMemoryOrderKind::Acq_rel:
    return AtomicOrdering::acq_rel;
  case omp::ClauseMemoryOrderKind::Acquire:
    return AtomicOrdering::acquire;
  case omp::ClauseMemoryOrderKind::Release:
    return AtomicOrdering::release;
  case omp::ClauseMemoryOrderKind::Relaxed:
    break;
  }
  return AtomicOrdering::monotonic;
}

static AtomicOrdering withoutRelease(AtomicOrdering order) {
  return order == AtomicOrdering::acq_rel   ? AtomicOrdering::acquire
         : order == AtomicOrdering::release ? AtomicOrdering::monotonic
                                            : order;
}

static bool releases(AtomicOrdering order) {
  return order == AtomicOrdering::seq_cst || order != withoutRelease(order);
}

/// The instruction that does to its variable what `op` does to an operand.
static std::optional<AtomicBinOp> getInstruction(Operation *op) {
  Type type = op->getResult(0).getType();
  if (isa<FloatType>(type) && !type.isF32() && !type.isF64())
    return std::nullopt;
  return llvm::TypeSwitch<Operation *, std::optional<AtomicBinOp>>(op)
      .Case([](LLVM::AddOp) { return AtomicBinOp::add; })
      .Case([](LLVM::SubOp) { return AtomicBinOp::sub; })
      .Case([](LLVM::AndOp) { return AtomicBinOp::_and; })
      .Case([](LLVM::OrOp) { return AtomicBinOp::_or; })
      .Case([](LLVM::XOrOp) { return AtomicBinOp::_xor; })
      .Case([](LLVM::SMaxOp) { return AtomicBinOp::max; })
      .Case([](LLVM::SMinOp) { return AtomicBinOp::min; })
      .Case([](LLVM::FAddOp) { return AtomicBinOp::fadd; })
      .Case([](LLVM::FSubOp) { return AtomicBinOp::fsub; })
      .Default([](Operation *) { return std::nullopt; });
}

static bool dependsOn(Value value, BlockArgument old) {
  Operation *op = value.getDefiningOp();
  return value == old || (op && op->getBlock() == old.getOwner() &&
                          llvm::any_of(op->getOperands(), [&](Value operand) {
                            return dependsOn(operand, old);
                          }));
}

/// Whether `value` is the integer `old`, plus and minus other terms.
static bool isOffsetOf(Value value, BlockArgument old) {
  Operation *op = value.getDefiningOp();
  if (!isa_and_present<LLVM::AddOp, LLVM::SubOp>(op))
    return value == old;
  Value left = op->getOperand(0), right = op->getOperand(1);
  if (isa<LLVM::AddOp>(op) && dependsOn(right, old))
    std::swap(left, right);
  return isOffsetOf(left, old) && !dependsOn(right, old);
}

namespace {
/// Emits atomic accesses to one variable.
class Atom {
public:
  Atom(CodeBuilder &builder, const DataLayout &layout, Value address, Type type,
       AtomicOrdering order)
      : builder(builder), address(address), type(type), order(order),
        bitsType(builder.getIntegerType(
            llvm::PowerOf2Ceil(layout.getTypeSizeInBits(type)))) {
    auto parts = dyn_cast<LLVM::LLVMStructType>(type);
    alignment = bitsType.getWidth() / (parts ? 16 : 8);
  }

  /// Whether every 64-bit processor can exchange it.
  bool isWord() const {
    return bitsType.getWidth() <= 64 && bitsType.getWidth() == 8 * alignment;
  }

  Value read() { return fromBits(loadBits()); }

  void write(Value value) {
    builder.make<LLVM::StoreOp>(
        toBits(value), address, alignment, /*isVolatile=*/false,
        /*isNonTemporal=*/false, /*isInvariantGroup=*/false, order);
  }

  /// `change` is an `omp.atomic.update` or an `omp.atomic.write`. Returns the
  /// old value.
  Value modify(Operation *change) {
    if (Value old = isWord() ? modifyAtOnce(change) : nullptr)
      return old;
    Value first = loadBits();
    Block *before = builder.getBlock();
    Block *done = before->splitBlock(builder.getInsertionPoint());
    Block *attempt = builder.createBlock(done, bitsType, builder.loc);
    Value seen = attempt->getArgument(0), old = fromBits(seen);
    Value next = toBits(apply(change, old));
    // A failed comparison, or a MAX that changes nothing, is just a read.
    if (!releases(order)) {
      Value isSame =
          builder.make<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, seen, next);
      Block *exchange = attempt->splitBlock(attempt->end());
      builder.make<LLVM::CondBrOp>(isSame, done, exchange);
      builder.setInsertionPointToEnd(exchange);
    }
    Value result = builder.make<LLVM::AtomicCmpXchgOp>(
        address, seen, next, order, withoutRelease(order), StringRef(),
        alignment);
    Value found = builder.make<LLVM::ExtractValueOp>(result, 0);
    builder.make<LLVM::CondBrOp>(builder.make<LLVM::ExtractValueOp>(result, 1),
                                 done, ValueRange(), attempt, found);
    builder.setInsertionPointToEnd(before);
    builder.make<LLVM::BrOp>(first, attempt);
    builder.setInsertionPointToStart(done);
    return old;
  }

  /// What `change` makes of the value `old`.
  Value apply(Operation *change, Value old) {
    if (auto write = dyn_cast<omp::AtomicWriteOp>(change))
      return write.getExpr();
    Block &body = change->getRegion(0).front();
    return evaluate(body, body.back().getOperand(0), old);
  }

private:
  Value evaluate(Block &body, Value result, Value old) {
    IRMapping mapping;
    mapping.map(body.getArgument(0), old);
    for (Operation &op : body.without_terminator()) {
      // Terms may overflow without the variable's own.
      if (auto flags = dyn_cast<LLVM::IntegerOverflowFlagsInterface>(
              builder.clone(op, mapping)))
        flags.setOverflowFlags(LLVM::IntegerOverflowFlags::none);
    }
    return mapping.lookupOrDefault(result);
  }

  /// Null if no one instruction does the work.
  Value modifyAtOnce(Operation *change) {
    auto emit = [&](AtomicBinOp instruction, Value operand) -> Value {
      return builder.make<LLVM::AtomicRMWOp>(instruction, address, operand,
                                             order);
    };
    auto getZero = [&] { return builder.make<LLVM::ZeroOp>(type); };
    if (isa<omp::AtomicWriteOp>(change))
      return emit(AtomicBinOp::xchg, apply(change, nullptr));
    Block &body = change->getRegion(0).front();
    BlockArgument old = body.getArgument(0);
    Value result = body.back().getOperand(0);
    if (!dependsOn(result, old))
      return emit(AtomicBinOp::xchg, apply(change, getZero()));
    if (result == old)
      return nullptr;
    if (isOffsetOf(result, old))
      return emit(AtomicBinOp::add, apply(change, getZero()));
    Operation *op = result.getDefiningOp();
    std::optional<AtomicBinOp> instruction = getInstruction(op);
    if (!instruction)
      return nullptr;
    Value left = op->getOperand(0), right = op->getOperand(1);
    if (right == old && !isa<LLVM::SubOp, LLVM::FSubOp>(op))
      std::swap(left, right);
    if (left != old || dependsOn(right, old))
      return nullptr;
    return emit(*instruction, evaluate(body, right, getZero()));
  }

  Value loadBits() {
    return builder.make<LLVM::LoadOp>(
        bitsType, address, alignment, /*isVolatile=*/false,
        /*isNonTemporal=*/false, /*isInvariant=*/false,
        /*isInvariantGroup=*/false, withoutRelease(order));
  }

  Value bitcast(Type to, Value value) {
    return builder.createOrFold<LLVM::BitcastOp>(builder.loc, to, value);
  }

  /// The bits of a number that is not complex, with its padding.
  Value toPartBits(Value number) {
    unsigned width = number.getType().getIntOrFloatBitWidth();
    Value bits = bitcast(builder.getIntegerType(width), number);
    return width == 8 * alignment
               ? bits
               : builder.make<LLVM::ZExtOp>(getPartType(), bits);
  }

  Value fromPartBits(Type number, Value bits) {
    unsigned width = number.getIntOrFloatBitWidth();
    if (width != 8 * alignment)
      bits = builder.make<LLVM::TruncOp>(builder.getIntegerType(width), bits);
    return bitcast(number, bits);
  }

  Type getPartType() { return builder.getIntegerType(8 * alignment); }
  Value getLane(int lane) {
    return builder.make<LLVM::ConstantOp>(builder.getI32Type(), lane);
  }

  Value toBits(Value value) {
    if (!isa<LLVM::LLVMStructType>(type))
      return toPartBits(value);
    Value pair =
        builder.make<LLVM::PoisonOp>(VectorType::get(2, getPartType()));
    for (int part : {0, 1})
      pair = builder.make<LLVM::InsertElementOp>(
          pair, toPartBits(builder.make<LLVM::ExtractValueOp>(value, part)),
          getLane(part));
    return bitcast(bitsType, pair);
  }

  Value fromBits(Value bits) {
    auto parts = dyn_cast<LLVM::LLVMStructType>(type);
    if (!parts)
      return fromPartBits(type, bits);
    Value pair = bitcast(VectorType::get(2, getPartType()), bits);
    Value value = builder.make<LLVM::PoisonOp>(type);
    for (int part : {0, 1})
      value = builder.make<LLVM::InsertValueOp>(
          value,
          fromPartBits(
              parts.getBody()[part],
              builder.make<LLVM::ExtractElementOp>(pair, getLane(part))),
          ArrayRef<int64_t>(part));
    return value;
  }

  CodeBuilder &builder;
  Value address;
  Type type;
  AtomicOrdering order;
  IntegerType bitsType;
  /// In bytes. It is the size of the number, or of a part of a complex one.
  unsigned alignment;
};

/// The operations of a construct. Either may be null.
struct Parts {
  explicit Parts(Operation *construct) {
    auto capture = dyn_cast<omp::AtomicCaptureOp>(construct);
    for (Operation *op : {capture ? capture.getFirstOp() : construct,
                          capture ? capture.getSecondOp() : construct}) {
      if (isa<omp::AtomicReadOp>(op))
        read = cast<omp::AtomicReadOp>(op);
      else
        change = op;
    }
  }

  Value getAddress() { return (read ? read : change)->getOperand(0); }
  Type getType() {
    return read ? read.getElementType()
           : isa<omp::AtomicWriteOp>(change)
               ? change->getOperand(1).getType()
               : change->getRegion(0).getArgument(0).getType();
  }

  omp::AtomicReadOp read;
  Operation *change = nullptr;
};
} // namespace

/// Makes the access under the lock that its address chooses, and returns the
/// old value.
static Value accessUnderLock(CodeBuilder &builder, Atom &atom, Parts parts) {
  Value address = parts.getAddress();
  builder.callOpaque("__spruce_gpu_lock_address", address);
  Value old = builder.make<LLVM::LoadOp>(parts.getType(), address);
  if (parts.change)
    builder.make<LLVM::StoreOp>(atom.apply(parts.change, old), address);
  builder.callOpaque("__spruce_gpu_unlock_address", address);
  return old;
}

static LogicalResult lower(CodeBuilder &builder, const DataLayout &layout,
                           Operation *construct) {
  builder.moveTo(construct);
  llvm::Triple target = fir::getTargetTriple(builder.getModule());
  Parts parts(construct);
  AtomicOrdering order = getOrdering(construct);
  // NVIDIA's back end drops the order of some instructions, so fences give it.
  bool isFenced = target.isGPU() && order != AtomicOrdering::monotonic;
  auto fence = [&] {
    if (isFenced)
      builder.make<LLVM::FenceOp>(AtomicOrdering::seq_cst);
  };
  Atom atom(builder, layout, parts.getAddress(), parts.getType(),
            isFenced ? AtomicOrdering::monotonic : order);
  bool isLocked = target.isGPU() && !atom.isWord();
  // The threads of a wavefront cannot wait for each other's lock.
  if (isLocked && target.isAMDGCN())
    return emitError(
        builder.loc,
        "a GPU cannot run ATOMIC on this type, unless it is NVIDIA's");

  fence();
  Value value;
  if (isLocked)
    value = accessUnderLock(builder, atom, parts);
  else if (!parts.change)
    value = atom.read();
  else if (auto write = dyn_cast<omp::AtomicWriteOp>(construct))
    atom.write(write.getExpr());
  else
    value = atom.modify(parts.change);
  fence();
  if (parts.read) {
    if (parts.change && parts.change->isBeforeInBlock(parts.read))
      value = atom.apply(parts.change, value);
    builder.make<LLVM::StoreOp>(value, parts.read.getV());
  }
  construct->erase();
  return success();
}

namespace {
struct LowerAtomics : spruce::impl::LowerAtomicsBase<LowerAtomics> {
  void runOnOperation() override {
    SmallVector<Operation *> constructs;
    getOperation().walk([&](Operation *op) {
      if (isAtomic(op) && !isAtomic(op->getParentOp()))
        constructs.push_back(op);
    });
    if (constructs.empty())
      return markAllAnalysesPreserved();
    auto builder = CodeBuilder::forModule(getOperation());
    DataLayout layout(getOperation());
    for (Operation *construct : constructs)
      if (failed(lower(builder, layout, construct)))
        signalPassFailure();
  }
};
} // namespace
