//===- Threads.cpp - The version of nests for threads ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Candidate.h"
#include "Regions.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Tuning/Parallel.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::parallel;

using Accesses = SmallVector<Access, 0>;

static bool isPieces(const Candidate &candidate) {
  return candidate.nest->hasAttr(marks::pieces);
}

bool parallel::tryJoining(ArrayRef<Candidate> group, const Candidate &next,
                          const ModuleFacts &facts) {
  const Candidate &last = group.back();
  // A scalar that a nest leaves is read before the next region starts.
  if (last.nest->getBlock() != next.nest->getBlock() ||
      group.size() == tuning::mostNestsInRegion ||
      isPieces(last) != isPieces(next) || !last.sharing.lastValues.empty() ||
      !next.sharing.lastValues.empty() || !last.sharing.accumulations.empty() ||
      !next.sharing.accumulations.empty())
    return false;
  MemoryAnalysis analysis(facts);
  Accesses earlier;
  for (const Candidate &member : group)
    earlier.append(analysis.getAccesses(member.nest));
  auto isTooMuch = [](Operation *op) {
    return isa<CallOpInterface, CheckOp, fir::FreeMemOp>(op) ||
           (op->getNumRegions() != 0 && !isa<fir::IfOp>(op));
  };
  SmallVector<Operation *> between;
  for (Operation *op = last.nest->getNextNode(); op != next.nest;
       op = op->getNextNode()) {
    if (isTooMuch(op) || holds(op, isTooMuch) ||
        mayConflict(analysis.getAccesses(op), earlier))
      return false;
    between.push_back(op);
  }
  for (Operation *op : between)
    op->moveBefore(group.front().nest);
  return true;
}

/// For each member, whether it must wait for all threads to finish those
/// before.
static SmallVector<bool> findBarriers(ArrayRef<Candidate> members,
                                      const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  SmallVector<bool> waits;
  Accesses running;
  for (const Candidate &member : members) {
    Accesses own = analysis.getAccesses(member.nest);
    llvm::erase_if(own, [&](const Access &access) {
      return llvm::any_of(member.sharing.privates, [&](Value storage) {
        return storage == access.address || storage == access.root.allocation;
      });
    });
    waits.push_back(mayConflict(own, running));
    if (waits.back())
      running.clear();
    running.append(own);
  }
  return waits;
}

static void emitPart(CodeBuilder &builder, const Candidate &member,
                     PrivateNest &copies, Part part, int64_t grain) {
  auto emitRun = [&](Part run) {
    copies.emit([&](NestOp copy) {
      return narrowToRun(builder, copy, member.sharing.indices, run, grain);
    });
  };
  if (!member.work.isUneven || isPieces(member))
    return emitRun(part);
  // Runs are dealt out to and fro, which evens out a triangle.
  Value rounds = builder.index(tuning::tripsForBalance), one = builder.index(1);
  NestOp dealer = builder.forEach(
      builder.index(0), builder.add(rounds, -1), 1, [&](Value round) {
        Value place = builder.select(
            builder.equal(builder.both(round, one), one),
            builder.subtract(builder.add(part.count, -1), part.number),
            part.number);
        emitRun({builder.add(builder.multiply(round, part.count), place),
                 builder.multiply(rounds, part.count)});
      });
  dealer.setScheduled(true);
}

static void emitRegion(CodeBuilder &builder, ArrayRef<Candidate> members,
                       ArrayRef<bool> waits, Value work) {
  int64_t grain = ParallelRequest::at(members.front().nest)
                      .unlessForced(tuning::sharingGrain);
  SmallVector<PrivateNest, 1> copies;
  for (const Candidate &member : members)
    copies.emplace_back(builder, member.nest, member.sharing);
  makeRegion(builder, work, [&](Part part) {
    for (auto [member, own, isLater] : llvm::zip(members, copies, waits)) {
      if (isLater)
        waitForThreads(builder, part);
      emitPart(builder, member, own, part, isPieces(member) ? 1 : grain);
    }
  });
}

/// Has threads run `pieces`, which has no private variable left.
static void sharePieces(CodeBuilder &builder, NestOp pieces, Value work) {
  CodeBuilder::Detour detour(builder);
  builder.setInsertionPoint(pieces);
  makeRegion(builder, work, [&](Part part) {
    narrowToRun(builder, pieces, {0}, part, 1);
    builder.moveHere(pieces);
  });
}

void parallel::shareAmongThreads(CodeBuilder &builder,
                                 ArrayRef<Candidate> members,
                                 const ModuleFacts &facts) {
  const Candidate &first = members.front();
  ParallelRequest request = ParallelRequest::at(first.nest);
  SmallVector<bool> waits = findBarriers(members, facts);
  builder.moveTo(first.nest);
  Value work = builder.index(0), isPossible = builder.boolean(true);
  for (const Candidate &member : members) {
    work = builder.createOrFold<arith::AddIOp>(builder.loc, work,
                                               member.work.total);
    isPossible = builder.both(isPossible, member.isPossible);
  }
  // The work of a library's kernel has no estimate here.
  bool hasEstimate = llvm::none_of(members, [](const Candidate &member) {
    return isPieces(member) && holds(member.nest, [](Operation *op) {
             return op->hasAttr(marks::writesLast);
           });
  });
  Value knownWork = hasEstimate && request.forcedWork < 0 ? work : Value();

  // Whoever made pieces has tested the work.
  if (isPieces(first) && llvm::all_of(members, [](const Candidate &member) {
        return member.sharing.accumulations.empty() &&
               matchPattern(member.isPossible, m_One());
      })) {
    emitRegion(builder, members, waits, knownWork);
    for (const Candidate &member : members)
      member.nest->erase();
    return;
  }

  // A barrier costs half as much as a region.
  int64_t least = request.getLeastWork() * (2 + llvm::count(waits, true)) / 2;
  auto inParallel = [&] {
    if (first.sharing.accumulations.empty())
      return emitRegion(builder, members, waits, knownWork);
    Value count = countPieces(
        builder, request, work,
        countIterations(builder, first.nest, first.sharing.indices));
    sharePieces(builder,
                accumulateInPieces(builder, first.nest, first.sharing, count,
                                   /*isForDevice=*/false)
                    .front(),
                knownWork);
  };
  Value isLarge = builder.atMost(builder.index(least), work);
  whenLarge(builder, builder.both(isLarge, isPossible), inParallel, [&] {
    for (const Candidate &member : members)
      keepSerialForms(builder.clone(*member.nest));
  });
  for (const Candidate &member : members)
    member.nest->erase();
}
