// The kernels of bandwidth.f90 in CUDA C++, with the same argument and output.

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

static void require(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

__global__ void triad(int n, double *__restrict__ a, const double *__restrict__ b,
                      const double *__restrict__ c) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = b[i] + 3 * c[i];
}

__global__ void jacobi(int n, double *__restrict__ v, const double *__restrict__ u) {
  int i = 1 + blockIdx.x * blockDim.x + threadIdx.x, at = (1 + blockIdx.y) * n + i;
  if (i < n - 1)
    v[at] = (u[at - 1] + u[at + 1] + u[at - n] + u[at + n]) / 4;
}

/// Each thread sums its share, each warp its threads, and `total` the warps.
__global__ void sum(int n, double *total, const double *__restrict__ a) {
  double own = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    own += a[i];
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    own += __shfl_down_sync(~0u, own, distance);
  if (threadIdx.x % warpSize == 0)
    atomicAdd(total, own);
}

/// The host waits for each launch, as it does for a target region.
template <typename Launch>
static void report(const char *name, double bytes, Launch launch) {
  constexpr int repeats = 50;
  using Clock = std::chrono::steady_clock;
  Clock::time_point start;
  for (int k = 0; k <= repeats; ++k) {
    if (k == 1)
      start = Clock::now();
    launch();
    require(cudaGetLastError());
    require(cudaDeviceSynchronize());
  }
  std::chrono::duration<double> seconds = Clock::now() - start;
  std::printf("%s %g\n", name, 1e-9 * bytes * repeats / seconds.count());
}

int main(int argc, char **argv) {
  if (argc != 2)
    return 2;
  constexpr int threads = 256;
  int n = std::atoi(argv[1]);
  std::vector<double> ones(n * n, 1);
  double *arrays[3];
  for (double *&array : arrays) {
    require(cudaMalloc(&array, sizeof(double) * ones.size()));
    require(cudaMemcpy(array, ones.data(), sizeof(double) * ones.size(), cudaMemcpyDefault));
  }
  report("triad", 24.0 * n * n, [&] {
    triad<<<(n * n + threads - 1) / threads, threads>>>(n * n, arrays[0], arrays[1], arrays[2]);
  });
  report("jacobi", 16.0 * n * n, [&] {
    jacobi<<<dim3((n + threads - 1) / threads, n - 2), threads>>>(n, arrays[0], arrays[1]);
  });

  // The result goes to the device and back each time, as a mapped scalar does.
  int processors;
  require(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  double total, *remote;
  require(cudaMalloc(&remote, sizeof total));
  report("sum", 8.0 * n * n, [&] {
    total = 0;
    require(cudaMemcpy(remote, &total, sizeof total, cudaMemcpyDefault));
    sum<<<8 * processors, threads>>>(n * n, remote, arrays[2]);
    require(cudaMemcpy(&total, remote, sizeof total, cudaMemcpyDefault));
  });
  return total == 1.0 * n * n ? 0 : 1;
}
