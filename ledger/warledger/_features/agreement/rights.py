"""What those who played in a battle cannot do to it alone. It is judged by an entry's effects, so it covers every action.

Names are taken on trust. Anyone who did not play in the battle is taken to be an organiser, and one who did can waive this.
"""

from collections.abc import Iterator

from warledger import events as ev
from warledger._engine.context import Context
from warledger._engine.projection import Trial
from warledger._features.agreement.evolve import AGREEMENTS, Agreement, players_in
from warledger._features.league.stores import ENDINGS
from warledger._history import reports
from warledger._history.battles import battle_in
from warledger._history.parts import Events, stated_events
from warledger._values.state import Battle
from warledger_rules.values import Breach, find_name, listed

RULE = "league.organiser"


def check_recorder(context: Context, trial: Trial, *, is_an_answer: bool = False) -> None:
    """Notes a breach for each battle that the entry on trial changes, and that its recorder may not."""
    world = context.projection.world
    for key in (key for key, old in trial.before[world.battles].items() if old is None and key in world.battles.now):
        _check_a_new_report(context, world.battles.now[key])
    if not (AGREEMENTS.versions(world).now or trial.before[AGREEMENTS.versions(world)] or ENDINGS.versions(world).now):
        return  # Nothing has been said of any report, and no season has ended.

    def agreement_before(key: str) -> Agreement:
        return (
            trial.before[AGREEMENTS.versions(world)].get(key, AGREEMENTS.versions(world).now.get(key))
            or AGREEMENTS.default
        )

    # An answer may have joined a battle to another copy's report of it. If either had a ruling, that one is judged.
    aliases, touched = context.projection.order.duplicates.aliases, trial.before[world.battles]
    ruled = {aliases.get(key, key) for key in touched if agreement_before(key).ruling}
    for key, old in touched.items():
        was, counting = agreement_before(key), aliases.get(key, key)
        other_had_a_ruling = not was.ruling and (counting in ruled or agreement_before(counting).ruling)
        if old and find_name(context.by, players_in(old)) and not other_had_a_ruling:
            new = world.battles.now.get(counting)
            if is_an_answer and new and not was.ruling and _result_of(old) == _result_of(new):
                continue  # Counting one result once is no correction of it.
            for cause in _objections(context, old, new, was, trial):
                context.breach(Breach(RULE, cause), f"{context.by} played in {old.name}")


def _check_a_new_report(context: Context, battle: Battle) -> None:
    """A player cannot add to an ended season, or shed a dispute by undoing the report and making it again."""
    order = context.projection.order
    if not find_name(context.by, players_in(battle)):
        return
    season = context.projection.world.seasons.now.get(battle.season_id or "")
    if season and season.ended and _league_figures(battle):
        text = f"{season.name} has ended, and only an organiser can change its table"
        context.breach(Breach(RULE, text), f"{context.by} played in {battle.name}")
    if not (order.has_agreements and order.corrections.undone):
        return
    words = [slot.lead for slot in order.slots if slot.declared.rests_on and slot.id not in order.corrections.undone]
    ended = {entry for word in words if isinstance(word, ev.ReportConfirmed) for entry in word.ends or ()}
    new = battle_in(order.events(order.records[battle.entry]), battle.id)
    for slot in order.slots:
        dispute, maker = slot.lead, order.records[slot.id].by
        if not isinstance(dispute, ev.ReportDisputed) or dispute not in words or slot.id in ended or slot.events:
            continue
        account = order.records.get(dispute.account)
        old = battle_in(stated_events(account), dispute.battle) if account else ()
        if old and new and not find_name(context.by, [maker]) and _has_the_same_result(old, new):
            text = f"{maker or 'someone'} disputed the same result in #{slot.ref}. Redo that report, and amend it"
            context.breach(Breach(RULE, text), f"{context.by} played in {battle.name}")


def _has_the_same_result(one: Events, other: Events) -> bool:
    ours, theirs = (reports.statements(account)[reports.Topic("result")] for account in (one, other))
    is_the_same = reports.say_the_same(one, other) if ours == reports.BY_SCORE else ours == theirs
    return is_the_same and reports.may_be_one(reports.opening_of(one), reports.opening_of(other))


def _objections(context: Context, old: Battle, new: Battle | None, was: Agreement, trial: Trial) -> Iterator[str]:
    world = context.projection.world
    now = AGREEMENTS.get(world, (new or old).id)
    # A dispute that is amended has another reason, and is no longer what its maker said.
    ended = [dispute.by or "someone" for dispute in was.disputes if dispute not in now.disputes]
    if new and new.status != "open" and (others := [who for who in ended if not find_name(context.by, [who])]):
        yield f"only {listed(others, 'and')} or an organiser can end the dispute"
    elif was.ruling != now.ruling and (was.ruling or new):
        yield "only an organiser can rule on it, or change a ruling"
    elif was.ruling and _facts_of(old) != _facts_of(new):
        yield "an organiser has ruled on it, and only an organiser can change it"
    elif _league_figures(old) != _league_figures(new):
        season = trial.before[world.seasons].get(old.season_id or "") or world.seasons.now.get(old.season_id or "")
        if season and season.ended:
            yield f"{season.name} has ended, and only an organiser can change its table"


def _facts_of(battle: Battle | None) -> object:
    if battle is None:
        return None
    return _result_of(battle), battle.date, {line.unit.id: (line.wounds, line.lost) for line in battle.units}


def _result_of(battle: Battle) -> object:
    sides = {(frozenset(army.id for army in side.armies), side.won, side.league_points) for side in battle.sides}
    return battle.status, battle.friendly, battle.forfeit, sides


def _league_figures(battle: Battle | None) -> object:
    """Wounds are in it too, as a tie-break."""
    if battle is None or battle.on_hold or battle.friendly:
        return None
    return _result_of(battle), battle.season_id, {line.unit.id: line.wounds for line in battle.units if line.wounds}
