"""Taking a trait on and giving it up, with the stats and the cost that last meanwhile."""

from collections.abc import Sequence

from msgspec.structs import replace

from warledger._engine.revision import Revision, StatChange, taken, with_its_remark, within_limits
from warledger._engine.versions import Mark
from warledger._engine.world import Held, Took, World
from warledger._features.counters.balances import Credit
from warledger._values.state import Holder, Model, Unit
from warledger_rules import stats, traits
from warledger_rules.mechanisms import Effect


def next_serial(world: World, holder: str) -> int:
    return max((held.serials[0] for held in world.bookkeeping_of(holder).held), default=0) + 1


def _keep(world: World, holder: str, held: Sequence[Held]) -> None:
    world.bookkeeping.put(holder, replace(world.bookkeeping_of(holder), held=tuple(held)), world.position)


def _show(world: World, holder: Holder, names: tuple[str, ...], shown: str, credit: Credit) -> None:
    holder = replace(holder, traits=names)
    if isinstance(holder, Unit):
        holder = replace(holder, sidelined=traits.sidelining(world.rules, names) is not None)
    world.put(holder, Mark("traits", credit.rule, None, credit.text, None, shown, "", credit.ref))


def _add_to_each(revision: Revision, cost: int, credit: Credit) -> None:
    if cost:
        revision.cost(credit.rule, credit.text, adjustment=revision.unit.adjustment + cost * revision.unit.strength)
        revision.keep_track(cost_each=revision.world.bookkeeping_of(revision.unit.id).cost_each + cost)


def take_on(
    world: World, holder: str, name: str, effect: Effect, serials: tuple[int, ...], credit: Credit
) -> list[str]:
    """Applies an effect's stats and cost: for good, or while the traits with these `serials` are held.

    With a `name`, it is itself a trait. Returns a remark on each stat that could not take all of it.
    """
    if name:
        _show(world, world.now(holder), (*world.now(holder).traits, name), name, credit)
    took, remarks = [], []
    if (unit := world.units.now.get(holder)) and (effect.stats or effect.cost):
        revision = Revision(world, unit, ref=credit.ref)
        for index, model in enumerate(unit.models):
            changes = [within_limits(world, unit, model, stat, bonus) for stat, bonus in effect.stats.items()]
            revision.stats(index, changes, credit.rule, credit.text)
            took += [
                Took(model.id, moved.stat, moved.change, model.stats.get(moved.stat))
                for moved in changes
                if moved.change
            ]
            remarks += [moved.aside for moved in changes if moved.aside]
        _add_to_each(revision, effect.cost, credit)
        revision.save()
    if serials:
        _keep(world, holder, [*world.bookkeeping_of(holder).held, Held(name, serials, tuple(took), effect.cost)])
    return remarks


def begin_with(world: World, holder: str, names: Sequence[str], text: str) -> None:
    """One that comes with traits has only what lasts of them. Penalties go first, so that no bonus is lost to a most."""
    found = [(name, traits.definition(world.rules, name) or Effect()) for name in names]
    for name, trait in sorted(found, key=lambda pair: any(bonus > 0 for bonus in pair[1].stats.values())):
        take_on(
            world,
            holder,
            name,
            trait,
            (next_serial(world, holder),),
            Credit(traits.rule_id(name), f"{text} with {name}"),
        )
    if names:
        world.put(replace(world.now(holder), traits=tuple(names)))


def follow_the_rules(world: World, start: int) -> None:
    """A change of the rules may change which traits keep a unit off the field."""
    for unit in list(world.units.now.values()) if world.rule_sets.times[-1] >= start else ():
        if unit.sidelined != (traits.sidelining(world.rules, unit.traits) is not None):
            world.put(replace(unit, sidelined=not unit.sidelined))


def _given_back(world: World, unit: Unit, model: Model, took: Took) -> StatChange:
    allowed = taken(world.rules, unit, model, took.stat, -took.bonus)
    found = stats.given_back(world.rules, took.stat, model.stats.get(took.stat), -took.bonus, took.before, allowed)
    return with_its_remark(took.stat, -took.bonus, found)


def give_up(world: World, holder: str, trait: Held, credit: Credit) -> None:
    """What came with it goes too. Each stat gives back what it took, whatever the trait has since become."""
    held, serial = world.bookkeeping_of(holder).held, trait.serials[0]
    _keep(world, holder, [other for other in held if serial not in other.serials])
    for gone in (other for other in held if serial in other.serials):
        if gone.name:
            names = list(world.now(holder).traits)
            names.remove(gone.name)
            _show(world, world.now(holder), tuple(names), f"no {gone.name}", credit)
        if unit := world.units.now.get(holder):
            revision = Revision(world, unit)
            for index, model in enumerate(unit.models):
                back = [_given_back(world, unit, model, took) for took in gone.stats if took.model == model.id]
                revision.stats(index, back, credit.rule, credit.text)
            _add_to_each(revision, -gone.cost, credit)
            revision.save()
    book = world.roll_book(holder)
    left = tuple(reminder for reminder in book.reminders if serial not in reminder.serials)
    if left != book.reminders:
        world.rolls.put(holder, replace(book, reminders=left), world.position)
