"""Finding a catalogue's items, in any game."""

import re
from collections.abc import Iterable, Mapping, Sequence

from warledger_rules.game import Game
from warledger_rules.values import Item, find_name, item_key, name_key

WHOLE_KINDS = ("weapons", "equipment")
ORDINARY = "ordinary"  # The tag of equipment that is in no group.


def is_ordinary(item: Item) -> bool:
    """Such equipment takes no slot, draws on no pool, and is not for sale for Exp."""
    return item.kind == "equipment" and find_name(ORDINARY, item.tags) is not None


def is_among(game: Game, item: Item, kinds: Iterable[str]) -> bool:
    """Each of the `kinds` is "weapons", "equipment", or a tag, which it has by the catalogue or by a word of its name."""

    def is_one(kind: str) -> bool:
        if kind in WHOLE_KINDS:
            return (kind == "weapons") == (item.kind == "weapon")
        words = (re.escape(name_key(word)) for word in game.gear_tags.get(kind, ()))
        end = (
            "$" if item.kind == "weapon" else r"\b"
        )  # A tower shield is a shield, and an armour-piercing gun is no armour.
        return bool(find_name(kind, item.tags)) or any(
            re.search(rf"\b{one}s?{end}", name_key(item.name)) for one in words
        )

    return any(map(is_one, kinds))


def by_name(items: Sequence[Item]) -> dict[str, list[Item]]:
    """The items that answer to each name's key. Those that have it as their name come before those with it as an alias."""
    found: dict[str, list[Item]] = {}
    aliases = [(alias, item) for item in items for alias in item.aliases]
    for name, item in [*((item.name, item) for item in items), *aliases]:
        found.setdefault(name_key(name), []).append(item)
    return found


def find_item(known: Mapping[str, Sequence[Item]], name: str) -> Item | None:
    """The item of a name, other than a profile, among what `by_name` gave."""
    return next((item for item in known.get(name_key(name), ()) if item.kind != "profile"), None)


def with_options(name: str, options: Sequence[str]) -> str:
    return " + ".join([name, *options])


def catalogue(game: Game, imported: Iterable[Item]) -> tuple[Item, ...]:
    """What was imported overrides an item of the same name in the rule set."""
    return tuple({item_key(item): item for item in (*game.items, *imported)}.values())
