//===- Items.cpp - Data as compiled code describes it ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Items.h"

using namespace spruce::io;

const char *Type::getName() const {
  static const char *const names[] = {"INTEGER",     "UNSIGNED",  "REAL",
                                      "COMPLEX",     "CHARACTER", "LOGICAL",
                                      "derived type"};
  return names[int(category)];
}

Type spruce::io::getNumericType(Category category, int kind) {
  size_t bytes = kind == 3 ? 2 : kind == 10 ? 16 : kind;
  return {category, kind, category == Category::Complex ? 2 * bytes : bytes};
}

template <typename T>
static T load(const char *address) {
  T value;
  std::memcpy(&value, address, sizeof(T));
  return value;
}

char32_t Scalar::getCharacter(size_t index) const {
  const char *at = address + index * type.kind;
  return type.kind == 1   ? load<uint8_t>(at)
         : type.kind == 2 ? load<uint16_t>(at)
                          : load<uint32_t>(at);
}

void Scalar::setCharacter(size_t index, char32_t code) const {
  if (type.kind < 4 && code >> 8 * type.kind)
    code = '?';
  Scalar{{Category::Unsigned, type.kind, size_t(type.kind)},
         address + index * type.kind}
      .setInteger(code);
}

Int128 Scalar::getInteger() const {
  bool isUnsigned = type.category == Category::Unsigned;
  switch (type.bytes) {
  case 1:
    return isUnsigned ? Int128(load<uint8_t>(address)) : load<int8_t>(address);
  case 2:
    return isUnsigned ? Int128(load<uint16_t>(address))
                      : load<int16_t>(address);
  case 4:
    return isUnsigned ? Int128(load<uint32_t>(address))
                      : load<int32_t>(address);
  case 8:
    return isUnsigned ? Int128(load<uint64_t>(address))
                      : load<int64_t>(address);
  default:
    return load<Int128>(address);
  }
}

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

void Scalar::setInteger(Int128 value) const {
  std::memcpy(address, &value, type.bytes);
}

static Type getType(const CFI_cdesc_t &descriptor) {
  static constexpr int realKinds[] = {2, 3, 4, 8, 10, 16, 16};
  int code = descriptor.type;
  size_t bytes = descriptor.elem_len;
  auto isAmong = [&](int first, int last) {
    return code >= first && code <= last;
  };
  if (isAmong(CFI_type_half_float, CFI_type_float128))
    return {Category::Real, realKinds[code - CFI_type_half_float], bytes};
  if (isAmong(CFI_type_half_float_Complex, CFI_type_float128_Complex))
    return {Category::Complex, realKinds[code - CFI_type_half_float_Complex],
            bytes};
  if (code == CFI_type_Bool ||
      isAmong(CFI_type_int_least8_t, CFI_type_int_least64_t))
    return {Category::Logical, int(bytes), bytes};
  if (code == CFI_type_char)
    return {Category::Character, 1, bytes};
  if (isAmong(CFI_type_char16_t, CFI_type_char32_t))
    return {Category::Character, code == CFI_type_char16_t ? 2 : 4, bytes};
  if (isAmong(CFI_type_uint8_t, CFI_type_uint128_t))
    return {Category::Unsigned, int(bytes), bytes};
  if (code != CFI_type_struct && code != CFI_type_other)
    return {Category::Integer, int(bytes), bytes};
  auto *addendum = reinterpret_cast<const char *>(&descriptor) +
                   sizeof(Box<0>) + descriptor.rank * sizeof(CFI_dim_t);
  bool hasAddendum = descriptor.extra & 1;
  return {Category::Derived, 0, bytes,
          hasAddendum ? load<const DerivedType *>(addendum) : nullptr};
}

Item::Item(const CFI_cdesc_t &descriptor)
    : Item(getType(descriptor), descriptor.base_addr) {
  rank = descriptor.rank;
  for (int d = 0; d < rank; ++d) {
    dim[d] = descriptor.dim[d];
    dim[d].extent = std::max<CFI_index_t>(dim[d].extent, 0);
  }
}

static Type getType(const Component &component) {
  auto category = Category(component.category);
  if (category == Category::Character)
    return {category, component.kind,
            size_t(component.kind * component.characterLength.value)};
  if (category != Category::Derived)
    return getNumericType(category, component.kind);
  auto *derived = static_cast<const DerivedType *>(component.derived.base_addr);
  return {category, 0, derived ? size_t(derived->bytes) : 0, derived};
}

Item::Item(const Component &component, char *base)
    : Item(getType(component), base + component.offset) {
  constexpr int plainData = 1;
  if (component.genre != plainData) {
    *this = Item(*reinterpret_cast<const CFI_cdesc_t *>(address));
    return;
  }
  rank = component.rank;
  auto *bounds = static_cast<const TypeValue *>(component.bounds.base_addr);
  CFI_index_t stride = type.bytes;
  for (int d = 0; d < rank; ++d) {
    int64_t lower = bounds[2 * d].value, upper = bounds[2 * d + 1].value;
    dim[d] = {lower, std::max<int64_t>(upper - lower + 1, 0), stride};
    stride *= dim[d].extent;
  }
}

size_t Item::getCount() const {
  size_t count = 1;
  for (int d = 0; d < rank; ++d)
    count *= dim[d].extent;
  return count;
}

char *Item::getElement(size_t index) const {
  char *element = address;
  for (int d = 0; index > 0; index /= dim[d++].extent)
    element += CFI_index_t(index % dim[d].extent) * dim[d].sm;
  return element;
}
