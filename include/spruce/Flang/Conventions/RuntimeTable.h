//===- RuntimeTable.h - The entry points of Flang's runtime ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_FLANG_CONVENTIONS_RUNTIMETABLE_H
#define SPRUCE_FLANG_CONVENTIONS_RUNTIMETABLE_H

#include "llvm/ADT/StringRef.h"

namespace spruce::flang {

/// What a routine is for.
enum class Role {
  Other,
  /// It computes the function that `RuntimeEntry::intrinsic` names.
  Intrinsic,

  Allocate,
  AllocateSource,
  ApplyMold,
  SetLength,
  SetBounds,
  Deallocate,
  MoveAlloc,
  IsAssociated,
  CountElements,

  Initialize,
  InitializeClone,
  Assign,
  CopyIn,
  Destroy,
  CompareTypes,
  ReduceRecords,

  StartConstructor,
  AddElements,
  AddScalar,
  /// These keep the values, or the descriptors, that WHERE and FORALL save.
  StartValues,
  AddValue,
  GetValue,
  EndValues,
  StartDescriptors,

  StartProgram,
  Stop,
  Abort,

  /// These start a statement, and return its handle.
  StartPrinting,
  StartFlush,
  StartIO,
  Output,
  Input,
  EndIO,

  TestFlags,
  ClearFlags,
  RaiseFlags,
};

/// What a routine does, beyond reading and writing its arguments.
enum Property : unsigned {
  /// It only reads the data of the descriptors that it is given by value.
  OnlyReads = 1 << 0,
  /// It may touch any memory, such as what an earlier call was given.
  ReachesFurther = 1 << 1,
  /// It may call final procedures or defined assignment.
  Finalizes = 1 << 2,
  /// It frees the allocatable parts of its object.
  FreesParts = 1 << 3,
  /// The only procedure of the program's that it calls is a pure function.
  CallsPure = 1 << 4,
  /// Its object is a pointer, and no allocatable.
  OfPointer = 1 << 5,
  /// Its left side is a temporary, which holds nothing yet.
  ToTemporary = 1 << 6,
  DoesIO = 1 << 7,
  /// A namelist or a defined input or output, which goes beyond its items.
  FollowsItems = 1 << 8,
  /// It reads or clears a floating-point flag, or changes a mode.
  UsesEnvironment = 1 << 9,
  /// runtime/gpu defines it.
  OnGPU = 1 << 10,
  /// Lowering also calls the C library's function of the same name.
  AlsoInC = 1 << 11,
  /// The table does not list it, so it may touch whatever a descriptor reaches.
  Unlisted = 1 << 12,
  /// It starts an unformatted READ or WRITE.
  IsUnformatted = 1 << 13,
};

struct RuntimeEntry {
  /// Without the common prefix. A `*` stands for any text.
  llvm::StringRef pattern;
  Role role = Role::Other;
  unsigned properties = 0;
  /// The keywords of its leading arguments, with spaces between.
  llvm::StringRef parameters = {};
  llvm::StringRef intrinsic = {};

  bool has(Property property) const { return properties & property; }
};

/// Null if `symbol` is not the runtime's.
const RuntimeEntry *findRuntimeEntry(llvm::StringRef symbol);
/// The symbol of the one routine that has `role`.
std::string getRuntimeSymbol(Role role);

} // namespace spruce::flang

#endif // SPRUCE_FLANG_CONVENTIONS_RUNTIMETABLE_H
