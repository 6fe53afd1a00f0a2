"""Generates an expression of a given type and shape: its leaves and elemental operations."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence

from ..fuzzing.dice import Dice
from .elementals import COMPARISONS, MATH
from .operands import MAX_RANK, Operands, axes_of, whole
from .sections import Axis
from .tree import (Call, Constructor, Expr, Form, Function, Index, Literal, Loop, Ref, Scope,
                   Triplet, Variable)
from .values import (ANY_LENGTH, DOUBLE, INTEGER, ITEM, LOGICAL, LONG, REAL, Shape, Type, convert,
                     text)

# Gives None where it does not apply. The last argument limits the depth of the operands.
Production = Callable[["Expressions", Type, Shape, int], Expr | None]


def elemental(name: str, of: Type, *operands: Expr) -> Call:
    converts = name in ("int", "real", "cmplx", "nint", "floor", "ceiling")
    options = (("kind", Index(of.kind)),) if converts else ()
    return Call(name, of, max(operand.rank for operand in operands), operands, options)


class Expressions:
    def __init__(self, dice: Dice, productions: Sequence[tuple[str, float, Production]]) -> None:
        self.dice = dice
        self.operands = Operands(dice)
        self.index = self.operands.sections.index
        self.productions = productions
        self.loops: list[Axis] = []
        self.must_be_pure = False
        self.in_function = False
        # Recent references, to repeat or to shift.
        self.recent: list[tuple[Shape, Ref]] = []

    def generate(self, of: Type, shape: Shape, depth: int) -> Expr:
        while depth > 0:
            if found := self.dice.pick(self.productions)(self, of, shape, depth - 1):
                return found
        return self.leaf(of, shape)

    def below(self, of: Type, shape: Shape, depth: int) -> Expr:
        return self.generate(of, shape, depth if self.dice.chance(0.55) else 0)

    def conformable(self, of: Type, shape: Shape, depth: int) -> Expr:
        """An expression of the shape, or a scalar."""
        if self.dice.chance(0.12):
            return self.literal(of)
        return self.below(of, () if self.dice.chance(0.15) else shape, depth)

    def literal(self, of: Type) -> Literal:
        return Literal(of, self.operands.value(of, largest=4))

    def number(self, of: Type, *choices: int) -> Literal:
        return Literal(of, convert(self.dice.choice(choices), of))

    def loop(self, count: int) -> Loop:
        first, step = self.dice.randint(-2, 3), self.dice.choice([1, 1, 1, 1, -1, 2])
        last = first + (count - 1) * step
        return Loop(self.operands.name("i"), self.index(first, "l"), self.index(last, "n"),
                    self.operands.sections.stride(step))

    @contextlib.contextmanager
    def inside(self, loops: Sequence[Loop]) -> Iterator[None]:
        outer = self.loops
        self.loops = outer + [Axis.of(loop) for loop in loops]
        yield
        self.loops = outer

    # Leaves

    def leaf(self, of: Type, shape: Shape) -> Expr:
        dice = self.dice
        loops = dice.subset(self.loops, 0.75)[:MAX_RANK - len(shape)]
        if loops and not shape and of == INTEGER and dice.chance(0.2):
            return Index(dice.randint(-1, 1), loop=loops[0].loop, scale=dice.choice([1, 2, -1]))
        similar = [ref for size, ref in self.recent if (size, ref.type) == (shape, of)]
        if similar and not loops and not self.in_function and dice.chance(0.35):
            ref = dice.choice(similar)
            return ref if dice.chance(0.5) else self.shifted(ref)
        return self.reference(of, shape, loops)

    def shifted(self, ref: Ref) -> Ref:
        view = self.operands.machine.views.get(ref.name)
        return self.operands.sections.shifted(ref, view) if view else ref

    def reference(self, of: Type, shape: Shape, loops: Sequence[Axis] = (),
                  assigned: bool = False) -> Ref:
        ref = self.operands.reference(of, [*axes_of(shape), *loops])
        if ref.subscripts and self.dice.chance(0.05, "vector subscript"):
            ref = self.with_indirection(ref, assigned)
        if not self.loops and not self.in_function:
            self.recent.append((shape, ref))
        return ref

    def with_indirection(self, ref: Ref, assigned: bool) -> Ref:
        """Replace a subscript with a vector, or with one that is computed from data."""
        dice, machine = self.dice, self.operands.machine
        view, d = machine.views[ref.name], dice.randrange(len(ref.subscripts))
        old, lower, extent = ref.subscripts[d], view.lower[d], view.shape[d]
        loop = next((axis for axis in self.loops
                     if isinstance(old, Index) and axis.loop == old.loop), None)
        shape = machine.offsets(old, lower, extent, {}).shape if isinstance(old, Triplet) else ()
        if not extent:
            return ref
        new: Expr
        if not (shape or loop) or (not assigned and dice.chance(0.35)):
            wrapped = elemental("modulo", INTEGER, self.leaf(INTEGER, shape), Index(extent, "n"))
            new = elemental("+", INTEGER, wrapped, Index(lower, "l"))
        else:
            count, allowed = loop.count if loop else shape[0], range(lower, lower + extent)
            values = dice.sample(allowed, count) if assigned else dice.choices(allowed, k=count)
            if loop:
                # Only every `step`th element is used.
                values = [value for value in values for _ in range(abs(loop.step))]
                vector = self.operands.index_vector(values)
                sign = 1 if loop.step > 0 else -1
                new = Ref(vector.name, vector.type, 0, (Index(
                    vector.bounds[0][0].value - sign * loop.first, loop=loop.loop, scale=sign),))
            elif count < 7 and dice.chance(0.3):
                new = Constructor(INTEGER, tuple(self.index(value, "l") for value in values))
            else:
                new = whole(self.operands.index_vector(values))
        subscripts = (*ref.subscripts[:d], new, *ref.subscripts[d + 1:])
        return dataclasses.replace(ref, subscripts=subscripts)

    # Elemental operations

    def operation(self, of: Type, shape: Shape, depth: int) -> Expr | None:
        if self.dice.chance(0.05):
            return elemental("parentheses", of, self.below(of, shape, depth))
        if of.is_numeric:
            converted = self.dice.chance(0.15)
            return (self.conversion if converted else self.arithmetic)(of, shape, depth)
        if of == LOGICAL:
            return (self.comparison if self.dice.chance(0.65) else self.logic)(shape, depth)
        if of.is_text and self.dice.chance(0.15):
            return elemental(self.dice.choice(["adjustl", "adjustr"]), of,
                             self.below(of, shape, depth))
        if of.is_text:
            split = self.dice.randint(0, of.length)
            halves = self.pair(text(split), text(of.length - split), shape, depth)
            return elemental("//", of, *halves)
        return self.leaf(of, shape)

    def pair(self, left: Type, right: Type, shape: Shape, depth: int) -> tuple[Expr, Expr]:
        if self.dice.chance(0.7):
            return self.below(left, shape, depth), self.conformable(right, shape, depth)
        return self.conformable(left, shape, depth), self.below(right, shape, depth)

    def arithmetic(self, of: Type, shape: Shape, depth: int) -> Expr:
        names = ["+", "+", "+", "+", "-", "-", "-", "*", "*", "negate"]
        names += ["abs", "max", "min", "/", "**", "modulo"] if of.is_ordered else ["conjg", "/"]
        name = self.dice.choice(names)
        if name in ("negate", "abs", "conjg"):
            return elemental(name, of, self.below(of, shape, depth))
        if name == "**":
            return elemental(name, of, self.below(of, shape, depth), Literal(INTEGER, 2))
        if name == "modulo":
            return elemental(name, of, self.below(of, shape, depth), self.number(of, 2, -3, 5))
        if name == "/" and not of.is_ordered:
            by = Literal(of, self.dice.choice([2 + 0j, 2j, 1 - 1j, -2 + 2j]))
            return elemental(name, of, self.below(of, shape, depth), by)
        if name == "/":
            divisor = self.number(of, 2, -2, 4) if self.dice.chance(0.5) else self.leaf(of, ())
            return elemental(name, of, self.below(of, shape, depth), divisor)
        return elemental(name, of, *self.pair(of, of, shape, depth))

    def conversion(self, of: Type, shape: Shape, depth: int) -> Expr:
        real, pair = Type("real", of.kind), Type("complex", of.kind)
        if of.category == "complex":
            return elemental("cmplx", of, *self.pair(real, real, shape, depth))
        if of.category == "real":
            name, source = self.dice.choice([("real", INTEGER), ("real", REAL), ("real", DOUBLE),
                                             ("real", pair), ("aimag", pair)])
            return elemental(name, of, self.below(source, shape, depth))
        if of == INTEGER and self.dice.chance(0.1, "character"):
            return elemental("len_trim", of, self.string(shape, depth))
        if self.dice.chance(0.3):
            return elemental("int", of, self.below(INTEGER if of == LONG else LONG, shape, depth))
        real = self.dice.choice([REAL, DOUBLE])
        fraction = elemental("/", real, self.below(real, shape, depth), self.number(real, 2, 4))
        return elemental(self.dice.choice(["int", "nint", "floor", "ceiling"]), of, fraction)

    def math(self, of: Type, shape: Shape, depth: int) -> Expr | None:
        if of.category != "real":
            return None
        name, operand = self.dice.choice(list(MATH)), self.below(of, shape, depth)
        if name == "exp":
            operand = elemental("/", of, operand, self.number(of, 4, 16))
        elif name in ("log", "sqrt", "power"):
            operand = elemental("+", of, elemental("abs", of, operand), self.number(of, 1))
        if name == "power":
            return elemental(name, of, operand, Literal(of, self.dice.choice([0.25, -0.5, 1.25])))
        if name == "hypot":
            return elemental(name, of, operand, self.conformable(of, shape, depth))
        return elemental(name, of, operand)

    def comparison(self, shape: Shape, depth: int) -> Expr:
        # The left side's type gives masks that the assignment changes.
        of = self.operands.any_type()
        if self.recent and self.dice.chance(0.7):
            of = self.recent[-1][1].type
        if of.is_text:
            other = self.string(shape if self.dice.chance(0.6) else (), depth)
            name = self.dice.choice(list(COMPARISONS))
            return elemental(name, LOGICAL, self.string(shape, depth), other)
        of = of if of.is_numeric else INTEGER
        name = self.dice.choice([*COMPARISONS, "<", ">"] if of.is_ordered else ["==", "/="])
        return elemental(name, LOGICAL, *self.pair(of, of, shape, depth))

    def logic(self, shape: Shape, depth: int) -> Expr:
        name = self.dice.choice([".not.", ".and.", ".or.", ".eqv.", ".neqv."])
        if name == ".not.":
            return elemental(name, LOGICAL, self.below(LOGICAL, shape, depth))
        return elemental(name, LOGICAL, *self.pair(LOGICAL, LOGICAL, shape, depth))

    def mask(self, shape: Shape, depth: int = 0) -> Expr:
        if self.dice.chance(0.65):
            return self.comparison(shape, depth)
        return self.generate(LOGICAL, shape, depth)

    def string(self, shape: Shape, depth: int) -> Expr:
        """A string of any length."""
        if not shape and self.dice.chance(0.5):
            if depth > 0 and self.dice.chance(0.7):
                return elemental("//", text(ANY_LENGTH), self.string((), depth - 1),
                                 self.string((), depth - 1))
            return elemental("trim", text(ANY_LENGTH), self.string((), depth - 1))
        return self.generate(text(self.dice.choice([0, 1, 1, 2, 2, 3, 3, 4, 6])), shape, depth)

    def merge(self, of: Type, shape: Shape, depth: int) -> Expr | None:
        mask = self.mask(shape if self.dice.chance(0.9) else ())
        return elemental("merge", of, *self.pair(of, of, shape, depth), mask)

    # Functions

    @contextlib.contextmanager
    def function_in(self, scope: Scope) -> Iterator[None]:
        outer = self.operands.scopes, self.loops
        self.operands.scopes, self.loops, self.in_function = (Scope.MODULE, scope), [], True
        try:
            yield
        finally:
            (self.operands.scopes, self.loops), self.in_function = outer, False

    def function(self, of: Type, shape: Shape, depth: int) -> Expr | None:
        """A function whose body may read the module's and the host's variables."""
        if self.in_function:
            return None
        dice, operands = self.dice, self.operands
        is_brief, argument = dice.chance(0.25, "brief"), self.below(of, shape, depth)
        is_elemental = not is_brief and dice.chance(0.4)
        scope = Scope.MODULE if is_brief else dice.choice([Scope.MODULE, Scope.HOST])
        inner = () if is_elemental else shape
        form = Form.ASSUMED if inner and dice.chance(0.6) else Form.EXPLICIT
        dummy = Variable(operands.name("x"), of, operands.bounds(inner), Scope.DUMMY, form)
        form = Form.ALLOCATABLE if inner and not is_brief and dice.chance(0.25) else Form.EXPLICIT
        result = Variable("r", of, operands.bounds(inner), Scope.LOCAL, form)
        operands.machine.declare(dummy)
        body: Expr = operands.select_from(dummy, of, inner)
        other: Expr = self.literal(of) if of == ITEM else operands.select_from(dummy, of, inner)
        if dice.chance(0.6):
            with self.function_in(scope):
                other = self.below(of, inner, 1)
        if of.is_numeric:
            body = elemental("-", of, elemental("*", of, self.number(of, 2, 3), body), other)
        elif of == LOGICAL:
            body = elemental(".neqv.", of, body, other)
        else:
            body = elemental("merge", of, body, other, Literal(LOGICAL, dice.chance(0.5)))
        prefix = "elemental" if is_elemental else "pure" * (self.must_be_pure or dice.chance(0.5))
        filler = None if is_brief else self.literal(of)
        return Function(operands.name("f"), of, len(shape), prefix, scope, dummy, result, filler,
                        body, argument)
