// Stands in for the C allocator, in a program and in all its libraries. No
// block is ever reused. New and freed blocks are poisoned, so that reading one
// gives a wrong result, and following a pointer in one a crash. Any other
// misuse stops the program with a message that starts with "heap:".

#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FRESH = 0xcb, FREED = 0xa5, FENCE = 0xfd, FENCE_BYTES = 32 };
enum { LIVE = 0x4c495645, DEAD = 0x44454144, ALIGNMENT = 16 };

// A block lies after its header, and a fence after the block.
struct Header {
  _Alignas(ALIGNMENT) struct Header *older;
  size_t bytes;
  size_t state;
};

static unsigned char arena[1 << 28];
static unsigned char *top = arena;
static struct Header *newest;
static size_t liveBlocks, liveBytes;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// Printing with stdio might allocate.
static void require(int condition, const char *message) {
  if (!condition)
    _exit(write(STDERR_FILENO, message, strlen(message)) < 0 ? 2 : 1);
}

static int holdsOnly(const unsigned char *start, size_t bytes, int value) {
  return !bytes || (*start == value && !memcmp(start, start + 1, bytes - 1));
}

static void checkBlock(const struct Header *header) {
  const unsigned char *block = (const unsigned char *)(header + 1);
  require(header->state == LIVE || header->state == DEAD,
          "heap: a write before the start of a block\n");
  require(holdsOnly(block + header->bytes, FENCE_BYTES, FENCE),
          "heap: a write past the end of a block\n");
  require(header->state == LIVE || holdsOnly(block, header->bytes, FREED),
          "heap: a write to a freed block\n");
}

static struct Header *getLiveHeader(void *block) {
  uintptr_t address = (uintptr_t)block;
  struct Header *header = (struct Header *)block - 1;
  require(address > (uintptr_t)arena && address < (uintptr_t)top &&
              address % ALIGNMENT == 0 &&
              (header->state == LIVE || header->state == DEAD),
          "heap: freeing what is not a block\n");
  require(header->state == LIVE, "heap: freeing a block twice\n");
  checkBlock(header);
  return header;
}

void *aligned_alloc(size_t alignment, size_t bytes) {
  alignment = alignment < ALIGNMENT ? ALIGNMENT : alignment;
  pthread_mutex_lock(&lock);
  unsigned char *block = top + sizeof(struct Header);
  block += -(uintptr_t)block % alignment;
  require(bytes < sizeof arena &&
              (size_t)(block - arena) + bytes + FENCE_BYTES <= sizeof arena,
          "heap: exhausted\n");
  struct Header *header = (struct Header *)block - 1;
  *header = (struct Header){newest, bytes, LIVE};
  newest = header;
  memset(block, FRESH, bytes);
  memset(block + bytes, FENCE, FENCE_BYTES);
  top = block + bytes + FENCE_BYTES;
  ++liveBlocks;
  liveBytes += bytes;
  pthread_mutex_unlock(&lock);
  return block;
}

void free(void *block) {
  if (!block)
    return;
  pthread_mutex_lock(&lock);
  struct Header *header = getLiveHeader(block);
  header->state = DEAD;
  memset(block, FREED, header->bytes);
  --liveBlocks;
  liveBytes -= header->bytes;
  pthread_mutex_unlock(&lock);
}

size_t malloc_usable_size(void *block) {
  return block ? ((struct Header *)block - 1)->bytes : 0;
}

void *malloc(size_t bytes) { return aligned_alloc(ALIGNMENT, bytes); }

void *memalign(size_t alignment, size_t bytes) {
  return aligned_alloc(alignment, bytes);
}

int posix_memalign(void **block, size_t alignment, size_t bytes) {
  *block = aligned_alloc(alignment, bytes);
  return 0;
}

void *calloc(size_t count, size_t size) {
  size_t bytes;
  require(!__builtin_mul_overflow(count, size, &bytes), "heap: exhausted\n");
  return memset(malloc(bytes), 0, bytes);
}

void *realloc(void *old, size_t bytes) {
  void *block = malloc(bytes);
  if (old) {
    size_t oldBytes = malloc_usable_size(old);
    memcpy(block, old, oldBytes < bytes ? oldBytes : bytes);
    free(old);
  }
  return block;
}

// Also checks every block that there has ever been. As in glibc, the bytes in
// use include the headers, so that a block of no bytes counts too.
struct mallinfo2 mallinfo2(void) {
  pthread_mutex_lock(&lock);
  for (const struct Header *header = newest; header; header = header->older)
    checkBlock(header);
  struct mallinfo2 figures = {.uordblks = liveBytes +
                                          liveBlocks * sizeof(struct Header)};
  pthread_mutex_unlock(&lock);
  return figures;
}
