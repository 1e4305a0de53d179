"""A bar chart in block characters."""

from collections.abc import Sequence

BLOCKS = " ▁▂▃▄▅▆▇█"
WIDEST_BAR = 4


def chart(values: Sequence[int], width: int, height: int) -> list[str]:
    """Its lines from the top. Bars start at zero, and if there are too many, evenly spaced ones stand for the rest."""
    if len(values) > width:
        values = [values[round(index * (len(values) - 1) / (width - 1))] for index in range(width)]
    each = min(WIDEST_BAR, width // len(values))
    top = max(1, *values)
    levels = [max(1, round(value / top * height * 8)) for value in values]
    return [
        "".join((BLOCKS[max(0, min(8, level - row * 8))] * max(1, each - 1)).ljust(each) for level in levels)
        for row in reversed(range(height))
    ]


def captions(values: Sequence[int], width: int) -> str:
    """A line with each bar's value under it, if they all fit."""
    fit = len(values) * WIDEST_BAR <= width and all(len(str(value)) < WIDEST_BAR for value in values)
    return "".join(str(value).center(WIDEST_BAR - 1) + " " for value in values) if fit else ""
