"""How a note is asked for."""

from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Description, Field
from warledger._forms.fields import DATE, battle_options, optional, unit_options

DESCRIPTIONS = (
    Description(
        actions.Note,
        command="note",
        arguments=("text",),
        title="Add a note",
        help="Add a note to a unit, battle or entry, or the campaign.",
        fields=(
            Field("text", "Note"),
            Field(
                "unit",
                "About a unit",
                choices=lambda form: optional(unit_options(form.state.roster())),
                about=("unit",),
            ),
            Field(
                "battle", "About a battle", choices=lambda form: optional(battle_options(form.state)), about=("battle",)
            ),
            Field("ref", "About an entry", "ref", hint="its number"),
            replace(DATE, when=False),
        ),
    ),
)
