"""Procedure signatures: their notation, and random ones.

iN, rN and cN are INTEGER, REAL and COMPLEX of kind N; {...} is a BIND(C) type;
T[N] is an array component; strN is a CHARACTER of length N; &T is passed by reference.
"""

from __future__ import annotations

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

MAX_ARGS = 14


@dataclass(frozen=True)
class Scalar:
    name: str
    family: str
    kind: int
    fortran: str
    c: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Struct:
    fields: tuple[tuple[Scalar | Struct, int], ...]  # (type, extent); 0: not an array

    def __str__(self) -> str:
        return "{" + ", ".join(f"{t}[{n}]" if n else str(t) for t, n in self.fields) + "}"


@dataclass(frozen=True)
class String:
    length: int

    def __str__(self) -> str:
        return f"str{self.length}"


Type = Scalar | Struct | String

INTS = [Scalar(f"i{k}", "int", k, f"integer({k})", f"int{8 * k}_t") for k in (1, 2, 4, 8)]
INT128 = Scalar("i16", "int", 16, "integer(16)", "__int128")
BOOL = Scalar("bool", "bool", 1, "logical(c_bool)", "_Bool")
CHAR = Scalar("char", "char", 1, "character(kind=c_char)", "char")
PTR = Scalar("ptr", "ptr", 0, "type(c_ptr)", "void *")
R4 = Scalar("r4", "real", 4, "real(4)", "float")
R8 = Scalar("r8", "real", 8, "real(8)", "double")
C4 = Scalar("c4", "complex", 4, "complex(4)", "float _Complex")
C8 = Scalar("c8", "complex", 8, "complex(8)", "double _Complex")


@dataclass(frozen=True)
class Signature:
    """With BIND(C) every argument is VALUE; without it, none is."""

    bind_c: bool
    result: Type | None
    args: tuple[Type, ...]

    def __str__(self) -> str:
        args = ", ".join(str(t) if self.bind_c else f"&{t}" for t in self.args)
        return f"{self.result or 'void'} f({args})" + (" bind(c)" if self.bind_c else "")


def random_struct(rng: random.Random, scalars: Sequence[Scalar], depth: int = 0) -> Struct:
    # Mostly small and often homogeneous: those are the ones that go in registers.
    if rng.random() < 0.3:
        scalars = [rng.choice(scalars)]
    fields: list[tuple[Scalar | Struct, int]] = []
    for _ in range(rng.choice((1, 2) if depth else (1, 1, 2, 2, 2, 3, 4))):
        nested = depth < 2 and rng.random() < 0.15
        member = random_struct(rng, scalars, depth + 1) if nested else rng.choice(scalars)
        fields.append((member, rng.randint(1, 3) if rng.random() < 0.2 else 0))
    return Struct(tuple(fields))


def random_signature(rng: random.Random, has_int128: bool) -> Signature:
    # A bias towards one register class makes that class run out.
    general, floating = [*INTS, BOOL, CHAR, PTR], [R4, R8, C4, C8]
    if has_int128 and rng.random() < 0.15:
        general.append(INT128)
    scalars = rng.choice((general + floating, general * 6 + floating, general + floating * 8))
    style = rng.choices(("scalars", "structs", "strings"), (3, 5, 2))[0]

    def pick() -> Type:
        if style == "structs" and rng.random() < 0.45:
            return random_struct(rng, scalars)
        if style == "strings":
            if rng.random() < 0.5:
                return String(rng.randint(0, 9))
            return rng.choice(INTS + floating)
        return rng.choice(scalars)

    result = pick() if rng.random() < 0.85 else None
    args = tuple(pick() for _ in range(rng.randint(0, MAX_ARGS)))
    return Signature(style != "strings", result, args)


def parse_signature(text: str) -> Signature:
    """Read a BIND(C) signature, such as `{c8} f(i4, {r4[2], bool})`."""
    scalars = {t.name: t for t in (*INTS, INT128, BOOL, CHAR, PTR, R4, R8, C4, C8)}
    tokens = re.findall(r"\w+|[^\s,]", text)[::-1]

    def read_type() -> Scalar | Struct:
        if (token := tokens.pop()) != "{":
            return scalars[token]
        fields = []
        while tokens[-1] != "}":
            member, extent = read_type(), 0
            if tokens[-1] == "[":
                _, digits, _ = tokens.pop(), tokens.pop(), tokens.pop()
                extent = int(digits)
            fields.append((member, extent))
        tokens.pop()
        return Struct(tuple(fields))

    result = None if tokens[-1] == "f" else read_type()
    if (tokens.pop(), tokens.pop()) != ("f", "("):
        raise ValueError(text)
    args = []
    while tokens[-1] != ")":
        args.append(read_type())
    return Signature(True, result, tuple(args))
