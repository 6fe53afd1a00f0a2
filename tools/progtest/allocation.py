"""ALLOCATE, DEALLOCATE, MOVE_ALLOC and pointer assignment."""

from __future__ import annotations

import math

from ..fuzzing.conformance import Invalid, require
from .association import Association
from .memory import UNSET, Allocatable, Array, Names, Pointer, Route, cells_of
from .tree import TEXT, Allocate, Deallocate, Entity, Expr, Move, Point
from .values import Grid, as_type, default_value, spread


class Allocation(Association):
    # How many targets that ALLOCATE gave to pointers are still there.
    live_targets = 0

    def holder(self, expr: Expr, names: Names) -> tuple[Allocatable | Pointer, Entity, Route]:
        held, entity, route, _ = self.locate(expr, names)
        if not isinstance(held, (Allocatable, Pointer)):
            raise Invalid("neither allocatable nor a pointer")
        return held, entity, route

    def allocate(self, statement: Allocate, names: Names) -> None:
        held, entity, route = self.holder(statement.object, names)
        require(isinstance(held, Pointer) or held.value is UNSET, "already allocated")
        lower, shape = self.extents(statement.bounds, names)
        of, value = statement.type or entity.type, None
        if statement.model:
            # Nothing in the statement may depend on what it allocates (F2018 9.7.1.1).
            claim = self.claim(held, exclusive=True)
            value = self.evaluate(statement.model.value, names)
            self.release(claim)
            value = value if entity.polymorphic else as_type(self.family, value, of)
            of = value.type if entity.is_record else of
            if isinstance(value, Grid):
                require(not shape or shape == value.shape, "shapes differ")
                lower, shape = lower or value.lower, value.shape
        require(len(shape) == len(entity.bounds) and (value is not None or of != TEXT), "no shape")
        if not statement.model or statement.model.name == "mold":
            value = default_value(self.family, of)
        made = self.create(value._replace(lower=lower) if isinstance(value, Grid)
                           else spread(value, of, lower, shape))
        if isinstance(held, Pointer):
            require(math.prod(shape), "a pointer to nothing")
            made.home.allocation = made
            self.change(self, "live_targets", self.live_targets + 1)
        self.write(held, made, route)

    def deallocate(self, statement: Deallocate, names: Names) -> None:
        held, _, route = self.holder(statement.object, names)
        whole = self.read(held, route)
        require(whole is not UNSET and whole.home.alive, "not allocated")
        self.write(held, UNSET, route)
        if isinstance(held, Pointer):
            require(whole.home.allocation is whole, "not the whole of an allocation")
            self.change(self, "live_targets", self.live_targets - 1)
            route = ()
        self.destroy(whole, route)

    def move(self, statement: Move, names: Names) -> None:
        source, to = self.locate(statement.source, names), self.locate(statement.to, names)
        if not isinstance(source.object, Allocatable) or not isinstance(to.object, Allocatable):
            raise Invalid("not allocatable")
        moved = list(cells_of(source.object))
        require(set(moved).isdisjoint(cells_of(to.object)), "the arguments overlap")
        for cell in moved:
            self.touch(cell, source.route, True)
        whole = source.object.value
        if whole is not UNSET and not (source.target and to.target):
            # Pointers to it become undefined.
            copy = self.create(self.load(whole, source.route))
            self.discard(whole, source.route)
            whole = copy
        self.write(source.object, UNSET, source.route)
        self.empty(to.object, to.route)
        self.write(to.object, whole, to.route)

    def point(self, statement: Point, names: Names) -> None:
        held, entity, route = self.holder(statement.pointer, names)
        target = self.target_for(entity, statement.target, names) if statement.target else UNSET
        if statement.bounds:
            require(isinstance(target, Array), "no array")
            lower, shape = self.extents(statement.bounds, names)
            shape = shape or target.shape
            size = math.prod(shape)
            require(0 < size <= len(target.items), "too short")
            target = Array(target.home, target.type, lower, shape, target.items[:size])
        rank = len(getattr(target, "shape", ()))
        require(target is UNSET or rank == len(entity.bounds), "ranks differ")
        self.write(held, target, route)
