"""What the campaign's rules take a roster's names to mean."""

from msgspec.structs import asdict, replace

from warledger_rules.game import Game
from warledger_rules.mechanisms import RosterNames
from warledger_rules.settings import any_roster


def names_of(game: Game) -> RosterNames:
    """Those of any game, with the rules' own laid over them."""
    own, usual = game.roster_names, any_roster()
    given = {key: names for key, names in asdict(own).items() if names is not None}
    return replace(usual, **given | {"totals": {**usual.totals, **own.totals}})
