"""The entry that starts a campaign, with its name and its rules."""

import os

from warledger import events as ev
from warledger._engine.drafts import new_record
from warledger._file.folders import PathLike, is_bare, locate
from warledger._file.lines import Record, as_written
from warledger._input import scalars
from warledger._input.rulesets import read_rules
from warledger._values.sources import RulesSource


def first_entry(path: PathLike | None, rules: RulesSource, name: str | None, by: str) -> Record:
    events = ev.CampaignBegun(scalars.name(name or _title(path))), ev.RulesAdopted(read_rules(rules))
    return as_written(new_record((), events, scalars.text(by)))


def _title(path: PathLike | None) -> str:
    """From the name that was given, less any bytes of a file's name that are not text."""
    if path is None:
        return "Campaign"
    file = locate(path)
    typed = os.fspath(path) if is_bare(path) else file.stem
    return typed.encode(errors="replace").decode()[:200]
