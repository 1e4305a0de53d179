"""Starting, listing and opening campaigns."""

import os
import sys
from functools import partial
from typing import Any
from urllib.parse import unquote

import click
from click.shell_completion import get_completion_class

import warledger
from warledger_tui import memory, paths
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.flags import encoding_option, previewed
from warledger_tui.cli.printing import warn
from warledger_tui.cli.status import is_terminal
from warledger_tui.tables import table
from warledger_tui.words import safe

DEMOS = click.Choice(warledger.PRESETS, case_sensitive=False)


@command()
@click.argument("path")
@click.option(
    "--rules",
    default="warzone",
    show_default=True,
    metavar="NAME|FILE",
    help=f"{', '.join(warledger.PRESETS)}, or a rules file.",
)
@click.option("--name", help="The campaign's title. Default: the file's name.")
@click.option("--by", metavar="NAME", help="Who is starting it.")
@encoding_option
@previewed
def new(run: Run, path: str, rules: str, name: str | None) -> None:
    """Start a campaign. A bare name goes in your data folder."""
    preview = bool(run.options.get("dry_run"))
    named = any(unquote(known.stem).casefold() == path.casefold() for known in warledger.campaigns())
    if preview and (named or os.path.isfile(paths.target(path))):  # noqa: PTH113 - it never raises
        raise warledger.InputError(warledger.Problem("a file of that name already exists", path))
    create = partial(warledger.create, rules=run.file(rules), by=run.options.get("by"))
    if preview:
        campaign = create(name=name or safe(path))
    else:
        campaign = run.outcome.of(partial(create, path, name=name))
        _use_next(campaign)
    summary = campaign.entry(1).summary
    data = {
        "ref": 1,
        "kind": "campaign",
        "summary": summary,
        "recorded": not preview,
        "path": campaign.path and safe(campaign.path),
    }
    advice = "Next: `warledger` opens the UI, or `warledger starter army` prints a file for `warledger enlist`."
    text = f"Preview: {summary}\nNothing was recorded." if preview else f"#1 {summary}, in {campaign.path}\n{advice}"
    run.show(data | dict.fromkeys(("changes", "warnings", "conflicts", "cleared", "targets"), ()), lambda: text)


def _use_next(campaign: warledger.Campaign) -> None:
    """Makes it the campaign that the next command uses, or says why it will not be."""
    warn(*memory.remember(campaign=campaign.path))
    if (fixed := os.environ.get("WARLEDGER_CAMPAIGN")) and os.path.realpath(paths.target(fixed)) != str(campaign.path):
        stem = unquote(campaign.path.stem) if campaign.path else ""
        if fixed.casefold() != stem.casefold():
            warn(f"$WARLEDGER_CAMPAIGN is {fixed}, so a command uses that and not this one, unless it is given -c.")


@command("list")
def list_campaigns(run: Run) -> None:
    """List your campaigns, the one used last first."""
    rows: list[dict[str, Any]] = []
    for path in memory.known_campaigns():
        try:
            state = warledger.open(path).state()
            rows.append(
                {
                    "name": state.name,
                    "rules": state.rules.name,
                    "battles": len(state.battles),
                    "path": safe(path),
                    "error": None,
                }
            )
        except warledger.LedgerError as error:
            rows.append(
                {"name": path.stem, "rules": None, "battles": None, "path": safe(path), "error": error.problems[0].text}
            )
    cells = [(row["name"], row["rules"] or row["error"], row["battles"], row["path"]) for row in rows]
    empty = "No campaigns yet. Start one with `warledger new NAME`."
    run.show(rows, lambda: table(("Campaign", "Rules", ">Battles", "File"), cells) if rows else empty)


@command()
@click.argument("game", type=DEMOS, required=False)
@click.option("--rules", type=DEMOS, default="warzone", show_default=True, help="Another way to name the game.")
@click.option("--save", metavar="PATH", help="Write the demo there, and exit.")
def demo(run: Run, game: str | None, rules: str, save: str | None) -> None:
    """Open the UI on a scratch copy of a made-up season."""
    rules = game or rules
    if save is None:
        _launch(demo=rules)
        return
    import warledger_demo

    campaign = run.outcome.of(partial(warledger_demo.build, save, rules=rules))
    _use_next(campaign)
    run.show({"path": safe(campaign.path), "entries": len(campaign)}, lambda: f"The demo is saved as {campaign.path}")


@command()
def ui(run: Run) -> None:
    """Open the terminal UI, as `warledger` alone does."""
    _launch(path=run.chosen or next(filter(os.path.isfile, memory.recall().recent[:1]), None))


def _launch(path: str | None = None, demo: str | None = None) -> None:
    if not (is_terminal(sys.stdin) and is_terminal(sys.stdout)):
        raise warledger.InputError("the UI needs a terminal", hint="`warledger --help` lists the commands.")
    from warledger_tui.app.main import Warledger

    app = Warledger(path, demo=demo)
    app.run()
    if app.return_code:
        sys.exit(app.return_code)


@command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(run: Run, shell: str) -> None:
    """Print a script that completes commands and names.

    For bash, put this in ~/.bashrc: eval "$(warledger completion bash)"
    """
    kind = get_completion_class(shell)
    if kind is None:
        raise click.BadParameter(f"click has no completion for {shell}")
    script = kind(click.get_current_context().find_root().command, {}, "warledger", "_WARLEDGER_COMPLETE").source()
    run.show({"script": script}, lambda: script)
