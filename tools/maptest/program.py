"""Puts types, variables and statements together as a program that checks itself."""

from __future__ import annotations

import contextlib
from random import Random

from .shapes import Entity, Variable, make_entity, make_types, make_variable
from .steps import MODULUS, Generator, Invalid, Jump

SUPPORT = f"""\
module support
  implicit none
  logical :: failed = .false.
contains
  subroutine mix(a, b)
    integer, intent(inout) :: a
    integer, intent(in) :: b
    a = modulo(3*a + b, {MODULUS})
  end subroutine
  subroutine move(a)
    integer, allocatable :: a(:), b(:)
    allocate (b, source=a)
    call move_alloc(b, a)
  end subroutine
  integer function opaque(n)
    integer, intent(in) :: n
    opaque = n + command_argument_count()
  end function
  subroutine fill(a, n, values)
    integer :: n, a(n), values(n)
    a = values
  end subroutine
  subroutine holds(what, good)
    character(*) :: what
    logical :: good
    if (.not. good) print '(2a)', 'wrong: ', what
    failed = failed .or. .not. good
  end subroutine
  ! -1 stands for any value.
  subroutine expect(what, a, n, values)
    character(*) :: what
    integer :: n, a(n), values(n)
    call holds(what, all(a == values .or. values == -1))
  end subroutine
end module"""


def set_up(variable: Variable) -> list[str]:
    lines = [f"allocate ({allocation})" for allocation in variable.allocations]
    for leaf in variable.whole.leaves:
        values = [cell.host for cell in leaf.cells]
        lines.append(f"call fill({leaf.designator}, {len(values)}, {values})"
                     if leaf.entity.bounds else f"{leaf.designator} = {values[0]}")
    return lines + [f"{pointer} => v0" for pointer in variable.pointers]


def check(seed: int, variable: Variable) -> list[str]:
    lines = []
    for leaf in variable.whole.leaves:
        values = [-1 if cell.host is None else cell.host for cell in leaf.cells]
        array = leaf.designator if leaf.entity.bounds else f"[{leaf.designator}]"
        lines.append(f"call expect('{seed} {leaf.designator}', {array}, {len(values)}, {values})")
    lines += [f"call holds('{seed} {path}', .not. allocated({path}))"
              for path in variable.unallocated]
    return lines + [f"call holds('{seed} {path}', associated({path}, v0))"
                    for path in variable.pointers]


def attempt(seed: int, random: Random) -> list[str]:
    types = make_types(random)
    entities = [Entity("v0", None, ((1, 3),), random.random() < 0.5),
                make_entity(random, "v1", None, [1, 1, 2]),
                make_entity(random, "v2", types[-1], [0, 0, 1]),
                make_entity(random, "v3", random.choice(types), [0, 0, 1])]
    variables = [make_variable(random, entity) for entity in entities]
    if not all(0 < len(variable.whole.leaves) < 25 for variable in variables):
        raise Invalid
    start = [line for variable in variables for line in set_up(variable)]
    home = random.choice(["module", "local", "dummy"])
    generator = Generator(random, variables)
    steps = generator.block(0, ["exit steps" if home == "local" else "return"])
    with contextlib.suppress(Jump):
        steps.run()
    end = [line for variable in variables for line in check(seed, variable)]

    declarations = [entities[0].declare(", target"), *(entity.declare() for entity in entities[1:])]
    scalars = ["integer :: i, k0, k1", "integer, pointer :: alias(:)"]
    body = ["alias => v0", "steps: block", *steps.lines, "end block steps"]
    inner = ["contains", *generator.procedures, "end subroutine"]
    lines = [f"module case{seed}", "use support", "implicit none",
             *(line for type in types for line in type.declare()),
             *(declarations if home == "module" else []), "contains", "subroutine run()",
             *(declarations if home != "module" else [])]
    if home == "local":
        return [*lines, *scalars, *start, *body, *end, *inner, "end module"]
    work = "work(v0, v1, v2, v3)" if home == "dummy" else "work()"
    return [*lines, *start, f"call {work}", *end, "end subroutine", f"subroutine {work}",
            *(declarations if home == "dummy" else []), *scalars, *body, *inner, "end module"]


def make_case(seed: int) -> list[str]:
    random = Random(seed)
    while True:
        with contextlib.suppress(Invalid):
            return attempt(seed, random)


def make_program(seeds: range) -> str:
    return "\n".join([
        SUPPORT, *(line for seed in seeds for line in make_case(seed)), "program main",
        "use support", *(f"use case{seed}, only: run{seed} => run" for seed in seeds),
        *(f"call run{seed}()" for seed in seeds), "if (failed) error stop 1", "print '(a)', 'ok'",
        "end program\n"])
