//===- Bodies.cpp - Procedures, made ready for inlining -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The dummy arguments of one call are apart. That is used here, where they are
// still dummies; in the caller each is just a view of its actual argument.
//
//===----------------------------------------------------------------------===//

#include "Bodies.h"
#include "../Forwarding.h"
#include "Branches.h"
#include "CallSite.h"
#include "RaiseArray.h"
#include "ShortArrays.h"
#include "Simplify.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Calls/Inlinable.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Support/Cleanup.h"
#include "spruce/Support/Components.h"
#include "spruce/Support/Environment.h"
#include "spruce/Support/Sizes.h"

using namespace mlir;
using namespace spruce;

static hlfir::DeclareOp findDeclaration(Value storage) {
  for (Operation *user : storage.getUsers())
    if (auto declare = dyn_cast<hlfir::DeclareOp>(user))
      return declare;
  return nullptr;
}

namespace {
class Preparer {
public:
  Preparer(Bodies &bodies, const ModuleFacts &facts)
      : bodies(bodies), facts(facts) {}

  /// `source` is what `procedure` was before anything was inlined in it.
  std::optional<Body> run(func::FuncOp procedure, func::FuncOp source,
                          ArrayRef<std::optional<bool>> presence);

private:
  Operation *getEnd() { return body.code.front().getTerminator(); }
  bool findResult();
  bool attempt(function_ref<bool()> change);
  std::optional<RaisedArray> replaceArray(hlfir::DeclareOp array);
  void attemptOnEach(function_ref<bool(hlfir::DeclareOp)> test,
                     function_ref<bool(hlfir::DeclareOp)> change);
  void raiseLocalArrays();
  void inlineDefinitions();
  bool raiseResult();
  bool fixResult();
  bool splitFirstDefinitions(hlfir::DeclareOp record);
  bool raiseComponents();
  void placeStorage();
  void describe();

  Bodies &bodies;
  const ModuleFacts &facts;
  Body body;
};
} // namespace

static void foldPresence(Value argument, bool isPresent) {
  for (Operation *user : llvm::to_vector(argument.getUsers())) {
    if (isa<fir::IsPresentOp>(user))
      user->replaceAllUsesWith(
          ValueRange(CodeBuilder(user).boolean(isPresent)));
    if (isa<hlfir::DeclareOp, fir::UnboxCharOp>(user))
      for (Value name : user->getResults())
        foldPresence(name, isPresent);
    if (auto dummy = dyn_cast<hlfir::DeclareOp>(user);
        dummy && dummy.getFortranAttrs() && isPresent)
      dummy.setFortranAttrs(bitEnumClear(
          *dummy.getFortranAttrs(), fir::FortranVariableFlagsEnum::optional));
  }
}

/// Has the terminator take the storage of a result that is returned in memory.
bool Preparer::findResult() {
  if (getEnd()->getNumOperands() == 0)
    return true;
  Value value = body.getReturned();
  Type type = value.getType();
  if (!isa<fir::SequenceType, fir::RecordType>(type) &&
      !fir::isAllocatableType(type))
    return true;
  if (auto rebased = value.getDefiningOp<fir::ReboxOp>())
    value = rebased.getBox();
  auto load = value.getDefiningOp<fir::LoadOp>();
  auto variable =
      load ? load.getMemref().getDefiningOp<hlfir::DeclareOp>() : nullptr;
  if (!variable || !variable.getMemref().getDefiningOp<fir::AllocaOp>())
    return false;
  getEnd()->setOperand(0, variable.getMemref());
  body.result = Body::Result::Storage;
  return true;
}

/// Keeps what `change` does only if it returns true.
bool Preparer::attempt(function_ref<bool()> change) {
  OwningOpRef<func::FuncOp> before = body.code.clone();
  bool succeeds = change();
  if (succeeds)
    simplifyBody(body.code, facts);
  else
    body.code.getBody().takeBody(before->getBody());
  return succeeds;
}

/// Leaves no use of `array`. Its value lives until the end.
std::optional<RaisedArray> Preparer::replaceArray(hlfir::DeclareOp array) {
  std::optional<RaisedArray> raised =
      array ? raiseArray(array, facts) : std::nullopt;
  ElementReads reads(facts);
  if (!raised || !reads.add(array.getBase()) || reads.passesBoundsOn())
    return std::nullopt;
  CodeBuilder builder(raised->value);
  reads.forward(raised->value, getOrigins(builder, array.getShape(),
                                          raised->value.getIndices().size()));
  postponeDestruction(raised->value, getEnd());
  return raised;
}

/// Whether `array` has all of some storage of the procedure's to itself.
static bool isLocalArray(hlfir::DeclareOp array) {
  Operation *storage = array.getMemref().getDefiningOp();
  return isa_and_nonnull<fir::AllocaOp, fir::AllocMemOp>(storage) &&
         isa<fir::SequenceType>(
             fir::unwrapRefType(array.getMemref().getType())) &&
         llvm::all_of(storage->getUsers(), [&](Operation *user) {
           return user == array || isa<fir::FreeMemOp>(user);
         });
}

/// `change` must erase the variable that it is given, if it succeeds.
void Preparer::attemptOnEach(function_ref<bool(hlfir::DeclareOp)> test,
                             function_ref<bool(hlfir::DeclareOp)> change) {
  auto findVariables = [&] {
    return llvm::filter_to_vector(body.code.front().getOps<hlfir::DeclareOp>(),
                                  test);
  };
  for (size_t next = 0; next < findVariables().size();)
    next += !attempt([&] { return change(findVariables()[next]); });
}

static Values getNames(hlfir::DeclareOp variable) {
  return {variable.getMemref(), variable.getBase(), variable.getOriginalBase()};
}

/// These are work arrays, and the masks that WHERE stores.
void Preparer::raiseLocalArrays() {
  attemptOnEach(
      [&](hlfir::DeclareOp array) {
        auto storage = array.getMemref().getDefiningOp<fir::AllocaOp>();
        return storage && storage.getUniqName() &&
               canUseEmbeddedRoutines(storage) &&
               fir::isAllocatableType(storage.getType()) &&
               !llvm::is_contained(getEnd()->getOperands(),
                                   storage.getResult());
      },
      [&](hlfir::DeclareOp array) {
        return bool(fixAllocation(getNames(array), /*isResult=*/false, facts));
      });
  attemptOnEach(
      [](hlfir::DeclareOp array) {
        return isLocalArray(array) && !isShortArray(array.getBase().getType());
      },
      [&](hlfir::DeclareOp array) {
        std::optional<RaisedArray> raised = replaceArray(array);
        if (!raised || raised->isPiecewise)
          return false;
        CodeBuilder(getEnd()).make<hlfir::DestroyOp>(raised->value);
        Operation *storage = array.getMemref().getDefiningOp();
        while (!storage->use_empty())
          storage->user_begin()->erase();
        storage->erase();
        return true;
      });
}

/// Inlines the subroutines that are given the result to define.
void Preparer::inlineDefinitions() {
  Value storage = body.getReturned();
  for (auto call : collect<fir::CallOp>(body.code)) {
    bool isGivenResult =
        call.getNumResults() == 0 &&
        llvm::any_of(call.getArgs(), [&](Value argument) {
          return MemoryAnalysis(facts).getAccess(argument).root.allocation ==
                 storage;
        });
    if (const Body *callee = isGivenResult ? bodies.get(call) : nullptr;
        callee && countOperations(body.code) < tuning::maxCallGrowth)
      if (std::optional<CallSite> site = CallSite::match(call, *callee, facts))
        site->substitute();
  }
  simplifyBody(body.code, facts);
}

bool Preparer::raiseResult() {
  inlineDefinitions();
  Value storage = body.getReturned();
  hlfir::DeclareOp variable = findDeclaration(storage);
  getEnd()->setOperands({});
  if (variable && fir::isAllocatableType(storage.getType()))
    variable = fixAllocation(getNames(variable), /*isResult=*/true, facts);
  std::optional<RaisedArray> raised = replaceArray(variable);
  if (!raised || !raised->value->use_empty() ||
      (raised->isPiecewise && isShortArray(storage.getType())))
    return false;
  getEnd()->setOperands(raised->value.getResult());
  body.result = Body::Result::Expression;
  body.isPiecewise = raised->isPiecewise;
  return true;
}

/// Gives an allocatable result an explicit shape, so that the caller chooses
/// its storage. That may be the left side of an assignment.
bool Preparer::fixResult() {
  hlfir::DeclareOp variable = findDeclaration(body.getReturned());
  if (!variable || !fir::isAllocatableType(variable.getBase().getType()))
    return false;
  getEnd()->setOperands({});
  variable = fixAllocation(getNames(variable), /*isResult=*/true, facts);
  if (!variable)
    return false;
  CodeBuilder builder(variable);
  fir::SequenceType type = getArrayType(variable.getBase().getType());
  auto value = builder.make<hlfir::EvaluateInMemoryOp>(
      hlfir::ExprType::get(builder.getContext(), type.getShape(),
                           type.getEleTy(),
                           /*polymorphic=*/false),
      builder.shapeOf(builder.extentsOf(variable.getBase())));
  Block &definition = value.getBody().front();
  definition.getOperations().splice(
      definition.begin(), getEnd()->getBlock()->getOperations(),
      variable->getIterator(), getEnd()->getIterator());
  variable.getMemrefMutable().assign(value.getMemory());
  getEnd()->setOperands(value.getResult());
  body.result = Body::Result::Expression;
  return true;
}

/// Whether the component `name` of `record` is first used by a statement that
/// always runs, and that needs it allocated.
static bool isFirstRead(hlfir::DeclareOp record, StringRef name) {
  Operation *first = nullptr;
  for (Operation *user : record->getUsers())
    if (auto part = dyn_cast<hlfir::DesignateOp>(user);
        part && part.getComponent() == name)
      for (Operation *use : part->getUsers())
        if (use = record->getBlock()->findAncestorOpInBlock(*use);
            !first || use->isBeforeInBlock(first))
          first = use;
  return isa_and_nonnull<fir::LoadOp>(first) &&
         llvm::none_of(first->getUsers(), llvm::IsaPred<fir::BoxAddrOp>) &&
         llvm::any_of(first->getUsers(), [&](Operation *user) {
           return isa<fir::BoxDimsOp>(user) &&
                  user->getBlock() == first->getBlock();
         });
}

/// Leaves the result with no use but of its components, and its default value.
/// Until the first of those it may be cleared for INTENT(OUT), or be given a
/// copy of another record.
bool Preparer::splitFirstDefinitions(hlfir::DeclareOp record) {
  Block *block = record->getBlock();
  fir::RecordType type = getRecord(record.getBase().getType());
  SmallVector<Operation *> wholes;
  Operation *firstPart = getEnd();
  for (Operation *user : record->getUsers()) {
    if (!isa<hlfir::DesignateOp>(user))
      wholes.push_back(user);
    else if (user = block->findAncestorOpInBlock(*user);
             user->isBeforeInBlock(firstPart))
      firstPart = user;
  }
  hlfir::AssignOp copy;
  for (Operation *whole : wholes) {
    Operation *last = whole;
    while (isa<fir::EmboxOp, fir::ConvertOp>(last) && last->hasOneUse())
      last = *last->user_begin();
    if (last->getBlock() != block || !last->isBeforeInBlock(firstPart))
      return false;
    auto assign = dyn_cast<hlfir::AssignOp>(last);
    if (assign && !copy && assign.getLhs() == record.getBase() &&
        assign.getRhs().getType() == assign.getLhs().getType())
      copy = assign;
    else if (flang::RuntimeCall(last).has(flang::FreesParts) &&
             facts.needsNoFinalization(type))
      continue;
    else if (!isa<fir::CopyOp>(last) ||
             !last->getOperand(0).getDefiningOp<fir::AddrOfOp>())
      return false;
  }
  if (copy && llvm::any_of(wholes, [&](Operation *whole) {
        return copy->isBeforeInBlock(whole);
      }))
    return false;
  for (Operation *whole : wholes)
    if (isa<fir::EmboxOp>(whole))
      eraseWithPreparation(*whole->user_begin()->user_begin());
  if (!copy)
    return true;
  for (const auto &[name, part] : type.getTypeList())
    if (fir::isAllocatableType(part)
            ? !isFirstRead(record, name)
            : !facts.isPlain(fir::unwrapSequenceType(part)))
      return false;
  CodeBuilder builder(copy);
  for (const auto &[name, part] : type.getTypeList()) {
    Value from = getComponent(builder, copy.getRhs(), name);
    Value to = getComponent(builder, record.getBase(), name);
    if (fir::isAllocatableType(part))
      builder.make<hlfir::AssignOp>(builder.load(from), to, /*realloc=*/true);
    else
      copyComponent(builder, from, to);
  }
  copy.erase();
  return true;
}

/// Has one assignment define each allocatable component of the result, which is
/// the form that spruce-forward-results can fuse.
bool Preparer::raiseComponents() {
  inlineDefinitions();
  hlfir::DeclareOp variable = findDeclaration(body.getReturned());
  if (!variable || !splitFirstDefinitions(variable))
    return false;
  for (const auto &[component, type] :
       getRecord(variable.getBase().getType()).getTypeList()) {
    if (!fir::isAllocatableType(type))
      continue;
    Values names;
    for (Operation *user : variable->getUsers())
      if (auto part = dyn_cast<hlfir::DesignateOp>(user);
          part && part.getComponent() == component)
        names.push_back(part);
    if (names.empty() || (names.size() == 1 && names[0].hasOneUse()))
      continue;
    hlfir::DeclareOp array = fixAllocation(names, /*isResult=*/true, facts);
    std::optional<RaisedArray> raised = replaceArray(array);
    if (!raised || raised->value->isBeforeInBlock(variable))
      return false;
    CodeBuilder builder(raised->value->getNextNode());
    Value name = getComponent(builder, variable.getBase(), component);
    builder.make<hlfir::AssignOp>(raised->value, name, /*realloc=*/true);
    if (array.getShape().getDefiningOp<fir::ShapeShiftOp>())
      setBounds(builder, name, array.getShape());
    CodeBuilder(getEnd()).make<hlfir::DestroyOp>(raised->value);
  }
  return true;
}

/// Variables become temporaries, whose storage ends with their block.
void Preparer::placeStorage() {
  bool movesStack = false;
  for (auto local : collect<fir::AllocaOp>(body.code)) {
    CodeBuilder builder(local);
    // Otherwise LLVM would carry its last value from trip to trip.
    if (fir::isa_trivial(local.getInType())) {
      CodeBuilder after(local->getNextNode());
      after.store(after.make<fir::UndefOp>(local.getInType()), local);
    }
    if (!local.removeUniqNameAttr()) {
      movesStack |= local.isDynamic();
      continue;
    }
    local.setBindcName(flang::getTemporaryName());
    if (llvm::is_contained(getEnd()->getOperands(), local.getResult()) ||
        !canUseEmbeddedRoutines(local) ||
        (!local.isDynamic() &&
         estimateSize(local.getInType(), builder.getKindMap()) <=
             tuning::maxRecursiveBytes))
      continue;
    Value block = builder.make<fir::AllocMemOp>(
        local.getInType(), /*uniq_name=*/"", flang::getTemporaryName(),
        local.getTypeparams(), local.getShape());
    local.replaceAllUsesWith(builder.convert(local.getType(), block));
    CodeBuilder(local->getBlock()->getTerminator()).make<fir::FreeMemOp>(block);
    local.erase();
  }
  if (!movesStack && canUseEmbeddedRoutines(body.code))
    for (Operation *op : llvm::reverse(
             collect<LLVM::StackSaveOp, LLVM::StackRestoreOp>(body.code)))
      op->erase();
  for (auto variable : collect<hlfir::DeclareOp>(body.code))
    if (flang::isMangled(variable.getUniqName()) &&
        !getGlobalName(variable.getMemref()) && !isHostVariable(variable))
      makeNameless(variable);
}

void Preparer::describe() {
  auto isLong = [](Type type) {
    return getArrayType(type) && !isShortArray(type);
  };
  body.code.walk([&](Operation *op) {
    ++body.size;
    auto assign = dyn_cast<hlfir::AssignOp>(op);
    body.hasArrayStatements |=
        isa<SweepOp>(op) || (assign && (assign.isAllocatableAssignment() ||
                                        Entity(assign.getLhs()).isArray()));
    body.hasDoLoops |= isa<LoopLikeOpInterface>(op) &&
                       !op->getParentOfType<hlfir::ElementalOp>();
    body.hasLoops |= isa<LoopLikeOpInterface, SweepOp>(op) ||
                     (isa<hlfir::AssignOp, hlfir::ElementalOp, IntrinsicOp,
                          hlfir::EvaluateInMemoryOp>(op) &&
                      (llvm::any_of(op->getOperandTypes(), isLong) ||
                       llvm::any_of(op->getResultTypes(), isLong)));
    body.hasLocalArrays |= isa<fir::AllocaOp, fir::AllocMemOp>(op) &&
                           getArrayType(op->getResult(0).getType());
  });
  MemoryAnalysis analysis(facts);
  body.isOpaque = llvm::any_of(
      analysis.getAccesses(body.code.getBody()), [](const Access &access) {
        return access.isWrite && (access.root.kind == Root::Kind::Unknown ||
                                  access.root.kind == Root::Kind::AnyGlobal);
      });
  body.cleanup = getEnd();
  if (body.result != Body::Result::Expression)
    return;
  Operation *first = body.getReturned().getDefiningOp()->getNextNode();
  if (llvm::all_of(
          llvm::make_range(first->getIterator(), getEnd()->getIterator()),
          [&](Operation &op) {
            return !isa<CheckOp>(op) && !isa<fir::CallOp>(op) &&
                   !holds<CheckOp, fir::CallOp>(&op) &&
                   llvm::all_of(analysis.getAccesses(&op),
                                [](const Access &access) {
                                  return bool(access.root.allocation);
                                });
          }))
    body.cleanup = first;
}

std::optional<Body> Preparer::run(func::FuncOp procedure, func::FuncOp source,
                                  ArrayRef<std::optional<bool>> presence) {
  CodeBuilder builder(procedure);
  body.code = cast<func::FuncOp>(builder.insert(source.cloneWithoutRegions()));
  body.keepsFrame = bodies.keepsFrames;
  body.code.setName((procedure.getName() + ".inlined").str());
  builder.setInsertionPointToEnd(body.code.addEntryBlock());
  builder.setInsertionPoint(builder.make<func::ReturnOp>());
  IRMapping mapping;
  mapping.map(source.getArguments(), body.code.getArguments());
  Values results = Branches::match(source.getBody())->emit(builder, mapping);
  getEnd()->setOperands(results);
  for (auto use : collect<fir::UseStmtOp>(body.code))
    use.erase();
  for (auto [argument, isPresent] :
       llvm::zip(body.code.getArguments(), presence))
    if (isPresent)
      foldPresence(argument, *isPresent);
  bool isKnown = findResult();
  simplifyBody(body.code, facts);
  if (!isKnown || !bodies.inlineCalls(body.code)) {
    body.code.erase();
    return std::nullopt;
  }

  // An element that nothing reads may still raise a flag.
  if (!isInStrictProcedure(procedure))
    raiseLocalArrays();
  if (body.result == Body::Result::Storage) {
    Type type = fir::unwrapRefType(body.getReturned().getType());
    if (getArrayType(type) && !attempt([&] { return raiseResult(); }))
      attempt([&] { return fixResult(); });
    if (isa<fir::RecordType>(type) && ownsStorage(type))
      attempt([&] { return raiseComponents(); });
    // The lower bounds of a function's value are one.
    if (body.result == Body::Result::Storage && fir::isAllocatableType(type) &&
        getArrayType(type)) {
      builder.moveTo(getEnd());
      Value shift = builder.genShift(
          builder.loc, getOrigins(builder, {}, fir::getBoxRank(type)));
      Value box = builder.load(body.getReturned());
      builder.store(builder.make<fir::ReboxOp>(type, box, shift, Value()),
                    body.getReturned());
    }
  }
  for (auto assign : collect<hlfir::AssignOp>(body.code))
    unrollIfShort(assign, facts);
  placeStorage();
  describe();
  return body;
}

/// Whether an optional dummy is present, if `argument` shows it.
static std::optional<bool> getPresence(Value argument) {
  while (isa_and_nonnull<fir::ConvertOp, fir::EmboxOp, fir::EmboxCharOp>(
      argument.getDefiningOp()))
    argument = argument.getDefiningOp()->getOperand(0);
  if (argument.getDefiningOp<fir::AbsentOp>())
    return false;
  if (auto variable = argument.getDefiningOp<fir::FortranVariableOpInterface>();
      variable && !variable.isOptional())
    return true;
  return std::nullopt;
}

StringRef Bodies::findObstacle(func::FuncOp procedure) {
  auto [known, isNew] = obstacles.try_emplace(procedure);
  if (isNew)
    known->second = findObstacleToInlining(procedure);
  if (known->second.empty() && facts.getSummary(procedure).isRecursive)
    return "it may call itself";
  return known->second;
}

StringRef Bodies::findObstacle(fir::CallOp call) {
  func::FuncOp callee = facts.getCallee(call);
  if (!callee)
    return "it is not known until run time";
  if (StringRef obstacle = findObstacle(callee); !obstacle.empty())
    return obstacle;
  if (call.getInlineAttr() == fir::FortranInlineEnum::no_inline)
    return "a directive forbids that";
  if (!llvm::equal(callee.getArgumentTypes(), call.getOperandTypes()) ||
      !llvm::equal(callee.getResultTypes(), call.getResultTypes()))
    return "the call does not match its interface";
  if (isInStrictProcedure(callee) != isInStrictProcedure(call))
    return "only one of it and its caller has strict arithmetic";
  return {};
}

const Body *Bodies::get(fir::CallOp call) {
  if (!findObstacle(call).empty())
    return nullptr;
  func::FuncOp callee = facts.getCallee(call);
  Presence presence(call.getNumOperands());
  for (auto [number, argument] : llvm::enumerate(call.getArgs()))
    if (callee.getArgAttr(number, fir::getOptionalAttrName()))
      presence[number] = getPresence(argument);
  auto [entry, isNew] = bodies.try_emplace({callee, presence});
  if (isNew)
    entry->second =
        Preparer(*this, facts)
            .run(callee, kept.contains(callee) ? *kept[callee] : callee,
                 presence);
  return entry->second ? &*entry->second : nullptr;
}

void Bodies::keep(func::FuncOp procedure) {
  if (!kept.contains(procedure) && findObstacle(procedure).empty())
    kept[procedure] = procedure.clone();
}

Bodies::~Bodies() {
  for (std::optional<Body> &body : llvm::make_second_range(bodies))
    if (body)
      body->code.erase();
}
