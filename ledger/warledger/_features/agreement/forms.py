"""How confirming and disputing a report are asked for."""

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import SAYS_WHO


def _finished(form: FormState) -> Choices:
    return {one.id: f"{one.result} ({one.date})" for one in reversed(form.state.battles) if one.status != "open"}


BATTLE = Field(
    "battle",
    "Battle",
    choices=_finished,
    about=("battle",),
    if_no_choices="no battle has been reported yet",
    metavar="REF|BATTLE",
)
DESCRIPTIONS = (
    Description(
        actions.Confirm,
        command="confirm",
        arguments=("battle",),
        title="Confirm a report",
        help="Agree with the other side's report.",
        topic="league",
        verb="Confirm",
        fields=(BATTLE, SAYS_WHO),
    ),
    Description(
        actions.Dispute,
        command="dispute",
        arguments=("battle",),
        title="Dispute a report",
        help="Say what is wrong with a report.\n\nIt is on the to-do list until it is settled.",
        topic="league",
        verb="Dispute",
        fields=(BATTLE, SAYS_WHO, Field("reason", "Because", help="What is wrong with it.")),
    ),
)
