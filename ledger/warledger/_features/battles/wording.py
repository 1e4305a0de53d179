"""A battle's events in words."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from warledger import events as ev
from warledger._engine.event_types import Names
from warledger._history.battles import battle_name, battles_in
from warledger._values.state import Battle, is_named_for_its_sides, marked_result, result_text
from warledger_rules.values import counted


def _team(names: Names, team: ev.Team) -> str:
    return " & ".join([*map(names.name, team.armies), *team.guests])


def _is_unnamed(names: Names, event: ev.BattleBegun) -> bool:
    battle = names.world.battles.now.get(event.battle)
    return battle is not None and not event.name and is_named_for_its_sides(battle)


def begun(names: Names, event: ev.BattleBegun) -> str:
    sides = " v ".join(_team(names, team) for team in event.sides)
    verb = "opened" if event.live else "begun"
    title = f"{names.name(event.battle, battle_name(event))} {verb} on {event.date}"
    return title if _is_unnamed(names, event) else f"{title}: {sides}"


def report(names: Names, events: Sequence[ev.Event]) -> str:
    # A line that was not written by Warledger may have something else before the opening.
    start = next(index for index, event in enumerate(events) if isinstance(event, ev.BattleBegun))
    battles = battles_in(tuple(events[start:]))
    first = battles[0].begun
    if first.live:
        return begun(names, first)
    if len(battles) > 1:
        return f"{len(battles)} battles reported"
    # A result names the sides already.
    name = first.date if _is_unnamed(names, first) else names.name(first.battle, battle_name(first))
    return f"{name}: {result(names, first, events)}"


def result(names: Names, first: ev.BattleBegun, events: Sequence[ev.Event]) -> str:
    """Such as "Reds beat Blues"."""
    battle = names.world.battles.now.get(first.battle)
    if any(isinstance(event, ev.BattleEnded) for event in events):
        return (
            _by_score(names, battle)
            if battle and battle.status != "open"
            else " v ".join(_team(names, team) for team in first.sides)
        )
    winners = [event.winners for event in events if isinstance(event, ev.BattleWon)]
    winning = {member for team in winners for member in (*team.armies, *team.guests)}
    others = [team for team in first.sides if winning.isdisjoint((*team.armies, *team.guests))]
    beaten = [_team(names, team) for team in others]
    text = result_text([_team(names, team) for team in winners], beaten)
    if first.forfeit or first.friendly:
        return marked_result(text, beaten, is_forfeit=first.forfeit, has_winner=bool(winners))
    return text


def _by_score(names: Names, battle: Battle) -> str:
    """Its result as it now counts, with the names that its armies have now."""
    sides = tuple(
        replace(side, armies=tuple(replace(army, name=names.name(army.id)) for army in side.armies))
        for side in battle.sides
    )
    return Battle(**{**asdict(battle), "sides": sides}).result


def ended(names: Names, event: ev.Result) -> str:
    if isinstance(event, ev.BattleEnded):
        battle = names.world.battles.now.get(event.battle)
        return f"{names.name(event.battle)} ended" + (
            f": {_by_score(names, battle)}" if battle and battle.status != "open" else ""
        )
    if isinstance(event, ev.BattleWon):
        return f"{names.name(event.battle)} won by {_team(names, event.winners)}"
    return f"{names.name(event.battle)} drawn"


def closing(names: Names, events: Sequence[ev.Event]) -> str:
    """It lists the dead first, and the result last."""
    results = [ended(names, event) for event in events if isinstance(event, ev.Result)]
    return results[0] if results else "Losses recorded"


def models_lost(names: Names, event: ev.ModelLost | ev.ModelRemoved) -> str:
    return f"{names.name(event.unit)} lost {event.count} × {names.name(event.model)}"


def victim(names: Names, unit: str, model: str | None, number: int | None) -> str:
    if model is None or names.name(model) == names.name(unit):
        return names.name(unit)
    which = f"{names.name(model)} {number}" if number else names.name(model)
    return f"{which} of {names.name(unit)}"


def with_save(text: str, save: ev.Save | None) -> str:
    if save is None:
        return text
    dice = "no save" if save.need is None else f"rolled {save.roll} for {save.need}+"
    return f"{text} ({save.weapon}, lap {save.lap}, {dice})"


def wound_dealt(names: Names, event: ev.WoundDealt) -> str:
    wounds = counted(event.count, "wound")
    target = victim(names, event.target, event.model, event.number) if event.target else ""
    if not event.unit:
        text = f"{target} took {wounds}"
    elif target:
        text = f"{names.name(event.unit)} dealt {wounds} to {target}"
    else:
        text = f"{names.name(event.unit)} dealt {wounds}"
    return with_save(f"{text}, ignored" if event.ignored else text, event.save)
