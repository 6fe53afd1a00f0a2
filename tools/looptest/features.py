"""What a case concentrates on. A feature changes the odds of choices, named where they are made."""

from __future__ import annotations

# Anything exotic can make a compiler give up on a nest, which would hide the feature's own faults.
PLAIN = {"plain statement": 8, "plain subscript": 6, "plain storage": 4, "imperfect": 0.3,
         "triangle": 0.3, "concurrent": 0.1}

FEATURES: dict[str, dict[str, float]] = {
    "interchange": PLAIN | {"row order": 20, "one loop": 0, "imperfect": 0, "triangle": 0,
                            "independent": 0.3, "plain statement": 30, "empty": 0.3},
    "distances": PLAIN | {"independent": 0, "row order": 0.4, "one loop": 3},
    "independent": PLAIN | {"independent": 50, "plain storage": 1, "plain statement": 2},
    "ranges": PLAIN | {"step": 5, "empty": 4, "triangle": 3, "index variable": 5, "new bound": 100,
                       "independent": 2},
    "coupled": PLAIN | {"coupled": 20, "linearized": 5, "transposed": 15, "offset": 15},
    "invariants": PLAIN | {"invariant": 25, "lower rank": 6},
    "indirect": PLAIN | {"index array": 20, "derived": 70, "counter": 100},
    "scalars": PLAIN | {"scalar": 50, "independent": 3, "scalar alias": 2},
    "branches": PLAIN | {"if": 50, "jump": 120, "scalar": 3, "independent": 2},
    "imperfect": PLAIN | {"imperfect": 20, "one loop": 0, "section": 50, "scalar": 4},
    "sinking": PLAIN | {"imperfect": 100, "one loop": 0, "row order": 20, "independent": 50,
                        "scalar": 10, "triangle": 0, "step": 0.2, "plain storage": 1},
    "columns": PLAIN | {"whole columns": 1, "independent": 3, "imperfect": 0, "triangle": 0,
                        "one loop": 0, "row order": 0.2, "step": 0, "plain storage": 1},
    "jamming": PLAIN | {"reals": 1000, "one loop": 0, "row order": 0.2, "imperfect": 4,
                        "lower rank": 8, "scalar": 4, "same element": 20, "triangle": 0},
    "wavefronts": PLAIN | {"reals": 1000, "independent": 0, "one loop": 0.3, "imperfect": 0,
                           "row order": 0.2, "next element": 1000, "plain subscript": 50,
                           "plain statement": 30, "step": 0.3, "triangle": 0},
    "neighbours": PLAIN | {"neighbour": 200, "same range": 20, "same scalar": 50, "scalar": 4,
                           "same element": 15, "next element": 30, "plain subscript": 30,
                           "one loop": 3, "step": 0.1, "imperfect": 1, "section": 10},
    "tiles": PLAIN | {"tiles": 100, "independent": 8, "step": 0.2, "one loop": 2},
    "roots": PLAIN | {"reals": 1000, "root": 60, "scalar": 10, "if": 10, "one loop": 3},
    "products": {"reals": 1000, "concurrent": 0, "plain storage": 2, "alias": 2},
    "calls": PLAIN | {"call": 40, "index variable": 5, "module": 5, "independent": 2},
    "aliases": PLAIN | {"plain storage": 0.1, "alias": 20, "pointing": 40, "scalar alias": 6,
                        "independent": 5},
    "equivalence": PLAIN | {"equivalence": 400, "scalar alias": 6, "independent": 5},
    "concurrent": {"concurrent": 1000, "scalar": 2, "scratch": 3},
    # Only this feature has locality specifiers, so that older compilers can run the others.
    "locality": {"concurrent": 1000, "scalar": 6, "scratch": 6, "locality": 1},
}
