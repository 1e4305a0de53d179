"""Every feature's events. It is all that reading a ledger needs: `deciders.py` has what recording needs.

What two copies both created is matched in this order, so an owner comes before what it owns.
"""

from warledger._engine.event_types import Features
from warledger._features.adjustments.evolve import FEATURE as ADJUSTMENTS
from warledger._features.agreement.evolve import FEATURE as AGREEMENT
from warledger._features.armies.evolve import FEATURE as ARMIES
from warledger._features.battles.evolve import FEATURE as BATTLES
from warledger._features.choices.evolve import FEATURE as CHOICES
from warledger._features.corrections.evolve import FEATURE as CORRECTIONS
from warledger._features.formulas.evolve import FEATURE as FORMULAS
from warledger._features.hiring.evolve import FEATURE as HIRING
from warledger._features.league.evolve import FEATURE as LEAGUE
from warledger._features.lists.evolve import FEATURE as LISTS
from warledger._features.live.evolve import FEATURE as LIVE
from warledger._features.moves.evolve import FEATURE as MOVES
from warledger._features.names.evolve import FEATURE as NAMES
from warledger._features.notes.evolve import FEATURE as NOTES
from warledger._features.promotions.evolve import FEATURE as PROMOTIONS
from warledger._features.purchases.evolve import FEATURE as PURCHASES
from warledger._features.ranks.evolve import FEATURE as RANKS
from warledger._features.requests.evolve import FEATURE as REQUESTS
from warledger._features.rolls.evolve import FEATURE as ROLLS
from warledger._features.rules.evolve import FEATURE as RULES
from warledger._features.sales.evolve import FEATURE as SALES
from warledger._features.traits.evolve import FEATURE as TRAITS

FEATURES = Features(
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
    FORMULAS,
    LEAGUE,
    AGREEMENT,
    REQUESTS,
    LISTS,
    NOTES,
    NAMES,
    CORRECTIONS,
)
