"""The steps by which a failing nest shrinks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..fuzzing.conformance import Invalid
from .program import Program
from .tree import (Accumulate, Assign, Body, Expr, If, Index, Jump, Loop, Operation, SetIndex,
                   Statement, pruned, walk)


def simpler_values(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Operation):
        yield from expr.operands
        for i, operand in enumerate(expr.operands):
            for simple in simpler_values(operand):
                yield Operation(expr.name, (*expr.operands[:i], simple, *expr.operands[i + 1:]))
    elif not isinstance(expr, Index):
        yield Index(1)


def unwrapped(statement: Statement) -> Iterator[Body]:
    """A construct's statements without it. A loop leaves its first iteration."""
    match statement:
        case If():
            yield from filter(None, (statement.body, statement.otherwise))
        case Loop((over,), body, concurrent=False):
            if not any(isinstance(node, Jump) and node.loop == over.name for node in walk(body)):
                yield (SetIndex(over.name, over.first), *body)


def simpler_statements(node: Statement) -> Iterator[Statement]:
    if isinstance(node, (If, Loop)):
        yield from (replace(node, body=body) for body in simpler_bodies(node.body))
    match node:
        case If():
            yield from (replace(node, otherwise=body) for body in simpler_bodies(node.otherwise))
        case Loop() if node.mask:
            yield replace(node, mask=None)
        case Assign():
            yield from (replace(node, right=value) for value in simpler_values(node.right))
        case Accumulate():
            yield from (replace(node, term=value) for value in simpler_values(node.term))


def simpler_bodies(body: Body) -> Iterator[Body]:
    """Copies with one change each, the largest changes first."""
    for i, statement in enumerate(body):
        for rest in ((), *unwrapped(statement)):
            yield body[:i] + rest + body[i + 1:]
    for i, statement in enumerate(body):
        yield from ((*body[:i], simple, *body[i + 1:]) for simple in simpler_statements(statement))


def simplifications(program: Program) -> Iterator[Program]:
    for number, body in enumerate(filter(None, simpler_bodies(program.case.body))):
        candidate = Program(pruned(replace(program.case, name=f"try{number}", body=body)))
        try:
            candidate.tape()
        except Invalid:
            continue
        yield candidate
