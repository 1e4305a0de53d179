"""Who played on which side of a battle, and who won."""

from collections.abc import Collection, Sequence

from warledger import events as ev
from warledger._engine.context import Context
from warledger._values.errors import InputError, Problem
from warledger._values.names import suggestion
from warledger._values.sheets import Report
from warledger_rules.game import Game
from warledger_rules.values import find_name, listed, name_key


def teams(context: Context, report: Report, fielded: Sequence[str]) -> tuple[ev.Team, ...]:
    """`fielded` has the army of each of its units. Whoever is on no named side is a side alone."""
    guests = list(dict.fromkeys(find_name(guest, report.guests) or guest for guest in report.guests))
    for guest in guests:
        if context.has_army(guest):
            context.fail(f"{guest} is an army of this campaign, so it cannot be a guest", report.where)
    armies = list(fielded)
    for name in report.armies:
        with context.at(report.where):
            if not find_name(name, guests):
                armies.append(_army(context, name))
    named, placed = [], set()
    for names in filter(None, report.sides):
        with context.at(report.where):
            team = _team(context, names, guests)
            for member in (*team.armies, *team.guests):
                if member in placed:
                    called = member if member in guests else context.projection.name(member)
                    raise InputError(f"{called} is in sides twice")
                placed.add(member)
            named.append(team)
    alone = [army for army in dict.fromkeys(armies) if army not in placed]
    if report.sides and alone and not context.problems:
        context.fail(f"{context.projection.name(alone[0])} played, but is on none of the sides", report.where)
    lone_guests = (ev.Team(guests=(guest,)) for guest in guests if guest not in placed)
    return (*named, *(ev.Team((army,)) for army in alone), *lone_guests)


def _team(context: Context, names: Sequence[str], guests: Sequence[str]) -> ev.Team:
    armies = tuple(_army(context, name) for name in names if not find_name(name, guests))
    return ev.Team(armies, tuple(guest for name in names if (guest := find_name(name, guests))))


def _army(context: Context, name: str) -> str:
    try:
        return context.army(name).id
    except InputError as error:
        raise InputError(f"{error} A visitor with no roster goes in guests") from None


def result(
    context: Context, battle: str, sides: Sequence[ev.Team], winners: Sequence[str], *, has_teams: bool
) -> ev.Event:
    """Naming one army of a side makes that whole side the winner. Where no teams were given, allies may all be named."""
    side_of = {context.projection.name(army): team for team in sides for army in team.armies}
    side_of |= {guest: team for team in sides for guest in team.guests}
    side_of |= {army: team for team in sides for army in team.armies if army in winners}  # Named by its id.
    won: list[ev.Team] = []
    for name in winners:
        known = find_name(name, side_of)
        if known is None:
            raise InputError(Problem(_why_no_winner(context, name, side_of), rule="exp.victory"))
        if side_of[known] not in won:
            won.append(side_of[known])
    if not won:
        return ev.BattleDrawn(battle)
    if len(won) > 1 and (has_teams or len(won) == len(sides)):
        text = f"{listed(winners, 'and')} cannot both win: they were on different sides. For a draw, name no winner"
        raise InputError(Problem(text, rule="exp.victory"))
    armies = tuple(army for team in won for army in team.armies)
    guests = tuple(guest for team in won for guest in team.guests)
    return ev.BattleWon(battle, ev.Team(armies, guests))


def _why_no_winner(context: Context, name: str, played: Collection[str]) -> str:
    if context.has_army(name):
        return f"{context.army(name).name} is a winner but did not play. List its units, or add it to armies"
    own = [army.name for army in context.armies() if army.name in played and name_key(army.player) == name_key(name)]
    if own:
        return f"{name} is a player, and a winner is an army. Say {listed(own)}"
    return f'the winner "{name}" did not play.{suggestion(name, played, list_up_to=8)}'


def left_to_the_score(game: Game, result: ev.Event, *, is_a_draw: bool, is_a_forfeit: bool = False) -> ev.Event:
    """Under rules that have a score, to name no winner is not to say that it was a draw."""
    if is_a_draw and isinstance(result, ev.BattleWon):
        raise InputError("the battle is given both a winner and a draw")
    if isinstance(result, ev.BattleDrawn) and game.league.score and not (is_a_draw or is_a_forfeit):
        return ev.BattleEnded(result.battle)
    return result
