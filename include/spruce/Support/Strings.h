//===- Strings.h - Calls of the embedded routines on strings --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_STRINGS_H
#define SPRUCE_SUPPORT_STRINGS_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Whether runtime/Embedded/Strings.cpp can take `string`.
inline bool isPlainString(mlir::Value string) {
  hlfir::Entity entity(string);
  return entity.isScalar() && !fir::isa_volatile_type(string.getType()) &&
         llvm::cast<fir::CharacterType>(entity.getFortranElementType())
                 .getFKind() == 1 &&
         canUseEmbeddedRoutines(string.getParentRegion()->getParentOp());
}

/// Calls a routine that only reads, and gives an index. It takes the address
/// and the length of each string, and then `back` if that is given.
inline mlir::Value askAboutStrings(CodeBuilder &builder,
                                   llvm::StringRef routine,
                                   mlir::ValueRange strings,
                                   mlir::Value back = {}) {
  mlir::Value answer;
  builder.withVariables(strings, [&](mlir::ValueRange variables) {
    Values arguments;
    for (mlir::Value each : variables)
      arguments.append({builder.addressOf(each), builder.lengthOf(each)});
    if (back)
      arguments.push_back(back);
    answer = builder.callRoutine(routine, arguments, builder.getI64Type());
  });
  answer.getDefiningOp<fir::CallOp>().setProcedureAttrs(
      fir::FortranProcedureFlagsEnum::pure);
  return builder.toIndex(answer);
}

} // namespace spruce

#endif // SPRUCE_SUPPORT_STRINGS_H
