"""How a request is answered."""

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import SAYS_WHO


def _waiting(form: FormState) -> Choices:
    return {str(task.ref): task.text for task in form.campaign.todo() if task.kind == "request"}


REQUEST = Field("ref", "Request", "ref", choices=_waiting, if_no_choices="no request is waiting")
DESCRIPTIONS = (
    Description(
        actions.Agree,
        command="agree",
        arguments=("ref",),
        title="Agree to a request",
        help="Record what a request asks for.\n\n`warledger todo` lists the requests, and --dry-run shows the effects.",
        topic="requests",
        verb="Agree",
        is_previewed=True,
        fields=(REQUEST, SAYS_WHO),
    ),
    Description(
        actions.Decline,
        command="decline",
        arguments=("ref",),
        title="Decline a request",
        help="Turn a request down.",
        topic="requests",
        verb="Decline",
        fields=(REQUEST, SAYS_WHO, Field("reason", "Because", hint="optional")),
    ),
)
