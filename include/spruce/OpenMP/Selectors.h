//===- Selectors.h - Context selectors ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_OPENMP_SELECTORS_H
#define SPRUCE_OPENMP_SELECTORS_H

#include "llvm/Frontend/OpenMP/OMP.h"
#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"

namespace spruce::openmp {

struct Device {
  llvm::Triple triple;
  bool isHost = true;
  /// The processor and its features. The host's job knows only its own.
  std::vector<std::string> instructionSets;
};

/// The devices of a job, as the driver finds them.
struct Devices {
  Device own;
  /// Those on which target regions run. Empty without an offload target.
  std::vector<Device> offload;
  /// False under -fopenmp-simd.
  bool hasRuntime = true;
};
Devices &getDevices();

/// What a WHEN or a MATCH clause asks for (OpenMP 5.2, 7.2).
struct Selector {
  static llvm::Expected<Selector> parse(llvm::StringRef text);

  /// Compares with the leaves of the constructs around, from the outermost.
  /// Gives the score, or nothing if there is no match on any device.
  std::optional<int64_t> match(llvm::ArrayRef<llvm::omp::Directive> around);

  llvm::SmallVector<llvm::omp::Directive> constructs;
  /// Lists of traits, such as `kind(gpu),arch(nvptx)`. `match` may add one.
  std::string device, targetDevice;
  /// Fortran expressions, or empty.
  std::string condition, deviceNumber;
  bool fitsImplementation = true;
  int64_t explicitScore = 0;
};

/// Keeps `list` in order of falling score. Of equals, the earlier comes first.
template <typename List>
void insertByScore(List &list, const typename List::value_type &added) {
  auto isBetter = [&](const auto &other) { return other.score >= added.score; };
  list.insert(llvm::partition_point(list, isBetter), added);
}

bool hasTraits(const Device &device, llvm::StringRef traits);

/// The name of a logical function that stands for `hasTraits` on the device
/// that runs it. Host and device start from the same code, so it gets its value
/// only after they part.
std::string getDeviceTestName(llvm::StringRef traits);
/// The inverse. Other names give nothing.
std::optional<std::string> getTestedTraits(llvm::StringRef name);

} // namespace spruce::openmp

#endif // SPRUCE_OPENMP_SELECTORS_H
