"""Creates, copies, finalizes and frees objects with all that they own."""

from __future__ import annotations

from typing import Any

from ..fuzzing.conformance import Invalid, require
from .family import Family
from .memory import (UNSET, Allocatable, Array, Cell, Home, Memory, Object, Pointer, Record, Ref,
                     Route, cells_of)
from .tree import TEXT
from .values import Grid, Struct, as_type


class Objects(Memory):
    def __init__(self, family: Family) -> None:
        super().__init__()
        self.family = family
        # Calls of final subroutines since the last look, or None if the processor has a choice.
        self.finalizations: int | None = 0

    def create(self, value: Any, home: Home | None = None) -> Any:
        home = home or Home()
        if isinstance(value, Grid):
            lower = tuple(at if extent else 1 for at, extent in zip(value.lower, value.shape))
            items = [self.create(item, home) for item in value.items]
            return Array(home, value.type, lower, value.shape, items)
        if not isinstance(value, Struct):
            return Cell(home, value)
        fields: dict[str, Object] = {}
        for name, part in self.family.components[value.type].items():
            field = value.fields[name]
            if part.holder == "pointer":
                fields[name] = Pointer(home, field)
            elif part.holder:
                fields[name] = Allocatable(home, field if field is UNSET else self.create(field))
            else:
                fields[name] = self.create(field, home)
        return Record(home, value.type, fields)

    def load(self, source: Object, route: Route) -> Any:
        if isinstance(source, Record):
            return Struct(source.type,
                          {name: self.load(part, route) for name, part in source.fields.items()})
        if isinstance(source, Array):
            require(source.home.alive, "storage that is gone")
            return Grid(source.type, source.lower, source.shape,
                        [self.load(item, route) for item in source.items])
        if isinstance(source, Pointer):
            self.touch(source, route, False)
            return source.value
        value = self.read(source, route)
        owns = isinstance(source, Allocatable) and value is not UNSET
        return self.load(value, route) if owns else value

    def contents(self, ref: Ref) -> Ref:
        """The data that a designator stands for, even if it is an allocatable or a pointer."""
        held = ref.object
        if held is None:
            raise Invalid("absent")
        if not isinstance(held, (Allocatable, Pointer)):
            return ref
        value = self.read(held, ref.route)
        require(value is not UNSET and value.home.alive, "no data")
        if isinstance(held, Pointer):
            return Ref(value, ref.entity, (), True)
        return Ref(value, ref.entity, ref.route, ref.target)

    def view(self, whole: Any, of: str) -> Any:
        """The part of an object that has an ancestor's type."""
        if of not in self.family.types or whole.type == of:
            return whole
        require(self.family.extends(whole.type, of), "another type")
        if isinstance(whole, Array):
            items = [self.view(item, of) for item in whole.items]
            return Array(whole.home, of, whole.lower, whole.shape, items)
        fields = {name: whole.fields[name] for name in self.family.components[of]}
        return Record(whole.home, of, fields)

    def finalizers_in(self, whole: Object) -> int:
        if isinstance(whole, Record):
            return (self.family.finalizers[whole.type]
                    + sum(map(self.finalizers_in, whole.fields.values())))
        if isinstance(whole, Array):
            return sum(map(self.finalizers_in, whole.items))
        owns = isinstance(whole, Allocatable) and whole.value is not UNSET
        return self.finalizers_in(whole.value) if isinstance(whole, Cell) and owns else 0

    def finalize(self, whole: Object) -> None:
        if self.family.has_finalizers and self.finalizations is not None:
            self.change(self, "finalizations", self.finalizations + self.finalizers_in(whole))

    def may_finalize(self, value: Any) -> None:
        """For a copy that a processor may or may not finalize."""
        if self.family.has_finalizers and self.finalizers_in(self.create(value)):
            self.change(self, "finalizations", None)

    def discard(self, whole: Object, route: Route) -> None:
        """Ends the life of a variable or an allocation, without finalizing it."""
        cells = list(cells_of(whole))
        for cell in cells:
            self.touch(cell, route, True)
        owned = [cell.value for cell in cells if isinstance(cell, Allocatable)]
        for part in (whole, *owned):
            if part is not UNSET:
                self.change(part.home, "alive", False)

    def destroy(self, whole: Object, route: Route) -> None:
        self.finalize(whole)
        self.discard(whole, route)

    def empty(self, holder: Allocatable, route: Route) -> None:
        if holder.value is not UNSET:
            self.destroy(holder.value, route)
        self.write(holder, UNSET, route)

    def overwrite(self, whole: Object, value: Any, route: Route) -> None:
        """Stores a value of the same type, and frees the old parts without finalizing them."""
        if isinstance(whole, Array):
            require(whole.home.alive, "storage that is gone")
            if isinstance(value, Grid):
                require(value.shape == whole.shape, "shapes differ")
            items = value.items if isinstance(value, Grid) else [value] * len(whole.items)
            for item, new in zip(whole.items, items):
                self.overwrite(item, new, route)
        elif isinstance(whole, Record):
            require(isinstance(value, Struct), "not a record")
            for name, part in whole.fields.items():
                self.overwrite(part, value.fields[name], route)
        elif isinstance(whole, Allocatable):
            if whole.value is not UNSET:
                self.discard(whole.value, route)
            self.write(whole, value if value is UNSET else self.create(value), route)
        else:
            require(not isinstance(value, (Grid, Struct)), "not a scalar")
            self.write(whole, value, route)

    def assign(self, left: Ref, value: Any) -> None:
        """Intrinsic assignment (F2018 10.2.1.3)."""
        entity, holder = left.entity, left.object
        require(isinstance(value, str) == (entity.type == TEXT), "another type")
        declared_part = as_type(self.family, value, entity.type)
        value = value if entity.polymorphic else declared_part
        if isinstance(holder, Allocatable) and self.reallocates(holder, left, value):
            require(len(entity.bounds) == len(getattr(value, "shape", ())), "ranks differ")
            self.empty(holder, left.route)
            self.write(holder, self.create(value), left.route)
            return
        whole, _, route, _ = self.contents(left)
        assert whole is not None
        self.finalize(whole)
        self.overwrite(whole, value, route)

    def reallocates(self, holder: Allocatable, left: Ref, value: Any) -> bool:
        old = self.read(holder, left.route)
        return (old is UNSET or isinstance(value, str)
                or isinstance(value, Grid) and value.shape != getattr(old, "shape", ())
                or left.entity.polymorphic and value.type != old.type)
