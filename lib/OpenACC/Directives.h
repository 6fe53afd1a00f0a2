//===- Directives.h - Reading the operations of OpenACC -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver has lowering leave the variables in a construct under their own
// names, so a clause's operation only says what the clause lists.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENACC_DIRECTIVES_H
#define SPRUCE_LIB_OPENACC_DIRECTIVES_H

#include "Compute.h"
#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "spruce/Runtime/OpenACC.h"
#include "llvm/ADT/StringSet.h"

namespace spruce::openacc {

// Data.cpp

/// The variables of a list item: one, or the members of a COMMON block.
llvm::SmallVector<Variable> getVariables(mlir::Operation *item);
/// The maps for the items of a construct that holds its data to its end.
llvm::SmallVector<mlir::Value> mapStructured(CodeBuilder &builder,
                                             mlir::ValueRange items);
/// Makes a TARGET DATA of `maps`, and leaves the builder in it.
mlir::omp::TargetDataOp enterData(CodeBuilder &builder, mlir::Value condition,
                                  mlir::ValueRange maps);
/// Makes one, and moves the code of `construct` into it.
mlir::omp::TargetDataOp moveIntoData(CodeBuilder &builder,
                                     mlir::Operation *construct,
                                     mlir::Value condition,
                                     mlir::ValueRange maps);
/// Makes a TARGET ENTER DATA, EXIT DATA or UPDATE, unless it has no maps.
template <typename Op>
void moveData(CodeBuilder &builder, mlir::ValueRange maps,
              mlir::Value condition = {}) {
  mlir::omp::TargetEnterExitUpdateDataOperands clauses;
  clauses.ifExpr = condition;
  clauses.mapVars = maps;
  if (!maps.empty())
    builder.make<Op>(clauses);
}
void lowerDataDirectives(CodeBuilder &builder);

// Declare.cpp

/// Puts on the device what ROUTINE and a module's DECLARE name, and has the
/// device follow the allocation of the `declared` variables.
mlir::LogicalResult lowerDeclarations(CodeBuilder &builder,
                                      const llvm::StringSet<> &declared);

// Constructs.cpp

/// Lowers a compute construct as far as `Compute` says.
std::optional<Compute> readCompute(CodeBuilder &builder, mlir::Operation *op,
                                   const llvm::StringSet<> &declared);
Reductions readReductions(CodeBuilder &builder, mlir::ValueRange items);
/// The variables of a PRIVATE or FIRSTPRIVATE clause. Gives an error, and
/// fails, if one can have no copy.
mlir::LogicalResult readPrivates(mlir::ValueRange items, llvm::StringRef clause,
                                 llvm::SmallVectorImpl<Variable> &variables);

// Loops.cpp

/// Whether `loop` says GANG, or leaves its level open.
bool mayBeGangLoop(mlir::acc::LoopOp loop);
/// Makes DO loops of the LOOP constructs in `scope`. Those that are in no
/// `compute` construct run in order.
mlir::LogicalResult lowerLoops(CodeBuilder &builder, mlir::Operation *scope,
                               Compute *compute);

// Statements.cpp

/// Lowers ATOMIC, CACHE, INIT, SET, SHUTDOWN and WAIT, and `acc_on_device` for
/// code that runs on a device of type `here`.
void lowerStatements(CodeBuilder &builder, runtime::DeviceType here);

} // namespace spruce::openacc

#endif // SPRUCE_LIB_OPENACC_DIRECTIVES_H
