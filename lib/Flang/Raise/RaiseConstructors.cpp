//===- RaiseConstructors.cpp - Array constructors as expressions ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_RAISECONSTRUCTORS
#include "Operands.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Support/Cleanup.h"

using namespace mlir;
using namespace spruce;

static bool isConstructor(hlfir::AsExprOp value, const ModuleFacts &facts) {
  auto declare = value.getVar().getDefiningOp<hlfir::DeclareOp>();
  return declare &&
         flang::classifyTemporary(declare.getUniqName()) ==
             flang::Temporary::Constructor &&
         facts.isPlainAssignment(value.getType(), value.getType());
}

/// `[x, y, z]`, which lowering stores one element at a time.
static bool raiseScalars(hlfir::AsExprOp value, hlfir::DeclareOp storage,
                         const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  std::optional<int64_t> size =
      analysis.getExtent(storage.getBase(), 0).getIfConstant();
  if (!fir::isa_trivial(hlfir::getFortranElementType(value.getType())) ||
      !size || *size < 1 || size_t(*size) > tuning::maxConstructorScalars)
    return false;
  SmallVector<hlfir::AssignOp> stores(*size);
  for (Operation *user : storage->getUsers()) {
    if (user == value)
      continue;
    auto element = dyn_cast<hlfir::DesignateOp>(user);
    if (!element || !element->hasOneUse() ||
        user->getBlock() != value->getBlock())
      return false;
    int64_t place =
        analysis.getForm(element.getIndices()[0]).getIfConstant().value_or(0);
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
  if (!start || !flang::RuntimeCall(start).is(flang::Role::StartConstructor) ||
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
  flang::RuntimeCall routine(push);
  return routine.is(flang::Role::AddElements)
             ? recoverOperand(routine["source"])
             : stripConversions(routine["source"]);
}

/// The value of `source` at this point, as a scalar or a vector.
static Value capture(CodeBuilder &builder, Entity source, Type type) {
  bool isNumber = fir::isa_trivial(type);
  if (!isNumber)
    type = source.getFortranElementType();
  Value length = builder.lengthOf(source);
  if (source.isScalar())
    return isNumber ? builder.convert(type, builder.valueOf(source))
                    : builder.makeScalar(type, length, [&](Entity copy) {
                        builder.assign(source, copy);
                      });
  Values extents = builder.extentsOf(source);
  auto vector = hlfir::ExprType::get(builder.getContext(),
                                     {hlfir::ExprType::getUnknownExtent()},
                                     type, /*polymorphic=*/false);
  return builder.makeElemental(
      vector, builder.product(extents), length, [&](ValueRange at) {
        Values indices = builder.delinearize(builder.add(at[0], -1), extents);
        Value element = builder.viewOf(source, indices);
        return isNumber ? builder.convert(type, element) : element;
      });
}

/// Calls `use` on element `index` of `pieces`, whose last elements have the
/// numbers `ends`. Returns its results, which are of `types`.
static Values pick(CodeBuilder &builder, ValueRange pieces, Value before,
                   ValueRange ends, Value index, TypeRange types,
                   function_ref<Values(Value)> use) {
  auto fromFirst = [&] {
    return use(builder.viewOf(pieces.front(), builder.subtract(index, before)));
  };
  if (pieces.size() == 1)
    return fromFirst();
  return builder.choose(
      builder.atMostSplitting(index, ends.front()), types, fromFirst, [&] {
        return pick(builder, pieces.drop_front(), ends.front(),
                    ends.drop_front(), index, types, use);
      });
}

/// `[a, b(2:n), x]`, which lowering has the runtime put together.
static bool raisePieces(hlfir::AsExprOp value, hlfir::DeclareOp storage) {
  Type type = hlfir::getFortranElementType(value.getType());
  auto canCapture = [&](fir::CallOp push) {
    Value pushed = getPushed(push);
    if (!pushed || !hlfir::isFortranEntity(pushed) ||
        Entity(pushed).isAssumedRank() || Entity(pushed).isPolymorphic() ||
        fir::isa_volatile_type(pushed.getType()))
      return false;
    Type own = hlfir::getFortranElementType(pushed.getType());
    return fir::isa_trivial(type) ? fir::isa_trivial(own)
           : fir::isa_char(type)  ? fir::isa_char(own)
                                  : own == type;
  };
  SmallVector<fir::CallOp> calls = findRuntimeCalls(value, storage);
  if (calls.size() < 2 || calls.size() > tuning::maxConstructorPieces + 1 ||
      !llvm::all_of(llvm::drop_begin(calls), canCapture))
    return false;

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
  Value length = builder.lengthOf(storage.getBase());
  Value joined = builder.makeElemental(
      value.getType(), builder.extentsOf(value), length, [&](ValueRange at) {
        Value zero = builder.index(0);
        if (fir::isa_trivial(type))
          return pick(builder, pieces, zero, ends, at[0], type,
                      [](Value element) { return Values{element}; })[0];
        return builder.makeScalar(type, length, [&](Entity slot) {
          pick(builder, pieces, zero, ends, at[0], {}, [&](Value element) {
            builder.assign(element, slot);
            return Values();
          });
        });
      });
  for (Value piece : pieces)
    if (isa<hlfir::ExprType>(piece.getType()))
      builder.destroyWith(piece, value);
  value.replaceAllUsesWith(joined);
  eraseWithPreparation(value);
  for (fir::CallOp call : llvm::reverse(calls))
    eraseWithPreparation(call);
  return true;
}

namespace {
struct RaiseConstructors
    : spruce::impl::RaiseConstructorsBase<RaiseConstructors> {
  void runOnOperation() override {
    for (auto value : collect<hlfir::AsExprOp>(getOperation())) {
      if (!isConstructor(value, getAnalysis<ModuleFacts>()))
        continue;
      Location loc = value.getLoc();
      auto storage = value.getVar().getDefiningOp<hlfir::DeclareOp>();
      if (raiseScalars(value, storage, getAnalysis<ModuleFacts>()) ||
          raisePieces(value, storage))
        tellDecision(loc, "array constructor fused with its consumer");
      else
        tellMissed(loc, "array constructor is built in a temporary: it is "
                        "long, or has a loop");
    }
  }
};
} // namespace
