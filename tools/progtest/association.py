"""Declares variables, and associates dummy arguments and associate names (F2018 15.5.2)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..fuzzing.conformance import require
from .evaluator import Evaluator
from .memory import UNSET, Allocatable, Array, Claim, Home, Names, Object, Pointer, Ref, cells_of
from .tree import INPUTS, INTEGER, ArrayOf, Entity, Expr, Name, Part, Subscripted
from .values import default_value, initial_value, spread


@dataclass
class Frame:
    """What lasts as long as one execution of a procedure or a construct."""

    names: Names
    variables: list[Object] = field(default_factory=list)
    copies: list[Object] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)


def is_variable(expr: Expr) -> bool:
    if isinstance(expr, Part):
        return is_variable(expr.base)
    if isinstance(expr, Subscripted):
        return not any(isinstance(subscript, ArrayOf) for subscript in expr.subscripts)
    return isinstance(expr, Name) and expr.name not in INPUTS


def may_be_aliased(dummy: Entity) -> bool:
    """F2018 15.5.2.13. The generator gives a TARGET dummy argument only targets."""
    return dummy.holder == "pointer" or (
        dummy.target and dummy.intent != "in" and not dummy.has_explicit_shape
        and not dummy.contiguous)


class Association(Evaluator):
    def new_variable(self, entity: Entity, names: Names, is_static: bool = False) -> Ref:
        made: Object
        if entity.holder == "pointer":
            made = Pointer(Home(), UNSET if is_static else None)
        elif entity.holder:
            made = Allocatable(Home(), UNSET)
        elif entity.initial is not None:
            made = self.create(initial_value(entity))
        else:
            item = default_value(self.family, entity.type)
            made = self.create(spread(item, entity.type, *self.extents(entity.bounds, names)))
        return Ref(made, entity, (), entity.target)

    def declare(self, frame: Frame, entities: Sequence[Entity]) -> None:
        for entity in entities:
            ref = frame.names[entity.name] = self.new_variable(entity, frame.names)
            assert ref.object
            frame.variables.append(ref.object)

    def leave(self, frame: Frame) -> None:
        for claim in frame.claims:
            self.release(claim)
        for variable in frame.variables:
            self.destroy(variable, ())
        for copy in frame.copies:
            self.discard(copy, ())

    def copy_of(self, value: Any, entity: Entity, frame: Frame) -> Ref:
        frame.copies.append(self.create(value))
        return Ref(frame.copies[-1], entity)

    def actual(self, dummy: Entity, expr: Expr | None, names: Names, frame: Frame) -> Ref:
        """The effective argument. All are found before any is associated."""
        if expr is None:
            return Ref(None, dummy)
        if not is_variable(expr):
            require(dummy.intent in ("in", "value") and not dummy.holder, "not a variable")
            return self.copy_of(self.evaluate(expr, names), dummy, frame)
        ref = self.locate(expr, names)
        held = ref.object
        if held is None or dummy.holder:
            require(held is None or isinstance(held, (Allocatable, Pointer)), "holds nothing")
            return ref
        if isinstance(held, (Allocatable, Pointer)) and self.read(held, ref.route) is UNSET:
            return Ref(None, dummy)
        ref = self.contents(ref)
        if dummy.intent != "value":
            return ref
        value = self.evaluate(expr, names)
        self.may_finalize(value)
        return self.copy_of(value, dummy, frame)

    def associate_dummy(self, dummy: Entity, actual: Ref, frame: Frame) -> None:
        whole, route = actual.object, actual.route
        if whole is None:
            require(dummy.optional, "absent")
            frame.names[dummy.name] = Ref(None, dummy)
            return
        require(actual.target or not dummy.target, "no target")
        if not dummy.holder:
            whole = self.shaped(whole, dummy)
        if not may_be_aliased(dummy):
            frame.claims.append(self.claim(whole))
            route = (*route, frame.claims[-1])
        frame.names[dummy.name] = Ref(whole, dummy, route, dummy.target)

    def shaped(self, actual: Object, dummy: Entity) -> Object:
        whole: Object = actual if dummy.polymorphic else self.view(actual, dummy.type)
        lower, shape = self.extents(dummy.bounds, {})
        require(isinstance(whole, Array) == bool(lower), "ranks differ")
        if not isinstance(whole, Array):
            return whole
        shape = shape or whole.shape
        require(len(shape) == len(lower) and math.prod(shape) <= len(whole.items), "too short")
        return Array(whole.home, whole.type, lower, shape, whole.items[:math.prod(shape)])

    def prepare_dummy(self, ref: Ref, actual: Ref) -> None:
        """What happens on entry, once every dummy argument has its claim."""
        whole, dummy, route, _ = ref
        if whole is None or actual.object is None:
            return
        if dummy.has_explicit_shape or dummy.contiguous:
            # The whole actual argument may be copied in and out.
            for cell in cells_of(actual.object):
                self.touch(cell, route, dummy.intent not in ("in", "value"))
        if dummy.intent != "out":
            return
        if isinstance(whole, Allocatable):
            self.empty(whole, route)
        else:
            self.finalize(whole)
            self.overwrite(whole, default_value(self.family, getattr(whole, "type", "")), route)

    def associate_name(self, name: str, selector: Expr, names: Names, of: str = "") -> Frame:
        """With a type, as in a block of SELECT TYPE."""
        frame = Frame(dict(names))
        if is_variable(selector):
            ref = self.data(selector, names)
        else:
            value = self.evaluate(selector, names)
            ref = self.copy_of(value, Entity(name, getattr(value, "type", INTEGER)), frame)
        entity = replace(ref.entity, name=name, type=of or ref.entity.type, holder="")
        frame.names[name] = ref._replace(entity=entity)
        return frame
