"""The bodies of a club's pages. The static site puts them in one frame, and the server in another."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from warledger._campaign.campaign import Campaign
from warledger._features.promotions.lineage import HEIRS, ORIGINS
from warledger._output.html_wording import verbatim_html
from warledger._output.pages import render, template
from warledger._queries import shown_figures
from warledger._queries.league_trails import TIE_BREAKS
from warledger._queries.standings import kept_standings, stretch
from warledger._values.history import Milestone, Point, Step
from warledger._values.names import Named
from warledger._values.state import Battle, Model, Unit
from warledger._views import rounds, sheets
from warledger._views.wording import wording
from warledger_rules.compiler.rulebook import rulebook
from warledger_rules.values import counted

WIDTH, HEIGHT, MARGIN = 340, 130, 22
MOST_LABELS = 12


class Section(Struct, frozen=True):
    """`title` is plain text. `html` goes inside a page's body, in the game's words, with all that players typed escaped."""

    title: str
    html: str


class _Trail(NamedTuple):
    anchor: str
    model: Model
    row: sheets.FigureRow
    steps: Sequence[Step]


def stylesheet() -> str:
    """The CSS that `Sections` are written for, light and dark."""
    return template("site.css").render()


def _chart(career: Sequence[Milestone], figure: str) -> dict[str, object]:
    values = [getattr(point, figure) for point in career]
    low, high = min(0, *values), max(1, *values)
    step = (WIDTH - 2 * MARGIN) / max(1, len(values) - 1)

    def height(value: int) -> float:
        return round(HEIGHT - MARGIN - (value - low) / (high - low) * (HEIGHT - 2 * MARGIN), 1)

    dots = [(round(MARGIN + n * step, 1), height(value), value, career[n].label) for n, value in enumerate(values)]
    return {
        "dots": dots,
        "zero": height(0),
        "width": WIDTH,
        "height": HEIGHT,
        "label_every": math.ceil(len(dots) / MOST_LABELS),
    }


class Sections:
    """A campaign as it is when this is made, or as it was, in HTML that has no scripts or inline styles.

    `link` gives the address of a "unit", "army", "battle" or "season", from that word and its id. All time has the id "".
    """

    def __init__(
        self,
        campaign: Campaign,
        link: Callable[[str, str], str],
        *,
        at: Point | None = None,
        as_known: Point | None = None,
    ) -> None:
        self._campaign, self._link, self._at, self._as_known = campaign, link, at, as_known
        self._state = state = campaign.state(at, as_known=as_known)
        things: tuple[Named, ...] = (*state.units, *state.armies, *state.battles)
        self._names = {thing.id: thing.name for thing in things}
        self._has_exp = shown_figures.has_exp(state)

    def _section(self, name: str, title: str, **values: object) -> Section:
        shared = {"link": self._link, "names": self._names, "has_exp": self._has_exp}
        shared |= {"agreement": rounds.agreement, "result_today": self._result_today}
        words = wording(self._campaign)
        return Section(title, verbatim_html(words, render(name, self._state, title, words, **shared, **values)))

    def _result_today(self, battle: Battle) -> str:
        """With each army by the name that it has now."""
        sides = (
            replace(side, armies=tuple(replace(one, name=self._names[one.id]) for one in side.armies))
            for side in battle.sides
        )
        return replace(battle, sides=tuple(sides)).result

    def _why(self, holder: str, figure: str, model: str | None = None) -> Sequence[Step]:
        return self._campaign.why(holder, figure, model=model, at=self._at, as_known=self._as_known)

    def standings(self, season: str | None = None) -> Section:
        """The tables, rounds and honours of a season, or of all time."""
        state, found = self._state, self._state.season(season) if season else None
        season = found.id if found else None
        part = stretch(state, season)
        held = sum(battle.on_hold for battle in part.battles)
        return self._section(
            "site-standings",
            f"Standings: {found.name}" if found else "Standings",
            standings=self._campaign._ask(lambda projection: kept_standings(projection.kept, state, season)),
            tie_breaks=[TIE_BREAKS.get(rule, rule) for rule in part.tie_breaks],
            held=counted(held, "report") if held else "",
            season=found,
            army_ids={army.name: army.id for army in state.armies},
            rounds=[(one, rounds.games(state, one)) for one in reversed(state.rounds) if one.season_id == season],
        )

    def army(self, army: str) -> Section:
        """Its units, and the trail of each of its own figures."""
        found = self._state.army(army)
        trails = [(row, self._why(found.id, row.figure)) for row in sheets.army_rows(found)]
        return self._section("site-armies", found.name, armies=[found], trails=trails)

    def unit(self, unit: str) -> Section:
        """Its card, where each figure leads to its trail, and its career."""
        campaign, found = self._campaign, self._campaign.unit(unit, at=self._at, as_known=self._as_known)
        lineage = campaign._ask(
            lambda projection: [store.get(projection.world, found.id) for store in (ORIGINS, HEIRS)]
        )
        origin, heir = (other if other in self._names else None for other in lineage)
        career = campaign.career(found.id, at=self._at, as_known=self._as_known)
        charts = {"Exp": _chart(career, "exp")} if self._has_exp else {}
        charts["Cost"] = _chart(career, "cost")
        return self._section(
            "site-unit", found.name, unit=found, trails=self._trails(found), charts=charts, origin=origin, heir=heir
        )

    def _trails(self, unit: Unit) -> list[_Trail]:
        found: list[_Trail] = []
        for model in unit.models:
            for row in sheets.figure_rows(self._state, unit, model):
                if row.of_model or model is unit.models[0]:
                    found.append(_Trail(f"why-{len(found) + 1}", model, row, self._why(unit.id, row.figure, model.id)))
        return found

    def battle(self, battle: str | int | Battle) -> Section:
        """Its result, and each side as it was fielded."""
        found = battle if isinstance(battle, Battle) else self._state.battle(battle)
        return self._section("site-battle", found.name, battle=found)

    def rules(self) -> Section:
        """The house rules, with the club's values."""
        return self._section("site-rules", "House rules", rules=rulebook(self._state.rules))
