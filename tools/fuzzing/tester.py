"""What a tester supplies to have its programs built, run, shrunk and reported."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Protocol, Self, TypeVar


class Program(Protocol):
    @property
    def name(self) -> str:
        """Also the name of the module that holds it."""

    def statements(self) -> list[str]:
        """The lines that a report shows."""

    def stand_alone(self, comment: str) -> str:
        """A whole program that checks itself, and prints `ok`."""

    def renamed_as(self, other: Self) -> Self: ...

    def needed_flags(self) -> Sequence[str]:
        """Options without which it means something else."""


P = TypeVar("P", bound=Program)


@dataclass(frozen=True)
class Tester(Generic[P]):
    name: str
    description: str
    features: Sequence[str]
    default_flags: Sequence[str]
    # The first batch has the seeds from 1 to this.
    cases_a_batch: int
    # Fortran and C files that are built once, and linked into every batch.
    support: Sequence[Path]
    # The feature whose turn it is at a seed.
    feature_at: Callable[[Sequence[str], int], str]
    # The programs of the case that a feature and a seed give.
    generate: Callable[[str, int], Sequence[P]]
    batch_source: Callable[[Sequence[P]], str]
    # The standard input that makes a batch run the program with this number.
    batch_input: Callable[[int, P], str]
    # Conforming programs that are one step simpler, the largest steps first. Their names differ.
    simplifications: Callable[[P], Iterator[P]]
