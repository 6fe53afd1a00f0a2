//===- Elementals.cpp - Inlining of elemental expressions -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/Elementals.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace spruce;

bool spruce::ignoresElements(Operation *user) {
  if (auto destroy = dyn_cast<hlfir::DestroyOp>(user))
    return !destroy.getFinalize();
  return isa<hlfir::ShapeOfOp, hlfir::GetLengthOp>(user);
}

bool spruce::canInlineAt(hlfir::ApplyOp apply) {
  // These would hand an element's buffer on, past the place that frees it.
  return fir::isa_trivial(apply.getType()) ||
         llvm::none_of(apply->getUsers(),
                       llvm::IsaPred<hlfir::NoReassocOp, fir::ResultOp>);
}

/// Makes `element`, which the inlined body yielded, stand for `apply`.
static void replaceElement(hlfir::ApplyOp apply, Value element, bool isOwned) {
  CodeBuilder builder(apply);
  bool isOnlyYielded = llvm::all_of(
      apply->getUsers(), llvm::IsaPred<hlfir::YieldElementOp, YieldOp>);
  if (fir::isa_trivial(apply.getType())) {
    element = builder.convert(apply.getType(), builder.valueOf(element));
  } else if (!isOnlyYielded) {
    // Users have their types, which say whether the length is a constant.
    Type type = hlfir::getFortranElementType(apply.getType());
    bool takeAnyLength = llvm::all_of(
        apply->getUsers(), llvm::IsaPred<hlfir::ConcatOp, hlfir::CmpCharOp>);
    if (Entity(element).isVariable() ||
        (element.getType() != apply.getType() && !takeAnyLength)) {
      Value original = element;
      builder.withVariables(original, [&](ValueRange variables) {
        Value length = builder.lengthOf(variables[0]);
        element = builder.make<hlfir::AsExprOp>(builder.declareArray(
            builder.addressOf(variables[0]), type, {}, length));
      });
      if (isOwned && Entity(original).isValue())
        builder.make<hlfir::DestroyOp>(original);
      isOwned = true;
    }
    builder.setInsertionPoint(apply->getBlock()->getTerminator());
    if (isOwned &&
        llvm::none_of(apply->getUsers(), llvm::IsaPred<hlfir::DestroyOp>))
      builder.make<hlfir::DestroyOp>(element);
  }
  apply.replaceAllUsesWith(element);
  apply.erase();
}

void spruce::inlineElemental(hlfir::ElementalOp elemental) {
  SmallVector<hlfir::ApplyOp> applies;
  for (Operation *user : llvm::to_vector(elemental->getUsers())) {
    if (auto apply = dyn_cast<hlfir::ApplyOp>(user)) {
      applies.push_back(apply);
      continue;
    }
    CodeBuilder builder(user);
    if (isa<hlfir::ShapeOfOp>(user))
      user->replaceAllUsesWith(
          ValueRange(builder.shapeOf(builder.extentsOf(elemental))));
    else if (isa<hlfir::GetLengthOp>(user))
      user->replaceAllUsesWith(
          ValueRange(builder.toIndex(elemental.getTypeparams().front())));
    user->erase();
  }

  Block *body = elemental.getBody();
  Value yielded = elemental.getElementEntity();
  bool isOwned = yielded.getParentBlock() == body;
  for (hlfir::ApplyOp apply : applies) {
    IRMapping mapping;
    if (apply == applies.back()) {
      // Moving the body keeps a long chain of operations linear.
      for (auto [index, value] :
           llvm::zip(body->getArguments(), apply.getIndices()))
        index.replaceAllUsesWith(value);
      yielded = elemental.getElementEntity();
      apply->getBlock()->getOperations().splice(
          apply->getIterator(), body->getOperations(), body->begin(),
          std::prev(body->end()));
    } else {
      mapping.map(body->getArguments(), apply.getIndices());
      OpBuilder builder(apply);
      for (Operation &op : body->without_terminator())
        builder.clone(op, mapping);
    }
    replaceElement(apply, mapping.lookupOrDefault(yielded), isOwned);
  }
  elemental.erase();
}
