//===- DeviceDirectives.cpp - Respell the clauses of device constructs ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Outline.h"
#include "spruce/OpenMP/Selectors.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace spruce;
using namespace spruce::openmp;

namespace {
/// An item of USES_ALLOCATORS that is not predefined.
struct Allocator {
  std::string name, space = "__spruce_space", traits = "__spruce_no_traits";
};
} // namespace

static bool isPredefined(StringRef allocator) {
  return allocator.starts_with("omp_") && allocator.ends_with("_mem_alloc");
}

static SmallVector<Allocator> getOwnAllocators(ArrayRef<Clause> clauses) {
  SmallVector<Allocator> allocators;
  for (const Clause &clause : clauses)
    for (StringRef group : splitList(clause.argument, ';')) {
      Texts parts = splitList(group, ':');
      Allocator modified;
      for (StringRef modifier : splitList(parts.size() == 2 ? parts[0] : "")) {
        auto [keyword, value] = splitCall(modifier);
        (keyword == "memspace" ? modified.space : modified.traits) = value;
      }
      for (StringRef item : splitList(parts.empty() ? "" : parts.back()))
        if (auto [name, traits] = splitCall(item); !isPredefined(name))
          allocators.push_back(
              {name.str(), modified.space,
               traits.empty() ? modified.traits : traits.str()});
    }
  return allocators;
}

/// A predefined allocator needs nothing. The host makes any other, since the
/// CPU device shares its library, and must wait for the region to destroy it.
void openmp::respellUsesAllocators(Outline &outline, Line line,
                                   Directive &directive) {
  std::optional<Line> last = outline.findEnd(line);
  SmallVector<Allocator> allocators =
      getOwnAllocators(directive.take({"uses_allocators"}));
  if (!last || allocators.empty() || !getDevices().hasRuntime)
    return;
  if (any_of(getDevices().offload,
             [](const Device &device) { return device.triple.isGPU(); }))
    return outline.refuse(line, "on a GPU, USES_ALLOCATORS supports only the "
                                "predefined allocators");
  outline.openBlock(line, line,
                    "use omp_lib,only:__spruce_init=>omp_init_allocator,"
                    "__spruce_destroy=>omp_destroy_allocator,"
                    "__spruce_handle=>omp_allocator_handle_kind,"
                    "__spruce_space=>omp_default_mem_space,"
                    "__spruce_trait=>omp_alloctrait\n"
                    "intrinsic size\n"
                    "type(__spruce_trait)::__spruce_no_traits(0)");
  for (const Allocator &allocator : allocators)
    outline.insertBefore(line, line,
                         "integer(__spruce_handle)::" + allocator.name);
  outline.insertAfter(*last, line, "end block");
  for (const auto &[name, space, traits] : allocators) {
    outline.insertBefore(line, line,
                         name + "=__spruce_init(" + space + ",size(" + traits +
                             ")," + traits + ")");
    outline.insertAfter(*last, line, "call __spruce_destroy(" + name + ")");
    directive.clauses.push_back({"firstprivate", name});
  }
  directive.take({"nowait"});
}

/// Whether a list item has a stride, or is a component of a section.
static bool isStrided(StringRef item) {
  Texts parts = splitList(item, '%');
  for (const StringRef &part : parts)
    for (StringRef subscript : splitList(splitCall(part).second))
      if (size_t fields = splitList(subscript, ':').size();
          fields == 3 || (fields == 2 && &part != &parts.back()))
        return true;
  return false;
}

/// Lowering takes no such section, but does take a name for one, whose
/// descriptor then has the strides.
static void nameSections(Outline &outline, Line line, Directive &directive) {
  SmallVector<std::string> associations;
  for (Clause &clause : directive.clauses) {
    Texts parts = splitList(clause.argument, ':');
    if ((clause.name != "to" && clause.name != "from") || parts.empty())
      continue;
    SmallVector<std::string> items;
    for (StringRef item : splitList(parts.back())) {
      items.push_back(item.str());
      if (!isStrided(item))
        continue;
      items.back() = "__spruce_section_" + utostr(associations.size());
      associations.push_back((items.back() + "=>" + item).str());
    }
    if (!associations.empty())
      clause.argument = (parts.size() > 1 ? parts.front().str() + ":" : "") +
                        join(items, ",");
  }
  if (associations.empty())
    return;
  outline.insertBefore(line, line,
                       "associate(" + join(associations, ",") + ")");
  outline.insertAfter(line, line, "end associate");
}

void openmp::respellMotion(Outline &outline, Line line, Directive &directive) {
  // A clause with iterators gets a directive for each of their values. Those
  // follow the other maps when data enters, so that they can attach.
  Directive shared = directive;
  SmallVector<Clause> moves = shared.take({"to", "from", "map"});
  Directive rest = shared;
  SmallVector<std::pair<std::string, Directive>, 1> repeated;
  for (Clause &clause : moves) {
    std::string iterators = clause.takeIterators();
    (iterators.empty() ? rest : repeated.emplace_back(iterators, shared).second)
        .clauses.push_back(clause);
  }
  if (repeated.empty())
    return nameSections(outline, line, directive);

  Line place = std::next(line);
  bool hasRest = rest.clauses.size() > shared.clauses.size();
  bool isExit = directive.id == omp::OMPD_target_exit_data;
  if (hasRest && !isExit)
    outline.insertBefore(place, line, rest.spell());
  for (auto &[iterators, one] : repeated)
    outline.insertBefore(place, line, iterate(iterators, one.spell()));
  if (hasRest && isExit)
    outline.insertBefore(place, line, rest.spell());
  outline.remove(line);
}
