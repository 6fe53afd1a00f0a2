//===- Sources.h - The files that the front end reads -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_SOURCES_H
#define SPRUCE_DRIVER_SOURCES_H

#include <string>
#include <vector>

namespace Fortran::parser {
class AllSources;
class Parsing;
} // namespace Fortran::parser

namespace spruce {

/// The paths of the files read so far, each once, the source file first.
std::vector<std::string> listFiles(const Fortran::parser::AllSources &sources);

/// Adds an error to a finished prescan if the parser must not see its result.
void refuseUnfitSource(Fortran::parser::Parsing &parsing);

} // namespace spruce

#endif // SPRUCE_DRIVER_SOURCES_H
