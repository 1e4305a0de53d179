"""A unit's story: its stat line with what has changed, its progress, and its career. An army has a card too."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from warledger import Army, Campaign, Model, RuleSet, State, Unit, views
from warledger_tui.app.widgets.changes import coloured
from warledger_tui.app.widgets.chart import captions, chart
from warledger_tui.tables import stack, text

MOVED = {1: "bold green", -1: "bold red", 0: "bold"}
OUTCOMES = {"won": "green", "lost": "red"}
BAR_WIDTH, CHART_WIDTH = 12, 28
LATEST_BATTLES = 12


def stat_line(rules: RuleSet, models: Sequence[Model], *, named: bool) -> list[Text]:
    """The stats' names, each model's values, and under any that has changed, what it was when enlisted."""

    def row(label: str, cells: Sequence[Text]) -> Text:
        padded = (Text.assemble(" " * (width - cell.cell_len), cell) for cell, width in zip(cells, widths, strict=True))
        return Text.assemble(*padded, text(f"  {label}" if label else "", "dim"), no_wrap=True, overflow="ellipsis")

    def width_of(stat: str) -> int:
        values = (views.figure_text(figures.get(stat)) for model in models for figures in (model.stats, model.enlisted))
        return max(2, *(text(value).cell_len for value in (stat, *values))) + 1

    stats = list(rules.stat_names())
    widths, lines = list(map(width_of, stats)), []
    lines.append(row("", [text(views.Verbatim(stat), "dim") for stat in stats]))
    for model in models:
        now = [
            text(views.figure_text(model.stats.get(one)), MOVED[views.stat_moved(rules, model, one)]) for one in stats
        ]
        lines.append(row(views.model_name(model) if named else "", now))
        if any(map(model.raised, stats)):
            was = [
                text(views.figure_text(model.enlisted.get(one)) if model.raised(one) else "", "dim") for one in stats
            ]
            lines.append(row("was", was))
    return lines if stats else []


def progress(campaign: Campaign, unit: Unit) -> list[Text]:
    """A bar towards its next rank or advance, and one towards its next purchase."""
    rules = campaign.state().rules
    offers = campaign.offers(unit.id) if views.can_spend(rules, unit) else ()
    bars = []
    for step in filter(None, (views.next_step(rules, unit), views.next_purchase(unit, offers))):
        filled = max(0, min(BAR_WIDTH, BAR_WIDTH * step.exp // step.needed))
        to_go = f", {step.needed - step.exp} to go" if step.exp < step.needed else ""
        bar = Text.assemble(text("━" * filled, "green"), text("─" * (BAR_WIDTH - filled), "dim"))
        bars.append(Text.assemble(bar, " ", text(step.text + to_go)))
    return bars


def carried(unit: Unit, models: Sequence[Model]) -> str:
    gear = dict.fromkeys(map(views.gear, models))
    return ", ".join(filter(None, (views.unit_holdings(unit), *gear, *unit.abilities)))


def waiting(campaign: Campaign, holder: Unit | Army) -> list[Text]:
    """Its lines of the to-do list."""
    tasks = (task for task in campaign.todo() if (task.unit_id or task.army_id) == holder.id)
    return [text(views.without_rule_ids(task.text), "red" if task.conflict else "yellow") for task in tasks]


def charts(campaign: Campaign, unit: Unit, height: int) -> Iterator[Text]:
    """Its Exp and its cost from battle to battle, each only if it moved."""
    career = campaign.career(unit.id)
    series = {"Exp": [point.exp for point in career], "Cost": [point.cost for point in career]}
    margin = max(text(label).cell_len for label in series) + 1
    for label, values in series.items():
        if len(set(values)) > 1:
            *upper, base = chart(values, CHART_WIDTH, height)
            yield from (text(" " * margin + line, "cyan") for line in upper)
            head = Text.assemble(text(label), " " * (margin - text(label).cell_len))
            yield Text.assemble(head, text(base, "cyan"), text(f" {values[0]} → {values[-1]}", "dim"))
            if height > 1 and (under := captions(values, CHART_WIDTH)):
                yield text(" " * margin + under, "dim")


def timeline(campaign: Campaign, unit: Unit) -> Table:
    """The latest first, so that a short pane shows what is new."""
    rules, grid, entries = campaign.state().rules, Table.grid(padding=(0, 1)), views.career_entries(campaign, unit)
    grid.add_column(justify="right", no_wrap=True)
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    year = entries[-1].date.year if entries else 0
    for entry in reversed(entries):
        if entry.date.year != year:
            year = entry.date.year
            grid.add_row(text(year, "bold"))
        line = Text.assemble(text(views.capitalised(entry.text), "bold" if entry.outcome else ""))
        if entry.outcome:
            line.append_text(Text.assemble(", ", text(entry.outcome, OUTCOMES.get(entry.outcome, ""))))
        if entry.changes:
            line.append_text(coloured(rules, f" · {'; '.join(views.unit_change_lines(entry.changes))}", entry.changes))
        day, mark = f"{entry.date.day} {entry.date:%b}", "●" if entry.outcome else "◇"
        grid.add_row(text(day, "dim"), text(mark, "cyan"), line + text(f" #{entry.ref}", "dim"))
    return grid


def unit_card(campaign: Campaign, unit: Unit) -> RenderableType:
    state = campaign.state()
    return stack(
        text(views.unit_summary(unit, with_exp=views.has_exp(state)), "dim"),
        "",
        *stat_line(state.rules, unit.models, named=unit.kind == "troop"),
        "",
        *filter(None, [carried(unit, unit.models)]),
        *progress(campaign, unit),
        *waiting(campaign, unit),
        "",
        timeline(campaign, unit),
    )


def army_summary(state: State, army: Army) -> str:
    units = [unit for unit in state.roster(army.id) if not unit.gone]
    totals = f"Models {sum(unit.strength for unit in units)}, cost {sum(unit.cost for unit in units)}"
    return " · ".join(filter(None, (army.player, army.faction, totals)))


def army_battles(state: State, army: Army) -> list[RenderableType]:
    """The latest of them, latest first."""
    fought = (
        one for one in reversed(state.battles) if any(army.id == it.id for side in one.sides for it in side.armies)
    )
    lines: list[RenderableType] = []
    for battle, _number in zip(fought, range(LATEST_BATTLES), strict=False):
        colour = "" if battle.status != "won" else "green" if army.name in battle.winners else "red"
        day = text(f"{battle.date.day:>2} {battle.date:%b} ", "dim")
        lines.append(Text.assemble(day, text("● ", colour), text(battle.result)))
    return lines or [text("No battles yet. Press b to report one.", "italic")]


def army_card(campaign: Campaign, army: Army) -> RenderableType:
    state = campaign.state()
    stash = f"Stash: {', '.join(item.name for item in army.stash)}" if army.stash else ""
    return stack(
        text(army_summary(state, army), "dim"),
        *filter(None, [views.army_holdings(army), stash]),
        *waiting(campaign, army),
        "",
        *army_battles(state, army),
    )
