"""Seasons, rounds, lists and places, as the command line and the app both draw them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from warledger import Muster, Round, Season, Standing, Standings, State, Step, views
from warledger_tui.tables import figures_header, stack, table, text

if TYPE_CHECKING:
    from rich.console import RenderableType


def champions(season: Season) -> str:
    return ", ".join(season.champions) or ("nobody" if season.ended else "")


def seasons(found: Sequence[Season]) -> RenderableType:
    rows = [(one.name, one.begun, one.ended or "open", champions(one)) for one in found]
    return table(("Season", "Begun", "Ended", "Champions"), rows) if rows else "No season has been begun."


def round_title(state: State, drawn: Round) -> str:
    season = f" of {state.season(drawn.season_id).name}" if drawn.season_id else ""
    left = sum(not pairing.reported for pairing in drawn.pairings)
    return f"Round {drawn.number}{season} ({drawn.system}): {f'{left} to play' if left else 'all played'}"


def without_a_game(drawn: Round) -> list[tuple[str, str]]:
    return [*((army, "a bye") for army in drawn.byes), *((army, "sits it out") for army in drawn.out)]


def one_round(state: State, drawn: Round) -> RenderableType:
    """With the games that its season's earlier rounds still have to play."""
    rows = [(game.title, game.progress) for game in views.games(state, drawn)]
    earlier = (one for one in state.rounds if one.season_id == drawn.season_id and one.number < drawn.number)
    late = [
        (game.title, f"to play, from round {game.number}") for game in views.games(state, *earlier) if not game.battle
    ]
    return stack(text(round_title(state, drawn), "bold"), table(("", ""), [*rows, *without_a_game(drawn), *late]))


def saved_lists(found: Sequence[Muster]) -> RenderableType:
    rows = [(one.army, one.name, views.list_in_brief(one)) for one in found]
    return table(("Army", "List", "Cost"), rows) if rows else "No list has been saved."


def place(heading: str, steps: Sequence[Step]) -> RenderableType:
    def row(step: Step) -> tuple[object, ...]:
        if step.change is None:
            return "", "", "", step.value or "", text(step.text, "bold")
        return f"#{step.ref}", step.date, f"{step.change:+}", step.value, step.text

    return stack(text(heading, "bold"), table((">", ">", ">", ">", ""), map(row, steps)) if steps else "No points yet.")


def standings(tables: Standings) -> RenderableType:
    if not tables.armies:
        return "No armies yet."
    parts: list[RenderableType] = []
    wounds = (figures_header("Wounds"), ">Against") if tables.has_wounds else ()
    columns = (
        ">Played",
        ">Won",
        ">Drawn",
        ">Lost",
        *wounds,
        *(f">{name}" for name in tables.armies[0].columns),
        ">Points",
    )

    def cells(row: Standing) -> tuple[object, ...]:
        wounds = (row.wounds_for, row.wounds_against) if tables.has_wounds else ()
        return row.place, row.name, row.played, row.won, row.drawn, row.lost, *wounds, *row.columns.values(), row.points

    for name, rows in (("Army", tables.armies), ("Player", tables.players)):
        if rows:
            parts += [table((">", name, *columns), map(cells, rows)), ""]
    if tables.honours:
        honours = ((honour.title, honour.value, ", ".join(honour.units)) for honour in tables.honours)
        parts += [table(("Honours", ">", ""), honours), ""]
    if tables.head_to_head:
        pairs = ((row.army, row.opponent, row.won, row.drawn, row.lost) for row in tables.head_to_head)
        parts.append(table(("Head to head", "Against", ">Won", ">Drawn", ">Lost"), pairs))
    return stack(*parts)
