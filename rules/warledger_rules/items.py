"""Finding a catalogue's items, in any game."""

from collections.abc import Iterable, Mapping, Sequence

from warledger_rules.game import Game
from warledger_rules.values import Item, find_name, item_key, name_key

ORDINARY = "ordinary"  # The tag of equipment that is in no group.


def is_ordinary(item: Item) -> bool:
    """Such equipment takes no slot, draws on no pool, and is not for sale for Exp."""
    return item.kind == "equipment" and find_name(ORDINARY, item.tags) is not None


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
