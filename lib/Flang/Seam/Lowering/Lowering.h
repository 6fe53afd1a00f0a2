//===- Lowering.h - The lowering of what the seam has added -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LOWERING_LOWERING_H
#define SPRUCE_LOWERING_LOWERING_H

#include "flang/Lower/AbstractConverter.h"
#include "flang/Lower/ConvertExprToHLFIR.h"
#include "flang/Lower/StatementContext.h"

namespace spruce::seam {

using Result = std::optional<hlfir::EntityWithAttributes>;

struct CallSite {
  mlir::Location loc;
  Fortran::lower::AbstractConverter &converter;
  /// That of a function's result.
  std::optional<mlir::Type> type;
  Fortran::lower::SymMap &symbols;
};

using LowerCall = Result(mlir::Location, Fortran::lower::AbstractConverter &,
                         const Fortran::evaluate::ProcedureRef &,
                         std::optional<mlir::Type>, Fortran::lower::SymMap &,
                         Fortran::lower::StatementContext &);

// LibraryCalls.cpp

bool isInLibrary(const Fortran::evaluate::ProcedureRef &call);
Result callLibrary(const CallSite &site,
                   const Fortran::evaluate::ProcedureRef &call,
                   Fortran::lower::StatementContext &statement);

// Conditionals.cpp

/// Whether `call` is a conditional expression, or has a conditional argument.
bool hasCondition(const Fortran::evaluate::ProcedureRef &call);
Result lowerByCondition(const CallSite &site,
                        const Fortran::evaluate::ProcedureRef &call,
                        Fortran::lower::StatementContext &statement,
                        LowerCall *lowerCall);

} // namespace spruce::seam

#endif // SPRUCE_LOWERING_LOWERING_H
