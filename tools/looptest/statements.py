"""Generates the statements between the DO statements of a nest."""

from __future__ import annotations

from dataclasses import replace

from .operands import DISTANCES, Operands
from .tree import (Accumulate, Assign, Body, Form, If, Index, Jump, Operation, Point, Ref, Scope,
                   SetIndex)


class Statements:
    def __init__(self, make: Operands, most_trips: int) -> None:
        self.make, self.dice, self.storage = make, make.dice, make.storage
        self.most_trips = most_trips
        self.jumps: list[Jump] = []
        # The locality specifiers of each enclosing DO CONCURRENT, outermost first.
        self.localities: list[dict[str, str]] = []
        # The variables in the bounds and steps of the enclosing loops.
        self.limits: list[str] = []

    def block(self, count: int) -> Body:
        """What the statements define is used after them, until the caller forgets it."""
        serial, body = not self.localities, Body()
        for _ in range(count):
            body += self.dice.pick([
                ("plain statement", 6, self.store), ("scalar", 1.2, self.temporary),
                ("scalar", 0.8, self.accumulation), ("scalar", 0.6 * serial, self.recurrence),
                ("if", 1, self.branch), ("jump", 0.5, self.jump), ("section", 0.3, self.sections),
                ("derived", 0.5, self.derived), ("counter", 0.3 * serial, self.counter),
                ("pointing", 0.4 * serial, self.pointing), ("scratch", 0.3, self.scratch),
                ("new bound", 0.1 * serial, self.new_bound)])()
        return body

    def store(self) -> Body:
        make = self.make
        return (Assign(make.element(self.dice.choice(make.outputs), True), make.value()),)

    def sections(self) -> Body:
        make, dice, size = self.make, self.dice, self.make.section_size()
        source = make.section(dice.choice(make.outputs + make.inputs), size)
        return (Assign(make.section(dice.choice(make.outputs), size, True),
                       Operation("+", (source, make.input()))),)

    @property
    def has_locality(self) -> bool:
        return bool(self.localities) and "locality" in self.dice.emphasis

    def private(self, rank: int, choices: list[str]) -> str:
        if self.has_locality and self.dice.chance(0.8):
            name = self.storage.data("w", rank, Scope.LOCAL)
            self.localities[-1][name] = self.dice.choice(choices)
            return name
        if rank:
            return self.storage.data("w", rank, self.storage.scope())
        return self.storage.scalar(may_alias=not self.localities)

    def temporary(self) -> Body:
        conditional = self.dice.chance(0.3) and (self.has_locality or not self.localities)
        name = self.private(0, ["local_init"] if conditional else ["local", "local_init"])
        body: Body = (Assign(Ref(name), self.make.value()),)
        if conditional:
            body = (If(self.make.condition(), body),)
        self.make.scalars.append(name)
        return body + self.store()

    def scratch(self) -> Body:
        """A small array that each iteration defines before it uses it."""
        make, name = self.make, self.private(1, ["local", "local_init"])
        first, second = (self.storage.cover(Ref(name, (Index(i),))) for i in (1, 2))
        return (Assign(first, make.value()), Assign(second, make.input()),
                Assign(make.element(self.dice.choice(make.outputs), True),
                       Operation("-", (first, second))))

    def accumulation(self) -> Body:
        make, operation = self.make, self.dice.choice(["+", "+", "max", "min"])
        if self.localities and not self.has_locality:
            return self.temporary()
        name = self.storage.scalar(may_alias=not self.localities)
        for locality in self.localities:
            locality[name] = operation
        body: Body = (Accumulate(name, operation,
                                 make.input() if self.dice.chance(0.6) else make.value()),)
        if not self.localities and self.dice.chance(0.4):
            body += (Assign(make.element(self.dice.choice(make.outputs), True), Ref(name)),)
        return body

    def recurrence(self) -> Body:
        """A scalar that is used before it is assigned, and so comes from the last iteration."""
        name = self.storage.scalar(may_alias=True)
        self.make.scalars.append(name)
        return (*self.store(), Assign(Ref(name), self.make.value()))

    def arm(self) -> Body:
        scalars, derived = list(self.make.scalars), list(self.make.derived)
        body = self.block(1)
        self.make.scalars, self.make.derived = scalars, derived
        return body

    def branch(self) -> Body:
        return (If(self.make.condition(), self.arm(), self.arm() if self.dice.chance(0.4) else ()),)

    def jump(self) -> Body:
        if not self.jumps:
            return self.store()
        jump = self.dice.choice(self.jumps[-2:] + self.jumps)
        return (If(self.make.condition(), (jump,)), *self.store())

    def stand_in(self, level: int, initial: int, low: int, high: int) -> str:
        name = self.storage.integer("k", initial, self.storage.scope())
        self.storage.spans[name] = (min(low, initial), max(high, initial))
        self.make.derived.append((level, name))
        return name

    def derived(self) -> Body:
        """Assigned after its use, the subscript lags an iteration behind."""
        level = self.dice.randrange(len(self.make.indices))
        value = self.make.at(level) + self.dice.choice(DISTANCES)
        step = SetIndex(self.stand_in(level, 1, *self.storage.span(value)), value)
        lags = not self.localities and self.dice.chance(0.25)
        return (*self.store(), step) if lags else (step, *self.store())

    def counter(self) -> Body:
        """In a long nest it wraps around, to keep the arrays small."""
        dice, level = self.dice, len(self.make.indices) - 1
        wraps = self.most_trips > 60
        most = self.make.extents[level] + 2 if wraps else self.most_trips + 1
        name = self.stand_in(level, 1, 1, most)
        body: Body = (SetIndex(name, Index.of(name) + 1),)
        if dice.chance(0.3):
            body = (If(self.make.condition(), body),)
        if wraps:
            is_past = Operation(">", (Index.of(name), Index(most)))
            body += (If(is_past, (SetIndex(name, Index(1)),)),)
        return body + self.store() if dice.chance(0.6) else self.store() + body

    def pointing(self) -> Body:
        dice, storage = self.dice, self.storage
        pointers = [v for v in storage.variables.values() if v.form is Form.POINTER and v.alias
                    and storage.variables[v.alias.base].scope is not Scope.CALLER]
        if not pointers:
            return self.store()
        pointer = dice.choice(pointers)
        assert pointer.alias
        alias = storage.overlap(pointer.alias.base, len(pointer.bounds))
        if dice.chance(0.5):
            moving = alias.shifts[-1] + Index.of(dice.choice(self.make.indices))
            alias = replace(alias, shifts=(*alias.shifts[:-1], moving))
        storage.aliases.append((pointer.name, alias))
        point = Point(pointer.name, alias)
        return (point, *self.store()) if dice.chance(0.5) else (*self.store(), point)

    def new_bound(self) -> Body:
        """A running loop must not notice, but the next run of an inner loop must."""
        if not self.limits:
            return self.store()
        name = self.dice.choice(self.limits)
        value = self.storage.variables[name].initial[0] + self.dice.choice([-2, -1])
        return (SetIndex(name, Index(value)), *self.store())
