"""Taking a trait on and giving it up, with the stats and the cost that last meanwhile."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from warledger._engine.revision import (
    Credit,
    Revision,
    StatChange,
    allowed_change,
    limited_stat_change,
    stat_change_with_remark,
)
from warledger._engine.versions import Mark
from warledger._engine.world import Store, World
from warledger._features.choices import pending
from warledger._values.state import Holder, Model, Unit
from warledger_rules import stats, traits
from warledger_rules.mechanisms import Trait
from warledger_rules.values import (
    FrozenDict,
    Stat,
    name_key,
)


class StatTaken(NamedTuple):
    """The `bonus` that one kind of model's stat took from a trait, and what that stat was `before`."""

    model: str
    stat: str
    bonus: int
    before: Stat


class Held(Struct, frozen=True, gc=False):
    """What lasts while a trait is held: what its stats took, and the `cost` of each model.

    `serials` are its own and those of the traits that it came with. A row or an option that came with one has no `name`.
    """

    name: str
    serials: tuple[int, ...]
    stats: tuple[StatTaken, ...] = ()
    cost: int = 0


HELD = Store[tuple[Held, ...]](())  # By the id of a unit or an army.
COST_EACH = Store(0)  # By the unit's id, what effects have added to the cost of each of its models.
NO_CAPS: Mapping[str, int] = FrozenDict()


def next_serial(world: World, holder: str) -> int:
    return max((held.serials[0] for held in HELD.get(world, holder)), default=0) + 1


def _show(world: World, holder: Holder, names: tuple[str, ...], shown: str, credit: Credit) -> None:
    holder = replace(holder, traits=names)
    if isinstance(holder, Unit):
        holder = replace(holder, sidelined=traits.sidelining(world.game, names) is not None)
    world.put(holder, Mark("traits", credit.rule, None, credit.text, None, shown, "", credit.ref))


def add_cost_to_each(revision: Revision, cost: int, credit: Credit) -> None:
    if cost:
        world, unit = revision.world, revision.unit
        revision.cost(credit.rule, credit.text, adjustment=unit.adjustment + cost * unit.strength)
        COST_EACH.put(world, unit.id, COST_EACH.get(world, unit.id) + cost)


def move_stats(
    revision: Revision, bonuses: Mapping[str, int], credit: Credit, caps: Mapping[str, int] = NO_CAPS
) -> list[tuple[Model, StatChange]]:
    """Every model takes as much as the limits allow. Returns each change, with the model as it was."""
    world, unit, moved = revision.world, revision.unit, []
    for index, model in enumerate(unit.models):
        changes = [
            limited_stat_change(world, unit, model, stat, bonus, caps.get(stat)) for stat, bonus in bonuses.items()
        ]
        revision.stats(index, changes, credit.rule, credit.text)
        moved += [(model, change) for change in changes]
    return moved


def apply_effect(
    world: World,
    holder: str,
    name: str,
    bonuses: Mapping[str, int],
    cost: int,
    serials: tuple[int, ...],
    credit_for: Callable[[str], Credit],
) -> list[str]:
    """Applies an effect's stats and cost: for good, or while the traits with these `serials` are held.

    With a `name`, it is itself a trait. Returns a remark on each stat that could not take all of it.
    """
    if name:
        _show(world, world.now(holder), (*world.now(holder).traits, name), name, credit_for("traits"))
    moved = []
    if (unit := world.units.now.get(holder)) and (bonuses or cost):
        revision = Revision(world, unit, ref=credit_for("cost").ref)
        for stat, bonus in bonuses.items():
            moved += move_stats(revision, {stat: bonus}, credit_for(stat))
        add_cost_to_each(revision, cost, credit_for("cost"))
        revision.save()
    if serials:
        HELD.put(world, holder, (*HELD.get(world, holder), Held(name, serials, stats_taken(moved), cost)))
    return [change.aside for _model, change in moved if change.aside]


def stats_taken(moved: Iterable[tuple[Model, StatChange]]) -> tuple[StatTaken, ...]:
    return tuple(
        StatTaken(model.id, one.stat, one.change, model.stats.get(one.stat)) for model, one in moved if one.change
    )


def latest_held(world: World, holder: str, name: str) -> Held | None:
    return next((one for one in reversed(HELD.get(world, holder)) if name_key(one.name) == name_key(name)), None)


def add_held_trait(world: World, holder: str, name: str, credit: Credit) -> None:
    """With only what lasts of it."""
    trait = traits.definition(world.game, name) or Trait()
    apply_effect(world, holder, name, trait.stats, trait.cost, (next_serial(world, holder),), lambda _: credit)


def add_starting_traits(world: World, holder: str, names: Sequence[str], text: str) -> None:
    """Penalties go first, so that no bonus is lost to a most."""

    def has_a_bonus(name: str) -> bool:
        return any(bonus > 0 for trait in traits.definitions(world.game, [name]) for bonus in trait.stats.values())

    for name in sorted(names, key=has_a_bonus):
        add_held_trait(world, holder, name, Credit(traits.rule_id(name), f"{text} with {name}"))
    if names:
        world.put(replace(world.now(holder), traits=tuple(names)))


def update_sidelined(world: World) -> None:
    """A change of the rules may change which traits keep a unit off the field."""
    for unit in list(world.units.now.values()):
        if unit.sidelined != (traits.sidelining(world.game, unit.traits) is not None):
            world.put(replace(unit, sidelined=not unit.sidelined))


def _reversed_change(world: World, unit: Unit, model: Model, took: StatTaken) -> StatChange:
    allowed = allowed_change(world.game, unit, model, took.stat, -took.bonus)
    found = stats.allowed_reversal(world.game, took.stat, model.stats.get(took.stat), -took.bonus, took.before, allowed)
    return stat_change_with_remark(took.stat, -took.bonus, found)


def give_back(revision: Revision, taken: Sequence[StatTaken], credit: Credit) -> None:
    unit = revision.unit
    for index, model in enumerate(unit.models):
        back = [_reversed_change(revision.world, unit, model, took) for took in taken if took.model == model.id]
        revision.stats(index, back, credit.rule, credit.text)


def remove_trait(world: World, holder: str, trait: Held, credit: Credit) -> None:
    """What came with it goes too. Each stat gives back what it took, whatever the trait has since become."""
    held, serial = HELD.get(world, holder), trait.serials[0]
    HELD.put(world, holder, tuple(other for other in held if serial not in other.serials))
    for gone in (other for other in held if serial in other.serials):
        if gone.name:
            names = list(world.now(holder).traits)
            names.remove(gone.name)
            _show(world, world.now(holder), tuple(names), f"no {gone.name}", credit)
        if unit := world.units.now.get(holder):
            revision = Revision(world, unit, ref=credit.ref)
            give_back(revision, gone.stats, credit)
            add_cost_to_each(revision, -gone.cost, credit)
            revision.save()
    pending.drop_with_trait(world, holder, serial)
