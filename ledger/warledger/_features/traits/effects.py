"""Applying the steps that an effect comes to."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.revision import Credit, Revision
from warledger._engine.versions import Mark
from warledger._engine.world import NotedConflict, World, conflict
from warledger._features.armies import equipment, stash
from warledger._features.choices import pending
from warledger._features.counters import balances
from warledger._features.formulas.scope import Scope
from warledger._features.formulas.subjects import Subject
from warledger._features.hiring import strength
from warledger._features.rolls.stores import ROLL_BOOKS, Pending, Reminder
from warledger._features.traits import held_traits
from warledger._values.state import Army, Holder, Unit
from warledger_rules import battle_rules, outcomes, traits
from warledger_rules.formulas import FormulaError
from warledger_rules.game import BattleFacts, Game
from warledger_rules.game_faults import only_for_a_unit
from warledger_rules.mechanisms import Effect, Trait, each_name
from warledger_rules.outcomes import EffectStep, RollOutcome
from warledger_rules.values import (
    Breach,
)

UNAPPLIED = "no effect"  # The figure of a mark that is in no trail, and only has the receipt say why nothing moved.


class Origin(Struct, frozen=True):
    """The entry that effects come from, and how their trails begin. A roll may be for a `battle`, and for one `model`.

    What is left to do is for this `occasion`. All of it lasts while the traits with these `serials` are held.
    """

    ref: int
    entry: str
    rule: str
    text: str
    lead: str
    battle: str | None = None
    model: str | None = None
    is_chosen: bool = False  # A grant is, and a roll is not.
    occasion: ev.Occasion | None = None
    serials: tuple[int, ...] = ()
    is_for_every_model: bool = False  # A roll for a troop that was destroyed is.
    is_planned: bool = False  # It was worked out together with others, some of which have applied since.

    def note_conflict(self, world: World, kind: ev.ConflictKind, cause: str, holder: Holder, *, stands: bool) -> None:
        found = conflict(self.ref, self.entry, kind, Breach(self.rule, cause).led_by(self.lead), holder, stands=stands)
        world.conflicts.append(NotedConflict(world.position, found))


def army_of(world: World, holder: Holder) -> Army:
    return world.armies.now[holder.army_id] if isinstance(holder, Unit) else holder


@lru_cache(maxsize=4096)
def _is_only_for_a_unit(game: Game, outcome: RollOutcome) -> bool:
    return any(only_for_a_unit(game, step.effect) for step in outcome.steps)


def why_not_applied(world: World, holder: Holder, outcome: RollOutcome) -> str:
    if isinstance(holder, Army) and _is_only_for_a_unit(world.game, outcome):
        return outcome.fault or "that is for a unit, not an army"
    return outcome.error or outcome.fault or (f"it needs {outcome.question.text}" if outcome.question else "")


def apply(world: World, holder: Holder, outcome: RollOutcome, origin: Origin) -> list[str] | None:
    """Returns remarks on whatever was lost to a limit, or None if it cannot apply at all, which is a conflict."""
    if cause := why_not_applied(world, holder, outcome):
        origin.note_conflict(world, "formula" if outcome.error else "dice", cause, holder, stands=False)
        return None
    remarks: list[str] = []
    # For each step that lasts, the serials of the traits that it goes with. Those are kept apart for the unit and for
    # its army, since one's trait cannot take the other's along.
    serials: dict[int | None, dict[str, tuple[int, ...]]] = {None: {holder.id: origin.serials}}
    skipped: set[int | None] = set()
    for index, step in enumerate(outcome.steps):
        if step.within in skipped:
            skipped.add(index)
            continue
        if step.is_held and origin.is_planned and (cause := _why_no_room_now(world, holder.id, step.label)):
            skipped.add(index)
            step = EffectStep(step.label, obstacle=cause)
        if step.objection:
            origin.note_conflict(world, "pick", step.objection, holder, stands=True)
        owner = army_of(world, holder).id if isinstance(step.effect, Trait) and step.effect.of == "army" else holder.id
        lasts_with = serials[step.within].get(owner, ()) if step.within in serials else ()
        if step.is_held or lasts_with:
            lasts_with = (held_traits.next_serial(world, owner), *lasts_with)
            serials[index] = serials.get(step.within, {}) | {owner: lasts_with}
        remarks += _apply_step(world, owner, step, lasts_with, origin)
    for part in (part for part in outcome.deferred if part.within not in skipped) if outcome.deferred else ():
        lasts_with = serials.get(part.within, {}).get(holder.id, ())
        occasion = origin.occasion or ev.Occasion(origin.rule, origin.entry)
        pending.add(
            world,
            holder.id,
            Pending(occasion, part.label, part.effect, part.local, lasts_with),
            part.question,
            origin.ref,
        )
    return list(dict.fromkeys(filter(None, remarks))) if any(remarks) else []


def _why_no_room_now(world: World, holder: str, trait: str) -> str:
    try:
        return outcomes.Walk(world.game, Subject(Scope(world), world.now(holder))).why_no_room(traits.base_name(trait))
    except FormulaError as error:
        return str(error)


def _apply_step(world: World, holder: str, step: EffectStep, serials: tuple[int, ...], origin: Origin) -> list[str]:
    effect, name = step.effect, step.label if step.is_held else ""
    text = f"{step.label}, {origin.text[0].lower()}{origin.text[1:]}" if step.label else origin.text
    credit = Credit(traits.rule_id(name) if name else origin.rule, text, origin.ref)
    if step.obstacle:
        world.put(
            world.now(holder), Mark(UNAPPLIED, origin.rule, None, text, aside=f" ({step.obstacle})", falls_short=True)
        )
        return [f" ({step.obstacle})"]
    if step.is_removed:
        _remove(
            world,
            world.now(holder),
            step.label,
            replace(credit, text=f"{step.label} removed, {text.removeprefix(f'{step.label}, ')}"),
        )
        return []

    def credit_for(figure: str) -> Credit:
        working = step.workings.get(figure)
        return Credit(credit.rule, f"{text} ({working})", credit.ref) if working else credit

    for counter, price in step.price.items():
        for payer in balances.recipients(world, world.now(holder), counter, _fielded(world, origin)) if price else ():
            balances.pay(world, payer, counter, price, credit_for(counter), origin.lead, origin.rule)
    remarks = []
    if serials or step.stats or step.cost:
        remarks = held_traits.apply_effect(world, holder, name, step.stats, step.cost, serials, credit_for)
    for counter, amount in ({**step.gains, "misses": step.misses} if step.misses else step.gains).items():
        for gainer in balances.recipients(world, world.now(holder), counter, _fielded(world, origin)) if amount else ():
            if origin.is_chosen:
                remarks.append(
                    balances.gain_by_choice(world, gainer, counter, amount, credit_for(counter), origin.lead)
                )
            else:
                remarks.append(
                    balances.gain(world, gainer, counter, amount, credit_for(counter), climbs=not origin.is_planned)
                )
    if effect.changes_the_unit and (unit := world.units.now.get(holder)):
        _apply_to_the_unit(world, unit, effect, credit, origin)
    if effect.finds:
        found = [item for name in each_name(effect.finds) if (item := equipment.as_catalogued(world, name))]
        stash.change(world, army_of(world, world.now(holder)).id, found, (), credit)
    if effect.note:
        book, words = ROLL_BOOKS.get(world, holder), f"{step.label}: {effect.note}" if step.label else effect.note
        reminder = Reminder(holder, origin.ref, origin.entry, words, serials)
        ROLL_BOOKS.put(world, holder, replace(book, reminders=(*book.reminders, reminder)))
    return remarks


def _remove(world: World, holder: Holder, name: str, credit: Credit) -> None:
    """A unit's effect may take its army's trait. One that has still to be picked or named goes with its choice."""
    for owner in (holder, army_of(world, holder)):
        if held := held_traits.latest_held(world, owner.id, name):
            held_traits.remove_trait(world, owner.id, held, credit)
            return
    for choice in ROLL_BOOKS.get(world, holder.id).choices:
        to_come = (one for given in each_name(choice.pending.effect.trait) for one in traits.options(world.game, given))
        if traits.matching(world.game, name, to_come):
            pending.close(world, holder.id, choice)
            return


def _fielded(world: World, origin: Origin) -> Iterable[str] | None:
    battle = world.battles.now.get(origin.battle or "")
    return (line.unit.id for line in battle.units) if battle else None


def _apply_to_the_unit(world: World, unit: Unit, effect: Effect, credit: Credit, origin: Origin) -> None:
    revision = Revision(world, unit, ref=credit.ref)
    if effect.loses:
        equipment.give_up(revision, effect.loses, credit)
    if effect.stashes:
        stash.change(
            world,
            unit.army_id,
            equipment.give_up(revision, effect.stashes, credit),
            (),
            replace(credit, text=f"From {unit.name}"),
        )
    if effect.dies and unit.kind == "troop":
        living = (index for index, model in enumerate(unit.models) if model.count and origin.model in (None, model.id))
        for index in list(living)[: None if origin.is_for_every_model else 1]:
            count = unit.models[index].count if origin.is_for_every_model else 1
            strength.remove_models(revision, index, count, credit.rule, credit.text)
    elif effect.dies:
        revision.set(status="dead")
    elif effect.retires and unit.status != "dead":
        revision.set(status="retired")
    has_died = effect.dies and revision.unit.gone and not unit.gone
    if has_died:
        world.trigger(unit.id, "died")
    if has_died and unit.id in (_fielded(world, origin) or ()):
        for_the_living = (rule for rule in world.game.rules if rule.needs_to_live)
        for earning in battle_rules.earnings(for_the_living, BattleFacts(unit.kind)):
            revision.exp(-earning.amount, earning.rule, "Did not live through it")
    if revision.unit is not unit:
        revision.save()
    if effect.promotes and unit.kind == "troop":
        book = ROLL_BOOKS.get(world, unit.id)
        ROLL_BOOKS.put(world, unit.id, replace(book, promotions=(*book.promotions, origin.ref)))
