"""Chooses designators, by walking through the objects that exist when a statement starts."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..fuzzing.conformance import Invalid, require
from ..fuzzing.dice import Dice
from .declarations import spelled
from .memory import UNSET, Allocatable, Array, Names, Object, Pointer, Record
from .reference import Machine
from .tree import (INTEGER, NUMERIC, TEXT, Binary, Entity, Expr, Intrinsic, Literal, Name, Part,
                   Subscripted, Triplet)

Shape = tuple[int, ...]
WALKS = 12
LONGEST_WALK = 6


class Place(NamedTuple):
    """A designator, with what a compiler knows of it, and the data that it had when it was made.

    For a section, and for the keys of an array, `data` tells only the bounds to subscript it by.
    """

    expr: Expr
    type: str
    rank: int
    data: Object | None
    holder: str = ""
    polymorphic: bool = False
    target: bool = False
    definable: bool = False
    # Whether its allocation or its association may change.
    movable: bool = False

    @property
    def shape(self) -> Shape:
        return self.data.shape if isinstance(self.data, Array) else ()

    @property
    def is_record(self) -> bool:
        return self.type not in (*NUMERIC, TEXT)


Test = Callable[[Place], object]


class Root(NamedTuple):
    entity: Entity
    definable: bool
    # Whether it is a local variable, which a clause may make private.
    is_local: bool = False


@dataclass
class Scope:
    names: Names
    roots: Sequence[Root]
    # The indices around it. A body is generated in the first iteration.
    loops: Sequence[tuple[str, range]] = ()
    # Only what a pure procedure may contain.
    pure: bool = False
    # In a function or a pure procedure, which define nothing outside them.
    quiet: bool = False
    sees_host: bool = False
    threaded: bool = False
    depth: int = 0
    # The walks that earlier statements took.
    recent: list[list[Place]] = field(default_factory=list)


def plus(expr: Expr, offset: int) -> Expr:
    return Binary("+" if offset > 0 else "-", expr, Literal(abs(offset))) if offset else expr


def subscripted(array: Expr, subscripts: Sequence[Expr | Triplet]) -> Expr:
    if isinstance(array, Part) and array.name == "key":
        return Part(Subscripted(array.base, tuple(subscripts)), "key")
    return Subscripted(array, tuple(subscripts))


def has_section(shape: Shape, wanted: Shape) -> bool:
    if len(shape) == len(wanted):
        return 0 not in shape and all(have >= want for have, want in zip(shape, wanted))
    return len(shape) > len(wanted) and 0 not in shape and max(shape) >= wanted[0]


class Places:
    def __init__(self, dice: Dice, machine: Machine) -> None:
        self.dice, self.machine, self.family = dice, machine, machine.family
        self.serial = itertools.count(1)

    def new_name(self, letter: str) -> str:
        return f"{letter}{next(self.serial)}"

    def is_allowed(self, scope: Scope, place: Place) -> bool:
        """Whether the scope may define, allocate or free it as a whole."""
        return not scope.pure or self.family.is_tame(place.type) and not place.polymorphic

    def subscript(self, scope: Scope, lower: int, extent: int) -> tuple[Expr, int]:
        """An expression that stays within the bounds, and its present value."""
        dice = self.dice
        fitting = [(name, values) for name, values in scope.loops if len(values) <= extent]
        if fitting and dice.chance(0.85):
            name, values = dice.choice(fitting[-2:])
            least = lower + dice.randint(0, extent - len(values)) * dice.chance(0.5)
            if dice.chance(0.2):
                return (Binary("-", Literal(least + max(values)), Name(name)),
                        least + max(values) - values[0])
            return plus(Name(name), least - min(values)), values[0] + least - min(values)
        root = dice.choice(scope.roots).entity
        if root.type == INTEGER and not (root.bounds or root.holder) and dice.chance(0.5):
            value = getattr(scope.names[root.name].object, "value", None)
            if value is not None:
                wrapped = Intrinsic("modulo", (Name(root.name), Literal(extent)))
                return plus(wrapped, lower), lower + value % extent
        value = lower + min(dice.randrange(extent), dice.randrange(extent))
        return spelled(dice, value), value

    def place_of(self, scope: Scope, expr: Expr, entity: Entity, held: Object | None,
                 definable: bool, target: bool) -> Place:
        data, movable = held, definable
        if isinstance(held, (Allocatable, Pointer)):
            data = held.value if held.value and held.value is not UNSET else None
            data = data if data and data.home.alive else None
        if entity.holder == "pointer":
            definable, target = not scope.quiet, True
        return Place(expr, entity.type, len(entity.bounds), data, entity.holder, entity.polymorphic,
                     target, definable, movable)

    def root_place(self, scope: Scope, root: Root) -> Place:
        entity = root.entity
        return self.place_of(scope, Name(entity.name), entity, scope.names[entity.name].object,
                             root.definable, entity.target)

    def element(self, scope: Scope, place: Place, array: Array) -> Place:
        offset, stride, subscripts = 0, 1, []
        for lower, extent in zip(array.lower, array.shape):
            subscript, value = self.subscript(scope, lower, extent)
            subscripts.append(subscript)
            offset, stride = offset + (value - lower) * stride, stride * extent
        return place._replace(expr=Subscripted(place.expr, tuple(subscripts)), rank=0, holder="",
                              data=array.items[offset])

    def walk(self, scope: Scope, root: Root) -> list[Place]:
        """A variable, a part of it, a part of that, and so on."""
        dice, place = self.dice, self.root_place(scope, root)
        places = [place]
        for _ in range(LONGEST_WALK):
            data = place.data
            if isinstance(data, Array) and data.items:
                if place.is_record and dice.chance(0.3):
                    keys = self.family.components[place.type]["key"]
                    places.append(place._replace(expr=Part(place.expr, "key"), type=keys.type,
                                                 holder="", polymorphic=False))
                place = self.element(scope, place, data)
            elif not isinstance(data, Record):
                break
            elif (parent := self.family.types[place.type].parent) and dice.chance(0.15):
                place = place._replace(expr=Part(place.expr, parent), type=parent, holder="",
                                       polymorphic=False, data=self.machine.view(data, parent))
            else:
                parts = list(self.family.components[place.type].values())
                part = dice.choice(parts if dice.chance(0.4) else parts[1:] or parts)
                place = self.place_of(scope, Part(place.expr, part.name), part,
                                      data.fields[part.name], place.definable, place.target)
            places.append(place)
        return places

    def find(self, scope: Scope, types: Sequence[str], test: Test) -> Place:
        """A place of one of the types, often near one that has just been used."""
        dice = self.dice
        roots = [r for r in scope.roots if r.entity.is_record or r.entity.type in types]
        weights = [3 if root.entity.type in types else 1 for root in roots]
        for _ in range(WALKS if roots else 0):
            if scope.recent and dice.chance(0.3, "near"):
                places = dice.choice(scope.recent[-4:])
                if dice.chance(0.5):
                    name = places[0].expr
                    places = self.walk(scope, next(root for root in scope.roots
                                                   if Name(root.entity.name) == name))
            else:
                places = self.walk(scope, dice.choices(roots, weights)[0])
            if found := [place for place in places if place.type in types and test(place)]:
                scope.recent.append(places)
                return dice.choice(found)
        raise Invalid("no such place")

    def variable(self, scope: Scope, types: Sequence[str], shape: Shape | None,
                 test: Test = bool) -> Place:
        """One that has data of a shape, or an array of any. It may be a section."""
        if shape == ():
            return self.find(scope, types, lambda p: p.data and not p.rank and test(p))
        wanted = shape or (1,)
        place = self.find(scope, types, lambda p: has_section(p.shape, wanted) and test(p))
        if shape in (None, place.shape) and self.dice.chance(0.6):
            return place
        if shape is None:
            shape = tuple(max(extent - self.dice.randint(0, 2), 1) for extent in place.shape)
            shape = (self.dice.choice(shape),) if self.dice.chance(0.4) else shape
        return self.section(scope, place, shape)

    def section(self, scope: Scope, place: Place, shape: Shape) -> Place:
        dice, array = self.dice, place.data
        assert isinstance(array, Array)
        counts: list[int | None] = list(shape)
        if len(shape) < len(array.shape):
            along = dice.choice([i for i, extent in enumerate(array.shape) if extent >= shape[0]])
            counts = [shape[0] if i == along else None for i in range(len(array.shape))]
        subscripts = [self.subscript(scope, lower, extent)[0] if count is None
                      else self.triplet(lower, extent, count)
                      for lower, extent, count in zip(array.lower, array.shape, counts)]
        return place._replace(expr=subscripted(place.expr, subscripts), rank=len(shape), holder="",
                              data=Array(array.home, array.type, (1,) * len(shape), shape, ()))

    def triplet(self, lower: int, extent: int, count: int) -> Triplet:
        dice = self.dice
        require(count <= extent, "too short")
        step = dice.choice([1, 1, 1, -1, 2 if 2 * count - 1 <= extent else 1])
        if count == extent and step == 1:
            return Triplet()
        reach = (count - 1) * abs(step)
        least = lower + dice.randint(0, extent - 1 - max(reach, 0))
        first, last = spelled(dice, least), spelled(dice, least + reach)
        return Triplet(first, last, step) if step > 0 else Triplet(last, first, step)

    def any_types(self) -> Sequence[str]:
        return self.dice.pick([("", 2, NUMERIC), ("record", 1, tuple(self.family.types)),
                               ("string", 0.15, (TEXT,))])
