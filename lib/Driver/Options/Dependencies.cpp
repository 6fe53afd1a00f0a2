//===- Dependencies.cpp - Rules for make ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Options/Dependencies.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace spruce;
namespace path = sys::path;

std::string spruce::quoteForMake(StringRef name) {
  std::string quoted;
  for (char c : name) {
    if (c == '$')
      quoted += '$';
    else if (StringRef(" \t#:").contains(c))
      quoted += '\\';
    quoted += c;
  }
  return quoted;
}

static std::string quotePath(StringRef file) {
  return quoteForMake(path::remove_leading_dotslash(file));
}

static std::string withExtension(StringRef file, StringRef extension) {
  SmallString<128> result(file);
  path::replace_extension(result, extension);
  return std::string(result);
}

static bool isSystemFile(StringRef file, const Options &options) {
  return any_of(options.systemFolders, [&](const std::string &folder) {
    for (StringRef parent = path::parent_path(file); !parent.empty();
         parent = path::parent_path(parent))
      if (parent == folder || parent == StringRef(folder).rtrim('/'))
        return true;
    return false;
  });
}

Error spruce::writeDependencies(const Options &options,
                                ArrayRef<std::string> filesRead,
                                ArrayRef<std::string> modulesWritten) {
  const Options::Dependencies &wanted = options.dependencies;
  std::string object =
      options.output.empty() || wanted.isOnlyOutput
          ? withExtension(path::filename(filesRead.front()), "o")
          : options.output;
  std::string file = wanted.file;
  if (file.empty())
    file = !wanted.isOnlyOutput     ? withExtension(object, "d")
           : options.output.empty() ? "-"
                                    : options.output;

  std::vector<std::string> targets = wanted.targets;
  if (targets.empty())
    targets.push_back(quotePath(object));
  append_range(targets, map_range(modulesWritten, quotePath));

  std::vector<std::string> sources = {quotePath(filesRead.front())};
  for (const std::string &read : filesRead.drop_front())
    if (wanted.listsSystemFiles || !isSystemFile(read, options))
      sources.push_back(quotePath(read));

  return writeToOutput(file, [&](raw_ostream &os) {
    os << join(targets, " ") << ": " << join(sources, " \\\n ") << '\n';
    if (wanted.addsPhonyTargets)
      for (const std::string &source : drop_begin(sources))
        os << source << ":\n";
    return Error::success();
  });
}
