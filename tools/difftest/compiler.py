"""Builds batches of programs with the compiler under test, and runs each in its own process."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .program import SUPPORT, Program, batch_input, batch_source

COMPILE_TIMEOUT_S = 600
RUN_TIMEOUT_S = 30
# glibc then overwrites freed memory, so that reading it gives a wrong answer.
ENVIRONMENT = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}


@dataclass(frozen=True)
class Failure:
    program: Program
    flags: str
    kind: str
    output: str


def execute(command: Sequence[str | Path], folder: Path | str, timeout_s: int,
            standard_input: str = "", environment: dict[str, str] | None = None) -> tuple[int, str]:
    try:
        done = subprocess.run(command, cwd=folder, env=environment, input=standard_input, text=True,
                              errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              timeout=timeout_s)
    except subprocess.TimeoutExpired:
        return 124, f"no end after {timeout_s} s"
    return done.returncode, done.stdout or f"status {done.returncode}"


def blamed(programs: Sequence[Program], source: str, output: str) -> Sequence[Program]:
    """The program that the first error points into, if any. That spares bisecting."""
    error = re.search(r'batch\.f90"?:(\d+):\d+\)?: error', output)
    if not error:
        return []
    number = source.splitlines()[:int(error[1]) - 1].count("end module")
    return programs[number:number + 1]


@dataclass(frozen=True)
class Compiler:
    command: list[str]
    # Holds the compiled support module, and a folder for each batch.
    folder: Path

    def build_support(self) -> None:
        subprocess.run([*self.command, "-O0", "-c", SUPPORT], cwd=self.folder, check=True)

    def failures(self, programs: Sequence[Program], flags: str) -> list[Failure]:
        source = batch_source(programs)
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            Path(folder, "batch.f90").write_text(source)
            command = [*self.command, *shlex.split(flags), "-I..", "batch.f90", "../support.o"]
            status, output = execute(command, folder, COMPILE_TIMEOUT_S)
            if status == 0:
                runs = (self.run(folder, i, program, flags) for i, program in enumerate(programs))
                return [failure for failure in runs if failure]
        if len(programs) == 1:
            rejected = status == 1 and "error" in output.lower() and "Stack dump" not in output
            kind = "rejected" if rejected else "compiler crash"
            return [Failure(programs[0], flags, kind, output)]
        suspects = blamed(programs, source, output) or programs[:len(programs) // 2]
        others = [program for program in programs if program not in suspects]
        return (self.failures(suspects, flags) + self.failures(others, flags)
                or [Failure(programs[0], flags, "only its whole batch fails to build", output)])

    @staticmethod
    def run(folder: str, number: int, program: Program, flags: str) -> Failure | None:
        status, output = execute(["./a.out"], folder, RUN_TIMEOUT_S, batch_input(number, program),
                                 os.environ | ENVIRONMENT)
        if status == 0 and "ok" in output.split():
            return None
        return Failure(program, flags, "wrong result" if "wrong:" in output else "crash", output)
