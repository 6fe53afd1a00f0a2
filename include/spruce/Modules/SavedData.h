//===- SavedData.h - What is saved with a module ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/modules.md describes the format.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_MODULES_SAVEDDATA_H
#define SPRUCE_MODULES_SAVEDDATA_H

#include "llvm/ADT/StringRef.h"
#include <map>
#include <optional>
#include <string>

namespace spruce {

/// A procedure, a variable, a constant or a type.
struct SavedSymbol {
  enum class Kind {
    /// A procedure that users of the module can call.
    Offered,
    /// Something to which saved code refers.
    Needed,
    /// The same, but it may lie in a library with which users do not link.
    Foreign,
  };
  Kind kind = Kind::Needed;
  /// Empty if it is no procedure, or if nothing is known.
  std::string summary;
  /// The options under which a body means what it did in its own file. Empty if
  /// `code` has no body.
  std::string options;
  /// An encoded operation. Empty if only a summary is saved.
  std::string code;
};

struct SavedData {
  /// The digests of other modules whose procedures this one lets its users
  /// call. With them its file changes whenever their data does.
  std::map<std::string, std::string> passedOn;
  std::map<std::string, SavedSymbol, std::less<>> symbols;

  bool empty() const { return passedOn.empty() && symbols.empty(); }
  std::string getDigest() const;

  /// Fortran comments, of which the last is unfinished, for the padding.
  std::string print(llvm::StringRef target) const;
  /// Nothing if `text` is damaged, or is of another version or target.
  static std::optional<SavedData> parse(llvm::StringRef text,
                                        llvm::StringRef target);
};

} // namespace spruce

#endif // SPRUCE_MODULES_SAVEDDATA_H
