"""Storage, and the rules on who may touch it. Every change can be rolled back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..fuzzing.conformance import Invalid
from .tree import Entity

# The status of an allocatable that is not allocated, or of a pointer that is not associated.
UNSET: Any = object()


class Home:
    """The storage of one variable, or of one allocation."""

    alive = True
    # What ALLOCATE gave to a pointer, if that is where it comes from.
    allocation: Object | None = None


class Claim:
    """A dummy argument's right to its actual argument (F2018 15.5.2.13).

    Nothing else may define that, nor reference it if the dummy argument defines it.
    """

    active = True
    written = False
    bypassed = False


# The claims of the dummy arguments that an access goes through.
Route = tuple[Claim, ...]


class Cell:
    """A number or a string. None is undefined."""

    claims: Route = ()

    def __init__(self, home: Home, value: Any) -> None:
        self.home = home
        self.value = value


class Allocatable(Cell):
    """Its value is an object, or UNSET."""


class Pointer(Cell):
    """Its value is an object, UNSET or None."""


@dataclass(eq=False)
class Record:
    home: Home
    # The dynamic type.
    type: str
    fields: dict[str, Object]


@dataclass(eq=False)
class Array:
    """A section shares its items, which are in array element order, with the whole."""

    home: Home
    type: str
    lower: tuple[int, ...]
    shape: tuple[int, ...]
    items: Sequence[Cell | Record]


Object = Cell | Record | Array


class Ref(NamedTuple):
    """What a designator stands for. An absent dummy argument has no object."""

    object: Object | None
    entity: Entity
    route: Route = ()
    target: bool = False


Names = dict[str, Ref]


def cells_of(whole: Object) -> Iterator[Cell]:
    """Those of its allocatable parts too, but not those of its pointers' targets."""
    pending = [whole]
    while pending:
        part = pending.pop()
        if isinstance(part, Cell):
            yield part
            if isinstance(part, Allocatable) and part.value is not UNSET:
                pending.append(part.value)
        else:
            pending += part.items if isinstance(part, Array) else part.fields.values()


class Memory:
    def __init__(self) -> None:
        self.trail: list[tuple[object, str, object]] = []
        # Inside a parallel loop, each cell that is touched, and whether it is written.
        self.accesses: list[tuple[Cell, bool]] | None = None

    def change(self, owner: object, attribute: str, value: object) -> None:
        self.trail.append((owner, attribute, getattr(owner, attribute)))
        setattr(owner, attribute, value)

    def mark(self) -> int:
        return len(self.trail)

    def roll_back(self, mark: int) -> None:
        while len(self.trail) > mark:
            setattr(*self.trail.pop())

    def touch(self, cell: Cell, route: Route, writes: bool) -> None:
        if not cell.home.alive:
            raise Invalid("storage that is gone")
        for claim in cell.claims:
            if not claim.active:
                continue
            if claim not in route:
                if writes or claim.written:
                    raise Invalid("access past a dummy argument")
                if not claim.bypassed:
                    self.change(claim, "bypassed", True)
            elif writes and not claim.written:
                if claim.bypassed:
                    raise Invalid("access past a dummy argument")
                self.change(claim, "written", True)
        if self.accesses is not None:
            self.accesses.append((cell, writes))

    def read(self, cell: Cell, route: Route) -> Any:
        self.touch(cell, route, False)
        if cell.value is None:
            raise Invalid("undefined")
        return cell.value

    def write(self, cell: Cell, value: object, route: Route) -> None:
        self.touch(cell, route, True)
        self.change(cell, "value", value)

    def claim(self, whole: Object, exclusive: bool = False) -> Claim:
        claim = Claim()
        claim.written = exclusive
        for cell in cells_of(whole):
            self.change(cell, "claims", (*[c for c in cell.claims if c.active], claim))
        return claim

    def release(self, claim: Claim) -> None:
        self.change(claim, "active", False)
