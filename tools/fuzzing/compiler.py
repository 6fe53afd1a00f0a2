"""Builds batches of programs with the compiler under test, and runs each in its own process."""

from __future__ import annotations

import os
import re
import resource
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

from .tester import P, Tester
from .text import FILE_BREAK

C_COMPILER = ["cc", "-O2", "-fno-builtin"]
COMPILE_TIMEOUT_S = 600
RUN_TIMEOUT_S = 30
# A timeout ends only the driver. This ends a front end that loops, too.
CPU_LIMIT_S = 120
# glibc then overwrites freed memory, so that reading it gives a wrong answer.
ENVIRONMENT = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
# What the support code prints, and the kind of failure that it stands for.
DIAGNOSES = {"wrong:": "wrong result", "leak:": "leak", "heap:": "misuse of the heap",
             "finalized:": "wrong finalization"}


@dataclass(frozen=True)
class Failure(Generic[P]):
    program: P
    flags: str
    kind: str
    output: str

    @property
    def was_built(self) -> bool:
        return self.kind in ("crash", *DIAGNOSES.values())

    @property
    def signature(self) -> str:
        """The kind and the gist of the message, which failures with one cause tend to share."""
        if self.was_built and self.kind != "crash":
            return self.kind
        lines = self.output.splitlines()
        errors = (line for line in lines if re.search("(?i)error(?!s|: Semantic)|assert", line))
        gist = next(errors, lines[0])
        gist = re.sub(r"loc\(.*?\): |\S*\.f90[:\d]*|'.*?'|0x\w+|\d+", "", gist)
        return f"{self.kind}: {' '.join(gist.split())[:100]}"


def limit_cpu_time() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_LIMIT_S, CPU_LIMIT_S))


def execute(command: Sequence[str | Path], folder: Path | str, timeout_s: int,
            standard_input: str = "", environment: dict[str, str] | None = None) -> tuple[int, str]:
    try:
        done = subprocess.run(command, cwd=folder, env=environment, input=standard_input, text=True,
                              errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              timeout=timeout_s, preexec_fn=limit_cpu_time)
    except subprocess.TimeoutExpired:
        return 124, f"no end after {timeout_s} s"
    return done.returncode, done.stdout.strip() or f"status {done.returncode}"


def blamed(programs: Sequence[P], source: str, output: str) -> Sequence[P]:
    """The program that the first error points into, if any. That spares bisecting."""
    error = re.search(r'batch\.f90"?:(\d+):\d+\)?: error', output)
    before = source.splitlines()[:int(error[1])] if error else []
    modules = [line.split()[1].removesuffix("_library")
               for line in before if line.startswith("module ")]
    return [program for program in programs if program.name in modules[-1:]]


def write_batch(folder: Path, source: str, is_apart: bool) -> list[str]:
    """The names of its files, in order. A line of batch.f90 keeps its number in `source`."""
    end = max(source.find(FILE_BREAK), 0) if is_apart else 0
    texts = {"library.f90": source[:end]} if end else {}
    texts["batch.f90"] = "\n" * source.count("\n", 0, end) + source[end:]
    for name, text in texts.items():
        (folder / name).write_text(text)
    return list(texts)


@dataclass(frozen=True)
class Compiler(Generic[P]):
    tester: Tester[P]
    command: list[str]
    # Holds the compiled support files, and a folder for each batch.
    folder: Path

    def build_support(self) -> None:
        for file in self.tester.support:
            command = C_COMPILER if file.suffix == ".c" else [*self.command, "-O0"]
            subprocess.run([*command, "-c", file], cwd=self.folder, check=True)

    def failures(self, programs: Sequence[P], flags: str) -> list[Failure[P]]:
        source = self.tester.batch_source(programs)
        objects = [f"../{file.stem}.o" for file in self.tester.support]
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            files = write_batch(Path(folder), source, "-fimport-procedures" in flags)
            command = [*self.command, *shlex.split(flags), "-I..", *files, *objects]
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

    def run(self, folder: str, number: int, program: P, flags: str) -> Failure[P] | None:
        status, output = execute(["./a.out"], folder, RUN_TIMEOUT_S,
                                 self.tester.batch_input(number, program), os.environ | ENVIRONMENT)
        if status == 0 and "ok" in output.split():
            return None
        kind = next((kind for mark, kind in DIAGNOSES.items() if mark in output), "crash")
        return Failure(program, flags, kind, output)
