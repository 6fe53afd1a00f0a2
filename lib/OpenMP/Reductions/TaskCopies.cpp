//===- TaskCopies.cpp - The threads' copies in a task reduction -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libomp gives each thread a block for each item. It finds the item by the
// address of its data, or by any address in one of its blocks, so a task may
// hand its copy on to its children. In a team of one thread there are no
// blocks, and it returns the address that it is given.
//
// A block has the original's descriptor, if there is one, and then the data.
//
//===----------------------------------------------------------------------===//

#include "TaskCopies.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// Room for a descriptor of any rank, in whole cache lines. Objects that meet
/// in one program must agree on it.
constexpr int64_t blockHeaderSize = 448;

static Value getThread(CodeBuilder &builder) {
  return builder.call("__kmpc_global_thread_num", builder.nullAddress(),
                      builder.getI32Type());
}

static Value getDataAddress(CodeBuilder &builder, Value item) {
  return builder.toAddress(builder.addressOf(getData(builder, item)));
}

static Value getItemInBlock(CodeBuilder &builder, Value block, Value mold) {
  return placeItem(
      builder, addBytes(builder, block, builder.word(blockHeaderSize)), mold);
}

namespace {
/// Where libomp combines the copies of an item.
enum class Destination { Original, ThreadCopy };

/// Builds the list of libomp's `kmp_taskred_input_t`.
class InputList {
public:
  explicit InputList(CodeBuilder &builder) : builder(builder) {}

  void add(Reduction reduction, Destination destination) {
    bool toCopy = destination == Destination::ThreadCopy;
    // The address of an empty array must still lie in its block.
    Value size = builder.add(countBytes(builder, reduction.original),
                             builder.word(blockHeaderSize + 1));
    words.append(
        {getDataAddress(builder, toCopy ? reduction.copy : reduction.original),
         builder.toAddress(reduction.original), size, getInitializer(reduction),
         getFinalizer(reduction), getCombiner(reduction, destination),
         /*flags*/ builder.word(0)});
    ++count;
  }

  /// The number of inputs, and their address.
  Values finish() {
    Type word = builder.getI64Type();
    Value list = builder.createTemporary(
        builder.loc, fir::SequenceType::get({int64_t(words.size())}, word));
    for (auto [i, value] : llvm::enumerate(words))
      builder.store(builder.toWord(value), builder.addressAt(list, word, i));
    return {builder.integer(builder.getI32Type(), count), list};
  }

private:
  Value getCallback(Reduction reduction, StringRef role, unsigned arguments,
                    function_ref<void(Reducer &, ValueRange)> body) {
    std::string name = fir::getTypeAsString(
        reduction.original.getType(), builder.getKindMap(),
        ("__spruce_task_" + role + "_" + reduction.recipe.getSymName()).str());
    auto function = builder.symbols->lookup<func::FuncOp>(name);
    if (!function) {
      CodeBuilder::Detour detour(builder);
      function = builder.enterFunction(
          name, SmallVector<Type>(arguments, builder.getAddressType()));
      Reducer reducer(builder, reduction.recipe);
      body(reducer, function.getArguments());
    }
    return builder.addressOf(function);
  }

  Value getHeader(Reduction reduction, Value block) {
    return builder.recast(reduction.original.getType(), block);
  }

  Value getInitializer(Reduction reduction) {
    return getCallback(
        reduction, "start", 2, [&](Reducer &reducer, ValueRange given) {
          Value block = given[0], header = getHeader(reduction, block);
          Value original = builder.recast(header.getType(), given[1]);
          if (fir::isBoxAddress(header.getType()))
            builder.store(builder.load(original), header);
          reducer.initialize(getItemInBlock(builder, block, original),
                             original);
        });
  }

  Value getFinalizer(Reduction reduction) {
    if (!isDeclared(reduction))
      return builder.nullAddress();
    return getCallback(
        reduction, "end", 1, [&](Reducer &reducer, ValueRange given) {
          reducer.destroy(getItemInBlock(builder, given[0],
                                         getHeader(reduction, given[0])));
        });
  }

  /// Only its descriptor can tell the strides of an original.
  Value getCombiner(Reduction reduction, Destination destination) {
    bool usesHeader = destination == Destination::Original &&
                      fir::isBoxAddress(reduction.original.getType());
    return getCallback(
        reduction, usesHeader ? "spread" : "add", 2,
        [&](Reducer &reducer, ValueRange given) {
          Value block = given[1], header = getHeader(reduction, block);
          Value result =
              usesHeader ? header : placeItem(builder, given[0], header);
          reducer.combine(result, getItemInBlock(builder, block, header));
        });
  }

  CodeBuilder &builder;
  Values words;
  int count = 0;
};
} // namespace

void openmp::registerWithGroup(CodeBuilder &builder,
                               const Reductions &reductions) {
  InputList inputs(builder);
  for (Reduction reduction : reductions)
    inputs.add(reduction, Destination::Original);
  Values arguments = {getThread(builder)};
  arguments.append(inputs.finish());
  builder.callOpaque("__kmpc_taskred_init", arguments,
                     builder.getType<LLVM::LLVMPointerType>());
}

static Values identifyTeamGroup(CodeBuilder &builder, bool isWorksharing) {
  return {builder.nullAddress(), getThread(builder),
          builder.integer(builder.getI32Type(), isWorksharing)};
}

void openmp::startTeamGroup(CodeBuilder &builder, const Reductions &reductions,
                            bool isWorksharing) {
  InputList inputs(builder);
  for (Reduction reduction : reductions) {
    inputs.add(reduction, Destination::ThreadCopy);
    // A task in a called procedure may name the variable itself.
    inputs.add(reduction, Destination::Original);
  }
  Values arguments = identifyTeamGroup(builder, isWorksharing);
  arguments.append(inputs.finish());
  builder.callOpaque("__kmpc_taskred_modifier_init", arguments,
                     builder.getType<LLVM::LLVMPointerType>());
}

void openmp::finishTeamGroup(CodeBuilder &builder, bool isWorksharing) {
  builder.callOpaque("__kmpc_task_reduction_modifier_fini",
                     identifyTeamGroup(builder, isWorksharing));
  // The last thread to finish changes the originals, and holds no lock.
  builder.make<omp::BarrierOp>();
}

static Value findThreadCopy(CodeBuilder &builder, Value item) {
  Value data = getDataAddress(builder, item);
  Value block = builder.toWord(
      builder.callOpaque("__kmpc_task_reduction_get_th_data",
                         {getThread(builder), builder.nullAddress(), data},
                         builder.getType<LLVM::LLVMPointerType>()));
  return builder.select(builder.equal(block, builder.toWord(data)), item,
                        getItemInBlock(builder, block, item));
}

Value openmp::findTaskCopy(fir::FirOpBuilder &lowering, Location loc,
                           Value item) {
  CodeBuilder builder = continueAt(lowering, loc);
  return findThreadCopy(builder, item);
}

/// The FIRSTPRIVATE recipe that copies a descriptor, but not its data.
static SymbolRefAttr getDescriptorRecipe(CodeBuilder &builder, Type item) {
  std::string name =
      fir::getTypeAsString(item, builder.getKindMap(), "__spruce_descriptor");
  if (Operation *known = builder.symbols->lookup(name))
    return SymbolRefAttr::get(known);
  CodeBuilder::Detour detour(builder);
  auto recipe = builder.makeSymbol<omp::PrivateClauseOp>(
      name, fir::unwrapRefType(item), omp::DataSharingClauseType::FirstPrivate);
  Block *copy = builder.createBlock(&recipe.getCopyRegion(), {}, {item, item},
                                    {builder.loc, builder.loc});
  builder.store(builder.load(copy->getArgument(0)), copy->getArgument(1));
  builder.make<omp::YieldOp>(copy->getArgument(1));
  return SymbolRefAttr::get(recipe);
}

/// A task may outlive the temporary descriptor of a list item.
static Value takeDescriptor(CodeBuilder &builder, omp::TaskOp task,
                            Value item) {
  SmallVector<Attribute> recipes;
  if (ArrayAttr others = task.getPrivateSymsAttr())
    llvm::append_range(recipes, others);
  recipes.push_back(getDescriptorRecipe(builder, item.getType()));
  task.setPrivateSymsAttr(builder.getArrayAttr(recipes));
  task.getPrivateVarsMutable().append(item);
  return task.getRegion().addArgument(item.getType(), builder.loc);
}

void openmp::useTaskCopies(CodeBuilder &builder, omp::TaskOp task) {
  builder.loc = task.getLoc();
  builder.setInsertionPointToStart(&task.getRegion().front());
  for (auto [i, variable] :
       llvm::enumerate(Values(task.getInReductionVars()))) {
    Value item = fir::isBoxAddress(variable.getType())
                     ? takeDescriptor(builder, task, variable)
                     : variable;
    getClauses(task).getInReductionBlockArgs()[i].replaceAllUsesWith(
        findThreadCopy(builder, item));
  }
}
