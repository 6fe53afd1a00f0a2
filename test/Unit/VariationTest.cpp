//===- VariationTest.cpp - Check variations against evaluation ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Makes loops of integer arithmetic and scalar variables from a seed, and runs
// them. What the analysis says of each value must hold in every trip.

#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "spruce/Analysis/LoopVariation.h"
#include <random>

using namespace mlir;
using namespace spruce;

namespace {
class Generator {
public:
  Generator(ModuleOp module, unsigned seed)
      : builder(module.getLoc(), module.getBodyRegion()), random(seed) {}

  fir::DoLoopOp generate();

private:
  /// The standard's distributions differ between libraries.
  unsigned pick(size_t count) { return random() % count; }
  Value makeConstant(int64_t value) {
    return arith::ConstantIndexOp::create(builder, value);
  }
  void addOperation();

  ImplicitLocOpBuilder builder;
  std::minstd_rand random;
  SmallVector<Value> numbers, variables;
};
} // namespace

static constexpr int64_t tripCount = 5;

void Generator::addOperation() {
  Value a = numbers[pick(numbers.size())], b = numbers[pick(numbers.size())];
  Value variable = variables[pick(variables.size())];
  switch (pick(8)) {
  case 0:
    return numbers.push_back(arith::AddIOp::create(builder, a, b));
  case 1:
    return numbers.push_back(arith::SubIOp::create(builder, a, b));
  case 2:
    return numbers.push_back(arith::MulIOp::create(builder, a, b));
  case 3:
    return numbers.push_back(arith::MaxSIOp::create(builder, a, b));
  case 4:
    return numbers.push_back(makeConstant(int(pick(7)) - 3));
  case 5:
    return void(fir::StoreOp::create(builder, a, variable));
  default:
    return numbers.push_back(fir::LoadOp::create(builder, variable));
  }
}

fir::DoLoopOp Generator::generate() {
  auto function =
      func::FuncOp::create(builder, "test", builder.getFunctionType({}, {}));
  builder.setInsertionPointToStart(function.addEntryBlock());
  for (StringRef name : {"_QFEa", "_QFEb", "_QFEc"}) {
    Value slot = fir::AllocaOp::create(builder, builder.getIndexType());
    variables.push_back(
        hlfir::DeclareOp::create(builder, slot, name).getBase());
  }
  Value one = makeConstant(1);
  auto loop = fir::DoLoopOp::create(builder, one, makeConstant(tripCount), one);
  builder.setInsertionPointToStart(loop.getBody());
  numbers = {loop.getInductionVar()};
  for (int i = 0; i < 12; ++i)
    addOperation();
  return loop;
}

/// The values that each result takes, trip by trip. They wrap as LLVM's do.
static llvm::MapVector<Value, SmallVector<uint64_t>> run(fir::DoLoopOp loop) {
  llvm::MapVector<Value, SmallVector<uint64_t>> history;
  DenseMap<Value, uint64_t> now;
  for (int64_t index = 1; index <= tripCount; ++index) {
    now[loop.getInductionVar()] = index;
    for (Operation &op : loop.getBody()->without_terminator()) {
      auto operand = [&](unsigned number) {
        return now.try_emplace(op.getOperand(number), 7).first->second;
      };
      uint64_t value = op.getNumOperands() ? operand(0) : 0;
      if (isa<fir::StoreOp>(op)) {
        now[op.getOperand(1)] = value;
        continue;
      }
      if (auto constant = dyn_cast<arith::ConstantIndexOp>(op))
        value = constant.value();
      else if (isa<arith::AddIOp>(op))
        value += operand(1);
      else if (isa<arith::SubIOp>(op))
        value -= operand(1);
      else if (isa<arith::MulIOp>(op))
        value *= operand(1);
      else if (isa<arith::MaxSIOp>(op))
        value = std::max<int64_t>(value, operand(1));
      history[op.getResult(0)].push_back(now[op.getResult(0)] = value);
    }
  }
  return history;
}

int main() {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<fir::FIROpsDialect, hlfir::hlfirDialect,
                      arith::ArithDialect, func::FuncDialect>();
  std::map<StringRef, unsigned> counts;
  for (unsigned seed = 1; seed <= 3000; ++seed) {
    OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
    fir::DoLoopOp loop = Generator(*module, seed).generate();
    ModuleFacts facts(*module);
    MemoryAnalysis analysis(facts);
    LoopVariation variations(loop, analysis);
    for (auto &[value, taken] : run(loop)) {
      Variation variation = variations.get(value);
      std::optional<int64_t> slope = variation.slopes.front();
      uint64_t step = slope ? *slope : taken[1] - taken[0];
      for (int trip = 1; variation.isLinear && trip < tripCount; ++trip)
        if (taken[trip] - taken[trip - 1] != step) {
          llvm::errs() << "seed " << seed << " is wrong about " << value
                       << " in\n"
                       << loop << '\n';
          return 1;
        }
      ++counts[!variation.isLinear       ? "irregular"
               : variation.isInvariant() ? "invariant"
               : slope                   ? "constant slope"
                                         : "unknown slope"];
    }
  }
  for (auto [answer, count] : counts)
    llvm::outs() << answer << ": " << count << '\n';
}
