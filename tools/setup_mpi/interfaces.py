"""Writes Fortran that declares what a module of gfortran's does.

The library that gfortran compiled has the code and the data. Its procedures can be called as long
as they take no descriptors, which differ between the compilers.
"""

from collections.abc import Iterator
from dataclasses import replace

from .gfortran import Module, Node, Symbol

ATTRIBUTES = ("OPTIONAL", "VALUE", "TARGET", "ASYNCHRONOUS", "VOLATILE")


def takes_descriptor(dummy: Symbol) -> bool:
    return (bool({"POINTER", "ALLOCATABLE"} & set(dummy.attributes)) or dummy.type[0] == "CLASS"
            or bool(dummy.shape) and dummy.shape[2] not in ("EXPLICIT", "ASSUMED_SIZE"))


def mangle(symbol: Symbol) -> str:
    return f"__{symbol.module}_MOD_{symbol.name}"


def is_module_procedure(procedure: Symbol) -> bool:
    return not {"EXTERNAL", "ABSTRACT", "IS_BIND_C"} & set(procedure.attributes)


class Writer:
    def __init__(self, module: Module, others: set[str]) -> None:
        """`others` are the modules that are converted too, and so can be used."""
        self.module = module
        self.symbols = module.symbols
        types = [symbol for symbol in self.symbols.values()
                 if symbol.flavor == "DERIVED" or "ABSTRACT" in symbol.attributes]
        named = [*types, *(self.symbols[key] for key in module.public)]
        self.used = sorted({symbol.module for symbol in named} & others - {module.name})
        self.left_out: list[str] = []

    def is_own(self, symbol: Symbol) -> bool:
        return not (symbol.module in self.used or symbol.module.startswith(("_", "("))
                    or symbol.name.startswith("_") or "INTRINSIC" in symbol.attributes)

    def expression(self, node: Node) -> str:
        """An asterisk for a bound or a length that is neither a constant nor a name."""
        if not node:
            return "*"
        form, type_, _, value = node[:4]
        if form == "VARIABLE" and not node[4]:
            return self.symbols[value].name
        if form == "STRUCTURE":
            parts = ", ".join(self.expression(part[0]) for part in value)
            return f"{self.symbols[type_[1]].name}({parts})"
        if form == "CONSTANT" and type_[0] == "LOGICAL":
            return ".false." if value == "0" else ".true."
        if form == "CONSTANT" and type_[0] == "CHARACTER":
            return f"'{node[4]}'"
        return f"{value}_{type_[1]}" if form == "CONSTANT" and type_[0] == "INTEGER" else "*"

    def type(self, node: Node) -> str:
        if node[0] == "DERIVED":
            return f"type({self.symbols[node[1]].name})"
        if node[0] == "CHARACTER":
            return f"character({self.expression(node[6][0])})"
        return "type(*)" if node[0] == "ASSUMED" else f"{node[0].lower()}({node[1]})"

    def shape(self, node: Node) -> str:
        if not node:
            return ""
        if node[2] == "ASSUMED_RANK":
            return "(..)"
        bounds = [self.expression(bound) for bound in node[3:]]
        ranges = [f"{low}:{high}" for low, high in zip(bounds[::2], bounds[1::2])]
        return f"({', '.join(ranges)})"

    def describe(self, symbol: Symbol) -> list[str]:
        return [self.type(symbol.type), *(word for word in ATTRIBUTES if word in symbol.attributes)]

    def declare_dummy(self, dummy: Symbol) -> Iterator[str]:
        if dummy.flavor == "PROCEDURE":
            interface = self.symbols.get(dummy.type[2])
            yield f"procedure({interface.name if interface else ''}) :: {dummy.name}"
            return
        words = self.describe(dummy)
        # An assumed type cannot be INTENT(OUT).
        if dummy.intent in ("IN", "INOUT") or dummy.intent == "OUT" and not dummy.ignores_type:
            words.append(f"intent({dummy.intent})")
        yield f"{', '.join(words)} :: {dummy.name}{self.shape(dummy.shape)}"
        if dummy.ignores_type:
            yield f"!dir$ ignore_tkr {dummy.name}"

    def declare_procedure(self, procedure: Symbol) -> Iterator[str]:
        dummies = [self.symbols[key] for key in procedure.dummies]
        attributes = procedure.attributes
        label = procedure.binding
        if is_module_procedure(procedure) and "ELEMENTAL" not in attributes:
            label = mangle(procedure)
        kind = "function" if "FUNCTION" in attributes else "subroutine"
        prefix = " ".join(word for word in ("PURE", "ELEMENTAL") if word in attributes)
        suffix = f"bind(c, name='{label}')" if label else "bind(c)" * ("IS_BIND_C" in attributes)
        yield "abstract interface" if "ABSTRACT" in attributes else "interface"
        yield f"{prefix} {kind} {procedure.name}({', '.join(d.name for d in dummies)}) {suffix}"
        yield "import"
        # Bounds may name the scalars.
        for dummy in sorted(dummies, key=lambda one: (bool(one.shape), one.type[0] != "INTEGER")):
            yield from self.declare_dummy(dummy)
        if kind == "function":
            yield f"{self.type(procedure.type)} :: {procedure.name}"
        yield "end"
        yield "end interface"

    def declare_type(self, symbol: Symbol) -> Iterator[str]:
        yield f"type{', bind(c)' * ('IS_BIND_C' in symbol.attributes)} :: {symbol.name}"
        if "SEQUENCE" in symbol.attributes:
            yield "sequence"
        for _, name, type_, shape, *_ in symbol.components:
            yield f"{self.type(type_)} :: {name}{self.shape(shape)}"
        yield "end type"

    def declare_data(self, symbol: Symbol) -> Iterator[str]:
        entity = symbol.name + self.shape(symbol.shape)
        words = self.describe(symbol)
        if symbol.flavor == "PARAMETER":
            words.append("parameter")
            entity += f" = {self.expression(symbol.value)}"
        elif "IN_COMMON" not in symbol.attributes:
            words.append(f"bind(c, name='{symbol.binding or mangle(symbol)}')")
        if entity.endswith("*"):
            self.left_out.append(symbol.name)
        else:
            yield f"{', '.join(words)} :: {entity}"

    def declare_commons(self) -> Iterator[str]:
        for name, key, label in self.module.commons:
            if not self.is_own(self.symbols[key]):
                continue
            while key in self.symbols:
                yield f"common /{name}/ {self.symbols[key].name}"
                key = self.symbols[key].next_in_common
            if label:
                yield f"bind(c, name='{label}') :: /{name}/"

    def find_procedures(self) -> dict[str, Symbol]:
        specifics = [key for _, keys in self.module.generics for key in keys]
        found = {}
        for key in dict.fromkeys(self.module.public + specifics):
            symbol = self.symbols[key]
            if (symbol.flavor != "PROCEDURE" or not self.is_own(symbol)
                    or "GENERIC" in symbol.attributes and key not in specifics):
                continue
            dummies = [self.symbols[dummy] for dummy in symbol.dummies]
            if "IS_BIND_C" not in symbol.attributes and any(map(takes_descriptor, dummies)):
                self.left_out.append(symbol.name)
            elif is_module_procedure(symbol) and "ELEMENTAL" in symbol.attributes:
                # It may have no binding label, so lib/Driver/LLVMOptions.cpp finds it by this name.
                name = f"gfortran_module__{symbol.module}__{symbol.name}"
                found[key] = replace(symbol, name=name)
            else:
                found[key] = symbol
        return found

    def lines(self) -> Iterator[str]:
        yield f"module {self.module.name}"
        yield "use, intrinsic :: iso_c_binding, only: c_ptr, c_funptr"
        yield from (f"use {name}" for name in self.used)
        own = [self.symbols[key] for key in dict.fromkeys(self.module.public)
               if self.is_own(self.symbols[key])]
        if not any(self.symbols[key].name == "c_ptr" for key in self.module.public):
            yield "private :: c_ptr, c_funptr"
        for symbol in own:
            if symbol.flavor == "DERIVED":
                yield from self.declare_type(symbol)
        for symbol in own:
            if symbol.flavor in ("PARAMETER", "VARIABLE"):
                yield from self.declare_data(symbol)
        yield from self.declare_commons()

        procedures = self.find_procedures()
        for symbol in sorted(procedures.values(), key=lambda one: "ABSTRACT" not in one.attributes):
            if symbol.has_interface:
                yield from self.declare_procedure(symbol)
            else:
                typed = self.type(symbol.type) if symbol.type[0] != "UNKNOWN" else ""
                yield f"procedure({typed}) :: {symbol.name}"
        for name, keys in self.module.generics:
            if names := sorted({procedures[key].name for key in keys if key in procedures}):
                yield f"interface {name}"
                yield from (f"procedure {specific}" for specific in names)
                yield "end interface"
        yield "end module"
