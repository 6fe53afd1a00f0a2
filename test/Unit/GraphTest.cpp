//===- GraphTest.cpp - Check schedules against enumeration ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Makes the dependences of sequential nests from a seed, and lists the distance
// vectors that each stands for. A schedule must keep the sign of them all.

#include "spruce/Analysis/DependenceGraph.h"
#include "llvm/Support/raw_ostream.h"
#include <map>
#include <random>

using namespace spruce;
using Vector = llvm::SmallVector<int64_t, 3>;
using Order = llvm::SmallVector<unsigned, 3>;

/// Unbounded distances are listed up to this.
static constexpr int64_t farthest = 3;

static Dependence makeDependence(unsigned rank, std::minstd_rand &random) {
  Dependence dependence{Dependence::Kind::Carried};
  for (unsigned d = 0; d < rank; ++d) {
    int64_t least = random() % 2 ? 0 : int64_t(random() % 5) - 2;
    Distance distance{least, least + (random() % 4 == 0), std::nullopt};
    if (random() % 8 == 0)
      distance.least.reset();
    if (random() % 8 == 0)
      distance.greatest.reset();
    dependence.distances.push_back(distance);
  }
  return dependence;
}

static void listVectors(llvm::ArrayRef<Distance> distances, Vector start,
                        std::vector<Vector> &vectors) {
  if (distances.empty())
    return vectors.push_back(start);
  start.push_back(distances.front().least.value_or(-farthest));
  for (; start.back() <= distances.front().greatest.value_or(farthest);
       ++start.back())
    listVectors(distances.drop_front(), start, vectors);
}

/// Whether the second access comes later, earlier or in the same iteration.
static int getSign(const Vector &vector, llvm::ArrayRef<unsigned> order) {
  for (unsigned d : order)
    if (vector[d] != 0)
      return vector[d] > 0 ? 1 : -1;
  return 0;
}

/// The kind of answer for one nest, which starts with "wrong" if it is.
static const char *checkNest(unsigned seed) {
  std::seed_seq mixed{seed};
  std::minstd_rand random(mixed);
  Order source = llvm::to_vector<3>(llvm::seq<unsigned>(2 + random() % 2));
  DependenceGraph graph;
  std::vector<Vector> vectors;
  for (unsigned count = 1 + random() % 2; count > 0; --count) {
    Dependence dependence = makeDependence(source.size(), random);
    listVectors(dependence.distances, {}, vectors);
    graph.addInSourceOrder(dependence);
  }
  auto isLegal = [&](llvm::ArrayRef<unsigned> order) {
    return llvm::all_of(vectors, [&](const Vector &vector) {
      return getSign(vector, order) == getSign(vector, source);
    });
  };

  Order preferred = source;
  for (unsigned count = 1 + random() % 5; count > 0; --count)
    std::next_permutation(preferred.begin(), preferred.end());
  std::optional<Schedule> schedule =
      graph.findSchedule(preferred, DependenceGraph::Freedom::Permute);
  if (!schedule)
    return "wrong: no order";
  Order found;
  for (Loop loop : schedule->loops)
    found.push_back(loop.dimension);
  if (!isLegal(found) || (isLegal(preferred) && found != preferred))
    return "wrong: order";
  bool isInnermostParallel = llvm::all_of(vectors, [&](const Vector &vector) {
    return getSign(vector, found) ==
           getSign(vector, llvm::ArrayRef(found).drop_back());
  });
  if (schedule->isInnermostParallel != isInnermostParallel)
    return "wrong: innermost loop";
  if (found != preferred)
    return "kept from its order";
  return isInnermostParallel ? "reordered for vectors" : "reordered, serial";
}

int main() {
  std::map<llvm::StringRef, unsigned> counts;
  for (unsigned seed = 0; seed < 20000; ++seed) {
    llvm::StringRef answer = checkNest(seed);
    if (answer.starts_with("wrong")) {
      llvm::errs() << "seed " << seed << " is " << answer << '\n';
      return 1;
    }
    ++counts[answer];
  }
  for (auto [answer, count] : counts)
    llvm::outs() << answer << ": " << count << '\n';
}
