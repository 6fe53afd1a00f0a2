"""Checks the rules on the folders of lib and include/spruce. Run it from the project's root."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

# From the lowest up. A file may include only from its own layer and those before it.
LAYERS = """
    Runtime Tuning Dialect Flang/Conventions Analysis Arrays/Plan Support
    Loops Loops/Nests Intrinsics Intrinsics/Arrays Intrinsics/Reductions Intrinsics/Scalars
    Arrays Arrays/Form Arrays/Emit Arrays/Strings Arrays/Reports Calls Calls/Inline
    Modules Records Memory Checks
    Flang Flang/Repairs Flang/Raise Transforms Phases ABI
    Directives OpenMP OpenMP/Syntax OpenMP/Regions OpenMP/Offload OpenMP/Transfers
    OpenMP/GPU OpenMP/Threads
    Synchronization OpenMP/Clauses Reductions OpenMP/Reductions OpenACC Parallel
    LLVM LLVM/Loops Driver/Options Driver/Jobs Driver
    Flang/Seam Flang/Seam/Source Flang/Seam/Walk Flang/Seam/Tree Flang/Seam/Symbols
    Flang/Seam/Intrinsics Flang/Seam/Extensions Flang/Seam/Warnings Flang/Seam/Lowering
    Flang/Seam/Directives Flang/Seam/Phases
""".split()

MAX_SOURCES = 15

# What only the files under one folder may contain.
CONFINED = [
    ("Flang/Conventions", r'"_Fortran', "names an entry point of Flang's runtime"),
    ("Flang", r'"_Q|"\.(tmp|result)|NameUniquer', "knows one of Flang's private names"),
    ("Support", r"class \w+ : public fir::FirOpBuilder", "defines a builder"),
]

ROOTS = [Path("lib"), Path("include/spruce")]


def layer_of(path: Path) -> str:
    root = next(root for root in ROOTS if path.is_relative_to(root))
    return path.parent.relative_to(root).as_posix()


def included_by(path: Path, text: str) -> Iterator[Path]:
    for name in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
        if name.startswith("spruce/"):
            yield Path("include") / name
        elif (path.parent / name).exists():
            yield (path.parent / name).resolve().relative_to(Path.cwd())


def check_file(path: Path) -> Iterator[str]:
    layer, text = layer_of(path), path.read_text()
    if layer not in LAYERS:
        yield f"lies in {layer}, which is not a layer"
        return
    for header in included_by(path, text):
        if layer_of(header) not in LAYERS[:LAYERS.index(layer) + 1]:
            yield f"includes {header}, from a higher layer"
    for home, pattern, fault in CONFINED:
        if not Path(layer).is_relative_to(home) and re.search(pattern, text):
            yield f"{fault}, outside {home}"


def main() -> int:
    files = sorted(path for root in ROOTS for path in root.rglob("*")
                   if path.suffix in (".cpp", ".h"))
    faults = [f"{path}: {fault}" for path in files for fault in check_file(path)]
    sources = Counter(path.parent for path in files if path.suffix == ".cpp")
    faults += [f"{folder}: has {count} source files, and the limit is {MAX_SOURCES}"
               for folder, count in sources.items() if count > MAX_SOURCES]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
