"""Reports whose wounds are more than the enemy can have taken. A doubt changes no figure."""

from collections.abc import Iterator

from msgspec import Struct

from warledger import events as ev
from warledger._engine.projection import Projection
from warledger._values.state import Battle, Fielded, State
from warledger_rules import wounds as wound_rules
from warledger_rules.compiler import game_of
from warledger_rules.game import Game
from warledger_rules.values import counted, listed

RULE = "exp.wound"


class Doubt(Struct, frozen=True):
    """`excess` is how many of a battle's wounds cannot have fallen. `armies` are those that claim them."""

    battle: Battle
    text: str
    excess: int
    armies: tuple[str, ...]


class _Capacity:
    """How many wounds a unit can have taken: at all, and given its losses."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._full_wounds: dict[int, int] = {}  # By the identity of a stat line, which many models share.

    def of(self, line: Fielded, *, by_its_losses: bool) -> int:
        most = 0
        for model in line.unit.models:
            if (full := self._full_wounds.get(id(model.stats))) is None:
                full = self._full_wounds[id(model.stats)] = wound_rules.full_wounds(self._game, model.stats)
            dead = line.lost.get(model.name, 0) if by_its_losses else model.count
            most += wound_rules.most_wounds_taken(full, model.count, dead)
        return most


def doubts_in(game: Game, battle: Battle, capacity: _Capacity | None = None) -> Doubt | None:
    """Only a side whose every rival has a list can be checked."""
    capacity, claims, armies, excess = capacity or _Capacity(game), [], list[str](), 0
    for index, side in enumerate(battle.sides if battle.status != "open" else ()):
        dealt = sum([line.wounds for line in battle.units if line.side == index])
        if not dealt:
            continue
        enemy = [line for line in battle.units if line.side != index]
        allowed = sum([capacity.of(line, by_its_losses=game.wounds.is_checked_against_losses) for line in enemy])
        if dealt <= allowed or not _every_rival_has_a_list(battle, index):
            continue
        in_all = sum(capacity.of(line, by_its_losses=False) for line in enemy)
        limit = f"units had {in_all} in all" if dealt > in_all else f"losses allow for {allowed or 'none'}"
        claims.append(f"{listed(side.names, 'and')} inflicted {counted(dealt, 'wound')}, but the enemy's {limit}")
        armies += [army.id for army in side.armies]
        excess += dealt - allowed
    return Doubt(battle, "; ".join(claims), excess, tuple(armies)) if claims else None


def _every_rival_has_a_list(battle: Battle, own: int) -> bool:
    rivals = [side for index, side in enumerate(battle.sides) if index != own]
    with_lists = {line.unit.army_id for line in battle.units}
    armies = [army.id for side in rivals for army in side.armies]
    return bool(armies) and with_lists.issuperset(armies) and not any(side.guests for side in rivals)


def every_doubt(projection: Projection, state: State) -> list[Doubt]:
    """A front end asks for the to-do list at every key, so the answer is kept, and so is each battle's."""
    kept = projection.doubts
    if kept.get("rules") is not state.rules:
        kept.clear()
        kept["rules"] = state.rules
    if kept.get("battles") is not state.battles:
        capacity, found = _Capacity(game_of(state.rules)), []
        for battle in state.battles:
            then, doubt = kept.get(battle.id, (None, None))
            if then is not battle:
                doubt = doubts_in(game_of(state.rules), battle, capacity)
                kept[battle.id] = battle, doubt
            if doubt:
                found.append(doubt)
        kept["battles"], kept["doubts"] = state.battles, found
    return list(kept["doubts"])


def accepted_in(projection: Projection, doubt: Doubt) -> int | None:
    """The ref of the acceptance that covers it. One that has got worse since is open again."""
    for acceptance in projection.order.corrections.accepted.get(doubt.battle.entry, ()):
        event = acceptance.event
        if (event.rule, event.unit) == (RULE, doubt.battle.id) and doubt.excess <= event.amount:
            return acceptance.ref
    return None


def open_doubts(projection: Projection, state: State) -> Iterator[Doubt]:
    if game_of(state.rules).wounds.is_checked_against_losses:
        yield from (doubt for doubt in every_doubt(projection, state) if accepted_in(projection, doubt) is None)


def acceptance(doubt: Doubt, reason: str) -> ev.ConflictAccepted:
    """It names its battle where another names a unit."""
    return ev.ConflictAccepted(doubt.battle.entry, RULE, "waived", reason, doubt.battle.id, doubt.excess)
