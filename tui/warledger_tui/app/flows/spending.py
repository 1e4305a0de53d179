"""The spend menu: as it is now, as it stood at a battle, or as it stood for a purchase that is being amended."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text

from warledger import Offer, Receipt, Unit, actions, forms, views
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows.actions import Given, open_action, open_draft, open_for
from warledger_tui.app.flows.placing import ask_when, describe_place, place_options
from warledger_tui.app.flows.recording import Amending, ask_and_record, record
from warledger_tui.app.host import Host
from warledger_tui.tables import text

NOT_CATALOGUED = "An item that is not in the catalogue"


def _affordable_first(offers: Sequence[Offer]) -> list[Offer]:
    return sorted(offers, key=lambda offer: bool(offer.refusal))


def _options(app: Host, offers: Sequence[Offer], buy: Callable[[str], object]) -> list[Option]:
    names = app.campaign.state().rules.stat_names()

    def option(offer: Offer) -> Option:
        long_name = "" if names.get(offer.name) == offer.name else names.get(offer.name, "")
        label = f"+1 {offer.name} {long_name}".strip() if offer.kind == "stat" else offer.name
        price = f"{views.figure_text(offer.price):>2} Exp {views.offer_result(offer):<8}"
        why_not = text(f"{offer.refusal} ({offer.rule})" if offer.refusal else "", "yellow")
        detail = Text.assemble(text(price, "dim" if offer.refusal else "green"), why_not)
        return Option(label, partial(buy, offer.name), detail)

    return list(map(option, offers))


def advance(app: Host, unit: Unit) -> None:
    """One that cannot spend Exp advances by its rank choices."""
    if unit.choices and not views.can_spend(app.campaign.state().rules, unit):
        open_for(app, actions.Choose, unit=unit.id)
    else:
        spend(app, unit)


def spend(app: Host, unit: Unit) -> None:
    """It comes back after each purchase, with every offer where it was, so that a number keeps its meaning."""
    first_order = {offer.name: n for n, offer in enumerate(_affordable_first(app.campaign.offers(unit.id)))}

    def show(cursor: int = 0, bought: Receipt | None = None) -> None:
        offers = sorted(app.campaign.offers(unit.id), key=lambda offer: first_order.get(offer.name, len(first_order)))
        options = _options(app, offers, buy)
        options.append(
            Option("Something else…", partial(open_action, app, actions.Spend, {"unit": unit.id}), NOT_CATALOGUED)
        )
        earlier = partial(ask_when, app, {"unit": unit.id}, spend_at_battle)
        options.append(Option("A forgotten purchase…", earlier, "Before or after an earlier battle"))
        heading = f"{unit.name} has {app.campaign.unit(unit.id).exp} Exp to spend"
        if not views.can_spend(app.campaign.state().rules, unit):
            heading = f"{unit.name} cannot spend Exp"
        undo = partial(record, app, actions.Undo(bought.id), then=lambda _: show(cursor)) if bought else None
        app.push_screen(
            Pick(f"{views.headline(bought)}\n{heading}" if bought else heading, options, cursor=cursor, undo=undo)
        )

    def buy(what: str) -> None:
        record(app, actions.Spend(unit.id, what), then=partial(show, first_order.get(what, 0)))

    show()


def spend_at_battle(app: Host, given: Given) -> None:
    """A forgotten purchase, by the unit and next to the battle that it is given."""
    unit, beside = app.campaign.unit(given["unit"]), place_options(given)

    def buy(what: str) -> None:
        record(app, actions.Spend(unit.id, what), options=beside, preview=True)

    offers = app.campaign.offers(unit.id, before=beside.get("before"), after=beside.get("after"))
    options = _options(app, _affordable_first(offers), buy)
    options.append(Option("Something else…", partial(open_action, app, actions.Spend, given), NOT_CATALOGUED))
    app.push_screen(Pick(f"What {unit.name} could buy{describe_place(app, beside)}", options))


def amend_purchase(app: Host, old: actions.Spend, amends: Amending) -> None:
    in_full = partial(open_draft, app, forms.filled_draft(app.campaign, old, amends=amends.ref), amends)
    if len(amends.actions) > 1:  # A batch's other parts would be missing from the menu's prices.
        in_full()
        return
    unit = app.campaign.unit(old.unit)

    def buy(what: str) -> None:
        heading = f"{unit.name} bought {what}, not {old.what}"
        ask_and_record(app, heading, [], lambda _: actions.Spend(unit.id, what), amends=amends)

    options = _options(app, _affordable_first(app.campaign.offers(unit.id, amends=amends.ref)), buy)
    options.append(Option("Something else…", in_full, "Another item, unit or date"))
    app.push_screen(Pick(f"Amend #{amends.ref}: what did {unit.name} buy in place of {old.what}?", options))
