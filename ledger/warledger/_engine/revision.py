"""The one way that a unit's figures change. Each change leaves the mark that `why` shows for it."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from warledger._engine.payments import Payment
from warledger._engine.versions import Mark
from warledger._engine.world import World
from warledger._values.state import Model, Unit, changed
from warledger_rules import combat, costs
from warledger_rules import stats as stat_rules
from warledger_rules.ruleset import Combat, RuleSet
from warledger_rules.values import Stat

MODEL_COST = "model cost"


class StatChange(Struct, frozen=True, gc=False):
    """`change` is a bonus, so it lowers a stat that is a roll."""

    stat: str
    change: int
    aside: str = ""


class Revision(Struct, gc=False):
    """A unit that is being changed, until it is saved. Marks are credited to `ref`, if not to the entry being folded."""

    world: World
    unit: Unit
    marks: tuple[Mark, ...] = ()
    ref: int | None = None

    def save(self) -> None:
        self.world.units.put(self.unit.id, self.unit, self.world.position, self.marks)

    def set(self, **fields: Any) -> None:
        moves_standing = "rank" in fields or "deaths" in fields or "status" in fields
        self.unit = changed(self.unit, **fields) if moves_standing else replace(self.unit, **fields)

    def keep_track(self, **fields: Any) -> None:
        world = self.world
        world.bookkeeping.put(self.unit.id, replace(world.bookkeeping_of(self.unit.id), **fields), world.position)

    def pay(self, model: str, item: str, points: int) -> None:
        self.keep_track(payments=(*self.world.bookkeeping_of(self.unit.id).payments, Payment(model, item, points)))

    def mark(self, figure: str, rule: str, change: int, text: str, model: str | None = None, aside: str = "") -> None:
        """Says why a figure moved."""
        self.marks += (Mark(figure, rule, change, text, model, None, aside, self.ref),)

    def mark_value(self, figure: str, rule: str, value: Stat, text: str, model: str | None = None) -> None:
        """Says why a figure was set to a value."""
        self.marks += (Mark(figure, rule, None, text, model, value, "", self.ref),)

    def mark_values(self, values: Mapping[str, Stat], rule: str, text: str, model: str) -> None:
        self.marks += tuple(
            [Mark(figure, rule, None, text, model, value, "", self.ref) for figure, value in values.items()]
        )

    def exp(self, change: int, rule: str, text: str) -> None:
        unit = self.unit
        self.unit = replace(unit, exp=unit.exp + change, veteran=unit.veteran or change > 0)
        self.marks += (Mark("exp", rule, change, text, None, None, "", self.ref),)

    def cost(self, rule: str, text: str, aside: str = "", **parts: int) -> None:
        """Changes any of `starting_cost`, `surcharge` and `adjustment`."""
        unit = self.unit
        starting, surcharge = parts.get("starting_cost", unit.starting_cost), parts.get("surcharge", unit.surcharge)
        cost = costs.plus_percent(starting, surcharge) + parts.get("adjustment", unit.adjustment)
        self.unit = replace(unit, cost=cost, **parts)
        self.marks += (Mark("cost", rule, cost - unit.cost, text, None, None, aside, self.ref),)

    def model(self, index: int, **fields: Any) -> None:
        models = list(self.unit.models)
        models[index] = replace(models[index], **fields)
        self.unit = replace(self.unit, models=tuple(models))
        if "equipment" in fields:
            self.set(equipment=equipment_of(models))

    def stats(self, index: int, changes: Iterable[StatChange], rule: str, text: str) -> None:
        """Moves one model's stats. One that is a number with a mark, such as 3+, keeps its mark."""
        model, rules = self.unit.models[index], self.world.rules.combat
        stats: dict[str, Any] = {**model.stats}
        for moved in changes:
            stat, change = moved.stat, moved.change
            aside, value = moved.aside, stats.get(stat)
            if stat in self.world.roll_stats or (change and type(value) is str):
                stats[stat] = stat_rules.with_bonus(self.world.rules, stat, value, change)
                shown = stat_rules.change_for(self.world.rules, stat, value, change)
                self.marks += (Mark(stat, rule, shown, text, model.id, stats[stat], aside, self.ref, bool(aside)),)
                continue
            self.marks += (Mark(stat, rule, change, text, model.id, None, aside, self.ref, bool(aside)),)
            if change and type(stats.get(stat)) is int:
                stats[stat] += change
                if rules and stat == rules.close_stat:
                    stats[rules.def_name] = self._def(rules, model, stats, text, f": {stat} {stats[stat]}")
        models = list(self.unit.models)
        models[index] = replace(model, stats=self.world.shared(stats))
        self.unit = replace(self.unit, models=tuple(models))

    def derive_def(self, index: int, text: str) -> None:
        if rules := self.world.rules.combat:
            model = self.unit.models[index]
            stats = {**model.stats, rules.def_name: self._def(rules, model, model.stats, text, "")}
            self.model(index, stats=self.world.shared(stats))

    def _def(self, rules: Combat, model: Model, stats: Mapping[str, Stat], text: str, aside: str) -> int | None:
        """The DEF that goes with these stats."""
        name, skill, old = rules.def_name, stats.get(rules.close_stat), stats.get(rules.def_name)
        if not isinstance(skill, int):
            self.mark_value(name, "combat.def", None, f"It has no {rules.close_stat}", model.id)
            return None
        new = combat.defence(rules, skill, model.shield)
        if isinstance(old, int):
            self.mark(name, "combat.def", new - old, text, model.id, aside)
        else:
            source = f"{rules.close_stat} {skill}, on the reconstructed table"
            self.mark_value(name, "combat.def", combat.base_def(rules, skill), source, model.id)
            if model.shield:
                self.mark(name, "combat.def", -model.shield, f"A +{model.shield} shield", model.id)
        return new


def taken(rules: RuleSet, unit: Unit, model: Model, stat: str, bonus: int) -> stat_rules.Taken:
    """As much of a bonus or a penalty as a stat's most and least allow."""
    enlisted = model.enlisted.get(stat) if unit.kind == "troop" else None
    return stat_rules.taken(rules, stat, model.stats.get(stat), bonus, unit.traits, enlisted)


def within_limits(world: World, unit: Unit, model: Model, stat: str, bonus: int) -> StatChange:
    # Old lines keep their meaning: in formats 1 and 2, text moves only where the rules mark the stat as a roll.
    if world.slot.record.format < 3 and type(model.stats.get(stat)) is str and stat not in world.roll_stats:
        return with_its_remark(stat, bonus, stat_rules.Taken(0, f"{stat} was read as text"))
    return with_its_remark(stat, bonus, taken(world.rules, unit, model, stat, bonus))


def with_its_remark(stat: str, bonus: int, found: stat_rules.Taken) -> StatChange:
    return StatChange(
        stat, found.bonus, "" if found.bonus == bonus else f" ({bonus - found.bonus:+} lost: {found.limit})"
    )


def equipment_of(models: Iterable[Model]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for model in models for item in model.equipment))
