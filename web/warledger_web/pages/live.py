"""A live battle: pick who is striking, and tap whom they wound."""

from starlette.responses import Response

from warledger import Battle, Entry, InputError, actions, views
from warledger_web.addresses import address, address_of
from warledger_web.recording import Job, Plan
from warledger_web.visit import Visit, redirect

LATEST = 6
GUEST = "guest"


def _side(visit: Visit, battle: Battle) -> int:
    """The one whose blows this phone is logging: its own, unless it has switched."""
    chosen, person = visit.query.count("side"), visit.person
    if chosen is not None and chosen < len(battle.sides):
        return chosen
    own = (index for index, side in enumerate(battle.sides) if person and any(map(person.owns, side.armies)))
    return next(own, 0)


def show(visit: Visit) -> Response:
    battle, person = visit.battle(), visit.person
    if battle.status != "open":
        if visit.faults:
            raise InputError(f"{battle.name} is over, so nothing was recorded")
        return redirect(address("battle", battle.id, did=visit.query["did"]))
    side = _side(visit, battle)
    return visit.page(
        "live",
        battle.name,
        battle=battle,
        side=side,
        ours=[line for line in battle.units if line.side == side],
        theirs=[line for line in battle.units if line.side != side],
        has_guests=any(one.guests for index, one in enumerate(battle.sides) if index != side),
        striker=visit.form["by"] or visit.query["by"],
        may_log=person is not None and (person.is_organiser or person.plays_in(battle)),
        latest=views.latest_in(visit.campaign, battle, LATEST)[::-1],
        guest=GUEST,
        report_has=views.report_has(visit.state.rules),
        has_a_score="score" in views.features_in_use(visit.state.rules),
        tallies={owner: views.tallies(visit.state.rules, owner) for owner in ("unit", "army")},
        closing=address_of(actions.CloseBattle, battle=battle.id),
    )


def plan(visit: Visit) -> Plan:
    """Nothing is previewed or expected, since the other phone is logging at the same time."""
    form, count = visit.form, visit.form.count("count") or 0
    if visit.battle().status != "open":
        raise InputError("the battle is over")
    if form["tally"]:
        holder, _, tally = form["tally"].partition(" ")
        return Plan(actions.Tally(holder, tally, count))
    if form["guest-score"]:
        return Plan(actions.Tally(form["guest-score"], "score", count))
    if form["lose"]:
        unit, _, model = form["lose"].partition(" ")
        return Plan(actions.Lose(unit, model, count))
    striker = form.needed("by", "first pick who is striking")
    target, _, model = form["wound"].partition(" ")
    attacker, victim = (None if unit == GUEST else unit for unit in (striker, target))
    return Plan(actions.Wound(attacker, victim, count, model or None, ignored=bool(form["ignored"])))


def _back_to_the_table(visit: Visit, _: Entry) -> str:
    return address("battle", visit.params["battle"], "live", side=visit.query["side"], by=visit.form["by"])


JOBS = {
    "/battle/{battle}/live": Job(
        show,
        plan,
        _back_to_the_table,
        lambda visit, _: visit.form["lose"] or visit.form["wound"] or visit.form["tally"],
    ),
}
