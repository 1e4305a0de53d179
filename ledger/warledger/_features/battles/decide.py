"""From battle reports to their events, and back."""

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._features.battles import amending, report_tallies, reporting, sheets, warnings
from warledger._history.battles import battles_in
from warledger._history.parts import Events


def _battle(context: Context, action: actions.Battle) -> list[ev.Event]:
    context.day_first, context.matches = action.day_first, action.match or {}
    return _reported(context, action, live=False)


def _open_battle(context: Context, action: actions.OpenBattle) -> list[ev.Event]:
    return _reported(context, action, live=True)


def _reported(context: Context, action: actions.Battle | actions.OpenBattle, *, live: bool) -> list[ev.Event]:
    reports, old = report_tallies.read(context, action.source), battles_in(context.original_events)
    force = action.force or amending.is_in_place(reports, old)
    return reporting.battles(context, amending.dated(reports, old), force=force, live=live)


def _back_to_battle(context: Context, events: Events) -> actions.Battle | actions.OpenBattle:
    battles = battles_in(events)
    reports = [sheets.report(context.projection, battle.begun, battle.events) for battle in battles]
    source = reports[0] if len(reports) == 1 else reports
    return actions.OpenBattle(source) if battles[0].begun.live else actions.Battle(source)


DECISIONS = Decisions(
    {actions.Battle: ActionType(_battle, ("battle",)), actions.OpenBattle: ActionType(_open_battle, ("opening",))},
    {ev.BattleBegun: _back_to_battle},
    warnings=warnings.battle_warnings,
)
