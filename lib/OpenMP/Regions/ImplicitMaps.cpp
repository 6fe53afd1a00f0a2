//===- ImplicitMaps.cpp - What a variable gets without a clause -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rules are those of OpenMP 5.2, 5.8.1. Lowering goes by a variable's size
// instead, counts a string as a scalar, and overlooks the TARGET attribute.
//
//===----------------------------------------------------------------------===//

#include "spruce/OpenMP/ImplicitMaps.h"
#include "MapClauses.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

static void repairImplicitMap(omp::MapInfoOp map, const DefaultMaps &defaults) {
  using Flags = omp::ClauseMapFlags;
  using Capture = omp::VariableCaptureKind;
  Value variable = getMappedVariable(map);
  Type type = fir::unwrapRefType(variable.getType());
  bool hasDescriptor = fir::isBoxAddress(variable.getType());
  // A DECLARE TARGET variable is on the device for good, and keeps its map.
  // The data behind a descriptor is not, nor is a C_PTR that has the same map.
  if (map.getMapType() == Flags::implicit &&
      map.getMapCaptureType() == Capture::ByRef && !hasDescriptor &&
      !fir::isa_builtin_cptr_type(type))
    return;

  bool isScalar = fir::isa_trivial(type);
  std::optional<Flags> given = isScalar ? defaults.scalar : defaults.aggregate;
  if (hasDescriptor || isa<fir::BoxProcType>(type))
    given =
        fir::isAllocatableType(type) ? defaults.allocatable : defaults.pointer;
  auto declared = variable.getDefiningOp<fir::FortranVariableOpInterface>();
  bool isLinked =
      map.getMapType() == (Flags::implicit | Flags::to | Flags::from);
  bool isCopied =
      !given && isScalar && !isLinked && !(declared && declared.isTarget());
  map.setMapCaptureType(isCopied ? Capture::ByCopy : Capture::ByRef);
  map.setMapType(isCopied ? Flags::implicit
                          : Flags::implicit |
                                given.value_or(Flags::to | Flags::from));
}

void openmp::repairImplicitMaps(omp::TargetOp target,
                                const DefaultMaps &defaults) {
  for (Value operand : target.getMapVars())
    if (auto map = getMap(operand); omp::bitEnumContainsAll(
            map.getMapType(), omp::ClauseMapFlags::implicit))
      repairImplicitMap(map, defaults);
}
