"""DO CONCURRENT and OpenMP: private copies, and the races that make a loop invalid."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence

from ..fuzzing.conformance import require
from .allocation import Allocation
from .association import Frame
from .evaluator import bounded, elementwise, span
from .memory import UNSET, Allocatable, Cell, Home, Names, Object, Pointer, Ref, cells_of
from .tree import INTEGER, Assign, Body, Clause, Entity, Loop, Parallel

THREADS = 2
Accesses = Sequence[tuple[Cell, bool]]


def with_index(names: Names, loop: Loop, value: int) -> Names:
    return names | {loop.index: Ref(Cell(Home(), value), Entity(loop.index, INTEGER))}


def shares_of(statement: Parallel, indices: range) -> list[range]:
    """The iterations that each thread or task runs. SCHEDULE(STATIC, 1) deals them out in turn."""
    if statement.form in ("concurrent", "task"):
        return [indices[i:i + 1] for i in range(len(indices))]
    require(len(indices) == THREADS or statement.form != "parallel" and indices, "idle threads")
    return [indices[thread::THREADS] for thread in range(THREADS)]


def written_by_several(shares: Sequence[Accesses]) -> list[Cell]:
    """Requires that each reads only what it has defined, or what no other defines."""
    writers = Counter(cell for share in shares for cell in {c for c, writes in share if writes})
    for share in shares:
        own, defined = {cell for cell, writes in share if writes}, set()
        for cell, writes in share:
            if writes:
                defined.add(cell)
            elif cell not in defined:
                require(writers[cell] == (cell in own), "a race")
    return [cell for cell, count in writers.items() if count > 1]


class Threads(Allocation):
    @abstractmethod
    def run(self, body: Body, names: Names) -> None: ...

    def indices(self, loop: Loop, names: Names) -> range:
        return span(self.integer(loop.first, names), self.integer(loop.last, names), loop.step)

    def private_copy(self, clause: Clause, original: Ref) -> Object:
        whole = original.object
        assert whole
        value = self.load(whole, original.route)
        copy: Object
        if isinstance(whole, Pointer):
            copy = Pointer(Home(), value)
        elif isinstance(whole, Allocatable):
            copy = Allocatable(Home(), value if value is UNSET else self.create(value))
        else:
            copy = self.create(value)
        if clause.name not in ("firstprivate", "local_init"):
            for cell in cells_of(copy):
                if not isinstance(cell, Allocatable):
                    cell.value = 0 if clause.name == "reduction" else None
        return copy

    def enter_shares(self, statement: Parallel, count: int, names: Names) -> list[Frame]:
        """The first frame also has the claims that keep everything from the originals."""
        require(statement.form == "concurrent" or self.accesses is None, "nested regions")
        if self.accesses is None:
            self.change(self, "accesses", [])
        if self.family.has_finalizers:
            self.change(self, "finalizations", None)
        frames = [Frame(dict(names)) for _ in range(count)]
        for clause in statement.clauses:
            original = self.locate(clause.variable, names)
            for frame in frames:
                frame.copies.append(self.private_copy(clause, original))
                frame.names[clause.variable.name] = original._replace(object=frame.copies[-1])
            assert original.object
            frames[0].claims.append(self.claim(original.object, exclusive=True))
        return frames

    def run_parallel(self, statement: Parallel, names: Names) -> None:
        indices, outer = self.indices(statement.loop, names), self.accesses
        require(indices, "no iterations")
        shares = shares_of(statement, indices)
        frames, logs = self.enter_shares(statement, len(shares), names), []
        assert self.accesses is not None
        for share, frame in zip(shares, frames):
            start = len(self.accesses)
            for index in share:
                self.run(statement.body, with_index(frame.names, statement.loop, index))
            logs.append(self.accesses[start:])
        for cell in written_by_several(logs):
            # F2018 11.1.7.5 lets each iteration use a variable for scratch.
            require(statement.form == "concurrent" and type(cell) is Cell, "a race")
            self.change(cell, "value", None)
        self.change(self, "accesses", outer)
        for claim in frames[0].claims:
            self.release(claim)
        last = next(frame for share, frame in zip(shares, frames) if indices[-1] in share)
        for clause in statement.clauses:
            self.copy_out(clause, statement.body, names, frames, last)
        for frame in frames:
            self.leave(frame)

    def copy_out(self, clause: Clause, body: Body, names: Names, frames: list[Frame],
                 last: Frame) -> None:
        variable = clause.variable
        if clause.name == "lastprivate":
            require(any(isinstance(s, Assign) and s.left == variable for s in body), "not assigned")
            self.assign(self.locate(variable, names), self.evaluate(variable, last.names))
        elif clause.name == "reduction":
            scopes = [names, *(frame.names for frame in frames)]
            terms = [self.evaluate(variable, scope) for scope in scopes]
            total = elementwise(lambda *items: sum(items), terms)
            self.assign(self.locate(variable, names), bounded(total))
