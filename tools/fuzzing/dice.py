"""Random choices that a feature can bias."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice(random.Random):
    """Seeded choices, weighted for one feature."""

    emphasis: Mapping[str, float] = {}

    def chance(self, probability: float, name: str = "") -> bool:
        odds = probability * self.emphasis.get(name, 1)
        return self.random() * (odds + 1 - probability) < odds

    def pick(self, table: Sequence[tuple[str, float, T]]) -> T:
        """Choose among rows of a name, a weight and a result."""
        weights = [weight * self.emphasis.get(name, 1) for name, weight, _ in table]
        return self.choices(table, weights)[0][2]

    def subset(self, items: Sequence[T], probability: float) -> list[T]:
        return [item for item in items if self.chance(probability)]
