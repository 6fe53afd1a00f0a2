//===- Forwarding.cpp - Read an expression, not its copy ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Forwarding.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"

using namespace mlir;
using namespace spruce;

static bool isAskedForShape(Operation *view) {
  return llvm::any_of(view->getUsers(), [](Operation *user) {
    return isa<fir::BoxDimsOp>(user) ||
           (isa<hlfir::DeclareOp, fir::EmboxOp, fir::ConvertOp>(user) &&
            isAskedForShape(user));
  });
}

/// Whether `user` gives the same elements at the same subscripts as `array`.
static bool isSameView(Operation *user, Value array) {
  if (!isa<hlfir::DeclareOp, fir::EmboxOp, fir::ConvertOp>(user) ||
      user->getOperand(0) != array)
    return false;
  Value view = user->getResult(0);
  if (!hlfir::isFortranVariableType(view.getType()) &&
      !fir::isa_ref_type(view.getType()))
    return false;
  if (Entity(view).getRank() != Entity(array).getRank() ||
      Entity(view).getFortranElementType() !=
          Entity(array).getFortranElementType())
    return false;
  // An explicit shape may regroup the elements, or take only the first.
  if (auto declare = dyn_cast<hlfir::DeclareOp>(user))
    return !declare.getShape() ||
           (Entity(view).getRank() == 1 &&
            isa<fir::ShapeType>(declare.getShape().getType()) &&
            !isAskedForShape(declare));
  auto embox = dyn_cast<fir::EmboxOp>(user);
  return !embox ||
         (!embox.getSlice() && isa<fir::ShapeType>(embox.getShape().getType()));
}

bool ElementReads::add(Value array) {
  return llvm::all_of(array.getUsers(), [&](Operation *user) {
    if (isa<hlfir::EndAssociateOp>(user))
      return true;
    if (auto dims = dyn_cast<fir::BoxDimsOp>(user)) {
      inquiries.push_back(dims);
      return dims.getByteStride().use_empty() &&
             fir::getIntIfConstant(dims.getDim());
    }
    views.push_back(user);
    auto element = dyn_cast<hlfir::DesignateOp>(user);
    if (!element)
      return isSameView(user, array) &&
             llvm::all_of(user->getResults(),
                          [&](Value view) { return add(view); });
    return !element.getComplexPart() &&
           fir::isa_trivial(fir::unwrapRefType(element.getType())) &&
           !element.getComponent() &&
           llvm::all_of(element->getUsers(), [&](Operation *reader) {
             loads.push_back(dyn_cast<fir::LoadOp>(reader));
             return bool(loads.back());
           });
  });
}

void ElementReads::forward(Value expression) {
  for (fir::BoxDimsOp dims : inquiries) {
    CodeBuilder builder(dims);
    dims.getLowerBound().replaceAllUsesWith(builder.index(1));
    dims.getExtent().replaceAllUsesWith(
        builder.extentsOf(expression)[*fir::getIntIfConstant(dims.getDim())]);
    dims.erase();
  }
  for (fir::LoadOp load : loads) {
    CodeBuilder builder(load);
    Values indices;
    for (Value index :
         load.getMemref().getDefiningOp<hlfir::DesignateOp>().getIndices())
      indices.push_back(builder.toIndex(index));
    auto reader = dyn_cast<hlfir::ElementalOp>(load->getParentOp());
    bool isOnce = loads.size() == 1 && reader &&
                  reader.getIndices().size() == indices.size() &&
                  reader->getBlock() == expression.getParentBlock();
    load.replaceAllUsesWith(builder.convert(
        load.getType(), builder.viewOf(expression, indices, !isOnce)));
    load.erase();
  }
  for (Operation *view : llvm::reverse(views))
    view->erase();
}

fir::CallOp spruce::findDestruction(fir::AllocaOp result) {
  for (Operation *user : result->getUsers()) {
    while (isa<fir::EmboxOp, fir::ConvertOp>(user) && user->hasOneUse())
      user = *user->user_begin();
    if (flang::RuntimeCall routine(user);
        routine.has(flang::FreesParts) && routine.has(flang::Finalizes))
      return routine.call;
  }
  return nullptr;
}
