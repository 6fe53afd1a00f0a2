"""Reductions and array-building intrinsics, straight from the standard's definitions.

Each function takes the result's type, and then its arguments under their Fortran keywords.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

from ..fuzzing.conformance import require
from .elementals import COMPARISONS, multiply
from .values import LIMIT, Array, Shape, Type, exact, is_nan, positions, zero

# The elements that a mask selects, each after its position.
Selection = list[tuple[Shape, Any]]
Intrinsic = Callable[..., Array]
FALSE = Array((), [False])
TRUE = Array((), [True])
ONE = Array((), [1])


def tabulate(shape: Shape, element: Callable[[Shape], Any]) -> Array:
    return Array(shape, [element(position) for position in positions(shape)])


def without(items: Shape, axis: int) -> Shape:
    return items[:axis] + items[axis + 1:]


def axis_of(dim: Array, rank: int) -> int:
    require(1 <= dim.scalar <= rank, "no such dimension")
    return int(dim.scalar) - 1


def reduce(array: Array, dim: Array | None, mask: Array,
           combine: Callable[[Selection], Any]) -> Array:
    require(array.shape, "reduction of a scalar")
    entries = zip(positions(array.shape), array.elements, mask.broadcast(array.shape))
    selected = [(position, element) for position, element, chosen in entries if chosen]
    if dim is None:
        return Array((), [combine(selected)])
    axis = axis_of(dim, len(array.shape))
    shape = without(array.shape, axis)
    lanes: dict[Shape, Selection] = {position: [] for position in positions(shape)}
    for position, element in selected:
        lanes[without(position, axis)].append(((position[axis],), element))
    return Array(shape, [combine(lane) for lane in lanes.values()])


def reduction(combine: Callable[[Type, list[Any]], Any]) -> Intrinsic:
    def intrinsic(of: Type, array: Array, dim: Array | None = None, mask: Array = TRUE) -> Array:
        return reduce(array, dim, mask, lambda lane: combine(of, [element for _, element in lane]))

    return intrinsic


def total(of: Type, terms: list[Any]) -> Any:
    """A sum that is exact in any order."""
    require(sum(abs(term) for term in terms if not is_nan(term)) <= LIMIT, "inexact sum")
    return sum(terms, zero(of))


def product(of: Type, factors: list[Any]) -> Any:
    """A product that is exact in any order."""
    require(all(f.real % 1 == 0 and f.imag % 1 == 0 for f in factors), "inexact product")
    require(sum(math.log(abs(f)) for f in factors if f) < math.log(LIMIT), "inexact product")
    return math.prod(factors, start=zero(of) + 1)


def extreme(choose: Callable[[list[Any]], Any], of: Type, elements: list[Any]) -> Any:
    """A number wins over a NaN."""
    if not elements:
        require(of.category == "integer", "either HUGE or infinity")
        bound = 2 ** (8 * of.kind - 1)
        return -bound if choose is max else bound - 1
    return choose([element for element in elements if not is_nan(element)] or [math.nan])


def squared_norm(of: Type, elements: list[Any]) -> Any:
    """`anint(norm2(x)**2)`, which is exact however NORM2 scales and rounds."""
    require(all(element % 1 == 0 for element in elements), "inexact norm")
    squares = total(of, [element * element for element in elements])
    require(of.kind == 8 or squares * (len(elements) + 8) < 2**21, "inexact norm")
    return squares


def locate(array: Array, dim: Array | None, mask: Array, back: Array,
           matches: Callable[[Selection], Selection]) -> Array:
    def location(lane: Selection) -> Shape:
        found = matches(lane)
        if not found:
            return (0,) * len(array.shape)
        return tuple(index + 1 for index in found[-1 if back.scalar else 0][0])

    result = reduce(array, dim, mask, location)
    if dim is None:
        return Array((len(array.shape),), list(result.scalar))
    return Array(result.shape, [found[0] for found in result.elements])


def extreme_location(choose: Callable[[list[Any]], Any], _: Type, array: Array,
                     dim: Array | None = None, mask: Array = TRUE, back: Array = FALSE) -> Array:
    def matches(lane: Selection) -> Selection:
        numbers = [element for _, element in lane if not is_nan(element)]
        if not numbers:
            require(not (lane and back.scalar), "BACK among only NaNs")
            return lane
        best = choose(numbers)
        return [entry for entry in lane if entry[1] == best]

    return locate(array, dim, mask, back, matches)


def findloc(_: Type, array: Array, value: Array, dim: Array | None = None, mask: Array = TRUE,
            back: Array = FALSE) -> Array:
    equal = COMPARISONS["=="]
    return locate(array, dim, mask, back,
                  lambda lane: [entry for entry in lane if equal(entry[1], value.scalar)])


def inner_product(of: Type, left: list[Any], right: list[Any]) -> Any:
    if of.category == "logical":
        return any(a and b for a, b in zip(left, right))
    return total(of, [exact(multiply(a, b)) for a, b in zip(left, right)])


def dot_product(of: Type, left: Array, right: Array) -> Array:
    require(len(left.shape) == 1 and left.shape == right.shape, "shapes differ")
    conjugates = [element.conjugate() for element in left.elements]
    return Array((), [inner_product(of, conjugates, right.elements)])


def matmul(of: Type, left: Array, right: Array) -> Array:
    require(left.shape and left.shape[-1:] == right.shape[:1], "shapes differ")
    inner, split = range(left.shape[-1]), len(left.shape) - 1
    return tabulate(left.shape[:-1] + right.shape[1:], lambda p: inner_product(
        of, [left.at((*p[:split], k)) for k in inner], [right.at((k, *p[split:])) for k in inner]))


def transpose(_: Type, matrix: Array) -> Array:
    return tabulate(matrix.shape[::-1], lambda position: matrix.at(position[::-1]))


def spread(_: Type, source: Array, dim: Array, ncopies: Array) -> Array:
    axis = axis_of(dim, len(source.shape) + 1)
    shape = (*source.shape[:axis], max(0, ncopies.scalar), *source.shape[axis:])
    return tabulate(shape, lambda position: source.at(without(position, axis)))


def reshape(_: Type, source: Array, shape: Array, pad: Array | None = None,
            order: Array | None = None) -> Array:
    extents = tuple(shape.elements)
    axes = [dim - 1 for dim in order.elements] if order else list(range(len(extents)))
    require(sorted(axes) == list(range(len(extents))) and min(extents) >= 0, "bad SHAPE or ORDER")
    supply = source.elements + (pad.elements * math.prod(extents) if pad else [])
    require(len(supply) >= math.prod(extents), "too few elements")
    permuted = Array(tuple(extents[axis] for axis in axes), supply)
    return tabulate(extents, lambda position: permuted.at(tuple(position[a] for a in axes)))


def shifted(array: Array, shift: Array, dim: Array, boundary: Array | None) -> Array:
    axis = axis_of(dim, len(array.shape))
    extent, lanes = array.shape[axis], without(array.shape, axis)
    amounts = Array(lanes, shift.broadcast(lanes))
    ends = boundary and Array(lanes, boundary.broadcast(lanes))

    def element(position: Shape) -> Any:
        lane = without(position, axis)
        index = position[axis] + amounts.at(lane)
        if ends and not 0 <= index < extent:
            return ends.at(lane)
        return array.at((*lane[:axis], index % extent, *lane[axis:]))

    return tabulate(array.shape, element)


def cshift(_: Type, array: Array, shift: Array, dim: Array = ONE) -> Array:
    return shifted(array, shift, dim, None)


def eoshift(of: Type, array: Array, shift: Array, boundary: Array | None = None,
            dim: Array = ONE) -> Array:
    require(boundary or of.category != "item", "a derived type needs BOUNDARY")
    return shifted(array, shift, dim, boundary or Array((), [zero(of)]))


def pack(_: Type, array: Array, mask: Array, vector: Array | None = None) -> Array:
    packed = [e for e, chosen in zip(array.elements, mask.broadcast(array.shape)) if chosen]
    if vector:
        require(len(vector.elements) >= len(packed), "VECTOR is too short")
        packed += vector.elements[len(packed):]
    return Array((len(packed),), packed)


def unpack(_: Type, vector: Array, mask: Array, field: Array) -> Array:
    require(len(vector.elements) >= sum(mask.elements), "VECTOR is too short")
    supply = iter(vector.elements)
    pairs = zip(mask.elements, field.broadcast(mask.shape))
    return Array(mask.shape, [next(supply) if chosen else other for chosen, other in pairs])


def transfer(of: Type, source: Array, mold: Array, size: Array | None = None) -> Array:
    """Between strings, between a complex kind and its parts, or within one type."""
    units: list[Any] = []
    for element in source.elements:
        if isinstance(element, complex):
            units += [element.real, element.imag]
        else:
            units += list(element) if of.is_text else [element]
    width = of.length if of.is_text else 2 if of.category == "complex" else 1
    shape = (size.scalar,) if size else (-(-len(units) // width),) if mold.shape else ()
    require(len(units) >= math.prod(shape) * width, "undefined bits")
    groups = [units[i * width:(i + 1) * width] for i in range(math.prod(shape))]
    return Array(shape, ["".join(group) if of.is_text else exact(complex(*group)) if width == 2
                         else group[0] for group in groups])


TRANSFORMATIONALS: dict[str, Intrinsic] = {
    "all": reduction(lambda _, elements: all(elements)),
    "any": reduction(lambda _, elements: any(elements)),
    "count": reduction(lambda _, elements: sum(elements)),
    "sum": reduction(total), "product": reduction(product), "norm2": reduction(squared_norm),
    "maxval": reduction(functools.partial(extreme, max)),
    "minval": reduction(functools.partial(extreme, min)),
    "maxloc": functools.partial(extreme_location, max),
    "minloc": functools.partial(extreme_location, min),
    "findloc": findloc, "dot_product": dot_product, "matmul": matmul,
    "transpose": transpose, "spread": spread, "reshape": reshape, "transfer": transfer,
    "cshift": cshift, "eoshift": eoshift, "pack": pack, "unpack": unpack,
}
