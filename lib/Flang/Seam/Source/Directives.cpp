//===- Directives.cpp - Give the parser respelled directives --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Directives.h"
#include "spruce/OpenMP/Respelling.h"

using namespace Fortran::parser;
using namespace spruce;

void seam::rewriteDirectives(Parsing &parsing) {
  auto &cooked = const_cast<CookedSource &>(parsing.cooked());
  llvm::StringRef source(cooked.AsCharBlock().begin(),
                         cooked.AsCharBlock().size());
  if (!source.contains("!$omp"))
    return;
  openmp::Respelling respelling = openmp::respellDirectives(source);
  for (const auto &[origin, text, isError] : respelling.messages)
    if (auto place = cooked.GetProvenanceRange(CharBlock(origin)))
      parsing.messages().Say(*place, isError ? "%s"_err_en_US : "%s"_warn_en_US,
                             text);
  if (llvm::none_of(respelling.lines,
                    std::mem_fn(&openmp::SourceLine::isEdited)))
    return;

  // The parser reads only this object, and the index of all sources still has
  // the addresses of the old text.
  static std::list<CookedSource> replaced;
  const CookedSource &old = replaced.emplace_back(std::move(cooked));
  cooked.~CookedSource(); // NOLINT(bugprone-use-after-move)
  new (&cooked) CookedSource(parsing.allCooked().allSources());
  for (const openmp::SourceLine &line : respelling.lines)
    for (auto [at, letter] : llvm::enumerate(line.text))
      cooked.Put(letter,
                 old.GetProvenanceRange(
                        CharBlock(line.origin + (line.isEdited ? 0 : at)))
                     .value_or(ProvenanceRange())
                     .start());
  cooked.Marshal(parsing.allCooked());
}
