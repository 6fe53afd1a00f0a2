"""Generates a case: a few statements, each kept only if the reference finds that it conforms."""

from __future__ import annotations

import dataclasses
import functools
import math
from collections.abc import Callable, Sequence

from ..fuzzing.conformance import Invalid
from ..fuzzing.dice import Dice
from .expressions import Expressions, elemental
from .features import FEATURES
from .intrinsic_calls import PRODUCTIONS, call, optional_mask
from .operands import MAX_RANK, axes_of, whole
from .operators import box, operation
from .program import Program
from .rearrangements import rearrangement
from .reference import Machine
from .sections import Axis
from .tree import (Assign, Branch, Call, Case, Constructor, Do, Expr, Forall, Form, Index, Loop,
                   Pass, PassBlock, Ref, Scope, Statement, Triplet, Variable, Where,
                   without_unused_variables)
from .values import INTEGER, LOGICAL, Shape, Type

Block = list[Statement]


class Statements:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.make = Expressions(dice, PRODUCTIONS)
        self.operands = self.make.operands
        # The indices of the enclosing FORALLs, which a left side must use.
        self.forall_axes: list[Axis] = []

    def depth(self) -> int:
        return self.dice.choice([0, 1, 1, 1, 2, 2, 3])

    def aim_at(self, left: Ref) -> Ref:
        self.operands.assigned = self.operands.root(left.name)
        return left

    def left_side(self, of: Type, shape: Shape) -> Ref:
        return self.aim_at(self.make.reference(of, shape, self.forall_axes, assigned=True))

    def right_side(self, of: Type, shape: Shape) -> Expr:
        if of.is_text and self.dice.chance(0.6):
            return self.make.string(shape, self.depth())
        if of.is_numeric and self.dice.chance(0.08):
            other = self.operands.any_type()
            of = other if other.is_numeric else of
        if self.dice.chance(0.05):
            return self.make.conformable(of, (), 1)
        return self.make.generate(of, shape, self.depth())

    def assignment(self, of: Type, shape: Shape) -> Block:
        return [Assign(self.left_side(of, shape), self.right_side(of, shape))]

    def stencil(self, of: Type, shape: Shape) -> Block:
        """The interior of an array, from its neighbours."""
        dice, of = self.dice, of if of.is_numeric else INTEGER
        halo, step = dice.choice([1, 1, 2]), dice.choice([1, 1, 1, 1, 1, -1, 2])
        spans = [Axis(extent).span(step) for extent in shape]
        variable = self.operands.new_variable(of, tuple(span + 2 * halo for span in spans))
        interior = []
        for (lower, _), span in zip(variable.bounds, spans):
            ends = [Index(lower.value + halo, "l"), Index(lower.value + halo + span - 1, "n")]
            first, last = ends if step > 0 else ends[::-1]
            interior.append(Triplet(first, last, None if step == 1 else Index(step)))
        left = self.aim_at(dataclasses.replace(whole(variable), subscripts=tuple(interior)))
        self.make.recent.append((shape, left))
        terms: list[Expr] = [self.make.shifted(left) for _ in range(dice.randint(1, 4))]
        if dice.chance(0.3):
            terms.append(self.make.conformable(of, shape, 1))
        return [Assign(left, functools.reduce(
            lambda total, term: elemental(dice.choice("++-"), of, total, term), terms))]

    def permutation(self, _: Type, shape: Shape) -> Block:
        """An array that subscripts itself."""
        size = shape[0] if shape else 4
        order = whole(self.operands.add(Variable(
            self.operands.name("a"), INTEGER, ((Index(1), Index(size)),), self.operands.any_scope(),
            initial=tuple(self.dice.sample(range(1, size + 1), size)))))
        permuted = self.aim_at(dataclasses.replace(order, subscripts=(order,)))
        self.make.recent += [((size,), order), ((size,), permuted)]
        if self.dice.chance(0.3):
            return [Assign(order, permuted)]
        return [Assign(permuted, self.right_side(INTEGER, (size,)))]

    def allocatable(self, of: Type, shape: Shape) -> Ref:
        """A whole allocatable, which may have the shape already, or none."""
        dice, operands = self.dice, self.operands
        known = [v for v in operands.visible() if v.form is Form.ALLOCATABLE
                 and v.type == of and len(v.bounds) == len(shape)]
        if known and dice.chance(0.7):
            variable = dice.choice(known)
        elif dice.chance(0.2):
            variable = operands.unallocated(of, len(shape))
        else:
            variable = operands.allocatable(of, dice.choice([
                shape, shape[::-1], tuple(max(0, size + dice.randint(-1, 3)) for size in shape)]))
        return self.aim_at(whole(variable))

    def reallocation(self, of: Type, shape: Shape) -> Block:
        left = self.allocatable(of, shape)
        if self.dice.chance(0.2):
            return [Assign(left, whole(self.operands.new_variable(of, shape)))]
        return [Assign(left, self.right_side(of, shape))]

    def growth(self, of: Type, shape: Shape) -> Block:
        """A right side whose size depends on data, or on the left side's."""
        make, shape = self.make, shape or (3,)
        left = self.allocatable(of, shape[:1])
        if self.dice.chance(0.4):
            items = [left, make.conformable(of, shape, 1)]
            return [Assign(left, Constructor(of, tuple(self.dice.sample(items, 2))))]
        packed = Call("pack", of, 1, (make.below(of, shape, 1), make.mask(shape, 1)))
        if of.is_numeric and self.dice.chance(0.3):
            return [Assign(self.left_side(of, ()), Call("sum", of, 0, (packed,)))]
        if self.dice.chance(0.4):
            left = self.left_side(of, self.operands.machine.evaluate(packed, {}).shape)
        return [Assign(left, packed)]

    def masked_block(self, of: Type, shape: Shape, may_nest: bool) -> tuple[Statement, ...]:
        body: Block = []
        for _ in range(self.dice.choice([1, 1, 1, 2])):
            nested = may_nest and self.dice.chance(0.15)
            body += self.where(of, shape, may_nest=False) if nested else self.assignment(of, shape)
        return tuple(body)

    def where(self, of: Type, shape: Shape, may_nest: bool = True) -> Block:
        dice, make, shape = self.dice, self.make, shape or (4,)
        if of.category == "integer" and dice.chance(0.2):
            # This traps if it is evaluated where the mask is false.
            left, divisor = self.left_side(of, shape), make.leaf(of, shape)
            quotient = Assign(left, elemental("/", of, make.below(of, shape, 1), divisor))
            nonzero = elemental("/=", LOGICAL, divisor, make.number(of, 0))
            return [Where((Branch(nonzero, (quotient,)),))]
        branches = []
        for _ in range(dice.choice([1, 1, 1, 2, 3]) if may_nest else 1):
            body = self.masked_block(of, shape, may_nest)
            branches.append(Branch(make.mask(shape, dice.choice([0, 0, 1])), body))
        if dice.chance(0.4):
            branches.append(Branch(None, self.masked_block(of, shape, may_nest=False)))
        return [Where(tuple(branches))]

    def forall(self, of: Type, shape: Shape) -> Block:
        dice, make, shape = self.dice, self.make, shape or (4,)
        rank = len(shape)
        looped = dice.sample(range(rank), dice.choice([rank, dice.randint(1, rank)]))
        loops = [make.loop(shape[d]) for d in looped]
        rest = tuple(extent for d, extent in enumerate(shape) if d not in looped)
        outer = self.forall_axes, make.must_be_pure
        self.forall_axes, make.must_be_pure = outer[0] + [Axis.of(loop) for loop in loops], True
        body: Block = []
        with make.inside(loops):
            for _ in range(dice.choice([1, 1, 1, 2])):
                kinds = [self.assignment] * 4 + [self.where, self.forall] * bool(rest)
                body += dice.choice(kinds)(of, rest)
            mask = make.mask(()) if dice.chance(0.4) else None
        self.forall_axes, make.must_be_pure = outer
        if outer[0] and dice.chance(0.5):
            # A triangle: the first index starts later in each round of the enclosing FORALL.
            axis, loop = outer[0][-1], loops[0]
            if abs(axis.step) == 1:
                scale = loop.step.value * axis.step
                first = Index(loop.first.value - scale * axis.first, loop=axis.loop, scale=scale)
                loops[0] = dataclasses.replace(loop, first=first)
        return [Forall(tuple(loops), mask, tuple(body))]

    def run(self, of: Type, shape: Shape) -> Block:
        """Neighbours over one shape, which invite fusion."""
        body: Block = []
        for _ in range(self.dice.randint(2, 3)):
            left = self.make.leaf(of, shape)
            left = self.aim_at(left) if isinstance(left, Ref) else self.left_side(of, shape)
            body.append(Assign(left, self.make.generate(of, shape, self.dice.randint(0, 1))))
        return body

    def scratch(self, of: Type, shape: Shape) -> Block:
        """A local array that is used only between two statements."""
        of, operands = of if of.is_numeric else INTEGER, self.operands
        left = self.left_side(of, shape)
        first, other = self.make.generate(of, shape, 1), self.make.conformable(of, shape, 0)
        local = operands.add(Variable(operands.name("t"), of, operands.bounds(shape), Scope.LOCAL))
        use = whole(local)
        if self.dice.chance(0.3):
            use = operands.select([local], of, axes_of(shape)) or use
        return [Assign(whole(local), first), Assign(left, elemental("-", of, use, other))]

    def do(self, of: Type, shape: Shape) -> Block:
        loop = self.make.loop(self.dice.randint(2, 3))
        with self.make.inside([loop]):
            loops = self.make.loops[:MAX_RANK - len(shape)]
            left = self.aim_at(self.make.reference(of, shape, loops, assigned=True))
            return [Do(loop, (Assign(left, self.right_side(of, shape)),))]

    def rows(self, of: Type, shape: Shape) -> Block:
        """A DO loop around whole rows, or their sums, which may come to run inside them."""
        make, of, shape = self.make, of if of.is_numeric else INTEGER, (*shape, 5)[:1]
        loop = Loop(self.operands.name("i"), Index(1), Index(self.dice.randint(8, 12), "n"),
                    Index(1))

        def row() -> Ref:
            variable = self.operands.new_variable(of, (loop.last.value, *shape))
            lower = self.operands.machine.views[variable.name].lower[0]
            return dataclasses.replace(whole(variable), rank=1, subscripts=(
                Index(lower - 1, "l", loop=loop.name, scale=1), Triplet()))

        left = self.aim_at(row())
        with make.inside([loop]):
            source: Expr = row() if self.dice.chance(0.7) else make.leaf(of, shape)
            if self.dice.chance(0.5):
                source = Call(self.dice.choice(["sum", "maxval"]) if of.is_ordered else "sum",
                              of, 0, (source,))
            return [Do(loop, (Assign(left, elemental("-", of, left, source)),))]

    def statistics(self, of: Type, shape: Shape) -> Block:
        """Reductions of one array, which may share a pass."""
        of, shape = of if of.is_ordered else INTEGER, shape or (20,)
        array, body = self.make.leaf(of, shape), Block()
        for name in self.dice.choices(["sum", "maxval", "minval"], k=self.dice.randint(2, 3)):
            options = optional_mask(self.make, shape, 0)
            body.append(Assign(self.left_side(of, ()), call(name, of, (), [array], options)))
        return body

    def call(self, of: Type, shape: Shape) -> Block:
        dice, shape = self.dice, shape or (4,)
        changed = self.aim_at(self.operands.reference(of, axes_of(shape)))
        source = self.make.generate(of, shape, dice.choice([0, 0, 1]))
        return [Pass(self.operands.name("pass"), dice.choice(["out", "inout", ""]),
                     dice.chance(0.3), source, changed, Index(math.prod(shape), "n"))]

    def call_on_block(self, of: Type, shape: Shape) -> Block:
        """The dummies mostly have the shape of the sections, which then need no copy."""
        dice, shape = self.dice, shape if len(shape) > 1 else self.operands.any_shape(2)
        changed = self.aim_at(self.operands.reference(of, axes_of(shape)))
        source = self.make.generate(of, shape, dice.choice([0, 0, 0, 1]))
        extents = shape if dice.chance(0.85) else shape[::-1]
        return [PassBlock(self.operands.name("pass"), dice.choice(["out", "inout", ""]),
                          dice.choice([1, 1, 0, -3]), source, changed,
                          tuple(Index(extent, "n") for extent in extents))]

    def box_assignment(self, of: Type, shape: Shape) -> Block:
        of, shape = of if of.is_numeric else INTEGER, shape or (3,)
        right = operation(self.make, of, shape, self.dice.choice([0, 1, 1, 2]))
        return [Assign(box(self.operands, of, shape, assigned=True), right)]

    def any_block(self, of: Type, shape: Shape) -> Block:
        kinds: Sequence[tuple[str, float, Callable[[Type, Shape], Block]]] = [
            ("assignment", 14, self.assignment), ("stencil", 1, self.stencil),
            ("permutation", 0.1, self.permutation), ("reallocation", 1, self.reallocation),
            ("growth", 0.3, self.growth), ("where", 1, self.where), ("forall", 1, self.forall),
            ("run", 0.4, self.run), ("scratch", 0.3, self.scratch), ("", 0.6, self.do),
            ("call", 0.4, self.call), ("block", 0.2, self.call_on_block),
            ("operator", 0.3, self.box_assignment), ("statistics", 0.3, self.statistics),
            ("rows", 0.3, self.rows),
            ("rearrangement", 0.6, functools.partial(rearrangement, self.make))]
        return self.dice.pick(kinds)(of, shape)


def generate_case(feature: str, seed: int) -> Case:
    dice = Dice(f"{feature} {seed}")
    dice.emphasis = FEATURES[feature]
    statements = Statements(dice)
    operands, make = statements.operands, statements.make
    wanted, body = dice.choice([1, 1, 2, 2, 3]), Block()
    of, shape = operands.any_type(), operands.any_shape()
    while len(body) < wanted:
        if dice.chance(0.25):
            of, shape = operands.any_type(), operands.any_shape()
        variables, recent = list(operands.variables), list(make.recent)
        try:
            block = statements.any_block(of, () if dice.chance(0.06, "scalar") else shape)
            operands.machine.run(block)
            body += block
        except Invalid:
            operands.variables, make.recent = variables, recent
            operands.machine = Machine(variables)
            operands.machine.run(body)
    symbols = {"l": dice.randint(-2, 2), "n": dice.randint(3, 7), "s": dice.choice([1, 2, -1])}
    return without_unused_variables(
        Case(f"{feature}_{seed}", symbols, tuple(operands.variables), tuple(body)))


def generate_programs(feature: str, seed: int) -> list[Program]:
    case = generate_case(feature, seed)
    return [Program(case, run_time_bounds) for run_time_bounds in (True, False)]
