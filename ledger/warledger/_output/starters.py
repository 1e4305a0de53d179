"""Files to fill in."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from warledger import _clock
from warledger._features.battles.lists import units_of
from warledger._output.exports import to_csv
from warledger._output.toml_text import inline, toml_key
from warledger._values.errors import InputError
from warledger._values.state import State, Unit
from warledger_rules.compiler import game_of
from warledger_rules.game import Game
from warledger_rules.values import ABILITY

# These are for people to edit, so they are laid out as the manual's are, with each stat line on one line.
ARMY = """\
# An army for `warledger enlist`. Put in your own names and figures, and write "-" for a stat that a model lacks.
# A model's cost is for one, with its weapons. With a catalogue, profile = "Name" stands in for cost and stats.
# A unit that is already under way can add, for example: exp = 7, {past}

name = {name}
player = "My Name"
faction = "My Faction"

[[unit]]
name = "First Squad"
kind = "troop"

[[unit.model]]
name = "Trooper"
count = 4
cost = 20
stats = {stats}
weapons = ["Rifle"]

[[unit.model]]
name = "Sergeant"
cost = 30
stats = {stats}
weapons = ["Rifle"]

[[unit]]
name = "Captain"
kind = "individual"
cost = 40
stats = {stats}
weapons = ["Rifle"]
"""
REPORT = """\
# A report for `warledger battle`. Delete the units that stayed at home.
{hints}
name = "New battle"
date = {date}
points = {points}
"""
CATALOGUE = """\
# A catalogue for `warledger catalogue import`. A profile's cost leaves out its weapons.
# Tags that the rules read: sidearm, sword, assault rifle, shotgun, heavy, mortar, sergeant, chronicles,
# artifact, brotherhood, ordinary.

[[profile]]
name = "Trooper"
cost = 12
weapons = ["Rifle"]
stats = {stats}
"""


def starter(
    state: State,
    what: Literal["army", "catalogue", "battle", "rules"],
    armies: Sequence[str] = (),
    *,
    format: Literal["toml", "csv"] = "toml",
) -> str:
    """A file in the campaign's own stats. A battle's lists the units that `armies`, or all armies, can field.

    Raises InputError for an unknown name or a value that makes no sense.
    """
    if (what, format) == ("rules", "toml"):
        return (Path(__file__).parent / "templates" / "rules-starter.toml").read_text("utf-8")
    if what not in ("army", "catalogue", "battle") or format not in ("toml", "csv"):
        raise InputError("a starter is an army, a catalogue or a battle, in toml or csv, or rules in toml")
    game = game_of(state.rules)
    typical = {stat: offer.cap * 2 // 3 for stat, offer in game.stat_offers.items() if offer.cap}
    stats = {stat: 1 if about.wounds else typical.get(stat, 3) for stat, about in game.stats.items()}
    if what == "battle":
        units = [unit for unit in units_of(state, armies) if unit.fit]
        return _report(state, units, format)
    if what == "catalogue":
        return _catalogue(stats, format, has_abilities=game.groups[ABILITY].is_in_use)
    return _army(game, stats, armies[0] if armies else "My Army", format)


def _army(game: Game, stats: dict[str, int], name: str, format: str) -> str:
    if format == "csv":
        of_its_past = ("Exp", "Traits", "Misses") if game.traits else ("Exp", "Deaths", "Advances")
        header = ("Army", "Unit", "Model", "Count", "Cost", *stats, "Weapons", "Equipment", *of_its_past)
        rows = (("First Squad", "Trooper", 4, 20), ("First Squad", "Sergeant", 1, 30), ("Captain", "", 1, 40))
        return to_csv([header, *((name, *row, *stats.values(), "Rifle", "", "", "", "") for row in rows)])
    trait = next((trait for trait, about in game.traits.items() if about.of == "unit" and not about.named), None)
    past = f"traits = {inline([trait])}" if trait else f"deaths = 1, advances = {inline(list(stats)[:1])}"
    return ARMY.format(past=past, name=inline(name), stats=inline(stats))


def _catalogue(stats: dict[str, int], format: str, *, has_abilities: bool) -> str:
    items = (
        ("Rifle", "weapon", 8, "assault rifle"),
        ("Helmet", "equipment", 4, ""),
        *([("Nerves of Steel", ABILITY, 10, "")] if has_abilities else []),
    )
    if format == "csv":
        rows = [
            ("Trooper", "profile", 12, "", "Rifle", *stats.values()),
            *((*item, "", *[""] * len(stats)) for item in items),
        ]
        return to_csv([("Name", "Kind", "Cost", "Tags", "Weapons", *stats), *rows])
    text = CATALOGUE.format(stats=inline(stats))
    for name, kind, cost, tag in items:
        text += f'\n[[{kind}]]\nname = "{name}"\ncost = {cost}\n'
        if tag:
            text += f'tags = ["{tag}"]\n'
    return text


def _report(state: State, units: Sequence[Unit], format: str) -> str:
    if not units:
        raise InputError("there are no units to field")
    today = _clock.today()
    game = game_of(state.rules)
    has_wounds, has_losses = ("wounds" in game.report_has, "losses" in game.report_has)
    if format == "csv":
        cells = {"Points": "", **({} if game.league.score else {"Winner": ""}), "Army": "", "Unit": ""}
        own = {
            **({"Wounds": 0} if has_wounds else {}),
            **dict.fromkeys(game.tallies, 0),
            **({"Lost": "", "Killed": ""} if has_losses else {}),
        }
        rows = [
            {"Date": today, "Battle": "New battle", **cells, "Army": unit.army, "Unit": unit.name, **own}
            for unit in units
        ]
        return to_csv([tuple(rows[0]), *(tuple(row.values()) for row in rows)])
    size = game.budget.usual_size
    text = REPORT.format(
        hints="".join(f"# {hint}\n" for hint in _hints(game, units)), date=today, points=size.least if size else 1000
    )
    for unit in units:
        line: dict[str, object] = {"name": state.label(unit), **({"wounds": 0} if has_wounds else {})}
        line |= {name: 0 for name, tally in game.tallies.items() if tally.of == "unit"}
        if has_losses:
            line |= {"lost": {model.name: 0 for model in unit.models}} if unit.kind == "troop" else {"killed": False}
        text += "\n[[unit]]\n" + "".join(f"{toml_key(key)} = {inline(value)}\n" for key, value in line.items())
    return text


def _hints(game: Game, units: Sequence[Unit]) -> Iterator[str]:
    army = units[0].army
    wounds = "`wounds` are those that a unit inflicted. " if "wounds" in game.report_has else ""
    if game.league.score:
        yield f"{wounds}The score says who won."
    else:
        yield f"{wounds}Add the winner, or leave it out for a draw:"
        yield f"winners = [{inline(army)}]"
    if of_an_army := {name: 0 for name, tally in game.tallies.items() if tally.of == "army"}:
        yield f"tallies = {inline({unit.army: of_an_army for unit in units})}"
    if stake := next((name for name, trait in game.traits.items() if trait.unique and trait.of == "army"), None):
        yield f"stakes = [{inline(stake)}]"
    if counter := next(iter(game.counters_of("army")), None):
        yield f"gains = {inline({army: {counter: 10}})}"
