//===- Data.cpp - From data clauses to maps -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenACC counts the references of structured constructs apart from those of
// ENTER DATA, as OpenMP does for maps with OMPX_HOLD.
//
//===----------------------------------------------------------------------===//

#include "../OpenMP/Regions/MapClauses.h"
#include "Directives.h"
#include "spruce/Flang/Conventions/Names.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openacc;
using Clause = acc::DataClause;
using Flags = omp::ClauseMapFlags;

SmallVector<Variable> openacc::getVariables(Operation *item) {
  Value address = acc::getVar(item);
  if (Variable root = getRoot(address))
    return {root};
  StringAttr block = getGlobalName(address);
  return llvm::filter_to_vector(
      collect<Variable>(item->getParentOfType<func::FuncOp>()),
      [&](Variable member) {
        return block && getGlobalName(member.getBase()) == block;
      });
}

/// What a list item names, as maps take it.
static Value getListed(Operation *item) {
  Value address = acc::getVar(item);
  auto whole = address.getDefiningOp<Variable>();
  return whole ? whole.getOriginalBase() : address;
}

static Value mapItem(CodeBuilder &builder, Operation *item, Flags flags,
                     int64_t more = 0) {
  llvm::SaveAndRestore atItem(builder.loc, item->getLoc());
  Value listed = getListed(item);
  Values bounds;
  // A string has bounds too, and is mapped whole.
  if (isa<fir::SequenceType>(
          hlfir::getFortranElementOrSequenceType(listed.getType())))
    for (Value operand : acc::getBounds(item)) {
      auto given = operand.getDefiningOp<acc::DataBoundsOp>();
      bounds.push_back(builder.make<omp::MapBoundsOp>(
          builder.getType<omp::MapBoundsType>(), given.getLowerbound(),
          given.getUpperbound(), given.getExtent(), given.getStride(),
          given.getStrideInBytes(), given.getStartIdx()));
    }
  StringRef name = acc::getVarName(item).value_or("");
  if (bounds.empty() && name.ends_with(")"))
    name = name.take_front(name.rfind('('));
  Value map = makeMap(builder, listed, name, flags, bounds, more);

  // The components that lie in one object are kept together.
  Variable root = getRoot(listed);
  if (!root || root == listed.getDefiningOp() ||
      fir::isBoxAddress(listed.getType()))
    return map;
  omp::MapInfoOp parent =
      makeMap(builder, root.getOriginalBase(),
              flang::getSourceName(root.getUniqName()), flags);
  parent.getMembersMutable().append(map);
  parent.setPartialMap(true);
  return parent;
}

/// Only the directions in `allowed` apply, and `extra` is added to each map.
static SmallVector<Value> mapItems(CodeBuilder &builder, ValueRange items,
                                   Flags allowed, Flags extra) {
  SmallVector<Value> maps;
  for (Value operand : items) {
    Operation *item = operand.getDefiningOp();
    auto add = [&](Flags flags, int64_t more = 0) {
      Flags barred = (Flags::to | Flags::from) & ~allowed;
      maps.push_back(mapItem(builder, item, (flags & ~barred) | extra, more));
    };
    switch (acc::getDataClause(item).value_or(Clause::acc_deviceptr)) {
    case Clause::acc_copy:
    case Clause::acc_reduction:
      add(Flags::to | Flags::from);
      break;
    case Clause::acc_copyin:
    case Clause::acc_copyin_readonly:
      add(Flags::to);
      break;
    case Clause::acc_copyout:
      add(Flags::from);
      break;
    case Clause::acc_copyout_zero:
      add(Flags::from, runtime::Zeroed);
      break;
    case Clause::acc_create_zero:
      add(Flags::storage, runtime::Zeroed);
      break;
    case Clause::acc_present:
      add(Flags::present | Flags::implicit);
      break;
    case Clause::acc_attach:
      add(Flags::storage, runtime::LookUp);
      break;
    // The kernels see to the first three. Device code may not follow a detached
    // pointer, and no copy takes a pointer back to the host.
    case Clause::acc_declare_link:
    case Clause::acc_deviceptr:
    case Clause::acc_no_create:
    case Clause::acc_detach:
      break;
    default:
      add(Flags::storage);
    }
  }
  return maps;
}

SmallVector<Value> openacc::mapStructured(CodeBuilder &builder,
                                          ValueRange items) {
  return mapItems(builder, items, Flags::to | Flags::from, Flags::ompx_hold);
}

/// Moves the code of `construct` to the insertion point.
static void inlineCode(CodeBuilder &builder, Operation *construct) {
  Region &code = construct->getRegion(0);
  for (Block &block : code)
    if (Operation *exit = &block.back();
        isa<acc::TerminatorOp, acc::YieldOp>(exit)) {
      CodeBuilder(exit).make<omp::TerminatorOp>();
      exit->erase();
    }
  inlineRegion(builder, code, {});
}

omp::TargetDataOp openacc::enterData(CodeBuilder &builder, Value condition,
                                     ValueRange maps) {
  omp::TargetDataOperands clauses;
  clauses.ifExpr = condition;
  clauses.mapVars = maps;
  auto data = builder.make<omp::TargetDataOp>(clauses);
  openmp::enterConstruct(builder, data);
  return data;
}

omp::TargetDataOp openacc::moveIntoData(CodeBuilder &builder,
                                        Operation *construct, Value condition,
                                        ValueRange maps) {
  CodeBuilder::Detour detour(builder);
  omp::TargetDataOp data = enterData(builder, condition, maps);
  inlineCode(builder, construct);
  return data;
}

static void lower(CodeBuilder &builder, acc::DataOp data) {
  SmallVector<Value> maps =
      mapStructured(builder, data.getDataClauseOperands());
  if (maps.empty())
    inlineCode(builder, data);
  else
    moveIntoData(builder, data, data.getIfCond(), maps);
}

/// Whether two values are the same component of the same object.
static bool isSamePart(Value a, Value b) {
  Operation *first = a.getDefiningOp(), *second = b.getDefiningOp();
  return a == b ||
         (first && second && !isa<Variable>(first) &&
          cast<OpResult>(a).getResultNumber() ==
              cast<OpResult>(b).getResultNumber() &&
          OperationEquivalence::isEquivalentTo(
              first, second,
              [](Value x, Value y) { return success(isSamePart(x, y)); },
              nullptr, OperationEquivalence::IgnoreLocations));
}

static void lower(CodeBuilder &builder, acc::HostDataOp construct) {
  SmallVector<Value> checks;
  if (!construct.getIfPresent())
    for (Value item : construct.getDataClauseOperands())
      checks.push_back(mapItem(builder, item.getDefiningOp(),
                               Flags::present | Flags::implicit));
  omp::TargetDataOp data =
      moveIntoData(builder, construct, construct.getIfCond(), checks);
  Block &body = data.getRegion().front();
  for (Value operand : construct.getDataClauseOperands()) {
    Operation *item = operand.getDefiningOp();
    builder.moveTo(data);
    auto map = openmp::getMap(mapItem(builder, item, Flags::return_param));
    data.getUseDeviceAddrVarsMutable().append(
        map.getPartialMap() ? map.getMembers().front() : map.getResult());
    Value listed = getListed(item);
    Value onDevice = body.addArgument(listed.getType(), item->getLoc());
    builder.setInsertionPointToStart(&body);
    if (auto whole = listed.getDefiningOp<Variable>()) {
      substitute(whole, redeclare(builder, whole, onDevice),
                 getUsers(whole, data));
      continue;
    }
    for (auto part : collect<hlfir::DesignateOp>(data))
      if (isSamePart(part, listed))
        part.replaceAllUsesWith(onDevice);
  }
}

/// An item may be in both directions, which one TARGET UPDATE does not allow.
static void lower(CodeBuilder &builder, acc::UpdateOp update) {
  Flags check = update.getIfPresent() ? Flags::none : Flags::present;
  for (Value operand : update.getDataClauseOperands()) {
    Operation *item = operand.getDefiningOp();
    Flags direction = isa<acc::UpdateDeviceOp>(item) ? Flags::to : Flags::from;
    moveData<omp::TargetUpdateOp>(
        builder, mapItem(builder, item, direction | check), update.getIfCond());
  }
}

static void lower(CodeBuilder &builder, acc::EnterDataOp enter) {
  moveData<omp::TargetEnterDataOp>(
      builder,
      mapItems(builder, enter.getDataClauseOperands(), Flags::to, Flags::none),
      enter.getIfCond());
}

static void lower(CodeBuilder &builder, acc::ExitDataOp exit) {
  moveData<omp::TargetExitDataOp>(
      builder,
      mapItems(builder, exit.getDataClauseOperands(), Flags::from,
               exit.getFinalize() ? Flags::del : Flags::none),
      exit.getIfCond());
}

static void lower(CodeBuilder &builder, acc::DeclareEnterOp enter) {
  moveData<omp::TargetEnterDataOp>(
      builder, mapItems(builder, enter.getDataClauseOperands(), Flags::to,
                        Flags::ompx_hold));
}

static void lower(CodeBuilder &builder, acc::DeclareExitOp exit) {
  moveData<omp::TargetExitDataOp>(
      builder, mapItems(builder, exit.getDataClauseOperands(), Flags::from,
                        Flags::ompx_hold));
}

void openacc::lowerDataDirectives(CodeBuilder &builder) {
  SmallVector<Operation *> lowered;
  for (Operation *op : collect<Operation *>(builder.getModule()))
    llvm::TypeSwitch<Operation *>(op)
        .Case<acc::DataOp, acc::HostDataOp, acc::UpdateOp, acc::EnterDataOp,
              acc::ExitDataOp, acc::DeclareEnterOp, acc::DeclareExitOp>(
            [&](auto directive) {
              builder.moveTo(op);
              lower(builder, directive);
              lowered.push_back(op);
            });
  // The end of a DECLARE's region refers to its start.
  for (Operation *op : lowered) {
    op->dropAllUses();
    op->erase();
  }
}
