"""Prints declarations, expressions and statements."""

from __future__ import annotations

from collections.abc import Iterable

from ..fuzzing.text import indent
from .tree import (REAL, Allocate, ArrayOf, Assign, Associate, Binary, Block, Body, Call,
                   Deallocate, Do, Entity, Expr, Fill, Forall, If, Intrinsic, Keyword, Literal,
                   Loop, Move, Name, Parallel, Parentheses, Part, Point, See, SelectType,
                   Statement, Structure, Subscripted, Triplet, Weight, Where)
from .values import Grid, initial_value


def listed(items: Iterable[Expr | Triplet | Keyword]) -> str:
    return ", ".join(map(text, items))


def bounds_text(bounds: Iterable[Triplet]) -> str:
    inside = ", ".join(text(b.last) if b.last and not b.first else text(b) for b in bounds)
    return f"({inside})" if inside else ""


def operand_text(operand: Expr) -> str:
    shown = text(operand)
    return f"({shown})" if isinstance(operand, Binary) or shown[0] == "-" else shown


def call_text(call: Call) -> str:
    callee = {"": "{0}(", "pointer": "to_{0}(", "binding": "holds_{0}%go(",
              "argument": "via_{0}({0}, " if call.arguments else "via_{0}({0}"}[call.through]
    return f"{callee.format(call.name)}{listed(call.arguments)})"


def text(node: Expr | Triplet | Keyword) -> str:
    match node:
        case Name(name):
            return name
        case Literal(value, of):
            return f"'{value}'" if isinstance(value, str) else f"{value}{'d0' * (of == REAL)}"
        case Part(base, name):
            return f"{text(base)}%{name}"
        case Subscripted(base, subscripts):
            return f"{text(base)}({listed(subscripts)})"
        case Triplet(first, last, step):
            ends = ":".join(text(end) if end else "" for end in (first, last))
            return ends if step == 1 else f"{ends}:{step}"
        case Binary(operator, left, right):
            return f"{operand_text(left)} {operator} {operand_text(right)}"
        case Parentheses(operand):
            return f"({text(operand)})"
        case Intrinsic(name, operands):
            return f"{name}({listed(operands)})"
        case ArrayOf(of, items):
            return f"[{listed(items)}]" if items else f"[{of} ::]"
        case Structure(of, fields):
            return f"{of}({listed(fields)})"
        case Keyword(name, given):
            return f"{name}={text(given)}"
        case Weight(passed):
            return f"{text(passed)}%weight()"
        case Call():
            return call_text(node)


def declaration(entity: Entity, is_static: bool = False) -> str:
    """Components and module variables are static: their pointers start out null."""
    spec = entity.type
    if entity.is_record:
        spec = f"{'class' if entity.polymorphic else 'type'}({spec})"
    intent = entity.intent if entity.intent in ("", "value") else f"intent({entity.intent})"
    flags = [name for name in ("target", "optional", "contiguous") if getattr(entity, name)]
    attributes = ", ".join(filter(None, [spec, entity.holder, *flags, intent]))
    start = " => null()" if is_static and entity.holder == "pointer" else ""
    if entity.initial is not None:
        start = f" = {initializer(entity)}"
    return f"{attributes} :: {entity.name}{bounds_text(entity.bounds)}{start}"


def initializer(entity: Entity) -> str:
    value = initial_value(entity)
    if not isinstance(value, Grid):
        return str(value)
    return f"reshape({value.items}, {list(value.shape)})" if value.shape[1:] else str(value.items)


def control(loop: Loop, separator: str) -> str:
    steps = [] if loop.step == 1 else [str(loop.step)]
    return f"{loop.index} = {separator.join([text(loop.first), text(loop.last), *steps])}"


def parallel_lines(statement: Parallel) -> list[str]:
    loop, body = statement.loop, indent(body_lines(statement.body))
    clauses = "".join(f" {c.name}({'+:' * (c.name == 'reduction')}{c.variable.name})"
                      for c in statement.clauses)
    do, team = f"do {control(loop, ', ')}", "num_threads(2)"
    match statement.form:
        case "concurrent":
            return [f"do concurrent ({control(loop, ':')}){clauses}", *body, "end do"]
        case "parallel do":
            return [f"!$omp parallel do {team} schedule(static, 1){clauses}", do, *body, "end do"]
        case "do":
            return [f"!$omp parallel {team}", f"!$omp do schedule(static, 1){clauses}", do, *body,
                    "end do", "!$omp end parallel"]
        case "parallel":
            index = f"  {loop.index} = {text(loop.first)} + ({loop.step})*omp_get_thread_num()"
            return [f"!$omp parallel {team} private({loop.index}){clauses}", index, *body,
                    "!$omp end parallel"]
    # A task that started with a BLOCK would end with it.
    return [f"!$omp parallel {team}", "!$omp single", do,
            f"  !$omp task firstprivate({loop.index}){clauses}", "  continue", *body,
            "  !$omp end task", "end do", "!$omp end single", "!$omp end parallel"]


def action(statement: Statement) -> str | None:
    """The one line of a statement that is not a construct."""
    match statement:
        case Assign(left, right):
            return f"{text(left)} = {text(right)}"
        case Point(pointer, None):
            return f"nullify ({text(pointer)})"
        case Point(pointer, target, bounds) if target:
            return f"{text(Subscripted(pointer, bounds) if bounds else pointer)} => {text(target)}"
        case Allocate(new, bounds, of, model):
            return (f"allocate ({f'{of} :: ' if of else ''}{text(new)}{bounds_text(bounds)}"
                    f"{f', {text(model)}' if model else ''})")
        case Deallocate(old):
            return f"deallocate ({text(old)})"
        case Move(source, to):
            return f"call move_alloc({listed([source, to])})"
        case Fill(new, start, depth):
            return f"call fill({listed([new, start])}{'' if depth is None else f', {depth}'})"
        case See(Intrinsic("finalizations")):
            return "call see_finalizations()"
        case See(value):
            return f"call see({text(value)})"
        case Call():
            return f"call {call_text(statement)}"
        case Where(mask, assignment):
            return f"where ({text(mask)}) {action(assignment)}"
        case Forall(loop, assignment):
            return f"forall ({control(loop, ':')}) {action(assignment)}"
    return None


def statement_lines(statement: Statement) -> list[str]:
    match statement:
        case If(condition, (only,)) if line := action(only):
            return [f"if ({text(condition)}) {line}"]
        case If(condition, body):
            head, end = [f"if ({text(condition)}) then"], "if"
        case Do(loop, body):
            head, end = [f"do {control(loop, ', ')}"], "do"
        case Associate(name, selector, body):
            head, end = [f"associate ({name} => {text(selector)})"], "associate"
        case SelectType(name, selector, guard, of, body):
            head, end = [f"select type ({name} => {text(selector)})", f"{guard} ({of})"], "select"
        case Block(variables, body):
            head, end = ["block", *indent(map(declaration, variables))], "block"
        case Parallel():
            return parallel_lines(statement)
        case _:
            return [str(action(statement))]
    return [*head, *indent(body_lines(body)), f"end {end}"]


def body_lines(body: Body) -> list[str]:
    return [line for statement in body for line in statement_lines(statement)]
