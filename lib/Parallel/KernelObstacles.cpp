//===- KernelObstacles.cpp - What keeps a nest off the device -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rules are those of a GPU, whatever the device, so that the CPU device
// tests what a GPU would run.
//
//===----------------------------------------------------------------------===//

#include "../Loops/Nests/Nests.h"
#include "../OpenMP/GPU/GPU.h"
#include "../OpenMP/Regions/Symbols.h"
#include "Footprints.h"
#include "Kernels.h"
#include "Parts.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Transforms/RegionUtils.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Support/Sizes.h"
#include "spruce/Tuning/Parallel.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::parallel;

bool parallel::travelsByValue(Value address) {
  Type stored = fir::dyn_cast_ptrEleTy(address.getType());
  return stored && fir::isa_trivial(stored);
}

bool parallel::isMadeThrough(const Access &write, Value operand,
                             MemoryAnalysis &analysis) {
  Access whole = analysis.getAccess(operand);
  return whole.root.storage == write.root.storage && mayOverlap(write, whole);
}

static bool suitsDevice(Type type) {
  if (isa<fir::BoxProcType, FunctionType>(type) ||
      fir::isPolymorphicType(type) || fir::isa_volatile_type(type))
    return false;
  type = fir::getFortranElementType(type);
  if (auto complex = dyn_cast<ComplexType>(type))
    type = complex.getElementType();
  if (auto record = dyn_cast<fir::RecordType>(type))
    return isSelfContained(record);
  return type.isF32() || type.isF64() ||
         (!isa<FloatType, TupleType>(type) && !type.isInteger(128));
}

/// Whether later passes turn `op` into code that needs no library.
static bool needsNoLibrary(Operation *op) {
  if (auto assign = dyn_cast<hlfir::AssignOp>(op))
    return !assign.getRealloc() && hlfir::Entity(assign.getLhs()).isScalar() &&
           !getRecord(assign.getLhs().getType());
  if (isa<hlfir::hlfirDialect>(op->getDialect()))
    return isa<hlfir::DeclareOp, hlfir::DesignateOp, hlfir::NoReassocOp>(op);
  if (isa<complex::ComplexDialect>(op->getDialect()))
    return isa<complex::CreateOp, complex::ReOp, complex::ImOp, complex::DivOp,
               complex::MulOp, complex::AbsOp>(op);
  return !isa<fir::DispatchOp, LLVM::CallOp, CheckOp>(op) && !isConstruct(op);
}

std::string KernelMaker::takeCallee(fir::CallOp call) {
  func::FuncOp callee = facts.getCallee(call);
  if (!callee)
    return "it calls through a pointer";
  if (facts.callsRuntime(call)) {
    bool isThere =
        flang::RuntimeCall(call).has(flang::OnGPU) ||
        openmp::gpu::hasMathFunction(callee.getName()) ||
        (callee.getName().starts_with("llvm.") && facts.isPureCall(call));
    return isThere ? "" : "it needs a routine that only the host has";
  }
  std::string name = "'" + flang::getSourceName(callee.getName()) + "'";
  if (callee.isDeclaration())
    return name + " is in another file";
  const CallSummary &summary = facts.getSummary(callee);
  if (!summary.touched.globals.empty() || summary.touched.pointees ||
      summary.touched.everything || summary.isRecursive)
    return name + " is recursive, or uses variables that it is not given";
  if (!callees.try_emplace(callee).second)
    return callees[callee];

  func::FuncOp copy = callee.clone();
  // Builders look for their module.
  host.push_back(copy);
  keepSerialForms(copy);
  for (auto address : collect<fir::AddrOfOp>(copy))
    if (fir::GlobalOp global =
            facts.getGlobal(address.getSymbol().getLeafReference());
        global && !global.getConstant())
      openmp::eraseWithUsers(address);
  eraseUnused(copy);
  copy->remove();
  for (StringRef attribute : {StringRef(fir::getHostSymbolAttrName()),
                              StringRef(fir::getInternalFuncNameAttrName()),
                              StringRef(openmp::declareTargetAttribute)})
    copy->removeAttr(attribute);
  copy.setPrivate();
  fir::factory::setInternalLinkage(copy);
  copies[callee] = copy;
  std::string obstacle = findObstacle(copy);
  return callees[callee] = obstacle;
}

std::string KernelMaker::findObstacle(Operation *code) {
  fir::KindMapping kinds = fir::getKindMapping(host);
  for (Operation *op : collect<Operation *>(code)) {
    if (!llvm::all_of(op->getOperandTypes(), suitsDevice) ||
        !llvm::all_of(op->getResultTypes(), suitsDevice))
      return "it uses a type that a GPU lacks, or that holds addresses";
    if (isa<fir::ConvertOp>(op) && locatesData(op->getOperand(0).getType()) !=
                                       locatesData(op->getResult(0).getType()))
      return "it takes addresses for numbers";
    if (!needsNoLibrary(op))
      return "it needs a routine that only the host has";
    if (isa<fir::AllocaOp, fir::AllocMemOp>(op) &&
        (op->getNumOperands() != 0 ||
         estimateSize(fir::unwrapRefType(op->getResult(0).getType()), kinds) >
             tuning::maxKernelVariableBytes))
      return "each iteration needs memory of its own";
    if (auto address = dyn_cast<fir::AddrOfOp>(op))
      if (fir::GlobalOp global =
              facts.getGlobal(address.getSymbol().getLeafReference());
          !global || !global.getConstant() || !global.isInitialized())
        return "it uses a constant or a variable that it is not given";
    if (auto call = dyn_cast<fir::CallOp>(op))
      if (std::string obstacle = takeCallee(call); !obstacle.empty())
        return obstacle;
  }
  return {};
}

/// What is wrong with the data that `code` takes from outside.
static std::string findDataObstacle(Operation *code, const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  llvm::SetVector<Value> outsiders;
  getUsedValuesDefinedAbove(code->getRegions(), outsiders);
  outsiders.remove_if([](Value value) {
    return !locatesData(value.getType()) ||
           value.getDefiningOp<fir::ZeroOp>() ||
           value.getDefiningOp<fir::AbsentOp>();
  });
  for (Value value : outsiders) {
    std::string name = analysis.getAccess(value).describe();
    if (fir::isBoxAddress(value.getType()))
      return "the descriptor of " + name + " is not the same throughout";
    if (parallel::travelsByValue(value)
            ? llvm::any_of(value.getUsers(),
                           [&](Operation *user) {
                             return code->isAncestor(user) &&
                                    isa<fir::ConvertOp>(user);
                           })
            : !findBounded(value))
      return "the size of " + name + " is not known";
  }
  for (const Access &access : analysis.getAccesses(code)) {
    if (movesStack(access.op) || !access.address)
      continue;
    bool isGiven = llvm::any_of(outsiders, [&](Value value) {
      return isMadeThrough(access, value, analysis) &&
             !(access.isWrite && parallel::travelsByValue(value));
    });
    if (!isGiven && !access.root.isConstant)
      return access.isWrite
                 ? "it assigns " + access.describe() +
                       ", which stays on the host"
                 : "it is not known where " + access.describe() + " lies";
    // A pointer that is not used need not be defined.
    Operation *branch = access.op->getParentOfType<fir::IfOp>();
    if (access.root.kind == Root::Kind::Pointee && branch != code &&
        llvm::none_of(analysis.getAccesses(code),
                      [&](const Access &other) {
                        return other.root.storage == access.root.storage &&
                               other.op->getParentOfType<fir::IfOp>() == code;
                      }) &&
        llvm::any_of(collect<NestOp>(code), isDoNest))
      return "the pointer " + access.describe() +
             " is used only under a condition";
  }
  return {};
}

/// The checks are made on a trial copy, as it would go to the device.
std::string KernelMaker::prepare(const Candidate &candidate) {
  if (!candidate.sharing.lastValues.empty())
    return "the last value of a scalar is needed afterwards";
  CodeBuilder builder(candidate.nest);
  PrivateNest trial(builder, candidate.nest, candidate.sharing);
  auto holder =
      builder.make<fir::IfOp>(builder.boolean(true), /*withElseRegion=*/false);
  builder.setInsertionPointToStart(&holder.getThenRegion().front());
  trial.emit([](NestOp) { return Value(); });
  eraseUnused(holder);
  std::string obstacle = findObstacle(holder);
  if (obstacle.empty())
    obstacle = findDataObstacle(holder, facts);
  holder.erase();
  return obstacle;
}
