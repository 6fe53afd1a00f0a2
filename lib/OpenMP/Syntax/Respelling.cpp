//===- Respelling.cpp - Directives that the front end lacks ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The parser lacks some directives, and others need a copy of their code, which
// a parse tree cannot give. So this works on the text, before it is parsed.
//
//===----------------------------------------------------------------------===//

#include "Outline.h"
#include "spruce/OpenMP/Selectors.h"

using namespace llvm;
using namespace spruce;
using namespace spruce::openmp;

namespace {
class Respeller {
public:
  explicit Respeller(StringRef source) : outline(source) {}
  Respelling run();

private:
  void respell(Line line, Directive &directive);
  void respellError(Line line, Directive &directive);
  void respellOrderedSimd(Line line, Directive &directive);
  void respellTarget(Line line, Directive &directive);

  struct Construct {
    Line first, last;
    omp::Directive id;
  };
  Outline outline;
  /// The constructs around the line, from the outermost.
  SmallVector<Construct> open;
};
} // namespace

void Respeller::respellError(Line line, Directive &directive) {
  auto is = [&](StringRef name, StringRef value) {
    Clause *clause = directive.find(name);
    return clause && clause->argument == value;
  };
  Clause *message = directive.find("message");
  std::string text = message ? message->argument : "";
  bool isFatal = !is("severity", "warning");
  outline.remove(line);
  if (!is("at", "execution"))
    outline.result.messages.push_back(
        {line->origin, "ERROR directive" + (message ? ": " + text : ""),
         isFatal});
  else if (getDevices().hasRuntime && isFatal)
    outline.replace(line, "error stop 'OpenMP ERROR directive'" +
                              (message ? "//': '//(" + text + ")" : ""));
  else if (getDevices().hasRuntime)
    outline.replace(line, "write(0,'(a)')'Warning: OpenMP ERROR directive'" +
                              (message ? "//': '//(" + text + ")" : ""));
}

/// The lanes of a SIMD loop keep their order if it has only one.
void Respeller::respellOrderedSimd(Line line, Directive &directive) {
  if (std::optional<Directive> loop =
          open.empty() ? std::nullopt
                       : Outline::getDirective(open.back().first);
      loop && loop->getLeaves().back() == omp::OMPD_simd) {
    loop->take({"safelen", "simdlen"});
    loop->clauses.push_back({"safelen", "1"});
    outline.replace(open.back().first, loop->spell());
  }
  if (!directive.find("threads"))
    outline.unwrap(line);
  directive.take({"simd"});
}

void Respeller::respellTarget(Line line, Directive &directive) {
  // The front end takes this NOWAIT only at the start.
  std::optional<Line> last = outline.findEndDirective(line);
  if (std::optional<Directive> end =
          last ? Outline::getDirective(*last) : std::nullopt;
      last && end && !end->take({"nowait"}).empty()) {
    directive.clauses.push_back({"nowait", ""});
    outline.replace(*last, end->spell());
  }
  if (directive.find("uses_allocators"))
    respellUsesAllocators(outline, line, directive);
  for (Clause clause : directive.clauses)
    if (clause.name == "map" && !clause.takeIterators().empty())
      outline.refuse(line, "ITERATOR in a MAP clause is supported only on "
                           "TARGET ENTER DATA and TARGET EXIT DATA");
  Clause *device = directive.find("device");
  Texts parts = splitList(device ? StringRef(device->argument) : "", ':');
  if (parts.size() != 2 || parts.front() != "ancestor")
    return;
  if (!getDevices().offload.empty())
    outline.refuse(line, "DEVICE(ANCESTOR: 1) is not supported with an offload "
                         "target: a device cannot run a region on the host");
  directive.take({"device"});
}

void Respeller::respell(Line line, Directive &directive) {
  if (directive.getLeaves().front() == omp::OMPD_target ||
      directive.id == omp::OMPD_target_data)
    respellTarget(line, directive);
  if (directive.takesLoop() && directive.id != omp::OMPD_unroll)
    return respellLoop(outline, line, directive);

  switch (directive.id) {
  case omp::OMPD_metadirective: {
    SmallVector<omp::Directive> around;
    for (const Construct &construct : open)
      append_range(around, omp::getLeafConstructsOrSelf(construct.id));
    return expandMetadirective(outline, line, directive, around);
  }
  case omp::OMPD_target_update:
  case omp::OMPD_target_enter_data:
  case omp::OMPD_target_exit_data:
    return respellMotion(outline, line, directive);
  case omp::OMPD_unroll:
    return respellUnroll(outline, line, directive);
  case omp::OMPD_error:
    return respellError(line, directive);
  case omp::OMPD_ordered:
    if (directive.find("simd"))
      respellOrderedSimd(line, directive);
    return;
  // Every flush is sequentially consistent.
  case omp::OMPD_flush:
    directive.take({"acq_rel", "acquire", "release", "seq_cst"});
    return;
  // OpenMP defines this as an empty task, which is included without NOWAIT.
  case omp::OMPD_taskwait:
    if (!directive.find("depend"))
      return;
    directive.id = omp::OMPD_task;
    if (directive.take({"nowait"}).empty())
      directive.clauses.push_back({"if", ".false."});
    directive.clauses.push_back({"default", "shared"});
    return outline.insertAfter(line, line, directive.spellEnd());
  case omp::OMPD_depobj:
    return respellDepobj(outline, line, directive);
  case omp::OMPD_dispatch:
  case omp::OMPD_groupprivate:
  case omp::OMPD_interop:
    if (getDevices().hasRuntime)
      outline.refuse(
          line, "the " + omp::getOpenMPDirectiveName(directive.id).upper() +
                    " directive is not supported");
    return;
  // The rest are hints.
  case omp::OMPD_task:
    directive.take({"affinity"});
    return;
  case omp::OMPD_assume:
    return outline.unwrap(line);
  case omp::OMPD_assumes:
  case omp::OMPD_nothing:
    return outline.remove(line);
  default:
    return;
  }
}

Respelling Respeller::run() {
  for (Line line = outline.begin(); line != outline.end(); ++line) {
    if (std::optional<Directive> directive = Outline::getDirective(line);
        directive && !directive->isEnd) {
      std::string text = line->text, spelling = directive->spell();
      respell(line, *directive);
      if (!line->text.empty() && directive->find("depend"))
        respellDependences(outline, line, *directive);
      if (line->text == text && directive->spell() != spelling)
        outline.replace(line, directive->spell());
      if (directive->id != omp::OMPD_metadirective)
        open.push_back(
            {line, outline.findEnd(line).value_or(line), directive->id});
    }
    while (!open.empty() && open.back().last == line)
      open.pop_back();
  }
  return std::move(outline.result);
}

Respelling openmp::respellDirectives(StringRef source) {
  return Respeller(source).run();
}
