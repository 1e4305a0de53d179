"""Checks on all that an action would change, whatever kind it is."""

from collections.abc import Iterator

from warledger import Battle, actions, events
from warledger_web.rights.battles import others_share
from warledger_web.rights.cases import Case
from warledger_web.rights.differences import Difference, differences

OF_A_BATTLE = ("battle", "opening", "action", "closing")


def breaks_nothing(case: Case) -> Iterator[str]:
    """A conflict that stands keeps what was gained, as a purchase does when the Exp for it is undone."""
    receipt = case.preview.receipt
    for conflict in (*receipt.conflicts, *receipt.cleared):
        entry = case.campaign.entry(conflict.ref)
        units = (unit for unit in case.before.units if unit.id == conflict.unit_id)
        if not case.person.made(entry) or not all(case.is_own(unit.army_id) for unit in units):
            yield f"someone else's entry depends on it (#{conflict.ref}: {conflict.text})"
        elif conflict.stands and conflict in receipt.conflicts:
            yield f"it would leave #{conflict.ref} against the rules"


def keeps_warledgers_dice(case: Case) -> Iterator[str]:
    """Otherwise a player could type a better roll in place of one that they had asked for and seen."""
    receipt = case.preview.receipt
    refs = {*(receipt.targets if receipt.kind != "redo" else ()), *(conflict.ref for conflict in receipt.conflicts)}
    for entry in map(case.campaign.entry, refs):
        stated = case.campaign.entry(entry.amended_by or entry.ref).events[0]
        stated = stated.events[0] if isinstance(stated, events.EntryAmended) else stated
        if isinstance(stated, events.RollMade) and stated.auto and receipt.kind != "acceptance":
            yield f"Warledger rolled the dice in #{entry.ref}"


def keeps_others_figures(case: Case) -> Iterator[str]:
    before, after = case.before, case.preview.state
    # Nothing is earned or lost until a live battle ends, so until then its players can take back their own slips.
    in_play, finished = list[Difference[Battle]](), list[Difference[Battle]]()
    for battle in case.battles():
        is_own_table = all(one.status == "open" and case.person.plays_in(one) for one in battle.versions)
        (in_play if is_own_table else finished).append(battle)
    at_the_table = {line.unit.id for battle in in_play for one in battle.versions for line in one.units}
    for battle in finished:
        (old, new), name = battle, battle.versions[0].name
        if others_share(case.person, old) != others_share(case.person, new):
            yield f"it would change another army's part in {name}"
        elif old and old.agreement and _only_takes_back_agreement(old, new):
            yield f"{name} has been {old.agreement}, and this would take that back"
    for unit in differences(before.units, after.units):
        if not all(case.is_own(one.army_id) or one.id in at_the_table for one in unit.versions):
            yield f"it would change {unit.versions[0].name}, which is not yours"
    for army in differences(before.armies, after.armies):
        if not all(map(case.person.owns, army.versions)):
            yield f"it would change {army.versions[0].name}, which is not yours"
    yield from keeps_season_results(case)


def _only_takes_back_agreement(old: Battle, new: Battle | None) -> bool:
    """Any amendment makes a confirmation lapse, even one that moves nothing, and that may take it out of the table."""
    if new is None:
        return True
    is_reworded = (old.name, old.note) != (new.name, new.note) and old.units == new.units
    return not new.agreement and (is_reworded or (new.on_hold and old.units == new.units))


def keeps_others_figures_but_for_a_half(case: Case) -> Iterator[str]:
    """A missing half is owed, whatever the rules then make of later battles. It may turn the score, and so the result."""
    battle = case.before.battle(case.action.ref) if isinstance(case.action, actions.Amend) and case.action.add else None
    if battle is None or any(case.is_own(line.unit.army_id) for line in battle.units):
        yield from keeps_others_figures(case)
        return
    after = case.preview.state.battle(battle.id)
    theirs = [
        [
            (line.unit.id, line.wounds, line.tallies, line.lost)
            for line in one.units
            if not case.is_own(line.unit.army_id)
        ]
        for one in (battle, after)
    ]
    is_turned = battle.sides[0].score is None and battle.winners != after.winners
    if theirs[0] != theirs[1] or battle.stakes != after.stakes or is_turned:
        yield f"it would change another army's part in {battle.name}"
    yield from keeps_season_results(case)


def keeps_what_was_played(case: Case) -> Iterator[str]:
    """A correction that nobody would be asked to confirm: of a ruled or a live battle, or of what a battle was won with."""
    for entry in case.targets():
        original = case.campaign.entry(entry.targets[0]) if entry.kind == "amendment" and entry.targets else entry
        named = {getattr(event, "battle", None) for event in original.events} if original.kind in OF_A_BATTLE else set()
        for battle in (battle for battle in case.before.battles if battle.id in named):
            if battle.ruling:
                yield f"an organiser has ruled on {battle.name}"
            elif battle.live and battle.status != "open" and not (battle.on_hold and not battle.agreement):
                yield f"{battle.name} is over, and this would change how it went"
        if not named and case.preview.receipt.battles:
            yield f"it would change what was fielded at {case.preview.receipt.battles[0]}"


def keeps_season_results(case: Case) -> Iterator[str]:
    before, after = case.before, case.preview.state
    if (before.seasons, before.awards) != (after.seasons, after.awards):
        yield "it would change how a season came out"
