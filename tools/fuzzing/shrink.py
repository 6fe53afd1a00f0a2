"""Shrinks a failing program, a step at a time, for as long as it fails alike."""

from __future__ import annotations

import dataclasses
from itertools import islice

from .compiler import Compiler, Failure
from .tester import P

CANDIDATES_A_BUILD = 8


def first_alike(failure: Failure[P], compiler: Compiler[P],
                start: int) -> tuple[Failure[P], int] | None:
    """The first simplification from `start` on that still fails, and its position."""
    candidates = islice(compiler.tester.simplifications(failure.program), start, None)
    while programs := list(islice(candidates, CANDIDATES_A_BUILD if failure.was_built else 1)):
        for found in compiler.failures(programs, failure.flags):
            if found.signature == failure.signature:
                return found, start + programs.index(found.program)
        start += len(programs)
    return None


def shrink(failure: Failure[P], compiler: Compiler[P]) -> Failure[P]:
    original, start = failure.program, 0
    # A step that did not work seldom works after the next one, so those come last.
    while True:
        if step := first_alike(failure, compiler, start):
            failure, start = step
        elif start:
            start = 0
        else:
            return dataclasses.replace(failure, program=failure.program.renamed_as(original))
