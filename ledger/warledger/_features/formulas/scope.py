"""The values of a formula's names, at one place in the fold."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import cast

from warledger._engine.world import END, World
from warledger._features.formulas.stores import Played
from warledger._features.rolls.stores import ROLL_BOOKS
from warledger._values.state import Army, Holder, Unit
from warledger_rules import formulas, stats, terms, traits
from warledger_rules.formulas import Formula, FormulaError, Term, Worked
from warledger_rules.game import Game
from warledger_rules.mechanisms import Amount, Owner
from warledger_rules.terms import Meaning
from warledger_rules.values import ONE_MODEL_LEFT, FrozenDict

Reader = Callable[["Scope", Holder], int]
NO_LOCALS: Mapping[str, int] = FrozenDict()
# A unit has fields of its own for these totals, which an opening balance can set.
CAREER_FIELDS = {"battles": "battles", "wounds": "wounds", "lost": "casualties"}


class Scope:
    """It reads the world as it is before a `position`, and keeps what it has added up. So make another after any change.

    A battle that `is_ending` is not yet in any career, and is added to each. With `only_fielded`, an army's units are
    those that it has in the battle.
    """

    __slots__ = ("_sums", "game", "is_ending", "only_fielded", "played", "position", "world")

    def __init__(
        self,
        world: World,
        played: Played | None = None,
        *,
        game: Game | None = None,
        position: int = END,
        is_ending: bool = False,
        only_fielded: bool = False,
    ) -> None:
        self.world, self.played, self.game, self.position = world, played, game or world.game, position
        self.is_ending, self.only_fielded = is_ending, only_fielded
        self._sums: dict[tuple[str, object], int] = {}

    def army(self, army: str) -> Army | None:
        armies = self.world.armies
        return (
            armies.now.get(army) if self.position == END else armies.before(army, self.position) or armies.now.get(army)
        )

    def army_of(self, holder: Holder) -> Army:
        return (
            (self.army(holder.army_id) or self.world.armies.now[holder.army_id]) if isinstance(holder, Unit) else holder
        )

    def units_of(self, army: str, *, in_the_battle: bool = False) -> list[Unit]:
        if self.played is None or not (in_the_battle or self.only_fielded):
            return [unit for unit in self.world.unsorted_units_of(army, self.position) if not unit.gone]
        units = self.world.units
        return [units.before(unit, self.position) or units.now[unit] for unit in self.played.fielded.get(army, ())]

    def read(self, holder: Holder, term: Term) -> int:
        return _reader(self.game, owner_of(holder), term)(self, holder)

    def values(self, holder: Holder, formula: Formula, local: Mapping[str, int] = NO_LOCALS) -> tuple[int, ...]:
        if local:
            return tuple(
                [local[str(term)] if str(term) in local else self.read(holder, term) for term in formula.terms]
            )
        return tuple([read(self, holder) for read in _readers(self.game, type(holder) is Unit, formula)])

    def work_out(self, holder: Holder, amount: Amount, local: Mapping[str, int] = NO_LOCALS) -> Worked:
        """Raises FormulaError."""
        if isinstance(amount, int):
            return Worked(amount, "")
        formula = formulas.parse(amount)
        return formulas.evaluate(formula, self.values(holder, formula, local))

    def battle(self) -> Played:
        if self.played is None:
            raise FormulaError("its formula reads a battle, and this is not for one")
        return self.played

    def once(self, holder: Holder, read: Reader) -> int:
        if (key := (holder.id, read)) not in self._sums:
            self._sums[key] = read(self, holder)
        return self._sums[key]


def owner_of(holder: Holder) -> Owner:
    return "unit" if isinstance(holder, Unit) else "army"


def is_serving(holder: Holder) -> bool:
    return not (holder.gone if isinstance(holder, Unit) else holder.retired)


def living_models(unit: Unit) -> int:
    if unit.gone:
        return 0
    return 1 if unit.status == ONE_MODEL_LEFT else unit.strength


def career_total(holder: Holder, name: str) -> int:
    if isinstance(holder, Unit) and name in CAREER_FIELDS:
        return int(getattr(holder, CAREER_FIELDS[name]))
    return holder.career.get(name, 0)


@lru_cache(maxsize=8192)
def _readers(game: Game, is_a_unit: bool, formula: Formula) -> list[Reader]:
    return [_reader(game, "unit" if is_a_unit else "army", term) for term in formula.terms]


@lru_cache(maxsize=8192)
def _reader(game: Game, owner: Owner, term: Term) -> Reader:
    meaning = terms.meaning(game, owner, term)
    if meaning is None or meaning.source == "local":

        def unknown(_scope: Scope, holder: Holder) -> int:
            raise FormulaError(f"its formula reads {term}, which has no value for {holder.name} here")

        return unknown
    read = _own_reader(game, terms.final_owner(owner, meaning), meaning)
    for link in reversed(meaning.links):
        if link == "army":
            read = _of_its_army(read)
        elif link == "enemy":
            read = _of_its_enemies(
                read, reads_the_score=(meaning.key, meaning.source, len(meaning.links)) == ("score", "battle", 1)
            )
        elif meaning.source == "battle" and meaning.key not in terms.RESULT:
            pass  # An army's count is its units' already, with any that was nobody's in particular.
        else:
            read = _of_its_units(read, in_the_battle=meaning.source in ("battle", "battle figure"))
    return read


def _of_its_army(read: Reader) -> Reader:
    return lambda scope, holder: read(scope, scope.army_of(holder))


def _of_its_units(read: Reader, *, in_the_battle: bool) -> Reader:
    def total(scope: Scope, army: Holder) -> int:
        return sum([read(scope, unit) for unit in scope.units_of(army.id, in_the_battle=in_the_battle)])

    return lambda scope, army: scope.once(army, total)


def _of_its_enemies(read: Reader, *, reads_the_score: bool) -> Reader:
    def highest(scope: Scope, holder: Holder) -> int:
        played = scope.battle()

        def value(enemy: str) -> int:
            if army := scope.army(enemy):
                return read(scope, army)
            return played.counts.get(enemy, NO_LOCALS).get("score", 0) if reads_the_score else 0

        return max(map(value, played.enemies.get(scope.army_of(holder).id, ())), default=0)

    return highest


def _own_reader(game: Game, owner: Owner, meaning: Meaning) -> Reader:
    key = meaning.key

    def in_the_battle(scope: Scope, holder: Holder) -> int:
        return scope.battle().counts.get(holder.id, NO_LOCALS).get(key, 0)

    def worked_out(scope: Scope, holder: Holder) -> int:
        return scope.work_out(holder, next(one.formula for one in game.figures_of(owner) if one.name == key)).value

    readers: Mapping[terms.Source, Reader] = {
        "battle": in_the_battle,
        "battle figure": lambda scope, holder: scope.once(holder, worked_out),
        "hidden figure": lambda scope, holder: scope.once(holder, worked_out),
        "career": lambda scope, holder: (
            career_total(holder, key) + (in_the_battle(scope, holder) if scope.is_ending else 0)
        ),
        "counter": lambda _, holder: holder.counters.get(key, 0),
        "figure": lambda _, holder: holder.computed.get(key, 0),
        "has": lambda _, holder: int(bool(traits.matching(game, key, holder.traits))),
        "count": lambda _, holder: len(traits.matching(game, key, holder.traits)),
        "unnamed": lambda _, holder: len(
            traits.matching(game, key, (choice.about for choice in holder.choices if choice.kind == "name"))
        ),
        "stat": lambda _, holder: _stat(holder, key),
    }
    if meaning.source != "field":
        return readers[meaning.source]
    if owner == "unit":
        return _unit_field(key)
    if key == "stash":
        return lambda scope, army: sum([item.cost for item in scope.army_of(army).stash])
    return _of_its_units(_unit_field(key), in_the_battle=False)


def _stat(holder: Holder, stat: str) -> int:
    """That of the first kind of model that is alive and has it as a number."""
    models = holder.models if isinstance(holder, Unit) else ()
    numbers = (stats.number(model.stats.get(stat)) for model in models if model.count)
    return next((number for number in numbers if number is not None), 0)


def _unit_field(key: str) -> Reader:
    fields: Mapping[str, Callable[[Scope, Unit], int]] = {
        "exp": lambda _, unit: unit.exp,
        "earned": lambda _, unit: unit.earned,
        "cost": lambda _, unit: unit.cost,
        "models": lambda _, unit: living_models(unit),
        "misses": lambda _, unit: unit.misses,
        "promotions": lambda scope, unit: len(ROLL_BOOKS.before(scope.world, unit.id, scope.position).promotions),
    }
    return cast("Reader", fields.get(key, lambda _, unit: int(unit.kind == key)))
