//===- ReplaceRecordCalls.cpp - Spruce's routines for records -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The calls are those of flang/Runtime's assign.h, allocatable.h, pointer.h,
// derived-api.h, reduce.h, misc-intrinsic.h, array-constructor-consts.h and
// temporary-stack.h. The routines that take their place are in
// runtime/Embedded/OwnedParts.cpp.
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Emit/Records.h"
#include "spruce/Emit/RuntimeIntrinsic.h"
#include "spruce/Records/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_REPLACERECORDCALLS
#include "spruce/Records/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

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
static void keepDeclaredType(fir::CallOp call) {
  Value mold = stripConversions(call.getArgs()[1]);
  auto moldType = dyn_cast<fir::ClassType>(mold.getType());
  if (!moldType || isClass(call.getArgs()[0]))
    return;
  CodeBuilder builder(call);
  // Without a shift, the bounds would start at one.
  Values lowerBounds;
  for (unsigned d = 0; d < fir::getBoxRank(moldType); ++d)
    lowerBounds.push_back(
        builder.make<fir::BoxDimsOp>(mold, builder.index(d)).getLowerBound());
  Value declared = builder.make<fir::ReboxOp>(
      fir::BoxType::get(fir::unwrapRefType(moldType.getEleTy())), mold,
      lowerBounds.empty() ? Value()
                          : builder.genShift(builder.loc, lowerBounds),
      /*slice=*/Value());
  call.getArgsMutable()[1].assign(
      builder.convert(call.getArgs()[1].getType(), declared));
}

namespace {
class Replacement {
public:
  Replacement(fir::CallOp call, const ModuleFacts &facts)
      : call(call), arguments(call.getArgs()), facts(facts), builder(call) {}

  void run(StringRef name);

private:
  Value getTypeTable(Value descriptor);
  Values getPlace();
  Value callAt(StringRef routine, Values operands, Type result = {});
  void replace(StringRef routine, Values operands, Type result = {});
  void prefer(StringRef routine, Values operands);
  bool isMoreThanBytes(Value descriptor);
  void replaceValueStack();
  void replaceConstructor();
  void replaceReduce(bool givesArray);
  void replaceAllocation(StringRef name);

  fir::CallOp call;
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

/// Unlike `callRoutine`, this passes a box as it is.
static Value callWithBoxes(CodeBuilder &builder, StringRef routine,
                           Values operands, Type result) {
  for (Value &operand : operands)
    if (operand.getType().isIntOrIndex())
      operand = builder.convert(builder.getI64Type(), operand);
  auto call = builder.make<fir::CallOp>(
      builder.getRoutine(routine, ValueRange(operands).getTypes(),
                         result ? TypeRange(result) : TypeRange()),
      operands);
  return result ? call.getResult(0) : Value();
}

Value Replacement::callAt(StringRef routine, Values operands, Type result) {
  operands.append(getPlace());
  return callWithBoxes(builder, routine, operands, result);
}

void Replacement::replace(StringRef routine, Values operands, Type result) {
  if (Value value = callAt(routine, operands, result))
    call.getResult(0).replaceAllUsesWith(value);
  call.erase();
}

/// Leaves the call to run if the routine declines.
void Replacement::prefer(StringRef routine, Values operands) {
  Type word = builder.getI64Type();
  Value isDeclined =
      builder.equal(callAt(routine, operands, word),
                    builder.createIntegerConstant(builder.loc, word, 0));
  guardRuntimeCall(builder, call, builder.negate(isDeclined));
}

bool Replacement::isMoreThanBytes(Value descriptor) {
  Type type = getDeclaredRecord(descriptor);
  return isClass(descriptor) ||
         (type && (ownsStorage(type) || !facts.needsNoFinalization(type)));
}

void Replacement::replaceValueStack() {
  auto users = llvm::map_to_vector(call->getUsers(), llvm::CastTo<fir::CallOp>);
  if (llvm::none_of(users, [&](fir::CallOp user) {
        return getRuntimeName(user) == "PushValue" &&
               isMoreThanBytes(user.getArgs()[1]);
      }))
    return;
  replace("__spruce_create_values", {}, call.getResult(0).getType());
  for (fir::CallOp user : users) {
    Replacement use(user, facts);
    StringRef name = getRuntimeName(user);
    use.replace(name == "PushValue" ? "__spruce_add_value"
                : name == "ValueAt" ? "__spruce_get_value"
                                    : "__spruce_destroy_values",
                use.arguments);
  }
}

void Replacement::replaceConstructor() {
  Type type = getDeclaredRecord(arguments[1]);
  if (!type || !ownsStorage(type))
    return;
  for (Operation *user : llvm::to_vector(arguments[0].getUsers()))
    if (auto push = dyn_cast<fir::CallOp>(user); push && push != call)
      Replacement(push, facts)
          .replace("__spruce_add_elements", Values(push.getArgs()));
  replace("__spruce_start_constructor", {arguments[0], arguments[1]});
}

void Replacement::replaceReduce(bool givesArray) {
  enum { Result, Array, Operation, Dim = 5, Mask, Identity };
  Values operands = {arguments[Result], arguments[Array], arguments[Operation],
                     arguments[Mask], arguments[Identity]};
  if (givesArray)
    operands.push_back(arguments[Dim]);
  replace(givesArray ? "__spruce_reduce_along" : "__spruce_reduce", operands);
}

void Replacement::replaceAllocation(StringRef name) {
  Value object = arguments.front();
  bool isPointer = name.consume_front("Pointer");
  name.consume_front("Allocatable");
  // The runtime would write to a pointer that lies in the target it has freed.
  if (name.starts_with("Deallocate") && (isPointer || isMoreThanBytes(object)))
    prefer("__spruce_deallocate",
           {object, builder.index(isPointer), getTypeTable(object)});
  else if (name == "AllocateSource" &&
           (isMoreThanBytes(object) || isClass(arguments[1])))
    prefer("__spruce_allocate_copy",
           {object, builder.index(isPointer), arguments[1]});
  else if (name == "MoveAlloc" && isMoreThanBytes(object))
    prefer("__spruce_move_allocation",
           {object, getTypeTable(object), arguments[1],
            getTypeTable(arguments[1]), builder.index(isClass(arguments[1]))});
}

void Replacement::run(StringRef name) {
  if (name == "CreateValueStack")
    return replaceValueStack();
  if (name == "InitArrayConstructorVector")
    return replaceConstructor();
  if (name.starts_with("ReduceDerivedType") && isMoreThanBytes(arguments[1]))
    return replaceReduce(/*givesArray=*/name.ends_with("Dim"));
  if (arguments.empty() ||
      !isa<fir::BaseBoxType>(getDeclaredBox(arguments[0])) ||
      !mayBeRecord(arguments[0]) || call->hasAttr(marks::fallback))
    return;

  Value object = arguments.front();
  if (name == "Assign" || name == "AssignPolymorphic" ||
      name == "AssignTemporary") {
    replace("__spruce_assign",
            {object, arguments[1], builder.index(isClass(object)),
             builder.index(name == "AssignTemporary")});
  } else if (name == "Destroy" || name == "DestroyWithoutFinalization" ||
             name == "Finalize") {
    replace("__spruce_destroy",
            {object, builder.index(name != "DestroyWithoutFinalization"),
             builder.index(name != "Finalize")});
  } else if (name == "InitializeClone") {
    replace("__spruce_mirror_parts", {object, arguments[1]});
  } else if (name == "Transfer" || name == "TransferSize") {
    // Its result loses its parts when the statement ends.
    builder.setInsertionPointAfter(call);
    if (isMoreThanBytes(object))
      callAt("__spruce_duplicate_parts", {object});
  } else {
    replaceAllocation(name);
  }
}

namespace {
struct ReplaceRecordCalls
    : spruce::impl::ReplaceRecordCallsBase<ReplaceRecordCalls> {
  void runOnOperation() override {
    SmallVector<fir::CallOp> calls;
    for (auto call : collect<fir::CallOp>(getOperation())) {
      StringRef name = getRuntimeName(call);
      if (name.ends_with("ApplyMold"))
        keepDeclaredType(call);
      // The calls that use a value stack or a constructor are replaced with the
      // one that starts it.
      else if (!name.empty() &&
               !llvm::is_contained<StringRef>({"PushValue", "ValueAt",
                                               "DestroyValueStack",
                                               "PushArrayConstructorValue"},
                                              name))
        calls.push_back(call);
    }
    if (calls.empty() || !canUseEmbeddedRoutines(getOperation()))
      return;
    const auto &facts = getAnalysis<ModuleFacts>();
    for (fir::CallOp call : calls)
      Replacement(call, facts).run(getRuntimeName(call));
  }
};
} // namespace
