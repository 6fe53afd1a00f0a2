//===- Prescan.cpp - A look at the source before it is parsed -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The linker sends the front end's calls of Parsing::Prescan here.
//
//===----------------------------------------------------------------------===//

#include "flang/Parser/options.h"
#include "spruce/Driver/Sources.h"

namespace Fortran::parser {
class SourceFile;
} // namespace Fortran::parser

using namespace Fortran::parser;

using Prescan = const SourceFile *(Parsing &, const std::string &path, Options);
Prescan flangsPrescan asm("__real_" SPRUCE_PRESCAN);
Prescan checkedPrescan asm("__wrap_" SPRUCE_PRESCAN);

const SourceFile *checkedPrescan(Parsing &parsing, const std::string &path,
                                 Options options) {
  bool isModuleFile = options.isModuleFile;
  const SourceFile *file = flangsPrescan(parsing, path, std::move(options));
  if (file && !isModuleFile)
    spruce::refuseUnfitSource(parsing);
  return file;
}
