//===- KeepOnDevice.cpp - The host's use of data that may be on a device --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A procedure is a keeper if it may launch a kernel, itself or through its
// calls. A keeper announces each access of its own, and may return to another
// keeper with data still on the device. All other code gets its data back
// first. A symbol for each keeper lets other files know it.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_KEEPONDEVICE
#include "../OpenMP/Regions/Symbols.h"
#include "Footprints.h"
#include "Kernels.h"
#include "Regions.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Parallel/Passes.h"
#include "spruce/Runtime/Residence.h"
#include "spruce/Support/TripPreview.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::parallel;
using runtime::HostUse;

static constexpr StringLiteral keeperPrefix = "__spruce_keeps_";

using Procedures = llvm::SetVector<Operation *>;

/// The procedure of the program's that `op` calls by name, if any.
static func::FuncOp getUserCallee(Operation *op, const ModuleFacts &facts) {
  auto call = dyn_cast<fir::CallOp>(op);
  func::FuncOp callee = call ? facts.getCallee(call) : nullptr;
  return callee && !flang::isRuntimeRoutine(callee) &&
                 !callee.getName().starts_with("__spruce_")
             ? callee
             : nullptr;
}

/// A procedure of another file may be a keeper there, unless it is a leaf with
/// no loops. LLVM must not inline a copy that is none.
static void dropBorrowedKeepers(ModuleOp module, const ModuleFacts &facts) {
  for (auto procedure : module.getOps<func::FuncOp>())
    if (isBorrowed(procedure) && holds(procedure, [&](Operation *op) {
          return isa<fir::DoLoopOp>(op) || getUserCallee(op, facts);
        })) {
      procedure.eraseBody();
      procedure.setPrivate();
      procedure->removeAttr("llvm.linkage");
    }
}

static Procedures findKeepers(ModuleOp module, const ModuleFacts &facts) {
  Procedures keepers;
  DenseMap<Operation *, SmallVector<Operation *>> callers;
  for (auto procedure : module.getOps<func::FuncOp>()) {
    // Nothing needs the data that a main program leaves.
    if (!ParallelRequest::at(procedure) || procedure.getName() == "main")
      continue;
    procedure.walk([&](Operation *op) {
      func::FuncOp callee = getUserCallee(op, facts);
      if (op->hasAttr(launchAttribute) || (callee && callee.isDeclaration()))
        keepers.insert(procedure);
      else if (callee)
        callers[callee].push_back(procedure);
    });
  }
  for (size_t next = 0; next < keepers.size(); ++next)
    keepers.insert_range(callers[keepers[next]]);
  return keepers;
}

namespace {
/// What the host uses in one operation.
struct Uses {
  llvm::MapVector<Value, HostUse> data;
  /// Set if that is not all.
  std::optional<HostUse> everything;

  void add(Value value, HostUse use) {
    HostUse &known = value ? data.try_emplace(value, use).first->second
                           : everything.emplace(everything.value_or(use));
    known = std::max(known, use);
  }
};

class Keeper {
public:
  Keeper(CodeBuilder &builder, func::FuncOp procedure,
         const Procedures &keepers, const ModuleFacts &facts)
      : builder(builder), procedure(procedure), keepers(keepers), facts(facts),
        analysis(facts) {}

  void run();

private:
  bool callsKeeper(Operation *op) const;
  bool mayLaunch(Operation *op) const {
    return op->hasAttr(launchAttribute) || callsKeeper(op);
  }
  bool escapes(Value address, Value storage);
  bool mayBeOnDevice(const Access &access) const;
  SmallVector<Access, 0> getAccesses(Operation *op);
  void announce(Operation *op);
  void announce(Value value, HostUse use);
  void announceCall(Operation *op);
  void endLifetimes(Operation *from, Operation *end);
  void visit(Block &block);

  CodeBuilder &builder;
  func::FuncOp procedure;
  const Procedures &keepers;
  const ModuleFacts &facts;
  MemoryAnalysis analysis;
  /// The stack variables that a kernel may get, here or in a callee, and those
  /// of them whose ends are known.
  llvm::SetVector<Value> exposed;
  DenseSet<Operation *> ended;
  /// The storage that the kernels of this procedure get.
  DenseSet<Value> operands;
};
} // namespace

bool Keeper::callsKeeper(Operation *op) const {
  func::FuncOp callee = getUserCallee(op, facts);
  return callee && (callee.isDeclaration() || keepers.contains(callee));
}

/// Whether a kernel may come to get the storage at `address`.
bool Keeper::escapes(Value address, Value storage) {
  bool isOut = false;
  for (OpOperand &use : address.getUses()) {
    Operation *user = use.getOwner();
    if (user->hasAttr(launchAttribute) && isa<fir::CallOp>(user))
      operands.insert(storage);
    if (user->getNumResults() != 0 && getViewed(user->getResult(0)) == address)
      for (Value view : user->getResults())
        isOut |= locatesData(view.getType()) && escapes(view, storage);
    else
      isOut |= mayLaunch(user) || user->hasTrait<OpTrait::IsTerminator>() ||
               isa<arith::SelectOp, fir::InsertValueOp, hlfir::CopyInOp,
                   fir::PackArrayOp>(user) ||
               (isa<fir::ConvertOp, fir::StoreOp>(user) &&
                use.getOperandNumber() == 0);
  }
  auto variable = address.getDefiningOp<fir::FortranVariableOpInterface>();
  return isOut || (variable && variable.isTarget());
}

static bool isDirect(const Access &access) {
  return isa<fir::LoadOp, fir::StoreOp, fir::CopyOp, fir::FreeMemOp,
             fir::SaveResultOp>(access.op);
}

/// Whether `access` stays in the storage of its root. A descriptor there, or a
/// record, may lead anywhere.
static bool staysInRoot(const Access &access) {
  return access.root.allocation && !access.root.isInAllocation &&
         (isDirect(access) || isSelfContained(fir::unwrapRefType(
                                  access.root.allocation.getType())));
}

bool Keeper::mayBeOnDevice(const Access &access) const {
  const Root &root = access.root;
  if (access.isDescriptor || root.isConstant ||
      (root.allocation && isa_and_nonnull<fir::ZeroOp, fir::AbsentOp>(
                              root.allocation.getDefiningOp())))
    return false;
  // A kernel gets a scalar by value, but a dummy may be an element of an array.
  if (root.kind == Root::Kind::Global && !root.bytes) {
    fir::GlobalOp global =
        facts.getGlobal(StringAttr::getFromOpaquePointer(root.storage));
    return !global || !fir::isa_trivial(global.getType());
  }
  if (access.address &&
      isa<fir::BoxProcType>(fir::unwrapRefType(access.address.getType())))
    return false;
  if (access.address && fir::isBoxAddress(access.address.getType()) &&
      (isDirect(access) || isa<hlfir::CopyInOp>(access.op)))
    return false;
  return !staysInRoot(access) ||
         !root.allocation.getDefiningOp<fir::AllocaOp>() ||
         exposed.contains(root.allocation);
}

/// The accesses of `op` alone. Those of input and output, and of the routines
/// that work on no object of the compiler's, are to their arguments.
SmallVector<Access, 0> Keeper::getAccesses(Operation *op) {
  flang::RuntimeCall routine(op);
  auto call = dyn_cast<fir::CallOp>(op);
  if (op->hasAttr(launchAttribute) || movesStack(op) ||
      isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(op) ||
      (call && facts.getCallee(call) &&
       facts.getCallee(call).getName() == "__spruce_hand_over"))
    return {};
  if (isa<hlfir::CopyOutOp, fir::UnpackArrayOp>(op) || isConstruct(op))
    return {{{Root::Kind::Unknown}, {}, {}, op, /*isWrite=*/true}};
  if (!(routine.has(flang::DoesIO) || routine.has(flang::Unlisted)) ||
      routine.has(flang::FollowsItems))
    return op->getNumRegions() == 0 ? analysis.getAccesses(op)
                                    : SmallVector<Access, 0>();
  SmallVector<Access, 0> accesses;
  for (Value argument : op->getOperands())
    if (locatesData(stripConversions(argument).getType()) &&
        !flang::RuntimeCall(argument.getDefiningOp())) {
      Access &access = accesses.emplace_back(analysis.getAccess(argument));
      access.op = op;
      access.isWrite = !routine.is(flang::Role::Output);
    }
  return accesses;
}

/// The bounded data, or the descriptor's address, that `access` stays within
/// and that `isKnown` accepts. Null if there is none. A descriptor serves only
/// if it is used at once.
static Value findUsed(const Access &access, bool isAtOnce,
                      function_ref<bool(Value)> isKnown) {
  Value address = access.address;
  if (!address)
    return nullptr;
  if (!isDirect(access)) {
    address = stripConversions(address);
    // Whatever gets a record may follow its pointers and allocations.
    if (!isSelfContained(fir::getFortranElementType(address.getType())))
      return nullptr;
    if (fir::isBoxAddress(address.getType()))
      return isAtOnce ? address : nullptr;
  }
  bool asSequence = !isDirect(access) && !isa<hlfir::AssignOp>(access.op) &&
                    !flang::RuntimeCall(access.op).has(flang::DoesIO);
  Value used = findBounded(address, asSequence);
  while (used && !isKnown(used))
    used = findBounded(getViewed(used), asSequence);
  return used;
}

void Keeper::announce(Value value, HostUse use) {
  Value how = builder.word(static_cast<int64_t>(use));
  if (!value)
    builder.callOpaque("__spruce_host_uses_all", how);
  else if (fir::isBoxAddress(value.getType()))
    builder.callOpaque("__spruce_host_uses_described", {value, how});
  else
    builder.callRoutine("__spruce_host_uses",
                        {describeData(builder, value), how});
}

/// Announces, ahead of `op`, all that it and the operations in it use.
void Keeper::announce(Operation *op) {
  Uses uses;
  LoopVariation variation(op, analysis);
  for (Operation *inner : collect<Operation *>(op))
    for (const Access &access : getAccesses(inner)) {
      if (!mayBeOnDevice(access) ||
          (staysInRoot(access) && isDefinedIn(access.root.allocation, op)))
        continue;
      Value used = findUsed(access, inner == op, [&](Value value) {
        return variation.get(value).canHoist();
      });
      HostUse use = access.isWrite ? HostUse::Write : HostUse::Read;
      if (isa<fir::FreeMemOp>(op) && used)
        use = HostUse::Free;
      uses.add(used ? variation.getRepresentative(used) : used, use);
    }
  builder.moveTo(op);
  if (uses.everything)
    announce(nullptr, *uses.everything);
  TripPreview ahead(builder, variation);
  for (auto [value, use] : uses.data)
    if (!uses.everything || *uses.everything < use)
      announce(ahead.get(value), use);
}

void Keeper::announceCall(Operation *op) {
  func::FuncOp callee = getUserCallee(op, facts);
  builder.moveTo(op);
  Value isKeeper = builder.boolean(true);
  if (callee.isDeclaration())
    isKeeper = builder.isNotNull(openmp::addressOfOptional(
        builder, (keeperPrefix + callee.getName()).str()));
  builder.callOpaque(
      "__spruce_before_call",
      builder.make<arith::ExtUIOp>(builder.getI64Type(), isKeeper).getResult());
}

/// Forgets, before `end`, the stack variables from `first` to there. The device
/// would else write them back into what takes their place.
void Keeper::endLifetimes(Operation *first, Operation *end) {
  builder.moveTo(end);
  for (Operation *op = first; op && op != end; op = op->getNextNode())
    if (isa<fir::AllocaOp>(op) && exposed.contains(op->getResult(0))) {
      announce(op->getResult(0), HostUse::Free);
      ended.insert(op);
    }
}

void Keeper::visit(Block &block) {
  SmallVector<Operation *> ops =
      llvm::to_vector(llvm::make_pointer_range(block));
  for (Operation *op : ops) {
    if (callsKeeper(op)) {
      announceCall(op);
    } else if (isa<fir::AllocaOp, fir::AllocMemOp>(op)) {
      builder.moveTo(op->getNextNode());
      Value storage = op->getResult(0);
      if (operands.contains(storage) ||
          (isa<fir::AllocMemOp>(op) && op->getNumOperands() != 0 &&
           findBounded(storage)))
        announce(storage, HostUse::Allocate);
    } else if (isa<LLVM::StackRestoreOp>(op)) {
      if (Operation *save = op->getOperand(0).getDefiningOp();
          save && save->getBlock() == &block)
        endLifetimes(save, op);
    } else if (op->hasTrait<OpTrait::IsTerminator>()) {
      if (runsInPlace(op->getParentOp()))
        endLifetimes(&block.front(), op);
    } else if (op->getNumRegions() != 0 && !isConstruct(op) && !isRegion(op) &&
               (isa<fir::IfOp>(op) || holds(op, [&](Operation *inner) {
                  return mayLaunch(inner);
                }))) {
      for (Region &region : op->getRegions())
        for (Block &inner : region)
          visit(inner);
    } else {
      announce(op);
    }
  }
}

void Keeper::run() {
  for (Operation *op : collect<fir::AllocaOp, fir::AllocMemOp>(procedure)) {
    Value storage = op->getResult(0);
    if (!travelsByValue(storage) && findBounded(storage) &&
        escapes(storage, storage) && isa<fir::AllocaOp>(op) &&
        !op->getParentOfType<omp::OutlineableOpenMPOpInterface>())
      exposed.insert(storage);
  }
  for (Block &block : procedure.getBody())
    visit(block);

  Block &entry = procedure.front();
  bool hasStrays = llvm::any_of(exposed, [&](Value slot) {
    return slot.getParentBlock() != &entry &&
           !ended.contains(slot.getDefiningOp());
  });
  builder.moveTo(&entry.front());
  Value isForKeeper =
      builder.callOpaque("__spruce_enter_keeper", {}, builder.getI64Type());
  for (Operation *op : collect<Operation *>(procedure)) {
    // Where the end of a variable is not known, nothing is kept past a branch.
    builder.moveTo(op);
    bool isLeft = isa<LLVM::StackRestoreOp>(op) &&
                  op->getOperand(0).getParentBlock() != op->getBlock();
    if ((isLeft && !exposed.empty()) ||
        (hasStrays &&
         (isa<BranchOpInterface, func::ReturnOp, scf::YieldOp>(op))))
      announce(nullptr, HostUse::Write);
    if (!isa<func::ReturnOp>(op))
      continue;
    endLifetimes(&entry.front(), op);
    if (!flang::isMainProgram(procedure.getName()))
      builder.callOpaque("__spruce_leave_keeper", isForKeeper);
  }
}

namespace {
struct KeepOnDevice : spruce::impl::KeepOnDeviceBase<KeepOnDevice> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto &facts = getAnalysis<ModuleFacts>();
    auto builder = CodeBuilder::forModule(module);
    dropBorrowedKeepers(module, facts);
    Procedures keepers = findKeepers(module, facts);
    for (Operation *op : keepers) {
      auto keeper = cast<func::FuncOp>(op);
      Keeper(builder, keeper, keepers, facts).run();
      if (keeper->hasAttr("llvm.linkage"))
        continue;
      builder.loc = keeper.getLoc();
      builder.makeSymbol<LLVM::GlobalOp>(
          builder.getI64Type(), /*isConstant=*/true, LLVM::Linkage::External,
          (keeperPrefix + keeper.getName()).str(),
          builder.getI64IntegerAttr(0));
    }
    // The runtime keeps the addresses of arguments, and writes to them later.
    for (auto procedure : module.getOps<func::FuncOp>())
      if (keepers.contains(procedure) ||
          (procedure.isDeclaration() && !flang::isRuntimeRoutine(procedure)))
        for (auto [number, type] :
             llvm::enumerate(procedure.getArgumentTypes()))
          if (locatesData(type))
            procedure.setArgAttr(number, fir::getTargetAttrName(),
                                 builder.getUnitAttr());
    facts.invalidate();
  }
};
} // namespace
