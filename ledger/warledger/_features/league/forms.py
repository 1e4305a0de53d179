"""How seasons, rounds and league points are asked for."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import BATTLE_OR_DATE, DATE, SERVING_ARMY, optional, season_options
from warledger._forms.values import Control, Values, part_key, plain
from warledger._values.names import name_order
from warledger._values.state import State
from warledger_rules.pairing import PairingSystem

SYSTEMS = get_args(PairingSystem)
DRAWN, OUT = "", "out"  # What an army's control in the pairing form holds, if not its opponent's id.


def _systems(form: FormState) -> Choices:
    return optional(plain(*SYSTEMS), "as the last round") if form.campaign.current_rounds() else plain(*SYSTEMS)


def _army_controls(form: FormState) -> Iterator[Control]:
    """Each army has one, to sit it out or to fix its opponent."""
    serving, already = form.state.serving_armies(), Values(form.typed).each("pairs")
    armies = [army for army in form.state.armies if army in serving or army.id in (*already, *already.values())]
    armies.sort(key=lambda army: name_order(army.name))
    for army in armies:
        opponents = {other.id: f"v {other.name}" for other in armies if other is not army}
        yield Control(
            part_key("pairs", army.id), army.name, options={DRAWN: "is drawn", OUT: "sits it out", **opponents}
        )


def _pairs(values: Values) -> list[tuple[str, str]]:
    """Two armies that name each other are one pair."""
    chosen = {frozenset(pair): pair for pair in values.each("pairs").items() if OUT not in pair}
    return [*values.pairs("pairs"), *chosen.values()]


def _pairs_as_text(action: actions.PairRound, state: State) -> dict[str, str]:
    return {part_key("pairs", state.army(first).id): state.army(second).id for first, second in action.pairs}


def _out(values: Values) -> list[str]:
    return [*values.names("out"), *(army for army, choice in values.each("pairs").items() if choice == OUT)]


def _out_as_text(action: actions.PairRound, state: State) -> dict[str, str]:
    return {part_key("pairs", state.army(name).id): OUT for name in action.out}


DESCRIPTIONS = (
    Description(
        actions.BeginSeason,
        command="season begin",
        arguments=("name",),
        title="Begin a season",
        help="Begin a season, with a table of its own.\n\nThe battles that follow count in it.",
        topic="league",
        verb="Begin",
        fields=(Field("name", "Name", hint="such as Spring"), DATE),
    ),
    Description(
        actions.PairRound,
        command="round pair",
        title="Pair a round",
        help="Draw the next round.\n\nIts JSON has the round beside the receipt.",
        topic="league",
        verb="Pair",
        fields=(
            Field(
                "system",
                "System",
                words=SYSTEMS,
                choices=_systems,
                help="Default: that of the last round, or round-robin.",
            ),
            Field(
                "pairs",
                "Fixed games",
                "pairs",
                controls=_army_controls,
                read=_pairs,
                write=_pairs_as_text,
                help="A game fixed by hand.",
                flags=("--pair",),
                metavar="ARMY ARMY",
            ),
            Field(
                "out",
                "Sits it out",
                "names",
                when=False,
                completes="army",
                read=_out,
                write=_out_as_text,
                help="It sits this round out.",
                metavar="ARMY",
            ),
            replace(DATE, when=False),
        ),
    ),
    Description(
        actions.Award,
        command="award",
        arguments=("army", "points"),
        title="Award league points",
        help="Give an army league points, or a penalty.\n\nA penalty is such as -2.",
        topic="league",
        fields=(
            SERVING_ARMY,
            Field("points", "League points", "whole", hint="a penalty is such as -2"),
            Field("reason", "Because", help="Why. It shows in the trail of the army's place."),
            Field(
                "season",
                "Season",
                choices=lambda form: optional(season_options(form.state), "the open one"),
                when=lambda form: not form["battle"],
                help="One season, by its name.",
                metavar="NAME",
            ),
            *BATTLE_OR_DATE,
        ),
    ),
    Description(
        actions.EndSeason,
        command="season end",
        title="End the season",
        help="End the season, and name its champions.",
        topic="league",
        is_previewed=True,
        fields=(DATE,),
    ),
)
