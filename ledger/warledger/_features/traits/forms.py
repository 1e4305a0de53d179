"""How granting and revoking a trait are asked for."""

from collections.abc import Iterator
from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import BATTLE_OR_DATE, DICE, HOLDER, PICKS, REASON
from warledger._forms.values import Control, joined, plain
from warledger._values.state import State, Unit
from warledger_rules import outcomes

ITS_NAME = "trait_name"  # The one pick of a trait that only needs naming, which is no list and may hold a comma.


def _grantable(form: FormState) -> Choices:
    owner = "unit" if isinstance(form.holder("holder"), Unit) else "army"
    return plain(*(name for name, trait in form.game.traits.items() if trait.of == owner))


def _held(form: FormState) -> Choices:
    holder = form.holder("holder")
    return plain(*holder.traits) if holder else {}


def _may_ask(form: FormState) -> bool:
    """Whether granting the trait may call for dice or picks, besides its own name."""
    if (trait := form.game.traits.get(form["trait"])) is None:
        return False
    return bool(outcomes.parts_of(trait) or trait.again or trait.otherwise)


def _pick_controls(form: FormState) -> Iterator[Control]:
    trait = form.game.traits.get(form["trait"])
    if _may_ask(form):
        yield Control("picks", "Picks", "any name, and any choice, with commas")
    elif trait and trait.named:
        yield Control(ITS_NAME, "Its name")


def _picks_as_text(action: actions.Grant, _: State) -> dict[str, str]:
    return {"picks": joined(action.picks), ITS_NAME: ", ".join(action.picks)}


DESCRIPTIONS = (
    Description(
        actions.Grant,
        command="grant",
        arguments=("holder", "trait", "dice"),
        title="Grant a trait",
        help="Give a unit or an army a trait.\n\n"
        'DICE are for a trait that calls for a roll. One that the player names is given as "Skill: Dodge".',
        topic="holdings",
        needs="traits",
        fields=(
            HOLDER,
            Field("trait", "Trait", choices=_grantable),
            replace(
                PICKS,
                controls=_pick_controls,
                read=lambda values: [values[ITS_NAME]] if values[ITS_NAME] else values.names("picks"),
                write=_picks_as_text,
            ),
            replace(DICE, when=_may_ask),
            REASON,
            *BATTLE_OR_DATE,
        ),
    ),
    Description(
        actions.Revoke,
        command="revoke",
        arguments=("holder", "trait"),
        title="Revoke a trait",
        help="Take a trait away, with what it gave.",
        topic="holdings",
        needs="traits",
        suits=lambda form: bool(_held(form)),
        fields=(HOLDER, Field("trait", "Trait", choices=_held), REASON, *BATTLE_OR_DATE),
    ),
)
