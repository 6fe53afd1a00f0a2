"""Reads a module file of gfortran's: compressed text of nested lists, in version 15 or 16."""

import gzip
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Node = Any

# The first section of a file has the specifics of each of these, in this order.
COMPARISONS = "== /= > >= < <="
OPERATORS = f"+ - + - * / ** // .and. .or. .eqv. .neqv. {COMPARISONS} {COMPARISONS} .not.".split()
NO_ARG_CHECK = 1 << 5


class Unreadable(Exception):
    """The file is not one that this reader knows."""


@dataclass
class Symbol:
    name: str
    module: str
    binding: str
    flavor: str
    intent: str
    attributes: list[str]
    has_interface: bool
    ignores_type: bool
    components: list[Node]
    type: Node
    next_in_common: str
    dummies: list[str]
    value: Node
    shape: Node


@dataclass
class Module:
    name: str
    symbols: dict[str, Symbol]
    public: list[str]
    # The specifics of each generic name or operator.
    generics: list[tuple[str, list[str]]]
    # The name, the first member and the binding label of each block.
    commons: list[tuple[str, str, str]]


def parse(text: str) -> Node:
    open_lists: list[Node] = [[]]
    for token in re.findall(r"'(?:[^']|'')*'|[()]|[^\s()]+", text):
        if token == "(":
            open_lists.append([])
        elif token == ")":
            finished = open_lists.pop()
            open_lists[-1].append(finished)
        else:
            open_lists[-1].append(token[1:-1] if token.startswith("'") else token)
    return open_lists[0]


def read_symbol(name: str, module: str, binding: str, body: Node) -> Symbol:
    attributes, components, *rest = body
    if components:
        rest.pop(0)  # Their default accessibility.
    type_, _, next_in_common, dummies, *rest = rest
    value = rest.pop(0) if attributes[0] == "PARAMETER" else None
    return Symbol(name.lower(), module, binding, attributes[0], attributes[1], attributes[7:],
                  attributes[3] != "UNKNOWN", bool(int(attributes[5]) & NO_ARG_CHECK), components,
                  type_, next_in_common, dummies, value, rest[0])


def read_module(path: Path) -> Module:
    try:
        header, text = gzip.decompress(path.read_bytes()).decode().split("\n", 1)
    except (OSError, EOFError, ValueError) as error:
        raise Unreadable(f"{path} is not a module of gfortran's") from error
    if not re.match(r"GFORTRAN module version '1[56]'", header):
        raise Unreadable(f"{path} has a format that is not known: {header}")
    operators, _, generics, commons, *_, table, names = parse(text)
    symbols = {table[at]: read_symbol(table[at + 1], table[at + 2], table[at + 3], table[at + 5])
               for at in range(0, len(table), 6)}
    interfaces = [(name, specifics) for name, _, *specifics in generics]
    interfaces += [(f"operator({sign})", specifics)
                   for sign, specifics in zip(OPERATORS, operators) if specifics]
    return Module(path.stem, symbols, names[2::3], interfaces,
                  [(block[0], block[1], block[4]) for block in commons])
