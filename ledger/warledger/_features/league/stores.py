"""What the fold keeps about seasons and rounds, beyond what they show."""

from typing import NamedTuple

from warledger import events as ev
from warledger._engine.world import Store, World


class Ending(NamedTuple):
    """The id of the entry that ended a season, and what it said."""

    entry: str
    event: ev.SeasonEnded


SEASON_IDS = Store[str | None](None)  # By each entry that began one, since two copies may both have.
ENDINGS = Store[Ending | None](None)  # By the season's id.
HELD = Store(False)  # By the id of a battle whose report asked to be confirmed, whatever the rules say.
UNPLAYED = Store[tuple[str, ...]](())  # By `meeting_key`, the rounds in which two armies have still to meet.


def ending_of(world: World, season: str) -> Ending:
    """For a season that has ended."""
    ending = ENDINGS.get(world, season)
    assert ending is not None
    return ending
