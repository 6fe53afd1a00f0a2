//===- Independence.cpp - Tell LLVM what a schedule proved ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Independence.h"
#include "flang/Optimizer/Builder/Complex.h"
#include "spruce/Analysis/Walks.h"

using namespace mlir;
using namespace spruce;

/// Loads and stores complex numbers by parts, and returns the stores that then
/// stand for `statements`. LLVM would split them too, and drop their groups.
static SmallVector<fir::StoreOp>
splitComplex(fir::DoLoopOp loop, ArrayRef<fir::StoreOp> statements) {
  auto isComplex = [](Value address) {
    return isa<ComplexType>(fir::unwrapRefType(address.getType())) &&
           address.getDefiningOp<hlfir::DesignateOp>() &&
           !fir::isa_volatile_type(address.getType());
  };
  auto getPart = [](CodeBuilder &builder, Value address, bool isImaginary) {
    auto type = cast<ComplexType>(fir::unwrapRefType(address.getType()));
    return builder.make<hlfir::DesignateOp>(
        builder.getRefType(type.getElementType()), address, /*component=*/"",
        /*component_shape=*/Value(), hlfir::DesignateOp::Subscripts(),
        /*substring=*/ValueRange(), isImaginary);
  };
  for (auto load : collect<fir::LoadOp>(loop)) {
    if (!isComplex(load.getMemref()) || load.getAccessGroups())
      continue;
    CodeBuilder builder(load);
    Value real = builder.load(getPart(builder, load.getMemref(), false));
    Value imaginary = builder.load(getPart(builder, load.getMemref(), true));
    load.replaceAllUsesWith(
        fir::factory::Complex(builder, builder.loc)
            .createComplex(load.getType(), real, imaginary));
    load.erase();
  }
  SmallVector<fir::StoreOp> stores;
  for (fir::StoreOp store : statements) {
    if (!isComplex(store.getMemref()) || store.getAccessGroups()) {
      stores.push_back(store);
      continue;
    }
    CodeBuilder builder(store);
    for (bool isImaginary : {false, true}) {
      Value part = fir::factory::Complex(builder, builder.loc)
                       .extractComplexPart(store.getValue(), isImaginary);
      stores.push_back(builder.make<fir::StoreOp>(
          part, getPart(builder, store.getMemref(), isImaginary)));
    }
    store.erase();
  }
  return stores;
}

/// Copies each string that fits a register by a load and a store, which can
/// join a group as a call to memmove cannot. Returns those that are to.
static SmallVector<LLVM::AccessGroupOpInterface>
copyShortStrings(fir::DoLoopOp loop, ArrayRef<Operation *> statements) {
  auto getBytes = [](Value string) -> int64_t {
    auto type = dyn_cast_or_null<fir::CharacterType>(
        fir::dyn_cast_ptrEleTy(string.getType()));
    return type && type.hasConstantLen() &&
                   !fir::isa_volatile_type(string.getType())
               ? type.getLen() * type.getFKind()
               : 0;
  };
  SmallVector<LLVM::AccessGroupOpInterface> accesses;
  // Only an array statement's proof covers its strings.
  if (llvm::none_of(statements, llvm::IsaPred<hlfir::AssignOp>))
    return accesses;
  for (auto assign : collect<hlfir::AssignOp>(loop)) {
    int64_t bytes = getBytes(assign.getLhs());
    if (!llvm::is_contained({1, 2, 4, 8}, bytes) ||
        getBytes(assign.getRhs()) != bytes)
      continue;
    CodeBuilder builder(assign);
    Type pointer = LLVM::LLVMPointerType::get(builder.getContext());
    auto load = builder.make<LLVM::LoadOp>(
        builder.getIntegerType(8 * bytes),
        builder.convert(pointer, assign.getRhs()), /*alignment=*/1);
    auto store = builder.make<LLVM::StoreOp>(
        load, builder.convert(pointer, assign.getLhs()), /*alignment=*/1);
    accesses.push_back(load);
    if (llvm::is_contained(statements, assign))
      accesses.push_back(store);
    assign.erase();
  }
  return accesses;
}

void spruce::promiseIndependence(fir::DoLoopOp loop,
                                 ArrayRef<Operation *> statements) {
  SmallVector<fir::StoreOp> stores;
  for (Operation *statement : statements)
    if (auto store = dyn_cast<fir::StoreOp>(statement))
      stores.push_back(store);
  auto copies = copyShortStrings(loop, statements);
  if (stores.empty() && copies.empty())
    return;
  MLIRContext *context = loop.getContext();
  auto group = LLVM::AccessGroupAttr::get(context);
  auto join = [&](auto access) {
    SmallVector<Attribute> groups = {group};
    if (ArrayAttr others = access.getAccessGroupsAttr())
      llvm::append_range(groups, others);
    access.setAccessGroupsAttr(ArrayAttr::get(context, groups));
  };
  for (LLVM::AccessGroupOpInterface copy : copies)
    copy.setAccessGroups(ArrayAttr::get(context, group));
  llvm::for_each(splitComplex(loop, stores), join);
  for (auto load : collect<fir::LoadOp>(loop))
    if (fir::isa_trivial(load.getType()))
      join(load);

  LLVM::LoopAnnotationAttr hints = loop.getLoopAnnotationAttr();
  if (!hints)
    hints = LLVM::LoopAnnotationAttr::get(context, {}, {}, {}, {}, {}, {}, {},
                                          {}, {}, {}, {}, {}, {}, {}, {});
  auto parallel = llvm::to_vector(hints.getParallelAccesses());
  parallel.push_back(group);
  loop.setLoopAnnotationAttr(LLVM::LoopAnnotationAttr::get(
      context, hints.getDisableNonforced(), hints.getVectorize(),
      hints.getInterleave(), hints.getUnroll(), hints.getUnrollAndJam(),
      hints.getLicm(), hints.getDistribute(), hints.getPipeline(),
      hints.getPeeled(), hints.getUnswitch(), hints.getMustProgress(),
      hints.getIsVectorized(), hints.getStartLoc(), hints.getEndLoc(),
      parallel));
}
