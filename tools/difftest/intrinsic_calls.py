"""Generates calls of transformational intrinsics, and lists every way to make an expression."""

from __future__ import annotations

import math
from collections.abc import Iterable

from .expressions import Expressions, Production, elemental
from .operands import MAX_RANK
from .tree import Call, Constructor, Expr, Index, Literal
from .values import DOUBLE, INTEGER, ITEM, LOGICAL, REAL, Shape, Type, text

Options = dict[str, Expr]


def call(name: str, of: Type, shape: Shape, operands: Iterable[Expr], options: Options) -> Call:
    return Call(name, of, len(shape), tuple(operands), tuple(options.items()))


def dimension(make: Expressions, axis: int) -> Index:
    return Index(axis + 1, "s" if make.dice.chance(0.1) else "")


def along(make: Expressions, shape: Shape) -> tuple[Shape, Options]:
    """The shape of an operand that reduces to `shape`, and the DIM that does it."""
    if not shape and make.dice.chance(0.8):
        return make.operands.any_shape(), {}
    axis = make.dice.randint(0, len(shape))
    return make.operands.extended(shape, axis), {"dim": dimension(make, axis)}


def optional_mask(make: Expressions, shape: Shape, depth: int) -> Options:
    if make.dice.chance(0.6):
        return {}
    return {"mask": make.mask(shape if make.dice.chance(0.85) else (), min(depth, 1))}


def with_kind(make: Expressions, name: str, of: Type, shape: Shape, operands: list[Expr],
              options: Options) -> Expr:
    kind = make.dice.choice([1, 2, 4, 8]) if make.dice.chance(0.15) else of.kind
    if kind != INTEGER.kind or make.dice.chance(0.1):
        options["kind"] = Index(kind)
    result = call(name, Type("integer", kind), shape, operands, options)
    return result if kind == of.kind else elemental("int", of, result)


def reduction(make: Expressions, of: Type, shape: Shape, depth: int) -> Expr | None:
    names = {"integer": ["sum", "sum", "product", "maxval", "minval", "count", "count"],
             "real": ["sum", "sum", "product", "maxval", "minval", "norm2"],
             "complex": ["sum", "sum", "product"], "logical": ["all", "any"]}.get(of.category)
    if not names or len(shape) == MAX_RANK:
        return None
    name, (source, options) = make.dice.choice(names), along(make, shape)
    if name == "count":
        return with_kind(make, name, of, shape, [make.mask(source, depth)], options)
    if of == LOGICAL:
        return call(name, of, shape, [make.mask(source, depth)], options)
    if name == "product" and math.prod(source) > 6 * math.prod(shape):
        operand: Expr = elemental("merge", of, make.number(of, -1), make.number(of, 1),
                                  make.mask(source, depth))
    else:
        operand = make.below(of, source, depth)
    if name != "norm2":
        options |= optional_mask(make, source, depth)
    return call(name, of, shape, [operand], options)


def location(make: Expressions, of: Type, shape: Shape, depth: int) -> Expr | None:
    dice = make.dice
    if of.category != "integer" or len(shape) == MAX_RANK:
        return None
    source, options = along(make, shape)
    if not options or (len(shape) == 1 and 1 <= shape[0] <= MAX_RANK and dice.chance(0.7)):
        source = make.operands.any_shape(shape[0] if shape else 1)
        options = {} if shape else {"dim": Index(1)}
    name = dice.choice(["maxloc", "maxloc", "minloc", "minloc", "findloc"])
    searched = dice.choice([INTEGER, of, REAL, REAL, DOUBLE, DOUBLE, make.operands.any_type()])
    if searched == ITEM or not (name == "findloc" or searched.is_ordered or searched.length):
        searched = REAL
    operands = [make.below(searched, source, depth)]
    if name == "findloc":
        operands.append(make.conformable(searched, (), 0))
    options |= optional_mask(make, source, depth)
    if dice.chance(0.4):
        options["back"] = make.mask(()) if dice.chance(0.3) else Literal(LOGICAL, dice.chance(0.8))
    return with_kind(make, name, of, shape, operands, options)


def dot_product(make: Expressions, of: Type, shape: Shape, depth: int) -> Expr | None:
    if shape or not (of.is_numeric or of == LOGICAL):
        return None
    source = make.operands.any_shape(1)
    return call("dot_product", of, shape, [make.below(of, source, depth) for _ in range(2)], {})


def matmul(make: Expressions, of: Type, shape: Shape, depth: int) -> Expr | None:
    if len(shape) not in (1, 2) or not (of.is_numeric or of == LOGICAL):
        return None
    inner = make.dice.choice([*shape, make.operands.extent()])
    inner = inner if inner * math.prod(shape) < 12000 else 3
    split = 1 if len(shape) == 2 else make.dice.randint(0, 1)
    operands = []
    for source in (*shape[:split], inner), (inner, *shape[split:]):
        transposed = make.dice.chance(0.25) and transpose(make, of, source, 0)
        operands.append(transposed or make.below(of, source, depth))
    return call("matmul", of, shape, operands, {})


def transpose(make: Expressions, of: Type, shape: Shape, depth: int) -> Expr | None:
    if len(shape) != 2:
        return None
    return call("transpose", of, shape, [make.below(of, shape[::-1], depth)], {})


def spread(make: Expressions, of: Type, shape: Shape, depth: int) -> Expr | None:
    if not shape:
        return None
    axis = make.dice.randrange(len(shape))
    source = make.below(of, shape[:axis] + shape[axis + 1:], depth)
    copies = make.index(shape[axis] or make.dice.choice([0, -2]), "n")
    return call("spread", of, shape, [source, dimension(make, axis), copies], {})


def factors(make: Expressions, size: int) -> Shape:
    """Some shape of a given size."""
    shape: Shape = ()
    for _ in range(make.dice.randrange(MAX_RANK)):
        divisor = make.dice.choice([d for d in range(1, 9) if size % d == 0])
        shape, size = (*shape, divisor), size // divisor
    return (*shape, size)


def reshape(make: Expressions, of: Type, shape: Shape, depth: int) -> Expr | None:
    if not shape:
        return None
    dice, size = make.dice, math.prod(shape)
    options: Options = {}
    if dice.chance(0.15):
        options["pad"] = make.below(of, (dice.randint(1, 3),), 0)
        size = dice.randint(0, size)
    elif dice.chance(0.15):
        size += dice.randint(1, 3)
    if dice.chance(0.25):
        axes = dice.sample(range(len(shape)), len(shape))
        options["order"] = Constructor(INTEGER, tuple(dimension(make, axis) for axis in axes))
    extents = Constructor(INTEGER, tuple(make.index(extent, "n") for extent in shape))
    source = make.below(of, factors(make, size), depth)
    return call("reshape", of, shape, [source, extents], options)


def shift(make: Expressions, of: Type, shape: Shape, depth: int) -> Expr | None:
    if not shape:
        return None
    dice, name = make.dice, make.dice.choice(["cshift", "eoshift"])
    axis = dice.randrange(len(shape))
    lanes, options = shape[:axis] + shape[axis + 1:], Options()
    distance = dice.choice([1, 1, -1, -1, 2, dice.randint(-shape[axis] - 2, shape[axis] + 2)])
    amount: Expr = make.index(distance, "s")
    if dice.chance(0.2):
        amount = make.leaf(INTEGER, dice.choice([(), lanes]))
    if name == "eoshift" and (of == ITEM or dice.chance(0.6)):
        options["boundary"] = make.conformable(of, lanes, 0)
    if axis or dice.chance(0.3):
        options["dim"] = dimension(make, axis)
    return call(name, of, shape, [make.below(of, shape, depth), amount], options)


def transfer(make: Expressions, of: Type, shape: Shape, depth: int) -> Expr | None:
    if len(shape) > 1 or of == text(0):
        return None
    source, size = of, math.prod(shape)
    if of.is_text:
        source = text(make.dice.randint(1, 4))
        size = -(-size * of.length // source.length)
    elif of.category == "complex" and make.dice.chance(0.7):
        source, size = Type("real", of.kind), 2 * size
    elif of.category == "real" and make.dice.chance(0.7):
        source, size = Type("complex", of.kind), (size + 1) // 2
    operands = [make.below(source, factors(make, size), depth), make.literal(of)]
    if shape and source == of and make.dice.chance(0.5):
        operands[1] = Constructor(of, (operands[1],))
    elif shape:
        operands.append(make.index(shape[0], "n"))
    return call("transfer", of, shape, operands, {})


def constructor(make: Expressions, of: Type, shape: Shape, depth: int) -> Expr | None:
    if len(shape) != 1:
        return None
    dice, size, loop = make.dice, shape[0], None
    if dice.chance(0.35):
        width = dice.choice([width for width in (1, 1, 2, 3) if size % width == 0])
        loop, size = make.loop(size // width), width
    items: list[Expr] = []
    with make.inside([loop] if loop else []):
        while size:
            taken = size if len(items) == 3 else dice.choice([1, dice.randint(1, size)])
            items.append(make.conformable(of, (), depth) if taken == 1
                         else make.below(of, factors(make, taken), depth))
            size -= taken
    return Constructor(of, tuple(items), loop)


def pack(make: Expressions, of: Type, shape: Shape, depth: int) -> Expr | None:
    if len(shape) != 1:
        return None
    source = factors(make, make.dice.randint(shape[0] // 2, shape[0] + 1))
    mask = make.mask(source if make.dice.chance(0.9) else (), depth)
    array, vector = make.below(of, source, depth), make.leaf(of, shape)
    return call("pack", of, shape, [array, mask, vector], {})


def unpack(make: Expressions, of: Type, shape: Shape, depth: int) -> Expr | None:
    if not shape:
        return None
    vector, field = make.below(of, (math.prod(shape),), depth), make.conformable(of, shape, depth)
    return call("unpack", of, shape, [vector, make.mask(shape), field], {})


PRODUCTIONS: list[tuple[str, float, Production]] = [
    ("plain expression", 14, Expressions.operation), ("view", 0.6, Expressions.merge),
    ("function", 0.7, Expressions.function), ("math", 0.4, Expressions.math),
    ("reduction", 1.5, reduction), ("reduction", 0.4, dot_product), ("location", 0.8, location),
    ("matmul", 0.4, matmul), ("view", 1, transpose), ("view", 0.5, spread), ("view", 0.5, reshape),
    ("view", 1, shift), ("view", 0.3, transfer), ("view", 0.8, constructor),
    ("pack", 0.3, pack), ("pack", 0.2, unpack),
]
