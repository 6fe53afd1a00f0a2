//===- CallSite.cpp - Put a body in the place of a call -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CallSite.h"
#include "../Arguments.h"
#include "../Forwarding.h"
#include "Frames.h"
#include "ShortArrays.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Support/Cleanup.h"

using namespace mlir;
using namespace spruce;

void spruce::makeNameless(hlfir::DeclareOp variable) {
  variable.setUniqNameAttr(
      StringAttr::get(variable.getContext(), flang::getTemporaryName()));
}

/// The list of its own variables that a host gives an internal procedure.
static Value getHostList(fir::CallOp call, func::FuncOp callee) {
  return fir::hasHostAssociationArgument(callee) &&
                 call.getArgs().back().getDefiningOp<fir::AllocaOp>()
             ? call.getArgs().back()
             : Value();
}

bool CallSite::canStandHere() const {
  // An element is computed wherever and whenever it is used.
  bool isInElement = !canHoldSweep(call);
  if (isInElement &&
      (!facts->isPureCall(call) || body->isOpaque || body->hasArrayStatements))
    return false;
  // LLVM passes a directive's promise on to what it inlines.
  if (fir::CallOp(call).getAccessGroupsAttr())
    return false;
  for (Operation *op = call->getParentOp(); op; op = op->getParentOp()) {
    // Flang would store such a result, and leave the expressions in it as they
    // are.
    if (auto result = dyn_cast<hlfir::EvaluateInMemoryOp>(op);
        result && !facts->isPlainAssignment(result.getType(), result.getType()))
      return false;
    if (!isConstruct(op))
      continue;
    // These would share the body's statements among threads.
    if (isa<omp::WorkshareOp, omp::WorkdistributeOp>(op) && !isInElement)
      return false;
    if (getHostList(call, body->code) ||
        isa<omp::AtomicUpdateOp, omp::AtomicCaptureOp>(op) ||
        (isa<omp::SimdOp>(op) && body->hasLocalArrays))
      return false;
  }
  return true;
}

/// The test and the release that end the life of an allocatable result, if that
/// is what `descriptor` is loaded for.
static fir::IfOp findDeallocation(fir::LoadOp descriptor) {
  if (!descriptor->hasOneUse() ||
      !isa<fir::BoxAddrOp>(*descriptor->user_begin()))
    return nullptr;
  for (Operation *user : descriptor->user_begin()->getUsers())
    if (isa<fir::FreeMemOp>(user) &&
        user->getBlock()->getOperations().size() == 2)
      return dyn_cast<fir::IfOp>(user->getParentOp());
  return nullptr;
}

bool CallSite::findReadersOfDescriptor() {
  Value storage = save.getMemref();
  if (!storage.getDefiningOp<fir::AllocaOp>())
    return false;
  ElementReads reads(*facts);
  SmallVector<Operation *> users(storage.getUsers());
  while (!users.empty()) {
    Operation *user = users.pop_back_val();
    auto load = dyn_cast<fir::LoadOp>(user);
    if (isa<hlfir::DeclareOp>(user)) {
      llvm::append_range(users, user->getUsers());
    } else if (!load) {
      if (user != save)
        return false;
    } else if (fir::IfOp end = findDeallocation(load)) {
      if (std::exchange(deallocation, end))
        return false;
    } else {
      loads.push_back(load);
      if (!reads.add(load))
        return false;
    }
  }
  return deallocation && deallocation->getBlock() == call->getBlock();
}

std::optional<CallSite> CallSite::match(fir::CallOp call, const Body &body,
                                        const ModuleFacts &facts) {
  CallSite site(call, body, facts);
  if (call->hasOneUse())
    site.save = dyn_cast<fir::SaveResultOp>(*call->user_begin());
  if (site.save && site.save->getBlock() != call->getBlock())
    return std::nullopt;
  if (auto holder = dyn_cast<hlfir::EvaluateInMemoryOp>(call->getParentOp());
      holder && site.save && site.save.getMemref() == holder.getMemory() &&
      llvm::all_of(holder.getBody().front(), [&](Operation &op) {
        return &op == call || isa<fir::SaveResultOp, fir::FirEndOp>(op);
      }))
    site.array = holder;
  if (!site.canStandHere() ||
      (body.result != Body::Result::Value && !site.save))
    return std::nullopt;
  if (body.result == Body::Result::Expression && !site.array &&
      !(fir::isAllocatableType(call.getResult(0).getType()) &&
        site.findReadersOfDescriptor()))
    return std::nullopt;
  return site;
}

bool CallSite::isOnlyAssigned() const {
  return array &&
         llvm::all_of(array->getUsers(),
                      llvm::IsaPred<hlfir::AssignOp, hlfir::DestroyOp>);
}

void CallSite::copyCode(CodeBuilder &builder, Operation *first,
                        Operation *end) {
  for (Operation *op = first; op != end; op = op->getNextNode()) {
    if (isa<fir::DummyScopeOp>(op) ||
        (op->getNumResults() != 0 && mapping.contains(op->getResult(0))))
      continue;
    builder.clone(*op, mapping)->walk([&](Operation *copy) {
      copy->setLoc(body->keepsFrame
                       ? getInlinedLocation(builder.loc, body->code->getLoc(),
                                            copy->getLoc())
                       : builder.loc);
      if (auto inner = dyn_cast<fir::CallOp>(copy))
        calls.push_back(inner);
      if (auto dummy = dyn_cast<hlfir::DeclareOp>(copy);
          dummy && dummy.getDummyScope()) {
        dummy.getDummyScopeMutable().clear();
        dummy.removeDummyArgNoAttr();
        dummies.push_back(dummy);
      }
    });
  }
}

/// In their host, the variables that an internal procedure shares are known by
/// their storage, and not by their names.
void CallSite::bindHostVariables() {
  func::FuncOp code = body->code;
  Value list = getHostList(call, code);
  if (!list)
    return;
  auto forEachAccess = [](Value tuple, auto visit) {
    for (Operation *user : tuple.getUsers())
      if (auto entry = dyn_cast<fir::CoordinateOp>(user))
        for (Operation *access : entry->getUsers())
          visit(*fir::getIntIfConstant(entry.getCoor().front()), access);
  };
  llvm::SmallDenseMap<int64_t, Value> variables;
  forEachAccess(list, [&](int64_t number, Operation *access) {
    if (auto store = dyn_cast<fir::StoreOp>(access))
      variables[number] = store.getValue();
  });
  forEachAccess(code.getArguments().back(),
                [&](int64_t number, Operation *load) {
                  mapping.map(load->getOperand(0), list);
                  mapping.map(load->getResult(0), variables[number]);
                });
}

/// Uses the actual argument itself, if the dummy sees it no differently. Then
/// statements that use it under either name can be compared.
static void bindDummy(hlfir::DeclareOp dummy) {
  Value actual = dummy.getMemref();
  Entity variable(dummy.getBase());
  Operation *descriptor = nullptr;
  // Of a CLASS dummy that only gives components, the dynamic type is not
  // needed.
  if (auto box = stripConversions(actual).getDefiningOp<fir::EmboxOp>();
      box && variable.isScalar() && !variable.isMutableBox() &&
      box.getMemref().getType() ==
          fir::ReferenceType::get(variable.getFortranElementType()) &&
      llvm::all_of(dummy->getUsers(), [](Operation *user) {
        auto part = dyn_cast<hlfir::DesignateOp>(user);
        return part && part.getComponent();
      })) {
    descriptor = actual.getDefiningOp();
    actual = box.getMemref();
  } else if (actual.getType() != variable.getType() ||
             (variable.isArray() && !variable.isMutableBox() &&
              (variable.mayHaveNonDefaultLowerBounds() ||
               Entity(actual).mayHaveNonDefaultLowerBounds()))) {
    return;
  }
  auto own = actual.getDefiningOp<fir::FortranVariableOpInterface>();
  if (!own || own.getBase() != actual || !dummy.getTypeparams().empty() ||
      variable.getIfVariableInterface().isOptional())
    return;
  dummy->replaceAllUsesWith(ValueRange{actual, actual});
  dummy.erase();
  if (descriptor && descriptor->use_empty())
    eraseWithPreparation(descriptor);
}

void CallSite::mapResultStorage(CodeBuilder &builder) {
  Value storage = save.getMemref();
  // Declared here, it is private to a trip of any loop around the call.
  if (auto local = storage.getDefiningOp<fir::AllocaOp>();
      local && !local.isDynamic() &&
      llvm::all_of(local->getUsers(), [&](Operation *user) {
        user = call->getBlock()->findAncestorOpInBlock(*user);
        return user && call->isBeforeInBlock(user);
      }))
    builder.moveHere(local);
  Value own = body->getReturned();
  mapping.map(own, builder.convert(own.getType(), storage));
}

void CallSite::replaceArray(CodeBuilder &builder) {
  Value value = mapping.lookup(body->getReturned());
  Type type = hlfir::getFortranElementType(array.getType());
  Operation *end = array;
  for (Operation *user : array->getUsers())
    if (auto destroy = dyn_cast<hlfir::DestroyOp>(user)) {
      // Lowering asks for that with any derived type, and this one is plain.
      destroy.setFinalize(false);
      if (destroy->getBlock() == array->getBlock())
        end = destroy;
    }
  Values extents = builder.extentsOf(array);
  bool isStored = body->result == Body::Result::Storage;
  if (isStored)
    value = builder.declareArray(value, type, extents);
  if (Value own = value; own.getType() != array.getType()) {
    value = builder.makeElemental(
        array.getType(), extents, builder.lengthOf(own),
        [&](ValueRange at) -> Value { return builder.valueOf(own, at); });
    builder.setInsertionPointAfter(end);
    if (!isStored)
      builder.make<hlfir::DestroyOp>(own);
  }
  builder.setInsertionPointAfter(end);
  copyCode(builder, body->cleanup, body->cleanup->getBlock()->getTerminator());
  array.replaceAllUsesWith(value);
  array.erase();
  if (isShortArray(value.getType()))
    unrollConsumers(value, *facts);
}

/// Erases `op`, and the loads and computations that only it used.
static void eraseWithOperands(Operation *op) {
  llvm::SmallSetVector<Operation *, 8> candidates;
  for (candidates.insert(op); !candidates.empty();) {
    Operation *next = candidates.pop_back_val();
    if (next != op && !(next->use_empty() && (isa<hlfir::DeclareOp>(next) ||
                                              wouldOpBeTriviallyDead(next))))
      continue;
    for (Value operand : next->getOperands())
      if (Operation *definition = operand.getDefiningOp())
        candidates.insert(definition);
    next->erase();
  }
}

void CallSite::replaceAllocatable(CodeBuilder &builder) {
  Value value = mapping.lookup(body->getReturned());
  builder.setInsertionPoint(deallocation);
  builder.make<hlfir::DestroyOp>(value);
  copyCode(builder, body->cleanup, body->cleanup->getBlock()->getTerminator());
  ElementReads reads(*facts);
  for (fir::LoadOp load : loads)
    reads.add(load);
  reads.forward(value);
  llvm::for_each(loads, eraseWithOperands);
  eraseWithOperands(deallocation);
}

/// The length of a CHARACTER result is often a constant in disguise. Only then
/// can its storage be in registers.
static void fixLength(fir::AllocaOp result, const ModuleFacts &facts) {
  auto type = dyn_cast<fir::CharacterType>(result.getInType());
  if (!type || result.getTypeparams().size() != 1)
    return;
  std::optional<int64_t> length =
      MemoryAnalysis(facts).getForm(result.getTypeparams()[0]).getIfConstant();
  if (!length || *length > int64_t(tuning::maxRecursiveBytes))
    return;
  CodeBuilder builder(result);
  Value fixed = builder.make<fir::AllocaOp>(fir::CharacterType::get(
      type.getContext(), type.getFKind(), std::max<int64_t>(*length, 0)));
  result.replaceAllUsesWith(builder.convert(result.getType(), fixed));
  result.erase();
}

SmallVector<fir::CallOp> CallSite::substitute() {
  func::FuncOp code = body->code;
  for (Value argument : Values(call.getArgs())) {
    if (Operation *copy = findArgumentCopy(argument))
      copy->setAttr(marks::inlined, UnitAttr::get(copy->getContext()));
    if (auto local = argument.getDefiningOp<fir::AllocaOp>())
      fixLength(local, *facts);
  }
  // A short result stays in registers, if it has storage of its own.
  bool isReplaced =
      array &&
      (body->result == Body::Result::Expression ||
       (isShortArray(body->getReturned().getType()) &&
        isShortArray(array.getType()) &&
        fir::isa_trivial(hlfir::getFortranElementType(array.getType()))));
  CodeBuilder builder(isReplaced ? array.getOperation() : call);
  builder.loc = call.getLoc();
  mapping.map(code.getArguments(), call.getArgs());
  bool isInHost = bool(getHostList(call, code));
  bindHostVariables();
  if (body->result == Body::Result::Storage && !isReplaced)
    mapResultStorage(builder);
  copyCode(builder, &code.front().front(), body->cleanup);

  if (isReplaced) {
    replaceArray(builder);
  } else {
    if (body->result == Body::Result::Expression)
      replaceAllocatable(builder);
    else if (body->result == Body::Result::Value && call.getNumResults() != 0)
      call->replaceAllUsesWith(ValueRange(mapping.lookup(body->getReturned())));
    if (save && body->result == Body::Result::Value)
      CodeBuilder(save).store(save.getValue(), save.getMemref());
    if (save)
      save.erase();
    call.erase();
  }
  llvm::for_each(dummies, bindDummy);
  if (isInHost)
    for (auto variable : collect<hlfir::DeclareOp>(code))
      if (isHostVariable(variable)) {
        auto copy = mapping.lookup(variable.getBase())
                        .getDefiningOp<hlfir::DeclareOp>();
        makeNameless(copy);
        copy.setFortranAttrs(
            bitEnumClear(*copy.getFortranAttrs(),
                         fir::FortranVariableFlagsEnum::host_assoc));
      }
  return calls;
}
