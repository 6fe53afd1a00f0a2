//===- Reporter.cpp - Calls that report to the user -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reporter.h"

using namespace mlir;
using namespace spruce;

fir::GlobalOp Reporter::makeGlobal(Type type, Attribute value,
                                   bool isConstant) {
  return builder.makeSymbol<fir::GlobalOp>("__spruce_data", isConstant,
                                           /*isTarget=*/false, type, value,
                                           builder.createInternalLinkage());
}

Value Reporter::getString(StringRef text) {
  fir::GlobalOp &global = strings[text];
  if (!global) {
    SmallVector<int8_t> bytes(text.bytes());
    bytes.push_back(0);
    int64_t size = bytes.size();
    global = makeGlobal(
        fir::SequenceType::get({size}, builder.getI8Type()),
        DenseElementsAttr::get(RankedTensorType::get(size, builder.getI8Type()),
                               ArrayRef(bytes)),
        /*isConstant=*/true);
  }
  return builder.addressOf(global);
}

Value Reporter::makeFlag() {
  return builder.addressOf(makeGlobal(
      builder.getI8Type(), builder.getI8IntegerAttr(0), /*isConstant=*/false));
}

void Reporter::call(StringRef routine, Location place, StringRef text,
                    ValueRange operands) {
  auto source = place->findInstanceOf<FileLineColLoc>();
  Values arguments = {getString(source ? source.getFilename().strref() : "?"),
                      builder.index(source ? source.getLine() : 0),
                      getString(text)};
  llvm::append_range(arguments, operands);
  builder.callRoutine(routine, arguments);
}
