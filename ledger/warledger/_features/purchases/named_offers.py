"""Taking one of a rules file's own offers: its price, what stands in its way, and what it gives."""

from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from warledger import events as ev
from warledger._engine.event_types import EventType, Names
from warledger._engine.world import END, World
from warledger._features.counters import balances
from warledger._features.formulas.scope import Scope, owner_of
from warledger._features.formulas.stores import BOUGHT, Bought
from warledger._features.formulas.subjects import Subject
from warledger._features.promotions.lineage import heir_or_holder
from warledger._features.traits import effects
from warledger._history.declared import Repeatable
from warledger._values.state import Holder, Unit
from warledger_rules import counters, effect_words, outcome_cache, outcomes
from warledger_rules.clauses import kinds_in_words
from warledger_rules.formulas import FormulaError
from warledger_rules.game import Game
from warledger_rules.mechanisms import NamedOffer, each_name
from warledger_rules.outcomes import RollOutcome
from warledger_rules.values import Breach, FrozenDict, listed


class Objection(NamedTuple):
    """With one that `stands`, the purchase still counts as it was played."""

    kind: ev.ConflictKind
    breach: Breach
    stands: bool = True


class Quote(NamedTuple):
    """What a purchase would come to. It has no `outcome` if it cannot be made at all. `least` and `most` are of its amount."""

    outcome: RollOutcome | None
    objections: list[Objection]
    least: int | None = None
    most: int | None = None

    @property
    def price(self) -> Mapping[str, int]:
        return self.outcome.steps[0].price if self.outcome and self.outcome.steps else FrozenDict()


def rule_id(offer: str) -> str:
    return f"offer.{offer}"


def is_for(offer: NamedOffer, holder: Holder) -> bool:
    return offer.of == owner_of(holder) and (
        not isinstance(holder, Unit) or holder.kind in (offer.kinds or [holder.kind])
    )


def _bought(scope: Scope, holder: Holder, offer: str) -> Bought:
    found = BOUGHT.before(scope.world, holder.id, scope.position).get(offer, Bought())
    battles = scope.army_of(holder).career.get("battles", 0)
    return found if found.battles == battles else Bought(found.times, 0, battles)


def quote(world: World, game: Game, holder: Holder, event: ev.OfferTaken, position: int = END) -> Quote:
    """With no amount, one that needs it is priced for the least."""
    rule, offer = rule_id(event.offer), game.named_offers.get(event.offer)
    if offer is None or not is_for(offer, holder):
        whom = "" if offer is None else "an army" if offer.of == "army" else kinds_in_words(offer.kinds) or "a unit"
        cause = f"it is only for {whom}" if offer else "the rules have no such offer at that point"
        return Quote(None, [Objection("not for sale", Breach(rule, cause), stands=False)])
    try:
        return _quote(Scope(world, game=game, position=position), holder, offer, event)
    except FormulaError as error:
        return Quote(None, [Objection("formula", Breach(rule, str(error)), stands=False)])


def _quote(scope: Scope, holder: Holder, offer: NamedOffer, event: ev.OfferTaken) -> Quote:
    rule, subject, bought = rule_id(event.offer), Subject(scope, holder), _bought(scope, holder, event.offer)
    walk, local = outcomes.Walk(scope.game, subject), {"bought": bought.times, "bought_since_battle": bought.lately}
    least = most = None
    objections = list(_unfit(holder))
    if offer.amount:
        least = walk.work_out(offer.amount.least, local).value
        most = None if offer.amount.most is None else walk.work_out(offer.amount.most, local).value
        amount = local["amount"] = least if event.amount is None else event.amount
        if excess := max(0, least - amount, 0 if most is None else amount - most):
            allowed = f"at least {least}" if most is None or most < least else f"from {least} to {most}"
            cause = f"the amount is {allowed}, " + (
                f"and it can take only {most}" if most is not None and most < least else f"not {amount}"
            )
            objections.append(Objection("condition", Breach(rule, cause, excess)))
    objections += () if offer.otherwise else _obstacles(walk, offer, local, rule)
    outcome = outcome_cache.outcome(
        scope.game, offer, subject, event.dice, event.picks, label=event.offer, local=local, defers=True, is_forced=True
    )
    if cause := effects.why_not_applied(scope.world, holder, outcome):
        # An amount that is out of range, or a condition that fails, is the likelier cause of a formula's error.
        failure = Objection("formula" if outcome.error else "dice", Breach(rule, cause), stands=False)
        return Quote(
            None, [one._replace(stands=False) for one in objections[-1:] if outcome.error] or [failure], least, most
        )
    return Quote(outcome, objections, least, most)


def _unfit(holder: Holder) -> Iterator[Objection]:
    if isinstance(holder, Unit) and holder.status != "active":
        cause = "is in an open battle" if holder.status == "in battle" else f"is {holder.status}"
        yield Objection("unfit", Breach("unit.status", f"it {cause}"))


def _obstacles(walk: outcomes.Walk, offer: NamedOffer, local: Mapping[str, int], rule: str) -> Iterator[Objection]:
    if not walk.holds(offer, local):
        says = offer.says.rstrip(".")
        yield Objection(
            "condition", Breach(rule, f"{says[:1].lower()}{says[1:]}" if says else walk.why_no_effect(offer, local))
        )
        return
    if (limits := walk.stat_limits(offer, local)) and all(limits):
        yield Objection("cap", Breach(rule, listed(dict.fromkeys(limits), "and")))
    causes = [
        *(walk.why_not_held(name, local) for name in each_name(offer.trait)),
        *map(walk.why_nothing_to_remove, each_name(offer.removes)),
    ]
    if cause := next(filter(None, causes), "") or (walk.why_no_effect(offer, local) if offer.choose else ""):
        yield Objection("condition", Breach(rule, cause))


def unpaid(scope: Scope, holder: Holder, name: str, price: Mapping[str, int]) -> Iterator[Breach]:
    for counter, amount in price.items():
        payer = scope.army_of(holder) if counters.owner(scope.game, counter) == "army" else holder
        about, value = scope.game.counter(counter), balances.value_of(payer, counter) or 0
        if about and (breach := counters.overdrawn(counter, about, payer.name, value, amount)):
            yield Breach(rule_id(name), breach.text, breach.amount)


def _offer_taken(world: World, event: ev.OfferTaken) -> None:
    if (holder := heir_or_holder(world, event.holder)) is None:
        return
    found, lead, slot = quote(world, world.game, holder, event), f"{holder.name} cannot buy {event.offer}", world.slot
    if found.least is not None and event.amount is None:
        found = Quote(None, [Objection("condition", Breach(rule_id(event.offer), "it needs an amount"), stands=False)])
    for kind, breach, stands in found.objections:
        world.note_conflict(kind, breach, holder, stands=stands and found.outcome is not None, lead=lead)
    if found.outcome is None:
        return
    bought = _bought(Scope(world), holder, event.offer)
    now = bought._replace(times=bought.times + 1, lately=bought.lately + 1)
    BOUGHT.put(world, holder.id, FrozenDict({**BOUGHT.get(world, holder.id), event.offer: now}))
    text = f"Bought {event.offer}" + (f" for {effect_words.of_price(found.price)}" if found.price else "")
    occasion = ev.Occasion(rule_id(event.offer), slot.id)
    effects.apply(
        world,
        holder,
        found.outcome,
        effects.Origin(slot.ref, slot.id, occasion.rule, text, lead, is_chosen=True, occasion=occasion),
    )


def _describe(names: Names, event: ev.OfferTaken) -> str:
    answers = listed([*([] if event.amount is None else [f"amount {event.amount}"]), *event.picks, *event.dice], "and")
    return f"{names.name(event.holder)} bought {event.offer}" + (f" ({answers})" if answers else "")


def _likenesses(event: ev.OfferTaken) -> list[Hashable]:
    return [("offer", event.holder, event.offer)]


TAKEN = EventType(
    kind="purchase",
    apply=_offer_taken,
    describe=_describe,
    takes_date=True,
    repeatable=Repeatable(_likenesses),
    stands_alone=True,
    keeps_its_day=True,
)
