//===- SavedData.cpp - The text of what is saved with a module ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Modules/SavedData.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/xxhash.h"

using namespace spruce;
using llvm::StringRef;
using llvm::Twine;

/// Raise this whenever old data would be misread, or would mean something else.
static constexpr unsigned formatVersion = 1;

static constexpr StringRef linePrefix = "!spruce$ ", padding = "padding ",
                           passes = "passes", absent = "-";
static constexpr StringRef kindNames[] = {"offers", "needs", "foreign"};

static std::string hash(StringRef text) {
  return llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true,
                         /*Width=*/16);
}

static std::string printHeader(StringRef target, StringRef records) {
  return (linePrefix + "version " + Twine(formatVersion) + " llvm-" +
          Twine(LLVM_VERSION_MAJOR) + " " + target + " " + hash(records))
      .str();
}

static std::string printRecords(const SavedData &data) {
  std::string text;
  auto addLine = [&](llvm::ArrayRef<StringRef> fields) {
    llvm::ListSeparator space(" ");
    text += linePrefix;
    for (StringRef field : fields)
      text += (Twine(space) + (field.empty() ? absent : field)).str();
    text += '\n';
  };
  for (const auto &[name, digest] : data.passedOn)
    addLine({passes, name, digest});
  for (const auto &[name, symbol] : data.symbols)
    addLine({kindNames[int(symbol.kind)], name, symbol.summary, symbol.options,
             symbol.code});
  return text;
}

std::string SavedData::getDigest() const { return hash(printRecords(*this)); }

std::string SavedData::print(StringRef target) const {
  std::string records = printRecords(*this);
  return (printHeader(target, records) + "\n" + records + linePrefix + padding)
      .str();
}

std::optional<SavedData> SavedData::parse(StringRef text, StringRef target) {
  auto [header, records] = text.split('\n');
  records = records.take_front(records.rfind((linePrefix + padding).str()));
  if (header != printHeader(target, records))
    return std::nullopt;
  SavedData data;
  for (StringRef line : llvm::split(records, '\n')) {
    if (!line.consume_front(linePrefix))
      continue;
    auto takeField = [&] {
      StringRef field;
      std::tie(field, line) = line.split(' ');
      return field == absent ? std::string() : field.str();
    };
    std::string kind = takeField(), name = takeField();
    if (kind == passes)
      data.passedOn[name] = takeField();
    else if (const StringRef *found = llvm::find(kindNames, kind);
             found != std::end(kindNames))
      data.symbols[name] = {SavedSymbol::Kind(found - kindNames), takeField(),
                            takeField(), takeField()};
    else
      return std::nullopt;
  }
  return data;
}
