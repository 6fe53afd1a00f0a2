//===- Reductions.cpp - REDUCTION clauses on a GPU ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Threads combine their copies in a tree. Teams combine theirs by an atomic
// operation on each element, or failing that under the variable's own lock. For
// values that own memory, a team's threads take turns.
//
//===----------------------------------------------------------------------===//

#include "../Regions/Arguments.h"
#include "GPU.h"
#include "spruce/Runtime/GPU.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// The type of the variable's data, and of one element of it.
static Type getDataType(Reduction reduction) {
  return hlfir::getFortranElementOrSequenceType(reduction.recipe.getType());
}
static Type getElementType(Reduction reduction) {
  return fir::unwrapSequenceType(getDataType(reduction));
}

static bool hasDescriptor(Reduction reduction) {
  return fir::isBoxAddress(reduction.recipe.getType());
}

/// Whether atomic operations can change a `type`.
static bool isWord(CodeBuilder &builder, Type type) {
  return fir::isa_trivial(type) && !fir::isa_complex(type) &&
         llvm::is_contained({4, 8}, getSize(builder, type));
}

static bool isFlat(Type type) {
  auto record = dyn_cast<fir::RecordType>(fir::unwrapSequenceType(type));
  return record ? llvm::all_of(
                      record.getTypeList(),
                      [](const auto &field) { return isFlat(field.second); })
                : !isa<fir::BaseBoxType>(type) && !fir::hasDynamicSize(type);
}

/// Whether an element can pass to another thread as its bytes.
static bool isPassable(CodeBuilder &builder, Reduction reduction) {
  Type element = getElementType(reduction);
  return !fir::isPolymorphicType(reduction.recipe.getType()) &&
         isFlat(element) && getSize(builder, element) > 0 &&
         getSize(builder, element) <= runtime::exchangeBytes &&
         (hasDescriptor(reduction) || element == getDataType(reduction));
}

bool gpu::hasSmallReductions(CodeBuilder &builder, Operation *construct) {
  return llvm::all_of(getReductions(builder, construct),
                      [&](Reduction reduction) {
                        return isPassable(builder, reduction) &&
                               fitsStack(builder, getDataType(reduction));
                      });
}

/// runtime/gpu passes a word around as 64 bits.
static Value toWideBits(CodeBuilder &builder, Value value) {
  return builder.toWord(toBits(builder, value));
}

static Value fromWideBits(CodeBuilder &builder, Type type, Value bits) {
  bits =
      builder.convert(builder.getIntegerType(8 * getSize(builder, type)), bits);
  return isa<FloatType>(type) ? builder.make<arith::BitcastOp>(type, bits)
                              : builder.convert(type, bits);
}

/// The variable that `item`, the original or the copy, stands for.
static Entity getVariable(CodeBuilder &builder, Reduction reduction,
                          Value item) {
  return Entity(hasDescriptor(reduction) ? builder.load(item) : item);
}

/// An item for the recipe, whose first element lies at `address`.
static Value makeItemAt(CodeBuilder &builder, Reduction reduction,
                        Value address) {
  if (!hasDescriptor(reduction))
    return builder.recast(builder.getRefType(getElementType(reduction)),
                          address);
  auto type =
      cast<fir::BaseBoxType>(fir::unwrapRefType(reduction.recipe.getType()));
  Values ones(fir::getBoxRank(type), builder.index(1));
  return builder.spill(builder.make<fir::EmboxOp>(
      type, builder.recast(type.getBaseAddressType(), address),
      ones.empty() ? Value() : builder.shapeOf(ones)));
}

/// A function that combines one element into another, given their addresses.
static func::FuncOp getElementCombiner(CodeBuilder &builder,
                                       Reduction reduction) {
  std::string name =
      ("__spruce_combine_at_" + reduction.recipe.getSymName()).str();
  if (auto known = builder.symbols->lookup<func::FuncOp>(name))
    return known;
  CodeBuilder::Detour detour(builder);
  Type address = builder.getAddressType();
  func::FuncOp function = builder.enterFunction(name, {address, address});
  reduction.original = makeItemAt(builder, reduction, function.getArgument(0));
  reduction.copy = makeItemAt(builder, reduction, function.getArgument(1));
  combineCopy(builder, reduction);
  // The recipe for an array of known size does not ask for the extents.
  if (isa<fir::SequenceType>(getDataType(reduction)))
    for (auto loop : collect<fir::DoLoopOp>(function))
      loop.setUpperBound(loop.getLowerBound());
  return function;
}

/// The same as a function of the bits of two words.
static Value getWordCombiner(CodeBuilder &builder, Reduction reduction) {
  std::string name =
      ("__spruce_combine_" + reduction.recipe.getSymName()).str();
  auto function = builder.symbols->lookup<func::FuncOp>(name);
  if (!function) {
    CodeBuilder::Detour detour(builder);
    Type i64 = builder.getI64Type();
    function = builder.enterFunction(name, {i64, i64}, i64);
    Values slots;
    for (Value bits : function.getArguments())
      slots.push_back(builder.spill(
          fromWideBits(builder, getElementType(reduction), bits)));
    builder.make<fir::CallOp>(
        getElementCombiner(builder, reduction),
        Values{builder.toAddress(slots[0]), builder.toAddress(slots[1])});
    function.front().back().setOperands(
        toWideBits(builder, builder.load(slots[0])));
  }
  return builder.addressOf(function);
}

/// Leaves the team's value in the copy of its first thread.
static void combineInTree(const gpu::Team &team, Reduction reduction) {
  CodeBuilder &builder = team.builder;
  Type element = getElementType(reduction);
  if (!reduction.isByReference && isWord(builder, element)) {
    Value all = builder.call("__spruce_gpu_reduce",
                             {team.isPlain(),
                              toWideBits(builder, builder.load(reduction.copy)),
                              getWordCombiner(builder, reduction)},
                             builder.getI64Type());
    builder.store(fromWideBits(builder, element, all), reduction.copy);
    return;
  }
  Entity copy = getVariable(builder, reduction, reduction.copy);
  auto [size, alignment] = fir::getTypeSizeAndAlignmentOrCrash(
      builder.loc, element, DataLayout(builder.getModule()),
      builder.getKindMap());
  builder.callOpaque(
      "__spruce_gpu_reduce_elements",
      {team.isPlain(), builder.toAddress(copy),
       builder.toWord(builder.product(builder.extentsOf(copy))),
       builder.word(llvm::alignTo(size, alignment)), builder.word(alignment),
       builder.addressOf(getElementCombiner(builder, reduction))});
}

static void combineInTurns(const gpu::Team &team, Reduction reduction) {
  CodeBuilder &builder = team.builder;
  Type i32 = builder.getI32Type();
  // The original's value may be another thread's work.
  team.wait();
  Value turn = gpu::enterLoop(builder, builder.integer(i32, 0), team.getSize(),
                              builder.integer(i32, 1));
  team.onThread(turn, [&] { combineCopy(builder, reduction); });
  team.wait();
  builder.setInsertionPointAfter(turn.getParentBlock()->getParentOp());
}

void gpu::combineThreads(const Team &team, const Reductions &reductions) {
  CodeBuilder &builder = team.builder;
  for (Reduction reduction : reductions) {
    if (team.isAlone) {
      combineCopy(builder, reduction);
    } else if (isPassable(builder, reduction)) {
      combineInTree(team, reduction);
      team.onFirstThread([&] { combineCopy(builder, reduction); });
    } else {
      combineInTurns(team, reduction);
    }
    destroyCopy(builder, reduction);
  }
}

/// Whether all that the combiner does is add one element to the other.
static bool isSum(CodeBuilder &builder, Reduction reduction) {
  auto stores = collect<fir::StoreOp, hlfir::AssignOp>(
      getElementCombiner(builder, reduction));
  llvm::erase_if(stores, [&](Operation *store) {
    return store->getOperand(0).getType() != getElementType(reduction);
  });
  Operation *sum =
      stores.size() == 1 ? stores[0]->getOperand(0).getDefiningOp() : nullptr;
  if (!isa_and_present<arith::AddFOp, arith::AddIOp, fir::AddcOp>(sum))
    return false;
  auto left = sum->getOperand(0).getDefiningOp<fir::LoadOp>(),
       right = sum->getOperand(1).getDefiningOp<fir::LoadOp>();
  return left && right && left.getMemref() != right.getMemref();
}

/// The type of a real or an imaginary part, or else `type` itself.
static Type getPartType(Type type) {
  auto complex = dyn_cast<ComplexType>(type);
  return complex ? complex.getElementType() : type;
}

static void addAtomically(CodeBuilder &builder, Value into, Value from,
                          Type type) {
  Type part = getPartType(type);
  for (int64_t number : llvm::seq(part == type ? 1 : 2))
    builder.make<LLVM::AtomicRMWOp>(
        isa<FloatType>(part) ? LLVM::AtomicBinOp::fadd : LLVM::AtomicBinOp::add,
        builder.convert(builder.getType<LLVM::LLVMPointerType>(),
                        builder.addressAt(into, part, number)),
        builder.load(builder.addressAt(from, part, number)),
        LLVM::AtomicOrdering::monotonic);
}

/// Calls `emit` on the addresses of each element of the original and the copy.
static void forEachPair(CodeBuilder &builder, Reduction reduction,
                        function_ref<void(Value, Value)> emit) {
  CodeBuilder::Detour detour(builder);
  Entity original = getVariable(builder, reduction, reduction.original),
         copy = getVariable(builder, reduction, reduction.copy);
  Values extents = builder.extentsOf(copy), indices;
  for (Value extent : llvm::reverse(extents))
    indices.insert(indices.begin(),
                   gpu::enterLoop(builder, builder.index(1),
                                  builder.add(extent, 1), builder.index(1)));
  emit(builder.toAddress(builder.elementOf(original, indices)),
       builder.toAddress(builder.elementOf(copy, indices)));
}

/// Combines a copy into an original that other teams are changing.
static void combineAtomically(CodeBuilder &builder, Reduction reduction) {
  Type type = getElementType(reduction);
  bool hasElements = isPassable(builder, reduction);
  if (hasElements && isWord(builder, getPartType(type)) &&
      isSum(builder, reduction)) {
    forEachPair(builder, reduction, [&](Value into, Value from) {
      addAtomically(builder, into, from, type);
    });
  } else if (hasElements && isWord(builder, type)) {
    forEachPair(builder, reduction, [&](Value into, Value from) {
      Value part = builder.load(builder.addressAt(from, type, 0));
      builder.call("__spruce_gpu_combine",
                   {into, builder.word(getSize(builder, type)),
                    toWideBits(builder, part),
                    getWordCombiner(builder, reduction)});
    });
  } else {
    Value data =
        builder.toAddress(getVariable(builder, reduction, reduction.original));
    builder.callOpaque("__spruce_gpu_lock_address", data);
    combineCopy(builder, reduction);
    builder.callOpaque("__spruce_gpu_unlock_address", data);
  }
}

/// Whether `variable` is the kernel's own copy of a scalar. Nothing reads that
/// after TEAMS, and atomic operations cannot reach it.
static bool isDiscarded(Value variable) {
  if (auto declare = variable.getDefiningOp<hlfir::DeclareOp>())
    variable = declare.getMemref();
  auto parameter = dyn_cast<BlockArgument>(variable);
  auto region =
      dyn_cast<func::FuncOp>(variable.getParentBlock()->getParentOp());
  return parameter && region && !fir::isBoxAddress(variable.getType()) &&
         region.getArgAttr(parameter.getArgNumber(), copiedAttribute);
}

void gpu::combineTeams(const Team &team, const Reductions &reductions) {
  CodeBuilder &builder = team.builder;
  for (Reduction reduction : reductions) {
    auto combine = [&] {
      if (!isDiscarded(reduction.original))
        combineAtomically(builder, reduction);
    };
    // Outside a parallel region, only the hardware tells threads apart.
    if (team.mode == Mode::Generic)
      combine();
    else
      Team{builder, Mode::Plain}.onFirstThread(combine);
    destroyCopy(builder, reduction);
  }
}
