"""Purchases, rank choices, promotions and rulings."""

import re
from collections.abc import Sequence
from typing import Literal

from warledger import events as ev
from warledger._engine.deciding import Context
from warledger._history.ids import new_id
from warledger._input import scalars
from warledger._queries.offers import offers
from warledger._values.errors import InputError, Problem, Refusal
from warledger._values.names import suggestion
from warledger._values.state import Unit
from warledger_rules import gear, purchases
from warledger_rules.values import Choice, Item, among, listed


def spend(
    context: Context, name: str, what: str, points: int | None, kind: Literal["equipment", "hsa"] | None
) -> list[ev.Event]:
    unit, what = context.unit_then(name), scalars.name(what)
    if breach := purchases.may_spend(unit.kind):
        raise Refusal(Problem(f"{unit.name} cannot buy {what}: {breach.text}", rule=breach.rule))
    stat = context.rules.stat(re.sub(r"^\+1\s*|\s*\+1$", "", what))
    bought = stat if stat and points is None and kind is None else _item(context, what, points, kind)
    if isinstance(bought, Item):
        context.breach(
            gear.banned(context.rules, bought, context.faction(unit)),
            f"{unit.name} cannot buy {bought.name}",
            unit=unit.id,
        )

    def instead() -> str:
        affordable = [offer.name for offer in offers(context.rules, unit, (), "") if not offer.refusal]
        return f"With {unit.exp} Exp: {listed(affordable)}." * bool(affordable)

    context.hint = instead
    return [ev.ExpSpent(unit.id, bought)]


def _item(context: Context, name: str, points: int | None, kind: Literal["equipment", "hsa"] | None) -> Item:
    if kind not in (None, "equipment", "hsa"):
        raise InputError(f'an item\'s kind is equipment or hsa, not "{kind}"')
    cost = None if points is None else scalars.whole(points)
    if known := context.item(name):
        return Item(known.name, kind or known.kind, known.cost if cost is None else cost, known.tags)
    if cost is None or kind is None:
        near = suggestion(name, [*context.rules.buy.stat, *context.item_names("equipment", "hsa")])
        hint = "For an item that is not in the catalogue, give --points N and --kind equipment or hsa."
        raise InputError(f'no stat or item is called "{name}".{near}', hint=hint)
    return Item(name, kind, cost)


def choose(context: Context, name: str, wanted: Sequence[str], *, any_hsa: bool) -> list[ev.Event]:
    unit = context.unit_then(name)
    if context.amending and not unit.choices:
        # The original may have waited for a rank that came later.
        unit = next((then for _, then, _ in context.world.units.past[unit.id] if then.choices), unit)
    if not wanted:
        raise InputError(f"nothing was chosen. {open_choices(unit.name, unit.choices)}")
    return list(picks(context, unit.id, unit.name, context.faction(unit), unit.choices, wanted, any_hsa=any_hsa))


def open_choices(name: str, choices: Sequence[Choice]) -> str:
    return (
        f"{name} can choose {', and '.join(choice.text for choice in choices)}."
        if choices
        else f"{name} has no choice open."
    )


def picks(
    context: Context,
    unit: str,
    name: str,
    faction: str,
    choices: Sequence[Choice],
    wanted: Sequence[str],
    *,
    any_hsa: bool,
) -> list[ev.RankChosen]:
    left, events = list(choices), []
    for text in map(scalars.name, wanted):
        stat, item = context.rules.stat(re.sub(r"^\+\d+\s*|\s*\+\d+$", "", text)), context.item(text)
        hsa = item.name if item and item.kind == "hsa" else text if any_hsa and not stat and not item else None
        fits = [(choice, among(stat or text, choice.options)) for choice in left]
        fits += [(choice, hsa) for choice in left if choice.kind == "hsa"]
        if found := next(((choice, pick) for choice, pick in fits if pick), None):
            left.remove(found[0])
            events.append(ev.RankChosen(unit, found[0].rank, found[0].kind, found[1]))
            if item and found[0].kind == "hsa":
                context.breach(gear.banned(context.rules, item, faction), f"{name} cannot choose {text}", unit=unit)
            continue
        known = [*(option for choice in left for option in choice.options), *context.item_names("hsa")]
        near = "" if among(text, known) else suggestion(text, known)
        unlisted = " For an HSA that is not in the catalogue, give --kind hsa." * any(c.kind == "hsa" for c in left)
        problem = Problem(f"{name} cannot choose {text}", context.places.get(unit, ""), "troop.rank")
        raise Refusal(problem, hint=f"{open_choices(name, left)}{near}{unlisted}")
    return events


def check_free(context: Context, name: str, unit: Unit) -> None:
    if any(other.army_id == unit.army_id for other in context.called(name)):
        raise InputError(f'{unit.army} already has a unit called "{name}"')


def promote(context: Context, troop_name: str, name: str | None, weapons: Sequence[str]) -> list[ev.Event]:
    troop = context.unit_then(troop_name)
    books = context.world.bookkeeping.before(troop.id, context.position)
    if troop.status != "lone survivor" or books is None or books.survivor is None:
        cause = "it is not a troop" if troop.kind != "troop" else f"it is {troop.status}"
        cause = "more than one of its models is alive" if cause == "it is active" else cause
        raise Refusal(Problem(f"{troop.name} has no lone survivor to promote: {cause}", rule="troop.lone-survivor"))
    model = troop.model(books.survivor)
    name = f"{model.name} of {troop.name}"[:200] if name is None else scalars.name(name)
    check_free(context, name, troop)
    unit = new_id()
    taken = tuple(context.gear(text, "weapon", priced=True)[0] for text in weapons)
    for weapon in taken:
        if weapon.kind != "weapon":
            raise Refusal(
                Problem(f"a survivor may take only weapons, and {weapon.name} is not one", rule="troop.lone-survivor")
            )
        context.breach(gear.banned(context.rules, weapon, context.faction(troop)), name, unit=unit)
    return [ev.SurvivorPromoted(unit, troop.id, model.id, name, books.last_battle, taken)]


def reason(text: str) -> str:
    if not (given := scalars.text(text, 10_000)):
        raise InputError("a reason is needed")
    return given


def ruling(context: Context, name: str, figure: str, change: int, why: str, model: str | None) -> list[ev.Event]:
    unit = context.unit(name)
    figure = among(figure, ("exp", "cost")) or context.stat(figure)
    if figure not in ("exp", "cost", *context.rules.stats):
        raise InputError(f"{figure} follows from other figures, so a ruling cannot change it")
    if model and figure in ("exp", "cost"):
        raise InputError(f"{figure} belongs to the whole unit, not to one model")
    limit = 100_000 if figure in ("exp", "cost") else 999
    if not (amount := scalars.whole(change, -limit, limit)):
        raise InputError("a ruling of 0 changes nothing")
    for kind in [unit.model(model)] if model else context.unit_then(name).models:
        if not isinstance(value := kind.stats.get(figure), int):
            continue
        if amount > 0 and (breach := purchases.past_cap(context.rules, figure, value + amount)):
            context.warn(f"For {kind.name}, {breach.text}", rule=breach.rule)
        if value + amount < 0 <= value:
            context.warn(
                f"For {kind.name}, {figure} would be {value + amount}, which is less than nothing", rule="ruling"
            )
    return [ev.RulingMade(unit.id, figure, amount, reason(why), unit.model(model).id if model else None)]
