"""How much of a group a unit can hold. Breaches are worded to follow "X cannot take Y: "."""

from collections.abc import Sequence

from warledger_rules.game import Game, Group
from warledger_rules.items import is_ordinary
from warledger_rules.values import Breach, Item, find_name


def held_twice(group: Group, name: str, held: Sequence[str]) -> Breach | None:
    return Breach(group.id, f"it already has {name}") if find_name(name, held) else None


def past_most(group: Group, count: int) -> Breach | None:
    if group.most is not None and count > group.most:
        return Breach(group.id, f"that makes {count} {group.plural}, and the limit is {group.most}", count - group.most)
    return None


def no_room_for(game: Game, item: Item, held: Sequence[str]) -> list[Breach]:
    """What stops a model from taking an item, given those of the same group that it holds."""
    if item.kind not in game.groups or is_ordinary(item):
        return []
    group = game.groups[item.kind]
    return list(filter(None, (held_twice(group, item.name, held), past_most(group, len(held) + 1))))


def counts_equipment(game: Game) -> bool:
    """Whether it matters which equipment is ordinary."""
    return game.groups["equipment"].most is not None or game.gear.has_a_pool


def open_to(group: Group, faction: str) -> list[str]:
    """The members that a unit of this faction can pick."""
    return [name for name, only in (group.members or {}).items() if not only or find_name(faction, only)]
