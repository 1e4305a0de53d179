"""Serving the campaign to phones, and the links that sign them in."""

import contextlib
import gc
import signal
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path

import click

from warledger_tui import memory
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.printing import draw, emit, say, warn
from warledger_tui.cli.status import is_terminal
from warledger_tui.tables import black_on_white, table
from warledger_web import network
from warledger_web.invitations import Invitations, path_of


def _show_code(link: str) -> None:
    if is_terminal(sys.stdout):
        draw(black_on_white(network.qr_text(link)))
    else:
        say(network.qr_text(link))


def _links_for_the_demo(invitations: Invitations, address: str, players: list[str]) -> dict[str, str]:
    """The organiser's is the last."""
    people = {**dict.fromkeys(players, False), "Organiser": True}
    return {name: address + path_of(invitations.add(name, organiser=flag)[1]) for name, flag in people.items()}


@command()
@click.option("--lan", is_flag=True, help="Open it to the room's network, and print a QR code.")
@click.option("--port", type=click.IntRange(0, 65535), default=network.USUAL_PORT, show_default=True)
@click.option("--public/--private", help="Let anyone who can reach it read it. By default, only those with a link can.")
@click.option("--url", metavar="URL", help="The address that phones use, if a reverse proxy is in front.")
@click.option("--demo", is_flag=True, help="Serve a scratch copy of the demo, and open it signed in.")
def serve(run: Run, lan: bool, port: int, public: bool, url: str | None, demo: bool) -> None:
    """Serve the campaign to phones, until Ctrl+C."""
    import warledger_demo
    from warledger_web.server import Server, Settings

    with tempfile.TemporaryDirectory() as scratch, contextlib.suppress(KeyboardInterrupt):
        path = warledger_demo.build(Path(scratch, "demo.jsonl")).path if demo else None
        server = Server(path or run.path, Settings(port, lan, public, url), Path(scratch) if demo else None)
        club, links = server.club, {}
        gc.freeze()  # Otherwise a phone now and then waits while the collector walks the whole history.
        if demo:
            players = [player.name for player in club.campaign.state().players]
            links = _links_for_the_demo(club.invitations, club.address, players)
        else:
            memory.remember(campaign=club.campaign.path)
            warn(*server.warnings)
        if run.json:
            emit({"url": club.address, "urls": server.addresses, "links": links, "guests": server.link})
        else:
            _announce(server.about(), server.link, links)
        if links and is_terminal(sys.stdout):
            # A browser that runs in the terminal would otherwise hold the server up.
            threading.Thread(target=webbrowser.open, args=[next(iter(links.values()))], daemon=True).start()
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it tidies up then too.
        server.run()


def _announce(about: list[str], for_guests: str, links: dict[str, str]) -> None:
    say(*about)
    if not network.is_local(for_guests):
        _show_code(for_guests)
    elif not links:
        say("Give --lan to open it to the phones in the room.")
    say(*(f"  {name}: {link}" for name, link in links.items()))
    say("Ctrl+C stops it." if links else "`warledger invite PLAYER` gives a player their link. Ctrl+C stops it.")


@command()
@click.argument("player", required=False)
@click.option("--organiser", is_flag=True, help="With the right to record anything.")
@click.option("--list", "lists", is_flag=True, help="List the links that work.")
@click.option("--revoke", is_flag=True, help="Stop all of a player's links, or the one that has this id.")
@click.option("--url", metavar="URL", help="The address for the link. Default: the server's.")
def invite(run: Run, player: str | None, organiser: bool, lists: bool, revoke: bool, url: str | None) -> None:
    """Give a link and a QR code that sign a player's phone in."""
    if sum((organiser, lists, revoke)) > 1:
        raise click.UsageError("Give only one of --organiser, --list and --revoke.")
    invitations = Invitations(run.campaign)
    if lists or not (player or organiser or revoke):
        found = invitations.listed()
        rows = [(one.id, one.name, one.rights, one.created) for one in found]
        none = "There are no links. `warledger invite PLAYER` makes one."
        run.show(found, lambda: table(("Id", "Name", "Rights", "Made"), rows) if rows else none)
    elif revoke:
        gone = invitations.revoke(player or "")
        run.show(gone, lambda: "\n".join(f"Link {one.id} of {one.name} no longer works." for one in gone))
    else:
        _new_link(run, invitations, player or run.campaign.by or "Organiser", url, organiser=organiser)


def _new_link(run: Run, invitations: Invitations, name: str, url: str | None, *, organiser: bool) -> None:
    address = network.origin(url) if url else invitations.announced()
    invitation, secret = invitations.add(name, organiser=organiser)
    link = (address or network.likely_address()) + path_of(secret)
    warn(*invitations.remarks(invitation))
    if run.json:
        emit(
            {"id": invitation.id, "name": invitation.name, "organiser": organiser, "path": path_of(secret), "url": link}
        )
        return
    say(f"For {invitation.name}{', as an organiser' if organiser else ''}: {link}")
    _show_code(link)
    if address is None:
        say("It works while `warledger serve --lan` is running.")
    elif network.is_local(address):
        say("The server was started without --lan, so only this computer can follow it.")
