"""Values, which unlike objects have no storage. A number of either type is an int."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..fuzzing.conformance import require
from .family import Family
from .memory import UNSET
from .tree import Entity, Literal


class Struct(NamedTuple):
    """A field is a value, UNSET, or for a pointer its target."""

    type: str
    fields: dict[str, Any]


class Grid(NamedTuple):
    type: str
    lower: tuple[int, ...]
    shape: tuple[int, ...]
    items: Sequence[Any]


def grid(of: str, shape: tuple[int, ...], items: Sequence[Any]) -> Grid:
    return Grid(of, (1,) * len(shape), shape, items)


def spread(item: Any, of: str, lower: tuple[int, ...], shape: tuple[int, ...]) -> Any:
    return Grid(of, lower, shape, [item] * math.prod(shape)) if shape else item


def as_expression(value: Any) -> Any:
    """Only a whole array has lower bounds of its own."""
    return grid(value.type, value.shape, value.items) if isinstance(value, Grid) else value


def as_type(family: Family, value: Any, of: str) -> Any:
    """The part of a value that has an ancestor's type."""
    if of not in family.types:
        return value
    require(family.extends(getattr(value, "type", ""), of), "another type")
    if value.type == of:
        return value
    if isinstance(value, Grid):
        return value._replace(type=of, items=[as_type(family, item, of) for item in value.items])
    return Struct(of, {name: value.fields[name] for name in family.components[of]})


def constant_shape(part: Entity) -> tuple[int, ...]:
    return tuple(int(bounds.last.value) for bounds in part.bounds
                 if isinstance(bounds.last, Literal))


def initial_value(entity: Entity) -> int | Grid:
    """The elements of an initialized array count up. Its lower bounds are 1."""
    assert entity.initial is not None
    shape = constant_shape(entity)
    items = list(range(entity.initial, entity.initial + math.prod(shape)))
    return grid(entity.type, shape, items) if shape else entity.initial


def default_value(family: Family, of: str) -> Struct | None:
    """That of a new scalar."""
    if of not in family.types:
        return None
    fields: dict[str, Any] = {}
    for name, part in family.components[of].items():
        if part.holder:
            fields[name] = UNSET
        elif part.is_record:
            item = default_value(family, part.type)
            fields[name] = spread(item, part.type, (1,), constant_shape(part))
        else:
            fields[name] = initial_value(part)
    return Struct(of, fields)
