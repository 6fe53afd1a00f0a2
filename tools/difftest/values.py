"""Fortran's types and values, as the reference sees them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..fuzzing.conformance import require

Shape = tuple[int, ...]

# Multiples of 1/16 up to this size fit REAL(4), so no operation ever rounds.
LIMIT = 2**19
# The length of a string that only evaluation can tell.
ANY_LENGTH = -1


@dataclass(frozen=True)
class Type:
    category: str
    kind: int = 4
    length: int = 0

    @property
    def is_numeric(self) -> bool:
        return self.category in ("integer", "real", "complex")

    @property
    def is_ordered(self) -> bool:
        return self.category in ("integer", "real")

    @property
    def is_text(self) -> bool:
        return self.category == "character"


def text(length: int) -> Type:
    return Type("character", 1, length)


INTEGER, LONG = Type("integer"), Type("integer", 8)
REAL, DOUBLE = Type("real"), Type("real", 8)
COMPLEX, DOUBLE_COMPLEX = Type("complex"), Type("complex", 8)
LOGICAL = Type("logical")
# `type(item)` of support.f90. A value is a tuple of its components, of which `v` is an array.
ITEM = Type("item")
COMPONENTS = {"i": INTEGER, "x": DOUBLE, "z": COMPLEX, "s": text(3), "v": REAL}
V_LOWER, V_EXTENT = 0, 4


@dataclass(frozen=True)
class Array:
    """Elements in array element order. A scalar has shape (); None is an undefined element."""

    shape: Shape
    elements: list[Any]

    def at(self, position: Shape) -> Any:
        offset = 0
        for index, extent in zip(reversed(position), reversed(self.shape)):
            offset = offset * extent + index
        return self.elements[offset]

    def broadcast(self, shape: Shape) -> list[Any]:
        if not self.shape:
            return self.elements * math.prod(shape)
        require(self.shape == shape, "shapes differ")
        return self.elements

    @property
    def scalar(self) -> Any:
        require(not self.shape and self.elements[0] is not None, "not a defined scalar")
        return self.elements[0]


def positions(shape: Shape) -> Iterator[Shape]:
    """Every position, counted from zero, in array element order."""
    return (position[::-1] for position in itertools.product(*map(range, reversed(shape))))


def is_nan(value: Any) -> bool:
    return isinstance(value, float) and math.isnan(value)


def exact(value: Any) -> Any:
    """Return a value that every kind holds exactly."""
    if isinstance(value, complex):
        require(not math.isnan(abs(value)), "complex NaN")
        exact(value.real)
        exact(value.imag)
    elif isinstance(value, (int, float)) and not is_nan(value):
        require(abs(value) <= LIMIT and value * 16 % 1 == 0, "inexact")
    return value


def convert(value: Any, to: Type) -> Any:
    """Convert as intrinsic assignment does."""
    if to.is_text:
        return value if to.length == ANY_LENGTH else value[: to.length].ljust(to.length)
    if to.category == "integer":
        require(not is_nan(value), "NaN as an integer")
        require(abs(value.real) < 2 ** (8 * to.kind - 1), "integer overflow")
        return int(value.real)
    if to.category == "real":
        return exact(float(value.real))
    return exact(complex(value)) if to.category == "complex" else value


def zero(of: Type) -> Any:
    return convert("", of) if of.is_text else False if of == LOGICAL else convert(0, of)
