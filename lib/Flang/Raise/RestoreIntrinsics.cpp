//===- RestoreIntrinsics.cpp - Give intrinsics back to Flang --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_RESTOREINTRINSICS
#include "Operands.h"
#include "flang/Optimizer/Builder/MutableBox.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeTable.h"
#include "spruce/Flang/Passes.h"

using namespace mlir;
using namespace spruce;

static Value restoreOperation(CodeBuilder &builder, IntrinsicOp op,
                              const IntrinsicOperation &row) {
  OperationState state(builder.loc, *op.getOrigin(), {}, op.getType());
  SmallVector<int32_t> sizes;
  for (StringRef keyword : llvm::split(row.keywords, ' ')) {
    sizes.push_back(op.find(keyword) != nullptr);
    if (sizes.back())
      state.addOperands(op.get(keyword));
  }
  if (state.name.hasTrait<OpTrait::AttrSizedOperandSegments>())
    state.addAttribute("operandSegmentSizes",
                       builder.getDenseI32ArrayAttr(sizes));
  return static_cast<OpBuilder &>(builder).create(state)->getResult(0);
}

/// Takes over the result that the runtime has allocated.
static Value takeResult(CodeBuilder &builder, const fir::MutableBoxValue &box,
                        Type type) {
  fir::ExtendedValue data =
      fir::factory::genMutableBoxRead(builder, builder.loc, box);
  if (fir::isa_trivial(type)) {
    Value scalar = builder.load(fir::getBase(data));
    builder.make<fir::FreeMemOp>(fir::getBase(data));
    return scalar;
  }
  Value variable =
      hlfir::genDeclare(
          builder.loc, builder, data,
          flang::getTemporaryName(flang::Temporary::IntrinsicResult), {})
          .getBase();
  return builder.make<hlfir::AsExprOp>(type, variable,
                                       /*must_free=*/builder.boolean(true));
}

static Value restoreCall(CodeBuilder &builder, IntrinsicOp op) {
  Location loc = builder.loc;
  func::FuncOp callee = builder.getNamedFunction(*op.getOrigin());
  SmallVector<StringRef> keywords(
      llvm::split(flang::findRuntimeEntry(*op.getOrigin())->parameters, ' '));
  std::optional<fir::MutableBoxValue> allocated;
  SmallVector<hlfir::AssociateOp> stored;
  Value variable;
  auto getArgument = [&](StringRef keyword, Type type) -> Value {
    if (keyword == "result") {
      allocated = fir::factory::createTempMutableBox(
          builder, loc, hlfir::getFortranElementOrSequenceType(op.getType()));
      return fir::factory::getMutableIRBox(builder, loc, *allocated);
    }
    if (keyword == "kind")
      return builder.index(
          hlfir::getFortranElementType(op.getType()).getIntOrFloatBitWidth() /
          8);
    if (keyword == "file")
      return fir::factory::locationToFilename(builder, loc);
    if (keyword == "line")
      return fir::factory::locationToLineNo(builder, loc, type);
    if (keyword == "length")
      return builder.lengthOf(variable);
    Value argument = op.get(keyword);
    if (fir::isa_trivial(type))
      return argument ? argument : builder.index(0);
    if (!argument)
      return builder.make<fir::AbsentOp>(type);
    Entity entity(argument);
    if (entity.isValue())
      entity = Entity(
          stored
              .emplace_back(hlfir::genAssociateExpr(
                  loc, builder, entity, entity.getElementOrSequenceType(), ""))
              .getBase());
    variable = entity;
    return isa<fir::BaseBoxType>(type)
               ? hlfir::genVariableBox(loc, builder, entity)
               : builder.addressOf(entity);
  };
  Values arguments;
  for (auto [keyword, type] : llvm::zip(keywords, callee.getArgumentTypes()))
    arguments.push_back(builder.recast(type, getArgument(keyword, type)));

  auto call = builder.make<fir::CallOp>(callee, arguments);
  Value result = allocated ? takeResult(builder, *allocated, op.getType())
                           : call.getResult(0);
  for (hlfir::AssociateOp associate : stored)
    builder.make<hlfir::EndAssociateOp>(associate);
  return result;
}

namespace {
struct RestoreIntrinsics
    : spruce::impl::RestoreIntrinsicsBase<RestoreIntrinsics> {
  void runOnOperation() override {
    auto left = collect<IntrinsicOp>(getOperation());
    if (left.empty())
      return;
    CodeBuilder builder = CodeBuilder::forModule(getOperation());
    for (IntrinsicOp op : left) {
      if (!op.getOrigin()) {
        op.emitOpError("has no form of Flang's to go back to");
        return signalPassFailure();
      }
      builder.moveTo(op);
      builder.setFastMathFlags(op.getFastmath());
      const IntrinsicOperation *row = findIntrinsicOperation(*op.getOrigin());
      op.replaceAllUsesWith(row ? restoreOperation(builder, op, *row)
                                : restoreCall(builder, op));
      op.erase();
    }
  }
};
} // namespace
