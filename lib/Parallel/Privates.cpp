//===- Privates.cpp - Variables that each thread may have its own of ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Privates.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Dialect/Marks.h"
#include "spruce/Support/Parallelism.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;
using namespace spruce;

using Operations = llvm::SmallSetVector<Operation *, 8>;

/// Adds to some assignments of a scalar the branches that make one either way.
static void addBranches(Operations &definitions) {
  for (size_t next = 0; next < definitions.size(); ++next) {
    Operation *own = definitions[next];
    auto branch = dyn_cast<fir::IfOp>(own->getParentOp());
    if (branch && llvm::any_of(definitions, [&](Operation *other) {
          return other->getParentOp() == branch &&
                 other->getBlock() != own->getBlock();
        }))
      definitions.insert(branch);
  }
}

static Operations getDefinitions(ArrayRef<Access> accesses) {
  Operations definitions;
  for (const Access &access : accesses)
    if (access.isWrite && getAssignedScalar(access.op))
      definitions.insert(access.op);
  addBranches(definitions);
  return definitions;
}

/// Whether `definition` runs before `use`, with no run of `other` in between.
static bool precedes(Operation *definition, Operation *use,
                     Operation *other = nullptr) {
  Block *block = definition->getBlock();
  Operation *user = block->findAncestorOpInBlock(*use);
  if (!user || !definition->isBeforeInBlock(user))
    return false;
  other = other ? block->findAncestorOpInBlock(*other) : nullptr;
  return !other || other->isBeforeInBlock(definition) ||
         user->isBeforeInBlock(other);
}

bool parallel::isDefinedFirst(NestOp nest, ArrayRef<Access> accesses) {
  Operations definitions = getDefinitions(accesses);
  return llvm::all_of(accesses, [&](const Access &access) {
    return definitions.contains(access.op) ||
           llvm::any_of(definitions, [&](Operation *definition) {
             return precedes(definition, access.op);
           });
  });
}

bool parallel::isAlwaysDefined(NestOp nest, ArrayRef<Access> accesses) {
  return llvm::any_of(getDefinitions(accesses), [&](Operation *definition) {
    return definition->getParentOp() == nest;
  });
}

/// The operations that use `storage` under any name that is declared outside
/// `nest`.
static void findUsers(Value storage, NestOp nest, Operations &users) {
  for (Operation *user : storage.getUsers()) {
    if (nest->isAncestor(user) ||
        !isa<hlfir::DeclareOp, fir::ConvertOp, hlfir::DesignateOp>(user) ||
        fir::isa_trivial(user->getResult(0).getType())) {
      users.insert(user);
      continue;
    }
    for (Value name : user->getResults())
      findUsers(name, nest, users);
  }
}

static bool isPlainLocal(const Root &root) {
  return root.allocation && !root.isTarget && !root.isCaptured &&
         !root.isVolatile && !root.bytes &&
         isa_and_nonnull<fir::AllocaOp, fir::AllocMemOp>(
             root.allocation.getDefiningOp());
}

bool parallel::isDeadAfter(NestOp nest, Value scalar,
                           MemoryAnalysis &analysis) {
  Root root = analysis.getAccess(scalar).root;
  if (!isPlainLocal(root) || root.isInAllocation ||
      root.allocation.getType() != scalar.getType())
    return false;
  Operations users, definitions;
  findUsers(root.allocation, nest, users);
  for (Operation *user : users)
    if (getAssignedScalar(user) == scalar)
      definitions.insert(user);
  addBranches(definitions);
  return llvm::all_of(users, [&](Operation *user) {
    if (nest->isAncestor(user) || definitions.contains(user))
      return true;
    return isa<fir::LoadOp, fir::CallOp>(user) &&
           llvm::any_of(definitions, [&](Operation *definition) {
             return precedes(definition, user, nest);
           });
  });
}

/// Whether `write` is in a nest of its own that takes it to every element of
/// its array.
static bool coversArray(const Access &write, MemoryAnalysis &analysis) {
  auto filler = dyn_cast<NestOp>(write.op->getParentOp());
  if (!filler || write.path.size() != 1 || !getAssignedScalar(write.op))
    return false;
  SymbolPool &symbols = analysis.getSymbols();
  LinearForm trips = 1, elements = 1;
  for (auto [index, first, last, step] :
       llvm::zip(filler.getIndices(), filler.getFirsts(), filler.getLasts(),
                 filler.getSteps())) {
    // Each trip names another element.
    LinearForm number = analysis.getForm(index) - analysis.getForm(first);
    if (fir::getIntIfConstant(step) != 1 ||
        llvm::none_of(write.path[0].subscripts, [&](const Subscript &each) {
          return each.position == number;
        }))
      return false;
    trips =
        symbols.multiply(trips, assumePositive(analysis.getForm(last) -
                                               analysis.getForm(first) + 1));
  }
  for (unsigned d : llvm::seq(write.path[0].subscripts.size()))
    elements = symbols.multiply(
        elements, assumePositive(analysis.getExtent(write.root.view, d)));
  return trips == elements;
}

/// The place in a short vector at which `access` always is.
static std::optional<int64_t> getFixedPlace(const Access &access, size_t size) {
  if (access.path.size() != 1 || access.path[0].subscripts.size() != 1 ||
      !isa<fir::LoadOp, fir::StoreOp, hlfir::AssignOp>(access.op))
    return std::nullopt;
  const std::optional<LinearForm> &position =
      access.path[0].subscripts[0].position;
  std::optional<int64_t> place =
      position ? position->getIfConstant() : std::nullopt;
  return place && size_t(*place) < size ? place : std::nullopt;
}

/// Whether each iteration defines all of an array before it reads any, or each
/// element of a short one.
static bool isOverwrittenFirst(NestOp nest, Value array,
                               ArrayRef<Access> accesses,
                               MemoryAnalysis &analysis) {
  constexpr int64_t longestVector = 64;
  if (!hlfir::Entity(array).isArray())
    return false;
  for (Operation *user : array.getUsers())
    if (user->hasAttr(marks::overwritten) && nest->isAncestor(user) &&
        llvm::all_of(accesses, [&](const Access &each) {
          return precedes(user, each.op);
        }))
      return true;
  int64_t size = analysis.getExtent(array, 0).getIfConstant().value_or(0);
  llvm::SmallBitVector defined(size <= longestVector ? size : 0);
  // The innermost block that has them all.
  Block *scope = accesses.front().op->getBlock();
  while (!scope->findAncestorOpInBlock(*accesses.back().op))
    scope = scope->getParentOp()->getBlock();
  Operation *filler = nullptr;
  for (const Access &given : accesses) {
    if (!given.address || given.root.view != array)
      return false;
    if ((!defined.empty() && defined.all()) ||
        (filler && !filler->isAncestor(given.op)))
      return true;
    Access access = analysis.getAccess(given.address);
    access.op = given.op;
    std::optional<int64_t> place = getFixedPlace(access, defined.size());
    if (!given.isWrite || !getAssignedScalar(given.op)) {
      if (!place || !defined[*place])
        return false;
    } else if (given.op->getBlock() == scope) {
      if (place)
        defined.set(*place);
    } else if (given.op->getParentOp()->getBlock() == scope &&
               coversArray(access, analysis)) {
      filler = given.op->getParentOp();
    }
  }
  return true;
}

bool parallel::isScratch(NestOp nest, ArrayRef<Access> accesses,
                         MemoryAnalysis &analysis) {
  const Root &root = accesses.front().root;
  if (!root.allocation || !isa_and_nonnull<fir::AllocaOp, fir::AllocMemOp>(
                              root.allocation.getDefiningOp()))
    return false;
  // Storage that has no name outside is the compiler's, or a BLOCK's, or LOCAL.
  if (llvm::all_of(root.allocation.getUsers(),
                   [&](Operation *user) { return nest->isAncestor(user); }))
    return true;
  Operations users;
  findUsers(root.allocation, nest, users);
  if (!isPlainLocal(root) || root.isInAllocation ||
      !analysis.getFacts().isPlain(
          fir::getFortranElementType(root.allocation.getType())) ||
      !llvm::all_of(users, [&](Operation *user) {
        return nest->isAncestor(user) || isa<fir::FreeMemOp>(user);
      }))
    return false;
  if (!root.isUserVariable())
    return true;
  return llvm::any_of(root.allocation.getUsers(), [&](Operation *user) {
    return isa<hlfir::DeclareOp>(user) &&
           isOverwrittenFirst(nest, user->getResult(0), accesses, analysis);
  });
}
