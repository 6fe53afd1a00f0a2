"""Generates the statements that have no body, calls apart."""

from __future__ import annotations

from dataclasses import replace

from ..fuzzing.conformance import require
from .declarations import any_shape, bounds_for, spelled
from .expressions import Expressions
from .parallel import with_index
from .places import Place, Scope
from .tree import (NUMERIC, TEXT, Allocate, Assign, Binary, Body, Deallocate, Fill, Forall, If,
                   Keyword, Literal, Loop, Move, Name, Point, See, Triplet, Where, names_in)


class Actions(Expressions):
    def any_loop(self, scope: Scope, count: int = 0) -> tuple[Loop, Scope]:
        """A loop, and the scope of its first iteration."""
        dice = self.dice
        if not count:
            arrays = [p.shape for p in (self.root_place(scope, r) for r in scope.roots) if p.shape]
            count = max(dice.choice(dice.choice(arrays or [(3,)])) - dice.chance(0.3), 2)
        least, step = dice.choice([1, 1, 1, 0, 2]), -1 if dice.chance(0.2) else 1
        values = range(least, least + count)[::step]
        loop = Loop(self.new_name("k"), spelled(dice, values[0]), spelled(dice, values[-1]), step)
        return loop, replace(scope, names=with_index(scope.names, loop, values[0]),
                             loops=(*scope.loops, (loop.index, values)), depth=scope.depth + 1,
                             recent=[])

    def assignment_to(self, scope: Scope, left: Place) -> Assign:
        dice, shape = self.dice, left.shape
        if left.holder == "allocatable" and left.rank and (not left.data or dice.chance(0.4)):
            changed = (max(shape[0] + dice.choice([-1, 1]), 0),) if len(shape) == 1 else ()
            shape = changed or any_shape(dice, left.type, left.rank)
        elif not left.polymorphic and dice.chance(0.15):
            shape = ()
        right = self.value(scope, self.any_extension(left.type, left.polymorphic), shape)
        require(right != left.expr or dice.chance(0.1), "too often itself")
        if left.type in NUMERIC and left.data and shape == left.shape and dice.chance(0.3):
            right = Binary("+", left.expr, right)
        return Assign(left.expr, right)

    def is_assignable(self, scope: Scope, place: Place) -> bool:
        reallocates = place.holder == "allocatable"
        return (place.definable and self.is_allowed(scope, place)
                and (reallocates or bool(place.data) and not place.polymorphic))

    def assignment(self, scope: Scope, types: tuple[str, ...]) -> Body:
        dice = self.dice
        if types != (TEXT,) and dice.chance(0.2, "array"):
            left = self.variable(scope, types, None,
                                 lambda p: self.is_assignable(scope, p) and not p.polymorphic)
        else:
            left = self.find(scope, types, lambda p: self.is_assignable(scope, p))
        return (self.assignment_to(scope, left),)

    def number_assignment(self, scope: Scope) -> Body:
        return self.assignment(scope, NUMERIC)

    def record_assignment(self, scope: Scope) -> Body:
        return self.assignment(scope, tuple(self.family.types))

    def own_part_assignment(self, scope: Scope) -> Body:
        """Between a record and one that it owns or points to, as in `head = head%next`."""
        first = self.find(scope, tuple(self.family.types), lambda p: not isinstance(p.expr, Name))
        others = [p for p in scope.recent[-1] if p is not first and p.rank == first.rank
                  and p.is_record]
        require(others, "no such part")
        left, right = self.dice.sample([first, self.dice.choice(others)], 2)
        require(self.is_assignable(scope, left) and self.family.extends(right.type, left.type)
                and (left.polymorphic or left.type == right.type), "does not fit")
        return (Assign(left.expr, right.expr),)

    def string_assignment(self, scope: Scope) -> Body:
        return self.assignment(scope, (TEXT,))

    def where(self, scope: Scope) -> Body:
        left = self.variable(scope, self.any_types(), None,
                             lambda p: self.is_assignable(scope, p) and not p.polymorphic)
        right = self.value(scope, left.type, left.shape if self.dice.chance(0.8) else ())
        return (Where(self.comparison(scope, left.shape), Assign(left.expr, right)),)

    def forall(self, scope: Scope) -> Body:
        loop, inner = self.any_loop(scope)
        inner.pure = True
        left = self.find(inner, self.any_types(), lambda p: p.data and self.is_assignable(inner, p)
                         and loop.index in names_in(p.expr))
        return (Forall(loop, Assign(left.expr, self.value(inner, left.type, left.shape))),)

    def holder(self, scope: Scope, kinds: tuple[str, ...]) -> Place:
        return self.find(scope, self.any_types(), lambda p: (
            p.holder in kinds and p.movable and self.is_allowed(scope, p)
            and not (scope.pure and p.holder == "pointer")))

    def allocation_of(self, scope: Scope, new: Place, may_copy: bool = True) -> Body:
        """Leaves it defined."""
        dice = self.dice
        shape = any_shape(dice, new.type, new.rank)
        of, bounds = self.any_extension(new.type, new.polymorphic), bounds_for(dice, shape, False)
        if new.type == TEXT or may_copy and dice.chance(0.5):
            if new.rank and dice.chance(0.6):
                model = self.variable(scope, [of], None, lambda p: p.rank == new.rank)
                require(model.rank == new.rank, "ranks differ")
                source, bounds = model.expr, ()
            else:
                source = self.value(scope, of, (), 1)
            how = "mold" if new.is_record and dice.chance(0.3) else "source"
            return (Allocate(new.expr, bounds, model=Keyword(how, source)),)
        return Allocate(new.expr, bounds, of if new.polymorphic else ""), *self.filling(scope, new)

    def filling(self, scope: Scope, new: Place) -> Body:
        dice = self.dice
        start = Literal(dice.randint(1, 60))
        if new.is_record:
            depth = dice.choice([0, 1, 1, 2] if not new.rank else [0, 1])
            return () if scope.pure else (Fill(new.expr, start, depth),)
        if new.rank:
            return (Fill(new.expr, start),)
        return (Assign(new.expr, Binary("+", Name(f"i{dice.randint(0, 5)}"), start)),)

    def allocate(self, scope: Scope) -> Body:
        new = self.holder(scope, ("allocatable", "pointer"))
        body = self.allocation_of(scope, new)
        if new.holder == "pointer":
            return body
        if scope.depth:
            return (If(self.status(new), (Deallocate(new.expr),)), *body)
        return (Deallocate(new.expr), *body) if new.data else body

    def deallocate(self, scope: Scope) -> Body:
        old = self.holder(scope, ("allocatable", "pointer"))
        body: Body = (Deallocate(old.expr),)
        return (If(self.status(old), body),) if scope.depth and old.data else body

    def move(self, scope: Scope) -> Body:
        source = self.holder(scope, ("allocatable",))
        to = self.find(scope, self.family.lineage.get(source.type, [source.type]), lambda p: (
            p.holder == "allocatable" and p.movable and p.rank == source.rank
            and p.expr != source.expr and self.is_allowed(scope, p)
            and (p.polymorphic or p.type == source.type and not source.polymorphic)))
        return (Move(source.expr, to.expr),)

    def association_of(self, scope: Scope, pointer: Place) -> Body:
        dice = self.dice
        types = self.family.extensions[pointer.type] if pointer.polymorphic else [pointer.type]
        target = self.variable(scope, types, None if pointer.rank else (),
                               lambda p: p.target)
        bounds: tuple[Triplet, ...] = ()
        if target.rank != pointer.rank or pointer.rank and dice.chance(0.1):
            # Only a whole array is known to be contiguous.
            require(target.rank == 1 or target.holder == "allocatable", "not contiguous")
            size = target.shape[0] * (target.shape[1:] or (1,))[0]
            shape = (size // 2, 2) if pointer.rank == 2 else (size,)
            bounds = tuple(Triplet(b.first or Literal(1), b.last)
                           for b in bounds_for(dice, shape, False))
        elif pointer.rank and dice.chance(0.25):
            bounds = tuple(Triplet(spelled(dice, dice.randint(0, 3))) for _ in target.shape)
        return (Point(pointer.expr, target.expr, bounds),)

    def point(self, scope: Scope) -> Body:
        pointer = self.holder(scope, ("pointer",))
        if self.dice.chance(0.05):
            return (Point(pointer.expr, None),)
        return self.association_of(scope, pointer)

    def see(self, scope: Scope) -> Body:
        dice, types = self.dice, self.any_types()
        require(not (scope.pure or scope.quiet or scope.threaded), "no side effects here")
        place = self.find(scope, types, lambda p: p.data or p.holder)
        if not place.data:
            return (See(self.status(place)),)
        if dice.chance(0.5):
            return (See(self.value(scope, place.type, place.shape)),)
        return (See(self.measure(place) if place.rank and dice.chance(0.3) else place.expr),)
