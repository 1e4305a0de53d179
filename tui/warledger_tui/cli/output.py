"""Commands that write files, or print them."""

import os
from pathlib import Path
from typing import Any

import click
import msgspec

import warledger
from warledger_tui import words
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.flags import as_ref, complete_army, past, season_option
from warledger_tui.cli.printing import progress, warn
from warledger_tui.cli.saving import output_option, write

armies_argument = click.argument("armies", nargs=-1, shell_complete=complete_army)
FORMATS = {"csv": "csv", "tsv": "tsv", "json": "json", "markdown": "markdown", "md": "markdown", "toml": "toml"}
SHEET_FORMATS = {"army": ("toml", "json", "csv", "tsv"), "entry": ("toml", "json")}


@command()
@click.argument("what", type=click.Choice(["roster", "battles", "standings", "log", "army", "entry"]))
@click.argument("name", required=False, shell_complete=complete_army)
@click.option(
    "--format", "form", type=click.Choice(list(FORMATS), case_sensitive=False), help="Default: by -o's ending, or csv."
)
@season_option
@output_option
@past
def export(run: Run, what: Any, name: str | None, form: str | None, output: str | None, season: str | None) -> None:
    """Export a table, an army, or an entry to edit.

    `export army NAME` is TOML or a spreadsheet that `enlist` reads, with Exp, deaths and advances.
    `export entry REF` is a battle or an enlistment as the TOML that `amend` reads.
    """
    is_sheet = what in ("army", "entry")
    if is_sheet != (name is not None):
        raise click.UsageError(f"export {what} takes {'a name or ref' if is_sheet else 'no name'}")
    forms = SHEET_FORMATS.get(what, ("csv", "tsv", "json", "markdown"))
    kind: Any = FORMATS.get(form or ("json" if run.json else Path(output or "").suffix[1:].lower()), forms[0])
    if kind not in forms and (form or is_sheet):
        raise click.UsageError(f"export {what} cannot be {kind}")
    if what == "entry" and any(run.when.values()):
        raise click.UsageError("export entry gives what an entry says now, so it takes no --at or --as-known")
    if season and is_sheet:
        raise click.UsageError(f"export {what} takes no --season")
    if name is None:
        text = warledger.reports.export(
            run.campaign, what, "csv" if kind == "toml" else kind, season=season, **run.when
        )
        write(run, text, output, msgspec.json.decode(text) if kind == "json" else None)
        return
    campaign = run.campaign
    sheets = [campaign.army_sheet(name, **run.when)] if what == "army" else campaign.sheets(as_ref(name))
    if len(sheets) != 1:
        raise warledger.InputError(f"#{name} came from a spreadsheet of several. Correct that, and amend with it")
    if isinstance(sheets[0], warledger.ArmySheet) and kind in ("csv", "tsv"):
        text = warledger.reports.army_table(sheets[0], kind)
    else:
        text = msgspec.json.encode(sheets[0]).decode() if kind == "json" else warledger.reports.to_toml(sheets[0])
    write(run, text, output, sheets[0])


@command()
@click.argument("what", type=click.Choice(["army", "catalogue", "battle", "rules"]))
@armies_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["toml", "csv"], case_sensitive=False),
    help="Default: by -o's ending, or toml.",
)
@output_option
def starter(run: Run, what: Any, armies: tuple[str, ...], form: Any, output: str | None) -> None:
    """Print an army, catalogue, battle or rules file to fill in."""
    if output and os.path.lexists(output):
        raise warledger.InputError(warledger.Problem("this file exists, and a starter will not replace it", output))
    state = run.state if what == "battle" or run.rules else warledger.create().state()
    form = form or ("csv" if (output or "").lower().endswith(".csv") else "toml")
    write(run, warledger.reports.starter(state, what, armies, format=form), output)


@command()
@armies_argument
@click.option("--blank", is_flag=True, help="A page of empty cards, to fill in by hand.")
@output_option
@past
def cards(run: Run, armies: tuple[str, ...], blank: bool, output: str | None) -> None:
    """Make unit cards to print, as HTML."""
    if blank and armies:
        raise click.UsageError("blank cards are of no army")
    write(
        run, warledger.reports.blank_cards(run.state) if blank else warledger.reports.cards(run.state, *armies), output
    )


@command("print")
@click.argument("what", type=click.Choice(["list", "tally", "rules"]))
@armies_argument
@click.option("--points", type=click.IntRange(0), help="For a list: the size of the battle.")
@click.option("--unit", "units", multiple=True, help="For a list: a unit to take. Default: all. Repeatable.")
@click.option("--list", "saved", metavar="NAME", help="For a list: one that was saved.")
@output_option
@past
def print_page(
    run: Run,
    what: str,
    armies: tuple[str, ...],
    points: int | None,
    units: tuple[str, ...],
    saved: str | None,
    output: str | None,
) -> None:
    """Make an army list, tally sheet or rules page, as HTML."""
    if what == "list" and len(armies) != 1:
        raise click.UsageError("a list is for one army")
    if what == "list":
        warn(*run.campaign.muster(armies[0], units or None, points=points, saved=saved, **run.when).warnings)
        write(
            run,
            warledger.reports.army_list(run.state, armies[0], units=units or None, points=points, saved=saved),
            output,
        )
    else:
        write(
            run,
            warledger.reports.tally_sheet(run.state, *armies)
            if what == "tally"
            else warledger.reports.rules_page(run.state),
            output,
        )


@command()
@click.argument("folder", type=click.Path(readable=False))
@past
def site(run: Run, folder: str) -> None:
    """Write a static site for the club."""
    with progress("Writing pages") as advance:
        pages = warledger.reports.site(run.campaign, folder, progress=advance, **run.when)
        run.outcome.written = True
    run.show({"path": words.safe(pages[0]), "pages": len(pages)}, lambda: f"Wrote {len(pages)} pages. Open {pages[0]}")
