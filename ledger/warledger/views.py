"""What every front end shows: a unit's sheet, a report or a roll being typed, a battle's replay, an undo, and their wording.

Wording may improve between releases, so show it and do not parse it.

All text here is plain. It holds names as players typed them, so a front end must escape it for wherever it is drawn.
"""

from warledger._queries.items import details as item_details
from warledger._queries.places import is_its_figure as is_league_figure
from warledger._queries.shown import can_refit, has_exp, uses
from warledger._values.names import as_read
from warledger._views.battles import Moment, as_played, latest_in, replay
from warledger._views.drafts import DraftLine, ReportDraft
from warledger._views.faults import as_typed, field_at_fault
from warledger._views.rolls import Answer, Question, next_question, tasks_from
from warledger._views.rounds import (
    Game,
    account,
    agreement,
    current_rounds,
    current_season,
    drawn_by,
    forfeit,
    games,
    saved_lists,
)
from warledger._views.sheets import (
    Fact,
    FigureRow,
    TrailRow,
    army_meant,
    army_rows,
    facts,
    figure_rows,
    rule_of,
    trail_rows,
)
from warledger._views.undoing import dependants, previewed_entry, purchases
from warledger._views.words import (
    about,
    battles_touched,
    change_lines,
    effects,
    entry_marks,
    error_lines,
    gear,
    headline,
    health,
    held,
    holdings,
    losses,
    model_name,
    next_advance,
    next_rank,
    shown,
    stat,
    unfit,
    unit_name,
)

__all__ = [
    "Answer",
    "DraftLine",
    "Fact",
    "FigureRow",
    "Game",
    "Moment",
    "Question",
    "ReportDraft",
    "TrailRow",
    "about",
    "account",
    "agreement",
    "army_meant",
    "army_rows",
    "as_played",
    "as_read",
    "as_typed",
    "battles_touched",
    "can_refit",
    "change_lines",
    "current_rounds",
    "current_season",
    "dependants",
    "drawn_by",
    "effects",
    "entry_marks",
    "error_lines",
    "facts",
    "field_at_fault",
    "figure_rows",
    "forfeit",
    "games",
    "gear",
    "has_exp",
    "headline",
    "health",
    "held",
    "holdings",
    "is_league_figure",
    "item_details",
    "latest_in",
    "losses",
    "model_name",
    "next_advance",
    "next_question",
    "next_rank",
    "previewed_entry",
    "purchases",
    "replay",
    "rule_of",
    "saved_lists",
    "shown",
    "stat",
    "tasks_from",
    "trail_rows",
    "unfit",
    "unit_name",
    "uses",
]
