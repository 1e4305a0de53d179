"""The wording of a campaign, for a front end to put all that it shows through."""

from warledger._campaign.cached_queries import Glance
from warledger._campaign.campaign import Campaign
from warledger._values.wording import Wording


def wording(campaign: Campaign | Glance) -> Wording:
    """The game's own words, sparing what users have typed. It takes no lock and no time, so ask for it at each use."""
    return campaign._wording if isinstance(campaign, Glance) else campaign._ledger.wording_tracker.wording
