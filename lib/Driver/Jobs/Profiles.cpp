//===- Profiles.cpp - Profiles for the optimizer --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program writes raw profiles, which LLVM reads only once they are merged.
// GCC has no such step, so the driver takes it.
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Jobs/Jobs.h"
#include "spruce/Driver/Options/Options.h"
#include "spruce/Driver/Options/Warnings.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
namespace fs = sys::fs;

static std::vector<std::string> findProfiles(StringRef folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    if (is_contained({".profraw", ".profdata"},
                     sys::path::extension(entry->path())))
      files.push_back(entry->path());
  return files;
}

Error spruce::addProfileOptions(CommandLine &arguments, StringSaver &strings,
                                FileRemover &merged) {
  const Options &options = getOptions();
  if (options.profileToWrite)
    arguments.push_back("-fprofile-generate");
  if (!options.profileToUse || options.profileToWrite)
    return Error::success();

  SmallString<128> path(*options.profileToUse);
  (void)fs::make_absolute(path);
  if (!fs::is_regular_file(path)) {
    std::vector<std::string> files = findProfiles(path);
    if (files.empty()) {
      if (!is_contained(arguments, StringRef("-w")))
        WithColor::warning(errs(), "spruce")
            << "there is no profile in '" << path << "'\n";
      return Error::success();
    }
    if (std::error_code error =
            fs::createTemporaryFile("spruce", "profdata", path))
      return errorCodeToError(error);
    merged.setFile(path);
    sys::RemoveFileOnSignal(path);
    SmallVector<StringRef> command = {SPRUCE_LLVM_PREFIX "/bin/llvm-profdata",
                                      "merge", "-o", path};
    append_range(command, files);
    if (sys::ExecuteAndWait(command.front(), command) != 0)
      return createStringError("cannot merge the profiles for -fprofile-use");
  }
  arguments.push_back(strings.save("-fprofile-use=" + path).data());
  return Error::success();
}
