"""Generates bodies, and the statements that have one.

Each statement is run as soon as it is made, and is kept only if it conforms. A construct's body is
made in the state that it starts from; that is then rolled back, and the construct is run whole.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from ..fuzzing.conformance import Invalid, require
from .actions import Actions
from .association import Frame
from .declarations import DEFERRED, any_variable
from .parallel import THREADS, with_index
from .places import Place, Root, Scope
from .tree import (NUMERIC, TEXT, Allocate, Assign, Associate, Binary, Block, Body, Clause, Do,
                   Entity, Fill, If, Intrinsic, Literal, Name, Parallel, Point, SelectType,
                   Statement, names_in)

Production = Callable[[Scope], Body]
ATTEMPTS = 6
DEEPEST = 3


def with_setups(setups: Sequence[tuple[str, Body]], body: Body, others: Iterable[str] = ()) -> Body:
    """Puts first the setups of the variables that the body needs, and of some others."""
    used = names_in(body).union(others)
    for name, setup in reversed(setups):
        if name in used:
            used |= names_in(setup)
            body = setup + body
    return body


class Constructs(Actions):
    # The types that the case's variables mostly have, so that they fit together.
    usual_types: Sequence[tuple[str, float, str]] = ()

    @abstractmethod
    def call(self, scope: Scope) -> Body: ...

    @abstractmethod
    def burst_of_calls(self, scope: Scope) -> Body: ...

    @contextmanager
    def trial(self) -> Iterator[None]:
        mark = self.machine.mark()
        try:
            yield
        finally:
            self.machine.roll_back(mark)

    def attempt(self, scope: Scope, production: Production, attempts: int = ATTEMPTS) -> Body:
        """Statements that have been run, or none."""
        for _ in range(attempts):
            mark = self.machine.mark()
            try:
                body = production(scope)
                self.machine.run(body, scope.names)
                return body
            except Invalid:
                self.machine.roll_back(mark)
        return ()

    def any_statement(self, scope: Scope) -> Body:
        # Constructs grow rarer as they nest.
        nests = max(DEEPEST - scope.depth, 0) / DEEPEST * 0.5 ** scope.depth
        openmp = "openmp" in self.dice.emphasis and not (scope.pure or scope.threaded)
        outermost = not scope.loops and not scope.threaded
        records = min(self.dice.emphasis.get("record", 1), 1.5)
        table: list[tuple[str, float, Production]] = [
            ("", 6, self.number_assignment), ("copy", 3 * records, self.record_assignment),
            ("near", 0.3 * records, self.own_part_assignment),
            ("string", 0.4, self.string_assignment), ("where", 0.4, self.where),
            ("forall", 0.4, self.forall), ("allocate", 1, self.allocate),
            ("allocate", 0.4, self.deallocate), ("move", 0.7, self.move),
            ("pointer", 0.7, self.point), ("", 1, self.see),
            ("call", 3 * nests, self.call), ("burst", 0.5 * nests, self.burst_of_calls),
            ("", 0.7 * nests, self.if_construct), ("do" * outermost, 1.2 * nests, self.do),
            ("concurrent" * outermost, 0.4 * nests, self.concurrent),
            ("openmp", openmp * nests, self.region),
            ("associate", 0.7 * nests, self.associate), ("block", 0.3 * nests, self.block),
            ("select type", 0.8 * nests * records, self.select_type)]
        return self.dice.pick(table)(scope)

    def statements(self, scope: Scope, count: int) -> Body:
        body = Body()
        for _ in range(count):
            made = self.attempt(scope, self.any_statement)
            body += made + self.change_to_copy(scope, made[-1]) if made else ()
        return body

    def change_to_copy(self, scope: Scope, statement: Statement) -> Body:
        """If a copy of a record shares a part with the original, then changing it shows that."""
        copies = (isinstance(statement, Assign) and not isinstance(statement.right, Literal)
                  or isinstance(statement, Allocate) and statement.model)
        names = names_in(statement) if copies else set()
        roots = [r for r in scope.roots if r.entity.is_record and r.entity.name in names]
        if not roots or self.dice.chance(0.3):
            return ()
        near = replace(scope, roots=roots, recent=[])

        def change(_: Scope) -> Body:
            part = self.find(near, NUMERIC, lambda p: p.holder == "allocatable" and p.definable)
            return (Assign(part.expr, Literal(self.dice.randint(100, 199))),)

        return self.attempt(scope, change, 1)

    def short_body(self, scope: Scope) -> Body:
        body = self.statements(scope, self.dice.randint(1, 3))
        require(body, "an empty body")
        return body

    def new_variables(self, count: int, pure: bool = False) -> list[Entity]:
        made = [any_variable(self.dice, self.new_name("v"), self.dice.pick(self.usual_types), False)
                for _ in range(count)]
        return [v for v in made if not pure or self.family.is_tame(v.type) and not v.polymorphic
                and v.holder != "pointer"]

    def set_up(self, scope: Scope, variables: Sequence[Entity]) -> list[tuple[str, Body]]:
        """Runs statements that define new variables."""
        def setup(place: Place) -> Body:
            if place.holder == "pointer" and self.dice.chance(0.85):
                return self.association_of(scope, place)
            if place.type == TEXT:
                return (Assign(place.expr, Literal("abc", TEXT)),)
            if not place.holder:
                return self.filling(scope, place)
            return self.allocation_of(scope, place, False) if self.dice.chance(0.85) else ()

        setups = []
        for variable in sorted(variables, key=lambda v: v.holder == "pointer"):
            place = self.root_place(scope, Root(variable, True))
            body = () if variable.initial else self.attempt(scope, lambda _: setup(place), 2)
            if not body and variable.holder == "pointer":
                body = self.attempt(scope, lambda _: (Point(place.expr, None),))
            setups.append((variable.name, body))
        scope.recent.clear()
        return setups

    def nested(self, scope: Scope, frame: Frame, roots: Sequence[Root]) -> Scope:
        """The new names are the likeliest to be used."""
        return replace(scope, names=frame.names, roots=[*scope.roots, *roots, *roots, *roots],
                       depth=scope.depth + 1, recent=scope.recent[-2:])

    def if_construct(self, scope: Scope) -> Body:
        condition = self.comparison(scope, ())
        with self.trial():
            if not self.machine.evaluate(condition, scope.names) and self.dice.chance(0.7):
                condition = Intrinsic(".not.", (condition,))
            return (If(condition, self.short_body(self.nested(scope, Frame(scope.names), []))),)

    def block(self, scope: Scope) -> Body:
        variables, frame = self.new_variables(2, pure=scope.pure), Frame(dict(scope.names))
        with self.trial():
            self.machine.declare(frame, variables)
            inner = self.nested(scope, frame, [Root(v, True, True) for v in variables])
            setups = self.set_up(inner, variables)
            body = with_setups(setups, self.short_body(inner))
        return (Block(tuple(v for v in variables if v.name in names_in(body)), body),)

    def associated_body(self, scope: Scope, name: str, place: Place, of: str = "") -> Body:
        entity = Entity(name, place.type, (DEFERRED,) * place.rank, "", place.polymorphic,
                        place.target)
        with self.trial():
            frame = self.machine.associate_name(name, place.expr, scope.names, of)
            body = self.short_body(self.nested(scope, frame, [Root(entity, place.definable)]))
        require(name in names_in(body), "a name that is not used")
        return body

    def associate(self, scope: Scope) -> Body:
        dice, name, types = self.dice, self.new_name("a"), self.any_types()
        place = self.variable(scope, types, None if dice.chance(0.5) else (),
                              lambda p: p.type != TEXT)
        if dice.chance(0.2):
            require(not self.family.extensions.get(place.type, ())[1:], "perhaps polymorphic")
            place = Place(self.value(scope, place.type, place.shape), place.type, place.rank, None)
        return (Associate(name, place.expr, self.associated_body(scope, name, place)),)

    def select_type(self, scope: Scope) -> Body:
        dice, name = self.dice, self.new_name("a")
        place = self.find(scope, list(self.family.types), lambda p: p.data and p.polymorphic)
        dynamic = getattr(place.data, "type")
        of = dice.choice([t for t in self.family.lineage[dynamic]
                          if self.family.extends(t, place.type)] + [dynamic])
        exact = of == dynamic and dice.chance(0.7)
        body = self.associated_body(scope, name, place._replace(type=of, polymorphic=not exact), of)
        return (SelectType(name, place.expr, "type is" if exact else "class is", of, body),)

    def grown(self, scope: Scope, build: Callable[[Body], Statement],
              enter: Callable[[], Scope], body: Body = ()) -> Body:
        """A loop, whose body takes each new statement with which all its iterations conform."""
        wanted = len(body) + self.dice.randint(1, 3)
        for _ in range(ATTEMPTS):
            with self.trial():
                inner = enter()
                self.machine.run(body, inner.names)
                longer = body + self.attempt(inner, self.any_statement)
            with self.trial():
                body = longer if self.attempt(scope, lambda _: (build(longer),), 1) else body
            if len(body) >= wanted:
                break
        require(body, "an empty body")
        return (build(body),)

    def do(self, scope: Scope) -> Body:
        loop, inner = self.any_loop(scope)
        return self.grown(scope, lambda body: Do(loop, body), lambda: inner)

    def concurrent(self, scope: Scope) -> Body:
        loop, inner = self.any_loop(scope)
        inner.pure = inner.threaded = True
        scratch = [root for root in dict.fromkeys(scope.roots) if root.definable and root.is_local
                   and root.entity.type in NUMERIC and not root.entity.holder]
        clauses = [Clause(self.dice.choice(["local", "local_init"]), Name(root.entity.name))
                   for root in self.dice.subset(scratch, 0.15)]
        return self.parallel(scope, inner, Parallel("concurrent", loop, tuple(clauses), ()))

    def region(self, scope: Scope) -> Body:
        dice = self.dice
        form = dice.choice(["parallel do", "parallel do", "do", "parallel", "task"])
        loop, inner = self.any_loop(scope, THREADS if form == "parallel" else 0)
        inner.threaded = True
        clauses = []
        local = [root.entity for root in dict.fromkeys(scope.roots) if root.is_local]
        for entity in dice.subset(local, 0.5):
            plain = not entity.holder and form != "task"
            name = dice.pick([("", 3, "firstprivate"), ("", 1 - entity.polymorphic, "private"),
                              ("", 1.5 * (plain and form != "parallel"), "lastprivate"),
                              ("", 3 * (plain and entity.type in NUMERIC), "reduction")])
            clauses.append(Clause(name, Name(entity.name)))
        return self.parallel(scope, inner, Parallel(form, loop, tuple(clauses), ()))

    def parallel(self, scope: Scope, inner: Scope, empty: Parallel) -> Body:
        private = {clause.variable.name for clause in empty.clauses}
        # OpenMP forbids a nested clause for a variable that is private already.
        inner.roots = [root._replace(is_local=False) for root in scope.roots]
        inner.roots += [root for root in inner.roots if root.entity.name in private] * 2
        first = self.machine.indices(empty.loop, scope.names)[0]

        def enter() -> Scope:
            inner.names = with_index(self.machine.enter_shares(empty, 1, scope.names)[0].names,
                                     empty.loop, first)
            return inner

        def build(body: Body) -> Statement:
            used = names_in(body)
            return replace(empty, body=body,
                           clauses=tuple(c for c in empty.clauses if c.variable.name in used))

        with self.trial():
            start = self.start_of_iteration(enter(), empty)
        return self.grown(scope, build, enter, start)

    def start_of_iteration(self, scope: Scope, empty: Parallel) -> Body:
        """Defines the private variables, and perhaps one that all iterations use for scratch."""
        undefined = {clause.variable.name for clause in empty.clauses
                     if clause.name in ("private", "lastprivate", "local")}
        places = [self.root_place(scope, root) for root in dict.fromkeys(scope.roots)
                  if root.entity.name in undefined and root.entity.holder != "pointer"]
        body = tuple(statement for place in places for statement in
                     self.attempt(scope, lambda _: (self.assignment_to(scope, place),), 3))
        if empty.form == "concurrent" and self.dice.chance(0.5):
            body += self.attempt(scope, lambda _: self.scratch(scope, Name(empty.loop.index)), 2)
        return body

    def scratch(self, scope: Scope, index: Name) -> Body:
        """Gives the other threads time to overwrite a variable, and then passes its value on."""
        dice = self.dice
        place = self.variable(scope, NUMERIC, None if dice.chance(0.6) else (), lambda p: (
            p.definable and index.name not in names_in(p.expr)))
        result = self.variable(scope, NUMERIC, (), lambda p: (
            p.definable and index.name in names_in(p.expr)))
        definitions: Body = (Fill(place.expr, index), Assign(place.expr, index))
        use = Intrinsic("sum", (place.expr,)) if place.rank else place.expr
        return (dice.choice(definitions), Assign(result.expr, Intrinsic("slowly", (index,))),
                Assign(result.expr, Binary("+", result.expr, use)))
