//===- MapClauses.cpp - What a map clause names ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MapClauses.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

Value openmp::getMappedVariable(omp::MapInfoOp map) {
  auto data = map.getVarPtr().getDefiningOp<fir::BoxAddrOp>();
  return data && isa<fir::BaseBoxType>(data.getVal().getType())
             ? data.getVal()
             : map.getVarPtr();
}

int64_t openmp::getDirections(Attribute movement) {
  if (auto whole = dyn_cast<IntegerAttr>(movement))
    return whole.getInt();
  int64_t directions = 0;
  for (Attribute component : cast<ArrayAttr>(movement))
    directions |= getDirections(component);
  return directions;
}

bool openmp::isSmall(Value address) {
  Type type = fir::dyn_cast_ptrEleTy(address.getType());
  return type && (fir::isa_trivial(type) ||
                  isa<fir::BoxCharType, fir::BoxProcType>(type));
}

bool openmp::travelsByValue(omp::MapInfoOp map) {
  Value variable = getMappedVariable(map);
  return isSmall(variable) &&
         (map.getMapCaptureType() == omp::VariableCaptureKind::ByCopy ||
          isa<fir::BoxCharType>(fir::unwrapRefType(variable.getType())));
}

bool openmp::isSection(omp::MapInfoOp map) {
  return map.getName().value_or("").ends_with(")");
}

Operation *openmp::findEnclosingData(omp::MapInfoOp map) {
  for (auto data = map->getParentOfType<omp::TargetDataOp>(); data;
       data = data->getParentOfType<omp::TargetDataOp>())
    for (Value operand : data.getMapVars())
      if (auto outer = getMap(operand);
          getMappedVariable(outer) == getMappedVariable(map) &&
          !outer.getPartialMap() && !isSection(outer))
        return data;
  return nullptr;
}

bool openmp::mayBeAbsent(Value variable) {
  Operation *producer = variable.getDefiningOp();
  if (auto declared =
          dyn_cast_if_present<fir::FortranVariableOpInterface>(producer))
    return declared.isOptional();
  return !isa_and_present<fir::AllocaOp, fir::AddrOfOp, fir::CoordinateOp,
                          fir::EmboxOp>(producer);
}

Values openmp::getDescriptorsOnPath(omp::MapInfoOp member) {
  Values descriptors;
  for (Operation *step = member.getVarPtr().getDefiningOp();
       isa_and_present<fir::LoadOp, fir::CoordinateOp, fir::ArrayCoorOp,
                       fir::BoxAddrOp, fir::ConvertOp, hlfir::DesignateOp>(
           step);
       step = step->getOperand(0).getDefiningOp())
    if (isa<fir::LoadOp>(step))
      descriptors.push_back(step->getOperand(0));
  return descriptors;
}

/// A map that lowering adds bears the name of the member that it leads to.
SmallVector<omp::MapInfoOp> openmp::getListedMembers(omp::MapInfoOp parent) {
  SmallVector<omp::MapInfoOp> members;
  DenseSet<std::pair<Value, Attribute>> onPaths;
  for (Value operand : parent.getMembers()) {
    members.push_back(getMap(operand));
    for (Value descriptor : getDescriptorsOnPath(members.back()))
      onPaths.insert({descriptor, members.back().getNameAttr()});
  }
  llvm::erase_if(members, [&](omp::MapInfoOp member) {
    return onPaths.contains({member.getVarPtr(), member.getNameAttr()});
  });
  return members;
}

StringRef openmp::getMapperVariable(omp::DeclareMapperOp declaration) {
  for (Operation *user : declaration.getRegion().getArgument(0).getUsers())
    if (auto declare = dyn_cast<hlfir::DeclareOp>(user))
      return declare.getUniqName();
  return "";
}

bool openmp::isUserMapper(omp::DeclareMapperOp declaration) {
  return !getMapperVariable(declaration).empty();
}
