"""Generates the definition of an array result by sections, elements and loops."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from .constructs import Constructs
from .declarations import bounds_for, spelled
from .memory import Array
from .parallel import with_index
from .places import Root, Scope, Shape, plus
from .tree import (NUMERIC, Allocate, Assign, Binary, Body, Do, Entity, Expr, If, Literal, Loop,
                   Name, Statement, Subscripted, Triplet, Where)


class Pieces(Constructs):
    def definition_by_pieces(self, scope: Scope, result: Entity, shape: Shape) -> Body:
        dice, body = self.dice, Body()
        if result.holder:
            allocation = Allocate(Name(result.name), bounds_for(dice, shape, constant=False))
            body += self.attempt(scope, lambda _: (allocation,))
        array = self.root_place(scope, Root(result, True)).data
        if not isinstance(array, Array):
            return ()
        whole = [range(lower, lower + extent) for lower, extent in zip(array.lower, shape)]
        along = dice.randrange(len(shape))
        cuts = sorted({0, shape[along], *dice.choices(range(shape[along]), k=dice.randint(0, 2))})
        boxes = [[*whole[:along], whole[along][start:end], *whole[along + 1:]]
                 for start, end in zip(cuts, cuts[1:])]
        dice.shuffle(boxes)
        for box in boxes:
            body += self.attempt(scope, partial(self.piece, result, box, False))
        for _ in range(dice.choice([0, 0, 1, 2])):
            box = [span[dice.chance(0.3):len(span) - dice.chance(0.3)] or span for span in whole]
            body += self.attempt(scope, partial(self.piece, result, box, True))
        return body

    def piece(self, result: Entity, box: Sequence[range], is_update: bool, scope: Scope) -> Body:
        """Assigns to the elements whose subscripts lie in `box`."""
        dice, loops, shape = self.dice, list[Loop](), Shape()
        subscripts: list[Expr | Triplet] = []
        for span in box:
            if len(span) == 1 and dice.chance(0.7):
                subscripts.append(spelled(dice, span[0]))
            elif dice.chance(0.5):
                first, last, step = (span[-1], span[0], -1) if dice.chance(0.15) else (
                    span[0], span[-1], 1)
                subscripts.append(Triplet(spelled(dice, first), spelled(dice, last), step))
                shape += (len(span),)
            else:
                least = dice.choice([span[0], span[0], 1])
                values = range(least, least + len(span))[::dice.choice([1, 1, 1, -1])]
                loop = Loop(self.new_name("k"), spelled(dice, values[0]),
                            spelled(dice, values[-1]), values.step)
                loops.append(loop)
                scope = replace(scope, names=with_index(scope.names, loop, values[0]),
                                loops=(*scope.loops, (loop.index, values)), recent=[])
                subscripts.append(Binary("-", Literal(least + span[-1]), Name(loop.index))
                                  if dice.chance(0.15) else plus(Name(loop.index), span[0] - least))
        left = Subscripted(Name(result.name), tuple(subscripts))
        if dice.chance(0.8):
            scope = replace(scope, roots=[root for root in scope.roots if root.entity != result],
                            recent=[])
        right = self.value(scope, result.type, shape if dice.chance(0.8) else (), 1)
        if is_update and result.type in NUMERIC and dice.chance(0.6):
            right = Binary("+", left, right)
        assignment = Assign(left, right)
        statement: Statement = assignment
        if is_update and dice.chance(0.4):
            test = self.comparison(scope, shape)
            statement = Where(test, assignment) if shape else If(test, (assignment,))
        for loop in dice.sample(loops, len(loops)):
            statement = Do(loop, (statement,))
        return (statement,)
