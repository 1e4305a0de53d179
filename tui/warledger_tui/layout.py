"""A campaign laid out for a terminal: rosters, sheets, trails, logs and battles."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import warledger
from warledger import Battle, Campaign, Entry, Item, Model, Muster, Offer, Standings, State, Step, Task, Unit
from warledger_tui import tables, words
from warledger_tui.tables import stack, table, text

if TYPE_CHECKING:
    from rich.console import RenderableType


def _stat_heads(state: State) -> list[str]:
    return [f">{stat}" for stat in state.rules.stat_names()]


def _stats(state: State, model: Model) -> list[str]:
    return [words.stat(model, stat) + " " * (not model.raised(stat)) for stat in state.rules.stat_names()]


def roster(state: State, units: Sequence[Unit]) -> RenderableType:
    if not units:
        return "No units yet. `warledger starter army` prints a file for `warledger enlist`."
    rows: list[Sequence[object]] = []
    for index, unit in enumerate(units):
        if index == 0 or unit.army_id != units[index - 1].army_id:
            rows.append([tables.heading(unit.army)])
        standing = unit.standing if unit.status == "active" else unit.status
        name = text(unit.name, "dim" if unit.gone else "")
        rows.append([name, *_stats(state, unit.models[0]), unit.exp, standing, unit.cost])
        rows += [[text(f" {model.name}", "dim"), *_stats(state, model)] for model in unit.models[1:]]
    return table(("Unit", *(f"{head} " for head in _stat_heads(state)), ">Exp", "Standing", ">Cost"), rows, tight=True)


def sheet(state: State, unit: Unit) -> RenderableType:
    stats = table(
        ("", *(f"{head} " for head in _stat_heads(state))),
        ((words.model_name(m), *_stats(state, m)) for m in unit.models),
    )
    facts = []
    for model in unit.models:
        others = [f"{stat} {value}" for stat, value in model.stats.items() if stat not in state.rules.stat_names()]
        facts.append(
            (model.name if len(unit.models) > 1 else "Carries", ", ".join(filter(None, [words.gear(model), *others])))
        )
    facts += [
        ("Abilities", ", ".join(unit.abilities)),
        ("Next rank", words.next_rank(unit)),
        ("To choose", ", ".join(choice.text for choice in unit.choices)),
        ("Career", f"battles {unit.battles}, wounds inflicted {unit.wounds}, models lost {unit.casualties}"),
        ("Note", unit.note),
        *(("Note", note.text) for note in state.notes if note.unit == unit.id),
    ]
    key = ", ".join(f"{short} {long}" for short, long in warledger.reports.glossary(state.rules).items())
    details = table(("", ""), (fact for fact in facts if fact[1]))
    return stack(
        text(unit.name, "bold"),
        words.about(unit),
        "",
        stats,
        "",
        details,
        "",
        text(f"* changed since enlisting. {key}.", "dim"),
    )


def trails(state: State, unit: Unit, by_model: Mapping[Model, Mapping[str, Sequence[Step]]]) -> RenderableType:
    parts: list[RenderableType] = []
    for index, (model, figures) in enumerate(by_model.items()):
        for asked, steps in figures.items():
            figure = state.rules.figure(asked, model.stats) or asked
            own = figure in model.stats or figure in ("equipment", "weapons", "shield")
            if index and not own:
                continue
            who = f"{unit.name}, {model.name}" if own and len(unit.models) > 1 else unit.name
            value = unit.figures(model).get(figure, steps[-1].value)
            rows = (
                (
                    f"#{step.ref}",
                    words.step_text(step),
                    words.step_change(step, first=not n),
                    words.shown(step.value),
                    text(step.rule, "dim"),
                )
                for n, step in enumerate(steps)
            )
            parts += [
                "",
                text(f"{who} · {figure} {words.shown(value)}", "bold"),
                stack(table(("", "", ">", ">", ""), rows), indent=2),
            ]
    return stack(*parts[1:])


def offers(found: Sequence[Offer]) -> RenderableType:
    rows = [
        (o.name, words.shown(o.price), o.result, text(o.refusal and f"No: {o.refusal} ({o.rule})", "dim"))
        for o in found
    ]
    return table(("Purchase", ">Exp", "Result", ""), rows) if rows else "These rules sell nothing for Exp."


def todo(tasks: Sequence[Task]) -> str:
    """Each command has a line to itself, so that it can be pasted."""
    lines = []
    for task in tasks:
        lines.append(f"#{task.ref} {task.kind.capitalize()}: {task.text}")
        lines += [f"    {command}" for command in task.commands]
        if task.conflict:
            lines.append(f"    Or {task.conflict.fix}.")
    return "\n".join(lines) or "Nothing to do."


def muster(mustered: Muster) -> RenderableType:
    budget = "" if mustered.budget is None else f" of a budget of {mustered.budget}"
    rows = ((unit.name, unit.standing, unit.cost) for unit in mustered.units)
    return stack(table((mustered.army, "", ">Cost"), rows), text(f"{mustered.cost} points{budget}", "bold"))


def log(campaign: Campaign, entries: Sequence[Entry], *, events: bool) -> RenderableType:
    def rows() -> Iterator[Sequence[object]]:
        for entry in entries:
            line = text(entry.summary, "strike" if entry.undone or entry.amended_by else "")
            extras = [f" [{marks}]"] if (marks := words.entry_marks(entry)) else []
            line = text("").join(
                [line, *(text(extra, "dim") for extra in extras), text(f" ({entry.note})" * bool(entry.note), "italic")]
            )
            yield f"#{entry.ref}", entry.recorded.date(), entry.by, line
            shown = getattr(entry.events[0], "events", entry.events) if events else ()
            yield from (("", "", "", f"  {campaign.describe(event)}") for event in shown)

    return table((">Ref", ">Recorded", "By", "Entry"), rows()) if entries else "No entry matches."


def entry(campaign: Campaign, found: Entry) -> RenderableType:
    """One entry in full, with its notes, and for a battle its lists."""
    state = campaign.state()
    facts = (
        f"Recorded {found.recorded:%Y-%m-%d %H:%M %Z}",
        f"by {found.by}" * bool(found.by),
        words.entry_marks(found),
    )
    notes = [found.note, *(note.text for note in state.notes if note.entry == found.id)]
    events = getattr(found.events[0], "events", found.events)
    lists = [battle(state, fought) for fought in state.battles if fought.id == getattr(events[0], "battle", None)]
    described = stack(*(campaign.describe(event) for event in events[:500]), indent=2)
    return stack(
        text(found.summary, "bold"), ", ".join(filter(None, facts)), *filter(None, notes), "", described, "", *lists
    )


def catalogue(items: Sequence[Item]) -> RenderableType:
    def details(item: Item) -> str:
        stats = " ".join(f"{stat} {words.shown(value)}" for stat, value in item.stats.items())
        return ", ".join(filter(None, (stats, item.faction, *item.weapons, *item.tags)))

    rows = [(item.name, item.kind, item.cost, details(item)) for item in items]
    return table(("Name", "Kind", ">Cost", ""), rows) if rows else "The catalogue is empty."


def battles(found: Sequence[Battle]) -> RenderableType:
    rows = [(f"#{battle.ref}", battle.date, battle.name, battle.points, battle.result) for battle in found]
    return table((">Ref", ">Date", "Battle", ">Points", "Result"), rows) if rows else "No battles yet."


def battle(state: State, found: Battle) -> RenderableType:
    facts = (f"#{found.ref}", str(found.date), f"{found.points} points" * bool(found.points), found.board)
    rows: list[Sequence[object]] = []
    for line in found.units:
        unit = line.unit
        rows.append((unit.name, unit.army, unit.cost, line.wounds, line.exp, words.losses(line)))
        for model in unit.models:
            health = words.health(line.health.get(model.name, ()))
            stats = " ".join(words.shown(model.stats.get(stat)) for stat in state.rules.stat_names())
            rows.append((text(f"  {words.model_name(model)}", "dim"), text(stats, "dim"), "", "", "", health))
        rows += [("", f"picked up {weapon}") for weapon in line.picked_up]
    notes = filter(None, (found.note, *(note.text for note in state.notes if note.battle == found.id)))
    header = ("Unit", f"Army, {' '.join(state.rules.stat_names())}", ">Cost", ">Wounds", ">Exp", "Lost")
    lists = [table(header, rows)] if rows else []
    return stack(text(" · ".join([found.name, *filter(None, facts)]), "bold"), found.result, *notes, *lists)


def standings(found: Standings) -> RenderableType:
    return tables.standings(found) if found.armies else "No armies yet."
