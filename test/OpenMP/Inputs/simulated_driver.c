/* Stands in for libcuda.so, and runs kernels that simulate_gpu.py has built for
   the host. Blocks run one after another. The threads of a block are
   coroutines that switch at barriers, in an order that keeps changing. Device
   code may touch only device memory, its image and its own thread's stack. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { MaxThreads = 1024, StackSize = 1 << 17, MaxWords = 512, NotFound = 500 };

static char memory[1 << 28] __attribute__((aligned(256))), *nextFree = memory;
static char stacks[MaxThreads][StackSize];
static struct Thread {
  ucontext_t context;
  enum { Ready, Waiting, Done } state;
  int barrier, count;
} threads[MaxThreads];
// The host's threads take turns on the model.
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static ucontext_t scheduler;
static int thread, blockSize, block, gridSize;
static void *kernel, *image;
static int64_t words[MaxWords];

static void fail(const char *what) {
  fprintf(stderr, "simulated GPU: %s, in thread %d of block %d\n", what, thread, block);
  abort();
}

static void *allocate(size_t size) {
  char *start = nextFree;
  nextFree += (size + 256) / 256 * 256;
  if (nextFree > memory + sizeof memory)
    fail("out of memory");
  return memset(start, 0xa5, size);
}

/* What device code calls. */

/* A block's size precedes it. The heap is as large as CUDA's by default. */
enum { HeapSize = 8 << 20, Header = 16 };
static size_t heapInUse;

void *sim_malloc(size_t size) {
  if (size > HeapSize - heapInUse)
    return NULL;
  size_t *header = allocate(Header + size);
  heapInUse += *header = size;
  return (char *)header + Header;
}
void sim_free(char *address) {
  if (address && (size_t)(address - memory) >= sizeof memory)
    fail("a block that is freed is not the heap's");
  if (address)
    heapInUse -= *(size_t *)(address - Header);
}
void sim___assertfail(const char *message, const char *file, int line) {
  fprintf(stderr, "%s:%d: ", file, line);
  fail(message);
}

static void check(char *address) {
  static char *lastInImage;
  Dl_info found, own;
  if ((size_t)(address - memory) < sizeof memory ||
      (size_t)(address - stacks[thread]) < StackSize || (address && address == lastInImage))
    return;
  if (!dladdr(address, &found) || !dladdr(kernel, &own) || found.dli_fbase != own.dli_fbase)
    fail("access to the host's memory or another thread's stack");
  lastInImage = address;
}
#define CHECK(size)                                                                        \
  void __sanitizer_cov_load##size(char *address) { check(address); }                       \
  void __sanitizer_cov_store##size(char *address) { check(address); }
CHECK(1) CHECK(2) CHECK(4) CHECK(8) CHECK(16)

/* A count of zero means all the threads that have not ended. */
void sim_barrier_cta_sync_count(int barrier, int count) {
  struct Thread *self = &threads[thread];
  self->state = Waiting, self->barrier = barrier, self->count = count;
  swapcontext(&self->context, &scheduler);
}
void sim_barrier_cta_sync_all(int barrier) { sim_barrier_cta_sync_count(barrier, 0); }
void sim_barrier_cta_sync_aligned_all(int barrier) { sim_barrier_cta_sync_count(barrier, 0); }
/* The runtime asks this only of a block that it is to free. */
int sim_isspacep_shared(char *address) { return (size_t)(address - memory) >= sizeof memory; }
void sim_membar_cta(void) {}
void sim_membar_gl(void) {}
void sim_membar_sys(void) {}
int sim_read_ptx_sreg_tid_x(void) { return thread; }
int sim_read_ptx_sreg_ntid_x(void) { return blockSize; }
int sim_read_ptx_sreg_ctaid_x(void) { return block; }
int sim_read_ptx_sreg_nctaid_x(void) { return gridSize; }
int sim_read_ptx_sreg_warpsize(void) { return 32; }
int sim_read_ptx_sreg_clock(void) { return 0; }

/* The scheduler. */

#define W1(i) words[i]
#define W4(i) W1(i), W1(i + 1), W1(i + 2), W1(i + 3)
#define W16(i) W4(i), W4(i + 4), W4(i + 8), W4(i + 12)
#define W64(i) W16(i), W16(i + 16), W16(i + 32), W16(i + 48)
#define W256(i) W64(i), W64(i + 64), W64(i + 128), W64(i + 192)

static void runThread(void) {
  ((void (*)(int64_t, ...))kernel)(W256(0), W256(256));
  threads[thread].state = Done;
}

/* Returns whether any thread is left. */
static int openBarriers(void) {
  int waiting[16] = {0}, live = 0, opened = 0;
  for (struct Thread *t = threads; t < threads + blockSize; ++t)
    if (t->state == Waiting)
      ++waiting[t->barrier], ++live;
  for (struct Thread *t = threads; t < threads + blockSize; ++t)
    if (t->state == Waiting && waiting[t->barrier] >= (t->count ? t->count : live))
      t->state = Ready, ++opened;
  if (live && !opened)
    fail("deadlock");
  return live;
}

static void runBlock(void) {
  for (int i = 0; i < blockSize; ++i) {
    ucontext_t *context = &threads[i].context;
    getcontext(context);
    context->uc_stack = (stack_t){stacks[i], 0, StackSize};
    context->uc_link = &scheduler;
    makecontext(context, runThread, 0);
    threads[i].state = Ready;
  }
  static unsigned seed;
  do {
    int backwards = rand_r(&seed) % 2;
    for (int i = 0; i < blockSize; ++i) {
      thread = backwards ? blockSize - 1 - i : i;
      if (threads[thread].state == Ready)
        swapcontext(&scheduler, &threads[thread].context);
    }
  } while (openBarriers());
}

/* CUDA's driver interface, as far as libomptarget uses it. */

int cuLaunchKernel(void *function, int blocks, int y, int z, int size, int sizeY, int sizeZ,
                   int shared, void *stream, void **parameters, void **extra) {
  size_t bytes = *(size_t *)extra[3];
  if (bytes > sizeof words || size > MaxThreads || size < 1 || blocks < 1)
    fail("a launch is out of range");
  pthread_mutex_lock(&turn);
  memcpy(words, extra[1], bytes);
  kernel = function, gridSize = blocks, blockSize = size;
  for (block = gridSize - 1; block >= 0; --block)
    runBlock();
  if (heapInUse)
    fail("the kernel has left memory on the heap");
  return pthread_mutex_unlock(&turn);
}

int cuModuleLoadDataEx(void **module) {
  if (!(*module = image = dlopen(getenv("SIMULATED_IMAGE"), RTLD_NOW)))
    fail(dlerror());
  return 0;
}
int cuModuleGetFunction(void **function, void *module, const char *name) {
  return (*function = dlsym(image, name)) ? 0 : NotFound;
}
int cuFuncGetParamInfo(void *function, size_t index, size_t *offset, size_t *size) {
  enum { InvalidValue = 1 };
  Dl_info found;
  char name[1024];
  dladdr(function, &found);
  snprintf(name, sizeof name, "%s_words", found.dli_sname);
  if (index >= *(size_t *)dlsym(image, name))
    return InvalidValue;
  *size = sizeof words[0], *offset = index * *size;
  return 0;
}
int cuModuleGetGlobal_v2(void **address, size_t *size, void *module, const char *name) {
  Dl_info found;
  ElfW(Sym) *symbol;
  if (!(*address = dlsym(image, name)))
    return NotFound;
  dladdr1(*address, &found, (void **)&symbol, RTLD_DL_SYMENT);
  *size = symbol->st_size;
  return 0;
}

int cuDeviceGetAttribute(int *value, int attribute) {
  enum { BlockX = 2, GridX = 5, Warp = 10, PerProcessor = 39, Major = 75, Minor = 76 };
  static const int known[256] = {[BlockX] = MaxThreads, [GridX] = 8, [Warp] = 32,
                                 [PerProcessor] = 2048, [Major] = 9};
  return *value = attribute == Minor ? 0 : known[attribute] ? known[attribute] : 1, 0;
}
int cuFuncGetAttribute(int *value) { return *value = MaxThreads, 0; }
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
int cuDeviceGet(int *device) { return *device = 0, 0; }
int cuDevicePrimaryCtxGetState(int device, int *flags, int *active) { return *active = 0; }
int cuCtxGetLimit(size_t *limit) { return *limit = StackSize, 0; }
int cuGetErrorString(int code, const char **text) { return *text = "not found", 0; }
int cuMemAlloc_v2(void **address, size_t size) {
  pthread_mutex_lock(&turn);
  *address = allocate(size);
  return pthread_mutex_unlock(&turn);
}
int cuMemAllocHost_v2(void **address, size_t size) { return cuMemAlloc_v2(address, size); }
int cuLaunchHostFunc(void *stream, void (*call)(void *), void *data) { return call(data), 0; }

#define COPY(name)                                                                         \
  int name(void *to, void *from, size_t size) { return memmove(to, from, size), 0; }
COPY(cuMemcpyHtoD) COPY(cuMemcpyDtoH)
COPY(cuMemcpyHtoDAsync) COPY(cuMemcpyDtoHAsync) COPY(cuMemcpyDtoDAsync)

#define HANDLE(name) int name(void **handle) { return *handle = memory, 0; }
HANDLE(cuDevicePrimaryCtxRetain) HANDLE(cuStreamCreate) HANDLE(cuEventCreate)

#define SUCCEED(name) int name(void) { return 0; }
SUCCEED(cuInit) SUCCEED(cuCtxSetCurrent) SUCCEED(cuCtxSetLimit) SUCCEED(cuDeviceGetUuid)
SUCCEED(cuDevicePrimaryCtxRelease_v2) SUCCEED(cuDevicePrimaryCtxSetFlags_v2) SUCCEED(cuModuleUnload)
SUCCEED(cuEventDestroy) SUCCEED(cuEventQuery) SUCCEED(cuEventRecord) SUCCEED(cuEventSynchronize)
SUCCEED(cuStreamDestroy) SUCCEED(cuStreamQuery) SUCCEED(cuStreamSynchronize)
SUCCEED(cuStreamWaitEvent) SUCCEED(cuMemFree_v2) SUCCEED(cuMemFreeHost) SUCCEED(cuFuncSetAttribute)

#define ABSENT(name) void name(void) { fail("it has no " #name); }
ABSENT(cuCtxEnablePeerAccess) ABSENT(cuCtxGetDevice) ABSENT(cuDeviceCanAccessPeer)
ABSENT(cuDeviceGetName) ABSENT(cuDeviceTotalMem_v2) ABSENT(cuDriverGetVersion)
ABSENT(cuMemAllocAsync) ABSENT(cuMemAllocManaged) ABSENT(cuMemFreeAsync) ABSENT(cuMemcpyPeerAsync)
ABSENT(cuMemsetD8Async) ABSENT(cuMemsetD16Async) ABSENT(cuMemsetD32Async)
ABSENT(cuMemsetD2D8Async) ABSENT(cuMemsetD2D16Async) ABSENT(cuMemsetD2D32Async)
ABSENT(cuOccupancyMaxPotentialBlockSize) ABSENT(cuStreamAddCallback)
