//===- FoldInitialValues.cpp - Make each large initial value one constant -===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering builds an initial value by inserting elements into an array, unless
// the array is a whole variable of numbers. LLVM copies the array at each
// insertion, which takes quadratic time.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_FOLDINITIALVALUES
#include "flang/Optimizer/CodeGen/TypeConverter.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Tuning/Tuning.h"

using namespace mlir;
using namespace spruce;

namespace {
/// Gives values in the form that llvm.mlir.constant takes.
class ValueFolder {
public:
  explicit ValueFolder(const fir::LLVMTypeConverter &types) : types(types) {}
  /// Null if `value` holds an address or a descriptor.
  Attribute fold(Value value);

private:
  Attribute compute(Value value);
  Attribute foldArray(Value value);
  Attribute foldStructure(Value value);

  const fir::LLVMTypeConverter &types;
  DenseMap<Value, Attribute> known;
};
} // namespace

static bool isInsertion(Operation *op) {
  return isa_and_nonnull<fir::InsertValueOp, fir::InsertOnRangeOp>(op);
}

/// The insertions that make `value`, in order. Empty unless they start from
/// nothing or from zeros.
static SmallVector<Operation *> findInsertions(Value value) {
  SmallVector<Operation *> chain;
  while (isInsertion(value.getDefiningOp())) {
    chain.push_back(value.getDefiningOp());
    value = chain.back()->getOperand(0);
  }
  if (!isa_and_nonnull<fir::UndefOp, fir::ZeroOp>(value.getDefiningOp()))
    return {};
  std::reverse(chain.begin(), chain.end());
  return chain;
}

/// The first and the last element that `insertion` sets, in array element
/// order. Empty if it sets only a part of an element.
static std::optional<std::pair<int64_t, int64_t>>
getInsertedRange(Operation *insertion, ArrayRef<int64_t> extents) {
  SmallVector<int64_t> ends;
  if (auto range = dyn_cast<fir::InsertOnRangeOp>(insertion))
    llvm::append_range(ends, range.getCoor().getValues<int64_t>());
  else
    for (Attribute place : cast<fir::InsertValueOp>(insertion).getCoor()) {
      if (!isa<IntegerAttr>(place))
        return std::nullopt;
      ends.append(2, cast<IntegerAttr>(place).getInt());
    }
  if (ends.size() != 2 * extents.size())
    return std::nullopt;
  int64_t first = 0, last = 0;
  for (size_t d = extents.size(); d-- > 0;) {
    first = first * extents[d] + ends[2 * d];
    last = last * extents[d] + ends[2 * d + 1];
  }
  return {{first, last}};
}

static Attribute nestStructures(MLIRContext *context,
                                ArrayRef<Attribute> elements,
                                ArrayRef<int64_t> shape) {
  if (shape.size() == 1)
    return ArrayAttr::get(context, elements);
  size_t size = elements.size() / shape.front();
  SmallVector<Attribute> slices;
  for (size_t start = 0; start < elements.size(); start += size)
    slices.push_back(nestStructures(context, elements.slice(start, size),
                                    shape.drop_front()));
  return ArrayAttr::get(context, slices);
}

Attribute ValueFolder::foldArray(Value value) {
  auto type = cast<fir::SequenceType>(value.getType());
  SmallVector<Operation *> chain = findInsertions(value);
  // In LLVM the outermost dimension comes first, and a string adds one.
  SmallVector<int64_t> shape;
  Type leaf = types.convertType(type);
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(leaf)) {
    shape.push_back(array.getNumElements());
    leaf = array.getElementType();
  }
  if (chain.empty() || shape.empty() || llvm::is_contained(shape, 0))
    return nullptr;
  bool isDense = leaf.isIntOrFloat();
  if (!isDense && !isa<LLVM::LLVMStructType>(leaf))
    return nullptr;
  int64_t length = shape.size() > type.getDimension() ? shape.back() : 1;
  Attribute zero = LLVM::ZeroAttr::get(type.getContext());
  SmallVector<Attribute> leaves(
      type.getConstantArraySize() * length,
      isDense ? Builder(type.getContext()).getZeroAttr(leaf) : zero);
  for (Operation *insertion : chain) {
    auto range = getInsertedRange(insertion, type.getShape());
    Attribute element = fold(insertion->getOperand(1));
    if (!range || !element)
      return nullptr;
    SmallVector<Attribute> parts;
    if (auto string = dyn_cast<DenseElementsAttr>(element))
      llvm::append_range(parts, string.getValues<Attribute>());
    else if (isDense && element == zero)
      parts.assign(length, Builder(type.getContext()).getZeroAttr(leaf));
    else
      parts.push_back(element);
    if (int64_t(parts.size()) != length)
      return nullptr;
    for (int64_t at = range->first; at <= range->second; ++at)
      llvm::copy(parts, leaves.begin() + at * length);
  }
  if (!isDense)
    return nestStructures(type.getContext(), leaves, shape);
  return DenseElementsAttr::get(RankedTensorType::get(shape, leaf), leaves);
}

/// A record or a complex number.
Attribute ValueFolder::foldStructure(Value value) {
  auto type =
      dyn_cast<LLVM::LLVMStructType>(types.convertType(value.getType()));
  SmallVector<Operation *> chain = findInsertions(value);
  if (!type || chain.empty())
    return nullptr;
  SmallVector<Attribute> members(type.getBody().size(),
                                 LLVM::ZeroAttr::get(type.getContext()));
  auto record = dyn_cast<fir::RecordType>(value.getType());
  for (Operation *insertion : chain) {
    ArrayAttr path = cast<fir::InsertValueOp>(insertion).getCoor();
    // A component's name comes with its record's type.
    auto name = dyn_cast<StringAttr>(path[0]);
    Attribute member = fold(insertion->getOperand(1));
    if (!member || path.size() != (name ? 2 : 1))
      return nullptr;
    members[name ? record.getFieldIndex(name)
                 : cast<IntegerAttr>(path[0]).getInt()] = member;
  }
  return ArrayAttr::get(type.getContext(), members);
}

Attribute ValueFolder::compute(Value value) {
  Operation *op = value.getDefiningOp();
  Type type = value.getType();
  if (isa<fir::ZeroOp, fir::UndefOp>(op))
    return LLVM::ZeroAttr::get(type.getContext());
  if (isInsertion(op))
    return isa<fir::SequenceType>(type) ? foldArray(value)
                                        : foldStructure(value);
  if (auto number = dyn_cast<arith::ConstantOp>(op))
    return type.isIndex() ? nullptr : number.getValue();
  if (auto literal = dyn_cast<fir::StringLitOp>(op)) {
    auto text = dyn_cast<StringAttr>(literal.getValue());
    if (!text)
      return dyn_cast<DenseElementsAttr>(literal.getValue());
    return DenseElementsAttr::get(
        RankedTensorType::get(text.size(),
                              IntegerType::get(type.getContext(), 8)),
        ArrayRef(text.data(), text.size()));
  }
  if (isa<fir::ConvertOp>(op) && isa<fir::LogicalType>(type))
    if (auto truth = dyn_cast_or_null<BoolAttr>(fold(op->getOperand(0))))
      return IntegerAttr::get(types.convertType(type), truth.getValue());
  return nullptr;
}

Attribute ValueFolder::fold(Value value) {
  if (auto found = known.find(value); found != known.end())
    return found->second;
  Attribute constant = compute(value);
  return known[value] = constant;
}

/// Whether `op` completes an array that is slow to build by insertions. Flang
/// makes one constant of a single insertion that fills its array.
static bool completesLargeArray(Operation &op) {
  if (!isInsertion(&op) || op.use_empty())
    return false;
  Value result = op.getResult(0);
  auto type = dyn_cast<fir::SequenceType>(result.getType());
  auto range = dyn_cast<fir::InsertOnRangeOp>(op);
  return type && type.getConstantArraySize() > tuning::maxInsertedElements &&
         !(range && range.isFullRange()) &&
         llvm::none_of(result.getUses(), [](OpOperand &use) {
           return isInsertion(use.getOwner()) && use.getOperandNumber() == 0;
         });
}

static void foldArrays(Block &body, const fir::LLVMTypeConverter &types) {
  ValueFolder folder(types);
  SmallVector<std::pair<Operation *, Attribute>> arrays;
  for (Operation &op : body)
    if (completesLargeArray(op))
      if (Attribute constant = folder.fold(op.getResult(0)))
        arrays.push_back({&op, constant});
  if (arrays.empty())
    return;
  for (auto [op, constant] : arrays) {
    OpBuilder builder(op);
    Type type = op->getResult(0).getType();
    Value folded = LLVM::ConstantOp::create(builder, op->getLoc(),
                                            types.convertType(type), constant);
    // FIR's verifier would refuse this conversion, but the next pass drops it,
    // and that pass takes no unrealized cast.
    op->replaceAllUsesWith(
        fir::ConvertOp::create(builder, op->getLoc(), type, folded));
  }
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body)))
    if (isOpTriviallyDead(&op))
      op.erase();
}

namespace {
struct FoldInitialValues
    : spruce::impl::FoldInitialValuesBase<FoldInitialValues> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    DataLayout layout(module);
    fir::LLVMTypeConverter types(module, /*applyTBAA=*/false,
                                 /*forceUnifiedTBAATree=*/false, layout);
    for (auto global : module.getOps<fir::GlobalOp>())
      if (global.hasInitializationBody())
        foldArrays(global.getRegion().front(), types);
  }
};
} // namespace
