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

#include "../Regions/Arguments.h"
#include "GPU.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

static bool isWord(CodeBuilder &builder, Reduction reduction) {
  Type type = reduction.recipe.getType();
  return !reduction.isByReference && fir::isa_trivial(type) &&
         !fir::isa_complex(type) &&
         llvm::is_contained({4, 8}, getSize(builder, type));
}

bool gpu::reducesOnlyWords(CodeBuilder &builder, Operation *construct) {
  return llvm::all_of(
      getReductions(builder, construct),
      [&](Reduction reduction) { return isWord(builder, reduction); });
}

/// runtime/gpu passes every value around as 64 bits.
static Value toWideBits(CodeBuilder &builder, Value value) {
  return builder.toWord(toBits(builder, value));
}

static Value fromWideBits(CodeBuilder &builder, Type type, Value bits) {
  bits =
      builder.convert(builder.getIntegerType(8 * getSize(builder, type)), bits);
  return isa<FloatType>(type) ? builder.make<arith::BitcastOp>(type, bits)
                              : builder.convert(type, bits);
}

static Value getCombiner(CodeBuilder &builder, omp::DeclareReductionOp recipe) {
  std::string name = ("__spruce_combine_" + recipe.getSymName()).str();
  auto function = builder.symbols->lookup<func::FuncOp>(name);
  if (!function) {
    CodeBuilder::Detour detour(builder);
    Type i64 = builder.getI64Type();
    function = builder.enterFunction(name, {i64, i64}, i64);
    Values operands;
    for (Value bits : function.getArguments())
      operands.push_back(fromWideBits(builder, recipe.getType(), bits));
    Value result =
        followRecipe(builder, recipe.getReductionRegion(), operands)[0];
    function.front().back().setOperands(toWideBits(builder, result));
  }
  return builder.addressOf(function);
}

void gpu::combineThreads(const Team &team, const Reductions &reductions) {
  CodeBuilder &builder = team.builder;
  for (Reduction reduction : reductions) {
    if (isWord(builder, reduction)) {
      Value own = builder.load(reduction.copy);
      Value all = builder.call("__spruce_gpu_reduce",
                               {team.isPlain(), toWideBits(builder, own),
                                getCombiner(builder, reduction.recipe)},
                               builder.getI64Type());
      builder.store(fromWideBits(builder, own.getType(), all), reduction.copy);
      team.onFirstThread([&] { combineCopy(builder, reduction); });
      continue;
    }
    Type i32 = builder.getI32Type();
    // The original's value may be another thread's work.
    team.wait();
    Value turn = enterLoop(builder, builder.integer(i32, 0), team.getSize(),
                           builder.integer(i32, 1));
    team.onThread(turn, [&] { combineCopy(builder, reduction); });
    team.wait();
    builder.setInsertionPointAfter(turn.getParentBlock()->getParentOp());
    destroyCopy(builder, reduction);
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

static void combineAtomically(CodeBuilder &builder, Reduction reduction) {
  Value part = builder.load(reduction.copy);
  Value address = builder.toAddress(reduction.original);
  if (auto operation = getAtomicOperation(reduction.recipe))
    builder.make<LLVM::AtomicRMWOp>(
        *operation,
        builder.convert(builder.getType<LLVM::LLVMPointerType>(), address),
        part, LLVM::AtomicOrdering::monotonic);
  else
    builder.call("__spruce_gpu_combine",
                 {address, builder.word(getSize(builder, part.getType())),
                  toWideBits(builder, part),
                  getCombiner(builder, reduction.recipe)});
}

/// Whether `variable` is the kernel's own copy of a scalar. Nothing reads that
/// after TEAMS, and atomic operations cannot reach it.
static bool isDiscarded(Value variable) {
  if (auto declare = variable.getDefiningOp<hlfir::DeclareOp>())
    variable = declare.getMemref();
  auto parameter = dyn_cast<BlockArgument>(variable);
  auto region =
      dyn_cast<func::FuncOp>(variable.getParentBlock()->getParentOp());
  return parameter && region && !fir::isBoxAddress(variable.getType()) &&
         region.getArgAttr(parameter.getArgNumber(), copiedAttribute);
}

void gpu::combineTeams(const Team &team, const Reductions &reductions) {
  CodeBuilder &builder = team.builder;
  for (Reduction reduction : reductions) {
    if (isDiscarded(reduction.original))
      continue;
    if (!isWord(builder, reduction)) {
      underLock(builder, "reduction", [&] { combineCopy(builder, reduction); });
      destroyCopy(builder, reduction);
    } else if (team.mode == Mode::Generic) {
      combineAtomically(builder, reduction);
    } else {
      // Outside a parallel region, only the hardware tells threads apart.
      Team{builder, Mode::Plain}.onFirstThread(
          [&] { combineAtomically(builder, reduction); });
    }
  }
}
