"""Tables as CSV, JSON and Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import msgspec

from warledger._campaign.campaign import Campaign
from warledger._features.league.tables import outcome
from warledger._output.army_table import army_rows
from warledger._queries.standings import standings
from warledger._values.errors import InputError
from warledger._values.history import Entry, Point
from warledger._values.league import Standing, Standings
from warledger._values.sheets import ArmySheet
from warledger._values.state import Fielded, Side, State
from warledger_rules.compiler import game_of

Rows = Iterator[Sequence[object]]
SEPARATORS = {"csv": ",", "tsv": "\t"}
FORMULA = re.compile(r"'*\s*[-+=@].|[\t\r]", re.DOTALL)
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
NUMBER_OR_DATE = re.compile(
    rf"[($£€]?[.,]?\d[\d ./,:–-]*(e[+-]?\d+|[%)]|[ap]m)?|true|false|(\d+[-/ ]*{MONTH}|{MONTH}[-/ ]*\d+)[-/, \d]*",
    re.IGNORECASE,
)
MARKDOWN = re.compile(r"(?P<address>(?<![^\s(])https?://[^\s<>|\\`\[\]]*[^\s<>|\\`\[\].,;:!?)])|[\\`*_\[\]<>|&~$]")


def export(
    campaign: Campaign,
    what: Literal["roster", "battles", "standings", "log"],
    format: Literal["csv", "tsv", "json", "markdown"] = "csv",
    *,
    at: Point | None = None,
    as_known: Point | None = None,
    season: str | None = None,
) -> str:
    """One of the campaign's tables, now or at any point in its history. The standings may be for one `season`."""
    if season is not None and what != "standings":
        raise InputError("only the standings are exported for one season")
    state = campaign.state(at, as_known=as_known)
    data: object
    if what == "roster":
        data, rows = state.roster(), _roster(state)
    elif what == "battles":
        data, rows = state.battles, _battles(state)
    elif what == "standings":
        data, rows = (tables := standings(state, season=season)), _standings(tables)
    elif what == "log":
        data, rows = (log := campaign.log(at=at, as_known=as_known)), _log(log)
    else:
        raise InputError(f'the roster, battles, standings or log can be exported, not "{what}"')
    if format == "json":
        return msgspec.json.format(msgspec.json.encode(data)).decode() + "\n"
    if format not in (*SEPARATORS, "markdown"):
        raise InputError(f'the format is csv, tsv, json or markdown, not "{format}"')
    return _markdown(rows) if format == "markdown" else to_csv(rows, SEPARATORS[format])


def _roster(state: State) -> Rows:
    """A unit's own figures are on its first row only, so that a column can be summed."""
    game = game_of(state.rules)
    stats = list(game.stat_names)
    own: tuple[str, ...] = ("Exp", "Rank", "Deaths", "Cost", "Abilities")
    has_traits, its_counters = bool(game.traits or game.tables), list(game.counters_of("unit"))
    its_figures = [figure.name for figure in game.figures_of("unit") if not figure.is_hidden]
    own += (*(("Traits", "Misses") if has_traits else ()), *its_counters, *its_figures)
    yield "Army", "Unit", "Kind", "Status", *own, "Model", "Count", *stats, "Weapons", "Equipment"
    for unit in state.roster():
        figures: Sequence[object] = unit.exp, unit.rank, unit.deaths, unit.cost, "; ".join(unit.abilities)
        traits = ("; ".join(unit.traits), unit.misses) if has_traits else ()
        figures = (*figures, *traits, *map(unit.counters.get, its_counters), *map(unit.computed.get, its_figures))
        for model in unit.models:
            values = ["-" if (value := model.stats.get(stat)) is None else value for stat in stats]
            gear = "; ".join(model.weapons), "; ".join(model.equipment)
            yield unit.army, unit.name, unit.kind, unit.status, *figures, model.name, model.count, *values, *gear
            figures = [None] * len(own)


def _battles(state: State) -> Rows:
    tallies, is_scored = state.rules.tally, bool(state.rules.league.score)
    own = [*(["Score"] if is_scored and "score" not in tallies else []), *tallies]
    yield "Ref", "Date", "Battle", "Points", "Army", "Player", "Result", "Units", "Cost", "Wounds", "Lost", *own
    for battle in state.battles:
        start = battle.ref, battle.date, battle.name, battle.points
        for side in battle.sides:
            result = "open" if battle.status == "open" else outcome(battle, side)
            for army in side.armies:
                lines = [line for line in battle.units if line.unit.army_id == army.id]
                totals = [sum(line.unit.cost for line in lines), sum(line.wounds for line in lines)]
                totals.append(sum(sum(line.lost.values()) for line in lines))
                yield (
                    *start,
                    army.name,
                    army.player,
                    result,
                    "; ".join(line.unit.name for line in lines),
                    *totals,
                    *_counts(own, side, army.id, lines),
                )
            yield from (
                (*start, guest, None, result, None, None, None, None, *_counts(own, side, guest, ()))
                for guest in side.guests
            )


def _counts(names: Sequence[str], side: Side, member: str, lines: Sequence[Fielded]) -> list[int | None]:
    """The side's score, and the tallies of one of its armies or guests."""
    each = [side.tallies.get(member, {}), *(line.tallies for line in lines)]
    return [side.score if name == "Score" else sum(counts.get(name, 0) for counts in each) for name in names]


def _standings(tables: Standings) -> Rows:
    fields = [field for field in Standing.__struct_fields__ if field != "columns"]
    own = tables.armies[0].columns if tables.armies else ()
    yield "Table", *(field.replace("_", " ").capitalize() for field in fields), *own
    for table, rows in (("armies", tables.armies), ("players", tables.players)):
        yield from ((table, *(getattr(row, field) for field in fields), *row.columns.values()) for row in rows)


def _log(log: Sequence[Entry]) -> Rows:
    yield "Ref", "Recorded", "By", "Kind", "Summary", "Undone", "Amended by", "Note"
    for entry in log:
        undone = "yes" if entry.undone else "no"
        yield (
            entry.ref,
            entry.recorded.isoformat(),
            entry.by,
            entry.kind,
            entry.summary,
            undone,
            entry.amended_by,
            entry.note,
        )


def to_csv(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    return "".join(separator.join(_quoted(_as_text(cell)) for cell in row) + "\n" for row in rows)


def _quoted(cell: object) -> str:
    """The csv module quotes only for its own separator, and a spreadsheet may split on any of the three."""
    text = "" if cell is None else str(cell)
    return '"{}"'.format(text.replace('"', '""')) if re.search(r'[",;\t\r\n]', text) else text


def _as_text(cell: object) -> object:
    """Text that a spreadsheet would run gets an apostrophe. What it would take for a date or a number is put as ="3/10"."""
    if isinstance(cell, str) and FORMULA.match(cell):
        return f"'{cell}"
    return f'="{cell}"' if isinstance(cell, str) and NUMBER_OR_DATE.fullmatch(cell) else cell


def army_table(army: ArmySheet, format: Literal["csv", "tsv"] = "csv") -> str:
    """The spreadsheet that `enlist` would read this army from.

    Raises InputError for an unknown name or a value that makes no sense.
    """
    if format not in SEPARATORS:
        raise InputError(f'the format is csv or tsv, not "{format}"')
    return to_csv(army_rows(army), SEPARATORS[format])


def _markdown(rows: Rows) -> str:
    def escaped(found: re.Match[str]) -> str:
        # A backslash would be part of an address, so that goes in the brackets that end all markup instead.
        return f"<{found['address']}>" if found["address"] else f"\\{found[0]}"

    def cell(value: object) -> str:
        return MARKDOWN.sub(escaped, " ".join(("" if value is None else str(value)).split()))

    header, *body = ([cell(value) for value in row] for row in rows)
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *body))
