"""Give Spruce the modules of an MPI library that was built for gfortran.

Afterwards Spruce takes its own copies wherever an -I option names that library's modules.
"""

import argparse
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from graphlib import TopologicalSorter
from pathlib import Path

from .gfortran import Unreadable, read_module
from .interfaces import Writer


def find_modules(wrapper: str) -> Path:
    """Open MPI's and MPICH's wrappers both print their command for -show."""
    if Path(wrapper).is_dir():
        folders = [wrapper]
    else:
        shown = subprocess.check_output([wrapper, "-show"], text=True)
        folders = [word[2:] for word in shlex.split(shown) if word.startswith("-I")]
    for folder in map(Path, folders):
        if (folder / "mpi.mod").is_file():
            return folder
    raise Unreadable(f"{wrapper} leads to no mpi.mod")


def choose_store(prefix: Path, is_for_user: bool) -> Path:
    """lib/Driver/Jobs/BuildTools.cpp looks in both places."""
    if not is_for_user and os.access(prefix / "lib", os.W_OK):
        return prefix / "lib/spruce/mpi"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spruce/mpi"


def convert(source: Path, target: Path, compiler: Path) -> None:
    files = {path.stem: path for path in (*source.glob("mpi*.mod"), *source.glob("pmpi*.mod"))}
    writers = {name: Writer(read_module(path), set(files)) for name, path in files.items()}
    for name in TopologicalSorter({name: writers[name].used for name in files}).static_order():
        writer = writers[name]
        (target / f"{name}.f90").write_text("\n".join(writer.lines()) + "\n")
        subprocess.run([compiler, "-fsyntax-only", "-w", f"{name}.f90"], cwd=target, check=True)
        if writer.left_out:
            print(f"{name} lacks {len(writer.left_out)} names, such as {writer.left_out[0]}, "
                  "that only gfortran can use", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(prog="spruce-setup-mpi", description=__doc__)
    parser.add_argument("wrapper", nargs="?", default="mpif90",
                        help="the library's compiler wrapper, or the folder of its mpi.mod")
    parser.add_argument("--user", action="store_true",
                        help="write to your cache folder, as when the installation is not yours")
    arguments = parser.parse_args()
    prefix = Path(sys.argv[0]).resolve().parent.parent
    try:
        source = find_modules(arguments.wrapper)
        store = choose_store(prefix, arguments.user)
        target = store / hashlib.sha256((source / "mpi.mod").read_bytes()).hexdigest()
        store.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=store) as scratch:
            staged = Path(scratch, "modules")
            staged.mkdir()
            convert(source, staged, prefix / "bin/spruce")
            shutil.rmtree(target, ignore_errors=True)
            staged.rename(target)
    except (OSError, subprocess.CalledProcessError, Unreadable) as error:
        sys.exit(f"spruce-setup-mpi: {error}")
    print(f"Wrote the modules of {source.resolve()} to {target}")
