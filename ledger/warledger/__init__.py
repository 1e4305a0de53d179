"""Warledger: a wargames campaign as an event log that can be audited and corrected.

    campaign = warledger.open("club.jsonl")
    print(campaign.state().unit("Grim").cost, campaign.why("Grim", "cost"))

The public API is the names in `__all__` here and in `warledger.events`, `warledger.table` and `warledger.reports`.
"""

from importlib import import_module as _import
from typing import TYPE_CHECKING as _TYPE_CHECKING

from warledger import events
from warledger._campaign.campaign import Campaign
from warledger._campaign.checking import Checkup, repair, verify
from warledger._campaign.opening import create, open
from warledger._campaign.options import Options
from warledger._file.folders import campaigns
from warledger._file.lines import schema
from warledger._queries.changes import diff
from warledger._queries.lists import Muster
from warledger._queries.standings import HeadToHead, Honour, Standing, Standings, standings
from warledger._queries.summary import ENTRY_KINDS
from warledger._values.errors import (
    DamagedLedger,
    InputError,
    LedgerError,
    NewerFormat,
    Problem,
    Refusal,
    Stale,
    StorageError,
    WouldConflict,
    WouldUpgrade,
)
from warledger._values.history import Change, Conflict, Entry, Milestone, Offer, Receipt, Step, Task
from warledger._values.sheets import ArmySheet, ModelSheet, Report, UnitReport, UnitSheet, WoundReport
from warledger._values.state import Army, Battle, Fielded, Model, Note, Player, Side, State, Unit
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Choice, Item

__version__ = "1.0.0"
__all__ = [
    "ENTRY_KINDS",
    "Army",
    "ArmySheet",
    "Battle",
    "Campaign",
    "Change",
    "Checkup",
    "Choice",
    "Conflict",
    "DamagedLedger",
    "Entry",
    "Fielded",
    "HeadToHead",
    "Honour",
    "InputError",
    "Item",
    "LedgerError",
    "Milestone",
    "Model",
    "ModelSheet",
    "Muster",
    "NewerFormat",
    "Note",
    "Offer",
    "Options",
    "Player",
    "Problem",
    "Receipt",
    "Refusal",
    "Report",
    "RuleSet",
    "Side",
    "Stale",
    "Standing",
    "Standings",
    "State",
    "Step",
    "StorageError",
    "Task",
    "Unit",
    "UnitReport",
    "UnitSheet",
    "WouldConflict",
    "WouldUpgrade",
    "WoundReport",
    "campaigns",
    "create",
    "diff",
    "events",
    "open",
    "repair",
    "reports",
    "schema",
    "standings",
    "table",
    "verify",
]

if _TYPE_CHECKING:
    from warledger import reports, table
else:

    def __getattr__(name: str) -> object:
        """`reports` and `table` load when they are first used, so that reading a ledger starts quickly."""
        if name in ("reports", "table"):
            return _import(f"warledger.{name}")
        raise AttributeError(f"module 'warledger' has no attribute {name!r}")
