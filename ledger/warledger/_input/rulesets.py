"""Rule sets and changes to them, from a preset's name, a club's file or typed keys."""

import csv
import os
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from warledger._file.folders import expanded
from warledger._input import files, scalars
from warledger._input.collector import Collector
from warledger._input.shape import conform, loose_key, spellings
from warledger._values.errors import InputError, Problem
from warledger._values.names import suggestion
from warledger._values.sources import File, RulesSource
from warledger_rules.compiler.faults import faults_of_new_rules
from warledger_rules.ruleset import TIE_BREAKS, RuleSet
from warledger_rules.settings import PRESETS, Patch, as_data, patched, preset
from warledger_rules.values import find_name, listed


def preset_named(source: object) -> str | None:
    return find_name(os.fspath(source), PRESETS) if isinstance(source, str | os.PathLike) else None


def read_rules(source: RulesSource, current: RuleSet | None = None) -> RuleSet:
    """A file that has no `stats` of its own is laid over its `base`, or else over the `current` rules."""
    if isinstance(source, RuleSet):
        return checked(as_data(source), "")
    if known := preset_named(source):
        return preset(known)
    name = files.name_of(source)
    if files.is_file(source):
        is_on_disk = not isinstance(source, File) or source.data is None
        if is_on_disk and not os.path.lexists(expanded(name)):
            hint = suggestion(name, PRESETS, list_up_to=9)
            raise files.input_error(f"there is no such rule set or file.{hint}", name)
        data = files.toml(*files.read(source))
    elif isinstance(source, Mapping):
        files.check_depth(source)
        data = dict(source)
    else:
        raise InputError(f"the rules should be a preset's name, a file or a table, not {scalars.shown(source)}")
    keys = {loose_key(str(key)): key for key in data}
    if "base" in keys:
        if (known := find_name(str(data.pop(keys["base"])), PRESETS)) is None:
            raise files.input_error(f"this should be {listed(PRESETS)}", f"{name}, base")
        current = preset(known)
    elif "stats" in keys:
        return checked(data, name)
    if current is None:
        text = f'a rules file needs base = "warzone" (or {listed(PRESETS[1:])}) to build on, or its own [stats]'
        raise InputError(Problem(text, name, option="base"))
    return checked(patched(as_data(current), respelled(data, as_data(current))), name)


def checked(data: Patch, name: str) -> RuleSet:
    collector = Collector()
    rules = conform(data, RuleSet, name, collector)
    rules = _with_tie_breaks_respelled(rules) if rules else None
    misread = list(collector.problems)
    for key, text in faults_of_new_rules(rules) if rules else ():
        where = ", ".join(filter(None, (name, key)))
        # A value that could not be read has been dropped, which is no second fault.
        if not any(problem.where == where for problem in misread):
            collector.fail(text, where)
    if rules is None or collector.problems:
        raise InputError(*collector.problems)
    return rules


def _with_tie_breaks_respelled(rules: RuleSet) -> RuleSet:
    known = spellings((*TIE_BREAKS, *(rules.league.column or ())))
    tie_breaks = tuple(known.get(loose_key(name), name) for name in rules.league.tie_breaks)
    return replace(rules, league=replace(rules.league, tie_breaks=tie_breaks))


def respelled(patch: Patch, data: Patch) -> dict[str, Any]:
    """`patch` with its keys spelled as `data` spells them, and the word "none" as a removal."""
    result: dict[str, Any] = {}
    known = {loose_key(key).removesuffix("s"): key for key in data} | {loose_key(key): key for key in data}
    for key, value in ((str(key), value) for key, value in patch.items()):
        spelled = key if key in data else known.get(loose_key(key)) or known.get(loose_key(key).removesuffix("s"), key)
        if isinstance(value, Mapping):
            inner = data.get(spelled)
            value = respelled(value, inner if isinstance(inner, Mapping) else {})
        result[spelled] = None if isinstance(value, str) and value.strip().lower() == "none" else value
    return result


def nested(settings: Mapping[str, Any]) -> dict[str, Any]:
    """{"exp.victory": "2"} as {"exp": {"victory": "2"}}. A part of a key that has a dot in it goes in quotes."""
    files.check_depth(settings)
    patch: dict[str, Any] = {}
    for key, value in settings.items():
        *tables, last = next(csv.reader([scalars.name(key)], delimiter="."))
        if isinstance(value, str) and value.strip()[:1] in ("[", "{", '"'):
            value = files.toml(f"value = {scalars.text(value, 10_000)}", key)["value"]
        table = patch
        for name in tables:
            table = table.setdefault(name, {})
            if not isinstance(table, dict):
                raise files.input_error("it is inside another key that is being set", key)
        table[last] = dict(value) if isinstance(value, Mapping) else value
    files.check_depth(patch)
    return patch
