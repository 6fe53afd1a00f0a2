"""Runs a program as the standard says, and raises Invalid if it does not conform."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..fuzzing.conformance import Invalid, require
from .association import Frame
from .evaluator import elementwise
from .family import Family, family_of
from .helpers import filled, observations
from .memory import Allocatable, Array, Names
from .parallel import Threads, with_index
from .tree import (Allocate, Assign, Associate, Block, Body, Call, Case, Deallocate, Do, Entity,
                   Expr, Fill, Forall, If, Intrinsic, Move, Parallel, Point, Procedure, See,
                   SelectType, Statement, Where)
from .values import Grid, as_type, default_value

MOST_STEPS = 400
DEEPEST = 8
FINALIZATIONS = Intrinsic("finalizations")
# Stands on the tape for any count of finalizations.
ANY_COUNT = -1


class Machine(Threads):
    def __init__(self, family: Family, variables: Sequence[Entity]) -> None:
        super().__init__(family)
        self.procedures: dict[str, Procedure] = {}
        self.module = {v.name: self.new_variable(v, {}, is_static=True) for v in variables}
        self.host = Frame(dict(self.module))
        self.tape: tuple[int, ...] = ()
        self.steps = self.depth = 0

    def run(self, body: Body, names: Names) -> None:
        self.change(self, "steps", self.steps + len(body))
        require(self.steps < MOST_STEPS, "too long")
        for statement in body:
            self.execute(statement, names)

    def run_in(self, frame: Frame, body: Body) -> None:
        self.run(body, frame.names)
        self.leave(frame)

    def execute(self, statement: Statement, names: Names) -> None:
        match statement:
            case Assign(left, right):
                value = self.evaluate(right, names)
                self.assign(self.locate(left, names), value)
            case See(value):
                self.see(value, names)
            case Fill():
                self.fill(statement, names)
            case Call():
                self.invoke(self.callee(statement), self.actuals(statement, names))
            case Allocate():
                self.allocate(statement, names)
            case Deallocate():
                self.deallocate(statement, names)
            case Move():
                self.move(statement, names)
            case Point():
                self.point(statement, names)
            case If(condition, body):
                self.run(body if self.evaluate(condition, names) else (), names)
            case Do(loop, body):
                for index in self.indices(loop, names):
                    self.run(body, with_index(names, loop, index))
            case Parallel():
                self.run_parallel(statement, names)
            case Associate(name, selector, body):
                self.run_in(self.associate_name(name, selector, names), body)
            case SelectType(name, selector, guard, of, body):
                dynamic = getattr(self.data(selector, names).object, "type", "")
                if dynamic == of or guard == "class is" and self.family.extends(dynamic, of):
                    self.run_in(self.associate_name(name, selector, names, of), body)
            case Block(variables, body):
                frame = Frame(dict(names))
                self.declare(frame, variables)
                self.run_in(frame, body)
            case Where():
                self.where(statement, names)
            case Forall():
                self.forall(statement, names)

    def see(self, expr: Expr, names: Names) -> None:
        require(self.accesses is None, "observations in no order")
        if expr == FINALIZATIONS:
            seen = [ANY_COUNT if self.finalizations is None else self.finalizations]
            self.change(self, "finalizations", 0)
        else:
            seen = observations(self.family, self.evaluate(expr, names))
        self.change(self, "tape", (*self.tape, *seen))

    def fill(self, statement: Fill, names: Names) -> None:
        whole, entity, route, _ = self.data(statement.object, names)
        assert whole
        start = self.integer(statement.start, names)
        for i, item in enumerate(whole.items if isinstance(whole, Array) else [whole]):
            value: Any = start + i
            if entity.is_record:
                old = self.load(item, route)
                require(old == default_value(self.family, old.type), "not new")
                value = filled(self.family, old.type, value, statement.depth or 0)
            self.overwrite(item, value, route)

    def where(self, statement: Where, names: Names) -> None:
        mask = self.evaluate(statement.mask, names)
        value = self.evaluate(statement.assignment.right, names)
        whole, entity, route, _ = self.data(statement.assignment.left, names)
        if not isinstance(whole, Array) or not isinstance(mask, Grid) or mask.shape != whole.shape:
            raise Invalid("shapes differ")
        self.may_finalize(value)
        self.may_finalize(self.load(whole, route))
        pairs = elementwise(lambda *pair: pair, [mask, as_type(self.family, value, entity.type)])
        for item, (selected, new) in zip(whole.items, pairs.items):
            if selected:
                self.overwrite(item, new, route)

    def forall(self, statement: Forall, names: Names) -> None:
        left, right = statement.assignment.left, statement.assignment.right
        scopes = [with_index(names, statement.loop, index)
                  for index in self.indices(statement.loop, names)]
        work = [(self.locate(left, scope), self.evaluate(right, scope)) for scope in scopes]
        wholes = [self.contents(ref).object for ref, _ in work]
        written = [item for whole in wholes for item in getattr(whole, "items", [whole])]
        require(len(set(written)) == len(written), "assigned twice")
        for ref, value in work:
            if isinstance(ref.object, Allocatable):
                require(not self.reallocates(ref.object, ref, value), "reallocation in FORALL")
            self.assign(ref, value)

    def callee(self, call: Call) -> Procedure:
        require(call.name in self.procedures, "no such procedure")
        return self.procedures[call.name]

    def actuals(self, call: Call, names: Names, callee: Procedure | None = None) -> Frame:
        """A frame whose names, those of the dummy arguments, stand for the actual ones."""
        given, frame = {argument.name: argument.value for argument in call.arguments}, Frame({})
        for dummy in (callee or self.callee(call)).dummies:
            frame.names[dummy.name] = self.actual(dummy, given.get(dummy.name), names, frame)
        return frame

    def enter(self, procedure: Procedure, actuals: Frame) -> Frame:
        require(self.depth < DEEPEST, "too deep")
        self.change(self, "depth", self.depth + 1)
        outer = self.host.names if procedure.internal else self.module
        frame = Frame(dict(outer), copies=actuals.copies)
        for dummy in procedure.dummies:
            self.associate_dummy(dummy, actuals.names[dummy.name], frame)
        for dummy in procedure.dummies:
            self.prepare_dummy(frame.names[dummy.name], actuals.names[dummy.name])
        self.declare(frame, procedure.variables + ((procedure.result,) if procedure.result else ()))
        return frame

    def invoke(self, procedure: Procedure, actuals: Frame) -> Any:
        frame, value = self.enter(procedure, actuals), None
        self.run(procedure.body, frame.names)
        if procedure.result:
            result = self.contents(frame.names[procedure.result.name]).object
            assert result
            value = self.load(result, ())
        self.leave(frame)
        self.change(self, "depth", self.depth - 1)
        return value

    def function_value(self, call: Call, names: Names) -> Any:
        function, before = self.callee(call), self.finalizations
        assert function.result
        if function.purity == "elemental":
            def one(*values: Any) -> Any:
                frame = Frame({})
                for dummy, value in zip(function.dummies, values):
                    frame.names[dummy.name] = self.copy_of(value, dummy, frame)
                return self.invoke(function, frame)
            require(len(call.arguments) == len(function.dummies), "absent")
            operands = [self.evaluate(argument.value, names) for argument in call.arguments]
            return elementwise(one, operands, function.result.type)
        value = self.invoke(function, self.actuals(call, names))
        if self.finalizations != before and not function.result.is_record:
            # A processor need not call a function whose value it can do without (F2018 10.1.7).
            self.change(self, "finalizations", None)
        return value


def run_case(case: Case) -> Machine:
    machine = Machine(family_of(case.types), case.variables)
    machine.procedures = {procedure.name: procedure for procedure in case.procedures}
    machine.declare(machine.host, case.main.variables)
    machine.run_in(machine.host, case.main.body)
    return machine
