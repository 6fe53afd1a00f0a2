//===- LLVMOptions.cpp - Options that act on LLVM IR ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/LLVMOptions.h"
#include "spruce/Driver/Diagnostics.h"
#include "spruce/Driver/Options/Dialect.h"
#include "spruce/Driver/Options/Options.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Remarks/Remark.h"
#include "llvm/Remarks/RemarkStreamer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <map>

using namespace llvm;
using namespace spruce;

/// As in GCC, the last map that fits wins.
static std::string mapPath(StringRef path, const Options &options,
                           bool isDebugInfo) {
  for (const Options::PrefixMap &map : reverse(options.prefixMaps))
    if ((isDebugInfo || !map.isForDebugInfoOnly) &&
        path.consume_front(map.from))
      return map.to + path.str();
  return path.str();
}

static void mapDebugPaths(Module &module, const Options &options) {
  DebugInfoFinder finder;
  finder.processModule(module);
  SetVector<DIFile *> files;
  auto addFiles = [&](auto nodes) {
    for (auto *node : nodes)
      if (DIFile *file = node->getFile())
        files.insert(file);
  };
  addFiles(finder.compile_units());
  addFiles(finder.subprograms());
  addFiles(finder.scopes());
  addFiles(finder.types());
  addFiles(map_range(finder.global_variables(),
                     [](auto *global) { return global->getVariable(); }));
  for (DIFile *file : files)
    for (auto [operand, path] :
         {std::pair{0, file->getFilename()}, {1, file->getDirectory()}})
      file->replaceOperandWith(
          operand,
          MDString::get(module.getContext(), mapPath(path, options, true)));
}

static void mapMessagePaths(Module &module, const Options &options,
                            ArrayRef<std::string> sourceFiles) {
  StringSet<> paths;
  for (const std::string &file : sourceFiles) {
    SmallString<128> path(file);
    consumeError(errorCodeToError(sys::fs::make_absolute(path)));
    sys::path::remove_dots(path);
    paths.insert(path);
  }
  for (GlobalVariable &global : make_early_inc_range(module.globals())) {
    auto *text = global.isConstant() && global.hasInitializer()
                     ? dyn_cast<ConstantDataArray>(global.getInitializer())
                     : nullptr;
    if (!text || !text->isCString() || !global.isDiscardableIfUnused() ||
        global.hasPrivateLinkage() || !paths.contains(text->getAsCString()))
      continue;
    // The name of a literal spells its text, so that must go too.
    Constant *mapped = ConstantDataArray::getString(
        module.getContext(), mapPath(text->getAsCString(), options, false));
    global.replaceAllUsesWith(
        new GlobalVariable(module, mapped->getType(), /*isConstant=*/true,
                           GlobalValue::PrivateLinkage, mapped, "file"));
    global.eraseFromParent();
  }
}

static void setVisibility(Module &module, StringRef kind) {
  for (GlobalValue &value : module.global_values())
    if (!value.isDeclarationForLinker() && !value.hasLocalLinkage() &&
        !value.hasAppendingLinkage() && value.hasDefaultVisibility())
      value.setVisibility(kind == "protected" ? GlobalValue::ProtectedVisibility
                                              : GlobalValue::HiddenVisibility);
}

/// Debuggers lose a variable whose address is only in a register, so those that
/// were moved off the stack get a slot that holds it.
static void keepAddressesForDebugger(Function *push) {
  if (!push)
    return;
  for (User *user : push->users()) {
    auto *address = cast<Instruction>(user);
    for (DbgVariableRecord *variable : findDVRDeclares(address)) {
      IRBuilder<> builder(&address->getFunction()->front().front());
      Value *slot = builder.CreateAlloca(address->getType());
      builder.SetInsertPoint(address->getNextNode());
      builder.CreateStore(address, slot);
      variable->replaceVariableLocationOp(address, slot);
      variable->setExpression(DIExpression::prepend(variable->getExpression(),
                                                    DIExpression::DerefBefore));
    }
  }
}

/// runtime/io/Unit.cpp looks for these symbols.
static void tellRuntime(Module &module, const Options &options) {
  auto define = [&](StringRef name, uint64_t value) {
    Type *word = Type::getInt64Ty(module.getContext());
    appendToUsed(module,
                 new GlobalVariable(module, word, /*isConstant=*/true,
                                    GlobalValue::WeakAnyLinkage,
                                    ConstantInt::get(word, value), name));
  };
  if (getDialect().hasDefaultWidths)
    define("__spruce_format_defaults", 1);
  if (Function *main = module.getFunction("main"); !main || main->empty())
    return;
  if (options.markerBytes != Options().markerBytes)
    define("__spruce_record_marker", options.markerBytes);
  if (options.subrecordBytes)
    define("__spruce_subrecord_length", options.subrecordBytes);
  if (!getDialect().signsZero)
    define("__spruce_no_sign_zero", 1);
}

static void callAs(Function &routine, const Twine &name) {
  routine.replaceAllUsesWith(
      routine.getParent()
          ->getOrInsertFunction(name.str(), routine.getFunctionType())
          .getCallee());
}

static void renameExternals(Module &module, const Options &options) {
  for (Function &routine : module) {
    StringRef name = routine.getName();
    if (!routine.isDeclaration())
      continue;
    // The embedded routines call BLAS by its usual names.
    if (options.externalBlas && !options.hasUnderscores &&
        name.substr(1) == "gemm_")
      callAs(routine, name.drop_back());
    // spruce-setup-mpi so names an elemental procedure of a module that
    // gfortran compiled, since BIND(C) cannot.
    if (name.consume_front("gfortran_module__")) {
      auto [owner, procedure] =
          name.drop_back(options.hasUnderscores).split("__");
      callAs(routine, "__" + owner + "_MOD_" + procedure);
    }
  }
}

void spruce::applyOptions(Module &module, const Options &options,
                          ArrayRef<std::string> sourceFiles) {
  if (options.protectBranches)
    module.setModuleFlag(Module::Min, "cf-protection-branch", 1);
  if (options.protectReturns)
    module.setModuleFlag(Module::Min, "cf-protection-return", 1);
  if (!options.visibility.empty() && options.visibility != "default")
    setVisibility(module, options.visibility);
  for (StringRef push : {"__spruce_push", "__spruce_push_once"})
    keepAddressesForDebugger(module.getFunction(push));
  tellRuntime(module, options);
  renameExternals(module, options);
  if (!options.prefixMaps.empty()) {
    mapDebugPaths(module, options);
    mapMessagePaths(module, options, sourceFiles);
  }

  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (options.sizeLevel > 0)
      function.addFnAttr(Attribute::OptimizeForSize);
    if (options.sizeLevel > 1)
      function.addFnAttr(Attribute::MinSize);
    if (!options.stackProtector.empty())
      function.addFnAttr(
          Attribute::getAttrKindFromName(options.stackProtector));
    if (options.probeStack)
      function.addFnAttr("probe-stack", "inline-asm");
    if (options.realignStack)
      function.addFnAttr("stackrealign");
    // The user's own procedures have it already, but not the embedded ones.
    if (options.hasStrictArithmetic() && !module.getTargetTriple().isGPU())
      function.addFnAttr(Attribute::StrictFP);
  }
}

void spruce::recordRemarks(Module &module) {
  remarks::RemarkStreamer *record = module.getContext().getMainRemarkStreamer();
  if (!record)
    return;
  // A line belongs to the last procedure that starts at or before it.
  std::map<unsigned, const Function *, std::greater<>> starts;
  for (const Function &function : module)
    if (DISubprogram *procedure = function.getSubprogram();
        procedure && !function.isDeclaration())
      starts.try_emplace(procedure->getLine(), &function);

  for (const Remark &own : getRecordedRemarks()) {
    if (!record->matchesFilter(own.pass))
      continue;
    remarks::Remark remark;
    remark.RemarkType =
        own.isMissed ? remarks::Type::Missed : remarks::Type::Passed;
    remark.PassName = own.pass;
    remark.RemarkName = "Decision";
    remark.Loc = {own.file, own.line, own.column};
    if (auto found = starts.lower_bound(own.line); found != starts.end()) {
      remark.FunctionName = found->second->getName();
      // Viewers group by file name, so it is spelled as in LLVM's remarks.
      StringRef file = found->second->getSubprogram()->getFilename();
      if (sys::path::filename(own.file) == sys::path::filename(file))
        remark.Loc->SourceFilePath = file;
    }
    remark.Args.emplace_back();
    remark.Args.back().Key = "String";
    remark.Args.back().Val = own.message;
    record->getSerializer().emit(remark);
  }
}
