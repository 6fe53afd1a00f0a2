"""The main programs around modules that take their data from the tape of `support.f90`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from ..fuzzing.text import join_lines

SUPPORT = Path(__file__).with_name("support.f90")


class Taped(Protocol):
    @property
    def name(self) -> str: ...

    def tape(self) -> str: ...

    def module(self) -> list[str]:
        """It has a subroutine whose name is `run_` and its own."""


def stand_alone(program: Taped, comment: str) -> str:
    """A whole program that checks itself, and prints `ok`."""
    tape, width = program.tape(), 80
    main = ["program main", f"  use {program.name}", "  tape = ''",
            *(f"  call add('{tape[i:i + width]}')" for i in range(0, len(tape), width)),
            f"  call start(run_{program.name})", "contains", "  subroutine add(items)",
            "    character(*) :: items", "    tape = tape//items", "  end subroutine",
            "end program"]
    header = "".join(f"! {line}\n" for line in comment.splitlines())
    return f"{header}\n{SUPPORT.read_text()}\n{join_lines(program.module() + main)}"


def batch_source(programs: Sequence[Taped]) -> str:
    """The main program reads a program's number, its tape's length, and its tape."""
    main = ["program main", "use support",
            *(f"use {p.name}, only: run_{p.name}" for p in programs),
            "integer :: number, length", "read *, number, length",
            "allocate (character(length) :: tape)", "read '(a)', tape",
            *(f"if (number == {i}) call start(run_{p.name})" for i, p in enumerate(programs)),
            "end program"]
    return join_lines([line for program in programs for line in program.module()] + main)


def batch_input(number: int, program: Taped) -> str:
    tape = program.tape()
    return f"{number} {len(tape)}\n{tape}\n"
