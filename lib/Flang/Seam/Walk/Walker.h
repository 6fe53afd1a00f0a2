//===- Walker.h - A walk of a parse tree ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each visitor class of a parse tree takes most of a minute to compile. This
// one is compiled once, and is given its actions at run time.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_WALK_WALKER_H
#define SPRUCE_WALK_WALKER_H

#include "flang/Parser/parse-tree.h"
#include "llvm/ADT/SmallVector.h"

#include <functional>

namespace spruce::seam {

class Walker {
public:
  /// Calls `action` on each Node before its parts. If that returns false, the
  /// parts are skipped, and so are the actions that follow them.
  template <typename Node, typename Action>
  void before(Action action) {
    getActions<Node>().before.push_back([action](void *node) {
      if constexpr (std::is_void_v<std::invoke_result_t<Action, Node &>>)
        return action(*static_cast<Node *>(node)), true;
      else
        return action(*static_cast<Node *>(node));
    });
  }
  template <typename Node, typename Action>
  void after(Action action) {
    getActions<Node>().after.push_back(
        [action](void *node) { action(*static_cast<Node *>(node)); });
  }
  /// Keeps in `depth` how many of these nodes enclose the one being visited.
  template <typename... Nodes>
  void countNesting(int &depth) {
    (before<Nodes>([&depth](Nodes &) { ++depth; }), ...);
    (after<Nodes>([&depth](Nodes &) { --depth; }), ...);
  }
  template <typename... Nodes>
  void skip() {
    (before<Nodes>([](Nodes &) { return false; }), ...);
  }

  /// Walker.cpp lists the nodes that a walk can start from.
  template <typename Node>
  void walk(Node &node);

  /// Called as each statement that has a label starts.
  std::function<void(Fortran::parser::Label)> onLabel;
  /// The statement that the walk has last entered.
  Fortran::parser::CharBlock statement;

private:
  struct Visitor;
  struct Actions {
    llvm::SmallVector<std::function<bool(void *)>, 0> before;
    llvm::SmallVector<std::function<void(void *)>, 0> after;
  };

  /// A type of node gets its number when some walker first has an action on it.
  template <typename Node>
  static inline size_t number = 0;
  static inline size_t lastNumber = 0;

  template <typename Node>
  Actions &getActions() {
    if (!number<Node>)
      number<Node> = ++lastNumber;
    actions.resize(lastNumber + 1);
    return actions[number<Node>];
  }
  bool enter(size_t type, const void *node);
  void leave(size_t type, const void *node);

  std::vector<Actions> actions;
};

} // namespace spruce::seam

#endif // SPRUCE_WALK_WALKER_H
