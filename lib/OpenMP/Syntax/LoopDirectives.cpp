//===- LoopDirectives.cpp - Respell the directives on loops ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Outline.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace spruce;
using namespace spruce::openmp;

namespace {
/// One of the loops that a directive applies to.
struct Level {
  DoStatement loop;
  /// Whether it is all that the loop around it holds.
  bool isPerfect;
};
} // namespace

/// As many of the associated loops as there are. Where COLLAPSE is not a
/// literal, that is the whole nest.
static SmallVector<Level> getLevels(Outline &outline, Line line,
                                    Directive &directive) {
  size_t depth = 1;
  if (Clause *collapse = directive.find("collapse");
      collapse && StringRef(collapse->argument).getAsInteger(10, depth))
    depth = SIZE_MAX;
  SmallVector<Level> levels;
  std::optional<Line> outerEnd;
  for (Line next = outline.getNext(line); levels.size() < depth;) {
    Line first = next;
    while (outerEnd && next != *outerEnd && !Outline::getDo(next))
      next = outline.getNext(next);
    std::optional<Line> last = outline.findLoopEnd(next);
    std::optional<DoStatement> loop =
        last ? Outline::getDo(next) : std::nullopt;
    if (!last || !loop || loop->index.empty())
      break;
    bool endsTogether =
        !outerEnd || *last == *outerEnd ||
        (outline.getNext(*last) == *outerEnd &&
         (StringRef(Outline::getLetters(*outerEnd)).starts_with("enddo") ||
          Outline::getLetters(*outerEnd) == "continue"));
    levels.push_back({*loop, next == first && endsTogether});
    outerEnd = last;
    next = outline.getNext(next);
  }
  return levels;
}

static bool mentions(StringRef text, StringRef variable) {
  for (char before = 0; !text.empty(); text = text.substr(1)) {
    if (takeName(text) == variable && before != '%')
      return true;
    before = text.empty() ? '\0' : text.front();
  }
  return false;
}

/// Lowering joins only loops that are perfectly nested and have independent
/// bounds. The others run in sequence, within an iteration of those.
static void limitCollapse(Directive &directive, ArrayRef<Level> levels) {
  Clause *collapse = directive.find("collapse");
  Clause *ordered = directive.find("ordered");
  if (!collapse || collapse->argument != utostr(levels.size()) ||
      (ordered && !ordered->argument.empty()) || directive.find("linear"))
    return;
  const Level *firstLeft = find_if(levels, [&](const Level &level) {
    return !level.isPerfect ||
           std::any_of(levels.begin(), &level, [&](const Level &outer) {
             return mentions(level.loop.bounds, outer.loop.index);
           });
  });
  // ORDERED may run only once in an iteration.
  if (firstLeft == levels.end() || ordered)
    return;
  collapse->argument = itostr(firstLeft - levels.begin());
  bool isSimd = directive.getLeaves().back() == omp::OMPD_simd;
  for (const Level &level : make_range(firstLeft, levels.end()))
    if (!directive.lists(level.loop.index))
      directive.clauses.push_back(
          {isSimd ? "lastprivate" : "private", level.loop.index});
}

/// The parser lacks PARALLEL LOOP.
static void splitParallelLoop(Outline &outline, Line line,
                              Directive &directive) {
  std::optional<Line> last = outline.findEnd(line);
  if (!last)
    return;
  Directive loop;
  loop.id = omp::OMPD_loop;
  loop.clauses =
      directive.take({"bind", "collapse", "lastprivate", "order", "private"});
  if (outline.findEndDirective(line))
    outline.remove(*last);
  directive.id = omp::OMPD_parallel;
  outline.insertAfter(*last, line, directive.spellEnd());
  outline.insertAfter(line, line, loop.spell());
}

/// On LOOP the clause may list only indices, and those are LASTPRIVATE anyway.
/// With TARGET or TEAMS it does more, so the loop becomes one that has it.
static void respellLastprivate(Outline &outline, Line line,
                               Directive &directive, ArrayRef<Level> levels) {
  for (const Clause &clause : Directive(directive).take({"lastprivate"}))
    for (StringRef item : splitList(clause.argument))
      if (none_of(levels, [&](auto level) { return level.loop.index == item; }))
        return outline.refuse(line, "'" + item +
                                        "' in the LASTPRIVATE clause of LOOP "
                                        "is not the index of one of its loops");
  if (directive.id == omp::OMPD_loop) {
    directive.take({"lastprivate"});
    return;
  }
  if (std::optional<Line> last = outline.findEndDirective(line))
    outline.remove(*last);
  directive.take({"bind"});
  if (directive.id == omp::OMPD_target_parallel_loop)
    directive.id = omp::OMPD_target_parallel_do;
  else if (directive.id == omp::OMPD_teams_loop)
    directive.id = omp::OMPD_teams_distribute_parallel_do;
  else
    directive.id = omp::OMPD_target_teams_distribute_parallel_do;
}

/// Partial unrolling only makes the iterations larger. That shows only if a
/// clause counts them.
static void dropInnerUnroll(Outline &outline, Line line, Directive &directive) {
  Line next = outline.getNext(line);
  std::optional<Directive> inner =
      next == outline.end() ? std::nullopt : Outline::getDirective(next);
  if (!inner || inner->id != omp::OMPD_unroll)
    return;
  if (!inner->find("partial"))
    return outline.refuse(next, "UNROLL needs a PARTIAL clause to leave a loop "
                                "for another directive");
  if (directive.id == omp::OMPD_tile ||
      !Directive(directive).take({"ordered", "linear"}).empty())
    return outline.refuse(next, "UNROLL is not supported under TILE, or under "
                                "an ORDERED or a LINEAR clause");
  std::string factor = inner->find("partial")->argument;
  for (Clause &clause : directive.clauses) {
    bool hasChunk =
        (clause.name == "schedule" || clause.name == "dist_schedule") &&
        splitList(splitList(clause.argument + " ", ':').back()).size() == 2;
    if (!factor.empty() && (hasChunk || clause.name == "grainsize")) {
      size_t start = (hasChunk ? splitList(clause.argument)
                               : splitList(clause.argument, ':'))
                         .back()
                         .data() -
                     clause.argument.data();
      clause.argument = clause.argument.substr(0, start) + "(" +
                        clause.argument.substr(start) + ")*(" + factor + ")";
    }
  }
  if (std::optional<Line> last = outline.findEndDirective(next))
    outline.remove(*last);
  outline.remove(next);
}

void openmp::respellLoop(Outline &outline, Line line, Directive &directive) {
  if (directive.id == omp::OMPD_parallel_loop)
    return splitParallelLoop(outline, line, directive);
  if (any_of(directive.clauses, [](const Clause &clause) {
        return clause.argument.empty() &&
               is_contained({"schedule", "dist_schedule", "grainsize"},
                            clause.name);
      }))
    return;
  dropInnerUnroll(outline, line, directive);
  SmallVector<Level> levels = getLevels(outline, line, directive);
  if (directive.getLeaves().back() == omp::OMPD_loop &&
      directive.find("lastprivate") && !levels.empty())
    respellLastprivate(outline, line, directive, levels);
  limitCollapse(directive, levels);
}

/// Lowering has UNROLL only without clauses, but has its own directive.
void openmp::respellUnroll(Outline &outline, Line line, Directive &directive) {
  if (directive.clauses.size() != 1 ||
      !is_contained({"full", "partial"}, directive.clauses.front().name))
    return;
  Line next = outline.getNext(line);
  outline.unwrap(line);
  const std::string &factor = directive.clauses.front().argument;
  if (next != outline.end() && Outline::getDo(next) &&
      all_of(factor, isDigit) && (!factor.empty() || directive.find("full")))
    outline.insertAfter(line, line, "!dir$ unroll " + factor);
}
