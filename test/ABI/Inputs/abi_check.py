"""Check a Fortran compiler's calling conventions against the target's C compiler.

Each random signature is implemented once in Fortran and once in C, and each
side calls the other, directly and through a procedure pointer. The receiver
of a value reports it field by field. Reports are passed by reference, so they
do not depend on the rules under test, and no Fortran runtime is linked.
"""

from __future__ import annotations

import argparse
import os
import platform
import random
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from signatures import parse_signature, random_signature
from sources import Case, c_source, fortran_source

BATCH = 25
TIMEOUT_S = 300
MODES = ("C->Fortran", "C->Fortran by pointer", "Fortran->C", "Fortran->C by pointer")
QEMU_ARCH = {"i686": "i386", "powerpc64le": "ppc64le", "powerpc64": "ppc64", "powerpc": "ppc"}


@dataclass(frozen=True)
class Tools:
    fc: list[str]
    cc: list[str]
    emulator: list[str]


class StepFailed(Exception):
    """A command failed; the message is its first diagnostic."""


def execute(step: str, command: Sequence[str], cwd: Path) -> str:
    env = os.environ | {"TMPDIR": str(cwd), "LC_ALL": "C", "LLVM_DISABLE_SYMBOLIZATION": "1"}
    try:
        done = subprocess.run(command, cwd=cwd, env=env, timeout=TIMEOUT_S,
                              capture_output=True, text=True, errors="replace")
    except subprocess.TimeoutExpired:
        raise StepFailed(f"{step}: timed out") from None
    if done.returncode != 0:
        found = re.search(r"(?i)(not yet implemented|undefined reference).*", done.stderr)
        found = found or re.search(r"(?i)error.*", done.stderr)
        raise StepFailed(f"{step}: {found[0] if found else f'exit status {done.returncode}'}")
    return done.stdout


def find_tools(fc: str, cc: str | None, target: str) -> Tools:
    arch = target.split("-")[0]
    native = arch == platform.machine()
    cc = cc or ("gcc" if native else f"{target}-gcc")
    emulator = [] if native else [f"qemu-{QEMU_ARCH.get(arch, arch)}"]
    tools = Tools(shlex.split(fc), shlex.split(cc), emulator)
    for command in filter(None, (tools.fc, tools.cc, tools.emulator)):
        if not (path := shutil.which(command[0])):
            raise StepFailed(f"{command[0]}: not found")
        command[0] = os.path.abspath(path)
    for command in (tools.fc, tools.cc):  # A GNU compiler has one fixed target.
        if "Free Software Foundation" not in execute(command[0], [*command, "--version"], Path()):
            command.append(f"--target={target}")
    return tools


def verdict(case: Case, lines: Sequence[str]) -> str | None:
    """Compare what was reported in each mode with what was sent."""
    problems: dict[str, str] = {}
    for mode, line in zip(MODES, lines):
        *seen, status = line.split()
        wrong = [f"{label} is {got}, expected {want}"
                 for (label, want), got in zip(case.expected, seen) if got != want]
        if status != "0":
            problems[mode] = f"crashed (wait status {status})"
        elif wrong or len(seen) != len(case.expected):
            problems[mode] = wrong[0] if wrong else "wrong number of values"
    return f"run [{', '.join(problems)}]: {next(iter(problems.values()))}" if problems else None


def check(cases: Sequence[Case], tools: Tools, root: Path) -> Iterator[tuple[Case, str | None]]:
    """Yield each case with its failure, if any. A batch that does not build is split."""
    cwd = root / f"{cases[0].number}-{cases[-1].number}"
    cwd.mkdir(parents=True, exist_ok=True)
    (cwd / "f.f90").write_text(fortran_source(cases))
    (cwd / "c.c").write_text(c_source(cases))
    try:
        execute("compile", [*tools.fc, "-O2", "-c", "f.f90", "-o", "f.o"], cwd)
        execute("link", [*tools.cc, "-O2", "-static", "c.c", "f.o", "-o", "test"], cwd)
        lines = execute("run", [*tools.emulator, "./test"], cwd).splitlines()
        if len(lines) != len(MODES) * len(cases):
            raise StepFailed("run: unexpected output")
    except StepFailed as failure:
        if len(cases) == 1:
            yield cases[0], str(failure)
        else:
            size = max(1, len(cases) // 5)
            for i in range(0, len(cases), size):
                yield from check(cases[i:i + size], tools, root)
        return
    for i, case in enumerate(cases):
        yield case, verdict(case, lines[i * len(MODES):(i + 1) * len(MODES)])


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fc", required=True, help="Fortran compiler, with any options")
    parser.add_argument("--target", required=True, help="GNU triple, such as aarch64-linux-gnu")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=0, help="number of random signatures")
    parser.add_argument("--signature", type=parse_signature, action="append", default=[],
                        help="a BIND(C) signature, such as '{c8} f(i4, {r4[2]})'")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave sources and programs here")
    parser.add_argument("--cc", help="C compiler (default: the target's gcc)")
    options = parser.parse_args()
    if options.count < 1 and not options.signature:
        parser.error("give --count or --signature")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        tools = find_tools(options.fc, options.cc, options.target)
        macros = execute("C compiler", [*tools.cc, "-dM", "-E", "-xc", os.devnull], Path())
    except StepFailed as failure:
        parser.error(str(failure))

    rng = random.Random(options.seed)
    has_int128 = "__SIZEOF_INT128__" in macros
    drawn = [random_signature(rng, has_int128) for _ in range(options.count)]
    cases = [Case(n, sig) for n, sig in enumerate(drawn + options.signature)]
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        root = (options.keep or Path(scratch)).resolve()
        for start in range(0, len(cases), BATCH):
            for case, problem in check(cases[start:start + BATCH], tools, root):
                if problem:
                    failed += 1
                    print(f"FAIL {case.number}: {case.sig}\n  {problem}", flush=True)
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
