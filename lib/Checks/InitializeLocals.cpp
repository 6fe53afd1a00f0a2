//===- InitializeLocals.cpp - The -finit- options -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// As in gfortran, they leave alone pointers, allocatables, dummy arguments,
// and variables of a module, a COMMON block or an EQUIVALENCE.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_INITIALIZELOCALS
#include "flang/Optimizer/Builder/Complex.h"
#include "spruce/Checks/Passes.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Support/CodeBuilder.h"

using namespace mlir;
using namespace spruce;

namespace {
struct InitializeLocals : spruce::impl::InitializeLocalsBase<InitializeLocals> {
  using Base::Base;

  void runOnOperation() override;

  Value makeReal(CodeBuilder &builder, FloatType type);
  Value makeRecord(CodeBuilder &builder, fir::RecordType type);
  Value makeValue(CodeBuilder &builder, Type type);
  bool isSet(Type type, bool isComponent = false);
  void fill(CodeBuilder &builder, Entity variable);
  void setStatic(fir::GlobalOp global);
};
} // namespace

/// Whether the options give a value to any part of a `type`.
bool InitializeLocals::isSet(Type type, bool isComponent) {
  type = fir::unwrapSequenceType(type);
  if (auto record = dyn_cast<fir::RecordType>(type))
    return derived && !flang::isBuiltinType(record) &&
           llvm::any_of(record.getTypeList(), [&](const auto &part) {
             return isSet(part.second, /*isComponent=*/true);
           });
  if (isa<IntegerType>(type))
    return isComponent || !integer.empty();
  if (isa<FloatType, ComplexType>(type))
    return isComponent || !real.empty();
  if (isa<fir::LogicalType>(type))
    return isComponent || !logical.empty();
  return isa<fir::CharacterType>(type) && (isComponent || !character.empty());
}

static IntegerType getCodeType(Type text) {
  return IntegerType::get(text.getContext(),
                          8 * cast<fir::CharacterType>(text).getFKind());
}

Value InitializeLocals::makeReal(CodeBuilder &builder, FloatType type) {
  const llvm::fltSemantics &format = type.getFloatSemantics();
  StringRef name = real;
  return builder.createRealConstant(
      builder.loc, type,
      name == "snan"          ? APFloat::getSNaN(format)
      : name == "nan"         ? APFloat::getQNaN(format)
      : name.ends_with("inf") ? APFloat::getInf(format, name.starts_with("-"))
                              : APFloat::getZero(format));
}

Value InitializeLocals::makeRecord(CodeBuilder &builder, fir::RecordType type) {
  Value record = builder.make<fir::ZeroOp>(type);
  for (auto [number, part] : llvm::enumerate(type.getTypeList()))
    if (isSet(part.second))
      record = builder.make<fir::InsertValueOp>(
          type, record, makeValue(builder, part.second),
          builder.getArrayAttr(builder.getIndexAttr(number)));
  return record;
}

static int64_t toNumber(const std::string &text) {
  return text.empty() ? 0 : std::strtoll(text.c_str(), nullptr, 10);
}

/// Flang cannot compile a fir.insert_on_range of strings.
static Value insertEach(CodeBuilder &builder, Value array, Value element) {
  auto type = cast<fir::SequenceType>(array.getType());
  for (int64_t number : llvm::seq<int64_t>(type.getConstantArraySize())) {
    SmallVector<Attribute> position;
    for (int64_t extent : type.getShape()) {
      position.push_back(builder.getIndexAttr(number % extent));
      number /= extent;
    }
    array = builder.make<fir::InsertValueOp>(type, array, element,
                                             builder.getArrayAttr(position));
  }
  return array;
}

static Value makeString(CodeBuilder &builder, fir::CharacterType type,
                        char code) {
  if (type.getFKind() == 1)
    return builder.createStringLitOp(builder.loc,
                                     std::string(type.getLen(), code));
  if (type.getFKind() == 2)
    return builder.make<fir::StringLitOp>(
        type, ArrayRef(std::vector<char16_t>(type.getLen(), code)));
  return builder.make<fir::StringLitOp>(
      type, ArrayRef(std::vector<char32_t>(type.getLen(), code)));
}

Value InitializeLocals::makeValue(CodeBuilder &builder, Type type) {
  if (auto array = dyn_cast<fir::SequenceType>(type)) {
    Value empty = builder.make<fir::ZeroOp>(type);
    if (llvm::is_contained(array.getShape(), 0))
      return empty;
    if (isa<fir::CharacterType>(array.getEleTy()))
      return insertEach(builder, empty, makeValue(builder, array.getEleTy()));
    SmallVector<int64_t> ranges;
    for (int64_t extent : array.getShape())
      ranges.append({0, extent - 1});
    return builder.make<fir::InsertOnRangeOp>(
        type, empty, makeValue(builder, array.getEleTy()),
        builder.getIndexVectorAttr(ranges));
  }
  if (auto record = dyn_cast<fir::RecordType>(type))
    return makeRecord(builder, record);
  if (auto text = dyn_cast<fir::CharacterType>(type))
    return makeString(builder, text, char(toNumber(character)));
  if (auto complex = dyn_cast<ComplexType>(type)) {
    Value part = makeValue(builder, complex.getElementType());
    return fir::factory::Complex(builder, builder.loc)
        .createComplex(type, part, part);
  }
  if (auto number = dyn_cast<FloatType>(type))
    return makeReal(builder, number);
  if (isa<fir::LogicalType>(type))
    return builder.convert(type, builder.boolean(StringRef(logical) == "true"));
  APInt bits(64, toNumber(integer), /*isSigned=*/true);
  unsigned width = type.getIntOrFloatBitWidth();
  return builder.convert(
      type, builder.make<arith::ConstantIntOp>(builder.getIntegerType(width),
                                               bits.sextOrTrunc(width)));
}

void InitializeLocals::fill(CodeBuilder &builder, Entity variable) {
  Type type = variable.getFortranElementType();
  if (fir::isa_trivial(type)) {
    builder.make<hlfir::AssignOp>(makeValue(builder, type), variable);
    return;
  }
  Values extents = builder.extentsOf(variable);
  if (variable.isCharacter()) {
    extents.push_back(builder.lengthOf(variable));
    Type code = getCodeType(type);
    Value address = builder.addressOf(variable);
    builder.make<hlfir::AssignOp>(
        builder.integer(code, toNumber(character)),
        builder.declareArray(
            builder.createVolatileCast(builder.loc, false, address), code,
            builder.product(extents)));
    return;
  }
  builder.forEachElement(extents, [&](ValueRange at) {
    Entity element = builder.elementOf(variable, at);
    for (const auto &[name, part] : cast<fir::RecordType>(type).getTypeList()) {
      if (!isSet(part, /*isComponent=*/true))
        continue;
      Values shape, lengths;
      if (auto array = dyn_cast<fir::SequenceType>(part))
        for (int64_t extent : array.getShape())
          shape.push_back(builder.index(extent));
      if (auto text =
              dyn_cast<fir::CharacterType>(fir::unwrapSequenceType(part)))
        lengths.push_back(builder.index(text.getLen()));
      Value bounds = builder.shapeOf(shape);
      fill(builder,
           Entity(builder
                      .make<hlfir::DesignateOp>(
                          builder.getRefType(
                              part, fir::isa_volatile_type(element.getType())),
                          element, name, bounds,
                          hlfir::DesignateOp::Subscripts(),
                          /*substring=*/ValueRange(),
                          /*complexPart=*/std::nullopt, bounds, lengths)
                      .getResult()));
    }
  });
}

/// Lowering gives zero bits to whatever the program gives no value.
void InitializeLocals::setStatic(fir::GlobalOp global) {
  for (auto unset : collect<fir::ZeroOp>(global)) {
    if (unset.use_empty() || !isSet(unset.getType()))
      continue;
    CodeBuilder builder(unset);
    // An array of strings may be too long to be built one element at a time.
    auto array = dyn_cast<fir::SequenceType>(unset.getType());
    auto text =
        array ? dyn_cast<fir::CharacterType>(array.getEleTy()) : nullptr;
    if (text && isa<fir::HasValueOp>(*unset->user_begin())) {
      SmallVector<int64_t> shape(llvm::reverse(array.getShape()));
      shape.push_back(text.getLen());
      global.setInitValAttr(DenseElementsAttr::get(
          RankedTensorType::get(shape, getCodeType(text)),
          APInt(getCodeType(text).getWidth(), toNumber(character))));
      global.getRegion().getBlocks().clear();
      return;
    }
    unset.replaceAllUsesWith(makeValue(builder, unset.getType()));
    unset.erase();
  }
}

void InitializeLocals::runOnOperation() {
  bool allAreZero = toNumber(integer) == 0 && toNumber(character) == 0 &&
                    StringRef(logical) != "true" &&
                    (real.empty() || StringRef(real) == "zero");
  DenseSet<Attribute> overlaid;
  for (auto declare : collect<hlfir::DeclareOp>(getOperation())) {
    if (Value storage = declare.getStorage()) {
      if (auto address = storage.getDefiningOp<fir::AddrOfOp>())
        overlaid.insert(address.getSymbol().getLeafReference());
      continue;
    }
    auto allocation = declare.getMemref().getDefiningOp<fir::AllocaOp>();
    if (auto cast = declare.getMemref().getDefiningOp<fir::VolatileCastOp>())
      allocation = cast.getValue().getDefiningOp<fir::AllocaOp>();
    // Copies of arguments and of shared variables have nameless storage.
    if (!allocation ||
        allocation.getUniqNameAttr() != declare.getUniqNameAttr() ||
        allocation.getPinned() || declare.getDummyScope() ||
        !flang::isLocalVariable(declare.getUniqName()) ||
        !isSet(allocation.getInType()))
      continue;
    CodeBuilder builder(declare);
    builder.setInsertionPointAfter(declare);
    fill(builder, Entity(declare.getBase()));
  }

  if (allAreZero)
    return;
  // Default initialization copies a whole record from a constant.
  for (auto global : getOperation().getOps<fir::GlobalOp>())
    if (flang::isDefaultValue(global.getSymName()) ||
        (flang::isLocalVariable(global.getSymName()) && !global.getConstant() &&
         !overlaid.contains(global.getSymNameAttr())))
      setStatic(global);
}
