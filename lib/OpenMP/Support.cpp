//===- Support.cpp - Small tools of the OpenMP passes ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "flang/Optimizer/Dialect/Support/FIRContext.h"
#include "spruce/Analysis/Values.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;
using openmp::ModuleBuilder;

Value ModuleBuilder::toAddress(Location loc, Value value) {
  if (isa<fir::BaseBoxType>(value.getType()))
    value = fir::BoxAddrOp::create(*this, loc, value);
  return createConvertWithVolatileCast(loc, getAddressType(), value);
}

Value ModuleBuilder::getNull(Location loc) {
  return createNullConstant(loc, getAddressType());
}

Value ModuleBuilder::getInt(Location loc, std::int64_t value) {
  return createIntegerConstant(loc, getI64Type(), value);
}

Value ModuleBuilder::getCString(Location loc, const Twine &text) {
  return toAddress(loc, fir::getBase(fir::factory::createStringLiteral(
                            *this, loc, text.str() + '\0')));
}

Value ModuleBuilder::addressOf(Location loc, func::FuncOp function) {
  return toAddress(loc,
                   fir::AddrOfOp::create(*this, loc, function.getFunctionType(),
                                         SymbolRefAttr::get(function)));
}

Value ModuleBuilder::addressOf(Location loc, fir::GlobalOp global) {
  return fir::AddrOfOp::create(*this, loc, global.resultType(),
                               global.getSymbol());
}

Value ModuleBuilder::addressOfOptional(Location loc, StringRef symbol) {
  if (auto defined = symbols.lookup<fir::GlobalOp>(symbol))
    return toAddress(loc, addressOf(loc, defined));
  auto declared = symbols.lookup<LLVM::GlobalOp>(symbol);
  if (!declared) {
    OpBuilder detached(getContext());
    declared = LLVM::GlobalOp::create(
        detached, loc, getI64Type(), /*isConstant=*/false,
        LLVM::Linkage::ExternWeak, symbol, Attribute());
    symbols.insert(declared);
  }
  return toAddress(loc, LLVM::AddressOfOp::create(*this, loc, declared));
}

Value ModuleBuilder::call(Location loc, StringRef name, ValueRange arguments,
                          Type result) {
  auto callee = symbols.lookup<func::FuncOp>(name);
  if (!callee)
    callee = createFunction(
        loc, name,
        getFunctionType(arguments.getTypes(),
                        result ? TypeRange(result) : TypeRange()));
  auto call = fir::CallOp::create(*this, loc, callee, arguments);
  return result ? call.getResult(0) : Value();
}

void ModuleBuilder::callWithAnyEffect(Location loc, StringRef name,
                                      ValueRange values) {
  SmallVector<Value> arguments;
  for (Value value : values)
    arguments.push_back(
        value.getType().isInteger()
            ? value
            : createConvert(loc, getType<LLVM::LLVMPointerType>(), value));
  auto callee = symbols.lookup<LLVM::LLVMFuncOp>(name);
  if (!callee) {
    OpBuilder detached(getContext());
    callee = LLVM::LLVMFuncOp::create(
        detached, loc, name,
        LLVM::LLVMFunctionType::get(
            LLVM::LLVMVoidType::get(getContext()),
            llvm::to_vector(ValueRange(arguments).getTypes())));
    symbols.insert(callee);
  }
  LLVM::CallOp::create(*this, loc, callee, arguments);
}

func::FuncOp ModuleBuilder::addFunction(Location loc, const Twine &name,
                                        TypeRange parameters) {
  auto function =
      func::FuncOp::create(loc, name.str(), getFunctionType(parameters, {}));
  function.setPrivate();
  fir::factory::setInternalLinkage(function);
  symbols.insert(function);
  return function;
}

std::int64_t ModuleBuilder::getSize(Type type) {
  constexpr std::int64_t word = 8, maxRank = 15;
  if (auto box = dyn_cast<fir::BaseBoxType>(type)) {
    std::int64_t rank = box.isAssumedRank() ? maxRank : fir::getBoxRank(box);
    // A header, a triple for each dimension, and a type with its parameter.
    return (3 + 3 * rank + (fir::boxHasAddendum(box) ? 2 : 0)) * word;
  }
  if (isa<fir::BoxCharType>(type))
    return 2 * word;
  if (auto tuple = dyn_cast<TupleType>(type)) {
    // Lowering spells out the padding of a COMMON block.
    std::int64_t size = 0;
    for (Type member : tuple)
      size += getSize(member);
    return size;
  }
  if (fir::isa_ref_type(type) ||
      isa<IndexType, fir::BoxProcType, FunctionType>(type))
    return word;
  return fir::getTypeSizeAndAlignmentOrCrash(module.getLoc(), type, layout,
                                             getKindMap())
      .first;
}

bool openmp::hasOffloadTargets(ModuleOp module) {
  auto triples = module->getAttrOfType<ArrayAttr>("omp.target_triples");
  return triples && !triples.empty();
}

bool openmp::isForGPU(ModuleOp module) {
  return fir::getTargetTriple(module).isGPU();
}

unsigned openmp::getLine(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  return place ? place.getLine() : 0;
}

bool openmp::isDescriptorAddress(Type type) {
  return isa_and_present<fir::BaseBoxType>(fir::dyn_cast_ptrEleTy(type));
}

/// Lowering computes the bounds of an optional variable under a `fir.if`.
static bool describesMap(Operation *op) {
  return isa<omp::MapInfoOp>(op) ||
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<omp::MapBoundsType>);
}

void openmp::eraseWithOperands(Operation *op) {
  llvm::SetVector<Operation *> dead;
  dead.insert(op);
  while (!dead.empty()) {
    Operation *next = dead.pop_back_val();
    llvm::SetVector<Operation *> producers;
    for (Value operand : next->getOperands())
      if (Operation *producer = operand.getDefiningOp())
        producers.insert(producer);
    next->erase();
    for (Operation *producer : producers)
      if (producer->use_empty() &&
          (describesMap(producer) || wouldOpBeTriviallyDead(producer)) &&
          !isa<hlfir::DeclareOp>(producer))
        dead.insert(producer);
  }
}

fir::GlobalOp openmp::getGlobal(Value address, SymbolTable &symbols) {
  StringAttr name = getGlobalName(address);
  return name ? symbols.lookup<fir::GlobalOp>(name) : nullptr;
}

std::string openmp::getScopePrefix(func::FuncOp function) {
  // A BIND(C) procedure keeps its mangled name in an attribute.
  auto mangled =
      function->getAttrOfType<StringAttr>(fir::getInternalFuncNameAttrName());
  std::string name = (mangled ? mangled : function.getSymNameAttr()).str();
  if (name == "_QQmain")
    return "_QF";
  // Names are in lower case, and the tags between them in upper case.
  std::replace(name.begin(), name.end(), 'P', 'F');
  return name;
}

static bool leavesRegion(Operation *terminator) {
  return isa<omp::TerminatorOp, omp::YieldOp, fir::YieldOp, fir::ResultOp>(
      terminator);
}

SmallVector<Value> openmp::inlineRegion(fir::FirOpBuilder &builder,
                                        Location loc, Region &region,
                                        ValueRange arguments) {
  Block &entry = region.front();
  for (auto [parameter, argument] : llvm::zip(entry.getArguments(), arguments))
    parameter.replaceAllUsesWith(argument);
  entry.eraseArguments(0, entry.getNumArguments());

  SmallVector<Operation *> exits;
  for (Block &block : region)
    if (block.mightHaveTerminator() && leavesRegion(&block.back()))
      exits.push_back(&block.back());
  if (region.hasOneBlock() &&
      (!exits.empty() || !entry.mightHaveTerminator())) {
    SmallVector<Value> results;
    for (Operation *exit : exits) {
      results = exit->getOperands();
      exit->erase();
    }
    builder.getBlock()->getOperations().splice(builder.getInsertionPoint(),
                                               entry.getOperations());
    return results;
  }

  // The region around the insertion point may be limited to one block.
  auto holder = scf::ExecuteRegionOp::create(
      builder, loc,
      exits.empty() ? TypeRange() : TypeRange(exits.front()->getOperands()));
  holder.getRegion().takeBody(region);
  for (Operation *exit : exits) {
    OpBuilder atExit(exit);
    scf::YieldOp::create(atExit, exit->getLoc(), exit->getOperands());
    exit->erase();
  }
  return holder.getResults();
}

/// Both kinds of recipe have these regions, in this order.
enum RecipeStep { Initialize, Copy, Deallocate };

SmallVector<Value> openmp::followRecipe(fir::FirOpBuilder &builder,
                                        Location loc, Region &step,
                                        ValueRange arguments) {
  if (step.empty())
    return {};
  Region code;
  IRMapping mapping;
  step.cloneInto(&code, mapping);
  return inlineRegion(builder, loc, code, arguments);
}

Value openmp::makePrivateCopy(fir::FirOpBuilder &builder, Location loc,
                              Operation *recipe, Value original) {
  // The recipe for a string of unknown length allocates it.
  Value copy = original;
  if (fir::isa_ref_type(original.getType()))
    copy = builder.createConvert(
        loc, original.getType(),
        builder.createTemporary(loc, fir::unwrapRefType(original.getType())));
  for (RecipeStep step : {Initialize, Copy})
    if (!recipe->getRegion(step).empty())
      copy =
          followRecipe(builder, loc, recipe->getRegion(step), {original, copy})
              .front();
  return builder.createConvert(loc, original.getType(), copy);
}

void openmp::destroyPrivateCopy(fir::FirOpBuilder &builder, Location loc,
                                Operation *recipe, Value copy) {
  followRecipe(builder, loc, recipe->getRegion(Deallocate), copy);
}

openmp::PrivateCopies openmp::makePrivateCopies(ModuleBuilder &builder,
                                                Operation *construct) {
  auto clauses = cast<omp::BlockArgOpenMPOpInterface>(construct);
  PrivateCopies copies;
  if (clauses.numPrivateBlockArgs() == 0)
    return copies;
  for (auto [variable, parameter, name] :
       llvm::zip(clauses.getPrivateVars(), clauses.getPrivateBlockArgs(),
                 construct->getAttrOfType<ArrayAttr>("private_syms")
                     .getAsRange<SymbolRefAttr>())) {
    Operation *recipe = builder.symbols.lookup(name.getRootReference());
    copies.emplace_back(recipe, makePrivateCopy(builder, construct->getLoc(),
                                                recipe, variable));
    Value(parameter).replaceAllUsesWith(copies.back().second);
  }
  construct->getRegion(0).front().eraseArguments(
      clauses.getPrivateBlockArgsStart(), copies.size());
  llvm::TypeSwitch<Operation *>(construct)
      .Case<omp::DistributeOp, omp::ParallelOp, omp::SectionsOp, omp::SimdOp,
            omp::SingleOp, omp::TaskOp, omp::TeamsOp, omp::WsloopOp>(
          [](auto op) {
            op.getPrivateVarsMutable().clear();
            op.removePrivateSymsAttr();
          });
  return copies;
}

void openmp::destroyPrivateCopies(fir::FirOpBuilder &builder, Location loc,
                                  const PrivateCopies &copies) {
  for (auto [recipe, copy] : copies)
    destroyPrivateCopy(builder, loc, recipe, copy);
}

void openmp::emitPlainLoops(fir::FirOpBuilder &builder, omp::LoopNestOp nest,
                            ValueRange outer, bool unordered) {
  OpBuilder::InsertionGuard guard(builder);
  Location loc = nest.getLoc();
  auto toIndex = [&](Value value) {
    return builder.createConvert(loc, builder.getIndexType(), value);
  };
  SmallVector<Value> indices(outer);
  for (unsigned i = outer.size(); i < nest.getNumLoops(); ++i) {
    auto loop = fir::DoLoopOp::create(
        builder, loc, toIndex(nest.getLoopLowerBounds()[i]),
        toIndex(nest.getLoopUpperBounds()[i]), toIndex(nest.getLoopSteps()[i]),
        unordered);
    builder.setInsertionPointToStart(loop.getBody());
    indices.push_back(builder.createConvert(loc, nest.getIVs()[i].getType(),
                                            loop.getInductionVar()));
  }
  inlineRegion(builder, loc, nest.getRegion(), indices);
}

omp::LoopNestOp openmp::createLoopNest(OpBuilder &builder, Location loc,
                                       ValueRange lower, ValueRange upper,
                                       ValueRange steps) {
  auto nest = omp::LoopNestOp::create(builder, loc, lower.size(), lower, upper,
                                      steps, /*loop_inclusive=*/true,
                                      /*tile_sizes=*/nullptr);
  builder.createBlock(&nest.getRegion(), {}, lower.getTypes(),
                      SmallVector<Location>(lower.size(), loc));
  builder.setInsertionPoint(omp::YieldOp::create(builder, loc));
  return nest;
}

Block *openmp::enterConstruct(OpBuilder &builder, Operation *op,
                              TypeRange arguments) {
  Location loc = op->getLoc();
  Block *block =
      builder.createBlock(&op->getRegion(0), {}, arguments,
                          SmallVector<Location>(arguments.size(), loc));
  if (!op->hasTrait<OpTrait::NoTerminator>())
    builder.setInsertionPoint(omp::TerminatorOp::create(builder, loc));
  return block;
}

llvm::SetVector<Operation *> openmp::getHoistedTemporaries(Operation *op) {
  llvm::SetVector<Operation *> slots;
  op->walk([&](Operation *user) {
    for (Value operand : user->getOperands())
      if (auto slot = operand.getDefiningOp<fir::AllocaOp>();
          slot && slot->getNumOperands() == 0 && !op->isAncestor(slot))
        slots.insert(slot);
  });
  slots.remove_if([&](Operation *slot) {
    return llvm::any_of(slot->getUsers(), [&](Operation *user) {
      return !op->isProperAncestor(user);
    });
  });
  return slots;
}

void openmp::atExits(OpBuilder &builder, Operation *construct,
                     function_ref<void()> emit) {
  for (auto exit :
       llvm::to_vector(construct->getRegion(0).getOps<omp::TerminatorOp>())) {
    builder.setInsertionPoint(exit);
    emit();
  }
}
