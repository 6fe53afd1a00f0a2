//===- SpecializeCalls.cpp - Twins for constant arguments -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// LLVM cannot do this for Fortran, which passes constants by address. In the
// twin, short loops unroll, and the loops around them vectorize.

#define GEN_PASS_DEF_SPECIALIZECALLS
#include "Arguments.h"
#include "spruce/Calls/Passes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace spruce;

namespace {
/// The number of each argument that is fixed, and its value.
using Constants = SmallVector<std::pair<unsigned, int64_t>, 4>;

class Specializer {
public:
  explicit Specializer(ModuleOp module) : module(module), symbols(module) {}

  void run();

private:
  std::optional<int64_t> getConstant(Value argument);
  func::FuncOp getCallee(fir::CallOp call);
  bool isOnlyRead(Value address, unsigned depth);
  bool matters(Value value, int64_t constant, unsigned depth);
  func::FuncOp getTwin(func::FuncOp callee, const Constants &constants);
  void specialize(fir::CallOp call);

  ModuleOp module;
  SymbolTable symbols;
  SmallVector<fir::CallOp> open;
  /// The dummies of twins that are known to hold a constant.
  DenseMap<Value, int64_t> fixed;
  DenseMap<Operation *, size_t> growth;
  /// What `isOnlyRead` has found of dummies, and what one query of `matters`
  /// has seen.
  DenseMap<Value, bool> onlyRead;
  DenseSet<Value> seen;
};
} // namespace

std::optional<int64_t> Specializer::getConstant(Value argument) {
  auto type = dyn_cast<IntegerType>(fir::unwrapRefType(argument.getType()));
  if (!type || !type.isSignless() || type.getWidth() > 64)
    return std::nullopt;
  if (auto known = fixed.find(argument); known != fixed.end())
    return known->second;
  if (auto copy = argument.getDefiningOp<hlfir::AssociateOp>())
    return fir::getIntIfConstant(copy.getSource());
  return fir::getIntIfConstant(argument);
}

/// The procedure that `call` names, if its body is here and fits the call.
func::FuncOp Specializer::getCallee(fir::CallOp call) {
  SymbolRefAttr name = call.getCalleeAttr();
  auto callee =
      name ? symbols.lookup<func::FuncOp>(name.getRootReference()) : nullptr;
  return callee && !callee.isDeclaration() &&
                 llvm::equal(callee.getArgumentTypes(), call.getOperandTypes())
             ? callee
             : nullptr;
}

/// Old programs do change a dummy whose actual argument is a constant, and
/// expect to read back what they stored.
bool Specializer::isOnlyRead(Value address, unsigned depth) {
  if (auto [known, isNew] = onlyRead.try_emplace(address, false); !isNew)
    return known->second;
  bool result = llvm::all_of(address.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto declare = dyn_cast<hlfir::DeclareOp>(user)) {
      auto flags = declare.getFortranAttrs().value_or(
          fir::FortranVariableFlagsEnum::None);
      return !fir::isa_volatile_type(declare.getBase().getType()) &&
             (bitEnumContainsAny(flags,
                                 fir::FortranVariableFlagsEnum::intent_in) ||
              llvm::all_of(user->getResults(), [&](Value view) {
                return isOnlyRead(view, depth);
              }));
    }
    auto call = dyn_cast<fir::CallOp>(user);
    func::FuncOp callee = call ? getCallee(call) : nullptr;
    return isa<fir::LoadOp>(user) ||
           (callee && depth < tuning::maxConstantDepth &&
            isOnlyRead(callee.getArgument(use.getOperandNumber()), depth + 1));
  });
  return onlyRead[address] = result;
}

/// Whether knowing `value`, or what it is the address of, would make a loop
/// short or its step known.
bool Specializer::matters(Value value, int64_t constant, unsigned depth) {
  if (!seen.insert(value).second)
    return false;
  return llvm::any_of(value.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto nest = dyn_cast<NestOp>(user))
      return std::abs(constant) <= tuning::longestUnrolled ||
             llvm::is_contained(nest.getSteps(), value);
    if (isa<fir::ShapeOp, fir::ShapeShiftOp>(user))
      return std::abs(constant) <= tuning::longestUnrolled ||
             (user->getNumOperands() > (isa<fir::ShapeOp>(user) ? 1 : 2) &&
              value != user->getOperands().back());
    // A VALUE dummy starts as a copy.
    if (auto store = dyn_cast<fir::StoreOp>(user))
      return isa<BlockArgument>(value) &&
             matters(store.getMemref(), constant, depth);
    if (auto call = dyn_cast<fir::CallOp>(user)) {
      func::FuncOp callee = getCallee(call);
      return callee && depth < tuning::maxConstantDepth &&
             matters(callee.getArgument(use.getOperandNumber()), constant,
                     depth + 1);
    }
    return isa<hlfir::DeclareOp, fir::LoadOp, fir::ConvertOp, arith::AddIOp,
               arith::SubIOp, arith::MulIOp, arith::DivSIOp, arith::SelectOp,
               arith::MaxSIOp, hlfir::NoReassocOp>(user) &&
           matters(user->getResult(0), constant, depth);
  });
}

func::FuncOp Specializer::getTwin(func::FuncOp callee,
                                  const Constants &constants) {
  std::string name = callee.getName().str() + ".constant";
  for (auto [number, constant] : constants)
    name += llvm::formatv(".{0}.{1}{2}", number, constant < 0 ? "m" : "",
                          std::abs(constant));
  if (auto known = symbols.lookup<func::FuncOp>(name))
    return known;
  size_t size = countOperations(callee);
  if (!canHaveTwin(callee) || growth[callee] + size > tuning::maxTwinGrowth)
    return nullptr;
  growth[callee] += size;
  func::FuncOp twin = makeTwin(callee, name, symbols);
  // A twin gets no twins of its own, which bounds a recursion.
  growth[twin] = tuning::maxTwinGrowth;

  CodeBuilder builder(&twin.front().front());
  for (auto [number, constant] : constants) {
    Value argument = twin.getArgument(number);
    Value value =
        builder.integer(fir::unwrapRefType(argument.getType()), constant);
    if (argument.getType() == value.getType()) {
      argument.replaceAllUsesWith(value);
      continue;
    }
    Values views = {argument};
    while (!views.empty()) {
      Value view = views.pop_back_val();
      fixed[view] = constant;
      for (Operation *user : view.getUsers())
        if (isa<hlfir::DeclareOp>(user))
          llvm::append_range(views, user->getResults());
        else if (isa<fir::LoadOp>(user))
          user->getResult(0).replaceAllUsesWith(value);
    }
  }
  open.append(collect<fir::CallOp>(twin));
  return twin;
}

void Specializer::specialize(fir::CallOp call) {
  func::FuncOp callee = getCallee(call);
  if (!callee)
    return;
  Constants constants;
  for (auto [number, argument] : llvm::enumerate(call.getArgs())) {
    std::optional<int64_t> constant = getConstant(argument);
    Value dummy = callee.getArgument(number);
    seen.clear();
    if (constant && llvm::isInt<32>(*constant) &&
        matters(dummy, *constant, 0) &&
        (isa<IntegerType>(dummy.getType()) || isOnlyRead(dummy, 0)))
      constants.emplace_back(number, *constant);
  }
  func::FuncOp twin = constants.empty() ? nullptr : getTwin(callee, constants);
  if (!twin)
    return;
  call.setCalleeAttr(SymbolRefAttr::get(twin));
  tellDecision(call.getLoc(),
               "call goes to a version for its constant arguments");
}

void Specializer::run() {
  open = collect<fir::CallOp>(module);
  std::reverse(open.begin(), open.end());
  while (!open.empty())
    specialize(open.pop_back_val());
}

namespace {
struct SpecializeCalls : spruce::impl::SpecializeCallsBase<SpecializeCalls> {
  void runOnOperation() override {
    // Host and device must agree on the procedures that there are.
    if (!holds<omp::TargetOp>(getOperation()) &&
        !fir::getTargetTriple(getOperation()).isGPU())
      Specializer(getOperation()).run();
  }
};
} // namespace
