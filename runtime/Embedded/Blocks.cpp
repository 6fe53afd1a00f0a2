//===- Blocks.cpp - Hand a block of items to the I/O library --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../../include/spruce/Runtime/Blocks.h"
#include "Embedded.h"

using spruce::runtime::Block;

extern "C" {
bool inputItem(void *statement, Block &item) asm("_FortranAioInputDescriptor");
bool outputItem(void *statement,
                Block &item) asm("_FortranAioOutputDescriptor");

/// Returns the number of trips that the library takes.
Word __spruce_transfer_block(void *statement, Word isInput, char *data,
                             Word trips, Word tripBytes,
                             const unsigned char *words) {
  Block block;
  block.data = data;
  block.trips = trips;
  block.tripBytes = tripBytes;
  block.words = words;
  isInput ? inputItem(statement, block) : outputItem(statement, block);
  return block.tripsTaken;
}
}
