"""A preview of an army list, with each warning beside the unit that it is about."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from warledger._values.history import Receipt
from warledger._values.previews import ListedChange, ListedUnit, Preview
from warledger._values.state import State

if TYPE_CHECKING:
    from warledger._engine.context import Context


def preview(receipt: Receipt, before: State, after: State, contexts: Sequence["Context"]) -> Preview:
    in_the_list = {unit: sheet for context in contexts for unit, sheet in context.listed.items()}
    if not in_the_list:
        return Preview(receipt, after, (), receipt.warnings)
    # A spreadsheet's unit is at its first row, and each of its models at a row of its own.
    unit_at = {model.where: unit for unit, sheet in in_the_list.items() for model in sheet.models}
    unit_at |= {sheet.where: unit for unit, sheet in in_the_list.items()}
    doubts: dict[str, list[str]] = {}
    placed = set()
    for doubt in (doubt for context in contexts for doubt in context.doubts if doubt.where and doubt.where in unit_at):
        doubts.setdefault(unit_at[doubt.where], []).append(str(replace(doubt, where="")))
        placed.add(str(doubt))
    olds, units = {unit.id: unit for unit in before.units}, []
    for unit in after.units:
        old, sheet = olds.get(unit.id), in_the_list.get(unit.id)
        if sheet:
            change: ListedChange = "added" if old is None else "unchanged" if old == unit else "changed"
            units.append(ListedUnit(unit, sheet.name, change, tuple(doubts.get(unit.id, ()))))
        elif old and not old.gone and unit.status == "retired":
            units.append(ListedUnit(unit, unit.name, "dropped"))
    return Preview(receipt, after, tuple(units), tuple(text for text in receipt.warnings if text not in placed))
