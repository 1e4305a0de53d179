"""An army's rolls that are due, one question to a page. The form carries the answers so far."""

import contextlib

from msgspec.structs import replace
from starlette.responses import Response

from warledger import InputError, Task, actions, views
from warledger_web.addresses import address
from warledger_web.recording import Job, Plan
from warledger_web.submissions import Submission
from warledger_web.visit import Visit


def _due(visit: Visit) -> list[Task]:
    army = visit.army()
    return [task for task in visit.club.tasks() if task.kind == "roll" and task.army_id == army.id]


def _blank(task: Task) -> actions.Roll:
    return actions.Roll(task.unit_id or task.army_id or "", task.table or "", battle=task.battle_id, model=task.model)


def _task(visit: Visit) -> Task | None:
    """The one that the form is for, or else the first that has not been skipped."""
    due = _due(visit)
    if visit.form:
        # A task's words say whose roll it is and why, so they tell it from the next on the same table.
        wanted = visit.form["holder"], visit.form["task"]
        return next((task for task in due if (_blank(task).holder, task.text) == wanted), None)
    return due[(visit.query.count("skip") or 0) % len(due)] if due else None


def _so_far(task: Task, form: Submission) -> actions.Roll:
    dice = Submission([("number", " ".join(form.every("dice")))]).dice("number")
    return replace(_blank(task), dice=dice, picks=form.every("picks"), auto=bool(form["auto"]))


def _answered(task: Task, form: Submission) -> actions.Roll:
    roll = _so_far(task, form)
    if form["roll-for-me"]:
        return replace(roll, auto=True)
    if "pick" in form:
        return replace(roll, picks=(*roll.picks, form.needed("pick", "give its name")))
    form.needed("number", "type what you rolled")
    form.whole("number")  # One die at a time.
    return replace(roll, dice=(*roll.dice, *form.dice("number")))


def show(visit: Visit) -> Response:
    army, task, roll, question = visit.army(), _task(visit), None, None
    if task:
        roll = _blank(task)
        with contextlib.suppress(InputError):  # The page says what was wrong.
            roll = _so_far(task, visit.form)
            if visit.form and not visit.faults and not visit.form["edit"]:
                roll = _answered(task, visit.form)
        with contextlib.suppress(InputError):
            question = views.next_question(visit.campaign, roll)
    skip = address("army", army.id, "roll", skip=str((visit.query.count("skip") or 0) + 1))
    values = {"task": task, "roll": roll, "question": question, "left": len(_due(visit)), "skip": skip}
    return visit.page("roll", f"Rolls for {army.name}", army=army, **values)


def plan(visit: Visit) -> Plan | None:
    if (task := _task(visit)) is None:
        raise InputError("that roll is no longer due")
    roll = _answered(task, visit.form) if not visit.form["whole"] else _so_far(task, visit.form)
    return None if views.next_question(visit.campaign, roll) else Plan(roll)


JOBS = {
    "/army/{army}/roll": Job(
        show, plan, lambda visit, _: visit.here, lambda visit, _: "pick" if "pick" in visit.form else "number"
    )
}
