"""The methods for running a season. Each is `do` with one action."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, Unpack

from warledger import actions
from warledger._campaign.options import Options
from warledger._values.history import Receipt
from warledger.actions import AnyAction
from warledger_rules.pairing import PairingSystem


class League(ABC):
    @abstractmethod
    def do(self, *actions: AnyAction, **options: Unpack[Options]) -> Receipt: ...

    def begin_season(self, name: str, **options: Unpack[Options]) -> Receipt:
        """The battles that follow count in its table."""
        return self.do(actions.BeginSeason(name), **options)

    def end_season(self, **options: Unpack[Options]) -> Receipt:
        """Ends the season that is open, which gives it its champions."""
        return self.do(actions.EndSeason(), **options)

    def pair_round(
        self,
        system: PairingSystem | None = None,
        *,
        pairs: Sequence[Sequence[str]] = (),
        out: Sequence[str] = (),
        **options: Unpack[Options],
    ) -> Receipt:
        """Draws the next round, which is then the last of `state().rounds`."""
        return self.do(actions.PairRound(system, pairs, out), **options)

    def award(
        self,
        army: str,
        points: int,
        reason: str,
        *,
        battle: str | int | None = None,
        season: str | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Gives an army league points, or takes them away."""
        return self.do(actions.Award(army, points, reason, battle, season), **options)

    def reinstate(self, name: str, *, kind: Literal["army", "player"] = "army", **options: Unpack[Options]) -> Receipt:
        """Brings back an army or a player that has retired."""
        return self.do(actions.Reinstate(name, kind), **options)

    def save_list(
        self, army: str, name: str, units: Sequence[str] = (), *, points: int | None = None, **options: Unpack[Options]
    ) -> Receipt:
        """Keeps a list of these units, or of all that are fit, under a name."""
        return self.do(actions.SaveList(army, name, units, points), **options)

    def drop_list(self, army: str, name: str, **options: Unpack[Options]) -> Receipt:
        """Forgets a saved list."""
        return self.do(actions.DropList(army, name), **options)

    def confirm(self, battle: str | int, **options: Unpack[Options]) -> Receipt:
        """Agrees with the report of a battle."""
        return self.do(actions.Confirm(battle), **options)

    def dispute(self, battle: str | int, reason: str, **options: Unpack[Options]) -> Receipt:
        """Puts a report on the to-do list, until it is amended, undone, confirmed or accepted."""
        return self.do(actions.Dispute(battle, reason), **options)
