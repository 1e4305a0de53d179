"""Looking up the profiles and items that an action names."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec.structs import replace

from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.names import unknown
from warledger_rules import items as item_rules
from warledger_rules.game import Game
from warledger_rules.values import Breach, Item, listed, name_key


class TypedGear(NamedTuple):
    """A weapon or a piece of equipment: as it is carried, with any options and their points, and without them.

    It `has_its_points` if they were typed with it.
    """

    carried: Item
    plain: Item
    has_its_points: bool = False


class Catalogue:
    def __init__(self, game: Game, items: Iterable[Item]) -> None:
        self._game, self._items = game, tuple(items)
        self._known = item_rules.by_name(self._items)

    def item(self, name: str) -> Item | None:
        return item_rules.find_item(self._known, name)

    def profile(self, name: str, faction: str) -> Item | None:
        profiles = [item for item in self._known.get(name_key(name), ()) if item.kind == "profile"]
        profiles = [item for item in profiles if name_key(item.faction) == name_key(faction)] or profiles
        profiles = [item for item in profiles if name_key(item.name) == name_key(name)] or profiles
        if len(profiles) > 1:
            factions = listed((item.faction or "no faction" for item in profiles), "and")
            raise InputError(f"the catalogue has a {name} for {factions}. Give the army one of those factions")
        return profiles[0] if profiles else None

    def names(self, *kinds: str) -> list[str]:
        return [item.name for item in self._items if item.kind in kinds]

    def weapon(self, name: str) -> Item:
        """One that a model has or a profile lists, without its options, and with its tags if it is catalogued."""
        plain, _options = self._game.gear.split_options(name)
        return self.item(plain) or Item(plain, "weapon", 0)

    def gear(self, text: str, kind: Literal["weapon", "equipment"], *, priced: bool) -> TypedGear:
        """Reads "Mandible", "Mandible=9" or "Mandible + slugs". Unless it is to be `priced`, it need not be known."""
        name, equals, points = scalars.name(text).rpartition("=")
        has_points = (
            equals and name.strip() and not self.item(text) and (priced or scalars.as_whole(points) is not None)
        )
        if not has_points:
            name, points = scalars.name(text), ""
        name, options = (name.strip(), ()) if self.item(name) else self._game.gear.split_options(name.strip())
        known = self.item(name)
        if known is None and priced and not points:
            error = unknown("weapon or equipment", name, self.names("weapon", "equipment"))
            raise InputError(f'{error} Give its points as "{name}=N", or import a catalogue')
        if known and known.unpriced and priced and not points and self._game.purse:
            raise InputError(
                f'the catalogue has no price for {known.name}. Give it as "{known.name}=N", or 0 if it is free'
            )
        if known and known.kind not in ("weapon", "equipment"):
            raise InputError(
                f"{known.name} is {self._game.groups[known.kind].singular}, not {'a weapon' if kind == 'weapon' else 'equipment'}"
            )
        listed_cost = known.cost if known else 0
        cost = scalars.whole(points) if points else listed_cost
        plain = Item(known.name, known.kind, cost, known.tags, shield=known.shield) if known else Item(name, kind, cost)
        # Uncatalogued gear that the sheet has already priced, as in an exported army, has no tags to check.
        total = self._game.gear.cost_with_options(plain, options) if known or priced else cost
        if isinstance(total, Breach):
            raise InputError(f"{total.text} ({total.rule})")
        return TypedGear(
            replace(plain, name=item_rules.with_options(plain.name, options), cost=total), plain, bool(points)
        )

    def as_typed(self, item: Item) -> str:
        """The text that `gear` reads as this item, at these points."""
        plain, options = self._game.gear.split_options(item.name)
        if self.item(item.name) or not options:
            return f"{item.name}={item.cost}"
        # The points that are typed are the bare weapon's, and its options add a percentage to them.
        for points in range(item.cost, -1, -1):
            if self._game.gear.cost_with_options(Item(plain, item.kind, points, item.tags), options) == item.cost:
                return f"{item.name}={points}"
        return f"{item.name}={item.cost}"
