"""Generates the array references and the expressions of a nest."""

from __future__ import annotations

from ..fuzzing.dice import Dice
from .storage import Storage
from .tree import Call, Expr, Index, Operation, Reduction, Ref, Scope, Section

# The levels of the nest that a subscript follows. Two levels make a linearized subscript.
Axis = tuple[int, ...]
DISTANCES = [0, 0, 0, 1, 1, 1, -1, -1, -1, 2, -2, 3, -4, 8]


class Operands:
    def __init__(self, dice: Dice, order: list[int], extents: list[int], independent: bool) -> None:
        """`order` has the level for each dimension, and `extents` the width of each level."""
        self.dice, self.storage, self.extents = dice, Storage(dice), extents
        # Whether references to one name stay clear of other iterations. Aliases may still meet.
        self.independent = independent
        # The indices of the loops around the statement at hand, outermost first.
        self.indices: list[str] = []
        # Integers that the body has assigned, each with the level that it stands in for.
        self.derived: list[tuple[int, str]] = []
        self.scalars: list[str] = []
        self.axes: dict[str, list[Axis]] = {}
        self.pitches: dict[int, Index] = {}
        self.calls = 0
        self.outputs = self.arrays(order, independent)
        if dice.chance(0.3):
            self.outputs += self.arrays(order, independent)
        self.inputs = self.arrays(order[::-1] if dice.chance(0.15) else order, False)
        if independent and len(self.outputs) > 1:
            self.inputs.append(self.outputs.pop(dice.randrange(len(self.outputs))))

    def arrays(self, order: list[int], needs_all_levels: bool) -> list[str]:
        dice = self.dice
        axes: list[Axis] = [(level,) for level in order]
        if len(axes) > 1 and dice.chance(0.08, "linearized"):
            axes[:2] = [axes[0] + axes[1]]
        elif len(axes) > 1 and not needs_all_levels and dice.chance(0.12, "lower rank"):
            del axes[dice.randrange(len(axes))]
        elif len(axes) < 3 and dice.chance(0.1):
            axes.insert(dice.randint(0, len(axes)), ())
        names = self.storage.arrays(len(axes))
        self.axes |= dict.fromkeys(names, axes)
        return names

    def number(self, value: int, hidden: float = 0.5) -> Index:
        return Index.of(self.storage.symbol(value)) if self.dice.chance(hidden) else Index(value)

    def at(self, level: int) -> Index:
        return Index.of(self.indices[level]) if level < len(self.indices) else Index(2)

    def usual(self, axis: Axis) -> Index:
        if len(axis) < 2 or axis[1] >= len(self.indices):
            return self.at(axis[0]) if axis else Index(2)
        if axis[0] not in self.pitches:
            # A pitch that is too short makes columns overlap.
            slack = self.dice.choice([0, 0, 2] + [-1, -3] * (not self.independent))
            self.pitches[axis[0]] = self.number(max(self.extents[axis[0]] + slack, 2))
        pitch, column = self.pitches[axis[0]], self.indices[axis[1]]
        return self.at(axis[0]) + (Index.of(*pitch.terms[0][1], column) if pitch.terms
                                   else Index.of(column, times=pitch.constant))

    def subscript(self, axis: Axis, distance: int) -> Index | Ref:
        dice, storage, usual = self.dice, self.storage, self.usual(axis)
        stand_ins = [name for level, name in self.derived if (level,) == axis]
        if stand_ins and dice.chance(0.6):
            return Index.of(dice.choice(stand_ins)) + distance
        index, other = dice.choice(self.indices), dice.choice(self.indices)
        low, high = storage.span(usual)
        match dice.pick([("plain subscript", 10, ""), ("offset", 1, "offset"),
                         ("coupled", 0.6, "coupled"), ("coupled", 0.4, "scaled"),
                         ("invariant", 0.7, "constant"), ("invariant", 0.4, "other index"),
                         ("index array", 0.6, "index array")]):
            case "offset":
                return usual + self.number(dice.choice(DISTANCES), hidden=1)
            case "coupled":
                return usual + Index.of(other, times=dice.choice([1, 1, -1])) + distance
            case "scaled" if len(axis) == 1 and usual.terms:
                times = dice.choice([2, -1])
                return Index.of(*usual.terms[0][1], times=times) + distance + (
                    low + high if times < 0 else 0)
            case "constant":
                return self.number(dice.choice([1, low, dice.randint(low, high)]), hidden=0.3)
            case "other index":
                return Index.of(other)
            case "index array":
                name = storage.index_array(max(high // dice.choice([1, 1, 4]), 2))
                return storage.cover(Ref(name, (Index.of(index),)))
        return usual + distance

    def element(self, name: str, is_stored: bool = False) -> Ref:
        dice, axes = self.dice, self.axes[name]
        if self.independent and name in self.outputs:
            return self.storage.cover(Ref(name, tuple(map(self.usual, axes))))
        if len(axes) > 1 and dice.chance(0.02, "transposed"):
            axes = [axes[1], axes[0], *axes[2:]]
        moves = dice.chance(0.3 if is_stored else 0.85) and not dice.chance(0.05, "same element")
        distances = [-1, 0, 1] if dice.chance(0.05, "next element") else DISTANCES
        return self.storage.cover(Ref(name, tuple(
            self.subscript(axis, dice.choice(distances) * moves) for axis in axes)))

    def section(self, name: str, size: int, is_stored: bool = False) -> Ref:
        """It runs along a dimension that no enclosing loop does, if there is one."""
        subscripts = list(self.element(name, is_stored).subscripts)
        free = [d for d, s in enumerate(subscripts) if not (isinstance(s, Index) and s.terms)]
        d = self.dice.choice(free or range(len(subscripts)))
        first = subscripts[d]
        subscripts[d] = Section(first if isinstance(first, Index) else Index(1), size)
        return self.storage.cover(Ref(name, tuple(subscripts)))

    def section_size(self) -> int:
        is_innermost = len(self.indices) == len(self.extents)
        if not is_innermost and self.dice.chance(0.1, "same range"):
            return self.extents[len(self.indices)]
        return self.dice.randint(2, 4 if is_innermost else 20)

    def call(self) -> Call:
        """Besides its argument, the function may read what the nest changes in the module."""
        dice, storage, argument = self.dice, self.storage, self.dice.choice(self.indices)
        storage.spans["x"] = storage.spans[argument]
        names = self.inputs + self.indices + ([] if self.independent else self.outputs)
        shared = [name for name in names if storage.variables[name].scope is Scope.MODULE]
        result: Expr = Index.of("x", times=3)
        if shared and dice.chance(0.8):
            name = dice.choice(shared)
            result = Operation("+", (result, Index.of(name))) if name in self.indices else (
                storage.cover(Ref(name, tuple(Index.of("x") + dice.choice(DISTANCES) if d == 0
                                              else Index(dice.randint(2, 4))
                                              for d in range(len(self.axes[name]))))))
        self.calls += 1
        return Call(f"f{self.calls}", argument, result)

    def input(self) -> Expr:
        """An operand that does not grow from one iteration to the next, but through an alias."""
        dice, name = self.dice, self.dice.choice(self.inputs)
        match dice.pick([("", 6, "element"), ("", 2, "index"), ("", 1, "constant"),
                         ("call", 0.3, "call"), ("section", 0.1, "reduction"),
                         ("root", 0.1 * self.storage.type.startswith("real"), "root")]):
            case "root":
                element = self.element(dice.choice([name, name, *self.outputs]))
                return Operation("sqrt", (Operation("*", (element, element)),))
            case "element":
                return self.element(name)
            case "index":
                return Index.of(dice.choice(self.indices), times=dice.randint(1, 3))
            case "call":
                return self.call()
            case "reduction":
                return Reduction(dice.choice(["sum", "maxval", "minval"]),
                                 self.section(dice.choice([name, *self.outputs]),
                                              self.section_size()))
        return Index(dice.randint(1, 9))

    def operand(self) -> Expr:
        if self.scalars and self.dice.chance(0.5):
            return Ref(self.dice.choice(self.scalars))
        return self.element(self.dice.choice(self.outputs))

    def value(self) -> Expr:
        """The forms keep a recurrence from growing too fast to stay exact."""
        dice, value = self.dice, self.operand()
        if dice.chance(0.15):
            value = Operation("*", (self.input(), Index(dice.randint(2, 3))))
        if dice.chance(0.35):
            other = self.operand()
            pair = (value, self.input() if other == value else other)
            if self.storage.type.startswith("integer") and dice.chance(0.6):
                value = Operation("iand", (Operation(dice.choice(["+", "ieor"]), pair), Index(255)))
            else:
                value = Operation("abs", (Operation("-", pair),))
        return Operation(dice.choice("++-"), (value, self.input()))

    def condition(self, of_inputs: bool = False) -> Expr:
        dice, index = self.dice, self.dice.choice(self.indices)
        if dice.chance(0.3):
            pair: tuple[Expr, Expr] = (Index.of(index),
                                       Index(dice.randint(*self.storage.spans[index])))
        else:
            of_inputs = of_inputs or dice.chance(0.5)
            pair = (self.element(dice.choice(self.inputs)) if of_inputs else self.operand(),
                    Index(dice.choice([8, 30, 50, 70, 92])))
        return Operation(dice.choice("<>"), pair)
