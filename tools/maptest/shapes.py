"""Random derived types, and the variables of those types."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

Bounds = tuple[tuple[int, int], ...]
# None is a value that the program may not rely on.
Value = int | None


@dataclass
class Entity:
    """The declaration of a component or a variable. With no type, it is an integer."""

    name: str
    type: Type | None
    bounds: Bounds
    allocatable: bool

    def declare(self, attributes: str = "") -> str:
        kind = f"type({self.type.name})" if self.type else "integer"
        if self.allocatable:
            deferred = parenthesize([":"] * len(self.bounds))
            return f"{kind}, allocatable{attributes} :: {self.name}{deferred}"
        return f"{kind}{attributes} :: {self.name}{spell(self.bounds)}"


@dataclass
class Type:
    name: str
    components: list[Entity] = field(default_factory=list, repr=False)
    has_pointer: bool = False

    def declare(self) -> list[str]:
        pointer = ["integer, pointer :: p(:) => null()"] * self.has_pointer
        return [f"type :: {self.name}", *(c.declare() for c in self.components), *pointer,
                "end type"]


@dataclass
class Cell:
    """One integer, with its copy on the device."""

    designator: str
    host: Value
    device: Value = None


@dataclass
class Part:
    """A variable or a component, with all that lies below it."""

    designator: str
    entity: Entity
    cells: list[Cell]
    # The integer scalars and arrays in it, and all its components at any depth.
    leaves: list[Part]
    components: list[Part]


@dataclass
class Variable:
    whole: Part
    allocations: list[str]
    unallocated: list[str]
    pointers: list[str]
    references: int = 0


def parenthesize(items: list[str]) -> str:
    return f"({', '.join(items)})" if items else ""


def spell(bounds: Bounds) -> str:
    return parenthesize([f"{low}:{high}" for low, high in bounds])


def subscripts(bounds: Bounds) -> Iterator[str]:
    """In array element order."""
    for indices in itertools.product(*(range(low, high + 1) for low, high in reversed(bounds))):
        yield parenthesize([str(index) for index in reversed(indices)])


def make_entity(random: Random, name: str, type: Type | None, ranks: list[int]) -> Entity:
    lows = [random.choice([1, 1, 0, -2]) for _ in range(random.choice(ranks))]
    bounds = tuple((low, low + random.randint(0, 1 if type else 3)) for low in lows)
    return Entity(name, type, bounds, random.random() < 0.6)


def make_types(random: Random) -> list[Type]:
    types: list[Type] = []
    for number in range(random.randint(1, 3)):
        new = Type(f"t{number}", has_pointer=random.random() < 0.2)
        new.components = [make_entity(random, f"c{i}", None, [0, 1, 1, 2])
                          for i in range(random.randint(1, 3))]
        if types:
            new.components.append(make_entity(random, "inner", random.choice(types), [0, 0, 1]))
        if random.random() < 0.25:
            new.components.append(Entity("next", new, (), allocatable=True))
        random.shuffle(new.components)
        types.append(new)
    return types


def make_variable(random: Random, entity: Entity) -> Variable:
    allocations: list[str] = []
    unallocated: list[str] = []
    pointers: list[str] = []

    def build(designator: str, entity: Entity) -> Part:
        part = Part(designator, entity, [], [], [])
        if entity.allocatable:
            allocations.append(designator + spell(entity.bounds))
        elements = [designator + subscript for subscript in subscripts(entity.bounds)]
        if not entity.type:
            part.cells = [Cell(element, random.randrange(100)) for element in elements]
            part.leaves = [part]
            return part
        for element in elements:
            pointers.extend([f"{element}%p"] * entity.type.has_pointer)
            for component in entity.type.components:
                path = f"{element}%{component.name}"
                if component.allocatable and random.random() < 0.15 * path.count("%") + (
                        0.3 if component.type is entity.type else 0):
                    unallocated.append(path)
                    continue
                inner = build(path, component)
                part.cells += inner.cells
                part.leaves += inner.leaves
                part.components += [inner, *inner.components]
        return part

    return Variable(build(entity.name, entity), allocations, unallocated, pointers)
