//===- PrepareConstructors.cpp - Structure constructors without calls -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering has the runtime initialize each constructor's value, and then
// assigns every component. To analyses that call could do anything.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_PREPARECONSTRUCTORS
#include "flang/Optimizer/Builder/MutableBox.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Records/Passes.h"
#include "spruce/Support/Cleanup.h"
#include "spruce/Support/Components.h"

using namespace mlir;
using namespace spruce;

/// The record that `routine` initializes, if that is a nameless temporary.
static hlfir::DeclareOp findConstructed(flang::RuntimeCall routine) {
  if (!routine.is(flang::Role::Initialize))
    return nullptr;
  auto box = stripConversions(routine["object"]).getDefiningOp<fir::EmboxOp>();
  auto value =
      box ? box.getMemref().getDefiningOp<hlfir::DeclareOp>() : nullptr;
  auto storage =
      value ? value.getMemref().getDefiningOp<fir::AllocaOp>() : nullptr;
  auto type =
      storage ? dyn_cast<fir::RecordType>(storage.getInType()) : nullptr;
  return type && type.getNumLenParams() == 0 && !storage.getUniqName() &&
                 !storage.getBindcName()
             ? value
             : nullptr;
}

/// Whether all of a component is defined, whatever it held before.
static bool isOverwritten(hlfir::DeclareOp value, StringRef name) {
  return llvm::any_of(value->getUsers(), [&](Operation *user) {
    auto part = dyn_cast<hlfir::DesignateOp>(user);
    if (!part || part.getComponent() != name || !part.getIndices().empty() ||
        !part->hasOneUse())
      return false;
    Operation *definition = *part->user_begin();
    return isa<hlfir::AssignOp, fir::StoreOp, fir::CopyOp>(definition) &&
           definition->getOperand(1) == part &&
           definition->getBlock() == value->getBlock();
  });
}

static void prepare(fir::CallOp call, hlfir::DeclareOp value,
                    const ModuleFacts &facts) {
  fir::RecordType type = getRecord(value.getBase().getType());
  SmallVector<std::pair<std::string, Type>> allocatables;
  if (facts.needsInitialization(type))
    for (const auto &[name, part] : type.getTypeList()) {
      if (fir::isAllocatableType(part) && !fir::isPolymorphicType(part))
        allocatables.push_back({name, part});
      else if (fir::isAllocatableType(part) || !isOverwritten(value, name) ||
               (!fir::isPointerType(part) &&
                ownsStorage(fir::getFortranElementType(part))))
        return;
    }
  CodeBuilder builder(call);
  for (const auto &[name, part] : allocatables)
    builder.store(
        fir::factory::createUnallocatedBox(builder, builder.loc, part, {}),
        getComponent(builder, value.getBase(), name));
  eraseWithPreparation(call);
}

namespace {
struct PrepareConstructors
    : spruce::impl::PrepareConstructorsBase<PrepareConstructors> {
  void runOnOperation() override {
    for (auto call : collect<fir::CallOp>(getOperation()))
      if (hlfir::DeclareOp value = findConstructed(flang::RuntimeCall(call)))
        prepare(call, value, getAnalysis<ModuleFacts>());
  }
};
} // namespace
