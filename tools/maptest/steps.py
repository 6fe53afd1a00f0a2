"""Random statements. Each has its source lines, and a model of what OpenMP says it does."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from .shapes import Cell, Part, Value, Variable

MODULUS = 1009


class Invalid(Exception):
    """The program does what OpenMP leaves unspecified."""


class Jump(Exception):
    """EXIT, CYCLE or RETURN; the argument is the statement."""


@dataclass
class Step:
    lines: list[str]
    run: Callable[[], None]


@dataclass
class Map:
    variable: Variable
    part: Part
    type: str
    always: bool = False

    def clause(self) -> str:
        return f"map({'always, ' * self.always}{self.type}: {self.part.designator})"

    def enter(self) -> None:
        fresh = self.variable.references == 0
        self.variable.references += 1
        for cell in self.part.cells:
            if self.type in ("to", "tofrom") and (fresh or self.always):
                cell.device = cell.host
            elif fresh:
                cell.device = None

    def leave(self) -> None:
        if self.variable.references == 0:
            raise Invalid
        self.variable.references -= 1
        if self.type in ("from", "tofrom") and (self.variable.references == 0 or self.always):
            for cell in self.part.cells:
                cell.host = cell.device


def mix(a: Value, b: Value) -> Value:
    return None if a is None or b is None else (3 * a + b) % MODULUS


def sequence(steps: list[Step]) -> Step:
    def run() -> None:
        for step in steps:
            step.run()
    return Step([line for step in steps for line in step.lines], run)


def mapping(maps: list[Map], lines: list[str], body: Step) -> Step:
    def run() -> None:
        for item in maps:
            item.enter()
        body.run()
        for item in maps:
            item.leave()
    return Step(lines, run)


class Generator:
    """Makes the statements of one procedure, and of the procedures that it calls."""

    def __init__(self, random: Random, variables: list[Variable]) -> None:
        self.random, self.variables = random, variables
        # Half of the cases have implicit maps alone, which is what gets optimized.
        self.explicit = random.choice([0, 0.4])
        self.procedures: list[str] = []
        self.counters: dict[str, int] = {}

    def assignment(self, to: Part, source: Part, side: str) -> Step:
        """An assignment to some of `to`, on the "host" or the "device"."""
        random, leaf = self.random, self.random.choice(to.leaves)
        read, constant = random.choice(source.cells), random.randrange(100)
        cell, cells = random.choice(leaf.cells), leaf.cells
        name, bounds = leaf.designator, leaf.entity.bounds

        def store(targets: list[Cell], value: Callable[[Cell], Value]) -> Callable[[], None]:
            def run() -> None:
                for target, result in [(target, value(target)) for target in targets]:
                    setattr(target, side, result)
            return run

        def mixed(target: Cell) -> Value:
            return mix(getattr(target, side), getattr(read, side))

        kind = random.choice(["element", "whole", "fill", "loop", "loop", "call"])
        if kind == "loop" and len(bounds) == 1:
            (low, high), skipped = bounds[0], random.choice([0, 0, 1])
            return Step([f"do i = {low + skipped}, {high}", f"{name}(i) = {constant}", "end do"],
                        store(cells[skipped:], lambda _: constant))
        if kind == "whole":
            return Step([f"{name} = modulo(3*{name} + {read.designator}, {MODULUS})"],
                        store(cells, mixed))
        if kind == "fill":
            return Step([f"{name} = {constant}"], store(cells, lambda _: constant))
        if kind == "call":
            return Step([f"call mix({cell.designator}, ({read.designator}))"], store([cell], mixed))
        return Step([f"{cell.designator} = modulo(3*{cell.designator} + {read.designator}, "
                     f"{MODULUS})"], store([cell], mixed))

    def host(self) -> Step:
        to, source = self.random.choices(self.variables, k=2)
        return self.assignment(to.whole, source.whole, "host")

    def through_pointer(self) -> Step:
        """`alias` points to the first variable."""
        to = self.variables[0].whole.cells[0]
        cell = self.random.choice(self.random.choice(self.variables).whole.cells)
        if self.random.random() < 0.5:
            return Step([f"alias(1) = {cell.designator}"], lambda: setattr(to, "host", cell.host))
        return Step([f"{cell.designator} = alias(1)"], lambda: setattr(cell, "host", to.host))

    def reallocate(self) -> Step:
        variable = self.random.choice(self.variables)
        leaf = self.random.choice(variable.whole.leaves)
        if not leaf.entity.allocatable or len(leaf.entity.bounds) != 1 or (
                variable is self.variables[0]):
            return self.host()

        def run() -> None:
            if variable.references:
                raise Invalid
        return Step([f"call move({leaf.designator})"], run)

    def choose_part(self, variable: Variable) -> Part:
        # Flang takes only one subscript list in a list item.
        parts = [part for part in variable.whole.components
                 if part.cells and "(" not in part.designator]
        return self.random.choice(parts) if parts and self.random.random() < 0.4 else variable.whole

    def choose_map(self, variable: Variable, part: Part, types: list[str]) -> Map:
        type = self.random.choice(types)
        # These would leave a pointer component undefined.
        if variable.pointers and type in ("alloc", "from"):
            type = types[0]
        return Map(variable, part, type, always=self.random.random() < 0.15)

    def region(self) -> Step:
        random, maps, clauses = self.random, [], ""
        for variable in random.sample(self.variables, random.randint(1, 2)):
            if random.random() < self.explicit:
                maps.append(self.choose_map(variable, self.choose_part(variable),
                                            ["tofrom", "tofrom", "to", "from", "alloc"]))
                clauses += " " + maps[-1].clause()
            else:
                maps.append(Map(variable, variable.whole, "tofrom"))
        body = sequence([self.assignment(random.choice(maps).part, random.choice(maps).part,
                                         "device") for _ in range(random.randint(1, 3))])
        if len(body.lines) == 3 and body.lines[0].startswith("do"):
            lines = [f"!$omp target teams distribute parallel do{clauses}", *body.lines]
        else:
            lines = [f"!$omp target{clauses}", *body.lines, "!$omp end target"]
        return mapping(maps, lines, body)

    def data(self, depth: int) -> Step:
        variable = self.random.choice(self.variables)
        item = self.choose_map(variable, variable.whole, ["tofrom", "to", "from", "alloc"])
        body = self.block(depth + 1, [])
        if self.random.random() < 0.5:
            return mapping([item], [f"!$omp target data {item.clause()}", *body.lines,
                                    "!$omp end target data"], body)
        first = Map(variable, item.part, "to" if "to" in item.type else "alloc", item.always)
        last = Map(variable, item.part, "from" if "from" in item.type else "release", item.always)
        return mapping([item], [f"!$omp target enter data {first.clause()}", *body.lines,
                                f"!$omp target exit data {last.clause()}"], body)

    def update(self) -> Step:
        variable, direction = self.random.choice(self.variables), self.random.choice(["to", "from"])
        item = Map(variable, self.choose_part(variable), direction, always=True)

        def run() -> None:
            if variable.references:
                item.enter()
                item.leave()
        return Step([f"!$omp target update {direction}({item.part.designator})"], run)

    def loop(self, depth: int, jumps: list[str]) -> Step:
        counter, trips = f"k{depth}", self.random.choice([0, 2, 3, 3])
        own = [f"exit {counter}_{len(self.counters)}", f"cycle {counter}_{len(self.counters)}"]
        label = own[0].split()[1]
        self.counters[label] = 0
        body = self.block(depth + 1, jumps + own)

        def run() -> None:
            for self.counters[label] in range(1, trips + 1):
                try:
                    body.run()
                except Jump as jump:
                    if jump.args[0] not in own:
                        raise
                    if jump.args[0] == own[0]:
                        break
        return Step([f"{label}: do {counter} = 1, opaque({trips})", *body.lines,
                     f"end do {label}"], run)

    def branch(self, depth: int, jumps: list[str]) -> Step:
        """Runs a block, or takes one of `jumps`, in one iteration of the loop around it."""
        label, trip = jumps[-1].split()[1], self.random.randint(1, 3)
        jump = self.random.choice(jumps)

        def take() -> None:
            raise Jump(jump)
        body = Step([jump], take) if self.random.random() < 0.6 else self.block(depth + 1, jumps)
        return Step([f"if ({label.split('_')[0]} == {trip}) then", *body.lines, "end if"],
                    lambda: body.run() if self.counters[label] == trip else None)

    def call(self) -> Step:
        body = self.random.choice([self.host, self.host, self.region])()
        name = f"inner{len(self.procedures)}"
        self.procedures += [f"subroutine {name}()", "integer :: i", *body.lines, "end subroutine"]
        return Step([f"call {name}()"], body.run)

    def block(self, depth: int, jumps: list[str]) -> Step:
        nests = depth < 2
        choices: list[tuple[Callable[[], Step], float]] = [
            (self.region, 8), (self.host, 2), (self.through_pointer, 0.5), (self.call, 1),
            (self.reallocate, 0.5), (self.update, 4 * self.explicit),
            (lambda: self.data(depth), 6 * self.explicit * nests),
            (lambda: self.loop(depth, jumps), 3 * nests),
            (lambda: self.branch(depth, jumps), 2 * (len(jumps) > 1 and depth < 3))]
        makers, weights = zip(*choices)
        count = self.random.randint(2, 4) if depth < 2 else self.random.randint(1, 2)
        return sequence([make() for make in self.random.choices(makers, weights, k=count)])
