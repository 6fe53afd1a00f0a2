//===- Time.cpp - gfortran's intrinsics for dates and clocks --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Argument.h"

#include <ctime>
#include <pthread.h>
#include <sys/resource.h>

using namespace spruce::intrinsics;

static tm toLocalTime(time_t seconds) {
  tm parts = {};
  tzset();
  localtime_r(&seconds, &parts);
  return parts;
}

static void spellTime(time_t seconds, Argument text) {
  tm parts = toLocalTime(seconds);
  char line[64];
  text.setText({line, strftime(line, sizeof line, "%c", &parts)});
}

static void splitTime(const tm &parts, Argument values) {
  values.setAll({parts.tm_sec, parts.tm_min, parts.tm_hour, parts.tm_mday,
                 parts.tm_mon, parts.tm_year, parts.tm_wday, parts.tm_yday,
                 parts.tm_isdst});
}

SPRUCE_INTRINSIC(ctime)(Argument seconds, Argument text) {
  spellTime(seconds.get(), text);
}

SPRUCE_INTRINSIC(fdate)(Argument text) { spellTime(time(nullptr), text); }

SPRUCE_INTRINSIC(ltime)(Argument seconds, Argument values) {
  splitTime(toLocalTime(seconds.get()), values);
}

SPRUCE_INTRINSIC(gmtime)(Argument seconds, Argument values) {
  time_t moment = seconds.get();
  tm parts = {};
  gmtime_r(&moment, &parts);
  splitTime(parts, values);
}

SPRUCE_INTRINSIC(idate)(Argument values) {
  tm now = toLocalTime(time(nullptr));
  values.setAll({now.tm_mday, now.tm_mon + 1, now.tm_year + 1900});
}

SPRUCE_INTRINSIC(itime)(Argument values) {
  tm now = toLocalTime(time(nullptr));
  values.setAll({now.tm_hour, now.tm_min, now.tm_sec});
}

SPRUCE_INTRINSIC(time8)(Argument result) { result.set(time(nullptr)); }
SPRUCE_INTRINSIC(mclock)(Argument result) { result.set(clock()); }
SPRUCE_INTRINSIC(mclock8)(Argument result) { result.set(clock()); }

/// The user's and the system's seconds since the last call, and their sum.
SPRUCE_INTRINSIC(dtime)(Argument values, Argument total) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static double before[2];
  pthread_mutex_lock(&mutex);
  rusage used;
  getrusage(RUSAGE_SELF, &used);
  double sum = 0;
  size_t index = 0;
  for (const timeval &clock : {used.ru_utime, used.ru_stime}) {
    double now = clock.tv_sec + 1e-6 * clock.tv_usec;
    double elapsed = now - std::exchange(before[index], now);
    values.setReal(elapsed, index++);
    sum += elapsed;
  }
  pthread_mutex_unlock(&mutex);
  total.setReal(sum);
}
