//===- Plan.cpp - One plan for each signature -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/ABI/Plan.h"
#include "flang/Optimizer/Dialect/FIRType.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace spruce::abi;

static DictionaryAttr getAttributes(const Passing &passing, bool mayExtend,
                                    DictionaryAttr original,
                                    MLIRContext *context) {
  NamedAttrList attributes(original);
  for (NamedAttribute attribute : passing.attributes)
    attributes.set(attribute.getName(), attribute.getValue());
  if (mayExtend && passing.extension != Passing::NotExtended)
    attributes.set(passing.extension == Passing::SignExtended
                       ? LLVM::LLVMDialect::getSExtAttrName()
                       : LLVM::LLVMDialect::getZExtAttrName(),
                   UnitAttr::get(context));
  return attributes.getDictionary(context);
}

static DictionaryAttr getEntry(ArrayAttr dictionaries, size_t index) {
  return dictionaries ? cast<DictionaryAttr>(dictionaries[index])
                      : DictionaryAttr();
}

// Without BIND(C), flang-22 extends no integer and gfortran relies on it being
// done. To mix with both, the sender extends and the receiver assumes nothing.

SmallVector<DictionaryAttr>
Plan::getParameterAttributes(Side side, ArrayAttr original) const {
  MLIRContext *context = loweredType.getContext();
  bool mayExtend = signature.isC || side == Side::Caller;
  SmallVector<DictionaryAttr> attributes(loweredType.getNumInputs(),
                                         DictionaryAttr::get(context));
  if (result.kind == Passing::InMemory)
    attributes[0] = getAttributes(result, mayExtend, {}, context);
  for (auto [index, argument] : llvm::enumerate(arguments))
    for (unsigned piece : llvm::seq(argument.getParameterCount()))
      attributes[argument.position + piece] = getAttributes(
          argument.passing, mayExtend,
          piece == 0 ? getEntry(original, index) : DictionaryAttr(), context);
  return attributes;
}

SmallVector<DictionaryAttr>
Plan::getResultAttributes(Side side, ArrayAttr original) const {
  bool mayExtend = signature.isC || side == Side::Callee;
  SmallVector<DictionaryAttr> attributes;
  for (unsigned index : llvm::seq(loweredType.getNumResults()))
    attributes.push_back(getAttributes(result, mayExtend,
                                       getEntry(original, index),
                                       loweredType.getContext()));
  return attributes;
}

bool Plan::changesNothing() const {
  auto isPlain = [](const Passing &passing) {
    return passing.kind == Passing::Unchanged && passing.attributes.empty() &&
           passing.extension == Passing::NotExtended;
  };
  return loweredType == signature.type && isPlain(result) &&
         llvm::all_of(arguments, [&](const ArgumentPlan &argument) {
           return isPlain(argument.passing);
         });
}

bool Plan::usesMemory() const {
  return result.kind == Passing::InMemory ||
         llvm::any_of(arguments, [](const ArgumentPlan &argument) {
           return argument.passing.kind == Passing::InMemory;
         });
}

/// LLVM places these by itself on every target. Most Fortran signatures have
/// nothing else.
static bool needsNoClassifying(Type type) {
  return fir::isa_ref_type(type) || type.isF32() || type.isF64() ||
         type.isInteger(64) ||
         isa<IndexType, FunctionType, fir::BaseBoxType, fir::BoxCharType>(type);
}

/// Gives each argument its position, and the plan its lowered type.
static void layOut(Plan &plan) {
  FunctionType type = plan.signature.type;
  auto getTypes = [](const Passing &passing) {
    return llvm::map_to_vector(passing.pieces,
                               [](Piece piece) { return piece.type; });
  };

  SmallVector<Type> parameters;
  SmallVector<Type> results = getTypes(plan.result);
  if (plan.result.kind == Passing::Unchanged)
    llvm::append_range(results, type.getResults());
  else if (plan.result.kind == Passing::InMemory)
    parameters.push_back(results.pop_back_val());
  else if (results.size() > 1)
    results = {LLVM::LLVMStructType::getLiteral(type.getContext(), results)};

  for (ArgumentPlan &argument : plan.arguments) {
    argument.position = parameters.size();
    if (argument.passing.kind == Passing::Unchanged)
      parameters.push_back(argument.type);
    else
      parameters.append(getTypes(argument.passing));
  }
  for (ArgumentPlan &argument : plan.arguments) {
    if (!argument.lengthType || plan.signature.isC)
      continue;
    argument.lengthPosition = parameters.size();
    parameters.push_back(argument.lengthType);
  }
  plan.loweredType = FunctionType::get(type.getContext(), parameters, results);
}

ArgumentPlan Planner::splitOffLength(Type type) const {
  ArgumentPlan argument;
  argument.type = type;
  if (!splitCharacter)
    return argument;
  if (auto text = dyn_cast<fir::BoxCharType>(type)) {
    argument.type = fir::ReferenceType::get(text.getEleTy());
    argument.lengthType =
        IntegerType::get(context, target.triple.getArchPointerBitWidth());
  } else if (fir::isCharacterProcedureTuple(type)) {
    argument.type = cast<TupleType>(type).getType(0);
    argument.lengthType = cast<TupleType>(type).getType(1);
  }
  return argument;
}

llvm::Error Planner::classify(Plan &plan) {
  const Signature &signature = plan.signature;
  // Only C promises that a LOGICAL(1) holds 0 or 1.
  auto getTypeToClassify = [&](Type type) -> Type {
    if (!signature.isC && type == fir::LogicalType::get(context, 1))
      return IntegerType::get(context, 8, IntegerType::Unsigned);
    return type;
  };

  // The host link has a register of its own, and the lengths come last, so
  // neither bears on any other argument.
  SmallVector<Type> types;
  SmallVector<Passing *> passings;
  for (auto [index, argument] : llvm::enumerate(plan.arguments)) {
    if (index == signature.hostLink) {
      argument.passing.attributes.emplace_back(
          LLVM::LLVMDialect::getNestAttrName(), UnitAttr::get(context));
      continue;
    }
    types.push_back(getTypeToClassify(argument.type));
    passings.push_back(&argument.passing);
  }
  Type result;
  if (signature.type.getNumResults() == 1)
    result = getTypeToClassify(signature.type.getResult(0));
  if (llvm::all_of(types, needsNoClassifying) &&
      (!result || needsNoClassifying(result)))
    return llvm::Error::success();

  llvm::Expected<Classifier &> classifier = getClassifier();
  if (!classifier)
    return classifier.takeError();
  llvm::Expected<Classification> classified =
      classifier->classify(result, types);
  if (!classified)
    return classified.takeError();
  plan.result = std::move(classified->result);
  for (auto [to, from] : llvm::zip_equal(passings, classified->arguments))
    *to = std::move(from);
  return llvm::Error::success();
}

llvm::Expected<Classifier &> Planner::getClassifier() {
  if (!classifier)
    if (llvm::Error error =
            Classifier::create(target, context).moveInto(classifier))
      return error;
  return *classifier;
}

llvm::Expected<const Plan &> Planner::getPlan(const Signature &signature) {
  int hostLink = signature.hostLink ? *signature.hostLink : -1;
  std::unique_ptr<Plan> &known =
      plans[{signature.type, signature.isC, hostLink}];
  if (known)
    return *known;

  auto plan = std::make_unique<Plan>();
  plan->signature = signature;
  for (Type type : signature.type.getInputs())
    plan->arguments.push_back(splitOffLength(type));
  if (llvm::Error error = classify(*plan))
    return error;
  layOut(*plan);
  known = std::move(plan);
  return *known;
}
