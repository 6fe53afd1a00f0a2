//===- Unions.cpp - The fields and the size of a UNION --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Flang/Conventions/Unions.h"
#include "../Wrap.h"
#include "Symbols.h"

using namespace Fortran;
using namespace Fortran::semantics;
using namespace spruce;

using FindComponent = Symbol *(const Scope &, SourceName);
SPRUCE_WRAP(
    FindComponent, flangsFindComponent, findField,
    "_ZNK7Fortran9semantics5Scope13FindComponentENS_6parser9CharBlockE");

bool seam::refersToUnions = false;

/// Null unless `component` stands for a MAP.
static Scope *getFields(const Symbol &component) {
  if (!flang::isUnionMap(seam::toText(component.name())) ||
      !component.GetType())
    return nullptr;
  const DerivedTypeSpec *type = component.GetType()->AsDerived();
  return type ? const_cast<Scope *>(type->typeSymbol().scope()) : nullptr;
}

/// The component that stands for each scope of fields.
static llvm::DenseMap<const Scope *, Symbol *> maps;

Symbol *findField(const Scope &type, SourceName name) {
  if (Symbol *component = flangsFindComponent(type, name))
    return component;
  for (const auto &[unused, component] : type)
    if (const Scope *fields = getFields(*component))
      if (Symbol *field = findField(*fields, name)) {
        maps[fields] = &*component;
        seam::refersToUnions = true;
        return field;
      }
  return nullptr;
}

void seam::enterMaps(parser::StructureComponent &reference) {
  const Symbol *field = reference.component.symbol;
  Symbol *map = field ? maps.lookup(&field->owner()) : nullptr;
  if (!map || parser::GetLastName(reference.base).symbol == map)
    return;
  parser::CharBlock source = reference.component.source;
  parser::StructureComponent whole(std::move(reference.base), {source, map});
  enterMaps(whole);
  std::list<parser::SectionSubscript> first;
  first.emplace_back(parser::IntExpr(makeInteger(source, "1")));
  reference.base =
      parser::DataRef(common::Indirection<parser::ArrayElement>::Make(
          parser::DataRef(common::Indirection<parser::StructureComponent>(
              std::move(whole))),
          std::move(first)));
}

static void sizeUnionsOf(SemanticsContext &context, Scope &type,
                         void (*layOut)(SemanticsContext &, Scope &)) {
  size_t bytes = 0, alignment = 1;
  ObjectEntityDetails *start = nullptr;
  for (const MutableSymbolRef &entry : type.GetSymbols()) {
    Symbol &component = *entry;
    auto *object = component.detailsIf<ObjectEntityDetails>();
    if (Scope *fields = getFields(component)) {
      seam::sizeUnions(context, *fields, layOut);
      layOut(context, *fields);
      bytes = std::max(bytes, fields->size());
      alignment = std::max(alignment, fields->alignment().value_or(1));
      for (const auto &[name, field] : *fields)
        if (IsInitialized(*field, /*ignoreDATAstatements=*/true,
                          /*ignoreAllocatable=*/false))
          seam::refuse(context.messages(), name,
                       "A field of a MAP that has an initial value or is "
                       "allocatable is not implemented");
    } else if (!bytes) {
      start = object;
    } else {
      // Integers of the widest alignment put every map at one offset.
      const DeclTypeSpec &word =
          context.MakeNumericType(TypeCategory::Integer, alignment);
      start->ReplaceType(word);
      object->ReplaceType(word);
      object->shape().front() =
          ShapeSpec::MakeExplicit(Bound(llvm::divideCeil(bytes, alignment)));
      bytes = 0;
      alignment = 1;
    }
  }
}

void seam::sizeUnions(SemanticsContext &context, Scope &scope,
                      void (*layOut)(SemanticsContext &, Scope &)) {
  forEachScope(scope, [&](Scope &inner) {
    if (inner.IsDerivedType() && !inner.alignment())
      sizeUnionsOf(context, inner, layOut);
  });
}
