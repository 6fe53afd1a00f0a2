//===- ModuleFiles.cpp - Module files, with saved data --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The linker sends the front end's calls of WritableMemoryBuffer::getFile,
// ModFileReader::Read and ModFileWriter::WriteAll here.
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/ModuleFiles.h"
#include "../Source/Source.h"
#include "../Wrap.h"
#include "Symbols.h"
#include "flang/Semantics/semantics.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace Fortran::semantics;
using llvm::WritableMemoryBuffer;

using LoadFile = llvm::ErrorOr<std::unique_ptr<WritableMemoryBuffer>>(
    const llvm::Twine &path, bool isVolatile, std::optional<llvm::Align>);
SPRUCE_WRAP(LoadFile, llvmsLoadFile, loadFileWithoutData,
            "_ZN4llvm20WritableMemoryBuffer7getFileERKNS_"
            "5TwineEbSt8optionalINS_5AlignEE");

// Flang installs no header for the reader and the writer. Each starts with a
// reference to the context.
using ReadModule = Scope *(void *reader, SourceName,
                           std::optional<bool> isIntrinsic, Scope *ancestor,
                           bool isSilent);
SPRUCE_WRAP(ReadModule, flangsReadModule, notedReadModule,
            "_ZN7Fortran9semantics13ModFileReader4ReadENS_"
            "6parser9CharBlockESt8optionalIbEPNS0_5ScopeEb");

using WriteModules = bool(SemanticsContext **writer);
SPRUCE_WRAP(WriteModules, flangsWriteModules, holdModules,
            "_ZN7Fortran9semantics13ModFileWriter8WriteAllEv");

bool spruce::seam::isReadingModule = false;
using spruce::seam::isReadingModule;

/// The front end never sees saved data, so it spends no time on that, and
/// damage to it does no harm.
llvm::ErrorOr<std::unique_ptr<WritableMemoryBuffer>>
loadFileWithoutData(const llvm::Twine &path, bool isVolatile,
                    std::optional<llvm::Align> alignment) {
  auto file = llvmsLoadFile(path, isVolatile, alignment);
  if (!file)
    return file;
  llvm::StringRef text((*file)->getBufferStart(), (*file)->getBufferSize());
  llvm::StringRef interface =
      isReadingModule ? spruce::getModuleFiles().noteRead(path.str(), text)
                      : text;
  std::optional<std::string> adapted =
      spruce::seam::adaptFile(path.str(), interface);
  if (adapted)
    interface = *adapted;
  if (!adapted && interface.size() == text.size())
    return file;
  auto part =
      WritableMemoryBuffer::getNewUninitMemBuffer(interface.size(), path);
  llvm::copy(interface, part->getBufferStart());
  return part;
}

Scope *notedReadModule(void *reader, SourceName name,
                       std::optional<bool> isIntrinsic, Scope *ancestor,
                       bool isSilent) {
  spruce::ModuleFiles &files = spruce::getModuleFiles();
  if (!isReadingModule && ancestor) {
    // SUBMODULE (a:b) has read `a` too, but build tools only follow `b`.
    std::string module = ancestor->GetName()->ToString();
    files.noteUse(module, -1);
    files.noteUse(module + "-" + name.ToString(), 1);
  } else if (!isReadingModule) {
    files.noteUse(name.ToString(), 1);
  }
  llvm::SaveAndRestore reading(isReadingModule, true);
  return flangsReadModule(reader, name, isIntrinsic, ancestor, isSilent);
}

/// The front end writes its files before there is any code to save. It gets a
/// folder of its own for them, which is read and removed at once.
bool holdModules(SemanticsContext **writer) {
  namespace fs = llvm::sys::fs;
  SemanticsContext &context = **writer;
  spruce::ModuleFiles &files = spruce::getModuleFiles();
  std::string home = context.moduleDirectory();
  auto isNewModule = [](const Scope &scope) {
    return scope.kind() == Scope::Kind::Module &&
           (!scope.IsModuleFile() ||
            llvm::any_of(scope.children(), std::mem_fn(&Scope::IsSubmodule)));
  };
  llvm::SmallString<128> folder;
  if (!files.job.holdsFiles ||
      llvm::none_of(context.globalScope().children(), isNewModule) ||
      fs::createUniqueDirectory("spruce-modules", folder))
    return flangsWriteModules(writer);

  context.set_moduleDirectory(folder.str().str());
  bool succeeded = flangsWriteModules(writer);
  context.set_moduleDirectory(home);
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    if (auto text = llvm::MemoryBuffer::getFile(entry->path()))
      files.hold(home + "/" + llvm::sys::path::filename(entry->path()).str(),
                 (*text)->getBuffer().str());
  fs::remove_directories(folder);
  return succeeded;
}
