"""The commands of the described actions."""

import shlex
from importlib import import_module

import click
import pytest
from click.testing import CliRunner

from described import EXAMPLES, check_recorded, every_action
from kit import campaign_of, hero, squad
from warledger import forms
from warledger_tui.cli import MODULE_OF, main


def run(line, status=0):
    result = CliRunner().invoke(main, ["-c", "club.jsonl", *shlex.split(line)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@every_action
def test_each_has_a_command_that_records_it(action):
    campaign = EXAMPLES[action].campaign()
    before = len(campaign)
    run(EXAMPLES[action].line)
    check_recorded(campaign, action, before)


@every_action
def test_each_is_in_its_groups_help(action):
    group, _space, name = forms.DESCRIPTIONS[action].command.rpartition(" ")
    assert f"\n  {name} " in run(f"help {group or 'all'}")


def test_every_command_that_is_written_by_hand_can_be_reached():
    def commands(group):
        for name in group.list_commands(context := click.Context(group)):
            yield (found := group.get_command(context, name))
            yield from commands(found) if isinstance(found, click.Group) else ()

    reached = list(commands(main))
    for module in {f"warledger_tui.cli.{name}" for name in MODULE_OF.values()}:
        written = [value for value in vars(import_module(module)).values() if isinstance(value, click.Command)]
        assert written
        assert [command.name for command in written if command not in reached] == []


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("hire Hero two", 2, "whole number"),
        ("ruling Hero exp lots --reason Why", 2, "CHANGE"),
        ("ruling Hero exp 1", 2, "--reason"),
        ("live close", 1, "either --winner ARMY or --draw"),
        ("live close --draw --winner Reds", 2, "either --winner ARMY or --draw"),
        ("rename Hero Legend --kind planet", 2, "'army'"),
        ("note ''", 1, 'Fill in "Note"'),
        ("rules set league.win", 1, "needs a value"),
    ],
)
def test_what_cannot_be_parsed_records_nothing(line, status, said):
    before = len(campaign := campaign_of(hero(), path="club.jsonl"))
    assert (said in run(line, status), len(campaign)) == (True, before)


def test_a_repeated_flag_keeps_a_name_that_has_commas_and_semicolons():
    campaign = campaign_of(hero(), path="club.jsonl")
    run("equip Hero --weapon 'Sword, long; blunt=3' --weapon Axe=1")
    assert campaign.unit("Hero").models[0].weapons == ("Sword, long; blunt", "Axe")


def test_an_empty_number_is_not_taken_for_the_default():
    campaign = campaign_of(squad(), path="club.jsonl", settings={"troop.losses": "stay"})
    assert "it is empty" in run("hire Squad '' --model Trooper", status=2)
    assert campaign.unit("Squad").strength == 5


def test_a_dash_for_the_winner_is_no_draw():
    campaign = campaign_of(hero(), path="club.jsonl")
    campaign.open_battle({"unit": ["Hero", "Foe"]})
    assert "did not play" in run("live close --winner -", status=1)
    assert campaign.state().battles[0].status == "open"
