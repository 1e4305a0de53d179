"""Commands that read a campaign."""

from typing import Any

import click

import warledger
from warledger import Glance, actions, views
from warledger_tui import layout, league_layout
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.flags import (
    army_argument,
    as_ref,
    beside,
    complete_army,
    complete_unit,
    past,
    recorded,
    season_option,
    unit_argument,
)
from warledger_tui.cli.printing import draw, for_a_shell, warn
from warledger_tui.cli.saving import output_option, write


@command()
@click.argument("army", required=False, shell_complete=complete_army)
@click.option("--serving", is_flag=True, help="Leave out units whose careers are over.")
@past
def roster(run: Run, army: str | None, serving: bool) -> None:
    """Show every unit, or one army's."""
    state = run.state if run.is_about_the_past else run.from_cache(Glance.state)
    units = [unit for unit in state.roster(army) if not (serving and unit.gone)]
    run.show(units, lambda: layout.roster(state, units))


@command()
@unit_argument
@past
def show(run: Run, unit: str) -> None:
    """Show one unit's sheet."""
    state = run.state if run.is_about_the_past else run.from_cache(Glance.state)
    found = run.campaign.unit(unit, **run.when) if run.is_about_the_past else state.unit(unit)
    run.show(found, lambda: layout.sheet(state, found))


@command()
@army_argument
@past
def army(run: Run, army: str) -> None:
    """Show an army's counters, traits, rating, stash and units."""
    found = run.campaign.army(army, **run.when)
    run.show(found, lambda: layout.army(run.state, found))


@command()
@click.argument("unit", metavar="UNIT|ARMY", shell_complete=complete_unit)
@click.argument("figure", required=False)
@click.option("--model", help="Which kind of model, in a troop. With --json the default is the first.")
@click.option("--all", "everything", is_flag=True, help="Add when, by whom and against whom, and what once counted.")
@season_option
@past
def why(run: Run, unit: str, figure: str | None, model: str | None, everything: bool, season: str | None) -> None:
    """Explain a unit's exp, cost or any stat, or an army's figures.

    With no FIGURE, it explains them all, step by step. An army also has its place and its league-points.
    """
    if season or views.is_league_figure(figure or ""):
        steps = run.campaign.why(unit, figure or "place", season=season, **run.when)
        period = run.state.season(season).name if season else "all time"
        run.show(steps, lambda: league_layout.place(f"{run.campaign.army(unit, **run.when).name}, {period}", steps))
        return
    if army := views.army_meant(run.campaign, unit, figure):
        _why_of_an_army(run, run.campaign.army(army, **run.when), figure, everything)
        return
    campaign, found = run.campaign, run.campaign.unit(unit, **run.when)
    models = [found.model(model)] if model else found.models

    def trails(kind: warledger.Model, *, all: bool) -> dict[str, tuple[warledger.Step, ...]]:
        names = (
            [figure] if figure else [*found.figures(kind), *found.tallies(), *views.tallies(run.state.rules, "unit")]
        )
        return {name: campaign.why(found.id, name, model=kind.id, all=all, **run.when) for name in names}

    first = trails(models[0], all=everything)
    run.show(
        first[figure] if figure else first,
        lambda: layout.trails(run.state, found, {kind: trails(kind, all=True) for kind in models}, in_full=everything),
    )


def _why_of_an_army(run: Run, army: warledger.Army, figure: str | None, everything: bool) -> None:
    def trails(*, all: bool) -> dict[str, tuple[warledger.Step, ...]]:
        return {
            name: run.campaign.why(army.id, name, all=all, **run.when)
            for name in ([figure] if figure else army.figures())
        }

    found = trails(all=everything)
    run.show(found[figure] if figure else found, lambda: layout.army_trails(army, trails(all=True), in_full=everything))


@command()
@click.argument("subject", metavar="[UNIT|ARMY]", required=False, shell_complete=complete_unit)
@output_option
def audit(run: Run, subject: str | None, output: str | None) -> None:
    """List all that an opponent might question.

    It checks a unit, an army or the whole campaign. With -o it writes a sheet to print, as HTML.
    """
    findings = run.campaign.audit(subject)
    if output:
        wording = views.wording(run.campaign)
        write(run, warledger.reports.audit_sheet(run.state, findings, subject or "", wording=wording), output)
    else:
        run.show(findings, lambda: layout.audit(findings))


@command()
@click.argument("unit", metavar="UNIT|ARMY", shell_complete=complete_unit)
@beside
def offers(run: Run, unit: str) -> None:
    """List what a unit or an army could buy, and what stops it."""
    found = run.campaign.offers(unit, before=run.options.get("before"), after=run.options.get("after"))
    run.show(found, lambda: layout.offers(found))


@command()
@past
def todo(run: Run) -> None:
    """List the rolls, choices, conflicts and disputes that are waiting."""
    tasks = run.campaign.todo(**run.when) if run.is_about_the_past else run.from_cache(Glance.todo)
    run.show(tasks, lambda: layout.todo(tasks, f"-c {for_a_shell(run.named)}" if run.named else ""))


@command()
@army_argument
@click.argument("units", nargs=-1, shell_complete=complete_unit)
@click.option("--points", type=int, help="The size of the battle.")
@click.option("--list", "saved", metavar="NAME", help="A saved list, as its units now stand.")
@click.option("--save", metavar="NAME", help="Keep it as a list of that name.")
@past
@recorded
def muster(
    run: Run, army: str, units: tuple[str, ...], points: int | None, saved: str | None, save: str | None
) -> None:
    """Total an army's units, or some, against its budget."""
    run.records = save is not None
    if save is not None and (saved or any(run.when.values())):
        raise click.UsageError("--save keeps units as they are now, so it takes no --list, --at or --as-known")
    mustered = run.campaign.muster(army, units or None, points=points, saved=saved, **run.when)
    if save is not None:
        run.record(actions.SaveList(army, save, units, points), more_json=lambda _: mustered)
        if not run.json:
            draw(layout.muster(mustered))
        return
    warn(*mustered.warnings)
    run.show(mustered, lambda: layout.muster(mustered))


@command()
@click.argument("ref", type=as_ref, required=False)
@click.option("--unit", shell_complete=complete_unit, help="Only entries about this unit.")
@click.option("--army", shell_complete=complete_army, help="Only entries about this army.")
@click.option("--battle", help="Only entries about this battle.")
@click.option(
    "--kind", type=click.Choice(warledger.ENTRY_KINDS), metavar="KIND", help="Such as battle, purchase or undo."
)
@click.option("--text", help="Only entries that have these words.")
@click.option("--order", type=click.Choice(["recorded", "played"]), default="recorded", show_default=True)
@click.option("--last", type=click.IntRange(1), metavar="N", help="Only the last N.")
@click.option("--events", is_flag=True, help="List each entry's events.")
@past
def log(run: Run, ref: int | None, last: int | None, events: bool, **filters: Any) -> None:
    """List the entries, or open one into its events."""
    campaign = run.campaign
    refs = [ref] if ref is not None else campaign.refs(**filters)
    only_the_last = slice(-last if last else None, None)
    if ref is None and any(run.when.values()):
        known = {entry.ref: entry for entry in campaign.log(**run.when)}
        entries = [known[ref] for ref in refs if ref in known][only_the_last]
    else:
        entries = [campaign.entry(ref, as_known=run.when["as_known"]) for ref in refs[only_the_last]]
    run.show(entries, lambda: layout.log(campaign, entries, events=events or ref is not None))


@command()
@click.argument("battle", required=False)
@past
def battles(run: Run, battle: str | None) -> None:
    """List the battles, or show one with its lists as fielded."""
    state = run.state
    if battle is None:
        run.show(state.battles, lambda: layout.battles(state.battles))
    else:
        run.show(state.battle(battle), lambda: layout.battle(run.campaign, state, state.battle(battle)))


@command()
@season_option
@click.option("--since", metavar="DATE", help="The first day that counts.")
@click.option("--until", metavar="DATE", help="The last.")
@past
def standings(run: Run, **period: Any) -> None:
    """Show the tables, honours and head-to-head results."""
    is_all_time = not run.is_about_the_past and all(limit is None for limit in period.values())
    tables = run.from_cache(Glance.standings) if is_all_time else warledger.standings(run.state, **period)
    run.show(tables, lambda: league_layout.standings(tables))


@command()
@click.argument("start", metavar="FROM")
@click.argument("end", metavar="[TO]", required=False)
@click.option("--as-known", "known", is_flag=True, help="Compare what the ledger said at those two times.")
def diff(run: Run, start: str, end: str | None, known: bool) -> None:
    """Show what changed between two refs or dates, or since one."""
    campaign = run.campaign
    changes = warledger.diff(
        *(campaign.state(as_known=point) if known else campaign.state(point) for point in (start, end))
    )
    run.show(changes, lambda: "\n".join(views.change_lines(changes)) or "No figure differs.")
