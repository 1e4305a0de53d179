"""The methods for a club's own counters, traits and tables. Each is `do` with one action."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Unpack

from warledger import actions
from warledger._campaign.options import Options
from warledger._values.history import Receipt
from warledger.actions import AnyAction


class Mechanisms(ABC):
    @abstractmethod
    def do(self, *actions: AnyAction, **options: Unpack[Options]) -> Receipt: ...

    def roll(
        self,
        holder: str,
        table: str,
        *dice: int,
        picks: Sequence[str] = (),
        auto: bool = False,
        battle: str | int | None = None,
        model: str | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Records a unit's or an army's roll on a table. Each of the `dice` is one table's result."""
        given: Any = dice[0] if len(dice) == 1 and isinstance(dice[0], list | tuple) else dice
        return self.do(actions.Roll(holder, table, given, picks, auto, battle, model), **options)

    def gain(
        self,
        holder: str,
        counter: str,
        amount: int,
        reason: str = "",
        *,
        battle: str | int | None = None,
        also: Sequence[str] = (),
        **options: Unpack[Options],
    ) -> Receipt:
        """Adds to a counter of a unit or an army, or to a unit's exp."""
        return self.do(actions.Gain(holder, counter, amount, reason, battle, also), **options)

    def pay(
        self,
        holder: str,
        counter: str,
        amount: int,
        reason: str = "",
        *,
        battle: str | int | None = None,
        also: Sequence[str] = (),
        **options: Unpack[Options],
    ) -> Receipt:
        """Takes from a counter, which must have that much."""
        return self.do(actions.Pay(holder, counter, amount, reason, battle, also), **options)

    def grant(
        self,
        holder: str,
        trait: str,
        *,
        dice: Sequence[int] = (),
        picks: Sequence[str] = (),
        reason: str = "",
        battle: str | int | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Gives a unit or an army a trait."""
        return self.do(actions.Grant(holder, trait, dice, picks, reason, battle), **options)

    def revoke(
        self, holder: str, trait: str, *, reason: str = "", battle: str | int | None = None, **options: Unpack[Options]
    ) -> Receipt:
        """Takes a trait away."""
        return self.do(actions.Revoke(holder, trait, reason, battle), **options)

    def hire(self, unit: str, count: int = 1, *, model: str | None = None, **options: Unpack[Options]) -> Receipt:
        """Adds models to a troop whose losses stay."""
        return self.do(actions.Hire(unit, count, model), **options)

    def move(
        self,
        holder: str,
        to: str,
        *,
        item: str | None = None,
        model: str | None = None,
        to_model: str | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Moves a unit to another army, or an `item` between units and armies' stashes."""
        return self.do(actions.Move(holder, to, item, model, to_model), **options)
