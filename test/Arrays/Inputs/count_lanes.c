// Takes the place of the vector library's two-lane exp, and counts its lanes.

#include <math.h>

typedef double Pair __attribute__((vector_size(16)));

static int laneCount;

Pair _ZGVbN2v_exp(Pair x) {
  laneCount += 2;
  return (Pair){exp(x[0]), exp(x[1])};
}

int takeLaneCount(void) {
  int count = laneCount;
  laneCount = 0;
  return count;
}
