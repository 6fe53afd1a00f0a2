"""Storage for the reference: every element is a place, and aliases share places."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from .values import Array, Shape

# Selects a component or its element, a complex part ("re" or "im"), or a substring.
Step = int | str | slice


def select(value: Any, step: Step) -> Any:
    if isinstance(step, str):
        return value.real if step == "re" else value.imag
    return value[step]


def updated(value: Any, path: tuple[Step, ...], part: Any) -> Any:
    if not path:
        return part
    step = path[0]
    part = updated(select(value, step), path[1:], part)
    if isinstance(step, str):
        return complex(part, value.imag) if step == "re" else complex(value.real, part)
    if isinstance(step, slice):
        return value[:step.start] + part + value[step.stop:]
    return (*value[:step], part, *value[step + 1:])


class Place(NamedTuple):
    storage: list[Any]
    offset: int
    path: tuple[Step, ...] = ()

    def load(self) -> Any:
        value = self.storage[self.offset]
        for step in self.path:
            value = select(value, step)
        return value

    def store(self, value: Any) -> None:
        self.storage[self.offset] = updated(self.storage[self.offset], self.path, value)

    def part(self, *steps: Step) -> Place:
        return Place(self.storage, self.offset, self.path + steps)

    @property
    def identity(self) -> tuple[int, int, str]:
        return id(self.storage), self.offset, repr(self.path)


@dataclass(frozen=True)
class View:
    """What a name or a designator stands for. `length` is that of a string."""

    shape: Shape
    lower: Shape
    length: int
    places: list[Place]

    @staticmethod
    def allocate(value: Array, lower: Shape, length: int) -> View:
        storage = list(value.elements)
        return View(value.shape, lower, length, [Place(storage, i) for i in range(len(storage))])

    def load(self) -> Array:
        return Array(self.shape, [place.load() for place in self.places])

    @property
    def lbound(self) -> Shape:
        """As the intrinsic, which gives 1 for an empty dimension."""
        return tuple(lower if extent else 1 for lower, extent in zip(self.lower, self.shape))
