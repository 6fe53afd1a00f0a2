//===- InitialThreads.cpp - Threads that belong to no team ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "InitialThreads.h"

#include <omp.h>
#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <vector>

using namespace spruce::runtime;

namespace {
/// A thread that runs one job at a time, and lives as long as the program.
class Worker {
public:
  static Worker *hire() {
    Pool &pool = getPool();
    std::lock_guard lock(pool.mutex);
    if (pool.idle.empty())
      return new Worker;
    Worker *worker = pool.idle.back();
    pool.idle.pop_back();
    return worker;
  }

  void start(std::function<void()> next) {
    std::lock_guard lock(mutex);
    job = std::move(next);
    changed.notify_all();
  }

  /// Waits for the job, and gives the worker back.
  void finish() {
    {
      std::unique_lock lock(mutex);
      changed.wait(lock, [&] { return !job; });
    }
    Pool &pool = getPool();
    std::lock_guard lock(pool.mutex);
    pool.idle.push_back(this);
  }

private:
  struct Pool {
    std::mutex mutex;
    std::vector<Worker *> idle;
  };

  static Pool &getPool() {
    static auto *pool = new Pool;
    return *pool;
  }

  /// What fits the main thread's stack, or OMP_STACKSIZE, must fit this one.
  static size_t getStackSize() {
    constexpr rlim_t insteadOfUnlimited = rlim_t{1} << 28;
    rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    return std::max<size_t>(std::min(limit.rlim_cur, insteadOfUnlimited),
                            kmp_get_stacksize_s());
  }

  Worker() {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, getStackSize());
    pthread_t thread;
    if (int error = pthread_create(&thread, &attributes, serve, this)) {
      std::fprintf(stderr, "spruce: cannot start a device thread: %s\n",
                   std::strerror(error));
      std::abort();
    }
    pthread_attr_destroy(&attributes);
  }

  static void *serve(void *self) {
    Worker &worker = *static_cast<Worker *>(self);
    std::unique_lock lock(worker.mutex);
    for (;;) {
      worker.changed.wait(lock, [&] { return bool(worker.job); });
      lock.unlock();
      worker.job();
      lock.lock();
      worker.job = nullptr;
      worker.changed.notify_all();
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::function<void()> job;
};

/// The control variables that a program can set for one task.
struct Controls {
  int threads = omp_get_max_threads();
  int dynamic = omp_get_dynamic();
  int activeLevels = omp_get_max_active_levels();
  omp_sched_t schedule;
  int chunk;

  /// Reads the calling thread's.
  Controls() { omp_get_schedule(&schedule, &chunk); }

  void apply() const {
    omp_set_num_threads(threads);
    omp_set_dynamic(dynamic);
    omp_set_max_active_levels(activeLevels);
    omp_set_schedule(schedule, chunk);
  }
};
} // namespace

/// A new thread has the values that the environment gave, whatever the host
/// has set since.
static const Controls &getDeviceControls() {
  static const Controls *controls = [] {
    const Controls *fresh = nullptr;
    Worker *worker = Worker::hire();
    worker->start([&] { fresh = new Controls; });
    worker->finish();
    return fresh;
  }();
  return *controls;
}

int spruce::runtime::getDefaultThreadCount() {
  return getDeviceControls().threads;
}

void spruce::runtime::runOnInitialThreads(int count,
                                          const std::function<void(int)> &job) {
  const Controls &device = getDeviceControls();
  bool callerIsInitial = omp_get_level() == 0 && !omp_in_explicit_task();
  std::vector<Worker *> workers;
  for (int i = callerIsInitial ? 1 : 0; i < count; ++i) {
    workers.push_back(Worker::hire());
    workers.back()->start([&, i] {
      device.apply();
      job(i);
    });
  }
  if (callerIsInitial) {
    Controls own;
    device.apply();
    job(0);
    own.apply();
  }
  for (Worker *worker : workers)
    worker->finish();
}
