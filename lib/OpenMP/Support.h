//===- Support.h - Small tools of the OpenMP passes -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_SUPPORT_H
#define SPRUCE_LIB_OPENMP_SUPPORT_H

#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "spruce/Analysis/CallGraph.h"

namespace spruce::openmp {

/// A builder for a whole module, which finds symbols in constant time.
class ModuleBuilder : public fir::FirOpBuilder {
public:
  ModuleBuilder(mlir::ModuleOp module, mlir::SymbolTable &symbols)
      : FirOpBuilder(module, fir::getKindMapping(module), &symbols),
        module(module), symbols(symbols), layout(module) {}

  /// An address on which no pass makes Fortran's assumptions of a dummy.
  mlir::Type getAddressType() { return fir::LLVMPointerType::get(getI8Type()); }
  /// Takes a reference or a descriptor's data.
  mlir::Value toAddress(mlir::Location loc, mlir::Value value);
  mlir::Value getNull(mlir::Location loc);
  mlir::Value getInt(mlir::Location loc, std::int64_t value);
  mlir::Value getCString(mlir::Location loc, const llvm::Twine &text);
  mlir::Value addressOf(mlir::Location loc, mlir::func::FuncOp function);
  mlir::Value addressOf(mlir::Location loc, fir::GlobalOp global);
  /// The address of a symbol that may be in no object, and is null then.
  mlir::Value addressOfOptional(mlir::Location loc, llvm::StringRef symbol);

  /// Calls a C function, and declares it on first use.
  mlir::Value call(mlir::Location loc, llvm::StringRef name,
                   mlir::ValueRange arguments, mlir::Type result = {});

  /// Calls a C function that takes integers and addresses, and across which any
  /// variable may change. Analyses assume less of a Fortran call.
  void callWithAnyEffect(mlir::Location loc, llvm::StringRef name,
                         mlir::ValueRange values);

  /// Adds a function with no body and no linkage beyond the module. Its name
  /// gets a suffix if it is taken.
  mlir::func::FuncOp addFunction(mlir::Location loc, const llvm::Twine &name,
                                 mlir::TypeRange parameters);

  /// The size of a scalar, an address or a descriptor.
  std::int64_t getSize(mlir::Type type);

  mlir::ModuleOp module;
  mlir::SymbolTable &symbols;

private:
  mlir::DataLayout layout;
};

/// Whether the host's module is compiled with -fopenmp-targets.
bool hasOffloadTargets(mlir::ModuleOp module);

/// Whether this module is the one for a GPU.
bool isForGPU(mlir::ModuleOp module);

/// Zero if `loc` has none.
unsigned getLine(mlir::Location loc);

/// Whether `type` is that of an allocatable or pointer variable.
bool isDescriptorAddress(mlir::Type type);

/// Erases `op`, and what was computed for it alone.
void eraseWithOperands(mlir::Operation *op);

/// The static variable whose storage holds the variable at `address`, if any.
fir::GlobalOp getGlobal(mlir::Value address, mlir::SymbolTable &symbols);

/// The start of the mangled names of all that a procedure declares.
std::string getScopePrefix(mlir::func::FuncOp function);

/// Moves the code of `region` to the insertion point, and returns what it
/// yields.
llvm::SmallVector<mlir::Value> inlineRegion(fir::FirOpBuilder &builder,
                                            mlir::Location loc,
                                            mlir::Region &region,
                                            mlir::ValueRange arguments);

/// Copies one region of a recipe to the insertion point, and returns what it
/// yields. An empty region does nothing.
llvm::SmallVector<mlir::Value> followRecipe(fir::FirOpBuilder &builder,
                                            mlir::Location loc,
                                            mlir::Region &step,
                                            mlir::ValueRange arguments);

/// Follows an `omp.private` or a `fir.local` to make a copy of `original`.
mlir::Value makePrivateCopy(fir::FirOpBuilder &builder, mlir::Location loc,
                            mlir::Operation *recipe, mlir::Value original);
void destroyPrivateCopy(fir::FirOpBuilder &builder, mlir::Location loc,
                        mlir::Operation *recipe, mlir::Value copy);

/// Each copy, after its recipe.
using PrivateCopies =
    llvm::SmallVector<std::pair<mlir::Operation *, mlir::Value>>;

/// Makes the copies for the PRIVATE clauses of `construct`, puts them in the
/// place of its arguments, and removes the clauses.
PrivateCopies makePrivateCopies(ModuleBuilder &builder,
                                mlir::Operation *construct);
void destroyPrivateCopies(fir::FirOpBuilder &builder, mlir::Location loc,
                          const PrivateCopies &copies);

/// Moves the body of `nest` into plain loops at the insertion point. `outer`
/// are the values of the leading indices, which get no loop.
void emitPlainLoops(fir::FirOpBuilder &builder, mlir::omp::LoopNestOp nest,
                    mlir::ValueRange outer, bool unordered);

/// Makes an inclusive `omp.loop_nest`, and leaves the builder in its body.
mlir::omp::LoopNestOp createLoopNest(mlir::OpBuilder &builder,
                                     mlir::Location loc, mlir::ValueRange lower,
                                     mlir::ValueRange upper,
                                     mlir::ValueRange steps);

/// Gives a construct its block and terminator, and leaves the builder there.
mlir::Block *enterConstruct(mlir::OpBuilder &builder, mlir::Operation *op,
                            mlir::TypeRange arguments = {});

/// Runs `emit` at each way out of a construct.
void atExits(mlir::OpBuilder &builder, mlir::Operation *construct,
             llvm::function_ref<void()> emit);

/// The fixed-size stack slots that are made outside `op` and used only in it.
/// Lowering puts the temporaries of a statement at the start of the procedure.
llvm::SetVector<mlir::Operation *> getHoistedTemporaries(mlir::Operation *op);

/// All the `Op`s in `root`, inner ones first.
template <typename Op>
llvm::SmallVector<Op> collect(mlir::Operation *root) {
  llvm::SmallVector<Op> found;
  root->walk([&](Op op) { found.push_back(op); });
  return found;
}

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_SUPPORT_H
