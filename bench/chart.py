"""Draws time ratios as an SVG dot plot with a logarithmic axis."""

from __future__ import annotations

import math
from collections.abc import Sequence
from html import escape

WIDTH, LEFT, RIGHT, TOP, ROW = 820, 200, 790, 104, 19
# Series differ in shape as well as in colour.
MARKERS = ["M-5,0a5,5 0 1,0 10,0a5,5 0 1,0 -10,0", "M-4,-4h8v8h-8z", "M0,-5.5L5.5,4.5h-11z",
           "M0,-6L5,0L0,6L-5,0z", "M0,5.5L5.5,-4.5h-11z"]
# The chart has a background of its own, since a page's theme need not be the system's.
STYLE = """
text { font: 12px sans-serif; fill: #24292f }
.strong { font-weight: bold } .title { font-size: 15px; font-weight: bold }
.page { fill: #ffffff } .band { fill: #f2f4f7 } .grid { stroke: #d0d7de } .hand { stroke: #24292f }
.s0 { fill: #00875a } .s1 { fill: #d55e00 } .s2 { fill: #3465c0 } .s3 { fill: #a6509b }
.s4 { fill: #6e7781 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 }
  .page { fill: #0d1117 } .band { fill: #181e27 } .grid { stroke: #363d47 }
  .hand { stroke: #e6edf3 }
  .s0 { fill: #3fd69b } .s1 { fill: #ff9248 } .s2 { fill: #79b0ff } .s3 { fill: #e19ad8 }
  .s4 { fill: #aeb7c0 }
}
"""


def label(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    attributes = f'x="{x:.0f}" y="{y}" text-anchor="{anchor}" class="{style}"'
    return f"<text {attributes}>{escape(words)}</text>"


def marker(x: float, y: float, series: int) -> str:
    series %= len(MARKERS)
    return f'<path transform="translate({x:.1f},{y})" d="{MARKERS[series]}" class="s{series}"/>'


def draw(names: Sequence[str], rows: Sequence[tuple[str, Sequence[float]]], note: str) -> str:
    """Each row has a ratio for each name. The last row is a summary."""
    ratios = [1, 2, *(ratio for _, values in rows for ratio in values)]
    low, high = math.floor(math.log2(min(ratios))), math.ceil(math.log2(max(ratios)))
    bottom = TOP + ROW * len(rows)

    def position(ratio: float) -> float:
        return LEFT + 12 + (RIGHT - LEFT - 12) * (math.log2(ratio) - low) / (high - low)

    title = "Time of each kernel over time of hand-written loops (lower is better)"
    parts = [f"<title>{title}</title>", f"<style>{STYLE}</style>",
             '<rect width="100%" height="100%" rx="6" class="page"/>',
             label(16, 26, title, style="title"), label(16, 45, note)]
    x = 22.0
    for series, name in enumerate(names):
        parts += [marker(x, 66, series), label(x + 11, 70, name)]
        x += 44 + 6.5 * len(name)
    parts += [f'<rect x="8" y="{TOP + ROW * i}" width="{WIDTH - 16}" height="{ROW}" class="band"/>'
              for i in range(0, len(rows), 2)]
    for power in range(low, high + 1):
        x, style = position(2.0**power), "grid" if power else "hand"
        parts.append(f'<path d="M{x:.1f},{TOP - 4}V{bottom + 4}" class="{style}"/>')
        parts += [label(x, y, f"{2.0**power:g}×", "middle") for y in (TOP - 9, bottom + 18)]
    for i, (name, values) in enumerate(rows):
        y = TOP + ROW * (i + 0.5)
        parts.append(label(LEFT - 6, y + 4, name, "end", "strong" * (i == len(rows) - 1)))
        parts += [marker(position(values[s]), y, s) for s in reversed(range(len(values)))]
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" '
                      f'height="{bottom + 30}" viewBox="0 0 {WIDTH} {bottom + 30}">',
                      *parts, "</svg>\n"])
