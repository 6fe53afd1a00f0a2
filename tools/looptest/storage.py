"""Makes the variables of a case. Arrays get their bounds last, to fit the subscripts in use."""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from math import prod

from ..fuzzing.conformance import require
from ..fuzzing.dice import Dice
from .tree import Alias, Form, Index, Ref, Scope, Section, Variable

MOST_ELEMENTS = 5000
DATA = (0, 99)


class Storage:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.type = dice.choice(["integer", "integer", "integer(8)", "real", "real(8)", "real(8)"])
        if dice.chance(0.01, "reals"):
            self.type = dice.choice(["real", "real(8)"])
        self.variables: dict[str, Variable] = {}
        # The least and the greatest value of each variable that subscripts use.
        self.spans: dict[str, tuple[int, int]] = {}
        self.aliases: list[tuple[str, Alias]] = []
        self.holder_scope = self.scope()

    def scope(self) -> Scope:
        return self.dice.pick([("", 2, Scope.LOCAL), ("", 1.5, Scope.DUMMY),
                               ("module", 1, Scope.MODULE)])

    def add(self, prefix: str, variable: Variable) -> str:
        name = f"{prefix}{len(self.variables) + 1}"
        self.variables[name] = replace(variable, name=name)
        if variable.alias:
            self.aliases.append((name, variable.alias))
        return name

    def integer(self, prefix: str, value: int, scope: Scope, type: str = "integer") -> str:
        name = self.add(prefix, Variable("", type, scope, initial=(value,),
                                         is_checked=self.dice.chance(0.4, "index variable")))
        self.spans[name] = (value, value)
        return name

    def symbol(self, value: int) -> str:
        """A variable whose value the compiler cannot know."""
        return self.integer("n", value, self.dice.choice([Scope.DUMMY] * 3 + [Scope.MODULE]))

    def data(self, prefix: str, rank: int, scope: Scope, form: Form = Form.FIXED,
             alias: Alias | None = None, is_target: bool = False) -> str:
        return self.add(prefix, Variable("", self.type, scope, form, ((1, 1),) * rank, (), alias,
                                         is_target, rank > 0 or self.dice.chance(0.7)))

    def index_array(self, greatest: int) -> str:
        name = self.add("ix", Variable("", "integer", self.scope(), bounds=((1, 1),)))
        self.spans[name] = (1, greatest)
        return name

    def overlap(self, base: str, rank: int) -> Alias:
        """A part of the base, in which elements are close to those of the same subscripts."""
        dice, base_rank = self.dice, len(self.variables[base].bounds)
        steps = [dice.choice([1] * 6 + [-1, 2]) if d < rank else 0 for d in range(base_rank)]
        shifts = [dice.choice([0, 0, 1, -1, 2]) if step else dice.randint(2, 9) for step in steps]
        return Alias(base, tuple(map(Index, shifts)), tuple(steps))

    def sharer(self, base: str, rank: int) -> str:
        """A pointer or a TARGET dummy into a target, or else a variable equivalenced with it."""
        dice, of = self.dice, self.variables[base]
        if not of.is_target:
            shifts = [dice.randint(1, 3 if rank else 9) for _ in of.bounds]
            alias = Alias(base, tuple(map(Index, shifts)), (0,) * len(shifts))
            return self.data("e", rank, of.scope, Form.EQUIVALENCED, alias)
        alias = self.overlap(base, rank)
        # The caller may not alias a TARGET dummy of explicit or deferred shape (F2018 15.5.2.13).
        is_private = of.scope in (Scope.LOCAL, Scope.DUMMY)
        if not is_private and dice.chance(0.5):
            return self.data("d", rank, Scope.DUMMY, Form.ASSUMED, alias, is_target=True)
        scope = (Scope.LOCAL if is_private else self.scope() if of.scope is Scope.MODULE
                 else Scope.DUMMY)
        prefix = "h%p" if scope is self.holder_scope and dice.chance(0.4) else "p"
        return self.data(prefix, rank, scope, Form.POINTER, alias)

    def arrays(self, rank: int) -> list[str]:
        """One array, or several that share storage."""
        dice, scope = self.dice, self.scope()
        form = dice.choice([Form.FIXED, Form.ALLOCATABLE])
        match dice.pick([("plain storage", 3, "plain"), ("", 1, "component"), ("", 1.5, "assumed"),
                         ("alias", 1, "target"), ("equivalence", 0.3, "equivalence")]):
            case "plain":
                adjustable = scope is not Scope.MODULE and dice.chance(0.4)
                return [self.data("a", rank, scope, Form.ADJUSTABLE if adjustable else form)]
            case "component":
                return [self.data("h%c", rank, self.holder_scope, form)]
            case "assumed":
                alias = self.overlap(self.data("b", rank, Scope.CALLER), rank)
                return [self.data("d", rank, Scope.DUMMY, Form.ASSUMED, alias)]
            case "target":
                hidden = dice.chance(0.45)
                base = self.data("t", rank, Scope.CALLER if hidden else scope, form, is_target=True)
                return [self.sharer(base, rank) if hidden else base, self.sharer(base, rank)]
        base = self.data("e", rank, dice.choice([Scope.LOCAL, Scope.MODULE]))
        return [base, self.sharer(base, rank)]

    def scalar(self, may_alias: bool) -> str:
        bases = [alias.base for name, alias in self.aliases
                 if self.variables[alias.base].is_target
                 or self.variables[name].form is Form.EQUIVALENCED]
        if may_alias and bases and self.dice.chance(0.3, "scalar alias"):
            return self.sharer(self.dice.choice(bases), 0)
        used = [name for name in self.variables if name.startswith("v")]
        if may_alias and used and self.dice.chance(0.02, "same scalar"):
            return self.dice.choice(used)
        return self.data("v", 0, self.scope())

    def span(self, subscript: Index | Section | Ref) -> tuple[int, int]:
        if isinstance(subscript, Ref):
            return self.spans[subscript.name]
        if isinstance(subscript, Section):
            low, high = self.span(subscript.first)
            return low, high + subscript.size - 1
        corners = [[times * prod(ends) for ends in product(*(self.spans[name] for name in names))]
                   for times, names in subscript.terms]
        return (subscript.constant + sum(map(min, corners)),
                subscript.constant + sum(map(max, corners)))

    def cover(self, ref: Ref) -> Ref:
        """Widens an array's bounds to hold whatever the reference can name."""
        array = self.variables[ref.name]
        self.variables[ref.name] = replace(array, bounds=tuple(
            (min(low, least), max(high, most))
            for (low, high), (least, most) in zip(array.bounds, map(self.span, ref.subscripts))))
        return ref

    def finish(self) -> tuple[Variable, ...]:
        for name, alias in self.aliases:
            firsts, lasts, _ = zip(*alias.triplets(self.variables[name].bounds))
            self.cover(Ref(alias.base, firsts))
            self.cover(Ref(alias.base, lasts))
        return tuple(map(self.filled, self.variables.values()))

    def filled(self, variable: Variable) -> Variable:
        if variable.initial or variable.form in (Form.POINTER, Form.ASSUMED):
            return variable
        size = prod(high - low + 1 for low, high in variable.bounds)
        require(size <= MOST_ELEMENTS, "too large to be quick")
        low, high = self.spans.get(variable.name, DATA)
        return replace(variable, initial=tuple(self.dice.choices(range(low, high + 1), k=size)))
