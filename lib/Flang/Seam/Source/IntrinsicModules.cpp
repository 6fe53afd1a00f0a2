//===- IntrinsicModules.cpp - REAL(16) in Flang's modules -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Debian's Flang was built without that kind, and so were its module files.
//
//===----------------------------------------------------------------------===//

#include "Source.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace spruce;
using llvm::StringRef;

bool seam::lacksQuadPrecision(StringRef path) {
  return llvm::sys::path::parent_path(path).ends_with("include/flang") &&
         llvm::is_contained({"iso_fortran_env.mod", "iso_fortran_env_impl.mod",
                             "ieee_arithmetic.mod"},
                            llvm::sys::path::filename(path));
}

static void replaceFirst(std::string &text, StringRef from, StringRef to) {
  if (size_t at = text.find(from); at != text.npos)
    text.replace(at, from.size(), to);
}

static std::string addKindConstants(std::string text) {
  replaceFirst(text, "::selectedreal128=-1_4", "::selectedreal128=16_4");
  replaceFirst(text, "::safereal128=2_4", "::safereal128=16_4");
  replaceFirst(text, "::real128=-1_4", "::real128=16_4");
  // As in gfortran, it lacks the two kinds of half precision, which programs
  // that try each kind do not expect. The runtime has the array's data.
  replaceFirst(text, "module iso_fortran_env_impl\n",
               "module "
               "iso_fortran_env_impl\ninteger(4),parameter::__spruce_real_"
               "kinds(4)=[4_4,8_4,10_4,16_4]\n");
  replaceFirst(text, "=>__builtin_real_kinds", "=>__spruce_real_kinds");
  return text;
}

/// A specific name ends in the kinds of its arguments, as in `ieee_rem_a4_a10`.
/// Gives `text` for each way to put 16 in place of 10 there.
static std::string widen(StringRef name, StringRef text) {
  llvm::SmallVector<StringRef> parts;
  name.split(parts, "_a10");
  std::string copies;
  for (unsigned choice = 1; choice < 1u << (parts.size() - 1); ++choice) {
    std::string wide = parts.front().str();
    for (auto [index, part] : llvm::enumerate(llvm::drop_begin(parts)))
      wide += (choice >> index & 1 ? "_a16" : "_a10") + part.str();
    unsigned argument = 0;
    for (StringRef whole : llvm::split(text.rtrim(), '\n')) {
      std::string line = whole.str();
      replaceFirst(line, name, wide);
      // A result has the kind of the first argument, or for IEEE_REM the wider.
      bool isResult = whole.ends_with(name);
      if (whole.starts_with("real(10)") &&
          (isResult ? choice & 1 || name.starts_with("ieee_rem")
                    : choice >> argument++ & 1))
        replaceFirst(line, "10", "16");
      copies += line + "\n";
    }
  }
  return copies;
}

static std::string addSpecifics(StringRef text) {
  std::string result;
  while (!text.empty()) {
    StringRef line = text.split('\n').first;
    auto [keyword, name] = line.split("::");
    bool isWide = name.contains("_a10");
    constexpr StringRef end = "end interface";
    size_t length = isWide && keyword == "private" ? text.find(end) + end.size()
                                                   : line.size();
    result += text.take_front(length + 1);
    if (isWide)
      result += widen(name, text.take_front(length));
    text = text.substr(length + 1);
  }
  return result;
}

std::optional<std::string> seam::addQuadPrecision(StringRef path,
                                                  StringRef text) {
  if (!lacksQuadPrecision(path) || text.contains("_a16"))
    return std::nullopt;
  return path.contains("iso_fortran_env") ? addKindConstants(text.str())
                                          : addSpecifics(text);
}
