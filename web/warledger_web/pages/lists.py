"""An army's saved lists."""

from starlette.responses import Response

from warledger import actions, forms, views
from warledger.forms import ActionDraft
from warledger_web.addresses import address
from warledger_web.pages.actions import action_of, controls_of, filled_in
from warledger_web.recording import Job, Plan
from warledger_web.visit import Visit


def _draft(visit: Visit) -> ActionDraft:
    """A new list, or the one that is being changed."""
    army, given = visit.army(), forms.Values()
    for saved in visit.state.lists:
        if (saved.army_id, saved.name) == (army.id, visit.query["list"]):
            given = forms.filled_draft(
                visit.campaign, views.list_as_it_is(visit.campaign, army.id, saved.name)
            ).values()
    return filled_in(visit, forms.draft(visit.campaign, actions.SaveList, {**given, "army": army.id}, fixed=["army"]))


def show(visit: Visit) -> Response:
    army, draft = visit.army(), _draft(visit)
    saved, controls = views.saved_lists(visit.campaign, army.id), controls_of(draft)
    return visit.page("lists", f"Lists of {army.name}", army=army, saved=saved, draft=draft, controls=controls)


def plan(visit: Visit) -> Plan:
    if visit.form["drop"]:
        return Plan(actions.DropList(visit.army().id, visit.form["drop"]))
    action, name = action_of(visit, _draft(visit)), visit.form["name"].casefold()
    names = (saved.name for saved in visit.state.lists if saved.army_id == visit.army().id)
    if taken := next((other for other in names if other.casefold() == name and other != visit.query["list"]), None):
        return Plan(action, is_previewed=True, remark=f"There is a list called {taken} already. This would replace it.")
    return Plan(action)


JOBS = {"/army/{army}/lists": Job(show, plan, lambda visit, _: address("army", visit.params["army"], "lists"))}
