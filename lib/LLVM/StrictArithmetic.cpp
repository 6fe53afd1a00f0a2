//===- StrictArithmetic.cpp - Keep exceptions and rounding exact ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM assumes that plain floating-point operations round to nearest, and that
// nobody sees their exceptions. In a `strictfp` function they become
// constrained intrinsics, which it may not add, drop, merge or move.
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "spruce/Tuning/Tuning.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"

using namespace llvm;

/// A plain comparison cannot say that a quiet NaN makes it signal. So
/// spruce-keep-environment gives it this one flag, which means nothing else on
/// a comparison.
static FastMathFlags getSignalingMark() {
  FastMathFlags mark;
  mark.setAllowReciprocal();
  return mark;
}

static Value *createComparison(IRBuilderBase &builder, FCmpInst &comparison) {
  Value *a = comparison.getOperand(0), *b = comparison.getOperand(1);
  FCmpInst::Predicate predicate = comparison.getPredicate();
  if (predicate == FCmpInst::FCMP_TRUE || predicate == FCmpInst::FCMP_FALSE)
    return nullptr;
  return comparison.getFastMathFlags() != getSignalingMark()
             ? builder.CreateFCmp(predicate, a, b)
             : builder.CreateFCmpS(predicate, a, b);
}

/// x86's own instructions for these signal at a quiet NaN.
static Value *createExtremum(IRBuilderBase &builder, IntrinsicInst &call) {
  Value *a = call.getArgOperand(0), *b = call.getArgOperand(1);
  Value *beats = call.getIntrinsicID() == Intrinsic::maximumnum
                     ? builder.CreateFCmpOGT(a, b)
                     : builder.CreateFCmpOLT(a, b);
  return builder.CreateSelect(
      builder.CreateOr(beats, builder.CreateFCmpUNO(b, b)), a, b);
}

/// The same result, but a number out of range signals invalid.
static Value *createSaturating(IRBuilderBase &builder, IntrinsicInst &call) {
  bool isSigned = call.getIntrinsicID() == Intrinsic::fptosi_sat;
  Value *real = call.getArgOperand(0);
  Type *type = call.getType();
  unsigned bits = type->getScalarSizeInBits();
  Value *result =
      builder.CreateFreeze(isSigned ? builder.CreateFPToSI(real, type)
                                    : builder.CreateFPToUI(real, type));
  auto saturate = [&](FCmpInst::Predicate predicate, const APInt &limit) {
    APFloat bound(real->getType()->getScalarType()->getFltSemantics());
    bound.convertFromAPInt(limit, isSigned, APFloat::rmTowardZero);
    result = builder.CreateSelect(
        builder.CreateFCmp(predicate, real,
                           ConstantFP::get(real->getType(), bound)),
        ConstantInt::get(type, limit), result);
  };
  saturate(FCmpInst::FCMP_OGT, isSigned ? APInt::getSignedMaxValue(bits)
                                        : APInt::getMaxValue(bits));
  saturate(FCmpInst::FCMP_OLT,
           isSigned ? APInt::getSignedMinValue(bits) : APInt::getZero(bits));
  saturate(FCmpInst::FCMP_UNO, APInt::getZero(bits));
  return result;
}

/// What stands for `operation` in a strict function, or null if it can stay.
static Value *createStrict(IRBuilderBase &builder, Instruction &operation) {
  // LLVM can generate no code for strict operations on REAL(3).
  auto isBrainFloat = [](Value *value) {
    return value->getType()->getScalarType()->isBFloatTy();
  };
  if (isBrainFloat(&operation) || any_of(operation.operands(), isBrainFloat))
    return nullptr;
  if (auto *comparison = dyn_cast<FCmpInst>(&operation))
    return createComparison(builder, *comparison);
  auto *call = dyn_cast<IntrinsicInst>(&operation);
  switch (call ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::maximumnum:
  case Intrinsic::minimumnum:
    return createExtremum(builder, *call);
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return createSaturating(builder, *call);
  case Intrinsic::arithmetic_fence:
    return call->getArgOperand(0);
  default:
    break;
  }

  Intrinsic::ID strict = getConstrainedIntrinsicID(operation);
  if (strict == Intrinsic::not_intrinsic)
    return nullptr;
  SmallVector<Value *> operands(call ? call->args() : operation.operands());
  SmallVector<Type *> parameters, overloads;
  for (Value *operand : operands)
    parameters.push_back(operand->getType());
  parameters.append(1 + Intrinsic::hasConstrainedFPRoundingModeOperand(strict),
                    Type::getMetadataTy(builder.getContext()));
  auto *type = FunctionType::get(operation.getType(), parameters, false);
  if (!Intrinsic::getIntrinsicSignature(strict, type, overloads))
    return nullptr;
  return builder.CreateConstrainedFPCall(
      Intrinsic::getOrInsertDeclaration(operation.getModule(), strict,
                                        overloads),
      operands);
}

static void constrain(Function &function) {
  IRBuilder<> builder(function.getContext());
  builder.setIsFPConstrained(true);
  for (Instruction &operation : make_early_inc_range(instructions(function))) {
    if (auto *call = dyn_cast<CallBase>(&operation))
      call->addFnAttr(Attribute::StrictFP);
    builder.SetInsertPoint(&operation);
    if (Value *replacement = createStrict(builder, operation)) {
      operation.replaceAllUsesWith(replacement);
      operation.eraseFromParent();
    }
  }
}

/// A math function that is declared free of effects may be called ahead of the
/// test that guards it. Only the calls outside strict functions keep that
/// promise.
static void withdrawPurity(Function &routine) {
  for (User *user : routine.users())
    if (auto *call = dyn_cast<CallBase>(user)) {
      if (call->getFunction()->hasFnAttribute(Attribute::StrictFP))
        call->removeFnAttr(Attribute::Memory);
      else
        call->setMemoryEffects(call->getMemoryEffects());
    }
  routine.removeFnAttr(Attribute::Memory);
  routine.removeFnAttr(Attribute::Speculatable);
}

PreservedAnalyses spruce::StrictArithmetic::run(Module &module,
                                                ModuleAnalysisManager &) {
  SetVector<Function *> strict, pure;
  for (Function &function : module)
    if (function.hasFnAttribute(Attribute::StrictFP) &&
        !function.isDeclaration())
      strict.insert(&function);
  for (size_t next = 0; next < strict.size(); ++next) {
    strict[next]->addFnAttr(Attribute::StrictFP);
    for (Instruction &instruction : instructions(*strict[next])) {
      auto *call = dyn_cast<CallBase>(&instruction);
      Function *callee = call ? call->getCalledFunction() : nullptr;
      if (!callee || callee->isIntrinsic())
        continue;
      // Code generation writes routines of its own, as for powers.
      if (!callee->isDeclaration() && callee->hasLinkOnceLinkage())
        strict.insert(callee);
      if (call->onlyReadsMemory())
        pure.insert(callee);
    }
    constrain(*strict[next]);
  }
  for (Function *routine : pure)
    withdrawPurity(*routine);
  return strict.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

/// The plain form of `call`, if each lane of a vector does just what it does.
static Instruction *createPlain(ConstrainedFPIntrinsic &call) {
  Value *first = call.getArgOperand(0);
  auto binary = [&](Instruction::BinaryOps kind) {
    return BinaryOperator::Create(kind, first, call.getArgOperand(1));
  };
  auto conversion = [&](Instruction::CastOps kind) {
    return CastInst::Create(kind, first, call.getType());
  };
  auto intrinsic = [&](Intrinsic::ID id) {
    SmallVector<Value *> operands(
        call.arg_begin(), call.arg_begin() + call.getNonMetadataArgCount());
    return CallInst::Create(
        Intrinsic::getOrInsertDeclaration(call.getModule(), id, call.getType()),
        operands);
  };
  if (auto *comparison = dyn_cast<ConstrainedFPCmpIntrinsic>(&call)) {
    auto *plain =
        new FCmpInst(comparison->getPredicate(), first, call.getArgOperand(1));
    if (comparison->isSignaling())
      plain->setFastMathFlags(getSignalingMark());
    return plain;
  }
  switch (call.getIntrinsicID()) {
  case Intrinsic::experimental_constrained_fadd:
    return binary(Instruction::FAdd);
  case Intrinsic::experimental_constrained_fsub:
    return binary(Instruction::FSub);
  case Intrinsic::experimental_constrained_fmul:
    return binary(Instruction::FMul);
  case Intrinsic::experimental_constrained_fdiv:
    return binary(Instruction::FDiv);
  case Intrinsic::experimental_constrained_fpext:
    return conversion(Instruction::FPExt);
  case Intrinsic::experimental_constrained_fptrunc:
    return conversion(Instruction::FPTrunc);
  case Intrinsic::experimental_constrained_sitofp:
    return conversion(Instruction::SIToFP);
  case Intrinsic::experimental_constrained_sqrt:
    return intrinsic(Intrinsic::sqrt);
  case Intrinsic::experimental_constrained_fmuladd:
    return intrinsic(Intrinsic::fmuladd);
  default:
    return nullptr;
  }
}

/// Whether each trip does all of the loop's operations, in one environment, and
/// vectors would have no spare lanes.
static bool isUniform(Loop &loop, ScalarEvolution &evolution) {
  unsigned trips = evolution.getSmallConstantMaxTripCount(&loop);
  if (loop.getNumBlocks() != 1 || !loop.getLoopPreheader() ||
      (trips != 0 && trips < spruce::tuning::fewTrips))
    return false;
  return all_of(*loop.getHeader(), [](Instruction &instruction) {
    // The vectorizer would drop an operation whose only effect is a flag.
    if (isa<ConstrainedFPIntrinsic>(instruction))
      return !instruction.use_empty();
    auto *call = dyn_cast<CallBase>(&instruction);
    return !call || (isa<IntrinsicInst>(call) && call->doesNotAccessMemory());
  });
}

/// Returns whether that changed anything.
static bool relax(Loop &loop) {
  bool isChanged = false;
  for (Instruction &instruction : make_early_inc_range(*loop.getHeader())) {
    auto *call = dyn_cast<ConstrainedFPIntrinsic>(&instruction);
    if (!call)
      continue;
    isChanged = true;
    // The vectorizer would fold an operation on constants.
    if (loop.hasLoopInvariantOperands(call)) {
      call->moveBefore(loop.getLoopPreheader()->getTerminator()->getIterator());
    } else if (Instruction *plain = createPlain(*call)) {
      plain->insertBefore(call->getIterator());
      plain->setDebugLoc(call->getDebugLoc());
      call->replaceAllUsesWith(plain);
      call->eraseFromParent();
    }
  }
  return isChanged;
}

PreservedAnalyses
spruce::VectorizeStrictLoops::run(Function &function,
                                  FunctionAnalysisManager &analyses) {
  // For other targets, and for size, the vectorizer masks lanes off.
  if (!function.hasFnAttribute(Attribute::StrictFP) || function.hasOptSize() ||
      !function.getParent()->getTargetTriple().isX86())
    return PreservedAnalyses::all();
  analyses.invalidate(function, LoopSimplifyPass().run(function, analyses));
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  bool isRelaxed = false;
  for (Loop *loop :
       analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    if (isUniform(*loop, evolution))
      isRelaxed |= relax(*loop);
  if (isRelaxed) {
    // No other pass may see the plain operations.
    analyses.invalidate(function, PreservedAnalyses::none());
    LoopVectorizePass().run(function, analyses);
    constrain(function);
  }
  return PreservedAnalyses::none();
}
