//===- VectorMath.cpp - Offer glibc's vector math functions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The names follow the x86-64 Vector Function ABI: _ZGV, a letter for the
// instruction set, N for no mask, the number of lanes, and a v for each
// argument.
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/VFABIDemangler.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

/// Those of glibc 2.35 and later that Fortran can reach.
static constexpr StringLiteral vectorized[] = {
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt",
    "cos",  "cosh",  "erf",  "erfc",  "exp",  "exp10", "exp2",  "hypot",
    "log",  "log10", "log2", "pow",   "sin",  "sinh",  "tan",   "tanh"};

/// The C name of what `call` calls, if libmvec has it.
static std::string getLibraryName(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  Type *type = call.getType();
  if (!callee || !callee->isDeclaration() ||
      !(type->isFloatTy() || type->isDoubleTy()) ||
      any_of(call.args(),
             [&](const Value *each) { return each->getType() != type; }))
    return "";
  StringRef name = callee->getName(), suffix = type->isFloatTy() ? "f" : "";
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  else if (!name.consume_back(suffix))
    return "";
  return is_contained(vectorized, name) ? (name + suffix).str() : "";
}

/// The loop vectorizer only calls a function that is declared, and kept so.
static void declare(Module &module, StringRef name, const CallInst &call,
                    unsigned lanes) {
  if (module.getFunction(name))
    return;
  Type *vector = FixedVectorType::get(call.getType(), lanes);
  Function *function = Function::Create(
      FunctionType::get(vector, SmallVector<Type *>(call.arg_size(), vector),
                        false),
      GlobalValue::ExternalLinkage, name, module);
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  appendToCompilerUsed(module, function);
}

PreservedAnalyses spruce::VectorMath::run(Function &function,
                                          FunctionAnalysisManager &analyses) {
  Module &module = *function.getParent();
  const Triple &triple = module.getTargetTriple();
  // The vector functions raise exceptions that the scalar ones do not.
  if (function.hasFnAttribute(Attribute::StrictFP) ||
      triple.getArch() != Triple::x86_64 || !triple.isOSLinux() ||
      !triple.isGNUEnvironment())
    return PreservedAnalyses::all();
  const TargetTransformInfo &target =
      analyses.getResult<TargetIRAnalysis>(function);
  uint64_t widest =
      target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector)
          .getFixedValue();
  // AVX2 is what adds eight integers in one instruction.
  Type *words = FixedVectorType::get(Type::getInt32Ty(module.getContext()), 8);
  char setOf256 =
      target.getArithmeticInstrCost(Instruction::Add, words) > 1 ? 'c' : 'd';

  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallInst>(&instruction);
    std::string name = call ? getLibraryName(*call) : "";
    if (name.empty() || !analyses.getResult<LoopAnalysis>(function).getLoopFor(
                            call->getParent()))
      continue;
    std::string arguments(call->arg_size(), 'v');
    SmallVector<std::string> variants;
    for (auto [bits, set] :
         {std::pair(128U, 'b'), {256U, setOf256}, {512U, 'e'}}) {
      if (bits > widest)
        break;
      unsigned lanes = bits / call->getType()->getScalarSizeInBits();
      std::string variant =
          formatv("_ZGV{0}N{1}{2}_{3}", set, lanes, arguments, name);
      declare(module, variant, *call, lanes);
      variants.push_back(formatv("_ZGV_LLVM_N{0}{1}_{2}({3})", lanes, arguments,
                                 call->getCalledFunction()->getName(),
                                 variant));
    }
    VFABI::setVectorVariantNames(call, variants);
  }
  // An attribute on a call changes no analysis.
  return PreservedAnalyses::all();
}
