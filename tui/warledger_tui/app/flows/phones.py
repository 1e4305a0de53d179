"""Serving the campaign to phones from inside the app, and the links that sign them in."""

from functools import partial

from rich.table import Table

from warledger import InputError
from warledger.forms import NO_YES, Control, FieldError
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.conversation import work
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import campaigns
from warledger_tui.app.host import Host, Serving
from warledger_tui.tables import black_on_white, text
from warledger_web import network
from warledger_web.invitations import Invitation, Invitations, path_of

HIGHEST_PORT = 65535


def _with_code(link: str, *lines: str) -> Table:
    """Side by side, so that the whole code fits 24 rows."""
    code, grid = black_on_white(network.qr_text(link)), Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    grid.add_row(code, text("\n\n".join(lines)))
    return grid


def _start(path: str, port: int, *, lan: bool, public: bool) -> Serving:
    from warledger_web.server import Server, Settings

    server = Server(path, Settings(port, lan, public))
    server.start()
    return server


def serve(app: Host) -> None:
    """Starts the server or, if it is running, shows where it is."""
    if app.server:
        _show(app, app.server)
        return
    if (path := app.campaign.path) is None:
        copy = Answer("s", "Save a copy", partial(campaigns.save_copy, app))
        app.push_screen(Ask("Phones need a file", "The demo has none. Save a copy, and open that.", copy))
        return

    def started(form: Form, server: Serving) -> None:
        app.server = server
        form.finish()
        app.changed()
        _show(app, server)

    def submit(form: Form) -> None:
        v = form.values
        if (port := v.whole("port")) is None or not 0 <= port <= HIGHEST_PORT:
            raise FieldError("port", f"a port is a number up to {HIGHEST_PORT}")
        job = partial(_start, str(path), port, lan=not v["reach"], public=bool(v["public"]))
        work(app, "Starting", job, partial(started, form), form.fail)

    fields = [
        Control("reach", "Open to", options={"": "the room's network", "local": "this computer only"}),
        Control("public", "Readers", options={"": "only those with a link", "yes": "anyone who can reach it"}),
        Control("port", "Port", value=str(network.USUAL_PORT)),
    ]
    app.push_screen(Form("Serve to phones", fields, submit, verb="Start"))


def _show(app: Host, server: Serving) -> None:
    lines = [*server.about(), *(f"Warning: {warning}" for warning in server.warnings)]
    body = text("\n".join(lines)) if network.is_local(server.link) else _with_code(server.link, *lines)
    answers = Answer("i", "Invite a player", partial(invite, app)), Answer("s", "Stop", partial(stop, app))
    app.push_screen(Ask("Serving to phones", body, *answers, done=True))


def stop(app: Host) -> None:
    if (server := app.server) is None:
        raise InputError("the campaign is not being served from here")

    def stopped(_: object) -> None:
        app.server = None
        app.changed()
        app.say("Phones can no longer reach the campaign.")

    work(app, "Stopping", server.stop, stopped)


def _copy(app: Host, link: str) -> None:
    app.copy_to_clipboard(link)
    app.notify("It is copied, if this terminal allows that.", severity="information", markup=False)


def invite(app: Host) -> None:
    invitations = Invitations(app.campaign)

    def submit(form: Form) -> None:
        name = form.values.needed("name", "fill in whose link it is")
        invitation, secret = invitations.add(name, organiser=bool(form.values["organiser"]))
        address = invitations.announced()
        link = (address or network.likely_address()) + path_of(secret)
        remarks = [*invitations.remarks(invitation), *([] if address else ["It works while phones are being served."])]
        form.finish()
        answers = (
            Answer("i", "Another", partial(invite, app)),
            # Some terminals copy nothing, and the link cannot be shown again.
            Answer("c", "Copy", partial(_copy, app, link), stays=True),
        )
        app.push_screen(Ask(f"For {invitation.name}", _with_code(link, link, *remarks), *answers, done=True))

    players = [player.name for player in app.campaign.state().players]
    fields = [Control("name", "Player", suggestions=players), Control("organiser", "An organiser", options=NO_YES)]
    app.push_screen(Form("Invite a player's phone", fields, submit, verb="Make the link"))


def revoke(app: Host) -> None:
    invitations = Invitations(app.campaign)

    def option(one: Invitation) -> Option:
        def go_ahead() -> None:
            invitations.revoke(one.id)
            app.say(f"Link {one.id} of {one.name} no longer works.")

        question = Ask(
            f"Revoke this link of {one.name}?", "Phones that used it are signed out.", Answer("y", "Revoke", go_ahead)
        )
        return Option(one.name, partial(app.push_screen, question), f"{one.rights}, made {one.created}, {one.id}")

    if not (found := invitations.listed()):
        raise InputError("there are no links")
    app.push_screen(Pick("Which link should stop working?", list(map(option, found))))
