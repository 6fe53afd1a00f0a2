"""Time array-syntax kernels under Spruce and its peers, against hand-written loops.

Prints a Markdown table of each time over that of the fastest -DHAND version that a peer builds.
Runs are interleaved, and the least time counts. Fails if a checksum of Spruce's is wrong.
"""

from __future__ import annotations

import argparse
import statistics
import sys
from collections.abc import Iterable
from pathlib import Path

from .chart import draw
from .compilers import find_compiler, installed_peers, lift_stack_limit, processor
from .measure import KernelError, Row, measure

KERNELS = Path(__file__).with_name("kernels")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--fc", default="build/bin/spruce", help="the compiler to judge (default: %(default)s)")
    add("--peer", action="append", help="a compiler to compare with; may be repeated (default: "
        "those installed of ifx or $IFX, flang-22, and gfortran or $GFORTRAN)")
    add("--flags", default="-O3 -march=native", help="options for all (default: %(default)s)")
    add("--ordered", action="store_true", help="add a column for -fordered-reductions")
    add("--second-forms", action="store_true", help="time the second form of each kernel")
    add("--runs", type=int, default=3)
    add("--chart", type=Path, metavar="SVG", help="where to draw the chart")
    add("kernels", nargs="*", help="names of kernels, or paths of .F90 files (default: all)")
    arguments = parser.parse_args()
    folder = KERNELS / "second_forms" if arguments.second_forms else KERNELS
    arguments.sources = [Path(name) if name.endswith(".F90") else folder / f"{name}.F90"
                         for name in arguments.kernels] or sorted(folder.glob("*.F90"))
    for source in arguments.sources:
        if not source.is_file():
            parser.error(f"no such kernel: {source}")
    if arguments.runs < 1:
        parser.error("--runs must be positive")
    if arguments.chart and not arguments.chart.parent.is_dir():
        parser.error(f"no such folder: {arguments.chart.parent}")
    return arguments


def print_row(first: str, second: str, cells: Iterable[str], names: list[str]) -> None:
    padded = [cell.rjust(max(len(name), 6)) for cell, name in zip(cells, names)]
    print(f"| {first:24} | {second:>8} | {' | '.join(padded)} |", flush=True)


def main() -> int:
    arguments = parse_arguments()
    lift_stack_limit()
    judged = [find_compiler(arguments.fc, arguments.flags)]
    if arguments.ordered:
        judged.append(judged[0].with_options("-fordered-reductions"))
    peers = [find_compiler(peer, arguments.flags) for peer in arguments.peer or installed_peers()]
    # With the extra column last, a compiler has the same marker in every chart.
    compilers = judged[:1] + peers + judged[1:]
    names = [compiler.name for compiler in compilers]
    note = f"{arguments.flags}, least of {arguments.runs} runs, one core of {processor()}"

    print(f"Time over that of hand-written loops: {note}\n")
    print_row("Kernel", "Loops, s", names, names)
    print_row("-" * 24, "-------:", [":".rjust(max(len(name), 6), "-") for name in names], names)
    rows: list[Row] = []
    for source in arguments.sources:
        try:
            row = measure(source, compilers, peers or judged[:1], arguments.runs)
        except KernelError as error:
            sys.exit(f"bench: {error}")
        rows.append(row)
        cells = (f"{'' if ok else 'wrong '}{ratio:.2f}" for ratio, ok in zip(row.ratios, row.right))
        print_row(row.kernel, f"{row.hand_s:.3f}", cells, names)
    means = [statistics.geometric_mean(column) for column in zip(*(row.ratios for row in rows))]
    print_row("**Geometric mean**", "", (f"{mean:.2f}" for mean in means), names)

    wrong = [row.kernel for row in rows
             if any(not ok and compiler in judged for compiler, ok in zip(compilers, row.right))]
    if wrong:
        sys.exit(f"bench: wrong checksum from {names[0]}: {', '.join(wrong)}")
    if arguments.chart:
        plotted = [(row.kernel, row.ratios) for row in rows] + [("geometric mean", means)]
        arguments.chart.write_text(draw(names, plotted, note), encoding="utf-8")
        print(f"\nThe chart is in {arguments.chart}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
