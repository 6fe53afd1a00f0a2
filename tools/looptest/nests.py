"""Generates the nest that a feature and a seed give."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import prod

from ..fuzzing.conformance import Invalid, require
from ..fuzzing.dice import Dice
from .features import FEATURES
from .operands import Operands
from .products import Product
from .program import Program
from .statements import Statements
from .tree import Body, Case, Index, Jump, Loop, Range, Scope, pruned, walk

# The reference's time is in proportion to this.
MOST_TRIPS = 1000
# Two indices of kind 1 can then be added.
WIDEST = 55


@dataclass(frozen=True)
class Level:
    trips: int
    step: int
    concurrent: bool

    @property
    def extent(self) -> int:
        return (self.trips - 1) * abs(self.step) + 1


def choose_levels(dice: Dice, depth: int, concurrent: range) -> list[Level]:
    """The innermost loop is mostly long enough for a vector body, and often an outer one too."""
    while True:
        odds = [0.45 if depth == 2 else 0.2] * (depth - 1) + [0.9]
        levels = [Level(dice.choice([17, 18, 19, dice.randint(20, 40), dice.randint(32, 40)])
                        if dice.chance(long) else dice.randint(1 if dice.chance(0.1) else 3, 6),
                        dice.choice([-1, -1, 2, -3]) if dice.chance(0.2, "step") else 1,
                        i in concurrent) for i, long in enumerate(odds)]
        if (prod(level.trips for level in levels) <= MOST_TRIPS
                and all(level.extent <= WIDEST for level in levels)):
            return levels


class Nest:
    def __init__(self, dice: Dice, depth: int, concurrent: range, independent: bool) -> None:
        self.dice, self.levels = dice, choose_levels(dice, depth, concurrent)
        order = list(range(depth))
        if not dice.chance(0.5, "row order"):
            order.reverse()
        if depth == 3 and dice.chance(0.3):
            dice.shuffle(order)
        self.make = Operands(dice, order, [level.extent for level in self.levels], independent)
        self.storage = self.make.storage
        self.statements = Statements(self.make, prod(level.trips for level in self.levels))
        # The last range of each level, which a later loop may use again.
        self.ranges: dict[int, Range] = {}

    def index_variable(self, level: Level) -> str:
        dice, scope, type = self.dice, Scope.LOCAL, "integer"
        if dice.chance(0.2, "index variable"):
            type = f"integer({dice.choice([1, 2, 8])})"
        if not level.concurrent and dice.chance(0.15, "index variable"):
            scope = dice.choice([Scope.MODULE, Scope.DUMMY])
        return self.storage.integer("i", -7, scope, type)

    def range(self, level: Level, outer: list[str]) -> Range:
        """Adds its index to those in scope. The bounds may use the `outer` ones."""
        dice, make = self.dice, self.make
        known = self.ranges.get(len(make.indices))
        if known and not level.concurrent and dice.chance(0.1, "same range"):
            make.indices.append(known.name)
            return known
        name = self.index_variable(level)
        low = 1 if "whole columns" in dice.emphasis else dice.choice([1, 1, 1, 2, 3, 0, -2])
        high = low + level.extent - 1 + dice.randrange(abs(level.step))
        self.storage.spans[name] = (low, high)
        if dice.chance(0.03, "empty"):
            high = low - dice.choice([1, 1, 4])
        ends = [make.number(low, 0.2), make.number(high)]
        self.statements.limits += [names[0] for _, names in ends[1].terms if level.step > 0]
        if outer and dice.chance(0.12, "triangle"):
            ends[dice.randrange(2)] = end = Index.of(dice.choice(outer)) + dice.randint(-1, 1)
            spans = self.storage.span(end) + self.storage.spans[name]
            self.storage.spans[name] = (min(spans), max(spans))
        first, last = ends if level.step > 0 else ends[::-1]
        new = Range(name, first, last, make.number(level.step, 0.06 if level.step == 1 else 0.3))
        if not any(each in outer for each in walk(new)):
            self.ranges[len(make.indices)] = new
        make.indices.append(name)
        return new

    def body(self) -> Body:
        dice, statements = self.dice, self.statements
        if len(self.make.indices) == len(self.levels):
            return statements.block(dice.choice([1, 1, 1, 2, 2, 3]))
        if not dice.chance(0.2, "imperfect"):
            return (self.loop(),)
        before = statements.block(dice.randint(0, 1))
        loops = tuple(self.loop() for _ in range(dice.choice([1, 1, 1, 2])))
        return before + loops + statements.block(dice.randint(0 if before else 1, 1))

    def loop(self) -> Loop:
        dice, make, statements = self.dice, self.make, self.statements
        outer, scalars, derived = list(make.indices), list(make.scalars), list(make.derived)
        jumps, level = statements.jumps, self.levels[len(outer)]
        earlier = self.ranges.get(len(outer))
        ranges = [self.range(level, outer)]
        name, mask, locality = ranges[0].name, None, {}
        if level.concurrent:
            for inner in self.levels[len(make.indices):]:
                if not inner.concurrent or dice.chance(0.2):
                    break
                ranges.append(self.range(inner, outer))
            dice.shuffle(ranges)
            mask = make.condition(of_inputs=True) if dice.chance(0.3) else None
            statements.jumps = [Jump("cycle", ranges[0].name)]
            statements.localities.append({})
        elif ranges[0] is not earlier:
            # A loop that a jump names takes its name from its index, so only the first may.
            statements.jumps = jumps + [Jump("cycle", name), Jump("exit", name)]
        body = self.body()
        if level.concurrent:
            locality = statements.localities.pop()
        make.indices, make.scalars, make.derived, statements.jumps = outer, scalars, derived, jumps
        loop = Loop(tuple(ranges), body, level.concurrent, mask, tuple(locality.items()))
        if not level.concurrent and level.step == 1 and dice.chance(0.04, "tiles"):
            return self.tiled(loop)
        return loop

    def tiled(self, loop: Loop) -> Loop:
        """The same loop in strips, which may overlap by one or leave gaps."""
        dice, make, whole = self.dice, self.make, loop.ranges[0]
        width = dice.randint(2, 5)
        reach = width + dice.choice([-1, -1, -1, 0, -2])
        name = self.storage.integer("i", -7, Scope.LOCAL, "integer")
        self.storage.spans[name] = self.storage.spans[whole.name]
        step, first = make.number(width), Index.of(name)
        strip = replace(whole, first=first, last=first + step + (reach - width))
        return Loop((Range(name, whole.first, whole.last + -reach, step),),
                    (replace(loop, ranges=(strip,)),))

    def product(self) -> Body:
        return Product(self.make, [self.range(level, []) for level in self.levels]).body()

    def neighbours(self) -> Body:
        """A later nest may read the scalars that an earlier one has left."""
        body: Body = (self.loop(),)
        while len(body) < 3 and self.dice.chance(0.05, "neighbour"):
            if self.dice.chance(0.2):
                self.make.scalars = [name for name in self.storage.variables if name[0] == "v"]
            body += (self.loop(),)
        return body


def generate(feature: str, seed: int) -> list[Program]:
    dice = Dice(f"{feature} {seed}")
    dice.emphasis = FEATURES[feature]
    # These choices outlast the tries, which would otherwise favor what seldom goes wrong.
    depth = dice.pick([("one loop", 1, 1), ("", 4, 2), ("", 1.5, 3)])
    depth = 3 if feature == "products" else depth
    concurrent = range(0)
    if dice.chance(0.08, "concurrent"):
        first = dice.choice([0, dice.randrange(depth)])
        concurrent = range(first, dice.choice([depth, dice.randint(first + 1, depth)]))
    independent = bool(concurrent) or dice.chance(0.2, "independent")
    while True:
        try:
            nest = Nest(dice, depth, concurrent, independent)
            body = nest.product() if feature == "products" else nest.neighbours()
            case = pruned(Case(f"{feature}_{seed}", nest.storage.type, nest.storage.finish(), body))
            program = Program(case)
            require(all(v.name in program.expected for v in case.variables
                        if v.initial and v.bounds and not v.name.startswith("w")),
                    "an undefined element, in an array that is not for scratch")
            program.tape()
            return [program]
        except Invalid:
            continue
