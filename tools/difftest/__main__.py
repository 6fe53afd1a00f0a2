"""Compare a Fortran compiler with a reference on generated array statements.

Each seed gives one case, which is built twice: with constant and with run-time bounds.
Failures are shrunk, and kept as programs that check themselves.
"""

from __future__ import annotations

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from .compiler import Compiler, Failure
from .features import FEATURES
from .program import Program
from .shrink import shrink
from .statements import generate_case

CASES_A_BATCH = 20
DEFAULT_FLAGS = ["-O2", "-O3 -march=native", "-O1", "-O2 -fspruce-array-plan=temporary",
                 "-O2 -fspruce-array-plan=window", "-O2 -fspruce-array-plan=guard", "-O0"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="difftest", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--fc", default="build/bin/spruce", help="the compiler (default: %(default)s)")
    add("--flags", action="append",
        help="as in --flags=-O2; batches take turns among several (default: -O0 to -O3, and "
             "each forced plan)")
    add("--seed", type=int, default=1, help="the first case's seed; the others count up from it")
    add("--count", type=int, default=200, help="the number of cases (default: %(default)s)")
    add("--jobs", type=int, default=os.cpu_count())
    add("--only", action="append", choices=list(FEATURES), metavar="FEATURE",
        help=f"what cases concentrate on; may be repeated: {', '.join(FEATURES)}")
    add("--keep", type=Path, default=Path("build/difftest"), metavar="DIR",
        help="where failing programs go (default: %(default)s)")
    add("--shrink", type=int, default=5, metavar="N",
        help="shrink only the first N failures (default: %(default)s)")
    arguments = parser.parse_args()
    if min(arguments.count, arguments.jobs) < 1 or min(arguments.seed, arguments.shrink) < 0:
        parser.error("--count and --jobs must be positive, and --seed and --shrink not negative")
    arguments.command = shlex.split(arguments.fc)
    found = arguments.command and shutil.which(arguments.command[0])
    if not found:
        parser.error(f"no such compiler: {arguments.fc}")
    arguments.command[0] = os.path.abspath(found)
    return arguments


def test_batch(compiler: Compiler, features: list[str], seeds: range, flags: str) -> list[Failure]:
    """Return one failure for each case that has any."""
    cases = [generate_case(features[seed % len(features)], seed) for seed in seeds]
    programs = [Program(case, run_time) for case in cases for run_time in (True, False)]
    return list({f.program.case.name: f for f in compiler.failures(programs, flags)}.values())


def report(failure: Failure, folder: Path) -> None:
    program = failure.program
    feature, seed = program.case.name.split("_")
    again = shlex.join(["--only", feature, "--seed", seed, "--count=1", f"--flags={failure.flags}"])
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{program.name}.f90"
    path.write_text(program.stand_alone(f"{failure.kind}, from: difftest {again}"))
    print(f"FAIL {path} [{failure.flags}]: {failure.kind}",
          *program.statements(),
          *("  > " + line[:200].encode("unicode_escape").decode()
            for line in failure.output.strip().splitlines()[:3]),
          sep="\n", flush=True)


def main() -> int:
    arguments = parse_arguments()
    features, flags = arguments.only or list(FEATURES), arguments.flags or DEFAULT_FLAGS
    seeds, failed = range(arguments.seed, arguments.seed + arguments.count), 0
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(arguments.jobs) as pool:
        compiler = Compiler(arguments.command, Path(folder))
        try:
            compiler.build_support()
        except subprocess.CalledProcessError:
            sys.exit(f"difftest: {arguments.fc} cannot build the support module")
        batches = [pool.submit(test_batch, compiler, features, seeds[start:start + CASES_A_BATCH],
                               flags[number % len(flags)])
                   for number, start in enumerate(range(0, len(seeds), CASES_A_BATCH))]
        try:
            for batch in batches:
                for failure in batch.result():
                    failed += 1
                    shrunk = shrink(failure, compiler) if failed <= arguments.shrink else failure
                    report(shrunk, arguments.keep)
        finally:
            pool.shutdown(cancel_futures=True)
    print(f"{len(seeds) - failed} cases agree with the reference, {failed} do not")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
