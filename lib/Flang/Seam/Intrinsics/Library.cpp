//===- Library.cpp - The interfaces of runtime/intrinsics -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builder.h"
#include "llvm/ADT/StringExtras.h"

using namespace Fortran;
using namespace spruce;
using namespace spruce::seam;
using llvm::StringRef;
namespace characteristics = evaluate::characteristics;

namespace {
enum Forms { AsFunction = 1, AsSubroutine = 2, AsEither = 3 };

struct Routine {
  StringRef name;
  /// Each is `keyword:type`, where the type is i, r, c or l, k for INTEGER(8),
  /// a for an integer or a logical, or p for a procedure or an integer. Then
  /// `1` marks a vector, `>` and `&` INTENT(OUT) and (INOUT), and `?` OPTIONAL.
  /// The last is a function's result.
  StringRef arguments;
  Forms forms;
};
} // namespace

/// Flang has the atomic subroutines too, but only for kinds of eight bytes.
static constexpr Routine routines[] = {
    {"access", "name:c mode:c result:i", AsFunction},
    {"alarm", "seconds:i handler:p status:i>?", AsSubroutine},
    {"atomic_add", "atom:i& value:i stat:i>?", AsSubroutine},
    {"atomic_and", "atom:i& value:i stat:i>?", AsSubroutine},
    {"atomic_cas", "atom:a& old:a> compare:a new:a stat:i>?", AsSubroutine},
    {"atomic_define", "atom:a> value:a stat:i>?", AsSubroutine},
    {"atomic_fetch_add", "atom:i& value:i old:i> stat:i>?", AsSubroutine},
    {"atomic_fetch_and", "atom:i& value:i old:i> stat:i>?", AsSubroutine},
    {"atomic_fetch_or", "atom:i& value:i old:i> stat:i>?", AsSubroutine},
    {"atomic_fetch_xor", "atom:i& value:i old:i> stat:i>?", AsSubroutine},
    {"atomic_or", "atom:i& value:i stat:i>?", AsSubroutine},
    {"atomic_ref", "value:a> atom:a stat:i>?", AsSubroutine},
    {"atomic_xor", "atom:i& value:i stat:i>?", AsSubroutine},
    {"backtrace", "", AsSubroutine},
    {"chmod", "name:c mode:c status:i>?", AsEither},
    {"ctime", "time:i result:c>", AsEither},
    {"dtime", "values:r1> time:r>", AsEither},
    {"fdate", "date:c>", AsEither},
    {"fget", "c:c> status:i>?", AsEither},
    {"fgetc", "unit:i c:c> status:i>?", AsEither},
    {"fnum", "unit:i result:i", AsFunction},
    {"fput", "c:c status:i>?", AsEither},
    {"fputc", "unit:i c:c status:i>?", AsEither},
    {"fstat", "unit:i values:i1> status:i>?", AsEither},
    {"gerror", "result:c>", AsSubroutine},
    {"getarg", "pos:i value:c>", AsSubroutine},
    {"getlog", "c:c>", AsSubroutine},
    {"gmtime", "time:i values:i1>", AsSubroutine},
    {"iargc", "result:i", AsFunction},
    {"idate", "values:i1>", AsSubroutine},
    {"ierrno", "result:i", AsFunction},
    {"isatty", "unit:i result:l", AsFunction},
    {"itime", "values:i1>", AsSubroutine},
    {"kill", "pid:i sig:i status:i>?", AsEither},
    {"link", "path1:c path2:c status:i>?", AsEither},
    {"lstat", "name:c values:i1> status:i>?", AsEither},
    {"ltime", "time:i values:i1>", AsSubroutine},
    {"mclock", "result:i", AsFunction},
    {"mclock8", "result:k", AsFunction},
    {"split", "string:c set:c pos:i& back:l?", AsSubroutine},
    {"srand", "seed:i", AsSubroutine},
    {"stat", "name:c values:i1> status:i>?", AsEither},
    {"symlnk", "path1:c path2:c status:i>?", AsEither},
    {"time8", "result:k", AsFunction},
    {"ttynam", "unit:i name:c>", AsEither},
    {"umask", "mask:i old:i>?", AsEither}};

static const Routine *findRoutine(StringRef name, bool isSubroutine) {
  for (const Routine &routine : routines)
    if (routine.name == name &&
        routine.forms & (isSubroutine ? AsSubroutine : AsFunction))
      return &routine;
  return nullptr;
}

bool seam::isLibraryProcedure(StringRef name, bool isSubroutine) {
  return findRoutine(name, isSubroutine);
}

characteristics::Procedure
seam::deduceInterface(const ActualArguments &arguments,
                      FoldingContext &context) {
  characteristics::Procedure interface;
  for (auto [index, actual] : llvm::enumerate(arguments)) {
    std::string name = "a" + std::to_string(index + 1);
    auto dummy = actual ? characteristics::DummyArgument::FromActual(
                              std::string(name), *actual, context,
                              /*forImplicitInterface=*/false)
                        : std::nullopt;
    if (!dummy) {
      dummy.emplace(std::move(name),
                    characteristics::DummyDataObject(
                        evaluate::SubscriptInteger::GetType()));
      dummy->SetOptional();
    }
    if (std::holds_alternative<characteristics::DummyDataObject>(dummy->u))
      dummy->SetIntent(common::Intent::In);
    interface.dummyArguments.push_back(std::move(*dummy));
  }
  return interface;
}

static evaluate::SpecificCall
makeCall(StringRef name, ActualArguments arguments, FoldingContext &context,
         std::optional<evaluate::DynamicType> result) {
  characteristics::Procedure interface = deduceInterface(arguments, context);
  if (result)
    interface.functionResult.emplace(*result);
  else
    interface.attrs.set(characteristics::Procedure::Attr::Subroutine);
  if (name == "split" || name == "get_cobound")
    interface.attrs.set(characteristics::Procedure::Attr::Pure);
  return {{(libraryPrefix + name).str(), std::move(interface)},
          std::move(arguments)};
}

evaluate::SpecificCall
seam::makeLibraryCall(StringRef name, llvm::ArrayRef<MaybeExpr> arguments,
                      FoldingContext &context,
                      std::optional<evaluate::DynamicType> result) {
  ActualArguments actuals(arguments.size());
  for (auto [actual, argument] : llvm::zip(actuals, arguments))
    if (argument)
      actual.emplace(SomeExpr(*argument));
  return makeCall(name, std::move(actuals), context, result);
}

static common::TypeCategory getCategory(StringRef type) {
  using common::TypeCategory;
  return type[0] == 'r'   ? TypeCategory::Real
         : type[0] == 'c' ? TypeCategory::Character
         : type[0] == 'l' ? TypeCategory::Logical
                          : TypeCategory::Integer;
}

static bool fits(const evaluate::ActualArgument &actual, StringRef type) {
  if (type[0] == 'p' && actual.UnwrapExpr() &&
      evaluate::IsProcedure(*actual.UnwrapExpr()))
    return true;
  if (type[0] == 'a')
    return fits(actual, "i") || fits(actual, "l");
  return actual.GetType() &&
         actual.GetType()->category() == getCategory(type) &&
         actual.Rank() == type.contains('1');
}

static evaluate::DynamicType getResultType(StringRef type,
                                           FoldingContext &context) {
  // Room for a date or a terminal's name, which is then trimmed.
  if (type[0] == 'c')
    return {/*charKind=*/1, /*len=*/256};
  return {getCategory(type), type[0] == 'k' ? 8
                                            : context.defaults().GetDefaultKind(
                                                  getCategory(type))};
}

Match seam::probeLibrary(StringRef name, bool isSubroutine,
                         ActualArguments &arguments, FoldingContext &context) {
  llvm::SmallVector<StringRef> dummies;
  findRoutine(name, isSubroutine)
      ->arguments.split(dummies, ' ', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  std::optional<evaluate::DynamicType> result;
  if (!isSubroutine)
    result = getResultType(dummies.pop_back_val().split(':').second, context);

  std::vector<std::string> names;
  for (StringRef dummy : dummies)
    names.push_back(dummy.split(':').first.str());
  auto keywords = llvm::map_to_vector(names, std::mem_fn(&std::string::c_str));
  keywords.push_back(nullptr);
  if (!evaluate::CheckAndRearrangeArguments(
          arguments, context.messages(), keywords.data(),
          !dummies.empty() && dummies.back().ends_with("?")))
    return std::nullopt;
  for (auto [actual, dummy] : llvm::zip(arguments, dummies))
    if (auto [keyword, type] = dummy.split(':');
        actual && !fits(*actual, type)) {
      context.messages().Say(
          "The argument '%s=' of the intrinsic '%s' has the wrong type or rank; declare a procedure of your own EXTERNAL"_err_en_US,
          keyword.str(), name.str());
      return std::nullopt;
    }

  evaluate::SpecificCall call =
      makeCall(name, std::move(arguments), context, result);
  for (auto [dummy, keyword, text] :
       llvm::zip(call.specificIntrinsic.characteristics.value().dummyArguments,
                 names, dummies)) {
    dummy.name = keyword;
    if (text.ends_with("?"))
      dummy.SetOptional();
    if (text.contains('>') || text.contains('&'))
      dummy.SetIntent(text.contains('&') ? common::Intent::InOut
                                         : common::Intent::Out);
  }
  if (result && result->category() == common::TypeCategory::Character)
    return Builder(context).match("trim",
                                  {Builder::toExpression(std::move(call))});
  return call;
}
