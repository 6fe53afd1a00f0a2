"""Writes expressions and statements as Fortran."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..fuzzing.text import indent
from .elementals import COMPARISONS, MATH
from .tree import (Assign, Call, Constructor, Do, Expr, Forall, Function, Index, Literal, Loop,
                   Operator, Pass, PassBlock, Ref, Statement, Subscript, Triplet, Where)
from .values import COMPONENTS, ITEM, LOGICAL, Type

PRECEDENCE = {".eqv.": 1, ".neqv.": 1, ".or.": 2, ".and.": 3, ".not.": 4,
              **dict.fromkeys(COMPARISONS, 5), "//": 6, "+": 7, "-": 7, "negate": 7,
              "*": 8, "/": 8, "**": 9}
PRIMARY = 10


def type_name(of: Type) -> str:
    if of == ITEM:
        return "type(item)"
    return f"{of.category}({of.length if of.is_text else of.kind})"


def literal(of: Type, value: Any) -> str:
    if of == ITEM:
        *scalars, vector = value
        parts = [literal(part, scalar) for part, scalar in zip(COMPONENTS.values(), scalars)]
        return f"item({', '.join(parts)}, {list(vector)})"
    if of == LOGICAL:
        return ".true." if value else ".false."
    if of.is_text:
        return f"'{value}'"
    suffix = "" if of.kind == 4 else f"_{of.kind}"
    if of.category == "complex":
        return f"({value.real}{suffix}, {value.imag}{suffix})"
    return f"{value}{suffix}"


@dataclass(frozen=True)
class Printer:
    """Writes bounds in terms of `symbols`. With none, they are all constants."""

    symbols: dict[str, int]

    def index(self, index: Index) -> str:
        terms, constant = [(index.scale, index.loop)], index.value
        if index.symbol in self.symbols:
            terms.append((index.factor, index.symbol))
            constant -= index.factor * self.symbols[index.symbol]
        written = "".join({1: "+", -1: "-"}.get(factor, f"{factor:+}*") + name
                          for factor, name in terms if factor)
        if constant or not written:
            written += f"{constant:+}"
        return written.removeprefix("+")

    def subscript(self, subscript: Subscript) -> str:
        if not isinstance(subscript, Triplet):
            return self.expr(subscript)
        ends = ":".join(self.index(end) if end else "" for end in (subscript.first, subscript.last))
        return f"{ends}:{self.index(subscript.step)}" if subscript.step else ends

    def ref(self, ref: Ref) -> str:
        written = ref.name
        if ref.subscripts:
            written += f"({', '.join(map(self.subscript, ref.subscripts))})"
        if ref.part:
            written += f"%{ref.part}"
        if ref.element:
            written += f"({self.subscript(ref.element)})"
        if ref.substring:
            written += f"({':'.join(map(self.index, ref.substring))})"
        return written

    def loop(self, loop: Loop, separator: str) -> str:
        limits = [loop.first, loop.last] + ([loop.step] if loop.step != Index(1) else [])
        return f"{loop.name} = {separator.join(map(self.index, limits))}"

    def call(self, call: Call) -> str:
        if level := PRECEDENCE.get(call.name):
            last = self.expr(call.operands[-1], level + 1)
            if len(call.operands) == 1:
                return f"-{last}" if call.name == "negate" else f"{call.name} {last}"
            return f"{self.expr(call.operands[0], level + (call.name == '**'))} {call.name} {last}"
        arguments = ", ".join([*map(self.expr, call.operands),
                               *(f"{key}={self.expr(value)}" for key, value in call.options)])
        if call.name == "power":
            base, exponent = (self.expr(operand, PRIMARY) for operand in call.operands)
            return f"anint(16*{base}**{exponent})"
        if call.name in MATH:
            return f"anint(16*{call.name}({arguments}))"
        if call.name == "norm2":
            return f"anint(norm2({arguments})**2)"
        return f"({arguments})" if call.name == "parentheses" else f"{call.name}({arguments})"

    def box(self, box: Ref | Operator, is_last_operand: bool = False) -> str:
        if isinstance(box, Ref):
            return box.name.rpartition("%")[0]
        *first, last = box.operands
        written = " ".join([*map(self.box, first), f".{box.name}.", self.box(last, True)])
        return f"({written})" if is_last_operand else written

    def expr(self, expr: Expr, least_precedence: int = 0) -> str:
        level = PRIMARY
        match expr:
            case Literal():
                written = literal(expr.type, expr.value)
                level = PRECEDENCE["-"] if written.startswith("-") else level
            case Index():
                written = self.index(expr)
                level = level if written.isalnum() else PRECEDENCE["+"]
            case Ref():
                written = self.ref(expr)
            case Function():
                written = f"{expr.name}({self.expr(expr.argument)})"
            case Operator():
                written = self.box(expr)
            case Call():
                written, level = self.call(expr), PRECEDENCE.get(expr.name, level)
            case Constructor():
                written = ", ".join(map(self.expr, expr.items))
                if expr.loop:
                    written = f"({written}, {self.loop(expr.loop, ', ')})"
                if not expr.items or (expr.loop and expr.type.is_text):
                    spec = "item" if expr.type == ITEM else type_name(expr.type)
                    written = f"{spec} :: {written}"
                written = f"[{written}]"
        return f"({written})" if level < least_precedence else written

    def block(self, body: Iterable[Statement]) -> list[str]:
        return indent(line for statement in body for line in self.statement(statement))

    def construct(self, keyword: str, header: str, body: tuple[Statement, ...]) -> list[str]:
        if len(body) == 1 and isinstance(body[0], Assign):
            return [f"{keyword} ({header}) {self.statement(body[0])[0]}"]
        return [f"{keyword} ({header})", *self.block(body), f"end {keyword}"]

    def statement(self, statement: Statement) -> list[str]:
        match statement:
            case Assign(left, Operator() as right):
                return [f"{self.box(left)} = {self.expr(right)}"]
            case Assign():
                return [f"{self.ref(statement.left)} = {self.expr(statement.right)}"]
            case Pass() | PassBlock():
                sizes = (statement.size,) if isinstance(statement, Pass) else statement.extents
                arguments = statement.source, statement.changed, *sizes
                return [f"call {statement.name}({', '.join(map(self.expr, arguments))})"]
            case Do():
                return [f"do {self.loop(statement.loop, ', ')}", *self.block(statement.body),
                        "end do"]
            case Forall():
                header = [self.loop(loop, ":") for loop in statement.loops]
                header += [self.expr(statement.mask)] if statement.mask else []
                return self.construct("forall", ", ".join(header), statement.body)
            case Where((only,)) if only.mask:
                return self.construct("where", self.expr(only.mask), only.body)
        lines: list[str] = []
        for branch in statement.branches:
            mask = f" ({self.expr(branch.mask)})" if branch.mask else ""
            lines += [("elsewhere" if lines else "where") + mask, *self.block(branch.body)]
        return [*lines, "end where"]
