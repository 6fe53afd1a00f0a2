//===- OrderLanes.cpp - Take pairs apart within halves of a register ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The vectorizer splits complex numbers into a vector of real parts and one of
// imaginary parts, each in the order of the iterations. With AVX that moves
// elements between the halves of a register, which is slow. Arithmetic does not
// care which lane holds an iteration, so any order will do that all the
// operations of a computation share.
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static constexpr unsigned registerBits = 256;

static unsigned countLanes(const Value *value) {
  auto *type = dyn_cast<FixedVectorType>(value->getType());
  return type ? type->getNumElements() : 0;
}

/// Whether each lane of the result comes from that lane of the operands alone.
static bool isLanewise(const Instruction &instruction) {
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (call ? !isTriviallyVectorizable(call->getIntrinsicID()) &&
                 call->getIntrinsicID() != Intrinsic::arithmetic_fence
           : !isa<BinaryOperator, UnaryOperator, CmpInst, SelectInst, CastInst,
                  FreezeInst>(instruction))
    return false;
  unsigned lanes = countLanes(&instruction);
  if (isa<BitCastInst>(instruction))
    return lanes && countLanes(instruction.getOperand(0)) == lanes;
  return lanes != 0;
}

/// Whether the value is the first or the second member of each pair of a
/// vector.
static bool isSplit(const Value *value) {
  auto *shuffle = dyn_cast<ShuffleVectorInst>(value);
  return shuffle &&
         countLanes(shuffle->getOperand(0)) == 2 * countLanes(shuffle) &&
         ShuffleVectorInst::isDeInterleaveMaskOfFactor(
             shuffle->getShuffleMask(), 2);
}

/// Whether the value makes pairs of the lanes of two vectors.
static bool isJoin(const Value *value) {
  auto *shuffle = dyn_cast<ShuffleVectorInst>(value);
  return shuffle && shuffle->getShuffleMask() ==
                        ArrayRef<int>(createInterleaveMask(
                            countLanes(shuffle->getOperand(0)), 2));
}

/// The iteration that each lane gets from AVX's unpack instructions. Each half
/// of their result has pairs from that half of two registers.
static SmallVector<int> getUnpackedOrder(unsigned lanes, unsigned elementBits) {
  unsigned quarter = registerBits / elementBits / 4;
  SmallVector<int> order;
  for (unsigned first = 0; first < lanes; first += 4 * quarter)
    for (unsigned source : {0, 2, 1, 3})
      for (unsigned lane = 0; lane < quarter; ++lane)
        order.push_back(first + source * quarter + lane);
  return order;
}

static Value *permuteLanes(Value *value, ArrayRef<int> order,
                           Instruction *before) {
  IRBuilder<> builder(before);
  if (!isSplit(value))
    return builder.CreateShuffleVector(value, order);
  auto *split = cast<ShuffleVectorInst>(value);
  return builder.CreateShuffleVector(split->getOperand(0),
                                     map_to_vector(order, [&](int lane) {
                                       return split->getMaskValue(lane);
                                     }));
}

namespace {

/// Lanewise operations of one block that pass values to one another, with the
/// joins that take their results.
class Computation {
public:
  explicit Computation(Instruction &first);
  ArrayRef<Instruction *> getMembers() const { return members.getArrayRef(); }
  /// Changes the order of the lanes, if that leaves fewer slow shuffles.
  bool reorderIfCheaper();

private:
  bool isMember(Value *value) const {
    auto *instruction = dyn_cast<Instruction>(value);
    return instruction && members.contains(instruction);
  }
  /// Whether an operand comes from outside, and its lanes may differ.
  bool isInput(Value *operand) const {
    return countLanes(operand) && !isMember(operand) && !getSplatValue(operand);
  }
  bool isOutput(Instruction *member) const {
    return !isJoin(member) &&
           any_of(member->users(), [&](User *user) { return !isMember(user); });
  }
  void reorder(ArrayRef<int> order);

  SetVector<Instruction *> members;
};

} // namespace

Computation::Computation(Instruction &first) {
  auto visit = [&](Value *value, bool mayJoin) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (instruction && instruction->getParent() == first.getParent() &&
        (isLanewise(*instruction) || (mayJoin && isJoin(instruction))))
      members.insert(instruction);
  };
  members.insert(&first);
  for (size_t next = 0; next < members.size(); ++next) {
    Instruction *member = members[next];
    for (Value *operand : member->operands())
      visit(operand, /*mayJoin=*/false);
    if (!isJoin(member))
      for (User *user : member->users())
        visit(user, /*mayJoin=*/true);
  }
}

bool Computation::reorderIfCheaper() {
  SmallPtrSet<Value *, 8> inputs;
  for (Instruction *member : members)
    for (Value *operand : member->operands())
      if (isInput(operand))
        inputs.insert(operand);

  int savedShuffles = 0;
  unsigned elementBits = 0;
  auto save = [&](Value *shuffle, int count) {
    savedShuffles += count;
    elementBits =
        std::max(elementBits, shuffle->getType()->getScalarSizeInBits());
  };
  for (Value *input : inputs)
    if (isSplit(input))
      save(input, 1);
    else
      --savedShuffles;
  for (Instruction *member : members)
    if (isJoin(member))
      save(member, 2);
    else
      savedShuffles -= isOutput(member);

  unsigned lanes = countLanes(members.front());
  if (savedShuffles <= 0 || (elementBits != 32 && elementBits != 64) ||
      lanes * elementBits % registerBits != 0)
    return false;
  reorder(getUnpackedOrder(lanes, elementBits));
  return true;
}

/// The order swaps lanes, so the same shuffle also puts them back.
void Computation::reorder(ArrayRef<int> order) {
  SmallVector<Instruction *> inBlockOrder(getMembers());
  sort(inBlockOrder,
       [](Instruction *a, Instruction *b) { return a->comesBefore(b); });
  DenseMap<Value *, Value *> reordered;
  SmallVector<Instruction *> outputs;
  for (Instruction *member : inBlockOrder) {
    for (Use &operand : member->operands()) {
      if (!isInput(operand))
        continue;
      Value *&input = reordered[operand];
      if (!input)
        input = permuteLanes(operand, order, member);
      operand.set(input);
    }
    if (isOutput(member))
      outputs.push_back(member);
  }
  for (Value *input : make_first_range(reordered))
    if (isSplit(input) && input->use_empty())
      cast<Instruction>(input)->eraseFromParent();
  for (Instruction *output : outputs) {
    Value *restored = permuteLanes(output, order, output->getNextNode());
    output->replaceUsesWithIf(restored, [&](Use &use) {
      return use.getUser() != restored && !isMember(use.getUser());
    });
  }

  SmallVector<int> joined;
  for (int lane : order)
    joined.append({lane, lane + static_cast<int>(order.size())});
  for (Instruction *member : members)
    if (isJoin(member))
      cast<ShuffleVectorInst>(member)->setShuffleMask(joined);
}

PreservedAnalyses spruce::OrderLanes::run(Function &function,
                                          FunctionAnalysisManager &analyses) {
  auto &target = analyses.getResult<TargetIRAnalysis>(function);
  // AVX-512, which has 32 registers, makes any shuffle in one instruction.
  if (!function.getParent()->getTargetTriple().isX86() ||
      target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector) !=
          registerBits ||
      target.getNumberOfRegisters(
          target.getRegisterClassForType(/*Vector=*/true)) > 16)
    return PreservedAnalyses::all();

  bool changed = false;
  SmallPtrSet<Instruction *, 32> seen;
  for (Instruction &instruction : instructions(function)) {
    if (!isLanewise(instruction) || seen.contains(&instruction))
      continue;
    Computation computation(instruction);
    seen.insert_range(computation.getMembers());
    changed |= computation.reorderIfCheaper();
  }
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
