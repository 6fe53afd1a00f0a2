"""Lays out lines of Fortran."""

from __future__ import annotations

from collections.abc import Iterable

LINE_WIDTH = 100
# Under -fimport-procedures, what comes before this line is compiled as a file of its own.
FILE_BREAK = "! The library ends here."


def indent(lines: Iterable[str]) -> list[str]:
    return ["  " + line for line in lines]


def join_lines(lines: Iterable[str]) -> str:
    """With an ampersand on both sides, a line can break anywhere."""
    source = ""
    for line in lines:
        sentinel = "!$omp" if line.lstrip().startswith("!$omp") else ""
        while len(line) > LINE_WIDTH:
            cut = line.rfind(" ", LINE_WIDTH // 2, LINE_WIDTH - 1) + 1 or LINE_WIDTH - 1
            source += line[:cut] + "&\n"
            line = f"{sentinel:10}&{line[cut:]}"
        source += line + "\n"
    return source
