"""Forfeits and the digest."""

from functools import partial

from warledger import actions, reports, views
from warledger.forms import Control, Values
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows.recording import ask_and_record
from warledger_tui.app.host import Host
from warledger_tui.tables import stack, text


def forfeit(app: Host, armies: tuple[str, ...]) -> None:
    def ask(army: str, opponent: str, *, both: bool = False) -> None:
        def make(v: Values) -> actions.Battle:
            return views.forfeit(army, opponent, both=both, date=v["day"] or None)

        heading = "Both forfeit" if both else f"{army} forfeits"
        ask_and_record(app, heading, [Control("day", "Due on", "today, unless you say")], make)

    one, other = armies
    options = [
        Option(one, partial(ask, one, other), f"{other} wins"),
        Option(other, partial(ask, other, one), f"{one} wins"),
        Option("Both", partial(ask, one, other, both=True), "Both lose"),
    ]
    app.push_screen(Pick("Who forfeits?", options))


def digest(app: Host, number: int = 0) -> None:
    messages = reports.digest(app.campaign)

    def copy() -> None:
        app.copy_to_clipboard(messages[number])
        app.say("It is copied, if this terminal allows that. Otherwise run `warledger digest`.")
        if number + 1 < len(messages):
            digest(app, number + 1)

    heading = f"The digest: message {number + 1} of {len(messages)}" if len(messages) > 1 else "The digest"
    app.push_screen(
        Ask(heading, stack(text(views.Verbatim(messages[number]))), Answer("c", "Copy it", copy), done=True)
    )
