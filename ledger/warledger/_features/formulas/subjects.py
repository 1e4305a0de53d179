"""A unit or an army, as an effect sees it."""

from collections.abc import Sequence

from warledger._engine.revision import allowed_change
from warledger._engine.world import World
from warledger._features.counters import balances
from warledger._features.formulas.scope import Scope, owner_of
from warledger._features.rolls.stores import ROLL_BOOKS
from warledger._values.state import Holder, Unit
from warledger_rules import counters, traits
from warledger_rules.formulas import Term
from warledger_rules.mechanisms import each_name
from warledger_rules.values import Breach, listed


class Subject:
    """See `outcomes.Subject` for what each part means."""

    __slots__ = ("holder", "owner", "scope")

    def __init__(self, scope: Scope, holder: Holder) -> None:
        self.scope, self.holder, self.owner = scope, holder, owner_of(holder)

    @property
    def held(self) -> tuple[str, ...]:
        """A unit's roll may give its army a trait."""
        holder = self.holder
        return (*holder.traits, *self.scope.army_of(holder).traits) if isinstance(holder, Unit) else holder.traits

    @property
    def to_come(self) -> tuple[str, ...]:
        scope = self.scope
        choices = ROLL_BOOKS.before(scope.world, self.holder.id, scope.position).choices
        return tuple(
            one
            for choice in choices
            for name in each_name(choice.pending.effect.trait)
            for one in traits.options(scope.game, name)
        )

    def read(self, term: Term) -> int:
        return self.scope.read(self.holder, term)

    def stat_limit(self, stat: str, bonus: int, already: int) -> str:
        if not isinstance(unit := self.holder, Unit):
            return ""
        causes = []
        for model in unit.models:
            before, after = (
                allowed_change(self.scope.game, unit, model, stat, one) for one in (already, already + bonus)
            )
            causes.append("" if after.bonus != before.bonus else after.limit or f"it gives no {stat}")
        return listed(dict.fromkeys(causes), "and") if all(causes) else ""

    def counter_limit(self, counter: str, amount: int, already: int) -> str:
        scope, holder = self.scope, self.holder
        gainers: Sequence[Holder] = [scope.army_of(holder)]
        if counters.owner(scope.game, counter) == "unit":
            gainers = [holder] if isinstance(holder, Unit) else scope.units_of(holder.id)

        def counts_for(gainer: Holder) -> bool:
            before, after = (balances.would_gain(scope, gainer, counter, one)[0] for one in (already, already + amount))
            return before != after

        if any(map(counts_for, gainers)):
            return ""
        return f"{counter} is at its limit" if amount else f"it gives no {counters.label(counter)}"

    def other_holder(self, trait: str) -> str:
        own = (self.holder.id, self.scope.army_of(self.holder).id)
        return next((other.name for other in holders_of(self.scope, trait) if other.id not in own), "")


def holders_of(scope: Scope, trait: str) -> list[Holder]:
    """Those that are still serving."""
    world, about = scope.world, scope.game.traits[trait]
    serving: list[Holder] = [army for army in world.armies.all_before(scope.position) if not army.retired]
    if about.of == "unit":
        serving = [unit for unit in world.units.all_before(scope.position) if not unit.gone]
    return [holder for holder in serving if traits.matching(scope.game, trait, holder.traits)]


def check_unique_traits(world: World, holder: Holder) -> None:
    """For one that joins the campaign, or comes back to it, with traits of its own."""
    for name in map(traits.base_name, holder.traits):
        others = holders_of(Scope(world), name) if name in world.game.traits and world.game.traits[name].unique else ()
        if other := next((one for one in others if one.id != holder.id), None):
            text = f"{holder.name} cannot have {name}: {other.name} has it, and there is only one"
            world.note_conflict("condition", Breach(traits.rule_id(name), text), holder, stands=True)
