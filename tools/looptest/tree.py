"""The syntax tree of a case: one nest, and its variables. Every value is a whole number."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass, replace
from enum import Enum, auto


@dataclass(frozen=True)
class Index:
    """An integer: the sum of a constant, and of coefficients times products of variables."""

    constant: int = 0
    terms: tuple[tuple[int, tuple[str, ...]], ...] = ()

    @staticmethod
    def of(*names: str, times: int = 1) -> Index:
        return Index(0, ((times, names),))

    def __add__(self, other: Index | int) -> Index:
        other = Index(other) if isinstance(other, int) else other
        return Index(self.constant + other.constant, self.terms + other.terms)


@dataclass(frozen=True)
class Section:
    first: Index
    size: int


@dataclass(frozen=True)
class Ref:
    name: str
    subscripts: tuple[Index | Section | Ref, ...] = ()


@dataclass(frozen=True)
class Operation:
    """An operator or an elemental intrinsic."""

    name: str
    operands: tuple[Expr, ...]


@dataclass(frozen=True)
class Reduction:
    name: str
    array: Ref


@dataclass(frozen=True)
class Call:
    """A reference to a pure function, whose dummy `x` is associated with a DO variable."""

    name: str
    argument: str
    result: Expr


# An Index among the operands is converted to the type of the case's data.
Expr = Index | Ref | Operation | Reduction | Call


@dataclass(frozen=True)
class Alias:
    """A part of `base`, `shifts` away from the subscripts of the variable that stands for it.

    A step of 0 makes the shift a scalar subscript. An equivalenced variable starts at an element.
    """

    base: str
    shifts: tuple[Index, ...]
    steps: tuple[int, ...]

    def triplets(self, bounds: Bounds) -> Iterator[tuple[Index, Index, int]]:
        remaining = iter(bounds)
        for shift, step in zip(self.shifts, self.steps):
            low, high = (shift + end * abs(step) for end in (next(remaining) if step else (0, 0)))
            yield (high, low, step) if step < 0 else (low, high, step)


@dataclass(frozen=True)
class Assign:
    left: Ref
    right: Expr


@dataclass(frozen=True)
class SetIndex:
    name: str
    value: Index


@dataclass(frozen=True)
class Accumulate:
    """Apart from Assign, so that shrinking keeps the form that REDUCE demands."""

    name: str
    operation: str
    term: Expr


@dataclass(frozen=True)
class Point:
    name: str
    alias: Alias


@dataclass(frozen=True)
class If:
    condition: Expr
    body: Body
    otherwise: Body = ()


@dataclass(frozen=True)
class Jump:
    keyword: str
    # The first index of the loop that it belongs to.
    loop: str


@dataclass(frozen=True)
class Range:
    name: str
    first: Index
    last: Index
    step: Index


@dataclass(frozen=True)
class Loop:
    ranges: tuple[Range, ...]
    body: Body
    concurrent: bool = False
    mask: Expr | None = None
    # Pairs of a variable and `local`, `local_init` or the operation of a REDUCE.
    locality: tuple[tuple[str, str], ...] = ()


Statement = Assign | SetIndex | Accumulate | Point | If | Jump | Loop
Body = tuple[Statement, ...]
Bounds = tuple[tuple[int, int], ...]


class Scope(Enum):
    LOCAL = auto()
    DUMMY = auto()
    MODULE = auto()
    # Only the caller sees it, and passes a section of it.
    CALLER = auto()


class Form(Enum):
    FIXED = auto()
    # Explicit shape, with extents known only at run time.
    ADJUSTABLE = auto()
    ALLOCATABLE = auto()
    ASSUMED = auto()
    POINTER = auto()
    EQUIVALENCED = auto()


@dataclass(frozen=True)
class Variable:
    # A component's is `h%` and its own.
    name: str
    type: str
    scope: Scope
    form: Form = Form.FIXED
    bounds: Bounds = ()
    initial: tuple[int, ...] = ()
    alias: Alias | None = None
    is_target: bool = False
    # A value that is read after the nest constrains the compiler, so not all are.
    is_checked: bool = True


@dataclass(frozen=True)
class Case:
    name: str
    type: str
    # The base of an alias comes before it.
    variables: tuple[Variable, ...]
    body: Body


def walk(node: object) -> Iterator[object]:
    """Every part of a tree, down to its names."""
    yield node
    if isinstance(node, tuple) or is_dataclass(node):
        for child in node if isinstance(node, tuple) else vars(node).values():
            yield from walk(child)


def pruned(case: Case) -> Case:
    used = {node for node in walk(case.body) if isinstance(node, str)}
    used |= {v.alias.base for v in case.variables if v.alias and v.name in used}
    return replace(case, variables=tuple(v for v in case.variables if v.name in used))
