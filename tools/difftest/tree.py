"""The syntax tree of a generated program. Nodes are immutable."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar

from .values import INTEGER, Shape, Type


@dataclass(frozen=True)
class Literal:
    type: Type
    value: Any
    rank: ClassVar[int] = 0


@dataclass(frozen=True)
class Index:
    """The integer `value + scale*loop`.

    In the run-time form of a program, `value` is written as `factor*symbol` plus a constant.
    """

    value: int
    symbol: str = ""
    factor: int = 1
    loop: str = ""
    scale: int = 0
    type: ClassVar[Type] = INTEGER
    rank: ClassVar[int] = 0

    def plus(self, amount: int) -> Index:
        return dataclasses.replace(self, value=self.value + amount)


@dataclass(frozen=True)
class Triplet:
    first: Index | None = None
    last: Index | None = None
    step: Index | None = None
    rank: ClassVar[int] = 1


@dataclass(frozen=True)
class Ref:
    """`name(subscripts)%part(element)(substring)`, where all but the name are optional."""

    name: str
    type: Type
    rank: int
    subscripts: tuple[Subscript, ...] = ()
    part: str = ""
    element: Subscript | None = None
    substring: tuple[Index, Index] | None = None

    @property
    def is_whole(self) -> bool:
        return not (self.subscripts or self.part or self.substring)


@dataclass(frozen=True)
class Call:
    """An operator or an intrinsic function."""

    name: str
    type: Type
    rank: int
    operands: tuple[Expr, ...]
    options: tuple[tuple[str, Expr], ...] = ()


@dataclass(frozen=True)
class Loop:
    name: str
    first: Index
    last: Index
    step: Index


@dataclass(frozen=True)
class Constructor:
    """`[items]`, or `[(items, loop)]`."""

    type: Type
    items: tuple[Expr, ...]
    loop: Loop | None = None
    rank: ClassVar[int] = 1


class Scope(Enum):
    """Where a variable is declared. The statements are in `body`, whose host is `run`."""

    MODULE = auto()
    HOST = auto()
    DUMMY = auto()
    LOCAL = auto()
    HIDDEN = auto()  # in the host, and reached only through an alias


class Form(Enum):
    EXPLICIT = auto()
    ASSUMED = auto()
    POINTER = auto()
    ALLOCATABLE = auto()
    EQUIVALENCED = auto()
    ASSOCIATED = auto()


@dataclass(frozen=True)
class Variable:
    """Owns storage if it has `initial` values, or else may be an `alias` of another's.

    With neither it starts undefined, or unallocated. A name like `holder%a` makes it a component
    of the one such structure in its scope. Any other structure is a box, with one component.
    """

    name: str
    type: Type
    bounds: tuple[tuple[Index, Index], ...]
    scope: Scope
    form: Form = Form.EXPLICIT
    attribute: str = ""
    initial: tuple[Any, ...] | None = None
    alias: Ref | None = None

    @property
    def holder(self) -> str:
        return self.name.rpartition("%")[0]

    @property
    def is_boxed(self) -> bool:
        return bool(self.holder) and not self.holder.endswith("_holder")

    @property
    def holder_type(self) -> str:
        if self.is_boxed:
            return f"box_{self.type.category}{self.type.kind}_{len(self.bounds)}"
        return self.holder and f"{self.holder}_type"

    @property
    def shape(self) -> Shape:
        return tuple(max(0, upper.value - lower.value + 1) for lower, upper in self.bounds)


@dataclass(frozen=True)
class Function:
    """A reference to a function of one argument, with its definition.

    It stores `filler` in its result before it evaluates `body`, which spoils a left side that
    was wrongly passed as the result. Without one, it is brief enough to be inlined.
    """

    name: str
    type: Type
    rank: int
    prefix: str
    scope: Scope
    dummy: Variable
    result: Variable
    filler: Literal | None
    body: Expr
    argument: Expr


@dataclass(frozen=True)
class Operator:
    """A defined operation on boxes, with its function. A `Ref` to a box's array stands for the box.

    It is the right side of an assignment to a box, or an operand of another. `result` is allocated
    with its own bounds if `allocates`, or else by the assignment of `body`.
    """

    name: str
    type: Type
    rank: int
    dummies: tuple[Variable, ...]
    result: Variable
    allocates: bool
    body: Expr
    operands: tuple[Ref | Operator, ...]


@dataclass(frozen=True)
class Assign:
    left: Ref
    right: Expr


@dataclass(frozen=True)
class Branch:
    mask: Expr | None
    body: tuple[Statement, ...]


@dataclass(frozen=True)
class Where:
    branches: tuple[Branch, ...]


@dataclass(frozen=True)
class Forall:
    loops: tuple[Loop, ...]
    mask: Expr | None
    body: tuple[Statement, ...]


@dataclass(frozen=True)
class Do:
    loop: Loop
    body: tuple[Statement, ...]


@dataclass(frozen=True)
class Pass:
    """A call with contiguous dummies, and the subroutine's definition.

    With INTENT(OUT), `changed` gets `source` reversed. Otherwise its elements move down by one,
    and the last comes from `source`.
    """

    name: str
    intent: str
    assumed_size: bool
    source: Expr
    changed: Ref
    size: Index


@dataclass(frozen=True)
class PassBlock:
    """A call with explicit-shape dummies of rank 2 or 3, and the subroutine's definition.

    With INTENT(OUT), `changed` gets `source` reversed. Otherwise it is reversed itself, and then
    every other slice along the dummies' last dimension comes from `source`.
    """

    name: str
    intent: str
    lower: int
    source: Expr
    changed: Ref
    extents: tuple[Index, ...]


@dataclass(frozen=True)
class Case:
    name: str
    symbols: dict[str, int]
    variables: tuple[Variable, ...]
    body: tuple[Statement, ...]


Expr = Literal | Index | Ref | Call | Constructor | Function | Operator
Subscript = Triplet | Expr
Statement = Assign | Where | Forall | Do | Pass | PassBlock


def walk(node: object) -> Iterator[object]:
    """A node and all the nodes below it."""
    if isinstance(node, tuple):
        for child in node:
            yield from walk(child)
    elif isinstance(node, (Literal, Index, Variable)):
        yield node
    elif dataclasses.is_dataclass(node) and not isinstance(node, Type):
        yield node
        yield from walk(tuple(vars(node).values()))


def without_unused_variables(case: Case) -> Case:
    used = {node.name for node in walk(case.body) if isinstance(node, Ref)}
    for variable in reversed(case.variables):
        if variable.name in used and variable.alias:
            used.add(variable.alias.name)
    return dataclasses.replace(case, variables=tuple(v for v in case.variables if v.name in used))
