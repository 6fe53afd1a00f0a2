//===- ReplaceRecordCalls.cpp - Spruce's routines for records -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The routines that take the calls' place are in
// runtime/Embedded/OwnedParts.cpp.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_REPLACERECORDCALLS
#include "Parts.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Records/Passes.h"

using namespace mlir;
using namespace spruce;
using flang::Role;
using flang::RuntimeCall;

/// The type that a descriptor had before it was made an argument.
static Type getDeclaredBox(Value argument) {
  return fir::unwrapRefType(stripConversions(argument).getType());
}

static bool isClass(Value argument) {
  return isa<fir::ClassType>(getDeclaredBox(argument));
}

/// Null for an intrinsic type and for CLASS(*).
static fir::RecordType getDeclaredRecord(Value argument) {
  return dyn_cast<fir::RecordType>(
      fir::getFortranElementType(getDeclaredBox(argument)));
}

static bool mayBeRecord(Value argument) {
  return isClass(argument) || getDeclaredRecord(argument);
}

/// The runtime gives an object the dynamic type of its MOLD= or SOURCE=, even
/// if it is not polymorphic.
static void keepDeclaredType(RuntimeCall routine) {
  Value mold = stripConversions(routine["source"]);
  auto moldType = dyn_cast<fir::ClassType>(mold.getType());
  if (!moldType || isClass(routine["object"]))
    return;
  CodeBuilder builder(routine.call);
  // Without a shift, the bounds would start at one.
  Values lowerBounds;
  for (unsigned d = 0; d < fir::getBoxRank(moldType); ++d)
    lowerBounds.push_back(builder.dimensionOf(mold, d).getLowerBound());
  Value declared = builder.make<fir::ReboxOp>(
      fir::BoxType::get(fir::unwrapRefType(moldType.getEleTy())), mold,
      lowerBounds.empty() ? Value()
                          : builder.genShift(builder.loc, lowerBounds),
      /*slice=*/Value());
  routine.find("source")->set(
      builder.convert(routine["source"].getType(), declared));
}

namespace {
class Replacement {
public:
  Replacement(fir::CallOp call, const ModuleFacts &facts)
      : call(call), routine(call), arguments(call.getArgs()), facts(facts),
        builder(call) {}

  void run();

private:
  Value getTypeTable(Value descriptor);
  Values getPlace();
  Value callAt(StringRef name, Values operands, Type result = {});
  void replace(StringRef name, Values operands, Type result = {});
  void prefer(StringRef name, Values operands);
  bool isMoreThanBytes(Value descriptor);
  void replaceValueStack();
  void replaceConstructor();
  void replaceReduce();
  void replaceOnObject(Value object);

  fir::CallOp call;
  RuntimeCall routine;
  Values arguments;
  const ModuleFacts &facts;
  CodeBuilder builder;
};
} // namespace

Value Replacement::getTypeTable(Value descriptor) {
  Type address = builder.getRefType(builder.getNoneType());
  fir::RecordType type = getDeclaredRecord(descriptor);
  if (!type)
    return builder.createNullConstant(builder.loc, address);
  return builder.convert(address,
                         builder.make<fir::TypeDescOp>(TypeAttr::get(type)));
}

/// The file and the line, which most of the runtime's routines are given.
Values Replacement::getPlace() {
  Type text = builder.getRefType(builder.getI8Type());
  for (auto [file, line] : llvm::zip(arguments, llvm::drop_begin(arguments)))
    if (file.getType() == text && line.getType().isInteger(32))
      return {file, line};
  return {builder.convert(
              text, fir::factory::locationToFilename(builder, builder.loc)),
          fir::factory::locationToLineNo(builder, builder.loc,
                                         builder.getI64Type())};
}

Value Replacement::callAt(StringRef name, Values operands, Type result) {
  operands.append(getPlace());
  return builder.callRoutine(name, operands, result);
}

void Replacement::replace(StringRef name, Values operands, Type result) {
  if (Value value = callAt(name, operands, result))
    call.getResult(0).replaceAllUsesWith(value);
  call.erase();
}

/// Leaves the call to run if the routine declines.
void Replacement::prefer(StringRef name, Values operands) {
  operands.append(getPlace());
  guardRuntimeCall(builder, call, builder.askRoutine(name, operands));
}

bool Replacement::isMoreThanBytes(Value descriptor) {
  Type type = getDeclaredRecord(descriptor);
  return isClass(descriptor) ||
         (type && (ownsStorage(type) || !facts.needsNoFinalization(type)));
}

void Replacement::replaceValueStack() {
  auto users = llvm::map_to_vector(call->getUsers(), llvm::CastTo<fir::CallOp>);
  if (llvm::none_of(users, [&](fir::CallOp user) {
        return RuntimeCall(user).is(Role::AddValue) &&
               isMoreThanBytes(RuntimeCall(user)["source"]);
      }))
    return;
  replace("__spruce_create_values", {}, call.getResult(0).getType());
  for (fir::CallOp user : users) {
    Replacement use(user, facts);
    use.replace(use.routine.is(Role::AddValue)   ? "__spruce_add_value"
                : use.routine.is(Role::GetValue) ? "__spruce_get_value"
                                                 : "__spruce_destroy_values",
                use.arguments);
  }
}

void Replacement::replaceConstructor() {
  Type type = getDeclaredRecord(routine["object"]);
  if (!type || !ownsStorage(type))
    return;
  for (Operation *user : llvm::to_vector(routine["handle"].getUsers()))
    if (auto push = dyn_cast<fir::CallOp>(user); push && push != call)
      Replacement(push, facts)
          .replace("__spruce_add_elements", Values(push.getArgs()));
  replace("__spruce_start_constructor", {routine["handle"], routine["object"]});
}

void Replacement::replaceReduce() {
  if (!isMoreThanBytes(routine["array"]))
    return;
  Values operands;
  for (StringRef keyword :
       {"result", "array", "operation", "mask", "identity", "dim"})
    if (Value operand = routine[keyword])
      operands.push_back(operand);
  replace(routine["dim"] ? "__spruce_reduce_along" : "__spruce_reduce",
          operands);
}

void Replacement::replaceOnObject(Value object) {
  Value source = routine["source"];
  auto flag = [&](flang::Property property) {
    return builder.index(routine.has(property));
  };
  if (routine.is(Role::Assign))
    replace("__spruce_assign", {object, source, builder.index(isClass(object)),
                                flag(flang::ToTemporary)});
  else if (routine.is(Role::Destroy))
    replace("__spruce_destroy",
            {object, flag(flang::Finalizes), flag(flang::FreesParts)});
  else if (routine.is(Role::InitializeClone))
    replace("__spruce_mirror_parts", {object, source});
  // The runtime would write to a pointer that lies in the target it has freed.
  else if (routine.is(Role::Deallocate) &&
           (routine.has(flang::OfPointer) || isMoreThanBytes(object)))
    prefer("__spruce_deallocate",
           {object, flag(flang::OfPointer), getTypeTable(object)});
  else if (routine.is(Role::AllocateSource) &&
           (isMoreThanBytes(object) || isClass(source)))
    prefer("__spruce_allocate_copy", {object, flag(flang::OfPointer), source});
  else if (routine.is(Role::MoveAlloc) && isMoreThanBytes(object))
    prefer("__spruce_move_allocation",
           {object, getTypeTable(object), source, getTypeTable(source),
            builder.index(isClass(source))});
}

void Replacement::run() {
  if (routine.is(Role::StartValues))
    return replaceValueStack();
  if (routine.is(Role::StartConstructor))
    return replaceConstructor();
  if (routine.is(Role::ReduceRecords))
    return replaceReduce();
  if (routine.computes("transfer") && isMoreThanBytes(routine["result"])) {
    // The result needs parts of its own, which the statement's end will free.
    builder.setInsertionPointAfter(call);
    callAt("__spruce_duplicate_parts", {routine["result"]});
  }
  if (Value object = routine["object"];
      object && isa<fir::BaseBoxType>(getDeclaredBox(object)) &&
      mayBeRecord(object) && !call->hasAttr(marks::fallback))
    replaceOnObject(object);
}

namespace {
struct ReplaceRecordCalls
    : spruce::impl::ReplaceRecordCallsBase<ReplaceRecordCalls> {
  void runOnOperation() override {
    SmallVector<fir::CallOp> calls;
    for (auto call : collect<fir::CallOp>(getOperation())) {
      RuntimeCall routine(call);
      if (routine.is(Role::ApplyMold))
        keepDeclaredType(routine);
      // The calls that use a value stack or a constructor are replaced with the
      // call that starts it.
      else if (!llvm::is_contained({Role::Other, Role::AddValue, Role::GetValue,
                                    Role::EndValues, Role::AddElements,
                                    Role::AddScalar},
                                   routine.getRole()))
        calls.push_back(call);
    }
    if (calls.empty() || !canUseEmbeddedRoutines(getOperation()))
      return;
    for (fir::CallOp call : calls)
      Replacement(call, getAnalysis<ModuleFacts>()).run();
  }
};
} // namespace
