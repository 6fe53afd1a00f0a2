//===- InlineFunctions.cpp - Inline small functions before fusion ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_INLINEFUNCTIONS
#include "Forwarding.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Calls/Passes.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"

using namespace mlir;
using namespace spruce;

/// The storage of the function's result, which its last operations return.
static hlfir::DeclareOp getResultVariable(func::FuncOp function) {
  auto load = function.front()
                  .getTerminator()
                  ->getOperand(0)
                  .getDefiningOp<fir::LoadOp>();
  auto variable =
      load ? load.getMemref().getDefiningOp<hlfir::DeclareOp>() : nullptr;
  return variable && load->getNextNode() == function.front().getTerminator() &&
                 variable.getMemref().getDefiningOp<fir::AllocaOp>() &&
                 variable.getMemref().hasOneUse()
             ? variable
             : nullptr;
}

/// A function is not inlined if it has a variable whose rules on aliasing or on
/// storage differ from the caller's.
static bool isInlinable(func::FuncOp function, const ModuleFacts &facts) {
  if (!function || !function.getBody().hasOneBlock() ||
      function.getNumResults() != 1 ||
      !isa<func::ReturnOp>(function.front().getTerminator()) ||
      !getResultVariable(function) || fir::hasHostAssociationArgument(function))
    return false;
  Value result = getResultVariable(function).getMemref();
  size_t size = 0;
  auto isPlain = [&](Operation *op) {
    using Flags = fir::FortranVariableFlagsEnum;
    if (auto declare = dyn_cast<hlfir::DeclareOp>(op))
      return declare.getMemref().getDefiningOp<fir::AddrOfOp>() ||
             bitEnumClear(declare.getFortranAttrs().value_or(Flags::None),
                          Flags::intent_in) == Flags::None;
    if (auto alloca = dyn_cast<fir::AllocaOp>(op))
      return alloca == result.getDefiningOp() ||
             (!alloca.isDynamic() && fir::isa_trivial(alloca.getInType()));
    if (auto call = dyn_cast<fir::CallOp>(op))
      return facts.callsRuntime(call) && call.getNumResults() == 1 &&
             !flang::RuntimeCall(call).has(flang::DoesIO);
    return isa<fir::FIROpsDialect, hlfir::hlfirDialect, arith::ArithDialect,
               math::MathDialect, func::FuncDialect, SpruceDialect>(
               op->getDialect()) &&
           !isa<SweepOp>(op);
  };
  return !function
              .walk([&](Operation *op) {
                return ++size <= tuning::maxInlinedSize && isPlain(op)
                           ? WalkResult::advance()
                           : WalkResult::interrupt();
              })
              .wasInterrupted();
}

/// Copies the callee's operations up to `end`, as part of the call's statement.
static void cloneBody(CodeBuilder &builder, Block::iterator begin,
                      Block::iterator end, IRMapping &mapping) {
  for (Operation &op : llvm::make_range(begin, end)) {
    if (isa<fir::DummyScopeOp>(op) ||
        op.getName().getStringRef() == "fir.use_stmt" ||
        (op.getNumResults() != 0 && mapping.contains(op.getResult(0))))
      continue;
    Operation *copy = builder.clone(op, mapping);
    copy->walk([&](Operation *inner) { inner->setLoc(builder.loc); });
    auto declare = dyn_cast<hlfir::DeclareOp>(copy);
    if (declare && !declare.getMemref().getDefiningOp<fir::AddrOfOp>()) {
      declare.getDummyScopeMutable().clear();
      declare.removeDummyArgNoAttr();
      declare.setUniqNameAttr(builder.getStringAttr(flang::getTemporaryName()));
    }
  }
}

/// An argument that was stored only for the call need not be stored at all.
static void forwardArguments(ValueRange arguments) {
  llvm::SmallSetVector<hlfir::AssociateOp, 4> stored;
  for (Value argument : arguments) {
    while (
        isa_and_nonnull<fir::ConvertOp, fir::EmboxOp>(argument.getDefiningOp()))
      argument = argument.getDefiningOp()->getOperand(0);
    if (auto associate = argument.getDefiningOp<hlfir::AssociateOp>();
        associate && Entity(associate.getSource()).isArray())
      stored.insert(associate);
  }
  for (hlfir::AssociateOp associate : stored) {
    ElementReads reads;
    if (!reads.add(associate.getBase()) || !reads.add(associate.getFirBase()))
      continue;
    reads.forward(associate.getSource());
    while (!associate->use_empty())
      associate->user_begin()->erase();
    associate.erase();
  }
}

/// The one statement that defines an array result, if it comes last.
static hlfir::AssignOp getDefinition(func::FuncOp function) {
  hlfir::DeclareOp result = getResultVariable(function);
  auto users = llvm::to_vector(
      llvm::make_filter_range(result->getUsers(), [&](Operation *user) {
        return user != function.front().getTerminator()->getPrevNode();
      }));
  auto assign =
      users.size() == 1 ? dyn_cast<hlfir::AssignOp>(users[0]) : nullptr;
  if (!assign || assign->getParentOp() != function ||
      assign.getRhs() == result.getBase())
    return nullptr;
  auto rest = llvm::make_range(std::next(assign->getIterator()),
                               std::prev(function.front().end(), 2));
  return llvm::all_of(rest, llvm::IsaPred<hlfir::DestroyOp>) ? assign : nullptr;
}

/// A function that is one array assignment becomes an elemental expression.
static bool inlineArrayFunction(fir::CallOp call, func::FuncOp function) {
  auto result = dyn_cast<hlfir::EvaluateInMemoryOp>(call->getParentOp());
  hlfir::AssignOp definition = getDefinition(function);
  Type type = fir::unwrapSequenceType(function.getResultTypes()[0]);
  if (!result || !definition || !fir::isa_trivial(type) ||
      !llvm::all_of(result.getBody().front(), [&](Operation &op) {
        return &op == call || isa<fir::SaveResultOp, fir::FirEndOp>(op);
      }))
    return false;
  auto destroy =
      llvm::find_if(result->getUsers(), llvm::IsaPred<hlfir::DestroyOp>);
  if (destroy == result->user_end())
    return false;

  CodeBuilder builder(result);
  IRMapping mapping;
  Values arguments = call.getArgs();
  mapping.map(function.getArguments(), arguments);
  // The result variable is not needed; mapping it keeps it from being copied.
  hlfir::DeclareOp variable = getResultVariable(function);
  for (Value unused : {variable.getMemref(), variable.getBase()})
    mapping.map(unused, result.getResult());
  cloneBody(builder, function.front().begin(), definition->getIterator(),
            mapping);
  Value value = mapping.lookup(definition.getRhs());
  value = Entity(value).isScalar() ? builder.valueOf(value) : value;
  Value inlined = builder.makeElemental(
      result.getType(), builder.extentsOf(result), nullptr, [&](ValueRange at) {
        return builder.convert(type, builder.valueOf(value, at));
      });
  builder.setInsertionPointAfter(*destroy);
  cloneBody(builder, std::next(definition->getIterator()),
            std::prev(function.front().end(), 2), mapping);
  result.replaceAllUsesWith(inlined);
  result.erase();
  forwardArguments(arguments);
  return true;
}

/// A CLASS dummy that only gives components can stand for a plain record that
/// was passed. Returns the operations that made its descriptor, last first.
static SmallVector<Operation *> bindRecord(BlockArgument dummy, Value actual,
                                           IRMapping &mapping) {
  auto asClass = actual.getDefiningOp<fir::ConvertOp>();
  auto box =
      asClass ? asClass.getValue().getDefiningOp<fir::EmboxOp>() : nullptr;
  auto declare = dummy.hasOneUse()
                     ? dyn_cast<hlfir::DeclareOp>(*dummy.user_begin())
                     : nullptr;
  if (!box || !declare || !isa<fir::ClassType>(dummy.getType()))
    return {};
  auto type =
      dyn_cast<fir::RecordType>(fir::unwrapPassByRefType(dummy.getType()));
  if (!type || box.getMemref().getType() != fir::ReferenceType::get(type) ||
      !llvm::all_of(declare->getUsers(), [](Operation *user) {
        auto part = dyn_cast<hlfir::DesignateOp>(user);
        return part && part.getComponent();
      }))
    return {};
  for (Value result : declare->getResults())
    mapping.map(result, box.getMemref());
  return {asClass, box};
}

/// A function with allocatable components in its result works in the caller's
/// storage, where spruce-forward-results can see what becomes of them.
static bool inlineRecordFunction(fir::CallOp call, func::FuncOp function,
                                 const ModuleFacts &facts) {
  Type type = function.getResultTypes()[0];
  auto save = call->hasOneUse()
                  ? dyn_cast<fir::SaveResultOp>(*call->user_begin())
                  : nullptr;
  if (!save || !ownsStorage(type) || !facts.hasNoUserCode(type))
    return false;
  CodeBuilder builder(call);
  IRMapping mapping;
  Values arguments = call.getArgs();
  mapping.map(function.getArguments(), arguments);
  mapping.map(getResultVariable(function).getMemref(), save.getMemref());
  SmallVector<Operation *> descriptors;
  for (auto [dummy, actual] : llvm::zip(function.getArguments(), arguments))
    descriptors.append(bindRecord(dummy, actual, mapping));
  cloneBody(builder, function.front().begin(),
            std::prev(function.front().end(), 2), mapping);
  save.erase();
  call.erase();
  forwardArguments(arguments);
  for (Operation *op :
       llvm::SetVector<Operation *>(llvm::from_range, descriptors))
    if (op->use_empty())
      op->erase();
  return true;
}

namespace {
struct InlineFunctions : spruce::impl::InlineFunctionsBase<InlineFunctions> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    for (auto call : collect<fir::CallOp>(getOperation())) {
      func::FuncOp function = facts.getCallee(call);
      if (call.getNumResults() != 1 ||
          !isa<fir::SequenceType, fir::RecordType>(
              call.getResult(0).getType()) ||
          !canHoldSweep(call) ||
          call.getInlineAttr() == fir::FortranInlineEnum::no_inline ||
          !isInlinable(function, facts) ||
          !llvm::equal(function.getArgumentTypes(), call.getOperandTypes()))
        continue;
      Location loc = call.getLoc();
      if (isa<fir::SequenceType>(call.getResult(0).getType())
              ? inlineArrayFunction(call, function)
              : inlineRecordFunction(call, function, facts))
        tellDecision(loc, "function inlined before fusion");
    }
  }
};
} // namespace
