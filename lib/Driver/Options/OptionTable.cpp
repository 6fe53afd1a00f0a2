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
#include "spruce/Driver/Options/Dialect.h"
#include "spruce/Driver/Options/Parallelism.h"
#include "spruce/Driver/Options/Warnings.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace spruce;
using namespace spruce::actions;

/// Sets a flag, or with the `no-` form clears it.
template <bool Options::*flag>
static void set(OptionUse &use) {
  use.options.*flag = use.isOn;
}

template <bool Dialect::*flag>
static void set(OptionUse &use) {
  getDialect().*flag = use.isOn;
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
   "Give default reals eight bytes, and DOUBLE PRECISION sixteen.",
   passIfLast<true>},
  {"-fdefault-real-10, -fdefault-real-16",
   "Give default reals that kind, and DOUBLE PRECISION the kind 16.",
   [](OptionUse &use) { getDialect().defaultReal = use.argument.ends_with("10") ? 10 : 16; }},
  {"-f[no-]default-double-8", "With those options, keep DOUBLE PRECISION at eight bytes.",
   set<&Dialect::keepsDouble>},
  {"-freal-4-real-<kind>, -freal-8-real-<kind>, -finteger-4-integer-<kind>",
   "Replace one kind by another, in declarations and in literals.", promoteKind},
  {"-std=<standard>",
   "`f95`, `f2003`, `f2008`, `f2018` and `f2023` refuse later features and common extensions, and "
   "leave their intrinsics' names to the program. `gnu` is the default. `legacy` adds "
   "`-fallow-argument-mismatch`.",
   selectStandard},
  {"-f[no-]all-intrinsics", "Keep every intrinsic under `-std=`.", set<&Dialect::hasAllIntrinsics>},
  {"-ffree-line-length-<n>",
   "Refuse free-form code past this column. By default there is no limit, or 132 under `-std=` up "
   "to `f2018`.",
   limitFreeFormLines},
  {"-x <language>", "Also `f77` and `f77-cpp-input`, for fixed form.", selectLanguage},
  {"-fpreprocessed", "The same as `-nocpp`.",
   [](OptionUse &use) { use.pass("-nocpp"); }},
  {"-f[no-]module-private", "Make PRIVATE the default of each module.", set<&Dialect::isModulePrivate>},
  {"-f[no-]sign-zero", "With `no-`, SIGN and formatted output take a negative zero for zero.",
   set<&Dialect::signsZero>},
  {"-f[no-]align-commons",
   "With `no-`, a COMMON block that would need padding is an error. Others need nothing.",
   set<&Dialect::alignsCommons>},
  {"-frecord-marker=<bytes>",
   "Give unformatted records markers of `4` or `8` bytes. It counts where the main program is compiled.",
   selectRecordMarker},
  {"-fmax-subrecord-length=<bytes>", "Split longer unformatted records. It counts there too.",
   setNumber<&Options::subrecordBytes>},
  {"-fd-lines-as-code, -fd-lines-as-comments",
   "What a fixed-form line is that starts with `D`; a comment by default.", passIfLast<true>},
  {"-f[no-]range-check",
   "With `no-`, say nothing of constants that overflow. An integer literal above HUGE then keeps its "
   "kind and wraps around, unless it is converted to a wider type. Otherwise it gets a wider kind.",
   [](OptionUse &use) {
     getDialect().rangeCheck = use.isOn;
     getWarnings().add("overflow", use.isOn);
   }},
  {"-f[no-]dec",
   "Turn on the five options below. Also allow logical operators on integers, assignment between "
   "integers and logicals, TYPE for PRINT, and READONLY and SHARED in OPEN.",
   selectDEC},
  {"-f[no-]dec-char-conversions",
   "Let a character literal be assigned to a number or a logical, or be its initial value. DATA "
   "always allows that.",
   set<&Dialect::convertsCharacters>},
  {"-f[no-]dec-static", "Allow STATIC and AUTOMATIC even under `-std=`.", set<&Dialect::hasStatic>},
  {"-f[no-]dec-include", "Let an INCLUDE line be continued.", set<&Dialect::continuesInclude>},
  {"-f[no-]dec-intrinsic-ints", "Add the integer intrinsics with B, I, J and K, such as JIAND.",
   set<&Dialect::hasIntegerNames>},
  {"-f[no-]dec-format-defaults", "Give I, F and G a default width.", set<&Dialect::hasDefaultWidths>},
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
  {"-f[no-]parallel, -fparallel=<place>",
   "Run large array statements and independent loops on `threads`, which is the default, or on the "
   "`device`. Without a level, this implies `-O2`.",
   selectParallelism},
  {"-ftree-parallelize-loops=<n>", "From `-O1`, as `-fparallel`, on this many threads.",
   selectThreadCount},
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
  {"-f[no-]trapping-math", "Keep every floating-point exception, as under `-ffpe-trap`.",
   set<&Options::trappingMath>},
  {"-f[no-]rounding-math", "The same, which also respects the rounding mode.", set<&Options::roundingMath>},
  {"-f[no-]signaling-nans", "The same.", set<&Options::signalingNaNs>},
  {"-flto=<jobs>", "`auto`, `jobserver` or a number: the same as `-flto`.",
   [](OptionUse &use) {
     use.isDeclined = use.value == "thin" || use.value == "full";
     use.pass("-flto");
   }},
  {"-mcpu=native", "On x86, the same as `-mtune=native`.",
   [](OptionUse &use) {
     use.isDeclined = !llvm::Triple(llvm::sys::getProcessTriple()).isX86();
     use.pass("-mtune=native");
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
   "`-optimized`, `-missed`, `-note` or `-all`, and end in `=` and a file for them.",
   selectRemarks},
  {"-fspruce-array-plan=<plan>", "", setText<&Options::arrayPlan>},
  {"-fspruce-parallel-work=<n>", "", [](OptionUse &use) {
     if (use.value.getAsInteger(10, getParallelism().leastWork))
       use.expected = "a number";
   }},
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
  {"-f[no-]trapv", "Stop when an integer sum, difference or product overflows.",
   set<&Options::trapsOverflow>},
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

static constexpr OptionRow instruments[] = {
  {"-f[no-]sanitize=<list>",
   "`address`, `thread` and `leak` use LLVM's sanitizers. `undefined` is `signed-integer-overflow` "
   "and `integer-divide-by-zero`. `bounds` is `-fcheck=bounds`, and `null` is `-fcheck=pointer`.",
   selectSanitizers},
  {"-f[no-]sanitize-recover<list>", "With `no-`, stop at an overflow.",
   [](OptionUse &use) { use.options.sanitize.recovers = use.isOn; }},
  {"--coverage, -coverage", "The same as the next two together.",
   [](OptionUse &use) { use.options.countsArcs = use.options.writesNotes = true; }},
  {"-f[no-]profile-arcs", "Count the branches taken, in a `.gcda` file.", set<&Options::countsArcs>},
  {"-f[no-]test-coverage", "Write the `.gcno` file that relates those counts to lines.",
   set<&Options::writesNotes>},
  {"-fprofile-generate, -fprofile-generate=<folder>",
   "Have the program write a profile, by default to the folder that it was compiled in.",
   [](OptionUse &use) { use.options.profileToWrite = use.value.str(); }},
  {"-fprofile-use, -fprofile-use=<path>",
   "Optimize by the profiles in a folder, by default the current one, or by a file that "
   "`llvm-profdata` has merged.",
   [](OptionUse &use) { use.options.profileToUse = use.value.str(); }},
  {"-pg", "Have the program write `gmon.out` for gprof.",
   [](OptionUse &use) {
     use.options.countsCalls = true;
     use.pass("-fno-omit-frame-pointer");
   }},
  {"-f[no-]stack-usage", "Write the size of each stack frame to a `.su` file.", set<&Options::reportsStack>},
};

static constexpr OptionRow messages[] = {
  {"-W<name>",
   "Turn a warning on, or with `-Wno-` off. The name is one below, or one that a message of the "
   "front end gives in brackets.",
   selectWarning},
  {"-Werror=<name>, -Wno-error=<name>", "Make one warning an error, or not."},
  {"-W[no-]error", "Make all warnings errors.",
   [](OptionUse &use) { getWarnings().areAllErrors = use.isOn; }},
  {"-Wall, -Wextra, -Wunused", "Groups of the warnings below, as in gfortran."},
  {"-Wuninitialized, -Wmaybe-uninitialized",
   "A local variable is read where it has no value, or has one only if an IF was taken. In `-Wall`."},
  {"-Wunused-variable, -Wunused-dummy-argument, -Wunused-function, -Wunused-label",
   "Nothing refers to it. In `-Wunused` and `-Wall`."},
  {"-Wunused-parameter", "The same for a named constant. In `-Wextra`."},
  {"-Wconversion", "An assignment may change a value. In `-Wall`."},
  {"-Wconversion-extra", "Any other implicit conversion between numbers."},
  {"-Wcharacter-truncation", "A string is assigned to a shorter one. In `-Wall`."},
  {"-Winteger-division", "A division of constants has a remainder. In `-Wall`."},
  {"-Wcompare-reals", "Reals are compared by `==` or `/=`. In `-Wextra`."},
  {"-Warray-bounds", "A subscript is known to be out of bounds. In `-Wall`."},
  {"-Wdo-subscript", "It is so on the first or last trip of a loop. In `-Wextra`."},
  {"-Wzerotrip, -Wundefined-do-loop", "A loop never runs, or its variable overflows. In `-Wall`."},
  {"-Waliasing", "One variable is passed as both INTENT(IN) and INTENT(OUT). In `-Wall`."},
  {"-Wtarget-lifetime", "A pointer may outlive its target. In `-Wall`."},
  {"-Wimplicit-interface", "A procedure is called without an explicit interface."},
  {"-Wimplicit-procedure", "The same, if it is not even declared EXTERNAL."},
  {"-Wintrinsic-shadow", "A procedure has the name of an intrinsic. In `-Wall`."},
  {"-Wintrinsics-std", "`-std=` makes an intrinsic's name an external one. In `-Wall`."},
  {"-Wuse-without-only", "A USE statement lacks ONLY."},
  {"-Wline-truncation, -Wampersand, -Wtabs, -Wreal-q-constant",
   "Code lies past the last fixed-form column, a string goes on without `&`, a line has a tab, or "
   "an exponent is written with `q`. In `-Wall`."},
  {"-Wdate-time", "`__DATE__` or `__TIME__` makes a build differ each time."},
  {"-Wmissing-include-dirs, -Woverwrite-recursive, -Wopenmp",
   "An `-I` folder is missing, `-fno-automatic` overrides `-frecursive`, or an OpenMP clause has "
   "a count below one. On by default."},
  {"-Wreturn-type, -Wsurprising, -Wunderflow, -Woverflow, -Wargument-mismatch, "
   "-Wexternal-argument-mismatch, -Wc-binding-type, -Walign-commons",
   "Select the front end's warnings of the same purpose."},
  {"-Wpedantic", "The same as `-pedantic`."},
  {"-Warray-temporaries", "Warn of each array temporary, with its reason."},
  {"-Wrealloc-lhs, -Wrealloc-lhs-all",
   "Warn of each assignment that may reallocate an array of intrinsic type, or any variable."},
  {"-fmax-errors=<n>", "Print at most `n` of the errors that semantic analysis finds.",
   [](OptionUse &use) {
     if (use.value.getAsInteger(10, getWarnings().maxErrors))
       use.expected = "a number";
   }},
  {"-pedantic-errors", "The same as `-pedantic -Werror`.",
   [](OptionUse &use) {
     getWarnings().areAllErrors = true;
     use.pass("-pedantic");
   }},
  {"-fallow-argument-mismatch",
   "Keep the warnings about calls that disagree from becoming errors under `-Werror`.",
   [](OptionUse &) { getWarnings().errors.push_back({"argument-mismatch", false}); }},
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
  {"-Wp,<options>, -Xpreprocessor <option>", "Take `-D`, `-U` and `-I`.", passToPreprocessor},
  {"-ffile-prefix-map=<old=new>", "Rename source folders in debug information and run-time messages.",
   [](OptionUse &use) { mapPrefix(use, /*isForDebugInfoOnly=*/false); }},
  {"-fdebug-prefix-map=<old=new>", "Rename them in debug information only.",
   [](OptionUse &use) { mapPrefix(use, /*isForDebugInfoOnly=*/true); }},
  {"--help, -help", "Print this reference. `--help-hidden` lists the options of Flang's that also work.",
   [](OptionUse &use) { use.options.query = "text"; }},
  {"--help=<format>", "",  setText<&Options::query>},
  {"-print-search-dirs, --print-search-dirs", "Print the folders of the run-time libraries.",
   [](OptionUse &use) { use.options.query = "search-dirs"; }},
  {"-print-file-name=<file>, -print-prog-name=<program>, -print-libgcc-file-name, -print-multiarch, "
   "-print-multi-os-directory, -print-sysroot",
   "Print a file of Spruce's, or else the answer of the GCC whose files are linked.",
   [](OptionUse &use) { use.options.query = use.argument.str(); }},
  {"-dumpfullversion", "The same as `-dumpversion`, which gives the front end's version.",
   [](OptionUse &use) { use.pass("-dumpversion"); }},
  {"-fspruce-output=<file>", "", setText<&Options::output>},
  {"-fspruce-ignore-openmp", "", [](OptionUse &) { getParallelism().ignoresOpenMP = true; }},
  {"-fspruce-links", "", set<&Options::links>},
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
  {"-f[no-]stack-clash-protection, -f[no-]stack-check", "Touch each page of a large stack frame.",
   set<&Options::probeStack>},
  {"-fcf-protection<kind>",
   "Mark code for x86 control-flow enforcement. The kind is empty, `=full`, `=branch`, `=return` or "
   "`=none`.",
   protectControlFlow},
  {"-m[no-]stackrealign", "Align the stack in each procedure.", set<&Options::realignStack>},
  {"-mpc32, -mpc64, -mpc80", "Start the program with that precision for REAL(10).",
   [](OptionUse &use) { use.pass("-l:crtprec" + use.argument.take_back(2) + ".o"); }},
  {"-gz, -gz=zlib", "Compress the debug information of what is linked.",
   [](OptionUse &use) { use.pass("-Wl,--compress-debug-sections=zlib"); }},
  {"-static-libgcc", "Link GCC's support library statically.", set<&Options::hasStaticLibgcc>},
  {"-specs=<file>",
   "Only an empty file, or one of Fedora's for hardening. Programs are position-independent anyway.",
   readSpecs},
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
  {"-fopenacc", "Turn on OpenACC. It takes the same options for devices."},
  {"--offload-arch=<gpu>", "Offload to a GPU, such as `sm_90`."},
  {"-fdo-concurrent-to-openmp=<place>", "Run DO CONCURRENT on the `host`'s threads, or the `device`."},
  {"-Rpass=<regex>", "Print the remarks of some passes, such as `spruce-array`."},
  {"-fsave-optimization-record", "Write Spruce's and LLVM's remarks to a file for opt-viewer."},
  {"-g, -fPIC, -shared, -static, -pthread, -L <folder>, -l <library>, -Wl,<options>", "As in gfortran."},
};

static constexpr OptionRow alreadySo[] = {
  {"-f[no-]recursive", "Every procedure may recur.", set<&Options::isRecursive>},
  {"-fcray-pointer, -fdollar-ok, -fallow-invalid-boz, -fmax-identifier-length=<n>",
   "The front end accepts these extensions."},
  {"-fdec-structure, -fdec-math, -fdec-blank-format-item",
   "STRUCTURE, RECORD, UNION, MAP, COTAN and the functions in degrees are always there."},
  {"-fmax-array-constructor=<n>", "Constructors have no such limit."},
  {"-fno-second-underscore, -fno-f2c", "External names get one underscore, and results follow C."},
  {"-fpad-source, -f[no-]whole-file, -mieee-fp, -malign-double, -f[no-]common, -fdump-core, -gstrict-dwarf",
   "These are the defaults, or change nothing in 64-bit Fortran."},
  {"-fcoarray=none, -fcoarray=single", "Coarrays always work, with one image."},
  {"-fno-strict-aliasing, -fno-aggressive-loop-optimizations",
   "The optimizer tells neither aliases from types nor trip counts from array bounds."},
  {"-traditional, -traditional-cpp, -C, -nostdinc",
   "The preprocessor is made for Fortran, and searches none of C's folders."},
  {"-fmessage-length=0, -f[no-]diagnostics-show-option, -fdiagnostics-plain-output, "
   "-f[no-]diagnostics-show-caret",
   "Messages have one form."},
  {"-foffload=disable, -foffload=-l<library>, -foffload-options=-l<library>",
   "Only `-fopenmp-targets` and `--offload-arch` offload, and they link the math library."},
  {"-f[no-]profile-correction, -fprofile-update=single", "Counts that threads have spoiled do no harm."},
  {"-fexceptions, -funwind-tables, -fasynchronous-unwind-tables", "Code has unwind tables."},
  {"-static-libquadmath, -static-libstdc++, -lgfortran, -lquadmath, -lgcov", "Programs use none of these libraries."},
  {"-pipe, -Wa,--noexecstack", "No assembly file is written.", [](OptionUse &) {}},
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
   "-f[no-]use-linker-plugin, --param <setting>, -mfpmath=sse, "
   "-f[no-]math-errno, -f[no-]optimize-sibling-calls, -f[no-]loop-unroll-and-jam, -f[no-]loop-strip-mine, "
   "-f[no-]loop-parallelize-all, -ftree-vectorizer-verbose=<n>, "
   "-mveclibabi=<library>, -mtls-dialect=<dialect>",
   "Passes and heuristics of GCC's."},
  {"-m[no-]omit-leaf-frame-pointer", "Every procedure keeps a frame pointer under `-fno-omit-frame-pointer`."},
  {"-g[no-]record-gcc-switches, -f[no-]var-tracking<kind>", "Details of debug information."},
};

static constexpr OptionRow absentWarnings[] = {
  {"-Wdeprecated-declarations, -Wdeprecated-openmp, -Wframe-larger-than, -Wfrontend-loop-interchange, "
   "-Wfunction-elimination, -Winline, -Wmissing-profile, -Wnull-dereference, -Wopenmp-simd, -Wpadded, "
   "-Wshadow, -Wstack-usage, -Wstrict-aliasing, -Wstrict-overflow, -Wtrampolines, -Wunreachable-code, "
   "-Wunused-but-set-variable, -Wunused-value",
   "After `-Werror=`, a message says that nothing is checked. Any name may follow `-Wno-`."},
  {"-Wattributes, -Wcast-align, -Wformat, -Wformat-security, -Wignored-optimization-argument, "
   "-Wimplicit-function-declaration, -Wmissing-declarations, -Wmissing-prototypes, -Wpointer-arith, "
   "-Wstrict-prototypes, -Wundef, -Wunknown-warning-option, -Wunused-command-line-argument, "
   "-Wwrite-strings",
   "Warnings for C, which build systems pass to every compiler."},
};

static constexpr OptionRow refused[] = {
  {"-ff2c, -fsecond-underscore, -fpack-derived, -fshort-enums, -fexternal-blas64",
   "These change the binary interface."},
  {"-mfpmath=<unit>", "Arithmetic is never done in the x87's extra precision, except for REAL(10)."},
  {"-fcoarray=<library>", "Coarrays have only one image."},
  {"-fallow-leading-underscore, -fno-pad-source", "The front end has no such dialect."},
  {"-fc-prototypes, -fc-prototypes-external", "Spruce writes no C."},
  {"-Wa,<options>", "There is no separate assembler.", [](OptionUse &) {}},
};

static constexpr OptionSection sections[] = {
  {"Dialect", "", dialect},
  {"Optimization", "", optimization},
  {"Run-time checks", "", checks},
  {"Sanitizers, coverage and profiles", "", instruments},
  {"Warnings and errors", "", messages},
  {"Files and information", "", files},
  {"Objects and linking", "", objects},
  {"Read by Flang's driver", "These are the common ones.", borrowed, OptionSection::Borrowed},
  {"No effect: Spruce already behaves so", "", alreadySo},
  {"No effect: tuning of gfortran's optimizer", "", tuning},
  {"No effect: warnings that Spruce lacks", "", absentWarnings, OptionSection::Absent},
  {"Refused", "These would change what a program means, and are not implemented. Each is an error, "
   "as an unknown option is, unless a later option takes it back.", refused, OptionSection::Refused},
};
// clang-format on

llvm::ArrayRef<OptionSection> spruce::getOptionTable() { return sections; }
