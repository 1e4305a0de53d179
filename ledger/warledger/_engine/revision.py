"""The one way that a unit's figures change. Each change leaves the mark that `why` shows for it."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from warledger._engine.payments import Payment
from warledger._engine.versions import Mark
from warledger._engine.world import World
from warledger._values.state import Model, Unit
from warledger_rules import combat, costs
from warledger_rules.ruleset import Combat
from warledger_rules.values import Stat

MODEL_COST = "model cost"


class Revision:
    __slots__ = ("marks", "ref", "unit", "world")

    def __init__(self, world: World, unit: Unit, marks: Iterable[Mark] = ()) -> None:
        self.world, self.unit, self.marks = world, unit, list(marks)
        self.ref: int | None = None

    def save(self) -> None:
        self.world.units.put(self.unit.id, self.unit, self.world.position, tuple(self.marks))

    def set(self, **fields: Any) -> None:
        self.unit = replace(self.unit, **fields)

    def keep_track(self, **fields: Any) -> None:
        world = self.world
        world.bookkeeping.put(self.unit.id, replace(world.bookkeeping_of(self.unit.id), **fields), world.position)

    def pay(self, model: str, item: str, points: int) -> None:
        self.keep_track(payments=(*self.world.bookkeeping_of(self.unit.id).payments, Payment(model, item, points)))

    def mark(self, figure: str, rule: str, change: int, text: str, model: str | None = None, aside: str = "") -> None:
        self.marks.append(Mark(figure, rule, change, text, model, None, aside, self.ref))

    def start(self, figure: str, rule: str, value: Stat, text: str, model: str | None = None) -> None:
        self.marks.append(Mark(figure, rule, None, text, model, value))

    def exp(self, change: int, rule: str, text: str) -> None:
        unit = self.unit
        self.unit = replace(unit, exp=unit.exp + change, veteran=unit.veteran or change > 0)
        self.marks.append(Mark("exp", rule, change, text, None, None, "", self.ref))

    def cost(self, rule: str, text: str, aside: str = "", **parts: int) -> None:
        """Changes any of `starting_cost`, `surcharge` and `adjustment`."""
        unit = replace(self.unit, **parts)
        cost = costs.plus_percent(unit.starting_cost, unit.surcharge) + unit.adjustment
        self.unit = replace(unit, cost=cost)
        self.mark("cost", rule, cost - unit.cost, text, None, aside)

    def model(self, index: int, **fields: Any) -> None:
        models = list(self.unit.models)
        models[index] = replace(models[index], **fields)
        self.set(models=tuple(models))
        if "equipment" in fields:
            self.set(equipment=equipment_of(models))

    def stats(self, index: int, changes: Iterable[tuple[str, int, str]], rule: str, text: str) -> None:
        """Moves one model's stats, each given as (stat, change, aside). One that is not a number cannot move."""
        model, rules = self.unit.models[index], self.world.rules.combat
        stats: dict[str, Any] = {**model.stats}
        for stat, change, aside in changes:
            self.marks.append(Mark(stat, rule, change, text, model.id, None, aside, self.ref))
            if change and type(stats.get(stat)) is int:
                stats[stat] += change
                if rules and stat == rules.close_stat:
                    stats[rules.def_name] = self._def(rules, model, stats, text, f": {stat} {stats[stat]}")
        self._restat(index, stats)

    def derive_def(self, index: int, text: str) -> None:
        if rules := self.world.rules.combat:
            model = self.unit.models[index]
            self._restat(index, {**model.stats, rules.def_name: self._def(rules, model, model.stats, text, "")})

    def _restat(self, index: int, stats: dict[str, Stat]) -> None:
        models = list(self.unit.models)
        models[index] = replace(models[index], stats=self.world.shared(stats))
        self.unit = replace(self.unit, models=tuple(models))

    def _def(self, rules: Combat, model: Model, stats: Mapping[str, Stat], text: str, aside: str) -> int | None:
        """The DEF that goes with these stats."""
        name, skill, old = rules.def_name, stats.get(rules.close_stat), stats.get(rules.def_name)
        if not isinstance(skill, int):
            self.start(name, "combat.def", None, f"It has no {rules.close_stat}", model.id)
            return None
        new = combat.defence(rules, skill, model.shield)
        if isinstance(old, int):
            self.mark(name, "combat.def", new - old, text, model.id, aside)
        else:
            base = combat.base_def(rules, skill)
            self.start(name, "combat.def", base, f"{rules.close_stat} {skill}, on the reconstructed table", model.id)
            if model.shield:
                self.mark(name, "combat.def", -model.shield, f"A +{model.shield} shield", model.id)
        return new


def equipment_of(models: Iterable[Model]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for model in models for item in model.equipment))


def index_of(unit: Unit, model: str | None) -> int | None:
    return next((index for index, other in enumerate(unit.models) if other.id == model), None)
