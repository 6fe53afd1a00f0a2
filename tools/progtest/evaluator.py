"""Finds what designators stand for, and evaluates expressions."""

from __future__ import annotations

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from ..fuzzing.conformance import Invalid, require
from .memory import UNSET, Allocatable, Array, Cell, Names, Pointer, Record, Ref
from .objects import Objects
from .tree import (INPUTS, INTEGER, ArrayOf, Binary, Call, Designator, Entity, Expr, Intrinsic,
                   Literal, Name, Parentheses, Part, Structure, Subscripted, Triplet, Weight)
from .values import Grid, Struct, as_expression, as_type, default_value, grid

# No sum of such numbers overflows or rounds, in any order.
LIMIT = 2**22
LARGEST_ARRAY = 64
ELEMENTALS: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.add,
    "<": operator.lt, ">": operator.gt, "==": operator.eq, "/=": operator.ne,
    "max": max, "min": min, "modulo": operator.mod, "int": int, "dble": int, "slowly": int,
    "len": len, ".not.": operator.not_,
}
INQUIRIES = ("allocated", "associated", "present", "lbound", "ubound", "size")


def elementwise(function: Callable[..., Any], operands: Sequence[Any], of: str = INTEGER) -> Any:
    shapes = {operand.shape for operand in operands if isinstance(operand, Grid)}
    if not shapes:
        return function(*operands)
    require(len(shapes) == 1, "shapes differ")
    shape = shapes.pop()
    columns = [x.items if isinstance(x, Grid) else [x] * math.prod(shape) for x in operands]
    return grid(of, shape, list(map(function, *columns)))


def bounded(value: Any) -> Any:
    for item in value.items if isinstance(value, Grid) else [value]:
        require(len(item) < 40 if isinstance(item, str) else abs(item) < LIMIT, "too large")
    return value


class Evaluator(Objects, ABC):
    @abstractmethod
    def function_value(self, call: Call, names: Names) -> Any: ...

    def locate(self, designator: Expr, names: Names) -> Ref:
        if isinstance(designator, Name):
            ref = names.get(designator.name)
            if ref is None:
                raise Invalid("not in scope")
            return ref
        if isinstance(designator, Part):
            return self.part(self.data(designator.base, names), designator.name)
        if isinstance(designator, Subscripted):
            return self.section(self.data(designator.base, names), designator.subscripts, names)
        raise Invalid("not a variable")

    def data(self, designator: Expr, names: Names) -> Ref:
        return self.contents(self.locate(designator, names))

    def part(self, ref: Ref, name: str) -> Ref:
        whole = ref.object
        if not isinstance(whole, (Record, Array)) or not ref.entity.is_record:
            raise Invalid("not a record")
        if name in self.family.types:
            entity, part = Entity(name, name), self.view(whole, name)
        elif not (found := self.family.components[ref.entity.type].get(name)):
            raise Invalid("no such component")
        elif isinstance(whole, Record):
            return Ref(whole.fields[name], found, ref.route, ref.target)
        else:
            entity, part = found, whole
        if isinstance(part, Array):
            items: list[Any] = list(part.items)
            if name not in self.family.types:
                require(not entity.holder and not entity.bounds, "an array of arrays")
                items = [item.fields[name] for item in items]
            part = Array(part.home, entity.type, (1,), part.shape, items)
        return Ref(part, entity, ref.route, ref.target)

    def section(self, ref: Ref, subscripts: Sequence[Expr | Triplet], names: Names) -> Ref:
        whole = ref.object
        if not isinstance(whole, Array) or len(whole.shape) != len(subscripts):
            raise Invalid("another rank")
        offsets, stride, shape = [0], 1, []
        for subscript, lower, extent in zip(subscripts, whole.lower, whole.shape):
            indices: Sequence[int]
            if isinstance(subscript, Triplet):
                first, last = subscript.first, subscript.last
                indices = span(lower if first is None else self.integer(first, names),
                               lower + extent - 1 if last is None else self.integer(last, names),
                               subscript.step)
                shape.append(len(indices))
            elif isinstance(value := self.evaluate(subscript, names), Grid):
                indices = value.items
                shape.append(len(indices))
            else:
                indices = [value]
            for index in indices:
                if not 0 <= index - lower < extent:
                    raise Invalid("out of bounds")
            offsets = [at + (index - lower) * stride for index in indices for at in offsets]
            stride *= extent
        items = [whole.items[at] for at in offsets]
        part = Array(whole.home, whole.type, (1,) * len(shape), tuple(shape), items)
        return Ref(part if shape else items[0], ref.entity, ref.route, ref.target)

    def integer(self, expr: Expr, names: Names) -> int:
        value = self.evaluate(expr, names)
        if not isinstance(value, int):
            raise Invalid("not an integer")
        return value

    def extents(self, bounds: Sequence[Triplet],
                names: Names) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The lower bounds, and the extents of the dimensions that have an upper bound."""
        lower = tuple(self.integer(b.first, names) if b.first else 1 for b in bounds)
        return lower, tuple(max(self.integer(b.last, names) - at + 1, 0)
                            for b, at in zip(bounds, lower) if b.last)

    def evaluate(self, expr: Expr, names: Names) -> Any:
        if isinstance(expr, Literal):
            return expr.value
        if isinstance(expr, Name) and expr.name in INPUTS:
            return INPUTS[expr.name]
        if isinstance(expr, Designator):
            whole, _, route, _ = self.data(expr, names)
            assert whole is not None
            return self.load(whole, route)
        match expr:
            case Binary(name, left, right):
                return self.apply(name, [self.evaluate(left, names), self.evaluate(right, names)])
            case Intrinsic(name, operands) if name in INQUIRIES:
                return self.inquire(name, operands, names)
            case Intrinsic(name, operands):
                return self.apply(name, [self.evaluate(x, names) for x in operands])
            case Call():
                return as_expression(self.function_value(expr, names))
            case Weight(passed):
                record = self.data(passed, names)
                if not isinstance(record.object, Record):
                    raise Invalid("not a record")
                key = self.load(record.object.fields["key"], record.route)
                return key + 10 * len(self.family.lineage[record.object.type])
            case Parentheses(operand):
                value = as_expression(self.evaluate(operand, names))
            case ArrayOf(of, parts):
                values = [as_type(self.family, self.evaluate(x, names), of) for x in parts]
                items = [i for x in values for i in (x.items if isinstance(x, Grid) else [x])]
                require(len(items) <= LARGEST_ARRAY, "too large")
                value = grid(of, (len(items),), items)
            case Structure():
                value = self.construct(expr, names)
        self.may_finalize(value)
        return value

    def apply(self, name: str, operands: list[Any]) -> Any:
        if name in ELEMENTALS:
            return bounded(elementwise(ELEMENTALS[name], operands))
        if name == "same_type_as":
            return operands[0].type == operands[1].type
        if name == "merge":
            value = elementwise(lambda yes, no, mask: yes if mask else no, operands,
                                getattr(operands[0], "type", INTEGER))
            self.may_finalize(value)
            return value
        array = operands[0]
        require(isinstance(array, Grid), "not an array")
        if name == "sum":
            return bounded(sum(array.items))
        items, by = list(array.items), operands[1] % max(len(array.items), 1)
        shifted = grid(array.type, array.shape, items[by:] + items[:by])
        self.may_finalize(shifted)
        return shifted

    def inquire(self, name: str, operands: Sequence[Expr], names: Names) -> int:
        ref = self.locate(operands[0], names)
        if name == "present":
            return ref.object is not None
        if name in ("allocated", "associated"):
            if not isinstance(ref.object, (Allocatable, Pointer)):
                raise Invalid("absent")
            held = self.read(ref.object, ref.route)
            require(held is UNSET or held.home.alive, "a dangling pointer")
            return held is not UNSET
        array = self.contents(ref).object
        if not isinstance(array, Array):
            raise Invalid("not an array")
        if name == "size":
            return len(array.items)
        dimension = self.integer(operands[1], names) - 1
        extent = array.shape[dimension]
        lower = array.lower[dimension] if extent else 1
        return lower if name == "lbound" else lower + extent - 1

    def construct(self, structure: Structure, names: Names) -> Struct:
        """A structure constructor (F2018 7.5.10)."""
        parts = self.family.components[structure.type]
        value = default_value(self.family, structure.type)
        assert value
        given = {field.name: field.value for field in structure.fields}
        require(given.keys() <= parts.keys(), "no such component")
        for name, part in parts.items():
            if name not in given:
                require(part.holder or not part.is_record, "a component without a default")
            elif part.holder == "pointer":
                value.fields[name] = self.target_for(part, given[name], names)
            elif part.holder and self.is_unallocated(given[name], names):
                value.fields[name] = UNSET
            else:
                new = self.evaluate(given[name], names)
                new = new if part.polymorphic else as_type(self.family, new, part.type)
                if part.holder:
                    require(len(getattr(new, "shape", ())) == len(part.bounds), "ranks differ")
                elif isinstance(old := value.fields[name], Grid):
                    new = elementwise(lambda _, item: item, [old, new], part.type)
                value.fields[name] = new
        return value

    def is_unallocated(self, expr: Expr, names: Names) -> bool:
        if not isinstance(expr, (Name, Part)) or isinstance(expr, Name) and expr.name in INPUTS:
            return False
        holder, _, route, _ = self.locate(expr, names)
        return isinstance(holder, Allocatable) and self.read(holder, route) is UNSET

    def target_for(self, pointer: Entity, target: Expr, names: Names) -> Any:
        """What a pointer holds once it is associated with a target or with another pointer's."""
        ref = self.locate(target, names)
        if isinstance(ref.object, Pointer) and self.read(ref.object, ref.route) is UNSET:
            return UNSET
        whole, _, _, is_target = self.contents(ref)
        require(is_target and (isinstance(whole, (Cell, Record)) or whole and whole.items),
                "no target")
        return whole if pointer.polymorphic else self.view(whole, pointer.type)


def span(first: int, last: int, step: int) -> range:
    return range(first, last + (1 if step > 0 else -1), step)
