//===- ModuleFiles.h - The module files of one job --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_MODULEFILES_H
#define SPRUCE_DRIVER_MODULEFILES_H

#include "spruce/Modules/Procedures.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <vector>

namespace mlir {
class Pass;
} // namespace mlir

namespace spruce {

/// Takes the saved data off the module files that the front end reads, and puts
/// it on those that it writes. A module goes by its file's name, less the
/// suffix.
class ModuleFiles {
public:
  /// What becomes of the data in a file whose interface stays the same.
  enum class OldData {
    /// The job makes the module's object.
    Replace,
    /// The job comes with another that does.
    Keep,
    /// The job makes no code, so the data holds until a source file changes.
    KeepIfCurrent,
  };

  struct Job {
    OldData oldData = OldData::KeepIfCurrent;
    /// Whether the front end's files wait for `write`.
    bool holdsFiles = false;
    bool saves = false, imports = false, mayBeShared = false;
    std::string target;
    /// Absent if no body may cross between this file and another.
    std::optional<BodyOptions> bodyOptions;
  } job;

  /// Returns the part of a file that the front end is to see.
  llvm::StringRef noteRead(llvm::StringRef path, llvm::StringRef text);
  /// Adds `count` to the statements that name `module`. A build tool is only
  /// certain to follow those.
  void noteUse(llvm::StringRef module, int count) {
    uses[module.str()] += count;
  }

  /// Keeps the front end's `text` for the file at `path`.
  void hold(std::string path, std::string text);
  /// Writes each held file that has changed.
  llvm::Error write(llvm::function_ref<std::vector<std::string>()> listSources);

  std::unique_ptr<mlir::Pass> createImportPass();
  std::unique_ptr<mlir::Pass> createSavePass();
  static std::unique_ptr<mlir::Pass> createDropPass();

private:
  struct Held {
    std::string path, interface;
  };

  void trust(const std::string &module);
  const BodyOptions *getBodyOptions() const {
    return job.bodyOptions ? &*job.bodyOptions : nullptr;
  }

  /// What follows the interface in each file that was read.
  llvm::StringMap<std::string> appended;
  std::map<std::string, int> uses;
  /// The data whose changes reach this job, with that of its own modules.
  std::map<std::string, SavedData> trusted;
  std::map<std::string, Held> held;
};

/// Those of this process. The front end's calls carry no state of Spruce's.
ModuleFiles &getModuleFiles();

} // namespace spruce

#endif // SPRUCE_DRIVER_MODULEFILES_H
