"""How an army came by its league points, and by its place."""

import contextlib
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from warledger._engine.projection import Projection
from warledger._features.agreement.evolve import entry_with_the_result
from warledger._features.league import tables
from warledger._history.parts import original_id
from warledger._queries.formula_trials import scope_of_a_battle
from warledger._queries.standings import Stretch, kept_sums, stretch
from warledger._values.history import Step
from warledger._values.state import Army, Battle, Side, State
from warledger_rules.formulas import FormulaError
from warledger_rules.values import counted, find_name, listed

FIGURES = ("league points", "place")
RULE = "league"
TIE_BREAKS = {
    "wins": "wins",
    "head-to-head": "points from games between those level",
    "wound-difference": "wound difference",
    "wounds-for": "wounds inflicted",
    "fewest-played": "fewest games played",
}


def is_league_figure(figure: str) -> bool:
    """Whether `why` takes this for an army's place or its league points."""
    return isinstance(figure, str) and find_name(figure.replace("-", " "), FIGURES) is not None


def trail(projection: Projection, state: State, army: Army, figure: str, season: str | None) -> tuple[Step, ...]:
    """The trail of a place is that of the points, then each tie-break that bore on it, and last the place itself."""
    part, total, steps = stretch(state, season), 0, []
    column = find_name(figure, state.rules.league.column or ())
    for step in sorted(_scores(projection, part, army, column), key=lambda step: (step.date, step.battle is None)):
        total += step.change or 0
        record = projection.record(step.ref)
        battle = projection.world.battles.now.get(step.battle_id or "")
        account = entry_with_the_result(projection, battle) if battle else projection.order.current_version(record.id)
        amended_by = None if original_id(account) == account.id else projection.order.refs[account.id]
        steps.append(replace(step, value=total, by=account.by, note=account.note, amended_by=amended_by))
    if find_name(figure, ["place"]):
        last = steps[-1] if steps else Step(1, RULE, None, None, "")
        for text, place in _placing(state, part, kept_sums(projection.kept, part, season).by_army, army):
            steps.append(Step(last.ref, RULE, None, place, text, date=last.date))
    return tuple(steps)


def _working(projection: Projection, battle: Battle, army: Army, column: str | None) -> str:
    """The formula that gave an army its points for a battle, or a column, with its values."""
    scope = scope_of_a_battle(projection, battle)
    league = scope.game.league
    formula = (league.column or {}).get(column, 0) if column else league.points or 0
    with contextlib.suppress(FormulaError):
        if working := scope.work_out(scope.army(army.id) or army, formula).working:
            return f" ({working})"
    return ""


def _scores(projection: Projection, part: Stretch, army: Army, column: str | None) -> Iterator[Step]:
    for battle in part.battles:
        for side in (side for side in battle.sides if any(one.id == army.id for one in side.armies)):
            rivals = tuple(name for other in battle.sides if other is not side for name in other.names)
            points = side.columns.get(army.id, {}).get(column, 0) if column else side.points_of(army.id)
            points, text = points * tables.counts_in_tables(battle), _result_in_words(battle, side, rivals)
            if army.id in (side.columns if column else side.army_points):
                text += _working(projection, battle, army, column)
            yield Step(
                battle.ref,
                f"league.column.{column}" if column else RULE,
                points,
                None,
                text,
                battle.name,
                date=battle.date,
                battle_id=battle.id,
                opponents=rivals,
            )
    for award in (award for award in part.awards if award.army_id == army.id and not column):
        yield Step(award.ref, award.rule, award.points, None, award.reason, date=award.date)


def _result_in_words(battle: Battle, side: Side, rivals: Sequence[str]) -> str:
    verb = {"won": "Beat", "drawn": "Drew with", "lost": "Forfeited to" if battle.forfeit else "Lost to"}
    text = f"{verb[tables.outcome(battle, side)]} {listed(rivals, 'and') or 'nobody'}"
    marks = {
        " by forfeit": battle.forfeit and side.won,
        ", in a friendly": battle.friendly,
        ", not counted until confirmed": battle.on_hold,
        " (disputed)": battle.agreement == "disputed",
    }
    return text + "".join(mark for mark, holds in marks.items() if holds)


def _placing(state: State, part: Stretch, results: tables.Results, army: Army) -> Iterator[tuple[str, str | None]]:
    """Each remark, with the place so far."""
    names = {one.id: one.name for one in state.armies}
    rows = tables.table(part.tie_breaks, names, results)
    (own,) = (row for row in rows if row.id == army.id)
    if own.standing.place is None:
        yield "Not placed, since it has no battle that counts", None
        return
    rivals = [row for row in rows if row.score and row is not own]
    for depth, rule in enumerate(("", *part.tie_breaks)):
        level = [row for row in rivals if row.score[:depth] == own.score[:depth]]
        still_level = [row.standing.name for row in level if row.score[depth] == own.score[depth]]
        ahead = sum(row.score[: depth + 1] > own.score[: depth + 1] for row in rivals)
        if rule:
            sign = -1 if rule == "fewest-played" else 1
            theirs = listed((f"{row.standing.name} {sign * row.score[depth]}" for row in level), "and")
            text = f"Tie-break on {TIE_BREAKS.get(rule, rule)}: {sign * own.score[depth]}, against {theirs}"
        else:
            text = f"{counted(ahead, 'army has', 'armies have')} more points" if ahead else "No army has more points"
            text += f". Level with {listed(still_level, 'and')}" if still_level else ""
        yield text, f"{'joint ' if still_level else ''}{ordinal(ahead + 1)}"
        if not still_level:
            return


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
