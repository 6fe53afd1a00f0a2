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

using namespace mlir;
using namespace spruce::openmp;

static bool isWord(ModuleBuilder &builder, Reduction reduction) {
  Type type = reduction.recipe.getType();
  return !reduction.isByReference && fir::isa_trivial(type) &&
         !fir::isa_complex(type) &&
         llvm::is_contained({4, 8}, builder.getSize(type));
}

bool gpu::reducesOnlyWords(ModuleBuilder &builder, Operation *construct) {
  return llvm::all_of(
      getReductions(builder, construct),
      [&](Reduction reduction) { return isWord(builder, reduction); });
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
        followRecipe(builder, loc, recipe.getReductionRegion(), operands)
            .front();
    func::ReturnOp::create(builder, loc, toBits(builder, loc, result));
  }
  return builder.addressOf(loc, function);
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
      team.onFirstThread(loc, [&] { combineCopy(builder, loc, reduction); });
      continue;
    }
    Type i32 = builder.getI32Type();
    // The original's value may be another thread's work.
    team.wait(loc);
    Value turn = enterLoop(
        builder, loc, builder.createIntegerConstant(loc, i32, 0),
        team.getSize(loc), builder.createIntegerConstant(loc, i32, 1));
    team.onThread(loc, turn, [&] { combineCopy(builder, loc, reduction); });
    team.wait(loc);
    builder.setInsertionPointAfter(turn.getParentBlock()->getParentOp());
    destroyCopy(builder, loc, reduction);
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
                [&] { combineCopy(builder, loc, reduction); });
      destroyCopy(builder, loc, reduction);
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
