"""Battle reports: one from TOML, or a season of them from a spreadsheet."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from warledger._input import files, scalars
from warledger._input.collector import Collector
from warledger._input.columns import check_unknown_columns, header_recogniser
from warledger._input.dates import infer_day_first, parse_date
from warledger._input.grid import Grid, grids
from warledger._input.shape import conform, loose_key, spellings
from warledger._values.errors import InputError
from warledger._values.sheets import Report, UnitReport
from warledger._values.sources import ReportSource
from warledger_rules.mechanisms import Owner

KEYS = (
    "date",
    "battle",
    "points",
    "board",
    "note",
    "army",
    "opponent",
    "guests",
    "winners",
    "result",
    "friendly",
    "forfeit",
    "stakes",
)
UNIT_KEYS = ("unit", "wounds", "ignored", "lost", "killed")
HEADERS = {"name": "battle", "game": "battle", "played": "date", "armies": "army", "army1": "army", "army2": "opponent"}
HEADERS |= {"armya": "army", "armyb": "opponent", "against": "opponent", "vs": "opponent", "outcome": "result"}
RESULTS = dict.fromkeys(("w", "win", "won", "victory"), "won") | dict.fromkeys(("l", "loss", "lost", "defeat"), "lost")
RESULTS |= dict.fromkeys(("d", "draw", "drawn", "drew", "tie", "tied"), "drawn")


def read_reports(
    source: ReportSource, collector: Collector, tallies: Mapping[str, Owner], *, is_scored: bool
) -> list[Report]:
    """`tallies` are the game's, with whose each is. If it `is_scored`, a report need not say who won."""
    name = ""
    found: Sequence[object]
    if files.is_file(source):
        content, name = files.read(source, collector.warn)
        found = (
            _from_table(content, name, collector, tallies, is_scored=is_scored)
            if files.kind_of(content, name) == "table"
            else [files.document(content, name)]
        )
    else:
        found = source if isinstance(source, Sequence) else [source]
    tidied = (_gains_by_name(_killed_as_count(_tallies_together(data, tallies))) for data in found)
    return [report for data in tidied if (report := conform(data, Report, name, collector))]


def _tallies_together(report: object, tallies: Mapping[str, Owner]) -> object:
    """In a game that has tallies, each key of a unit's line that is not one of a line's own is taken for one."""
    if not tallies or not isinstance(report, Mapping):
        return report
    named, own = {loose_key(name) for name in tallies}, spellings(UnitReport.__struct_fields__)

    def line(unit: object) -> object:
        if not isinstance(unit, Mapping):
            return unit
        loose = {key: loose_key(str(key)) for key in unit}
        given = {key: _count(unit[key]) for key in unit if loose[key] in named or loose[key] not in own}
        together: object = next((unit[key] for key in unit if own.get(loose[key]) == "tallies"), {})
        if not given or not isinstance(together, Mapping):
            return unit
        others = {key: value for key, value in unit.items() if key not in given and own.get(loose[key]) != "tallies"}
        return others | {"tallies": {**together, **given}}

    return {
        key: [*map(line, value)]
        if loose_key(str(key)) in ("unit", "units") and isinstance(value, list | tuple)
        else value
        for key, value in report.items()
    }


def _count(value: object) -> object:
    """A tally that one unit has or has not, as a star player's, is often written as a yes or a tick."""
    word = scalars.shown(value).strip('"').strip().lower()
    return 1 if word in scalars.YES else 0 if word in scalars.NO else value


def _gains_by_name(report: object) -> object:
    """Gains may be listed as units are, each with the name of its army or unit, in place of a table of names."""
    if not isinstance(report, Mapping):
        return report
    key = next((key for key in report if loose_key(str(key)) in ("gain", "gains")), None)
    if key is None or not isinstance(report[key], list | tuple):
        return report
    by_name: dict[object, dict[object, object]] = {}
    for row in report[key]:
        fields = row if isinstance(row, Mapping) else ()
        naming = [field for field in fields if loose_key(str(field)) in ("name", "army", "unit")]
        if len(naming) != 1 or scalars.name(row[naming[0]]) in by_name:
            return report  # Its reader says what it should be.
        by_name[scalars.name(row[naming[0]])] = {field: value for field, value in row.items() if field not in naming}
    return {**report, key: by_name}


def _killed_as_count(report: object) -> object:
    """Killed = 1 is a count as well as a yes. They agree for an individual, and for a troop it is then asked which."""

    def line(unit: object) -> object:
        given = (
            {spellings(UNIT_KEYS).get(loose_key(str(k))): v for k, v in unit.items()}
            if isinstance(unit, Mapping)
            else {}
        )
        if isinstance(unit, Mapping) and scalars.as_whole(given.get("killed")) == 1 and not given.get("lost"):
            return {
                **{k: v for k, v in unit.items() if spellings(UNIT_KEYS).get(loose_key(str(k))) != "lost"},
                "lost": 1,
            }
        return unit

    if not isinstance(report, Mapping):
        return report
    return {key: [*map(line, value)] if isinstance(value, list | tuple) else value for key, value in report.items()}


def _from_table(
    content: files.Content, name: str, collector: Collector, tallies: Mapping[str, Owner], *, is_scored: bool
) -> list[dict[str, Any]]:
    """Rows with one date and name are one battle, unless they pair other armies. A unit's row may leave those out."""
    battles: list[dict[str, Any]] = []
    by_day_and_name: dict[object, list[dict[str, Any]]] = {}
    keys, owners = (*KEYS, *UNIT_KEYS), {**({"score": "army"} if is_scored else {}), **tallies}
    of_tallies = {
        spelling: f"{owners[tally]} {tally}"
        for spelling, tally in spellings(tuple(owners)).items()
        if spelling not in spellings(keys) or spelling == loose_key(tally)
    }
    recognise = header_recogniser(keys, HEADERS | of_tallies)
    for grid in grids(content, name, recognise, "Date, Battle, Army, Opponent and Winner", collector):
        missing = (tally for tally, owner in tallies.items() if f"{owner} {tally}" not in grid.columns)
        check_unknown_columns(grid, (*keys, *missing), "was left out", collector)
        if "date" not in grid.columns:
            raise files.input_error("there is no Date column", grid.where)
        if not (is_scored or grid.columns & {"winners", "result"}):
            raise files.input_error("there is no Winner column", grid.where)
        battles += _battles_of(grid, by_day_and_name, collector)
    if not battles and not collector.problems:
        raise files.input_error("there are no rows under the header", name)
    for battle in battles:
        with collector.at(battle["where"]):
            _finish(battle, collector, is_scored=is_scored)
    return battles


def _battles_of(
    grid: Grid, by_day_and_name: dict[object, list[dict[str, Any]]], collector: Collector
) -> list[dict[str, Any]]:
    """Those that begin in this sheet. A row that has no date has that of the row `above`."""
    day_first = collector.day_first
    if day_first is None:
        day_first = infer_day_first(row.cells["date"] for row in grid.rows if "date" in row.cells)
    begun: list[dict[str, Any]] = []
    above: dict[str, Any] | None = None
    has_had_a_date = False
    for row in grid.rows:
        with collector.at(row.where):
            cells = row.cells
            if "date" in cells:
                has_had_a_date = True
                date = parse_date(cells["date"], day_first, in_file=True)
            elif above:
                date = above["date"]
            elif has_had_a_date:
                continue  # It belongs to a row whose date could not be read, which has been reported.
            else:
                raise InputError("the row has no date")
            continued = above if "unit" in cells and not cells.keys() & {"date", "battle"} else None
            title = continued["name"] if continued else scalars.text(cells.get("battle", ""))
            is_a_whole_game = not title and "unit" not in cells and ("opponent" in cells or "result" not in cells)
            games = [] if is_a_whole_game else by_day_and_name.setdefault((date, loose_key(title)), [])
            battle = (
                continued if continued and not cells.keys() & {"army", "opponent"} else _battle_for_row(cells, games)
            )
            if battle is None:
                battle = {"name": title, "date": date, "where": row.where, "results": {}, "armies": []}
                begun.append(battle)
                games.append(battle)
            above = battle
            _add_row(battle, cells, row.where)
    return begun


def _finish(battle: dict[str, Any], collector: Collector, *, is_scored: bool) -> None:
    """Turns what its rows said of the result into winners, and drops what only reading them needed."""
    results, is_paired = battle.pop("results"), battle.pop("paired", False)
    has_a_result = bool(results) or not scalars.absent(battle.get("winners"))
    if not (has_a_result or is_scored):
        collector.warn('it has no result, so it was taken as a draw. Write "draw" to say so', battle["where"])
    _set_winners(battle, results)
    battle["draw"] = is_scored and has_a_result and not battle["winners"]
    armies = {loose_key(army) for army in battle["armies"]}
    if not is_paired and len(armies) > 3:
        text = f"its {len(armies)} armies were taken as one battle. For separate games, name each or its Opponent"
        collector.warn(text, battle["where"])


def _battle_for_row(cells: Mapping[str, object], games: Sequence[dict[str, Any]]) -> dict[str, Any] | None:
    """The one that a row belongs to, of the games that share its date and name. An Opponent fixes who played."""
    named = {loose_key(army) for key in ("army", "opponent") for army in _names(cells.get(key))}
    for game in games[::-1]:
        playing = set(map(loose_key, game["armies"]))
        if game.get("paired"):
            fits = named == playing if "opponent" in cells else named <= playing
        else:
            fits = playing <= named or "opponent" not in cells
        if fits:
            return game
    return None


def _names(value: object) -> list[str]:
    return (
        []
        if scalars.absent(value)
        else [part.strip() for part in re.split(r"[;\n]", scalars.text(value, None)) if part.strip()]
    )


def _add_row(battle: dict[str, Any], cells: Mapping[str, object], where: str) -> None:
    for key in ("points", "board", "note", "winners", "friendly", "forfeit"):
        if key in cells and loose_key(str(battle.setdefault(key, cells[key]))) != loose_key(str(cells[key])):
            raise InputError(f"{key} is {scalars.shown(cells[key])} here and {scalars.shown(battle[key])} above")
    ours, theirs = _names(cells.get("army")), _names(cells.get("opponent"))
    battle["armies"] = list(dict.fromkeys([*battle["armies"], *ours, *theirs]))
    battle |= {"paired": True} if ours and theirs else {}
    battle["guests"] = [*battle.get("guests", ()), *_names(cells.get("guests"))]
    if ours and theirs and len(ours + theirs) > 2:
        battle["sides"] = [ours, theirs]
    if "result" in cells:
        if (result := RESULTS.get(loose_key(str(cells["result"])))) is None or not ours:
            raise InputError(
                f"a result is won, lost or drawn, for the row's army, not {scalars.shown(cells['result'])}"
            )
        opposite = {"won": "lost", "lost": "won"}.get(result, result)
        for army, outcome in [(army, result) for army in ours] + [(army, opposite) for army in theirs]:
            if battle["results"].setdefault(army, outcome) != outcome:
                raise InputError(f"{army} has {outcome} here and {battle['results'][army]} above")
    battle["stakes"] = list(dict.fromkeys([*battle.get("stakes", ()), *_names(cells.get("stakes"))]))
    tallies = _add_tallies_of_a_side(battle, cells, ours or _names(cells.get("guests")))
    if "unit" in cells:
        unit = {key: cells[key] for key in UNIT_KEYS[1:] if not scalars.absent(cells.get(key))}
        if loose_key(str(unit.get("lost"))) == "all":
            unit |= {"lost": 0, "killed": True}
        unit |= {"lost": _losses(unit["lost"])} if "lost" in unit else {}
        called = scalars.name(cells["unit"])
        called = f"{ours[0]}/{called}" if len(ours) == 1 else called
        battle.setdefault("unit", []).append({**unit, "tallies": tallies, "name": called, "where": where})
    elif any(not scalars.absent(cells.get(key)) for key in UNIT_KEYS):
        raise InputError("the row has wounds or losses but names no unit")


def _add_tallies_of_a_side(
    battle: dict[str, Any], cells: Mapping[str, object], names: Sequence[str]
) -> dict[str, object]:
    """Returns those that are the row's unit's. The others are its army's or its guest's, and may be repeated on each row."""
    of_the_unit = {}
    for key, value in cells.items():
        owner, _space, tally = key.partition(" ")
        if not tally or scalars.absent(value):
            continue
        if owner == "unit" and "unit" in cells:
            of_the_unit[tally] = _count(value)
            continue
        if len(names) != 1:
            raise InputError(f"the row has {tally}, so it must name the one army or guest whose that is")
        counts = battle.setdefault("tallies", {}).setdefault(names[0], {})
        if str(counts.setdefault(tally, _count(value))) != str(_count(value)):
            raise InputError(
                f"{names[0]} has {tally} {scalars.shown(value)} here and {scalars.shown(counts[tally])} above"
            )
    return of_the_unit


def _losses(value: object) -> object:
    """A number, or a list such as "Trooper 2; Sergeant"."""
    if not isinstance(value, str) or scalars.as_whole(value) is not None:
        return value
    lost: dict[str, int] = {}
    for part in filter(None, map(str.strip, re.split(r"[;,\n]", value[:2000]))):
        match = re.fullmatch(r"(?P<count>\d+)\s*[x×]?\s+(?P<model>.+)", part)
        match = match or re.fullmatch(r"(?P<model>.+?)(\s*[=:×]\s*|\s+x?\s*)(?P<count>\d+)", part)
        model, count = (match["model"], int(match["count"])) if match else (part, 1)
        lost[model] = lost.get(model, 0) + count
    return lost


def _set_winners(battle: dict[str, Any], results: Mapping[str, str]) -> None:
    written = battle.get("winners")
    # An army may be called Drew.
    is_a_side = loose_key(str(written)) in map(loose_key, battle["armies"] + battle["guests"])
    is_a_draw = RESULTS.get(loose_key(str(written))) == "drawn" and not is_a_side
    named = [] if is_a_draw else _names(written)
    won = [army for army, result in results.items() if result == "won"]
    lost = {loose_key(army) for army, result in results.items() if result == "lost"}
    has_other_winners = written is not None and won and set(map(loose_key, won)) != set(map(loose_key, named))
    if has_other_winners or (lost and is_a_draw) or not lost.isdisjoint(map(loose_key, named)):
        raise InputError("the Winner and Result columns disagree")
    if lost and not won and not named:
        others = [army for army in dict.fromkeys(battle["armies"] + battle["guests"]) if army not in results]
        if len(others) != 1:
            raise InputError("an army lost, but nothing says who won")
        won = others
    if "drawn" in results.values() and (won or named):
        raise InputError("the battle is given both a winner and a draw")
    battle["winners"] = named or won
