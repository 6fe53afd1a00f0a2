"""Generates derived types and variables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from ..fuzzing.dice import Dice
from .features import FEATURES
from .tree import (INPUTS, INTEGER, NUMERIC, TEXT, Entity, Expr, Literal, Name, Node, RecordType,
                   Triplet, rebuilt)

DEFERRED = Triplet()


def spelled(dice: Dice, value: int) -> Expr:
    """As a constant, or as one of the inputs that have this value."""
    if 0 <= value <= 5 and dice.chance(0.7):
        return Name(f"{dice.choice('ij')}{value}")
    return Literal(value)


def respelled(dice: Dice, designator: Expr) -> Expr:
    """The same data, though no compiler can tell."""
    def change(node: Node) -> Node:
        if isinstance(node, Name) and node.name in INPUTS:
            return Name(f"{'i' if node.name[0] == 'j' else 'j'}{INPUTS[node.name]}")
        return spelled(dice, int(node.value)) if isinstance(node, Literal) else node

    twin: Expr = rebuilt(designator, change)
    return twin


def any_shape(dice: Dice, of: str, rank: int) -> tuple[int, ...]:
    if of not in NUMERIC:
        return (dice.choice([2, 3, 3]),) * rank
    if rank == 1 and dice.chance(0.04, "long"):
        return (dice.randint(9, 20),)
    return tuple(dice.randint(4 - rank, 6 - rank) for _ in range(rank))


def bounds_for(dice: Dice, shape: Sequence[int], constant: bool) -> tuple[Triplet, ...]:
    bounds = []
    for extent in shape:
        lower = dice.choice([1, 1, 1, 0, -1, 2])
        first, last = (Literal(n) if constant else spelled(dice, n)
                       for n in (lower, lower + extent - 1))
        bounds.append(Triplet(None if lower == 1 else first, last))
    return tuple(bounds)


def any_entity(dice: Dice, name: str, of: str) -> Entity:
    """Its bounds are deferred, whether or not it is allocatable or a pointer."""
    if of == TEXT:
        return Entity(name, of, holder="allocatable")
    is_record = of not in NUMERIC
    rank = int(dice.chance(0.35 if is_record else 0.65, "array"))
    rank += rank and not is_record and dice.chance(0.2)
    holder = dice.pick([("", 3, ""), ("holder", 3 if rank or is_record else 0.5, "allocatable"),
                        ("pointer", 0.5, "pointer"), ("polymorphic", 0.6 * is_record, "class")])
    if holder == "class":
        holder = "pointer" if dice.chance(0.1, "pointer") else "allocatable"
        return Entity(name, of, (DEFERRED,) * rank, holder, polymorphic=True)
    return Entity(name, of, (DEFERRED,) * rank, holder)


def with_constant_shape(entity: Entity, shape: Sequence[int]) -> Entity:
    return replace(entity, bounds=tuple(Triplet(None, Literal(extent)) for extent in shape))


def any_variable(dice: Dice, name: str, of: str, in_module: bool) -> Entity:
    entity = any_entity(dice, name, of)
    entity = replace(entity, target=entity.holder != "pointer" and dice.chance(0.2, "target"))
    if entity.holder:
        return entity
    shape = any_shape(dice, of, len(entity.bounds))
    if in_module and of in NUMERIC and dice.chance(0.5):
        return replace(with_constant_shape(entity, shape), initial=dice.randint(1, 50))
    return replace(entity, bounds=bounds_for(dice, shape, in_module or dice.chance(0.8)),
                   in_common=in_module and of in NUMERIC and dice.chance(0.3))


def any_component(dice: Dice, name: str, number: str, others: Sequence[str], own: str) -> Entity:
    """`own` is the type that it belongs to, if that may be recursive."""
    of = dice.pick([("", 2, number), ("string", 0.4, TEXT), ("recursive", 0.5 * bool(own), own),
                    ("nested", 3 * bool(others), dice.choice(others or [""]))])
    entity = any_entity(dice, name, of)
    if of == own:
        rank = int(dice.chance(0.15))
        return replace(entity, holder=entity.holder or "allocatable", bounds=(DEFERRED,) * rank)
    if entity.holder:
        return entity
    if entity.is_record:
        return with_constant_shape(entity, (2,) * dice.chance(0.6))
    return replace(with_constant_shape(entity, (3,) * len(entity.bounds[:1])),
                   initial=dice.randint(1, 9))


@lru_cache(maxsize=4)
def generate_types(feature: str, number: int) -> tuple[RecordType, ...]:
    """Each type may have components of the earlier ones, and each that extends none has a key."""
    dice = Dice(f"types {feature} {number}")
    dice.emphasis = FEATURES[feature]
    numeric, has_finalizers = dice.choice(NUMERIC), dice.chance(0.05, "final")
    types: list[RecordType] = []
    names = (f"c{i}" for i in range(1, 100))
    for root in ["t1", "t2", "t3"][:1 + sum(dice.chance(0.6, "record") for _ in range(2))]:
        others, parent = [of.name for of in types], ""
        for name in (root, f"{root}x", f"{root}xx"):
            count, own = (1, "") if parent else (dice.randint(1, 2), name)
            parts = [any_component(dice, next(names), numeric, others, own) for _ in range(count)]
            if not parent:
                parts.insert(0, Entity("key", dice.choice([numeric, INTEGER]), initial=1))
            if name == "t1" and dice.chance(0.7):
                parts.append(Entity(next(names), numeric, (DEFERRED,), "allocatable"))
            is_final = has_finalizers and dice.chance(0.6)
            types.append(RecordType(name, parent, tuple(parts), is_final))
            if not dice.chance(0.05 if parent else 0.35, "polymorphic"):
                break
            parent = name
    return tuple(types)
