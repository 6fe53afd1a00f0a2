// What the C allocator has handed out, and not got back.

#include <malloc.h>

int megabytesInUse(void) {
  struct mallinfo2 heap = mallinfo2();
  return (heap.uordblks + heap.hblkhd) >> 20;
}
