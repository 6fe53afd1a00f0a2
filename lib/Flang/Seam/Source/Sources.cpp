//===- Sources.cpp - The files that the front end reads -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Sources.h"
#include "flang/Parser/parsing.h"
#include "spruce/Driver/Nesting.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

using namespace Fortran::parser;

/// Each file that is read takes a range of provenances as long as itself.
static llvm::SetVector<const SourceFile *> getFiles(const AllSources &sources) {
  llvm::SetVector<const SourceFile *> files;
  for (size_t next = 1; sources.IsValid(Provenance(next));) {
    size_t offset = 0;
    const SourceFile *file = sources.GetSourceFile(Provenance(next), &offset);
    bool isNew = file && offset == 0 && files.insert(file);
    next += isNew ? std::max<size_t>(file->bytes(), 1) : 1;
  }
  return files;
}

std::vector<std::string> spruce::listFiles(const AllSources &sources) {
  std::vector<std::string> paths;
  llvm::StringSet<> seen;
  for (const SourceFile *file : getFiles(sources))
    if (seen.insert(file->path()).second)
      paths.push_back(file->path());
  return paths;
}

/// To the front end such a file is one line, which may well be a comment.
static bool hasOnlyCarriageReturns(const SourceFile &file) {
  llvm::StringRef text(file.content().data(), file.bytes());
  text = text.rtrim("\r\n");
  return !text.contains('\n') && text.contains('\r');
}

void spruce::refuseUnfitSource(Parsing &parsing) {
  for (const SourceFile *file : getFiles(parsing.allCooked().allSources())) {
    if (!hasOnlyCarriageReturns(*file))
      continue;
    parsing.messages().clear();
    parsing.messages().Say(
        CharBlock(),
        "Lines in '%s' end with a carriage return (CR) alone; save the file with LF or CRLF line ends"_err_en_US,
        file->path());
    return;
  }

  CharBlock source = parsing.cooked().AsCharBlock();
  if (const char *place = findTooDeepNesting({source.begin(), source.size()}))
    parsing.messages().Say(
        CharBlock(place),
        "Parentheses or constructs are nested more deeply than the limit of %u"_err_en_US,
        maxNesting);
}
