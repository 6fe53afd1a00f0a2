"""The syntax tree of a program. No name stands for two things in one program."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

INTEGER, REAL, TEXT = "integer", "real(8)", "character(:)"
NUMERIC = (INTEGER, REAL)
# The harness's variables, whose values no optimizer can know. Each value has two names.
INPUTS = {f"{letter}{value}": value for letter in "ij" for value in range(6)}


class Node:
    pass


@dataclass(frozen=True)
class Literal(Node):
    value: int | str
    type: str = INTEGER


@dataclass(frozen=True)
class Name(Node):
    name: str


@dataclass(frozen=True)
class Part(Node):
    """A component, which may be the parent component."""

    base: Expr
    name: str


@dataclass(frozen=True)
class Triplet(Node):
    first: Expr | None = None
    last: Expr | None = None
    step: int = 1


@dataclass(frozen=True)
class Subscripted(Node):
    base: Expr
    subscripts: tuple[Expr | Triplet, ...]


@dataclass(frozen=True)
class Binary(Node):
    operator: str
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Parentheses(Node):
    operand: Expr


@dataclass(frozen=True)
class Intrinsic(Node):
    """A reference to an intrinsic function, or to one of the harness."""

    name: str
    operands: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class ArrayOf(Node):
    type: str
    items: tuple[Expr, ...]


@dataclass(frozen=True)
class Keyword(Node):
    name: str
    value: Expr


@dataclass(frozen=True)
class Structure(Node):
    type: str
    fields: tuple[Keyword, ...]


@dataclass(frozen=True)
class Weight(Node):
    """A call of the binding that every type overrides."""

    object: Expr


@dataclass(frozen=True)
class Call(Node):
    """A CALL statement or a function reference."""

    name: str
    arguments: tuple[Keyword, ...]
    # "", or what the procedure is reached through: "pointer", "binding" or "argument".
    through: str = ""


Expr = (Literal | Name | Part | Subscripted | Binary | Parentheses | Intrinsic | ArrayOf
        | Structure | Weight | Call)
Designator = (Name, Part, Subscripted)


@dataclass(frozen=True)
class Entity(Node):
    """The declaration of a variable, a dummy argument or a component."""

    name: str
    type: str
    bounds: tuple[Triplet, ...] = ()
    # "", "allocatable" or "pointer".
    holder: str = ""
    polymorphic: bool = False
    target: bool = False
    # "in", "out", "inout", "value" or "".
    intent: str = ""
    optional: bool = False
    contiguous: bool = False
    initial: int | None = None
    in_common: bool = False

    @property
    def is_record(self) -> bool:
        return self.type not in (INTEGER, REAL, TEXT)

    @property
    def has_explicit_shape(self) -> bool:
        return bool(self.bounds) and self.bounds[0].last is not None


@dataclass(frozen=True)
class Assign(Node):
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Point(Node):
    """Pointer assignment, with lower bounds or a remapping. No target nullifies."""

    pointer: Expr
    target: Expr | None
    bounds: tuple[Triplet, ...] = ()


@dataclass(frozen=True)
class Allocate(Node):
    object: Expr
    bounds: tuple[Triplet, ...] = ()
    type: str = ""
    # SOURCE= or MOLD=.
    model: Keyword | None = None


@dataclass(frozen=True)
class Deallocate(Node):
    object: Expr


@dataclass(frozen=True)
class Move(Node):
    source: Expr
    to: Expr


@dataclass(frozen=True)
class Fill(Node):
    """Gives opaque values to a numeric array, or values and parts to new records."""

    object: Expr
    start: Expr
    depth: int | None = None


@dataclass(frozen=True)
class See(Node):
    """Has the harness compare a value, with all its parts, with the reference's."""

    value: Expr


@dataclass(frozen=True)
class Loop(Node):
    index: str
    first: Expr
    last: Expr
    step: int = 1


@dataclass(frozen=True)
class Where(Node):
    mask: Expr
    assignment: Assign


@dataclass(frozen=True)
class Forall(Node):
    loop: Loop
    assignment: Assign


@dataclass(frozen=True)
class If(Node):
    condition: Expr
    body: Body


@dataclass(frozen=True)
class Do(Node):
    loop: Loop
    body: Body


@dataclass(frozen=True)
class Clause(Node):
    name: str
    variable: Name


@dataclass(frozen=True)
class Parallel(Node):
    """A loop whose iterations may run at once."""

    # "concurrent", or OpenMP's "parallel do", "do", "parallel" or "task".
    form: str
    loop: Loop
    clauses: tuple[Clause, ...]
    body: Body


@dataclass(frozen=True)
class Associate(Node):
    name: str
    selector: Expr
    body: Body


@dataclass(frozen=True)
class SelectType(Node):
    name: str
    selector: Expr
    # "type is" or "class is".
    guard: str
    type: str
    body: Body


@dataclass(frozen=True)
class Block(Node):
    variables: tuple[Entity, ...]
    body: Body


Statement = (Assign | Point | Allocate | Deallocate | Move | Fill | See | Call | Where | Forall
             | If | Do | Parallel | Associate | SelectType | Block)
Body = tuple[Statement, ...]


@dataclass(frozen=True)
class Procedure(Node):
    name: str
    dummies: tuple[Entity, ...] = ()
    result: Entity | None = None
    # "", "pure" or "elemental".
    purity: str = ""
    internal: bool = False
    variables: tuple[Entity, ...] = ()
    body: Body = ()


@dataclass(frozen=True)
class RecordType(Node):
    name: str
    parent: str
    # Its own, without those that it inherits.
    components: tuple[Entity, ...]
    final: bool = False


@dataclass(frozen=True)
class Case(Node):
    name: str
    types: tuple[RecordType, ...]
    variables: tuple[Entity, ...]
    procedures: tuple[Procedure, ...]
    # The host of the internal procedures.
    main: Procedure


def walk(tree: object) -> Iterator[Node]:
    """All the nodes in a node or a tuple, in no particular order."""
    pending = [tree]
    while pending:
        item = pending.pop()
        if isinstance(item, Node):
            yield item
            pending += vars(item).values()
        elif isinstance(item, tuple):
            pending += item


def rebuilt(tree: Any, change: Callable[[Node], Node]) -> Any:
    """With each node changed, after those below it."""
    if isinstance(tree, tuple):
        return tuple(rebuilt(child, change) for child in tree)
    if isinstance(tree, Node):
        return change(type(tree)(*rebuilt(tuple(vars(tree).values()), change)))
    return tree


def names_in(tree: object) -> set[str]:
    """The variables and the procedures that it refers to."""
    return {node.name for node in walk(tree) if isinstance(node, (Name, Call))}


def pruned(case: Case) -> Case:
    """Without the procedures and the variables that nothing refers to."""
    used = names_in(case.main.body)
    procedures: list[Procedure] = []
    # A procedure comes after those that it calls.
    for procedure in reversed(case.procedures):
        if procedure.name in used:
            procedures.insert(0, procedure)
            used |= names_in(procedure.body)

    def needed(variables: tuple[Entity, ...]) -> tuple[Entity, ...]:
        return tuple(variable for variable in variables if variable.name in used)

    main, *procedures = [replace(p, variables=needed(p.variables))
                         for p in (case.main, *procedures)]
    return Case(case.name, case.types, needed(case.variables), tuple(procedures), main)
