//===- ScopeAliases.cpp - Alias information that survives inlining --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// That two variables are apart holds for one call of a procedure: the next call
// may swap their roles. Alias scopes can say so, since LLVM gives each inlined
// call and each unrolled trip scopes of its own. TBAA cannot, and is kept for
// what always holds: a descriptor is no intrinsic data.
//
// A scope for each variable would make each access list all the others. So each
// digit of a variable's number has a domain, with a scope for each value.
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "spruce/Memory/StorageTag.h"
#include "spruce/Tuning/Tuning.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using spruce::StorageTag;

namespace {
/// The scopes of one function.
class Scopes {
public:
  Scopes(Function &function, unsigned largestNumber, bool hasPointees);

  void apply(Instruction &access, StorageTag tag);

private:
  using Domain = SmallVector<Metadata *, spruce::tuning::scopeRadix>;

  Domain declareDomain(unsigned size);

  IRBuilder<> builder;
  SmallVector<Domain> digits;
  /// Whether a pointer may reach the storage. Empty if no access needs it.
  Domain reach;
};
} // namespace

Scopes::Scopes(Function &function, unsigned largestNumber, bool hasPointees)
    : builder(&function.getEntryBlock(),
              function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {
  for (unsigned rest = std::max(largestNumber, 1U) - 1; rest;
       rest /= spruce::tuning::scopeRadix)
    digits.push_back(
        declareDomain(std::min(rest + 1, spruce::tuning::scopeRadix)));
  if (hasPointees)
    reach = declareDomain(2);
}

Scopes::Domain Scopes::declareDomain(unsigned size) {
  MDBuilder metadata(builder.getContext());
  MDNode *domain = metadata.createAnonymousAliasScopeDomain();
  Domain scopes;
  while (scopes.size() < size) {
    scopes.push_back(metadata.createAnonymousAliasScope(domain));
    builder.CreateNoAliasScopeDeclaration(
        MDNode::get(builder.getContext(), scopes.back()));
  }
  return scopes;
}

void Scopes::apply(Instruction &access, StorageTag tag) {
  SmallVector<Metadata *> own, others;
  auto choose = [&](const Domain &domain, unsigned value) {
    for (auto [each, scope] : enumerate(domain))
      (each == value ? own : others).push_back(scope);
  };
  if (tag.number != 0) {
    unsigned rest = tag.number - 1;
    for (const Domain &digit : digits) {
      choose(digit, rest % spruce::tuning::scopeRadix);
      rest /= spruce::tuning::scopeRadix;
    }
  }
  if (tag.reach != StorageTag::Reach::Unknown)
    choose(reach, tag.reach == StorageTag::Reach::Target);
  if (own.empty())
    return;
  access.setMetadata(LLVMContext::MD_alias_scope,
                     MDNode::get(access.getContext(), own));
  access.setMetadata(LLVMContext::MD_noalias,
                     MDNode::get(access.getContext(), others));
}

static StringRef getTypeName(const MDNode *type) {
  auto *name = type && type->getNumOperands() != 0
                   ? dyn_cast<MDString>(type->getOperand(0))
                   : nullptr;
  return name ? name->getString() : "";
}

/// Whether LLVM can tell the accesses apart without help, since each lies in a
/// NOALIAS argument, a local or a global that holds no other numbered storage.
static bool areEvident(ArrayRef<std::pair<Instruction *, StorageTag>> tagged) {
  SmallDenseMap<const Value *, unsigned> numbers;
  return all_of(tagged, [&](const auto &access) {
    const Value *address = getLoadStorePointerOperand(access.first);
    const Value *object = address ? getUnderlyingObject(address) : nullptr;
    unsigned number = access.second.number;
    return object && isIdentifiedObject(object) &&
           numbers.try_emplace(object, number).first->second == number;
  });
}

PreservedAnalyses spruce::ScopeAliases::run(Function &function,
                                            FunctionAnalysisManager &) {
  MDBuilder metadata(function.getContext());
  constexpr StringLiteral rootName = "Spruce";
  auto makeTag = [&](StringRef name) {
    MDNode *type = metadata.createTBAAScalarTypeNode(
        name, metadata.createTBAARoot(rootName));
    return metadata.createTBAAStructTagNode(type, type, 0);
  };
  MDNode *descriptor = makeTag("descriptor"), *data = makeTag("data");

  SmallVector<std::pair<Instruction *, StorageTag>> tagged;
  unsigned largestNumber = 0;
  bool hasPointees = false, writes = false;
  for (Instruction &access : instructions(function)) {
    MDNode *given = access.getMetadata(LLVMContext::MD_tbaa);
    if (!given || given == descriptor || given == data)
      continue;
    auto *type = cast<MDNode>(given->getOperand(1));
    std::optional<StorageTag> tag =
        StorageTag::decode(getTypeName(dyn_cast<MDNode>(type->getOperand(1))));
    // Only the conversion to LLVM sees the fields of descriptors.
    bool isDescriptor = getTypeName(type) == "descriptor member";
    access.setMetadata(LLVMContext::MD_tbaa,
                       tag ? data : (isDescriptor ? descriptor : nullptr));
    if (!tag || tag->reach == StorageTag::Reach::Unknown)
      continue;
    tagged.emplace_back(&access, *tag);
    largestNumber = std::max(largestNumber, tag->number);
    hasPointees |= tag->number == 0;
    writes |= access.mayWriteToMemory();
  }

  // A declaration of a scope counts as an effect, so it is made only for gain.
  if (writes && largestNumber != 0 && !areEvident(tagged)) {
    Scopes scopes(function, largestNumber, hasPointees);
    for (auto [access, tag] : tagged)
      scopes.apply(*access, tag);
  }
  return PreservedAnalyses::none();
}
