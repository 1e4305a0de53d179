"""The spend menu: as it is now, as it stood at a battle, or as it stood for a purchase that is being amended."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text

from warledger import Army, Offer, Receipt, Unit, actions, forms, views
from warledger.forms import Control, Values
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import rolling
from warledger_tui.app.flows.actions import Given, open_action, open_draft, open_for
from warledger_tui.app.flows.placing import ask_when, describe_place, place_options
from warledger_tui.app.flows.recording import Amending, ask_and_record, record
from warledger_tui.app.host import Host
from warledger_tui.tables import text

NOT_CATALOGUED = "An item that is not in the catalogue"


def _affordable_first(offers: Sequence[Offer]) -> list[Offer]:
    return sorted(offers, key=lambda offer: bool(offer.refusal))


def _options(app: Host, offers: Sequence[Offer], buy: Callable[[Offer], object]) -> list[Option]:
    names = app.campaign.state().rules.stat_names()

    def option(offer: Offer) -> Option:
        long_name = "" if names.get(offer.name) == offer.name else names.get(offer.name, "")
        label = f"+1 {offer.name} {long_name}".strip() if offer.kind == "stat" else f"{offer.name} {long_name}".strip()
        price = f"{views.figure_text(offer.price):>2} Exp {views.offer_result(offer):<8}"
        if offer.kind == "offer":
            price = f"{views.offer_price(offer)}: " + ("" if offer.refusal else offer.result)
        why_not = text(offer.refusal, "yellow")
        detail = Text.assemble(text(price, "dim" if offer.refusal else "green"), why_not)
        return Option(label, partial(buy, offer), detail)

    return list(map(option, offers))


def _holder(app: Host, key: str) -> Unit | Army:
    return app.campaign.army(key) if views.army_meant(app.campaign, key) else app.campaign.unit(key)


def _amount_field(offer: Offer) -> list[Control]:
    allowed = f"from {offer.least}" + ("" if offer.most is None else f" to {offer.most}")
    return [] if offer.least is None else [Control("amount", "Amount", allowed)]


def _purchase(holder: str, offer: Offer, values: Values) -> actions.Spend:
    return actions.Spend(holder, offer.name, amount=values.whole("amount"))


def _what_it_has(app: Host, holder: Unit | Army, offers: Sequence[Offer]) -> str:
    state = app.campaign.state()
    if not views.can_spend(state.rules, holder):
        return f"{holder.name} cannot spend Exp"
    army = state.army(holder.army_id) if isinstance(holder, Unit) else holder
    held = {**({"exp": holder.exp} if isinstance(holder, Unit) else {}), **holder.counters, **army.counters}
    asked_for = {name for offer in offers for name in offer.prices} or {"exp"}
    amounts = [f"{value} {'Exp' if name == 'exp' else name}" for name, value in held.items() if name in asked_for]
    return f"{holder.name} has {' and '.join(amounts)} to spend" if amounts else f"What {holder.name} can buy"


def _sells_items(offers: Sequence[Offer]) -> bool:
    return not offers or any(offer.kind != "offer" for offer in offers)


def advance(app: Host, unit: Unit | Army) -> None:
    """One that cannot buy anything advances by its choices."""
    if unit.choices and not views.can_spend(app.campaign.state().rules, unit):
        open_for(app, actions.Choose, unit=unit.id)
    else:
        spend(app, unit)


def spend(app: Host, unit: Unit | Army) -> None:
    """It comes back after each purchase, with every offer where it was, so that a number keeps its meaning."""
    first_order = {offer.name: n for n, offer in enumerate(_affordable_first(app.campaign.offers(unit.id)))}

    def show(cursor: int = 0, bought: Receipt | None = None) -> None:
        offers = sorted(app.campaign.offers(unit.id), key=lambda offer: first_order.get(offer.name, len(first_order)))
        options, now = _options(app, offers, buy), _holder(app, unit.id)
        if _sells_items(offers):
            options.append(
                Option("Something else…", partial(open_action, app, actions.Spend, {"unit": unit.id}), NOT_CATALOGUED)
            )
        if "purse" in views.features_in_use(app.campaign.state().rules):
            equip = partial(open_action, app, actions.Equip, {"unit": unit.id})
            options.append(Option("Weapons or equipment…", equip, "Paid for by its army"))
        if now.choices:
            options.append(
                Option("Make its choice…", partial(open_for, app, actions.Choose, unit=unit.id), now.choices[0].text)
            )
        earlier = partial(ask_when, app, {"unit": unit.id}, spend_at_battle)
        options.append(Option("A forgotten purchase…", earlier, "Before or after an earlier battle"))
        heading = _what_it_has(app, now, offers)
        undo = partial(record, app, actions.Undo(bought.id), then=lambda _: show(cursor)) if bought else None
        app.push_screen(
            Pick(
                f"{views.headline(bought)}\n{heading}" if bought else heading,
                options,
                cursor=cursor,
                undo=undo,
                is_back=bool(bought),
            )
        )

    def go_on(cursor: int, bought: Receipt) -> None:
        """To whatever the purchase has left to roll or to pick, or else back to the menu."""
        left = [task for task in views.tasks_from(app.campaign, bought) if task.ref == bought.ref and task.army_id]
        if any(map(rolling.is_in_the_sequence, left)):
            rolling.ask_for_rolls(app, [left[0].army_id], since=bought.ref)
        else:
            show(cursor, bought)

    def buy(offer: Offer) -> None:
        then = partial(go_on, first_order.get(offer.name, 0))
        if fields := _amount_field(offer):
            ask_and_record(
                app, f"{unit.name} buys {offer.name}", fields, partial(_purchase, unit.id, offer), verb="Buy", then=then
            )
        else:
            record(app, actions.Spend(unit.id, offer.name), then=then)

    show()


def spend_at_battle(app: Host, given: Given) -> None:
    """A forgotten purchase, by the unit and next to the battle that it is given."""
    unit, beside = _holder(app, given["unit"]), place_options(given)

    def buy(offer: Offer) -> None:
        if offer.least is None:
            record(app, actions.Spend(unit.id, offer.name), options=beside, preview=True)
        else:
            open_action(app, actions.Spend, {**given, "what": offer.name})

    offers = app.campaign.offers(unit.id, before=beside.get("before"), after=beside.get("after"))
    options = _options(app, _affordable_first(offers), buy)
    if _sells_items(offers):
        options.append(Option("Something else…", partial(open_action, app, actions.Spend, given), NOT_CATALOGUED))
    app.push_screen(Pick(f"What {unit.name} could buy{describe_place(app, beside)}", options))


def amend_purchase(app: Host, old: actions.Spend, amends: Amending) -> None:
    in_full = partial(open_draft, app, forms.filled_draft(app.campaign, old, amends=amends.ref), amends)
    if len(amends.actions) > 1:  # A batch's other parts would be missing from the menu's prices.
        in_full()
        return
    unit = _holder(app, old.unit)

    def buy(offer: Offer) -> None:
        heading = f"{unit.name} bought {offer.name}" + ("" if offer.name == old.what else f", not {old.what}")
        ask_and_record(app, heading, _amount_field(offer), partial(_purchase, unit.id, offer), amends=amends)

    options = _options(app, _affordable_first(app.campaign.offers(unit.id, amends=amends.ref)), buy)
    options.append(Option("Something else…", in_full, "Another item, unit or date"))
    app.push_screen(Pick(f"Amend #{amends.ref}: what did {unit.name} buy in place of {old.what}?", options))
