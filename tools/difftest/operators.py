"""Generates defined operations on boxes: structures of one allocatable array."""

from __future__ import annotations

import dataclasses
import math
import string

from .expressions import Expressions, elemental
from .operands import Operands, axes_of, whole
from .tree import Expr, Form, Index, Operator, Ref, Scope, Variable
from .values import Shape, Type


def boxed(holder: str, of: Type, bounds: tuple[tuple[Index, Index], ...], scope: Scope) -> Variable:
    return Variable(f"{holder}%data", of, bounds, scope, Form.ALLOCATABLE)


def roomier(operands: Operands, shape: Shape) -> Shape:
    return tuple(extent + operands.dice.choice([0, 0, 0, 1, 2]) for extent in shape)


def box(operands: Operands, of: Type, shape: Shape, assigned: bool = False) -> Ref:
    """An operand has room for `shape`. A left side may have any shape, or none."""
    dice, views = operands.dice, operands.machine.views
    known = [v for v in operands.variables
             if v.is_boxed and (v.type, len(v.bounds)) == (of, len(shape)) and v.name in views
             and (assigned or all(has >= needs for has, needs in zip(views[v.name].shape, shape)))]
    if known and dice.chance(0.7):
        return whole(dice.choice(known))
    variable = boxed(operands.name("b"), of, operands.bounds(roomier(operands, shape)),
                     operands.any_scope())
    if not assigned or dice.chance(0.6):
        values = operands.values(of, math.prod(variable.shape))
        variable = dataclasses.replace(variable, initial=values)
    return whole(operands.add(variable))


def dummy_for(operands: Operands, operand: Ref | Operator) -> Variable:
    """While the body is generated, a dummy is visible as if it were the module's."""
    view = operands.machine.contents(operand)
    bounds = tuple((Index(lower, "l"), Index(lower + extent - 1, "n"))
                   for lower, extent in zip(view.lower, view.shape))
    dummy = boxed(operands.name("x"), operand.type, bounds, Scope.MODULE)
    operands.machine.bind(dummy, view)
    return dummy


def operation(make: Expressions, of: Type, shape: Shape, depth: int) -> Operator:
    dice, operands = make.dice, make.operands
    arguments: list[Ref | Operator] = [
        operation(make, of, roomier(operands, shape), depth - 1) if depth and dice.chance(0.6)
        else box(operands, of, shape) for _ in range(dice.choice([1, 2, 2]))]
    dummies = [dummy_for(operands, argument) for argument in arguments]
    operands.variables += dummies
    with make.function_in(Scope.MODULE):
        body: Expr = operands.select(dummies[:1], of, axes_of(shape)) or make.leaf(of, shape)
        if dice.chance(0.9):
            operands.assigned = dummies[-1].name
            body = elemental(dice.choice("+-"), of, body, make.below(of, shape, 1))
    operands.variables = [v for v in operands.variables if v not in dummies]
    # The name of an operator has only letters.
    name = operands.name("op").translate(str.maketrans(string.digits, string.ascii_lowercase[:10]))
    result = boxed("r", of, operands.bounds(shape), Scope.LOCAL)
    return Operator(name, of, len(shape), tuple(dummies), result, dice.chance(0.2), body,
                    tuple(arguments))
