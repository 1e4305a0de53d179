"""The one way that a unit's figures change. Each change leaves the mark that `why` shows for it."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from warledger._engine.versions import Mark
from warledger._engine.world import World
from warledger._values.state import Model, Unit, replace_unit
from warledger_rules import costs
from warledger_rules import stats as stat_rules
from warledger_rules.game import DerivedStat, Game
from warledger_rules.values import Stat

MODEL_COST = "model cost"


class Credit(Struct, frozen=True, gc=False):
    """What a step of the trail will say. `ref` is given if it is not the entry being folded."""

    rule: str
    text: str
    ref: int | None = None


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
        self.unit = replace_unit(self.unit, **fields) if moves_standing else replace(self.unit, **fields)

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
        model, game = self.unit.models[index], self.world.game
        stats: dict[str, Any] = {**model.stats}
        for moved in changes:
            stat, change = moved.stat, moved.change
            aside, value = moved.aside, stats.get(stat)
            if stat in game.roll_stats or (change and type(value) is str):
                stats[stat] = stat_rules.with_bonus(game, stat, value, change)
                shown = stat_rules.change_for(game, stat, value, change)
                self.marks += (Mark(stat, rule, shown, text, model.id, stats[stat], aside, self.ref, bool(aside)),)
                continue
            self.marks += (Mark(stat, rule, change, text, model.id, None, aside, self.ref, bool(aside)),)
            if change and type(value) is int:
                stats[stat] += change
                if (derived := game.derived_stat) and stat == derived.source:
                    stats[derived.name] = self._derived_value(derived, model, stats, text, f": {stat} {stats[stat]}")
        models = list(self.unit.models)
        models[index] = replace(model, stats=self.world.shared(stats))
        self.unit = replace(self.unit, models=tuple(models))

    def derive_stat(self, index: int, text: str) -> None:
        """Brings a model's derived stat up to date, in a game that has one."""
        if derived := self.world.game.derived_stat:
            model = self.unit.models[index]
            stats = {**model.stats, derived.name: self._derived_value(derived, model, model.stats, text, "")}
            self.model(index, stats=self.world.shared(stats))

    def _derived_value(
        self, derived: DerivedStat, model: Model, stats: Mapping[str, Stat], text: str, aside: str
    ) -> int | None:
        name, source, old = derived.name, stats.get(derived.source), stats.get(derived.name)
        if not isinstance(source, int):
            self.mark_value(name, derived.id, None, f"It has no {derived.source}", model.id)
            return None
        base = stat_rules.look_up(derived.rows, source)
        if isinstance(old, int):
            self.mark(name, derived.id, base - model.shield - old, text, model.id, aside)
        else:
            self.mark_value(name, derived.id, base, f"{derived.source} {source}, on {derived.table_name}", model.id)
            if model.shield:
                self.mark(name, derived.id, -model.shield, f"A +{model.shield} shield", model.id)
        return base - model.shield


def allowed_change(
    game: Game, unit: Unit, model: Model, stat: str, bonus: int, cap: int | None = None
) -> stat_rules.Allowed:
    """As much of a bonus or a penalty as the stat's limits allow."""
    value, enlisted = model.stats.get(stat), model.enlisted.get(stat)
    return stat_rules.allowed_bonus(
        game, stat, value, bonus, unit.traits, enlisted, cap, in_a_troop=unit.kind == "troop"
    )


def limited_stat_change(world: World, unit: Unit, model: Model, stat: str, bonus: int, cap: int | None) -> StatChange:
    # Old lines keep their meaning: in formats 1 and 2, text moves only where the rules mark the stat as a roll.
    if world.slot.record.format < 3 and type(model.stats.get(stat)) is str and stat not in world.game.roll_stats:
        return stat_change_with_remark(stat, bonus, stat_rules.Allowed(0, f"{stat} was read as text"))
    return stat_change_with_remark(stat, bonus, allowed_change(world.game, unit, model, stat, bonus, cap))


def stat_change_with_remark(stat: str, bonus: int, found: stat_rules.Allowed) -> StatChange:
    if found.bonus == bonus:
        return StatChange(stat, bonus)
    cause = f": {found.limit}" if found.cap is None else f" to the cap of {found.cap}"
    return StatChange(stat, found.bonus, f" ({bonus - found.bonus:+} lost{cause})")


def equipment_of(models: Iterable[Model]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for model in models for item in model.equipment))
