"""A battle's page, where the other side confirms or disputes its report, and the organiser rules on a dispute."""

from starlette.responses import Response

from warledger import InputError, actions, views
from warledger_web.pages.reading import sections
from warledger_web.recording import Job, Plan
from warledger_web.visit import Visit


def show(visit: Visit) -> Response:
    battle, person = visit.battle(), visit.person
    account = views.account(visit.campaign, battle)
    own = [army for side in battle.sides for army in side.armies if person and person.acts_for(army)]
    fielded = {line.unit.army_id for line in battle.units}
    return visit.page(
        "battle",
        battle.name,
        battle=battle,
        section=sections(visit).battle(battle),
        account=account,
        own=own,
        lacks_a_half=any(army.id not in fielded for army in own) and not battle.forfeit,
        requests=[one for one in visit.club.requests() if one.battle_id == battle.id and one.status == "open"],
        tasks=[
            task for task in visit.club.tasks() if task.battle_id == battle.id and task.kind in ("dispute", "doubt")
        ],
    )


def plan(visit: Visit) -> Plan:
    """A word is on the account that the page showed. If that has been amended meanwhile, the new one is shown first."""
    battle, form = visit.battle(), visit.form
    if form["account"] != views.account(visit.campaign, battle).id:
        raise InputError("the report has changed since you opened it. Look at it again")
    if form["word"] == "dispute":
        return Plan(actions.Dispute(battle.id, form.needed("reason", "say what is wrong")))
    if form["word"] == "ruling":
        return Plan(actions.Accept(battle.entry, form.needed("ruling", "give the reason"), battle=battle.id))
    return Plan(actions.Confirm(battle.id))


JOBS = {"/battle/{battle}": Job(show, plan, lambda visit, _: visit.here)}
