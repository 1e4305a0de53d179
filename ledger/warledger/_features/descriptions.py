"""Every feature's descriptions of its actions. It loads no deciding code."""

from warledger._features.adjustments import forms as adjustments
from warledger._features.agreement import forms as agreement
from warledger._features.armies import forms as armies
from warledger._features.hiring import forms as hiring
from warledger._features.league import forms as league
from warledger._features.lists import forms as lists
from warledger._features.live import forms as live
from warledger._features.moves import forms as moves
from warledger._features.names import forms as names
from warledger._features.notes import forms as notes
from warledger._features.promotions import forms as promotions
from warledger._features.purchases import forms as purchases
from warledger._features.ranks import forms as ranks
from warledger._features.requests import forms as requests
from warledger._features.rolls import forms as rolls
from warledger._features.rules import forms as rules
from warledger._features.sales import forms as sales
from warledger._features.traits import forms as traits

# In the order in which menus and the command line's help list them.
_ALL = (
    purchases,
    ranks,
    promotions,
    adjustments,
    traits,
    hiring,
    sales,
    rolls,
    names,
    notes,
    league,
    armies,
    moves,
    agreement,
    requests,
    lists,
    live,
    rules,
)

DESCRIPTIONS = {description.action: description for feature in _ALL for description in feature.DESCRIPTIONS}
