"""The reference: an interpreter that evaluates all of a statement before it stores anything.

It raises Invalid for a program that does not conform, which the generator and the shrinker
rely on.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable
from typing import Any

from ..fuzzing.conformance import require
from .elementals import ELEMENTALS
from .memory import Place, Step, View
from .transformationals import TRANSFORMATIONALS
from .tree import (Assign, Call, Constructor, Do, Expr, Forall, Form, Function, Index, Literal,
                   Loop, Operator, Pass, PassBlock, Ref, Statement, Subscript, Triplet, Variable,
                   Where)
from .values import ANY_LENGTH, COMPONENTS, V_EXTENT, V_LOWER, Array, Shape, convert, exact, text

# The values of the enclosing loop indices.
Indices = dict[str, int]
# One set of FORALL indices, with the WHERE mask in force for it.
Instance = tuple[Indices, Array | None]


def sequence(first: int, last: int, step: int) -> range:
    return range(first, last + (1 if step > 0 else -1), step)


def value_of(index: Index, indices: Indices) -> int:
    require(not index.loop or index.loop in indices, "index outside its loop")
    return index.value + index.scale * indices.get(index.loop, 0)


def iterations(loop: Loop, indices: Indices) -> list[Indices]:
    first, last = value_of(loop.first, indices), value_of(loop.last, indices)
    return [indices | {loop.name: value} for value in sequence(first, last, loop.step.value)]


class Machine:
    def __init__(self, variables: Iterable[Variable] = ()) -> None:
        self.variables: dict[str, Variable] = {}
        self.views: dict[str, View] = {}
        for variable in variables:
            self.declare(variable)

    def declare(self, variable: Variable) -> None:
        self.variables[variable.name] = variable
        shape, length = variable.shape, variable.type.length
        lower, size = tuple(bound.value for bound, _ in variable.bounds), math.prod(shape)
        if variable.alias:
            places = self.locate(variable.alias, {}).places
            if variable.form is Form.EQUIVALENCED:
                places = self.views[variable.alias.name].places[places[0].offset:][:size]
            require(len(places) == size, "alias does not fit")
            self.views[variable.name] = View(shape, lower, length, places)
        elif variable.initial is not None or variable.form is not Form.ALLOCATABLE:
            elements = list(variable.initial or [None] * size)
            self.views[variable.name] = View.allocate(Array(shape, elements), lower, length)

    def bind(self, dummy: Variable, actual: View) -> None:
        self.variables[dummy.name], self.views[dummy.name] = dummy, actual

    # Designators

    def offsets(self, subscript: Subscript, lower: int, extent: int, indices: Indices) -> Array:
        if isinstance(subscript, Triplet):
            chosen = list(sequence(
                value_of(subscript.first, indices) if subscript.first else lower,
                value_of(subscript.last, indices) if subscript.last else lower + extent - 1,
                subscript.step.value if subscript.step else 1))
            values = Array((len(chosen),), chosen)
        else:
            values = self.defined(subscript, indices)
        require(all(0 <= value - lower < extent for value in values.elements), "out of bounds")
        return Array(values.shape, [value - lower for value in values.elements])

    def locate(self, ref: Ref, indices: Indices) -> View:
        require(ref.name in self.views, "not allocated")
        view = self.views[ref.name]
        if ref.is_whole:
            return view
        shape, places, length = view.shape, view.places, view.length
        if ref.subscripts:
            shape, offsets, stride = (), [0], 1
            for subscript, lower, extent in zip(ref.subscripts, view.lower, view.shape):
                along = self.offsets(subscript, lower, extent, indices)
                offsets = [offset + i * stride for i in along.elements for offset in offsets]
                shape += along.shape
                stride *= extent
            places = [places[offset] for offset in offsets]
        if ref.part:
            step: Step = ref.part
            if ref.part in COMPONENTS:
                step, length = list(COMPONENTS).index(ref.part), COMPONENTS[ref.part].length
            places = [place.part(step) for place in places]
        if ref.element:
            along = self.offsets(ref.element, V_LOWER, V_EXTENT, indices)
            places = [place.part(i) for place in places for i in along.elements]
            shape += along.shape
        if ref.substring:
            first, last = (value_of(end, indices) for end in ref.substring)
            require(1 <= first <= last + 1 <= length + 1, "substring out of bounds")
            places = [place.part(slice(first - 1, last)) for place in places]
            length = last - first + 1
        return View(shape, (1,) * len(shape), length, places)

    # Expressions

    def defined(self, expr: Expr, indices: Indices) -> Array:
        value = self.evaluate(expr, indices)
        require(None not in value.elements, "undefined element")
        return value

    def evaluate(self, expr: Expr, indices: Indices) -> Array:
        match expr:
            case Literal():
                value = Array((), [expr.value])
            case Index():
                value = Array((), [value_of(expr, indices)])
            case Ref():
                view = self.locate(expr, indices)
                require(expr.type.length in (ANY_LENGTH, view.length), "the length has changed")
                value = view.load()
            case Constructor():
                rounds = iterations(expr.loop, indices) if expr.loop else [indices]
                elements = [element for inner in rounds for item in expr.items
                            for element in self.defined(item, inner).elements]
                value = Array((len(elements),), elements)
            case Function():
                value = self.call(expr, indices)
            case Operator():
                value = self.contents(expr).load()
            case Call() if expr.name in ELEMENTALS:
                value = self.elemental(expr, indices)
            case Call():
                value = TRANSFORMATIONALS[expr.name](
                    expr.type, *(self.defined(operand, indices) for operand in expr.operands),
                    **{key: self.defined(e, indices) for key, e in expr.options if key != "kind"})
                if expr.type.category == "integer":
                    require(expr.type.kind > 1 or max(value.elements, default=0) < 128, "KIND")
        require(len(value.shape) == expr.rank, "wrong rank")
        require(value.shape or value.elements[0] is not None, "undefined scalar")
        return value

    def elemental(self, call: Call, indices: Indices) -> Array:
        operands = [self.evaluate(operand, indices) for operand in call.operands]
        shape = max((operand.shape for operand in operands), key=len)
        results = [None if None in row else ELEMENTALS[call.name](*row)
                   for row in zip(*(operand.broadcast(shape) for operand in operands))]
        return Array(shape, [r if r is None else convert(exact(r), call.type) for r in results])

    def call(self, function: Function, indices: Indices) -> Array:
        dummy = function.dummy

        def result(argument: list[Any]) -> list[Any]:
            self.declare(dataclasses.replace(dummy, initial=tuple(argument)))
            return self.defined(function.body, {}).broadcast(function.result.shape)

        if function.prefix == "elemental":
            actual = self.evaluate(function.argument, indices)
            elements = [None if e is None else result([e])[0] for e in actual.elements]
            return Array(actual.shape, elements)
        actual = self.defined(function.argument, indices)
        require(actual.shape == dummy.shape, "shapes differ")
        return Array(function.result.shape, result(actual.elements))

    def contents(self, box: Ref | Operator) -> View:
        """The array in a box, which keeps its bounds wherever the box goes."""
        if isinstance(box, Ref):
            return self.locate(box, {})
        for dummy, actual in zip(box.dummies, [self.contents(each) for each in box.operands]):
            self.bind(dummy, actual)
        result = box.result
        self.views.pop(result.name, None)
        self.declare(dataclasses.replace(result, initial=() if box.allocates else None))
        self.assign_allocatable(result.name, box.body, {})
        return self.views[result.name]

    # Statements

    def run(self, body: Iterable[Statement], indices: Indices | None = None) -> None:
        indices = indices or {}
        for statement in body:
            match statement:
                case Do():
                    for inner in iterations(statement.loop, indices):
                        self.run(statement.body, inner)
                case Pass():
                    self.pass_arguments(statement, indices)
                case PassBlock():
                    self.pass_blocks(statement, indices)
                case Assign(left, Operator() as right):
                    self.views[left.name] = self.contents(right)
                case Assign(left, right) if (
                        left.is_whole and self.variables[left.name].form is Form.ALLOCATABLE):
                    self.assign_allocatable(left.name, right, indices)
                case _:
                    self.run_together(statement, [(indices, None)])

    def run_together(self, statement: Statement, instances: list[Instance]) -> None:
        """Run a statement for all the instances, finishing each step for all before the next."""
        match statement:
            case Assign():
                stores = [store for indices, mask in instances
                          for store in self.stores(statement, indices, mask)]
                require(len({place.identity for place, _ in stores}) == len(stores), "many to one")
                for place, value in stores:
                    place.store(value)
            case Forall():
                active = [indices for indices, _ in instances]
                for loop in statement.loops:
                    active = [inner for outer in active for inner in iterations(loop, outer)]
                if statement.mask:
                    active = [i for i in active if self.defined(statement.mask, i).scalar]
                for inner_statement in statement.body:
                    self.run_together(inner_statement, [(indices, None) for indices in active])
            case Where():
                for branch in statement.branches:
                    chosen = instances
                    if branch.mask:
                        splits = [self.split(branch.mask, instance) for instance in instances]
                        chosen, instances = [s[0] for s in splits], [s[1] for s in splits]
                    for inner_statement in branch.body:
                        self.run_together(inner_statement, chosen)
            case _:
                raise AssertionError(f"{statement} within FORALL or WHERE")

    def split(self, mask: Expr, instance: Instance) -> tuple[Instance, Instance]:
        """The control mask and the pending control mask that a WHERE mask leaves."""
        indices, pending = instance
        value = self.evaluate(mask, indices)
        rows = list(zip((pending or Array((), [True])).broadcast(value.shape), value.elements))
        require((True, None) not in rows, "undefined mask")
        control = Array(value.shape, [open_ and chosen for open_, chosen in rows])
        rest = Array(value.shape, [open_ and not chosen for open_, chosen in rows])
        return (indices, control), (indices, rest)

    def stores(self, assign: Assign, indices: Indices,
               mask: Array | None) -> list[tuple[Place, Any]]:
        left = self.locate(assign.left, indices)
        # A vector subscript may not repeat a value, even if nothing is stored.
        for subscript in assign.left.subscripts:
            if not isinstance(subscript, Triplet):
                positions = self.defined(subscript, indices).elements
                require(len(set(positions)) == len(positions), "many to one")
        values = self.evaluate(assign.right, indices).broadcast(left.shape)
        chosen = (mask or Array((), [True])).broadcast(left.shape)
        stores = [(place, value) for place, value, on in zip(left.places, values, chosen) if on]
        require(all(value is not None for _, value in stores), "undefined element")
        of = text(left.length) if assign.left.type.is_text else assign.left.type
        return [(place, convert(value, of)) for place, value in stores]

    def assign_allocatable(self, name: str, right: Expr, indices: Indices) -> None:
        variable, old = self.variables[name], self.views.get(name)
        of, value = variable.type, self.defined(right, indices)
        if variable.attribute == "deferred":
            of = text(right.type.length if value.shape else len(value.scalar))
        lower: Shape = (1,) * len(value.shape)
        if old and (not value.shape or (value.shape, of.length) == (old.shape, old.length)):
            value, lower = Array(old.shape, value.broadcast(old.shape)), old.lower
        elif isinstance(right, Ref):
            lower = self.locate(right, indices).lbound
        require(len(value.shape) == len(variable.bounds), "not allocated")
        value = Array(value.shape, [convert(element, of) for element in value.elements])
        self.views[name] = View.allocate(value, lower, of.length)

    def actuals(self, call: Pass | PassBlock, size: int, indices: Indices) -> tuple[Array, View]:
        source, changed = self.defined(call.source, indices), self.locate(call.changed, indices)
        require(len(source.elements) == len(changed.places) == size, "sizes differ")
        require(source.shape and changed.length == call.changed.type.length, "wrong actual")
        if isinstance(call.source, Ref):
            read = {place.identity[:2] for place in self.locate(call.source, indices).places}
            require(all(p.identity[:2] not in read for p in changed.places), "aliased dummies")
        return source, changed

    def pass_blocks(self, call: PassBlock, indices: Indices) -> None:
        extents = [extent.value for extent in call.extents]
        source, changed = self.actuals(call, math.prod(extents), indices)
        values = source.elements[::-1]
        if call.intent != "out":
            old, slice_size = self.defined(call.changed, indices).elements, math.prod(extents[:-1])
            values = [old[-1 - i] if i // slice_size % 2 else new
                      for i, new in enumerate(source.elements)]
        for place, value in zip(changed.places, values):
            place.store(value)

    def pass_arguments(self, call: Pass, indices: Indices) -> None:
        source, changed = self.actuals(call, call.size.value, indices)
        values = source.elements[::-1]
        if call.intent != "out":
            values = self.defined(call.changed, indices).elements[1:] + source.elements[-1:]
        for place, value in zip(changed.places, values):
            place.store(value)
