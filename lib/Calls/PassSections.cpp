//===- PassSections.cpp - Pass array sections without a copy --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A block of a larger array, such as u(1:n, 1:m), has contiguous columns, and
// that is all that most loops need. So a callee in this file gets a twin that
// takes a descriptor in place of an explicit-shape dummy. So does a callee that
// goes through a strided vector just once, which costs less than a copy would.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_PASSSECTIONS
#include "Arguments.h"
#include "spruce/Calls/Passes.h"
#include "spruce/Support/Layout.h"

using namespace mlir;
using namespace spruce;

/// Whether all uses of `vector` are of single elements, in one loop at most.
static bool isUsedInOnePass(Value vector) {
  llvm::SmallPtrSet<Operation *, 2> loops;
  for (Operation *user : vector.getUsers()) {
    auto element = dyn_cast<hlfir::DesignateOp>(user);
    if (!element || Entity(element.getResult()).isArray())
      return false;
    for (Operation *op = user; !isa<func::FuncOp>(op); op = op->getParentOp()) {
      if (auto nest = dyn_cast<NestOp>(op); nest && nest.getRank() > 1)
        return false;
      if (op != user && !isa<fir::IfOp>(op))
        loops.insert(op);
    }
  }
  // Branches may form loops too.
  return loops.size() <= 1 && vector.getParentRegion()->hasOneBlock();
}

static bool canTakeSection(CopiedArgument &argument, hlfir::CopyInOp copy) {
  Entity actual(copy.getVar()), dummy(argument.dummy.getBase());
  hlfir::CopyOutOp copyOut = getCopyOut(copy);
  auto variable = cast<fir::FortranVariableOpInterface>(*argument.dummy);
  return copyOut && copyOut->getBlock() == copy->getBlock() &&
         !copy.getVarIsPresent() &&
         (actual.getRank() > 1 || isUsedInOnePass(dummy)) &&
         actual.getRank() == dummy.getRank() &&
         fir::isa_trivial(actual.getFortranElementType()) &&
         actual.getFortranElementType() == dummy.getFortranElementType() &&
         !fir::isa_volatile_type(actual.getType()) &&
         !fir::isa_volatile_type(dummy.getType()) &&
         isa<BlockArgument>(argument.dummy.getMemref()) &&
         argument.dummy.getMemref().hasOneUse() && !variable.isOptional() &&
         !variable.isTarget() && argument.dummy.getOriginalBase().use_empty() &&
         ignoresLayout(dummy);
}

static void takeDescriptor(func::FuncOp twin, unsigned number) {
  BlockArgument argument = twin.getArgument(number);
  auto declare = cast<hlfir::DeclareOp>(*argument.user_begin());
  CodeBuilder builder(declare);
  auto type = fir::BoxType::get(fir::unwrapRefType(argument.getType()));
  argument.setType(type);
  auto shifted = declare.getShape().getDefiningOp<fir::ShapeShiftOp>();
  declare.getShapeMutable().clear();
  if (shifted)
    declare.getShapeMutable().assign(
        builder.genShift(builder.loc, shifted.getOrigins()));
  for (Value result : declare->getResults())
    result.setType(type);
  twin.setType(builder.getFunctionType(twin.front().getArgumentTypes(),
                                       twin.getResultTypes()));
}

static func::FuncOp getTwin(func::FuncOp callee,
                            ArrayRef<CopiedArgument> sections,
                            SymbolTable &symbols) {
  std::string name = callee.getName().str() + ".strided";
  for (const CopiedArgument &section : sections)
    name += "." + std::to_string(section.number);
  if (auto known = symbols.lookup<func::FuncOp>(name))
    return known;
  func::FuncOp twin = makeTwin(callee, name, symbols);
  for (const CopiedArgument &section : sections)
    takeDescriptor(twin, section.number);
  return twin;
}

static void eraseWithCopies(fir::CallOp call,
                            ArrayRef<CopiedArgument> sections) {
  call.erase();
  for (const CopiedArgument &section : sections) {
    getCopyOut(cast<hlfir::CopyInOp>(section.chain.front())).erase();
    for (Operation *op : llvm::reverse(section.chain))
      op->erase();
  }
}

static void passSections(fir::CallOp call,
                         MutableArrayRef<CopiedArgument> sections,
                         func::FuncOp callee, SymbolTable &symbols) {
  CodeBuilder builder(call);
  Value fits = builder.boolean(true);
  for (CopiedArgument &section : sections) {
    Entity actual(section.chain.front()->getOperand(0));
    // Nothing can ask for the size of a vector that only gives elements.
    if (actual.getRank() == 1)
      continue;
    Values extents = section.emitDummyExtents(builder);
    if (extents.empty())
      return;
    Layout layout(builder, actual);
    fits = builder.both(fits,
                        builder.equal(layout.strides[0], layout.elementSize));
    for (auto [had, wanted] : llvm::zip(layout.extents, extents))
      fits = builder.both(fits, builder.equal(had, wanted));
  }

  func::FuncOp twin = getTwin(callee, sections, symbols);
  auto callTwin = [&] {
    Values arguments = call.getArgs();
    for (CopiedArgument &section : sections)
      arguments[section.number] =
          builder.convert(twin.getArgumentTypes()[section.number],
                          section.chain.front()->getOperand(0));
    auto direct = builder.make<fir::CallOp>(twin, arguments);
    direct.setProcedureAttrsAttr(call.getProcedureAttrsAttr());
    return Values(direct.getResults());
  };
  auto callWithCopies = [&] {
    for (CopiedArgument &section : sections)
      for (Operation *op : section.chain)
        builder.moveHere(op);
    builder.moveHere(call);
    for (CopiedArgument &section : sections)
      builder.moveHere(
          getCopyOut(cast<hlfir::CopyInOp>(section.chain.front())));
    return Values(call.getResults());
  };
  builder.wrap(call, [&] {
    builder.setInsertionPoint(call);
    return builder.choose(fits, call.getResultTypes(), callTwin,
                          callWithCopies);
  });
  bool isCertain = matchPattern(fits, m_One());
  if (isCertain)
    eraseWithCopies(call, sections);
  tellDecision(builder.loc,
               Twine("section passed without a copy") +
                   (isCertain ? "" : ", if its columns are contiguous"));
}

namespace {
struct PassSections : spruce::impl::PassSectionsBase<PassSections> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    llvm::MapVector<Operation *, SmallVector<CopiedArgument, 0>> byCall;
    for (auto copy : collect<hlfir::CopyInOp>(getOperation()))
      if (auto argument = CopiedArgument::match(copy, facts);
          argument && canTakeSection(*argument, copy))
        byCall[argument->call].push_back(*argument);
    SymbolTable symbols(getOperation());
    for (auto &[op, sections] : byCall) {
      auto call = cast<fir::CallOp>(op);
      if (canHaveTwin(facts.getCallee(call)))
        passSections(call, sections, facts.getCallee(call), symbols);
    }
  }
};
} // namespace
