/* Counts the parallel regions that a program starts. Each has at most one argument. */
void __real___kmpc_fork_call(void *where, int count, void *body, ...);

static _Atomic int regions;

/* A clock that moves only when the program says so, and by a set time for each region. */
static _Atomic double now, region_seconds;
void set_region_seconds(double seconds) { region_seconds = seconds; }
void pass_seconds(double seconds) { now = now + seconds; }
double __wrap_omp_get_wtime(void) { return now; }

void __wrap___kmpc_fork_call(void *where, int count, void *body, void *argument) {
  ++regions;
  pass_seconds(region_seconds);
  __real___kmpc_fork_call(where, count, body, argument);
}

int take_regions(void) {
  int count = regions;
  regions = 0;
  return count;
}
