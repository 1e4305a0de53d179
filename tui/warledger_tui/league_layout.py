"""Seasons, rounds, lists and places, as the command line and the app both draw them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from warledger import HeadToHead, Muster, Round, Season, Standing, Standings, State, Step, views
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
    """The points, game by game, and then whatever decided the place."""
    points = [
        (f"#{one.ref}", one.date, f"{one.change:+}", one.value, one.text) for one in steps if one.change is not None
    ]
    decided = [
        text(f"{one.value}: {one.text}" if one.value else one.text, "bold") for one in steps if one.change is None
    ]
    scored = [table((">", ">", ">", ">", ""), points, tight=True)] if points else []
    return stack(text(heading, "bold"), *(scored or ["No points yet."]), *decided)


def standing_heads(tables: Standings) -> tuple[str, ...]:
    """Those of the columns of figures, as `table` takes them."""
    wounds = (figures_header("Wounds"), ">Against") if tables.has_wounds else ()
    own = (f">{name}" for row in tables.armies[:1] for name in row.columns)
    return ">Played", ">Won", ">Drawn", ">Lost", *wounds, *own, ">Points"


def standing_figures(tables: Standings, row: Standing) -> tuple[int, ...]:
    wounds = (row.wounds_for, row.wounds_against) if tables.has_wounds else ()
    return row.played, row.won, row.drawn, row.lost, *wounds, *row.columns.values(), row.points


def _ranked(tables: Standings, heading: str, rows: Sequence[Standing]) -> list[RenderableType]:
    cells = ((row.place, row.name, *standing_figures(tables, row)) for row in rows)
    return [table((">", heading, *standing_heads(tables)), cells), ""] if rows else []


def players_and_honours(tables: Standings) -> list[RenderableType]:
    honours = [(honour.title, honour.value, ", ".join(honour.units)) for honour in tables.honours]
    return [
        *_ranked(tables, "Player", tables.players),
        *([table(("Honours", ">", ""), honours), ""] if honours else []),
    ]


def head_to_head(rows: Sequence[HeadToHead]) -> list[RenderableType]:
    cells = ((row.army, row.opponent, row.won, row.drawn, row.lost) for row in rows)
    return [table(("Head to head", "Against", ">Won", ">Drawn", ">Lost"), cells)] if rows else []


def standings(tables: Standings) -> RenderableType:
    if not tables.armies:
        return "No armies yet."
    return stack(
        *_ranked(tables, "Army", tables.armies), *players_and_honours(tables), *head_to_head(tables.head_to_head)
    )
