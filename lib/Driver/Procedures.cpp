//===- Procedures.cpp - What lowering does not keep -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Procedures.h"
#include "flang/Lower/Mangler.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "spruce/Analysis/CallSummaries.h"

using namespace Fortran::semantics;

static std::function<SemanticsContext *()> semanticsSource;

void spruce::setSemanticsSource(std::function<SemanticsContext *()> source) {
  semanticsSource = std::move(source);
}

static void describe(const Symbol &symbol, mlir::SymbolTable &functions) {
  const auto *details = symbol.detailsIf<SubprogramDetails>();
  if (!details || details->isDummy() || details->stmtFunction() ||
      symbol.attrs().test(Attr::ABSTRACT))
    return;
  bool isRecursive = symbol.attrs().test(Attr::RECURSIVE);
  bool isPureSubroutine = !details->isFunction() && IsPureProcedure(symbol);
  if (!isRecursive && !isPureSubroutine)
    return;
  auto function = functions.lookup<mlir::func::FuncOp>(
      details->bindName() ? *details->bindName()
                          : Fortran::lower::mangle::mangleName(symbol));
  if (!function)
    return;

  mlir::Builder builder(function);
  if (isRecursive)
    function->setAttr(spruce::marks::declaredRecursive, builder.getUnitAttr());
  // An alternate return is a dummy that no argument stands for.
  if (isPureSubroutine && !llvm::is_contained(details->dummyArgs(), nullptr))
    function->setAttr(spruce::marks::readsOnly,
                      builder.getDenseBoolArrayAttr(llvm::map_to_vector(
                          details->dummyArgs(), [](const Symbol *dummy) {
                            return IsIntentIn(*dummy) ||
                                   dummy->attrs().test(Attr::VALUE);
                          })));
}

static void describeAll(const Scope &parent, mlir::SymbolTable &functions) {
  for (const Scope &scope : parent.children()) {
    // A name in a BLOCK can only be mangled while it is lowered.
    if (scope.kind() == Scope::Kind::BlockConstruct)
      continue;
    if (scope.kind() == Scope::Kind::Subprogram && scope.symbol())
      describe(*scope.symbol(), functions);
    describeAll(scope, functions);
  }
}

namespace {
struct DescribeProcedures
    : mlir::PassWrapper<DescribeProcedures,
                        mlir::OperationPass<mlir::ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DescribeProcedures)

  void runOnOperation() override {
    if (SemanticsContext *semantics = semanticsSource()) {
      mlir::SymbolTable functions(getOperation());
      describeAll(semantics->globalScope(), functions);
    }
  }
};
} // namespace

std::unique_ptr<mlir::Pass> spruce::createDescribeProcedures() {
  return std::make_unique<DescribeProcedures>();
}
