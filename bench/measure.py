"""Builds and times kernels. A kernel prints `checksum X` and `seconds T`."""

from __future__ import annotations

import math
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CHECKSUM_TOLERANCE = 1e-9
# Noise matters little to a run this long, so it is not repeated.
ONE_RUN_ABOVE_S = 1.0
TIMEOUT_S = 300


class KernelError(Exception):
    """A kernel does not build or does not run."""


@dataclass(frozen=True)
class Compiler:
    name: str
    command: tuple[str, ...]

    def with_options(self, *options: str) -> Compiler:
        return Compiler(" ".join([self.name, *options]), self.command + options)


@dataclass(frozen=True)
class Timing:
    checksum: float
    seconds: float


@dataclass(frozen=True)
class Row:
    """For each compiler, its time over that of the loops, and whether its checksum is theirs."""

    kernel: str
    hand_s: float
    ratios: list[float]
    right: list[bool]


def build(compiler: Compiler, source: Path, folder: Path) -> Path:
    folder.mkdir()
    if subprocess.call([*compiler.command, source.resolve(), "-o", "kernel"], cwd=folder):
        raise KernelError(f"{compiler.name} does not build {source}")
    return folder / "kernel"


def run(program: Path, description: str) -> Timing:
    try:
        match subprocess.check_output([program], text=True, timeout=TIMEOUT_S).split():
            case ["checksum", checksum, "seconds", seconds] if float(seconds) > 0:
                return Timing(float(checksum), float(seconds))
    except (subprocess.SubprocessError, ValueError) as error:
        raise KernelError(f"{description} fails: {error}") from error
    raise KernelError(f"{description} does not print `checksum X` and a positive `seconds T`")


def measure(source: Path, compilers: Sequence[Compiler], for_loops: Sequence[Compiler],
            runs: int, tolerance: float = CHECKSUM_TOLERANCE) -> Row:
    """Runs take turns, so that a slow spell of the machine falls on all of them alike."""
    builds = [*compilers, *(compiler.with_options("-DHAND") for compiler in for_loops)]
    least: dict[int, Timing] = {}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        programs = list(pool.map(lambda i: build(builds[i], source, Path(folder, str(i))),
                                 range(len(builds))))
        for _ in range(runs):
            for i, program in enumerate(programs):
                if i not in least or least[i].seconds < ONE_RUN_ABOVE_S:
                    timing = run(program, f"{source.stem} from {builds[i].name}")
                    least[i] = min(timing, least.get(i, timing), key=lambda t: t.seconds)
    timings = list(least.values())
    judged, hand = timings[:len(compilers)], min(timings[len(compilers):], key=lambda t: t.seconds)
    return Row(source.stem, hand.seconds, [timing.seconds / hand.seconds for timing in judged],
               [math.isclose(timing.checksum, hand.checksum, rel_tol=tolerance)
                for timing in judged])
