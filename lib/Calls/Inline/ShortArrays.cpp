//===- ShortArrays.cpp - Arrays that fit in registers ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ShortArrays.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Tuning/Tuning.h"

using namespace mlir;
using namespace spruce;

bool spruce::isShortArray(Type type) {
  fir::SequenceType array = getArrayType(type);
  return array && !array.hasUnknownShape() && !array.hasDynamicExtents() &&
         int64_t(array.getConstantArraySize()) <= tuning::registerBufferSize;
}

void spruce::unrollIfShort(hlfir::AssignOp assign, const ModuleFacts &facts) {
  Entity variable(assign.getLhs()), value(assign.getRhs());
  Entity shaped = isShortArray(value.getType()) ? value : variable;
  if (!isShortArray(shaped.getType()) || variable.isMutableBox() ||
      value.isMutableBox() ||
      !fir::isa_trivial(variable.getFortranElementType()) ||
      !facts.isPlainAssignment(variable.getType(), value.getType()))
    return;
  CodeBuilder builder(assign);
  Values extents = builder.extentsOf(shaped);
  SmallVector<std::pair<Value, Value>> elements;
  for (int64_t offset : llvm::seq<int64_t>(
           getArrayType(shaped.getType()).getConstantArraySize())) {
    Values at = builder.delinearize(builder.index(offset), extents);
    Value element = builder.valueOf(value, at);
    elements.push_back({element, builder.elementOf(variable, at)});
  }
  for (auto [element, address] : elements)
    builder.make<hlfir::AssignOp>(element, address);
  assign.erase();
}

void spruce::unrollConsumers(Value expression, const ModuleFacts &facts) {
  if (!expression.getDefiningOp()->getParentOfType<LoopLikeOpInterface>())
    return;
  Type type = expression.getType();
  for (size_t size = 0; expression && size < tuning::maxInlinedSize;) {
    Value operand = std::exchange(expression, nullptr);
    for (Operation *user : llvm::to_vector(operand.getUsers())) {
      if (auto assign = dyn_cast<hlfir::AssignOp>(user))
        return unrollIfShort(assign, facts);
      auto consumer = dyn_cast<hlfir::ElementalOp>(user->getParentOp());
      if (consumer && isa<hlfir::ApplyOp>(user) && !consumer.isOrdered() &&
          getArrayType(consumer.getType()).getShape() ==
              getArrayType(type).getShape()) {
        expression = consumer;
        size += countOperations(consumer);
      }
    }
  }
}
