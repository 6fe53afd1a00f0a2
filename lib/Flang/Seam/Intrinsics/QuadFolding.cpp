//===- QuadFolding.cpp - REAL(16) while a program is compiled -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Debian's Flang turns the kind off, since it was built without a library for
// its functions. The C library has them all.
//
//===----------------------------------------------------------------------===//

#include "../Wrap.h"
#include "Intrinsics.h"
#include "flang/Evaluate/intrinsics-library.h"
#include "flang/Evaluate/target.h"

#include <dlfcn.h>

using namespace Fortran;
using namespace spruce::seam;
using common::TypeCategory;
using evaluate::DynamicType;

using Disable = void(evaluate::TargetCharacteristics &, TypeCategory,
                     int64_t kind);
SPRUCE_WRAP(Disable, flangsDisable, disableUnlessQuad,
            "_ZN7Fortran8evaluate21TargetCharacteristics11DisableTypeENS_"
            "6common12TypeCategoryEl");

using FindFolder = std::optional<evaluate::HostRuntimeWrapper>(
    const std::string &name, DynamicType result,
    const std::vector<DynamicType> &);
SPRUCE_WRAP(FindFolder, flangsFindFolder, findQuadFolder,
            "_ZN7Fortran8evaluate21GetHostRuntimeWrapperERKNSt7__cxx1112basic_"
            "stringIcSt11char_traitsIcESaIcEEENS0_11DynamicTypeERKSt6vectorIS9_"
            "SaIS9_EE");

void disableUnlessQuad(evaluate::TargetCharacteristics &target,
                       TypeCategory category, int64_t kind) {
  if (kind != 16)
    flangsDisable(target, category, kind);
}

#ifdef __x86_64__
using Quad = __float128;
using ComplexQuad = _Complex __float128;
#else
using Quad = long double;
using ComplexQuad = _Complex long double;
#endif
using Real16 = evaluate::Type<TypeCategory::Real, 16>;
using Complex16 = evaluate::Type<TypeCategory::Complex, 16>;

static Quad toHost(const evaluate::Scalar<Real16> &value) {
  __uint128_t bits = __uint128_t(value.RawBits().SHIFTR(64).ToUInt64()) << 64 |
                     value.RawBits().ToUInt64();
  return llvm::bit_cast<Quad>(bits);
}

static evaluate::Scalar<Real16> fromHost(Quad value) {
  using Word = evaluate::Scalar<Real16>::Word;
  auto bits = llvm::bit_cast<__uint128_t>(value);
  return Word(uint64_t(bits >> 64)).SHIFTL(64).IOR(Word(uint64_t(bits)));
}

/// Takes a constant of any real or complex kind.
static ComplexQuad getOperand(FoldingContext &context,
                              const SomeExpr &operand) {
  auto value = *evaluate::GetScalarConstantValue<Complex16>(
      evaluate::Fold(context, *evaluate::ConvertToType(Complex16::GetType(),
                                                       SomeExpr(operand))));
  return {toHost(value.REAL()), toHost(value.AIMAG())};
}

template <typename Number>
static Number callC(void *function, llvm::ArrayRef<Number> operands) {
  if (operands.size() == 1)
    return reinterpret_cast<Number (*)(Number)>(function)(operands[0]);
  return reinterpret_cast<Number (*)(Number, Number)>(function)(operands[0],
                                                                operands[1]);
}

static SomeExpr foldByC(void *function, bool isComplex, FoldingContext &context,
                        llvm::ArrayRef<SomeExpr> operands) {
  auto values = llvm::map_to_vector(operands, [&](const SomeExpr &operand) {
    return getOperand(context, operand);
  });
  if (isComplex) {
    auto result = callC<ComplexQuad>(function, values);
    return evaluate::AsGenericExpr(
        evaluate::Constant<Complex16>(evaluate::Scalar<Complex16>(
            fromHost(__real__ result), fromHost(__imag__ result))));
  }
  auto reals =
      llvm::map_to_vector(values, [](ComplexQuad z) { return __real__ z; });
  auto order = evaluate::ToInt64(operands[0]);
  Quad result =
      order ? reinterpret_cast<Quad (*)(int, Quad)>(function)(*order, reals[1])
            : callC<Quad>(function, reals);
  return evaluate::AsGenericExpr(evaluate::Constant<Real16>(fromHost(result)));
}

std::optional<evaluate::HostRuntimeWrapper>
findQuadFolder(const std::string &name, DynamicType result,
               const std::vector<DynamicType> &arguments) {
  auto own = flangsFindFolder(name, result, arguments);
  if (own || result.kind() < 10)
    return own;
  llvm::StringRef stem = name;
  stem.consume_front("bessel_");
  bool isComplex = result.category() == TypeCategory::Complex;
  std::string inC = stem == "gamma"                           ? "tgamma"
                    : stem == "log_gamma"                     ? "lgamma"
                    : stem == "atan" && arguments.size() == 2 ? "atan2"
                                                              : stem.str();
  void *function =
      dlsym(RTLD_DEFAULT, ((isComplex ? "c" : "") + inC + "f128").c_str());
  if (!function ||
      (!isComplex && arguments[0].category() == TypeCategory::Complex))
    return std::nullopt;
  return [=](FoldingContext &context, std::vector<SomeExpr> &&operands) {
    return evaluate::Fold(
        context, *evaluate::ConvertToType(
                     result, foldByC(function, isComplex, context, operands)));
  };
}
