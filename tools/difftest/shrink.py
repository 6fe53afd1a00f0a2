"""The steps by which a failing program shrinks."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any

from ..fuzzing.conformance import Invalid
from .elementals import ELEMENTALS
from .program import Program
from .tree import (Assign, Branch, Call, Case, Constructor, Do, Expr, Forall, Function, Index,
                   Literal, Operator, Pass, PassBlock, Ref, Variable, Where, walk,
                   without_unused_variables)
from .values import ANY_LENGTH, ITEM, Type, convert

STATEMENTS = (Assign, Where, Forall, Do, Pass, PassBlock)
OPTIONAL = ("mask", "back", "order", "pad", "boundary")


def constant(of: Type) -> list[Expr]:
    if of == ITEM or of.length == ANY_LENGTH:
        return []
    return [Literal(of, convert("x" if of.is_text else True, of))]


def replacements(node: object) -> Iterator[Any]:
    """What could stand in a node's place. An expression keeps its type and rank."""
    match node:
        case Call() | Constructor() | Function():
            # A function's body means nothing outside it.
            below = walk(node.argument if isinstance(node, Function) else node)
            yield from (inner for inner in below if inner is not node
                        and isinstance(inner, (Literal, Ref, Call, Constructor, Function))
                        and (inner.type, inner.rank) == (node.type, node.rank))
    match node:
        case Call():
            for i, (key, _) in enumerate(node.options):
                if key in OPTIONAL:
                    yield dataclasses.replace(node, options=node.options[:i] + node.options[i + 1:])
            for i, operand in enumerate(node.operands if node.name in ELEMENTALS else ()):
                others = node.operands[:i] + node.operands[i + 1:]
                if not isinstance(operand, (Literal, Index)) and any(
                        other.rank == node.rank for other in others):
                    for simple in constant(operand.type):
                        yield dataclasses.replace(node, operands=(*others[:i], simple, *others[i:]))
        case Operator():
            yield from node.operands
        case Assign() if not isinstance(node.right, Literal):
            yield from (Assign(node.left, simple) for simple in constant(node.left.type))
        case Forall() if node.mask:
            yield dataclasses.replace(node, mask=None)
        case Where() if len(node.branches) > 1:
            yield Where(node.branches[:-1])
            if node.branches[1].mask:
                yield Where(node.branches[1:])


def simpler(node: Any) -> Iterator[Any]:
    """Copies of a tree with one change each, the largest changes first."""
    if isinstance(node, tuple):
        for i, child in enumerate(node):
            if isinstance(child, STATEMENTS) and len(node) > 1:
                yield node[:i] + node[i + 1:]
            if isinstance(child, Where):
                yield from (node[:i] + branch.body + node[i + 1:] for branch in child.branches)
        for i, child in enumerate(node):
            yield from ((*node[:i], changed, *node[i + 1:]) for changed in simpler(child))
    elif isinstance(node, (Ref, Call, Constructor, Function, Operator, Branch, *STATEMENTS)):
        yield from replacements(node)
        for name, child in vars(node).items():
            yield from (dataclasses.replace(node, **{name: changed}) for changed in simpler(child))


def is_scoped(node: object, names: set[str]) -> bool:
    """Whether all names and loop indices are in scope, even in code that never runs."""
    if isinstance(node, tuple):
        return all(is_scoped(child, names) for child in node)
    match node:
        case Index():
            return not node.loop or node.loop in names
        case Ref() if node.name not in names:
            return False
        case Function():
            names = names | {node.dummy.name}
        case Operator():
            names = names | {dummy.name for dummy in node.dummies}
        case Forall():
            names = names | {loop.name for loop in node.loops}
        case Do(loop=loop) | Constructor(loop=loop) if loop:
            names = names | {loop.name}
    if isinstance(node, (Literal, Variable, Type)) or not dataclasses.is_dataclass(node):
        return True
    return is_scoped(tuple(vars(node).values()), names)


def candidates(program: Program) -> Iterator[Program]:
    case = program.case
    for number, body in enumerate(simpler(case.body)):
        changed = without_unused_variables(Case(f"try{number}", case.symbols, case.variables, body))
        candidate = Program(changed, program.run_time_bounds)
        try:
            candidate.tape()
        except Invalid:
            continue
        if is_scoped(body, {variable.name for variable in case.variables}):
            yield candidate
