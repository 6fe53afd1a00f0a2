//===- BuildTools.cpp - What CMake and MPI need of the driver -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Jobs/Jobs.h"
#include "spruce/Driver/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA256.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;
namespace path = sys::path;

void spruce::answerCMake(CommandLine &arguments) {
  if (!is_contained(arguments, StringRef("CMakeFortranCompilerId.F")))
    return;
  // CMake compiles that file in CMakeFiles/VERSION/CompilerIdFortran. Before
  // 3.28 it gives LLVM Flang no options for optimization, -fPIC or OpenMP.
  SmallString<128> folder;
  VersionTuple version;
  if (!sys::fs::current_path(folder) &&
      !version.tryParse(path::filename(path::parent_path(folder))) &&
      version < VersionTuple(3, 28))
    arguments.append({"-D__GNUC__=14", "-D__GNUC_MINOR__=0"});
}

/// The folders that `spruce-setup-mpi` may have written to. Each has a
/// subfolder for each MPI, named by the SHA-256 of gfortran's `mpi.mod`.
static SmallVector<std::string> getMPIStores(StringRef libraries) {
  SmallVector<std::string> stores = {(libraries + "/spruce/mpi").str()};
  if (SmallString<128> cache; path::cache_directory(cache))
    stores.push_back((cache + "/spruce/mpi").str());
  return stores;
}

/// The option for Spruce's copies of the modules in `folder`, if there are any.
static const char *findCopies(StringRef folder, StringRef libraries,
                              StringSaver &strings) {
  auto module = MemoryBuffer::getFile(folder + "/mpi.mod");
  if (!module)
    return nullptr;
  std::string name =
      toHex(SHA256::hash(arrayRefFromStringRef((*module)->getBuffer())),
            /*LowerCase=*/true);
  for (const std::string &store : getMPIStores(libraries))
    if (sys::fs::is_directory(store + "/" + name))
      return strings.save("-I" + store + "/" + name).data();
  return nullptr;
}

void spruce::addMPIModules(CommandLine &arguments, StringRef libraries,
                           StringSaver &strings) {
  for (size_t at = 0; at < arguments.size(); ++at) {
    StringRef folder = arguments[at];
    if (!folder.consume_front("-I"))
      continue;
    if (folder.empty() && at + 1 < arguments.size())
      folder = arguments[at + 1];
    if (const char *option = findCopies(folder, libraries, strings))
      arguments.insert(arguments.begin() + at++, option);
  }
  for (StringRef folder : getOptions().systemFolders)
    if (const char *option = findCopies(folder, libraries, strings))
      arguments.push_back(option);
}
