"""Every effect and formula in a rule set, with its key and what it can read there."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from warledger_rules import dice, formulas, outcomes
from warledger_rules.game import Figure
from warledger_rules.mechanisms import Choosing, Effect, Owner, Table
from warledger_rules.ruleset import RuleSet

EITHER: tuple[Owner, ...] = ("unit", "army")
OF_AN_OFFER = ("bought", "bought_since_battle")


class Setting(NamedTuple):
    """Whose formula it may be, whether there can be a battle, and which of the `local` names have a value."""

    owners: tuple[Owner, ...]
    has_a_battle: bool = False
    local: tuple[str, ...] = ()


class PlacedEffect(NamedTuple):
    """`start` is its key, with the separator that goes before one of its own keys."""

    start: str
    effect: Effect
    setting: Setting


class PlacedFormula(NamedTuple):
    key: str
    text: str
    setting: Setting
    may_be_dice: bool = False


def table_setting(table: Table) -> Setting:
    """One with no cause is rolled by whoever comes to it, and can read what led there."""
    if table.when is None:
        return Setting(EITHER, True, ("amount", "place", *OF_AN_OFFER))
    return Setting(("army",) if table.when == "battle" and not table.kinds else ("unit",), table.when != "advance")


def with_alternatives(placed: PlacedEffect) -> Iterator[PlacedEffect]:
    """An effect, then its options and its `otherwise`, and theirs."""
    start, effect, setting = placed
    yield placed
    for name, option in effect.choose.items() if isinstance(effect, Choosing) else ():
        yield from with_alternatives(PlacedEffect(f"{start}choose.{name}.", option, setting))
    if effect.otherwise:
        yield from with_alternatives(PlacedEffect(f"{start}otherwise.", effect.otherwise, setting))


def _offer_setting(of: Owner, *, has_an_amount: bool) -> Setting:
    return Setting((of,), False, (*OF_AN_OFFER, "amount") if has_an_amount else OF_AN_OFFER)


def _top_effects(rules: RuleSet) -> Iterator[PlacedEffect]:
    for name, trait in rules.trait.items():
        yield PlacedEffect(f"trait.{name}.", trait, Setting((trait.of,)))
        if trait.again is not None:
            yield PlacedEffect(f"trait.{name}.again.", trait.again, Setting((trait.of,)))
    for name, table in rules.table.items():
        setting = table_setting(table)
        for number, row in enumerate(table.rows, 1):
            yield PlacedEffect(f"table.{name}.rows {number}, ", row, setting._replace(local=(*setting.local, "roll")))
    for name, rank in rules.rank.items():
        yield PlacedEffect(f"rank.{name}.", rank, Setting(("unit",)))
    for name, rule in rules.rule.items():
        local = {"season": ("place",), "hired": ("amount",)}.get(rule.when, ())
        yield PlacedEffect(f"rule.{name}.", rule, Setting((rule.of,), rule.when == "battle", local))
    for name, offer in rules.offer.items():
        yield PlacedEffect(f"offer.{name}.", offer, _offer_setting(offer.of, has_an_amount=offer.amount is not None))


def every_effect(rules: RuleSet) -> Iterator[PlacedEffect]:
    return (placed for top in _top_effects(rules) for placed in with_alternatives(top))


def formulas_of(placed: PlacedEffect) -> Iterator[PlacedFormula]:
    """Those of an effect's own keys."""
    start, effect, setting = placed
    amounts = {"cost": effect.cost, "misses": effect.misses, "times": effect.times}
    for key in ("price", "gains", "stats"):
        amounts |= {f"{key}.{name}": amount for name, amount in getattr(effect, key).items()}
    yield from _formulas(start, amounts, setting, may_be_dice=True)
    yield from _formulas(start, {"if": effect.condition}, setting)


def _formulas(
    start: str, values: Mapping[str, object], setting: Setting, *, may_be_dice: bool = False
) -> Iterator[PlacedFormula]:
    for key, value in values.items():
        if isinstance(value, str) and not (may_be_dice and dice.is_dice(value)):
            yield PlacedFormula(start + key, value, setting, may_be_dice)


def every_formula(rules: RuleSet) -> Iterator[PlacedFormula]:
    for placed in every_effect(rules):
        yield from formulas_of(placed)
    for name, trait in rules.trait.items():
        for key, gains in (("each-battle", trait.each_battle), ("each-win", trait.each_win)):
            yield from _formulas(f"trait.{name}.{key}.", gains, Setting((trait.of,), True), may_be_dice=True)
    for name, table in rules.table.items():
        keys = {"if": table.condition, "modifier": table.modifier, "count": table.count}
        yield from _formulas(f"table.{name}.", keys, table_setting(table))
    for name, offer in rules.offer.items():
        ends = {"least": offer.amount.least, "most": offer.amount.most} if offer.amount else {}
        yield from _formulas(f"offer.{name}.amount.", ends, _offer_setting(offer.of, has_an_amount=False))
    for name, figure in rules.figure.items():
        yield from _formulas(f"figure.{name}.", {"is": figure.formula}, Setting((figure.of,), figure.when == "battle"))
    for name, limit in rules.limit.items():
        setting = Setting((limit.of,), limit.when == "battle", ("amount",) if limit.when == "hired" else ())
        yield from _formulas(f"limit.{name}.", {"holds": limit.holds}, setting)
    for name, group in rules.group.items():
        owners = tuple(dict.fromkeys(trait.of for trait in rules.trait.values() if name in trait.groups)) or EITHER
        yield from _formulas(f"group.{name}.", {"most": group.most}, Setting(owners))
    for name, counter in rules.counter.items():
        yield from _formulas(f"counter.{name}.", {"most": counter.most}, Setting((counter.of,)))
        yield from _formulas(f"counter.{name}.", {"unit-price": counter.unit_price}, Setting(("unit",)))
        yield from _formulas(
            f"counter.{name}.", {"sale-price": counter.sale_price}, Setting(("army",), local=("points",))
        )
    yield from _formulas("exp.", {"most": rules.exp.most}, Setting(("unit",)))
    league, after_a_battle = rules.league, Setting(("army",), True)
    yield from _formulas("league.", {"score": league.score, "points": league.points}, after_a_battle)
    yield from _formulas("league.column.", league.column or {}, after_a_battle)


def group_limit(group: str, most: str) -> str:
    return f"count({group!r}) <= ({most})"


def figures_read_by(figure: Figure, figures: Sequence[Figure]) -> list[Figure]:
    read = set()
    with contextlib.suppress(formulas.FormulaError):
        for *links, name in (term.path for term in formulas.parse(figure.formula).terms if not term.trait):
            if "career" not in links:
                read.add((name, "unit" if "units" in links else "army" if links else figure.of))
    return [other for other in figures if (formulas.as_term(other.name), other.of) in read]


class WaitingPart(NamedTuple):
    """`rule` is the id of what it is a part of, and `label` its name."""

    effect: Effect
    rule: str
    label: str


def parts_that_can_wait(rules: RuleSet) -> dict[str, WaitingPart]:
    """Each part of an effect that can be left on the to-do list, by the key that an exported army gives it."""
    found: dict[str, WaitingPart] = {}
    for top in _top_effects(rules):
        rule = top.start.partition(".rows ")[0].removesuffix(".")
        for start, effect, _setting in with_alternatives(top):
            for key, part in outcomes.parts_of(effect).items():
                found[start + key] = WaitingPart(part, rule, rule.partition(".")[2])
    return found | {f"trait.{name}": WaitingPart(Effect(trait=name), f"trait.{name}", name) for name in rules.trait}
