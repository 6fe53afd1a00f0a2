//===- Selectors.cpp - Context selectors ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/OpenMP/Selectors.h"
#include "Directive.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace spruce;
using spruce::openmp::Selector;

openmp::Devices &openmp::getDevices() {
  static Devices devices;
  return devices;
}

static StringRef unquote(StringRef property) { return property.trim("\"'"); }

static void addTrait(std::string &traits, const Twine &trait) {
  traits += ((traits.empty() ? "" : ",") + trait).str();
}

/// Adds one `trait`, such as `kind(gpu)`, of the `set` to `selector`.
static Error parseTrait(Selector &selector, StringRef set, StringRef trait) {
  auto [name, properties] = openmp::splitCall(trait);
  if (openmp::Texts parts = openmp::splitList(properties, ':');
      parts.size() == 2) {
    int64_t score = 0;
    auto [keyword, value] = openmp::splitCall(parts.front());
    if (keyword != "score" || value.getAsInteger(10, score))
      return createStringError("a SCORE must be an integer literal");
    selector.explicitScore += score;
    properties = parts.back();
  }

  bool isDeviceTrait = is_contained({"kind", "arch", "isa"}, name);
  if (set == "construct" && properties.empty() &&
      is_contained({"target", "teams", "parallel", "do", "simd", "dispatch"},
                   name)) {
    selector.constructs.push_back(omp::getOpenMPDirectiveKind(name));
  } else if (set == "device" && isDeviceTrait) {
    addTrait(selector.device, trait);
  } else if (set == "target_device" && isDeviceTrait && name != "isa") {
    addTrait(selector.targetDevice, trait);
  } else if (set == "target_device" && name == "device_num") {
    selector.deviceNumber = properties;
  } else if (set == "user" && name == "condition") {
    selector.condition = properties;
  } else if (set == "implementation" &&
             (name == "vendor" || name == "extension")) {
    selector.fitsImplementation &=
        name == "vendor" && unquote(properties) == "llvm";
  } else {
    return createStringError("the trait '" + trait + "' in the " + set.upper() +
                             " selector set is not supported");
  }
  return Error::success();
}

Expected<Selector> Selector::parse(StringRef text) {
  Selector selector;
  for (StringRef rest : splitList(text)) {
    StringRef set = takeName(rest);
    if (!rest.consume_front("=") || !(rest = rest.ltrim()).consume_front("{") ||
        !rest.consume_back("}"))
      return createStringError("a context selector has the form set={traits}");
    for (StringRef trait : splitList(rest))
      if (Error error = parseTrait(selector, set, trait))
        return error;
  }
  return selector;
}

std::optional<int64_t> Selector::match(ArrayRef<omp::Directive> around) {
  if (!fitsImplementation)
    return std::nullopt;
  // The context starts at the innermost TARGET.
  auto target = find(reverse(around), omp::OMPD_target);
  SmallVector<omp::Directive> context(
      target == around.rend() ? around.begin() : std::prev(target.base()),
      around.end());
  // A procedure's version for a device counts as being in a target region.
  bool needsDevice =
      target == around.rend() && is_contained(constructs, omp::OMPD_target);
  if (needsDevice)
    context.insert(context.begin(), omp::OMPD_target);

  auto getWeight = [](size_t power) {
    return int64_t(1) << std::min<size_t>(power, 48);
  };
  int64_t score = 1 + explicitScore;
  auto place = context.rbegin();
  for (omp::Directive construct : reverse(constructs)) {
    place = std::find(place, context.rend(), construct);
    if (place == context.rend())
      return std::nullopt;
    score += getWeight(context.rend() - ++place);
  }
  for (StringRef traits : {StringRef(device), StringRef(targetDevice)})
    for (StringRef trait : splitList(traits))
      score += getWeight(context.size() + trait.starts_with("arch") +
                         size_t(2) * trait.starts_with("isa"));
  if (needsDevice)
    addTrait(device, "kind(nohost)");
  return score;
}

static bool hasProperty(const openmp::Device &device, StringRef trait,
                        StringRef property) {
  const Triple &triple = device.triple;
  if (trait == "kind")
    return property == "any" ||
           property == (device.isHost ? "host" : "nohost") ||
           property == (triple.isGPU() ? "gpu" : "cpu");
  if (trait == "isa")
    return is_contained(device.instructionSets, property);
  // The second is the family, such as `nvptx` or `x86`. The third is GCC's.
  return property == triple.getArchName() ||
         property ==
             Triple::getArchTypeName(triple.get32BitArchVariant().getArch()) ||
         property == Triple::getArchTypePrefix(triple.getArch()) ||
         (property == "gcn" && triple.isAMDGCN());
}

bool openmp::hasTraits(const Device &device, StringRef traits) {
  for (StringRef trait : splitList(traits)) {
    auto [name, properties] = splitCall(trait);
    for (StringRef property : splitList(properties))
      if (!hasProperty(device, name, unquote(property)))
        return false;
  }
  return true;
}

static constexpr StringLiteral deviceTestPrefix = "__spruce_has_traits_";

std::string openmp::getDeviceTestName(StringRef traits) {
  return deviceTestPrefix.str() + toHex(traits);
}

std::optional<std::string> openmp::getTestedTraits(StringRef name) {
  if (!name.consume_front(deviceTestPrefix))
    return std::nullopt;
  return fromHex(name);
}
