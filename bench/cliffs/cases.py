"""Draws cases, and writes each as a kernel that has its plain loops under -DHAND."""

from __future__ import annotations

import itertools
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from string import Template

from .statements import Statement
from .variables import ELEMENTS, EXPLICIT_SHAPE, EXTENTS, STORAGES, Element, Storage

# The statement is called through a pointer, so that no compiler sees its actual arguments.
PROGRAM = """module timed
  use support
  $use
  implicit none
  integer :: n1, n2, n3, two, tally
  integer, allocatable :: order(:)
  $T :: factor, total
  $owners
  procedure(statement), pointer :: chosen
contains
$procedures
subroutine statement(nx, ny, nz, lag, perm, alpha, acc, hits$dummies)
  integer, intent(in) :: nx, ny, nz, lag, perm(nx)
  $T, intent(in) :: alpha
  $T, intent(inout) :: acc
  integer, intent(inout) :: hits
  $declarations
  integer :: i, j, k
  $T :: tmp
  $declare
$before
$body
$after
end subroutine statement

subroutine step()
  call chosen(n1, n2, n3, two, order, factor, total, tally$actuals)
end subroutine step
end module timed

program main
  use timed
  implicit none
  $T, allocatable :: values($colons)
  real(dp), allocatable :: at_start($colons)
  real(dp) :: total_at_start
  integer :: nx, ny, nz, i
  chosen => statement
  nx = hidden($nx); ny = hidden($ny); nz = hidden($nz)
  n1 = nx; n2 = ny; n3 = nz; two = hidden(2); tally = 0
  order = [(1 + mod(29*i, nx), i = 1, nx)]
  call fill(factor)
  call fill(total)
  allocate (values($bounds))
$filling
  at_start = digest($result)
  total_at_start = digest(total)
  call step()
  call note_change(at_start, digest($result))
  call note_change([total_at_start, 0.0_dp], [digest(total), digest(tally)])
  call report(step)
end program main
"""
LIBRARY = "module library\n  use support\n  implicit none\ncontains\n$procedures\nend module\n"
ARRAYS = ("u", "v", "w")


class Form(Enum):
    WRITTEN = "as written"
    APART = "with procedures apart"
    LOOPS = "as loops"


@dataclass(frozen=True)
class Case:
    statement: Statement
    element: Element
    storage: Storage
    form: Form

    def get_labels(self) -> list[str]:
        return [self.statement.name, self.element.name, self.storage.name, self.form.value]

    def write_library(self) -> str | None:
        """The file that is compiled before the kernel, if there is one."""
        if self.form is not Form.APART:
            return None
        return self._expand(Template(LIBRARY).substitute(procedures=self.statement.procedures))

    def write_kernel(self) -> str:
        plain = replace(self, storage=EXPLICIT_SHAPE, form=Form.LOOPS)
        return (f"! {', '.join(self.get_labels())}\n"
                f"#ifdef HAND\n{plain._write_program()}#else\n{self._write_program()}#endif\n")

    def _write_program(self) -> str:
        statement, storage = self.statement, self.storage
        body = statement.loops if self.form is Form.LOOPS else statement.written
        owners = [storage.owner.format(name) for name in ARRAYS]
        arrays = [owner + storage.part for owner in owners]
        actuals = storage.actuals or ", ".join(arrays)
        return self._expand(Template(PROGRAM).safe_substitute(
            use="use library" if self.form is Form.APART else "",
            owners=storage.owners,
            procedures=statement.procedures if self.form is Form.WRITTEN else "",
            dummies=storage.dummies and f", {storage.dummies}",
            actuals=storage.dummies and f", &\n    {actuals}",
            declarations=storage.declarations, declare=statement.declare,
            before=storage.before, after=storage.after,
            body=re.sub(r"(?<![\w%'])[uvw]\b", lambda name: storage.spelling.format(name[0]), body),
            filling="\n".join(f"  allocate ({owner}({storage.allocation}))\n"
                              f"  call fill(values)\n  {array} = values"
                              for owner, array in zip(owners, arrays)),
            result=arrays[0]))

    def _expand(self, text: str) -> str:
        rank = self.statement.rank
        names = ("nx", "ny", "nz")

        def for_each_dimension(pattern: str, extents: Sequence[str] = names) -> str:
            return ", ".join(pattern.format(extent) for extent in extents[:rank])

        return Template(text).safe_substitute(
            dict(zip(names, EXTENTS[rank])), T=self.element.declaration,
            colons=for_each_dimension(":"), bounds=for_each_dimension("{}"),
            padded_bounds=for_each_dimension("-1:{}+2"),
            interior=for_each_dimension("1:{}", ("n1", "n2", "n3")))


def draw_cases(statements: Sequence[Statement], count: int, seed: int) -> list[Case]:
    """No statement comes again before all have come. A larger count only adds cases."""
    generator = random.Random(seed)
    turns = itertools.cycle(generator.sample(statements, len(statements)))
    cases = []
    for statement in itertools.islice(turns, count):
        elements = [element for element in ELEMENTS if element.family in statement.elements]
        weights = {Form.WRITTEN: 3, Form.APART: 3 if statement.procedures else 0, Form.LOOPS: 1}
        form, = generator.choices(list(weights), list(weights.values()))
        cases.append(Case(statement, generator.choice(elements), generator.choice(STORAGES), form))
    return cases
