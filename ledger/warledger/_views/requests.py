"""Who may answer a request, by what it would do now."""

from typing import Unpack

from warledger._campaign.calls import read_call
from warledger._campaign.campaign import Campaign
from warledger._campaign.options import Options
from warledger._features.requests.status import every_request, stays_within
from warledger._values.history import Receipt, Request
from warledger.actions import AnyAction
from warledger_rules.values import listed


def is_between_its_players(campaign: Campaign, request: Request, preview: Receipt) -> bool:
    """Whether one of its `opponents` may agree to it, given a preview of that. Otherwise it is for an organiser."""
    return bool(request.opponents) and campaign._ask(lambda now: stays_within(now.world, request.battle_id, preview))


def who_answers(request: Request) -> str:
    """Such as "Blue", or "an organiser"."""
    return listed(request.opponents) or "an organiser"


def who_would_answer(campaign: Campaign, action: AnyAction, **options: Unpack[Options]) -> str:
    """As `who_answers`, if this were asked for. It raises if it could not be."""
    found: list[Request] = []
    call = read_call([action], options | Options(ask="A preview", dry_run=True), campaign.by, None)
    campaign._record(call, lambda projection: found.extend(every_request(projection)))
    return who_answers(found[-1])
