/* Counts the parallel regions that a program starts. Each has at most one argument. */
void __real___kmpc_fork_call(void *where, int count, void *body, ...);

static _Atomic int regions;

void __wrap___kmpc_fork_call(void *where, int count, void *body, void *argument) {
  ++regions;
  __real___kmpc_fork_call(where, count, body, argument);
}

int take_regions(void) {
  int count = regions;
  regions = 0;
  return count;
}
