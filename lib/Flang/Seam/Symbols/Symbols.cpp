//===- Symbols.cpp - Associate names, and COMMON with initial values ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The linker sends the front end's calls of Symbol::set_details and of
// SemanticsContext::GetCommonBlocks here.
//
//===----------------------------------------------------------------------===//

#include "Symbols.h"
#include "../Wrap.h"
#include "flang/Evaluate/tools.h"
#include "flang/Semantics/semantics.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringMap.h"

namespace Fortran::semantics {
// NOLINTNEXTLINE(readability-identifier-naming)
std::string GetCommonBlockObjectName(const Symbol &, bool underscoring);
} // namespace Fortran::semantics

using namespace Fortran;
using namespace Fortran::semantics;

using SetDetails = void(Symbol &, Details &&);
SPRUCE_WRAP(
    SetDetails, flangsSetDetails, adaptedSetDetails,
    "_ZN7Fortran9semantics6Symbol11set_detailsEOSt7variantIJNS0_"
    "14UnknownDetailsENS0_18MainProgramDetailsENS0_13ModuleDetailsENS0_"
    "17SubprogramDetailsENS0_21SubprogramNameDetailsENS0_13EntityDetailsENS0_"
    "19ObjectEntityDetailsENS0_17ProcEntityDetailsENS0_"
    "18AssocEntityDetailsENS0_18DerivedTypeDetailsENS0_10UseDetailsENS0_"
    "15UseErrorDetailsENS0_16HostAssocDetailsENS0_14GenericDetailsENS0_"
    "18ProcBindingDetailsENS0_15NamelistDetailsENS0_18CommonBlockDetailsENS0_"
    "16TypeParamDetailsENS0_11MiscDetailsENS0_20UserReductionDetailsENS0_"
    "13MapperDetailsEEE");

using ListCommon = CommonBlockList(SemanticsContext &);
SPRUCE_WRAP(ListCommon, flangsCommonBlocks, adaptedCommonBlocks,
            "_ZNK7Fortran9semantics16SemanticsContext15GetCommonBlocksEv");

/// Lowering gives an associate name the bounds of a pointer result, but folding
/// takes its lower bounds for one. With a rank of its own, as in SELECT RANK,
/// the name has its bounds read at run time.
void adaptedSetDetails(Symbol &symbol, Details &&details) {
  if (auto *name = std::get_if<AssocEntityDetails>(&details))
    if (const MaybeExpr &selector = name->expr();
        selector && selector->Rank() > 0 &&
        evaluate::UnwrapProcedureRef(*selector) &&
        evaluate::IsObjectPointer(*selector))
      name->set_rank(selector->Rank());
  flangsSetDetails(symbol, std::move(details));
}

/// The variables with initial values that lie in `block`, as its unit has it.
static std::vector<Symbol *> findInitialized(const Symbol &block) {
  llvm::SetVector<Symbol *> candidates;
  for (const MutableSymbolRef &member :
       block.get<CommonBlockDetails>().objects())
    candidates.insert(&*member);
  for (const EquivalenceSet &set : block.owner().equivalenceSets())
    for (const EquivalenceObject &alias : set)
      candidates.insert(&alias.symbol);
  std::vector<Symbol *> found;
  for (Symbol *variable : candidates)
    if (auto *details = variable->detailsIf<ObjectEntityDetails>();
        details && details->init() && details->commonBlock() == &block)
      found.push_back(variable);
  return found;
}

/// Lowering lays a block's initial values end to end, even if their variables
/// overlap. Semantics has merged those in a variable of its own, which lowering
/// ignores; that variable takes their place.
static void mergeOverlappingValues(const Symbol &block) {
  std::vector<Symbol *> variables = findInitialized(block);
  for (Symbol *merged : variables) {
    if (!merged->test(Symbol::Flag::CompilerCreated))
      continue;
    auto parts = llvm::filter_to_vector(variables, [&](Symbol *part) {
      return part != merged && part->offset() >= merged->offset() &&
             part->offset() < merged->offset() + merged->size();
    });
    if (parts.size() < 2)
      continue;
    merged->set(Symbol::Flag::CompilerCreated, false);
    for (Symbol *part : parts)
      part->get<ObjectEntityDetails>().set_init(std::nullopt);
  }
}

static std::string getLinkName(const Symbol &block) {
  return GetCommonBlockObjectName(block, /*underscoring=*/true);
}

static void findInitializedBlocks(const Scope &scope,
                                  llvm::StringMap<const Symbol *> &found) {
  for (const auto &[name, block] : scope.commonBlocks())
    if (!findInitialized(*block).empty())
      found.try_emplace(getLinkName(*block), &*block);
  for (const Scope &inner : scope.children())
    findInitializedBlocks(inner, found);
}

/// The front end chooses the unit that defines a block before it knows which
/// variables EQUIVALENCE puts in the block, and so overlooks their values.
CommonBlockList adaptedCommonBlocks(SemanticsContext &context) {
  CommonBlockList blocks = flangsCommonBlocks(context);
  if (blocks.empty())
    return blocks;
  llvm::StringMap<const Symbol *> initialized;
  findInitializedBlocks(context.globalScope(), initialized);
  for (auto &[block, size] : blocks) {
    if (const Symbol *other = initialized.lookup(getLinkName(*block));
        other && findInitialized(*block).empty())
      block = *other;
    mergeOverlappingValues(*block);
  }
  return blocks;
}

/// A generic may name a procedure that its submodule defines by MODULE
/// PROCEDURE. It then keeps a placeholder, which that definition has replaced
/// in the scope.
void spruce::seam::renewSpecifics(SemanticsContext &context) {
  forEachScope(context.globalScope(), [](Scope &scope) {
    for (auto &[name, symbol] : scope)
      if (auto *generic = symbol->detailsIf<GenericDetails>())
        for (SymbolRef &specific :
             const_cast<SymbolVector &>(generic->specificProcs()))
          if (const Symbol *current =
                  specific->has<SubprogramNameDetails>()
                      ? specific->owner().FindSymbol(specific->name())
                      : nullptr)
            specific = *current;
  });
}
