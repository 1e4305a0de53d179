"""A club night as text for a chat."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence

from warledger._campaign.campaign import Campaign
from warledger._input.dates import parse_date
from warledger._queries.league_trails import ordinal
from warledger._queries.standings import standings
from warledger._values.errors import InputError
from warledger._values.state import Battle, State, is_named_for_its_sides
from warledger._views import rounds
from warledger._views.wording import wording
from warledger_rules.compiler import game_of
from warledger_rules.values import counted, listed

LONGEST_MESSAGE = 2000
LONGEST_LINE = 900  # Even if each character takes two of a chat's units, it fits a message.
# Chats do not agree on how to escape anything, so each character that one of them acts on becomes one that looks like it.
HARMLESS_CHARACTERS = str.maketrans("@*_~`|<>[]#\\:&", "＠∗＿∼ˋ∣‹›［］＃⧵∶＆")  # noqa: RUF001


def _without_markup(typed: str) -> str:
    """Every line opens with words or a bullet of the digest's own, so none can become a list, a quote or a command."""
    return " ".join(typed.translate(HARMLESS_CHARACTERS).split())


def digest(campaign: Campaign, date: dt.date | str | None = None) -> tuple[str, ...]:
    """The latest club night, or that of a `date`, in messages of at most 2,000 characters.

    It has the results, promotions and deaths, the table, and the games that are still to be played.
    """
    state = campaign.state()
    finished = [battle for battle in state.battles if battle.status != "open"]
    if date is not None:
        day = parse_date(date)
        if not any(battle.date == day for battle in finished):
            raise InputError(f"no battle was played on {day}")
        state = campaign.state(day)
    elif not finished and not state.rounds:
        raise InputError("there is no battle or round to tell of yet")
    night = _latest_night(state)
    heading = f"Club night of {night[0].date.day} {night[0].date:%B %Y}" if night else "News"
    sections = {
        "Results": map(_result, night),
        "Promotions": _promotions(state, night),
        "Deaths" if "deaths" in game_of(state.rules).features else "Losses": _deaths(state, night),
        **_table(state, night),
        **_to_play(state),
    }
    blocks = [[f"{heading}: {_without_markup(state.name)}"]]
    reword = wording(campaign).reword
    for title, lines in sections.items():
        if bullets := [f"• {_without_markup(reword(line))}" for line in lines]:
            blocks.append([title, *bullets])
    return _messages(blocks)


def _latest_night(state: State) -> list[Battle]:
    """A forfeit is often recorded on a later day, and does not make that day a club night."""
    finished = [battle for battle in state.battles if battle.status != "open"]
    finished = [battle for battle in finished if battle.season_id == finished[-1].season_id]
    played = [battle for battle in finished if not battle.forfeit] or finished
    return [battle for battle in finished if battle.date >= played[-1].date]


def _result(battle: Battle) -> str:
    is_unnamed = is_named_for_its_sides(battle) or battle.name.startswith(f"Battle of {battle.date}")
    name = "" if is_unnamed else f" at {battle.name}"
    doubt = rounds.agreement(battle) if battle.agreement != "confirmed" else ""
    return f"{battle.result}{name}{f' ({doubt})' if doubt else ''}"


def _promotions(state: State, night: Sequence[Battle]) -> Iterator[str]:
    before = {line.unit.id: line.unit for battle in reversed(night) for line in battle.units}
    for unit in (unit for unit in state.roster() if unit.id in before):
        if unit.rank and unit.rank_exp > before[unit.id].rank_exp:
            yield f"{unit.name} of {unit.army} reached the rank {unit.rank}"
        if unit.status == "promoted":
            yield f"The last of {unit.name} of {unit.army} goes on as an individual"


def _deaths(state: State, night: Sequence[Battle]) -> Iterator[str]:
    units, can_die = {unit.id: unit for unit in state.units}, "deaths" in game_of(state.rules).features
    for unit in (units[line.unit.id] for battle in night for line in battle.units if line.killed):
        if not can_die and not unit.gone:
            fate = "was out of action"
        elif unit.kind == "troop":
            fate = "was wiped out"
        else:
            fate = "died" if unit.gone else f"died, and now costs {unit.cost}"
        yield f"{unit.name} of {unit.army} {fate}"


def _table(state: State, night: Sequence[Battle]) -> dict[str, Iterable[str]]:
    """That of the night's own season, even if another has begun since."""
    season = state.season(night[-1].season_id) if night and night[-1].season_id else None
    rows = standings(state, season=season.id if season else None).armies
    lines = [
        f"{ordinal(row.place)} {row.name}, {counted(row.points, 'point')} (won {row.won}, drew {row.drawn}, lost {row.lost}"
        + "".join(f", {column} {value}" for column, value in row.columns.items())
        + ")"
        for row in rows
        if row.place
    ]
    if season is None:
        return {"Table": lines}
    title = f"{'Final table' if season.ended else 'Table'}: {_without_markup(season.name)}"
    return {title: lines, "Champions": season.champions}


def _to_play(state: State) -> dict[str, Iterable[str]]:
    season, drawn = rounds.current_season(state), rounds.current_rounds(state)
    sections: dict[str, Iterable[str]] = {}
    for one in () if season and season.ended else drawn:
        if lines := [game.title for game in rounds.games(state, one) if game.battle is None]:
            byes = [f"{listed(one.byes, 'and')} {'has a bye' if len(one.byes) == 1 else 'have byes'}"]
            sections[f"To play in round {one.number}"] = [*lines, *(byes if one.byes and one is drawn[-1] else ())]
    return sections


def _length(text: str) -> int:
    """As chats count it, in which an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def _messages(blocks: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """A section is kept in one message if it can be. Otherwise it is split between lines."""
    messages = [""]
    for block in blocks:
        lines = [line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}…" for line in block]
        whole = "\n".join(lines)
        for index, piece in enumerate([whole] if _length(whole) <= LONGEST_MESSAGE else lines):
            longer = (messages[-1] + ("\n" if index else "\n\n") + piece).lstrip("\n")
            if _length(longer) <= LONGEST_MESSAGE:
                messages[-1] = longer
            else:
                messages.append(piece)
    return tuple(messages)
