"""Checks on reports and live battles. A report binds the opponent only because they can see it whole, and dispute it."""

import datetime as dt
from collections.abc import Iterator, Mapping

from warledger import Battle, InputError, actions, views
from warledger_web.people import Person
from warledger_web.rights.cases import Case
from warledger_web.rights.own_army import own

MOST_ENTRIES_LOOKED_AT = 2000


def plays_in_every_battle(case: Case) -> Iterator[str]:
    """Every battle that it makes or changes. A late report changes the lists of later ones, which is allowed for."""
    changed = case.battles()
    new = [one for one in changed if one.old is None]
    if not all(case.person.plays_in(battle) for one in new or changed for battle in one.versions):
        yield "none of your armies plays in that battle"


def played_in_it(case: Case) -> Iterator[str]:
    if not case.person.plays_in(case.before.battle(case.action.battle)):
        yield "you did not play in that battle"


def confirms_the_other_side(case: Case) -> Iterator[str]:
    battle = case.before.battle(case.action.battle)
    if not case.person.opponents_in(battle):
        yield "no player was against you, so it is for an organiser to confirm"
    reporter = views.account(case.campaign, battle).by
    own_side = (army.player for side in battle.sides if any(map(case.person.owns, side.armies)) for army in side.armies)
    if reporter in own_side and not case.person.is_called(reporter):
        yield f"{reporter} was on your side"


def deals_or_takes_the_wound(case: Case) -> Iterator[str]:
    units = [case.before.unit(name) for name in (case.action.attacker, case.action.target) if name]
    if not any(case.is_own(unit.army_id) for unit in units):
        yield "none of your units deals or takes it"


def tallies_for_its_own_or_a_guest(case: Case) -> Iterator[str]:
    yield from own("holder")(case) if case.armies_named(case.action.holder) else plays_in_every_battle(case)


def check_is_not_in_the_future(case: Case) -> None:
    """Whatever anyone records next would follow it. A day is allowed, for a phone whose clock is in another zone."""
    for old, new in case.battles():
        if new and (old is None or old.date != new.date) and new.date > dt.date.today() + dt.timedelta(days=1):
            raise InputError(f"the date {new.date} is in the future")


def _gains(case: Case) -> Mapping[str, Mapping[str, int]]:
    """By whom they are for. Those on a unit's own line are among them."""
    source = getattr(case.action, "source", None)
    if not isinstance(source, Mapping):
        return {}
    on_lines = {line["name"]: line["gains"] for line in source.get("unit", ()) if line.get("gains")}
    return {holder: gains for holder, gains in {**source.get("gains", {}), **on_lines}.items() if gains}


def takes_nothing_from_others(case: Case) -> Iterator[str]:
    """A report may give the other side its gains, but not its losses. An amendment is judged by what it changes."""
    for holder, amounts in _gains(case).items() if not case.amends else ():
        if min(amounts.values()) < 0 and not all(map(case.is_own, case.armies_named(holder))):
            yield "it takes something from another player's army"


def _reported(case: Case) -> Iterator[Battle]:
    """The finished battles whose result the action gives: not the later ones whose lists it changes."""
    targets = case.preview.receipt.targets
    for old, new in case.battles():
        is_its_own = (
            old is None
            or old.status == "open"
            or views.account(case.campaign, old).ref in targets
            or old.ref in targets
        )
        if new and new.status != "open" and is_its_own:
            yield new


def has_no_witness(case: Case) -> bool:
    """Whether it gives a result that no other player has had a hand in, or is there to dispute."""
    if not isinstance(case.action, actions.Battle | actions.CloseBattle | actions.Amend):
        return False
    return any(not case.person.opponents_in(battle) or _was_logged_alone(case, battle) for battle in _reported(case))


def _was_logged_alone(case: Case, battle: Battle) -> bool:
    logged = views.latest_in(case.campaign, battle, MOST_ENTRIES_LOOKED_AT) if battle.live else ()
    return battle.live and all(map(case.person.made, logged))


def claims_nothing_unseen(case: Case) -> Iterator[str]:
    """With no opponent, it waits for an organiser to confirm it. A friendly would not, and gains would count at once."""
    for battle in _reported(case):
        if not case.person.opponents_in(battle) and (battle.friendly or battle.stakes or _gains(case)):
            what = "is a friendly" if battle.friendly else "has stakes or gains"
            yield f"it {what}, and no other player was there to check it"


def others_share(person: Person, battle: Battle | None) -> dict[str, object]:
    """What a battle comes to for each army and unit in it that is not the player's."""
    if battle is None:
        return {}
    won = {army.id: side.won for side in battle.sides for army in side.armies if not person.owns(army)}
    lines: dict[str, object] = {
        line.unit.id: (line.wounds, line.lost, line.tallies) for line in battle.units if line.unit.army_id in won
    }
    if battle.on_hold and not battle.agreement and not lines:
        return {}  # It is in no table yet, and none of their units is in it.
    result = battle.date, battle.points, battle.status, battle.friendly, battle.forfeit
    tallies = {army: counts for side in battle.sides for army, counts in side.tallies.items()}
    return lines | {army: (result, has_won, tallies.get(army), battle.stakes) for army, has_won in won.items()}
