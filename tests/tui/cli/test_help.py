"""The short help, the list of every command, and each command's example."""

import shlex

import click
import pytest
from click.testing import CliRunner

import warledger
import warledger_demo
from kit import write
from warledger_tui.cli import helping, main
from warledger_tui.cli.examples import EXAMPLES

# These start a program, read a file of the reader's own, or need something to have happened first.
NOT_RUN = {
    *("demo", "ui", "serve", "enlist", "battle", "amend", "merge", "accept", "agree", "decline", "redo", "settle"),
    *("reinstate", "drop-list", "season begin", "rules adopt", "rules check", "catalogue import", "repair"),
    *("live attack", "live pickup", "live tally", "resolve", "odds"),
}
DEMO_OF = dict.fromkeys(("gain", "pay", "grant", "revoke", "hire", "sell", "roll"), "mordheim")
DEMO_OF |= dict.fromkeys(("live", "live close", "live lose", "live replay", "live show", "live wound", "charge"), "40k")


def run(line):
    result = CliRunner().invoke(main, shlex.split(line), prog_name="warledger", catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"
    return result.output


def every_command(group=main, path=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield f"{path}{name}", command
        if isinstance(command, click.Group):
            yield from every_command(command, f"{name} ")


def listed(help_text):
    return {name for line in help_text.splitlines() if line[:2] == "  " for name in line[2:].split("  ")[0].split(", ")}


@pytest.mark.parametrize(
    ("rules", "has", "lacks"),
    [
        ("warzone", {"spend", "promote", "hit"}, {"roll", "gain", "odds"}),
        ("40k", {"odds"}, {"spend", "roll", "hit"}),
        ("mordheim", {"roll", "gain", "hire", "sell"}, {"hit", "odds"}),
    ],
)
def test_the_short_help_has_the_open_campaigns_game(rules, has, lacks):
    warledger.create("club.jsonl", rules=rules)
    names = listed(run("-c club.jsonl --help"))
    assert (has - names, lacks & names, {"why", "undo", "battle"} - names) == (set(), set(), set())


def test_it_fits_in_40_lines_with_every_row_that_a_game_can_have():
    warledger.create("club.jsonl", rules="mordheim")
    shown = run("-c club.jsonl --help")
    assert listed(shown) >= {names.partition(",")[0] for names, _about in helping.OF_A_GAME}
    assert len(shown.splitlines()) + len(helping.AT_THE_TABLE) <= 40


def test_it_is_given_with_no_campaign_or_a_broken_one():
    write("broken.jsonl", "nonsense")
    assert "why" in listed(run("--help")) == listed(run("-c broken.jsonl --help"))


def test_help_all_has_every_command():
    assert listed(run("help all")) >= set(main.list_commands(click.Context(main)))


def test_each_commands_help_has_an_example_that_it_can_parse():
    commands = dict(every_command())
    assert commands.keys() == EXAMPLES.keys()
    for path, command in commands.items():
        assert f"warledger {path} {EXAMPLES[path]}".strip() in run(f"help {path}")
        command.make_context(path, shlex.split(EXAMPLES[path]))


def test_the_examples_run_on_the_demos():
    demos = {name: warledger_demo.build(f"{name}.jsonl", rules=name).path for name in ("warzone", "mordheim", "40k")}
    for number, path in enumerate(sorted(EXAMPLES.keys() - NOT_RUN)):
        write(f"{number}.jsonl", demos[DEMO_OF.get(path, "warzone")].read_bytes())
        run(f"-c {number}.jsonl {path} {EXAMPLES[path]}")
