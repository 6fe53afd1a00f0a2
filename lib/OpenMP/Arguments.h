//===- Arguments.h - Values that travel as 64-bit words -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_ARGUMENTS_H
#define SPRUCE_LIB_OPENMP_ARGUMENTS_H

#include "Support.h"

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
  /// If set, the first word is an address in the data that this stands for, and
  /// becomes a device address.
  mlir::Value witness;
  /// For a copied variable: its address, if it turns out to be DECLARE TARGET
  /// in another file, and null if not. It is then used in place of the copy.
  mlir::Value declared;
  /// Set by ArgumentBlock::add.
  std::int64_t firstWord = 0;
};

/// Lays arguments out in consecutive words.
class ArgumentBlock {
public:
  explicit ArgumentBlock(ModuleBuilder &builder) : builder(builder) {}

  /// Gives `argument` its place.
  void add(Argument &argument);
  std::int64_t getWordCount() const { return wordCount; }
  /// Storage for the block, aligned for any scalar.
  mlir::Type getStorageType() const {
    return fir::SequenceType::get({wordCount / 2 + 1},
                                  builder.getIntegerType(128));
  }

  /// `words` is the address of the block, which must be zeroed if anything is
  /// to be translated.
  void write(mlir::Location loc, mlir::Value words, const Argument &argument);
  mlir::Value read(mlir::Location loc, mlir::Value words,
                   const Argument &argument);

  /// Asks `maps` to turn the host addresses of `argument` into the device's.
  void translate(mlir::Location loc, mlir::Value maps, mlir::Value words,
                 const Argument &argument);

  mlir::Value getAddress(mlir::Location loc, mlir::Value words,
                         std::int64_t word, mlir::Type stored);

private:
  /// The word after the data tells whether it is present, and the next holds
  /// the address of a declared variable.
  std::int64_t getPresenceWord(const Argument &argument);

  ModuleBuilder &builder;
  std::int64_t wordCount = 0;
};

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_ARGUMENTS_H
