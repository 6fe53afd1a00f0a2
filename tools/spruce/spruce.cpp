//===- spruce.cpp - The Fortran compiler ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Driver.h"
#include "llvm/Support/InitLLVM.h"

int main(int argc, const char **argv) {
  llvm::InitLLVM initLLVM(argc, argv);
  return spruce::runDriver(llvm::ArrayRef(argv, argc));
}
