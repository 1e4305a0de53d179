"""From confirming, disputing or ruling on a report to the event, and back."""

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._features.agreement import rights
from warledger._features.agreement.evolve import disputes_of, entry_with_the_result, players_in, upheld_figures
from warledger._file.lines import Record
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.names import matching
from warledger._values.state import Battle
from warledger_rules.values import Breach, find_name, listed, name_key

RULE = "league"


def _battles_of(context: Context, ref: int | str) -> list[Battle]:
    """Those that an entry reports, amends or closes, or that it is a word on."""
    record = context.projection.stating_entry(ref)
    last = record.events[-1]
    named = last.battle if isinstance(last, ev.ReportDisputed | ev.Result) else None
    # Another copy's report of the same battle may count in its place.
    ids = {named, *(kept.battle for fact, kept in context.projection.order.repeats.items() if fact.entry == record.id)}
    return [battle for battle in context.world.battles.now.values() if battle.entry == record.id or battle.id in ids]


def _finished_battle(context: Context, wanted: str | int) -> Battle:
    number = str(wanted).removeprefix("#")
    if number.isdecimal() and len(number) < 9 and not matching(context.world.battles.now.values(), str(wanted)):
        found = _battles_of(context, int(number))
        if not found:
            raise InputError(f"#{number} is no report that counts")
        battle = context.battle(found[0].id if len(found) == 1 else found[0].ref)
    else:
        battle = context.battle(wanted)
    if battle.status == "open":
        raise InputError(f"{battle.name} is still being played")
    return battle


def _report_version(context: Context, battle: Battle) -> Record:
    return context.projection.order.current_version(battle.entry)


def _confirm(context: Context, action: actions.Confirm) -> list[ev.Event]:
    battle = _finished_battle(context, action.battle)
    if battle.agreement == "confirmed" and not context.amending:
        return []
    if any(isinstance(event, ev.ReportConfirmed) and event.ruling for event in context.original_events):
        raise InputError("a ruling on a dispute can be undone, but not amended")
    players, disputes = players_in(battle), disputes_of(context.projection, battle)
    own = [dispute for dispute in disputes if name_key(dispute.by) == name_key(context.by)]
    lead = f"{battle.name} cannot be confirmed"
    if disputes and not own:
        who = listed(dict.fromkeys(dispute.by or "someone" for dispute in disputes), "and")
        context.breach(
            Breach(RULE, f"{who} disputes it, so it is for them to confirm, or for an organiser to accept"), lead
        )
    elif find_name(context.by, players) and find_name(
        context.by, [entry_with_the_result(context.projection, battle).by]
    ):
        if own:  # They have put it right themselves. That ends their dispute, and the other side has still to agree.
            return [ev.ReportConfirmed(battle.id, "", ends=tuple(dispute.entry for dispute in own))]
        others = [player for player in players if not find_name(player, [context.by])]
        text = f"{context.by} gave this account of it, so it is for {listed(others) or 'an organiser'} to confirm"
        context.breach(Breach(RULE, text), lead)
    ends = tuple(dispute.entry for dispute in own or disputes)
    # An amendment of it goes on ending what it had ended.
    ends += tuple(
        entry for old in context.original_events if isinstance(old, ev.ReportConfirmed) for entry in old.ends or ()
    )
    return [ev.ReportConfirmed(battle.id, _report_version(context, battle).id, ends=ends)]


def _dispute(context: Context, action: actions.Dispute) -> list[ev.Event]:
    battle = _finished_battle(context, action.battle)
    if battle.ruling and not context.amending:
        text = f"an organiser has ruled on it ({battle.ruling}), and only an organiser can undo that"
        context.breach(Breach(RULE, text), f"{battle.name} cannot be disputed")
    maker = context.amending.record.by if context.amending else context.by
    if find_name(context.by, players_in(battle)) and not find_name(context.by, [maker]):
        text = f"only {maker or 'its maker'} or an organiser can reword the dispute"
        context.breach(Breach(rights.RULE, text), f"{context.by} played in {battle.name}")
    return [ev.ReportDisputed(battle.id, _report_version(context, battle).id, scalars.reason(action.reason))]


def ruling_on_a_dispute(context: Context, action: actions.Accept) -> list[ev.Event]:
    """What accepting a disputed report, or the dispute itself, records. It is nothing if there is no dispute."""
    battles = [context.battle(action.battle)] if action.battle else _battles_of(context, action.ref)
    disputed = [battle for battle in battles if battle.agreement == "disputed"]
    if len(disputed) > 1:
        raise InputError(
            f"which battle's dispute? Say {listed(context.battle_label(battle.id) for battle in disputed)}"
        )
    return [
        ev.ReportConfirmed(
            battle.id,
            _report_version(context, battle).id,
            scalars.reason(action.reason),
            tuple(dispute.entry for dispute in disputes_of(context.projection, battle)),
            upheld_figures(battle),
        )
        for battle in disputed
    ]


DECISIONS = Decisions(
    {actions.Confirm: ActionType(_confirm, ("confirmation",)), actions.Dispute: ActionType(_dispute, ("dispute",))},
    {
        ev.ReportConfirmed: lambda context, events: actions.Confirm(context.battle_label(events[0].battle)),
        ev.ReportDisputed: lambda context, events: actions.Dispute(
            context.battle_label(events[0].battle), events[0].reason
        ),
    },
)
