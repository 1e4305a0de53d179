"""What every front end shows: a unit's sheet, a report or a roll being typed, a battle's replay, an undo, and their wording.

Wording may improve between releases, so show it and do not parse it.

All text here is plain. It holds names as players typed them, so a front end must escape it for wherever it is drawn.
"""

from warledger._output.html_wording import reword_html, term_html
from warledger._output.rule_lookup import glossary
from warledger._queries.items import details as item_details
from warledger._queries.league_trails import is_league_figure as is_league_figure
from warledger._queries.shown_figures import has_exp
from warledger._values.names import name_order
from warledger._values.wording import Verbatim, Wording
from warledger._views.battles import Moment, as_played, latest_in, replay
from warledger._views.errors import PlaceInArmy, field_at_fault, place_in_army, unit_at_fault, without_places
from warledger._views.game import (
    can_refit,
    can_spend,
    factions,
    features_in_use,
    figure_called,
    table_rules,
    todo_help,
    why_not_fielded,
)
from warledger._views.report_drafts import DraftLine, ReportDraft
from warledger._views.rolls import RollOption, RollPrompt, next_question, tasks_from
from warledger._views.rounds import (
    RoundGame,
    account,
    agreement,
    current_rounds,
    current_season,
    forfeit,
    games,
    list_as_it_is,
    list_in_brief,
    round_drawn,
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
from warledger._views.wording import wording
from warledger._views.words import (
    army_holdings,
    battles_touched,
    change_lines,
    effects,
    entry_marks,
    error_lines,
    figure_text,
    gear,
    headline,
    health,
    losses,
    model_name,
    next_advance,
    next_rank,
    offer_result,
    stat,
    unfit,
    unit_change_lines,
    unit_holdings,
    unit_name,
    unit_summary,
)

__all__ = [
    "DraftLine",
    "Fact",
    "FigureRow",
    "Moment",
    "PlaceInArmy",
    "ReportDraft",
    "RollOption",
    "RollPrompt",
    "RoundGame",
    "TrailRow",
    "Verbatim",
    "Wording",
    "account",
    "agreement",
    "army_holdings",
    "army_meant",
    "army_rows",
    "as_played",
    "battles_touched",
    "can_refit",
    "can_spend",
    "change_lines",
    "current_rounds",
    "current_season",
    "dependants",
    "effects",
    "entry_marks",
    "error_lines",
    "factions",
    "facts",
    "features_in_use",
    "field_at_fault",
    "figure_called",
    "figure_rows",
    "figure_text",
    "forfeit",
    "games",
    "gear",
    "glossary",
    "has_exp",
    "headline",
    "health",
    "is_league_figure",
    "item_details",
    "latest_in",
    "list_as_it_is",
    "list_in_brief",
    "losses",
    "model_name",
    "name_order",
    "next_advance",
    "next_question",
    "next_rank",
    "offer_result",
    "place_in_army",
    "previewed_entry",
    "purchases",
    "replay",
    "reword_html",
    "round_drawn",
    "rule_of",
    "saved_lists",
    "stat",
    "table_rules",
    "tasks_from",
    "term_html",
    "todo_help",
    "trail_rows",
    "unfit",
    "unit_at_fault",
    "unit_change_lines",
    "unit_holdings",
    "unit_name",
    "unit_summary",
    "why_not_fielded",
    "without_places",
    "wording",
]
