//===- Blas.cpp - MATMUL by the user's BLAS -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Embedded.h"

namespace {
/// xGEMM as Fortran compiles it: the lengths of its two strings come last.
using Gemm = void(const char *, const char *, const int *, const int *,
                  const int *, const void *, const void *, const int *,
                  const void *, const int *, const void *, void *, const int *,
                  Word, Word);

/// Below this size, calling BLAS costs more than it saves.
constexpr double smallestProduct = 30 * 30 * 30;

/// How GEMM is told of a matrix; `form` is zero if it cannot be.
struct Operand {
  Operand(Word rows, Word columns, Word rowStride, Word columnStride,
          Word size) {
    bool isPlain = rowStride == size;
    Word stride = isPlain ? columnStride : rowStride;
    if ((isPlain || columnStride == size) && stride % size == 0 &&
        stride / size >= (isPlain ? rows : columns) &&
        stride / size <= __INT_MAX__) {
      form = isPlain ? 'N' : 'T';
      leading = int(stride / size);
    }
  }

  char form = 0;
  int leading = 0;
};

/// Returns whether it has computed the product.
template <typename Real, int parts>
Word multiply(Gemm *gemm, SPRUCE_MATMUL_PARAMETERS) {
  Operand left(rows, terms, aRowStride, aColumnStride, parts * sizeof(Real));
  Operand right(terms, columns, bRowStride, bColumnStride,
                parts * sizeof(Real));
  if (double(rows) * double(columns) * double(terms) < smallestProduct ||
      (rows | columns | terms) > __INT_MAX__ || !left.form || !right.form)
    return 0;
  int m = int(rows), n = int(columns), k = int(terms);
  Real one[parts] = {1}, zero[parts] = {};
  gemm(&left.form, &right.form, &m, &n, &k, one, a, &left.leading, b,
       &right.leading, zero, c, &m, 1, 1);
  return 1;
}
} // namespace

#define DEFINE_BLAS(letter, Real, parts)                                       \
  extern "C" Gemm letter##gemm_;                                               \
  extern "C" Word __spruce_blas_##letter(SPRUCE_MATMUL_PARAMETERS) {           \
    return multiply<Real, parts>(letter##gemm_, rows, columns, terms, a,       \
                                 aRowStride, aColumnStride, b, bRowStride,     \
                                 bColumnStride, c);                            \
  }

DEFINE_BLAS(s, float, 1)
DEFINE_BLAS(d, double, 1)
DEFINE_BLAS(c, float, 2)
DEFINE_BLAS(z, double, 2)
