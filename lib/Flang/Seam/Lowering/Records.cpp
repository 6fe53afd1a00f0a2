//===- Records.cpp - Where Flang's lowering misses owned parts ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Wrap.h"
#include "flang/Lower/AbstractConverter.h"
#include "flang/Lower/ConvertVariable.h"
#include "flang/Lower/PFTBuilder.h"
#include "flang/Lower/Support/Utils.h"
#include "flang/Lower/SymbolMap.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Semantics/tools.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Dialect/Marks.h"
#include "spruce/Records/PrivateCopies.h"

namespace lower = Fortran::lower;
namespace omp = mlir::omp;
namespace semantics = Fortran::semantics;
using semantics::Symbol;

bool ownsStorage(mlir::Type) asm(
    "__wrap_"
    "_ZN3fir29isRecordWithAllocatableMemberEN4mlir4TypeE");

using Instantiate = void(lower::AbstractConverter &,
                         const lower::pft::Variable &, lower::SymMap &,
                         lower::AggregateStoreMap &);
SPRUCE_WRAP(
    Instantiate, flangsInstantiate, instantiate,
    "_ZN7Fortran5lower19instantiateVariableERNS0_17AbstractConverterERKNS0_"
    "3pft8VariableERNS0_6SymMapERN4llvm8DenseMapISt5tupleIJPKNS_"
    "9semantics5ScopeEmEEN4mlir5ValueENS9_12DenseMapInfoISG_vEENS9_"
    "6detail12DenseMapPairISG_SI_EEEE");

using IsWhole = bool(const lower::SomeExpr &);
SPRUCE_WRAP(IsWhole, flangsIsWhole, isWholeOutsideForall,
            "_ZN7Fortran5lower18isWholeAllocatableERKNS_8evaluate4ExprINS1_"
            "8SomeTypeEEE");

using Privatize = void(lower::AbstractConverter &, fir::FirOpBuilder &,
                       lower::SymMap &, llvm::SetVector<const Symbol *> &,
                       llvm::SmallPtrSet<const Symbol *, 16> &, const Symbol *,
                       omp::PrivateClauseOps *,
                       std::optional<llvm::omp::Directive>);
SPRUCE_WRAP(
    Privatize, flangsPrivatize, privatize,
    "_ZN7Fortran5lower15privatizeSymbolIN4mlir3omp15PrivateClauseOpENS3_"
    "16PrivateClauseOpsEEEvRNS0_17AbstractConverterERN3fir12FirOpBuilderERNS0_"
    "6SymMapERN4llvm9SetVectorIPKNS_9semantics6SymbolENSD_11SmallVectorISI_"
    "Lj0EEENSD_8DenseSetISI_NSD_12DenseMapInfoISI_vEEEELj0EEERNSD_"
    "11SmallPtrSetISI_Lj16EEESI_PT0_St8optionalINSD_3omp9DirectiveEE");

/// Flang's answer overlooks what lies in a fixed-size array component.
bool ownsStorage(mlir::Type type) { return spruce::ownsStorage(type); }

/// The converter that has instantiated the variables of the current statement.
static lower::AbstractConverter *currentConverter = nullptr;

/// Semantics gives no size to an array such as `a(n:2)`, whose lower bounds
/// alone vary. Lowering would take it for empty, and not initialize it.
static void giveSize(const Symbol &symbol) {
  const auto *object = symbol.detailsIf<semantics::ObjectEntityDetails>();
  if (!object || symbol.size() != 0 || !object->type() ||
      !object->type()->AsDerived())
    return;
  for (const semantics::ShapeSpec &dimension : object->shape())
    if (const auto &lower = dimension.lbound().GetExplicit();
        lower && !Fortran::evaluate::ToInt64(*lower))
      const_cast<Symbol &>(symbol).set_size(1);
}

void instantiate(lower::AbstractConverter &converter,
                 const lower::pft::Variable &variable, lower::SymMap &symbols,
                 lower::AggregateStoreMap &aggregates) {
  currentConverter = &converter;
  if (variable.hasSymbol())
    giveSize(variable.getSymbol());
  flangsInstantiate(converter, variable, symbols, aggregates);
}

/// Lowering refuses to assign to a whole allocatable in a FORALL. Told that it
/// is none, it assigns to the data; spruce-repair-ordered-assignments then adds
/// the reallocation.
bool isWholeOutsideForall(const lower::SomeExpr &variable) {
  if (!flangsIsWhole(variable))
    return false;
  fir::FirOpBuilder &builder = currentConverter->getFirOpBuilder();
  auto forall = builder.getRegion().getParentOfType<hlfir::ForallOp>();
  if (forall && currentConverter->getLoweringOptions().getReallocateLHS())
    forall->setAttr(spruce::marks::reallocates, builder.getUnitAttr());
  return !forall;
}

/// Lowering destroys no private copy that is not allocatable. It gives that of
/// a polymorphic variable the declared type, and refuses a FIRSTPRIVATE one.
void privatize(lower::AbstractConverter &converter, fir::FirOpBuilder &builder,
               lower::SymMap &symbols,
               llvm::SetVector<const Symbol *> &privatized,
               llvm::SmallPtrSet<const Symbol *, 16> &readingOriginal,
               const Symbol *symbol, omp::PrivateClauseOps *clauses,
               std::optional<llvm::omp::Directive> directive) {
  const Symbol &original = symbol->GetUltimate();
  const semantics::DeclTypeSpec *type = original.GetType();
  bool isOwner = clauses && type && !semantics::IsPointer(original) &&
                 !semantics::IsProcedure(original) &&
                 !semantics::IsAssumedRank(original);
  if (isOwner && type->IsPolymorphic()) {
    // In DO SIMD, FIRSTPRIVATE belongs to the DO.
    bool takesValue = symbol->test(Symbol::Flag::OmpFirstPrivate) &&
                      directive != llvm::omp::Directive::OMPD_simd;
    spruce::privatizePolymorphic(
        builder, converter.lookupOneLevelUpSymbol(*symbol).getAddr(),
        converter.mangleName(*symbol), takesValue, *clauses);
    readingOriginal.insert(symbol);
    return;
  }
  flangsPrivatize(converter, builder, symbols, privatized, readingOriginal,
                  symbol, clauses, directive);
  if (isOwner && !semantics::IsAllocatable(original) && type->AsDerived() &&
      type->AsDerived()->HasDestruction())
    spruce::destroyPrivateCopy(
        builder.getModule().lookupSymbol<omp::PrivateClauseOp>(
            llvm::cast<mlir::SymbolRefAttr>(clauses->privateSyms.back())));
}
