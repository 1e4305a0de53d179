"""The shape of the code, where import-linter cannot see it."""

import ast
import graphlib
import re
import subprocess
import sys
import typing
from importlib.util import find_spec
from pathlib import Path

import pytest

import warledger
from warledger import actions, events, forms
from warledger._features import deciders
from warledger._features.registry import FEATURES
from warledger._history.declared import Place

PACKAGES = ("warledger_rules", "warledger", "warledger_demo", "warledger_web", "warledger_tui")


def modules():
    found = {}
    for package in PACKAGES:
        folder = Path(find_spec(package).origin).parent
        for path in folder.rglob("*.py"):
            name = ".".join((package, *path.relative_to(folder).with_suffix("").parts))
            found[name.removesuffix(".__init__")] = ast.parse(path.read_bytes())
    return found


MODULES = modules()
SOURCES = [
    path
    for package in PACKAGES
    for path in Path(find_spec(package).origin).parent.rglob("*")
    if path.suffix in (".py", ".html", ".js")
]


def imported_in(tree):
    """The project's own modules that it imports anywhere: for typing, and inside functions too."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            names |= {name if name in MODULES else node.module for name in inner}
    return names & MODULES.keys()


def test_there_is_no_circle_of_imports():
    imports = {name: imported_in(tree) for name, tree in MODULES.items()}
    assert "warledger._campaign.recording" in imports["warledger._campaign.campaign"]  # It is inside a function.
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(MODULES)


def test_few_modules_are_imported_inside_functions():
    functions = (node for tree in MODULES.values() for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    put_off = [name for function in functions for name in imported_in(function)]
    assert 0 < len(put_off) <= 20, sorted(put_off)


def test_reading_a_ledger_loads_no_deciding_code(club):
    program = "import sys, warledger; warledger.open(sys.argv[1]).why('Grim', 'exp'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program, club.path], capture_output=True, text=True, check=True
    ).stdout
    assert "warledger._features.purchases.evolve" in loaded.split()
    assert [name for name in loaded.split() if name.endswith(".decide") or name.startswith("warledger._input.")] == []


def test_the_tables_of_features_are_complete():
    assert set(FEATURES.events) == set(typing.get_args(events.Event))
    every = {*deciders.ACTIONS, actions.Agree}  # That one stands for the actions of its request.
    assert every == set(typing.get_args(actions.AnyAction))
    assert {kind.__name__ for kind in every} == set(actions.__all__) - {"AnyAction"}
    never_first = {events.CampaignBegun, events.RulesAdopted, events.UnitFielded, events.WoundSaved}
    leading = {
        kind for kind, about in FEATURES.events.items() if about.place is not Place.NOWHERE and not about.is_preamble
    }
    assert set(deciders.WAYS_BACK) == leading - never_first


def test_every_action_is_described_unless_it_has_screens_of_its_own():
    own_screens = {actions.Enlist, actions.Battle, actions.OpenBattle, actions.Attack}
    corrections = {kind for kind, about in deciders.ACTIONS.items() if about.is_correction}
    assert set(forms.DESCRIPTIONS) == {*deciders.ACTIONS, actions.Agree} - own_screens - corrections


@pytest.mark.parametrize("description", forms.DESCRIPTIONS.values(), ids=lambda description: description.command)
def test_a_description_has_every_field_of_its_action_once(description):
    keys = [field.key for field in description.fields]
    assert len(keys) == len(set(keys))
    assert set(description.arguments) <= set(description.action.__struct_fields__) <= set(keys)


@pytest.mark.parametrize("action", ["Hire", "HandOver", "Grant", "Pay", "Reinstate"])
def test_a_plain_action_is_named_in_six_source_files_at_most(action):
    naming = [path.name for path in SOURCES if re.search(rf"\b{action}\b", path.read_text("utf-8"))]
    assert 3 <= len(naming) <= 6, naming


def test_no_front_end_reads_a_games_own_rules():
    """Those that any game has are the only keys that they may read."""
    front_ends = [path for path in SOURCES if {"warledger_tui", "warledger_web"} & set(path.parts)]
    keys = "|".join(set(warledger.RuleSet.__struct_fields__) - {"name", "stats", "counter", "trait", "table"})
    for path in front_ends:
        assert (
            re.findall(rf"\brules\.(?:{keys})\b|HSA|Special Power|[Ll]one survivor", path.read_text("utf-8")) == []
        ), path
    assert len(front_ends) > 100


def test_only_the_compiler_reads_the_shorthand_keys():
    shorthand = r"rules(?:\([^()]*\))?\.(?:exp|buy|cost|gear|troop|club|rank|advance|rating)\b"
    reading = {path for path in SOURCES if re.search(rf"(?<!_){shorthand}", path.read_text("utf-8"))}
    assert {path.parent.name for path in reading} == {"compiler"}


def test_few_source_files_name_warzone_s_own_ideas():
    naming = [path.name for path in SOURCES if re.search("hsa|lone.survivor", path.read_text("utf-8"), re.IGNORECASE)]
    assert "ruleset.py" in naming
    assert len(naming) <= 25, naming


@pytest.mark.parametrize("line", ["show Grim", "season list", "live show", "rules --help", "--help"])
def test_a_command_that_records_nothing_loads_no_deciding_code(club, line):
    program = (
        "import sys; from warledger_tui.cli import main; main(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    )
    command = [sys.executable, "-c", program, "-c", club.path, *line.split()]
    loaded = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.splitlines()[-1].split()
    assert [name for name in loaded if name.endswith(".decide") or name in ("textual", "starlette")] == []
    assert ("warledger.forms" in loaded) == line.endswith("--help")
