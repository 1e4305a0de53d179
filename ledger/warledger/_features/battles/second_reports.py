"""Telling when a new report may be of a battle that is recorded already."""

import datetime as dt
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.context import Context, SecondReport
from warledger._engine.projection import Projection
from warledger._features.league.finished_battles import meeting_key, open_season
from warledger._features.league.stores import UNPLAYED
from warledger._history import reports
from warledger._history.battles import BattleEvents, battle_name, battles_in, same_battle
from warledger._history.facts import Account
from warledger._history.parts import Events, without_waivers
from warledger._history.slots import AFTER_THAT_DAY, BATTLE, ROLLS, Key, Slot
from warledger._values.errors import Problem, Refusal
from warledger._values.state import is_named_for_its_sides

RULE = "battle.duplicate"
NEAR = dt.timedelta(days=reports.MOST_DAYS_APART)


def _account(projection: Projection, slot: Slot) -> Account:
    """A battle as it counts, with the name that it has now and, if it is live, all that has been logged."""
    order, begun = projection.order, reports.opening_of(slot.events)
    logged = order.slots[order.index(slot) + 1 : order.first_index(Key(slot.key.anchor, ROLLS))] if begun.live else ()
    name = projection.name(begun.battle)
    shown = projection.world.battles.now.get(begun.battle)
    is_as_begun = name == battle_name(begun) or (shown is not None and is_named_for_its_sides(shown))
    events = (begun if is_as_begun else replace(begun, name=name), *slot.events[1:])
    events += tuple(event for one in logged for event in one.events)
    return Account(ev.Fact(slot.id, slot.part, begun.battle), order.records[slot.id], without_waivers(events))


def _reported_near(projection: Projection, date: dt.date) -> list[Account]:
    order = projection.order
    start, stop = (order.first_index(Key(day)) for day in (str(date - NEAR), f"{date + NEAR}{AFTER_THAT_DAY}"))
    return [_account(projection, slot) for slot in order.slots[start:stop] if slot.begins_battle]


def _settled_their_pairing(context: Context, begun: ev.BattleBegun) -> Iterator[Account]:
    """A forfeit and a game may be for one pairing, however far apart their dates are."""
    world, order, armies = context.world, context.projection.order, reports.armies_in(begun)
    season = open_season(world.seasons.now.values())
    season_id = season.id if season else None
    if begun.friendly or UNPLAYED.get(world, meeting_key(season_id, armies)):
        return
    rounds = (drawn for drawn in reversed(world.rounds.now.values()) if drawn.season_id == season_id)
    latest = next((one for drawn in rounds for one in drawn.pairings if set(one.army_ids) == armies), None)
    battle = world.battles.now.get(latest.battle_id or "") if latest else None
    if battle and (battle.forfeit or begun.forfeit):
        yield _account(context.projection, order.slots[order.first_index(Key(order.anchors[battle.id], BATTLE))])


class Checker:
    """Checks the battles of one action in turn, against those that are recorded and against each other."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._near: dict[dt.date, list[Account]] = {}
        self._in_this_action: dict[tuple[dt.date, frozenset[str]], list[tuple[BattleEvents, str]]] = {}

    def lookalike_of(self, new: Events) -> Account | None:
        """The likeliest: one that says the same, or else the nearest in date."""
        context, begun = self._context, reports.opening_of(new)
        if begun.date not in self._near:
            near = _reported_near(context.projection, begun.date)
            self._near[begun.date] = [one for one in near if one.fact.battle not in context.hidden]
        found = [one for one in self._near[begun.date] if reports.may_be_one(begun, reports.opening_of(one.events))]
        if context.amending:
            # An amendment adds no battle, so only one that would then have just the same report is worth asking about.
            return next((one for one in found if reports.say_the_same(new, one.events)), None)

        def likelihood(one: Account) -> tuple[object, ...]:
            other = reports.opening_of(one.events)
            has_its_name = bool(begun.name) and same_battle(begun, other) and bool(other.name)
            return reports.say_the_same(new, one.events), has_its_name, -abs(other.date - begun.date), one.record.id

        return max([*found, *_settled_their_pairing(context, begun)], key=likelihood, default=None)

    def check(self, battle: BattleEvents, number: int, where: str) -> None:
        """Notes a question for the recorder to ask. Within one file, two rows are two battles unless one repeats the other."""
        begun = battle.begun
        earlier = self._in_this_action.setdefault((begun.date, reports.opponents_in(begun)), [])
        for other, label in earlier:
            is_named_alike = begun.name and other.begun.name and same_battle(begun, other.begun)
            if is_named_alike or reports.say_the_same(battle.events, other.events):
                problem = Problem(f"{battle_name(begun)} looks like a second report of {label}", where, RULE, "force")
                raise Refusal(*self._context.problems, problem)
        earlier.append((battle, where or battle_name(begun)))
        found = self.lookalike_of(battle.events)
        if found and self._context.amending:
            label = f"#{self._context.projection.order.refs[found.record.id]}"
            text = f"{battle_name(begun)} would then look like a second report of {label}"
            raise Refusal(Problem(text, where, RULE), hint="If they are one battle, undo this one instead.")
        if found:
            self._context.second_reports.append(SecondReport(found, battle.events, number, where))


def check_before_redoing(context: Context, entries: Sequence[str]) -> None:
    """A battle that is being brought back may have been reported again since it was undone."""
    projection, order = context.projection, context.projection.order
    for entry in (entry for entry in entries if entry in order.records):
        undo = order.records[order.corrections.undone[entry]]
        for battle in (battle for part in order.parts(order.records[entry]) for battle in battles_in(part)):
            for other in _reported_near(projection, battle.begun.date):
                is_since = not order.ancestry.has_seen(undo, other.record)
                if is_since and reports.may_be_one(battle.begun, reports.opening_of(other.events)):
                    text = f"{battle_name(battle.begun)} looks like #{order.refs[other.record.id]}, which was reported since"
                    raise Refusal(
                        Problem(text, rule=RULE, option="force"), hint="If both were played, redo it by force."
                    )
