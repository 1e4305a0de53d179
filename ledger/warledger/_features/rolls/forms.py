"""How a roll is asked for, where all its dice are given at once."""

from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import DATE, DICE, FROM_A_BATTLE, HOLDER, PICKS, model_of
from warledger._forms.values import plain


def _by_hand_first(form: FormState) -> Choices:
    tables = form.game.tables
    return plain(*sorted(tables, key=lambda name: tables[name].when is not None))


DESCRIPTIONS = (
    Description(
        actions.Roll,
        command="roll",
        arguments=("holder", "table", "dice"),
        title="Roll on a table",
        help="Record a roll on a table.\n\n"
        "Each of the DICE is one table's whole result: `roll Nix injury 34 2` is a 34, and then a 2 on the table that it "
        "leads to. `warledger todo` lists the rolls that are due.",
        topic="holdings",
        needs="tables",
        fields=(
            HOLDER,
            Field("table", "Table", choices=_by_hand_first),
            DICE,
            PICKS,
            Field(
                "auto",
                "Roll for me",
                "flag",
                help="Warledger rolls any dice that are not given, and records that it did.",
            ),
            replace(FROM_A_BATTLE, help="The battle that it is for. Default: the earliest that is due."),
            model_of("holder", every="whichever is due"),
            DATE,
        ),
    ),
)
