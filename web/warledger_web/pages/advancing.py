"""What a unit does between battles: spending Exp, rank choices, promotion, refits and hiring."""

from starlette.responses import Response

from warledger import Entry, InputError, Offer, Problem, actions, views
from warledger_web.recording import Job, Plan
from warledger_web.visit import Visit, address

MOST_PURCHASES = 10


def _to_the_unit(visit: Visit, _: Entry) -> str:
    return address("unit", visit.params["unit"])


def _catalogued(visit: Visit, kind: str) -> list[str]:
    return [item.name for item in visit.state.catalogue if item.kind == kind]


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


def show_choice(visit: Visit) -> Response:
    unit = visit.unit()
    return visit.page("choose", unit.name, unit=unit, hsas=_catalogued(visit, "hsa"))


def plan_choice(visit: Visit) -> Plan:
    if pick := visit.form["pick"]:
        return Plan(actions.Choose(visit.unit().id, [pick]))
    return Plan(actions.Choose(visit.unit().id, [visit.form.needed("hsa", "pick an HSA, or name one")], "hsa"))


def _to_the_next_choice(visit: Visit, entry: Entry) -> str:
    return visit.here if visit.unit().choices else _to_the_unit(visit, entry)


def show_promotion(visit: Visit) -> Response:
    unit = visit.unit()
    tasks = [task for task in visit.club.tasks() if task.unit_id == unit.id and task.kind in ("survivor", "promotion")]
    return visit.page("promote", unit.name, unit=unit, tasks=tasks, weapons=_catalogued(visit, "weapon"))


def plan_promotion(visit: Visit) -> Plan:
    unit, form = visit.unit(), visit.form
    if not form["retire"]:
        action = actions.Promote(unit.id, form["name"] or None, form.names("weapons"), form["model"] or None)
        return Plan(action, is_previewed=True)
    if unit.status != "lone survivor":
        raise InputError(f"{unit.name} is no longer down to a lone survivor")
    return Plan(actions.Retire(unit.id), is_previewed=True)


def _to_the_army(visit: Visit, _: Entry) -> str:
    return address("army", visit.unit().army_id)


def show_refit(visit: Visit) -> Response:
    unit = visit.unit()
    weapons, equipment = _catalogued(visit, "weapon"), _catalogued(visit, "equipment")
    return visit.page("refit", f"Refit {unit.name}", unit=unit, weapons=weapons, equipment=equipment)


def plan_refit(visit: Visit) -> Plan:
    form = visit.form
    weapons, equipment = form.names("weapons"), form.names("equipment")
    return Plan(
        actions.Equip(visit.unit().id, form["model"] or None, weapons, equipment, form.every("remove")),
        is_previewed=True,
    )


def show_hiring(visit: Visit) -> Response:
    return visit.page("hire", f"Hire for {visit.unit().name}", unit=visit.unit())


def plan_hiring(visit: Visit) -> Plan:
    action = actions.Hire(visit.unit().id, visit.form.whole("count") or 0, visit.form["model"] or None)
    return Plan(action, is_previewed=True)


JOBS = {
    "/unit/{unit}/spend": Job(show_offers, plan_purchase, lambda visit, _: visit.here, _offer_at_fault),
    "/unit/{unit}/choose": Job(show_choice, plan_choice, _to_the_next_choice),
    "/unit/{unit}/promote": Job(show_promotion, plan_promotion, _to_the_army),
    "/unit/{unit}/refit": Job(show_refit, plan_refit, _to_the_unit),
    "/unit/{unit}/hire": Job(show_hiring, plan_hiring, _to_the_unit),
}
