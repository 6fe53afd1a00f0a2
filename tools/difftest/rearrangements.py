"""Generates assignments whose right side rearranges the left side's own elements."""

from __future__ import annotations

import dataclasses

from .expressions import Expressions, elemental
from .intrinsic_calls import call
from .operands import whole
from .tree import (Assign, Constructor, Expr, Forall, Index, Loop, Ref, Statement, Subscript,
                   Triplet)
from .values import INTEGER, LOGICAL, Shape, Type


class Rearrangement:
    def __init__(self, make: Expressions, of: Type, shape: Shape) -> None:
        self.make, self.dice, self.of, self.shape = make, make.dice, of, shape
        variable = make.operands.new_variable(of, shape)
        make.operands.assigned = make.operands.root(variable.name)
        self.array, self.lower = whole(variable), make.operands.machine.views[variable.name].lower
        self.axis = self.dice.randrange(len(shape))

    def ends(self, axis: int) -> tuple[Index, Index]:
        lower = self.lower[axis]
        return Index(lower, "l"), Index(lower + self.shape[axis] - 1, "n")

    def part(self, chosen: dict[int, Subscript]) -> Ref:
        subscripts = tuple(chosen.get(d, Triplet()) for d in range(len(self.shape)))
        return dataclasses.replace(self.array, subscripts=subscripts,
                                   rank=sum(subscript.rank for subscript in subscripts))

    def mixed(self, moved: Expr, own: Expr, shape: Shape) -> Expr:
        """`moved`, perhaps combined with the elements that it replaces, or with others."""
        if self.dice.chance(0.4):
            return moved
        other = own if self.dice.chance(0.6) else self.make.conformable(self.of, shape, 0)
        if self.of.is_numeric:
            return elemental("-", self.of, other, moved)
        return elemental("merge", self.of, moved, other, self.make.mask(shape))

    def assign(self, moved: Expr) -> Statement:
        return Assign(self.array, self.mixed(moved, self.array, self.shape))

    def reversal(self) -> Statement:
        axes = {self.axis, *self.dice.subset(range(len(self.shape)), 0.4)}
        return self.assign(self.part(
            {d: Triplet(self.ends(d)[1], self.ends(d)[0], Index(-1)) for d in axes}))

    def transposition(self) -> Statement:
        return self.assign(call("transpose", self.of, self.shape, [self.array], {}))

    def rotation(self) -> Statement:
        dice, extent = self.dice, self.shape[self.axis]
        distance = dice.choice([1, -1, 2, dice.randint(-2 * extent, 2 * extent)])
        amount = self.make.index(distance, "s")
        options: dict[str, Expr] = {"dim": Index(self.axis + 1)}
        if dice.chance(0.3):
            options["boundary"] = self.make.conformable(self.of, (), 0)
        name = "eoshift" if "boundary" in options else "cshift"
        return self.assign(call(name, self.of, self.shape, [self.array, amount], options))

    def any_place(self) -> Index:
        return Index(self.lower[self.axis] + self.dice.randrange(self.shape[self.axis]), "l")

    def own_slice(self) -> Statement:
        operands: list[Expr] = [self.part({self.axis: self.any_place()}), Index(self.axis + 1),
                                Index(self.shape[self.axis], "n")]
        return self.assign(call("spread", self.of, self.shape, operands, {}))

    def swap(self) -> Statement:
        places = [self.any_place() for _ in range(self.dice.randint(2, 3))]
        left, right = (self.part({self.axis: Constructor(INTEGER, tuple(order))})
                       for order in (places, places[1:] + places[:1]))
        shape = (*self.shape[:self.axis], len(places), *self.shape[self.axis + 1:])
        return Assign(left, self.mixed(right, left, shape))

    def triangle(self) -> Statement:
        """Under a mask on its indices, each element of a square takes its transpose."""
        loops = tuple(Loop(self.make.operands.name("i"), Index(1), Index(self.shape[0], "n"),
                           Index(1)) for _ in range(2))
        left, right = (
            self.part({d: Index(self.lower[d] - 1, "l", loop=loop.name, scale=1)
                       for d, loop in enumerate(order)}) for order in (loops, loops[::-1]))
        mask = elemental(self.dice.choice(["<", "<=", ">", ">=", "==", "/="]), LOGICAL,
                         *(Index(self.dice.choice([0, 0, 1]), loop=loop.name, scale=1)
                           for loop in loops))
        if self.of.is_numeric and self.dice.chance(0.5):
            return Forall(loops, mask, (Assign(left, elemental("-", self.of, left, right)),))
        return Forall(loops, mask, (Assign(left, right),))


def rearrangement(make: Expressions, of: Type, shape: Shape) -> list[Statement]:
    dice = make.dice
    if dice.chance(0.3):
        square = Rearrangement(make, of, (dice.randint(1, 9),) * 2)
        return [square.triangle() if dice.chance(0.5) else square.transposition()]
    # A small array would go through registers.
    shape = tuple(extent + 3 for extent in shape[:-1]) + (dice.randint(2, 24),)
    any_shape = Rearrangement(make, of, shape)
    return [dice.choice([any_shape.reversal, any_shape.rotation, any_shape.own_slice,
                         any_shape.swap])()]
