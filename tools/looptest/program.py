"""Wraps a nest in a module that sets up and checks its variables, and writes its tape."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from ..difftest import tape
from ..fuzzing.text import indent
from .reference import Machine
from .syntax import Printer, part, pointing, subscripted
from .tree import Call, Case, Form, Scope, Variable, walk

# The support module's `l`, `n` and `s`.
SYMBOLS = "0 0 1"
DIMENSIONS = {Form.ADJUSTABLE: "{}:{}+l", Form.ASSUMED: "{}:", Form.ALLOCATABLE: ":",
              Form.POINTER: ":"}


def shaped(name: str, variable: Variable, form: Form) -> str:
    pattern = DIMENSIONS.get(form, "{}:{}")
    return subscripted(name, [pattern.format(*ends) for ends in variable.bounds])


def declaration(v: Variable) -> str:
    attributes = [v.type] + ["target"] * v.is_target
    if v.form in (Form.ALLOCATABLE, Form.POINTER):
        attributes.append(v.form.name.lower())
    return f"{', '.join(attributes)} :: {shaped(v.name.removeprefix('h%'), v, v.form)}"


def declarations(variables: list[Variable]) -> list[str]:
    lines = list(dict.fromkeys("type(holder) :: h" if "%" in v.name else declaration(v)
                               for v in variables))
    for v in variables:
        if v.alias and v.form is Form.EQUIVALENCED:
            lines.append(f"equivalence ({v.name}, {part(v, v.alias)})")
    return lines


def is_filled(v: Variable) -> bool:
    """Other scalars are assigned, since a compiler may give up on one whose address is taken."""
    return bool(v.initial) and (bool(v.bounds) or v.type == "integer" and v.scope != Scope.LOCAL)


def set_up(variables: list[Variable]) -> list[str]:
    lines = []
    for v in variables:
        if v.form is Form.ALLOCATABLE:
            lines.append(f"allocate ({shaped(v.name, v, Form.ADJUSTABLE)})")
        if v.alias and v.form is Form.POINTER:
            lines.append(pointing(v, v.alias))
        elif v.initial:
            lines.append(f"call fill({v.name})" if is_filled(v) else f"{v.name} = {v.initial[0]}")
    return lines


@dataclass(frozen=True)
class Program:
    case: Case

    @property
    def name(self) -> str:
        return self.case.name

    def renamed_as(self, other: Program) -> Program:
        return Program(replace(self.case, name=other.name))

    def needed_flags(self) -> list[str]:
        return []

    def stand_alone(self, comment: str) -> str:
        return tape.stand_alone(self, comment)

    def statements(self) -> list[str]:
        return Printer(self.case).block(self.case.body)

    @cached_property
    def expected(self) -> dict[str, list[int | None]]:
        """DO CONCURRENT leaves its scratch variables undefined, so those are left out."""
        machine = Machine(self.case)
        contents = {v.name: machine.contents(v.name)
                    for v in self.case.variables if v.initial and v.is_checked}
        return {name: values for name, values in contents.items() if None not in values}

    def within(self, *scopes: Scope) -> list[Variable]:
        return [variable for variable in self.case.variables if variable.scope in scopes]

    @property
    def outer(self) -> list[Variable]:
        """Those that the caller sets up. A dummy without an alias has an actual of its own name."""
        return [v for v in self.within(Scope.DUMMY, Scope.MODULE, Scope.CALLER)
                if v.form is not Form.ASSUMED]

    def tape(self) -> str:
        local = self.within(Scope.LOCAL)
        items = [SYMBOLS, *(value for v in self.outer + local if is_filled(v)
                            for value in v.initial),
                 *(value for v in local + self.outer for value in self.expected.get(v.name, ()))]
        return "".join(f"{item}|" for item in items)

    def checks(self, variables: list[Variable]) -> list[str]:
        return [f"call check({v.name if v.bounds else f'real({v.name}, 8)'}, '{v.name}')"
                for v in variables if v.name in self.expected]

    def functions(self) -> list[str]:
        printer, lines = Printer(self.case), []
        for call in (node for node in walk(self.case.body) if isinstance(node, Call)):
            lines += [f"pure {self.case.type} function {call.name}(x)",
                      f"  {printer.variables[call.argument].type}, intent(in) :: x",
                      f"  {call.name} = {printer.expr(call.result)}", "end function"]
        return lines

    def module(self) -> list[str]:
        dummies, local = self.within(Scope.DUMMY), self.within(Scope.LOCAL)
        arguments = {v.name.partition("%")[0]: part(v, v.alias)
                     if v.alias and v.form is Form.ASSUMED else v.name.partition("%")[0]
                     for v in dummies}
        components = [declaration(v) for v in self.case.variables if "%" in v.name]
        nest = [f"subroutine nest({', '.join(arguments)})",
                *indent(declarations(dummies + local) + set_up(local)), *self.statements(),
                *indent(self.checks(local)), "end subroutine"]
        caller = [*declarations([v for v in self.outer if v.scope is not Scope.MODULE]),
                  *set_up(self.outer), f"call nest({', '.join(arguments.values())})",
                  *self.checks(self.outer)]
        specification = ["use support", "implicit none",
                         *(["type holder", *indent(components), "end type"] if components else []),
                         *declarations(self.within(Scope.MODULE))]
        procedures = [f"subroutine run_{self.name}()", *indent(caller), "end subroutine", *nest,
                      *self.functions()]
        return [f"module {self.name}", *indent(specification), "contains", *indent(procedures),
                "end module", ""]
