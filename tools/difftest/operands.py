"""Generates references, mostly into storage that the case already uses, and variables for them."""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

from ..fuzzing.dice import Dice
from .reference import Machine
from .sections import Axis, Sections
from .tree import Form, Index, Ref, Scope, Triplet, Variable
from .values import (COMPLEX, COMPONENTS, DOUBLE, DOUBLE_COMPLEX, INTEGER, ITEM, LOGICAL, LONG,
                     REAL, V_EXTENT, Shape, Type, convert, text)

MAX_RANK = 3
BODY_SCOPES = (Scope.MODULE, Scope.HOST, Scope.DUMMY, Scope.LOCAL)
OUTER_SCOPES = (Scope.MODULE, Scope.HOST, Scope.HIDDEN)


def axes_of(shape: Shape) -> list[Axis]:
    return [Axis(extent) for extent in shape]


def whole(variable: Variable) -> Ref:
    return Ref(variable.name, variable.type, len(variable.bounds))


class Operands:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.sections = Sections(dice)
        self.variables: list[Variable] = []
        # The state before the statement that is being generated.
        self.machine = Machine()
        # The scopes that the code being generated can see.
        self.scopes: Sequence[Scope] = BODY_SCOPES
        # The owner of the left side's storage.
        self.assigned = ""
        self.numbers = itertools.count(1)

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self.numbers)}"

    # Types, shapes and values

    def any_type(self) -> Type:
        return self.dice.pick([
            ("integer", 5, INTEGER), ("", 1, LONG), ("", 4, REAL), ("", 4, DOUBLE),
            ("complex", 1, COMPLEX), ("complex", 0.7, DOUBLE_COMPLEX), ("", 1, LOGICAL),
            ("item", 0.7, ITEM),
            ("character", 1, text(self.dice.choice([0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 9])))])

    def extent(self, may_be_long: bool = True) -> int:
        """Long extents reach vector loops and their remainders."""
        if may_be_long and self.dice.chance(0.08, "long"):
            return self.dice.choice([self.dice.randint(8, 40), self.dice.randint(63, 140)])
        return 0 if self.dice.chance(0.03) else self.dice.choice([1, 2, 2, 3, 3, 3, 4, 4, 5, 6])

    def extended(self, shape: Shape, axis: int) -> Shape:
        """A shape with one more dimension, and still of a modest size."""
        return (*shape[:axis], self.extent(may_be_long=math.prod(shape) < 10), *shape[axis:])

    def any_shape(self, rank: int = 0) -> Shape:
        shape: Shape = ()
        for _ in range(rank or self.dice.choice([1, 1, 1, 2, 2, 3])):
            shape = self.extended(shape, self.dice.randint(0, len(shape)))
        return shape

    def value(self, of: Type, largest: int = 9) -> Any:
        dice = self.dice
        if of == ITEM:
            *scalars, element = COMPONENTS.values()
            return (*map(self.value, scalars), tuple(self.value(element) for _ in range(V_EXTENT)))
        if of.is_text:
            return convert("".join(dice.choices("abcde ", k=dice.randint(0, of.length + 3))), of)
        if of == LOGICAL:
            return dice.chance(0.5)
        real, imaginary = dice.randint(-largest, largest), dice.randint(-largest, largest)
        return convert(complex(real, imaginary), of)

    def values(self, of: Type, count: int) -> tuple[Any, ...]:
        """A narrow range gives ties, and a wide one puts the extremes anywhere."""
        largest = self.dice.choice([3, 9, 9, min(max(9, count), 99)])
        nans = 0.0
        if of.category == "real" and self.dice.chance(0.03, "NaN"):
            nans = self.dice.choice([0.1, 0.5, 0.95])
        return tuple(math.nan if self.dice.random() < nans else self.value(of, largest)
                     for _ in range(count))

    # Variables

    def bounds(self, shape: Shape, constant: bool = False) -> tuple[tuple[Index, Index], ...]:
        lowers = [self.dice.choice([1, 1, 1, 0, self.dice.randint(-9, 9)]) for _ in shape]
        return tuple((Index(low), Index(low + extent - 1)) if constant else
                     (Index(1) if low == 1 else self.sections.index(low, "l"),
                      self.sections.index(low + extent - 1, "n"))
                     for low, extent in zip(lowers, shape))

    def room_for(self, axes: Sequence[Axis]) -> Shape:
        """A shape that holds the axes, often with room for shifts and strides."""
        dice = self.dice
        shape = [axis.span() for axis in axes]
        if dice.chance(0.75):
            shape = [size * (2 if dice.chance(0.25) else 1) + dice.choice([0, 1, 2, 2, 3])
                     for size in shape]
        while len(shape) < MAX_RANK and dice.chance(0.2 if shape else 0.6):
            shape.insert(dice.randint(0, len(shape)), dice.randint(1, 4))
        return tuple(shape)

    def add(self, variable: Variable) -> Variable:
        self.machine.declare(variable)
        self.variables.append(variable)
        return variable

    def any_scope(self) -> Scope:
        return self.dice.pick([("global" if scope in OUTER_SCOPES else "", 1, scope)
                               for scope in self.scopes])

    def variable_name(self, prefix: str, scope: Scope, may_be_component: bool) -> str:
        in_holder = may_be_component and self.dice.chance(0.15, "holder")
        return f"{scope.name.lower()}_holder%" * in_holder + self.name(prefix)

    def owner(self, of: Type, shape: Shape, scope: Scope, form: Form = Form.EXPLICIT,
              attribute: str = "", initial: tuple[Any, ...] | None = None) -> Variable:
        may_be_component = form is not Form.EQUIVALENCED and attribute != "target"
        name = self.variable_name("a", scope, may_be_component)
        constant = form is not Form.ALLOCATABLE and (
            form is Form.EQUIVALENCED or scope is Scope.MODULE or "%" in name)
        return self.add(Variable(name, of, self.bounds(shape, constant), scope, form, attribute,
                                 initial or self.values(of, math.prod(shape))))

    def container(self, of: Type) -> Type:
        """A type that has `of` as a part, or else `of` itself."""
        options = [ITEM] if of in COMPONENTS.values() else []
        if of.category == "real":
            options.append(Type("complex", of.kind))
        if of.is_text and self.dice.chance(0.5):
            return text(of.length + self.dice.randint(1, 3))
        return self.dice.choice(options) if options and self.dice.chance(0.08, "part") else of

    def plain(self, of: Type, shape: Shape) -> Variable:
        return self.owner(of, shape, self.any_scope(), attribute="target" * self.dice.chance(0.2))

    def allocatable(self, of: Type, shape: Shape) -> Variable:
        attribute = "deferred" if of.is_text and self.dice.chance(0.6) else ""
        return self.owner(of, shape, self.any_scope(), Form.ALLOCATABLE, attribute)

    def part_of_target(self, of: Type, shape: Shape, scopes: Sequence[Scope]) -> Ref:
        targets = [v for v in self.variables if v.scope in scopes
                   and (v.attribute == "target" or v.form is Form.POINTER)]
        found = self.dice.chance(0.85) and self.select(targets, of, axes_of(shape))
        room = self.room_for(axes_of(tuple(extent + 1 for extent in shape)))
        return found or self.select_from(self.owner(
            self.container(of), room, self.dice.choice(scopes), attribute="target"), of, shape)

    def pointer(self, of: Type, shape: Shape) -> Variable:
        scope = self.any_scope()
        remapped = len(shape) > 1 and self.dice.chance(0.15)
        target = self.part_of_target(of, (math.prod(shape),) if remapped else shape,
                                     BODY_SCOPES if scope is Scope.LOCAL else OUTER_SCOPES)
        contiguous = self.is_simply_contiguous(target) and self.dice.chance(0.5)
        name = self.variable_name("p", scope, may_be_component=True)
        return self.add(Variable(name, of, self.bounds(shape), scope, Form.POINTER,
                                 "contiguous" * contiguous, alias=target))

    def is_simply_contiguous(self, ref: Ref) -> bool:
        ranges = ref.subscripts[:ref.rank]
        return (ref.rank > 0 and not (ref.part or ref.substring)
                and self.machine.variables[ref.name].form is Form.EXPLICIT
                and all(subscript == Triplet() for subscript in ranges[:-1])
                and all(isinstance(along, Triplet) and not along.step for along in ranges))

    def associate_name(self, of: Type, shape: Shape) -> Variable:
        fixed = [v for v in self.visible() if v.form is not Form.ALLOCATABLE]
        selector = (self.select(fixed, of, axes_of(shape))
                    or self.part_of_target(of, shape, BODY_SCOPES))
        bounds = tuple((Index(1), Index(extent)) for extent in shape)
        if selector.is_whole:
            bounds = self.machine.variables[selector.name].bounds
        return self.add(Variable(self.name("q"), of, bounds, Scope.LOCAL, Form.ASSOCIATED,
                                 alias=selector))

    def assumed_shape(self, of: Type, shape: Shape) -> Variable:
        room = self.room_for(axes_of(shape))
        actual = self.select_from(self.owner(self.container(of), room, Scope.HIDDEN), of, shape)
        return self.add(Variable(self.name("d"), of, self.bounds(shape), Scope.DUMMY, Form.ASSUMED,
                                 "contiguous" * self.dice.chance(0.25), alias=actual))

    def target_dummy(self, of: Type, shape: Shape) -> Variable:
        """With TARGET, an assumed-shape dummy may overlap other targets."""
        actual = self.part_of_target(of, shape, OUTER_SCOPES)
        return self.add(Variable(self.name("d"), of, self.bounds(shape), Scope.DUMMY, Form.ASSUMED,
                                 "target", alias=actual))

    def equivalenced(self, of: Type, shape: Shape) -> Variable:
        size = math.prod(shape)
        scopes = [scope for scope in self.scopes if scope is not Scope.DUMMY]
        bases = [v for v in self.variables if v.form is Form.EQUIVALENCED and not v.alias
                 and v.type == of and v.scope in scopes and v.shape[0] >= size]
        base = self.dice.choice(bases) if bases else self.owner(
            of, (size + self.dice.randint(1, 6),), self.dice.choice(scopes), Form.EQUIVALENCED)
        start = Index(base.bounds[0][0].value + self.dice.randint(0, base.shape[0] - size))
        return self.add(Variable(self.name("e"), of, self.bounds(shape, constant=True), base.scope,
                                 Form.EQUIVALENCED, alias=Ref(base.name, of, 0, (start,))))

    def new_variable(self, of: Type, shape: Shape) -> Variable:
        dummy = bool(shape) and Scope.DUMMY in self.scopes
        storable = of != ITEM and of != text(0) and math.prod(shape) > 0
        makers: list[tuple[str, float, Callable[[Type, Shape], Variable]]] = [
            ("", 5, self.plain), ("allocatable", 1.5, self.allocatable),
            ("pointer", 1.5, self.pointer), ("equivalence", 0.3 * storable, self.equivalenced),
            ("assumed shape", 2 * dummy, self.assumed_shape),
            ("target dummy", 0.4 * dummy, self.target_dummy),
            ("associate", 0.6 * (dummy and all(shape)), self.associate_name)]
        return self.dice.pick(makers)(of, shape)

    def index_vector(self, values: Sequence[int]) -> Variable:
        return self.owner(self.dice.choice([INTEGER, INTEGER, LONG]), (len(values),),
                          self.any_scope(), initial=tuple(values))

    def unallocated(self, of: Type, rank: int) -> Variable:
        model = self.allocatable(of, (1,) * rank)
        return self.add(dataclasses.replace(model, name=model.name + "u", initial=None))

    # References

    def root(self, name: str) -> str:
        while alias := self.machine.variables[name].alias:
            name = alias.name
        return name

    def select(self, variables: Sequence[Variable], of: Type, axes: Sequence[Axis]) -> Ref | None:
        """A section of one of the variables, by preference in the left side's storage."""
        def priority(variable: Variable) -> float:
            weight = 4 if self.root(variable.name) == self.assigned else 1
            return self.dice.expovariate(weight)

        for variable in sorted(variables, key=priority):
            view = self.machine.views.get(variable.name)
            if view and (ref := self.sections.select(variable, view, of, axes)):
                return ref
        return None

    def select_from(self, variable: Variable, of: Type, shape: Shape) -> Ref:
        ref = self.select([variable], of, axes_of(shape))
        assert ref, "the variable was made to fit"
        return ref

    def visible(self) -> list[Variable]:
        return [variable for variable in self.variables if variable.scope in self.scopes]

    def reference(self, of: Type, axes: Sequence[Axis]) -> Ref:
        aliases_matter = {"pointer", "equivalence", "associate"} & set(self.dice.emphasis)
        ref = self.dice.chance(0.55 if aliases_matter else 0.85) and self.select(
            self.visible(), of, axes)
        while not ref:
            variable = self.new_variable(self.container(of), self.room_for(axes))
            ref = self.select([variable], of, axes)
        return ref
