//===- DependenceTest.cpp - Check dependences against enumeration ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Makes pairs of accesses from a seed, and lists the indices at which they meet
// for every small value of their symbols. No answer may rule out one of those.

#include "spruce/Analysis/Dependence.h"
#include "mlir/IR/Block.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/raw_ostream.h"
#include <random>

using namespace spruce;

namespace {
using Point = llvm::SmallVector<int64_t, 3>;

/// The values of the symbols: a size, a stride, and a statement's indices.
struct Valuation {
  int64_t size, stride;
  Point indices = {};
};

struct Problem {
  llvm::SmallVector<LinearForm, 3> extents;
  Access first, second;
  bool isOneToOne = false;
};

class Generator {
public:
  explicit Generator(mlir::MLIRContext &context)
      : builder(&context), view(block.addArgument(builder.getIndexType(),
                                                  builder.getUnknownLoc())),
        size(symbols.getUnique({})), stride(symbols.getUnique({})) {}

  Problem generate(unsigned seed);
  int64_t evaluate(const LinearForm &form, const Valuation &values) const;

private:
  /// The standard's distributions differ between libraries.
  int pick(int least, int greatest) {
    return least + int(random() % unsigned(greatest - least + 1));
  }
  bool oneIn(int count) { return pick(1, count) == 1; }
  Subscript makeSubscript(const Problem &problem, unsigned usualDimension);
  Access makeAccess(const Problem &problem, unsigned arrayRank);

  mlir::Builder builder;
  mlir::Block block;
  mlir::Value view;
  SymbolPool symbols;
  LinearForm size, stride;
  std::minstd_rand random;
};
} // namespace

Subscript Generator::makeSubscript(const Problem &problem,
                                   unsigned usualDimension) {
  unsigned rank = problem.extents.size();
  LinearForm first = size * (oneIn(4) ? pick(-1, 2) : 0) + pick(-2, 2);
  if (oneIn(8))
    return {first, std::nullopt, std::nullopt};

  unsigned dimension =
      oneIn(6) ? pick(0, int(rank) - 1) : usualDimension % rank;
  LinearForm steps = symbols.getIndex(dimension) - 1;
  if (oneIn(12))
    return {first + symbols.multiply(steps, stride), std::nullopt,
            std::nullopt};
  int step = (oneIn(4) ? -1 : 1) * (oneIn(3) ? pick(2, 3) : 1);
  LinearForm position = first + steps * step;
  if (oneIn(12))
    return {position + symbols.getIndex(rank - 1), std::nullopt, std::nullopt};
  if (oneIn(2))
    return {position, std::nullopt, std::nullopt};

  // The end of a section need not be its last element.
  LinearForm end = first +
                   (assumePositive(problem.extents[dimension]) - 1) * step +
                   (step > 0 ? 1 : -1) * pick(0, std::abs(step) - 1);
  return {position, step > 0 ? first : end, step > 0 ? end : first};
}

/// `a(...)`, `a(...)%x`, `a(...)%y` or `a(...)%v(.)`.
Access Generator::makeAccess(const Problem &problem, unsigned arrayRank) {
  Access access{{Root::Kind::Local, view.getAsOpaquePointer(), {}, view}};
  access.path.push_back({PathStep::Kind::Element});
  for (unsigned d = 0; d < arrayRank; ++d)
    access.path.back().subscripts.push_back(makeSubscript(problem, d));
  if (!oneIn(3))
    return access;
  char name = "xyvv"[pick(0, 3)];
  access.path.push_back(
      {PathStep::Kind::Component, builder.getStringAttr(llvm::Twine(name))});
  if (name == 'v')
    access.path.push_back(
        {PathStep::Kind::Element, {}, {makeSubscript(problem, arrayRank)}});
  return access;
}

Problem Generator::generate(unsigned seed) {
  std::seed_seq mixed{seed};
  random.seed(mixed);
  Problem problem;
  for (int d = oneIn(12) ? 3 : pick(1, 2); d > 0; --d)
    problem.extents.push_back(
        oneIn(2) ? pick(1, 4) : symbols.clampAtZero(size + pick(-2, 0)));
  unsigned arrayRank =
      std::max<int>(1, int(problem.extents.size()) + pick(-1, 1));
  problem.first = makeAccess(problem, arrayRank);
  problem.second = makeAccess(problem, arrayRank);
  if (oneIn(6))
    problem.second.path.front() = problem.first.path.front();
  problem.isOneToOne = oneIn(2);
  return problem;
}

int64_t Generator::evaluate(const LinearForm &form,
                            const Valuation &values) const {
  auto valueOf = [&](const Symbol *symbol) -> int64_t {
    auto operand = [&](int i) { return evaluate(symbol->operands[i], values); };
    if (symbol->kind == Symbol::Kind::Index)
      return values.indices[symbol->dimension];
    if (symbol->kind == Symbol::Kind::Product)
      return operand(0) * operand(1);
    if (symbol->kind == Symbol::Kind::Clamp)
      return std::max<int64_t>(operand(0), 0);
    return symbol == size.getIfSymbol() ? values.size : values.stride;
  };
  int64_t sum = form.getConstantTerm();
  for (auto [symbol, coefficient] : form.getTerms())
    sum += valueOf(symbol) * coefficient;
  return sum;
}

namespace {
/// An access at one set of indices.
struct Touch {
  Point indices;
  /// Its subscripts and components, from the outside in.
  llvm::SmallVector<int64_t, 6> place;

  /// A structure meets each of its parts.
  bool meets(const Touch &other) const {
    size_t common = std::min(place.size(), other.place.size());
    return std::equal(place.begin(), place.begin() + common,
                      other.place.begin());
  }
};
} // namespace

static std::vector<Touch> enumerate(const Generator &generator,
                                    const Problem &problem,
                                    const Access &access, Valuation values) {
  std::vector<Touch> touches(1);
  for (const LinearForm &extent : problem.extents) {
    std::vector<Touch> longer;
    for (int64_t i = generator.evaluate(extent, values); i > 0; --i)
      for (const Touch &touch : touches)
        longer.emplace_back(touch).indices.push_back(i);
    touches = std::move(longer);
  }
  for (Touch &touch : touches) {
    values.indices = touch.indices;
    for (const PathStep &step : access.path) {
      if (step.selector)
        touch.place.push_back(
            mlir::cast<mlir::StringAttr>(step.selector).strref().front());
      for (const Subscript &subscript : step.subscripts)
        touch.place.push_back(generator.evaluate(*subscript.position, values));
    }
  }
  return touches;
}

static bool namesAnElementTwice(llvm::ArrayRef<Touch> touches) {
  return llvm::any_of(touches, [&](const Touch &a) {
    return llvm::count_if(touches, [&](const Touch &b) { return a.meets(b); }) >
           1;
  });
}

/// What `answer` claims that is false, given that the two touches meet.
static llvm::StringRef
refute(const Dependence &answer, const Touch &first, const Touch &second,
       llvm::function_ref<int64_t(const LinearForm &)> valueOf) {
  if (answer.kind == Dependence::Kind::Independent)
    return "they are independent";
  bool isCarried = first.indices != second.indices;
  if (answer.kind == Dependence::Kind::SameElement)
    return isCarried ? "they meet only at equal indices" : "";
  for (auto [from, to, claim] :
       llvm::zip_equal(first.indices, second.indices, answer.distances)) {
    int64_t distance = to - from;
    if (distance < claim.least.value_or(distance) ||
        distance > claim.greatest.value_or(distance))
      return "a bound on a distance";
    if (claim.symbolic && valueOf(*claim.symbolic) != distance)
      return "a symbolic distance";
  }
  for (const RuntimeTest &test : answer.tests)
    if (isCarried && valueOf(test.gap) > 0)
      return "a run-time test";
  return "";
}

static llvm::StringRef check(const Generator &generator, const Problem &problem,
                             const Dependence &answer,
                             const Valuation &values) {
  std::vector<Touch> firsts =
      enumerate(generator, problem, problem.first, values);
  std::vector<Touch> seconds =
      enumerate(generator, problem, problem.second, values);
  if (problem.isOneToOne && namesAnElementTwice(seconds))
    return "";
  auto valueOf = [&](const LinearForm &form) {
    return generator.evaluate(form, values);
  };
  for (const Touch &first : firsts)
    for (const Touch &second : seconds)
      if (first.meets(second))
        if (llvm::StringRef fault = refute(answer, first, second, valueOf);
            !fault.empty())
          return fault;
  return "";
}

/// An analysis that knows nothing would never be wrong.
static void tally(const Dependence &answer,
                  std::map<llvm::StringRef, int> &counts) {
  counts["independent"] += answer.kind == Dependence::Kind::Independent;
  counts["same element"] += answer.kind == Dependence::Kind::SameElement;
  counts["run-time test"] += !answer.tests.empty();
  for (const Distance &distance : answer.distances) {
    counts["exact distance"] += distance.least &&
                                distance.least == distance.greatest &&
                                !distance.isZero();
    counts["direction"] += bool(distance.least) != bool(distance.greatest);
    counts["symbolic distance"] += bool(distance.symbolic);
  }
}

int main() {
  constexpr unsigned seedCount = 20000;
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  Generator generator(context);
  std::map<llvm::StringRef, int> counts;
  for (unsigned seed = 1; seed <= seedCount; ++seed) {
    Problem problem = generator.generate(seed);
    Dependence answer = getDependence(problem.first, problem.second,
                                      problem.extents, problem.isOneToOne);
    tally(answer, counts);
    for (int64_t size = -1; size <= 5; ++size)
      for (int64_t stride : {-1, 1, 2})
        if (llvm::StringRef fault =
                check(generator, problem, answer, {size, stride});
            !fault.empty()) {
          llvm::errs() << "seed " << seed << ", size " << size << ", stride "
                       << stride << ": wrong claim: " << fault << '\n';
          return 1;
        }
  }
  for (auto [kind, count] : counts)
    llvm::outs() << kind << ": " << count << '\n';
}
