"""The points of a small line chart, for a template to draw as SVG."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from warledger._values.history import Milestone

WIDTH, HEIGHT, MARGIN = 340, 130, 22
MOST_LABELS = 12


class Dot(NamedTuple):
    x: float
    y: float
    value: int
    label: str


class Chart(NamedTuple):
    """`zero` is the height of the axis. One dot in `label_every` has its value written over it."""

    dots: list[Dot]
    zero: float
    label_every: int
    width: int = WIDTH
    height: int = HEIGHT


def career_chart(career: Sequence[Milestone], figure: str) -> Chart | None:
    """None if the figure never moved."""
    values = [getattr(point, figure) for point in career]
    if len(set(values)) < 2:
        return None
    low, high = min(0, *values), max(1, *values)
    step = (WIDTH - 2 * MARGIN) / (len(values) - 1)

    def height(value: int) -> float:
        return round(HEIGHT - MARGIN - (value - low) / (high - low) * (HEIGHT - 2 * MARGIN), 1)

    dots = [Dot(round(MARGIN + n * step, 1), height(value), value, career[n].label) for n, value in enumerate(values)]
    return Chart(dots, height(0), math.ceil(len(dots) / MOST_LABELS))
