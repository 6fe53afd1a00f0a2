//===- Dependences.cpp - Dependences that are known only at run time ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering takes only a fixed list of variables. Statements ahead of the
// directive give the rest to runtime/Embedded/Dependences.cpp.
//
//===----------------------------------------------------------------------===//

#include "Outline.h"
#include "spruce/OpenMP/Selectors.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace spruce;
using namespace spruce::openmp;

/// libomp's flags for a dependence, as a literal. Empty for an unknown `type`.
static std::string getFlags(StringRef type, StringRef item = "") {
  StringRef flags = StringSwitch<StringRef>(type)
                        .Case("in", "1_8")
                        .Cases({"out", "inout"}, "3_8")
                        .Case("mutexinoutset", "4_8")
                        .Case("inoutset", "8_8")
                        .Default("");
  if (item == "omp_all_memory")
    flags = flags == "3_8" ? "128_8" : "";
  return flags.str();
}

static std::string getAddress(StringRef item) {
  return item == "omp_all_memory" ? "0_8" : ("loc(" + item + ")").str();
}

/// A BLOCK that calls a routine, whose two arguments are words.
static std::string callRoutine(StringRef name, const Twine &first,
                               const Twine &second) {
  return (blockStart + "intrinsic loc\ninterface\nsubroutine __spruce_" + name +
          "(a,b) bind(c)\ninteger(8),value::a,b\nend subroutine\n"
          "end interface\ncall __spruce_" +
          name + "(" + first + "," + second + ")\nend block\n")
      .str();
}

void openmp::respellDepobj(Outline &outline, Line line, Directive &directive) {
  const std::string &object = directive.argument;
  Clause clause =
      directive.clauses.size() == 1 ? directive.clauses.front() : Clause();
  Texts parts = splitList(clause.argument, ':');
  std::string flags =
      parts.empty() ? "" : getFlags(parts.front(), parts.back());
  std::string statements;
  if (clause.name == "depend" && parts.size() == 2 && !flags.empty() &&
      splitList(parts[1]).size() == 1)
    statements = (blockStart +
                  "intrinsic loc\ninterface\ninteger(8) function "
                  "__spruce_make_depend_object(a,b) bind(c)\n"
                  "integer(8),value::a,b\nend function\nend interface\n" +
                  object + "=__spruce_make_depend_object(" +
                  getAddress(parts[1]) + "," + flags + ")\nend block")
                     .str();
  else if (clause.name == "update" && !flags.empty())
    statements = callRoutine("update_depend_object", object, flags);
  else if (clause.name == "destroy")
    statements = callRoutine("update_depend_object", object, "0_8");
  if (statements.empty() || object.empty())
    outline.refuse(line, "DEPOBJ takes an object and one clause: DEPEND with a "
                         "type and one item, UPDATE with a type, or DESTROY");
  else if (getDevices().hasRuntime)
    outline.insertAfter(line, line, statements);
  outline.remove(line);
}

void openmp::respellDependences(Outline &outline, Line line,
                                Directive &directive) {
  std::optional<Line> last = outline.findEnd(line);
  // TASKWAIT has become a task, whose END follows.
  if (std::optional<Directive> written = Outline::getDirective(line);
      written && written->id == omp::OMPD_taskwait)
    last = std::next(line);
  if (!last)
    return;
  std::string statements;
  erase_if(directive.clauses, [&](Clause clause) {
    std::string iterators = clause.takeIterators();
    Texts parts = splitList(clause.argument, ':');
    if (clause.name != "depend" || parts.size() != 2 ||
        (iterators.empty() && parts[0] != "depobj" &&
         !is_contained(splitList(parts[1]), "omp_all_memory")))
      return false;
    std::string calls;
    for (StringRef item : splitList(parts[1])) {
      std::string flags = getFlags(parts[0], item);
      if (parts[0] == "depobj")
        calls += callRoutine("list_depend_object", item, "0_8");
      else if (!flags.empty())
        calls += callRoutine("list_dependence", getAddress(item), flags);
      else
        outline.refuse(line, "'" + item + "' cannot have the type '" +
                                 parts[0] + "' in a DEPEND clause");
    }
    statements += iterators.empty() ? calls : iterate(iterators, calls) + "\n";
    return true;
  });
  if (statements.empty() || !getDevices().hasRuntime)
    return;
  // Without a clause, compiled code would not ask for dependences at all.
  directive.clauses.push_back({"depend", "in:__spruce_anchor"});
  outline.openBlock(line, line, "integer __spruce_anchor\n" + statements);
  outline.insertAfter(*last, line, "end block");
}
