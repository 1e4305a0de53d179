"""Checks that an action is about a player's own army, and gives it nothing that no rule gives."""

from collections.abc import Iterator, Mapping

from warledger import Army, InputError, Unit, events
from warledger_web.rights.cases import Case, Check
from warledger_web.rights.differences import differences

# All that a unit can say of itself, if the catalogue is to give its every figure.
UNIT_KEYS, MODEL_KEYS = {"name", "kind", "model"}, {"name", "count", "profile"}
ACCEPTABLE = ("note", "conflict", "doubt", "dispute", "lookalike")  # What accepting an entry settles.


def own(field: str) -> Check:
    """The unit or the army that this field of the action names. Where a name could be either, both must be."""

    def check(case: Case) -> Iterator[str]:
        armies = case.armies_named(getattr(case.action, field) or "")
        if not armies or not all(map(case.is_own, armies)):
            yield "it is not about your own army"

    return check


def leaves_out(*fields: str) -> Check:
    """These fields of the action give figures that would otherwise come from the rules or the catalogue."""

    def check(case: Case) -> Iterator[str]:
        if any(getattr(case.action, field) is not None for field in fields):
            yield "it has a figure that you typed, which neither the rules nor the catalogue give"

    return check


def types_no_price(*fields: str) -> Check:
    """These fields name items, each of which may be followed by its points."""

    def check(case: Case) -> Iterator[str]:
        for given in (getattr(case.action, field) or () for field in fields):
            for item in [given] if isinstance(given, str) else given:
                if "=" in item:
                    yield f"the price in {item} is your own, and not the catalogue's"

    return check


def types_no_refund(case: Case) -> Iterator[str]:
    """Where the ledger cannot tell what an item cost, it pays back whatever is typed after its name."""
    for text in case.action.remove:
        if "=" in text and text.rpartition("=")[2].strip() != "0":
            yield f"the points that come back in {text} are your own figure"


def pays_from_a_counter(case: Case) -> Iterator[str]:
    """Giving up Exp would let an advance be earned again, and giving up battles to miss is a gain."""
    holders: list[Army | Unit] = [*case.before.armies, *case.before.units]
    if not any(case.action.counter in holder.counters for holder in holders):
        yield f"no rule calls for giving up {case.action.counter}"


def retires_a_unit(case: Case) -> Iterator[str]:
    if case.action.kind != "unit":
        yield "an army or a player that retires changes the pairings"


def renames_its_own(case: Case) -> Iterator[str]:
    if case.action.kind in ("unit", "army", "model"):
        yield from own("unit" if case.action.kind == "model" else "name")(case)
    else:
        yield "others use that name too"


def notes_its_own(case: Case) -> Iterator[str]:
    note = case.action
    if note.unit:
        yield from own("unit")(case)
    if note.battle and not case.person.plays_in(case.before.battle(note.battle)):
        yield "you did not play in that battle"
    if note.ref and not case.person.made(case.campaign.entry(note.ref)):
        yield "that entry is someone else's"
    if not (note.unit or note.battle or note.ref):
        yield "a note on the campaign is shown to everyone"


def moves_gear_within_an_army(case: Case) -> Iterator[str]:
    if not case.action.item or case.armies_named(case.action.holder) != case.armies_named(case.action.to):
        yield "it goes from one army to another"


def makes_a_plain_copy(case: Case) -> Iterator[str]:
    copies = (new for old, new in differences(case.before.units, case.preview.state.units) if new and not old)
    if any(copy.exp or copy.traits for copy in copies):
        yield "the copy would start with Exp or traits, which no rule gives it"
    if case.action.army and case.armies_named(case.action.army) != case.armies_named(case.action.unit):
        yield "the copy would be in another army"


def rolls_what_is_due(case: Case) -> Iterator[str]:
    """An amendment keeps the cause that the roll had."""
    roll = case.action
    waiting = (task for task in case.campaign.todo() if task.kind == "roll" and task.table == roll.table)
    is_due = any(
        roll.holder in (task.unit_id, task.unit) if task.unit_id else roll.holder in (task.army_id, task.army)
        for task in waiting
    )
    was_due = any(
        isinstance(old, events.RollMade) and old.cause and old.table == roll.table
        for entry in case.targets()
        for old in entry.events
    )
    if not (was_due if case.amends else is_due):
        yield "no rule calls for that roll"


def sees_to_a_reminder(case: Case) -> Iterator[str]:
    """Any other acceptance sets a rule aside."""
    ref = case.campaign.entry(case.action.ref).ref
    waiting = [task for task in case.campaign.todo() if task.ref == ref and task.kind in ACCEPTABLE]
    if not waiting or not all(task.kind == "note" and case.is_own(task.army_id or "") for task in waiting):
        yield "it would set a rule or a dispute aside"


def enlists_what_it_may(case: Case) -> Iterator[str]:
    """A first army is theirs to describe, until it has fought. After that, only the catalogue may give the figures."""
    units = [listed.unit for listed in case.preview.units]
    for unit in (unit for unit in units if not case.is_own(unit.army_id) and getattr(case.action, "player", None)):
        raise InputError(f"{unit.army} is not your army. If yours is a new one, give it another name")
    if _is_a_first_army(case):
        return
    if len(case.preview.state.armies) > len(case.before.armies):
        yield "it is not your first army"
    elif case.amends or case.action.update or not _is_from_the_catalogue(case.action.source):
        yield "it has figures that neither the rules nor the catalogue give"


def _is_a_first_army(case: Case) -> bool:
    original = case.campaign.entry(case.amends).events if case.amends else ()
    raised = {event.army for event in original if isinstance(event, events.ArmyRaised)}
    had = {army.id for army in case.before.armies if case.person.owns(army)}
    has = [army for army in case.preview.state.armies if case.person.owns(army)]
    # A battle that has been undone counts, since it could be redone afterwards.
    has_fought = any(
        case.campaign.refs(army=army, kind=kind) for army in had & raised for kind in ("battle", "opening")
    )
    return (
        had <= raised and len(has) == 1 and not has_fought and not any(map(case.person.plays_in, case.before.battles))
    )


def _is_from_the_catalogue(source: object) -> bool:
    units = source.get("unit", ()) if isinstance(source, Mapping) and source.keys() <= {"name", "unit"} else None
    return units is not None and all(
        unit.keys() <= UNIT_KEYS
        and unit.get("kind") != "personality"
        and bool(unit.get("model"))
        and all(
            "profile" in model and model.keys() <= MODEL_KEYS | {"stats"} and not model.get("stats")
            for model in unit["model"]
        )
        for unit in units
    )
