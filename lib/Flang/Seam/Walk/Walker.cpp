//===- Walker.cpp - A walk of a parse tree --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Walker.h"
#include "flang/Parser/parse-tree-visitor.h"

using namespace Fortran::parser;
using spruce::seam::Walker;

struct Walker::Visitor {
  // NOLINTBEGIN(readability-identifier-naming)
  template <typename Node>
  bool Pre(Node &node) {
    return !number<Node> || walker.enter(number<Node>, &node);
  }
  template <typename Node>
  bool Pre(Statement<Node> &node) {
    walker.statement = node.source;
    if (node.label && walker.onLabel)
      walker.onLabel(*node.label);
    return walker.enter(number<Statement<Node>>, &node);
  }
  template <typename Node>
  void Post(Node &node) {
    if (number<Node>)
      walker.leave(number<Node>, &node);
  }
  // NOLINTEND(readability-identifier-naming)

  Walker &walker;
};

bool Walker::enter(size_t type, const void *node) {
  if (type < actions.size())
    for (const auto &action : actions[type].before)
      if (!action(const_cast<void *>(node)))
        return false;
  return true;
}

void Walker::leave(size_t type, const void *node) {
  if (type < actions.size())
    for (const auto &action : actions[type].after)
      action(const_cast<void *>(node));
}

template <typename Node>
void Walker::walk(Node &node) {
  Visitor visitor{*this};
  Walk(node, visitor);
}

template void Walker::walk(ActionStmt &);
template void Walker::walk(Block &);
template void Walker::walk(DataRef &);
template void Walker::walk(Designator &);
template void Walker::walk(DoConstruct &);
template void Walker::walk(ExecutionPartConstruct &);
template void Walker::walk(Expr &);
template void Walker::walk(InternalSubprogramPart &);
template void Walker::walk(LoopControl &);
template void Walker::walk(Program &);
template void Walker::walk(Selector &);
template void Walker::walk(SpecificationPart &);
template void Walker::walk(Variable &);
