//===- Bitwise.cpp - IALL, IANY and IPARITY -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Reductions.h"

using namespace mlir;
using namespace spruce;

template <typename Op, int identity>
static std::unique_ptr<Reducer> combineBits(const Reduction &bits) {
  return std::make_unique<Accumulator>(
      bits, bits.builder.integer(bits.type, identity),
      [](CodeBuilder &builder, Value a, Value b) -> Value {
        return builder.make<Op>(a, b);
      });
}

void intrinsics::addBitwise(Registry &registry) {
  registry.push_back(describeReduction("iall", combineBits<arith::AndIOp, -1>));
  registry.push_back(describeReduction("iany", combineBits<arith::OrIOp, 0>));
  registry.push_back(
      describeReduction("iparity", combineBits<arith::XOrIOp, 0>));
}
