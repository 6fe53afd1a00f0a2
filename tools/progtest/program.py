"""Wraps a case in a module, and cases in a program."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..fuzzing.text import FILE_BREAK, indent, join_lines
from .family import family_of
from .helpers import family_module
from .reference import run_case
from .syntax import body_lines, declaration, initializer
from .tree import Call, Case, Entity, Loop, Parallel, Procedure, walk

HARNESS = Path(__file__).with_name("harness.f90")
ALLOCATOR = Path(__file__).with_name("allocator.c")


def subprogram(procedure: Procedure, declarations: list[str], body: list[str], is_recursive: bool,
               first_dummies: Sequence[str] = (), inner: Sequence[str] = ()) -> list[str]:
    result = procedure.result
    kind = "function" if result else "subroutine"
    dummies = ", ".join([*first_dummies, *(dummy.name for dummy in procedure.dummies)])
    head = [procedure.purity, "recursive" * is_recursive, kind, f"{procedure.name}({dummies})",
            f"result({result.name})" if result else ""]
    own = map(declaration, procedure.dummies + ((result,) if result else ()))
    return [" ".join(filter(None, head)), *indent([*own, *declarations, *body]),
            *(["contains", *indent(inner)] if inner else []), f"end {kind}"]


def procedure_lines(procedure: Procedure, inner: Sequence[str] = ()) -> list[str]:
    nodes = list(walk(procedure.body))
    indices = sorted({node.index for node in nodes if isinstance(node, Loop)})
    declarations = list(map(declaration, procedure.variables))
    declarations += [f"integer :: {', '.join(indices)}"] if indices else []
    is_recursive = any(isinstance(node, Call) and node.name == procedure.name for node in nodes)
    return subprogram(procedure, declarations, body_lines(procedure.body), is_recursive, (), inner)


def forwarder(procedure: Procedure) -> list[str]:
    """Takes a procedure as an argument, and calls it."""
    call = f"given({', '.join(dummy.name for dummy in procedure.dummies)})"
    line = f"{procedure.result.name} = {call}" if procedure.result else f"call {call}"
    return subprogram(replace(procedure, name=f"via_{procedure.name}"),
                      [f"procedure({procedure.name}) :: given"], [line], True, ["given"])


def module_variable(variable: Entity) -> list[str]:
    common = [f"common /block_{variable.name}/ {variable.name}"] if variable.in_common else []
    return [declaration(variable, is_static=True), *common]


def reset(variable: Entity) -> list[str]:
    """Leaves a module variable as the next run expects it."""
    name = variable.name
    if variable.holder == "pointer":
        return [f"nullify ({name})"]
    if variable.holder:
        return [f"if (allocated({name})) deallocate ({name})"]
    if variable.is_record:
        return ["block", f"  type({variable.type}) :: fresh", f"  {name} = fresh", "end block"]
    return [] if variable.initial is None else [f"{name} = {initializer(variable)}"]


@dataclass(frozen=True)
class Program:
    case: Case

    @property
    def name(self) -> str:
        return self.case.name

    @cached_property
    def tape(self) -> list[int]:
        """Whether it frees all that it allocates, and then what it must observe."""
        machine = run_case(self.case)
        return [int(machine.live_targets == 0), *machine.tape]

    def renamed_as(self, other: Program) -> Program:
        return Program(replace(self.case, name=other.name))

    def needed_flags(self) -> list[str]:
        nodes = walk((self.case.main, self.case.procedures))
        uses_openmp = any(isinstance(n, Parallel) and n.form != "concurrent" for n in nodes)
        return ["-fopenmp"] if uses_openmp else []

    @cached_property
    def parts(self) -> tuple[list[str], list[str]]:
        """The lines of the module with its variables and procedures, and of that module's user."""
        case = self.case
        declarations = [line for variable in case.variables for line in module_variable(variable)]
        procedures = [line for p in case.procedures if not p.internal
                      for line in procedure_lines(p)]
        calls = {(node.name, node.through) for node in walk((case.main, case.procedures))
                 if isinstance(node, Call)}
        for procedure in case.procedures:
            name = procedure.name
            if (name, "pointer") in calls:
                declarations.append(f"procedure({name}), pointer :: to_{name} => {name}")
            if (name, "binding") in calls:
                declarations += [f"type :: holder_{name}", "contains",
                                 f"  procedure, nopass :: go => {name}", "end type",
                                 f"class(holder_{name}), allocatable :: holds_{name}"]
            if (name, "argument") in calls:
                procedures += forwarder(procedure)
        holders = [f"holds_{name}" for name, through in sorted(calls) if through == "binding"]
        internal = [line for p in case.procedures if p.internal for line in procedure_lines(p)]
        main = procedure_lines(case.main, internal)
        run = [*(f"allocate ({holder})" for holder in holders), f"call {case.main.name}()",
               *(line for variable in case.variables for line in reset(variable)),
               *(f"deallocate ({holder})" for holder in holders)]
        return ([*indent(declarations), "contains", *indent(procedures)],
                indent([*main, "subroutine run()", *indent(run), "end subroutine"]))

    def statements(self) -> list[str]:
        return [*self.parts[0], *self.parts[1]]

    def library(self, types: str) -> list[str]:
        return [f"module {self.name}_library", f"  use {types}", "  implicit none", *self.parts[0],
                "end module", ""]

    def module(self) -> list[str]:
        return [f"module {self.name}", f"  use {self.name}_library", "  implicit none", "contains",
                *self.parts[1], "end module", ""]

    def stand_alone(self, comment: str) -> str:
        lines = [*family_module(family_of(self.case.types), "types"), *self.library("types"),
                 FILE_BREAK, *self.module(), "program main", f"  use {self.name}",
                 f"  call start(run, {self.tape})", "end program"]
        header = "".join(f"! {line}\n" for line in comment.splitlines())
        return f"{header}\n{HARNESS.read_text()}\n{join_lines(lines)}"


def batch_source(programs: Sequence[Program]) -> str:
    """The main program reads a program's number, its tape's length, and its tape."""
    families = list(dict.fromkeys(program.case.types for program in programs))
    lines = [line for i, types in enumerate(families)
             for line in family_module(family_of(types), f"types_{i}")]
    for program in programs:
        lines += program.library(f"types_{families.index(program.case.types)}")
    lines += [FILE_BREAK, *(line for program in programs for line in program.module())]
    return join_lines([
        *lines, "program main", "use harness",
        *(f"use {p.name}, only: run_{i} => run" for i, p in enumerate(programs)),
        "integer :: number, length", "integer, allocatable :: tape(:)", "read *, number, length",
        "allocate (tape(length))", "read *, tape",
        *(f"if (number == {i}) call start(run_{i}, tape)" for i in range(len(programs))),
        "end program"])


def batch_input(number: int, program: Program) -> str:
    return "".join(f"{item}\n" for item in (number, len(program.tape), *program.tape))
