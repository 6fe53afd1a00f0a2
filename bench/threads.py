"""Time the kernels under -fparallel, beside one thread, hand-written OpenMP and the peers.

Prints a Markdown table of speed-ups in wall time, each over Spruce's build with no threads. An
OpenMP column is the kernel's -DHAND loops with their directives. Fails if a checksum of Spruce's is
wrong.
"""

from __future__ import annotations

import argparse
import os
import statistics
import sys
from pathlib import Path

from .__main__ import KERNELS, print_row
from .compilers import find_compiler, installed_peers, lift_stack_limit, processor
from .measure import Compiler, KernelError, measure


def threaded_forms(peer: Compiler, threads: int) -> list[Compiler]:
    """ifx has no option for threads without directives."""
    def form(name: str, *options: str) -> Compiler:
        return Compiler(f"{peer.name} {name}", peer.command + options)

    if peer.name.startswith("gfortran"):
        return [form("automatic", f"-ftree-parallelize-loops={threads}"),
                form("OpenMP", "-fopenmp", "-DHAND")]
    return [form("OpenMP", "-qopenmp", "-DHAND")] if peer.name.startswith("ifx") else []


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench.threads", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--fc", default="build/bin/spruce", help="the compiler to judge (default: %(default)s)")
    add("--peer", action="append", help="gfortran or ifx; may be repeated (default: as for bench)")
    add("--flags", default="-O3 -march=native", help="options for all (default: %(default)s)")
    add("--threads", type=int, default=2)
    add("--runs", type=int, default=3)
    add("kernels", nargs="*", help="names of kernels, or paths of .F90 files (default: all)")
    arguments = parser.parse_args()
    arguments.sources = [Path(name) if name.endswith(".F90") else KERNELS / f"{name}.F90"
                         for name in arguments.kernels] or sorted(KERNELS.glob("*.F90"))
    for source in arguments.sources:
        if not source.is_file():
            parser.error(f"no such kernel: {source}")
    if min(arguments.runs, arguments.threads) < 1:
        parser.error("--runs and --threads must be positive")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    lift_stack_limit()
    os.environ["OMP_NUM_THREADS"] = str(arguments.threads)
    serial = find_compiler(arguments.fc, arguments.flags)
    peers = [form for peer in arguments.peer or installed_peers()
             for form in threaded_forms(find_compiler(peer, arguments.flags), arguments.threads)]
    compilers = [serial, serial.with_options("-fparallel"), *peers]
    by_hand = [serial.with_options("-fopenmp")]
    names = ["-fparallel", "OpenMP", *(peer.name for peer in peers)]

    print(f"Speed-up over one thread: {arguments.flags}, least of {arguments.runs} runs, "
          f"{arguments.threads} threads of {processor()}\n")
    print_row("Kernel", "One, s", names, names)
    print_row("-" * 24, "-------:", [":".rjust(max(len(name), 6), "-") for name in names], names)
    table: list[list[float]] = []
    wrong: list[str] = []
    for source in arguments.sources:
        try:
            row = measure(source, compilers, by_hand, arguments.runs)
        except KernelError as error:
            sys.exit(f"bench: {error}")
        alone, own, *others = row.ratios
        table.append([alone / ratio for ratio in (own, 1.0, *others)])
        print_row(row.kernel, f"{alone * row.hand_s:.3f}", (f"{x:.2f}" for x in table[-1]), names)
        if not all(row.right[:2]):
            wrong.append(row.kernel)
    means = (statistics.geometric_mean(column) for column in zip(*table))
    print_row("**Geometric mean**", "", (f"{mean:.2f}" for mean in means), names)
    if wrong:
        sys.exit(f"bench: wrong checksum from {serial.name}: {', '.join(wrong)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
