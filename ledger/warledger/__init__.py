"""Warledger: a wargames campaign as an event log that can be audited and corrected.

    campaign = warledger.open("club.jsonl")
    print(campaign.state().unit("Grim").cost, campaign.why("Grim", "cost"))

The public API is what the manual shows of this module and of `actions`, `events`, `forms`, `views`, `table` and `reports`.
"""

import typing as _typing
from importlib import import_module as _import

from warledger import actions, events
from warledger._campaign.cached_queries import Glance
from warledger._campaign.campaign import Campaign
from warledger._campaign.opening import create, open
from warledger._campaign.options import Options
from warledger._campaign.repairing import Checkup, repair, verify
from warledger._clock import clock
from warledger._engine.changes import diff
from warledger._features.battles.lists import Muster
from warledger._file.folders import campaigns
from warledger._file.lines import schema
from warledger._queries.audit import Finding
from warledger._queries.following import EventsSince
from warledger._queries.search import ENTRY_KINDS
from warledger._queries.standings import standings
from warledger._values.errors import (
    BusyLedger,
    DamagedLedger,
    InputError,
    LedgerError,
    NewerFormat,
    Problem,
    Refusal,
    Stale,
    StorageError,
    Unanswered,
    WouldConflict,
)
from warledger._values.history import (
    Change,
    Conflict,
    Correction,
    Entry,
    Milestone,
    Offer,
    Part,
    Point,
    Receipt,
    Ref,
    Request,
    Step,
    Task,
    Working,
)
from warledger._values.league import Award, HeadToHead, Honour, Pairing, Round, SavedList, Season, Standing, Standings
from warledger._values.previews import ListedUnit, Preview
from warledger._values.questions import Comparison, PossibleAnswer, Question, Recorded
from warledger._values.sheets import ArmySheet, Fix, ModelSheet, Report, UnitReport, UnitSheet, WoundReport
from warledger._values.sources import ArmySource, CatalogueSource, File, FileSource, Progress, ReportSource, RulesSource
from warledger._values.state import Army, Battle, Fielded, Model, Note, Player, Side, State, Unit
from warledger.events import EntryKind
from warledger_rules.pairing import PairingSystem
from warledger_rules.ruleset import RuleSet
from warledger_rules.settings import PRESETS
from warledger_rules.values import Choice, Item, Stat

__version__ = "3.0.0"
__all__ = [
    "ENTRY_KINDS",
    "PRESETS",
    "Army",
    "ArmySheet",
    "ArmySource",
    "Award",
    "Battle",
    "BusyLedger",
    "Campaign",
    "CatalogueSource",
    "Change",
    "Checkup",
    "Choice",
    "Comparison",
    "Conflict",
    "Correction",
    "DamagedLedger",
    "Entry",
    "EntryKind",
    "EventsSince",
    "Fielded",
    "File",
    "FileSource",
    "Finding",
    "Fix",
    "Glance",
    "HeadToHead",
    "Honour",
    "InputError",
    "Item",
    "LedgerError",
    "ListedUnit",
    "Milestone",
    "Model",
    "ModelSheet",
    "Muster",
    "NewerFormat",
    "Note",
    "Offer",
    "Options",
    "Pairing",
    "PairingSystem",
    "Part",
    "Player",
    "Point",
    "PossibleAnswer",
    "Preview",
    "Problem",
    "Progress",
    "Question",
    "Receipt",
    "Recorded",
    "Ref",
    "Refusal",
    "Report",
    "ReportSource",
    "Request",
    "Round",
    "RuleSet",
    "RulesSource",
    "SavedList",
    "Season",
    "Side",
    "Stale",
    "Standing",
    "Standings",
    "Stat",
    "State",
    "Step",
    "StorageError",
    "Task",
    "Unanswered",
    "Unit",
    "UnitReport",
    "UnitSheet",
    "Working",
    "WouldConflict",
    "WoundReport",
    "actions",
    "campaigns",
    "clock",
    "create",
    "diff",
    "events",
    "forms",
    "open",
    "repair",
    "reports",
    "schema",
    "standings",
    "table",
    "verify",
    "views",
]

if _typing.TYPE_CHECKING:
    from warledger import forms, reports, table, views
else:

    def __getattr__(name: str) -> object:
        """These modules load when they are first used, so that reading a ledger starts quickly."""
        if name in ("forms", "reports", "table", "views"):
            return _import(f"warledger.{name}")
        raise AttributeError(f"module 'warledger' has no attribute {name!r}")
