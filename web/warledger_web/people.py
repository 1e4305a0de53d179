"""Whoever is signed in, and what is theirs."""

from typing import NamedTuple

from warledger import Army, Battle, Entry, LedgerError


class Forbidden(LedgerError):
    title = "That is not yours to do"


class Person(NamedTuple):
    """A player or an organiser. Their entries are recorded by their `name`."""

    name: str
    player_id: str | None
    is_organiser: bool = False

    def owns(self, army: Army) -> bool:
        return self.player_id is not None and army.player_id == self.player_id

    def acts_for(self, army: Army) -> bool:
        return self.is_organiser or self.owns(army)

    def plays_in(self, battle: Battle) -> bool:
        return any(self.owns(army) for side in battle.sides for army in side.armies)

    def opponents_in(self, battle: Battle) -> list[str]:
        """The names of the other players who are not on their side."""
        sides = (side for side in battle.sides if not any(map(self.owns, side.armies)))
        return [army.player for side in sides for army in side.armies if army.player]

    def is_called(self, *names: str) -> bool:
        return any(name.casefold() == self.name.casefold() for name in names)

    def made(self, entry: Entry) -> bool:
        return self.is_called(entry.by)
