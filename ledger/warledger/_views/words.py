"""Small pieces of text that read the same in every front end."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from warledger._values.errors import LedgerError, Problem
from warledger._values.history import Change, Entry, Offer, Receipt
from warledger._values.state import Army, Fielded, Model, State, Unit
from warledger_rules import effect_words
from warledger_rules.compiler import game_of
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import FrozenDict, counted, first_few, listed

MOST_DOTS = 4
MOST_BATTLES = 8

LONGEST_RULE_LINE = 120
A_ROW = re.compile(r"( [-+\d,]+)+$")  # A row of a table is known by its results, as in "table.injury 11-15".


def figure_text(value: object) -> str:
    """A figure, with a dash for one that a model does not have."""
    return "-" if value is None else str(value)


def capitalised(name: str) -> str:
    """With a capital first, and the rest as it is, so that "MVP" stays so."""
    return name[:1].upper() + name[1:]


def stat(model: Model, name: str) -> str:
    """Such as "15*", where the star says that it has changed since the model was enlisted."""
    value = figure_text(model.stats.get(name))
    return f"{value}*" if model.raised(name) else value


def model_name(model: Model) -> str:
    """Such as "4 × Trooper"."""
    return model.name if model.count == 1 else f"{model.count} × {model.name}"


def gear(model: Model) -> str:
    """All that a model carries."""
    counts = Counter((*model.weapons, *model.equipment))
    carried = [name if count == 1 else f"{count} × {name}" for name, count in counts.items()]
    if model.shield:
        carried.append(f"Shield +{model.shield}")
    return ", ".join(carried)


def unit_summary(unit: Unit, *, with_exp: bool = True) -> str:
    """A unit in one line, to go under its name."""
    parts = (
        unit.army,
        unit.kind,
        unit.standing,
        f"{unit.exp} Exp" if with_exp else "",
        f"{unit.cost} points",
        unfit(unit),
    )
    return " · ".join(filter(None, parts))


def unfit(unit: Unit) -> str:
    """What keeps a unit off the field, such as "misses 1 battle", or nothing."""
    if unit.status != "active":
        return unit.status
    if unit.misses:
        return f"misses {counted(unit.misses, 'battle')}"
    return "sidelined" if unit.sidelined else ""


def unit_name(state: State, unit: Unit, model: Model | None = None) -> str:
    """For a roster: a unit, or a further kind of `model` under it. Where a troop's numbers change, they follow the name."""
    name, count = (model.name, model.count) if model else (unit.name, unit.models[0].count)
    return f"{name} ×{count}" if unit.kind == "troop" and game_of(state.rules).troops_shrink else name


def unit_holdings(unit: Unit) -> str:
    """A unit's counters, worked-out figures and traits, such as "kills 2, Limp"."""
    return ", ".join([*(f"{name} {value}" for name, value in {**unit.counters, **unit.computed}.items()), *unit.traits])


def army_holdings(army: Army) -> str:
    """Such as "160 gold · rating 41 · Mine", or nothing."""
    figures = [f"{name} {value}" for name, value in army.computed.items()]
    return " · ".join([*(f"{value} {counter}" for counter, value in army.counters.items()), *figures, *army.traits])


def next_advance(rules: RuleSet, unit: Unit) -> str:
    """Such as "at 6 Exp". Where Exp can be spent, the figure on a sheet does not tell how far off that is."""
    game = game_of(rules)
    ahead = [exp for exp in game.advances[unit.kind] if exp > unit.earned]
    can_spend = unit.kind not in game.cannot_buy and game.offers
    return f"at {ahead[0]} Exp" if ahead and not unit.gone and not can_spend else ""


def exp_towards_rank(rules: RuleSet, unit: Unit) -> int:
    """The total that its next rank goes by."""
    rank = game_of(rules).ladders[unit.kind].get(unit.next_rank or "")
    return unit.exp if rank is None or rank.by_exp_held else unit.earned


def tallies_text(tallies: Mapping[str, int]) -> str:
    """Such as "goals 2, star 1"."""
    return ", ".join(f"{name} {count}" for name, count in tallies.items())


def deeds(rules: RuleSet, lines: Sequence[Fielded], besides: Mapping[str, int] = FrozenDict()) -> dict[str, int]:
    """What some units did in a battle, by its title, in the terms that the game has. `besides` are their army's own tallies."""
    game, totals = game_of(rules), Counter(besides)
    for line in lines:
        totals.update(line.tallies)
    wounds = {"Wounds inflicted": sum(line.wounds for line in lines)} if "wounds" in game.report_has else {}
    return wounds | {capitalised(name): count for name, count in totals.items()}


def next_rank(unit: Unit) -> str:
    """Such as "Veterans at 10 Exp", or nothing if it will gain no more."""
    return f"{unit.next_rank} at {unit.next_rank_exp} Exp" if unit.next_rank and not unit.gone else ""


def losses(line: Fielded, rules: RuleSet | None = None) -> str:
    """What a unit lost in a battle. Under `rules` in which that is no death, an individual is only out of action."""
    if line.unit.kind == "troop":
        return ", ".join(f"{count} × {model}" for model, count in line.lost.items())
    is_a_death = rules is None or "deaths" in game_of(rules).features
    return "" if not line.killed else "killed" if is_a_death else "out of action"


def health(wounds: Iterable[int]) -> str:
    """A dot for each Wound that a model has left, or their number if there are many, and a cross for a dead one."""
    return " ".join(map(_wounds_left, wounds))


def _wounds_left(left: int) -> str:
    if not left:
        return "×"
    return "●" * left if left <= MOST_DOTS else str(left)


def entry_marks(entry: Entry) -> str:
    """What has become of an entry, such as "undone by #12"."""
    if entry.undone:
        return f"undone by #{entry.undone_by}" if entry.undone_by else "taken back"
    return f"amended by #{entry.amended_by}" if entry.amended_by else ""


def change_lines(changes: Iterable[Change], *, most: int | None = None) -> list[str]:
    """One line for each unit, model or battle. Past the `most`, a last line says how many more there are."""
    grouped: dict[tuple[str | None, str], list[Change]] = {}
    for change in changes:
        subject = f"{change.subject}, {change.model}" if change.model else change.subject
        grouped.setdefault((change.id, subject), []).append(change)
    lines: list[str] = []
    for (thing, subject), its_own in grouped.items():
        is_many_rules = (thing, subject) == (None, "Rules") and len(_changes_text(its_own)) > LONGEST_RULE_LINE
        lines += _rule_lines(its_own) if is_many_rules else [f"{subject}: {_changes_text(its_own)}"]
    if most is not None and len(lines) > most:
        return [*lines[:most], f"… and {len(lines) - most} more"]
    return lines


def _rule_lines(changes: Sequence[Change]) -> Iterator[str]:
    """One for each table, offer or the like. A long one says only what became of it, since `rules show` has its words."""
    by_rule: dict[str, list[Change]] = {}
    for change in changes:
        key = ".".join(change.figure.split(".")[:2])
        by_rule.setdefault(A_ROW.sub("", key) if key.startswith("table.") else key, []).append(change)
    for rule, its_own in by_rule.items():
        text = " ".join(_changes_text(its_own).split())
        if len(text) > LONGEST_RULE_LINE:
            is_new, is_gone = (all(getattr(one, side) is None for one in its_own) for side in ("before", "after"))
            text = f"{rule} {'added' if is_new else 'dropped' if is_gone else 'changed'}"
        yield f"Rules: {text}"


def unit_change_lines(changes: Iterable[Change]) -> list[str]:
    """As `change_lines`, for one unit's changes that go under its name."""
    by_model: dict[str | None, list[Change]] = {}
    for change in changes:
        by_model.setdefault(change.model, []).append(change)
    return [
        f"{model}: {_changes_text(its_own)}" if model else _changes_text(its_own) for model, its_own in by_model.items()
    ]


def offer_price(offer: Offer) -> str:
    """Such as "10 coin and 2 Exp". One that takes an amount is "from" its price for the least."""
    paid = effect_words.of_price(offer.prices) or ("free" if offer.price == 0 else figure_text(None))
    return f"from {paid}" if offer.prices and offer.least is not None and offer.least != offer.most else paid


def offer_result(offer: Offer) -> str:
    """What an offer would give, short enough for a column."""
    return offer.result.replace("Equipment", "Equip.")


def _changes_text(changes: Sequence[Change]) -> str:
    """A kind of model that comes or goes has each of its figures change, which need not be listed."""
    for change in changes:
        if change.model and change.figure == "count" and None in (change.before, change.after):
            return f"{change.after} added" if change.before is None else f"{change.before} dropped"
    return ", ".join(change.text for change in changes)


def headline(receipt: Receipt) -> str:
    """Its summary, after its ref if it is an entry in the ledger."""
    return f"#{receipt.ref} {receipt.summary}" if receipt.id else receipt.summary


def battles_touched(receipt: Receipt) -> str:
    """Which battles a correction changes a list of, or nothing."""
    names = listed(first_few(receipt.battles, MOST_BATTLES), "and")
    return f"It changes the lists of battles already played: {names}" if names else ""


def effects(receipt: Receipt, *, most: int | None = None) -> list[str]:
    """The figures that an action moves, and then every conflict that it makes or clears."""
    return [
        *change_lines(receipt.changes, most=most),
        *filter(None, [battles_touched(receipt)]),
        *(f"Conflict: {conflict}" for conflict in receipt.conflicts),
        *(f"Cleared: {conflict}" for conflict in receipt.cleared),
    ]


def error_lines(error: LedgerError) -> list[str]:
    """Each problem as a sentence, and then any hint."""
    return [*map(_sentence, error.problems), *filter(None, [error.hint])]


def _sentence(problem: Problem) -> str:
    """It starts with a capital, unless it starts with a file's name."""
    text = str(problem)
    return text if problem.where else capitalised(text)
