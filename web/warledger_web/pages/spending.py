"""A unit's offers, each of which is bought with one tap."""

from starlette.responses import Response

from warledger import Offer, Problem, actions, views
from warledger_web.recording import Job, Plan
from warledger_web.visit import Visit

MOST_PURCHASES = 10


def _as_shown(offer: Offer) -> str:
    """What its button sends, so that a price that has moved since the page was drawn is noticed."""
    return f"{offer.name}\t{offer.price}\t{offer.result}"


def show_offers(visit: Visit) -> Response:
    unit, campaign = visit.unit(), visit.campaign
    offers = [(offer, _as_shown(offer)) for offer in campaign.offers(unit.id)]
    purchases = views.purchases(campaign, unit)[:MOST_PURCHASES]
    names = visit.state.rules.stat_names()
    return visit.page("spend", unit.name, unit=unit, offers=offers, names=names, purchases=purchases)


def plan_purchase(visit: Visit) -> Plan:
    unit, shown = visit.unit(), visit.form["buy"]
    action = actions.Spend(unit.id, shown.partition("\t")[0])
    if shown in (_as_shown(offer).strip() for offer in visit.campaign.offers(unit.id)):
        return Plan(action)
    return Plan(action, is_previewed=True, remark=f"{unit.name} has changed since you opened that page.")


def _offer_at_fault(visit: Visit, _: Problem) -> str:
    return "buy-" + visit.form["buy"].partition("\t")[0]


JOBS = {"/unit/{unit}/spend": Job(show_offers, plan_purchase, lambda visit, _: visit.here, _offer_at_fault)}
