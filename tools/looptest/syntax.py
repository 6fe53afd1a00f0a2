"""Prints the statements of a case as Fortran."""

from __future__ import annotations

from ..fuzzing.text import indent
from .tree import (Accumulate, Alias, Assign, Body, Call, Case, Expr, If, Index, Jump, Loop,
                   Operation, Point, Range, Reduction, Ref, Section, SetIndex, Statement, Variable,
                   walk)

# For each type of data, how to write a constant and a conversion.
SPELLINGS = {"integer": ("{}", "int({})"), "integer(8)": ("{}_8", "int({}, 8)"),
             "real": ("{}.0", "real({})"), "real(8)": ("{}d0", "real({}, 8)")}


def index(value: Index) -> str:
    terms = [(times, "*".join([str(abs(times))] * (abs(times) != 1) + list(names)))
             for times, names in value.terms]
    if value.constant or not terms:
        terms.append((value.constant, str(abs(value.constant))))
    return "".join(("-" if sign < 0 else "+") + text for sign, text in terms).removeprefix("+")


def subscripted(name: str, subscripts: list[str]) -> str:
    return f"{name}({', '.join(subscripts)})" if subscripts else name


def ref(node: Ref) -> str:
    return subscripted(node.name, [
        f"{index(s.first)}:{index(s.first + (s.size - 1))}" if isinstance(s, Section)
        else ref(s) if isinstance(s, Ref) else index(s) for s in node.subscripts])


def part(variable: Variable, alias: Alias) -> str:
    """`s` is 1, which hides the stride from the compiler."""
    return subscripted(alias.base, [
        f"{index(first)}:{index(last)}:{index(Index.of('s', times=step))}" if step else index(first)
        for first, last, step in alias.triplets(variable.bounds)])


def pointing(pointer: Variable, alias: Alias) -> str:
    lower_bounds = [f"{low}:" for low, _ in pointer.bounds]
    return f"{subscripted(pointer.name, lower_bounds)} => {part(pointer, alias)}"


def control(over: Range, separator: str) -> str:
    limits = [over.first, over.last] + [over.step] * (over.step != Index(1))
    return f"{over.name} = {separator.join(map(index, limits))}"


class Printer:
    def __init__(self, case: Case) -> None:
        self.constant, self.conversion = SPELLINGS[case.type]
        self.variables = {variable.name: variable for variable in case.variables}

    def expr(self, node: Expr, is_operand: bool = False) -> str:
        match node:
            case Index():
                plain = not node.terms and node.constant >= 0
                return (self.constant if plain else self.conversion).format(index(node))
            case Ref():
                return ref(node)
            case Operation(name, operands) if name.isalpha():
                return subscripted(name, [self.expr(operand) for operand in operands])
            case Operation(name, (left, right)):
                text = f"{self.expr(left, name == '*')} {name} {self.expr(right, name in '+-*')}"
                return f"({text})" if is_operand else text
            case Reduction():
                return f"{node.name}({ref(node.array)})"
        assert isinstance(node, Call)
        return f"{node.name}({node.argument})"

    def header(self, loop: Loop) -> str:
        if not loop.concurrent:
            return f"do {control(loop.ranges[0], ', ')}"
        controls = [control(over, ":") for over in loop.ranges]
        masks = [self.expr(loop.mask)] if loop.mask else []
        specifiers = [f"{kind}({name})" if kind.startswith("local") else f"reduce({kind}: {name})"
                      for name, kind in loop.locality]
        return " ".join([subscripted("do concurrent ", controls + masks), *specifiers])

    def statement(self, node: Statement) -> list[str]:
        match node:
            case Assign():
                return [f"{ref(node.left)} = {self.expr(node.right)}"]
            case SetIndex():
                return [f"{node.name} = {index(node.value)}"]
            case Accumulate(name, operation, term):
                return self.statement(Assign(Ref(name), Operation(operation, (Ref(name), term))))
            case Point():
                return [pointing(self.variables[node.name], node.alias)]
            case If():
                otherwise = ["else", *self.block(node.otherwise)] if node.otherwise else []
                return [f"if ({self.expr(node.condition)}) then", *self.block(node.body),
                        *otherwise, "end if"]
            case Jump():
                return [f"{node.keyword} over_{node.loop}"]
            case Loop():
                name = node.ranges[0].name
                if not any(isinstance(each, Jump) and each.loop == name for each in walk(node)):
                    return [self.header(node), *self.block(node.body), "end do"]
                return [f"over_{name}: {self.header(node)}", *self.block(node.body),
                        f"end do over_{name}"]

    def block(self, body: Body) -> list[str]:
        return indent(line for statement in body for line in self.statement(statement))
