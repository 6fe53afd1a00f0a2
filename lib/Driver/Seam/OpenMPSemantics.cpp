//===- OpenMPSemantics.cpp - Between name resolution and the checks -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//
// The linker sends the front end's call of RewriteParseTree here.
//
//===----------------------------------------------------------------------===//

#include "flang/Parser/parse-tree-visitor.h"
#include "flang/Support/Flags.h"
#include "spruce/Driver/Offload.h"

namespace Fortran::semantics {
class SemanticsContext;
} // namespace Fortran::semantics

using namespace Fortran::parser;
using Fortran::semantics::SemanticsContext;

namespace {
/// OpenMP 5.2 deprecates the reduction with `-`, and the front end then refuses
/// it. It has always meant the same as `+`, unless a program declares its own.
struct MinusFinder {
  using Operator = DefinedOperator::IntrinsicOperator;

  static Operator *getMinus(OmpReductionIdentifier &identifier) {
    auto *defined = std::get_if<DefinedOperator>(&identifier.u);
    auto *intrinsic = defined ? std::get_if<Operator>(&defined->u) : nullptr;
    return intrinsic && *intrinsic == Operator::Subtract ? intrinsic : nullptr;
  }

  // NOLINTBEGIN(readability-identifier-naming)
  template <typename Node>
  bool Pre(Node &) {
    return true;
  }
  template <typename Node>
  void Post(Node &) {}

  bool Pre(Expr &) { return false; }
  void Post(OmpReductionIdentifier &identifier) {
    if (Operator *minus = getMinus(identifier))
      uses.push_back(minus);
  }
  void Post(OmpReductionSpecifier &declaration) {
    if (getMinus(std::get<OmpReductionIdentifier>(declaration.t)))
      isDeclared = true;
  }
  // NOLINTEND(readability-identifier-naming)

  std::vector<Operator *> uses;
  bool isDeclared = false;
};
} // namespace

using Rewrite = bool(SemanticsContext &, Program &);
Rewrite flangsRewrite asm("__real_" SPRUCE_REWRITE);
Rewrite adaptedRewrite asm("__wrap_" SPRUCE_REWRITE);

bool adaptedRewrite(SemanticsContext &context, Program &program) {
  if (spruce::getOpenMPJob().isEnabled) {
    // This makes lowering accept PRIVATE and FIRSTPRIVATE on TARGET. Set any
    // earlier, it makes strings and some mapped scalars FIRSTPRIVATE.
    enableDelayedPrivatizationStaging = true;
    MinusFinder finder;
    Walk(program, finder);
    if (!finder.isDeclared)
      for (MinusFinder::Operator *minus : finder.uses)
        *minus = MinusFinder::Operator::Add;
  }
  return flangsRewrite(context, program);
}
