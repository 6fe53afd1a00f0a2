//===- ShortcutRuntime.cpp - Direct code for ALLOCATE and its kin ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A call stays for the cases that direct code declines.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_SHORTCUTRUNTIME
#include "Parts.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Records/Passes.h"
#include "spruce/Support/Cleanup.h"

using namespace mlir;
using namespace spruce;

/// The size of a Prototype in runtime/Embedded/Objects.cpp.
enum { PrototypeWords = 128 };

namespace {
class Shortcut {
public:
  Shortcut(flang::RuntimeCall routine, const ModuleFacts &facts)
      : routine(routine), call(routine.call), facts(facts), builder(call) {}

  void run();

private:
  Value getDescriptor(StringRef keyword);
  Value getPrototype(Type type);
  void guard(Value isHandled, function_ref<void()> finish,
             function_ref<void()> afterRuntime = nullptr) {
    guardRuntimeCall(builder, call, isHandled, finish, afterRuntime);
  }

  void allocate(Described object, Value isPointer);
  void allocateFrom(Described object, Value isPointer);
  void deallocate(Described object, Value isPointer);
  void move(Described to);
  void initialize(Described object);
  void destroy(Described object);
  void compareTargets();

  flang::RuntimeCall routine;
  fir::CallOp call;
  const ModuleFacts &facts;
  CodeBuilder builder;
};
} // namespace

/// Null unless the rank and the dynamic type are known.
Value Shortcut::getDescriptor(StringRef keyword) {
  Value descriptor = stripConversions(routine[keyword]);
  auto box = dyn_cast<fir::BoxType>(fir::unwrapRefType(descriptor.getType()));
  if (!box || box.isAssumedRank() || fir::isa_volatile_type(box) ||
      fir::isa_volatile_type(descriptor.getType()) ||
      descriptor.getDefiningOp<fir::AbsentOp>())
    return nullptr;
  Type type = fir::getFortranElementType(box);
  auto record = dyn_cast<fir::RecordType>(type);
  bool isKnown = record ? record.getNumLenParams() == 0
                        : fir::isa_trivial(type) || fir::isa_char(type);
  return isKnown ? descriptor : nullptr;
}

Value Shortcut::getPrototype(Type type) {
  auto storage = fir::SequenceType::get({PrototypeWords}, builder.getI64Type());
  Type reference = builder.getRefType(storage);
  if (!facts.needsInitialization(type))
    return builder.make<fir::ZeroOp>(reference);
  std::string name =
      flang::makeGeneratedName("prototype", cast<fir::RecordType>(type));
  fir::GlobalOp global = builder.getNamedGlobal(name);
  if (!global)
    global = builder.createGlobal(
        builder.loc, storage, name, /*isConst=*/false, /*isTarget=*/false,
        [&](fir::FirOpBuilder &body) {
          fir::HasValueOp::create(
              body, builder.loc,
              fir::ZeroOp::create(body, builder.loc, storage));
        },
        builder.createInternalLinkage());
  return builder.make<fir::AddrOfOp>(reference, global.getSymbol());
}

void Shortcut::allocate(Described object, Value isPointer) {
  Value prototype = getPrototype(object.elementType);
  guard(builder.askRoutine("__spruce_allocate",
                           {object.address, object.rank, isPointer, prototype}),
        nullptr, [&] {
          if (facts.needsInitialization(object.elementType))
            builder.callRoutine("__spruce_remember",
                                {object.address, object.rank, prototype});
        });
}

void Shortcut::allocateFrom(Described object, Value isPointer) {
  Value descriptor = getDescriptor("source");
  if (!descriptor || !facts.needsNoFinalization(object.elementType))
    return;
  Described source(builder, descriptor);
  if (source.elementType != object.elementType &&
      !(fir::isa_char(source.elementType) && fir::isa_char(object.elementType)))
    return;
  guard(builder.askRoutine("__spruce_allocate_from",
                           {object.address, object.rank, isPointer,
                            source.address, source.rank}),
        [&] { object.duplicateParts(); });
}

void Shortcut::deallocate(Described object, Value isPointer) {
  if (facts.needsNoFinalization(object.elementType))
    guard(builder.askRoutine("__spruce_can_free",
                             {object.address, object.rank, isPointer}),
          [&] {
            if (fir::getIntIfConstant(isPointer) == 0 ||
                !ownsStorage(object.elementType))
              return object.free();
            // The pointer may lie in a part of its own target.
            Described target(builder, builder.load(object.address));
            builder.callRoutine("__spruce_nullify", object.address);
            target.free();
          });
}

void Shortcut::move(Described to) {
  Value descriptor = getDescriptor("source");
  if (!descriptor || !facts.needsNoFinalization(to.elementType))
    return;
  Described from(builder, descriptor);
  Value old = builder.convert(builder.getIndexType(), to.getData());
  Value moved = builder.convert(builder.getIndexType(), from.getData());
  guard(builder.negate(builder.equal(old, moved)), [&] {
    to.free();
    builder.callRoutine("__spruce_move", {to.address, from.address, to.rank});
  });
}

void Shortcut::initialize(Described object) {
  if (!facts.needsInitialization(object.elementType))
    return;
  Values arguments = {object.address, object.rank,
                      getPrototype(object.elementType)};
  guard(builder.askRoutine("__spruce_initialize", arguments), nullptr,
        [&] { builder.callRoutine("__spruce_remember", arguments); });
}

void Shortcut::destroy(Described object) {
  if (!facts.needsNoFinalization(object.elementType))
    return;
  Value descriptor = getDescriptor("object");
  auto embox = descriptor.getDefiningOp<fir::EmboxOp>();
  if (embox && !embox.getSlice()) {
    object.freeParts();
    return call.erase();
  }
  Value array = builder.loadIfRef(builder.loc, descriptor);
  builder.when(builder.isNotNull(builder.make<fir::BoxAddrOp>(array)), [&] {
    builder.forEachElement(builder.extentsOf(array), [&](ValueRange at) {
      Value element = builder.addressOf(builder.elementOf(array, at));
      emitFreeParts(builder, object.elementType, element, builder.index(1));
    });
  });
  call.erase();
}

static bool mayHaveNoSize(Type type) {
  if (auto record = dyn_cast<fir::RecordType>(type))
    return llvm::all_of(llvm::make_second_range(record.getTypeList()),
                        mayHaveNoSize);
  if (auto array = dyn_cast<fir::SequenceType>(type))
    return array.getConstantArraySize() == 0 || mayHaveNoSize(array.getEleTy());
  return isa<fir::CharacterType>(type);
}

/// ASSOCIATED of two scalars, which is false if they have no size.
void Shortcut::compareTargets() {
  Value pointer = getDescriptor("object"), target = getDescriptor("target");
  if (!pointer || !target || fir::getBoxRank(pointer.getType()) != 0 ||
      !isa_and_nonnull<fir::LoadOp, fir::EmboxOp>(target.getDefiningOp()) ||
      mayHaveNoSize(fir::getFortranElementType(pointer.getType())))
    return;
  auto getAddress = [&](Value box) {
    return builder.convert(builder.getIndexType(),
                           builder.make<fir::BoxAddrOp>(box));
  };
  Value address = getAddress(pointer);
  Value isSame = builder.equal(address, getAddress(target));
  Value isNull = builder.equal(address, builder.index(0));
  call.replaceAllUsesWith(
      ValueRange(builder.both(isSame, builder.negate(isNull))));
  eraseWithPreparation(call);
}

void Shortcut::run() {
  using flang::Role;
  if (routine.is(Role::IsAssociated))
    return compareTargets();
  bool hasShortcut =
      llvm::is_contained({Role::Allocate, Role::AllocateSource,
                          Role::Deallocate, Role::MoveAlloc, Role::Initialize},
                         routine.getRole());
  if (!(hasShortcut || routine.has(flang::FreesParts)) ||
      !getDescriptor("object"))
    return;

  Described object(builder, getDescriptor("object"));
  Value isPointer = builder.index(routine.has(flang::OfPointer));
  switch (routine.getRole()) {
  case Role::Allocate:
    return allocate(object, isPointer);
  case Role::AllocateSource:
    return allocateFrom(object, isPointer);
  case Role::Deallocate:
    return deallocate(object, isPointer);
  case Role::MoveAlloc:
    return move(object);
  case Role::Initialize:
    return initialize(object);
  default:
    return destroy(object);
  }
}

/// Lowering leaves the SIZE of an associate name to the runtime, which a GPU
/// lacks.
static void countElements(fir::CallOp call) {
  Value array = stripConversions(call.getArgs().front());
  auto box = dyn_cast<fir::BaseBoxType>(array.getType());
  if (!box || box.isAssumedRank() || fir::getBoxRank(box) == 0)
    return;
  CodeBuilder builder(call);
  Value count = builder.index(1);
  for (unsigned d : llvm::seq(fir::getBoxRank(box)))
    count = builder.multiply(count, builder.dimensionOf(array, d).getExtent());
  call.replaceAllUsesWith(ValueRange(builder.toWord(count)));
  call.erase();
}

namespace {
struct ShortcutRuntime : spruce::impl::ShortcutRuntimeBase<ShortcutRuntime> {
  void runOnOperation() override {
    if (fir::getTargetTriple(getOperation()).isGPU())
      for (auto call : collect<fir::CallOp>(getOperation()))
        if (flang::RuntimeCall(call).is(flang::Role::CountElements))
          countElements(call);
    if (!canUseRecordRoutines(getOperation()))
      return;
    for (auto call : collect<fir::CallOp>(getOperation()))
      if (flang::RuntimeCall routine(call);
          routine.getRole() != flang::Role::Other)
        Shortcut(routine, getAnalysis<ModuleFacts>()).run();
  }
};
} // namespace
