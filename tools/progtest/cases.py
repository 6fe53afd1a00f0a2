"""Generates the program that a feature and a seed give."""

from __future__ import annotations

from dataclasses import replace

from ..fuzzing.conformance import Invalid
from ..fuzzing.dice import Dice
from .constructs import with_setups
from .declarations import any_variable, generate_types
from .family import family_of
from .features import CASES_A_FAMILY, FEATURES
from .places import Place, Root, Scope
from .procedures import Procedures
from .program import Program
from .reference import FINALIZATIONS, Machine
from .tree import (NUMERIC, TEXT, Body, Case, Deallocate, Intrinsic, Literal, Procedure, RecordType,
                   See, names_in, pruned, walk)

# Compiling takes most of the time, in proportion to this.
ENOUGH_NODES = 110


def last_look(make: Procedures, scope: Scope, place: Place) -> Body:
    """Observes whatever of a variable is defined."""
    looks = [place.expr] if place.data else [make.status(place)] if place.holder else []
    if place.data and place.holder and place.rank and make.dice.chance(0.5):
        looks.append(Intrinsic("lbound", (place.expr, Literal(1))))
    return tuple(s for look in looks for s in make.attempt(scope, lambda _: (See(look),), 1))


def try_case(dice: Dice, name: str, types: tuple[RecordType, ...]) -> Case:
    family, number = family_of(types), types[0].components[-1].type
    number = number if number in NUMERIC else dice.choice(NUMERIC)
    usual = [("", 3, number), ("", 0.5, dice.choice(NUMERIC)), ("string", 0.15, TEXT),
             ("record", 1.5, dice.choice([*types, *types[1:]]).name),
             ("record", 0.5, dice.choice(types).name)]
    shared = [any_variable(dice, f"g{i}", dice.pick(usual), in_module=True)
              for i in range(6) if dice.chance(0.25, "global")]
    machine = Machine(family, shared)
    make = Procedures(dice, machine)
    make.usual_types = usual
    local = make.new_variables(max(6 - len(shared), 2))
    machine.declare(machine.host, local)
    roots = [Root(v, True) for v in shared] + [Root(v, True, True) for v in local]
    scope = Scope(machine.host.names, roots, sees_host=True)
    setups, body = make.set_up(scope, shared + local), Body()
    counts: Body = (See(FINALIZATIONS),) if family.has_finalizers else ()
    for _ in range(dice.randint(3, 6)):
        if sum(1 for _ in walk((body, tuple(make.finished)))) > ENOUGH_NODES:
            break
        body += make.statements(scope, 1) + counts
    case = Case(name, types, tuple(shared), tuple(make.finished), Procedure("work", body=body))
    used = names_in((body, pruned(case).procedures))
    used = names_in(with_setups(setups, body, used)) | used
    places = [make.root_place(scope, root) for root in roots if root.entity.name in used]
    for place in places:
        body += last_look(make, scope, place)
    for place in places:
        if place.holder == "pointer":
            body += make.attempt(scope, lambda _: (Deallocate(place.expr),), 1)
    main = Procedure("work", variables=tuple(local), body=with_setups(setups, body, used))
    return pruned(replace(case, main=main))


def generate(feature: str, seed: int) -> list[Program]:
    dice = Dice(f"{feature} {seed}")
    dice.emphasis = FEATURES[feature]
    types = generate_types(feature, (seed - 1) // CASES_A_FAMILY)
    while True:
        try:
            program = Program(try_case(dice, f"{feature}_{seed}", types))
            if program.tape[1:]:
                return [program]
        except Invalid:
            continue
