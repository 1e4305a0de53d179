"""Enlisting a unit that is like another."""

from warledger import actions
from warledger import events as ev
from warledger._engine.context import Context
from warledger._features.armies import enlisting, sheets
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.sheets import ArmySheet


def copy(context: Context, action: actions.Recruit) -> list[ev.Event]:
    unit = context.unit(action.unit)
    army = context.army(action.army or unit.army_id)
    if unit.kind == "personality" and army.id == unit.army_id:
        raise InputError(f"{unit.name} is a personality, of whom an army has only one")
    sheet = sheets.recruit_like(context.projection, context.game, unit, scalars.name(action.name))
    return enlisting.enlist(context, [ArmySheet(army.name, units=(sheet,))])
