"""Reads a file of statements. docs/testing.md describes its format."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from .variables import ELEMENTS, EXTENTS

OPENS = re.compile(r"""(?P<do>do\b)
                     | (?P<if>if\b.*\bthen$)
                     | (?P<where>where\s*\((?:[^()]|\([^()]*\))*\)$)
                     | (?P<associate>associate\b)
                     | (?:pure\s+|elemental\s+)*
                       (?:(?P<function>function)|(?P<subroutine>subroutine))\b
                     """, re.VERBOSE)


class StatementError(Exception):
    """A file of statements cannot be used."""


@dataclass(frozen=True)
class Statement:
    """The texts are Fortran in which `$T` stands for the type of the elements."""

    name: str
    rank: int
    elements: list[str]
    written: str
    loops: str
    declare: str = ""
    procedures: str = ""


def end_constructs(text: str) -> str:
    """Adds the END statement of each construct where the indentation comes back to its start."""
    lines: list[str] = []
    unended: list[tuple[int, str]] = []

    def end_from(depth: int) -> None:
        while unended and unended[-1][0] >= depth:
            start, keyword = unended.pop()
            lines.append(f"{' ' * start}end {keyword}")

    for line in re.split(r"(?<!&)\n", text):
        depth = len(line) - len(line.lstrip())
        end_from(depth + line.lstrip().startswith("else"))
        lines.append(line)
        for part in line.replace("&\n", "").split(";"):
            if opening := OPENS.match(part.strip()):
                unended.append((depth, str(opening.lastgroup)))
    end_from(0)
    return "\n".join(lines)


def read_statements(path: Path) -> list[Statement]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise StatementError(f"{path}: {error}") from error
    families = {element.family for element in ELEMENTS}
    statements = []
    for name, table in tables.items():
        try:
            texts = {key: end_constructs(table[key]) for key in ("written", "loops", "procedures")
                     if key in table}
            statement = Statement(name, **(table | texts))
        except TypeError as error:
            raise StatementError(f"{path}: {name} has wrong keys: {error}") from error
        if statement.rank not in EXTENTS:
            raise StatementError(f"{path}: the rank of {name} must be 1, 2 or 3")
        if not statement.elements or not families.issuperset(statement.elements):
            raise StatementError(f"{path}: the elements of {name} must be a list of some of "
                                 + ", ".join(sorted(families)))
        statements.append(statement)
    return statements
