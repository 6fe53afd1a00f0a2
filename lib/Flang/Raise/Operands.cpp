//===- Operands.cpp - Between Flang's operands and an intrinsic's ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Operands.h"

using namespace mlir;
using namespace spruce;

const IntrinsicOperation *spruce::findIntrinsicOperation(StringRef operation) {
  static constexpr IntrinsicOperation operations[] = {
      {"all", "all", "array dim"},
      {"any", "any", "array dim"},
      {"char_trim", "trim", "string"},
      {"count", "count", "array dim"},
      {"cshift", "cshift", "array shift dim"},
      {"dot_product", "dot_product", "vector_a vector_b"},
      {"eoshift", "eoshift", "array shift boundary dim"},
      {"index", "index", "substring string back"},
      {"matmul", "matmul", "matrix_a matrix_b"},
      {"maxloc", "maxloc", "array dim mask back"},
      {"maxval", "maxval", "array dim mask"},
      {"minloc", "minloc", "array dim mask back"},
      {"minval", "minval", "array dim mask"},
      {"product", "product", "array dim mask"},
      {"reshape", "reshape", "source shape pad order"},
      {"sum", "sum", "array dim mask"},
      {"transpose", "transpose", "matrix"}};
  if (operation.consume_front("hlfir."))
    for (const IntrinsicOperation &row : operations)
      if (row.operation == operation)
        return &row;
  return nullptr;
}

Value spruce::recoverOperand(Value descriptor) {
  Value box = stripConversions(descriptor);
  if (box.getDefiningOp<fir::AbsentOp>())
    return nullptr;
  Value variable = box;
  if (auto embox = box.getDefiningOp<fir::EmboxOp>();
      embox && !embox.getSlice())
    variable = embox.getMemref();
  if (auto data = variable.getDefiningOp<fir::BoxAddrOp>())
    variable = data.getVal();

  auto named = variable.getDefiningOp<fir::FortranVariableOpInterface>();
  if (named)
    variable = named.getBase();
  if (auto stored = variable.getDefiningOp<hlfir::AssociateOp>())
    variable = stored.getSource();
  bool isWhole = named || isa<fir::BaseBoxType>(variable.getType()) ||
                 fir::isa_trivial(fir::unwrapRefType(variable.getType()));
  // The address of an absent argument can be wrapped in a descriptor.
  bool isSame = isWhole && hlfir::isFortranEntity(variable) &&
                Entity(variable).getRank() == Entity(box).getRank() &&
                hlfir::getFortranElementType(variable.getType()) ==
                    hlfir::getFortranElementType(box.getType());
  return isSame ? variable : box;
}

Value spruce::recoverString(CodeBuilder &builder, Value address, Value length) {
  return builder.declareArray(
      stripConversions(address),
      fir::CharacterType::getUnknownLen(builder.getContext(), 1), {},
      builder.toIndex(length));
}

IntrinsicOp spruce::makeIntrinsic(CodeBuilder &builder, StringRef function,
                                  Type type, const Arguments &arguments,
                                  StringAttr origin) {
  SmallVector<StringRef> keywords;
  Values given;
  for (auto [keyword, argument] : arguments)
    if (argument) {
      keywords.push_back(keyword);
      given.push_back(argument);
    }
  return builder.make<IntrinsicOp>(
      type, function, builder.getStrArrayAttr(keywords), given, origin);
}
