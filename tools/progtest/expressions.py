"""Generates expressions of a given type and shape."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable

from ..fuzzing.conformance import Invalid, require
from .declarations import any_shape, spelled
from .memory import Array
from .places import Place, Places, Scope, Shape, subscripted
from .tree import (INTEGER, NUMERIC, REAL, TEXT, ArrayOf, Binary, Entity, Expr, Intrinsic, Keyword,
                   Literal, Name, Parentheses, Structure, Weight)
from .values import constant_shape

Production = Callable[[Scope, str, Shape, int], Expr]


def converted(expr: Expr, of: str, to: str) -> Expr:
    return expr if of == to else Intrinsic("dble" if to == REAL else "int", (expr,))


class Expressions(Places, ABC):
    @abstractmethod
    def function_reference(self, scope: Scope, of: str, shape: Shape, size: int) -> Expr: ...

    def value(self, scope: Scope, of: str, shape: Shape, size: int = 2) -> Expr:
        """Its declared type is `of`. `size` limits its depth."""
        numeric, deep, vector = of in NUMERIC, size > 0, len(shape) == 1
        record = not numeric and of != TEXT
        table: list[tuple[str, float, Production]] = [
            ("", 6, self.reference),
            ("", 7 * deep * (not record), self.operation),
            ("", 1 * (len(shape) < 2), self.constructor),
            ("", 0.5 * deep, self.parenthesized),
            ("", 0.6 * vector, self.gathered),
            ("", 0.3 * deep * (of != TEXT), self.rearranged),
            ("", 2 * numeric * (not shape), self.inquiry),
            ("function", 0.8 * deep, self.function_reference)]
        for _ in range(2):
            mark = self.machine.mark()
            try:
                return self.dice.pick(table)(scope, of, shape, size - 1)
            except Invalid:
                self.machine.roll_back(mark)
        return self.constructor(scope, of, shape, size - 1)

    def reference(self, scope: Scope, of: str, shape: Shape, size: int) -> Expr:
        types = NUMERIC if of in NUMERIC and self.dice.chance(0.3) else [of]
        place = self.variable(scope, types, shape)
        return converted(place.expr, place.type, of)

    def operation(self, scope: Scope, of: str, shape: Shape, size: int) -> Expr:
        dice, left = self.dice, self.value(scope, of, shape, size)
        if of == TEXT:
            return Binary("//", left, self.value(scope, of, (), size))
        operator = dice.choice(["+", "+", "+", "-", "-", "*", "max"])
        if operator == "*":
            return Binary("*", left, Literal(dice.randint(2, 3), of))
        right = self.value(scope, of, shape if dice.chance(0.6) else (), size - 1)
        if operator == "max":
            return Intrinsic("max", (left, right))
        return Binary(operator, left, right)

    def parenthesized(self, scope: Scope, of: str, shape: Shape, size: int) -> Expr:
        return Parentheses(self.variable(scope, [of], shape).expr)

    def constructor(self, scope: Scope, of: str, shape: Shape, size: int) -> Expr:
        dice = self.dice
        require(len(shape) < 2 and size > -4, "no constructor")
        if shape:
            items, left = list[Expr](), shape[0]
            while left:
                require(len(items) < 4, "too long")
                count = dice.randint(1, left) if len(items) < 2 else left
                items.append(self.variable(scope, [of], (count,)).expr if count > 1
                             else self.value(scope, of, (), size))
                left -= count
            return ArrayOf(of, tuple(items))
        if of == TEXT:
            return Literal("uvwxyz"[dice.randint(0, 6):], TEXT)
        if of in NUMERIC:
            if scope.loops and dice.chance(0.6):
                return converted(Name(dice.choice(scope.loops)[0]), INTEGER, of)
            return Literal(dice.randint(1, 99), of)
        require(not scope.pure or self.family.is_tame(of), "not in pure code")
        parts = [part for part in self.family.components[of].values()
                 if part.is_record and not part.holder or dice.chance(0.7 if size >= 0 else 0.2)]
        fields = [Keyword(part.name, value) for part in parts
                  if (value := self.component_value(scope, part, size))]
        return Structure(of, tuple(fields))

    def component_value(self, scope: Scope, part: Entity, size: int) -> Expr | None:
        dice, rank = self.dice, len(part.bounds)
        if not part.holder:
            shape = constant_shape(part) if dice.chance(0.6) else ()
            return self.value(scope, part.type, shape, size)
        of = self.any_extension(part.type, part.polymorphic)
        try:
            if part.holder == "pointer":
                return self.find(scope, [of], lambda p: p.target and p.rank == rank).expr
            if dice.chance(0.5):
                return self.find(scope, [of], lambda p: p.rank == rank).expr
            return self.value(scope, of, any_shape(dice, of, rank), size)
        except Invalid:
            return None

    def any_extension(self, of: str, polymorphic: bool) -> str:
        if not polymorphic:
            return of
        extensions = self.family.extensions[of]
        return self.dice.choice(extensions + extensions[1:])

    def gathered(self, scope: Scope, of: str, shape: Shape, size: int) -> Expr:
        place = self.find(scope, [of], lambda p: len(p.shape) == 1 and p.shape[0] and p.rank)
        assert isinstance(place.data, Array)
        require(shape[0] < 6, "too long")
        indices = [self.subscript(scope, place.data.lower[0], place.shape[0])[0]
                   for _ in range(shape[0])]
        return subscripted(place.expr, [ArrayOf(INTEGER, tuple(indices))])

    def rearranged(self, scope: Scope, of: str, shape: Shape, size: int) -> Expr:
        first, second = (self.variable(scope, [of], shape, lambda p: not p.polymorphic).expr
                         for _ in range(2))
        if len(shape) == 1 and self.dice.chance(0.6):
            return Intrinsic("cshift", (first, spelled(self.dice, 1)))
        return Intrinsic("merge", (first, second, self.comparison(scope, shape)))

    def inquiry(self, scope: Scope, of: str, shape: Shape, size: int) -> Expr:
        """A number that depends on an array, a string or a record."""
        dice, types = self.dice, self.any_types()
        if types == NUMERIC and dice.chance(0.7):
            array = self.variable(scope, types, None)
            return converted(Intrinsic("sum", (array.expr,)), array.type, of)
        place = self.find(scope, types, lambda p: p.data and (p.rank or p.type not in NUMERIC))
        return converted(self.measure(place), INTEGER, of)

    def measure(self, place: Place) -> Expr:
        if not place.rank:
            return Weight(place.expr) if place.is_record else Intrinsic("len", (place.expr,))
        name = self.dice.choice(["size", "lbound", "ubound"])
        dimension = () if name == "size" else (Literal(self.dice.randint(1, place.rank)),)
        return Intrinsic(name, (place.expr, *dimension))

    def comparison(self, scope: Scope, shape: Shape) -> Expr:
        left = self.variable(scope, NUMERIC, shape)
        if self.dice.chance(0.5):
            odd = Intrinsic("modulo", (left.expr, Literal(2, left.type)))
            return Binary(self.dice.choice(["==", "/="]), odd, Literal(0, left.type))
        return Binary(self.dice.choice("<>"), left.expr, self.value(scope, left.type, (), 0))

    @staticmethod
    def status(place: Place) -> Expr:
        return Intrinsic("associated" if place.holder == "pointer" else "allocated", (place.expr,))
