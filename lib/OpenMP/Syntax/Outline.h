//===- Outline.h - The lines of a file, and its constructs ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_SYNTAX_OUTLINE_H
#define SPRUCE_LIB_OPENMP_SYNTAX_OUTLINE_H

#include "Directive.h"
#include "spruce/OpenMP/Respelling.h"
#include "llvm/ADT/Twine.h"

namespace spruce::openmp {

using Line = std::list<SourceLine>::iterator;

struct DoStatement {
  /// The label of the last statement, or zero.
  unsigned label = 0;
  /// These are empty unless the loop counts.
  std::string index, bounds;
};

/// Finds where constructs end, and edits lines. It checks nothing: where the
/// source is ill-formed it finds nothing, and the parser will say why.
class Outline {
public:
  explicit Outline(llvm::StringRef source);

  Line begin() { return result.lines.begin(); }
  Line end() { return result.lines.end(); }
  /// The next line that is a statement or an OpenMP directive.
  Line getNext(Line line);

  static std::optional<Directive> getDirective(Line line);
  static std::optional<DoStatement> getDo(Line line);
  /// A statement without its label and its blanks.
  static std::string getLetters(Line line);
  static unsigned getLabel(Line line);

  /// The last line of the DO or BLOCK construct that starts at `first`.
  std::optional<Line> findLoopEnd(Line first);
  std::optional<Line> findBlockEnd(Line first);
  /// The last line of a directive's construct, which may be `first` itself.
  std::optional<Line> findEnd(Line first);
  /// That line, if it is the END directive.
  std::optional<Line> findEndDirective(Line first);

  /// `text` may have several lines. They stand for the directive at `origin`.
  void insertBefore(Line place, Line origin, const llvm::Twine &text);
  void insertAfter(Line place, Line origin, const llvm::Twine &text) {
    insertBefore(std::next(place), origin, text);
  }
  /// Starts a BLOCK construct, with these specifications.
  void openBlock(Line place, Line origin, const llvm::Twine &specifications);
  void replace(Line line, const llvm::Twine &text);
  void remove(Line line);
  /// Removes a directive, and its END directive if it has one.
  void unwrap(Line first);

  void refuse(Line line, const llvm::Twine &text) {
    result.messages.push_back({line->origin, text.str(), /*isError=*/true});
  }

  Respelling result;
};

// Each of these respells one kind of directive, at `line`. What it puts after
// that line is respelled in its turn.

/// `around` has the leaves of the enclosing constructs, from the outermost.
void expandMetadirective(Outline &outline, Line line, Directive &directive,
                         llvm::ArrayRef<llvm::omp::Directive> around);
void respellLoop(Outline &outline, Line line, Directive &directive);
void respellUnroll(Outline &outline, Line line, Directive &directive);
void respellUsesAllocators(Outline &outline, Line line, Directive &directive);
void respellMotion(Outline &outline, Line line, Directive &directive);
void respellDepobj(Outline &outline, Line line, Directive &directive);
void respellDependences(Outline &outline, Line line, Directive &directive);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_SYNTAX_OUTLINE_H
