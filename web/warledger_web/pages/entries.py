"""The history, and one entry of it: undoing it, amending it, and settling what it has left to do."""

import contextlib
import re
from collections.abc import Sequence
from itertools import islice

from starlette.responses import Response

from warledger import Army, Battle, Entry, InputError, Unit, actions, forms
from warledger_web.addresses import address, address_of
from warledger_web.recording import Button, Job, Plan
from warledger_web.visit import Page, Visit

ENTRIES_ON_A_PAGE = 30


def history(visit: Visit) -> Response:
    """The newest first. It can be narrowed to a unit, an army, a battle, or the reader's own entries."""
    query, person, state = visit.query, visit.signed_in, visit.state
    unit, army, battle = (query[subject] or None for subject in ("unit", "army", "battle"))
    refs = visit.campaign.refs(unit=unit, army=army, battle=battle)
    start = query.count("before") or len(visit.campaign) + 1
    entries = (visit.campaign.entry(ref) for ref in reversed(refs) if ref < start)
    found = list(islice((entry for entry in entries if not query["mine"] or person.made(entry)), ENTRIES_ON_A_PAGE + 1))
    narrowed = {name: query[name] for name in ("unit", "army", "battle", "mine")}
    older = address("history", before=str(found.pop().ref + 1), **narrowed) if len(found) > ENTRIES_ON_A_PAGE else ""
    about = state.unit(unit) if unit else state.army(army) if army else state.battle(battle) if battle else None
    title = f"History of {about.name}" if about else "All that you have recorded" if query["mine"] else "History"
    return visit.page("history", title, entries=found, older=older)


def _back(visit: Visit) -> str:
    """Only ever a page of this server."""
    back = visit.query["back"]
    return back if re.fullmatch(r"/(\w[\w/%?&=+.~-]*)?", back, re.ASCII) else "/"


def _amending_address(visit: Visit, entry: Entry) -> str:
    """That of the form which would have made it, or nothing if it can only be undone."""
    entry = visit.campaign.entry(entry.targets[0]) if entry.kind == "amendment" and entry.targets else entry
    with contextlib.suppress(InputError):
        said, *others = visit.campaign.actions(entry.ref)
        battles = [battle for battle in visit.state.battles if battle.entry == entry.id]
        if entry.undone or others:
            return ""
        if type(said) in forms.DESCRIPTIONS:
            return address_of(type(said), amends=entry.id)
        if isinstance(said, actions.Enlist):
            return address("enlist", "form", amends=entry.id)
        if len(battles) == 1 and (battles[0].status == "open" or not battles[0].live):
            return address("battle", battles[0].id, "report")
    return ""


def show(visit: Visit) -> Response:
    entry = visit.entry()
    tasks = [
        task for task in visit.club.tasks() if task.ref == entry.ref and task.kind in ("conflict", "note", "doubt")
    ]
    named = {getattr(event, key, None) for event in entry.events for key in ("battle", "unit", "holder", "army")}
    state = visit.state
    things: dict[str, Sequence[Army | Battle | Unit]] = {
        "battle": state.battles,
        "unit": state.units,
        "army": state.armies,
    }
    about = [(kind, thing) for kind, some in things.items() for thing in some if thing.id in named]
    return visit.page(
        "entry",
        f"Entry #{entry.ref}",
        entry=entry,
        tasks=tasks,
        about=about[:1] if entry.kind in ("battle", "opening", "closing") else about[:4],
        amending=_amending_address(visit, entry),
    )


def plan(visit: Visit) -> Plan:
    """An undo takes one tap, unless something depends on it."""
    entry, form = visit.entry(), visit.form
    if form["accept"]:
        return Plan(actions.Accept(entry.id, form.needed("reason", "say what was done, or why it stands")))
    if form["redo"]:
        return Plan(actions.Redo(entry.id))
    if form["cascade"]:
        return Plan(actions.Undo(entry.id, cascade=True), is_previewed=True)
    return Plan(actions.Undo(entry.id), instead=Button("Undo what depends on it too", "cascade"))


PAGES: dict[str, Page] = {"/history": history}
JOBS = {"/entry/{entry}": Job(show, plan, lambda visit, _: _back(visit), lambda _visit, _problem: "")}
