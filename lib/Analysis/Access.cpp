//===- Access.cpp - Which memory an operation touches ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/Access.h"
#include "spruce/Flang/Conventions/Names.h"

using namespace spruce;

bool Root::isUserVariable() const { return name && flang::isMangled(name); }

unsigned Access::getVariation() const {
  unsigned varies = 0;
  for (const PathStep &step : path)
    for (const Subscript &subscript : step.subscripts)
      varies |= subscript.position ? subscript.position->getVariation()
                                   : variesFreely;
  return varies;
}

void Access::forgetSubscripts() {
  for (PathStep &step : path)
    llvm::fill(step.subscripts, Subscript());
}

bool Access::hasSamePlaceAs(const Access &other) const {
  return root.view && root.view == other.root.view && path == other.path &&
         !(getVariation() & variesFreely);
}

std::string Access::describe() const {
  if (!address)
    return "what a called procedure can reach";
  if (!root.isUserVariable())
    return "an operand";
  return "'" + flang::getSourceName(root.name) + "'";
}

/// The half of `mayShareStorage` that asks what `a` can stand for.
static bool canStandFor(const Root &a, const Root &b) {
  switch (a.kind) {
  case Root::Kind::Unknown:
    return true;
  case Root::Kind::Pointee:
    return b.isTarget;
  case Root::Kind::AnyGlobal:
    return b.kind == Root::Kind::Global || b.kind == a.kind;
  case Root::Kind::AnyCaptured:
    // One of them may be a TARGET dummy of the host.
    return b.isCaptured || (b.isTarget && b.kind != Root::Kind::Local);
  case Root::Kind::Host:
    if (a.isEquivalenced && b.isEquivalenced)
      return true;
    // It may be a dummy argument of the host.
    [[fallthrough]];
  case Root::Kind::Dummy:
    // Only with TARGET may an argument change under another name
    // (Fortran 2018, 15.5.2.13).
    return a.isTarget && b.isTarget && b.kind != Root::Kind::Local;
  case Root::Kind::Local:
  case Root::Kind::Global:
    return false;
  }
  llvm_unreachable("unknown kind of root");
}

bool spruce::mayShareStorage(const Root &a, const Root &b) {
  if (a.isConstant || b.isConstant)
    return false;
  if (!a.storage || a.storage != b.storage)
    return canStandFor(a, b) || canStandFor(b, a);
  return !a.bytes || !b.bytes ||
         (a.bytes->first < b.bytes->second && b.bytes->first < a.bytes->second);
}

static bool isBelow(const std::optional<LinearForm> &low,
                    const std::optional<LinearForm> &high) {
  return low && high && (*high - *low).getIfConstant().value_or(0) > 0;
}

static bool areApart(const Subscript &a, const Subscript &b) {
  auto precedes = [](const Subscript &low, const Subscript &high) {
    return isBelow(low.position, high.position) ||
           isBelow(low.position, high.least) ||
           isBelow(low.greatest, high.position) ||
           isBelow(low.greatest, high.least);
  };
  return precedes(a, b) || precedes(b, a);
}

/// Whether `data` lies behind a descriptor that `descriptor` may touch.
static bool liesBehind(const Access &data, const Access &descriptor) {
  if (!descriptor.isDescriptor)
    return false;
  size_t depth = descriptor.path.size();
  return data.isIntrinsicData ||
         (data.root.view && data.root.view == descriptor.root.view &&
          data.path.size() > depth &&
          data.path[depth].kind == PathStep::Kind::Allocation);
}

bool spruce::mayOverlap(const Access &a, const Access &b) {
  if (!mayShareStorage(a.root, b.root) || liesBehind(a, b) || liesBehind(b, a))
    return false;
  if (!a.root.view || a.root.view != b.root.view)
    return true;
  // In a loop, a(i) and a(i + 1) do meet.
  auto isFixed = [](const std::optional<LinearForm> &form) {
    return !form || !form->getVariation();
  };
  for (auto [aStep, bStep] : llvm::zip(a.path, b.path)) {
    if (aStep.kind != bStep.kind ||
        aStep.subscripts.size() != bStep.subscripts.size())
      return true;
    if (aStep.selector != bStep.selector)
      return false;
    for (auto [x, y] : llvm::zip(aStep.subscripts, bStep.subscripts))
      if (isFixed(x.position) && isFixed(x.least) && isFixed(x.greatest) &&
          areApart(x, y))
        return false;
  }
  return true;
}

bool spruce::mayConflict(llvm::ArrayRef<Access> a, llvm::ArrayRef<Access> b) {
  return llvm::any_of(a, [&](const Access &x) {
    return llvm::any_of(b, [&](const Access &y) {
      return (x.isWrite || y.isWrite) && mayOverlap(x, y);
    });
  });
}
