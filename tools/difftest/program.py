"""Wraps a case in a module that sets up and checks its variables, and writes its tape."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..fuzzing.text import indent
from .reference import Machine
from .syntax import Printer, type_name
from .tape import stand_alone
from .tree import Case, Form, Function, Loop, Operator, Pass, PassBlock, Scope, Variable, walk


def tape_item(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(map(tape_item, value))
    if isinstance(value, complex):
        return f"({value.real},{value.imag})"
    if isinstance(value, bool):
        return "T" if value else "F"
    return f'"{value}"' if isinstance(value, str) else str(value)


@dataclass(frozen=True)
class Program:
    """A case, with its bounds either constant or known only at run time."""

    case: Case
    run_time_bounds: bool

    @property
    def name(self) -> str:
        return f"{self.case.name}_{'runtime' if self.run_time_bounds else 'constant'}"

    def renamed_as(self, other: Program) -> Program:
        return Program(replace(self.case, name=other.case.name), self.run_time_bounds)

    def needed_flags(self) -> list[str]:
        return []

    @cached_property
    def printer(self) -> Printer:
        return Printer(self.case.symbols if self.run_time_bounds else {})

    @cached_property
    def outcome(self) -> Machine:
        machine = Machine(self.case.variables)
        machine.run(self.case.body)
        return machine

    def within(self, *scopes: Scope) -> list[Variable]:
        return [variable for variable in self.case.variables if variable.scope in scopes]

    @property
    def outer_variables(self) -> list[Variable]:
        """Those that `run` sets up. A dummy without an alias has an actual of its own name."""
        return [variable for variable in self.case.variables
                if variable.scope is not Scope.LOCAL and variable.form is not Form.ASSUMED]

    def checked(self, variables: list[Variable]) -> list[Variable]:
        return [v for v in variables if v.name in self.outcome.views
                and (v.initial is not None or v.form is Form.ALLOCATABLE)]

    def tape(self) -> str:
        items = [" ".join(map(str, self.case.symbols.values()))]
        outer, local = self.outer_variables, self.within(Scope.LOCAL)
        for variable in outer + local:
            items += map(tape_item, variable.initial or ())
        for variable in self.checked(local + outer):
            view = self.outcome.views[variable.name]
            if variable.form is Form.ALLOCATABLE:
                items += (f"{low}:{low + size - 1}" for low, size in zip(view.lbound, view.shape))
            items += map(tape_item, view.load().elements)
        return "".join(item + "|" for item in items)

    def bounds(self, variable: Variable, pattern: str) -> str:
        dimensions = [pattern.format(*map(self.printer.index, ends)) for ends in variable.bounds]
        return f"({', '.join(dimensions)})" if dimensions else ""

    def declaration(self, variable: Variable, *attributes: str) -> str:
        spec = type_name(variable.type)
        pattern = "{}:" if variable.form is Form.ASSUMED else "{}:{}"
        if variable.form in (Form.POINTER, Form.ALLOCATABLE):
            attributes, pattern = (variable.form.name.lower(), *attributes), ":"
        if variable.attribute == "deferred":
            spec = "character(:)"
        elif variable.attribute:
            attributes += (variable.attribute,)
        if variable.type.is_text and variable.form is Form.ASSUMED:
            spec = "character(*)"
        dimensions = self.bounds(variable, pattern)
        return f"{', '.join([spec, *attributes])} :: {variable.name.rpartition('%')[2]}{dimensions}"

    def declarations(self, variables: list[Variable]) -> list[str]:
        lines = list(dict.fromkeys(
            f"type({v.holder_type}) :: {v.holder}" if v.holder else self.declaration(v)
            for v in variables if v.form is not Form.ASSOCIATED))
        return lines + [f"equivalence ({v.name}, {Printer({}).ref(v.alias)})"
                        for v in variables if v.alias and v.form is Form.EQUIVALENCED]

    def holder_types(self) -> list[str]:
        lines = []
        for name in sorted({variable.holder_type for variable in self.case.variables} - {""}):
            components = [self.declaration(v) for v in self.case.variables if v.holder_type == name]
            lines += [f"type {name}", *indent(dict.fromkeys(components)), "end type"]
        return lines

    @property
    def operators(self) -> list[Operator]:
        return [node for node in walk(self.case.body) if isinstance(node, Operator)]

    def interfaces(self) -> list[str]:
        return [line for operator in self.operators
                for line in (f"interface operator(.{operator.name}.)",
                             f"  module procedure {operator.name}", "end interface")]

    def statements(self) -> list[str]:
        lines = self.printer.block(self.case.body)
        for v in reversed(self.case.variables):
            if v.alias and v.form is Form.ASSOCIATED:
                lines = indent([f"associate ({v.name} => {self.printer.ref(v.alias)})", *lines,
                                "end associate"])
        return lines

    def set_up(self, variables: list[Variable]) -> list[str]:
        lines = []
        for variable in variables:
            name, alias = variable.name, variable.alias
            if alias and variable.form is Form.POINTER:
                bounds = self.bounds(variable, "{}:" if alias.rank == len(variable.bounds)
                                     else "{}:{}")
                lines.append(f"{name}{bounds} => {self.printer.ref(alias)}")
            elif variable.initial is not None:
                if variable.form is Form.ALLOCATABLE:
                    spec = f"{type_name(variable.type)} :: " * (variable.attribute == "deferred")
                    lines.append(f"allocate ({spec}{name}{self.bounds(variable, '{}:{}')})")
                lines.append(f"call fill({name})")
        return lines

    def checks(self, variables: list[Variable]) -> list[str]:
        lines = []
        for variable in self.checked(variables):
            name = variable.name
            if variable.form is Form.ALLOCATABLE:
                lines += [f"call check_bounds('{name}', lbound({name}, {d}), ubound({name}, {d}))"
                          for d in range(1, len(variable.bounds) + 1)]
            lines.append(f"call check({name}, '{name}')")
        return lines

    def functions(self, scope: Scope) -> list[str]:
        lines = []
        for f in {node.name: node for node in walk(self.case.body)
                  if isinstance(node, Function) and node.scope is scope}.values():
            body = [self.declaration(f.dummy, "intent(in)"), self.declaration(f.result),
                    *loop_indices(f.body)]
            if f.result.form is Form.ALLOCATABLE:
                body.append(f"allocate (r{self.bounds(f.result, '{}:{}')})")
            body += [f"r = {self.printer.expr(value)}" for value in (f.filler, f.body) if value]
            lines += [f"{f.prefix} function {f.name}({f.dummy.name}) result(r)".strip(),
                      *indent(body), "end function"]
        return lines

    def operator_functions(self) -> list[str]:
        lines = []
        for operator in self.operators:
            result, dummies = operator.result, ", ".join(v.holder for v in operator.dummies)
            body = [f"type({result.holder_type}), intent(in) :: {dummies}",
                    *self.declarations([result]), *loop_indices(operator.body)]
            if operator.allocates:
                body.append(f"allocate ({result.name}{self.bounds(result, '{}:{}')})")
            body.append(f"{result.name} = {self.printer.expr(operator.body)}")
            lines += [f"function {operator.name}({dummies}) result({result.holder})",
                      *indent(body), "end function"]
        return lines

    def block_subroutines(self) -> list[str]:
        lines = []
        for call in (node for node in walk(self.case.body) if isinstance(node, PassBlock)):
            spec, extents = type_name(call.changed.type), ["n1", "n2", "n3"][:len(call.extents)]
            intent = f", intent({call.intent})" if call.intent else ""
            uppers = [f"{extent}{call.lower - 1:+}" for extent in extents]
            bounds = ", ".join(f"{call.lower}:{upper}" for upper in uppers)
            backward = ", ".join(f"{upper}:{call.lower}:-1" for upper in uppers)
            slices = ":, " * (len(extents) - 1) + "::2"
            work = [f"y = y({backward})", f"y({slices}) = x({slices})"]
            if call.intent == "out":
                work = [f"y = x({backward})"]
            lines += [f"subroutine {call.name}(x, y, {', '.join(extents)})",
                      f"  integer :: {', '.join(extents)}", f"  {spec}, intent(in) :: x({bounds})",
                      f"  {spec}{intent} :: y({bounds})", *indent(work), "end subroutine"]
        return lines

    def subroutines(self) -> list[str]:
        lines = []
        for call in (node for node in walk(self.case.body) if isinstance(node, Pass)):
            spec, size = type_name(call.changed.type), "*" if call.assumed_size else "n"
            intent = f", intent({call.intent})" if call.intent else ""
            work = ["do i = 1, n - 1", "  y(i) = y(i + 1)", "end do", "if (n > 0) y(n) = x(n)"]
            if call.intent == "out":
                work = ["do i = 1, n", "  y(i) = x(n + 1 - i)", "end do"]
            lines += [f"subroutine {call.name}(x, y, n)", "  integer :: n, i",
                      f"  {spec}, intent(in) :: x({size})", f"  {spec}{intent} :: y({size})",
                      *indent(work), "end subroutine"]
        return lines

    def module(self) -> list[str]:
        dummies, local = self.within(Scope.DUMMY), self.within(Scope.LOCAL)
        outer, symbols = self.outer_variables, list(self.printer.symbols)
        arguments = {v.holder or v.name: self.printer.ref(v.alias)
                     if v.alias and v.form is Form.ASSUMED else v.holder or v.name for v in dummies}
        arguments |= {symbol: symbol for symbol in symbols}
        body = [
            f"subroutine body({', '.join(arguments)})",
            *indent([*([f"integer, intent(in) :: {', '.join(symbols)}"] if symbols else []),
                     *self.declarations(dummies + local), *loop_indices(self.case.body),
                     *self.set_up(local)]),
            *self.statements(), *indent(self.checks(local)), "end subroutine"]
        run = [
            f"subroutine run_{self.name}()",
            *indent([*self.declarations([v for v in outer if v.scope is not Scope.MODULE]),
                     *self.set_up(outer), f"call body({', '.join(arguments.values())})",
                     *self.checks(outer)]),
            "contains", *indent(body + self.functions(Scope.HOST)), "end subroutine"]
        return [f"module {self.name}", "  use support", "  implicit none",
                *indent(self.holder_types() + self.declarations(self.within(Scope.MODULE))),
                *indent(self.interfaces()), "contains",
                *indent(run + self.functions(Scope.MODULE) + self.operator_functions()),
                *indent(self.subroutines() + self.block_subroutines()), "end module", ""]

    def stand_alone(self, comment: str) -> str:
        return stand_alone(self, comment)


def loop_indices(node: object) -> list[str]:
    names = sorted({loop.name for loop in walk(node) if isinstance(loop, Loop)})
    return [f"integer :: {', '.join(names)}"] if names else []
