"""What the history shows beside the selected entry: who recorded it, what has been corrected since, and the table."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from warledger import Campaign, Change, Entry, Standing, State, views
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.tables import table, text

MOST_CORRECTED = 60


def about(entry: Entry) -> list[Text]:
    who = f" by {entry.by}" if entry.by else ""
    facts = ", ".join(filter(None, (f"Recorded {entry.recorded:%Y-%m-%d %H:%M}{who}", views.entry_marks(entry))))
    note = [text(entry.note, "italic")] if entry.note else []
    return [text(entry.summary, "strike" if entry.undone else "bold"), text(facts, "dim"), *note]


def then_and_now(differences: Sequence[Change]) -> list[RenderableType]:
    """Each figure that the ledger gave otherwise at the time, beside what it is now known to have been."""
    rows = [
        (
            ", ".join(filter(None, (one.subject, one.model))),
            "Exp" if one.figure == "exp" else one.figure,
            text(views.figure_text(one.before), "yellow"),
            text(views.figure_text(one.after), "bold"),
        )
        for one in differences[:MOST_CORRECTED]
    ]
    return [table(("Corrected since", "", "Known then", "Known now"), rows)] if rows else []


class Place(NamedTuple):
    """A row of the table, with the places that it has `climbed` and the points that it has `gained` in one step."""

    standing: Standing
    climbed: int
    gained: int


def _table(campaign: Campaign, state: State, season: str | None) -> Sequence[Standing]:
    has_begun = any(one.id == season for one in state.seasons)
    return campaign.standings(state, season=season).armies if season is None or has_begun else ()


class PlaceLines(Lines[Place], can_focus=False):
    """The table of the season that was then being played."""

    def __init__(self) -> None:
        super().__init__(self._row, header=self._heads)
        self.empty = "No armies yet."

    def compare(self, campaign: Campaign, before: State, after: State) -> None:
        season = current.id if (current := views.current_season(after)) else None
        now = _table(campaign, after, season)
        is_unmoved = (before.battles, before.awards) == (after.battles, after.awards)
        was = {row.name: row for row in (now if is_unmoved else _table(campaign, before, season))}
        places = []
        for row in now:
            old = was.get(row.name, row)
            climbed = old.place - row.place if old.place and row.place else 0
            places.append(Place(row, climbed, row.points - old.points))
        self.show(places)
        self.bring_to_top(next((number for number, one in enumerate(places) if one.climbed or one.gained), 0))

    @staticmethod
    def _heads(width: int) -> Text:
        return columns(width, ("", 8), ("Army", 0), ("Played", -7), ("Points", -8), ("", 5))

    @staticmethod
    def _row(place: Place, width: int) -> Text:
        row, moved, gained = place.standing, Text(), Text()
        if place.climbed:
            moved = text(f"▲{place.climbed}", "green") if place.climbed > 0 else text(f"▼{-place.climbed}", "red")
        if place.gained:
            gained = text(f"{place.gained:+}", "green" if place.gained > 0 else "red")
        points = text(row.points, "bold reverse" if place.gained else "")
        cells = (views.figure_text(row.place), -3), ("", 1), (moved, 4), (row.name, 0), (row.played, -7)
        return columns(width, *cells, (points, -8), (gained, -5))
