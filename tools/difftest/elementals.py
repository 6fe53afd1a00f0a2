"""Operators and elemental intrinsics on single elements."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from ..fuzzing.conformance import Invalid, require
from .values import exact, is_nan

Operation = Callable[..., Any]


def divide(dividend: Any, divisor: Any) -> Any:
    """Undefined for a zero divisor, which conforms only where a WHERE mask excludes it."""
    if divisor == 0:
        return None
    return int(dividend / divisor) if isinstance(dividend, int) else dividend / divisor


def multiply(left: Any, right: Any) -> Any:
    for a in (left.real, left.imag):
        for b in (right.real, right.imag):
            exact(a * b)
    return left * right


def on_numbers(operation: Operation) -> Operation:
    def checked(*operands: Any) -> Any:
        require(not any(map(is_nan, operands)), "NaN operand")
        return operation(*operands)

    return checked


def comparison(operation: Operation) -> Operation:
    def padded(left: Any, right: Any) -> Any:
        if isinstance(left, str):
            left, right = left.ljust(len(right)), right.ljust(len(left))
        return operation(left, right)

    return padded


def rounded(function: Operation) -> Operation:
    """`anint(16*f(x))`, where the last bits of a math library cannot change it."""
    def checked(*operands: Any) -> Any:
        require(all(abs(operand) < 1000 for operand in operands), "large or NaN operand")
        try:
            scaled = 16 * function(*operands)
        except (ValueError, OverflowError) as error:
            raise Invalid("outside the domain") from error
        require(abs(scaled % 1 - 0.5) > 1e-5 * abs(scaled), "too near a half")
        return round(scaled)

    return checked


def unchanged(value: Any) -> Any:
    return value


COMPARISONS = {
    "==": comparison(operator.eq), "/=": comparison(operator.ne),
    "<": comparison(operator.lt), "<=": comparison(operator.le),
    ">": comparison(operator.gt), ">=": comparison(operator.ge),
}

MATH: dict[str, Operation] = {
    "exp": math.exp, "log": math.log, "sqrt": math.sqrt, "sin": math.sin, "cos": math.cos,
    "tanh": math.tanh, "atan": math.atan, "erf": math.erf, "hypot": math.hypot, "power": math.pow,
}

# The caller converts each result to the type of the expression.
ELEMENTALS: dict[str, Operation] = {
    "+": operator.add, "-": operator.sub, "*": multiply, "/": divide, "//": operator.add,
    "negate": operator.neg, "parentheses": unchanged,
    "**": lambda base, exponent: math.prod([base] * exponent),
    ".and.": operator.and_, ".or.": operator.or_, ".not.": operator.not_,
    ".eqv.": operator.eq, ".neqv.": operator.ne, **COMPARISONS,
    "abs": abs, "max": on_numbers(max), "min": on_numbers(min), "modulo": operator.mod,
    "int": unchanged, "real": unchanged, "cmplx": complex,
    "nint": on_numbers(lambda x: math.copysign(math.floor(abs(x) + 0.5), x)),
    "floor": on_numbers(math.floor), "ceiling": on_numbers(math.ceil),
    "aimag": lambda z: z.imag, "conjg": lambda z: z.conjugate(),
    "merge": lambda chosen, other, mask: chosen if mask else other,
    "len_trim": lambda string: len(string.rstrip()),
    "adjustl": lambda string: string.lstrip().ljust(len(string)),
    "adjustr": lambda string: string.rstrip().rjust(len(string)),
    "trim": str.rstrip,
    **{name: rounded(function) for name, function in MATH.items()},
}
