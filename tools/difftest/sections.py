"""Generates subscripts that select a given shape from a variable, wherever it fits."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from ..fuzzing.dice import Dice
from .memory import View
from .reference import sequence
from .tree import Index, Loop, Ref, Subscript, Triplet, Variable
from .values import COMPONENTS, ITEM, V_EXTENT, V_LOWER, Type


@dataclass(frozen=True)
class Axis:
    """A dimension of a wanted section, or the values of a loop index that subscripts it."""

    count: int
    loop: str = ""
    first: int = 0
    step: int = 1

    @staticmethod
    def of(loop: Loop) -> Axis:
        first, step = loop.first.value, loop.step.value
        return Axis(len(sequence(first, loop.last.value, step)), loop.name, first, step)

    def span(self, stride: int = 1) -> int:
        return (self.count - 1) * abs(stride * self.step) + 1 if self.count else 0


def parts(variable: Variable, view: View, wanted: Type) -> list[str]:
    """The parts of a variable that give a type, maybe as a substring. "" is all of it."""
    def gives(of: Type, length: int) -> bool:
        return of.is_text and length >= wanted.length if wanted.is_text else of == wanted

    if gives(variable.type, view.length):
        return [""]
    if variable.type == ITEM:
        return [name for name, of in COMPONENTS.items() if gives(of, of.length)]
    if variable.type.category == "complex" and wanted == Type("real", variable.type.kind):
        return ["re", "im"]
    return []


class Sections:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice

    def index(self, value: int, usual_symbol: str) -> Index:
        """Low ends mostly share one symbol and high ends another, so that analysis can succeed."""
        if self.dice.chance(0.85):
            return Index(value, usual_symbol)
        return Index(value, self.dice.choice(["", "", "l", "n", "s"]), self.dice.choice([1, -1, 2]))

    def stride(self, value: int) -> Index:
        return Index(value, "s" if self.dice.chance(0.25) else "")

    def subscript(self, axis: Axis, lower: int, extent: int) -> Subscript:
        dice, upper = self.dice, lower + extent - 1
        strides = [s for s in (1, 1, 1, 1, 1, 1, -1, -1, 2, 2, -2, 3, -3) if axis.span(s) <= extent]
        stride = dice.choice(strides)
        low = dice.randint(lower, upper + 1 - axis.span(stride))
        high = low + axis.span(stride) - 1
        if axis.loop:
            start = low if stride * axis.step > 0 else high
            symbol = "l" if dice.chance(0.3) else ""
            return Index(start - stride * axis.first, symbol, 1, axis.loop, stride)
        # The end of a triplet need not be its last element, nor an empty one's next to its start.
        slack = dice.randrange(abs(stride)) if axis.count else -dice.randrange(3)
        if stride < 0:
            return Triplet(self.index(high, "n"), self.index(low - slack, "l"), self.stride(stride))
        high += slack
        # Flang's semantics takes 1 for the lower bound of an empty dimension, and so rejects
        # `a(:7)` beside another empty section when `a` is declared as `a(9:8)`.
        implicit = dice.chance(0.7) and (extent > 0 or high == upper)
        return Triplet(None if implicit and low == lower else self.index(low, "l"),
                       None if implicit and high == upper else self.index(high, "n"),
                       self.stride(stride) if stride > 1 or dice.chance(0.05) else None)

    def placement(self, axes: Sequence[Axis], extents: Sequence[int],
                  inner: bool) -> dict[int, Axis] | None:
        """Give each axis a dimension. With `inner`, the last is that of an array component."""
        fitting = []
        for chosen in itertools.permutations(range(len(extents)), len(axes)):
            ranged = [d for d, axis in zip(chosen, axes) if not axis.loop]
            if (ranged == sorted(ranged)
                    and not (inner and len(ranged) > 1 and ranged[-1] == len(extents) - 1)
                    and all(axis.span() <= extents[d] for d, axis in zip(chosen, axes))
                    and all(extent or d in chosen for d, extent in enumerate(extents))):
                fitting.append(dict(zip(chosen, axes)))
        if not fitting:
            return None
        return fitting[0] if self.dice.chance(0.4) else self.dice.choice(fitting)

    def select(self, variable: Variable, view: View, of: Type, axes: Sequence[Axis]) -> Ref | None:
        dice, choices = self.dice, parts(variable, view, of)
        if not choices:
            return None
        part, dimensions = dice.choice(choices), list(zip(view.lower, view.shape))
        if part == "v":
            dimensions.append((V_LOWER, V_EXTENT))
        placement = self.placement(axes, [extent for _, extent in dimensions], part == "v")
        if placement is None:
            return None
        subscripts = [self.subscript(placement[d], lower, extent) if d in placement
                      else self.index(lower + dice.randrange(extent), dice.choice("ln"))
                      for d, (lower, extent) in enumerate(dimensions)]
        element = subscripts.pop() if part == "v" else None
        substring, length = None, COMPONENTS["s"].length if part == "s" else view.length
        if of.is_text and length != of.length:
            first = dice.randint(1, length - of.length + 1)
            substring = self.index(first, "l"), self.index(first + of.length - 1, "n")
        elif all(subscript == Triplet() for subscript in subscripts) and dice.chance(0.7):
            subscripts = []
        rank = sum(not axis.loop for axis in axes)
        return Ref(variable.name, of, rank, tuple(subscripts), part, element, substring)

    def shifted(self, ref: Ref, view: View) -> Ref:
        """The same section, moved a little in some dimensions."""
        subscripts = []
        for subscript, lower, extent in zip(ref.subscripts, view.lower, view.shape):
            upper = lower + extent - 1
            distance = self.dice.choice([0, 0, 1, 1, 1, -1, -1, -1, 2, -2])
            if isinstance(subscript, Triplet):
                first = (subscript.first or Index(lower, "l")).plus(distance)
                last = (subscript.last or Index(upper, "n")).plus(distance)
                if lower <= first.value <= upper and lower <= last.value <= upper:
                    subscript = Triplet(first, last, subscript.step)
            elif isinstance(subscript, Index) and not subscript.loop:
                if lower <= subscript.value + distance <= upper and self.dice.chance(0.5):
                    subscript = subscript.plus(distance)
            subscripts.append(subscript)
        return dataclasses.replace(ref, subscripts=tuple(subscripts))
