//===- ForwardResults.cpp - Results with allocatable components -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The result of a function, or the value of a structure constructor, is
// destroyed as soon as its statement ends. If its definition is at hand, its
// components need never be allocated. Otherwise they can at least be moved,
// rather than copied.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_FORWARDRESULTS
#include "Forwarding.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Calls/Passes.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Support/Cleanup.h"
#include "spruce/Support/Components.h"
#include "spruce/Support/Remarks.h"

using namespace mlir;
using namespace spruce;

namespace {
/// What is done with the storage of one result.
class Result {
public:
  Result(fir::AllocaOp storage, fir::CallOp destruction,
         const ModuleFacts &facts)
      : storage(storage), destruction(destruction), facts(facts),
        type(cast<fir::RecordType>(storage.getInType())) {}

  bool tryForward();
  bool tryMove();

private:
  /// An allocatable component, which one assignment defines.
  struct Component {
    explicit Component(const ModuleFacts &facts) : reads(facts) {}

    hlfir::AssignOp definition;
    /// What `setBounds` has made of it since, and the lower bounds from that.
    fir::StoreOp rebasing;
    Values origins;
    ElementReads reads;
    /// The operations that name it, mark it unallocated and load its
    /// descriptor.
    SmallVector<Operation *> names, clearings, loads;
  };

  Component &getPart(StringRef name) {
    return components.try_emplace(name, facts).first->second;
  }
  bool addUses(Value record);
  bool addUses(Component &component, hlfir::DesignateOp name);
  bool isDefinedFirst(Component &component);
  void assignComponents(hlfir::AssignOp whole);

  fir::AllocaOp storage;
  fir::CallOp destruction;
  const ModuleFacts &facts;
  fir::RecordType type;
  llvm::MapVector<StringRef, Component> components;
  SmallVector<hlfir::AssignOp> wholeCopies;
};
} // namespace

static bool isPlainTarget(hlfir::AssignOp assign, Type type) {
  return !assign.isAllocatableAssignment() && !assign.isTemporaryLHS() &&
         assign.getLhs().getType() == fir::ReferenceType::get(type);
}

/// If `load` is the start of what `setBounds` builds, the end of that.
static fir::StoreOp findRebasing(fir::LoadOp load) {
  Operation *op = load;
  for (int step = 0; step < 3 && op->hasOneUse(); ++step)
    op = *op->user_begin();
  auto store = dyn_cast<fir::StoreOp>(op);
  auto box = store ? store.getValue().getDefiningOp<fir::EmboxOp>() : nullptr;
  return box && box.getMemref().getDefiningOp<fir::BoxAddrOp>() &&
                 store.getMemref() == load.getMemref()
             ? store
             : nullptr;
}

bool Result::addUses(Component &component, hlfir::DesignateOp name) {
  component.names.push_back(name);
  for (Operation *user : name->getUsers())
    if (auto load = dyn_cast<fir::LoadOp>(user)) {
      if (fir::StoreOp rebasing = findRebasing(load)) {
        if (std::exchange(component.rebasing, rebasing))
          return false;
      } else if (component.loads.push_back(load); !component.reads.add(load)) {
        return false;
      }
    }
  return llvm::all_of(name->getUsers(), [&](Operation *user) {
    if (isa<fir::LoadOp>(user) || user == component.rebasing)
      return true;
    if (auto store = dyn_cast<fir::StoreOp>(user)) {
      auto box = store.getValue().getDefiningOp<fir::EmboxOp>();
      component.clearings.push_back(store);
      return box && box.getMemref().getDefiningOp<fir::ZeroOp>();
    }
    auto assign = dyn_cast<hlfir::AssignOp>(user);
    if (!assign || component.definition || assign.getLhs() != name)
      return false;
    component.definition = assign;
    // The storage of another function's result is only on loan.
    Entity value(assign.getRhs());
    return assign.isAllocatableAssignment() && value.isValue() &&
           !value.getDefiningOp<hlfir::AsExprOp>() && value.isArray() &&
           fir::isa_trivial(value.getFortranElementType()) &&
           value.getFortranElementType() ==
               fir::getFortranElementType(name.getType()) &&
           value.getParentBlock() == destruction->getBlock() &&
           assign->getBlock() == destruction->getBlock();
  });
}

bool Result::addUses(Value record) {
  return llvm::all_of(record.getUsers(), [&](Operation *user) {
    if (isa<hlfir::DeclareOp>(user))
      return llvm::all_of(user->getResults(),
                          [&](Value view) { return addUses(view); });
    if (auto name = dyn_cast<hlfir::DesignateOp>(user))
      return !fir::isAllocatableType(name.getType()) ||
             addUses(getPart(name.getComponentAttr()), name);
    if (auto assign = dyn_cast<hlfir::AssignOp>(user)) {
      wholeCopies.push_back(assign);
      return assign.getLhs() != record && isPlainTarget(assign, type);
    }
    // Default initialization, and destruction.
    if (auto copy = dyn_cast<fir::CopyOp>(user))
      return copy.getDestination() == record &&
             copy.getSource().getDefiningOp<fir::AddrOfOp>();
    return isa<fir::EmboxOp>(user) && user->hasOneUse() &&
           user->user_begin()->getNumResults() == 1 &&
           user->user_begin()->getResult(0) == destruction.getOperand(0);
  });
}

/// Whether every use of the component sees its one value, and its bounds.
bool Result::isDefinedFirst(Component &component) {
  Operation *last = component.definition;
  auto isLater = [&](Operation *use) {
    use = destruction->getBlock()->findAncestorOpInBlock(*use);
    return use && last->isBeforeInBlock(use);
  };
  if (!last || llvm::any_of(component.clearings, isLater))
    return false;
  if (component.rebasing) {
    if (component.rebasing->getBlock() != last->getBlock() ||
        !isLater(component.rebasing))
      return false;
    last = component.rebasing;
    auto box = component.rebasing.getValue().getDefiningOp<fir::EmboxOp>();
    if (auto shifted = box.getShape().getDefiningOp<fir::ShapeShiftOp>())
      llvm::append_range(component.origins, shifted.getOrigins());
  }
  return llvm::all_of(component.loads, isLater) &&
         llvm::all_of(wholeCopies, isLater) &&
         (component.origins.empty() || !component.reads.passesBoundsOn());
}

void Result::assignComponents(hlfir::AssignOp whole) {
  CodeBuilder builder(whole);
  for (const auto &[name, componentType] : type.getTypeList()) {
    Value to = getComponent(builder, whole.getLhs(), name);
    if (!fir::isAllocatableType(componentType)) {
      copyComponent(builder, getComponent(builder, whole.getRhs(), name), to);
      continue;
    }
    Component &component = getPart(name);
    Value value = component.definition.getRhs();
    builder.make<hlfir::AssignOp>(value, to, /*realloc=*/true);
    // Storage of the right shape is kept, but its old bounds must not be.
    Values extents = builder.extentsOf(value);
    setBounds(builder, to,
              component.origins.empty()
                  ? builder.shapeOf(extents)
                  : builder.genShape(builder.loc, component.origins, extents));
  }
  whole.erase();
}

bool Result::tryForward() {
  if (!addUses(storage))
    return false;
  for (const auto &[name, componentType] : type.getTypeList())
    if (fir::isAllocatableType(componentType)
            ? !isDefinedFirst(getPart(name))
            : !facts.isPlain(fir::unwrapSequenceType(componentType)))
      return false;
  for (hlfir::AssignOp whole : wholeCopies)
    assignComponents(whole);
  for (Component &component : llvm::make_second_range(components)) {
    Value value = component.definition.getRhs();
    component.reads.forward(value, component.origins);
    // The function's expressions now live as long as its result did.
    postponeDestruction(value, destruction);
    if (component.rebasing)
      eraseWithPreparation(component.rebasing);
    for (Operation *op :
         llvm::concat<Operation *>(component.clearings, component.loads))
      op->erase();
    component.definition.erase();
    for (Operation *name : component.names)
      name->erase();
  }
  eraseWithPreparation(destruction);
  return true;
}

/// Exchanges the left side of its last use with the result, whose destruction
/// then frees what the left side held.
bool Result::tryMove() {
  if (!facts.hasNoUserCode(type) || !canUseEmbeddedRoutines(destruction))
    return false;
  // Lowering keeps each result, and each name for it, within one statement.
  Operation *last = nullptr;
  for (Operation *name : storage->getUsers()) {
    if (!isa<hlfir::DeclareOp>(name))
      continue;
    for (Operation *user : name->getUsers()) {
      user = destruction->getBlock()->findAncestorOpInBlock(*user);
      if (!user)
        return false;
      if (!last || last->isBeforeInBlock(user))
        last = user;
    }
  }
  auto assign = dyn_cast_or_null<hlfir::AssignOp>(last);
  auto variable =
      assign ? assign.getRhs().getDefiningOp<hlfir::DeclareOp>() : nullptr;
  if (!variable || variable.getMemref() != storage ||
      !isPlainTarget(assign, type) || !assign->isBeforeInBlock(destruction))
    return false;
  MemoryAnalysis analysis(facts);
  for (Operation *op = last->getNextNode(); op != destruction;
       op = op->getNextNode())
    if (llvm::any_of(analysis.getAccesses(op), [&](const Access &access) {
          return access.root.allocation == storage;
        }))
      return false;
  CodeBuilder builder(assign);
  Value old = builder.createTemporary(builder.loc, type);
  builder.assign(assign.getLhs(), old);
  builder.assign(assign.getRhs(), assign.getLhs());
  builder.assign(old, assign.getRhs());
  builder.callRoutine("__spruce_hand_over", assign.getLhs());
  assign.erase();
  return true;
}

/// The storage of the result or of the constructor that `call` destroys, if it
/// destroys one.
static fir::AllocaOp findDestroyed(fir::CallOp call, const ModuleFacts &facts) {
  flang::RuntimeCall routine(call);
  if (!routine.has(flang::FreesParts))
    return nullptr;
  auto box = stripConversions(routine["object"]).getDefiningOp<fir::EmboxOp>();
  if (!box)
    return nullptr;
  auto variable = box.getMemref().getDefiningOp<hlfir::DeclareOp>();
  auto storage = (variable ? variable.getMemref() : box.getMemref())
                     .getDefiningOp<fir::AllocaOp>();
  if (!storage || !isa<fir::RecordType>(storage.getInType()) ||
      !facts.needsNoFinalization(storage.getInType()) || storage.getUniqName())
    return nullptr;
  // An inlined function may destroy what is its result for a while.
  std::optional<StringRef> name = storage.getBindcName();
  bool isLast = name ? !variable && flang::classifyTemporary(*name) ==
                                        flang::Temporary::ResultStorage
                     : !routine.has(flang::Finalizes);
  return isLast ? storage : nullptr;
}

/// In `a * (b + c)` the parentheses copy a result that nothing else can reach.
/// So does a defined assignment.
static void dropCopy(fir::AllocaOp storage, fir::CallOp destruction) {
  for (Operation *name : storage->getUsers()) {
    auto result = dyn_cast<hlfir::DeclareOp>(name);
    auto copy = result && result->hasOneUse()
                    ? dyn_cast<hlfir::AsExprOp>(*result->user_begin())
                    : nullptr;
    auto argument = copy && !copy.getMustFree() && copy->hasOneUse() &&
                            flang::classifyTemporary(result.getUniqName()) ==
                                flang::Temporary::Result
                        ? dyn_cast<hlfir::AssociateOp>(*copy->user_begin())
                        : nullptr;
    if (!argument)
      continue;
    auto ends = llvm::filter_to_vector(argument->getUsers(),
                                       llvm::IsaPred<hlfir::EndAssociateOp>);
    if (ends.empty() || ends[0]->getBlock() != destruction->getBlock() ||
        !ends[0]->isBeforeInBlock(destruction) || !llvm::all_equal(ends))
      continue;
    ends[0]->erase();
    argument.getBase().replaceAllUsesWith(result.getBase());
    argument.getFirBase().replaceAllUsesWith(result.getBase());
    argument.erase();
    copy.erase();
  }
}

namespace {
struct ForwardResults : spruce::impl::ForwardResultsBase<ForwardResults> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    // What defines a result is destroyed before it is.
    for (auto destruction : collect<fir::CallOp>(getOperation())) {
      fir::AllocaOp storage = findDestroyed(destruction, facts);
      if (!storage)
        continue;
      dropCopy(storage, destruction);
      Location loc = destruction.getLoc();
      if (Result(storage, destruction, facts).tryForward())
        tellDecision(loc, "result's components fused with their consumer");
      else if (Result(storage, destruction, facts).tryMove())
        tellDecision(loc, "result moved into the left side");
    }
  }
};
} // namespace
