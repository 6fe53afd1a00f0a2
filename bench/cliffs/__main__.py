"""Find the ways of writing a statement that run far slower than plain loops.

Each case is a statement, with an element type, a kind of storage and a form drawn at random. Its
time is divided by that of the statement's loops on explicit-shape arrays, as the peer builds them.
Prints the cliffs and a summary. Fails if a case does not build, or gives another result.
"""

from __future__ import annotations

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from ..compilers import find_compiler, installed_peers, lift_stack_limit, processor
from ..measure import Compiler, KernelError, measure
from .cases import Case, draw_cases
from .statements import StatementError, read_statements

HERE = Path(__file__).resolve().parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench.cliffs", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--fc", default="build/bin/spruce", help="the compiler to judge (default: %(default)s)")
    add("--peer", help="the compiler of the loops (default: $GFORTRAN, gfortran, flang-22 or ifx)")
    add("--flags", default="-O3 -march=native", help="options for both (default: %(default)s)")
    add("--seed", type=int, default=1)
    add("--count", type=int, help="the number of cases (default: one for each statement)")
    add("--only", default="", metavar="REGEX",
        help="take the statements whose names match")
    add("--runs", type=int, default=3)
    add("--cliff", type=float, default=1.5, help="the ratio above which a case is a cliff "
        "(default: %(default)s); 0 lists every case")
    add("--keep", type=Path, metavar="FOLDER", help="where to leave the source of each case")
    add("file", nargs="?", type=Path, default=HERE / "statements.toml", help="the statements")
    arguments = parser.parse_args()
    try:
        arguments.statements = [statement for statement in read_statements(arguments.file)
                                if re.search(arguments.only, statement.name)]
    except (StatementError, re.error) as error:
        parser.error(str(error))
    if not arguments.statements:
        parser.error("there is no such statement")
    if arguments.count is None:
        arguments.count = len(arguments.statements)
    if arguments.count < 1 or arguments.runs < 1:
        parser.error("--count and --runs must be positive")
    if not arguments.peer and not installed_peers():
        parser.error("no peer is installed; name one with --peer")
    return arguments


def with_support(compiler: Compiler, folder: Path) -> Compiler:
    """Builds the support module in `folder`, and has the compiler find it there."""
    folder.mkdir()
    if subprocess.call([*compiler.command, "-I", HERE.with_name("kernels"), "-c",
                        HERE / "support.f90"], cwd=folder):
        sys.exit(f"bench.cliffs: {compiler.name} does not build the support module")
    return add_arguments(compiler, f"-I{folder}", str(folder / "support.o"))


def add_arguments(compiler: Compiler, *arguments: str) -> Compiler:
    return replace(compiler, command=compiler.command + arguments)


def measure_case(case: Case, stem: Path, judged: Compiler, peer: Compiler, runs: int) -> float:
    kernel = stem.with_suffix(".F90")
    kernel.write_text(case.write_kernel(), encoding="utf-8")
    if text := case.write_library():
        library = stem.with_name(f"{stem.name}_library.f90")
        library.write_text(text, encoding="utf-8")
        judged = add_arguments(judged, str(library))
    row = measure(kernel, [judged], [peer], runs, case.element.tolerance)
    if not row.right[0]:
        raise KernelError("wrong checksum")
    return row.ratios[0]


def main() -> int:
    arguments = parse_arguments()
    lift_stack_limit()
    judged = find_compiler(arguments.fc, arguments.flags)
    peer = find_compiler(arguments.peer or installed_peers()[-1], arguments.flags)
    print(f"Time under {judged.name} over that of plain loops under {peer.name}: "
          f"{arguments.flags}, seed {arguments.seed}, one core of {processor()}\n", flush=True)
    cases = draw_cases(arguments.statements, arguments.count, arguments.seed)
    ratios: dict[int, float] = {}
    with tempfile.TemporaryDirectory() as scratch:
        judged = with_support(judged, Path(scratch, "judged"))
        peer = with_support(peer, Path(scratch, "peer"))
        sources = (arguments.keep or Path(scratch)).resolve()
        sources.mkdir(parents=True, exist_ok=True)
        for number, case in enumerate(cases):
            try:
                ratios[number] = measure_case(case, sources / f"case_{number}", judged, peer,
                                              arguments.runs)
            except KernelError as error:
                print(f"Case {number} ({', '.join(case.get_labels())}): {error}", flush=True)

    cliffs = sorted((number for number in ratios if ratios[number] > arguments.cliff),
                    key=lambda number: -ratios[number])
    if cliffs:
        print("| Case | Statement | Elements | Storage | Form | Ratio |\n|--:|---|---|---|---|--:|")
        for number in cliffs:
            print(f"| {number} | {' | '.join(cases[number].get_labels())} | {ratios[number]:.2f} |")
        print()
    if ratios:
        print(f"Geometric mean {statistics.geometric_mean(ratios.values()):.2f}; "
              f"{len(cliffs)} of {len(ratios)} cases are cliffs ({len(cliffs) / len(ratios):.0%}); "
              f"worst {max(ratios.values()):.2f}", flush=True)
    if len(ratios) < len(cases):
        sys.exit(f"bench.cliffs: {len(cases) - len(ratios)} of {len(cases)} cases fail")
    return 0


if __name__ == "__main__":
    sys.exit(main())
