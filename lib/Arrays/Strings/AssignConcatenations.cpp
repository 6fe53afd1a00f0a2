//===- AssignConcatenations.cpp - Concatenate into the left side ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_ASSIGNCONCATENATIONS
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Arrays/Passes.h"
#include "spruce/Support/CodeBuilder.h"
#include "spruce/Support/Parallelism.h"

using namespace mlir;
using namespace spruce;

static bool isOnlyUsedBy(Operation *op, Operation *consumer) {
  return op->getBlock() == consumer->getBlock() &&
         llvm::all_of(op->getUsers(), [&](Operation *user) {
           return user == consumer || isa<hlfir::DestroyOp>(user);
         });
}

/// Collects the pieces of nested concatenations, and those from outside in.
static void flatten(hlfir::ConcatOp concat, Values &pieces,
                    SmallVectorImpl<Operation *> &concats) {
  concats.push_back(concat);
  for (Value piece : concat.getStrings()) {
    auto inner = piece.getDefiningOp<hlfir::ConcatOp>();
    if (inner && isOnlyUsedBy(inner, concat) &&
        llvm::count(concat.getStrings(), piece) == 1)
      flatten(inner, pieces, concats);
    else
      pieces.push_back(piece);
  }
}

static void emitPieces(CodeBuilder &builder, Value variable,
                       ValueRange pieces) {
  Type byte = builder.getI8Type();
  Value start =
      builder.convert(builder.getRefType(builder.getVarLenSeqTy(byte)),
                      builder.addressOf(variable));
  auto at = [&](Value offset) -> Value {
    return builder.make<fir::CoordinateOp>(builder.getRefType(byte), start,
                                           offset);
  };
  Value room = builder.lengthOf(variable), total = builder.index(0);
  Values lengths;
  for (Value piece : pieces) {
    lengths.push_back(builder.lengthOf(piece));
    total = builder.add(total, lengths.back());
  }
  auto markLast = [&] {
    std::prev(builder.getInsertionPoint())
        ->setAttr(marks::withinString, builder.getUnitAttr());
  };
  // Where all fits, a piece of constant length is copied without a call.
  auto copyPieces = [&](bool fits) {
    Value used = builder.index(0);
    for (auto [piece, whole] : llvm::zip(pieces, lengths)) {
      Value length =
          fits ? whole : builder.min(whole, builder.subtract(room, used));
      Value to = at(used);
      builder.moveBytes(to, builder.addressOf(piece), length);
      markLast();
      used = builder.add(used, length);
    }
    if (!fits)
      return;
    Value rest = builder.convert(
        LLVM::LLVMPointerType::get(builder.getContext()), at(used));
    Value blank = builder.integer(byte, ' ');
    Value count = builder.toWord(builder.subtract(room, used));
    builder.make<LLVM::MemsetOp>(rest, blank, count, /*isVolatile=*/false);
    markLast();
  };
  builder.when(
      builder.atMost(total, room), [&] { copyPieces(true); },
      [&] { copyPieces(false); });
}

static void tryAssign(hlfir::AssignOp assign, hlfir::ConcatOp concat,
                      const ModuleFacts &facts) {
  Entity lhs(assign.getLhs());
  if (lhs.isArray() || lhs.isMutableBox() || !isOnlyUsedBy(concat, assign) ||
      !facts.isPlainAssignment(lhs.getType(), concat.getType()) ||
      cast<fir::CharacterType>(lhs.getFortranElementType()).getFKind() != 1)
    return;
  Values pieces;
  SmallVector<Operation *> concats;
  flatten(concat, pieces, concats);

  // In an array statement, the pieces are freed before the assignment.
  for (Operation *op = concat->getNextNode(); op != assign;) {
    Operation *destroy = std::exchange(op, op->getNextNode());
    if (isa<hlfir::DestroyOp>(destroy) &&
        fir::isa_char(
            hlfir::getFortranElementType(destroy->getOperand(0).getType())))
      destroy->moveAfter(assign);
  }

  // The first piece may overlap, as in `s = trim(s) // x`: it is moved first.
  MemoryAnalysis analysis(facts);
  Access store = analysis.getAccess(lhs);
  if (llvm::any_of(llvm::drop_begin(pieces),
                   [&](Value piece) {
                     return Entity(piece).isVariable() &&
                            mayOverlap(analysis.getAccess(piece), store);
                   }) ||
      !llvm::all_of(
          concats, [&](Operation *op) { return analysis.canSink(op, assign); }))
    return tellMissed(
        assign.getLoc(),
        "concatenated in a temporary: an operand may overlap the left side");

  CodeBuilder builder(assign);
  builder.withVariables(pieces, [&](ValueRange variables) {
    emitPieces(builder, lhs, variables);
  });
  tellDecision(builder.loc, "concatenated in place");
  assign.erase();
  for (Operation *op : concats) {
    while (!op->use_empty())
      op->user_begin()->erase();
    op->erase();
  }
}

namespace {
struct AssignConcatenations
    : spruce::impl::AssignConcatenationsBase<AssignConcatenations> {
  void runOnOperation() override {
    for (auto assign : collect<hlfir::AssignOp>(getOperation()))
      if (auto concat = assign.getRhs().getDefiningOp<hlfir::ConcatOp>())
        tryAssign(assign, concat, getAnalysis<ModuleFacts>());
  }
};
} // namespace
