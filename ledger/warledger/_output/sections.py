"""The bodies of a club's pages. The static site puts them in one frame, and the server in another."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from warledger import events as ev
from warledger._campaign.campaign import Campaign
from warledger._campaign.point_in_time import point_in_time
from warledger._engine import summary
from warledger._features.league.tables import BYE
from warledger._features.promotions.lineage import HEIRS, ORIGINS
from warledger._output.charts import career_chart
from warledger._output.html_wording import verbatim_html
from warledger._output.pages import render, template
from warledger._queries import corrected_steps, shown_figures
from warledger._queries.league_trails import TIE_BREAKS
from warledger._queries.standings import stretch
from warledger._values.history import Point, Step
from warledger._values.names import Named
from warledger._values.state import Battle, Holder, Model, Unit
from warledger._views import rounds, sheets, words
from warledger._views.game import can_spend
from warledger._views.wording import wording
from warledger_rules.clauses import Rule
from warledger_rules.compiler.rulebook import rulebook
from warledger_rules.values import counted, name_key

# These are left off a sheet while they are empty, but may have had steps that were undone.
LISTS = ("abilities", "traits")


class Section(Struct, frozen=True):
    """`title` is plain text. `html` goes inside a page's body, in the game's words, with all that players typed escaped."""

    title: str
    html: str


class _Trail(NamedTuple):
    """One figure's, with the `rules` that it cites. `model` is None for a figure of the whole unit or army."""

    anchor: str
    model: Model | None
    row: sheets.FigureRow
    steps: Sequence[sheets.TrailRow]
    rules: Sequence[Rule]

    @property
    def has_moved(self) -> bool:
        return len(self.steps) > 1


def stylesheet() -> str:
    """The CSS that `Sections` are written for, light and dark."""
    return template("site.css").render()


class Sections:
    """A campaign as it is when this is made, or as it was, in HTML that has no scripts or inline styles.

    `link` gives the address of a "unit", "army", "battle" or "season", from that word and its id. All time has the id "".
    Where there are pages for `audit` and `place` too, `audit_link` and `place_link` give theirs, from the same ids.
    """

    def __init__(
        self,
        campaign: Campaign,
        link: Callable[[str, str], str],
        *,
        at: Point | None = None,
        as_known: Point | None = None,
        audit_link: Callable[[str], str] | None = None,
        place_link: Callable[[str, str | None], str] | None = None,
    ) -> None:
        self._audit_link, self._place_link = audit_link, place_link
        self._campaign, self._link, self._at, self._as_known = campaign, link, at, as_known
        self._state = state = campaign.state(at, as_known=as_known)
        things: tuple[Named, ...] = (*state.units, *state.armies, *state.battles)
        self._names = {thing.id: thing.name for thing in things}
        self._has_exp = shown_figures.has_exp(state)

    def _section(self, name: str, title: str, **values: object) -> Section:
        shared = {"link": self._link, "names": self._names, "has_exp": self._has_exp}
        shared |= {"audit_link": self._audit_link, "place_link": self._place_link, "sheets": sheets, "counted": counted}
        shared |= {"agreement": rounds.agreement, "result_today": self._result_today}
        own_words = wording(self._campaign)
        return Section(title, verbatim_html(own_words, render(name, self._state, title, own_words, **shared, **values)))

    def _result_today(self, battle: Battle) -> str:
        """With each army by the name that it has now."""
        sides = (
            replace(side, armies=tuple(replace(one, name=self._names[one.id]) for one in side.armies))
            for side in battle.sides
        )
        return replace(battle, sides=tuple(sides)).result

    def _trail(self, holder: Holder, model: Model | None, row: sheets.FigureRow, *, corrected: bool = False) -> _Trail:
        steps = self._campaign.why(
            holder.id,
            row.figure,
            model=model.id if model else None,
            at=self._at,
            as_known=self._as_known,
            all=corrected,
        )
        return self._with_steps(model, row, steps)

    def _with_steps(self, model: Model | None, row: sheets.FigureRow, steps: Sequence[Step]) -> _Trail:
        """Each rule has the values that it had at the latest step that cites it."""
        latest = {step.rule: step for step in steps if step.counts}
        anchor = "-".join(["why", *([model.id] if model else []), row.figure.encode().hex()])
        rules = [sheets.rule_of(self._campaign, step) for step in latest.values()]
        return _Trail(anchor, model, row, sheets.trail_rows(steps), rules)

    def _figures(self, holder: Holder) -> Iterator[tuple[Model | None, sheets.FigureRow]]:
        if not isinstance(holder, Unit):
            yield from ((None, row) for row in sheets.army_rows(holder))
            return
        for model in holder.models:
            yield from ((model, row) for row in sheets.figure_rows(self._state, holder, model) if row.of_model)
        yield from ((None, row) for row in sheets.figure_rows(self._state, holder) if not row.of_model)

    def standings(self, season: str | None = None) -> Section:
        """The tables, rounds and honours of a season, or of all time."""
        state, found = self._state, self._state.season(season) if season else None
        season = found.id if found else None
        part = stretch(state, season)
        held = sum(battle.on_hold for battle in part.battles)
        return self._section(
            "site-standings",
            f"Standings: {found.name}" if found else "Standings",
            standings=self._campaign.standings(state, season=season),
            tie_breaks=[TIE_BREAKS.get(rule, rule) for rule in part.tie_breaks],
            tie_break_names=TIE_BREAKS,
            awards=[award for award in part.awards if award.rule != BYE],
            held=counted(held, "report") if held else "",
            season=found,
            army_ids={army.name: army.id for army in state.armies},
            rounds=[(one, rounds.games(state, one)) for one in reversed(state.rounds) if one.season_id == season],
        )

    def place(self, army: str, season: str | None = None) -> Section:
        """How an army came by its league points and its place, in a season or for all time."""
        found, period = self._state.army(army), self._state.season(season) if season else None

        def trail(figure: str, title: str) -> _Trail:
            steps = self._campaign.why(found.id, figure, season=season, at=self._at, as_known=self._as_known)
            value = words.figure_text(steps[-1].value) if steps else "0"
            return self._with_steps(None, sheets.FigureRow(figure, title, "", value, False, False), steps)

        trails = [trail("place", "Place"), *(trail(column, column) for column in self._state.rules.league.column or ())]
        title = f"{found.name} in {period.name if period else 'the table'}"
        return self._section("site-place", title, army=found, season=period, trails=trails)

    def army(self, army: str) -> Section:
        """Its units, and the trail of each of its own figures."""
        found, season = self._state.army(army), rounds.current_season(self._state)
        trails = [self._trail(found, *figure) for figure in self._figures(found)]
        return self._section("site-armies", found.name, armies=[found], trails=trails, season=season, is_one=True)

    def audit(self, holder: str) -> Section:
        """All that an opponent might question about a unit or an army, by its id, and the steps that once counted."""
        armies = (army for army in self._state.armies if army.id == holder)
        found: Holder = next(armies, None) or self._state.unit(holder)
        figures = list(self._figures(found))
        hidden = (name for name in LISTS if isinstance(found, Unit) or name == "traits")
        shown = {row.figure for _, row in figures}
        figures += [
            (None, sheets.FigureRow(name, name[:1].upper() + name[1:], "", "none", False, False))
            for name in hidden
            if name not in shown
        ]
        is_corrected = self._campaign._ask(lambda now: any(corrected_steps.corrections_of(now, found)))
        trails = (self._trail(found, *figure, corrected=True) for figure in figures if is_corrected)
        return self._section(
            "site-audit",
            f"Audit of {found.name}",
            holder=found,
            kind="unit" if isinstance(found, Unit) else "army",
            findings=self._campaign.audit(found.id),
            trails=[trail for trail in trails if not all(row.step.counts for row in trail.steps)],
        )

    def unit(self, unit: str) -> Section:
        """Its card, where each figure leads to its trail, and its career."""
        campaign, found = self._campaign, self._campaign.unit(unit, at=self._at, as_known=self._as_known)
        lineage = campaign._ask(
            lambda projection: [store.get(projection.world, found.id) for store in (ORIGINS, HEIRS)]
        )
        origin, heir = (other if other in self._names else None for other in lineage)
        career = campaign.career(found.id, at=self._at, as_known=self._as_known)
        charts = {"Exp": career_chart(career, "exp"), "Cost": career_chart(career, "cost")}
        is_now = self._at is None and self._as_known is None
        offers = campaign.offers(found.id) if is_now and can_spend(self._state.rules, found) else ()
        return self._section(
            "site-unit",
            found.name,
            unit=found,
            trails=[self._trail(found, *figure) for figure in self._figures(found)],
            charts={name: chart for name, chart in charts.items() if chart},
            progress=sheets.next_step(self._state.rules, found) or sheets.next_purchase(found, offers),
            origin=origin,
            heir=heir,
        )

    def battle(self, battle: str | int | Battle) -> Section:
        """Its result, and each side as it was fielded."""
        found = battle if isinstance(battle, Battle) else self._state.battle(battle)
        gains = self._campaign._ask(lambda _: self._gains_in(found))
        return self._section("site-battle", found.name, battle=found, gains=gains)

    def _gains_in(self, battle: Battle) -> list[str]:
        """What its report gave or took by hand, which no figure of the battle shows."""
        projection = point_in_time(self._campaign._ledger, None, self._as_known).projection
        report = projection.order.battle_slot(projection.order.anchors[battle.id])
        gains = (event for event in report.events if isinstance(event, ev.CounterGained | ev.CounterPaid))
        return [summary.describe(projection, event) for event in gains]

    def rules(self, search: str = "") -> Section:
        """The house rules, with the club's values, folded by section. With `search`, only those that have its words."""
        wanted = name_key(search).split()
        reword = wording(self._campaign).reword

        def has_the_words(rule: Rule) -> bool:
            text = reword(" ".join([rule.section, rule.id, rule.text, *rule.readings])).casefold()
            return all(word in text for word in wanted)

        found = [rule for rule in rulebook(self._state.rules) if not wanted or has_the_words(rule)]
        by_section = {name: list(rules) for name, rules in groupby(found, attrgetter("section"))}
        return self._section("site-rules", "House rules", sections=by_section, is_searched=bool(wanted))
