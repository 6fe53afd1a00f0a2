//===- CallingConvention.cpp - Apply the plans to a module ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_CALLINGCONVENTION
#include "Marshal.h"
#include "Sites.h"
#include "flang/Optimizer/Support/DataLayout.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "spruce/ABI/Passes.h"
#include "llvm/IR/DataLayout.h"

using namespace mlir;
using namespace spruce::abi;

/// Erases `op`, and the loads of derived types that were copied instead.
static void eraseWithUnusedLoads(Operation *op) {
  SetVector<Operation *> loads;
  for (Value operand : op->getOperands())
    if (auto load = operand.getDefiningOp<fir::LoadOp>())
      if (isa<fir::RecordType>(load.getType()) &&
          !fir::isa_volatile_type(load.getMemref().getType()))
        loads.insert(load);
  op->erase();
  for (Operation *load : loads)
    if (load->use_empty())
      load->erase();
}

static void rewriteCall(fir::FirOpBuilder &builder, Operation *call,
                        const Plan &plan) {
  builder.setInsertionPoint(call);
  Marshaller marshaller(builder, call->getLoc());
  bool resultInMemory = plan.result.kind == Passing::InMemory;

  SmallVector<Value> parameters(plan.loweredType.getNumInputs());
  if (resultInMemory)
    parameters[0] =
        marshaller.allocate(call->getResult(0).getType(), plan.result);
  for (auto [argument, actual] :
       llvm::zip_equal(plan.arguments, getArguments(call))) {
    Value value = actual;
    Value length;
    if (argument.lengthType)
      std::tie(value, length) =
          marshaller.splitCharacter(value, argument.type, argument.lengthType);
    if (argument.lengthPosition)
      parameters[*argument.lengthPosition] = length;
    llvm::copy(marshaller.send(value, argument.passing),
               parameters.begin() + argument.position);
  }

  Operation *lowered = recreateCall(
      builder, call,
      {parameters, plan.loweredType.getResults(),
       plan.getParameterAttributes(Side::Caller, getArgumentAttributes(call)),
       plan.getResultAttributes(Side::Caller, getResultAttributes(call)),
       [&](unsigned index) { return plan.arguments[index].position; }});
  // What was known of the call's effects did not allow for these buffers.
  if (plan.usesMemory())
    lowered->removeAttr(fir::FIROpsDialect::getFirCallMemoryAttrName());

  if (plan.result.kind == Passing::Unchanged)
    call->replaceAllUsesWith(lowered);
  else if (resultInMemory)
    marshaller.receive(call->getResult(0), plan.result, parameters[0]);
  else
    marshaller.receive(
        call->getResult(0), plan.result,
        marshaller.unpackResult(lowered->getResults(), plan.result));
  eraseWithUnusedLoads(call);
}

static void rewriteEntry(fir::FirOpBuilder &builder, func::FuncOp procedure,
                         const Plan &plan) {
  Location loc = procedure.getLoc();
  Block &entry = procedure.front();
  unsigned dummyCount = entry.getNumArguments();
  for (Type type : plan.loweredType.getInputs())
    entry.addArgument(type, loc);
  ValueRange parameters = entry.getArguments().drop_front(dummyCount);

  builder.setInsertionPointToStart(&entry);
  Marshaller marshaller(builder, loc);
  for (auto [argument, dummy] :
       llvm::zip_first(plan.arguments, entry.getArguments())) {
    ValueRange pieces =
        parameters.slice(argument.position, argument.getParameterCount());
    for (Value piece : pieces)
      piece.setLoc(dummy.getLoc());
    if (!argument.lengthType) {
      marshaller.receive(dummy, argument.passing, pieces);
      continue;
    }
    Value length =
        argument.lengthPosition
            ? parameters[*argument.lengthPosition]
            : builder.createIntegerConstant(loc, argument.lengthType, 1);
    dummy.replaceAllUsesWith(
        marshaller.joinCharacter(dummy.getType(), pieces[0], length));
  }
  entry.eraseArguments(0, dummyCount);
}

static void rewriteReturn(fir::FirOpBuilder &builder, func::ReturnOp exit,
                          const Plan &plan) {
  builder.setInsertionPoint(exit);
  Marshaller marshaller(builder, exit.getLoc());
  SmallVector<Value> results;
  if (plan.result.kind == Passing::InMemory)
    marshaller.sendTo(exit.getParentOp().getArgument(0), exit.getOperand(0),
                      plan.result);
  else
    results =
        marshaller.packResult(marshaller.send(exit.getOperand(0), plan.result),
                              plan.loweredType.getResults());
  func::ReturnOp::create(builder, exit.getLoc(), results);
  eraseWithUnusedLoads(exit);
}

static void rewriteProcedure(fir::FirOpBuilder &builder, Operation *op,
                             const Plan &plan) {
  auto procedure = cast<func::FuncOp>(op);
  Side side = procedure.isDeclaration() ? Side::Caller : Side::Callee;
  auto parameterAttributes =
      plan.getParameterAttributes(side, procedure.getArgAttrsAttr());
  auto resultAttributes =
      plan.getResultAttributes(side, procedure.getResAttrsAttr());
  procedure.setFunctionType(plan.loweredType);
  procedure.setAllArgAttrs(parameterAttributes);
  procedure.setAllResultAttrs(resultAttributes);
  if (procedure.isDeclaration())
    return;

  rewriteEntry(builder, procedure, plan);
  if (plan.result.kind != Passing::Unchanged)
    for (Block &block : procedure)
      if (auto exit = dyn_cast<func::ReturnOp>(block.getTerminator()))
        rewriteReturn(builder, exit, plan);
}

static void rewriteAddress(fir::FirOpBuilder &, Operation *address,
                           const Plan &plan) {
  retypeAddress(address, plan.loweredType);
}

namespace {
struct CallingConvention
    : spruce::impl::CallingConventionBase<CallingConvention> {
  using Base::Base;

  Target getTarget() {
    Target target;
    target.abiName = abiName;
    ModuleOp module = getOperation();
    target.triple = triple.empty()
                        ? fir::getTargetTriple(module)
                        : llvm::Triple(llvm::Triple::normalize(triple));
    // The module's processor may belong to another architecture.
    if (target.triple.getArch() != fir::getTargetTriple(module).getArch())
      return target;
    target.cpu = fir::getTargetCPU(module);
    if (LLVM::TargetFeaturesAttr features = fir::getTargetFeatures(module))
      for (StringAttr feature : features.getFeatures())
        target.features.push_back(feature.str());
    return target;
  }

  llvm::Error adoptTarget(const Target &target, Planner &planner) {
    if (llvm::Error error = checkTarget(target.triple))
      return error;
    if (triple.empty())
      return llvm::Error::success();
    llvm::Expected<Classifier &> classifier = planner.getClassifier();
    if (!classifier)
      return classifier.takeError();
    fir::setTargetTriple(getOperation(), target.triple.str());
    fir::support::setMLIRDataLayout(
        getOperation(), llvm::DataLayout(classifier->getDataLayout()));
    return llvm::Error::success();
  }

  void fail(Location loc, llvm::Error error) {
    emitError(loc, llvm::toString(std::move(error)));
    signalPassFailure();
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    Target target = getTarget();
    Planner planner(target, !keepCharacter, &getContext());
    if (llvm::Error error = adoptTarget(target, planner))
      return fail(module.getLoc(), std::move(error));

    OpBuilder inModule(module.getBodyRegion());
    fir::FirOpBuilder builder(inModule, module);
    Sites sites(module);
    for (auto [list, rewrite] :
         {std::pair(&sites.procedures, &rewriteProcedure),
          std::pair(&sites.calls, &rewriteCall),
          std::pair(&sites.addresses, &rewriteAddress)}) {
      for (const Site &site : *list) {
        llvm::Expected<const Plan &> plan = planner.getPlan(site.signature);
        if (!plan)
          return fail(site.op->getLoc(), plan.takeError());
        if (!plan->changesNothing())
          rewrite(builder, site.op, *plan);
      }
    }
  }
};
} // namespace
