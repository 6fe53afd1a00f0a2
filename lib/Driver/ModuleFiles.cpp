//===- ModuleFiles.cpp - The module files of one job ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Build tools recompile a file when the file of a module that it names changes.
// So data is taken only from those modules, and from the ones that they pass
// on, whose digests they hold.
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/ModuleFiles.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Driver/Procedures.h"
#include "spruce/Flang/Conventions/ModuleFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace spruce;
using llvm::StringRef;

ModuleFiles &spruce::getModuleFiles() {
  static ModuleFiles files;
  return files;
}

static std::string getModuleOfFile(StringRef path) {
  return llvm::sys::path::filename(path).split('.').first.str();
}

StringRef ModuleFiles::noteRead(StringRef path, StringRef text) {
  auto [interface, rest] = flang::splitModuleFile(text);
  if (job.imports || job.saves) {
    // The front end may try several files, and does not say which it took.
    auto [entry, isNew] = appended.try_emplace(getModuleOfFile(path), rest);
    if (!isNew && entry->second != rest)
      entry->second.clear();
  }
  return interface;
}

void ModuleFiles::hold(std::string path, std::string text) {
  std::string module = getModuleOfFile(path);
  held[module] = {std::move(path), std::move(text)};
}

void ModuleFiles::trust(const std::string &module) {
  if (trusted.count(module) || held.count(module))
    return;
  std::optional<SavedData> data =
      SavedData::parse(appended[module], job.target);
  if (data)
    for (const auto &[other, digest] :
         (trusted[module] = std::move(*data)).passedOn)
      trust(other);
}

namespace {
struct ModuleFilePass
    : mlir::PassWrapper<ModuleFilePass, mlir::OperationPass<mlir::ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ModuleFilePass)
  using Action = std::function<void(mlir::ModuleOp, mlir::AnalysisManager)>;

  ModuleFilePass(StringRef name, Action action)
      : name(name), action(std::move(action)) {}
  StringRef getName() const override { return name; }
  void runOnOperation() override {
    action(getOperation(), getAnalysisManager());
  }

  StringRef name;
  Action action;
};
} // namespace

std::unique_ptr<mlir::Pass> ModuleFiles::createImportPass() {
  return std::make_unique<ModuleFilePass>(
      "ImportProcedures", [this](mlir::ModuleOp code, mlir::AnalysisManager) {
        for (const auto &[module, count] : uses)
          if (count > 0)
            trust(module);
        std::vector<const SavedData *> sources;
        for (const auto &[module, data] : trusted)
          sources.push_back(&data);
        if (job.imports && !sources.empty())
          importProcedures(code, sources, getBodyOptions());
      });
}

std::unique_ptr<mlir::Pass> ModuleFiles::createSavePass() {
  return std::make_unique<ModuleFilePass>(
      "SaveProcedures",
      [this](mlir::ModuleOp code, mlir::AnalysisManager analyses) {
        if (!job.saves || held.empty())
          return;
        for (const ModuleOutline &outline : outlineModules()) {
          SavedData data = saveProcedures(
              code, analyses.getAnalysis<ModuleFacts>(), outline.procedures,
              {getBodyOptions(), job.mayBeShared});
          for (const std::string &other : outline.passedOn)
            if (auto found = trusted.find(other); found != trusted.end())
              data.passedOn[other] = found->second.getDigest();
          if (!data.empty())
            trusted[outline.name] = std::move(data);
        }
      });
}

std::unique_ptr<mlir::Pass> ModuleFiles::createDropPass() {
  return std::make_unique<ModuleFilePass>(
      "DropImportedBodies", [](mlir::ModuleOp code, mlir::AnalysisManager) {
        dropImportedBodies(code);
      });
}

static bool isNewerThan(StringRef path, llvm::ArrayRef<std::string> sources) {
  llvm::sys::fs::file_status own, other;
  return !llvm::sys::fs::status(path, own) &&
         llvm::all_of(sources, [&](const std::string &source) {
           return !llvm::sys::fs::status(source, other) &&
                  other.getLastModificationTime() <=
                      own.getLastModificationTime();
         });
}

/// This renames a finished file, so a parallel job never reads half of one.
static llvm::Error writeWhole(StringRef path, StringRef text) {
  if (llvm::Error error = llvm::writeToOutput(path, [&](llvm::raw_ostream &os) {
        os << text;
        return llvm::Error::success();
      }))
    return llvm::createStringError(
        "cannot write " + path + ": " +
        llvm::errorToErrorCode(std::move(error)).message());
  return llvm::Error::success();
}

/// Builds for gfortran wait for `a@b.smod` where Flang writes `a-b.mod`.
/// Nothing reads that copy, but it changes when the submodule's interface does.
static llvm::Error markSubmodule(StringRef path, StringRef interface) {
  auto [ancestor, name] = llvm::sys::path::stem(path).split('-');
  if (name.empty())
    return llvm::Error::success();
  std::string mark = (llvm::sys::path::parent_path(path) + "/" + ancestor +
                      "@" + name + ".smod")
                         .str();
  auto old = llvm::MemoryBuffer::getFile(mark);
  return old && (*old)->getBuffer() == interface ? llvm::Error::success()
                                                 : writeWhole(mark, interface);
}

llvm::Error
ModuleFiles::write(llvm::function_ref<std::vector<std::string>()> listSources) {
  for (const auto &[module, file] : held) {
    std::string text = file.interface;
    if (auto data = trusted.find(module); data != trusted.end())
      text = flang::appendToModuleFile(text, data->second.print(job.target))
                 .value_or(text);
    if (llvm::Error error = markSubmodule(file.path, file.interface))
      return error;
    if (auto old = llvm::MemoryBuffer::getFile(file.path)) {
      StringRef oldText = (*old)->getBuffer();
      bool keepsData = job.oldData == OldData::Keep ||
                       (job.oldData == OldData::KeepIfCurrent &&
                        isNewerThan(file.path, listSources()));
      if (keepsData ? oldText.starts_with(text) : oldText == text)
        continue;
    }
    if (llvm::Error error = writeWhole(file.path, text))
      return error;
  }
  return llvm::Error::success();
}
