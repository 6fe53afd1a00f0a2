//===- Arguments.h - Values that travel as 64-bit words -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_REGIONS_ARGUMENTS_H
#define SPRUCE_LIB_OPENMP_REGIONS_ARGUMENTS_H

#include "spruce/Support/Sizes.h"

namespace spruce::openmp {

/// One value on its way into a region, or from one thread to the others.
struct Argument {
  /// A scalar, an address, a string or a descriptor.
  mlir::Value value;
  /// Whether `value` is the address of what travels. The receiver then gets
  /// the address of a copy.
  bool isCopied = false;
  /// Whether a copied address, or a descriptor, may be absent.
  bool isOptional = false;
  /// If set, the first word points into the mapped data that this witness
  /// stands for, and becomes a device address.
  mlir::Value witness = {};
  /// For a copied variable: its address, if it turns out to be DECLARE TARGET
  /// in another file, and null if not. The address wins over the copy.
  mlir::Value declared = {};
  /// Set by ArgumentBlock::add.
  int64_t firstWord = 0;
};

/// Lays arguments out in consecutive words.
class ArgumentBlock {
public:
  explicit ArgumentBlock(CodeBuilder &builder,
                         llvm::ArrayRef<Argument> initial = {});

  /// Returns `argument` with its place.
  Argument add(Argument argument);
  llvm::ArrayRef<Argument> getArguments() const { return arguments; }
  int64_t getWordCount() const { return wordCount; }
  /// Storage for the block, aligned for any scalar.
  mlir::Type getStorageType() const {
    return fir::SequenceType::get({wordCount / 2 + 1},
                                  builder.getIntegerType(128));
  }

  /// `words` is the address of the block, which must be zeroed if anything is
  /// to be translated.
  void write(mlir::Value words, const Argument &argument);
  mlir::Value read(mlir::Value words, const Argument &argument);

  /// Asks `maps` to turn the host addresses of `argument` into the device's.
  void translate(mlir::Value maps, mlir::Value words, const Argument &argument);

  mlir::Value getAddress(mlir::Value words, int64_t word, mlir::Type stored);

private:
  /// The word after the data tells whether it is present, and the next holds
  /// the address of a declared variable.
  int64_t getPresenceWord(const Argument &argument);

  CodeBuilder &builder;
  llvm::SmallVector<Argument> arguments;
  int64_t wordCount = 0;
};

/// The bits of a number or a logical value, as an integer of the same size.
mlir::Value toBits(CodeBuilder &builder, mlir::Value value);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_REGIONS_ARGUMENTS_H
