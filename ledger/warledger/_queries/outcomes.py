"""The figures that depend on an answer, from the campaign as each answer would leave it."""

from collections.abc import Iterator, Sequence
from typing import Any

from warledger._engine.changes import diff
from warledger._queries.standings import standings
from warledger._values.questions import Comparison
from warledger._values.state import State

NOTHING = "–"
# The table tells of these better, and a battle's own tallies are among a question's details.
TOLD_ELSEWHERE = ("battle", "league points awarded", "league points", "player", "name", "points", "result")


def outcomes(states: Sequence[State], *, with_lists: bool = True) -> tuple[Comparison, ...]:
    """Each row has a value for each state. Without `with_lists`, what units took into past battles is left out."""
    rows: dict[str, list[object]] = {}
    battles = set() if with_lists else {battle.id for state in states for battle in state.battles}
    for index, state in enumerate(states[1:], 1):
        for change in diff(states[0], state):
            if change.figure not in TOLD_ELSEWHERE and change.id not in battles:
                figure = "Exp" if change.figure == "exp" else change.figure
                label = f"{change.subject}{f', {change.model}' if change.model else ''}: {figure}"
                rows.setdefault(label, [change.before] * len(states))[index] = change.after
    tables = [dict(_table_figures(state)) for state in states]
    in_tables = {label: [table.get(label) for table in tables] for table in tables for label in table}
    # A player's row only repeats their army's, unless the army has changed hands.
    has_moved_armies = any(len(set(values)) > 1 for (kind, _), values in in_tables.items() if kind == "army")
    league = {label: values for (kind, label), values in in_tables.items() if kind == "army" or not has_moved_armies}
    for label in [label for label, values in league.items() if label.endswith("points") and len(set(values)) > 1]:
        league.pop(label.replace("league points", "games played"), None)  # It would only repeat that.
    league |= _seasons_of_battles(states)
    conflicts = {
        "Other conflicts": [sum(one.kind not in ("twin", "repeat") for one in state.conflicts) for state in states]
    }
    every: dict[str, Sequence[object]] = {**league, **rows, **conflicts}
    found = (Comparison(label, tuple(map(_shown, values))) for label, values in every.items())
    return tuple(row for row in found if row.differs)


def _seasons_of_battles(states: Sequence[State]) -> dict[str, list[Any]]:
    """For the battles that every one of the states has."""
    if not states[0].seasons:
        return {}
    seasons = [{battle.id: battle.season for battle in state.battles} for state in states]
    shared = (battle for battle in states[0].battles if all(battle.id in of_one for of_one in seasons))
    return {f"{battle.name}: season": [of_one[battle.id] for of_one in seasons] for battle in shared}


def _table_figures(state: State) -> Iterator[tuple[tuple[str, str], int]]:
    table = standings(state)
    for kind, rows in (("army", table.armies), ("player", table.players)):
        for row in rows:
            yield (kind, f"{row.name}: games played"), row.played
            yield (kind, f"{row.name}: league points"), row.points


def _shown(value: object) -> str:
    return NOTHING if value in (None, "") else str(value)
