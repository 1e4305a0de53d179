"""A 40k attack's odds and its resolution, as the command line and the app both draw them."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from warledger.views import health
from warledger_tui.tables import stack, table, text

if TYPE_CHECKING:
    from rich.console import RenderableType

    from warledger.table import Odds, Resolution

LEAST_CHANCE_SHOWN = 0.0005
BAR_WIDTH = 20


def odds(result: Odds) -> RenderableType:
    from rich.bar import Bar

    likeliest = max(*result.house.casualties, *result.official.casualties)

    def chance(share: float) -> tuple[str, Bar]:
        return f"{share:.1%}", Bar(likeliest, 0, share, width=BAR_WIDTH)

    pairs = enumerate(zip(result.house.casualties, result.official.casualties, strict=True))
    rows = [
        (dead, *chance(house), *chance(official))
        for dead, (house, official) in pairs
        if max(house, official) >= LEAST_CHANCE_SHOWN
    ]
    means = [("Mean casualties", f"{result.house.mean_casualties:.3f}", f"{result.official.mean_casualties:.3f}")]
    means += [(name, f"{lost:.3f}", f"{result.official.lost[name]:.3f}") for name, lost in result.house.lost.items()]
    chart = table((">Dead", ">", "House rules", ">", "Official: closest first"), rows)
    return stack(table(("Expected losses", ">House", ">Official"), means), "", chart)


def resolution(result: Resolution) -> RenderableType:
    """Each lap on a line, then the models in order, closest first."""
    laps = []
    for (weapon, lap), blows in groupby(result.steps, lambda blow: (blow.weapon, blow.lap)):
        cells = []
        for blow in blows:
            dice = f"{blow.roll} v {blow.need}+" if blow.need else "no save"
            cells.append(text(f"{blow.model} {blow.number}: {dice}, {blow.result}", "bold" if blow.damage else ""))
        laps.append((f"{weapon}, lap {lap}", text("\n").join(cells)))
    return stack(table(("", ""), laps), line_up(result))


def line_up(result: Resolution) -> RenderableType:
    runs = groupby(result.models, lambda model: model.name)
    line = " | ".join(f"{name} {health(model.wounds for model in run)}" for name, run in runs)
    alive = ", ".join(f"{count} {name}" for name, count in result.alive.items() if count) or "nobody"
    wasted = f" {result.wasted} more had nobody left to fall on." if result.wasted else ""
    return stack(f"Closest first: {line}", text(f"Alive: {alive}.{wasted}", "bold"))
