"""A campaign laid out for a terminal: rosters, sheets, trails, logs and battles."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from warledger import (
    Army,
    Battle,
    Campaign,
    Entry,
    Fielded,
    Finding,
    Item,
    Model,
    Muster,
    Offer,
    State,
    Step,
    Task,
    Unit,
    views,
)
from warledger import events as ev
from warledger_tui import game_words, tables
from warledger_tui.tables import heading, stack, table, text

if TYPE_CHECKING:
    from rich.console import RenderableType

    from warledger.reports import Rule

MOST_EVENTS = 500


def _stat_heads(state: State) -> list[str]:
    return [f">{stat}" for stat in state.rules.stat_names()]


def _stats(state: State, model: Model) -> list[str]:
    return [tables.stat_cell(model, stat) for stat in state.rules.stat_names()]


def roster(state: State, units: Sequence[Unit], *, with_armies: bool = True) -> RenderableType:
    if not units:
        return "No units yet. `warledger starter army` prints a file for `warledger enlist`."
    rows: list[Sequence[object]] = []
    has_exp, has_traits = views.has_exp(state), any(map(views.unit_holdings, units))
    for index, unit in enumerate(units):
        if index == 0 or unit.army_id != units[index - 1].army_id:
            rows.append([tables.heading(unit.army)])
        standing, name = (
            views.unfit(unit) or unit.standing,
            text(views.unit_name(state, unit), "dim" if unit.gone else ""),
        )
        exp, held = [unit.exp] if has_exp else [], [views.unit_holdings(unit)] if has_traits else []
        rows.append([name, *_stats(state, unit.models[0]), *exp, standing, unit.cost, *held])
        rows += [
            [text(f" {views.unit_name(state, unit, model)}", "dim"), *_stats(state, model)] for model in unit.models[1:]
        ]
    heads = ("Unit", *(f"{head} " for head in _stat_heads(state)), *([">Exp"] if has_exp else []), "Standing", ">Cost")
    armies = [
        army for army in state.armies if views.army_holdings(army) and any(unit.army_id == army.id for unit in units)
    ]
    footnotes = [f"{army.name}: {views.army_holdings(army)}" for army in armies] if with_armies else []
    shown = {unit.army_id for unit in units if with_armies}
    footnotes += [f"{army.name}: {army.note}" for army in state.armies if army.note and army.id in shown]
    return stack(
        table((*heads, *([""] if has_traits else [])), rows, tight=True), *([""] if footnotes else []), *footnotes
    )


def army(state: State, found: Army) -> RenderableType:
    about = " · ".join(filter(None, (found.player, found.faction)))
    figures = [(row.title, row.value) for row in views.army_rows(found)]
    units = [unit for unit in state.roster(found.id) if not unit.gone]
    parts = [text(found.name, "bold"), *filter(None, [about]), "", *([table(("", ""), figures), ""] if figures else [])]
    return stack(*parts, roster(state, units, with_armies=False))


def sheet(state: State, unit: Unit) -> RenderableType:
    heads = ("", *(f"{head} " for head in _stat_heads(state)))
    stats = table(heads, ((views.model_name(model), *_stats(state, model)) for model in unit.models))
    facts = table(("", ""), ((fact.label, fact.text) for fact in views.facts(state, unit)))
    glossary = ", ".join(f"{short} {long}" for short, long in views.glossary(state.rules).items())
    key = text(f"* changed since enlisting. {glossary}".rstrip(". ") + ".", "dim")
    return stack(
        text(unit.name, "bold"), views.unit_summary(unit, with_exp=views.has_exp(state)), "", stats, "", facts, "", key
    )


def trails(
    state: State, unit: Unit, by_model: Mapping[Model, Mapping[str, Sequence[Step]]], *, in_full: bool
) -> RenderableType:
    """A figure of the whole unit is shown only under the first kind of model. The steps include those that once counted."""
    parts: list[RenderableType] = []
    for index, (model, asked_for) in enumerate(by_model.items()):
        on_its_sheet = {row.figure: row for row in views.figure_rows(state, unit, model)}
        for asked, steps in asked_for.items():
            figure = views.figure_called(state.rules, asked, model)
            row = on_its_sheet.get(figure)
            of_model = row.of_model if row else figure in ("weapons", "shield", "models")
            is_of_no_use = len(asked_for) > 1 and row is None
            if (index and not of_model) or is_of_no_use:
                continue
            who = f"{unit.name}, {model.name}" if of_model and len(unit.models) > 1 else unit.name
            value = row.value if row else views.figure_text([step for step in steps if step.counts][-1].value)
            parts += _headed(f"{who} · {figure} {value}", steps, in_full=in_full)
    return stack(*parts[1:])


def army_trails(found: Army, asked_for: Mapping[str, Sequence[Step]], *, in_full: bool) -> RenderableType:
    values, parts = {figure.casefold(): value for figure, value in found.figures().items()}, []
    for figure, steps in asked_for.items():
        parts += _headed(
            f"{found.name} · {figure} {views.figure_text(values.get(figure.casefold(), _last_value(steps)))}",
            steps,
            in_full=in_full,
        )
    return stack(*parts[1:]) if parts else f"{found.name} has no figure of its own under these rules."


def _last_value(steps: Sequence[Step]) -> int | str | None:
    return next((step.value for step in reversed(steps) if step.counts), None)


def _headed(heading: str, steps: Sequence[Step], *, in_full: bool) -> list[RenderableType]:
    return ["", text(heading, "bold"), stack(_evidence(steps) if in_full else _trail(steps), indent=2)]


def _trail(steps: Sequence[Step]) -> RenderableType:
    rows = views.trail_rows([step for step in steps if step.counts])
    cells = ((f"#{row.step.ref}", row.text, row.change, row.value, text(row.step.rule, "dim")) for row in rows)
    counting, struck = table(("", "", ">", ">", ""), cells), len(steps) - len(rows)
    more = f"{struck} more {'step' if struck == 1 else 'steps'} once counted, which --all shows."
    return stack(counting, text(more, "dim")) if struck else counting


def _evidence(steps: Sequence[Step]) -> RenderableType:
    """A step that no longer counts says so in words too, since a pipe shows no strike."""
    cells: list[Sequence[object]] = []
    for row in views.trail_rows(steps):
        style, value = ("", row.value) if row.step.counts else ("strike", f"({row.value})")
        cells.append(
            (f"#{row.step.ref}", text(row.text, style), text(row.change, style), value, text(row.step.rule, "dim"))
        )
        cells.append(("", text(f"  {row.evidence}", "dim")))
        if row.correction:
            cells.append(("", text(f"  No longer counts. {row.correction}", "yellow")))
    return table(("", "", ">", ">", ""), cells)


def audit(findings: Sequence[Finding]) -> RenderableType:
    def row(finding: Finding) -> Sequence[object]:
        words = text(finding.text) + text(f" ({finding.note})" if finding.note else "", "italic")
        return f"#{finding.ref}", finding.kind.capitalize(), words, finding.recorded, finding.by

    return (
        table((">Ref", "Kind", "What", ">Recorded", "By"), map(row, findings)) if findings else "Nothing to question."
    )


def offers(found: Sequence[Offer]) -> RenderableType:
    is_all_exp = all(offer.kind != "offer" for offer in found)

    def row(offer: Offer) -> Sequence[object]:
        why_not = f"No: {offer.refusal} ({offer.rule})" if offer.refusal else ""
        price = views.figure_text(offer.price) if is_all_exp else views.offer_price(offer)
        return offer.name, price, offer.result, text(why_not, "dim")

    return (
        table(("Purchase", ">Exp" if is_all_exp else ">Price", "Result", ""), map(row, found))
        if found
        else "These rules have nothing for it to buy."
    )


def todo(tasks: Sequence[Task], flags: str = "") -> str:
    """Each command has a line to itself, so that it can be pasted. `flags` go on the end of each."""
    lines = []
    for task in tasks:
        lines.append(f"#{task.ref} {task.kind.capitalize()}: {task.text}")
        lines += [f"    {command} {flags}".rstrip() for command in task.commands]
        if task.conflict and task.conflict.kind not in ("twin", "repeat"):
            lines.append(f"    Or {task.conflict.fix}.")
        elif task.kind == "doubt":
            lines.append(f"    Or, {task.ways_out[-1]}.")
    return "\n".join(lines) or "Nothing to do."


def muster(mustered: Muster) -> RenderableType:
    budget = "" if mustered.budget is None else f" of a budget of {mustered.budget}"
    rows = ((unit.name, ", ".join(filter(None, (unit.standing, *unit.traits))), unit.cost) for unit in mustered.units)
    total = text(f"{mustered.cost} points{budget}", "bold")
    changes = (text(f"{change}.", "yellow") for change in mustered.changes)
    return stack(table((mustered.army, "", ">Cost"), rows), total, *filter(None, [mustered.pool]), *changes)


def stated_events(found: Entry) -> Sequence[ev.Event]:
    """For an amendment, the events that it puts in the original's place."""
    first = found.events[0]
    return first.events if isinstance(first, ev.EntryAmended) else found.events


def log(campaign: Campaign, entries: Sequence[Entry], *, events: bool) -> RenderableType:
    def rows() -> Iterator[Sequence[object]]:
        for found in entries:
            line = text("") + text(found.summary, "strike" if found.undone else "")
            if marks := views.entry_marks(found):
                line += text(f" [{marks}]", "dim")
            if found.note:
                line += text(f" ({found.note})", "italic")
            yield f"#{found.ref}", found.recorded.date(), found.by, line
            for event in stated_events(found) if events else ():
                yield "", "", "", f"  {campaign.describe(event)}"

    return table((">Ref", ">Recorded", "By", "Entry"), rows()) if entries else "No entry matches."


def entry(campaign: Campaign, found: Entry) -> RenderableType:
    """One entry in full, with its notes, and for a battle its lists."""
    state, events = campaign.state(), stated_events(found)
    by = f"by {found.by}" if found.by else ""
    facts = ", ".join(filter(None, (f"Recorded {found.recorded:%Y-%m-%d %H:%M %Z}", by, views.entry_marks(found))))
    notes = filter(None, [found.note, *(note.text for note in state.notes if note.entry == found.id)])
    described = stack(*map(campaign.describe, events[:MOST_EVENTS]), indent=2)
    lists = [
        battle(campaign, state, fought) for fought in state.battles if fought.id == getattr(events[0], "battle", None)
    ]
    return stack(text(found.summary, "bold"), facts, *notes, "", described, "", *lists)


def catalogue(items: Sequence[Item]) -> RenderableType:
    def details(item: Item) -> str:
        stats = " ".join(f"{stat} {views.figure_text(value)}" for stat, value in item.stats.items())
        sizes = ", ".join(f"{one.points} for {one.least} to {one.most}" for one in item.squad_costs)
        squad = f"{item.squad}: {sizes or 'no plain price'}" if item.squad else ""
        return ", ".join(
            filter(None, (stats, squad, item.faction, *item.weapons, *item.tags, views.item_details(item)))
        )

    rows = [(item.name, item.kind, "–" if item.unpriced else item.cost, details(item)) for item in items]
    return table(("Name", "Kind", ">Cost", ""), rows) if rows else "The catalogue is empty."


def _with_agreement(found: Battle) -> str:
    return ", ".join(filter(None, (found.result, views.agreement(found))))


def battles(found: Sequence[Battle]) -> RenderableType:
    rows = [(f"#{battle.ref}", battle.date, battle.name, battle.points, _with_agreement(battle)) for battle in found]
    return table((">Ref", ">Date", "Battle", ">Points", "Result"), rows) if rows else "No battles yet."


def battle(campaign: Campaign, state: State, found: Battle) -> RenderableType:
    """Its tallies, its lists as they are now known, and what they were played with where that differs."""
    facts = (f"#{found.ref}", str(found.date), f"{found.points} points" if found.points else "", found.board)
    notes = filter(None, (found.note, *(note.text for note in state.notes if note.battle == found.id)))
    parts: list[RenderableType] = [
        text(" · ".join([found.name, *filter(None, facts)]), "bold"),
        _with_agreement(found),
        *([f"At stake: {', '.join(found.stakes)}"] if found.stakes else []),
        *_tallies_of_the_sides(found),
        *notes,
    ]
    if differences := views.as_played(campaign, found):
        rows = [
            (one.subject, one.model or "", one.figure, views.figure_text(one.before), views.figure_text(one.after))
            for one in differences
        ]
        parts += ["", text("It was played with other figures than are now known:", "bold yellow")]
        parts.append(table(("Unit", "", "Figure", "As played", "As now known"), rows))
    if found.units:
        parts += ["", _tallies(state, found), "", _lists(state, found)]
    return stack(*parts)


def _tallies_of_the_sides(found: Battle) -> list[str]:
    names = {army.id: army.name for side in found.sides for army in side.armies}
    return [
        f"{names.get(key, key)}: {views.tallies_text(counts)}"
        for side in found.sides
        for key, counts in side.tallies.items()
    ]


def _tallies(state: State, found: Battle) -> RenderableType:
    has, columns = views.report_has(state.rules), dict[str, Callable[[Fielded], object]]()
    if "wounds" in has:
        columns[tables.figures_header("Wounds")] = lambda line: line.wounds
    counted = [one for line in found.units for one in line.tallies]
    for name in dict.fromkeys(one for one in (*views.tallies(state.rules, "unit"), *counted) if one in counted):
        columns[f">{views.capitalised(name)}"] = partial(_tally_of, name)
    if views.has_exp(state):
        columns[">Exp"] = lambda line: line.exp
    if "losses" in has:
        columns[game_words.current().term("Lost")] = views.losses
    rows = [
        (line.unit.name, line.unit.army, line.unit.cost, *(cell(line) for cell in columns.values()))
        for line in found.units
    ]
    return table(("Unit", "Army", ">Cost", *columns), rows)


def _tally_of(name: str, line: Fielded) -> int:
    return line.tallies.get(name, 0)


def _lists(state: State, found: Battle) -> RenderableType:
    has_losses = "losses" in views.report_has(state.rules)
    rows: list[Sequence[object]] = []
    for line in found.units:
        unit = line.unit
        for model in unit.models:
            name = unit.name if model.name == unit.name else f"{unit.name}: {views.model_name(model)}"
            its_own = (
                [*(f"picked up {weapon}" for weapon in line.picked_up), *unit.traits] if model is unit.models[0] else []
            )
            health = views.health(line.health.get(model.name, ())) if has_losses else ""
            rows.append((name, *_stats(state, model), ", ".join(filter(None, (views.gear(model), *its_own))), health))
    heads = (
        "As fielded",
        *(f"{head} " for head in _stat_heads(state)),
        "Carries",
        "Wounds left" if found.live and has_losses else "",
    )
    return table(heads, rows, tight=True)


def rule(one: Rule) -> RenderableType:
    lines = [text(one.text), *(text(f"Reading: {reading}", "italic dim") for reading in one.readings)]
    return stack(text(one.id, "bold"), stack(*lines, indent=2))


def rulebook(rules: Sequence[Rule]) -> RenderableType:
    parts: list[RenderableType] = []
    for section, members in groupby(rules, lambda one: one.section):
        parts.append(heading(section))
        parts += [*map(rule, members), ""]
    return stack(*parts, text("A reading is how Warledger settles a point that the house rules leave open.", "dim"))
