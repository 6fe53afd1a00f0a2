//===- Allocators.cpp - Variables that have an OpenMP allocator -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A request stays in the IR until host and device have parted, since a GPU has
// none of the routines that serve it.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_APPLYALLOCATORS
#include "../Regions/Constructs.h"
#include "spruce/Directives/Passes.h"
#include "spruce/OpenMP/Requests.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

static constexpr StringLiteral placementAttribute = "spruce.placement";

/// Every memory space is the same memory here, so the predefined allocators
/// give nothing that the stack and the heap do not.
static bool isPredefined(Value allocator) {
  constexpr int64_t lastPredefined = 8;
  std::optional<int64_t> handle =
      allocator ? fir::getIntIfConstant(allocator) : std::nullopt;
  return handle && 0 < *handle && *handle <= lastPredefined;
}

void openmp::requestPlacement(OpBuilder &builder, Location loc, Value variable,
                              Placement placement) {
  if (isPredefined(placement.allocator) && !placement.alignment)
    return;
  Values operands = {variable};
  // Zero is the null allocator, which stands for the default one.
  for (Value value : {placement.allocator, placement.alignment})
    operands.push_back(
        value ? value : arith::ConstantIntOp::create(builder, loc, 0, 64));
  // The cast takes operands of any types, and the call keeps it alive.
  auto request = UnrealizedConversionCastOp::create(
      builder, loc, builder.getI64Type(), operands);
  request->setAttr(placementAttribute, builder.getUnitAttr());
  CodeBuilder after(request);
  after.setInsertionPointAfter(request);
  after.call("__spruce_request_placement", request.getResult(0));
}

static bool isPrivateCopy(Value storage) {
  while (
      isa_and_present<fir::LoadOp, fir::BoxAddrOp, fir::ConvertOp,
                      fir::UnboxCharOp, fir::EmboxOp>(storage.getDefiningOp()))
    storage = storage.getDefiningOp()->getOperand(0);
  auto argument = dyn_cast<BlockArgument>(storage);
  if (!argument)
    return isa<fir::AllocaOp, fir::AllocMemOp>(storage.getDefiningOp());
  auto clauses = dyn_cast<omp::BlockArgOpenMPOpInterface>(
      argument.getOwner()->getParentOp());
  return clauses &&
         (llvm::is_contained(clauses.getPrivateBlockArgs(), argument) ||
          llvm::is_contained(clauses.getReductionBlockArgs(), argument));
}

void openmp::placePrivateCopies(Operation *op, StringRef name,
                                Placement placement) {
  op->walk([&](hlfir::DeclareOp declare) {
    if (declare.getUniqName() != name || !isPrivateCopy(declare.getMemref()) ||
        fir::isPointerType(declare.getMemref().getType()))
      return;
    OpBuilder builder(declare.getContext());
    builder.setInsertionPointAfter(declare);
    requestPlacement(builder, op->getLoc(), declare.getBase(), placement);
  });
}

void openmp::placeGlobal(Operation *global, Location loc, Placement placement) {
  auto variable = cast<fir::GlobalOp>(global);
  if (placement.allocator && !isPredefined(placement.allocator))
    emitError(loc, "the ALLOCATE directive of a static variable takes only a "
                   "predefined allocator");
  if (auto alignment = placement.alignment
                           ? fir::getIntIfConstant(placement.alignment)
                           : std::nullopt)
    variable.setAlignment(
        std::max<uint64_t>({uint64_t(*alignment), alignof(std::max_align_t),
                            variable.getAlignment().value_or(0)}));
}

/// Whether `user` keeps the address that it is given.
static bool keepsAddress(Operation *user) {
  if (auto store = dyn_cast<fir::StoreOp>(user))
    return !fir::isa_trivial(store.getValue().getType());
  return isa<fir::EmboxOp, fir::EmboxCharOp, fir::ReboxOp, fir::ConvertOp>(
             user) &&
         llvm::any_of(user->getUsers(), keepsAddress);
}

/// The operations before which the lifetime of `declare` ends.
static SmallVector<Operation *> getLifetimeEnds(hlfir::DeclareOp declare,
                                                Operation *request) {
  Block *home = request->getBlock();
  SmallVector<Operation *> ends;
  for (Operation *user : declare->getUsers()) {
    Operation *inHome = home->findAncestorOpInBlock(*user);
    if (inHome ? inHome->isBeforeInBlock(request) && keepsAddress(user)
               : !home->isEntryBlock())
      return ends;
  }
  for (Block &block : *home->getParent())
    if (home->isEntryBlock() ? block.hasNoSuccessors() : &block == home)
      ends.push_back(block.getTerminator());
  return ends;
}

/// Declares the variable anew, in the allocator's memory. Its value moves there
/// and back, so whatever starts and ends it may use the old storage.
static LogicalResult moveVariable(CodeBuilder &builder, Operation *request) {
  auto declare = request->getOperand(0).getDefiningOp<hlfir::DeclareOp>();
  SmallVector<Operation *> ends;
  if (declare)
    ends = getLifetimeEnds(declare, request);
  if (ends.empty())
    return emitError(request->getLoc(),
                     "ALLOCATE is not supported for this variable: it is "
                     "shared with an internal procedure or another variable");

  Value storage = declare.getMemref(), box = storage;
  bool isInDescriptor = fir::isBoxAddress(storage.getType());
  if (isInDescriptor)
    box = builder.load(storage);
  else if (!isa<fir::BaseBoxType>(storage.getType()))
    box = hlfir::genVariableBox(builder.loc, builder,
                                hlfir::Entity(declare.getBase()));
  Value descriptor = builder.spill(box), allocator = request->getOperand(1);
  Value old = builder.callRoutine(
      "__spruce_move_to_allocator",
      {descriptor, allocator, request->getOperand(2)}, builder.getI64Type());
  Value moved = isInDescriptor ? descriptor : builder.load(descriptor);
  if (box != storage && !isInDescriptor)
    moved = builder.make<fir::BoxAddrOp>(moved);
  moved = builder.recast(storage.getType(), moved);
  auto anew = cast<hlfir::DeclareOp>(builder.clone(*declare));
  anew.getMemrefMutable().set(moved);
  declare->replaceUsesWithIf(anew, [&](OpOperand &use) {
    Operation *user = anew->getBlock()->findAncestorOpInBlock(*use.getOwner());
    return !user || anew->isBeforeInBlock(user);
  });
  for (Operation *end : ends) {
    builder.setInsertionPoint(end);
    builder.callRoutine("__spruce_move_from_allocator",
                        {descriptor, old, allocator});
  }
  return success();
}

static LogicalResult applyRequest(CodeBuilder &builder, Operation *request) {
  builder.moveTo(request);
  Value variable = request->getOperand(0);
  if (!canUseEmbeddedRoutines(request)) {
    // There the default allocator is a predefined one.
    if (llvm::all_of(request->getOperands().drop_front(), [](Value operand) {
          return fir::getIntIfConstant(operand) == 0;
        }))
      return success();
    return emitError(request->getLoc(),
                     "on this device, ALLOCATE supports only the predefined "
                     "allocators, and no ALIGN");
  }
  auto declared = variable.getDefiningOp<fir::FortranVariableOpInterface>();
  if (!fir::isBoxAddress(variable.getType()) ||
      (declared && !declared.isAllocatable() && !declared.isPointer()))
    return moveVariable(builder, request);
  builder.callRoutine("__spruce_align_allocation", request->getOperands());
  return success();
}

namespace {
struct ApplyAllocators : spruce::impl::ApplyAllocatorsBase<ApplyAllocators> {
  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    for (auto request : collect<UnrealizedConversionCastOp>(getOperation())) {
      if (!request->hasAttr(placementAttribute))
        continue;
      if (failed(applyRequest(builder, request)))
        signalPassFailure();
      request->user_begin()->erase();
      request.erase();
    }
  }
};
} // namespace
