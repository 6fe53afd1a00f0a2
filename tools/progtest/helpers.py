"""The module of a family of types. FILL and SEE are here twice: in Fortran, and as they act."""

from __future__ import annotations

import math
from typing import Any

from ..fuzzing.text import indent
from .family import Family
from .memory import UNSET
from .syntax import declaration
from .tree import TEXT, Entity, RecordType
from .values import Grid, Struct, constant_shape, default_value

# FILL gives an allocatable array component these bounds in each dimension.
LOWER, EXTENT = 0, 2


def filled(family: Family, of: str, start: int, depth: int) -> Struct:
    value = default_value(family, of)
    assert value
    for position, part in enumerate(family.components[of].values()):
        n, rank = start + position, len(part.bounds)
        lower, shape, dynamic = (1,) * rank, constant_shape(part), part.type
        if part.holder == "pointer" or part.holder and not (depth > 0 if part.is_record else n % 5):
            continue
        if part.holder:
            lower, shape = (LOWER,) * rank, (EXTENT,) * rank
            dynamic = family.extensions[dynamic][-1] if part.polymorphic and n % 3 else dynamic
        items: list[Any] = [n + i for i in range(math.prod(shape))]
        if part.is_record:
            items = [filled(family, dynamic, m, depth - bool(part.holder)) for m in items]
        elif part.type == TEXT:
            items = ["abcde"[:n % 5]]
        value.fields[part.name] = Grid(dynamic, lower, shape, items) if shape else items[0]
    return value


def fill_component(family: Family, part: Entity, position: int) -> list[str]:
    name, n = f"x%{part.name}", f"n + {position}"
    bounds = ", ".join([f"{LOWER}:{LOWER + EXTENT - 1}"] * len(part.bounds))
    allocated = f"{name}({bounds})" if bounds else name
    if part.holder == "pointer":
        return []
    if part.type == TEXT:
        return [f"if (mod({n}, 5) > 0) {name} = letters(:mod({n}, 5))"]
    if not part.is_record:
        work = f"call fill({name}, {n})"
        return [f"if (mod({n}, 5) > 0) then", f"  allocate ({allocated})", f"  {work}",
                "end if"] if part.holder else [work]
    if not part.holder:
        return [f"call fill({name}, {n}, depth)"]
    lines = [f"allocate ({allocated})"]
    if part.polymorphic:
        extension = family.extensions[part.type][-1]
        lines = [f"if (mod({n}, 3) > 0) allocate ({extension} :: {allocated})",
                 f"if (mod({n}, 3) == 0) allocate ({allocated})"]
    return ["if (depth > 0) then", *indent([*lines, f"call fill({name}, {n}, depth - 1)"]),
            "end if"]


def observations(family: Family, value: Any) -> list[int]:
    """What SEE takes from the tape."""
    if isinstance(value, str):
        return [len(value), *map(ord, value)]
    if isinstance(value, Grid):
        return [*value.shape, *(x for item in value.items for x in observations(family, item))]
    if not isinstance(value, Struct):
        return [int(value)]
    seen = [len(family.lineage[value.type])]
    for name, part in family.components[value.type].items():
        field = value.fields[name]
        if part.holder == "allocatable":
            seen += [0] if field is UNSET else [1, *(field.lower if part.bounds else ())]
        if part.holder != "pointer" and field is not UNSET:
            seen += observations(family, field)
    return seen


def see_component(part: Entity) -> list[str]:
    name = f"x%{part.name}"
    if part.holder != "allocatable":
        return [] if part.holder else [f"call see({name})"]
    bounds = [f"  call see(lbound({name}, {i + 1}))" for i in range(len(part.bounds))]
    return [f"call see(allocated({name}))", f"if (allocated({name})) then", *bounds,
            f"  call see({name})", "end if"]


def for_each_level(family: Family, root: str, lines: dict[str, list[str]]) -> list[str]:
    """Runs the lines of each type that the dynamic type of `x` is, or extends."""
    return lines[root] + [line for of in family.extensions[root][1:] for line in
                          ["select type (x)", f"class is ({of})", *indent(lines[of]), "end select"]]


def fill_and_see(family: Family, root: str) -> list[str]:
    own = {of: family.types[of].components for of in family.extensions[root]}
    fills = {of: [line for part in parts for line in
                  fill_component(family, part, list(family.components[of]).index(part.name))]
             for of, parts in own.items()}
    sees = {of: [line for part in parts for line in see_component(part)]
            for of, parts in own.items()}
    fill_dummies = "  integer, intent(in) :: n, depth"
    return [
        f"recursive subroutine fill_{root}(x, n, depth)", f"  class({root}), intent(inout) :: x",
        fill_dummies, *indent(for_each_level(family, root, fills)), "end subroutine",
        f"recursive subroutine fill_each_{root}(x, n, depth)",
        f"  class({root}), intent(inout) :: x(:)", fill_dummies, "  integer :: i",
        "  do i = 1, size(x)", f"    call fill_{root}(x(i), n + i - 1, depth)", "  end do",
        "end subroutine",
        f"recursive subroutine see_{root}(x)", f"  class({root}), intent(in) :: x",
        "  call see(int(x%weight() - x%key)/10)", *indent(for_each_level(family, root, sees)),
        "end subroutine",
        f"recursive subroutine see_each_{root}(x)", f"  class({root}), intent(in) :: x(:)",
        "  integer :: i", "  call see(size(x))", "  do i = 1, size(x)",
        f"    call see_{root}(x(i))", "  end do", "end subroutine"]


def definition(of: RecordType) -> list[str]:
    return [f"type{f', extends({of.parent})' if of.parent else ''} :: {of.name}",
            *indent(declaration(part, is_static=True) for part in of.components), "contains",
            f"  procedure :: weight => weight_{of.name}",
            *([f"  final :: end_{of.name}"] if of.final else []), "end type"]


def bound_procedures(family: Family, of: RecordType) -> list[str]:
    lines = [f"pure integer function weight_{of.name}(x)", f"  class({of.name}), intent(in) :: x",
             f"  weight_{of.name} = int(x%key) + {10 * len(family.lineage[of.name])}",
             "end function"]
    final = [f"impure elemental subroutine end_{of.name}(x)",
             f"  type({of.name}), intent(inout) :: x", "  call count_finalization()",
             "end subroutine"]
    return lines + final if of.final else lines


def family_module(family: Family, name: str) -> list[str]:
    types = family.types.values()
    roots = [of.name for of in types if not of.parent]
    lines = [line for of in types for line in definition(of)]
    for generic in ("fill", "see") if roots else ():
        specifics = ", ".join(f"{generic}_{root}, {generic}_each_{root}" for root in roots)
        lines += [f"interface {generic}", f"  module procedure {specifics}", "end interface"]
    procedures = [line for of in types for line in bound_procedures(family, of)]
    procedures += [line for root in roots for line in fill_and_see(family, root)]
    return [f"module {name}", "  use harness", "  implicit none", *indent(lines), "contains",
            *indent(procedures), "end module", ""]
