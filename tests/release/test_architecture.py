"""The shape of the code, where import-linter cannot see it."""

import ast
import graphlib
import subprocess
import sys
import typing
from importlib.util import find_spec
from pathlib import Path

from warledger import actions, events
from warledger._features import deciders
from warledger._features.table import FEATURES
from warledger._history.declared import Place
from warledger_tui.app.flows import amending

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
    assert set(deciders.ACTIONS) == set(typing.get_args(actions.AnyAction))
    assert {kind.__name__ for kind in deciders.ACTIONS} == set(actions.__all__) - {"AnyAction"}
    never_first = {events.CampaignBegun, events.RulesAdopted, events.UnitFielded, events.WoundSaved}
    leading = {
        kind for kind, about in FEATURES.events.items() if about.place is not Place.NOWHERE and not about.is_preamble
    }
    assert set(deciders.WAYS_BACK) == leading - never_first


def test_the_app_can_amend_every_action_that_the_way_back_gives():
    with_screens_of_their_own = {actions.Enlist, actions.Battle, actions.OpenBattle}
    amendable = {kind for kind, about in deciders.ACTIONS.items() if not about.is_correction} - {actions.AdoptRules}
    assert set(amending.FORMS) == amendable - with_screens_of_their_own
