"""The reference's storage, which also enforces the rules of DO CONCURRENT (F2018 11.1.7.5)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, product
from operator import mul

from ..fuzzing.conformance import Invalid, require
from .tree import Bounds

# Numbers below this are exact in every type, and so is the sum of any section in any order.
LIMIT = 2 ** 18


@dataclass(frozen=True)
class View:
    first: int
    bounds: Bounds = ()
    strides: tuple[int, ...] = ()

    @staticmethod
    def contiguous(first: int, bounds: Bounds) -> View:
        extents = [high - low + 1 for low, high in bounds]
        return View(first, bounds, tuple(accumulate(extents, mul, initial=1))[:-1])

    def address(self, subscripts: Iterable[int]) -> int:
        address = self.first
        for subscript, (low, high), stride in zip(subscripts, self.bounds, self.strides):
            if not low <= subscript <= high:
                raise Invalid("out of bounds")
            address += (subscript - low) * stride
        return address

    def addresses(self) -> list[int]:
        """In array element order."""
        offsets = [range(0, (high - low + 1) * stride, stride)
                   for (low, high), stride in zip(self.bounds, self.strides)]
        return [self.first + sum(parts) for parts in product(*reversed(offsets))]


class Iterations:
    """Which iterations of one DO CONCURRENT define each cell, and which use an earlier value."""

    def __init__(self) -> None:
        # Until the first iteration, what is read is the mask, which no iteration may change.
        self.current = -1
        self.writers: dict[int, set[int]] = defaultdict(set)
        self.readers: dict[int, set[int]] = defaultdict(set)


class Memory:
    def __init__(self) -> None:
        self.cells: dict[int, int | None] = {}
        self.constructs: list[Iterations] = []
        # How far each REDUCE variable has moved, which bounds its partial results in any order.
        self.reduced: dict[int, int] = {}

    def place(self, view: View, values: Iterable[int | None]) -> View:
        self.cells.update(zip(view.addresses(), values))
        return view

    def allocate(self, bounds: Bounds, values: Iterable[int | None]) -> View:
        # The gap is for an equivalenced variable that extends past the end.
        return self.place(View.contiguous(len(self.cells) << 20, bounds), values)

    def load(self, address: int) -> int:
        for construct in self.constructs:
            if construct.current not in construct.writers.get(address, ()):
                construct.readers[address].add(construct.current)
        value = self.cells[address]
        if value is None:
            raise Invalid("an undefined value")
        return value

    def store(self, address: int, value: int) -> None:
        if address in self.reduced:
            self.reduced[address] += abs(value - self.load(address))
            require(self.reduced[address] < 2 ** 23, "a reduction that may round")
        else:
            for construct in self.constructs:
                construct.writers[address].add(construct.current)
        self.cells[address] = value

    def end_concurrent(self) -> None:
        construct = self.constructs.pop()
        for address, writers in construct.writers.items():
            readers = construct.readers.get(address)
            require(not readers or len(readers | writers) == 1, "dependent iterations")
            if len(writers) > 1:
                self.cells[address] = None
