//===- Respelling.h - Directives that the front end lacks -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_OPENMP_RESPELLING_H
#define SPRUCE_OPENMP_RESPELLING_H

#include "llvm/ADT/StringRef.h"

#include <list>
#include <string>
#include <vector>

namespace spruce::openmp {

/// A statement or a directive, as the prescanner leaves it: on one line, in
/// lower case, without comments, and in fixed form without blanks.
struct SourceLine {
  /// With the semicolon or the new line that ends it. Empty once it is removed.
  std::string text;
  /// Where it starts in the source, or else the directive that it stands for.
  const char *origin;
  bool isEdited = false;
};

struct SourceMessage {
  const char *origin;
  std::string text;
  bool isError;
};

struct Respelling {
  std::list<SourceLine> lines;
  std::vector<SourceMessage> messages;
};

/// Puts the directives that the front end lacks in terms of those that it has.
Respelling respellDirectives(llvm::StringRef source);

} // namespace spruce::openmp

#endif // SPRUCE_OPENMP_RESPELLING_H
