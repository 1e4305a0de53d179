"""The frozen corpus: ledgers that each release wrote, with the figures that releases gave for them."""

import json
import lzma
import typing

import msgspec

import warledger
from clocks import clock
from kit import ROOT

FOLDER = ROOT / "fixtures" / "formats" / "corpus"
END_OF_TIME = "2199-12-31"
# Every campaign is over by then, though the laptop whose clock is a year fast has left rule changes that still wait.
READ_AT = "2026-12-01 12:00+00:00"
# What has been added since the last release, and so is in no frozen ledger yet.
UNRELEASED_EVENTS = set()
UNRELEASED_CONFLICTS = set()
RELEASED_EVENTS = {kind for kind in typing.get_args(warledger.events.Event) if kind.__name__ not in UNRELEASED_EVENTS}


def ledger_bytes(name):
    return lzma.decompress((FOLDER / f"{name}.jsonl.xz").read_bytes())


def figures_path(name, release):
    return FOLDER / f"{name}.read-by-{release}.json.xz"


def frozen_figures(name, release):
    return json.loads(lzma.decompress(figures_path(name, release).read_bytes()))


def figures(campaign):
    """All that a release says of a ledger, less its wording."""
    with clock(READ_AT):
        size = len(campaign)
        early, middle, late = size // 4, size // 2, size * 3 // 4
        battles = campaign.state().battles
        day = battles[len(battles) // 2].date.isoformat()
        points = [(None, None), (END_OF_TIME, None), (early, None), (late, None), (day, None)]
        points += [(END_OF_TIME, early), (END_OF_TIME, late), (END_OF_TIME, day), (middle, late)]
        said = {
            "order": campaign.refs(order="played"),
            "events": [f"{ref} {type(event).__struct_config__.tag}" for ref, event in campaign.events()],
            "log": [fields(entry, "kind undone undone_by amended_by targets") for entry in campaign.log()],
            "points": {f"at {at}, as known {known}": figures_at(campaign, at, known) for at, known in points},
            "trails": {f"at {at}": trails_at(campaign, at) for at in (None, middle)},
        }
    return json.loads(msgspec.json.encode(said))


def fields(value, names):
    """A field that the release lacks is left out."""
    return {name: getattr(value, name) for name in names.split() if hasattr(value, name)}


def all_but(value, *names):
    return {name: inner for name, inner in msgspec.to_builtins(value).items() if name not in names}


def figures_at(campaign, at, as_known):
    state = campaign.state(at, as_known=as_known)
    seasons = getattr(state, "seasons", ())
    tables = {"all time": warledger.standings(state)}
    tables |= {season.id: warledger.standings(state, season=season.id) for season in seasons}
    return {
        "units": [all_but(unit, "standing") for unit in state.units],
        "armies": state.armies,
        "players": state.players,
        "battles": list(map(battle_figures, state.battles)),
        "conflicts": [fields(conflict, "ref rule kind unit_id amount stands") for conflict in state.conflicts],
        "todo": [fields(task, "kind ref unit_id army_id table") for task in campaign.todo(at=at, as_known=as_known)],
        "tables": {name: table_figures(table) for name, table in tables.items()},
        "seasons": seasons,
        "rounds": getattr(state, "rounds", ()),
        "awards": [all_but(award, "reason") for award in getattr(state, "awards", ())],
        "lists": getattr(state, "lists", ()),
    }


def battle_figures(battle):
    return fields(battle, "id ref date status winners season_id agreement on_hold") | {
        "sides": [fields(side, "names league_points") for side in battle.sides],
        "units": [fields(line.unit, "id cost") | fields(line, "side wounds exp lost killed") for line in battle.units],
    }


def table_figures(table):
    honours = [fields(honour, "units value") for honour in table.honours]
    return fields(table, "armies players head_to_head") | {"honours": honours}


def trails_at(campaign, at):
    state, trails = campaign.state(at), {}
    explained = {unit.id: ["exp", "cost", *unit.stats, *getattr(unit, "counters", ())] for unit in state.units}
    explained |= {army.id: list(getattr(army, "counters", ())) for army in state.armies}
    for holder, names in explained.items():
        for name in names:
            trails[f"{holder} {name}"] = [
                [step.ref, step.rule, step.change, step.value] for step in campaign.why(holder, name, at=at)
            ]
    return trails


def only_what_is_in(frozen, now):
    """A later release may add fields to the state."""
    if isinstance(frozen, dict) and isinstance(now, dict):
        return {key: only_what_is_in(frozen[key], now[key]) for key in frozen if key in now}
    if isinstance(frozen, list) and isinstance(now, list) and len(frozen) == len(now):
        return list(map(only_what_is_in, frozen, now))
    return now
