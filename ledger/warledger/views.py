"""What every front end shows: a unit's sheet, a report being typed, a battle's replay, an undo, and their wording.

Wording may improve between releases, so show it and do not parse it.

All text here is plain. It holds names as players typed them, so a front end must escape it for wherever it is drawn.
"""

from warledger._views.battles import Moment, latest_in, replay
from warledger._views.drafts import DraftLine, ReportDraft
from warledger._views.sheets import Fact, FigureRow, TrailRow, facts, figure_rows, trail_rows
from warledger._views.undoing import dependants, previewed_entry, purchases
from warledger._views.words import (
    about,
    change_lines,
    effects,
    entry_marks,
    error_lines,
    gear,
    headline,
    health,
    losses,
    model_name,
    next_rank,
    shown,
    stat,
)

__all__ = [
    "DraftLine",
    "Fact",
    "FigureRow",
    "Moment",
    "ReportDraft",
    "TrailRow",
    "about",
    "change_lines",
    "dependants",
    "effects",
    "entry_marks",
    "error_lines",
    "facts",
    "figure_rows",
    "gear",
    "headline",
    "health",
    "latest_in",
    "losses",
    "model_name",
    "next_rank",
    "previewed_entry",
    "purchases",
    "replay",
    "shown",
    "stat",
    "trail_rows",
]
