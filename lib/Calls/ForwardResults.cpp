//===- ForwardResults.cpp - Results with allocatable components -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The result of a function is destroyed as soon as its statement ends. If the
// function was inlined, its components need never be allocated. Otherwise they
// can at least be moved, rather than copied.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_FORWARDRESULTS
#include "Forwarding.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Calls/Passes.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Support/Cleanup.h"

using namespace mlir;
using namespace spruce;

namespace {
/// What is done with the storage of one function result.
class Result {
public:
  Result(fir::AllocaOp storage, fir::CallOp destruction)
      : storage(storage), destruction(destruction),
        type(cast<fir::RecordType>(storage.getInType())) {}

  bool tryForward();
  bool tryMove();

private:
  /// An allocatable component, which one assignment defines.
  struct Component {
    hlfir::AssignOp definition;
    ElementReads reads;
    /// The operations that name it and load its descriptor.
    SmallVector<Operation *> names, loads;
  };

  bool addUses(Value record);
  bool addUses(Component &component, hlfir::DesignateOp name);
  void assignComponents(hlfir::AssignOp whole);

  fir::AllocaOp storage;
  fir::CallOp destruction;
  fir::RecordType type;
  llvm::MapVector<StringRef, Component> components;
  SmallVector<hlfir::AssignOp> wholeCopies;
};
} // namespace

static bool isPlainTarget(hlfir::AssignOp assign, Type type) {
  return !assign.isAllocatableAssignment() && !assign.isTemporaryLHS() &&
         assign.getLhs().getType() == fir::ReferenceType::get(type);
}

bool Result::addUses(Component &component, hlfir::DesignateOp name) {
  component.names.push_back(name);
  return llvm::all_of(name->getUsers(), [&](Operation *user) {
    if (auto load = dyn_cast<fir::LoadOp>(user)) {
      component.loads.push_back(load);
      return component.reads.add(load);
    }
    auto assign = dyn_cast<hlfir::AssignOp>(user);
    if (!assign || component.definition || assign.getLhs() != name)
      return false;
    component.definition = assign;
    Entity value(assign.getRhs());
    return assign.isAllocatableAssignment() && value.isValue() &&
           value.isArray() && fir::isa_trivial(value.getFortranElementType()) &&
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
             addUses(components[name.getComponentAttr()], name);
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

void Result::assignComponents(hlfir::AssignOp whole) {
  CodeBuilder builder(whole);
  for (const auto &[name, componentType] : type.getTypeList()) {
    auto select = [&, name = StringRef(name),
                   part = componentType](Value record) -> Value {
      auto flags = fir::isAllocatableType(part)
                       ? fir::FortranVariableFlagsAttr::get(
                             builder.getContext(),
                             fir::FortranVariableFlagsEnum::allocatable)
                       : nullptr;
      return builder.make<hlfir::DesignateOp>(
          builder.getRefType(part), record, name, Value(),
          hlfir::DesignateOp::Subscripts(), ValueRange(), std::nullopt, Value(),
          ValueRange(), flags);
    };
    Value to = select(whole.getLhs());
    if (!fir::isAllocatableType(componentType)) {
      builder.assign(select(whole.getRhs()), to);
      continue;
    }
    Value value = components[name].definition.getRhs();
    builder.make<hlfir::AssignOp>(value, to, /*realloc=*/true);
    // Storage of the right shape is kept, but its old bounds must not be.
    Value data = builder.make<fir::BoxAddrOp>(builder.load(to));
    builder.store(
        builder.make<fir::EmboxOp>(componentType, data,
                                   builder.shapeOf(builder.extentsOf(value))),
        to);
  }
  whole.erase();
}

bool Result::tryForward() {
  if (!addUses(storage))
    return false;
  for (const auto &[name, componentType] : type.getTypeList()) {
    if (!fir::isAllocatableType(componentType)) {
      if (!fir::isa_trivial(componentType))
        return false;
      continue;
    }
    Component &component = components[name];
    auto isAfterDefinition = [&](Operation *use) {
      use = destruction->getBlock()->findAncestorOpInBlock(*use);
      return use && component.definition->isBeforeInBlock(use);
    };
    if (!component.definition ||
        !llvm::all_of(component.loads, isAfterDefinition) ||
        !llvm::all_of(wholeCopies, isAfterDefinition))
      return false;
  }

  for (hlfir::AssignOp whole : wholeCopies)
    assignComponents(whole);
  for (Component &component : llvm::make_second_range(components)) {
    Value value = component.definition.getRhs();
    component.reads.forward(value);
    // The function's expressions now live as long as its result did.
    SmallVector<Operation *> cleanups;
    for (Operation *op = component.definition->getNextNode();
         isa<hlfir::DestroyOp>(op); op = op->getNextNode())
      cleanups.push_back(op);
    for (Operation *cleanup : cleanups)
      cleanup->moveBefore(destruction);
    component.definition.erase();
    for (Operation *op :
         llvm::concat<Operation *>(component.loads, component.names))
      op->erase();
  }
  eraseWithPreparation(destruction);
  return true;
}

/// Exchanges the left side with the result, whose destruction then frees what
/// the left side held.
bool Result::tryMove() {
  hlfir::DeclareOp variable;
  for (Operation *user : storage->getUsers())
    if (auto declare = dyn_cast<hlfir::DeclareOp>(user);
        declare && flang::classifyTemporary(declare.getUniqName()) ==
                       flang::Temporary::Result)
      variable = declare;
  auto assign = variable && variable->hasOneUse()
                    ? dyn_cast<hlfir::AssignOp>(*variable->user_begin())
                    : nullptr;
  if (!assign || assign.getRhs() != variable.getBase() ||
      !isPlainTarget(assign, type) || !canUseEmbeddedRoutines(assign) ||
      assign->getBlock() != destruction->getBlock())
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

static bool isRecordResult(fir::AllocaOp storage, const ModuleFacts &facts) {
  return flang::classifyTemporary(storage.getBindcName().value_or("")) ==
             flang::Temporary::ResultStorage &&
         isa<fir::RecordType>(storage.getInType()) &&
         facts.hasNoUserCode(storage.getInType());
}

/// In `a * (b + c)` the parentheses copy a result that nothing else can reach.
static void dropCopy(hlfir::AsExprOp copy, const ModuleFacts &facts) {
  auto result = copy.getVar().getDefiningOp<hlfir::DeclareOp>();
  auto storage =
      result ? result.getMemref().getDefiningOp<fir::AllocaOp>() : nullptr;
  if (!storage || !isRecordResult(storage, facts) || copy.getMustFree() ||
      !result->hasOneUse() || !copy->hasOneUse())
    return;
  auto argument = dyn_cast<hlfir::AssociateOp>(*copy->user_begin());
  fir::CallOp destruction = findDestruction(storage);
  if (!argument || !destruction)
    return;
  auto ends = llvm::to_vector(llvm::make_filter_range(
      argument->getUsers(), llvm::IsaPred<hlfir::EndAssociateOp>));
  if (ends.empty() || ends[0]->getBlock() != destruction->getBlock() ||
      !ends[0]->isBeforeInBlock(destruction) || !llvm::all_equal(ends))
    return;
  ends[0]->erase();
  argument.getBase().replaceAllUsesWith(result.getBase());
  argument.getFirBase().replaceAllUsesWith(result.getBase());
  argument.erase();
  copy.erase();
}

namespace {
struct ForwardResults : spruce::impl::ForwardResultsBase<ForwardResults> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    for (auto copy : collect<hlfir::AsExprOp>(getOperation()))
      dropCopy(copy, facts);
    SmallVector<std::pair<fir::AllocaOp, fir::CallOp>> results;
    for (auto storage : collect<fir::AllocaOp>(getOperation()))
      if (isRecordResult(storage, facts))
        if (fir::CallOp destruction = findDestruction(storage))
          results.push_back({storage, destruction});
    for (auto [storage, destruction] : results) {
      Location loc = destruction.getLoc();
      if (Result(storage, destruction).tryForward())
        tellDecision(loc, "result's components fused with their consumer");
      else if (Result(storage, destruction).tryMove())
        tellDecision(loc, "result moved into the left side");
    }
  }
};
} // namespace
