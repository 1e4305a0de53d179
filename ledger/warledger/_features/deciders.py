"""Every feature's actions, and its ways back from events to actions."""

from warledger._features.adjustments.decide import DECISIONS as ADJUSTMENTS
from warledger._features.agreement.decide import DECISIONS as AGREEMENT
from warledger._features.armies.decide import DECISIONS as ARMIES
from warledger._features.battles.decide import DECISIONS as BATTLES
from warledger._features.choices.decide import DECISIONS as CHOICES
from warledger._features.corrections.decide import DECISIONS as CORRECTIONS
from warledger._features.hiring.decide import DECISIONS as HIRING
from warledger._features.league.decide import DECISIONS as LEAGUE
from warledger._features.lists.decide import DECISIONS as LISTS
from warledger._features.live.decide import DECISIONS as LIVE
from warledger._features.moves.decide import DECISIONS as MOVES
from warledger._features.names.decide import DECISIONS as NAMES
from warledger._features.notes.decide import DECISIONS as NOTES
from warledger._features.promotions.decide import DECISIONS as PROMOTIONS
from warledger._features.purchases.decide import DECISIONS as PURCHASES
from warledger._features.ranks.decide import DECISIONS as RANKS
from warledger._features.requests.decide import DECISIONS as REQUESTS
from warledger._features.rolls.decide import DECISIONS as ROLLS
from warledger._features.rules.decide import DECISIONS as RULES
from warledger._features.sales.decide import DECISIONS as SALES
from warledger._features.traits.decide import DECISIONS as TRAITS

_ALL = (
    RULES,
    ARMIES,
    RANKS,
    PROMOTIONS,
    BATTLES,
    LIVE,
    PURCHASES,
    ADJUSTMENTS,
    HIRING,
    MOVES,
    SALES,
    TRAITS,
    ROLLS,
    CHOICES,
    LEAGUE,
    AGREEMENT,
    REQUESTS,
    LISTS,
    NOTES,
    NAMES,
    CORRECTIONS,
)

ACTIONS = {action: about for feature in _ALL for action, about in feature.actions.items()}
WAYS_BACK = {event: way_back for feature in _ALL for event, way_back in feature.ways_back.items()}
WARNINGS = [feature.warnings for feature in _ALL if feature.warnings]
