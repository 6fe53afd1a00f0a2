//===- OpenACCRecipes.cpp - Keep lowering from making copies --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering asks the type of a private variable for a recipe, and crashes or
// stops on strings and some records. Spruce makes its own copies, so any recipe
// will do.
//
//===----------------------------------------------------------------------===//

#include "Wrap.h"
#include "flang/Optimizer/Dialect/FIRDialect.h"
#include "flang/Optimizer/Dialect/FIRType.h"
#include "mlir/Dialect/OpenACC/OpenACC.h"

using namespace mlir;

namespace {
template <typename Variable>
struct WithoutRecipe
    : acc::MappableType::ExternalModel<WithoutRecipe<Variable>, Variable> {
  bool hasUnknownDimensions(Type) const { return true; }

  Value generatePrivateInit(Type, OpBuilder &, Location,
                            TypedValue<acc::MappableType> variable, StringRef,
                            ValueRange, Value, bool &needsDestroy) const {
    needsDestroy = false;
    return variable;
  }
};
} // namespace

template <typename... Variables>
static void attachModels(MLIRContext *context, fir::FIROpsDialect *) {
  (Variables::template attachInterface<WithoutRecipe<Variables>>(*context),
   ...);
}

using Register = void(DialectRegistry &);
SPRUCE_WRAP(Register, flangsRegister, registerWithoutRecipes,
            "_ZN3fir3acc25registerOpenACCExtensionsERN4mlir15DialectRegistryE");

/// A type keeps the first model that it is given.
void registerWithoutRecipes(DialectRegistry &registry) {
  registry.addExtension(
      &attachModels<fir::BoxCharType, fir::BoxType, fir::ClassType,
                    fir::HeapType, fir::PointerType, fir::ReferenceType>);
  flangsRegister(registry);
}
