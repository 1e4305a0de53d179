"""Applying the steps that a roll or a grant comes to."""

from msgspec import Struct
from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.revision import Credit, Revision, allowed_change
from warledger._engine.world import NotedConflict, World, conflict
from warledger._features.armies import equipment
from warledger._features.counters import balances
from warledger._features.hiring import strength
from warledger._features.rolls.stores import ROLL_BOOKS, Reminder
from warledger._features.traits import held_traits
from warledger._values.state import Army, Holder, Unit
from warledger_rules import battle_rules, traits
from warledger_rules.game import BattleFacts
from warledger_rules.game_faults import only_for_a_unit
from warledger_rules.mechanisms import Effect, Trait
from warledger_rules.tables import EffectStep, RollOutcome
from warledger_rules.values import (
    Breach,
    listed,
)


class Origin(Struct, frozen=True):
    """The entry that effects come from, and how their trails begin. A roll may be for a `battle`, and for one `model`."""

    ref: int
    entry: str
    rule: str
    text: str
    lead: str
    battle: str | None = None
    model: str | None = None
    is_chosen: bool = False  # A grant is, and a roll is not.

    def note_conflict(self, world: World, kind: ev.ConflictKind, cause: str, holder: Holder, *, stands: bool) -> None:
        found = conflict(self.ref, self.entry, kind, Breach(self.rule, cause).led_by(self.lead), holder, stands=stands)
        world.conflicts.append(NotedConflict(world.position, found))


def own_and_army_traits(holder: Holder, army: Army) -> tuple[str, ...]:
    """A unit's roll may give its army a trait."""
    return holder.traits if holder is army else (*holder.traits, *army.traits)


def army_of(world: World, holder: Holder) -> Army:
    return world.armies.now[holder.army_id] if isinstance(holder, Unit) else holder


def apply(world: World, holder: Holder, outcome: RollOutcome, origin: Origin) -> list[str] | None:
    """Returns remarks on whatever was lost to a limit, or None if it cannot apply at all, which is a conflict."""
    if (
        cause := outcome.fault
        or (outcome.question and f"it needs {outcome.question.text}")
        or _why_not_for_an_army(world, holder, outcome)
    ):
        origin.note_conflict(world, "dice", cause, holder, stands=False)
        return None
    remarks: list[str] = []
    # For each step that lasts, the serials of the traits that it goes with. Those are kept apart for the unit and for
    # its army, since one's trait cannot take the other's along.
    serials: dict[int | None, dict[str, tuple[int, ...]]] = {}
    for index, step in enumerate(outcome.steps):
        _check_pick(world, world.now(holder.id), step, origin)
        owner = army_of(world, holder).id if isinstance(step.effect, Trait) and step.effect.of == "army" else holder.id
        lasts_with = serials.get(step.within, {}).get(owner, ())
        if step.is_held or lasts_with:
            lasts_with = (held_traits.next_serial(world, owner), *lasts_with)
            serials[index] = serials.get(step.within, {}) | {owner: lasts_with}
        remarks += _apply_step(world, owner, step, lasts_with, origin)
    return list(dict.fromkeys(remarks))


def _why_not_for_an_army(world: World, holder: Holder, outcome: RollOutcome) -> str:
    is_for_a_unit = any(only_for_a_unit(world.game, step.effect) for step in outcome.steps)
    return "that is for a unit, not an army" if is_for_a_unit and isinstance(holder, Army) else ""


def _apply_step(world: World, holder: str, step: EffectStep, serials: tuple[int, ...], origin: Origin) -> list[str]:
    effect, name = step.effect, step.label if step.is_held else ""
    if step.is_spare:
        return [f" (it has {name} already)"]
    text = f"{step.label}, {origin.text[0].lower()}{origin.text[1:]}" if step.label else origin.text
    credit = Credit(traits.rule_id(name) if name else origin.rule, text, origin.ref)
    remarks = held_traits.apply_effect(world, holder, name, effect, serials, credit)
    for counter, amount in {**step.gains, "misses": step.misses}.items():
        for gainer in balances.recipients(world, world.now(holder), counter, _fielded(world, origin)) if amount else ():
            if origin.is_chosen:
                remarks.append(balances.gain_by_choice(world, gainer, counter, amount, credit, origin.lead))
            else:
                remarks.append(balances.gain(world, gainer, counter, amount, credit))
    if unit := world.units.now.get(holder):
        _apply_to_the_unit(world, unit, effect, credit, origin)
    if effect.note:
        book, words = ROLL_BOOKS.get(world, holder), f"{step.label}: {effect.note}" if step.label else effect.note
        reminder = Reminder(holder, origin.ref, origin.entry, words, serials)
        ROLL_BOOKS.put(world, holder, replace(book, reminders=(*book.reminders, reminder)))
    return list(filter(None, remarks))


def _fielded(world: World, origin: Origin) -> list[str] | None:
    battle = world.battles.now.get(origin.battle or "")
    return [line.unit.id for line in battle.units] if battle else None


def _apply_to_the_unit(world: World, unit: Unit, effect: Effect, credit: Credit, origin: Origin) -> None:
    revision = Revision(world, unit, ref=credit.ref)
    if effect.loses:
        equipment.lose_all(revision, effect.loses, credit)
    if effect.dies and unit.kind == "troop":
        living = (index for index, model in enumerate(unit.models) if model.count and origin.model in (None, model.id))
        if (index := next(living, None)) is not None:
            strength.remove_models(revision, index, 1, credit.rule, credit.text)
    elif effect.dies:
        revision.set(status="dead")
    elif effect.retires and unit.status != "dead":
        revision.set(status="retired")
    has_died = effect.dies and revision.unit.gone and not unit.gone
    if has_died and unit.id in (_fielded(world, origin) or ()):
        for_the_living = (rule for rule in world.game.rules if rule.needs_to_live)
        for earning in battle_rules.earnings(for_the_living, BattleFacts(unit.kind)):
            revision.exp(-earning.amount, earning.rule, "Did not live through it")
    if revision.unit is not unit:
        revision.save()
    if effect.promotes and unit.kind == "troop":
        book = ROLL_BOOKS.get(world, unit.id)
        ROLL_BOOKS.put(world, unit.id, replace(book, promotions=(*book.promotions, origin.ref)))


def _check_pick(world: World, holder: Holder, step: EffectStep, origin: Origin) -> None:
    if step.among and (cause := _why_no_effect(world, holder, step.effect)):
        others = (name for name, option in step.among.items() if option != Effect())
        if still_open := [name for name in others if not _why_no_effect(world, holder, step.among[name])]:
            text = f"{step.label} would do nothing, since {cause}. Pick {listed(still_open)}"
            origin.note_conflict(world, "pick", text, holder, stands=True)


def _why_no_effect(world: World, holder: Holder, option: Effect) -> str:
    """It is empty for an option that would do something, and for one that is meant to do nothing. Cost is no gain."""
    if replace(option, stats={}, gains={}, trait="", cost=0) != Effect():
        return ""
    causes: list[str] = []
    if isinstance(holder, Unit):
        moves = (
            allowed_change(world.game, holder, model, *bonus)
            for model in holder.models
            for bonus in option.stats.items()
        )
        causes = ["" if move.bonus else move.limit for move in moves]
    for counter, amount in option.gains.items():
        gainers = balances.recipients(world, holder, counter)
        counts = isinstance(amount, str) or any(balances.would_gain(world, one, counter, amount)[0] for one in gainers)
        causes.append("" if counts else f"{counter} is at its limit")
    if trait := world.game.traits.get(option.trait):
        is_spare = traits.is_spare(trait, option.trait, own_and_army_traits(holder, army_of(world, holder)))
        causes.append(f"it has {option.trait} already" if is_spare else "")
    return listed(dict.fromkeys(causes), "and") if all(causes) else ""
