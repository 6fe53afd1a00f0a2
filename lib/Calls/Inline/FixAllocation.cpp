//===- FixAllocation.cpp - An allocatable of one shape --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Arguments.h"
#include "../Forwarding.h"
#include "RaiseArray.h"
#include "Simplify.h"
#include "flang/Optimizer/Builder/MutableBox.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"

using namespace mlir;
using namespace spruce;

namespace {
/// Follows the uses of one descriptor, in their order.
class AllocationFixer {
public:
  AllocationFixer(fir::BaseBoxType type, const ModuleFacts &facts)
      : type(type), rank(fir::getBoxRank(type)), facts(facts) {}

  bool visit(Operation *user);
  /// Whether `op` tests or frees the data of a descriptor that has been loaded.
  bool takesData(Operation *op);

  /// Null until the array is allocated.
  hlfir::DeclareOp array;
  bool isFreed = false;

private:
  bool allocate(CodeBuilder &builder);
  bool visitLoad(fir::LoadOp load);
  bool visitTest(arith::CmpIOp test);
  bool visitStore(fir::StoreOp store);
  bool visitAssignment(hlfir::AssignOp assign);
  bool visitRoutine(flang::RuntimeCall routine);

  fir::BaseBoxType type;
  unsigned rank;
  const ModuleFacts &facts;
  llvm::SmallDenseSet<Value> unallocated;
  /// Those of the next allocation.
  Values origins, extents;
};
} // namespace

bool AllocationFixer::allocate(CodeBuilder &builder) {
  // What allocates the array must do so on every path, and once.
  if (!isa<func::FuncOp>(builder.getBlock()->getParentOp()) || isFreed ||
      extents.size() != rank || (array && !array->use_empty()))
    return false;
  Value storage = builder.make<fir::AllocaOp>(
      fir::unwrapRefType(type.getEleTy()), flang::getTemporaryName(),
      ValueRange(), extents);
  bool isShifted = !llvm::all_of(
      origins, [](Value origin) { return matchPattern(origin, m_One()); });
  array = builder.make<hlfir::DeclareOp>(
      storage, flang::getTemporaryName(),
      isShifted ? builder.genShape(builder.loc, origins, extents)
                : builder.shapeOf(extents));
  origins.clear();
  extents.clear();
  return true;
}

bool AllocationFixer::visitLoad(fir::LoadOp load) {
  CodeBuilder builder(load);
  Value box = array && !isFreed ? array.getBase() : Value();
  if (!box) {
    box = fir::factory::createUnallocatedBox(builder, builder.loc, type, {});
    unallocated.insert(box);
  }
  load.replaceAllUsesWith(box);
  load.erase();
  if (array)
    foldInquiries(array);
  return true;
}

static Value getDescriptorOfData(Operation *op) {
  auto data =
      isa<arith::CmpIOp, fir::FreeMemOp>(op)
          ? stripConversions(op->getOperand(0)).getDefiningOp<fir::BoxAddrOp>()
          : nullptr;
  return data ? data.getVal() : Value();
}

bool AllocationFixer::takesData(Operation *op) {
  Value box = getDescriptorOfData(op);
  return box &&
         (unallocated.contains(box) || (array && box == array.getBase()));
}

bool AllocationFixer::visitTest(arith::CmpIOp test) {
  if (fir::getIntIfConstant(test.getRhs()) != 0)
    return false;
  bool isNull = unallocated.contains(getDescriptorOfData(test));
  Value answer = CodeBuilder(test).boolean(
      isNull == (test.getPredicate() == arith::CmpIPredicate::eq));
  test.replaceAllUsesWith(answer);
  IRRewriter rewriter(test.getContext());
  Operation *address = test.getLhs().getDefiningOp();
  test.erase();
  for (Operation *user : llvm::to_vector(answer.getUsers()))
    if (auto branch = dyn_cast<fir::IfOp>(user))
      (void)foldBranch(branch, rewriter);
  if (address->use_empty())
    address->erase();
  return true;
}

bool AllocationFixer::visitStore(fir::StoreOp store) {
  auto box = store.getValue().getDefiningOp<fir::EmboxOp>();
  if (!box || (array && !isFreed))
    return false;
  if (box.getMemref().getDefiningOp<fir::ZeroOp>()) {
    store.erase();
    return true;
  }
  auto data = box.getMemref().getDefiningOp<fir::AllocMemOp>();
  if (!data || !data->hasOneUse() || !box->hasOneUse())
    return false;
  CodeBuilder builder(store);
  origins = getOrigins(builder, box.getShape(), rank);
  for (Value extent : getShapeExtents(box.getShape()))
    extents.push_back(builder.toIndex(extent));
  if (!allocate(builder))
    return false;
  store.erase();
  box.erase();
  data.erase();
  return true;
}

bool AllocationFixer::visitAssignment(hlfir::AssignOp assign) {
  CodeBuilder builder(assign);
  Entity value = hlfir::derefPointersAndAllocatables(builder.loc, builder,
                                                     Entity(assign.getRhs()));
  Values wanted = builder.extentsOf(value);
  Value isKept = builder.boolean(bool(array));
  if (array) {
    MemoryAnalysis analysis(facts);
    for (auto [now, before] :
         llvm::zip(wanted, builder.extentsOf(array.getBase())))
      if (analysis.getForm(now) != analysis.getForm(before))
        isKept = builder.both(isKept, builder.equal(now, before));
  }
  if (!matchPattern(isKept, m_One())) {
    extents = wanted;
    origins = getOrigins(builder, array ? array.getShape() : Value(), rank);
    for (auto [d, origin] : llvm::enumerate(origins)) {
      Value own = value.isVariable() && value.isArray()
                      ? builder.toIndex(
                            hlfir::genLBound(builder.loc, builder, value, d))
                      : builder.index(1);
      if (!matchPattern(own, m_One()) || !matchPattern(origin, m_One()))
        origin = builder.select(isKept, origin, own);
    }
    if (!allocate(builder))
      return false;
  }
  builder.make<hlfir::AssignOp>(value, array.getBase());
  assign.erase();
  return true;
}

bool AllocationFixer::visitRoutine(flang::RuntimeCall routine) {
  CodeBuilder builder(routine.call);
  Value source =
      routine["source"] ? stripConversions(routine["source"]) : Value();
  if (array || !routine.call->use_empty() ||
      (source && (!isa<fir::BoxType>(source.getType()) ||
                  fir::getFortranElementType(source.getType()) !=
                      fir::getFortranElementType(type))))
    return false;
  if (routine.is(flang::Role::SetBounds)) {
    // Bounds that are given count for more than those of a mold.
    if (fir::getIntIfConstant(routine["dim"]) == 0)
      origins = extents = {};
    origins.push_back(builder.toIndex(routine["lower"]));
    extents.push_back(builder.tripCount(
        origins.back(), builder.toIndex(routine["upper"]), builder.index(1)));
  } else if (routine.is(flang::Role::ApplyMold)) {
    for (unsigned d = 0; d < fir::getBoxRank(source.getType()); ++d) {
      fir::BoxDimsOp dimension = builder.dimensionOf(source, d);
      origins.push_back(dimension.getLowerBound());
      extents.push_back(dimension.getExtent());
    }
  } else if (!routine["stat"] || fir::getIntIfConstant(routine["stat"]) != 0 ||
             routine.is(flang::Role::Deallocate) || !allocate(builder)) {
    return false;
  } else if (source) {
    auto box = source.getDefiningOp<fir::EmboxOp>();
    if (box && fir::getBoxRank(box.getType()) == 0)
      source = builder.valueOf(box.getMemref());
    if (Operation *copy = findArgumentCopy(source))
      copy->setAttr(marks::inlined, builder.getUnitAttr());
    builder.make<hlfir::AssignOp>(source, array.getBase());
  }
  routine.call.erase();
  return true;
}

bool AllocationFixer::visit(Operation *user) {
  if (auto load = dyn_cast<fir::LoadOp>(user))
    return visitLoad(load);
  if (auto test = dyn_cast<arith::CmpIOp>(user))
    return visitTest(test);
  if (isa<fir::FreeMemOp>(user)) {
    if (!array || isFreed || user->getBlock() != array->getBlock())
      return false;
    user->erase();
    return isFreed = true;
  }
  if (auto store = dyn_cast<fir::StoreOp>(user))
    return visitStore(store);
  if (auto assign = dyn_cast<hlfir::AssignOp>(user))
    return assign.isAllocatableAssignment() && !isFreed &&
           assign.getLhs().getType() == fir::ReferenceType::get(type) &&
           !Entity(assign.getRhs()).isMutableBox() && visitAssignment(assign);
  flang::RuntimeCall routine(user);
  return routine && routine["object"] && !routine.has(flang::Finalizes) &&
         visitRoutine(routine);
}

hlfir::DeclareOp spruce::fixAllocation(ValueRange names, bool isResult,
                                       const ModuleFacts &facts) {
  auto type = dyn_cast<fir::BoxType>(fir::unwrapRefType(names[0].getType()));
  if (!type || fir::getBoxRank(type) == 0 ||
      !fir::isa_trivial(fir::getFortranElementType(type)))
    return nullptr;
  AllocationFixer fixer(type, facts);
  Region *body =
      &names[0].getParentRegion()->getParentOfType<func::FuncOp>().getBody();
  // A visit may erase later uses.
  auto findNextUse = [&] {
    Operation *found = nullptr;
    body->walk([&](Operation *op) {
      bool isUse =
          fixer.takesData(op) ||
          (!isa<hlfir::DeclareOp, fir::ConvertOp>(op) &&
           llvm::any_of(op->getOperands(), [&](Value operand) {
             return llvm::is_contained(names, stripConversions(operand));
           }));
      found = isUse ? op : nullptr;
      return isUse ? WalkResult::interrupt() : WalkResult::advance();
    });
    return found;
  };
  while (Operation *use = findNextUse())
    if (!fixer.visit(use))
      return nullptr;
  if (!fixer.array || fixer.isFreed == isResult)
    return nullptr;
  // These take a descriptor of any type.
  for (Operation *user : llvm::to_vector(fixer.array->getUsers()))
    if (isa<fir::BoxAddrOp>(user) && user->use_empty())
      user->erase();
    else if (!isa<hlfir::DesignateOp, hlfir::AssignOp, fir::ConvertOp,
                  fir::ReboxOp, IntrinsicOp>(user))
      return nullptr;
  return fixer.array;
}
