"""What a decision can see, and where it leaves its problems and warnings."""

import datetime as dt
from collections.abc import Callable, Iterable
from typing import Literal

from warledger import _clock
from warledger._engine.projection import Projection
from warledger._engine.world import END, SHIFT
from warledger._file.lines import Record
from warledger._history.ids import created
from warledger._input import scalars
from warledger._input.collector import Collector
from warledger._values.errors import InputError
from warledger._values.names import find, matching, unknown
from warledger._values.state import Army, Battle, Unit, find_battle
from warledger_rules import gear
from warledger_rules.values import Breach, Item, name_key


class Context(Collector):
    """`position` is where the new entry will go. When amending, what the original made is out of sight."""

    def __init__(self, projection: Projection, entry: str, amending: Record | None, date: dt.date | None) -> None:
        super().__init__()
        self.projection, self.world, self.entry, self.amending = projection, projection.world, entry, amending
        order = projection.order
        if date:
            self.position = order.through_day(date) << SHIFT
            self.rules = projection.rules(self.position)
        elif amending:
            self.position = order.index(order.last_slot[amending.id]) << SHIFT
            self.rules = projection.rules(self.position)
        else:
            to_come = order.to_come_for(_clock.now())
            self.position = order.less_those_at_the_end(to_come) << SHIFT
            self.rules = projection.rules_without(to_come)
        made = list(created(order.events(amending))) if amending else []
        self.hidden = {thing for _, thing, _, _ in made}
        self._made = {(kind, name_key(name)) for kind, _, name, _ in made}
        self.breaches: list[tuple[Breach, str, str | None]] = []
        self.places: dict[str | None, str] = {}
        self.matches: dict[str, str] = {}
        self.hint: Callable[[], str] = str  # What to say if the action is refused.
        self.waiving = False
        self._items: dict[str, list[Item]] | None = None

    def breach(self, breach: Breach | None, lead: str, where: str = "", unit: str | None = None) -> None:
        """A rule that is checked only when an action is new, so that it never becomes a conflict."""
        if breach:
            self.breaches.append((Breach(breach.rule, f"{lead}: {breach.text}"), where, unit))

    def made_before(self, kind: str, name: str) -> bool:
        """Whether the entry being amended gave this name, which something else may have taken since a renaming."""
        return (kind, name_key(name)) in self._made

    def called(self, name: str) -> list[Unit]:
        return [unit for unit in self.world.units_called(name, END) if unit.id not in self.hidden]

    def unit(self, name: str) -> Unit:
        found = self.called(name)
        return found[0] if len(found) == 1 else self.projection.unit(name)

    def unit_then(self, name: str) -> Unit:
        """The unit as it is just before the new entry."""
        unit = self.unit(name)
        return self.world.units.before(unit.id, self.position) or unit

    def armies(self) -> list[Army]:
        return [army for army in self.world.armies.now.values() if army.id not in self.hidden]

    def army(self, name: str) -> Army:
        return find(self.armies(), name, "army")

    def faction(self, unit: Unit) -> str:
        return self.world.armies.now[unit.army_id].faction

    def has_army(self, name: str) -> bool:
        return bool(matching(self.armies(), name))

    def battle(self, name: str | int) -> Battle:
        return find_battle(tuple(self.world.battles.now.values()), name)

    def stat(self, name: str) -> str:
        if (stat := self.rules.stat(name)) is None:
            raise unknown("stat", name, self.rules.stat_names(), list_up_to=40)
        return stat

    def items(self) -> dict[str, list[Item]]:
        if self._items is None:
            self._items = {}
            for item in self.projection.catalogue(self.rules, self.world.items.now.values()):
                self._items.setdefault(name_key(item.name), []).append(item)
        return self._items

    def item(self, name: str) -> Item | None:
        return next((item for item in self.items().get(name_key(name), ()) if item.kind != "profile"), None)

    def item_names(self, *kinds: str) -> Iterable[str]:
        return (item.name for items in self.items().values() for item in items if item.kind in kinds)

    def carried(self, name: str) -> Item:
        """A weapon that a model has or a profile lists, without its options, and with its tags if it is catalogued."""
        plain = gear.without_options(name)[0]
        return self.item(plain) or Item(plain, "weapon", 0)

    @staticmethod
    def carried_name(text: str) -> str:
        """A weapon's name with its options spelled and ordered as they are stored."""
        return gear.with_options(*gear.without_options(text))

    def gear(self, text: str, kind: Literal["weapon", "equipment"], *, priced: bool) -> tuple[Item, Item]:
        """Reads "Mandible", "Mandible=9" or "Mandible + slugs". Returns the item as carried, and without options."""
        name, equals, points = scalars.name(text).rpartition("=")
        if not equals or not name.strip() or self.item(text) or (not priced and scalars.as_whole(points) is None):
            name, points = scalars.name(text), ""
        name, options = (name.strip(), ()) if self.item(name) else gear.without_options(name.strip())
        known = self.item(name)
        if known is None and priced and not points:
            error = unknown("weapon or equipment", name, self.item_names("weapon", "equipment"))
            raise InputError(f'{error} Give its points as "{name}=N", or import a catalogue')
        if known and known.kind == "hsa":
            raise InputError(f"{known.name} is an HSA, not {'a weapon' if kind == 'weapon' else 'equipment'}")
        cost = scalars.whole(points) if points else known.cost if known else 0
        plain = Item(known.name, known.kind, cost, known.tags) if known else Item(name, kind, cost)
        # Uncatalogued gear that the sheet has already priced, as in an exported army, has no tags to check.
        total = gear.shotgun_cost(self.rules, plain, options) if known or priced else cost
        if isinstance(total, Breach):
            raise InputError(f"{total.text} ({total.rule})")
        return Item(gear.with_options(plain.name, options), plain.kind, total, plain.tags), plain
