"""An army as the spreadsheet that `enlist` reads back: a row for each kind of model."""

from collections.abc import Iterator, Mapping, Sequence

from warledger._input.armies import CAREER_KEYS, COUNTS, NO_ADVANCES
from warledger._input.grid import AS_TEXT
from warledger._values.sheets import ArmySheet, ModelSheet, UnitSheet, model_sheets

Cells = dict[str, object]


def army_rows(army: ArmySheet) -> Iterator[Sequence[object]]:
    """Columns that would be empty are left out. What is a whole army's or unit's is on its first row alone."""
    rows = [
        {"Army": army.name, "Unit": unit.name} | _model_cells(unit, model) | ({} if index else _unit_cells(unit))
        for unit in army.units
        for index, model in enumerate(model_sheets(unit))
    ] or [{"Army": army.name, "Unit": "", "Model": ""}]
    rows[0] |= _army_cells(army)
    always = ("Army", "Unit", "Model")
    header = list(dict.fromkeys(key for row in rows for key, value in row.items() if value != "" or key in always))
    yield header
    yield from ([row.get(key, "") for key in header] for row in rows)


def _list_cell(names: Sequence[str]) -> str:
    """Commas separate a list only where it has no semicolon, so one name with a comma in it needs one after it."""
    return "; ".join(names) + (";" if len(names) == 1 and "," in names[0] else "")


def _model_cells(unit: UnitSheet, model: ModelSheet) -> Cells:
    advances = unit.advances if model.advances is None else model.advances
    if isinstance(advances, Mapping):
        advances = tuple(f"{stat} +{times}" for stat, times in advances.items())
    return {
        "Model": model.name,
        "Count": model.count,
        "Cost": "" if model.cost is None else model.cost,
        **{stat: "-" if value is None else value for stat, value in model.stats.items()},
        "Weapons": _list_cell(model.weapons),
        "Equipment": _list_cell(model.equipment),
        "Ordinary equipment": _list_cell(model.ordinary_equipment),
        "Shield": model.shield or "",
        "Specialist": {None: "", True: "yes", False: "no"}[model.specialist],
        "Profile": model.profile,
        "Advances": "" if advances is None else _list_cell(advances) or NO_ADVANCES,
        **{name + AS_TEXT: value for name, value in model.other_stats.items()},
    }


def _holdings_cells(sheet: ArmySheet | UnitSheet) -> dict[str, str]:
    counts = {key: tuple(f"{name}={count}" for name, count in getattr(sheet, key).items()) for key in COUNTS}
    lists = {"reminders": sheet.reminders, "pending": sheet.pending, **counts}
    return {key: _list_cell(items) for key, items in lists.items()} | {
        "enlisted_before": "yes" if sheet.enlisted_before else ""
    }


def _unit_cells(unit: UnitSheet) -> Cells:
    career = {key: getattr(unit, key) or "" for key in CAREER_KEYS}
    career |= {key: _list_cell(getattr(unit, key)) for key in ("open_choices", "rolls")} | _holdings_cells(unit)
    career |= {"surcharge": unit.surcharge, "status": "" if unit.status == "active" else unit.status}
    career["veteran"] = "yes" if unit.veteran else ""
    # A cell of advances reads as a list, which leaves it in doubt whether the stats hold them.
    has_advances = unit.advances or any(model.advances for model in unit.models)
    return {
        "Kind": unit.kind or "",
        "Extra cost": unit.extra_cost or "",
        "Exp": "" if unit.exp is None else unit.exp,
        "Deaths": unit.deaths or "",
        "Abilities": _list_cell(unit.abilities),
        "Powers": _list_cell(unit.powers),
        "Choices": _list_cell(unit.choices),
        "Traits": _list_cell(unit.traits),
        "Misses": unit.misses or "",
        **unit.counters,
        "Stats are": unit.stats_are or ("printed" if has_advances else ""),
        **{f"Career {key.replace('_', ' ')}": "" if value is None else value for key, value in career.items()},
        "Note": unit.note,
    }


def _army_cells(army: ArmySheet) -> Cells:
    return {
        "Player": army.player,
        "Faction": army.faction,
        **army.counters,
        "Army traits": _list_cell(army.traits),
        "Stash weapons": _list_cell(army.stash_weapons),
        "Stash equipment": _list_cell(army.stash_equipment),
        "Army note": army.note,
        "Army rolls": _list_cell(army.rolls),
        **{f"Army {key.replace('_', ' ')}": cell for key, cell in _holdings_cells(army).items()},
    }
