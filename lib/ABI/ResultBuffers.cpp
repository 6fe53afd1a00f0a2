//===- ResultBuffers.cpp - Build results in the caller's storage ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The address is an ordinary first argument, not C's hidden result pointer,
// because that is where flang-22's objects expect it.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_RESULTBUFFERS
#include "Sites.h"
#include "spruce/ABI/Passes.h"

using namespace mlir;
using namespace spruce::abi;

static bool needsBuffer(const Signature &signature) {
  if (signature.type.getNumResults() != 1)
    return false;
  Type result = signature.type.getResult(0);
  if (isa<fir::RecordType>(result))
    return !signature.isC && !fir::isa_builtin_cptr_type(result);
  return isa<fir::SequenceType, fir::BaseBoxType>(result);
}

static FunctionType withBuffer(FunctionType type) {
  SmallVector<Type> inputs = {fir::ReferenceType::get(type.getResult(0))};
  llvm::append_range(inputs, type.getInputs());
  return FunctionType::get(type.getContext(), inputs, {});
}

/// Argument attributes, with none for the buffer. `original` may be null.
static SmallVector<DictionaryAttr> afterBuffer(ArrayAttr original) {
  if (!original)
    return {};
  SmallVector<DictionaryAttr> attributes = {
      DictionaryAttr::get(original.getContext())};
  llvm::append_range(attributes, original.getAsRange<DictionaryAttr>());
  return attributes;
}

static Value convert(OpBuilder &builder, Location loc, Value value, Type type) {
  if (value.getType() == type)
    return value;
  return fir::ConvertOp::create(builder, loc, type, value);
}

/// The local allocation that `result` is loaded from, if there is one.
static Operation *findResultVariable(Value result) {
  auto load = result.getDefiningOp<fir::LoadOp>();
  Operation *source = load ? load.getMemref().getDefiningOp() : nullptr;
  while (isa_and_present<fir::DeclareOp, fir::ConvertOp, fir::VolatileCastOp>(
      source))
    source = source->getOperand(0).getDefiningOp();
  return isa_and_present<fir::AllocaOp, fir::AllocMemOp>(source) ? source
                                                                 : nullptr;
}

/// Storage that becomes the caller's must not be freed here.
static void eraseReleases(Operation *storage) {
  for (Operation *user : llvm::make_early_inc_range(storage->getUsers())) {
    if (isa<fir::FreeMemOp>(user))
      user->erase();
    else if (isa<fir::DeclareOp, fir::ConvertOp>(user))
      eraseReleases(user);
  }
}

static LogicalResult rewriteBody(func::FuncOp function, Value buffer) {
  SmallVector<func::ReturnOp> exits;
  for (Block &block : function)
    if (auto exit = dyn_cast<func::ReturnOp>(block.getTerminator()))
      exits.push_back(exit);

  OpBuilder builder(function);
  Operation *variable =
      exits.empty() ? nullptr : findResultVariable(exits[0].getOperand(0));
  for (func::ReturnOp exit : exits) {
    Value result = exit.getOperand(0);
    exit->eraseOperand(0);
    if (variable && findResultVariable(result) == variable) {
      if (result.use_empty())
        result.getDefiningOp()->erase();
      continue;
    }
    if (!isa<fir::BaseBoxType>(result.getType()) &&
        fir::hasDynamicSize(result.getType()))
      return exit.emitError(
          "a result of run-time size must be a local variable");
    builder.setInsertionPoint(exit);
    fir::StoreOp::create(builder, exit.getLoc(), result, buffer);
  }

  if (variable) {
    eraseReleases(variable);
    builder.setInsertionPoint(variable);
    Value storage = variable->getResult(0);
    storage.replaceAllUsesWith(
        convert(builder, variable->getLoc(), buffer, storage.getType()));
    variable->erase();
  }
  return success();
}

static LogicalResult rewriteFunction(func::FuncOp function) {
  SmallVector<DictionaryAttr> attributes =
      afterBuffer(function.getArgAttrsAttr());
  FunctionType type = withBuffer(function.getFunctionType());
  function.setFunctionType(type);
  function.removeResAttrsAttr();
  if (!attributes.empty())
    function.setAllArgAttrs(attributes);
  if (function.isDeclaration())
    return success();
  return rewriteBody(function, function.front().insertArgument(
                                   0u, type.getInput(0), function.getLoc()));
}

static LogicalResult rewriteCall(Operation *call) {
  Value result = call->getResult(0);
  auto save = result.hasOneUse()
                  ? dyn_cast<fir::SaveResultOp>(*result.user_begin())
                  : nullptr;
  if (!save)
    return call->emitError(
        "this result must have fir.save_result as its only use");

  OpBuilder builder(call);
  SmallVector<Value> arguments = {
      convert(builder, call->getLoc(), save.getMemref(),
              fir::ReferenceType::get(result.getType()))};
  llvm::append_range(arguments, getArguments(call));
  recreateCall(
      builder, call,
      {arguments, /*results=*/{}, afterBuffer(getArgumentAttributes(call)),
       /*resultAttributes=*/{}, [](unsigned index) { return index + 1; }});
  save.erase();
  call->erase();
  return success();
}

namespace {
struct ResultBuffers : spruce::impl::ResultBuffersBase<ResultBuffers> {
  void runOnOperation() override {
    Sites sites(getOperation());
    for (auto &[function, signature] : sites.procedures)
      if (needsBuffer(signature) &&
          failed(rewriteFunction(cast<func::FuncOp>(function))))
        return signalPassFailure();
    for (auto &[call, signature] : sites.calls)
      if (needsBuffer(signature) && failed(rewriteCall(call)))
        return signalPassFailure();
    for (auto &[address, signature] : sites.addresses)
      if (needsBuffer(signature))
        retypeAddress(address, withBuffer(signature.type));

    // Those that are left save a result that is still a value.
    getOperation().walk([](fir::SaveResultOp save) {
      OpBuilder builder(save);
      fir::StoreOp::create(builder, save.getLoc(), save.getValue(),
                           save.getMemref());
      save.erase();
    });
  }
};
} // namespace
