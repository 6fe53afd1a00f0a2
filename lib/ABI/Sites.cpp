//===- Sites.cpp - The places where a signature occurs --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sites.h"
#include "flang/Optimizer/Dialect/FIRDialect.h"
#include "flang/Optimizer/Dialect/FIROps.h"
#include "flang/Optimizer/Dialect/FIROpsSupport.h"

using namespace mlir;
using namespace spruce::abi;

// Every kind of call has these two.
static constexpr llvm::StringLiteral argumentAttributesName = "arg_attrs";
static constexpr llvm::StringLiteral resultAttributesName = "res_attrs";

static Signature getSignature(func::FuncOp procedure) {
  Signature signature;
  signature.type = procedure.getFunctionType();
  signature.isC =
      fir::hasBindcAttr(procedure) ||
      procedure->hasAttr(fir::FIROpsDialect::getFirRuntimeAttrName());
  for (unsigned index : llvm::seq(procedure.getNumArguments()))
    if (procedure.getArgAttr(index, fir::getHostAssocAttrName()))
      signature.hostLink = index;
  return signature;
}

/// LLVM fixes the signatures of its intrinsics.
static bool isIntrinsic(StringRef name) { return name.starts_with("llvm."); }

static SymbolRefAttr getCallee(Operation *call) {
  return call->getAttrOfType<SymbolRefAttr>(
      fir::CallOp::getCalleeAttrNameStr());
}

Sites::Sites(ModuleOp module) {
  DenseMap<StringAttr, Signature> declared;
  for (auto procedure : module.getOps<func::FuncOp>()) {
    if (isIntrinsic(procedure.getName()))
      continue;
    procedures.push_back({procedure, getSignature(procedure)});
    declared[procedure.getNameAttr()] = procedures.back().signature;
  }

  auto add = [&](SmallVectorImpl<Site> &sites, Operation *op,
                 SymbolRefAttr name, FunctionType type) {
    if (name && isIntrinsic(name.getLeafReference()))
      return;
    Signature signature;
    if (auto found =
            name ? declared.find(name.getLeafReference()) : declared.end();
        found != declared.end())
      signature = found->second;
    else
      signature.isC = fir::hasBindcAttr(op);
    signature.type = type;
    sites.push_back({op, signature});
  };
  module.walk([&](Operation *op) {
    if (isa<fir::CallOp, fir::DispatchOp, func::CallOp>(op))
      add(calls, op, getCallee(op),
          FunctionType::get(op->getContext(), getArguments(op).getTypes(),
                            op->getResultTypes()));
    else if (auto address = dyn_cast<fir::AddrOfOp>(op))
      if (auto type = dyn_cast<FunctionType>(address.getType()))
        add(addresses, op, address.getSymbol(), type);
  });
}

OperandRange spruce::abi::getArguments(Operation *call) {
  return call->getOperands().drop_front(getCallee(call) ? 0 : 1);
}

ArrayAttr spruce::abi::getArgumentAttributes(Operation *call) {
  return call->getAttrOfType<ArrayAttr>(argumentAttributesName);
}

ArrayAttr spruce::abi::getResultAttributes(Operation *call) {
  return call->getAttrOfType<ArrayAttr>(resultAttributesName);
}

static void setDictionaries(OperationState &state, StringRef name,
                            ArrayRef<DictionaryAttr> dictionaries) {
  if (llvm::all_of(dictionaries,
                   [](DictionaryAttr one) { return one.empty(); }))
    state.attributes.erase(name);
  else
    state.attributes.set(
        name, ArrayAttr::get(state.getContext(),
                             llvm::to_vector_of<Attribute>(dictionaries)));
}

Operation *spruce::abi::recreateCall(OpBuilder &builder, Operation *call,
                                     const CallChanges &changes) {
  OperationState state(call->getLoc(), call->getName(), {}, changes.results,
                       call->getAttrs());
  setDictionaries(state, argumentAttributesName, changes.argumentAttributes);
  setDictionaries(state, resultAttributesName, changes.resultAttributes);

  if (auto dispatch = dyn_cast<fir::DispatchOp>(call)) {
    state.addOperands(dispatch.getObject());
    if (std::optional<unsigned> position = dispatch.getPassArgPos())
      state.attributes.set(
          dispatch.getPassArgPosAttrName(),
          builder.getI32IntegerAttr(changes.getNewPosition(*position)));
  } else if (!getCallee(call)) {
    Value callee = call->getOperand(0);
    Type type =
        builder.getFunctionType(changes.arguments.getTypes(), changes.results);
    if (callee.getType() != type)
      callee = fir::ConvertOp::create(builder, call->getLoc(), type, callee);
    state.addOperands(callee);
  }
  state.addOperands(changes.arguments);
  return builder.create(state);
}

void spruce::abi::retypeAddress(Operation *address, FunctionType type) {
  Value value = address->getResult(0);
  if (value.getType() == type)
    return;
  OpBuilder builder(address->getContext());
  builder.setInsertionPointAfter(address);
  auto asBefore = fir::ConvertOp::create(builder, address->getLoc(),
                                         value.getType(), value);
  value.replaceAllUsesExcept(asBefore, asBefore);
  value.setType(type);
}
