"""What Exp buys, and how much of it a unit can hold: `buy` and `troop.powers`."""

from collections.abc import Iterator

from warledger_rules.clauses import Rule, clause, kinds_in_words
from warledger_rules.game import Group, OfferRule
from warledger_rules.offers import TROOPS_DO_NOT_BUY
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import BOUGHT_KINDS, UNIT_KINDS, Breach, UnitKind, listed


def offers(rules: RuleSet) -> Iterator[OfferRule]:
    for stat, price in rules.buy.stat.items():
        yield OfferRule("buy.stat", price=price.exp, stat=stat, cap=price.cap)
    if rules.buy.item is not None:
        for group in BOUGHT_KINDS:
            yield OfferRule("buy.item", price_per_point=rules.buy.item, group=group)


def _buyers(rules: RuleSet) -> tuple[UnitKind, ...]:
    """Unless the rules say who buys, a troop does only where something is for sale and it has no `troop.rank`."""
    if rules.buy.kinds is not None:
        return rules.buy.kinds
    return UNIT_KINDS if any(offers(rules)) and not rules.troop.rank else ("individual", "personality")


def cannot_buy(rules: RuleSet) -> dict[UnitKind, Breach]:
    buyers = _buyers(rules)
    if rules.buy.kinds is None:
        breach = TROOPS_DO_NOT_BUY
    else:
        breach = Breach("buy.for", f"Exp is spent only by {kinds_in_words(buyers) or 'nobody'}")
    return {kind: breach for kind in UNIT_KINDS if kind not in buyers}


def groups(rules: RuleSet) -> dict[str, Group]:
    """Every game has all three, since an entry may have been recorded under other rules."""
    slots, by_rank = rules.buy.slots, any(rank.hsas for rank in rules.troop.rank.values())
    found = (
        Group(
            id="buy.slots",
            name="equipment",
            title="Equipment",
            singular="Special Equipment",
            plural="pieces of Special Equipment",
            shown_as="equipment",
            most=slots.equipment,
        ),
        Group(
            id="buy.slots",
            name="hsa",
            title="HSA",
            singular="an HSA",
            plural="HSAs",
            shown_as="abilities",
            most=slots.hsa,
            is_in_use=rules.buy.item is not None or by_rank or rules.club.no_starting_hsa,
        ),
        Group(
            id="buy.slots",
            name="power",
            title="Special Power",
            singular="a Special Power",
            plural="powers",
            shown_as="abilities",
            members=rules.troop.powers,
        ),
    )
    return {group.name: group for group in found}


def clauses(rules: RuleSet) -> Iterator[Rule]:
    buy, buyers = rules.buy, _buyers(rules)
    who = "An individual or personality" if buyers == ("individual", "personality") else "A unit"
    if buy.kinds is not None:
        yield clause("buy.for", f"Exp is spent only by {kinds_in_words(buyers) or 'nobody'}.")
    if buy.stat:
        prices = (
            f"{stat} {price.exp} Exp ({'no cap' if price.cap is None else f'up to {price.cap}'})"
            for stat, price in buy.stat.items()
        )
        yield clause(
            "buy.stat",
            f"{who} buys +1 to a stat: {', '.join(prices)}.",
            *(["A troop pays once, and each of its models gains."] if "troop" in buyers else []),
            "Other stats, and any shown as -, are not for sale. One that began above its cap stays where it is.",
            "Where the house rules give no cap, a club can add one (setting buy.stat.NAME.cap).",
        )
    if buy.item is not None:
        yield clause(
            "buy.item", f"Special Equipment or a Heroic Special Ability (HSA) costs {buy.item} Exp for each point."
        )
    slots = {"Special Equipment": buy.slots.equipment, "HSAs": buy.slots.hsa}
    limits = [f"{most} {what}" for what, most in slots.items() if most is not None]
    if limits:
        yield clause(
            "buy.slots",
            f"A model holds up to {listed(limits, 'and')}, including what it began with.",
            "No item is held twice. Special Powers use no slot.",
        )


def troop_clauses(rules: RuleSet) -> Iterator[Rule]:
    if rules.troop.rank and rules.buy.kinds is None:
        yield clause("troop.no-spending", "Troops rise in rank instead of spending Exp.")
