"""When a table is due, and which of its rows a result gives."""

from collections.abc import Sequence
from functools import lru_cache

from warledger_rules import dice, traits
from warledger_rules.game import Game
from warledger_rules.mechanisms import Cause, Row, Table, each_name
from warledger_rules.values import UnitKind, listed


@lru_cache(maxsize=4096)
def due(game: Game, cause: Cause, kind: UnitKind | None, held: tuple[str, ...] = ()) -> Sequence[str]:
    """The tables for a unit of this kind, or with none for an army, that has the traits `held`."""

    def is_for_it(table: Table) -> bool:
        if table.needs and table.needs not in map(traits.base_name, held):
            return False
        if cause == "battle" and not table.kinds:
            return kind is None
        return kind in table.kinds or not table.kinds

    return [name for name, table in game.tables.items() if table.when == cause and is_for_it(table)]


def times_due(table: Table, held: Sequence[str]) -> int:
    """A table that `needs` a trait is rolled after a battle once for each that is held."""
    return sum(traits.base_name(name) == table.needs for name in held) if table.needs else 1


def row_name(row: Row) -> str:
    return row.name or listed(each_name(row.trait), "and")


def row_for(table: Table, result: int) -> Row:
    """The one that begins highest without passing the result, or else the one that begins lowest."""
    starts = {span.low: row for row in table.rows for span in dice.spans(row.roll)}
    return starts[max((start for start in starts if start <= result), default=min(starts))]


def is_plain(table: Table) -> bool:
    """Whether its results are just those of its dice."""
    return table.modifier == 0 and table.count == 1
