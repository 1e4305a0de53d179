"""Reporting a battle, opening a live one, adding the other half, and correcting a report."""

from typing import NamedTuple
from urllib.parse import urlencode

from msgspec.structs import replace
from starlette.responses import Response

from warledger import Battle, Entry, InputError, Problem, Report, actions, views
from warledger.forms import FieldError
from warledger.views import ReportDraft
from warledger_web.addresses import address
from warledger_web.pages import report_form
from warledger_web.pages.report_form import Rosters
from warledger_web.recording import Button, Job, Plan
from warledger_web.visit import Visit

ANOTHER = Button("No, this is another battle", "another")
REMARKS = {
    "confirmed": "This report has been confirmed. That lapses with any change to it.",
    "disputed": "This report is disputed, and stays so until whoever disputed it confirms it.",
}


class _Sheet(NamedTuple):
    """A draft, and the units that its form offers. With no `facts`, the form is only for the player's own half."""

    draft: ReportDraft
    rosters: Rosters
    has_facts: bool = True


def _rosters(visit: Visit, draft: ReportDraft, armies: list[str]) -> Rosters:
    candidates = {army.id: (army, units) for army, units in draft.candidates(visit.campaign).items()}
    return dict(candidates[army] for army in armies)


def _new(visit: Visit) -> _Sheet | None:
    """None until it has been said who played."""
    query, state = visit.query, visit.state
    army, guest, allies = query["army"], query["guest"], query.every("ally")
    opponents = [] if guest else [one for one in query.every("opponent") if one not in (army, *allies)]
    if not army or not (opponents or guest):
        return None
    draft = ReportDraft.fresh(state, live=bool(query["live"]))
    draft.facts["date"] = visit.form["date"] or draft.facts["date"]  # A late report offers the units of its day.
    armies = [visit.army(one).id for one in dict.fromkeys([army, *allies, *opponents])]
    draft.guests = [guest] if guest else []
    draft.teams = dict.fromkeys([*armies, *draft.guests], 0)
    if allies or query["together"]:
        draft.teams |= dict.fromkeys([army, *allies], 1) | dict.fromkeys(opponents, 2 if query["together"] else 0)
    # In a live battle the other side must have units to be wounded. So it must where they decide the score.
    # Otherwise its player can add them later.
    for one in armies[1:] if draft.live or draft.is_scored(state) else ():
        draft.take_in(state, one)
    draft.take_in(state, armies[0], query["list"] or None)
    return _Sheet(draft, _rosters(visit, draft, armies))


def _recorded(visit: Visit) -> _Sheet:
    """With `half` in its address it has only the player's own units. Otherwise it has the whole report."""
    battle, person, state = visit.battle(), visit.signed_in, visit.state
    reports = [one for one in visit.campaign.sheets(battle.ref) if isinstance(one, Report)]
    reports = [one for one in reports if len(reports) == 1 or (one.name, one.date) == (battle.name, battle.date)]
    if not reports or (battle.live and battle.status != "open"):
        raise InputError("a battle that was logged live is corrected entry by entry, from its history")
    draft = ReportDraft.of(state, reports[0], amends=battle.entry, live=battle.live)
    armies = [member for member in draft.teams if member not in draft.guests]
    if not visit.query["half"]:
        armies.sort(key=lambda army: not person.owns(visit.army(army)))
        return _Sheet(draft, _rosters(visit, draft, armies))
    armies = [army for army in armies if person.owns(visit.army(army))]
    for army in (army for army in armies if not any(line.unit.army_id == army for line in battle.units)):
        draft.take_in(state, army)
    return _Sheet(draft, _rosters(visit, draft, armies), has_facts=False)


def _show(visit: Visit, sheet: _Sheet, title: str) -> Response:
    draft, state = sheet.draft, visit.state
    untouched = report_form.as_form(draft, state, sheet.rosters)
    typed = report_form.merge_with_current(visit.form, untouched) if visit.form else untouched
    army, _, saved = visit.form["edit"].partition(" ")
    if saved:
        typed = report_form.with_a_list(typed, state, visit.army(army), saved)
    names = {army.id: army.name for army in state.armies}
    return visit.page(
        "report",
        title,
        typed=typed,
        was=urlencode(untouched.fields) if draft.amends else "",
        filled={name for name, value in typed.fields if value not in ("", "0")},
        sheet=sheet,
        sides={side[0]: " & ".join(names.get(member, member) for member in side) for side in draft.sides()},
        tallies=lambda member: report_form.tallies(draft, state, member),
        stakes={stake: report_form.stake_field(stake) for stake in draft.stakeable(state)},
        report_has=views.report_has(state.rules),
        gains=lambda holder: report_form.gains(draft, state, holder),
        lost_field=report_form.lost_field,
        earlier=[] if draft.amends or not visit.faults_of("earlier") else draft.recorded_alike(state),
    )


def show_new(visit: Visit) -> Response:
    person = visit.signed_in
    if sheet := _new(visit):
        return _show(visit, sheet, "Open a live battle" if sheet.draft.live else "Report a battle")
    armies = sorted(visit.state.serving_armies(), key=lambda army: views.name_order(army.name))
    own = sorted(filter(person.acts_for, armies), key=lambda army: not person.owns(army))
    return visit.page("who-played", "Who played?", own=own, armies=armies)


def plan_new(visit: Visit) -> Plan:
    if (sheet := _new(visit)) is None:
        raise InputError("say who played")
    draft, state = sheet.draft, visit.state
    report_form.read(visit.form, draft, state, sheet.rosters)
    if visit.form[ANOTHER.field]:
        return Plan(replace(draft.action(state), force=True), is_previewed=True)
    alike = draft.recorded_alike(state)
    if picked := [battle for battle in alike if len(alike) == 1 or battle.id == visit.form["joins"]]:
        return _joining(visit, draft, picked[0])
    if alike:
        raise FieldError(
            "earlier", f"these sides have {len(alike)} battles in the ledger around that day. Say which this is"
        )
    return Plan(draft.action(state), is_previewed=True)


def _joining(visit: Visit, draft: ReportDraft, earlier: Battle) -> Plan:
    """Both players have reported it. The second account adds its own half to the first, or else confirms it."""
    account = views.account(visit.campaign, earlier)
    who = "You have" if visit.signed_in.made(account) else f"{account.by or 'Someone'} has"
    known = f"{who} already {'opened' if earlier.status == 'open' else 'reported'} {earlier.name}"
    if earlier.status == "open" and not draft.live:
        raise FieldError("earlier", f"{known}, and it is still being played")
    try:
        half = draft.half(visit.campaign, earlier, [visit.query["army"]])
        adds_anything = bool(visit.campaign.do(half, dry_run=True).kind)
    except InputError as error:
        if draft.live:
            raise FieldError("earlier", f"{known}. Join it, and change your units there") from error
        raise FieldError(
            "earlier", f"{known}, and yours differs. {views.error_lines(views.without_places(error))[0]}"
        ) from error
    if adds_anything:
        remark = f"{known}. Your half will be added to it.{_facts_kept(draft, earlier)}"
        return Plan(half, is_previewed=True, remark=remark, instead=ANOTHER)
    if draft.live or earlier.agreement or visit.signed_in.made(account):
        raise FieldError("earlier", f"{known}, with your half as you have it")
    remark = f"{known}, with your half as you have it. This confirms it.{_facts_kept(draft, earlier)}"
    return Plan(actions.Confirm(earlier.id), is_previewed=True, remark=remark, instead=ANOTHER)


def _facts_kept(draft: ReportDraft, earlier: Battle) -> str:
    """These are slips more often than disagreements, so they are told and do not stop it."""
    theirs = {"name": earlier.name, "date": str(earlier.date), "points": str(earlier.points or "none")}
    kept = [f"{fact} {value}" for fact, value in theirs.items() if draft.facts[fact] not in ("", value)]
    return f" It keeps its own {', '.join(kept)}." if kept else ""


def show_recorded(visit: Visit) -> Response:
    sheet = _recorded(visit)
    return _show(visit, sheet, f"{'Correct' if sheet.has_facts else 'Your half of'} {visit.battle().name}")


def plan_recorded(visit: Visit) -> Plan:
    """A half that is not in the report yet is added to it, and anything else is a correction."""
    battle, state = visit.battle(), visit.state
    draft, rosters, has_facts = _recorded(visit)
    report_form.read(
        report_form.merge_with_current(visit.form, report_form.as_form(draft, state, rosters)), draft, state, rosters
    )
    own = [army.id for army in rosters]
    remark = "" if battle.ruling else REMARKS.get(battle.agreement or "", "")
    if len(visit.campaign.sheets(battle.ref)) > 1:  # It is one of a season that was imported together.
        return Plan(actions.Amend(battle.entry, draft.action(state).source), is_previewed=True, remark=remark)
    if has_facts or any(line.unit.army_id in own for line in battle.units):
        return Plan(draft.action(state), is_previewed=True, amends=battle.entry, remark=remark)
    return Plan(draft.half(visit.campaign, battle, own), is_previewed=True, remark=remark)


def _to_the_battle(visit: Visit, entry: Entry) -> str:
    """A live one's table, or else the first page, which lists what the battle has left to do."""
    refs = (entry.ref, *entry.targets)
    opened = [battle for battle in visit.state.battles if battle.status == "open" and battle.ref in refs]
    return address("battle", opened[0].id, "live") if opened else "/"


def _field(visit: Visit, problem: Problem) -> str:
    return report_form.field_at_fault(visit.form, visit.state, problem)


JOBS = {
    "/report": Job(show_new, plan_new, _to_the_battle, _field),
    "/battle/{battle}/report": Job(show_recorded, plan_recorded, _to_the_battle, _field),
}
