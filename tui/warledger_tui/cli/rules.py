"""Commands for the rules and the catalogue."""

import json
from collections.abc import Sized

import click

import warledger
from warledger import FileSource, views
from warledger_tui import game_words, layout, tables
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.flags import complete_unit, file_argument, past
from warledger_tui.cli.groups import GroupWithActions
from warledger_tui.cli.saving import output_option, write


@click.group(cls=GroupWithActions)
def rules() -> None:
    """Show, check, export, set and adopt the house rules."""


def _rules(run: Run, preset: str | None) -> warledger.RuleSet:
    if not preset:
        return run.state.rules
    scratch = warledger.create(rules=preset)
    game_words.use(lambda: warledger.views.wording(scratch))
    return scratch.state().rules


other_rules = click.option("--rules", "preset", metavar="NAME|FILE", help="Those rules, not the campaign's.")


@command("show", rules)
@click.option("--values", is_flag=True, help="List every setting by the key that `rules set` takes.")
@other_rules
@past
@click.argument("rule", required=False)
def show_rules(run: Run, values: bool, preset: str | None, rule: str | None) -> None:
    """Print the rules with the club's values and readings, or one.

    RULE is an id from a trail or a refusal, such as exp.wound. With --at REF it has the values of that time.
    """
    found = _rules(run, preset)
    if rule:
        one = warledger.reports.rule(found, rule)
        run.show(one, lambda: layout.rule(one))
        return
    page, settings = warledger.reports.rulebook(found), warledger.reports.rule_values(found)
    data = {"name": found.name, "values": found, "rules": page}
    run.show(
        data,
        lambda: "\n".join(f"{key} = {value}" for key, value in settings.items()) if values else layout.rulebook(page),
    )


@command("check", rules)
@file_argument
def check_rules(run: Run, file: FileSource) -> None:
    """List every problem in a rules file, each with its key.

    One that has no stats or base of its own is checked as a change to the campaign's rules.
    """
    try:
        found = warledger.create(rules=file).state().rules
    except warledger.InputError as error:
        if error.problems[0].option != "base" or (current := run.rules) is None:
            raise
        scratch = warledger.create(rules=current)
        scratch.adopt_rules(file)
        found = scratch.state().rules
    sizes = {"stats": found.stats, "counters": found.counter, "traits": found.trait, "tables": found.table}
    more: dict[str, Sized] = {
        "tallies": found.tally,
        "figures": found.figure,
        "limits": found.limit,
        "rules": found.rule,
    }
    more |= {"ranks": found.rank, "offers": found.offer, "groups": found.group}
    counts = {kind: len(things) for kind, things in {**sizes, **more}.items() if things or kind in sizes}
    said = ", ".join(f"{kind} {count}" for kind, count in counts.items())
    run.show({"name": found.name, "ok": True, **counts}, lambda: f"No problems in {found.name}: {said}.")


@command("try", rules)
@click.argument("formula")
@click.option("--for", "holder", metavar="UNIT|ARMY", shell_complete=complete_unit, help="Whose names it reads.")
@click.option("--battle", metavar="REF|BATTLE", help="Read it as the rules of this battle did.")
@past
def try_formula(run: Run, formula: str, holder: str | None, battle: str | None) -> None:
    """Show a formula's value and its terms in the campaign.

    For example: warledger rules try "10 + 5 * count('Skill')" --for Moss
    """
    found = run.campaign.work_out(formula, holder, battle=battle, **run.when)
    terms = tables.table(("", ">"), ((views.Verbatim(term), value) for term, value in found.terms.items()))
    heading = tables.text(views.Verbatim(f"{found.text} = {found.value}"), "bold")
    run.show(found, lambda: tables.stack(heading, tables.stack(terms, indent=2)) if found.terms else heading)


@command("schema", rules)
@output_option
def rules_schema(run: Run, output: str | None) -> None:
    """Print the JSON Schema of a rules file, for an editor."""
    text = warledger.reports.rules_schema()
    write(run, text, output, json.loads(text))


@command("export", rules)
@output_option
@other_rules
@past
def export_rules(run: Run, output: str | None, preset: str | None) -> None:
    """Print the rules as a TOML file to edit and adopt."""
    found = _rules(run, preset)
    write(run, warledger.reports.to_toml(found), output, found)


@click.group(cls=GroupWithActions)
def catalogue() -> None:
    """Import and list profiles and items."""


@command("list", catalogue)
@click.option("--kind", type=click.Choice(["profile", "weapon", "equipment", "hsa"], case_sensitive=False))
@past
def list_catalogue(run: Run, kind: str | None) -> None:
    """List the catalogue."""
    state = run.state
    items = [item for item in state.catalogue if kind in (None, item.kind)]
    data = [{field: getattr(item, field) for field in item.__struct_fields__} for item in items]
    run.show(data, lambda: layout.catalogue(items))
