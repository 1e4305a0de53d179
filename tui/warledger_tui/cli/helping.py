"""The short help, which has the everyday commands and those of the open campaign's game, and `warledger help`."""

import contextlib
import os

import click

from warledger import Glance, LedgerError, RuleSet, forms, views
from warledger_tui import memory
from warledger_tui.words import safe

Rows = list[tuple[str, str]]
TO_START = [
    ("new", "Start a campaign."),
    ("demo", "Try everything on a made-up season."),
    ("serve", "Let players record from their phones."),
]
EVERY_DAY = [
    ("enlist", "Add an army or its units, from a file."),
    ("battle", "Record a battle report."),
    ("roster", "Show every unit."),
    ("show", "Show one unit's sheet."),
    ("why", "Explain how a figure came to be."),
    ("todo", "List what is waiting for a decision."),
    ("standings", "Show the league table."),
    ("log", "List the entries."),
    ("undo", "Take back the latest entry, or any other."),
]
# Commands that are needed together share a row. The first of them says which rules have a use for it.
OF_A_GAME = [
    ("spend", "Buy a stat, an item or an offer."),
    ("choose", "Make a choice that is due."),
    ("promote", "Make one of a troop an individual."),
    ("roll", "Record a roll on a table."),
    ("gain, pay", "Add to a counter, or take from one."),
    ("grant, revoke", "Give a trait, or take one away."),
    ("hire", "Add models to a troop."),
    ("sell", "Sell an item."),
]
AT_THE_TABLE = {
    "warzone": ("hit, deviate", "Work out a Warzone roll. `help all` has five more."),
    "40k": ("resolve, odds", "Give out 40k wounds, or see their odds."),
}


def _open_campaign(named: str | None) -> tuple[RuleSet, views.Wording] | None:
    """Help is still given if there is no campaign, or if it cannot be read."""
    with contextlib.suppress(LedgerError, OSError):
        if path := named or os.environ.get("WARLEDGER_CAMPAIGN") or next(iter(memory.recall().recent), None):
            glance = Glance(path)
            return glance.state().rules, views.wording(glance)
    return None


def _of_the_game(rules: RuleSet) -> Rows:
    uses, needs = views.features_in_use(rules), {one.command: one.needs for one in forms.DESCRIPTIONS.values()}
    own = [(names, about) for names, about in OF_A_GAME if needs[names.partition(",")[0]] in uses]
    return own + [row for game, row in AT_THE_TABLE.items() if game in views.table_rules(rules)]


def write_short_help(named: str | None, formatter: click.HelpFormatter) -> None:
    sections, wording = {"To start": TO_START, "Every day": EVERY_DAY}, views.Wording()
    if campaign := _open_campaign(named):
        rules, wording = campaign
        sections["In this campaign's game"] = _of_the_game(rules)
    for heading, rows in sections.items():
        if rows:
            with formatter.section(heading):
                formatter.write_dl([(names, safe(wording.reword(about))) for names, about in rows])
    formatter.write_paragraph()
    formatter.write_text("`warledger help all` lists the rest. `warledger help COMMAND` explains one.")


@click.command("help")
@click.argument("words", metavar="[all|COMMAND]", nargs=-1)
@click.pass_context
def help_command(ctx: click.Context, words: tuple[str, ...]) -> None:
    """List every command, or explain one."""
    context = ctx.find_root()
    context.meta["lists_every_command"] = words == ("all",)
    for word in () if words == ("all",) else words:
        if not isinstance(context.command, click.Group):
            raise click.UsageError(f"{context.command_path} has no commands of its own.")
        name, command, _rest = context.command.resolve_command(context, [word])
        assert command
        context = click.Context(command, context, name)
    click.echo(context.get_help())
