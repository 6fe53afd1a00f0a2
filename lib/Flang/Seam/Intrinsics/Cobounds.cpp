//===- Cobounds.cpp - Inquiries about images, when there is one -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The one image has each cosubscript at its lower cobound, and that is also the
// upper cobound of the last codimension.
//
//===----------------------------------------------------------------------===//

#include "Builder.h"

using namespace Fortran;
using namespace spruce;
using namespace spruce::seam;
using llvm::StringRef;

/// The whole coarray that `part` lies in.
static std::optional<evaluate::DataRef> findCoarray(const SomeExpr &part) {
  std::optional<evaluate::DataRef> reference = evaluate::ExtractDataRef(
      part, /*intoSubstring=*/true, /*intoComplexPart=*/true);
  while (reference) {
    const Symbol &last = reference->GetLastSymbol().GetUltimate();
    if (const auto *name = last.detailsIf<semantics::AssocEntityDetails>())
      return findCoarray(*name->expr());
    if (const auto *array = std::get_if<evaluate::ArrayRef>(&reference->u)) {
      const evaluate::Component *component = array->base().UnwrapComponent();
      reference = component ? evaluate::DataRef(*component)
                            : evaluate::DataRef(array->GetLastSymbol());
    } else if (const auto *component =
                   std::get_if<evaluate::Component>(&reference->u);
               component && last.Corank() == 0) {
      reference = evaluate::DataRef(component->base());
    } else {
      break;
    }
  }
  return reference;
}

/// The value that `bound` had on entry. It is kept as the bounds of an
/// automatic array of one element, since what it depends on may have changed.
static SomeExpr getEntryValue(Builder &builder, const Symbol &coarray,
                              const semantics::Bound &bound, int index) {
  SomeExpr value = evaluate::AsGenericExpr(common::Clone(*bound.GetExplicit()));
  if (evaluate::IsConstantExpr(value))
    return value;
  auto &scope = const_cast<semantics::Scope &>(coarray.owner());
  // A name must lie in the source. With what follows it there, the coarray's
  // is like no other.
  parser::CharBlock name(coarray.name().begin(),
                         coarray.name().size() + 1 + index);
  auto [entry, isNew] = scope.try_emplace(name, semantics::Attrs(),
                                          semantics::ObjectEntityDetails());
  Symbol &array = *entry->second;
  if (isNew) {
    array.set(Symbol::Flag::CompilerCreated);
    array.SetType(scope.context().MakeLogicalType(1));
    array.get<semantics::ObjectEntityDetails>().shape().push_back(
        semantics::ShapeSpec::MakeExplicit(semantics::Bound(bound),
                                           semantics::Bound(bound)));
  }
  // LBOUND would be folded to the expression again.
  return builder.add(
      evaluate::AsGenericExpr(evaluate::ExtentExpr(evaluate::DescriptorInquiry(
          evaluate::NamedEntity(array),
          evaluate::DescriptorInquiry::Field::LowerBound, 0))),
      builder.integer(0));
}

static llvm::SmallVector<SomeExpr> getCobounds(const evaluate::DataRef &coarray,
                                               bool wantsUpper,
                                               FoldingContext &context) {
  Builder builder(context);
  const Symbol &symbol = coarray.GetLastSymbol().GetUltimate();
  const semantics::ArraySpec &coshape =
      symbol.get<semantics::ObjectEntityDetails>().coshape();
  llvm::SmallVector<SomeExpr> bounds;
  for (auto [dimension, range] : llvm::enumerate(coshape)) {
    bool isUpper = wantsUpper && dimension + 1 < coshape.size();
    int index = 2 * dimension + isUpper;
    if (semantics::IsAllocatable(symbol))
      bounds.push_back(builder.toExpression(
          makeLibraryCall("get_cobound",
                          {evaluate::AsGenericExpr(evaluate::DataRef(coarray)),
                           builder.integer(index)},
                          context, evaluate::SubscriptInteger::GetType())));
    else
      bounds.push_back(getEntryValue(
          builder, symbol, isUpper ? range.ubound() : range.lbound(), index));
  }
  return bounds;
}

Match seam::replaceImageInquiry(evaluate::SpecificCall &call,
                                FoldingContext &context) {
  StringRef name = call.specificIntrinsic.name;
  if (!llvm::is_contained({"coshape", "failed_images", "image_index",
                           "lcobound", "stopped_images", "this_image",
                           "ucobound"},
                          name))
    return std::nullopt;
  const auto &interface = call.specificIntrinsic.characteristics.value();
  int kind = interface.functionResult->GetTypeAndShape()->type().kind();
  Builder builder(context);
  if (name.ends_with("_images"))
    return builder.asCall(builder.vector({}), kind);

  auto find = [&](StringRef keyword) -> const SomeExpr * {
    for (auto [dummy, actual] :
         llvm::zip(interface.dummyArguments, call.arguments))
      if (dummy.name == keyword && actual)
        return actual->UnwrapExpr();
    return nullptr;
  };
  auto coarray = find("coarray") ? findCoarray(*find("coarray")) : std::nullopt;
  if (!coarray || coarray->GetLastSymbol().Corank() == 0)
    return std::nullopt;
  llvm::SmallVector<SomeExpr> bounds =
      getCobounds(*coarray, name == "ucobound", context);
  SomeExpr result = builder.vector(bounds);
  if (name == "coshape")
    result = builder.add(
        builder.subtract(
            builder.vector(getCobounds(*coarray, /*wantsUpper=*/true, context)),
            result),
        builder.integer(1));
  if (const SomeExpr *cosubscripts = find("sub")) {
    if (cosubscripts->Rank() != 1)
      return std::nullopt;
    SomeExpr isHere =
        builder.call("all", {builder.equal(*cosubscripts, result)});
    result =
        builder.call("merge", {builder.integer(1), builder.integer(0), isHere});
  }
  if (const SomeExpr *dimension = find("dim")) {
    auto known = evaluate::ToInt64(*dimension);
    llvm::SmallVector<SomeExpr> numbers;
    for (size_t number : llvm::seq(bounds.size()))
      numbers.push_back(builder.integer(number + 1));
    result = known && *known >= 1 && size_t(*known) <= bounds.size()
                 ? bounds[*known - 1]
                 : builder.call("sum", {result, builder.integer(1),
                                        builder.equal(builder.vector(numbers),
                                                      *dimension)});
  }
  return builder.asCall(result, kind);
}
