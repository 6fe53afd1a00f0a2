"""Generates calls, and a procedure when it is first called."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..fuzzing.conformance import require
from ..fuzzing.dice import Dice
from .constructs import with_setups
from .declarations import DEFERRED, bounds_for, respelled, spelled
from .memory import Array
from .pieces import Pieces
from .places import Place, Root, Scope, Shape
from .reference import Machine
from .tree import (INTEGER, NUMERIC, TEXT, Assign, Binary, Body, Call, Entity, Expr, If, Intrinsic,
                   Keyword, Literal, Name, Procedure, Triplet, names_in)

MOST_PROCEDURES = 4


class Procedures(Pieces):
    def __init__(self, dice: Dice, machine: Machine) -> None:
        super().__init__(dice, machine)
        self.finished: list[Procedure] = []
        self.unfinished = 0
        # What a dummy argument or a result had at the first call, and a body relies on.
        self.shapes: dict[str, Shape] = {}
        # The dummy arguments that count the levels of a recursion down.
        self.levels: set[str] = set()

    def dummy_like(self, place: Place, is_function: bool, pure: bool) -> Entity:
        dice, of = self.dice, place.type
        may_change = place.definable and not is_function
        intent = dice.pick([("", 3, "in"), ("", 0.7, "value"), ("", 4 * may_change, "inout"),
                            ("", 1.5 * may_change, "out"), ("", may_change, "")])
        dummy = Entity(self.new_name("d"), of, (DEFERRED,) * place.rank, intent=intent,
                       optional=dice.chance(0.08, "optional"))
        self.shapes[dummy.name] = place.shape
        if of == TEXT or place.holder and dice.chance(0.35, "holder") or not place.data:
            if intent == "value" or intent == "out" and place.holder == "pointer":
                intent = "in"
            require(place.holder and (place.movable or intent == "in"), "not its own")
            dummy = replace(dummy, holder=place.holder, polymorphic=place.polymorphic,
                            intent=intent)
        elif intent == "value":
            dummy = replace(dummy, intent="in") if place.rank else dummy
        else:
            if place.is_record and dice.chance(0.4):
                dummy = replace(dummy, type=dice.choice(self.family.lineage[of]), polymorphic=True)
            dummy = replace(dummy, target=place.target and dice.chance(0.3, "target"))
        if place.rank and not dummy.holder and not dummy.target:
            form = dice.pick([("", 5, ""), ("", 3, "explicit"), ("", 1, "contiguous"),
                              ("", 1, "lower")])
            if form == "explicit":
                dummy = replace(dummy, bounds=bounds_for(dice, place.shape, dice.chance(0.5)))
            if form == "lower":
                dummy = replace(dummy, bounds=(Triplet(spelled(dice, 0)),) * place.rank)
            dummy = replace(dummy, contiguous=form == "contiguous")
        if pure:
            is_tame = self.family.is_tame(of) and not dummy.polymorphic
            require(dummy.holder != "pointer" and (is_tame or dummy.intent == "in"), "not pure")
            dummy = replace(dummy, intent=dummy.intent or "inout")
        return dummy

    def any_dummies(self, scope: Scope, is_function: bool, pure: bool) -> list[Entity]:
        dice, dummies = self.dice, list[Entity]()
        for _ in range(dice.choice([1, 2, 2, 2, 3])):
            if not dummies or dice.chance(0.4):
                types = self.any_types()
                shape = () if dice.chance(0.4, "element") or types == (TEXT,) else None
                place = (self.find(scope, types, bool) if dice.chance(0.3, "holder")
                         else self.variable(scope, types, shape))
            dummies.append(self.dummy_like(place, is_function, pure))
        require(is_function or any(dummy.intent not in ("in", "value") for dummy in dummies)
                or dice.chance(0.3), "too often no effect")
        return dummies

    def argument(self, scope: Scope, dummy: Entity, shape: Shape) -> Expr:
        dice, reads_only = self.dice, dummy.intent in ("in", "value")
        if dummy.name in self.levels:
            return spelled(dice, dice.randint(1, 2))
        if dummy.holder:
            return self.find(scope, [dummy.type], lambda p: (
                (p.holder, p.polymorphic, p.rank) == (dummy.holder, dummy.polymorphic,
                                                      len(dummy.bounds))
                and (p.movable or reads_only) and (reads_only or self.is_allowed(scope, p))
                and not (scope.pure and p.holder == "pointer"))).expr
        types = self.family.extensions[dummy.type] if dummy.polymorphic else [dummy.type]
        if reads_only and not dummy.target and dice.chance(0.25):
            return self.value(scope, dice.choice(types), shape, 1)
        if dummy.optional and dice.chance(0.3):
            # One that is absent, or not allocated, is passed on as absent.
            return self.find(scope, types, lambda p: p.rank == len(shape) and (
                p.definable or reads_only) and (p.target or not dummy.target)).expr
        any_extent = len(shape) == 1 and not dummy.has_explicit_shape and dice.chance(0.3)
        place = self.variable(scope, types, None if any_extent else shape, lambda p: (
            (p.definable or reads_only) and (p.target or not dummy.target)))
        require(place.rank == len(shape), "ranks differ")
        return place.expr

    def call_of(self, scope: Scope, procedure: Procedure, shape: Shape = (),
                is_first: bool = False) -> Call:
        """`shape` is that of an elemental reference."""
        dice = self.dice
        arguments = [Keyword(d.name, self.argument(scope, d, shape or self.shapes[d.name]))
                     for d in procedure.dummies if is_first or not d.optional or dice.chance(0.5)]
        through = ""
        is_passable = not procedure.internal and procedure.purity != "elemental"
        if is_passable and dice.chance(0.1, "indirect"):
            # Forwarding the arguments and the result would finalize them once more.
            forwarding = [] if self.family.has_finalizers else ["argument"]
            through = dice.choice(["pointer", "binding", *forwarding])
        return Call(procedure.name, tuple(arguments), through)

    def new_procedure(self, scope: Scope, result: Entity | None = None,
                      elemental: bool = False) -> Call:
        """Defines one for the arguments of its first call, and returns that call."""
        dice = self.dice
        require(len(self.finished) + self.unfinished < MOST_PROCEDURES and self.unfinished < 2,
                "too many procedures")
        can_be_pure = not result or self.family.is_tame(result.type) and not result.polymorphic
        must_be_pure = elemental or scope.pure or scope.quiet and not result
        require(can_be_pure or not must_be_pure, "not pure")
        purity = "pure" * (must_be_pure or can_be_pure and dice.chance(0.3 if result else 0.1))
        dummies = self.any_dummies(scope, bool(result), bool(purity))
        if elemental:
            purity = "elemental"
            dummies = [replace(d, bounds=(), holder="", optional=False, contiguous=False)
                       for d in dummies if d.type != TEXT]
            self.shapes |= {dummy.name: () for dummy in dummies}
            require(dummies, "no arguments")
        elif dice.chance(0.06, "recursion"):
            dummies.append(Entity(self.new_name("n"), INTEGER, intent=dice.choice(["in", "value"])))
            self.levels.add(dummies[-1].name)
            self.shapes[dummies[-1].name] = ()
        procedure = Procedure(self.new_name("p"), tuple(dummies), result, purity,
                              scope.sees_host and dice.chance(0.15, "internal"),
                              tuple(self.new_variables(dice.randint(0, 2), pure=bool(purity))))
        call = self.call_of(scope, procedure, is_first=True)
        self.unfinished += 1
        try:
            with self.trial():
                procedure = self.with_body(procedure, scope, call)
        finally:
            self.unfinished -= 1
        self.machine.procedures[procedure.name] = procedure
        self.finished.append(procedure)
        return call

    def scope_of(self, procedure: Procedure, caller: Scope, call: Call) -> Scope:
        machine, quiet = self.machine, bool(procedure.purity or procedure.result)
        frame = machine.enter(procedure, machine.actuals(call, caller.names, procedure))
        outer = machine.host.names if procedure.internal else machine.module
        roots = [Root(ref.entity, not quiet) for ref in outer.values()]
        for dummy in procedure.dummies:
            roots += [Root(dummy, dummy.intent != "in" and dummy.name not in self.levels
                           and not (procedure.result and procedure.purity))] * max(len(outer), 3)
            if isinstance(array := frame.names[dummy.name].object, Array):
                self.shapes[dummy.name] = array.shape
        roots += [Root(variable, True, True) for variable in procedure.variables] * 2
        roots += [Root(procedure.result, True)] * 3 if procedure.result else []
        return Scope(frame.names, roots, (), bool(procedure.purity), quiet, procedure.internal,
                     caller.threaded, depth=1)

    def with_body(self, procedure: Procedure, caller: Scope, call: Call) -> Procedure:
        dice, scope = self.dice, self.scope_of(procedure, caller, call)
        setups, body = self.set_up(scope, procedure.variables), Body()
        optional = {dummy.name for dummy in procedure.dummies if dummy.optional}

        def guarded(statements: Body) -> Body:
            for name in sorted(optional & names_in(statements)) if dice.chance(0.9) else ():
                statements = (If(Intrinsic("present", (Name(name),)), statements),)
            return statements

        for dummy in procedure.dummies:
            if dummy.intent == "out" and not (dummy.is_record and dice.chance(0.5)):
                body += guarded(self.definition(scope, dummy))
        if procedure.result:
            definition = self.definition(scope, procedure.result)
            require(definition, "no result")
            body += definition
        if not body and dice.chance(0.6, "brief"):
            body = guarded(self.attempt(scope, lambda _: self.update(scope, procedure.dummies), 3))
        steps = ["any"] * (int(not body) if dice.chance(0.35, "brief") else dice.randint(1, 2))
        if procedure.dummies[-1].name in self.levels:
            steps.insert(dice.randint(0, len(steps)), "recursion")
        for step in steps:
            so_far = replace(procedure, body=with_setups(setups, body))
            body += guarded(self.attempt(scope, self.any_statement) if step == "any" else
                            self.attempt(scope, lambda _: self.recursion(scope, so_far, setups)))
        require(names_in(body) & {dummy.name for dummy in procedure.dummies}, "no use of a dummy")
        return replace(procedure, body=with_setups(setups, body))

    def update(self, scope: Scope, dummies: Sequence[Entity]) -> Body:
        """Changes one dummy argument by what the others hold."""
        roots = [root for root in scope.roots if root.entity in dummies]
        inner = replace(scope, roots=roots, recent=[])
        body = self.assignment(inner, (*NUMERIC, TEXT, *self.family.types))
        require(len(names_in(body) & {dummy.name for dummy in dummies}) >= len(dummies[:2]), "idle")
        return body

    def definition(self, scope: Scope, entity: Entity) -> Body:
        def assignment(_: Scope) -> Body:
            of = self.any_extension(entity.type, entity.polymorphic)
            return (Assign(Name(entity.name), self.value(scope, of, self.shapes[entity.name])),)

        is_assignable = entity.holder or not entity.polymorphic
        fits = len(self.shapes[entity.name]) == len(entity.bounds)
        shape = self.shapes[entity.name]
        if (shape and 0 not in shape and fits and not entity.intent and not entity.polymorphic
                and self.dice.chance(0.3, "pieces")):
            return self.definition_by_pieces(scope, entity, shape)
        return self.attempt(scope, assignment) if is_assignable and fits else ()

    def recursion(self, scope: Scope, so_far: Procedure,
                  setups: Sequence[tuple[str, Body]]) -> Body:
        level = Name(so_far.dummies[-1].name)
        call = self.call_of(scope, so_far)
        call = replace(call, arguments=(*call.arguments[:-1],
                                        Keyword(level.name, Binary("-", level, Literal(1)))))
        action: Body = (call,)
        if so_far.result:
            result = Name(so_far.result.name)
            adds = so_far.result.type in NUMERIC
            action = (Assign(result, Binary("+", call, result) if adds else call),)
        body = (If(Binary(">", level, Literal(0)), action),)
        unset = [(name, setup) for name, setup in setups if name not in names_in(so_far.body)]
        self.machine.procedures[so_far.name] = replace(
            so_far, body=so_far.body + with_setups(unset, body))
        return body

    def callable_from(self, scope: Scope, is_function: bool) -> list[Procedure]:
        must_be_pure = scope.pure or scope.quiet and not is_function
        return [p for p in self.finished if bool(p.result) == is_function
                and (p.purity or not must_be_pure) and (scope.sees_host or not p.internal)]

    def call(self, scope: Scope) -> Body:
        return (self.subroutine_call(scope),)

    def subroutine_call(self, scope: Scope) -> Call:
        known = self.callable_from(scope, False)
        if known and self.dice.chance(0.6):
            return self.call_of(scope, self.dice.choice(known))
        return self.new_procedure(scope)

    def burst_of_calls(self, scope: Scope) -> Body:
        """Calls of one procedure in a row, in which a few arguments take turns in its roles."""
        dice, first = self.dice, self.subroutine_call(scope)
        procedure = self.machine.procedures[first.name]
        kinds = {d.name: (d.type, d.holder, d.polymorphic, d.target, self.shapes[d.name])
                 for d in procedure.dummies if d.name not in self.levels}
        cast = [(kinds[d.name], self.argument(scope, replace(d, intent="inout", optional=False),
                                              self.shapes[d.name]))
                for d in procedure.dummies if d.name in kinds]
        cast += [(kind, respelled(dice, argument)) for kind, argument in cast]

        def next_call(_: Scope) -> Body:
            arguments = [Keyword(a.name, dice.choice([x for of, x in cast if of == kinds[a.name]]))
                         if a.name in kinds and dice.chance(0.9) else a for a in first.arguments]
            return (replace(first, arguments=tuple(arguments)),)

        with self.trial():
            self.machine.run((first,), scope.names)
            return (first, *(call for _ in range(dice.randint(2, 5))
                             for call in self.attempt(scope, next_call, 3)))

    def function_reference(self, scope: Scope, of: str, shape: Shape, size: int) -> Expr:
        dice = self.dice
        known = [p for p in self.callable_from(scope, True) if p.result and p.result.type == of
                 and (self.shapes[p.result.name] == shape or p.purity == "elemental")]
        if known and dice.chance(0.7):
            function = dice.choice(known)
            return self.call_of(scope, function, shape if function.purity == "elemental" else ())
        result = Entity(self.new_name("r"), of)
        if shape and self.family.is_tame(of) and of != TEXT and dice.chance(0.35):
            self.shapes[result.name] = ()
            name = self.new_procedure(scope, result, elemental=True).name
            return self.call_of(scope, self.machine.procedures[name], shape)
        self.shapes[result.name] = shape
        if of == TEXT or dice.chance(0.5 if shape or result.is_record else 0.05):
            result = replace(result, holder="allocatable", bounds=(DEFERRED,) * len(shape),
                             polymorphic=result.is_record and dice.chance(0.2, "polymorphic"))
        else:
            result = replace(result, bounds=bounds_for(dice, shape, dice.chance(0.5)))
        return self.new_procedure(scope, result)
