"""An army as the spreadsheet that `enlist` reads back: a row for each kind of model."""

from collections.abc import Iterator, Mapping, Sequence

from warledger._features.armies.enlisting import model_sheets
from warledger._input.armies import OF_A_CAREER, SETTLED
from warledger._input.grid import AS_TEXT
from warledger._values.sheets import ArmySheet, ModelSheet, UnitSheet

Row = dict[str, object]


def army_rows(army: ArmySheet) -> Iterator[Sequence[object]]:
    """Columns that would be empty are left out. What is a whole army's or unit's is on its first row alone."""
    rows = [
        {"Army": army.name, "Unit": unit.name} | _of_a_model(unit, model) | ({} if index else _of_a_unit(unit))
        for unit in army.units
        for index, model in enumerate(model_sheets(unit))
    ] or [{"Army": army.name, "Unit": "", "Model": ""}]
    rows[0] |= _of_an_army(army)
    always = ("Army", "Unit", "Model")
    header = list(dict.fromkeys(key for row in rows for key, value in row.items() if value != "" or key in always))
    yield header
    yield from ([row.get(key, "") for key in header] for row in rows)


def _cell(names: Sequence[str]) -> str:
    """Commas separate a list only where it has no semicolon, so one name with a comma in it needs one after it."""
    return "; ".join(names) + (";" if len(names) == 1 and "," in names[0] else "")


def _of_a_model(unit: UnitSheet, model: ModelSheet) -> Row:
    advances = unit.advances if model.advances is None else model.advances
    if isinstance(advances, Mapping):
        advances = tuple(f"{stat} +{times}" for stat, times in advances.items())
    return {
        "Model": model.name,
        "Count": model.count,
        "Cost": "" if model.cost is None else model.cost,
        **{stat: "-" if value is None else value for stat, value in model.stats.items()},
        "Weapons": _cell(model.weapons),
        "Equipment": _cell(model.equipment),
        "Ordinary equipment": _cell(model.ordinary_equipment),
        "Shield": model.shield or "",
        "Specialist": {None: "", True: "yes", False: "no"}[model.specialist],
        "Profile": model.profile,
        "Advances": "" if advances is None else _cell(advances) or SETTLED,
        **{name + AS_TEXT: value for name, value in model.other_stats.items()},
    }


def _of_a_unit(unit: UnitSheet) -> Row:
    career = {key: getattr(unit, key) or "" for key in OF_A_CAREER}
    career |= {key: _cell(getattr(unit, key)) for key in ("open_choices", "rolls", "reminders")}
    career |= {"surcharge": unit.surcharge, "status": "" if unit.status == "active" else unit.status}
    career["veteran"] = "yes" if unit.veteran else ""
    # A cell of advances reads as a list, which leaves it in doubt whether the stats hold them.
    has_advances = unit.advances or any(model.advances for model in unit.models)
    return {
        "Kind": unit.kind or "",
        "Extra cost": unit.extra_cost or "",
        "Exp": "" if unit.exp is None else unit.exp,
        "Deaths": unit.deaths or "",
        "Abilities": _cell(unit.abilities),
        "Powers": _cell(unit.powers),
        "Choices": _cell(unit.choices),
        "Traits": _cell(unit.traits),
        "Misses": unit.misses or "",
        **unit.counters,
        "Stats are": unit.stats_are or ("printed" if has_advances else ""),
        **{f"Career {key.replace('_', ' ')}": "" if value is None else value for key, value in career.items()},
        "Note": unit.note,
    }


def _of_an_army(army: ArmySheet) -> Row:
    return {
        "Player": army.player,
        "Faction": army.faction,
        **army.counters,
        "Army traits": _cell(army.traits),
        "Stash weapons": _cell(army.stash_weapons),
        "Stash equipment": _cell(army.stash_equipment),
        "Army note": army.note,
        "Army rolls": _cell(army.rolls),
        "Army reminders": _cell(army.reminders),
    }
