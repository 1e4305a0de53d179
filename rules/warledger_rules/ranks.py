"""Which ranks a unit reaches, and what they let it choose."""

from collections.abc import Sequence
from functools import lru_cache

from warledger_rules import groups
from warledger_rules.game import Game, Rank
from warledger_rules.values import Breach, Choice, UnitKind, listed

CHOICE_RULE = "troop.rank"


@lru_cache(maxsize=1024)
def ahead(game: Game, kind: UnitKind, had: tuple[str, ...], threshold: int) -> Sequence[Rank]:
    """The ranks that a unit may yet gain, given the threshold of the one that it holds. None is gained twice."""
    ladder = game.ladders[kind].values()
    return tuple(rank for rank in ladder if not had or (rank.exp > threshold and rank.name not in had))


def given_on_enlisting(game: Game, kind: UnitKind, exp: int) -> list[Rank]:
    """Those whose effects a unit gains from its starting Exp."""
    return [rank for rank in game.ladders[kind].values() if rank.by_exp_held and rank.exp <= exp]


def renamed(old: Game, new: Game, kind: UnitKind) -> dict[str, str]:
    """A change that takes out as many ranks as it brings in has renamed them, in order."""
    gone = [name for name in old.ladders[kind] if name not in new.ladders[kind]]
    come = [name for name in new.ladders[kind] if name not in old.ladders[kind]]
    return dict(zip(gone, come, strict=True)) if len(gone) == len(come) else {}


@lru_cache(maxsize=1024)
def choices(game: Game, kind: UnitKind, name: str, faction: str) -> Sequence[Choice]:
    """What the rank of this name lets a unit pick."""
    rank = game.ladders[kind][name]
    of_a_stat = [Choice(name, "stat", rank.stat_choice)] if rank.stat_choice else []
    from_groups = (
        Choice(name, group, dict.fromkeys(groups.open_to(game.groups[group], faction), 0)) for group in rank.group_picks
    )
    return (*of_a_stat, *from_groups)


def takes_any_name(game: Game, choice: Choice) -> bool:
    return choice.kind == "name" or (choice.kind in game.groups and game.groups[choice.kind].members is None)


def not_offered(game: Game, choice: Choice, pick: str) -> Breach | None:
    if pick not in choice.options and not takes_any_name(game, choice):
        return Breach(CHOICE_RULE, f"{choice.rank} choose from {listed(choice.options)}")
    return None
