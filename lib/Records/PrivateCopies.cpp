//===- PrivateCopies.cpp - Private copies of records ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Records/PrivateCopies.h"
#include "flang/Optimizer/Builder/MutableBox.h"
#include "flang/Optimizer/Builder/Runtime/Allocatable.h"
#include "flang/Optimizer/Builder/Runtime/Derived.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Support/CodeBuilder.h"

using namespace mlir;
using namespace spruce;

/// Gives a region of `recipe` an empty body. Returns the body's terminator.
static Operation *addBody(omp::PrivateClauseOp recipe, Region &region) {
  Type type = fir::ReferenceType::get(recipe.getType());
  Location loc = recipe.getLoc();
  Block &body = region.emplaceBlock();
  Values results;
  body.addArgument(type, loc);
  if (&region != &recipe.getDeallocRegion())
    results.push_back(body.addArgument(type, loc));
  OpBuilder builder = OpBuilder::atBlockEnd(&body);
  return omp::YieldOp::create(builder, loc, results);
}

void spruce::destroyPrivateCopy(omp::PrivateClauseOp recipe) {
  Region &release = recipe.getDeallocRegion();
  if (release.empty())
    addBody(recipe, release);
  if (llvm::any_of(release.getOps<fir::CallOp>(), [](fir::CallOp call) {
        return flang::RuntimeCall(call).has(flang::FreesParts);
      }))
    return;
  CodeBuilder builder(&release.front().front());
  Value copy = release.getArgument(0);
  fir::runtime::genDerivedTypeDestroy(
      builder, builder.loc,
      fir::isBoxAddress(copy.getType()) ? builder.load(copy)
                                        : builder.createBox(builder.loc, copy));
}

/// The copy is kept as an allocatable, whatever the original is.
static Value asAllocatable(CodeBuilder &builder, Value descriptor) {
  auto box = cast<fir::ClassType>(fir::unwrapRefType(descriptor.getType()));
  Type data = fir::HeapType::get(fir::unwrapRefType(box.getEleTy()));
  return builder.convert(builder.getRefType(fir::ClassType::get(data)),
                         descriptor);
}

static void whenAllocated(CodeBuilder &builder, Value descriptor,
                          function_ref<void(Value)> body) {
  Value box = builder.load(descriptor);
  builder.when(builder.isNotNull(builder.make<fir::BoxAddrOp>(box)),
               [&] { body(box); });
}

void spruce::allocateLike(CodeBuilder &builder, Value copy, Value original) {
  Location loc = builder.loc;
  Type box = fir::unwrapRefType(copy.getType());
  builder.store(fir::factory::createUnallocatedBox(builder, loc, box, {}),
                copy);
  fir::runtime::genAllocatableApplyMold(builder, loc, copy, original,
                                        fir::getBoxRank(box));
  fir::runtime::genAllocatableAllocate(builder, loc, copy);
}

static void initializePolymorphic(Operation *end, bool takesValue) {
  CodeBuilder builder(end);
  Location loc = builder.loc;
  Value copy = asAllocatable(builder, end->getBlock()->getArgument(1));
  Type box = fir::unwrapRefType(copy.getType());
  builder.store(fir::factory::createUnallocatedBox(builder, loc, box, {}),
                copy);
  if (takesValue)
    return;
  whenAllocated(builder, end->getBlock()->getArgument(0), [&](Value original) {
    allocateLike(builder, copy, original);
    fir::runtime::genDerivedTypeInitializeClone(builder, loc,
                                                builder.load(copy), original);
  });
}

static void copyPolymorphic(Operation *end) {
  CodeBuilder builder(end);
  Value copy = asAllocatable(builder, end->getBlock()->getArgument(1));
  whenAllocated(builder, end->getBlock()->getArgument(0), [&](Value original) {
    builder.make<hlfir::AssignOp>(original, copy, /*realloc=*/true);
  });
}

static void releasePolymorphic(Operation *end) {
  CodeBuilder builder(end);
  whenAllocated(builder, end->getBlock()->getArgument(0), [&](Value copy) {
    fir::runtime::genDerivedTypeDestroy(builder, builder.loc, copy);
    Value data = builder.make<fir::BoxAddrOp>(copy);
    builder.make<fir::FreeMemOp>(builder.convert(
        fir::HeapType::get(fir::unwrapRefType(data.getType())), data));
  });
}

void spruce::privatizePolymorphic(fir::FirOpBuilder &builder, Value variable,
                                  StringRef name, bool takesValue,
                                  omp::PrivateClauseOps &clauses) {
  Location loc = variable.getLoc();
  Type type = fir::unwrapRefType(variable.getType());
  if (!fir::isBoxAddress(variable.getType())) {
    Value slot = builder.createTemporary(loc, type);
    fir::StoreOp::create(builder, loc, variable, slot);
    variable = slot;
  }
  std::string symbol = fir::getTypeAsString(
      type, builder.getKindMap(),
      name.str() + (takesValue ? "_firstprivate" : "_private"));
  clauses.privateVars.push_back(variable);
  clauses.privateSyms.push_back(
      SymbolRefAttr::get(builder.getContext(), symbol));
  if (builder.getModule().lookupSymbol(symbol))
    return;

  OpBuilder atTop = OpBuilder::atBlockBegin(builder.getModule().getBody());
  auto recipe = omp::PrivateClauseOp::create(
      atTop, loc, symbol, type,
      takesValue ? omp::DataSharingClauseType::FirstPrivate
                 : omp::DataSharingClauseType::Private);
  initializePolymorphic(addBody(recipe, recipe.getInitRegion()), takesValue);
  if (takesValue)
    copyPolymorphic(addBody(recipe, recipe.getCopyRegion()));
  releasePolymorphic(addBody(recipe, recipe.getDeallocRegion()));
}
