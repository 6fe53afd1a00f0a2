"""What a case concentrates on. A feature only changes the odds, so any case can mix anything."""

from __future__ import annotations

from collections.abc import Sequence

# Each feature multiplies the weights of some choices, which are named where they are made.
FEATURES: dict[str, dict[str, float]] = {
    "sections": {"plain expression": 4, "assignment": 4},
    "stencils": {"stencil": 40, "plain expression": 3},
    "vectors": {"vector subscript": 12, "permutation": 20, "plain expression": 2},
    "pointers": {"pointer": 15, "target dummy": 8, "stencil": 3, "plain expression": 3},
    "dummies": {"assumed shape": 12, "target dummy": 4, "long": 3, "plain expression": 2},
    "allocatables": {"reallocation": 25, "allocatable": 4, "growth": 15},
    "equivalence": {"equivalence": 60, "plain expression": 3},
    "associate": {"associate": 40, "plain expression": 3},
    "components": {"part": 25, "holder": 8, "item": 5, "plain expression": 2},
    "strings": {"character": 60, "scalar": 8, "reallocation": 4},
    "functions": {"function": 25, "global": 5},
    "inlining": {"function": 25, "brief": 30, "global": 3},
    "operators": {"operator": 80},
    "reductions": {"reduction": 20, "location": 10, "scalar": 5, "long": 3, "NaN": 3},
    "locations": {"location": 40, "scalar": 5, "long": 6, "NaN": 8, "integer": 8},
    "views": {"view": 12, "reduction": 2},
    "matmul": {"matmul": 60, "view": 2},
    "math": {"math": 60, "long": 8},
    "pack": {"pack": 30, "growth": 25},
    "where": {"where": 40},
    "forall": {"forall": 40, "plain expression": 2},
    "fusion": {"run": 60, "scratch": 30, "plain expression": 4},
    "arguments": {"call": 50},
    "rearrangements": {"rearrangement": 80, "allocatable": 2, "pointer": 2},
    "statistics": {"statistics": 100, "long": 6, "NaN": 3},
    "rows": {"rows": 100, "pointer": 3, "target dummy": 4},
    "blocks": {"block": 80},
    "complex": {"complex": 60, "long": 100, "assignment": 8, "plain expression": 8},
}


def feature_at(features: Sequence[str], seed: int) -> str:
    return features[seed % len(features)]
