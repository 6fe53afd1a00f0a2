"""Runs a case in source order, and turns it down if it does not conform or would round."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from itertools import product, repeat
from math import isqrt

from ..fuzzing.conformance import Invalid, require
from .memory import LIMIT, Iterations, Memory, View
from .tree import (Accumulate, Alias, Assign, Body, Bounds, Call, Case, Expr, Form, If, Index, Jump,
                   Loop, Operation, Point, Range, Reduction, Ref, Section, SetIndex)


def root(square: int) -> int:
    require(square >= 0 and isqrt(square) ** 2 == square, "a root that would round")
    return isqrt(square)


OPERATIONS: dict[str, Callable[..., int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "<": operator.lt, ">": operator.gt,
    "abs": abs, "max": max, "min": min, "iand": operator.and_, "ieor": operator.xor,
    "sqrt": root}
REDUCTIONS: dict[str, Callable[[list[int]], int]] = {"sum": sum, "maxval": max, "minval": min}


def exact(value: int) -> int:
    if not -LIMIT < value < LIMIT:
        raise Invalid("a value that may round")
    return value


def size_of(ref: Ref) -> int:
    return next((s.size for s in ref.subscripts if isinstance(s, Section)), 1)


class Machine:
    def __init__(self, case: Case) -> None:
        self.memory = Memory()
        self.views: dict[str, View] = {}
        for v in case.variables:
            if v.alias is None:
                view = self.memory.allocate(v.bounds, v.initial)
            elif v.form is Form.EQUIVALENCED:
                first = self.part(v.alias, ()).first
                view = self.memory.place(View.contiguous(first, v.bounds), v.initial)
            else:
                view = self.part(v.alias, v.bounds)
            self.views[v.name] = view
        self.run(case.body)

    def contents(self, name: str) -> list[int | None]:
        return [self.memory.cells[address] for address in self.views[name].addresses()]

    def part(self, alias: Alias, bounds: Bounds) -> View:
        base, triplets = self.views[alias.base], list(alias.triplets(bounds))
        base.address(self.index(last) for _, last, _ in triplets)
        return View(base.address(self.index(first) for first, _, _ in triplets), bounds,
                    tuple(step * stride for step, stride in zip(alias.steps, base.strides) if step))

    def index(self, index: Index) -> int:
        total = index.constant
        for term, names in index.terms:
            for name in names:
                term *= self.memory.load(self.views[name].first)
            total += term
        return total

    def address(self, ref: Ref, lane: int) -> int:
        return self.views[ref.name].address(
            [self.index(s.first) + lane if isinstance(s, Section) else self.value(s)
             for s in ref.subscripts])

    def value(self, expr: Expr, lane: int = 0) -> int:
        """Of an array expression, the element that `lane` counts."""
        match expr:
            case Index():
                return self.index(expr)
            case Ref():
                return self.memory.load(self.address(expr, lane))
            case Operation():
                return exact(OPERATIONS[expr.name](*[self.value(e, lane) for e in expr.operands]))
            case Reduction():
                elements = [self.value(expr.array, i) for i in range(size_of(expr.array))]
                return exact(REDUCTIONS[expr.name](elements))
            case Call():
                self.views["x"] = self.views[expr.argument]
                return self.value(expr.result)

    def set(self, name: str, value: int) -> None:
        self.memory.store(self.views[name].first, value)

    def run(self, body: Body) -> Jump | None:
        for statement in body:
            jump = None
            match statement:
                case Assign(left, right):
                    values = [self.value(right, lane) for lane in range(size_of(left))]
                    for lane, value in enumerate(values):
                        self.memory.store(self.address(left, lane), value)
                case SetIndex(name, index):
                    self.set(name, self.index(index))
                case Accumulate(name, operation, term):
                    self.set(name, self.value(Operation(operation, (Ref(name), term))))
                case Point(name, alias):
                    self.views[name] = self.part(alias, self.views[name].bounds)
                case If(condition, then, otherwise):
                    jump = self.run(then if self.value(condition) else otherwise)
                case Jump():
                    jump = statement
                case Loop(concurrent=True):
                    self.run_concurrent(statement)
                case Loop():
                    jump = self.run_loop(statement)
            if jump:
                return jump
        return None

    def trips(self, over: Range) -> range:
        step = self.index(over.step)
        require(step, "a step of zero")
        return range(self.index(over.first), self.index(over.last) + (1 if step > 0 else -1), step)

    def run_loop(self, loop: Loop) -> Jump | None:
        name, trips = loop.ranges[0].name, self.trips(loop.ranges[0])
        self.set(name, trips.start)
        for value in trips:
            jump = self.run(loop.body)
            if jump and jump != Jump("cycle", name):
                return None if jump.loop == name else jump
            self.set(name, value + trips.step)
        return None

    def bind(self, ranges: Sequence[Range], values: Sequence[int]) -> None:
        for over, value in zip(ranges, values):
            self.views[over.name] = self.memory.allocate((), [value])

    def run_concurrent(self, loop: Loop) -> None:
        outside, iterations = dict(self.views), Iterations()
        points = list(product(*map(self.trips, loop.ranges)))
        self.memory.constructs.append(iterations)
        for name, locality in loop.locality:
            if locality in OPERATIONS:
                self.memory.reduced.setdefault(outside[name].first, 0)
        for number, point in enumerate(points):
            self.bind(loop.ranges, point)
            iterations.current = -1
            if loop.mask and not self.value(loop.mask):
                continue
            iterations.current = number
            for name, locality in loop.locality:
                view = outside[name]
                if locality == "local":
                    self.views[name] = self.memory.allocate(view.bounds, repeat(None))
                elif locality == "local_init":
                    values = [self.memory.load(address) for address in view.addresses()]
                    self.views[name] = self.memory.allocate(view.bounds, values)
            self.run(loop.body)
        self.memory.end_concurrent()
        self.views = outside
