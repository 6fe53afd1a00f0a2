//===- OptionTable.cpp - Every option, once -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The parser, --help, the man page and docs/options.md all read this table.
// After changing it, run `make docs`.
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Options/OptionTable.h"
#include "spruce/Driver/Options/Dependencies.h"

using namespace spruce;
using namespace spruce::actions;

/// Sets a flag, or with the `no-` form clears it.
template <bool Options::*flag>
static void set(OptionUse &use) {
  use.options.*flag = use.isOn;
}

template <std::string Options::*text>
static void setText(OptionUse &use) {
  use.options.*text = use.value.str();
}

template <auto number>
static void setNumber(OptionUse &use) {
  if (use.value.getAsInteger(10, use.options.*number))
    use.expected = "a number";
}

template <bool isOnlyOutput, bool listsSystemFiles>
static void listDependencies(OptionUse &use) {
  use.options.dependencies.isWanted = true;
  use.options.dependencies.isOnlyOutput = isOnlyOutput;
  use.options.dependencies.listsSystemFiles = listsSystemFiles;
  if (isOnlyOutput)
    use.pass("-fsyntax-only");
}

/// For an option whose opposite Flang lacks, or does not let win by its place.
template <bool formThatFlangHas>
static void passIfLast(OptionUse &use) {
  use.isLastToCount = true;
  if (use.isOn == formThatFlangHas)
    use.pass(use.argument);
}

// clang-format off
static constexpr OptionRow dialect[] = {
  {"-f[no-]automatic",
   "With `no-`, save local variables, except in RECURSIVE procedures.", passIfLast<false>},
  {"-f[no-]default-integer-8", "Give default integers and logicals eight bytes.", passIfLast<true>},
  {"-f[no-]default-real-8",
   "Give default reals eight bytes, and DOUBLE PRECISION sixteen. On x86-64 that kind lacks its "
   "run-time functions, so add `-fdefault-double-8`.",
   passIfLast<true>},
  {"-f[no-]default-double-8", "With `-fdefault-real-8`, keep DOUBLE PRECISION at eight bytes.",
   passIfLast<true>},
  {"-fd-lines-as-code, -fd-lines-as-comments",
   "What a fixed-form line is that starts with `D`; a comment by default.", passIfLast<true>},
  {"-f[no-]range-check",
   "With `no-`, say nothing of constants that overflow. An integer literal above HUGE then keeps its "
   "kind and wraps around, unless it is converted to a wider type. Otherwise it gets a wider kind.",
   [](OptionUse &use) {
     use.options.rangeCheck = use.isOn;
     use.options.warnings.push_back({"overflow", use.isOn});
   }},
  {"-f[no-]dec-char-conversions",
   "Let a character literal be assigned to an integer or a real. DATA always allows that, and "
   "PARAMETER never.",
   set<&Options::convertsCharacters>},
};

static constexpr OptionRow optimization[] = {
  {"-O<level>",
   "`0`, the default, to `3`. The array optimizer runs from `1`, which `-O` and `-Og` also mean. "
   "`3` lets SUM and its kin accumulate in lanes, and calls vector math functions. `-Os` and `-Oz` "
   "are `-O2` tuned for size. `-Ofast` is `-O3 -ffast-math`.",
   selectLevel},
  {"-f[no-]ordered-reductions", "Keep source order in SUM and its kin at `-O3`.",
   set<&Options::orderedReductions>},
  {"-f[no-]external-blas", "Send large matrix products to the BLAS that is linked.",
   set<&Options::externalBlas>},
  {"-f[no-]save-procedures",
   "Save summaries and small bodies in module files, for other files to inline. On by default, from "
   "`-O1`. Use `no-` for a shared library that is to be replaced under its users.",
   set<&Options::savesProcedures>},
  {"-f[no-]import-procedures", "Use what module files have saved. On by default, from `-O1`.",
   set<&Options::importsProcedures>},
  {"-f[no-]optimize-transfers",
   "Spare the copies to and from a device that no program could tell. On by default.",
   set<&Options::optimizeTransfers>},
  {"-fveclib=none", "Call no vector math library at `-O3`.",
   [](OptionUse &use) {
     use.options.vectorMath = false;
     use.pass("-fveclib=NoLibrary");
   }},
  {"-f[no-]protect-parens",
   "Keep parentheses even under `-ffast-math`. On by default, except at `-Ofast`.",
   [](OptionUse &use) { use.options.protectParentheses = use.isOn; }},
  {"-f[no-]finite-math-only", "Assume that no value is a NaN or an infinity.",
   [](OptionUse &use) {
     use.pass(use.isOn ? "-fno-honor-nans" : "-fhonor-nans");
     use.pass(use.isOn ? "-fno-honor-infinities" : "-fhonor-infinities");
   }},
  {"-f[no-]unsafe-math-optimizations",
   "Allow reassociation and reciprocals, and ignore the sign of zero.",
   [](OptionUse &use) {
     use.pass(use.isOn ? "-fassociative-math" : "-fno-associative-math");
     use.pass(use.isOn ? "-freciprocal-math" : "-fno-reciprocal-math");
     use.pass(use.isOn ? "-fno-signed-zeros" : "-fsigned-zeros");
   }},
  {"-f[no-]cx-limited-range", "Divide complex numbers without guarding against overflow.",
   [](OptionUse &use) {
     use.pass(use.isOn ? "-fcomplex-arithmetic=basic" : "-fcomplex-arithmetic=improved");
   }},
  {"-f[no-]cx-fortran-rules", "Divide complex numbers inline, by Smith's method, which is the default; or by C's rules for infinities.",
   [](OptionUse &use) {
     use.pass(use.isOn ? "-fcomplex-arithmetic=improved" : "-fcomplex-arithmetic=full");
   }},
  {"-funroll-all-loops", "The same as `-funroll-loops`.",
   [](OptionUse &use) { use.pass("-funroll-loops"); }},
  {"-m<feature>", "Turn an x86 feature on, as in `-mavx2` and `-mfma`, or off, as in `-mno-avx`.",
   selectX86Feature},
  {"-mprefer-vector-width=<bits>", "The widest vectors that loops should use.",
   [](OptionUse &use) {
     use.pass("-Xflang");
     use.pass("-mprefer-vector-width=" + use.value);
   }},
  {"-fopt-info<kind>",
   "Print remarks on optimization. The kind may hold `-vec`, `-loop`, `-inline` or `-optall`, and "
   "`-optimized`, `-missed`, `-note` or `-all`.",
   selectRemarks},
  {"-fspruce-array-plan=<plan>", "", setText<&Options::arrayPlan>},
  {"-fspruce-verify-phases", "", set<&Options::verifyPhases>},
};

static constexpr OptionRow checks[] = {
  {"-fcheck=<list>",
   "`bounds`: subscripts, sections, substrings and shapes. `pointer`: unallocated and disassociated "
   "variables. `do`: a zero step, and a changed DO variable. `array-temps`: a note of each copied "
   "argument. `all`: these four. A `no-` prefix turns one off. `mem` is always on, `recursion` is "
   "not needed since every procedure may recur, and `bits` checks nothing.",
   selectChecks},
  {"-f[no-]bounds-check", "The same as `-fcheck=bounds`.", set<&Options::checkBounds>},
  {"-f[no-]check-array-temporaries", "The same as `-fcheck=array-temps`.",
   set<&Options::checkTemporaries>},
  {"-f[no-]backtrace",
   "Print the calls that led to a fatal signal or a failed check. It is on by default, and counts "
   "where the main program is compiled.",
   set<&Options::backtrace>},
  {"-ffpe-trap=<list>",
   "Stop at `invalid`, `zero`, `overflow`, `underflow`, `inexact` or, on x86-64, `denormal`. The main "
   "program turns the traps on. Give it for every file: it keeps the optimizer from computing what "
   "the program does not ask for, at the cost of some vector loops.",
   selectTraps},
  {"-ffpe-summary=<list>",
   "The exceptions that a STOP in this file reports: those of `-ffpe-trap`, `all` or `none`.",
   selectSummary},
  {"-f[no-]init-local-zero", "Start local variables as zero, false or null bytes. "
   "It overrides the next four options if it follows them.",
   initializeAll},
  {"-finit-integer=<n>", "Start local integers as `n`.", initializeInteger},
  {"-finit-real=<value>",
   "Start local reals and complex numbers as `zero`, `inf`, `-inf`, `nan` or `snan`.",
   initializeReal},
  {"-finit-logical=<value>", "Start local logicals as `true` or `false`.", initializeLogical},
  {"-finit-character=<n>", "Fill local strings with the ASCII code `n`.", initializeCharacter},
  {"-f[no-]init-derived",
   "Apply the other `-finit-` options to components too. Those that none covers start as zero.",
   set<&Options::initDerived>},
  {"-fmax-stack-var-size=<bytes>",
   "Keep larger local variables and function results off the stack; 65536 by default. They go to "
   "the heap, not to static memory, so recursion and threads stay safe.",
   setNumber<&Options::maxStackVariable>},
};

static constexpr OptionRow messages[] = {
  {"-W<name>",
   "Turn a warning on, or with `-Wno-` off. The name is one below, or one that a message of the "
   "front end gives in brackets.",
   selectWarning},
  {"-Werror=<name>, -Wno-error=<name>", "Make one warning an error, or not."},
  {"-W[no-]error", "Make all warnings errors.", set<&Options::warningsAreErrors>},
  {"-Wall",
   "Warn also of unused and undefined variables, suspicious pointers and arguments, and lost "
   "precision in constants."},
  {"-Wextra", "Warn also of usage that other compilers may not accept."},
  {"-Wunused, -Wunused-variable, -Wuninitialized, -Wreturn-type, -Wsurprising, -Wunderflow, "
   "-Woverflow, -Wargument-mismatch, -Wexternal-argument-mismatch, -Wc-binding-type, -Walign-commons",
   "Select the front end's warnings of the same purpose."},
  {"-Wpedantic", "The same as `-pedantic`."},
  {"-Warray-temporaries", "Warn of each array temporary, with its reason."},
  {"-Wrealloc-lhs, -Wrealloc-lhs-all",
   "Warn of each assignment that may reallocate an array of intrinsic type, or any variable."},
  {"-fmax-errors=<n>", "Print at most `n` of the errors that semantic analysis finds.",
   setNumber<&Options::maxErrors>},
  {"-std=<standard>",
   "`f95` to `f2023` all warn of extensions to Fortran 2018, the one standard that the front end "
   "checks. `gnu` is the default. `legacy` adds `-fallow-argument-mismatch`.",
   selectStandard},
  {"-pedantic-errors", "The same as `-pedantic -Werror`.",
   [](OptionUse &use) {
     use.options.warningsAreErrors = true;
     use.pass("-pedantic");
   }},
  {"-fallow-argument-mismatch",
   "Keep the warnings about calls that disagree from becoming errors under `-Werror`.",
   [](OptionUse &use) { use.options.errors.push_back({"argument-mismatch", false}); }},
};

static constexpr OptionRow files[] = {
  {"-MD", "Also write a rule for make that lists the includes and modules read and written.",
   listDependencies<false, true>},
  {"-MMD", "The same, without intrinsic modules and files from `-isystem` folders.",
   listDependencies<false, false>},
  {"-M", "Print the rule of `-MD`, and write no object.", listDependencies<true, true>},
  {"-MM", "Print the rule of `-MMD`, and write no object.", listDependencies<true, false>},
  {"-MF <file>", "Write the rule to this file.",
   [](OptionUse &use) { use.options.dependencies.file = use.value.str(); }},
  {"-MT <target>", "Name the rule's target.",
   [](OptionUse &use) { use.options.dependencies.targets.push_back(use.value.str()); }},
  {"-MQ <target>", "The same, quoted for make.",
   [](OptionUse &use) { use.options.dependencies.targets.push_back(quoteForMake(use.value)); }},
  {"-MP", "Add an empty rule for each file read.",
   [](OptionUse &use) { use.options.dependencies.addsPhonyTargets = true; }},
  {"-isystem <folder>, -idirafter <folder>", "Search this folder after those of `-I`.",
   [](OptionUse &use) { use.options.systemFolders.push_back(use.value.str()); }},
  {"-iquote <folder>", "The same as `-I`.", [](OptionUse &use) { use.pass("-I" + use.value); }},
  {"-ffile-prefix-map=<old=new>", "Rename source folders in debug information and run-time messages.",
   [](OptionUse &use) { mapPrefix(use, /*isForDebugInfoOnly=*/false); }},
  {"-fdebug-prefix-map=<old=new>", "Rename them in debug information only.",
   [](OptionUse &use) { mapPrefix(use, /*isForDebugInfoOnly=*/true); }},
  {"--help, -help", "Print this reference. `--help-hidden` lists the options of Flang's that also work.",
   [](OptionUse &use) { use.options.query = "text"; }},
  {"--help=<format>", "",  setText<&Options::query>},
  {"-print-search-dirs, --print-search-dirs", "Print the folders of the run-time libraries.",
   [](OptionUse &use) { use.options.query = "search-dirs"; }},
  {"-dumpfullversion", "The same as `-dumpversion`, which gives the front end's version.",
   [](OptionUse &use) { use.pass("-dumpversion"); }},
  {"-fspruce-output=<file>", "", setText<&Options::output>},
};

static constexpr OptionRow objects[] = {
  {"-ggdb, -ggdb2, -ggdb3, -g3", "The same as `-g`.", [](OptionUse &use) { use.pass("-g"); }},
  {"-ggdb1", "The same as `-g1`: line numbers only.", [](OptionUse &use) { use.pass("-g1"); }},
  {"-f[no-]function-sections", "Put each procedure in a section of its own.",
   set<&Options::functionSections>},
  {"-f[no-]data-sections", "Put each variable in a section of its own.", set<&Options::dataSections>},
  {"-fvisibility=<kind>", "Make definitions `default`, `hidden`, `internal` or `protected`.",
   selectVisibility},
  {"-f[no-]stack-protector<kind>", "Guard stack frames. The kind is empty, `-strong` or `-all`.",
   protectStack},
  {"-f[no-]stack-clash-protection", "Touch each page of a large stack frame.",
   set<&Options::probeStack>},
  {"-fcf-protection<kind>",
   "Mark code for x86 control-flow enforcement. The kind is empty, `=full`, `=branch`, `=return` or "
   "`=none`.",
   protectControlFlow},
  {"-static-libgfortran", "Link the Fortran runtime statically.",
   [](OptionUse &use) { use.pass("-static-libflangrt"); }},
  {"-s", "Strip the program.", [](OptionUse &use) { use.pass("-Wl,-s"); }},
};

static constexpr OptionRow borrowed[] = {
  {"-c, -S, -E, -fsyntax-only, -o <file>", "Choose what to write, and where."},
  {"-I <folder>, -J <folder>", "Search for includes and modules; write modules."},
  {"-cpp, -nocpp, -D <macro>, -U <macro>", "Control the preprocessor."},
  {"-ffree-form, -ffixed-form, -ffixed-line-length-<n>", "Choose the source form."},
  {"-fimplicit-none, -fno-underscoring, -fno-realloc-lhs, -fconvert=<order>, -fwrapv, -funsigned, "
   "-frepack-arrays, -fstack-arrays, -pedantic, -w",
   "As in gfortran."},
  {"-fbackslash", "As in gfortran, and a backslash also escapes a quote."},
  {"-march=<cpu>, -mtune=<cpu>, -mcmodel=<model>, --target=<triple>", "Choose the processor."},
  {"-ffast-math, -ffp-contract=<mode>, -funroll-loops, -flto", "Allow more optimization."},
  {"-fopenmp, -fopenmp-simd, -fopenmp-targets=<triples>", "Turn on OpenMP, and offloading."},
  {"--offload-arch=<gpu>", "Offload to a GPU, such as `sm_90`."},
  {"-fdo-concurrent-to-openmp=<place>", "Run DO CONCURRENT on the `host`'s threads, or the `device`."},
  {"-Rpass=<regex>", "Print the remarks of some passes, such as `spruce-array`."},
  {"-fsave-optimization-record", "Write Spruce's and LLVM's remarks to a file for opt-viewer."},
  {"-g, -fPIC, -shared, -static, -pthread, -L <folder>, -l <library>, -Wl,<options>", "As in gfortran."},
};

static constexpr OptionRow alreadySo[] = {
  {"-ffree-line-length-<n>", "Free-form lines may have any length.", limitFreeFormLines},
  {"-frecursive", "Every procedure may recur."},
  {"-fcray-pointer, -fdollar-ok, -fallow-invalid-boz, -fmax-identifier-length=<n>",
   "The front end accepts these extensions."},
  {"-fdec-structure", "STRUCTURE and RECORD are accepted. UNION and MAP are an error."},
  {"-fall-intrinsics, -fdec-math",
   "Every intrinsic that Spruce has is available, SIND and its kin among them. Many of gfortran's "
   "own, such as COTAN and DSIND, are missing, and fail to link."},
  {"-fmax-array-constructor=<n>", "Constructors have no such limit."},
  {"-frecord-marker=4", "Record markers have four bytes."},
  {"-fno-second-underscore, -fno-f2c", "External names get one underscore, and results follow C."},
  {"-falign-commons, -fsign-zero, -fpad-source, -fwhole-file", "These are the defaults."},
  {"-fcoarray=none, -fcoarray=single",
   "A program without coarrays needs nothing; one with them is refused."},
  {"-fno-math-errno, -fno-trapping-math, -fno-rounding-math, -fno-signaling-nans",
   "The optimizer assumes these, except under `-ffpe-trap` and where the IEEE modules are used."},
  {"-fexceptions, -funwind-tables, -fasynchronous-unwind-tables", "Code has unwind tables."},
  {"-static-libquadmath, -lgfortran, -lquadmath", "Programs use neither library."},
  {"-pipe", "No assembly file is written."},
};

static constexpr OptionRow tuning[] = {
  {"-f[no-]frontend-optimize, -f[no-]frontend-loop-interchange, "
   "-f[no-]aggressive-function-elimination, -f[no-]inline-arg-packing, "
   "-f[no-]inline-intrinsics<list>, -finline-matmul-limit=<n>, -fblas-matmul-limit=<n>, "
   "-f[no-]tail-call-workaround<n>",
   "Passes of gfortran's front end."},
  {"-f[no-]inline, -f[no-]inline-functions, -finline-limit=<n>, -f[no-]ipa-<pass>, "
   "-f[no-]tree-loop-<pass>, -f[no-]tree-pre, -f[no-]tree-vrp, -f[no-]graphite<pass>, "
   "-f[no-]loop-nest-optimize, -f[no-]loop-block, -f[no-]peel-loops, -f[no-]unswitch-loops, "
   "-f[no-]prefetch-loop-arrays, -f[no-]schedule-insns<n>, -f[no-]expensive-optimizations, "
   "-f[no-]gcse<pass>, -f[no-]align-functions<n>, -f[no-]align-loops<n>, -f[no-]plt, "
   "-f[no-]semantic-interposition, -fstrict-aliasing, -fvect-cost-model=<model>, -fwhole-program, "
   "-f[no-]use-linker-plugin, --param <setting>, -mfpmath=sse",
   "Passes and heuristics of GCC's."},
};

static constexpr OptionRow absentWarnings[] = {
  {"-Waliasing, -Wampersand, -Warray-bounds, -Wcharacter-truncation, -Wcompare-reals, -Wconversion, "
   "-Wconversion-extra, -Wdate-time, -Wdeprecated-openmp, -Wdo-subscript, -Wfrontend-loop-interchange, "
   "-Wfunction-elimination, -Wimplicit-interface, -Wimplicit-procedure, -Winteger-division, "
   "-Wintrinsic-shadow, -Wintrinsics-std, -Wline-truncation, -Wmaybe-uninitialized, "
   "-Wmissing-include-dirs, -Wopenmp, -Wopenmp-simd, -Woverwrite-recursive, -Wreal-q-constant, "
   "-Wshadow, -Wtabs, -Wtarget-lifetime, -Wundefined-do-loop, -Wunreachable-code, "
   "-Wunused-but-set-variable, -Wunused-dummy-argument, -Wunused-function, -Wunused-label, "
   "-Wunused-parameter, -Wunused-value, -Wuse-without-only, -Wzerotrip",
   "Also after `-Werror=`. Any name may follow `-Wno-`."},
  {"-Wattributes, -Wcast-align, -Wformat, -Wformat-security, -Wignored-optimization-argument, "
   "-Wimplicit-function-declaration, -Wmissing-declarations, -Wmissing-prototypes, -Wpointer-arith, "
   "-Wstrict-prototypes, -Wundef, -Wunknown-warning-option, -Wunused-command-line-argument, "
   "-Wwrite-strings",
   "Warnings for C, which build systems pass to every compiler."},
};

static constexpr OptionRow refused[] = {
  {"-fdec, -fdec-<extension>", "Not all of the DEC extensions are there."},
  {"-freal-<kinds>, -finteger-4-integer-8, -fdefault-real-10, -fdefault-real-16",
   "Kinds cannot be changed in this way."},
  {"-ff2c, -fsecond-underscore, -fpack-derived, -fshort-enums, -fno-align-commons, -fexternal-blas64",
   "These change the binary interface."},
  {"-frecord-marker=<bytes>, -fmax-subrecord-length=<bytes>, -fno-sign-zero",
   "The runtime has one format for files."},
  {"-fcoarray=<library>", "The front end cannot compile coarrays."},
  {"-fmodule-private, -fallow-leading-underscore, -fno-pad-source",
   "The front end has no such dialect."},
  {"-ftrapv, -ftrapping-math, -frounding-math, -fsignaling-nans",
   "The optimizer has no such mode, but see `-ffpe-trap`."},
};

static constexpr OptionSection sections[] = {
  {"Dialect", "", dialect},
  {"Optimization", "", optimization},
  {"Run-time checks", "", checks},
  {"Warnings and errors", "", messages},
  {"Files and information", "", files},
  {"Objects and linking", "", objects},
  {"Read by Flang's driver", "These are the common ones.", borrowed, OptionSection::Borrowed},
  {"No effect: Spruce already behaves so", "", alreadySo},
  {"No effect: tuning of gfortran's optimizer", "", tuning},
  {"No effect: warnings that Spruce lacks", "", absentWarnings},
  {"Refused", "These would change what a program means, and are not implemented. Each is an error, "
   "as an unknown option is, unless a later option takes it back.", refused, OptionSection::Refused},
};
// clang-format on

llvm::ArrayRef<OptionSection> spruce::getOptionTable() { return sections; }
