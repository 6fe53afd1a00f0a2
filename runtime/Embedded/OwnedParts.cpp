//===- OwnedParts.cpp - Copy and destroy by the dynamic type --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These take the place of the routines of Flang's runtime that assign and
// deallocate objects of derived type. A new value is complete before the old
// one is finalized or freed, so the two may overlap in any way. The depth of
// the calls is bounded, whatever that of the data.
//
// The clauses cited are Fortran 2018's.
//
//===----------------------------------------------------------------------===//

#include "OwnedParts.h"

using namespace objects;

extern "C" {
// NOLINTNEXTLINE(readability-identifier-naming)
void _FortranAInitialize(const Descriptor &, const char *file, Word line);
}

namespace {
Word getExtent(const Component &component, Word dimension) {
  const Value *bounds = component.bounds.begin() + 2 * dimension;
  Word extent = bounds[1].value - bounds[0].value + 1;
  return extent > 0 ? extent : 0;
}

Descriptor &getDescriptor(char *parent, const Component &component) {
  return *reinterpret_cast<Descriptor *>(parent + component.offset);
}

bool isOwned(const Component &component) {
  return component.genre == Component::Allocatable ||
         (component.genre == Component::Data && component.type);
}

/// What `parent` has in an owned component. Its data is null if that is not
/// allocated.
Elements getPart(char *parent, const Component &component) {
  if (component.genre == Component::Allocatable)
    return getAllocated(getDescriptor(parent, component));
  Word count = 1;
  for (Word d = 0; d < component.rank; ++d)
    count *= getExtent(component, d);
  return {parent + component.offset,
          count,
          component.type->bytes,
          component.type,
          nullptr,
          &component};
}

/// Copies `to.bytes` of each element. One element fills all of `to`.
void copyBytes(const Elements &to, const Elements &from) {
  if (to.count == from.count && to.bytes == from.bytes && to.isContiguous() &&
      from.isContiguous()) {
    __builtin_memmove(to.data, from.data, to.count * to.bytes);
    return;
  }
  for (Word number = 0; number < to.count; ++number)
    __builtin_memmove(to.at(number), from.at(from.count == 1 ? 0 : number),
                      to.bytes);
}

/// Describes `elements` for a procedure, as an array or just the first.
void describe(Descriptor &result, const Elements &elements, bool isWhole) {
  constexpr int version = 20240719;
  const Descriptor *shaped = elements.descriptor;
  unsigned char rank = !isWhole ? 0
                       : shaped ? shaped->rank
                                : elements.component->rank;
  static_cast<Header &>(result) = {elements.data, elements.bytes, version,
                                   rank,          recordCode,     0,
                                   addendumFlag};
  for (Word d = 0, stride = elements.spacing; d < rank; ++d) {
    Dimension &dimension = result.dimensions[d];
    dimension = shaped
                    ? shaped->dimensions[d]
                    : Dimension{1, getExtent(*elements.component, d), stride};
    dimension.lowerBound = 1;
    stride *= dimension.extent;
  }
  result.addendum() = elements.type;
}

/// Default initialization.
void initialize(const Elements &elements, const Place &place) {
  if (!elements.type || elements.type->noInitialization)
    return;
  Descriptor array;
  describe(array, elements, /*isWhole=*/false);
  array.rank = 1;
  array.dimensions[0] = {1, elements.count, elements.bytes};
  array.addendum() = elements.type;
  _FortranAInitialize(array, place.file, place.line);
}

void takeTypeAndBounds(Descriptor &object, const Descriptor &model) {
  takeType(object, model);
  for (Word d = 0; d < object.rank; ++d)
    object.dimensions[d] = model.dimensions[d];
}

/// What is not allocated has its declared type (7.3.2.3).
void resetType(Descriptor &object, const TypeTable *declared) {
  object.flags |= addendumFlag;
  object.addendum() = declared;
  object.typeCode = declared ? recordCode : unknownCode;
  object.elementBytes = declared ? declared->bytes : 0;
}

const Special *findSpecial(const TypeTable &type, unsigned role) {
  return type.roles >> role & 1
             ? type.specials.begin() +
                   __builtin_popcount(type.roles & ((1u << role) - 1))
             : nullptr;
}

void *getArgument(const Special &special, int number, Descriptor &argument) {
  return special.takesDescriptor >> number & 1 ? static_cast<void *>(&argument)
                                               : argument.data;
}

/// Work that would otherwise take a deeper call.
struct Task {
  Elements elements;
  /// The elements that serve as their value or their model.
  char *source;
  /// For finalization, how far it has come.
  Word component, element;
};

// Finalization

[[gnu::noinline]] void callFinal(const Elements &elements, const Place &place) {
  const TypeTable &type = *elements.type;
  Descriptor argument;
  describe(argument, elements, /*isWhole=*/true);
  auto call = [&](const Special &final) {
    reinterpret_cast<void (*)(void *)>(final.procedure)(
        getArgument(final, 0, argument));
  };
  const Special *final =
      findSpecial(type, Special::ScalarFinal + argument.rank);
  if (!final)
    final = findSpecial(type, Special::AssumedRankFinal);
  if (!final) {
    final = findSpecial(type, Special::ElementalFinal);
    describe(argument, elements, /*isWhole=*/false);
    for (Word number = 0; final && number < elements.count; ++number) {
      argument.data = elements.at(number);
      call(*final);
    }
    return;
  }
  if (elements.isContiguous() ||
      (final->takesDescriptor && !final->needsContiguity))
    return call(*final);
  Elements packed = elements.placedAt(
      resize(nullptr, elements.count * elements.bytes, place));
  copyBytes(packed, elements);
  argument.data = packed.data;
  setStrides(argument);
  call(*final);
  copyBytes(elements, packed);
  free(packed.data);
}

bool needsFinalization(const Elements &elements) {
  return elements.data && elements.type && !elements.type->noFinalization;
}

// Copying and freeing

/// The defined assignment that applies to a component (10.2.1.3, paragraph 13).
const Special *findAssignment(const Component &component) {
  if (!component.type)
    return nullptr;
  const Special *scalar =
      findSpecial(*component.type, Special::ScalarAssignment);
  return scalar && component.rank == 0
             ? scalar
             : findSpecial(*component.type, Special::ElementalAssignment);
}

[[gnu::noinline]] void callAssignment(const Special &special,
                                      const Elements &to, char *source) {
  void *procedure =
      special.binding ? to.type->bindings.begin()[special.binding - 1].procedure
                      : special.procedure;
  Descriptor left, right;
  describe(left, to, /*isWhole=*/false);
  describe(right, to, /*isWhole=*/false);
  for (Word number = 0; number < to.count; ++number) {
    left.data = to.at(number);
    right.data = source + number * to.bytes;
    reinterpret_cast<void (*)(void *, void *)>(procedure)(
        getArgument(special, 0, left), getArgument(special, 1, right));
  }
}

/// Whether a copy of its bytes is a copy of a `type`.
bool isPlain(const TypeTable *type) {
  return !type || (type->noDestruction && type->noDefinedAssignment);
}

/// One pass over all that some elements own.
class Walk {
public:
  enum Action {
    Free,
    /// Gives elements, whose bytes have been copied, parts of their own.
    Duplicate,
    /// Defines elements that own nothing yet, component by component.
    Define,
    /// Allocates those parts of initialized elements that the source has.
    Mirror
  };

  /// Returns whether a component has a defined assignment.
  [[gnu::noinline]] static bool run(Action action, const Elements &elements,
                                    const Place &place,
                                    char *source = nullptr) {
    Walk walk(action, place);
    walk.visit(elements, source, 0);
    while (walk.deferred.size > 0) {
      Task task = walk.deferred.items[--walk.deferred.size];
      walk.visitAllocation(task.elements, task.source, 0);
    }
    walk.deferred.release();
    return walk.hasMetAssignment;
  }

private:
  Walk(Action action, const Place &place) : action(action), place(place) {}

  void visit(const Elements &elements, char *source, Word depth) {
    if (action == Define && isPlain(elements.type))
      copyBytes(elements, elements.placedAt(source));
    if (isPlain(elements.type))
      return;
    for (Word number = 0; number < elements.count; ++number) {
      char *element = elements.at(number);
      if (action == Define)
        define(element, source + number * elements.bytes, *elements.type,
               depth);
      else if (action == Mirror)
        mirror(element, source + number * elements.bytes, *elements.type,
               depth);
      else
        for (const Component &component : elements.type->components)
          if (isOwned(component))
            visitPart(element, component, depth);
    }
  }

  void visitAllocation(const Elements &block, char *source, Word depth) {
    constexpr Word deepest = 32;
    if (depth == deepest)
      return deferred.push({block, source, 0, 0}, place);
    visit(block, source, depth + 1);
    if (action == Free)
      free(block.data);
  }

  /// Points `component` at new storage for `part`, which it described.
  Elements reallocate(char *parent, const Component &component,
                      const Elements &part) {
    char *data = resize(nullptr, part.count * part.bytes, place);
    getDescriptor(parent, component).data = data;
    return part.placedAt(data);
  }

  void visitPart(char *parent, const Component &component, Word depth) {
    Elements part = getPart(parent, component);
    if (!part.data)
      return;
    hasMetAssignment |= findAssignment(component) != nullptr;
    if (component.genre == Component::Data)
      return visit(part, nullptr, depth);
    Elements block = part.placedAt(part.data);
    if (action == Free) {
      getDescriptor(parent, component).data = nullptr;
      if (component.category == Component::recordCategory)
        resetType(getDescriptor(parent, component), component.type);
    } else {
      block = reallocate(parent, component, part);
      __builtin_memcpy(block.data, part.data, part.count * part.bytes);
    }
    visitAllocation(block, nullptr, depth);
  }

  void define(char *to, char *from, const TypeTable &type, Word depth) {
    // A defined assignment must find its left side as it was.
    Word done = 0;
    for (const Component &component : type.components) {
      if (component.genre != Component::Data || !component.type)
        continue;
      Elements part = getPart(to, component);
      __builtin_memcpy(to + done, from + done, component.offset - done);
      done = component.offset + part.count * part.bytes;
    }
    __builtin_memcpy(to + done, from + done, type.bytes - done);

    for (const Component &component : type.components) {
      Elements part = isOwned(component) ? getPart(to, component) : Elements{};
      if (!part.data)
        continue;
      char *source = from + component.offset;
      bool isAllocatable = component.genre == Component::Allocatable;
      if (isAllocatable) {
        source = part.data;
        part = reallocate(to, component, part);
        initialize(part, place);
      }
      if (const Special *assignment = findAssignment(component))
        callAssignment(*assignment, part, source);
      else if (isAllocatable)
        visitAllocation(part, source, depth);
      else
        visit(part, source, depth);
    }
  }

  void mirror(char *to, char *from, const TypeTable &type, Word depth) {
    for (const Component &component : type.components) {
      Elements model =
          isOwned(component) ? getPart(from, component) : Elements{};
      if (!model.data)
        continue;
      if (component.genre == Component::Data) {
        visit(getPart(to, component), model.data, depth);
        continue;
      }
      takeTypeAndBounds(getDescriptor(to, component), *model.descriptor);
      Elements part = reallocate(to, component, model);
      initialize(part, place);
      visitAllocation(part, model.data, depth);
    }
  }

  Action action;
  const Place &place;
  Stack<Task> deferred;
  bool hasMetAssignment = false;
};

/// DEALLOCATE. `object` may lie in the storage that it describes.
void deallocate(Descriptor &object, const TypeTable *declared,
                const Place &place) {
  Descriptor old;
  copyDescriptor(old, object);
  Elements elements = getElements(old);
  finalize(elements, place);
  object.data = nullptr;
  resetType(object, declared);
  freeParts(elements, place);
  free(old.data);
}

/// Whether assignment gives an allocatable new storage (10.2.1.3, paragraph 3).
bool needsReallocation(const Descriptor &to, const Descriptor &from,
                       bool isPolymorphic) {
  if (to.attribute != allocatableAttribute)
    return false;
  if (!to.data)
    return true;
  bool differs = isPolymorphic && (to.getType() != from.getType() ||
                                   to.typeCode != from.typeCode ||
                                   to.elementBytes != from.elementBytes);
  for (Word d = 0; d < from.rank; ++d)
    differs |= to.dimensions[d].extent != from.dimensions[d].extent;
  return differs;
}
} // namespace

/// An object, then its components, and last its parent (7.5.6.2).
void objects::finalize(const Elements &elements, const Place &place) {
  Stack<Task> outer;
  Task task = {};
  auto enter = [&](const Elements &next) {
    task = {next, nullptr, next.type->hasParent, 0};
    if (next.type->roles >> Special::ElementalFinal)
      callFinal(next, place);
  };
  if (!needsFinalization(elements))
    return;
  for (enter(elements);;) {
    const TypeTable &type = *task.elements.type;
    const Component *component = type.components.begin() + task.component;
    if (component < type.components.end()) {
      if (!isOwned(*component) || task.element == task.elements.count) {
        ++task.component;
        task.element = 0;
        continue;
      }
      Elements part = getPart(task.elements.at(task.element++), *component);
      if (needsFinalization(part)) {
        outer.push(task, place);
        enter(part);
      }
      continue;
    }
    Elements parent = task.elements;
    parent.type = type.hasParent ? type.components.begin()->type : nullptr;
    if (needsFinalization(parent)) {
      parent.bytes = parent.type->bytes;
      enter(parent);
    } else if (outer.size > 0) {
      task = outer.items[--outer.size];
    } else {
      return outer.release();
    }
  }
}

void objects::freeParts(const Elements &elements, const Place &place) {
  if (elements.data && !isPlain(elements.type))
    Walk::run(Walk::Free, elements, place);
}

bool objects::copyDeeply(const Elements &to, const Elements &from,
                         const Place &place) {
  copyBytes(to, from);
  return !isPlain(to.type) && Walk::run(Walk::Duplicate, to, place);
}

// A routine that returns a word declines, as those of Objects.cpp do, if the
// statement is in error. A declared type is null for CLASS(*).

extern "C" {
/// Intrinsic assignment. A temporary `to` has no value yet, and gets a mere
/// copy, without finalization or defined assignment.
void __spruce_assign(Descriptor &to, const Descriptor &from, Word isPolymorphic,
                     Word isTemporary, const char *file, Word line) {
  Place place = {file, line};
  Elements old = getAllocated(to), source = getElements(from);
  bool reallocates = needsReallocation(to, from, isPolymorphic);
  Descriptor wanted;
  copyDescriptor(wanted, to);
  if (reallocates) {
    if (!to.data && to.rank != from.rank)
      __spruce_stop(file, line,
                    "a scalar is assigned to an array that is not allocated");
    if (isPolymorphic)
      takeType(wanted, from);
    for (Word d = 0; d < from.rank; ++d)
      wanted.dimensions[d] = from.dimensions[d];
    for (Word d = 0; d < from.rank; ++d)
      if (wanted.dimensions[d].extent <= 0)
        wanted.dimensions[d] = {1, 0, 0};
    setStrides(wanted);
  }
  Elements target = getElements(wanted);
  if (from.rank > 0 && source.count != target.count)
    __spruce_stop(file, line, "the two sides of an assignment differ in size");
  if (!reallocates &&
      (isTemporary || (isPlain(old.type) && !needsFinalization(old) &&
                       old.bytes == source.bytes && old.isContiguous() &&
                       source.isContiguous()))) {
    copyDeeply(old, source, place);
    return;
  }

  Word bytes = target.count * target.bytes;
  Elements value = target.placedAt(resize(nullptr, bytes, place));
  bool isDefined = copyDeeply(value, source, place) && !isTemporary;
  if (!isTemporary) {
    finalize(old, place);
    freeParts(old, place);
  }
  if (reallocates) {
    free(old.data);
    target.data = to.data =
        isDefined ? resize(nullptr, bytes, place) : value.data;
    takeTypeAndBounds(to, wanted);
    if (!isDefined)
      return;
    initialize(target, place);
  }
  if (isDefined) {
    Walk::run(Walk::Define, target, place, value.data);
    freeParts(value, place);
  } else {
    copyBytes(target, value);
  }
  free(value.data);
}

/// ALLOCATE with SOURCE=, once `object` has its type and bounds.
Word __spruce_allocate_copy(Descriptor &object, Word isPointer,
                            const Descriptor &source, const char *file,
                            Word line) {
  Word bytes = object.elementBytes;
  if ((object.data && !isPointer) || !source.data || bytes < 0 ||
      (!object.getType() && bytes != source.elementBytes))
    return 0;
  for (Word d = 0; d < object.rank; ++d) {
    Word extent = object.dimensions[d].extent;
    if (extent < 0 || __builtin_mul_overflow(bytes, extent, &bytes) ||
        bytes > Word(1) << 62 ||
        (source.rank > 0 && source.dimensions[d].extent != extent))
      return 0;
  }
  auto *data = static_cast<char *>(
      __spruce_malloc(isPointer ? (bytes + 15) / 8 * 8 : bytes + !bytes));
  if (!data)
    return 0;
  if (isPointer)
    getSeal(data, bytes) = ~reinterpret_cast<Word>(data);
  copyDeeply(getElements(object).placedAt(data), getElements(source),
             {file, line});
  object.data = data;
  setStrides(object);
  return 1;
}

Word __spruce_deallocate(Descriptor &object, Word isPointer,
                         const TypeTable *declared, const char *file,
                         Word line) {
  Elements elements = getAllocated(object);
  if (!object.data ||
      (isPointer && getSeal(object.data, elements.count * elements.bytes) !=
                        ~reinterpret_cast<Word>(object.data)))
    return 0;
  deallocate(object, declared, {file, line});
  return 1;
}

/// MOVE_ALLOC. `from` may be a part of `to`.
[[gnu::noinline]] Word
__spruce_move_allocation(Descriptor &to, const TypeTable *declaredTo,
                         Descriptor &from, const TypeTable *declaredFrom,
                         Word isFromPolymorphic, const char *file, Word line) {
  if (from.data && from.data == to.data)
    return 0;
  Descriptor moved;
  copyDescriptor(moved, from);
  from.data = nullptr;
  if (isFromPolymorphic)
    resetType(from, declaredFrom);
  if (to.data)
    deallocate(to, declaredTo, {file, line});
  if (!moved.data)
    return 1;
  to.data = moved.data;
  takeTypeAndBounds(to, moved);
  __spruce_hand_over(&to);
  return 1;
}

/// Ends the life of an object, but leaves its own storage.
void __spruce_destroy(const Descriptor &object, Word finalizes, Word frees,
                      const char *file, Word line) {
  Place place = {file, line};
  Elements elements = getAllocated(object);
  if (finalizes)
    finalize(elements, place);
  if (frees)
    freeParts(elements, place);
}

/// Gives an object, whose bytes have been copied, parts of its own.
void __spruce_duplicate_parts(const Descriptor &object, const char *file,
                              Word line) {
  Walk::run(Walk::Duplicate, getElements(object), {file, line});
}

/// Allocates the parts of a new PRIVATE copy as those of `original` are.
void __spruce_mirror_parts(const Descriptor &copy, const Descriptor &original,
                           const char *file, Word line) {
  Elements to = getAllocated(copy), from = getAllocated(original);
  for (Word number = 0; number < from.count && !isPlain(to.type); ++number) {
    Elements one = {to.at(number), 1, to.bytes, to.type, nullptr, nullptr};
    Walk::run(Walk::Mirror, one, {file, line}, from.at(number));
  }
}
}
