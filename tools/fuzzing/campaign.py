"""A tester's command line: runs batches of cases, and shrinks and reports the failures."""

from __future__ import annotations

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from pathlib import Path

from .compiler import Compiler, Failure
from .shrink import shrink
from .tester import P, Tester


def parse_arguments(tester: Tester[P]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog=tester.name, description=tester.description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--fc", default="build/bin/spruce", help="the compiler (default: %(default)s)")
    add("--flags", action="append",
        help="as in --flags=-O2; batches take turns among several (default: "
             f"{', '.join(tester.default_flags)})")
    add("--seed", type=int, default=1, help="the first case's seed; the others count up from it")
    add("--count", type=int, default=200, help="the number of cases (default: %(default)s)")
    add("--jobs", type=int, default=os.cpu_count())
    add("--only", action="append", choices=tester.features, metavar="FEATURE",
        help=f"what cases concentrate on; may be repeated: {', '.join(tester.features)}")
    add("--keep", type=Path, default=Path("build", tester.name), metavar="DIR",
        help="where failing programs go (default: %(default)s)")
    add("--shrink", type=int, default=2, metavar="N",
        help="shrink only the first N failures of each signature (default: %(default)s)")
    arguments = parser.parse_args()
    if min(arguments.count, arguments.jobs) < 1 or min(arguments.seed, arguments.shrink) < 0:
        parser.error("--count and --jobs must be positive, and --seed and --shrink not negative")
    arguments.command = shlex.split(arguments.fc)
    found = arguments.command and shutil.which(arguments.command[0])
    if not found:
        parser.error(f"no such compiler: {arguments.fc}")
    arguments.command[0] = os.path.abspath(found)
    return arguments


def test_batch(compiler: Compiler[P], features: Sequence[str], seeds: Sequence[int],
               flags: str) -> dict[int, Failure[P]]:
    """One failure for each seed that has any."""
    tester = compiler.tester
    cases = {seed: tester.generate(tester.feature_at(features, seed), seed) for seed in seeds}
    programs = [program for case in cases.values() for program in case]
    needed = {flag for program in programs for flag in program.needed_flags()}
    flags = " ".join([flags, *sorted(needed - set(shlex.split(flags)))])
    seed_of = {program.name: seed for seed, case in cases.items() for program in case}
    return {seed_of[f.program.name]: f for f in compiler.failures(programs, flags)}


def report(failure: Failure[P], command: list[str], folder: Path, in_full: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{failure.program.name}.f90"
    path.write_text(failure.program.stand_alone(f"{failure.kind}, from: {shlex.join(command)}"))
    print(f"FAIL {path} [{failure.flags}]: {failure.kind}",
          *(failure.program.statements() if in_full else []),
          *("  > " + line[:200].encode("unicode_escape").decode()
            for line in failure.output.splitlines()[:3]),
          sep="\n", flush=True)


def main(tester: Tester[P]) -> int:
    arguments = parse_arguments(tester)
    features, flags = arguments.only or tester.features, arguments.flags or tester.default_flags
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    groups = groupby(seeds, lambda seed: (seed - 1) // tester.cases_a_batch)
    signatures = Counter[str]()
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(arguments.jobs) as pool:
        compiler = Compiler(tester, arguments.command, Path(folder))
        try:
            compiler.build_support()
        except subprocess.CalledProcessError:
            sys.exit(f"{tester.name}: {arguments.fc} cannot build the support module")
        batches = [pool.submit(test_batch, compiler, features, list(group), flags[i % len(flags)])
                   for i, (_, group) in enumerate(groups)]
        try:
            for seed, failure in (item for batch in batches for item in batch.result().items()):
                signatures[failure.signature] += 1
                shrinks = signatures[failure.signature] <= arguments.shrink
                again = [tester.name, "--only", tester.feature_at(features, seed), "--seed",
                         str(seed), "--count=1", f"--flags={failure.flags}"]
                report(shrink(failure, compiler) if shrinks else failure, again, arguments.keep,
                       in_full=shrinks)
        finally:
            pool.shutdown(cancel_futures=True)
    for signature, count in signatures.most_common():
        print(f"{count:6} {signature}")
    failed = signatures.total()
    print(f"{len(seeds) - failed} cases agree with the reference, {failed} do not")
    return 1 if failed else 0
