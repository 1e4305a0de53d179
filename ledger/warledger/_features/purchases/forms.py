"""How a purchase is asked for, where it is not picked from a unit's offers."""

from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import DATE, DICE, PICKS, UNIT, army_options, item_names, unit_options
from warledger_rules.mechanisms import NamedOffer
from warledger_rules.values import find_name


def _buyable(form: FormState) -> list[str]:
    by_exp = [*form.game.stats, *item_names(form.state, "equipment", "hsa")] if form.game.offers else []
    return [*form.game.named_offers, *by_exp]


def _buyers(form: FormState) -> Choices:
    armies_buy = any(offer.of == "army" for offer in form.game.named_offers.values())
    return {**unit_options(form.state.roster()), **(army_options(form.state) if armies_buy else {})}


def _offer(form: FormState) -> NamedOffer | None:
    return form.game.named_offers.get(find_name(form["what"], form.game.named_offers) or "")


def _takes_an_amount(form: FormState) -> bool:
    return (offer := _offer(form)) is not None and offer.amount is not None


def _may_be_an_item(form: FormState) -> bool:
    return _offer(form) is None and (bool(form.game.offers) or not form.game.named_offers)


DESCRIPTIONS = (
    Description(
        actions.Spend,
        command="spend",
        arguments=("unit", "what", "dice"),
        title="Spend Exp",
        help="Buy a stat, an item or one of the rules' offers.\n\n`warledger offers UNIT` lists them, with their prices.",
        topic="advancing",
        needs="spending",
        fields=(
            replace(UNIT, choices=_buyers, about=("unit", "army")),
            Field("what", "Buys", hint="a stat, an item or an offer", suggestions=_buyable),
            Field(
                "amount", "Amount", "whole", when=_takes_an_amount, help="How many, for an offer that takes an amount."
            ),
            replace(PICKS, when=lambda form: bool(form.typed.get("picks"))),
            replace(DICE, when=lambda form: bool(form.typed.get("dice"))),
            Field(
                "points", "Its points", "whole", hint="for an item that is not in the catalogue", when=_may_be_an_item
            ),
            Field(
                "kind",
                "Kind",
                words=("equipment", "hsa"),
                help="What an item is, if the catalogue does not say.",
                choices={"": "as catalogued", "equipment": "equipment", "hsa": "HSA"},
                when=_may_be_an_item,
            ),
            Field(
                "shield",
                "Parry bonus",
                "whole",
                hint="for a shield that is not in the catalogue",
                when=lambda form: form.game.derived_stat is not None,
                flags=("--shield", "--parry"),
                help="The item's parry bonus, if it is not the catalogue's.",
            ),
            DATE,
        ),
    ),
)
