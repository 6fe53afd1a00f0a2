//===- SaveProcedures.cpp - Choose what a module saves --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Users are rebuilt when the saved data changes. So it holds nothing that
// follows the rest of the file: no line numbers, no numbered names, no unused
// declarations, and no initial values of variables.
//
//===----------------------------------------------------------------------===//

#include "SavedCode.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/IR/Iterators.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Calls/Inlinable.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Support/Environment.h"
#include "spruce/Support/Sizes.h"
#include "spruce/Tuning/Tuning.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace spruce;

/// The operations of `procedure` that do nothing, users first. Lowering
/// declares every variable of a module in each of its procedures.
static SetVector<Operation *> findIdleOperations(func::FuncOp procedure) {
  SetVector<Operation *> idle;
  procedure.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    auto declare = dyn_cast<hlfir::DeclareOp>(op);
    if (op->getNumRegions() == 0 &&
        llvm::all_of(op->getUsers(),
                     [&](Operation *user) { return idle.contains(user); }) &&
        (declare ? bool(getGlobalName(declare.getMemref()))
                 : isa<fir::UseStmtOp>(op) || wouldOpBeTriviallyDead(op)))
      idle.insert(op);
  });
  return idle;
}

/// Input and output stay at home: they cost far more than a call, and their
/// errors should name a line. So do directives, which users may not enable.
static bool canLeaveFile(Operation *op) {
  return isa<fir::FIROpsDialect, hlfir::hlfirDialect, arith::ArithDialect,
             math::MathDialect, complex::ComplexDialect, func::FuncDialect,
             cf::ControlFlowDialect, LLVM::LLVMDialect>(op->getDialect()) &&
         !isa<LLVM::CallOp, LLVM::AddressOfOp>(op) &&
         !flang::RuntimeCall(op).has(flang::DoesIO);
}

/// Whether `global` is a SAVE variable that its object keeps to itself.
static bool isHiddenVariable(fir::GlobalOp global) {
  return !global.getConstant() && global.getLinkName() == "internal";
}

/// Whether each object that uses `global` may have its own.
static bool canBeCopied(fir::GlobalOp global) {
  return global.getLinkName() && global.getLinkName() != "common" &&
         !isHiddenVariable(global);
}

static bool isTable(StringRef name) {
  return flang::isTypeTable(name) && !flang::isGenerated(name);
}

namespace {
class Saver {
public:
  Saver(ModuleOp module, const ModuleFacts &facts, const SaveOptions &options)
      : facts(facts), options(options), symbols(module),
        kinds(fir::getKindMapping(module)),
        scratch(ModuleOp::create(module.getLoc())) {}

  void offer(StringRef name);

  SavedData data;

private:
  /// A symbol as other files will see it.
  struct Copy {
    OwningOpRef<Operation *> op;
    SmallVector<Operation *> needed;
    bool isUsable = true;
  };

  Operation *lookUp(StringAttr name);
  Copy &getCopy(Operation *symbol);
  bool complete(Copy &copy);
  Operation *copyBody(func::FuncOp procedure);
  Operation *copyDeclaration(Operation *symbol);
  void forgetPlace(fir::CallOp call, FileLineColLoc file);
  void nameByContents(fir::AddrOfOp address);
  bool isSmall(fir::GlobalOp global) const;
  bool isNeverWritten(fir::GlobalOp variable);
  bool isForeign(Operation *symbol) const;
  std::string summarize(func::FuncOp procedure) const;
  void save(Operation *symbol);

  const ModuleFacts &facts;
  const SaveOptions &options;
  SymbolTable symbols;
  fir::KindMapping kinds;
  /// Holds the constants that only copies refer to.
  OwningOpRef<ModuleOp> scratch;
  std::map<Operation *, Copy> copies;
  DenseSet<Operation *> saved;
  /// By the name of the global. It is filled when first needed.
  DenseMap<StringAttr, SmallVector<fir::AddrOfOp>> addresses;
};
} // namespace

Operation *Saver::lookUp(StringAttr name) {
  Operation *symbol = symbols.lookup(name);
  return symbol ? symbol : scratch->lookupSymbol(name);
}

bool Saver::isSmall(fir::GlobalOp global) const {
  return estimateSize(global.getType(), kinds) <= tuning::maxSavedConstantBytes;
}

bool Saver::isNeverWritten(fir::GlobalOp variable) {
  if (addresses.empty())
    for (auto address : collect<fir::AddrOfOp>(symbols.getOp()))
      addresses[address.getSymbol().getRootReference()].push_back(address);
  StringAttr name = variable.getSymNameAttr();
  return !facts.isTarget(name) &&
         llvm::all_of(addresses[name], [&](fir::AddrOfOp address) {
           auto user = address->getParentOfType<func::FuncOp>();
           const CallSummary::Reach &written = facts.getSummary(user).written;
           return !written.everything && !written.globals.contains(name);
         });
}

/// The runtime is told a file and a line, for its messages. They become `file`.
void Saver::forgetPlace(fir::CallOp call, FileLineColLoc file) {
  auto place = dyn_cast<FileLineColLoc>(call.getLoc());
  if (!place || place == file || !facts.callsRuntime(call))
    return;
  for (unsigned i = 0; i + 1 < call.getNumOperands(); ++i) {
    Value path = call.getOperand(i), line = call.getOperand(i + 1);
    StringAttr name = getGlobalName(path);
    auto literal = name ? symbols.lookup<fir::GlobalOp>(name) : nullptr;
    if (!literal || fir::getIntIfConstant(line) != place.getLine() ||
        llvm::none_of(literal.getRegion().getOps<fir::StringLitOp>(),
                      [&](fir::StringLitOp text) {
                        auto value = dyn_cast<StringAttr>(text.getValue());
                        return value && value.strref().drop_back() ==
                                            place.getFilename().strref();
                      }))
      continue;
    CodeBuilder builder(call);
    builder.loc = file;
    call.setOperand(
        i, builder.convert(path.getType(),
                           fir::factory::locationToFilename(builder, file)));
    call.setOperand(i + 1, builder.integer(line.getType(), 0));
  }
}

/// Lowering numbers the literal arrays of a file, and gives other files no
/// value for a named one. Both become private constants, with names from their
/// values.
void Saver::nameByContents(fir::AddrOfOp address) {
  StringAttr name = address.getSymbol().getRootReference();
  auto global = symbols.lookup<fir::GlobalOp>(name);
  if (!global || !global.getConstant() || !global.isInitialized() ||
      !isSmall(global))
    return;
  bool isLiteral = flang::isGenerated(name);
  if (isLiteral
          ? global.getLinkName() != "internal" || flang::isDefaultValue(name)
          : global.getLinkName() || isTable(name))
    return;
  StringRef stem = name.strref().rsplit('.').first;
  OwningOpRef<fir::GlobalOp> copy = global.clone();
  copy->setSymName(stem);
  copy->setSymrefAttr(SymbolRefAttr::get(copy->getSymNameAttr()));
  copy->setLinkName("internal");
  copy->walk(
      [&](Operation *op) { op->setLoc(UnknownLoc::get(op->getContext())); });
  auto unique = StringAttr::get(
      name.getContext(),
      stem + ".x" +
          llvm::utohexstr(llvm::xxh3_64bits(encodeSymbol(*copy)),
                          /*LowerCase=*/true));
  copy->setSymNameAttr(unique);
  copy->setSymrefAttr(SymbolRefAttr::get(unique));
  if (!lookUp(unique))
    scratch->push_back(copy.release());
  address.setSymbolAttr(SymbolRefAttr::get(unique));
  for (Operation *user : address->getUsers())
    if (auto declare = dyn_cast<hlfir::DeclareOp>(user); declare && isLiteral)
      declare.setUniqNameAttr(unique);
}

/// Null if the body is not worth inlining, or cannot be compiled elsewhere.
Operation *Saver::copyBody(func::FuncOp procedure) {
  auto place = procedure.getLoc()->findInstanceOf<FileLineColLoc>();
  if (!options.bodies || !place || procedure.isDeclaration() ||
      isInStrictProcedure(procedure) || facts.getSummary(procedure).isRecursive)
    return nullptr;
  SetVector<Operation *> idle = findIdleOperations(procedure);
  size_t size = 0;
  if (holds(procedure, [&](Operation *op) {
        return !idle.contains(op) &&
               (++size > tuning::maxSavedSize || !canLeaveFile(op));
      }))
    return nullptr;

  func::FuncOp copy = procedure.clone();
  scratch->push_back(copy);
  auto file = FileLineColLoc::get(
      copy.getContext(), llvm::sys::path::filename(place.getFilename()), 0, 0);
  copy.walk([&](fir::CallOp call) { forgetPlace(call, file); });
  copy->remove();
  OwningOpRef<func::FuncOp> owner = copy;
  for (Operation *op : findIdleOperations(copy))
    op->erase();
  if (size > tuning::maxSizeLeftToLLVM && !isWorthInlining(*owner))
    return nullptr;
  copy.walk([&](Block *block) {
    for (BlockArgument argument : block->getArguments())
      argument.setLoc(file);
  });
  copy.walk([&](Operation *op) { op->setLoc(file); });
  if (isLinkable(copy))
    setLinkage(copy, LLVM::Linkage::External);
  return owner.release();
}

/// Null if the linker would not find `symbol`.
Operation *Saver::copyDeclaration(Operation *symbol) {
  if (auto procedure = dyn_cast<func::FuncOp>(symbol)) {
    if (!isLinkable(procedure))
      return nullptr;
    func::FuncOp copy = procedure.cloneWithoutRegions();
    dropBody(copy);
    return copy;
  }
  auto global = dyn_cast<fir::GlobalOp>(symbol);
  if (!global || canBeCopied(global) ||
      (isHiddenVariable(global) && !flang::isLocalVariable(global.getName())))
    return nullptr;
  fir::GlobalOp copy = global.cloneWithoutRegions();
  copy.removeInitValAttr();
  copy.removeLinkNameAttr();
  return copy;
}

/// Returns whether all that `copy` refers to can be had in other files.
bool Saver::complete(Copy &copy) {
  Operation *op = copy.op.get();
  if (!op)
    return false;
  for (NamedAttribute attribute : llvm::to_vector(op->getDiscardableAttrs()))
    if (attribute.getName() == marks::summary ||
        attribute.getName().strref().starts_with("omp."))
      op->removeAttr(attribute.getName());
  auto procedure = dyn_cast<func::FuncOp>(op);
  if (procedure)
    procedure.setPrivate();
  if (!procedure || procedure.isDeclaration())
    op->walk([](Operation *inner) {
      inner->setLoc(UnknownLoc::get(inner->getContext()));
      for (Region &region : inner->getRegions())
        for (Block &block : region)
          for (BlockArgument argument : block.getArguments())
            argument.setLoc(inner->getLoc());
    });
  op->walk([&](fir::AddrOfOp address) { nameByContents(address); });
  copy.needed.clear();
  for (auto [name, user] : getNeededSymbols(op)) {
    Operation *symbol = lookUp(name);
    if (symbol ? !getCopy(symbol).isUsable : user != nullptr)
      return false;
    if (symbol)
      copy.needed.push_back(symbol);
  }
  return true;
}

/// The tables of a type refer to each other, so a copy counts as usable while
/// it is being made. If that proves wrong, the importer finds a symbol missing.
Saver::Copy &Saver::getCopy(Operation *symbol) {
  auto [entry, isNew] = copies.try_emplace(symbol);
  Copy &copy = entry->second;
  if (!isNew)
    return copy;
  auto global = dyn_cast<fir::GlobalOp>(symbol);
  // LLVM folds a table that DATA fills, but not once other objects can see it.
  if (global && isHiddenVariable(global) && isSmall(global) &&
      isNeverWritten(global))
    global.setConstant(true);
  if (auto procedure = dyn_cast<func::FuncOp>(symbol))
    copy.op = copyBody(procedure);
  else if (global ? canBeCopied(global) &&
                        (isSmall(global) || isTable(global.getSymName()))
                  : isa<fir::FIROpsDialect>(symbol->getDialect()))
    copy.op = symbol->clone();
  if (!complete(copy)) {
    copy.op = copyDeclaration(symbol);
    copy.isUsable = complete(copy);
  }
  return copy;
}

/// A shared library may take `symbol` from another, which its users do not
/// name.
bool Saver::isForeign(Operation *symbol) const {
  if (!options.mayBeShared)
    return false;
  if (auto global = dyn_cast<fir::GlobalOp>(symbol))
    return !global.isInitialized();
  auto procedure = dyn_cast<func::FuncOp>(symbol);
  return procedure && !flang::isRuntimeRoutine(procedure) &&
         (procedure.isDeclaration() ||
          getLinkage(procedure) == LLVM::Linkage::AvailableExternally);
}

std::string Saver::summarize(func::FuncOp procedure) const {
  CallSummary summary = facts.getSummary(procedure);
  // Users may not see that a variable is a target, and yet point at it.
  for (CallSummary::Reach *reach : {&summary.touched, &summary.written})
    reach->pointees |= llvm::any_of(
        reach->globals, [&](StringAttr name) { return facts.isTarget(name); });
  return printSummary(summary);
}

void Saver::save(Operation *symbol) {
  Copy &copy = getCopy(symbol);
  if (!copy.isUsable || !saved.insert(symbol).second)
    return;
  SavedSymbol &record = data.symbols[SymbolTable::getSymbolName(symbol).str()];
  record.code = encodeSymbol(copy.op.get());
  if (isForeign(symbol))
    record.kind = SavedSymbol::Kind::Foreign;
  if (auto procedure = dyn_cast<func::FuncOp>(symbol)) {
    record.summary = summarize(procedure);
    if (auto body = cast<func::FuncOp>(copy.op.get()); !body.isDeclaration())
      record.options = selectOptions(body, *options.bodies);
  } else if (auto global = dyn_cast<fir::GlobalOp>(symbol);
             global && isHiddenVariable(global)) {
    global.removeLinkNameAttr();
  }
  for (Operation *needed : copy.needed)
    save(needed);
}

void Saver::offer(StringRef name) {
  auto procedure = symbols.lookup<func::FuncOp>(name);
  if (!procedure || procedure.isDeclaration() ||
      getLinkage(procedure) != LLVM::Linkage::External)
    return;
  std::string summary = summarize(procedure);
  if (!cast<func::FuncOp>(getCopy(procedure).op.get()).isDeclaration())
    save(procedure);
  else if (summary.empty())
    return;
  SavedSymbol &record = data.symbols[name.str()];
  record.kind = SavedSymbol::Kind::Offered;
  record.summary = summary;
}

SavedData spruce::saveProcedures(ModuleOp module, const ModuleFacts &facts,
                                 ArrayRef<std::string> names,
                                 const SaveOptions &options) {
  Saver saver(module, facts, options);
  for (const std::string &name : names)
    saver.offer(name);
  return std::move(saver.data);
}
