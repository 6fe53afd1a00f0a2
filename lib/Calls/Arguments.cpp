//===- Arguments.cpp - An actual argument and its dummy -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "mlir/IR/IRMapping.h"
#include "spruce/Analysis/MemoryAnalysis.h"

using namespace mlir;
using namespace spruce;

hlfir::CopyOutOp spruce::getCopyOut(hlfir::CopyInOp copy) {
  Value wasCopied = copy.getWasCopied();
  return wasCopied.hasOneUse()
             ? dyn_cast<hlfir::CopyOutOp>(*wasCopied.user_begin())
             : nullptr;
}

Value spruce::findViewedVariable(Value argument) {
  while (isa_and_nonnull<fir::BoxAddrOp, fir::ConvertOp, fir::EmboxOp,
                         fir::ReboxOp, hlfir::DesignateOp>(
      argument.getDefiningOp()))
    argument = argument.getDefiningOp()->getOperand(0);
  return argument;
}

Operation *spruce::findArgumentCopy(Value argument) {
  Operation *origin = findViewedVariable(argument).getDefiningOp();
  if (auto dummy = dyn_cast_or_null<hlfir::DeclareOp>(origin))
    return findArgumentCopy(dummy.getMemref());
  return isa_and_nonnull<hlfir::AssociateOp, hlfir::CopyInOp>(origin) ? origin
                                                                      : nullptr;
}

bool spruce::ignoresLayout(Value variable) {
  return llvm::all_of(variable.getUsers(), [](Operation *user) {
    if (auto part = dyn_cast<hlfir::DesignateOp>(user))
      return (Entity(part.getResult()).isScalar() ||
              Entity(part.getMemref()).isScalar() ||
              isa<fir::BaseBoxType>(part.getType())) &&
             ignoresLayout(part);
    return isa<fir::LoadOp, fir::StoreOp, fir::CopyOp, fir::BoxDimsOp,
               hlfir::AssignOp, IntrinsicOp, YieldOp>(user);
  });
}

std::optional<CopiedArgument> CopiedArgument::match(hlfir::CopyInOp copy,
                                                    const ModuleFacts &facts) {
  CopiedArgument found{{}, 0, {}, {copy}};
  Value passed = copy.getCopiedIn();
  while (passed.hasOneUse() &&
         isa<fir::BoxAddrOp, fir::ConvertOp>(*passed.user_begin())) {
    found.chain.push_back(*passed.user_begin());
    passed = found.chain.back()->getResult(0);
  }
  if (!passed.hasOneUse() ||
      passed.user_begin()->getBlock() != copy->getBlock())
    return std::nullopt;
  found.call = dyn_cast<fir::CallOp>(*passed.user_begin());
  func::FuncOp callee = found.call ? facts.getCallee(found.call) : nullptr;
  if (!callee || callee.isDeclaration() ||
      !llvm::equal(callee.getArgumentTypes(), found.call.getOperandTypes()))
    return std::nullopt;

  found.number = passed.use_begin()->getOperandNumber();
  for (auto declare : callee.front().getOps<hlfir::DeclareOp>()) {
    // A CONTIGUOUS dummy is declared on its descriptor's address.
    Value storage = declare.getMemref();
    if (auto data = storage.getDefiningOp<fir::BoxAddrOp>())
      storage = data.getVal();
    if (storage == callee.getArgument(found.number) && declare.getDummyScope())
      found.dummy = declare;
  }
  if (!found.dummy)
    return std::nullopt;
  for (Operation *op : found.chain)
    op->moveBefore(found.call);
  return found;
}

/// The caller's copy of `value`, which the callee computes from integer
/// arguments alone; null if it takes more than that.
static Value computeInCaller(CodeBuilder &builder, Value value,
                             fir::CallOp call, IRMapping &mapping) {
  Operation *op = value.getDefiningOp();
  if (mapping.contains(value) || !op)
    return mapping.lookupOrNull(value);
  if (auto load = dyn_cast<fir::LoadOp>(op)) {
    auto declare = load.getMemref().getDefiningOp<hlfir::DeclareOp>();
    auto argument =
        declare ? dyn_cast<BlockArgument>(declare.getMemref()) : nullptr;
    if (!argument || !load.getType().isSignlessInteger())
      return nullptr;
    return builder.load(call.getOperand(argument.getArgNumber()));
  }
  if (!isa<fir::ConvertOp>(op) && !isa<arith::ArithDialect>(op->getDialect()))
    return nullptr;
  for (Value operand : op->getOperands()) {
    Value inCaller = computeInCaller(builder, operand, call, mapping);
    if (!inCaller)
      return nullptr;
    mapping.map(operand, inCaller);
  }
  Operation *copy = builder.clone(*op, mapping);
  copy->setLoc(builder.loc);
  return copy->getResult(0);
}

Values CopiedArgument::emitDummyExtents(CodeBuilder &builder) {
  IRMapping mapping;
  Values extents;
  for (Value extent : getShapeExtents(dummy.getShape())) {
    Value inCaller = computeInCaller(builder, extent, call, mapping);
    if (!inCaller)
      return {};
    extents.push_back(builder.toIndex(inCaller));
  }
  return extents;
}

bool spruce::canHaveTwin(func::FuncOp callee) {
  // Host and device must agree on the target regions that there are.
  return countOperations(callee) <= tuning::maxTwinSize &&
         !holds(callee, isConstruct) &&
         !fir::hasBindcAttr(callee.getOperation()) &&
         llvm::all_of(callee.getResultTypes(), fir::isa_trivial);
}

func::FuncOp spruce::makeTwin(func::FuncOp callee, StringRef name,
                              SymbolTable &symbols) {
  func::FuncOp twin = callee.clone();
  twin.setName(name);
  symbols.insert(twin, std::next(callee->getIterator()));
  twin.setPrivate();
  fir::factory::setInternalLinkage(twin);
  return twin;
}
