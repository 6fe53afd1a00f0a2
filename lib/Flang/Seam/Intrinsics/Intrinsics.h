//===- Intrinsics.h - The intrinsics that the seam adds ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_INTRINSICS_INTRINSICS_H
#define SPRUCE_INTRINSICS_INTRINSICS_H

#include "../Walk/Nodes.h"
#include "flang/Evaluate/intrinsics.h"
#include "llvm/ADT/StringSet.h"

namespace spruce::seam {

using Fortran::evaluate::ActualArguments;
using Fortran::evaluate::FoldingContext;
using Fortran::evaluate::ProcedureRef;
using Match = std::optional<Fortran::evaluate::SpecificCall>;

// Table.cpp

/// The external procedures of this file. They keep their names.
extern llvm::StringSet<> definedProcedures;
/// Whether it is an intrinsic without `-std=`.
bool isAnyIntrinsic(SemanticsContext &context, const std::string &name);
/// Flang's own answer.
Match probeFlang(const std::string &name, bool isSubroutine,
                 ActualArguments &arguments, FoldingContext &context);
bool mayBeAbsent(const ActualArguments &arguments, size_t position);

// Names.cpp

/// The intrinsic of Flang's that is the same as `name`; empty if there is none.
llvm::StringRef getSynonym(llvm::StringRef name);
bool isLeftOutByStandard(llvm::StringRef name);

// Formulas.cpp: intrinsics that are expressions of others.

bool isFormula(llvm::StringRef name);
Match probeFormula(llvm::StringRef name, ActualArguments &arguments,
                   FoldingContext &context);
/// For a function in degrees that Flang has matched, but cannot fold.
Match replaceByFormula(Fortran::evaluate::SpecificCall &call,
                       FoldingContext &context);

// Repairs.cpp: where Flang's intrinsics fall short of gfortran's.

/// May change `arguments` for Flang, or give a call in its place.
Match prepareCall(llvm::StringRef name, ActualArguments &arguments,
                  FoldingContext &context);
Match repairCall(Fortran::evaluate::SpecificCall &call,
                 FoldingContext &context);

// Cobounds.cpp

Match replaceImageInquiry(Fortran::evaluate::SpecificCall &call,
                          FoldingContext &context);

// Conditionals.cpp

Match probeConditional(const std::string &name, ActualArguments &arguments,
                       FoldingContext &context);

// Library.cpp: intrinsics that runtime/intrinsics has.

constexpr llvm::StringLiteral libraryPrefix = "__spruce_intrinsic_";
bool isLibraryProcedure(llvm::StringRef name, bool isSubroutine);
Match probeLibrary(llvm::StringRef name, bool isSubroutine,
                   ActualArguments &arguments, FoldingContext &context);
/// A call of a routine of that library. An empty argument is absent.
Fortran::evaluate::SpecificCall
makeLibraryCall(llvm::StringRef name, llvm::ArrayRef<MaybeExpr> arguments,
                FoldingContext &context,
                std::optional<Fortran::evaluate::DynamicType> result = {});
/// An interface that `arguments` fit, whatever they are.
Fortran::evaluate::characteristics::Procedure
deduceInterface(const ActualArguments &arguments, FoldingContext &context);

} // namespace spruce::seam

#endif // SPRUCE_INTRINSICS_INTRINSICS_H
