"""The season and the round that a club is in, its games and its saved lists."""

import datetime as dt
from typing import NamedTuple, Unpack

from warledger import _clock, actions
from warledger._campaign.campaign import Campaign
from warledger._campaign.options import Options
from warledger._features.agreement.evolve import entry_with_the_result
from warledger._features.battles.lists import Muster
from warledger._features.lists.mustering import find_saved_list
from warledger._values.errors import InputError
from warledger._values.history import Entry, Receipt
from warledger._values.league import Pairing, Round, Season
from warledger._values.names import name_order
from warledger._values.state import Battle, State, agreement_in_words


class RoundGame(NamedTuple):
    """A pairing of the round with this `number`, and the battle that has settled it."""

    number: int
    pairing: Pairing
    battle: Battle | None

    @property
    def title(self) -> str:
        return " v ".join(self.pairing.armies)

    @property
    def progress(self) -> str:
        """Such as "to play", or "Ash Company won, disputed"."""
        if self.battle is None:
            return "to play"
        result = f"{self.battle.winners[0]} won" if self.battle.winners else "a draw"
        if self.battle.forfeit:
            result = f"{result} by forfeit" if self.battle.winners else "both forfeited"
        return ", ".join(filter(None, (result, agreement(self.battle))))


def agreement(battle: Battle) -> str:
    """Whether its report is confirmed, disputed, ruled on or waiting to be confirmed. It is empty if nobody has been asked."""
    return agreement_in_words(battle) or ("to be confirmed" if battle.on_hold else "")


def account(campaign: Campaign, battle: Battle) -> Entry:
    """The entry whose telling of a battle counts: its report, the close of a live one, or the latest amendment of that."""
    return campaign.entry(campaign._ask(lambda projection: entry_with_the_result(projection, battle).id))


def current_season(state: State) -> Season | None:
    """The one that is open, or else the last, until a round is drawn outside any."""
    season = state.seasons[-1] if state.seasons else None
    has_gone_on = season and state.rounds and state.rounds[-1].season_id is None and state.rounds[-1].ref > season.ref
    return None if has_gone_on and season and season.ended else season


def current_rounds(state: State) -> list[Round]:
    """Those of the current season."""
    season = current_season(state)
    return [drawn for drawn in state.rounds if drawn.season_id == (season.id if season else None)]


def games(state: State, *rounds: Round) -> list[RoundGame]:
    """The pairings of these rounds, each with its battle."""
    battles = {battle.id: battle for battle in state.battles}
    return [
        RoundGame(drawn.number, one, battles.get(one.battle_id or "")) for drawn in rounds for one in drawn.pairings
    ]


def round_drawn(campaign: Campaign, action: actions.PairRound, receipt: Receipt, **options: Unpack[Options]) -> Round:
    """The round that a receipt is for. If it is only a preview, the round is drawn on a copy, and comes out the same."""
    if receipt.kind and not receipt.id:
        campaign = campaign.copy()
        receipt = campaign.do(action, **(options | Options(dry_run=False, confirm=True)))
    refs = (receipt.ref, *receipt.targets)
    if found := [drawn for drawn in campaign.state().rounds if drawn.ref in refs]:
        return found[-1]
    raise InputError(f"the round of #{receipt.ref} has been undone")


def forfeit(army: str, opponent: str, *, both: bool = False, date: dt.date | str | None = None) -> actions.Battle:
    """The report of a game that an army gave up, today or on a `date`."""
    winners = [] if both else [opponent]
    return actions.Battle(
        {"date": date or _clock.today(), "armies": [army, opponent], "winners": winners, "forfeit": True}
    )


def list_in_brief(mustered: Muster) -> str:
    """Such as "520 of 500 points, over budget"."""
    budget = "" if mustered.budget is None else f" of {mustered.budget}"
    marks = [*(["over budget"] if mustered.over_budget else ()), *(["changed"] if mustered.changes else ())]
    return ", ".join([f"{mustered.cost}{budget} points", *marks])


def list_as_it_is(campaign: Campaign, army: str, name: str) -> actions.SaveList:
    """The action that would save a list again, with those of its units that can still be fielded."""
    state = campaign.state()
    saved = find_saved_list(state.lists, state.army(army), name)
    units = [unit.id for unit in campaign.muster(army, saved=name).units]
    return actions.SaveList(army, saved.name, units, saved.points)


def saved_lists(campaign: Campaign, army: str | None = None) -> list[Muster]:
    """Those of one army, or of all that are serving, as their units now stand."""
    state = campaign.state()
    armies = {one.id for one in ([state.army(army)] if army else state.serving_armies())}
    found = [campaign.muster(saved.army_id, saved=saved.name) for saved in state.lists if saved.army_id in armies]
    return sorted(found, key=lambda one: (name_order(one.army), name_order(one.name)))


def likely_sides(state: State, army: str | None) -> tuple[str, ...]:
    """The ids of the armies that a new report can start with: this one and whoever it is due to play.

    Where only two armies serve, it is those two.
    """
    serving = tuple(one.id for one in state.serving_armies())
    if len(serving) == 2:
        return serving
    if army is None or army not in serving:
        return ()
    due = (game.pairing.army_ids for game in games(state, *current_rounds(state)) if not game.battle)
    return next((pair for pair in due if army in pair), (army,))
