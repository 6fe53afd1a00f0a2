"""Generates the ways to write a matrix product as three loops, and near misses."""

from __future__ import annotations

from .operands import Operands
from .tree import Assign, Body, Expr, Index, Loop, Operation, Range, Ref


class Product:
    def __init__(self, make: Operands, ranges: list[Range]) -> None:
        """The ranges are those of the three loops, outermost first."""
        self.make, self.dice, self.storage, self.ranges = make, make.dice, make.storage, ranges
        self.row, self.column, self.term = self.dice.sample(range(3), 3)
        if self.dice.chance(0.3):
            self.row, self.column, self.term = (*self.dice.sample(range(2), 2), 2)
        self.names: list[str] = []

    def matrix(self, first: int, second: int) -> Ref:
        """An element of a new array, of an alias of another, or of another itself."""
        dice, make = self.dice, self.make
        levels = (second, first) if dice.chance(0.2) else (first, second)
        if dice.chance(0.15):
            return self.storage.cover(Ref(self.storage.arrays(1)[0], (make.usual(levels),)))
        if not self.names or dice.chance(0.8):
            self.names = self.storage.arrays(2)
        return self.storage.cover(Ref(dice.choice(self.names), tuple(
            make.at(level) + dice.choice([0, 0, 1, -1]) for level in levels)))

    def body(self) -> Body:
        dice, storage = self.dice, self.storage
        result = self.matrix(self.row, self.column)
        # The statements before and after the loop of each level, and last in the innermost.
        before: list[Body] = [(), (), (), ()]
        after: list[Body] = [(), (), (), ()]
        factors: list[Expr] = []
        for other in (self.row, self.column):
            factor: Expr = self.matrix(other, self.term)
            if dice.chance(0.2):
                factor = Operation("*", (Index(2), factor))
            if dice.chance(0.3):
                held = Ref(storage.scalar(may_alias=True))
                before[max(other, self.term) + 1] += (Assign(held, factor),)
                factor = held
            factors.append(factor)
        dice.shuffle(factors)

        inside = max(self.row, self.column) + 1
        total = Ref(storage.scalar(may_alias=True)) if inside == 2 and dice.chance(0.6) else result
        if total != result or dice.chance(0.4 if inside == 2 else 0.05):
            starts: list[Expr] = [Index(0), Index(3), Operation("*", (result, Index(2)))]
            before[inside] = (Assign(total, dice.choice(starts)), *before[inside])
        elif self.column == 0 and dice.chance(0.6):
            before[1] += (Loop((self.ranges[self.row],), (Assign(result, Index(0)),)),)
        if total != result or inside == 2 and dice.chance(0.1):
            after[2] += (Assign(result, total if dice.chance(0.9)
                                else Operation("+", (total, Index(1)))),)
        body = before[3] + (Assign(total, Operation(
            dice.choice("++-"), (total, Operation("*", tuple(factors))))),)
        for level in (2, 1, 0):
            body = (*before[level], Loop((self.ranges[level],), body), *after[level])
        return body
