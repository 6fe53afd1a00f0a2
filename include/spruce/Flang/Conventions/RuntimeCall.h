//===- RuntimeCall.h - A call to Flang's runtime --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_FLANG_CONVENTIONS_RUNTIMECALL_H
#define SPRUCE_FLANG_CONVENTIONS_RUNTIMECALL_H

#include "flang/Optimizer/Dialect/FIROps.h"
#include "spruce/Flang/Conventions/RuntimeTable.h"

namespace spruce::flang {

/// An operation, with its row of the runtime's table. It is false, and has no
/// role or property, unless the operation is a fir.call to the runtime.
class RuntimeCall {
public:
  explicit RuntimeCall(mlir::Operation *op)
      : call(llvm::dyn_cast_or_null<fir::CallOp>(op)),
        entry(call && call.getCallee()
                  ? findRuntimeEntry(call.getCalleeAttr().getLeafReference())
                  : nullptr) {}

  explicit operator bool() const { return entry; }
  Role getRole() const { return entry ? entry->role : Role::Other; }
  bool is(Role role) const { return getRole() == role; }
  bool has(Property property) const { return entry && entry->has(property); }
  /// Whether it computes the intrinsic function `name`.
  bool computes(llvm::StringRef name) const {
    return entry && entry->intrinsic == name;
  }

  /// Those of its leading parameters.
  llvm::SmallVector<llvm::StringRef, 12> getKeywords() const {
    llvm::SmallVector<llvm::StringRef, 12> keywords;
    entry->parameters.split(keywords, ' ');
    keywords.truncate(
        std::min<size_t>(keywords.size(), call->getNumOperands()));
    return keywords;
  }
  /// Null if the routine has no such parameter.
  mlir::OpOperand *find(llvm::StringRef keyword) const {
    auto keywords = getKeywords();
    size_t place = llvm::find(keywords, keyword) - keywords.begin();
    return place == keywords.size() ? nullptr : &call->getOpOperand(place);
  }
  mlir::Value operator[](llvm::StringRef keyword) const {
    mlir::OpOperand *argument = find(keyword);
    return argument ? argument->get() : nullptr;
  }

  fir::CallOp call;
  const RuntimeEntry *entry;
};

/// Whether `procedure` is the runtime's, the C library's or an intrinsic.
inline bool isRuntimeRoutine(mlir::func::FuncOp procedure) {
  return procedure->hasAttr(fir::FIROpsDialect::getFirRuntimeAttrName()) ||
         findRuntimeEntry(procedure.getName()) ||
         procedure.getName().starts_with("llvm.");
}

} // namespace spruce::flang

#endif // SPRUCE_FLANG_CONVENTIONS_RUNTIMECALL_H
