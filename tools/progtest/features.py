"""What a case concentrates on. Only `openmp` brings in anything that the others lack."""

from __future__ import annotations

from collections.abc import Sequence

# So many consecutive seeds share a feature and a family of types, which a batch compiles once.
CASES_A_FAMILY = 40

# Each feature multiplies the weights of some choices, which are named where they are made.
FEATURES: dict[str, dict[str, float]] = {
    "calls": {"call": 3, "burst": 40, "record": 0.05, "brief": 8, "holder": 0.2, "element": 6},
    "records": {"record": 6, "copy": 3, "nested": 3},
    "pointers": {"pointer": 8, "target": 8, "record": 0.5},
    "polymorphism": {"record": 6, "polymorphic": 12, "select type": 2, "call": 3, "array": 2},
    "concurrent": {"concurrent": 30, "record": 0.2, "global": 2, "function": 2},
    "openmp": {"openmp": 10, "record": 1.5, "global": 0.3},
    "lists": {"record": 8, "recursive": 20, "copy": 4, "near": 6, "move": 3, "holder": 2},
    "targets": {"target": 20, "pointer": 3, "call": 4, "global": 4, "record": 0.1, "function": 2},
    "finalizers": {"record": 8, "final": 1000, "copy": 2, "call": 2, "function": 2},
    "recursion": {"call": 3, "function": 3, "recursion": 30, "indirect": 3, "record": 0.4},
    "loops": {"do": 8, "long": 12, "record": 0.2, "pointer": 2, "target": 2, "call": 2},
    "optional": {"call": 6, "optional": 12, "burst": 2},
    "functions": {"function": 8, "record": 2, "copy": 2},
    "inlining": {"function": 10, "pieces": 10, "brief": 20, "record": 0.1, "array": 8, "long": 6,
                 "target": 0.1, "pointer": 0.3, "indirect": 0.1, "recursion": 0.1},
    "allocation": {"holder": 5, "allocate": 5, "move": 4, "record": 2},
    "record_arrays": {"record": 8, "array": 5, "copy": 3, "where": 5, "forall": 5, "near": 3},
    "strings": {"string": 10, "record": 2, "function": 2},
    "hosts": {"internal": 12, "global": 3, "call": 4, "associate": 4, "block": 4, "record": 0.5},
}


def feature_at(features: Sequence[str], seed: int) -> str:
    return features[(seed - 1) // CASES_A_FAMILY % len(features)]
