"""The offers to a unit or an army, each of which is bought with one tap."""

from starlette.responses import Response

from warledger import Army, Offer, Problem, Unit, actions, views
from warledger_web.recording import Job, Plan
from warledger_web.visit import Visit

MOST_PURCHASES = 10


def _as_shown(offer: Offer) -> str:
    """What its button sends, so that a price that has moved since the page was drawn is noticed."""
    return f"{offer.name}\t{offer.price}\t{offer.result}" + "".join(
        f"\t{price}" for price in [*offer.prices.values()][1:]
    )


def _buyer(visit: Visit) -> Unit | Army:
    return visit.army() if "army" in visit.params else visit.unit()


def show_offers(visit: Visit) -> Response:
    buyer, campaign = _buyer(visit), visit.campaign
    return visit.page(
        "spend",
        buyer.name,
        unit=buyer if isinstance(buyer, Unit) else None,
        army=visit.state.army(buyer.army_id) if isinstance(buyer, Unit) else buyer,
        offers=[(offer, _as_shown(offer)) for offer in campaign.offers(buyer.id)],
        names=visit.state.rules.stat_names(),
        purchases=views.purchases(campaign, buyer)[:MOST_PURCHASES],
    )


def plan_purchase(visit: Visit) -> Plan:
    """One with an amount is shown first, since its button has only the price of the least."""
    buyer, shown = _buyer(visit), visit.form["buy"]
    name = shown.partition("\t")[0]
    action = actions.Spend(buyer.id, name, amount=visit.form.count(f"amount-{name}"))
    if shown in (_as_shown(offer).strip() for offer in visit.campaign.offers(buyer.id)):
        return Plan(action, is_previewed=action.amount is not None)
    return Plan(action, is_previewed=True, remark=f"{buyer.name} has changed since you opened that page.")


def _offer_at_fault(visit: Visit, _: Problem) -> str:
    return "buy-" + visit.form["buy"].partition("\t")[0]


_JOB = Job(show_offers, plan_purchase, lambda visit, _: visit.here, _offer_at_fault)
JOBS = {"/unit/{unit}/spend": _JOB, "/army/{army}/spend": _JOB}
