//===- RaiseIntrinsics.cpp - From Flang's intrinsics to Spruce's ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// HLFIR has operations for some intrinsic functions. For others, lowering calls
// the runtime, with descriptors of operands that it has put in memory.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_RAISEINTRINSICS
#include "Operands.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Flang/Raise/Raisable.h"
#include "spruce/Intrinsics/Intrinsic.h"
#include "spruce/Support/Cleanup.h"

using namespace mlir;
using namespace spruce;

/// The one user of `op` that is not of the `Ignored` kinds, if it is an `Op`.
template <typename Op, typename... Ignored>
static Op getOnlyUser(Operation *op) {
  auto users = llvm::make_filter_range(op->getUsers(), [](Operation *user) {
    return !(isa<Ignored>(user) || ...);
  });
  return llvm::hasSingleElement(users) ? dyn_cast<Op>(*users.begin()) : nullptr;
}

namespace {
struct CallResult {
  /// An expression or a scalar; null if the call cannot be raised.
  Value value;
  /// If the runtime allocates the result, the load of its descriptor.
  fir::LoadOp descriptor = {};
};
} // namespace

/// An allocated result must be used just as lowering uses it.
static CallResult findResult(flang::RuntimeCall routine) {
  if (!routine.is(flang::Role::Intrinsic) ||
      !findIntrinsic(routine.entry->intrinsic))
    return {};
  if (!routine["result"])
    return {routine.call.getResult(0)};
  auto slot =
      stripConversions(routine["result"]).getDefiningOp<fir::AllocaOp>();
  if (!slot || fir::isPolymorphicType(slot.getInType()) ||
      fir::isRecordWithTypeParameters(
          fir::getFortranElementType(slot.getInType())))
    return {};
  auto descriptor =
      getOnlyUser<fir::LoadOp, fir::StoreOp, fir::ConvertOp>(slot);
  if (!descriptor)
    return {};
  auto through = [&](hlfir::DeclareOp declare) -> CallResult {
    auto value = declare ? getOnlyUser<hlfir::AsExprOp, fir::BoxDimsOp>(declare)
                         : nullptr;
    return {value ? value.getResult() : Value(), descriptor};
  };
  // An array of records is declared by its descriptor.
  if (auto declare = getOnlyUser<hlfir::DeclareOp, fir::BoxDimsOp>(descriptor);
      declare && !ownsStorage(fir::getFortranElementType(slot.getInType())))
    return through(declare);
  auto data = getOnlyUser<fir::BoxAddrOp, fir::BoxDimsOp, fir::BoxEleSizeOp>(
      descriptor);
  if (!data)
    return {};
  if (auto scalar = getOnlyUser<fir::LoadOp, fir::FreeMemOp>(data))
    return {scalar, descriptor};
  return through(getOnlyUser<hlfir::DeclareOp>(data));
}

/// Has `value` answer whatever is asked of a result's descriptor.
static void redirectInquiries(CodeBuilder &builder, Operation *descriptor,
                              Value value) {
  for (Operation *user : llvm::to_vector(descriptor->getUsers())) {
    if (auto dims = dyn_cast<fir::BoxDimsOp>(user)) {
      dims.getLowerBound().replaceAllUsesWith(builder.index(1));
      dims.getExtent().replaceAllUsesWith(builder.make<hlfir::GetExtentOp>(
          builder.make<hlfir::ShapeOfOp>(value),
          *fir::getIntIfConstant(dims.getDim())));
      dims.erase();
    } else if (isa<fir::BoxEleSizeOp>(user)) {
      auto type = cast<fir::CharacterType>(
          hlfir::getFortranElementType(value.getType()));
      user->replaceAllUsesWith(ValueRange(builder.multiply(
          builder.lengthOf(value), builder.index(type.getFKind()))));
      user->erase();
    } else {
      for (Operation *inner : llvm::to_vector(user->getUsers()))
        if (isa<fir::FreeMemOp>(inner))
          inner->erase();
    }
  }
}

static IntrinsicOp raiseCall(flang::RuntimeCall routine) {
  CodeBuilder builder(routine.call);
  Arguments arguments;
  for (auto [keyword, value] :
       llvm::zip(routine.getKeywords(), routine.call.getArgs())) {
    if (keyword == "length")
      arguments.back().second =
          recoverString(builder, arguments.back().second, value);
    else if (!llvm::is_contained({"result", "kind", "file", "line", "-"},
                                 keyword))
      arguments.emplace_back(keyword, isa<fir::BaseBoxType>(value.getType())
                                          ? recoverOperand(value)
                                          : value);
  }
  CallResult result = findResult(routine);
  IntrinsicOp op =
      makeIntrinsic(builder, routine.entry->intrinsic, result.value.getType(),
                    arguments, routine.call.getCalleeAttr().getLeafReference());
  result.value.replaceAllUsesWith(op);
  if (result.descriptor) {
    redirectInquiries(builder, result.descriptor, op);
    if (auto stored = result.value.getDefiningOp<hlfir::AsExprOp>())
      redirectInquiries(builder, stored.getVar().getDefiningOp(), op);
    eraseWithPreparation(result.value.getDefiningOp());
  }
  eraseWithPreparation(routine.call);
  return op;
}

static IntrinsicOp raiseOperation(Operation *old) {
  const IntrinsicOperation *row =
      findIntrinsicOperation(old->getName().getStringRef());
  // With one optional operand, which is the last, there are no segments.
  auto sizes = old->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes");
  Arguments arguments;
  unsigned next = 0;
  for (StringRef keyword : llvm::split(row->keywords, ' ')) {
    bool isGiven =
        sizes ? sizes[arguments.size()] != 0 : next < old->getNumOperands();
    arguments.emplace_back(keyword,
                           isGiven ? old->getOperand(next++) : Value());
  }
  CodeBuilder builder(old);
  IntrinsicOp op =
      makeIntrinsic(builder, row->function, old->getResult(0).getType(),
                    arguments, old->getName().getIdentifier());
  old->replaceAllUsesWith(op);
  old->erase();
  return op;
}

bool spruce::isRaisableIntrinsic(Operation *op) {
  if (!isa_and_nonnull<hlfir::hlfirDialect>(op->getDialect()))
    return bool(findResult(flang::RuntimeCall(op)).value);
  const IntrinsicOperation *row =
      findIntrinsicOperation(op->getName().getStringRef());
  return row && findIntrinsic(row->function);
}

namespace {
struct RaiseIntrinsics : spruce::impl::RaiseIntrinsicsBase<RaiseIntrinsics> {
  void runOnOperation() override {
    SmallVector<Operation *> references = collect<Operation *>(getOperation());
    llvm::erase_if(references, std::not_fn(isRaisableIntrinsic));
    for (Operation *old : references) {
      flang::RuntimeCall routine(old);
      IntrinsicOp op = routine ? raiseCall(routine) : raiseOperation(old);
      if (auto guard = getIntrinsic(op).guard) {
        MemoryAnalysis analysis(getAnalysis<ModuleFacts>());
        Checker builder(op, analysis);
        guard(builder, op);
      }
    }
  }
};
} // namespace
