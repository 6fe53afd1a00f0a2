//===- RuntimeTable.cpp - The entry points of Flang's runtime -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The parameters are those that the headers of flang/Runtime declare. An
// intrinsic function's have the standard's keywords, but `array` is always what
// is reduced. Beyond those:
//
//   result      the descriptor in which the routine allocates its result
//   kind        that of the result
//   file, line  the place of the call
//   length      that of the string whose address comes before it
//   -           one that does not matter, and may be zero
//
//===----------------------------------------------------------------------===//

#include "spruce/Flang/Conventions/RuntimeTable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;
using namespace spruce;
using namespace spruce::flang;

static constexpr StringLiteral prefix = "_FortranA";

static constexpr RuntimeEntry function(StringRef pattern, StringRef intrinsic,
                                       StringRef parameters) {
  return {pattern, Role::Intrinsic, OnlyReads, parameters, intrinsic};
}

static constexpr StringLiteral whole = "array file line - mask",
                               alongDim = "result array dim file line mask";
static constexpr auto io = unsigned(DoesIO) | ReachesFurther,
                      onPointer = unsigned(OfPointer) | ReachesFurther,
                      environment = unsigned(UsesEnvironment) | AlsoInC;

// clang-format off
/// The first row that matches counts.
static constexpr RuntimeEntry table[] = {
  {"io*Namelist", Role::Other, io | FollowsItems},
  {"ioOutputDerivedType", Role::Output, io | FollowsItems, "handle item"},
  {"ioInputDerivedType", Role::Input, io | FollowsItems, "handle item"},
  {"ioOutput*", Role::Output, io, "handle item"},
  {"ioInput*", Role::Input, io, "handle item"},
  {"ioBeginExternal*Output", Role::StartPrinting, io},
  {"ioBeginFlush", Role::StartFlush, io, "unit file line"},
  {"ioBeginUnformatted*", Role::StartIO, io | IsUnformatted},
  {"ioBegin*", Role::StartIO, io},
  {"ioEndIoStatement", Role::EndIO, io, "handle"},
  {"io*", Role::Other, io},

  {"AllocatableAllocate", Role::Allocate, 0, "object - stat"},
  {"AllocatableAllocateSource", Role::AllocateSource, 0, "object source stat"},
  {"AllocatableApplyMold", Role::ApplyMold, 0, "object source"},
  {"AllocatableInitCharacterForAllocate", Role::SetLength, 0, "object length"},
  {"AllocatableSetBounds", Role::SetBounds, 0, "object dim lower upper"},
  {"AllocatableDeallocate", Role::Deallocate, Finalizes, "object stat"},
  {"AllocatableDeallocatePolymorphic", Role::Deallocate, Finalizes, "object type stat"},
  {"Allocatable*"},
  {"MoveAlloc", Role::MoveAlloc, Finalizes, "object source"},
  {"PointerAllocate", Role::Allocate, onPointer, "object stat"},
  {"PointerAllocateSource", Role::AllocateSource, onPointer, "object source stat"},
  {"PointerApplyMold", Role::ApplyMold, onPointer, "object source"},
  {"PointerNullifyCharacter", Role::SetLength, onPointer, "object length"},
  {"PointerDeallocate", Role::Deallocate, onPointer | Finalizes, "object stat"},
  {"PointerDeallocatePolymorphic", Role::Deallocate, onPointer | Finalizes, "object type stat"},
  {"PointerIsAssociatedWith", Role::IsAssociated, onPointer, "object target"},
  {"Pointer*", Role::Other, onPointer},

  {"Initialize", Role::Initialize, 0, "object"},
  {"InitializeClone", Role::InitializeClone, 0, "object source"},
  {"Assign", Role::Assign, Finalizes, "object source"},
  {"AssignPolymorphic", Role::Assign, Finalizes, "object source"},
  {"AssignTemporary", Role::Assign, Finalizes | ToTemporary, "object source"},
  {"CopyInAssign", Role::CopyIn, Finalizes, "object source"},
  {"*Assign*", Role::Other, Finalizes},
  {"Destroy", Role::Destroy, Finalizes | FreesParts, "object"},
  {"DestroyWithoutFinalization", Role::Destroy, FreesParts, "object"},
  {"Finalize", Role::Destroy, Finalizes, "object"},
  {"SameTypeAs", Role::CompareTypes, 0, "a b"},
  {"ExtendsTypeOf", Role::CompareTypes, 0, "a b"},
  {"ReduceDerivedTypeDim*", Role::ReduceRecords, OnlyReads | CallsPure,
   "result array operation file line dim mask identity"},
  {"ReduceDerivedType*", Role::ReduceRecords, OnlyReads | CallsPure,
   "result array operation file line - mask identity"},
  {"Reduce*", Role::Other, OnlyReads | CallsPure},

  {"InitArrayConstructorVector", Role::StartConstructor, ReachesFurther, "handle object"},
  {"PushArrayConstructorValue", Role::AddElements, ReachesFurther, "handle source"},
  {"PushArrayConstructorSimpleScalar", Role::AddScalar, ReachesFurther, "handle source"},
  {"CreateValueStack", Role::StartValues, ReachesFurther},
  {"PushValue", Role::AddValue, ReachesFurther, "handle source"},
  {"ValueAt", Role::GetValue, ReachesFurther},
  {"DestroyValueStack", Role::EndValues, ReachesFurther},
  {"CreateDescriptorStack", Role::StartDescriptors, ReachesFurther},
  {"DestroyDescriptorStack", Role::Other, ReachesFurther},

  function("Adjustl", "adjustl", "result string file line"),
  function("Adjustr", "adjustr", "result string file line"),
  function("Findloc", "findloc", "result array value kind file line mask back"),
  function("FindlocDim", "findloc", "result array value kind dim file line mask back"),
  function("IAllDim", "iall", alongDim),
  function("IAll*", "iall", whole),
  function("IAnyDim", "iany", alongDim),
  function("IAny*", "iany", whole),
  function("Index", "index", "result string substring back kind file line"),
  function("IParityDim", "iparity", alongDim),
  function("IParity*", "iparity", whole),
  function("Norm2Dim", "norm2", alongDim),
  function("Norm2_*", "norm2", whole),
  function("Pack", "pack", "result array mask vector file line"),
  function("ParityDim", "parity", alongDim),
  function("Parity", "parity", whole),
  function("Repeat", "repeat", "result string ncopies file line"),
  function("Scan", "scan", "result string set back kind file line"),
  function("Scan1", "scan", "string length set length back"),
  function("Spread", "spread", "result source dim ncopies file line"),
  function("Transfer", "transfer", "result source mold file line"),
  function("TransferSize", "transfer", "result source mold file line size"),
  function("Unpack", "unpack", "result vector mask field file line"),
  function("Verify", "verify", "result string set back kind file line"),
  function("Verify1", "verify", "string length set length back"),
  {"CharacterCompareScalar1", Role::Other, OnlyReads | OnGPU},
  {"CharacterCompare*", Role::Other, OnlyReads},
  {"IsContiguous*", Role::Other, OnlyReads},
  {"Lbound*", Role::Other, OnlyReads},
  {"Size", Role::CountElements, OnlyReads},
  {"Size*", Role::Other, OnlyReads},
  {"Shape"}, {"Ubound"}, {"Random*"},
  {"ModReal4", Role::Intrinsic, OnlyReads | OnGPU, "a p file line", "mod"},
  {"ModReal8", Role::Intrinsic, OnlyReads | OnGPU, "a p file line", "mod"},
  {"ModuloReal4", Role::Intrinsic, OnlyReads | OnGPU, "a p file line", "modulo"},
  {"ModuloReal8", Role::Intrinsic, OnlyReads | OnGPU, "a p file line", "modulo"},
  {"ProgramStart", Role::StartProgram},
  {"StopStatement*", Role::Stop},
  {"ReportFatalUserError", Role::Abort},
  {"Abort", Role::Abort},

  // Merely to raise a flag, or to ask for a mode, observes no arithmetic.
  {"fetestexcept", Role::TestFlags, environment},
  {"feclearexcept", Role::ClearFlags, environment},
  {"feraiseexcept", Role::RaiseFlags, AlsoInC},
  {"fedisableexcept", Role::Other, environment},
  {"feenableexcept", Role::Other, environment},
  {"fegetenv", Role::Other, environment},
  {"fegetexceptflag", Role::Other, environment},
  {"feholdexcept", Role::Other, environment},
  {"fesetenv", Role::Other, environment},
  {"fesetmode", Role::Other, environment},
  {"fesetround", Role::Other, environment},
  {"feupdateenv", Role::Other, environment},
  {"fpsetmask", Role::Other, environment},
  {"SetUnderflowMode", Role::Other, UsesEnvironment},
  {"llvm.set.rounding", Role::Other, environment},

  {"*", Role::Other, Unlisted},
};
// clang-format on

static bool matches(StringRef pattern, StringRef name) {
  auto [start, rest] = pattern.split('*');
  if (!name.consume_front(start))
    return false;
  if (start.size() == pattern.size())
    return name.empty();
  return rest.consume_back("*") ? name.contains(rest) : name.ends_with(rest);
}

const RuntimeEntry *flang::findRuntimeEntry(StringRef symbol) {
  bool hasPrefix = symbol.consume_front(prefix);
  for (const RuntimeEntry &entry : table)
    if ((hasPrefix || entry.has(AlsoInC)) && matches(entry.pattern, symbol))
      return &entry;
  return nullptr;
}

std::string flang::getRuntimeSymbol(Role role) {
  auto hasRole = [&](const RuntimeEntry &entry) { return entry.role == role; };
  return (prefix + find_if(table, hasRole)->pattern).str();
}
