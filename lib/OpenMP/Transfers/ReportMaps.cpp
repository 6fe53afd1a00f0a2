//===- ReportMaps.cpp - Say what each target region moves -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_REPORTMAPS
#include "../Regions/MapClauses.h"
#include "../Regions/Symbols.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;
using Flags = omp::ClauseMapFlags;

static void report(Operation *construct, const Twine &name, const Twine &what) {
  emitRemark(construct->getLoc(),
             "'" + name + "' " + what + " " + offloadRemarkTag);
}

static StringRef describeDirections(bool in, bool out) {
  return in && out ? "is copied in and out"
         : in      ? "is copied in"
         : out     ? "is copied out"
                   : "is not copied";
}

static void reportMovement(Operation *construct, const std::string &name,
                           Type type, Attribute movement, StringRef once) {
  if (auto components = dyn_cast<ArrayAttr>(movement)) {
    auto record = cast<fir::RecordType>(fir::getFortranElementType(type));
    for (auto [field, inner] : llvm::zip(record.getTypeList(), components))
      if (getDirections(inner) != 0 || fir::isAllocatableType(field.second))
        reportMovement(construct, name + "%" + field.first, field.second, inner,
                       once);
    return;
  }
  int64_t directions = getDirections(movement);
  report(
      construct, name,
      describeDirections(directions & runtime::To, directions & runtime::From) +
          (directions ? once : "") +
          (directions & runtime::From ? ": the device may change it"
           : directions               ? ": the device only reads it"
                                      : ": the device does not use it"));
}

static void reportMap(Operation *construct, omp::MapInfoOp map) {
  std::string name = map.getName().value_or("").str();
  auto has = [&](Flags flag) {
    return omp::bitEnumContainsAny(map.getMapType(), flag);
  };
  StringRef once =
      isa<omp::TargetOp>(construct) ? "" : " once for the regions from here on";
  Attribute movement = map->getAttr(movementAttribute);
  auto hoisted = map->getAttrOfType<IntegerAttr>(hoistedAttribute);
  // Lowering passes bounds and lengths under no name.
  if (name.empty() || map.getPartialMap())
    return;
  if (travelsByValue(map))
    report(construct, name, "travels as a kernel argument: it is a scalar");
  else if (hoisted && once.empty())
    report(construct, name,
           "does not move: it is kept on the device from line " +
               Twine(hoisted.getInt()));
  else if (Operation *data = findEnclosingData(map);
           data && !has(Flags::always))
    report(construct, name,
           "does not move: the TARGET DATA at line " +
               Twine(getPlace(data->getLoc()).line) + " holds it");
  else if (map->hasAttr(overwrittenAttribute))
    report(construct, name,
           "is copied out" + once + ": the device overwrites it" +
               (map.getBounds().empty()
                    ? ""
                    : ", provided that the subscripts reach its bounds"));
  else if (movement)
    reportMovement(construct, name, getMappedVariable(map).getType(), movement,
                   once);
  else
    report(construct, name,
           describeDirections(has(Flags::to), has(Flags::from)) +
               (has(Flags::implicit) ? ": that is OpenMP's default"
                                     : ": a clause says so"));
}

namespace {
struct ReportMaps : spruce::impl::ReportMapsBase<ReportMaps> {
  void runOnOperation() override {
    markAllAnalysesPreserved();
    if (!hasOffloadTargets(getOperation()))
      return;
    getOperation().walk([](Operation *op) {
      ValueRange operands;
      if (auto target = dyn_cast<omp::TargetOp>(op))
        operands = target.getMapVars();
      else if (auto enter = dyn_cast<omp::TargetEnterDataOp>(op);
               enter && op->hasAttr(hoistedAttribute))
        operands = enter.getMapVars();
      for (Value operand : operands)
        reportMap(op, getMap(operand));
    });
  }
};
} // namespace
