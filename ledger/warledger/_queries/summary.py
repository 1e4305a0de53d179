"""Entries and events in words, under the names that things have now."""

from collections.abc import Callable, Sequence

import msgspec

from warledger import events as ev
from warledger._engine.projection import Projection
from warledger._file.lines import Record
from warledger._history.ids import battle_name
from warledger._history.order import CLOSES_BATTLE, IN_BATTLE
from warledger._values.history import Entry
from warledger._values.state import result_text
from warledger_rules.settings import leaves
from warledger_rules.values import counted, listed

KINDS: dict[type, str] = {
    ev.CampaignBegun: "campaign",
    ev.CampaignRenamed: "rename",
    ev.RulesAdopted: "rules",
    ev.RulesChanged: "rules",
    ev.ItemsCatalogued: "catalogue",
    **dict.fromkeys((ev.PlayerJoined, ev.ArmyRaised, ev.UnitEnlisted), "enlistment"),
    **dict.fromkeys((ev.PlayerRenamed, ev.ArmyRenamed, ev.UnitRenamed, ev.ModelRenamed, ev.BattleRenamed), "rename"),
    ev.ArmyHandedOver: "handover",
    ev.UnitEquipped: "refit",
    ev.UnitRetired: "retirement",
    ev.BattleBegun: "battle",
    **dict.fromkeys((ev.UnitFielded, *IN_BATTLE), "action"),
    **dict.fromkeys(CLOSES_BATTLE, "closing"),
    ev.ExpSpent: "purchase",
    ev.RankChosen: "choice",
    ev.SurvivorPromoted: "promotion",
    ev.RulingMade: "ruling",
    ev.NoteAdded: "note",
    ev.ConflictAccepted: "acceptance",
    ev.EntryUndone: "undo",
    ev.EntryRedone: "redo",
    ev.EntryAmended: "amendment",
}
ENTRY_KINDS = (*dict.fromkeys(KINDS.values()), "opening")


def kind_of(events: Sequence[ev.Event]) -> str:
    first = events[0]
    if isinstance(first, ev.PlayerJoined) and isinstance(events[min(1, len(events) - 1)], ev.ArmyHandedOver):
        return "handover"
    return "opening" if isinstance(first, ev.BattleBegun) and first.live else KINDS[type(first)]


def entry(projection: Projection, ref: int) -> Entry:
    record, order = projection.records[ref - 1], projection.order
    first, undone = record.events[0], order.corrections.undone
    targets = first.entries if isinstance(first, ev.EntryUndone | ev.EntryRedone) else ()
    targets = (first.entry,) if isinstance(first, ev.EntryAmended | ev.ConflictAccepted) else targets
    amendment = order.corrections.amended.get(record.id)
    reversed_since = isinstance(first, ev.EntryUndone) and not any(target in undone for target in targets)
    reversed_since |= isinstance(first, ev.EntryRedone) and all(target in undone for target in targets)
    return Entry(
        ref=ref,
        id=record.id,
        kind=kind_of(record.events),
        summary=summary(projection, record),
        recorded=record.recorded,
        by=record.by,
        note=record.note,
        undone=record.id in undone or reversed_since,
        undone_by=order.refs.get(undone.get(record.id, "")),
        amended_by=order.refs[amendment.id] if amendment else None,
        targets=tuple(order.refs[target] for target in targets if target in order.refs),
        events=record.events,
    )


def summary(projection: Projection, record: Record) -> str:
    text = _summary(projection, record.events)
    return f"{text}, dated {record.date}" if record.date else text


def _summary(projection: Projection, events: Sequence[ev.Event], *, nested: bool = False) -> str:
    first, kind, name = events[0], kind_of(events), projection.name
    if kind == "campaign" and isinstance(rules := events[-1], ev.RulesAdopted):
        return f"{describe(projection, first)}, under the {rules.rules.name} rules"
    if kind == "enlistment":
        units = [event for event in events if isinstance(event, ev.UnitEnlisted)]
        raised = [name(event.army) for event in events if isinstance(event, ev.ArmyRaised)]
        who = listed((name(unit.unit) for unit in units), "and") if 0 < len(units) < 3 else counted(len(units), "unit")
        armies = listed(dict.fromkeys(name(unit.army) for unit in units), "and")
        if raised:
            return f"{listed(raised, 'and')} raised" + f", with {who}" * bool(units)
        return f"{who} enlisted in {armies}"
    if isinstance(first, ev.BattleBegun) and not first.live:
        if (count := sum(type(event) is ev.BattleBegun for event in events)) > 1:
            return f"{count} battles reported"
        won = next((event.winners for event in events if isinstance(event, ev.BattleWon)), None)
        return f"{_battle_name(projection, first)}: {_result(name, first.sides, won)}"
    if kind == "closing":
        return describe(projection, next((e for e in events if isinstance(e, ev.BattleWon | ev.BattleDrawn)), first))
    if isinstance(first, ev.RankChosen):
        return f"{name(first.unit)} chose {listed((e.pick for e in events if isinstance(e, ev.RankChosen)), 'and')}"
    if isinstance(first, ev.AttackResolved):
        saved, failed = (sum(type(event) is kind for event in events) for kind in (ev.WoundSaved, ev.WoundDealt))
        return f"{describe(projection, first)}: {counted(saved + failed, 'wound')}, {saved} saved"
    if isinstance(first, ev.EntryAmended) and not nested:
        return f"{describe(projection, first)} to: {_summary(projection, first.events, nested=True)}"
    targets = first.entries if isinstance(first, ev.EntryUndone | ev.EntryRedone) and not nested else ()
    if len(targets) == 1 and (target := projection.order.records.get(targets[0])):
        return f"{describe(projection, first)}: {_summary(projection, target.events, nested=True)}"
    return describe(projection, events[1] if kind == "handover" and type(first) is ev.PlayerJoined else first)


def _battle_name(projection: Projection, event: ev.BattleBegun) -> str:
    return projection.name(event.battle) if event.battle in projection.world.battles.now else battle_name(event)


def _team(name: Callable[[str], str], team: ev.Team) -> str:
    return " & ".join([*map(name, team.armies), *team.guests])


def _result(name: Callable[[str], str], sides: Sequence[ev.Team], won: ev.Team | None) -> str:
    winners = {*won.armies, *won.guests} if won else set()
    others = [_team(name, team) for team in sides if not winners.intersection((*team.armies, *team.guests))]
    return result_text([_team(name, won)] if won else [], others)


def _refs(projection: Projection, *entries: str) -> str:
    return listed((f"#{projection.order.refs.get(entry, '?')}" for entry in entries), "and")


def _save(save: ev.Save | None) -> str:
    if save is None:
        return ""
    dice = "no save" if save.need is None else f"rolled {save.roll} for {save.need}+"
    return f" ({save.weapon}, lap {save.lap}, {dice})"


def _victim(name: Callable[[str | None], str], unit: str, model: str | None, number: int | None) -> str:
    if model is None or name(model) == name(unit):
        return name(unit)
    return f"{name(model)}{f' {number}' if number else ''} of {name(unit)}"


def describe(projection: Projection, event: ev.Event) -> str:
    name = projection.name
    match event:
        case ev.CampaignBegun():
            return f"{event.name} begun"
        case ev.CampaignRenamed():
            return f"The campaign renamed {event.name}"
        case ev.RulesAdopted():
            return f"The {event.rules.name} rules adopted"
        case ev.RulesChanged():
            values = [f"{key} = {msgspec.json.encode(value).decode()}" for key, value in leaves(event.changes)]
            what = ", ".join(values) if len(values) < 4 else counted(len(values), "setting")
            return f"Rules changed{' from the start' * event.from_start}: {what}"
        case ev.ItemsCatalogued():
            return f"Catalogue: {counted(len(event.items), 'item')} imported"
        case ev.PlayerJoined():
            return f"{event.name} joined"
        case ev.PlayerRenamed() | ev.ArmyRenamed() | ev.UnitRenamed() | ev.ModelRenamed() | ev.BattleRenamed():
            thing = getattr(event, event.__struct_fields__[-2])
            return f"{projection.first_name(thing)} renamed {event.name}"
        case ev.ArmyRaised():
            return f"{event.name} raised" + (f" by {name(event.player)}" if event.player else "")
        case ev.ArmyHandedOver():
            return f"{name(event.army)} handed over to {name(event.player)}"
        case ev.UnitEnlisted():
            return f"{event.name} enlisted in {name(event.army)}" + ", with an opening balance" * bool(event.opening)
        case ev.UnitEquipped():
            moves = [f"+{item.name}" for item in event.added] + [f"−{item.name}" for item in event.removed]
            moves += [] if event.shield is None else [f"shield {event.shield}"]
            return f"{name(event.unit)} re-equipped: {', '.join(moves)}"
        case ev.UnitRetired():
            return f"{name(event.unit)} retired"
        case ev.BattleBegun():
            sides = " v ".join(_team(name, team) for team in event.sides)
            return f"{_battle_name(projection, event)} {'opened' if event.live else 'begun'} on {event.date}: {sides}"
        case ev.UnitFielded():
            return f"{name(event.unit)} fielded"
        case ev.WoundDealt():
            wounds = counted(event.count, "wound")
            victim = _victim(name, event.target, event.model, event.number) if event.target else ""
            text = (
                f"{name(event.unit)} dealt {wounds}{f' to {victim}' * bool(victim)}"
                if event.unit
                else f"{victim} took {wounds}"
            )
            return f"{text}{', ignored' * event.ignored}{_save(event.save)}"
        case ev.WoundSaved():
            return f"{_victim(name, event.target, event.model, event.number)} saved{_save(event.save)}"
        case ev.ModelRemoved() | ev.ModelLost():
            return f"{name(event.unit)} lost {event.count} × {name(event.model)}"
        case ev.WeaponPickedUp():
            return f"{name(event.unit)} picked up {event.weapon}"
        case ev.AttackResolved():
            return f"{event.kind.capitalize()}{f' by {name(event.unit)}' if event.unit else ''} at {name(event.target)}"
        case ev.UnitDied():
            return f"{name(event.unit)} died"
        case ev.BattleWon():
            return f"{name(event.battle)} won by {_team(name, event.winners)}"
        case ev.BattleDrawn():
            return f"{name(event.battle)} drawn"
        case ev.ExpSpent():
            return f"{name(event.unit)} bought {f'+1 {event.bought}' if isinstance(event.bought, str) else event.bought.name}"
        case ev.RankChosen():
            return f"{name(event.unit)} chose {event.pick} as {event.rank}"
        case ev.SurvivorPromoted():
            return f"{name(event.unit)} goes on as the lone survivor of {name(event.troop)}"
        case ev.RulingMade():
            figure = "Exp" if event.figure == "exp" else event.figure
            return f"Ruling: {name(event.unit)} {figure} {event.change:+} ({event.reason})"
        case ev.NoteAdded():
            about = (
                name(thing) if (thing := event.unit or event.battle) else event.entry and _refs(projection, event.entry)
            )
            return f"Note{f' on {about}' if about else ''}: {event.text}"
        case ev.ConflictAccepted(rule="history.lost"):
            return f"Accepted that entries are lost: {event.reason}"
        case ev.ConflictAccepted(kind="distinct") | ev.ConflictAccepted(rule="history.repeat"):
            return f"Accepted {_refs(projection, event.entry)} as distinct from the other copy's: {event.reason}"
        case ev.ConflictAccepted():
            return f"Accepted {_refs(projection, event.entry)} despite {event.rule}: {event.reason}"
        case ev.EntryUndone() | ev.EntryRedone():
            return f"{'Undid' if isinstance(event, ev.EntryUndone) else 'Redid'} {_refs(projection, *event.entries)}"
        case ev.EntryAmended():
            return f"Amended {_refs(projection, event.entry)}"
