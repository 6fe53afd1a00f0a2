//===- Matmul.cpp - A register-blocked matrix product ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A tile of the result stays in vector registers while a panel of `a`, copied
// to the stack, meets a few columns of `b`. Each sum runs in the order of its
// terms, so the result does not depend on the blocking.
//
//===----------------------------------------------------------------------===//

#include "Embedded.h"

namespace {
/// A scale multiplies each element of `a`, or with `scalesB` each of `b`.
template <typename Number, int vectorBytes, bool scalesB = false>
struct Product {
  typedef Number Vector
      [[gnu::vector_size(vectorBytes), gnu::aligned(sizeof(Number))]];
  static constexpr Word width = vectorBytes / sizeof(Number);
  /// Targets with 64-byte vectors have 32 registers; others may have just 16.
  static constexpr Word tileColumns = vectorBytes == 64 ? 8 : 4;
  static constexpr Word maxVectors = 3;
  /// A panel fits the first-level cache, and a block of `b` the second.
  static constexpr Word panelTerms = 128, blockColumns = 512;

  static Word min(Word a, Word b) { return a < b ? a : b; }

  /// Adds to, or with `isFirst` sets, a whole tile of `c`.
  template <int vectors>
  [[gnu::noinline]] static void
  multiplyTile(Word terms, const Vector *panel, const Matrix<Number> &b,
               Word columns, Number *c, Word cStride, bool isFirst,
               Number scale) {
    Vector sums[tileColumns][vectors];
    Word offsets[tileColumns];
#pragma unroll
    for (Word j = 0; j < tileColumns; ++j) {
      offsets[j] = min(j, columns - 1) * b.columnStride;
#pragma unroll
      for (int v = 0; v < vectors; ++v)
        sums[j][v] =
            isFirst ? Vector{} : reinterpret_cast<Vector *>(c + j * cStride)[v];
    }
    const char *row = b.address;
#pragma nounroll
    for (Word k = 0; k < terms; ++k, row += b.rowStride, panel += vectors) {
#pragma unroll
      for (Word j = 0; j < tileColumns; ++j) {
        Number factor = *reinterpret_cast<const Number *>(row + offsets[j]);
        if constexpr (scalesB)
          factor *= scale;
#pragma unroll
        for (int v = 0; v < vectors; ++v)
          sums[j][v] += panel[v] * factor;
      }
    }
#pragma unroll
    for (Word j = 0; j < tileColumns; ++j)
#pragma unroll
      for (int v = 0; v < vectors; ++v)
        reinterpret_cast<Vector *>(c + j * cStride)[v] = sums[j][v];
  }

  /// Rows and columns past the edge repeat the last, so that they raise no
  /// floating-point exception of their own.
  [[gnu::noinline]] static void copyPadded(const Matrix<Number> &from,
                                           Word rows, Word columns, Number *to,
                                           Word toRows, Word toColumns) {
    for (Word j = 0; j < toColumns; ++j, to += toRows) {
      Matrix<Number> column = from.from(0, min(j, columns - 1));
      Word i = 0;
      if (from.rowStride == sizeof(Number)) {
#pragma nounroll
        for (; i + width <= rows; i += width)
          *reinterpret_cast<Vector *>(to + i) =
              *reinterpret_cast<const Vector *>(&column.at(i, 0));
      }
#pragma clang loop vectorize(disable) unroll(disable)
      for (; i < toRows; ++i)
        to[i] = column.at(min(i, rows - 1), 0);
    }
  }

  static void multiplyPanel(Word rows, Word columns, Word terms,
                            const Matrix<Number> &a, const Matrix<Number> &b,
                            Number *c, Word cStride, bool isFirst,
                            Number scale) {
    Word vectors = (rows + width - 1) / width, height = vectors * width;
    alignas(64) Number panel[panelTerms * maxVectors * width];
    alignas(64) Number edge[tileColumns * maxVectors * width];
    copyPadded(a, rows, terms, panel, height, terms);
#pragma nounroll
    for (Word v = 0; !scalesB && scale != 1 && v < terms * vectors; ++v)
      reinterpret_cast<Vector *>(panel)[v] *= scale;
    auto *multiply = vectors == 3   ? multiplyTile<3>
                     : vectors == 2 ? multiplyTile<2>
                                    : multiplyTile<1>;

    for (Word j = 0; j < columns;
         j += tileColumns, c += tileColumns * cStride) {
      Word count = min(tileColumns, columns - j);
      bool isWhole = count == tileColumns && rows == height;
      if (!isWhole && !isFirst)
        copyPadded({reinterpret_cast<char *>(c), sizeof(Number),
                    cStride * Word(sizeof(Number))},
                   rows, count, edge, height, tileColumns);
      multiply(terms, reinterpret_cast<Vector *>(panel), b.from(0, j), count,
               isWhole ? c : edge, isWhole ? cStride : height, isFirst, scale);
      for (Word column = 0; column < count && !isWhole; ++column)
        __builtin_memcpy(c + column * cStride, edge + column * height,
                         rows * sizeof(Number));
    }
  }

  /// Adds the product to `c`, or with `sets` replaces `c` with it.
  static void runInBlocks(Word rows, Word columns, Word terms,
                          const Matrix<Number> &a, const Matrix<Number> &b,
                          Number *c, Word cStride, bool sets, Number scale) {
    for (Word j = 0; j < columns; j += blockColumns)
      for (Word k = 0; k < terms; k += panelTerms)
        for (Word i = 0; i < rows; i += maxVectors * width)
          multiplyPanel(min(maxVectors * width, rows - i),
                        min(blockColumns, columns - j),
                        min(panelTerms, terms - k), a.from(i, k), b.from(k, j),
                        c + i + j * cStride, cStride, sets && k == 0, scale);
  }

  static void run(Word rows, Word columns, Word terms, const Matrix<Number> &a,
                  const Matrix<Number> &b, Number *c) {
    constexpr Word fewProducts = 128;
    if (rows * columns * terms <= fewProducts) {
      for (Word j = 0; j < columns; ++j)
        for (Word i = 0; i < rows; ++i) {
          Number sum = 0;
#pragma clang loop vectorize(disable) unroll(disable)
          for (Word k = 0; k < terms; ++k)
            sum += a.at(i, k) * b.at(k, j);
          c[i + j * rows] = sum;
        }
      return;
    }
    runInBlocks(rows, columns, terms, a, b, c, rows, /*sets=*/true, 1);
  }
};
} // namespace

// The compiler adds the target's vector size to the name that it calls.
#define DEFINE_UPDATE(name, Number, vectorBytes, scalesB)                      \
  extern "C" [[gnu::noinline]] void __spruce_matmul_##name##vectorBytes(       \
      const Number *scale, Word cColumnStride, SPRUCE_MATMUL_PARAMETERS) {     \
    Product<Number, vectorBytes, scalesB>::runInBlocks(                        \
        rows, columns, terms, {a, aRowStride, aColumnStride},                  \
        {b, bRowStride, bColumnStride}, static_cast<Number *>(c),              \
        cColumnStride / Word(sizeof(Number)), /*sets=*/false, *scale);         \
  }
#define DEFINE_MATMUL(letter, Number, vectorBytes)                             \
  extern "C" [[gnu::noinline]] void __spruce_matmul_##letter##vectorBytes(     \
      SPRUCE_MATMUL_PARAMETERS) {                                              \
    Product<Number, vectorBytes>::run(                                         \
        rows, columns, terms, {a, aRowStride, aColumnStride},                  \
        {b, bRowStride, bColumnStride}, static_cast<Number *>(c));             \
  }                                                                            \
  DEFINE_UPDATE(scaled_a_##letter, Number, vectorBytes, false)                 \
  DEFINE_UPDATE(scaled_b_##letter, Number, vectorBytes, true)

DEFINE_MATMUL(s, float, 16)
DEFINE_MATMUL(s, float, 32)
DEFINE_MATMUL(s, float, 64)
DEFINE_MATMUL(d, double, 16)
DEFINE_MATMUL(d, double, 32)
DEFINE_MATMUL(d, double, 64)
