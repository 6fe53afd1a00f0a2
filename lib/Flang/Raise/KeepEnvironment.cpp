//===- KeepEnvironment.cpp - Find where arithmetic must be strict ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rules are those of Fortran 2018, clause 17.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_KEEPENVIRONMENT
#include "spruce/Analysis/CallGraph.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Support/CodeBuilder.h"
#include "spruce/Support/Environment.h"

using namespace mlir;
using namespace spruce;
using arith::FastMathFlags;

/// Lowering takes the address of each named constant that a scope can access,
/// by whatever path, even if nothing uses it.
static bool namesEnvironment(fir::AddrOfOp address) {
  fir::RecordType type = getRecord(address.getType());
  return type && flang::isEnvironmentType(type);
}

/// Whether no code outside the module can run, apart from the runtime's.
static bool isWholeProgram(ModuleOp module) {
  bool hasMain = false;
  for (auto procedure : module.getOps<func::FuncOp>()) {
    if (procedure.isDeclaration() && !flang::isRuntimeRoutine(procedure))
      return false;
    hasMain |= flang::isMainProgram(procedure.getName());
  }
  return hasMain;
}

/// `roots`, and all that they may call.
static spruce::CallGraph::Reached
findCallees(ModuleOp module, SmallVector<Operation *, 0> roots) {
  SymbolTable symbols(module);
  spruce::CallGraph graph(module, symbols);
  auto reach = [&] {
    return graph.reach(roots, [](Operation *) { return false; });
  };
  auto callsIndirectly = [](Operation *code) {
    return llvm::any_of(collect<fir::CallOp>(code),
                        [](fir::CallOp call) { return !call.getCallee(); });
  };
  if (llvm::any_of(llvm::make_first_range(reach()), callsIndirectly))
    for (auto address : collect<fir::AddrOfOp>(module))
      if (auto procedure = symbols.lookup<func::FuncOp>(
              address.getSymbol().getLeafReference()))
        roots.push_back(procedure);
  return reach();
}

/// Keeps array statements from fusing, and loads from being reused, across a
/// use of the environment. Analyses take an unknown intrinsic to do anything.
static void addBarrier(fir::CallOp call) {
  if (!canHoldSweep(call))
    return;
  CodeBuilder builder(call);
  builder.make<LLVM::CallIntrinsicOp>(builder.getStringAttr("llvm.donothing"),
                                      ValueRange());
}

/// Whether `call` raises flags on behalf of no operation: those that a
/// procedure found as it began and gives back as it ends, or one for
/// IEEE_SET_FLAG.
static bool onlySetsFlags(fir::CallOp call) {
  using flang::Role, flang::RuntimeCall;
  if (!RuntimeCall(call).is(Role::RaiseFlags))
    return false;
  if (RuntimeCall(call.getArgs()[0].getDefiningOp()).is(Role::TestFlags))
    return true;
  auto branch = dyn_cast<fir::IfOp>(call->getParentOp());
  return branch &&
         llvm::any_of(branch.getElseRegion().getOps(), [](Operation &op) {
           return RuntimeCall(&op).is(Role::ClearFlags);
         });
}

/// feraiseexcept would halt the program, if halting is on for one of the flags.
/// So fesetexcept sets them, and `call` only those that glibc does not know.
static void setWithoutHalting(fir::CallOp call) {
  CodeBuilder builder(call);
  Value flags = call.getArgs()[0];
  Type type = flags.getType();
  auto ask = [&](StringRef name) {
    return builder
        .make<fir::CallOp>(builder.getRoutine(name, type, type), flags)
        .getResult(0);
  };
  ask("fesetexcept");
  call.setOperand(0, builder.make<arith::XOrIOp>(flags, ask("fetestexcept")));
}

/// <, <=, > and >= signal at a NaN (Table 17.1). The comparisons within MAX,
/// IEEE_QUIET_LT and other intrinsics do not, and their operands have other
/// uses.
static bool isSignaling(Operation *op) {
  using Real = arith::CmpFPredicate;
  auto comparison = dyn_cast<arith::CmpFOp>(op);
  return comparison && comparison.getLhs().hasOneUse() &&
         comparison.getRhs().hasOneUse() &&
         llvm::is_contained({Real::OLT, Real::OLE, Real::OGT, Real::OGE},
                            comparison.getPredicate());
}

static void makeStrict(func::FuncOp procedure) {
  markStrict(procedure);
  Builder builder(procedure);
  int64_t count = 0;
  procedure.walk([&](Operation *op) {
    // lib/LLVM/StrictArithmetic.cpp reads this flag as "signaling".
    if (auto real = dyn_cast<arith::ArithFastMathInterface>(op))
      op->setAttr(
          real.getFastMathAttrName(),
          builder.getAttr<arith::FastMathFlagsAttr>(
              isSignaling(op) ? FastMathFlags::arcp : FastMathFlags::none));
    // CSE would merge two operations that round in different modes, but leaves
    // those whose attributes differ.
    if (op->getNumResults() == 1 && op->getNumOperands() != 0 &&
        isa<FloatType, ComplexType>(op->getResult(0).getType()))
      op->setAttr("spruce.instance", builder.getI64IntegerAttr(count++));
  });
}

namespace {
struct KeepEnvironment : spruce::impl::KeepEnvironmentBase<KeepEnvironment> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    llvm::Triple target = fir::getTargetTriple(module);
    // A GPU has no flags or modes.
    if (target.isGPU())
      return;
    SetVector<Operation *> strict, accessing;
    for (auto procedure : module.getOps<func::FuncOp>()) {
      if (everywhere && !procedure.isDeclaration())
        strict.insert(procedure);
      for (Operation *op : collect<fir::CallOp, fir::AddrOfOp>(procedure)) {
        auto call = dyn_cast<fir::CallOp>(op);
        if (flang::RuntimeCall(op).has(flang::UsesEnvironment)) {
          strict.insert(procedure);
          addBarrier(call);
        } else if (call && target.isOSGlibc() && onlySetsFlags(call)) {
          addBarrier(call);
          setWithoutHalting(call);
        } else if (!call && namesEnvironment(cast<fir::AddrOfOp>(op))) {
          accessing.insert(procedure);
        }
      }
    }
    // A caller in another file may look at what these raise, unless the options
    // have given exceptional values up.
    if (!accessing.empty() && !isWholeProgram(module) &&
        !allowsFastMath(module, FastMathFlags::nnan | FastMathFlags::ninf))
      strict.insert_range(accessing);
    if (strict.empty())
      return markAllAnalysesPreserved();
    for (const auto &[symbol, path] : findCallees(module, strict.takeVector()))
      if (auto procedure = dyn_cast<func::FuncOp>(symbol);
          procedure && !procedure.isDeclaration())
        makeStrict(procedure);
    // The barriers are new effects.
    if (auto facts = getCachedAnalysis<ModuleFacts>())
      facts->get().invalidate();
  }
};
} // namespace
