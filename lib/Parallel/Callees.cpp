//===- Callees.cpp - Procedures that several threads may run at once ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Callees.h"
#include "Footprints.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Support/Environment.h"
#include "spruce/Support/Parallelism.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::parallel;

static bool isReentrantRoutine(fir::CallOp call) {
  flang::RuntimeCall routine(call);
  // Those of runtime/Embedded lock what state they have. Others do I/O.
  if (StringRef name = call.getCalleeAttr().getLeafReference(); !routine)
    return name.starts_with("__spruce_") &&
           !name.starts_with("__spruce_intrinsic_");
  using flang::Role;
  return routine.has(flang::OnlyReads) ||
         llvm::is_contained({Role::Allocate, Role::AllocateSource,
                             Role::SetBounds, Role::Deallocate, Role::Assign,
                             Role::Initialize, Role::Destroy, Role::Abort},
                            routine.getRole());
}

bool Callees::isReentrant(fir::CallOp call) {
  func::FuncOp callee = facts.getCallee(call);
  if (callee && isInStrictProcedure(callee))
    return false;
  if (facts.isPureCall(call))
    return true;
  if (facts.callsRuntime(call))
    return isReentrantRoutine(call);
  if (!callee || callee.isDeclaration())
    return false;
  // A recursion finds this entry, and so is taken not to be.
  if (auto [known, isNew] = reentrant.try_emplace(callee, false); !isNew)
    return known->second;
  bool answer = !holds(callee, [&](Operation *op) {
    auto inner = dyn_cast<fir::CallOp>(op);
    return inner ? !isReentrant(inner)
                 : isConstruct(op) ||
                       isa<CheckOp, fir::DispatchOp, LLVM::CallOp>(op);
  });
  return reentrant[callee] = answer;
}

bool Callees::mayWrite(func::FuncOp callee, unsigned number) {
  Value dummy = callee.getArgument(number);
  if (auto [known, isNew] = written.try_emplace(dummy, true); !isNew)
    return known->second;
  MemoryAnalysis analysis(facts);
  Root root = analysis.getAccess(dummy).root;
  // Under another name, it would be a target, or an internal procedure's.
  for (Operation *user : dummy.getUsers())
    if (auto declare = dyn_cast<hlfir::DeclareOp>(user))
      root = analysis.getAccess(declare.getBase()).root;
  bool answer =
      llvm::any_of(analysis.getAccesses(callee.getBody()), [&](Access access) {
        if (movesStack(access.op))
          return false;
        refine(access, analysis);
        return access.isWrite && mayShareStorage(access.root, root);
      });
  return written[dummy] = answer;
}

static void narrowTo(Access &access, Value variable, MemoryAnalysis &analysis) {
  Access exact = analysis.getAccess(variable);
  access.root = exact.root;
  access.path = exact.path;
}

/// The scalar string whose bytes `address` is among, if any.
static Value findString(Value address) {
  while (address && !isa_and_nonnull<hlfir::DesignateOp, hlfir::DeclareOp>(
                        address.getDefiningOp()))
    address = getViewed(address);
  return address && hlfir::Entity(address).isScalar() &&
                 hlfir::Entity(address).isCharacter()
             ? address
             : nullptr;
}

void Callees::refine(Access &access, MemoryAnalysis &analysis) {
  if (access.op->hasAttr(marks::withinString))
    if (Value string = findString(access.address))
      narrowTo(access, string, analysis);
  auto call = dyn_cast<fir::CallOp>(access.op);
  func::FuncOp callee = call ? facts.getCallee(call) : nullptr;
  if (callee && facts.callsRuntime(call) && facts.isPureCall(call))
    if (Value string = findString(access.address))
      narrowTo(access, string, analysis);
  if (!access.address || !callee || facts.callsRuntime(call) ||
      callee.getNumArguments() != call.getNumOperands())
    return;
  // Only an element that meets an array or a string stands for more than itself
  // (Fortran 2018, 15.5.2.11).
  Value actual = stripConversions(access.address);
  if (auto data = actual.getDefiningOp<fir::BoxAddrOp>())
    actual = data.getVal();
  bool isExact =
      actual.getDefiningOp<hlfir::DesignateOp>() &&
      (hlfir::Entity(actual).isArray() ||
       (!callee.isDeclaration() &&
        fir::isa_trivial(fir::unwrapRefType(access.address.getType()))));
  bool isWrite = callee.isDeclaration();
  for (auto [number, argument] : llvm::enumerate(call.getOperands()))
    if (argument == access.address && !callee.isDeclaration()) {
      isWrite |= access.isWrite && mayWrite(callee, number);
      isExact &= argument.getType() == callee.getArgumentTypes()[number];
    }
  access.isWrite &= isWrite;
  if (isExact)
    narrowTo(access, actual, analysis);
}
