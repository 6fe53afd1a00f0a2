//===- OpenMPUtils.cpp - Stand-ins for libFortranUtils --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are all the symbols that Flang's lowering takes from that library.
// With them defined here, the linker leaves it out.
//
//===----------------------------------------------------------------------===//

#include "TargetClauses.h"
#include "flang/Utils/OpenMP.h"
#include "spruce/OpenMP/Captures.h"

using namespace mlir;
namespace utils = Fortran::utils::openmp;

omp::MapInfoOp
utils::createMapInfoOp(OpBuilder &builder, Location loc, Value baseAddr,
                       Value varPtrPtr, StringRef name, ArrayRef<Value> bounds,
                       ArrayRef<Value> members, ArrayAttr membersIndex,
                       omp::ClauseMapFlags mapType,
                       omp::VariableCaptureKind mapCaptureType, Type,
                       bool partialMap, FlatSymbolRefAttr mapperId) {
  Value address = spruce::openmp::getMapAddress(builder, loc, baseAddr);
  return omp::MapInfoOp::create(builder, loc, address.getType(), address,
                                fir::unwrapRefType(address.getType()), mapType,
                                mapCaptureType, varPtrPtr, members,
                                membersIndex, bounds, mapperId,
                                builder.getStringAttr(name), partialMap);
}

Value utils::mapTemporaryValue(fir::FirOpBuilder &, omp::TargetOp targetOp,
                               Value val, StringRef name) {
  return spruce::openmp::passByValue(targetOp, val, name);
}

void utils::cloneOrMapRegionOutsiders(fir::FirOpBuilder &,
                                      omp::TargetOp targetOp) {
  spruce::openmp::repairImplicitMaps(targetOp, spruce::getDefaultMaps());
  // What fails here fails again, and stops the job, in the first pass.
  (void)spruce::openmp::captureOutsiders(targetOp);
}
