"""The one way that a unit's figures change. Each change leaves the mark that `why` shows for it."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from warledger._fold.versions import Mark
from warledger._fold.world import World
from warledger._values.state import Model, Unit
from warledger_rules import combat, costs
from warledger_rules.values import FrozenDict, Stat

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

    def tie(self, **fields: Any) -> None:
        world = self.world
        world.ties.put(self.unit.id, replace(world.tie(self.unit.id), **fields), world.position)

    def mark(self, figure: str, rule: str, change: int, text: str, model: str | None = None, aside: str = "") -> None:
        self.marks.append(Mark(figure, rule, change, text, model, None, aside, self.ref))

    def start(self, figure: str, rule: str, value: Stat, text: str, model: str | None = None) -> None:
        self.marks.append(Mark(figure, rule, None, text, model, value))

    def exp(self, change: int, rule: str, text: str) -> None:
        self.set(exp=self.unit.exp + change, veteran=self.unit.veteran or change > 0)
        self.mark("exp", rule, change, text)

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

    def stat(self, index: int, stat: str, change: int, rule: str, text: str, aside: str = "") -> None:
        """Moves one model's stat, which must be a number unless `change` is 0."""
        model = self.unit.models[index]
        self.mark(stat, rule, change, text, model.id, aside)
        if change and isinstance(value := model.stats.get(stat), int):
            self.model(index, stats=FrozenDict({**model.stats, stat: value + change}))
            rules = self.world.rules.combat
            if rules and stat == rules.close_stat:
                self.derive_def(index, text, f": {stat} {value + change}")

    def derive_def(self, index: int, text: str, aside: str = "") -> None:
        rules, model = self.world.rules.combat, self.unit.models[index]
        if rules is None:
            return
        name, skill, old = rules.def_name, model.stats.get(rules.close_stat), model.stats.get(rules.def_name)
        new = combat.defence(rules, skill, model.shield) if isinstance(skill, int) else None
        if new is not None and isinstance(old, int):
            self.mark(name, "combat.def", new - old, text, model.id, aside)
        elif isinstance(skill, int):
            base = combat.base_def(rules, skill)
            self.start(name, "combat.def", base, f"{rules.close_stat} {skill}, on the reconstructed table", model.id)
            if model.shield:
                self.mark(name, "combat.def", -model.shield, f"A +{model.shield} shield", model.id)
        else:
            self.start(name, "combat.def", None, f"It has no {rules.close_stat}", model.id)
        if new != old or name not in model.stats:
            self.model(index, stats=FrozenDict({**model.stats, name: new}))


def equipment_of(models: Iterable[Model]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for model in models for item in model.equipment))


def index_of(unit: Unit, model: str | None) -> int | None:
    return next((index for index, other in enumerate(unit.models) if other.id == model), None)
