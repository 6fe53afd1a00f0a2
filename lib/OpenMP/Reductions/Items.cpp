//===- Items.cpp - The storage and the elements of list items -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Items.h"
#include "flang/Optimizer/Builder/Runtime/Derived.h"
#include "spruce/Analysis/CallGraph.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// A declared recipe carries its `DeclaredReduction` in these.
constexpr StringLiteral initializerAttribute = "spruce.initializer",
                        combinerAttribute = "spruce.combiner",
                        destroysAttribute = "spruce.destroys";

CodeBuilder openmp::continueAt(fir::FirOpBuilder &lowering, Location loc) {
  auto builder = CodeBuilder::forModule(lowering.getModule());
  builder.restoreInsertionPoint(lowering.saveInsertionPoint());
  builder.loc = loc;
  return builder;
}

Value openmp::makeListItem(fir::FirOpBuilder &builder, Location loc,
                           Value variable) {
  Entity entity(variable);
  if (entity.isMutableBox() ||
      (entity.isScalar() && fir::isa_ref_type(variable.getType()))) {
    Type type = variable.getType();
    return builder.createConvert(
        loc,
        builder.getRefType(fir::unwrapRefType(type),
                           fir::isa_volatile_type(type)),
        variable);
  }
  Value box = hlfir::genVariableBox(loc, builder, entity);
  Value item = builder.createTemporary(loc, box.getType());
  fir::StoreOp::create(builder, loc, box, item);
  return item;
}

Value openmp::makeSectionItem(fir::FirOpBuilder &lowering,
                              hlfir::DesignateOp section) {
  CodeBuilder builder(section);
  builder.restoreInsertionPoint(lowering.saveInsertionPoint());
  hlfir::DesignateOp::Subscripts triplets;
  Values origins, extents;
  Value one = builder.index(1);
  ValueRange subscripts = section.getIndices();
  for (bool isTriplet : section.getIsTriplet()) {
    Value first = builder.toIndex(subscripts[0]);
    Value last = isTriplet ? builder.toIndex(subscripts[1]) : first;
    subscripts = subscripts.drop_front(isTriplet ? 3 : 1);
    triplets.emplace_back(hlfir::DesignateOp::Triplet(first, last, one));
    origins.push_back(first);
    extents.push_back(builder.tripCount(first, last, one));
  }
  Type type = fir::BoxType::get(
      builder.getVarLenSeqTy(hlfir::getFortranElementType(section.getType()),
                             extents.size()),
      fir::isa_volatile_type(section.getType()));
  Value part = builder.make<hlfir::DesignateOp>(
      type, section.getMemref(), /*component=*/"", /*component_shape=*/Value(),
      triplets, /*substring=*/ValueRange(), /*complex_part=*/std::nullopt,
      builder.shapeOf(extents), section.getTypeparams());
  return builder.spill(builder.make<fir::ReboxOp>(
      type, part, builder.genShift(builder.loc, origins), /*slice=*/Value()));
}

Entity openmp::getData(CodeBuilder &builder, Value item) {
  return hlfir::derefPointersAndAllocatables(builder.loc, builder,
                                             Entity(item));
}

Value openmp::countBytes(CodeBuilder &builder, Value item) {
  Entity data = getData(builder, item);
  Value elementSize = builder.make<fir::BoxEleSizeOp>(
      builder.getIndexType(),
      hlfir::genVariableBox(builder.loc, builder, data));
  return builder.toWord(
      builder.multiply(elementSize, builder.product(builder.extentsOf(data))));
}

/// The descriptor for `placeItem`.
static Value describeLike(CodeBuilder &builder, Value address, Value mold) {
  Value box = builder.load(mold);
  auto type = cast<fir::BaseBoxType>(box.getType());
  Values origins, extents, lengths;
  for (unsigned d : llvm::seq(fir::getBoxRank(type))) {
    fir::BoxDimsOp dimension = builder.dimensionOf(box, d);
    origins.push_back(dimension.getLowerBound());
    extents.push_back(dimension.getExtent());
  }
  if (fir::characterWithDynamicLen(hlfir::getFortranElementType(type)))
    lengths.push_back(builder.lengthOf(box));
  Value shape = extents.empty()
                    ? Value()
                    : builder.genShape(builder.loc, origins, extents);
  return builder.make<fir::EmboxOp>(
      type, builder.recast(type.getBaseAddressType(), address), shape,
      /*slice=*/Value(), lengths);
}

Value openmp::placeItem(CodeBuilder &builder, Value address, Value mold) {
  if (fir::isBoxAddress(mold.getType()))
    address = builder.spill(describeLike(builder, address, mold));
  return builder.recast(mold.getType(), address);
}

Value openmp::addBytes(CodeBuilder &builder, Value address, Value count) {
  return builder.convert(builder.getAddressType(),
                         builder.add(builder.toWord(address), count));
}

template <typename Op>
static Op findMarked(CodeBuilder &builder, Operation *recipe, StringRef mark) {
  auto name = recipe->getAttrOfType<FlatSymbolRefAttr>(mark);
  return name ? builder.getModule().lookupSymbol<Op>(name) : nullptr;
}

Reducer::Reducer(CodeBuilder &builder, omp::DeclareReductionOp recipe)
    : builder(builder),
      scalarRecipe(fir::isa_ref_type(recipe.getType())
                       ? findMarked<omp::DeclareReductionOp>(
                             builder, recipe, elementRecipeAttribute)
                       : recipe),
      declared{findMarked<func::FuncOp>(builder, recipe, initializerAttribute),
               findMarked<func::FuncOp>(builder, recipe, combinerAttribute),
               recipe->hasAttr(destroysAttribute)} {}

void Reducer::dropMarks(omp::DeclareReductionOp recipe) {
  for (StringRef mark : {elementRecipeAttribute, initializerAttribute,
                         combinerAttribute, destroysAttribute})
    recipe->removeAttr(mark);
}

bool openmp::isDeclared(const Reduction &reduction) {
  return reduction.recipe->hasAttr(combinerAttribute);
}

bool Reducer::readsOriginal() {
  return isDeclared() && isUsed(declared.initializer.getArgument(1));
}

/// The loops are plain ones, since lowering builds recipes with them too.
void Reducer::forEachPair(Value first, Value second,
                          function_ref<void(Entity, Entity)> body) {
  Entity a = getData(builder, first), b = getData(builder, second);
  if (a.isScalar())
    return body(a, b);
  hlfir::LoopNest nest =
      hlfir::genLoopNest(builder.loc, builder, builder.extentsOf(a));
  CodeBuilder::Detour detour(builder);
  builder.setInsertionPointToStart(nest.body);
  body(builder.elementOf(a, nest.oneBasedIndices),
       builder.elementOf(b, nest.oneBasedIndices));
}

void Reducer::callOnEachPair(func::FuncOp procedure, Value first,
                             Value second) {
  Type type = procedure.getArgumentTypes().front();
  auto pass = [&](Entity element) -> Value {
    Value address = builder.addressOf(element);
    auto string = dyn_cast<fir::BoxCharType>(type);
    if (!string)
      return builder.recast(type, address);
    return builder.make<fir::EmboxCharOp>(
        type, builder.recast(builder.getRefType(string.getEleTy()), address),
        builder.lengthOf(element));
  };
  forEachPair(first, second, [&](Entity a, Entity b) {
    builder.make<fir::CallOp>(procedure, Values{pass(a), pass(b)});
  });
}

void Reducer::initialize(Value copy, Value original) {
  if (isDeclared())
    return callOnEachPair(declared.initializer, copy, original);
  Value identity = followRecipe(builder, scalarRecipe.getInitializerRegion(),
                                builder.zero(scalarRecipe.getType()))[0];
  forEachPair(copy, copy, [&](Entity element, Entity) {
    builder.assign(identity, element);
  });
}

void Reducer::combine(Value result, Value part) {
  if (isDeclared())
    return callOnEachPair(declared.combiner, result, part);
  forEachPair(result, part, [&](Entity out, Entity in) {
    Values operands = {builder.valueOf(out), builder.valueOf(in)};
    builder.assign(
        followRecipe(builder, scalarRecipe.getReductionRegion(), operands)[0],
        out);
  });
}

void Reducer::assign(Value copy, Value source) {
  forEachPair(copy, source, [&](Entity to, Entity from) {
    builder.make<hlfir::AssignOp>(builder.valueOf(from), to);
  });
}

void Reducer::destroy(Value copy) {
  if (declared.needsDestroying)
    fir::runtime::genDerivedTypeDestroy(
        builder, builder.loc,
        hlfir::genVariableBox(builder.loc, builder, getData(builder, copy)));
}

/// Gives the descriptor `copy` data on the heap, of the size of `mold`'s.
static void allocateData(CodeBuilder &builder, Value copy, Value mold) {
  Value data = builder.make<fir::AllocMemOp>(
      builder.getVarLenSeqTy(builder.getI8Type()), /*typeparams=*/ValueRange(),
      builder.toIndex(countBytes(builder, mold)));
  builder.store(describeLike(builder, data, mold), copy);
}

static void freeData(CodeBuilder &builder, Value copy) {
  Value data = builder.make<fir::BoxAddrOp>(builder.load(copy));
  builder.make<fir::FreeMemOp>(builder.recast(
      fir::HeapType::get(fir::unwrapRefType(data.getType())), data));
}

/// Lowering gives an internal procedure the tuple of the procedure that has the
/// clause, which `procedure` cannot reach.
static void dropOutsiders(func::FuncOp procedure) {
  procedure.walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (!isDefinedIn(use.get(), procedure)) {
        CodeBuilder builder(op);
        auto none = builder.make<fir::ZeroOp>(use.get().getType());
        none->setAttr(noHostAttribute, builder.getUnitAttr());
        use.set(none);
      }
  });
}

omp::DeclareReductionOp openmp::getDeclaredRecipe(fir::FirOpBuilder &lowering,
                                                  DeclaredReduction reduction,
                                                  Type item) {
  Type type = fir::unwrapRefType(item);
  std::string name = fir::getTypeAsString(item, lowering.getKindMap(),
                                          reduction.combiner.getName());
  if (auto known =
          lowering.getModule().lookupSymbol<omp::DeclareReductionOp>(name))
    return known;

  dropOutsiders(reduction.initializer);
  dropOutsiders(reduction.combiner);
  CodeBuilder builder(reduction.combiner);
  auto recipe = builder.make<omp::DeclareReductionOp>(
      name, item, TypeAttr::get(fir::unwrapPassByRefType(type)));
  recipe->setAttr(initializerAttribute,
                  SymbolRefAttr::get(reduction.initializer));
  recipe->setAttr(combinerAttribute, SymbolRefAttr::get(reduction.combiner));
  if (reduction.needsDestroying)
    recipe->setAttr(destroysAttribute, builder.getUnitAttr());
  Reducer reducer(builder, recipe);
  auto enter = [&](Region &region, size_t count) {
    return builder
        .createBlock(&region, {}, SmallVector<Type>(count, item),
                     SmallVector<Location>(count, builder.loc))
        ->getArguments();
  };

  builder.createBlock(&recipe.getAllocRegion());
  builder.make<omp::YieldOp>(
      builder.recast(item, builder.make<fir::AllocaOp>(type)));

  ValueRange moldAndCopy = enter(recipe.getInitializerRegion(), 2);
  if (fir::isBoxAddress(item))
    allocateData(builder, moldAndCopy[1], moldAndCopy[0]);
  reducer.initialize(moldAndCopy[1], moldAndCopy[0]);
  builder.make<omp::YieldOp>(moldAndCopy[1]);

  ValueRange operands = enter(recipe.getReductionRegion(), 2);
  reducer.combine(operands[0], operands[1]);
  builder.make<omp::YieldOp>(operands[0]);

  Value copy = enter(recipe.getCleanupRegion(), 1)[0];
  reducer.destroy(copy);
  if (fir::isBoxAddress(item))
    freeData(builder, copy);
  builder.make<omp::YieldOp>();
  return recipe;
}
