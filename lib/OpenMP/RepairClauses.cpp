//===- RepairClauses.cpp - Put right what lowering makes of clauses -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Maps.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_REPAIRCLAUSES
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;
using Flags = omp::ClauseMapFlags;

static bool isLargeScalar(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return complex.getElementType().getIntOrFloatBitWidth() > 32;
  return type.isIntOrFloat() && type.getIntOrFloatBitWidth() > 64;
}

/// By default a scalar is FIRSTPRIVATE, and a string, which to OpenMP is no
/// scalar, is TOFROM. Lowering goes by their sizes instead: it copies a small
/// one, and maps a large one TO.
static void repairDefault(omp::MapInfoOp map) {
  using Capture = omp::VariableCaptureKind;
  Type type = fir::unwrapRefType(getMappedVariable(map).getType());
  bool isCopied = map.getMapCaptureType() == Capture::ByCopy;
  bool isMappedTo = map.getMapType() == (Flags::implicit | Flags::to);
  if (isCopied && !travelsByValue(map)) {
    map.setMapCaptureType(Capture::ByRef);
    if (map.getMapType() == Flags::implicit)
      map.setMapType(Flags::implicit | Flags::to | Flags::from);
  } else if (isMappedTo && fir::isa_char(type)) {
    map.setMapType(Flags::implicit | Flags::to | Flags::from);
  } else if (isMappedTo && isLargeScalar(type)) {
    map.setMapCaptureType(Capture::ByCopy);
    map.setMapType(Flags::implicit);
  }
}

/// Lowering names a section with a stride, but leaves out its bounds.
static LogicalResult checkSection(omp::MapInfoOp map) {
  auto array = dyn_cast<fir::SequenceType>(
      hlfir::getFortranElementOrSequenceType(getMappedVariable(map).getType()));
  if (!array || !isSection(map) || !map.getMembers().empty() ||
      map.getBounds().size() == array.getDimension() || isOnPathToMember(map))
    return success();
  return emitError(map.getLoc())
         << "a section of '" << map.getName()->split('(').first
         << "' in this clause has a stride, which is not supported";
}

/// For COPYPRIVATE, lowering declares strings with the number that stands for
/// an unknown length. Their descriptor has the real one.
static void dropUnknownLength(hlfir::DeclareOp declare) {
  if (isDescriptorAddress(declare.getMemref().getType()) &&
      declare.getTypeparams().size() == 1 &&
      fir::getIntIfConstant(declare.getTypeparams().front()) ==
          fir::CharacterType::unknownLen())
    declare.getTypeparamsMutable().clear();
}

/// ORDER(CONCURRENT) only permits, and LLVM refuses it.
template <typename Op>
static void dropOrder(Op loop) {
  loop.removeOrderAttr();
  loop.removeOrderModAttr();
}

namespace {
struct RepairClauses : spruce::impl::RepairClausesBase<RepairClauses> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    module.walk(dropUnknownLength);
    module.walk(dropOrder<omp::LoopOp>);
    module.walk(dropOrder<omp::WsloopOp>);
    module.walk(dropOrder<omp::SimdOp>);
    module.walk([&](omp::MapInfoOp map) {
      repairDefault(map);
      if (hasOffloadTargets(module) && failed(checkSection(map)))
        signalPassFailure();
    });
  }
};
} // namespace
