//===- CodeBuilder.cpp - Short forms for building loops -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/CodeBuilder.h"
#include "mlir/IR/Matchers.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Flang/Conventions/Names.h"

using namespace mlir;
using namespace spruce;

static fir::FirOpBuilder makeFirBuilder(Operation *op) {
  OpBuilder before(op);
  return {before, op};
}

CodeBuilder::CodeBuilder(Operation *op)
    : FirOpBuilder(makeFirBuilder(op)), loc(op->getLoc()) {}

CodeBuilder::CodeBuilder(ModuleOp module, std::shared_ptr<SymbolTable> table)
    : FirOpBuilder(module, fir::getKindMapping(module), table.get()),
      loc(module.getLoc()), symbols(std::move(table)) {}

CodeBuilder CodeBuilder::forModule(ModuleOp module) {
  return {module, std::make_shared<SymbolTable>(module)};
}

ModuleOp CodeBuilder::getModule() {
  return symbols ? cast<ModuleOp>(symbols->getOp()) : FirOpBuilder::getModule();
}

void CodeBuilder::moveTo(Operation *op) {
  setInsertionPoint(op);
  loc = op->getLoc();
}

Value CodeBuilder::index(int64_t value) {
  return make<arith::ConstantIndexOp>(value);
}

Value CodeBuilder::convert(Type type, Value value) {
  if (type.isIndex())
    if (std::optional<int64_t> constant = fir::getIntIfConstant(value))
      return value.getType().isIndex() ? value : index(*constant);
  return createConvert(loc, type, value);
}

Value CodeBuilder::toIndex(Value scalar) {
  return convert(getIndexType(), valueOf(scalar));
}

Value CodeBuilder::toBoolean(Value scalar) {
  Value value = valueOf(scalar);
  if (auto widened = value.getDefiningOp<fir::ConvertOp>())
    if (widened.getValue().getType().isInteger(1))
      return widened.getValue();
  return convert(getI1Type(), value);
}

Value CodeBuilder::product(ValueRange factors) {
  Value result = index(1);
  for (Value factor : factors)
    result = multiply(result, factor);
  return result;
}

Value CodeBuilder::compare(Predicate predicate, Value a, Value b) {
  return createOrFold<arith::CmpIOp>(loc, predicate, a, b);
}

Value CodeBuilder::atMostSplitting(Value index, Value bound) {
  auto test = make<arith::CmpIOp>(Predicate::sle, index, bound);
  test->setAttr(marks::split, getUnitAttr());
  return test;
}

Value CodeBuilder::negate(Value condition) {
  return createOrFold<arith::XOrIOp>(loc, condition, boolean(true));
}

Value CodeBuilder::select(Value condition, Value a, Value b) {
  return createOrFold<arith::SelectOp>(loc, condition, a, b);
}

void CodeBuilder::when(Value condition, function_ref<void()> then,
                       function_ref<void()> otherwise) {
  if (matchPattern(condition, m_One()))
    return then();
  if (matchPattern(condition, m_Zero()))
    return otherwise ? otherwise() : void();
  auto branch = make<fir::IfOp>(condition, bool(otherwise));
  setInsertionPointToStart(&branch.getThenRegion().front());
  then();
  if (otherwise) {
    setInsertionPointToStart(&branch.getElseRegion().front());
    otherwise();
  }
  setInsertionPointAfter(branch);
}

void CodeBuilder::whenUsually(Value condition, function_ref<void()> then,
                              function_ref<void()> otherwise) {
  when(condition, then, [&] {
    otherwise();
    if (!matchPattern(condition, m_Constant()))
      for (Operation &op : *getInsertionBlock())
        markCold(&op);
  });
}

Values CodeBuilder::choose(Value condition, TypeRange types,
                           function_ref<Values()> then,
                           function_ref<Values()> otherwise) {
  if (matchPattern(condition, m_One()))
    return then();
  if (matchPattern(condition, m_Zero()))
    return otherwise();
  if (types.empty()) {
    when(condition, [&] { then(); }, [&] { otherwise(); });
    return {};
  }
  auto branch = make<fir::IfOp>(types, condition, /*withElseRegion=*/true);
  setInsertionPointToStart(&branch.getThenRegion().front());
  make<fir::ResultOp>(then());
  setInsertionPointToStart(&branch.getElseRegion().front());
  make<fir::ResultOp>(otherwise());
  setInsertionPointAfter(branch);
  return branch.getResults();
}

Value CodeBuilder::tripCount(Value first, Value last, Value step) {
  Value trips = divide(add(subtract(last, first), step), step);
  return max(trips, integer(trips.getType(), 0));
}

Value CodeBuilder::hasTrips(Value first, Value last, Value step) {
  Value isForward = less(index(0), step), ifForward = atMost(first, last);
  return select(isForward, ifForward, atMost(last, first));
}

NestOp CodeBuilder::fill(NestOp nest, NestStep body) {
  setInsertionPointToEnd(nest.getBody());
  setInsertionPoint(make<YieldOp>(ValueRange()));
  Values next = body(nest.getIndices(), nest.getState());
  nest.getBody()->back().setOperands(next);
  setInsertionPointAfter(nest);
  return nest;
}

NestOp CodeBuilder::forEach(Value first, Value last, int64_t step,
                            function_ref<void(Value)> body) {
  return fill(make<NestOp>(first, last, index(step)),
              [&](ValueRange at, ValueRange) {
                body(at[0]);
                return Values();
              });
}

Values CodeBuilder::fold(Value first, Value last, int64_t step,
                         ValueRange state, Step body) {
  return fill(make<NestOp>(first, last, index(step), state),
              [&](ValueRange at, ValueRange now) { return body(at[0], now); })
      .getResults();
}

Values CodeBuilder::foldWhile(Value first, Value last, int64_t step,
                              ValueRange state, Step body) {
  auto loop =
      make<fir::IterWhileOp>(first, last, index(step), state.front(),
                             /*finalCountValue=*/false, state.drop_front());
  setInsertionPointToStart(loop.getBody());
  make<fir::ResultOp>(body(loop.getInductionVar(), loop.getRegionIterArgs()));
  setInsertionPointAfter(loop);
  return loop.getResults();
}

Values CodeBuilder::foldNest(ValueRange extents, ValueRange state,
                             NestStep body) {
  if (extents.empty())
    return body({}, state);
  Values ones(extents.size(), index(1));
  return fill(make<NestOp>(ones, Values(llvm::reverse(extents)), ones, state),
              [&](ValueRange outermostFirst, ValueRange now) {
                return body(Values(llvm::reverse(outermostFirst)), now);
              })
      .getResults();
}

void CodeBuilder::forEachElement(ValueRange extents,
                                 function_ref<void(ValueRange)> body) {
  foldNest(extents, {}, [&](ValueRange at, ValueRange) {
    body(at);
    return Values();
  });
}

Value CodeBuilder::linearize(ValueRange indices, ValueRange extents) {
  Value offset = index(0);
  for (size_t d : llvm::reverse(llvm::seq(indices.size())))
    offset = add(multiply(offset, extents[d]), add(indices[d], -1));
  return offset;
}

Values CodeBuilder::delinearize(Value offset, ValueRange extents) {
  Values indices;
  for (Value extent : extents.drop_back()) {
    // The division may be hoisted out of a loop over an empty array.
    extent = max(extent, index(1));
    Value rest = divide(offset, extent);
    if (rest != offset && rest.getDefiningOp<arith::DivSIOp>())
      rest.getDefiningOp()->setAttr(marks::split, getUnitAttr());
    indices.push_back(add(subtract(offset, multiply(rest, extent)), 1));
    offset = rest;
  }
  indices.push_back(add(offset, 1));
  return indices;
}

Values CodeBuilder::extentsOf(Value array) {
  Values extents;
  if (Entity(array).isScalar())
    return extents;
  if (auto elemental = array.getDefiningOp<hlfir::ElementalOp>())
    extents = getShapeExtents(elemental.getShape());
  else if (auto evaluated = array.getDefiningOp<hlfir::EvaluateInMemoryOp>())
    extents = getShapeExtents(evaluated.getShape());
  else if (auto stored = array.getDefiningOp<hlfir::AsExprOp>())
    return extentsOf(stored.getVar());
  if (extents.empty())
    extents = hlfir::genExtentsVector(loc, *this, Entity(array));

  ArrayRef<int64_t> known =
      cast<fir::SequenceType>(
          hlfir::getFortranElementOrSequenceType(array.getType()))
          .getShape();
  for (auto [extent, constant] : llvm::zip(extents, known))
    extent = constant == fir::SequenceType::getUnknownExtent()
                 ? convert(getIndexType(), extent)
                 : index(constant);
  return extents;
}

fir::BoxDimsOp CodeBuilder::dimensionOf(Value box, unsigned dimension) {
  return make<fir::BoxDimsOp>(box, index(dimension));
}

Value CodeBuilder::shapeOf(ValueRange extents) {
  return extents.empty() ? Value() : make<fir::ShapeOp>(extents);
}

Value CodeBuilder::lengthOf(Value entity) {
  if (!Entity(entity).isCharacter())
    return nullptr;
  return convert(getIndexType(),
                 hlfir::genCharLength(loc, *this, Entity(entity)));
}

Entity CodeBuilder::elementOf(Value entity, ValueRange indices) {
  return hlfir::getElementAt(loc, *this, Entity(entity), indices);
}

Entity CodeBuilder::valueOf(Value entity, ValueRange indices) {
  return hlfir::loadTrivialScalar(loc, *this, elementOf(entity, indices));
}

Entity CodeBuilder::viewOf(Value entity, ValueRange indices, bool repeats) {
  Entity element = valueOf(entity, indices);
  if (auto apply = element.getDefiningOp<hlfir::ApplyOp>();
      apply && element != entity) {
    apply->setAttr(marks::view, getUnitAttr());
    if (repeats)
      apply->setAttr(marks::repeats, getUnitAttr());
  }
  return element;
}

Value CodeBuilder::isPresent(Value entity) {
  if (!Entity(entity).mayBeOptional())
    return boolean(true);
  return make<fir::IsPresentOp>(getI1Type(), entity);
}

Value CodeBuilder::addressOf(Value variable) {
  return hlfir::genVariableRawAddress(loc, *this, Entity(variable));
}

void CodeBuilder::withVariables(ValueRange entities,
                                function_ref<void(ValueRange)> body) {
  Values variables = entities;
  SmallVector<hlfir::AssociateOp> stored;
  for (Value &variable : variables) {
    Entity entity(variable);
    if (entity.isVariable())
      continue;
    stored.push_back(hlfir::genAssociateExpr(
        loc, *this, entity, entity.getElementOrSequenceType(), ""));
    variable = stored.back().getBase();
  }
  body(variables);
  for (hlfir::AssociateOp associate : stored)
    make<hlfir::EndAssociateOp>(associate);
}

void CodeBuilder::wrap(Operation *op, function_ref<Values()> build) {
  auto uses = llvm::to_vector(llvm::make_pointer_range(op->getUses()));
  setInsertionPointAfter(op);
  Values results = build();
  for (OpOperand *use : uses)
    use->set(results[cast<OpResult>(use->get()).getResultNumber()]);
}

Operation *CodeBuilder::assign(Value value, Value variable) {
  Type type = Entity(variable).getFortranElementType();
  if (fir::isa_trivial(type))
    return make<fir::StoreOp>(convert(type, valueOf(value)),
                              addressOf(variable));
  // Flang's own copy of a record assumes no overlap, or calls the runtime.
  if (isa<fir::RecordType>(type) && Entity(value).isVariable()) {
    Type reference = getRefType(type);
    return make<fir::CopyOp>(convert(reference, addressOf(value)),
                             convert(reference, addressOf(variable)));
  }
  return make<hlfir::AssignOp>(value, variable);
}

void CodeBuilder::moveBytes(Value to, Value from, Value count,
                            bool mayOverlap) {
  Type pointer = LLVM::LLVMPointerType::get(getContext());
  to = convert(pointer, to);
  from = convert(pointer, from);
  count = convert(getI64Type(), count);
  if (mayOverlap)
    make<LLVM::MemmoveOp>(to, from, count, /*isVolatile=*/false);
  else
    make<LLVM::MemcpyOp>(to, from, count, /*isVolatile=*/false);
}

static Values listIfAny(Value value) {
  return value ? Values{value} : Values{};
}

hlfir::ElementalOp CodeBuilder::makeElemental(Type exprType, ValueRange extents,
                                              Value length,
                                              ElementFunction element) {
  auto elemental = make<hlfir::ElementalOp>(exprType, shapeOf(extents),
                                            /*mold=*/Value(), listIfAny(length),
                                            /*isUnordered=*/true);
  setInsertionPointToStart(elemental.getBody());
  make<hlfir::YieldElementOp>(element(elemental.getIndices()));
  setInsertionPointAfter(elemental);
  return elemental;
}

hlfir::ElementalOp CodeBuilder::makeList(Type exprType, ValueRange values) {
  Type type = hlfir::getFortranElementType(exprType);
  return makeElemental(
      exprType, index(values.size()), nullptr, [&](ValueRange at) {
        Value picked = convert(type, values.front());
        for (auto [i, value] : llvm::drop_begin(llvm::enumerate(values))) {
          Value isThis = equal(at[0], index(i + 1));
          picked = select(isThis, convert(type, value), picked);
        }
        return picked;
      });
}

Value CodeBuilder::makeInMemory(Type exprType, ValueRange extents,
                                StringRef reason,
                                function_ref<void(Entity)> fill, Value length) {
  auto result = make<hlfir::EvaluateInMemoryOp>(exprType, shapeOf(extents),
                                                listIfAny(length));
  setReason(result, reason);
  setInsertionPointToStart(&result.getBody().front());
  fill(declareArray(result.getMemory(), hlfir::getFortranElementType(exprType),
                    extents, length));
  setInsertionPointAfter(result);
  return result;
}

Value CodeBuilder::makeScalar(Type type, Value length,
                              function_ref<void(Entity)> define) {
  Entity slot = makeTemporary(type, {}, length, "");
  define(slot);
  if (!fir::isa_trivial(type))
    return make<hlfir::AsExprOp>(slot, /*must_free=*/boolean(true));
  Value value = valueOf(slot);
  release(slot);
  return value;
}

Value CodeBuilder::chooseElement(Value condition, Type type, Value length,
                                 function_ref<Value()> then,
                                 function_ref<Value()> otherwise) {
  if (fir::isa_trivial(type))
    return chooseOne(
        condition, type, [&] { return convert(type, valueOf(then())); },
        [&] { return convert(type, valueOf(otherwise())); });
  // A choice between addresses would hide which variables are read.
  return makeScalar(type, length, [&](Entity slot) {
    auto take = [&](Value value) {
      assign(value, slot);
      // One choice may be made within another.
      if (value.getDefiningOp<hlfir::AsExprOp>() &&
          value.getParentBlock() == getBlock())
        make<hlfir::DestroyOp>(value);
    };
    when(condition, [&] { take(then()); }, [&] { take(otherwise()); });
  });
}

void CodeBuilder::destroyWith(Value expression, Value consumer) {
  InsertionGuard guard(*this);
  for (Operation *user : consumer.getUsers())
    if (isa<hlfir::DestroyOp>(user) &&
        user->getBlock() == expression.getParentBlock())
      setInsertionPointAfter(user);
  make<hlfir::DestroyOp>(expression);
}

void CodeBuilder::fill(Region &region, size_t rank, ElementFunction element) {
  if (!element)
    return;
  Block *block =
      createBlock(&region, {}, SmallVector<Type>(rank, getIndexType()),
                  SmallVector<Location>(rank, loc));
  make<YieldOp>(element(block->getArguments()));
  setInsertionPointAfter(region.getParentOp());
}

Value CodeBuilder::evaluate(Region &region, ValueRange indices,
                            IRMapping &mapping) {
  mapping.map(region.getArguments(), indices);
  for (Operation &op : region.front().without_terminator()) {
    // Cloning would leave out a block argument that an earlier copy mapped.
    op.walk([&](Block *block) {
      for (Value argument : block->getArguments())
        mapping.erase(argument);
    });
    clone(op, mapping);
  }
  return mapping.lookupOrDefault(getYielded(region));
}

SweepOp CodeBuilder::makeSweep(ValueRange extents, Value length,
                               ElementFunction value, ElementFunction address,
                               ElementFunction mask) {
  auto sweep = make<SweepOp>(extents, length);
  fill(sweep.getMask(), extents.size(), mask);
  fill(sweep.getValue(), extents.size(), value);
  fill(sweep.getAddress(), extents.size(), address);
  return sweep;
}

SweepOp CodeBuilder::makeCopy(Value variable, Value source,
                              ValueRange extents) {
  if (Entity(source).isScalar())
    source = valueOf(source);
  return makeSweep(
      extents, lengthOf(variable),
      [&](ValueRange at) -> Value { return valueOf(source, at); },
      [&](ValueRange at) -> Value { return elementOf(variable, at); });
}

static Type getArrayType(Type elementType, ValueRange extents) {
  if (extents.empty())
    return elementType;
  fir::SequenceType::Shape shape;
  for (Value extent : extents)
    shape.push_back(fir::getIntIfConstant(extent).value_or(
        fir::SequenceType::getUnknownExtent()));
  return fir::SequenceType::get(shape, elementType);
}

Entity CodeBuilder::declareArray(Value address, Type elementType,
                                 ValueRange extents, Value length) {
  Type type = getArrayType(elementType, extents);
  if (fir::unwrapRefType(address.getType()) != type)
    address = convert(getRefType(type), address);
  return Entity(make<hlfir::DeclareOp>(address, flang::getTemporaryName(),
                                       shapeOf(extents), listIfAny(length))
                    .getBase());
}

Entity CodeBuilder::makeTemporary(Type elementType, ValueRange extents,
                                  Value length, const Twine &reason) {
  Values dynamicExtents;
  llvm::copy_if(extents, std::back_inserter(dynamicExtents),
                [](Value extent) { return !fir::getIntIfConstant(extent); });
  auto storage = make<fir::AllocMemOp>(
      getArrayType(elementType, extents), /*uniq_name=*/"",
      flang::getTemporaryName(),
      listIfAny(fir::characterWithDynamicLen(elementType) ? length : nullptr),
      dynamicExtents);
  setReason(storage, reason);
  return declareArray(storage, elementType, extents, length);
}

void CodeBuilder::release(Entity temporary) {
  make<fir::FreeMemOp>(temporary.getDefiningOp<hlfir::DeclareOp>().getMemref());
}

Entity CodeBuilder::makeScratch(Type elementType, int64_t count) {
  Value storage =
      make<fir::AllocaOp>(fir::SequenceType::get({count}, elementType));
  return declareArray(storage, elementType, index(count), nullptr);
}

void spruce::markCold(Operation *op) {
  MLIRContext *context = op->getContext();
  BoolAttr yes = BoolAttr::get(context, true);
  auto scalar = LLVM::LoopAnnotationAttr::get(
      context, {},
      LLVM::LoopVectorizeAttr::get(context, yes, {}, {}, {}, {}, {}, {}), {},
      LLVM::LoopUnrollAttr::get(context, {}, {}, /*runtimeDisable=*/yes, {}, {},
                                {}, {}),
      {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {});
  for (Operation *loop : collect<fir::DoLoopOp, NestOp>(op)) {
    loop->setAttr(marks::cold, UnitAttr::get(context));
    if (auto plain = dyn_cast<fir::DoLoopOp>(loop))
      plain.setLoopAnnotationAttr(scalar);
  }
}

bool spruce::canUseEmbeddedRoutines(Operation *op) {
  auto module =
      isa<ModuleOp>(op) ? cast<ModuleOp>(op) : op->getParentOfType<ModuleOp>();
  llvm::Triple target = fir::getTargetTriple(module);
  return target.isArch64Bit() && target.isLittleEndian() && !target.isGPU() &&
         !target.isOSWindows();
}

bool spruce::canHoldSweep(Operation *op) {
  return !op->getParentOfType<SweepOp>() &&
         !op->getParentOfType<hlfir::ElementalOp>();
}
