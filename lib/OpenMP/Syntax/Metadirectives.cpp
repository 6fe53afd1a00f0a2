//===- Metadirectives.cpp - Choose among directives -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the constructs around decide is settled here. The variants that remain
// become the branches of an IF construct, each with its own copy of the code.
//
//===----------------------------------------------------------------------===//

#include "Outline.h"
#include "spruce/OpenMP/Selectors.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace spruce::openmp;

namespace {
struct Variant {
  /// None for NOTHING.
  std::optional<Directive> directive;
  Selector selector;
  int64_t score = 0;
  /// A logical expression. Empty if it always holds.
  std::string test;
};

class Metadirective {
public:
  Metadirective(Outline &outline, Line line) : outline(outline), line(line) {}
  Error expand(Directive &directive, ArrayRef<omp::Directive> around);

private:
  Error addVariant(const Clause &clause, ArrayRef<omp::Directive> around);
  Expected<bool> findTest(Variant &variant, bool isSettledNow);
  Expected<Line> findCodeEnd();
  Error copyCode(Line first, Line last, Line place);
  void enclose(const Variant &variant, Line before, Line after);

  Outline &outline;
  Line line;
  /// Also those that cannot be chosen.
  SmallVector<Directive, 2> directives;
  SmallVector<Variant, 2> variants;
  /// What the tests need.
  std::string uses, interfaces;
};
} // namespace

Error Metadirective::addVariant(const Clause &clause,
                                ArrayRef<omp::Directive> around) {
  Variant variant;
  StringRef text = clause.argument;
  std::optional<int64_t> score = 0;
  if (clause.name == "when") {
    Texts parts = splitList(text, ':');
    if (parts.size() != 2)
      return createStringError(
          "WHEN takes a selector, a colon and a directive");
    if (Error error = Selector::parse(parts[0]).moveInto(variant.selector))
      return error;
    score = variant.selector.match(around);
    text = parts[1];
  } else if (clause.name != "otherwise" && clause.name != "default") {
    return createStringError(StringRef(clause.name).upper() +
                             " is not a clause of METADIRECTIVE");
  }
  if (!text.empty() && text != "nothing") {
    variant.directive = Directive::parse(text);
    if (!variant.directive)
      return createStringError("'" + text + "' is not a directive");
    directives.push_back(*variant.directive);
  }
  variant.score = score.value_or(0);
  if (score)
    insertByScore(variants, variant);
  return Error::success();
}

/// Whether the device that runs target regions has `traits`.
static Expected<bool> hasOffloadTraits(StringRef traits) {
  const Devices &devices = getDevices();
  if (devices.offload.empty())
    return hasTraits(devices.own, traits);
  auto fits = [&](const Device &device) { return hasTraits(device, traits); };
  if (traits.contains("isa") ||
      any_of(devices.offload, fits) != all_of(devices.offload, fits))
    return createStringError("this METADIRECTIVE must choose for host and "
                             "devices at once, which it cannot do by '" +
                             traits + "'");
  return fits(devices.offload.front());
}

/// Returns whether the variant may be chosen.
Expected<bool> Metadirective::findTest(Variant &variant, bool isSettledNow) {
  const Selector &selector = variant.selector;
  SmallVector<std::string> terms;
  if (selector.condition == ".false.")
    return false;
  if (!selector.condition.empty() && selector.condition != ".true.")
    terms.push_back("(" + selector.condition + ")");

  if (!selector.device.empty() && isSettledNow) {
    if (Expected<bool> fits = hasOffloadTraits(selector.device);
        !fits || !*fits)
      return fits;
  } else if (!selector.device.empty()) {
    std::string name = "__spruce_test_" + utostr(&variant - variants.data());
    interfaces += "interface\npure logical function " + name +
                  "() bind(c,name='" + getDeviceTestName(selector.device) +
                  "')\nend function\nend interface\n";
    terms.push_back(name + "()");
  }

  if (!selector.targetDevice.empty()) {
    Expected<bool> fitsDevice = hasOffloadTraits(selector.targetDevice);
    // The device's job does not know the host, and has none of its code.
    bool fitsHost = hasTraits({getDevices().own.triple, /*isHost=*/true, {}},
                              selector.targetDevice);
    if (!fitsDevice)
      return fitsDevice;
    std::string number = selector.deviceNumber.empty()
                             ? "__spruce_default()"
                             : "(" + selector.deviceNumber + ")";
    std::string isDevice =
        getDevices().hasRuntime
            ? "(0<=" + number + ".and." + number + "<__spruce_count())"
            : ".false.";
    uses = "use omp_lib,only:__spruce_default=>omp_get_default_device,"
           "__spruce_count=>omp_get_num_devices\n";
    // Every job keeps every branch, so that all find the same kernels.
    auto spell = [](bool truth) { return truth ? ".true." : ".false."; };
    terms.push_back("(" + isDevice + ".and." + spell(*fitsDevice) +
                    ".or..not." + isDevice + ".and." + spell(fitsHost) + ")");
  }
  variant.test = join(terms, ".and.");
  return true;
}

/// The last line of the code that the variants apply to, where there is no END
/// METADIRECTIVE.
Expected<Line> Metadirective::findCodeEnd() {
  Line next = outline.getNext(line);
  std::optional<Line> last = line;
  if (any_of(directives, std::mem_fn(&Directive::takesLoop)))
    last = outline.findLoopEnd(next);
  else if (any_of(directives, std::mem_fn(&Directive::takesBlock)))
    last = outline.findBlockEnd(next);
  else if (next != outline.end() && any_of(directives, [](Directive &variant) {
             return omp::getDirectiveAssociation(variant.id) ==
                    omp::Association::Block;
           }))
    last = next;
  if (!last)
    return createStringError("this METADIRECTIVE must be followed by a DO loop "
                             "or a BLOCK, or else have BEGIN and END");
  return *last;
}

/// Copies the lines of [first, last) to before `place`, with labels of their
/// own. A FORMAT statement serves all the copies.
Error Metadirective::copyCode(Line first, Line last, Line place) {
  static const Regex otherBranch(
      "goto[^0-9]|[(,](\\*|(err|end|eor)=)[0-9]|\\)[0-9]+,[0-9]+,[0-9]+$");
  static const Regex reference("^( *[0-9]* *([a-z][a-z0-9_]* *: *)?do *|"
                               "(.*[^a-z_])?go *to *)([0-9]+)");
  auto isFormat = [](Line line) {
    return Outline::getLabel(line) &&
           StringRef(Outline::getLetters(line)).starts_with("format(");
  };
  DenseMap<unsigned, unsigned> labels;
  for (Line next = outline.begin(); next != outline.end(); ++next)
    labels[Outline::getLabel(next)] = 0;
  unsigned fresh = 100000;
  bool hasLabels = false;
  for (Line next = first; next != last; ++next)
    if (unsigned label = Outline::getLabel(next); label && !isFormat(next)) {
      while (labels.contains(--fresh))
        ;
      labels[label] = fresh;
      hasLabels = true;
    }

  for (Line next = first; next != last; ++next) {
    if (isFormat(next))
      continue;
    if (hasLabels && otherBranch.match(Outline::getLetters(next)))
      return createStringError("a METADIRECTIVE with several choices supports "
                               "labels only for DO, GO TO and FORMAT");
    SourceLine &copy = *outline.result.lines.insert(place, *next);
    auto renumber = [&](StringRef digits) {
      unsigned label = 0;
      if (digits.getAsInteger(10, label) || !labels.lookup(label))
        return;
      copy.text.replace(digits.data() - next->text.data(), digits.size(),
                        utostr(labels[label]));
      copy.isEdited = true;
    };
    if (Texts parts;
        reference.match(next->text, &parts) &&
        (!parts[1].rtrim().ends_with("do") || Outline::getDo(next)))
      renumber(parts.back());
    renumber(StringRef(next->text).ltrim().take_while(isDigit));
  }
  return Error::success();
}

/// Applies a variant to the code between the lines `before` and `after`.
void Metadirective::enclose(const Variant &variant, Line before, Line after) {
  if (!variant.directive)
    return;
  const Directive &directive = *variant.directive;
  outline.insertAfter(before, line, directive.spell());
  if (directive.takesBlock() ||
      (directive.id == omp::OMPD_atomic &&
       any_of(directive.clauses,
              [](const Clause &clause) { return clause.name == "capture"; })))
    outline.insertBefore(after, line, directive.spellEnd());
}

Error Metadirective::expand(Directive &directive,
                            ArrayRef<omp::Directive> around) {
  for (const Clause &clause : directive.clauses)
    if (Error error = addVariant(clause, around))
      return error;
  // Nothing may stand between TARGET and TEAMS, not even an IF.
  bool isSettledNow = !around.empty() && around.back() == omp::OMPD_target &&
                      any_of(directives, [](const Directive &variant) {
                        return variant.getLeaves().front() == omp::OMPD_teams;
                      });
  variants.emplace_back();
  SmallVector<const Variant *> choices;
  for (Variant &variant : variants) {
    Expected<bool> isPossible = findTest(variant, isSettledNow);
    if (!isPossible)
      return isPossible.takeError();
    if (*isPossible)
      choices.push_back(&variant);
    if (*isPossible && variant.test.empty())
      break;
  }

  Line after = line;
  if (!directive.isBegin) {
    if (Error error = findCodeEnd().moveInto(after))
      return error;
    outline.insertAfter(after, line, "!");
    ++after;
  } else if (std::optional<Line> last = outline.findEndDirective(line)) {
    after = *last;
  } else {
    return createStringError("BEGIN METADIRECTIVE has no END METADIRECTIVE");
  }
  outline.remove(line);
  outline.remove(after);
  if (choices.size() == 1) {
    enclose(*choices.front(), line, after);
    return Error::success();
  }

  // The code stays where it is for the last choice. A BLOCK around each copy
  // keeps the names of their constructs apart.
  Line code = std::next(line);
  outline.openBlock(code, line, uses + interfaces);
  for (const Variant *choice : drop_end(choices)) {
    outline.insertBefore(code, line,
                         (choice == choices.front() ? "if(" : "else if(") +
                             choice->test + ")then\nblock\ncontinue");
    Line before = std::prev(code);
    outline.insertBefore(code, line, "end block");
    if (Error error = copyCode(code, after, std::prev(code)))
      return error;
    enclose(*choice, before, std::prev(code));
  }
  outline.insertBefore(code, line, "else\nblock\ncontinue");
  enclose(*choices.back(), std::prev(code), after);
  outline.insertBefore(after, line, "end block\nend if\nend block");
  return Error::success();
}

void spruce::openmp::expandMetadirective(Outline &outline, Line line,
                                         Directive &directive,
                                         ArrayRef<omp::Directive> around) {
  if (Error error = Metadirective(outline, line).expand(directive, around))
    outline.refuse(line, toString(std::move(error)));
}
