//===- VersionStrides.cpp - Give loops a unit-stride version --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_VERSIONSTRIDES
#include "spruce/Analysis/LoopVariation.h"
#include "spruce/Loops/Passes.h"
#include "spruce/Support/CodeBuilder.h"
#include "spruce/Support/Sizes.h"

using namespace mlir;
using namespace spruce;

static bool hasPlainDescriptor(fir::ArrayCoorOp element) {
  auto box = dyn_cast<fir::BoxType>(element.getMemref().getType());
  return box && !element.getSlice() && !fir::isa_volatile_type(box) &&
         !fir::hasDynamicSize(fir::unwrapRefType(element.getType()));
}

/// The descriptors along whose first dimension `loop` steps.
static llvm::SetVector<Value> findDescriptors(fir::DoLoopOp loop,
                                              const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  LoopVariation variation(loop, analysis);
  llvm::SetVector<Value> boxes;
  loop.walk([&](fir::ArrayCoorOp element) {
    Value box = element.getMemref();
    if (hasPlainDescriptor(element) && !isDefinedIn(box, loop) &&
        variation.get(element.getIndices().front()).movesWith(0))
      boxes.insert(box);
  });
  return boxes;
}

namespace {
/// What the unit-stride version needs of a descriptor.
struct Unpacked {
  Value address, extent;
  /// In bytes.
  Values strides;
};
} // namespace

/// The loop may use an optional argument only where it is present.
static Unpacked unpack(CodeBuilder &builder, Value box, Value &hasUnitStride) {
  Entity array(box);
  Type index = builder.getIndexType();
  Type bytes = builder.getRefType(builder.getVarLenSeqTy(builder.getI8Type()));
  SmallVector<Type> types = {builder.getI1Type(), bytes};
  types.append(array.getRank() + 1, index);

  Value isPresent = builder.isPresent(box);
  Values fields = builder.choose(
      isPresent, types,
      [&] {
        Values read = {
            nullptr, builder.convert(bytes, builder.make<fir::BoxAddrOp>(box))};
        for (int d = 0; d < array.getRank(); ++d) {
          fir::BoxDimsOp dimension = builder.dimensionOf(box, d);
          if (d == 0)
            read.push_back(dimension.getExtent());
          read.push_back(dimension.getByteStride());
        }
        read[0] = builder.equal(read[3],
                                builder.toIndex(emitElementSize(
                                    builder, array.getFortranElementType())));
        return read;
      },
      [&] {
        Values none = {builder.boolean(true),
                       builder.make<fir::AbsentOp>(bytes)};
        none.append(array.getRank() + 1, builder.index(0));
        return none;
      });
  hasUnitStride = builder.both(hasUnitStride, fields[0]);
  return {fields[1], fields[2], Values(llvm::drop_begin(fields, 3))};
}

static void addressDirectly(fir::ArrayCoorOp element, const Unpacked &array) {
  CodeBuilder builder(element);
  SmallVector<Value> lowerBounds;
  Operation *shape =
      element.getShape() ? element.getShape().getDefiningOp() : nullptr;
  if (auto shifted = dyn_cast_or_null<fir::ShapeShiftOp>(shape))
    llvm::append_range(lowerBounds, shifted.getOrigins());
  else if (auto shift = dyn_cast_or_null<fir::ShiftOp>(shape))
    llvm::append_range(lowerBounds, shift.getOrigins());

  Value offset = builder.index(0), position;
  for (auto [d, index] : llvm::enumerate(element.getIndices())) {
    Value lower = lowerBounds.empty() ? builder.index(1)
                                      : builder.toIndex(lowerBounds[d]);
    Value fromZero = builder.subtract(builder.toIndex(index), lower);
    if (d == 0)
      position = builder.add(fromZero, 1);
    else
      offset =
          builder.add(offset, builder.multiply(fromZero, array.strides[d]));
  }
  Value column = builder.make<fir::CoordinateOp>(
      builder.getRefType(builder.getI8Type()), array.address, offset);
  Type vector = builder.getVarLenSeqTy(fir::unwrapRefType(element.getType()));
  column = builder.convert(builder.getRefType(vector), column);
  element.replaceAllUsesWith(
      builder
          .make<fir::ArrayCoorOp>(element.getType(), column,
                                  builder.shapeOf(array.extent),
                                  /*slice=*/Value(), position, ValueRange())
          .getResult());
  element.erase();
}

/// Returns how many operations that added.
static size_t version(Operation *nest, const llvm::SetVector<Value> &boxes) {
  size_t size = countOperations(nest);
  if (boxes.empty() || size > tuning::maxStridedNestSize ||
      holds<omp::TerminatorOp>(nest))
    return 0;

  CodeBuilder builder(nest);
  Value hasUnitStride = builder.boolean(true);
  llvm::SmallDenseMap<Value, Unpacked> arrays;
  for (Value box : boxes)
    arrays[box] = unpack(builder, box, hasUnitStride);
  Operation *fast = nullptr, *slow = nullptr;
  Values results = builder.choose(
      hasUnitStride, nest->getResultTypes(),
      [&] { return Values((fast = builder.clone(*nest))->getResults()); },
      [&] { return Values((slow = builder.clone(*nest))->getResults()); });
  nest->replaceAllUsesWith(results);
  nest->erase();

  markCold(slow);
  for (auto element : collect<fir::ArrayCoorOp>(fast))
    if (auto found = arrays.find(element.getMemref());
        found != arrays.end() && hasPlainDescriptor(element))
      addressDirectly(element, found->second);
  tellDecision(builder.loc, "loop has a version for operands of unit stride");
  return size;
}

static size_t version(fir::DoLoopOp innermost, const ModuleFacts &facts) {
  llvm::SetVector<Value> boxes = findDescriptors(innermost, facts);
  if (boxes.empty())
    return 0;
  // One test serves a whole nest, as long as it holds no other loop.
  Operation *nest = innermost;
  while (auto outer = dyn_cast<fir::DoLoopOp>(nest->getParentOp())) {
    if (llvm::any_of(boxes,
                     [&](Value box) { return isDefinedIn(box, outer); }) ||
        llvm::any_of(*outer.getBody(), [&](Operation &op) {
          return &op != nest && op.getNumRegions() != 0;
        }))
      break;
    nest = outer;
  }
  return version(nest, boxes);
}

/// A loop that an OpenMP construct shares gets a copy of the construct. libomp
/// lets the threads of a team meet in either.
static size_t version(omp::LoopNestOp loop) {
  Operation *construct = loop;
  while (isa<omp::LoopWrapperInterface>(construct->getParentOp()))
    construct = construct->getParentOp();
  if (!isa<omp::WsloopOp, omp::SimdOp>(construct) || loop.getNumLoops() != 1 ||
      holds<LoopLikeOpInterface>(loop) ||
      loop->getParentOfType<omp::TargetOp>() ||
      fir::getTargetTriple(loop->getParentOfType<ModuleOp>()).isGPU())
    return 0;
  llvm::SetVector<Value> boxes;
  for (auto element : collect<fir::ArrayCoorOp>(loop))
    if (hasPlainDescriptor(element) &&
        !isDefinedIn(element.getMemref(), construct) &&
        isDefinedIn(element.getIndices().front(), loop))
      boxes.insert(element.getMemref());
  return version(construct, boxes);
}

namespace {
struct VersionStrides : spruce::impl::VersionStridesBase<VersionStrides> {
  void runOnOperation() override {
    for (auto procedure : getOperation().getOps<func::FuncOp>()) {
      SmallVector<fir::DoLoopOp> innermost = collect<fir::DoLoopOp>(procedure);
      llvm::erase_if(innermost, [](fir::DoLoopOp loop) {
        return loop->hasAttr(marks::cold) || holds<LoopLikeOpInterface>(loop) ||
               isa<omp::WorkdistributeOp>(loop->getParentOp());
      });
      size_t growth = 0;
      for (fir::DoLoopOp loop : innermost)
        if (growth < tuning::maxVersionGrowth)
          growth += version(loop, getAnalysis<ModuleFacts>());
      for (auto loop : collect<omp::LoopNestOp>(procedure))
        if (growth < tuning::maxVersionGrowth)
          growth += version(loop);
    }
  }
};
} // namespace
