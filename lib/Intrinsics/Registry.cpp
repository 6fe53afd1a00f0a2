//===- Registry.cpp - All the intrinsic functions -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Intrinsic.h"

using namespace spruce;

const Intrinsic *spruce::findIntrinsic(llvm::StringRef name) {
  static const Registry registry = [] {
    Registry all;
#define SPRUCE_INTRINSICS(File) intrinsics::add##File(all);
#include "spruce/Intrinsics/Files.def"
    return all;
  }();
  auto found = llvm::find_if(
      registry, [&](const Intrinsic &each) { return each.name == name; });
  return found == registry.end() ? nullptr : &*found;
}

const Intrinsic &spruce::getIntrinsic(IntrinsicOp op) {
  if (const Intrinsic *intrinsic = findIntrinsic(op.getFunction()))
    return *intrinsic;
  llvm::reportFatalUsageError("unknown intrinsic '" + op.getFunction() + "'");
}
