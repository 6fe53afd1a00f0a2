//===- Reductions.cpp - REDUCTION clauses on a GPU ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A value of four or eight bytes is combined in a tree within a team, and by an
// atomic operation among teams. For any other, threads and teams take turns.
//
//===----------------------------------------------------------------------===//

#include "GPU.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce::openmp;
using gpu::Reduction;
using gpu::Reductions;

static Reductions describe(ModuleBuilder &builder, Operation *construct) {
  Reductions reductions;
  auto clauses = cast<omp::BlockArgOpenMPOpInterface>(construct);
  auto names = construct->getAttrOfType<ArrayAttr>("reduction_syms");
  auto byReference =
      construct->getAttrOfType<DenseBoolArrayAttr>("reduction_byref");
  for (auto [i, variable] : llvm::enumerate(clauses.getReductionVars()))
    reductions.push_back({builder.symbols.lookup<omp::DeclareReductionOp>(
                              cast<SymbolRefAttr>(names[i]).getRootReference()),
                          variable, Value(), byReference && byReference[i]});
  return reductions;
}

static bool isWord(ModuleBuilder &builder, Reduction reduction) {
  Type type = reduction.recipe.getType();
  return !reduction.isByReference && fir::isa_trivial(type) &&
         !fir::isa_complex(type) &&
         llvm::is_contained({4, 8}, builder.getSize(type));
}

bool gpu::reducesOnlyWords(ModuleBuilder &builder, Operation *construct) {
  return llvm::all_of(describe(builder, construct), [&](Reduction reduction) {
    return isWord(builder, reduction);
  });
}

static SmallVector<Value> follow(ModuleBuilder &builder, Location loc,
                                 Region &step, ValueRange arguments) {
  if (step.empty())
    return {};
  Region code;
  IRMapping mapping;
  step.cloneInto(&code, mapping);
  return inlineRegion(builder, loc, code, arguments);
}

Reductions gpu::startReductions(ModuleBuilder &builder, Operation *construct) {
  Location loc = construct->getLoc();
  auto clauses = cast<omp::BlockArgOpenMPOpInterface>(construct);
  Reductions reductions = describe(builder, construct);
  for (auto [reduction, parameter] :
       llvm::zip(reductions, clauses.getReductionBlockArgs())) {
    omp::DeclareReductionOp recipe = reduction.recipe;
    if (reduction.isByReference) {
      SmallVector<Value> arguments = {reduction.original};
      arguments.append(follow(builder, loc, recipe.getAllocRegion(), {}));
      reduction.copy =
          follow(builder, loc, recipe.getInitializerRegion(), arguments)
              .front();
    } else {
      Value mold = fir::LoadOp::create(builder, loc, reduction.original);
      reduction.copy = builder.createTemporary(loc, mold.getType());
      fir::StoreOp::create(
          builder, loc,
          follow(builder, loc, recipe.getInitializerRegion(), mold).front(),
          reduction.copy);
    }
    Value(parameter).replaceAllUsesWith(
        builder.createConvert(loc, parameter.getType(), reduction.copy));
  }
  construct->getRegion(0).front().eraseArguments(
      clauses.getReductionBlockArgsStart(), reductions.size());
  llvm::TypeSwitch<Operation *>(construct)
      .Case<omp::ParallelOp, omp::SectionsOp, omp::TeamsOp, omp::WsloopOp>(
          [](auto op) {
            op.getReductionVarsMutable().clear();
            op.removeReductionSymsAttr();
            op.removeReductionByrefAttr();
          });
  return reductions;
}

/// Between a word's own type and the 64 bits that runtime/gpu passes around.
static Value toBits(ModuleBuilder &builder, Location loc, Value value) {
  Type integer = builder.getIntegerType(8 * builder.getSize(value.getType()));
  value = isa<FloatType>(value.getType())
              ? arith::BitcastOp::create(builder, loc, integer, value)
              : builder.createConvert(loc, integer, value);
  return builder.createConvert(loc, builder.getI64Type(), value);
}

static Value fromBits(ModuleBuilder &builder, Location loc, Type type,
                      Value bits) {
  bits = builder.createConvert(
      loc, builder.getIntegerType(8 * builder.getSize(type)), bits);
  return isa<FloatType>(type)
             ? arith::BitcastOp::create(builder, loc, type, bits)
             : builder.createConvert(loc, type, bits);
}

static Value getCombiner(ModuleBuilder &builder, Location loc,
                         omp::DeclareReductionOp recipe) {
  std::string name = ("__spruce_combine_" + recipe.getSymName()).str();
  auto function = builder.symbols.lookup<func::FuncOp>(name);
  if (!function) {
    OpBuilder::InsertionGuard guard(builder);
    Type i64 = builder.getI64Type();
    function = builder.addFunction(loc, name, {});
    function.setType(builder.getFunctionType({i64, i64}, i64));
    builder.setInsertionPointToStart(function.addEntryBlock());
    SmallVector<Value> operands;
    for (Value bits : function.getArguments())
      operands.push_back(fromBits(builder, loc, recipe.getType(), bits));
    Value result =
        follow(builder, loc, recipe.getReductionRegion(), operands).front();
    func::ReturnOp::create(builder, loc, toBits(builder, loc, result));
  }
  return builder.addressOf(loc, function);
}

/// Combines the copy into the original, with no regard for other threads.
static void combine(ModuleBuilder &builder, Location loc, Reduction reduction) {
  Region &combiner = reduction.recipe.getReductionRegion();
  if (reduction.isByReference) {
    follow(builder, loc, combiner, {reduction.original, reduction.copy});
    return;
  }
  Value operands[] = {fir::LoadOp::create(builder, loc, reduction.original),
                      fir::LoadOp::create(builder, loc, reduction.copy)};
  fir::StoreOp::create(builder, loc,
                       follow(builder, loc, combiner, operands).front(),
                       reduction.original);
}

static void cleanUp(ModuleBuilder &builder, Location loc, Reduction reduction) {
  follow(builder, loc, reduction.recipe.getCleanupRegion(), reduction.copy);
}

void gpu::combineThreads(const Team &team, Location loc,
                         const Reductions &reductions) {
  ModuleBuilder &builder = team.builder;
  for (Reduction reduction : reductions) {
    if (isWord(builder, reduction)) {
      Value own = fir::LoadOp::create(builder, loc, reduction.copy);
      Value all = builder.call(loc, "__spruce_gpu_reduce",
                               {team.isPlain(loc), toBits(builder, loc, own),
                                getCombiner(builder, loc, reduction.recipe)},
                               builder.getI64Type());
      fir::StoreOp::create(builder, loc,
                           fromBits(builder, loc, own.getType(), all),
                           reduction.copy);
      team.onFirstThread(loc, [&] { combine(builder, loc, reduction); });
      continue;
    }
    Type i32 = builder.getI32Type();
    // The original's value may be another thread's work.
    team.wait(loc);
    Value turn = enterLoop(
        builder, loc, builder.createIntegerConstant(loc, i32, 0),
        team.getSize(loc), builder.createIntegerConstant(loc, i32, 1));
    team.onThread(loc, turn, [&] { combine(builder, loc, reduction); });
    team.wait(loc);
    builder.setInsertionPointAfter(turn.getParentBlock()->getParentOp());
    cleanUp(builder, loc, reduction);
  }
}

/// The hardware's own operation, if the combiner is just that.
static std::optional<LLVM::AtomicBinOp>
getAtomicOperation(omp::DeclareReductionOp recipe) {
  Block &body = recipe.getReductionRegion().front();
  Operation *op = body.back().getOperand(0).getDefiningOp();
  if (!op || !llvm::equal(op->getOperands(), body.getArguments()))
    return std::nullopt;
  if (isa<arith::AddFOp>(op))
    return LLVM::AtomicBinOp::fadd;
  if (isa<arith::AddIOp>(op))
    return LLVM::AtomicBinOp::add;
  return std::nullopt;
}

static void combineAtomically(ModuleBuilder &builder, Location loc,
                              Reduction reduction) {
  Value part = fir::LoadOp::create(builder, loc, reduction.copy);
  Value address = builder.toAddress(loc, reduction.original);
  if (auto operation = getAtomicOperation(reduction.recipe))
    LLVM::AtomicRMWOp::create(
        builder, loc, *operation,
        builder.createConvert(loc, builder.getType<LLVM::LLVMPointerType>(),
                              address),
        part, LLVM::AtomicOrdering::monotonic);
  else
    builder.call(loc, "__spruce_gpu_combine",
                 {address, builder.getInt(loc, builder.getSize(part.getType())),
                  toBits(builder, loc, part),
                  getCombiner(builder, loc, reduction.recipe)});
}

/// Whether `variable` is the kernel's own copy of a scalar. Nothing reads that
/// after TEAMS, and atomic operations cannot reach it.
static bool isDiscarded(Value variable) {
  if (auto declare = variable.getDefiningOp<hlfir::DeclareOp>())
    variable = declare.getMemref();
  auto parameter = dyn_cast<BlockArgument>(variable);
  auto region =
      dyn_cast<func::FuncOp>(variable.getParentBlock()->getParentOp());
  return parameter && region && !isDescriptorAddress(variable.getType()) &&
         region.getArgAttr(parameter.getArgNumber(), gpu::copiedAttribute);
}

void gpu::combineTeams(const Team &team, Location loc,
                       const Reductions &reductions) {
  ModuleBuilder &builder = team.builder;
  for (Reduction reduction : reductions) {
    if (isDiscarded(reduction.original))
      continue;
    if (!isWord(builder, reduction)) {
      underLock(builder, loc, "reduction",
                [&] { combine(builder, loc, reduction); });
      cleanUp(builder, loc, reduction);
    } else if (team.mode == Mode::Generic) {
      combineAtomically(builder, loc, reduction);
    } else {
      // Outside a parallel region, only the hardware tells threads apart.
      Team(builder, Mode::Plain).onFirstThread(loc, [&] {
        combineAtomically(builder, loc, reduction);
      });
    }
  }
}
