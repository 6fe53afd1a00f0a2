//===- OwnedParts.cpp - What a derived type owns --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/OwnedParts.h"

using namespace mlir;
using namespace spruce;

SmallVector<OwnedPart> spruce::getOwnedParts(Type type) {
  SmallVector<OwnedPart> parts;
  auto record = dyn_cast<fir::RecordType>(type);
  if (!record)
    return parts;
  unsigned field = 0;
  for (const auto &[name, component] : record.getTypeList()) {
    Type element = fir::unwrapSequenceType(component);
    auto array = dyn_cast<fir::SequenceType>(component);
    if (fir::isAllocatableType(component))
      parts.push_back({field, component, fir::getFortranElementType(component),
                       /*isAllocatable=*/true, /*count=*/0});
    else if (isa<fir::RecordType>(element))
      parts.push_back({field, component, element, /*isAllocatable=*/false,
                       array ? array.getConstantArraySize() : 1});
    ++field;
  }
  return parts;
}

bool spruce::ownsStorage(Type type) {
  return llvm::any_of(getOwnedParts(type), [](const OwnedPart &part) {
    return part.isAllocatable || ownsStorage(part.elementType);
  });
}
