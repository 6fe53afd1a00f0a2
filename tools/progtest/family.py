"""Answers questions about a set of derived types."""

from __future__ import annotations

from functools import lru_cache

from .tree import Entity, RecordType


class Family:
    def __init__(self, types: tuple[RecordType, ...]) -> None:
        self.types = {of.name: of for of in types}
        # Each type, after its ancestors.
        self.lineage: dict[str, tuple[str, ...]] = {}
        self.components: dict[str, dict[str, Entity]] = {}
        for of in types:
            self.lineage[of.name] = (*self.lineage.get(of.parent, ()), of.name)
            self.components[of.name] = (self.components.get(of.parent, {})
                                        | {part.name: part for part in of.components})
        self.extensions = {name: [other for other in self.types if name in self.lineage[other]]
                           for name in self.types}
        self.finalizers = {name: sum(self.types[ancestor].final for ancestor in lineage)
                           for name, lineage in self.lineage.items()}
        self.has_finalizers = any(of.final for of in types)
        self.wild = {name for name in self.types if self.reaches_anything_wild(name, set())}

    def reaches_anything_wild(self, name: str, seen: set[str]) -> bool:
        seen.add(name)
        return bool(self.finalizers[name]) or any(
            part.polymorphic or part.holder == "pointer"
            or part.is_record and part.type not in seen
            and self.reaches_anything_wild(part.type, seen)
            for part in self.components[name].values())

    def is_tame(self, of: str) -> bool:
        """Whether pure code may copy and free it: no part is a pointer, polymorphic or final."""
        return of not in self.wild

    def extends(self, of: str, ancestor: str) -> bool:
        return of == ancestor or ancestor in self.lineage.get(of, ())


@lru_cache(maxsize=32)
def family_of(types: tuple[RecordType, ...]) -> Family:
    return Family(types)
