"""Edits a module of the project in `chain`, and checks which files a build tool then compiles.

usage: rebuilds.py [--compiles-all-users] COMMAND

The shell command builds the project in the current folder, and runs its program.
"""

import argparse
import subprocess
from pathlib import Path

USERS = {"middle", "quiet", "main"}
STATEMENTS = "".join(f"if (x == -{n}) large = large*x + {n}\n" for n in range(1, 100))

# The old text, the new, the users that must be compiled, and what the program then prints.
EDITS: list[tuple[str, str, set[str], str]] = [
    ("! A comment.", "! Another comment,\n\n! which moves the lines.", set(), "6 112 2"),
    ("sum([100, 0, 0])", "sum([200, 0, 0]) + maxval([0, -1]*x)", set(), "6 212 2"),
    ("2*x", "3*x", USERS, "9 212 3"),
    ("[10, 10]", "[20, 20]", USERS, "9 222 3"),
]


def get_times(suffix: str) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in Path().rglob(f"*{suffix}")}


def find_written(before: dict[Path, int], suffix: str) -> set[str]:
    """The tools name an object `base.o`, `base.f90.o` or `src_base.f90.o`."""
    return {path.name.split(".")[0].split("_")[-1]
            for path, time in get_times(suffix).items() if before.get(path) != time}


def build(command: str, expected: str) -> None:
    output = subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, text=True)
    assert output.stdout.split()[-3:] == expected.split(), output.stdout


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--compiles-all-users", action="store_true",
                        help="the tool does not look at module files")
    parser.add_argument("command")
    arguments = parser.parse_args()

    source = Path("src/base.f90")
    source.write_text(source.read_text().replace("! The rest of a large procedure.", STATEMENTS))
    build(arguments.command, "6 112 2")
    for old, new, users, expected in EDITS:
        objects, modules = get_times(".o"), get_times(".mod")
        assert old in source.read_text()
        source.write_text(source.read_text().replace(old, new))
        build(arguments.command, expected)
        written, compiled = find_written(modules, ".mod"), find_written(objects, ".o")
        assert written == ({"base", "middle"} if users else set()), (new, written)
        assert compiled >= users | {"base"}, (new, compiled)
        assert compiled == users | {"base"} or arguments.compiles_all_users, (new, compiled)


if __name__ == "__main__":
    main()
