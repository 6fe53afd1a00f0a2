//===- CallSummaries.cpp - What calls read and write ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A summary ignores control flow, and takes any use of a global but a plain
// load for a write, unless the procedure is a pure function.
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/CallGraph.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Tuning/Tuning.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace spruce;

bool CallSummary::Reach::include(const Reach &other) {
  if (everything)
    return false;
  bool grew = globals.set_union(other.globals) || (other.pointees && !pointees);
  pointees |= other.pointees;
  everything = other.everything || globals.size() > tuning::maxNamedGlobals;
  return grew || everything;
}

namespace {
enum class Use { None, Read, Write };
} // namespace

/// The most that is done with an address. Lowering declares every variable of
/// a module in each of its procedures, used or not.
static Use getStrongestUse(Value address) {
  Use strongest = Use::None;
  for (Operation *user : address.getUsers()) {
    Use use = Use::Write;
    if (isa<hlfir::DeclareOp, hlfir::DesignateOp, fir::ConvertOp,
            fir::CoordinateOp>(user)) {
      use = Use::None;
      for (Value result : user->getResults())
        use = std::max(use, getStrongestUse(result));
    } else if (isa<fir::LoadOp>(user) &&
               fir::isa_trivial(user->getResult(0).getType())) {
      use = Use::Read;
    }
    strongest = std::max(strongest, use);
  }
  return strongest;
}

/// Whether the runtime may reach a finalizer, a defined assignment, defined
/// input and output, or a procedure of the program's from this argument.
static bool mayLeadToUserCode(Value argument) {
  argument = stripConversions(argument);
  // An absent ERRMSG= or format descriptor has the type of CLASS(*).
  if (argument.getDefiningOp<fir::AbsentOp>() ||
      argument.getDefiningOp<fir::ZeroOp>())
    return false;
  Type type = argument.getType();
  return fir::isPolymorphicType(type) ||
         isa<FunctionType, fir::BoxProcType>(type) ||
         isa<fir::RecordType, TupleType>(fir::getFortranElementType(type));
}

static bool followsPointer(Operation *op) {
  auto isPointer = [](Type type) { return fir::isPointerType(type); };
  if (isa<fir::LoadOp>(op))
    return llvm::any_of(op->getResultTypes(), isPointer);
  // A dummy argument may be another name for the pointer itself.
  if (auto store = dyn_cast<fir::StoreOp>(op))
    return isPointer(store.getValue().getType());
  // The runtime follows the pointers that it is given by reference.
  return isa<fir::ConvertOp>(op) &&
         (llvm::any_of(op->getOperandTypes(), isPointer) ||
          (fir::isa_integer(op->getOperand(0).getType()) &&
           fir::isa_ref_type(op->getResult(0).getType())));
}

static bool isPure(fir::FortranProcedureFlagsEnumAttr flags) {
  return fir::hasProcedureAttr<fir::FortranProcedureFlagsEnum::pure>(flags);
}

static bool isPure(func::FuncOp procedure) {
  return fir::hasProcedureAttr<fir::FortranProcedureFlagsEnum::pure>(
      procedure.getOperation());
}

bool spruce::synchronizes(Operation *op) {
  // A GPU's barriers and locks become such calls.
  return isa<LLVM::CallOp>(op) ||
         (isConstruct(op) && !isa<omp::SimdOp, omp::LoopNestOp, omp::YieldOp,
                                  omp::ThreadprivateOp>(op));
}

/// Adds to `outer` what a call with the summary `inner` does. Returns whether
/// that added anything.
static bool include(CallSummary &outer, const CallSummary &inner) {
  bool grew = (inner.usesOpenMP && !outer.usesOpenMP) ||
              (inner.synchronizes && !outer.synchronizes);
  outer.usesOpenMP |= inner.usesOpenMP;
  outer.synchronizes |= inner.synchronizes;
  grew |= outer.touched.include(inner.touched);
  return outer.written.include(inner.written) || grew;
}

/// The part of `summary` that a pure procedure can have. A subroutine may still
/// write through the pointers that it is given.
static CallSummary keepPure(CallSummary summary, bool isFunction) {
  bool writesPointees =
      !isFunction && (summary.written.pointees || summary.written.everything);
  summary.written = {{}, writesPointees};
  summary.usesOpenMP = summary.synchronizes = false;
  return summary;
}

namespace {
/// The summaries of procedures whose bodies are not at hand.
struct Unseen {
  Unseen() {
    inquiry.usesOpenMP = true;
    anything.touched.everything = anything.written.everything = true;
    anything.usesOpenMP = anything.synchronizes = anything.isRecursive = true;
    pureFunction = keepPure(anything, /*isFunction=*/true);
    pureSubroutine = keepPure(anything, /*isFunction=*/false);
  }

  CallSummary nothing, inquiry, pureFunction, pureSubroutine, anything;
};
} // namespace

static const Unseen &getUnseen() {
  static const Unseen unseen;
  return unseen;
}

// A printed summary is `touched:written:flags`. A reach is a list of globals,
// in which these stand for the rest.
static constexpr StringRef everythingSign = "*", pointeesSign = "^";

static std::string printReach(const CallSummary::Reach &reach) {
  if (reach.everything)
    return everythingSign.str();
  SmallVector<StringRef> names(reach.globals.begin(), reach.globals.end());
  if (reach.pointees)
    names.push_back(pointeesSign);
  llvm::sort(names);
  return llvm::join(names, ",");
}

std::string spruce::printSummary(const CallSummary &summary) {
  if (summary.written.everything && summary.usesOpenMP && summary.synchronizes)
    return "";
  return printReach(summary.touched) + ":" + printReach(summary.written) + ":" +
         (summary.usesOpenMP ? "o" : "") + (summary.synchronizes ? "s" : "");
}

static CallSummary parseSummary(StringAttr text) {
  SmallVector<StringRef, 3> fields;
  text.strref().split(fields, ':');
  if (fields.size() != 3)
    return getUnseen().anything;
  auto parseReach = [&](StringRef list) {
    CallSummary::Reach reach;
    for (StringRef name : llvm::split(list, ','))
      if (name == everythingSign)
        reach.everything = true;
      else if (name == pointeesSign)
        reach.pointees = true;
      else if (!name.empty())
        reach.globals.insert(StringAttr::get(text.getContext(), name));
    return reach;
  };
  return {parseReach(fields[0]), parseReach(fields[1]), fields[2].contains('o'),
          fields[2].contains('s')};
}

/// Whether a procedure that is given a `type` can get at a pointer.
static bool mayHoldPointer(Value argument) {
  return fir::isPointerType(argument.getType()) || mayLeadToUserCode(argument);
}

/// Null if the body of the callee, or its saved summary, tells more.
const CallSummary *ModuleFacts::getSummaryOfInterface(fir::CallOp call) const {
  const Unseen &unseen = getUnseen();
  func::FuncOp callee = getCallee(call);
  if (callee && (!callee.isDeclaration() || callee->hasAttr(marks::summary)))
    return nullptr;
  StringRef name = callee ? callee.getName() : "";
  if (callsRuntime(call)) {
    if (llvm::none_of(call.getArgs(), mayLeadToUserCode))
      return &unseen.nothing;
    return flang::RuntimeCall(call).has(flang::CallsPure) ? &unseen.pureFunction
                                                          : &unseen.anything;
  }
  if (name.starts_with("omp_get_") && call.getArgs().empty())
    return name.starts_with("omp_get_wti") ? &unseen.nothing : &unseen.inquiry;
  if (!isPure(call.getProcedureAttrsAttr()))
    return &unseen.anything;
  return call.getNumResults() == 0 &&
                 llvm::any_of(call.getArgOperands(), mayHoldPointer)
             ? &unseen.pureSubroutine
             : &unseen.pureFunction;
}

/// All but what the procedures of this file that it calls by name do.
CallSummary ModuleFacts::summarizeBody(func::FuncOp procedure) const {
  CallSummary own;
  auto doAnything = [&] { include(own, getUnseen().anything); };
  auto assignTo = [&](Type type) {
    if (fir::isPolymorphicType(type) ||
        !hasNoUserCode(hlfir::getFortranElementType(type)))
      doAnything();
  };
  procedure.walk([&](Operation *op) {
    own.usesOpenMP |= isConstruct(op);
    if (auto address = dyn_cast<fir::AddrOfOp>(op)) {
      StringAttr name = address.getSymbol().getLeafReference();
      fir::GlobalOp global = getGlobal(name);
      Use use = global && !global.getConstant() ? getStrongestUse(address)
                                                : Use::None;
      if (use >= Use::Read)
        own.touched.globals.insert(name);
      if (use == Use::Write)
        own.written.globals.insert(name);
    } else if (auto call = dyn_cast<fir::CallOp>(op)) {
      if (const CallSummary *summary = getSummaryOfInterface(call))
        include(own, *summary);
    } else if (auto assign = dyn_cast<hlfir::AssignOp>(op)) {
      assignTo(assign.getLhs().getType());
    } else if (Value variable = getVariableOfOrderedAssignment(op)) {
      assignTo(variable.getType());
    } else if (auto destroy = dyn_cast<hlfir::DestroyOp>(op)) {
      if (destroy.getFinalize())
        doAnything();
    } else if (isa<fir::DispatchOp, func::CallOp>(op) || synchronizes(op)) {
      doAnything();
    } else if (followsPointer(op)) {
      own.touched.pointees = own.written.pointees = true;
    }
  });
  return own;
}

namespace {
/// A procedure, or a way of calling one that is not known until run time.
struct CallNode {
  Operation *procedure = nullptr;
  std::vector<CallNode *> callees;
};
} // namespace

template <>
struct llvm::GraphTraits<CallNode *> {
  using NodeRef = CallNode *;
  using ChildIteratorType = std::vector<CallNode *>::iterator;
  static NodeRef getEntryNode(CallNode *root) { return root; }
  // NOLINTBEGIN(readability-identifier-naming)
  static auto child_begin(NodeRef node) { return node->callees.begin(); }
  static auto child_end(NodeRef node) { return node->callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

/// The procedures that lie on a cycle of calls. A call through a procedure
/// pointer or a dummy procedure may go to any whose address is taken. Code in
/// other files may come back to those that say RECURSIVE.
static SmallVector<Operation *> findCycles(ModuleOp module, CallGraph &graph,
                                           const ModuleFacts &facts) {
  std::map<Operation *, CallNode> nodes;
  CallNode root, elsewhere, indirect = {nullptr, {&elsewhere}};
  for (auto procedure : module.getOps<func::FuncOp>()) {
    CallNode &node = nodes[procedure];
    node.procedure = procedure;
    root.callees.push_back(&node);
    if (procedure.isDeclaration()) {
      if (!procedure->hasAttr(fir::FIROpsDialect::getFirRuntimeAttrName()))
        node.callees.push_back(&elsewhere);
      continue;
    }
    if (procedure->hasAttr(marks::declaredRecursive))
      elsewhere.callees.push_back(&node);
    for (auto [symbol, user] : graph.getReferences(procedure)) {
      if (!isa<func::FuncOp>(symbol))
        continue;
      node.callees.push_back(&nodes[symbol]);
      if (isa<fir::AddrOfOp>(user))
        indirect.callees.push_back(&nodes[symbol]);
    }
    procedure.walk([&](Operation *op) {
      auto call = dyn_cast<fir::CallOp>(op);
      if (call && !call.getCallee())
        node.callees.push_back(&indirect);
      else if (isa<fir::DispatchOp>(op) ||
               (call && facts.callsRuntime(call) &&
                llvm::any_of(call.getArgs(), mayLeadToUserCode)))
        node.callees.push_back(&elsewhere);
    });
  }
  // A procedure pointer may be initialized too.
  for (auto global : module.getOps<fir::GlobalOp>())
    for (auto [symbol, user] : graph.getReferences(global))
      if (isa<func::FuncOp>(symbol))
        indirect.callees.push_back(&nodes[symbol]);

  SmallVector<Operation *> recursive;
  for (auto group = llvm::scc_begin(&root); !group.isAtEnd(); ++group)
    if (group.hasCycle())
      for (const CallNode *node : *group)
        if (node->procedure)
          recursive.push_back(node->procedure);
  return recursive;
}

void ModuleFacts::summarizeProcedures() {
  SymbolTable table(module);
  CallGraph graph(module, table);
  // What a callee adds to a pure caller must itself be pure.
  auto add = [&](func::FuncOp procedure, const CallSummary &summary) {
    return include(summaries[procedure],
                   isPure(procedure)
                       ? keepPure(summary, procedure.getNumResults() != 0)
                       : summary);
  };

  DenseMap<Operation *, SmallVector<func::FuncOp>> callers;
  llvm::SetVector<func::FuncOp> changed;
  for (auto procedure : module.getOps<func::FuncOp>()) {
    auto saved = procedure->getAttrOfType<StringAttr>(marks::summary);
    if (procedure.isDeclaration() && !saved)
      continue;
    add(procedure, procedure.isDeclaration() ? parseSummary(saved)
                                             : summarizeBody(procedure));
    changed.insert(procedure);
    for (auto [symbol, user] : graph.getReferences(procedure))
      if (auto &list = callers[symbol];
          isa<fir::CallOp>(user) && (list.empty() || list.back() != procedure))
        list.push_back(procedure);
  }
  while (!changed.empty()) {
    func::FuncOp callee = changed.pop_back_val();
    CallSummary inner = summaries[callee];
    for (func::FuncOp caller : callers[callee])
      if (add(caller, inner))
        changed.insert(caller);
  }

  for (Operation *procedure : findCycles(module, graph, *this))
    if (auto summary = summaries.find(procedure); summary != summaries.end())
      summary->second.isRecursive = true;
}

const CallSummary &ModuleFacts::getSummary(func::FuncOp procedure) const {
  auto found = summaries.find(procedure);
  return found == summaries.end() ? getUnseen().anything : found->second;
}

const CallSummary &ModuleFacts::getSummary(fir::CallOp call) const {
  const CallSummary *summary = getSummaryOfInterface(call);
  return summary ? *summary : getSummary(getCallee(call));
}

bool ModuleFacts::isPureCall(fir::CallOp call) const {
  return isPure(call.getProcedureAttrsAttr()) ||
         (callsRuntime(call) && call.getNumOperands() != 0 &&
          call.getNumResults() == 1 &&
          llvm::all_of(call.getOperandTypes(), fir::isa_trivial));
}

bool ModuleFacts::onlyReads(fir::CallOp call, unsigned number) const {
  if (callsRuntime(call) && !isPure(call.getProcedureAttrsAttr()))
    return isa<fir::BaseBoxType>(call.getOperand(number).getType()) &&
           flang::RuntimeCall(call).has(flang::OnlyReads);
  if (!isPure(call.getProcedureAttrsAttr()))
    return false;
  // A pure function changes no argument but a character result.
  if (call.getNumResults() == 1)
    return number != 0 || !isa<fir::BoxCharType>(call.getResult(0).getType());
  func::FuncOp callee = getCallee(call);
  auto intents =
      callee ? callee->getAttrOfType<DenseBoolArrayAttr>(marks::readsOnly)
             : nullptr;
  return intents && number < intents.size() && intents[number];
}
