"""Who won a battle by its score, and what it is worth in the table."""

from collections.abc import Mapping
from typing import NamedTuple

from warledger import events as ev
from warledger._engine.in_play import BattleInPlay
from warledger._engine.world import World
from warledger._features.battles.in_play import NO_WINNERS, Scores, has_won
from warledger._features.battles.tallies import SCORE
from warledger._features.formulas import figures
from warledger._features.formulas.scope import Scope
from warledger._features.formulas.stores import Played
from warledger._values.state import Army
from warledger_rules import formulas, terms
from warledger_rules.formulas import FormulaError
from warledger_rules.mechanisms import Number
from warledger_rules.values import Breach, FrozenDict, listed, name_key

RULE = "league.score"


class Ending(NamedTuple):
    """`scores` has each side's, under rules that have a score."""

    winners: ev.Team
    scores: list[int] | None = None


def ending(world: World, battle: BattleInPlay, event: ev.Result, scope: Scope | None) -> Ending:
    """A result that is given in so many words stands, and is in conflict if the score disagrees."""
    given = event.winners if isinstance(event, ev.BattleWon) else NO_WINNERS
    name, teams = battle.name, battle.begun.sides
    if scope is None or not world.game.league.score or battle.begun.forfeit:
        if isinstance(event, ev.BattleEnded):
            breach = Breach(RULE, f"{name} names no winner, and the rules have no score at that point")
            world.note_conflict("score", breach, None, stands=True)
        return Ending(given)
    scores = [_score_of(scope, team, world.game.league.score, name) for team in teams]
    leaders = [team for team, score in zip(teams, scores, strict=True) if score == max(scores)]
    by_score = leaders[0] if len(leaders) == 1 < len(teams) else NO_WINNERS
    if isinstance(event, ev.BattleEnded):
        return Ending(by_score, scores)
    if len(teams) > 1 and [has_won(team, given) for team in teams] != [has_won(team, by_score) for team in teams]:
        each = listed((f"{_names(world, team)} {score}" for team, score in zip(teams, scores, strict=True)), "and")
        said = "a draw" if given is NO_WINNERS else f"won by {_names(world, given)}"
        world.note_conflict(
            "score", Breach(RULE, f"{name} is given as {said}, but the score is {each}"), None, stands=True
        )
    return Ending(given, scores)


def _names(world: World, team: ev.Team) -> str:
    return " & ".join(
        [*(world.armies.now[army].name for army in team.armies if army in world.armies.now), *team.guests]
    )


def _score_of(scope: Scope, team: ev.Team, formula: str, battle: str) -> int:
    armies = filter(None, map(scope.world.armies.now.get, team.armies))
    of_armies = sum([_worked_out(scope, army, formula, RULE) for army in armies])
    return of_armies + sum([_score_of_a_guest(scope, guest, formula, battle) for guest in team.guests])


def _score_of_a_guest(scope: Scope, guest: str, formula: str, battle: str) -> int:
    """It is given, or follows from the guest's tallies if the formula reads only tallies."""
    counts, parsed = scope.battle().counts[name_key(guest)], formulas.parse(formula)
    read = [terms.meaning(scope.game, "army", term) for term in parsed.terms]
    tallies = [one.key for one in read if one and one.source == "battle" and "enemy" not in one.links]
    try:
        if SCORE in counts:
            return counts[SCORE]
        if len(tallies) == len(read) and not counts.keys().isdisjoint(tallies):
            return formulas.evaluate(parsed, tuple(counts.get(name, 0) for name in tallies)).value
        cause = f'its score is not given. Write tallies = {{ "{guest}" = {{ score = 0 }} }}'
    except FormulaError as error:
        cause = str(error)
    scope.world.note_conflict("score", Breach(RULE, f"{guest} is a guest at {battle}, and {cause}"), None, stands=True)
    return 0


def _worked_out(scope: Scope, army: Army, formula: Number, rule: str) -> int:
    try:
        return scope.work_out(army, formula).value
    except FormulaError as error:
        figures.note_error(scope.world, rule, army, error)
        return 0


def add_result(world: World, played: Played, battle: BattleInPlay, end: Ending) -> None:
    """So that formulas can read `won`, `drew`, `score` and `career.battles`. A tally that is called score keeps its own count."""
    for index, team in enumerate(battle.begun.sides):
        result = {"drew": 1} if end.winners is NO_WINNERS else {"won": 1} if has_won(team, end.winners) else {}
        result["battles"] = 1
        if end.scores and SCORE not in world.game.tallies:
            result[SCORE] = end.scores[index]
        for member in (*team.armies, *map(name_key, team.guests)):
            for holder in (member, *played.fielded.get(member, ())):
                played.counts[holder].update(result)


def worth(scope: Scope, battle: BattleInPlay, end: Ending) -> Scores:
    """What the league's formulas give each army. A friendly is in no table, and a forfeit adds to no column."""
    league, begun = scope.game.league, battle.begun
    points: dict[str, int] = {}
    columns: dict[str, Mapping[str, int]] = {}
    for army in () if begun.friendly else filter(None, map(scope.world.armies.now.get, battle.sides)):
        has_its_own_price = begun.forfeit and league.forfeit is not None and army.id not in end.winners.armies
        if league.points is not None and not has_its_own_price:
            points[army.id] = _worked_out(scope, army, league.points, "league")
        if league.column and not begun.forfeit:
            each = {name: _worked_out(scope, army, one, f"league.column.{name}") for name, one in league.column.items()}
            columns[army.id] = scope.world.shared(each)
    return Scores(end.scores, FrozenDict(points), FrozenDict(columns))
