//===- Kernels.h - The version of a nest for a device -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The host's job alone decides what the kernels are, since its plans depend on
// its target. It puts them in its bitcode, where the device's job finds them.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_PARALLEL_KERNELS_H
#define SPRUCE_PARALLEL_KERNELS_H

#include "Candidate.h"

namespace spruce::parallel {

/// The global of the host's module that holds the kernels, as MLIR bytecode.
constexpr llvm::StringLiteral kernelsSymbol = "__spruce_kernels";
/// On a kernel: for each word of its arguments, whether it is an address.
constexpr llvm::StringLiteral wordsAttribute = "spruce.words";
/// On the nest of a kernel: the indices whose trips are to be dealt out.
constexpr llvm::StringLiteral dealtAttribute = "spruce.dealt";
/// On an operation: it prepares a launch, or makes one, and the host touches no
/// data.
constexpr llvm::StringLiteral launchAttribute = "spruce.launch";

/// Whether `procedure` is a copy of another file's, which a call may run
/// instead.
inline bool isBorrowed(mlir::func::FuncOp procedure) {
  auto linkage =
      procedure->getAttrOfType<mlir::LLVM::LinkageAttr>("llvm.linkage");
  return linkage &&
         linkage.getLinkage() == mlir::LLVM::Linkage::AvailableExternally;
}

/// Whether a kernel gets a copy of the scalar at `address` among its arguments.
bool travelsByValue(mlir::Value address);
/// Whether `write` may go through `operand`.
bool isMadeThrough(const Access &write, mlir::Value operand,
                   MemoryAnalysis &analysis);

class KernelMaker {
public:
  KernelMaker(mlir::ModuleOp host, const ModuleFacts &facts);

  /// Returns why `candidate` can be no kernel, or nothing. All must be prepared
  /// before any is launched.
  std::string prepare(const Candidate &candidate);
  /// Has the nest run as a kernel where that pays.
  void launch(CodeBuilder &builder, const Candidate &candidate);
  /// Puts the kernels in the host's module.
  void handOver(CodeBuilder &builder);

private:
  std::string findObstacle(mlir::Operation *code);
  std::string takeCallee(fir::CallOp call);
  void takeSymbols(mlir::Operation *code);
  void launch(CodeBuilder &builder, NestOp nest, const Sharing &sharing,
              mlir::Value isPossible, mlir::Value isLarge);

  mlir::ModuleOp host;
  const ModuleFacts &facts;
  mlir::OwningOpRef<mlir::ModuleOp> kernels;
  /// For each procedure that a kernel may call, why it cannot, or nothing.
  llvm::DenseMap<mlir::Operation *, std::string> callees;
  /// Their copies, which have only the serial forms of their statements.
  llvm::DenseMap<mlir::Operation *, mlir::OwningOpRef<mlir::func::FuncOp>>
      copies;
  /// The names in `kernels` of the host's symbols.
  llvm::DenseMap<mlir::Operation *, mlir::StringAttr> names;
  unsigned count = 0;
};

} // namespace spruce::parallel

#endif // SPRUCE_PARALLEL_KERNELS_H
