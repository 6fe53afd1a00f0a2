//===- OptionReference.cpp - Print the option table -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Options/OptionTable.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace spruce;

// Meson knows the front end by the last three words.
static constexpr StringLiteral overview =
    "Spruce is an optimizing Fortran compiler. It takes gfortran's options, "
    "and has the front end, modules and runtime of the flang LLVM compiler.";
static constexpr StringLiteral suffixes =
    "Files that end in `.f`, `.for`, `.ftn`, `.f77` or `.fpp` have fixed form, "
    "and those that end in `.f90`, `.f95`, `.f03`, `.f08`, `.f18` or `.f23` "
    "have free form. With a suffix in capitals, or `.fpp`, the predefined "
    "macros and those of `-D` apply.";

namespace {
struct Printer {
  raw_ostream &os;

  virtual ~Printer() = default;
  explicit Printer(raw_ostream &os) : os(os) {}
  virtual void begin() = 0;
  virtual void printParagraph(StringRef text) = 0;
  virtual void beginSection(const OptionSection &section) = 0;
  virtual void printRow(const OptionRow &row) = 0;
  virtual void end() {}
};

struct TextPrinter : Printer {
  using Printer::Printer;

  void wrap(StringRef text, unsigned indent) {
    constexpr size_t width = 80;
    std::string line;
    for (StringRef word : split(text, ' ')) {
      if (!line.empty() && indent + line.size() + word.size() >= width)
        os.indent(indent) << std::exchange(line, "") << '\n';
      if (!line.empty())
        line += ' ';
      copy_if(word, std::back_inserter(line), [](char c) { return c != '`'; });
    }
    os.indent(indent) << line << '\n';
  }
  void begin() override { os << "USAGE: spruce [options] file...\n"; }
  void printParagraph(StringRef text) override {
    os << '\n';
    wrap(text, 0);
  }
  void beginSection(const OptionSection &section) override {
    os << '\n' << section.title.upper() << '\n';
    if (!section.introduction.empty())
      wrap(section.introduction, 0);
  }
  void printRow(const OptionRow &row) override {
    wrap(row.spellings, 2);
    wrap(row.help, 8);
  }
};

struct MarkdownPrinter : Printer {
  using Printer::Printer;

  void begin() override {
    os << "# Options\n\n<!-- `make docs` writes this page from "
          "lib/Driver/Options/OptionTable.cpp. -->\n";
  }
  void printParagraph(StringRef text) override { os << '\n' << text << '\n'; }
  void beginSection(const OptionSection &section) override {
    os << "\n## " << section.title << '\n';
    if (!section.introduction.empty())
      printParagraph(section.introduction);
    os << "\n| Option | Meaning |\n|---|---|\n";
  }
  void printRow(const OptionRow &row) override {
    os << "| `" << join(split(row.spellings, ", "), "`, `") << "` | "
       << row.help << " |\n";
  }
};

struct ManPrinter : Printer {
  using Printer::Printer;

  void printLine(StringRef text) {
    bool isCode = false;
    os << "\\&";
    for (char c : text) {
      if (c == '`')
        os << ((isCode = !isCode) ? "\\fB" : "\\fR");
      else if (c == '-')
        os << "\\-";
      else
        os << c;
    }
    os << '\n';
  }
  void begin() override {
    os << ".TH SPRUCE 1\n.nh\n.ad l\n.SH NAME\nspruce \\- Fortran compiler\n"
          ".SH SYNOPSIS\n\\fBspruce\\fR [\\fIoptions\\fR] \\fIfile\\fR...\n"
          ".SH DESCRIPTION\n";
  }
  void printParagraph(StringRef text) override {
    os << ".PP\n";
    printLine(text);
  }
  void beginSection(const OptionSection &section) override {
    os << ".SH " << section.title.upper() << '\n';
    if (!section.introduction.empty())
      printLine(section.introduction);
  }
  void printRow(const OptionRow &row) override {
    os << ".TP\n";
    printLine("`" + row.spellings.str() + "`");
    printLine(row.help);
  }
  void end() override {
    os << ".SH SEE ALSO\nThe manual in \\fIshare/doc/spruce\\fR, below the "
          "prefix of the installation.\n";
  }
};
} // namespace

static void print(Printer &&printer) {
  printer.begin();
  printer.printParagraph(overview);
  printer.printParagraph(suffixes);
  for (const OptionSection &section : getOptionTable()) {
    printer.beginSection(section);
    for (const OptionRow &row : section.rows)
      if (!row.help.empty())
        printer.printRow(row);
  }
  printer.end();
}

void spruce::printOptionReference(raw_ostream &os, ReferenceFormat format) {
  switch (format) {
  case ReferenceFormat::Text:
    return print(TextPrinter(os));
  case ReferenceFormat::Markdown:
    return print(MarkdownPrinter(os));
  case ReferenceFormat::Man:
    return print(ManPrinter(os));
  }
}
