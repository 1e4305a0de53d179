"""Drawing a round: who is in it, what has gone before, and what the organiser has fixed by hand."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

from warledger import actions
from warledger import events as ev
from warledger._engine.context import Context
from warledger._features.league.finished_battles import armies_that_met, season_table
from warledger._values.errors import InputError
from warledger._values.league import Round, Season
from warledger._values.names import unknown
from warledger._values.state import serving
from warledger_rules import pairing
from warledger_rules.pairing import Entrant, Meeting, PairingSystem
from warledger_rules.values import counted, find_name, listed

MOST_ARMIES = 256


class Drawing:
    """Of the next round of a season, or of those that are in none."""

    def __init__(self, context: Context, season: Season | None) -> None:
        self.context, self.season, self.season_id = context, season, season.id if season else None
        rounds = context.world.rounds.all_before(context.position)
        self.earlier = [drawn for drawn in rounds if drawn.season_id == self.season_id]
        self.number = 1 + max((drawn.number for drawn in self.earlier), default=0)

    def system(self, asked: str | None) -> PairingSystem:
        if asked is None:
            systems = (drawn.system for drawn in reversed(self.earlier) if drawn.system != "by-hand")
            return next(systems, "round-robin")
        for system in get_args(PairingSystem):
            if find_name(asked.replace(" ", "-"), [system]):
                found: PairingSystem = system
                return found
        raise unknown("system", asked, get_args(PairingSystem), list_up_to=3)

    def draw(self, action: actions.PairRound) -> tuple[list[ev.Pair], list[str], list[str]]:
        """Returns the pairs, the byes and those who sit it out."""
        system = self.system(action.system)
        free = {entrant.army: entrant for entrant in self._entrants(system)}
        if len(free) > MOST_ARMIES:
            raise InputError(f"a round can have at most {MOST_ARMIES} armies, and there are {len(free)}")
        out = [self._take(free, name).army for name in action.out]
        pairs = [self._by_hand(free, names) for names in action.pairs]
        met = self._met()
        pairs += pairing.draw(system, list(free.values()), met)
        if not pairs:
            raise InputError("a round needs two armies of different players, paired by a system or by hand")
        playing = {army for pair in pairs for army in pair}
        rest = [army for army in free if army not in playing]
        if rematches := [pair for pair in pairs if met[frozenset(pair)]]:
            games = (" v ".join(map(self.context.projection.name, pair)) for pair in rematches)
            self.context.warn(f"{listed(games, 'and')} have met or been paired before")
        if unplayed := still_to_play(self.earlier):
            self.context.warn(f"{counted(unplayed, 'game')} of earlier rounds can still be reported")
        byes, out = ([], out + rest) if system == "by-hand" and len(rest) > 1 else (rest, out)
        return [ev.Pair(*pair) for pair in pairs], byes, out

    def _take(self, free: dict[str, Entrant], name: str) -> Entrant:
        army = self.context.army(name)
        if army.id not in free:
            if self.context.world.armies.before(army.id, self.context.position) is None:
                raise InputError(
                    f"{army.name} was enlisted after that round", hint="Undo the round, and pair it again."
                )
            raise InputError(f"{army.name} is named twice, or it or its player has retired")
        return free.pop(army.id)

    def _by_hand(self, free: dict[str, Entrant], names: Sequence[str]) -> tuple[str, str]:
        if not isinstance(names, tuple) or len(names) != 2:
            raise InputError("a pair is the names of two armies")
        one, other = (self._take(free, name) for name in names)
        if not pairing.can_meet(one, other):
            raise InputError(
                f"{listed(map(self.context.projection.name, (one.army, other.army)), 'and')} have one player"
            )
        return one.army, other.army

    def _entrants(self, system: PairingSystem) -> list[Entrant]:
        world, position = self.context.world, self.context.position
        armies = serving(world.armies.all_before(position), world.players.all_before(position))
        rows = {row.id: row for row in season_table(world, self.season, position)}
        if system == "swiss":
            # Those who are level are in an order that is chance, but the same in a preview and on every laptop.
            random.Random(f"{self.context.projection.records[0].id} {self.season_id} {self.number}").shuffle(armies)
            armies.sort(key=lambda army: (rows[army.id].standing.points, rows[army.id].score), reverse=True)
        byes = Counter(army for drawn in self.earlier for army in drawn.bye_ids)
        games = Counter(army for drawn in self.earlier for one in drawn.pairings for army in one.army_ids)
        return [
            Entrant(
                army.id,
                army.player_id,
                rows[army.id].standing.points,
                byes[army.id],
                len(self.earlier) - games[army.id],
            )
            for army in armies
        ]

    def _met(self) -> Counter[Meeting]:
        """A pairing counts whether or not it has been played. A league game of the season counts without one."""
        pairings = [one for drawn in self.earlier for one in drawn.pairings]
        met = Counter(frozenset(one.army_ids) for one in pairings)
        settled = {one.battle_id for one in pairings}
        for battle in self.context.world.battles.all_before(self.context.position) if self.season else ():
            if battle.season_id == self.season_id and battle.id not in settled and (armies := armies_that_met(battle)):
                met[frozenset(armies)] += 1
        return met


def still_to_play(rounds: Iterable[Round]) -> int:
    return sum(not one.reported for drawn in rounds for one in drawn.pairings)
