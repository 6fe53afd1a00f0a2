//===- Kernels.cpp - The functions that a target region becomes -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"
#include "../Regions/Symbols.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;
using VariableFlags = fir::FortranVariableFlagsEnum;

static bool hasAny(hlfir::DeclareOp declare, VariableFlags flags) {
  return fir::bitEnumContainsAny(
      declare.getFortranAttrs().value_or(VariableFlags::None), flags);
}

/// Whether `variable` is EQUIVALENCEd or an associate name, and so may overlap
/// another without being a TARGET.
static bool isSecondName(Value variable, MemoryAnalysis &memory) {
  auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
  return declare &&
         (isa<fir::PointerType>(variable.getType()) ||
          memory.getAccess(variable).root.name != declare.getUniqName());
}

/// Whether a procedure could reach `variable` without being passed it.
static bool isVisibleToCallees(Value variable, MemoryAnalysis &memory) {
  Root root = memory.getAccess(variable).root;
  return !variable.getDefiningOp<hlfir::DeclareOp>() || root.isCaptured ||
         root.kind > Root::Kind::Dummy;
}

/// Whether `op` may call a procedure of the program's.
static bool callsProcedure(Operation *op) {
  auto call = dyn_cast<fir::CallOp>(op);
  if (!call || !call.getCallee())
    return call || isa<fir::DispatchOp>(op);
  StringRef callee = call.getCallee()->getRootReference();
  return flang::isMangled(callee) ||
         (call.getProcedureAttrs() && !callee.starts_with("omp_"));
}

/// Makes the variables dummy arguments, which tells the optimizers that they do
/// not overlap. A variable that may overlap another becomes a TARGET.
static void declareDummies(CodeBuilder &builder, func::FuncOp function,
                           ArrayRef<Argument> arguments,
                           const ModuleFacts &facts) {
  MemoryAnalysis memory(facts);
  bool overlaps = llvm::any_of(arguments, [&](const Argument &argument) {
    return isSecondName(argument.value, memory);
  });
  bool calls = holds(function, callsProcedure);
  builder.setInsertionPointToStart(&function.front());
  builder.loc = function.getLoc();
  Value scope = builder.make<fir::DummyScopeOp>();
  for (auto [parameter, argument] :
       llvm::zip(function.getArguments(), arguments)) {
    auto mark = [&, number = parameter.getArgNumber()](StringRef attribute) {
      function.setArgAttr(number, attribute, builder.getUnitAttr());
    };
    bool isTarget =
        (!argument.isCopied || argument.declared ||
         fir::isBoxAddress(parameter.getType())) &&
        (overlaps || (calls && isVisibleToCallees(argument.value, memory)));
    auto declare = parameter.hasOneUse()
                       ? dyn_cast<hlfir::DeclareOp>(*parameter.user_begin())
                       : nullptr;
    if (declare && declare.getMemref() == parameter) {
      declare.getDummyScopeMutable().assign(scope);
      if (isTarget && !hasAny(declare, VariableFlags::pointer))
        declare.setFortranAttrs(
            declare.getFortranAttrs().value_or(VariableFlags::None) |
            VariableFlags::target);
      isTarget =
          hasAny(declare, VariableFlags::target | VariableFlags::pointer |
                              VariableFlags::fortran_volatile);
      if (hasAny(declare, VariableFlags::optional))
        mark(fir::getOptionalAttrName());
    } else {
      isTarget = fir::conformsWithPassByRef(parameter.getType());
    }
    if (argument.isCopied && isForGPU(builder.getModule()))
      mark(copiedAttribute);
    if (isTarget)
      mark(fir::getTargetAttrName());
  }
}

/// libomp keeps a thread limit for each task, so the region becomes one.
static void limitThreads(CodeBuilder &builder, Region &region, Value limit) {
  if (omp::TeamsOp teams = getLeague(region)) {
    if (!teams.getThreadLimit())
      teams.getThreadLimitMutable().assign(limit);
    return;
  }
  Block *entry = &region.front();
  Block *code = entry->splitBlock(entry->begin());
  builder.setInsertionPointToStart(entry);
  omp::TaskOperands clauses;
  clauses.ifExpr = builder.boolean(false);
  auto task = builder.make<omp::TaskOp>(clauses);
  builder.make<omp::TerminatorOp>();
  task.getRegion().getBlocks().splice(task.getRegion().end(),
                                      region.getBlocks(), code->getIterator(),
                                      region.end());
  builder.setInsertionPointToStart(code);
  Type i32 = builder.getI32Type();
  Value where = builder.nullAddress();
  Value thread = builder.call("__kmpc_global_thread_num", where, i32);
  builder.call("__kmpc_set_thread_limit",
               {where, thread, builder.convert(i32, limit)});
}

func::FuncOp openmp::outlineRegion(CodeBuilder &builder, omp::TargetOp target,
                                   const Launch &launch, StringRef name,
                                   SmallVectorImpl<Argument> &arguments,
                                   const ModuleFacts &facts) {
  CodeBuilder::Detour detour(builder);
  builder.loc = target.getLoc();
  Region &region = target.getRegion();
  for (unsigned i = arguments.size(); i-- > 0;)
    if (region.getArgument(i).use_empty()) {
      region.eraseArgument(i);
      arguments.erase(arguments.begin() + i);
    }
  // The arguments are settled, so from here on the devices may differ.
  if (isForGPU(builder.getModule()) && launch.takesThreadCount)
    getSoleParallel(region).getNumThreadsMutable().clear();
  if (Value limit = target.getThreadLimit()) {
    arguments.push_back({limit});
    limit = region.addArgument(limit.getType(), builder.loc);
    if (!isForGPU(builder.getModule()))
      limitThreads(builder, region, limit);
  }

  func::FuncOp function =
      builder.enterFunction(regionPrefix + name, region.getArgumentTypes());
  function.getBody().takeBody(region);
  replaceExits<func::ReturnOp>(builder, function.getBody());
  declareDummies(builder, function, arguments, facts);
  return function;
}

func::FuncOp openmp::createUnpacker(CodeBuilder &builder, const Twine &name,
                                    func::FuncOp region, ArgumentBlock &block) {
  CodeBuilder::Detour detour(builder);
  func::FuncOp function = builder.enterFunction(name, builder.getAddressType());
  Values values;
  for (auto [argument, type] :
       llvm::zip(block.getArguments(), region.getArgumentTypes()))
    values.push_back(
        builder.recast(type, block.read(function.getArgument(0), argument)));
  builder.make<fir::CallOp>(region, values);
  return function;
}

void openmp::createKernel(CodeBuilder &builder, const Twine &name,
                          func::FuncOp unpacker, ArgumentBlock &block) {
  CodeBuilder::Detour detour(builder);
  // libomptarget puts its launch environment before the arguments.
  enum { Environment, Device, FirstWord };
  SmallVector<Type> types(FirstWord + block.getWordCount(),
                          builder.getI64Type());
  types[Environment] = builder.getAddressType();
  // A GPU takes a parameter that is a pointer to be in global memory.
  for (const Argument &argument : block.getArguments())
    if (Type type = argument.value.getType();
        argument.isCopied ? fir::isBoxAddress(type)
                          : fir::conformsWithPassByRef(type))
      types[FirstWord + argument.firstWord] = builder.getAddressType();
  func::FuncOp kernel = builder.enterFunction(name, types);
  kernel.setPublic();
  kernel->removeAttr("llvm.linkage");
  Value words = builder.make<fir::AllocaOp>(block.getStorageType());
  for (auto [word, value] :
       llvm::enumerate(kernel.getArguments().drop_front(FirstWord)))
    builder.store(value, block.getAddress(words, word, value.getType()));
  if (isForGPU(builder.getModule()))
    builder.make<fir::CallOp>(unpacker, builder.toAddress(words));
  else
    builder.call("__spruce_run_kernel",
                 {builder.addressOf(unpacker), builder.toAddress(words),
                  kernel.getArgument(Device)});
}

void openmp::runOnInitialThread(CodeBuilder &builder, func::FuncOp unpacker,
                                Value words) {
  builder.callOpaque("__spruce_run_on_host",
                     {builder.addressOf(unpacker), builder.toAddress(words)});
}

func::FuncOp openmp::createHostKernel(CodeBuilder &builder, const Twine &name,
                                      func::FuncOp unpacker) {
  CodeBuilder::Detour detour(builder);
  func::FuncOp kernel = builder.enterFunction(name, builder.getAddressType());
  runOnInitialThread(builder, unpacker, kernel.getArgument(0));
  return kernel;
}
