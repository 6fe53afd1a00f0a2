//===- ImportProcedures.cpp - Take what modules have saved ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An imported body is `available_externally`: it is there to be inlined, and
// the calls that remain go to the module's own object.
//
//===----------------------------------------------------------------------===//

#include "SavedCode.h"
#include "spruce/Analysis/CallGraph.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Support/Remarks.h"
#include "spruce/Tuning/Tuning.h"
#include <deque>

using namespace mlir;
using namespace spruce;

static const SavedSymbol *findSaved(const SavedData &source, StringRef name) {
  auto found = source.symbols.find(name);
  return found == source.symbols.end() ? nullptr : &found->second;
}

static void setSummary(Operation *procedure, const SavedSymbol &saved) {
  if (!saved.summary.empty())
    procedure->setAttr(marks::summary,
                       StringAttr::get(procedure->getContext(), saved.summary));
}

/// Two files may differ on the type of a COMMON block or of an external
/// procedure.
static bool fitsUse(Operation *symbol, Operation *user) {
  auto procedure = dyn_cast<func::FuncOp>(symbol);
  auto global = dyn_cast<fir::GlobalOp>(symbol);
  if (auto call = dyn_cast_or_null<fir::CallOp>(user))
    return procedure && procedure.getFunctionType() == call.getFunctionType();
  if (auto address = dyn_cast_or_null<fir::AddrOfOp>(user))
    return procedure ? procedure.getFunctionType() == address.getType()
                     : global && global.getType() ==
                                     fir::unwrapRefType(address.getType());
  return true;
}

namespace {
class Importer {
public:
  Importer(ModuleOp module, const BodyOptions *options)
      : module(module), options(options), symbols(module) {}

  void run(ArrayRef<const SavedData *> sources);

private:
  struct Request {
    fir::CallOp call;
    const SavedData *source;
    /// How many imported bodies lie between the file's own code and `call`.
    unsigned depth;
  };
  /// Symbols that enter the module together, or not at all.
  using Batch = llvm::MapVector<StringAttr, OwningOpRef<Operation *>>;

  void serve(Request request);
  bool gather(Operation *code, const SavedData &source, Batch &batch);
  bool gather(NeededSymbol needed, const SavedData &source, Batch &batch);
  bool canTakeBody(const SavedSymbol &saved) const {
    return options && haveOptions(*options, saved.options);
  }

  ModuleOp module;
  const BodyOptions *options;
  SymbolTable symbols;
  std::deque<Request> requests;
  DenseSet<StringAttr> served;
  /// The variables that the file's own code uses, and so must be linked with.
  DenseSet<StringAttr> linkedVariables;
};
} // namespace

bool Importer::gather(NeededSymbol needed, const SavedData &source,
                      Batch &batch) {
  auto [name, user] = needed;
  const SavedSymbol *saved = findSaved(source, name);
  bool isForeign = saved && saved->kind == SavedSymbol::Kind::Foreign;
  bool isCall = isa_and_nonnull<fir::CallOp>(user);
  Operation *present = symbols.lookup(name);
  if (auto *pending = batch.find(name); !present && pending != batch.end())
    present = pending->second.get();
  if (present) {
    // A private copy of a procedure has another address than the original.
    auto procedure = dyn_cast<func::FuncOp>(present);
    return fitsUse(present, user) &&
           (!isForeign || (procedure ? isCall || isLinkable(procedure)
                                     : linkedVariables.contains(name)));
  }
  if (!saved)
    return !user;

  OwningOpRef<Operation *> owner =
      decodeSymbol(saved->code, module.getContext());
  Operation *symbol = owner.get();
  if (!symbol || !fitsUse(symbol, user) || (isForeign && !isCall))
    return false;
  if (auto procedure = dyn_cast<func::FuncOp>(symbol)) {
    setSummary(procedure, *saved);
    if (isForeign)
      setLinkage(procedure, LLVM::Linkage::Internal);
    if (isLinkable(procedure))
      dropBody(procedure);
    else if (!canTakeBody(*saved))
      return false;
  }
  batch[name] = std::move(owner);
  return gather(symbol, source, batch);
}

/// Adds to `batch` what `code` needs and the module lacks, if all can be had.
bool Importer::gather(Operation *code, const SavedData &source, Batch &batch) {
  return llvm::all_of(getNeededSymbols(code), [&](NeededSymbol needed) {
    return gather(needed, source, batch);
  });
}

void Importer::serve(Request request) {
  auto [call, source, depth] = request;
  StringAttr name = call.getCalleeAttr().getRootReference();
  auto declaration = symbols.lookup<func::FuncOp>(name);
  const SavedSymbol *saved = findSaved(*source, name);
  if (!saved || !declaration || !declaration.isDeclaration() ||
      !served.insert(name).second)
    return;
  setSummary(declaration, *saved);
  if (saved->options.empty() || depth > tuning::maxImportDepth)
    return;
  if (!canTakeBody(*saved))
    return tellMissed(call.getLoc(), "body not imported: its module was "
                                     "compiled with other options");

  OwningOpRef<Operation *> owner =
      decodeSymbol(saved->code, module.getContext());
  auto body = dyn_cast_or_null<func::FuncOp>(owner.get());
  Batch batch;
  if (!body || body.getFunctionType() != declaration.getFunctionType() ||
      !gather(body, *source, batch))
    return tellMissed(call.getLoc(), "body not imported: it uses something "
                                     "that this file may not be linked with, "
                                     "or declares differently");
  symbols.erase(declaration);
  setSummary(body, *saved);
  setLinkage(body, LLVM::Linkage::AvailableExternally);
  batch[name] = std::move(owner);
  for (auto &entry : batch) {
    Operation *symbol = entry.second.release();
    symbols.insert(symbol);
    for (auto inner : collect<fir::CallOp>(symbol))
      if (inner.getCallee())
        requests.push_back({inner, source, depth + 1});
  }
}

void Importer::run(ArrayRef<const SavedData *> sources) {
  llvm::StringMap<const SavedData *> offers;
  for (const SavedData *source : sources)
    for (const auto &[name, saved] : source->symbols)
      if (saved.kind == SavedSymbol::Kind::Offered)
        offers.try_emplace(name, source);
  for (auto call : collect<fir::CallOp>(module))
    if (SymbolRefAttr callee = call.getCalleeAttr())
      if (const SavedData *source = offers.lookup(callee.getRootReference()))
        requests.push_back({call, source, 0});
  if (requests.empty())
    return;

  spruce::CallGraph graph(module, symbols);
  for (auto procedure : module.getOps<func::FuncOp>())
    for (auto [symbol, user] : graph.getReferences(procedure))
      if (auto global = dyn_cast<fir::GlobalOp>(symbol))
        linkedVariables.insert(global.getSymNameAttr());
  for (auto global : module.getOps<fir::GlobalOp>())
    if (global.isInitialized())
      linkedVariables.insert(global.getSymNameAttr());

  for (; !requests.empty(); requests.pop_front())
    serve(requests.front());
}

void spruce::importProcedures(ModuleOp module,
                              ArrayRef<const SavedData *> sources,
                              const BodyOptions *options) {
  Importer(module, options).run(sources);
}

void spruce::dropImportedBodies(ModuleOp module) {
  auto isImported = [](Operation *symbol) {
    auto procedure = dyn_cast<func::FuncOp>(symbol);
    return procedure &&
           getLinkage(procedure) == LLVM::Linkage::AvailableExternally;
  };
  SmallVector<Operation *> own, imported;
  for (Operation &symbol : *module.getBody())
    if (isImported(&symbol))
      imported.push_back(&symbol);
    else if (isa<func::FuncOp>(symbol))
      own.push_back(&symbol);
  if (imported.empty())
    return;

  auto isTooLarge = [&](Operation *symbol) {
    return isImported(symbol) &&
           countOperations(symbol) > tuning::maxSizeLeftToLLVM;
  };
  SymbolTable symbols(module);
  spruce::CallGraph::Reached reached =
      spruce::CallGraph(module, symbols).reach(own, isTooLarge);
  for (Operation *procedure : imported)
    if (!reached.contains(procedure) || isTooLarge(procedure))
      dropBody(cast<func::FuncOp>(procedure));
}
