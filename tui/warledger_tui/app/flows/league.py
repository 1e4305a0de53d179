"""Running a season: its ends, its rounds, league points, who is in it, and the digest."""

from collections.abc import Sequence
from functools import partial
from typing import Any, get_args

import warledger
from warledger import Army, Campaign, InputError, PairingSystem, Player, Receipt, actions, reports, views
from warledger_tui import league_layout
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.base import FieldError
from warledger_tui.app.dialogs.form import Values
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows.action_forms import ActionForm, Given, values_of
from warledger_tui.app.flows.fields import DATED, army_field, season_options, with_a_battle
from warledger_tui.app.flows.recording import Amending, ask_and_record
from warledger_tui.app.host import Host
from warledger_tui.app.widgets.fields import Field, plain
from warledger_tui.tables import stack, text

DRAWN, OUT = "", "out"  # What an army's field in the pairing form holds, if not its opponent's id.


def _to_the_round(app: Host, receipt: Receipt) -> None:
    app.home.show("round")
    app.changed(receipt)


def begin_season(app: Host, given: Given, amends: Amending | None = None) -> None:
    def make(v: Values) -> actions.BeginSeason:
        return actions.BeginSeason(v.needed("name", "its name"))

    fields, then = [Field("name", "Name", "such as Spring"), DATED], None if amends else partial(_to_the_round, app)
    ask_and_record(app, "Begin a season", fields, make, given=given, amends=amends, verb="Begin", then=then)


def end_season(app: Host, given: Given, amends: Amending | None = None) -> None:
    ask_and_record(
        app, "End the season", [DATED], lambda _: actions.EndSeason(), given=given, amends=amends, preview=True
    )


def pair_round(app: Host, given: Given, amends: Amending | None = None) -> None:
    """Each army has a field, to sit it out or to fix its opponent."""
    state = app.campaign.state()
    serving = state.serving_armies()
    armies = {army.id: army.name for army in state.armies if army in serving or given.get(army.id)}
    armies = dict(sorted(armies.items(), key=lambda army: views.name_order(army[1])))
    systems = {"": "as the last round"} if views.current_rounds(state) else {}
    fields = [Field("system", "System", options=systems | plain(*get_args(PairingSystem)))]
    for army, name in armies.items():
        opponents = {other: f"v {its_name}" for other, its_name in armies.items() if other != army}
        fields.append(Field(army, name, options={DRAWN: "is drawn", OUT: "sits it out", **opponents}))

    def make(v: Values) -> actions.PairRound:
        pairs = {frozenset((army, v[army])): (army, v[army]) for army in armies if v[army] not in (DRAWN, OUT)}
        system: Any = v["system"] or None
        return actions.PairRound(system, list(pairs.values()), [army for army in armies if v[army] == OUT])

    then = None if amends else partial(_to_the_round, app)
    ask_and_record(app, "Pair a round", fields, make, given=given, amends=amends, verb="Pair", then=then)


def _pairing_values(campaign: Campaign, action: actions.PairRound) -> Given:
    army = campaign.state().army
    fixed = {army(first).id: army(second).id for first, second in action.pairs}
    return {"system": action.system or "", **fixed, **{army(name).id: OUT for name in action.out}}


def award(app: Host, given: Given, amends: Amending | None = None) -> None:
    state = app.campaign.state()
    if not amends:  # That a game is selected does not mean that this should stand or fall with it.
        given = {key: value for key, value in given.items() if key != "battle"}

    def fields(v: Values) -> list[Field]:
        seasons = [Field("season", "Season", options=season_options(state, "the open one"))] if state.seasons else []
        own = [
            army_field(state, keeping=given.get("army", "")),
            Field("points", "League points", "a penalty is such as -2"),
            Field("reason", "Because"),
        ]
        return [*own, *(() if v["battle"] else seasons), *with_a_battle(state, v)]

    def make(v: Values) -> actions.Award:
        if (points := v.whole("points")) is None:
            raise FieldError("points", "fill in the points")
        return actions.Award(v["army"], points, v["reason"], v["battle"] or None, v["season"] or None)

    ask_and_record(app, "Award league points", fields, make, given=given, amends=amends)


def _award_values(campaign: Campaign, action: actions.Award) -> Given:
    return values_of(campaign, action) | {"season": campaign.state().season(action.season).id if action.season else ""}


def _member_form(app: Host, given: Given, amends: Amending | None, *, leaving: bool) -> None:
    """One choice of every army and player that could leave, or come back."""
    state = app.campaign.state()
    groups: dict[str, Sequence[Army | Player]] = {"army": state.armies, "player": state.players}
    members = {
        f"{kind} {one.id}": f"{one.name} ({kind})"
        for kind, group in groups.items()
        for one in sorted(group, key=lambda one: views.name_order(one.name))
        if amends or one.retired != leaving
    }
    if not members:
        raise InputError("there is no army or player to retire" if leaving else "no army or player has retired")

    def make(v: Values) -> actions.Retire | actions.Reinstate:
        kind: Any
        kind, member = v["member"].split()
        return actions.Retire(member, kind) if leaving else actions.Reinstate(member, kind)

    heading = "Retire an army or a player" if leaving else "Bring back an army or player"
    given = {"member": f"army {given.get('army')}", **given} if f"army {given.get('army')}" in members else given
    ask_and_record(app, heading, [Field("member", "Who", options=members), DATED], make, given=given, amends=amends)


def retire(app: Host, given: Given, amends: Amending | None = None) -> None:
    _member_form(app, given, amends, leaving=True)


def reinstate(app: Host, given: Given, amends: Amending | None = None) -> None:
    _member_form(app, given, amends, leaving=False)


def member_values(campaign: Campaign, name: str, kind: str) -> Given:
    state = campaign.state()
    found = (one.id for one in (state.armies if kind == "army" else state.players) if one.name == name)
    return {"member": f"{kind} {next(found, '')}"}


def forfeit(app: Host, armies: tuple[str, ...]) -> None:
    def ask(army: str, opponent: str, *, both: bool = False) -> None:
        def make(v: Values) -> actions.Battle:
            return views.forfeit(army, opponent, both=both, date=v["day"] or None)

        heading = "Both forfeit" if both else f"{army} forfeits"
        ask_and_record(app, heading, [Field("day", "Due on", "today, unless you say")], make)

    one, other = armies
    options = [
        Option(one, partial(ask, one, other), f"{other} wins"),
        Option(other, partial(ask, other, one), f"{one} wins"),
        Option("Both", partial(ask, one, other, both=True), "Both lose"),
    ]
    app.push_screen(Pick("Who forfeits?", options))


def why_a_place(app: Host, season: str | None) -> None:
    state = app.campaign.state()
    period = state.season(season).name if season else "all time"

    def show(army: str) -> None:
        steps = app.campaign.why(army, "place", season=season)
        app.push_screen(Ask("Why that place", league_layout.place(f"{army}, {period}", steps)))

    rows = warledger.standings(state, season=season).armies
    app.push_screen(
        Pick("Whose place?", [Option(row.name, partial(show, row.name), f"{row.points} points") for row in rows])
    )


def digest(app: Host, number: int = 0) -> None:
    messages = reports.digest(app.campaign)

    def copy() -> None:
        app.copy_to_clipboard(messages[number])
        app.say("It is copied, if this terminal allows that. Otherwise run `warledger digest`.")
        if number + 1 < len(messages):
            digest(app, number + 1)

    heading = f"The digest: message {number + 1} of {len(messages)}" if len(messages) > 1 else "The digest"
    app.push_screen(Ask(heading, stack(text(messages[number])), Answer("c", "Copy it", copy), done=True))


FORMS = (
    ActionForm(actions.BeginSeason, begin_season, "Begin a season", "With a table and champions of its own"),
    ActionForm(actions.EndSeason, end_season, "End the season", "And name its champions"),
    ActionForm(actions.PairRound, pair_round, "Pair a round", "Round robin, Swiss or by hand", _pairing_values),
    ActionForm(actions.Award, award, "Award league points", "A bonus or a penalty, with a reason", _award_values),
    ActionForm(
        actions.Reinstate,
        reinstate,
        "Bring back an army or player",
        "One that has retired",
        lambda campaign, action: member_values(campaign, action.name, action.kind),
    ),
)
