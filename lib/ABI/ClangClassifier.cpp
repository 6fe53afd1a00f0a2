//===- ClangClassifier.cpp - Ask Clang how C passes a signature -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// FIR types become Clang types directly; no C source is written or parsed.
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Dialect/FIRType.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/TypeFromLLVM.h"
#include "spruce/ABI/Classifier.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/CodeGenOptions.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/CodeGenABITypes.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace spruce::abi;
using clang::QualType;
using clang::CodeGen::ABIArgInfo;
using mlir::LLVM::LLVMDialect;

// Clang's driver makes the next two choices, and its libraries expect them.

static bool hasSignedChar(const llvm::Triple &triple) {
  return triple.isOSDarwin() || triple.isOSWindows() ||
         !(triple.isAArch64() || triple.isPPC() || triple.isRISCV());
}

static clang::TargetOptions getClangOptions(const Target &target) {
  const llvm::Triple &triple = target.triple;
  clang::TargetOptions options;
  options.Triple = triple.str();
  // On AIX, -mabi is only about vectors.
  if (!triple.isOSAIX())
    options.ABI = target.abiName;
  // Elsewhere the processor bears only on vectors, which are left to LLVM.
  if (triple.isRISCV() || triple.isPPC()) {
    options.CPU = target.cpu;
    options.FeaturesAsWritten = target.features;
  }
  if (options.CPU.empty() && triple.getArch() == llvm::Triple::ppc64le)
    options.CPU = "ppc64le";
  if (options.ABI.empty() && triple.isAArch64() && triple.isOSDarwin())
    options.ABI = "darwinpcs";
  if (options.ABI.empty() && triple.isRISCV() && target.features.empty())
    options.ABI = "lp64d";
  return options;
}

/// Whether `type` either lowers to the LLVM type that Clang gives its C type,
/// or has only a stand-in in C.
static bool lowersAsInC(mlir::Type type) {
  if (auto logical = mlir::dyn_cast<fir::LogicalType>(type))
    return logical.getFKind() != 1;
  if (auto text = mlir::dyn_cast<fir::CharacterType>(type))
    return text.getLen() != 1;
  return !mlir::isa<mlir::ComplexType, fir::RecordType>(type);
}

namespace {
class ClangClassifier final : public Classifier {
public:
  ClangClassifier(const Target &target, mlir::MLIRContext *context)
      : builder(context), fromLLVM(*context),
        targetOptions(getClangOptions(target)) {
    language.CharIsSigned = hasSignedChar(target.triple);
  }

  llvm::Error start();
  llvm::Expected<Classification>
  classify(mlir::Type result, llvm::ArrayRef<mlir::Type> arguments) override;
  llvm::StringRef getDataLayout() const override {
    return targetInfo->getDataLayoutString();
  }

private:
  // Each gives a null type where C has no counterpart.
  QualType getCType(mlir::Type type);
  QualType getRealType(mlir::FloatType type);
  QualType getArrayType(QualType element, uint64_t count);
  QualType getStructType(fir::RecordType record);

  QualType getParameterType(mlir::Type type);
  std::optional<Passing> describe(mlir::Type type, QualType cType,
                                  const ABIArgInfo &info, bool isResult);
  void describeDirect(Passing &passing, mlir::Type type, QualType cType,
                      const ABIArgInfo &info, bool isResult);
  void describeIndirect(Passing &passing, mlir::Type type,
                        const ABIArgInfo &info, bool isResult);
  void addFields(Passing &passing, llvm::StructType *type, uint64_t offset,
                 bool skipPadding);

  mlir::Builder builder;
  mlir::LLVM::TypeFromLLVMIRTranslator fromLLVM;
  llvm::DenseMap<mlir::Type, QualType> structs;

  // Each of these refers to some of those above it.
  clang::TargetOptions targetOptions;
  clang::LangOptions language;
  clang::CodeGenOptions codeGenOptions;
  clang::HeaderSearchOptions headerOptions;
  clang::PreprocessorOptions preprocessorOptions;
  clang::DiagnosticOptions diagnosticOptions;
  clang::DiagnosticsEngine diagnostics{clang::DiagnosticIDs::create(),
                                       diagnosticOptions,
                                       new clang::IgnoringDiagConsumer};
  clang::FileManager files{clang::FileSystemOptions()};
  clang::SourceManager sources{diagnostics, files};
  clang::IdentifierTable identifiers;
  clang::SelectorTable selectors;
  clang::Builtin::Context builtins;
  llvm::IntrusiveRefCntPtr<clang::TargetInfo> targetInfo;
  clang::ASTContext ast{language,  sources,  identifiers,
                        selectors, builtins, clang::TU_Complete};
  llvm::LLVMContext llvmContext;
  std::unique_ptr<clang::CodeGenerator> generator;
};
} // namespace

llvm::Error ClangClassifier::start() {
  targetInfo = clang::TargetInfo::CreateTargetInfo(diagnostics, targetOptions);
  if (!targetInfo)
    return llvm::createStringError(
        "no C calling convention is known for target '" + targetOptions.Triple +
        (targetOptions.ABI.empty() ? "" : "' with ABI '") + targetOptions.ABI +
        "'");
  targetInfo->adjust(diagnostics, language, /*Aux=*/nullptr);
  ast.InitBuiltinTypes(*targetInfo);
  generator = clang::CreateLLVMCodeGen(
      diagnostics, "signatures", files.getVirtualFileSystemPtr(), headerOptions,
      preprocessorOptions, codeGenOptions, llvmContext);
  generator->Initialize(ast);
  return llvm::Error::success();
}

QualType ClangClassifier::getRealType(mlir::FloatType type) {
  for (QualType candidate : {ast.FloatTy, ast.DoubleTy, ast.LongDoubleTy,
                             ast.Float128Ty, ast.Float16Ty})
    if (&ast.getFloatTypeSemantics(candidate) == &type.getFloatSemantics())
      return candidate;
  return type.isBF16() && targetInfo->hasBFloat16Type() ? ast.BFloat16Ty
                                                        : QualType();
}

QualType ClangClassifier::getArrayType(QualType element, uint64_t count) {
  if (element.isNull())
    return {};
  return ast.getConstantArrayType(element, llvm::APInt(64, count), nullptr,
                                  clang::ArraySizeModifier::Normal, 0);
}

QualType ClangClassifier::getStructType(fir::RecordType record) {
  // C_PTR holds 64 bits on every target.
  if (fir::isa_builtin_cptr_type(record) &&
      ast.getTypeSize(ast.VoidPtrTy) == 64)
    return ast.VoidPtrTy;
  if (auto known = structs.find(record); known != structs.end())
    return known->second;

  clang::RecordDecl *declaration = ast.buildImplicitRecord("value");
  if (record.isPacked())
    declaration->addAttr(clang::PackedAttr::CreateImplicit(ast));
  declaration->startDefinition();
  for (const auto &[name, type] : record.getTypeList()) {
    QualType fieldType = getCType(type);
    if (fieldType.isNull())
      return {};
    auto *field = clang::FieldDecl::Create(
        ast, declaration, {}, {}, &identifiers.get(name), fieldType,
        /*TInfo=*/nullptr, /*BW=*/nullptr, /*Mutable=*/false,
        clang::ICIS_NoInit);
    field->setAccess(clang::AS_public);
    declaration->addDecl(field);
  }
  declaration->completeDefinition();
  return structs[record] = ast.getCanonicalTagType(declaration);
}

QualType ClangClassifier::getCType(mlir::Type type) {
  if (type.isInteger(1))
    return ast.BoolTy;
  if (auto integer = mlir::dyn_cast<mlir::IntegerType>(type))
    return ast.getIntTypeForBitwidth(integer.getWidth(), !integer.isUnsigned());
  if (type.isIndex())
    return ast.LongLongTy;
  if (auto logical = mlir::dyn_cast<fir::LogicalType>(type))
    return logical.getFKind() == 1
               ? ast.BoolTy
               : ast.getIntTypeForBitwidth(8 * logical.getFKind(),
                                           /*Signed=*/true);
  if (auto real = mlir::dyn_cast<mlir::FloatType>(type))
    return getRealType(real);
  if (auto complex = mlir::dyn_cast<mlir::ComplexType>(type)) {
    QualType part = getCType(complex.getElementType());
    return part.isNull() ? part : ast.getComplexType(part);
  }
  if (auto text = mlir::dyn_cast<fir::CharacterType>(type);
      text && text.hasConstantLen()) {
    QualType letter =
        text.getFKind() == 1
            ? ast.CharTy
            : ast.getIntTypeForBitwidth(8 * text.getFKind(), /*Signed=*/false);
    return text.getLen() == 1 ? letter : getArrayType(letter, text.getLen());
  }
  if (auto array = mlir::dyn_cast<fir::SequenceType>(type);
      array && !array.hasDynamicExtents())
    return getArrayType(getCType(array.getEleTy()),
                        array.getConstantArraySize());
  if (auto record = mlir::dyn_cast<fir::RecordType>(type))
    return getStructType(record);
  if (fir::isa_ref_type(type) ||
      mlir::isa<mlir::FunctionType, fir::BoxProcType>(type))
    return ast.VoidPtrTy;
  return {};
}

QualType ClangClassifier::getParameterType(mlir::Type type) {
  if (fir::isa_builtin_cptr_type(type))
    return ast.VoidPtrTy;
  QualType cType = getCType(type);
  if (!cType.isNull() && !cType->isArrayType())
    return cType;
  if (mlir::isa<mlir::ComplexType, fir::RecordType>(type))
    return {};
  // LLVM places the value. The stand-in takes a register of the same class.
  return mlir::isa<mlir::FloatType, mlir::VectorType, fir::VectorType>(type)
             ? ast.DoubleTy
             : ast.VoidPtrTy;
}

void ClangClassifier::addFields(Passing &passing, llvm::StructType *type,
                                uint64_t offset, bool skipPadding) {
  const llvm::StructLayout *layout =
      generator->GetModule()->getDataLayout().getStructLayout(type);
  for (auto [index, field] : llvm::enumerate(type->elements()))
    if (!skipPadding || !ABIArgInfo::isPaddingForCoerceAndExpand(field))
      passing.pieces.push_back(
          {fromLLVM.translateType(field),
           offset + layout->getElementOffset(index).getFixedValue()});
}

void ClangClassifier::describeDirect(Passing &passing, mlir::Type type,
                                     QualType cType, const ABIArgInfo &info,
                                     bool isResult) {
  if (info.isExtend() && info.isSignExt())
    passing.extension = Passing::SignExtended;
  if (info.isExtend() && info.isZeroExt())
    passing.extension = Passing::ZeroExtended;
  if (info.isDirect() && info.getDirectAlign() && !isResult)
    passing.attributes.push_back(
        builder.getNamedAttr(LLVMDialect::getStackAlignmentAttrName(),
                             builder.getI64IntegerAttr(info.getDirectAlign())));

  llvm::Type *carrier = info.getCoerceToType();
  bool isRetyped =
      !cType->isBooleanType() &&
      carrier != clang::CodeGen::convertTypeForMemory(generator->CGM(), cType);
  if (lowersAsInC(type) && !isRetyped) {
    passing.kind = Passing::Unchanged;
    return;
  }
  if (cType->isBooleanType() || fir::isa_builtin_cptr_type(type))
    passing.kind = Passing::Converted;

  auto *fields = llvm::dyn_cast<llvm::StructType>(carrier);
  if (fields && !isResult && info.isDirect() && info.getCanBeFlattened())
    addFields(passing, fields, info.getDirectOffset(), /*skipPadding=*/false);
  else
    passing.pieces.push_back(
        {fromLLVM.translateType(carrier), info.getDirectOffset()});
}

void ClangClassifier::describeIndirect(Passing &passing, mlir::Type type,
                                       const ABIArgInfo &info, bool isResult) {
  passing.kind = Passing::InMemory;
  passing.alignment =
      std::max<uint64_t>(1, info.getIndirectAlign().getQuantity());
  passing.pieces.push_back({mlir::LLVM::LLVMPointerType::get(
      builder.getContext(), info.getIndirectAddrSpace())});

  llvm::StringRef role;
  if (isResult) {
    role = LLVMDialect::getStructRetAttrName();
  } else if (info.isIndirectAliased()) {
    // Flang does not convert a FIR type in this attribute of a call.
    role = LLVMDialect::getByRefAttrName();
    type = mlir::LLVM::LLVMArrayType::get(builder.getI8Type(), passing.size);
  } else if (info.getIndirectByVal()) {
    role = LLVMDialect::getByValAttrName();
  } else {
    return;
  }
  passing.attributes.push_back(
      builder.getNamedAttr(role, mlir::TypeAttr::get(type)));
  passing.attributes.push_back(
      builder.getNamedAttr(LLVMDialect::getAlignAttrName(),
                           builder.getI64IntegerAttr(passing.alignment)));
}

std::optional<Passing> ClangClassifier::describe(mlir::Type type,
                                                 QualType cType,
                                                 const ABIArgInfo &info,
                                                 bool isResult) {
  if (info.getPaddingType())
    return std::nullopt;
  Passing passing;
  passing.kind = Passing::InPieces;
  passing.size = ast.getTypeSizeInChars(cType).getQuantity();
  if ((info.isDirect() || info.isExtend() || info.isIndirect()) &&
      info.getInReg())
    passing.attributes.push_back(builder.getNamedAttr(
        LLVMDialect::getInRegAttrName(), builder.getUnitAttr()));

  switch (info.getKind()) {
  case ABIArgInfo::Direct:
  case ABIArgInfo::Extend:
    describeDirect(passing, type, cType, info, isResult);
    return passing;
  case ABIArgInfo::Indirect:
  case ABIArgInfo::IndirectAliased:
    describeIndirect(passing, type, info, isResult);
    return passing;
  case ABIArgInfo::CoerceAndExpand:
    addFields(passing, info.getCoerceAndExpandType(), 0, /*skipPadding=*/true);
    return passing;
  case ABIArgInfo::Expand: {
    // Clang expands only scalars and COMPLEX, with no padding between them.
    auto *fields = llvm::cast<llvm::StructType>(
        clang::CodeGen::convertTypeForMemory(generator->CGM(), cType));
    addFields(passing, fields, 0, /*skipPadding=*/false);
    return passing;
  }
  case ABIArgInfo::Ignore:
    return passing;
  case ABIArgInfo::InAlloca:
  case ABIArgInfo::TargetSpecific:
    break;
  }
  return std::nullopt;
}

llvm::Expected<Classification>
ClangClassifier::classify(mlir::Type result,
                          llvm::ArrayRef<mlir::Type> arguments) {
  auto refuse = [&](mlir::Type type) {
    return llvm::createStringError(
        llvm::formatv("cannot pass {0} by value on target '{1}'", type,
                      targetOptions.Triple));
  };

  QualType cResult = result ? getParameterType(result) : ast.VoidTy;
  if (cResult.isNull())
    return refuse(result);
  llvm::SmallVector<clang::CanQualType> cArguments;
  for (mlir::Type type : arguments) {
    QualType cType = getParameterType(type);
    if (cType.isNull())
      return refuse(type);
    cArguments.push_back(ast.getCanonicalType(cType));
  }
  const clang::CodeGen::CGFunctionInfo &call =
      clang::CodeGen::arrangeFreeFunctionCall(
          generator->CGM(), ast.getCanonicalType(cResult), cArguments,
          clang::FunctionType::ExtInfo(), clang::CodeGen::RequiredArgs::All);

  Classification classification;
  if (result) {
    auto passing =
        describe(result, cResult, call.getReturnInfo(), /*isResult=*/true);
    if (!passing)
      return refuse(result);
    classification.result = std::move(*passing);
  }
  for (auto [type, argument] : llvm::zip_equal(arguments, call.arguments())) {
    auto passing =
        describe(type, argument.type, argument.info, /*isResult=*/false);
    if (!passing)
      return refuse(type);
    classification.arguments.push_back(std::move(*passing));
  }
  return classification;
}

llvm::Expected<std::unique_ptr<Classifier>>
Classifier::create(const Target &target, mlir::MLIRContext *context) {
  auto classifier = std::make_unique<ClangClassifier>(target, context);
  if (llvm::Error error = classifier->start())
    return error;
  return classifier;
}
