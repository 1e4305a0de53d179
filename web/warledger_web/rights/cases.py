"""A player's action, with the campaign before it and after it, which is all that a check looks at."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from warledger import Battle, Campaign, Entry, InputError, Preview, State
from warledger_web.people import Person
from warledger_web.rights.differences import Difference, differences


class Case(NamedTuple):
    """`amends` is the id of the entry that the action replaces, if any."""

    campaign: Campaign
    person: Person
    action: Any
    amends: str | None
    before: State
    preview: Preview

    def is_own(self, army_id: str) -> bool:
        """An army that the action raises or removes is on only one side of it."""
        found = [army for state in (self.before, self.preview.state) for army in state.armies if army.id == army_id]
        return all(map(self.person.owns, found))

    def armies_named(self, name: str) -> set[str]:
        """The ids of the army that has this name, and of the one whose unit has it."""
        found = set()
        with contextlib.suppress(InputError):
            found.add(self.before.unit(name).army_id)
        with contextlib.suppress(InputError):
            found.add(self.before.army(name).id)
        return found

    def battles(self) -> list[Difference[Battle]]:
        return differences(self.before.battles, self.preview.state.battles)

    def targets(self) -> list[Entry]:
        """The entries that it undoes, redoes, amends or accepts."""
        return list(map(self.campaign.entry, self.preview.receipt.targets))


# Each check gives its objections, in words. A player may act alone if none of the action's checks has any.
Check = Callable[[Case], Iterator[str]]
