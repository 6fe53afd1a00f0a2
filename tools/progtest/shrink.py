"""The steps by which a failing program shrinks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..fuzzing.conformance import Invalid
from .program import Program
from .tree import (INPUTS, INTEGER, REAL, TEXT, Assign, Associate, Binary, Block, Call, Case, Do,
                   Entity, Fill, If, Intrinsic, Literal, Loop, Name, Node, Parallel, Parentheses,
                   Part, Procedure, RecordType, SelectType, Structure, Where, names_in, pruned,
                   rebuilt, walk)

# The fields whose items can be left out one by one.
LISTS = ("body", "clauses", "fields", "components", "types", "dummies")


def replacements(node: Node) -> Iterator[Node]:
    """What could stand in a node's place."""
    match node:
        case Binary("+" | "-" | "*" | "//", left, right):
            yield left
            yield right
        case Parentheses(operand) | Intrinsic("max" | "merge" | "cshift" | "slowly", (operand, *_)):
            yield operand
        case Assign(left, right) if not isinstance(right, (Literal, Name)):
            yield Assign(left, Literal(7))
        case Where(_, assignment):
            yield assignment
        case Parallel(_, loop, (), body):
            yield Do(loop, body)
        case Call() if node.through:
            yield replace(node, through="")
        case Fill() if node.depth:
            yield replace(node, depth=node.depth - 1)
        case RecordType() if node.final:
            yield replace(node, final=False)
        case Entity() if node.contiguous or node.in_common:
            yield replace(node, contiguous=False, in_common=False)


def shorter(items: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    size = len(items) // 2
    while size > 1:
        yield from (items[:i] + items[i + size:] for i in range(0, len(items) - 1, size))
        size //= 2
    for i in reversed(range(len(items))):
        yield items[:i] + items[i + 1:]
        if isinstance(items[i], (If, Do, Block, Associate, SelectType)):
            yield items[:i] + items[i].body + items[i + 1:]


def edits(node: Any, drops: bool) -> Iterator[Any]:
    """Copies of a tree that each lack part of one list, or else have one node replaced."""
    if isinstance(node, tuple):
        for i, child in enumerate(node):
            yield from ((*node[:i], changed, *node[i + 1:]) for changed in edits(child, drops))
    elif isinstance(node, Node):
        yield from () if drops else replacements(node)
        for name, child in reversed(vars(node).items()):
            changes = [*(shorter(child) if drops and name in LISTS else ()), *edits(child, drops)]
            yield from (replace(node, **{name: changed}) for changed in changes)


def without_stray_arguments(case: Case) -> Case:
    dummies = {dummy.name for procedure in case.procedures for dummy in procedure.dummies}

    def change(node: Node) -> Node:
        if isinstance(node, Call):
            return replace(node, arguments=tuple(a for a in node.arguments if a.name in dummies))
        return node

    return replace(case, main=rebuilt(case.main, change),
                   procedures=rebuilt(case.procedures, change))


def is_complete(case: Case) -> bool:
    """Whether all that it names is declared, even in code that never runs."""
    nodes = list(walk(case))
    declared = {node.name for node in nodes
                if isinstance(node, (Entity, Procedure, RecordType, Associate, SelectType))}
    declared |= {node.index for node in nodes if isinstance(node, Loop)} | {"", *INPUTS}
    named = names_in(case) | {node.name for node in nodes if isinstance(node, Part)}
    named |= {field.name for n in nodes if isinstance(n, Structure) for field in n.fields}
    named |= {getattr(node, "type", "") for node in nodes} - {INTEGER, REAL, TEXT}
    named |= {of.parent for of in case.types}
    has_keys = all(of.parent or of.components[:1] and of.components[0].name == "key"
                   for of in case.types)
    return named <= declared and has_keys


def simplifications(program: Program) -> Iterator[Program]:
    changed = (case for drops in (True, False) for case in edits(program.case, drops))
    for number, case in enumerate(changed):
        case = pruned(without_stray_arguments(replace(case, name=f"try{number}")))
        candidate = Program(case)
        try:
            if is_complete(case) and candidate.tape:
                yield candidate
        except Invalid:
            continue
