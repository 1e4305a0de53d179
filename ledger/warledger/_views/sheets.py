"""The rows of a unit's sheet, and of the trail behind each figure."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from warledger._campaign.campaign import Campaign
from warledger._engine.projection import Projection
from warledger._engine.world import SHIFT
from warledger._queries import items, shown_figures, trail
from warledger._values.history import Change, Offer, Step
from warledger._values.state import Army, Model, State, Unit
from warledger._views import words
from warledger_rules import stats as stat_rules
from warledger_rules.clauses import Rule
from warledger_rules.compiler import game_of
from warledger_rules.compiler.rulebook import rules_by_id
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import ABILITY, listed

LONG_NAMES = {"exp": "Experience", "misses": "battles"}
LOWER_IS_BETTER = ("deaths", "misses", "models lost")


class FigureRow(Struct, frozen=True):
    """`figure` is what `Campaign.why` takes. `long_name` spells an abbreviation out, and is otherwise empty.

    A figure is `of_model` if each kind of model in a troop has its own. `moved` is 1 for a stat that is better than
    it was when enlisted, and -1 for one that is worse.
    """

    figure: str
    title: str
    long_name: str
    value: str
    raised: bool
    of_model: bool
    moved: int = 0


class Fact(Struct, frozen=True):
    """One labelled line of a sheet."""

    label: str
    text: str


class TrailRow(Struct, frozen=True):
    """One step as text. `change` has its sign, except in the first row, where it is what the figure began as.

    `evidence` says when, against whom, by whom and with what note. `correction` says who took it back, if anyone has.
    """

    step: Step
    text: str
    change: str
    value: str
    evidence: str
    correction: str


def figure_rows(state: State, unit: Unit, model: Model | None = None) -> tuple[FigureRow, ...]:
    """Every figure and tally of a unit, with the stats of one kind of model: by default its first."""
    model = model or unit.models[0]
    game = game_of(state.rules)
    long_names, rows = {**game.stat_names, **LONG_NAMES}, []
    if game.words.exp:
        del long_names["exp"]
    if game.groups[ABILITY].is_in_use:
        of_abilities = (group for group in game.groups.values() if group.shown_as == "abilities")
        long_names["abilities"] = ", ".join(group.plural for group in of_abilities)
    for figure, value in shown_figures.figures(state, unit, model).items():
        long_name = long_names.get(figure, figure)
        row = FigureRow(
            figure=figure,
            title=_title(figure),
            long_name="" if long_name == figure else long_name,
            value=words.figure_text(value),
            raised=model.raised(figure),
            of_model=figure in model.stats or figure in ("equipment", "models"),
            moved=stat_moved(state.rules, model, figure),
        )
        rows.append(row)
    return tuple(rows)


def stat_moved(rules: RuleSet, model: Model, stat: str) -> int:
    """1 if it is better than it was when the model was enlisted, -1 if it is worse, and otherwise 0."""
    now, first = (stat_rules.number(one.get(stat)) for one in (model.stats, model.enlisted))
    if now is None or first is None:
        return 0
    return stat_rules.change_for(game_of(rules), stat, model.stats[stat], (now > first) - (now < first))


def is_a_gain(rules: RuleSet, figure: str, step: Step) -> bool | None:
    """Whether a step leaves a figure better or worse. It is None for no change, and for a cost, which is neither."""
    return _is_better(rules, figure, step.change, step.value)


def change_is_a_gain(rules: RuleSet, change: Change) -> bool | None:
    """As `is_a_gain`, for one of a receipt's changes. It is None too for a figure that is not a number."""
    before, after = stat_rules.number(change.before), stat_rules.number(change.after)
    if before is None or after is None or change.figure == "open choices":
        return None
    return _is_better(rules, change.figure, after - before, change.after)


def _is_better(rules: RuleSet, figure: str, change: int | None, value: int | str | None) -> bool | None:
    derived = game_of(rules).derived_stat
    # A stat that is worked out from others, such as DEF, may be better when it is lower. The rules do not say.
    if not change or figure == "cost" or (derived and figure == derived.name):
        return None
    is_lower_better = figure in LOWER_IS_BETTER or stat_rules.is_a_roll(game_of(rules), figure, value)
    return (change < 0) == is_lower_better


class NextStep(NamedTuple):
    """How far a unit is towards its next rank, advance or purchase: it has `exp` of the `needed`."""

    text: str
    exp: int
    needed: int


def next_step(rules: RuleSet, unit: Unit) -> NextStep | None:
    """Towards its next rank, or else its next advance."""
    if words.next_rank(unit) and unit.next_rank_exp:
        return NextStep(words.next_rank(unit), words.exp_towards_rank(rules, unit), unit.next_rank_exp)
    if text := words.next_advance(rules, unit):
        needed = min(exp for exp in game_of(rules).advances[unit.kind] if exp > unit.earned)
        return NextStep(f"An advance {text}", unit.earned, needed)
    return None


def next_purchase(unit: Unit, offers: Sequence[Offer]) -> NextStep | None:
    """Towards the cheapest of the offers that take Exp."""
    prices = [offer.prices["exp"] for offer in offers if offer.prices.get("exp")]
    if not prices or unit.gone:
        return None
    text = f"{unit.exp} Exp to spend" if unit.exp >= min(prices) else f"Its next purchase at {min(prices)} Exp"
    return NextStep(text, unit.exp, min(prices))


def _title(figure: str) -> str:
    """A stat keeps its own letter case."""
    return figure.capitalize() if figure.islower() else figure


def army_meant(campaign: Campaign, name: str, figure: str | None = None) -> str | None:
    """The id of the army that `Campaign.why` would take a name to mean, or None if it would take it for a unit's."""
    return campaign._ask(lambda projection: trail.army_meant(projection, name, figure))


def army_rows(army: Army) -> tuple[FigureRow, ...]:
    """An army's counters, rating, traits and stash."""
    figures = army.figures().items()
    return tuple(
        FigureRow(figure, _title(figure), "", words.figure_text(value), False, False) for figure, value in figures
    )


def facts(state: State, unit: Unit) -> tuple[Fact, ...]:
    """What a sheet says besides its figures. Those with nothing to say are left out."""
    found, stat_names = [], state.rules.stat_names()
    for model in unit.models:
        other_stats = (f"{stat} {value}" for stat, value in model.stats.items() if stat not in stat_names)
        label = model.name if len(unit.models) > 1 else "Carries"
        found.append(Fact(label, ", ".join(filter(None, [words.gear(model), *other_stats]))))
    found += [
        *(Fact(_title(counter), str(value)) for counter, value in {**unit.counters, **unit.computed}.items()),
        Fact("Traits", ", ".join(unit.traits)),
        Fact("Abilities", ", ".join(unit.abilities)),
        *(Fact(name, details) for name, details in items.details_for(state, unit).items()),
        Fact("Next rank", words.next_rank(unit)),
        Fact("Next advance", words.next_advance(state.rules, unit)),
        Fact("To choose", ", ".join(choice.text for choice in unit.choices)),
        Fact("Career", words.tallies_text(shown_figures.career(state, unit))),
        Fact("Note", unit.note),
        *(Fact("Note", note.text) for note in state.notes if note.unit == unit.id),
    ]
    return tuple(fact for fact in found if fact.text)


def trail_rows(steps: Sequence[Step]) -> tuple[TrailRow, ...]:
    """What `Campaign.why` gave, ready to draw."""
    rows: list[TrailRow] = []
    for step in steps:
        text = f"{step.text} (amended in #{step.amended_by})" if step.amended_by else step.text
        change = ""
        if step.change is not None:
            change = f"{step.change:+}" if rows else str(step.change)
        rows.append(TrailRow(step, text, change, words.figure_text(step.value), _evidence(step), _correction(step)))
    return tuple(rows)


def _evidence(step: Step) -> str:
    parts = [str(step.date)]
    if step.opponents:
        parts.append(f"against {listed(step.opponents, 'and')}")
    if step.by:
        parts.append(f"{'amended' if step.amended_by else 'recorded'} by {step.by}")
    return f"{', '.join(parts)}: {step.note}" if step.note else ", ".join(parts)


def _correction(step: Step) -> str:
    if step.corrected is None:
        return ""
    found = step.corrected
    verb = {"undo": "Undone", "amendment": "Amended"}.get(found.kind, "Changed")
    who = f" by {found.by}" if found.by else ""
    text = f"{verb} in #{found.ref}{who} on {found.date}"
    return f"{text}: {found.note}" if found.note else text


def rule_of(campaign: Campaign, step: Step) -> Rule:
    """The rule behind a step, in words, with the values that were in force at the time."""

    def rules_then(projection: Projection) -> RuleSet:
        if step.battle_id in projection.world.battles.now:
            return projection.rules(projection.world.battles.first_position(step.battle_id))
        return projection.rules(projection.order.through_entry(projection.record(step.ref)) << SHIFT)

    found = rules_by_id(campaign._ask(rules_then)).get(step.rule)
    return found or Rule("", step.rule, "This rule was not in force at that point.")
