//===- ExpandConstructors.cpp - Array constructors as expressions ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Emit/RuntimeIntrinsic.h"
#include "spruce/Transforms/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_EXPANDCONSTRUCTORS
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;
using hlfir::Entity;

/// Longer constructors are quicker to store than to pick from.
static constexpr size_t maxScalars = 16;
static constexpr size_t maxPieces = 8;

static bool isConstructor(hlfir::AsExprOp value) {
  auto declare = value.getVar().getDefiningOp<hlfir::DeclareOp>();
  return declare && declare.getUniqName() == ".tmp.arrayctor" &&
         fir::isa_trivial(hlfir::getFortranElementType(value.getType()));
}

/// `[x, y, z]`, which lowering stores one element at a time.
static bool expandScalars(hlfir::AsExprOp value, hlfir::DeclareOp storage) {
  std::optional<int64_t> size =
      fir::getIntIfConstant(CodeBuilder(value).extentsOf(value)[0]);
  if (!size || *size < 1 || size_t(*size) > maxScalars)
    return false;
  SmallVector<hlfir::AssignOp> stores(*size);
  for (Operation *user : storage->getUsers()) {
    if (user == value)
      continue;
    auto element = dyn_cast<hlfir::DesignateOp>(user);
    if (!element || !element->hasOneUse() ||
        user->getBlock() != value->getBlock())
      return false;
    int64_t place = fir::getIntIfConstant(element.getIndices()[0]).value_or(0);
    if (place < 1 || place > *size)
      return false;
    stores[place - 1] = dyn_cast<hlfir::AssignOp>(*element->user_begin());
  }
  if (llvm::is_contained(stores, nullptr))
    return false;

  Values scalars;
  for (hlfir::AssignOp store : stores)
    scalars.push_back(CodeBuilder(store).valueOf(store.getRhs()));
  value.replaceAllUsesWith(
      CodeBuilder(value).makeList(value.getType(), scalars).getResult());
  for (hlfir::AssignOp store : stores)
    eraseWithPreparation(store);
  eraseWithPreparation(value);
  return true;
}

/// The calls that start and fill the constructor in `storage`, in order; none
/// if any of them is in a loop.
static SmallVector<fir::CallOp> findRuntimeCalls(hlfir::AsExprOp value,
                                                 hlfir::DeclareOp storage) {
  // The storage is described, and the descriptor is stored and passed on.
  Value step = storage.getOriginalBase();
  auto follow = [&](auto isNext) -> Operation * {
    auto found = llvm::find_if(step.getUsers(), isNext);
    return found == step.user_end() ? nullptr : *found;
  };
  Operation *box = follow(llvm::IsaPred<fir::EmboxOp>);
  if (!box || !box->hasOneUse() || !isa<fir::StoreOp>(*box->user_begin()))
    return {};
  step = box->user_begin()->getOperand(1);
  Operation *passed = follow(llvm::IsaPred<fir::ConvertOp>);
  auto start = passed && passed->hasOneUse()
                   ? dyn_cast<fir::CallOp>(*passed->user_begin())
                   : nullptr;
  if (!start || getRuntimeName(start) != "InitArrayConstructorVector" ||
      std::distance(storage->user_begin(), storage->user_end()) != 2)
    return {};

  SmallVector<fir::CallOp> calls;
  for (Operation *user : start.getArgs().front().getUsers()) {
    if (!isa<fir::CallOp>(user) || user->getBlock() != value->getBlock())
      return {};
    calls.push_back(cast<fir::CallOp>(user));
  }
  llvm::sort(calls, [](fir::CallOp a, fir::CallOp b) {
    return a->isBeforeInBlock(b);
  });
  return calls;
}

static Value getPushed(fir::CallOp push) {
  Value argument = push.getArgs()[1];
  if (getRuntimeName(push) == "PushArrayConstructorValue")
    return recoverOperand(argument);
  while (auto convert = argument.getDefiningOp<fir::ConvertOp>())
    argument = convert.getValue();
  return argument;
}

/// The value of `source` at this point, as a scalar or a vector.
static Value capture(CodeBuilder &builder, Entity source, Type type) {
  if (source.isScalar())
    return builder.convert(type, builder.valueOf(source));
  Values extents = builder.extentsOf(source);
  auto vector = hlfir::ExprType::get(builder.getContext(),
                                     {hlfir::ExprType::getUnknownExtent()},
                                     type, /*polymorphic=*/false);
  return builder.makeElemental(
      vector, builder.product(extents), nullptr, [&](ValueRange at) {
        Values indices = builder.delinearize(builder.add(at[0], -1), extents);
        return builder.convert(type, builder.viewOf(source, indices));
      });
}

/// Element `index` of `pieces`, whose last elements have the numbers `ends`.
static Value pick(CodeBuilder &builder, ValueRange pieces, Value before,
                  ValueRange ends, Value index, Type type) {
  auto fromFirst = [&] {
    return Values{
        builder.viewOf(pieces.front(), builder.subtract(index, before))};
  };
  if (pieces.size() == 1)
    return fromFirst()[0];
  return builder.choose(
      builder.atMostSplitting(index, ends.front()), type, fromFirst, [&] {
        return Values{pick(builder, pieces.drop_front(), ends.front(),
                           ends.drop_front(), index, type)};
      })[0];
}

/// `[a, b(2:n), x]`, which lowering has the runtime put together.
static bool expandPieces(hlfir::AsExprOp value, hlfir::DeclareOp storage) {
  SmallVector<fir::CallOp> calls = findRuntimeCalls(value, storage);
  if (calls.size() < 2 || calls.size() > maxPieces + 1 ||
      !llvm::all_of(llvm::drop_begin(calls), [](fir::CallOp push) {
        Value pushed = getPushed(push);
        return pushed && hlfir::isFortranEntity(pushed) &&
               !Entity(pushed).isAssumedRank() &&
               !fir::isa_volatile_type(pushed.getType()) &&
               fir::isa_trivial(hlfir::getFortranElementType(pushed.getType()));
      }))
    return false;

  Type type = hlfir::getFortranElementType(value.getType());
  Values pieces, ends;
  for (fir::CallOp push : llvm::drop_begin(calls)) {
    CodeBuilder builder(push);
    pieces.push_back(capture(builder, Entity(getPushed(push)), type));
  }
  CodeBuilder builder(value);
  Value end = builder.index(0);
  for (Value piece : pieces)
    ends.push_back(end = builder.add(end, Entity(piece).isArray()
                                              ? builder.extentsOf(piece)[0]
                                              : builder.index(1)));
  Value joined = builder.makeElemental(
      value.getType(), builder.extentsOf(value), nullptr, [&](ValueRange at) {
        return pick(builder, pieces, builder.index(0), ends, at[0], type);
      });
  // The pieces last as long as the whole, into whose consumer they may move.
  for (Operation *user : value->getUsers())
    if (isa<hlfir::DestroyOp>(user))
      builder.setInsertionPointAfter(user);
  for (Value piece : pieces)
    if (Entity(piece).isArray())
      builder.make<hlfir::DestroyOp>(piece);

  value.replaceAllUsesWith(joined);
  eraseWithPreparation(value);
  for (fir::CallOp call : llvm::reverse(calls))
    eraseWithPreparation(call);
  return true;
}

namespace {
struct ExpandConstructors
    : spruce::impl::ExpandConstructorsBase<ExpandConstructors> {
  void runOnOperation() override {
    for (auto value : collect<hlfir::AsExprOp>(getOperation())) {
      if (!isConstructor(value))
        continue;
      Location loc = value.getLoc();
      auto storage = value.getVar().getDefiningOp<hlfir::DeclareOp>();
      if (expandScalars(value, storage) || expandPieces(value, storage))
        tellDecision(loc, "array constructor fused with its consumer");
    }
  }
};
} // namespace
