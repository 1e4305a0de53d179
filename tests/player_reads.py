"""Everything that a player reads of a ledger, in any game. Each function gives the text by the place that shows it.

None of them records anything. The ledger needs a serving unit and a finished battle.
"""

import re
import shlex
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from click.testing import CliRunner
from textual.content import Content
from textual.widgets import Static

import warledger
from phones import Laptop
from player import command, play
from warledger import reports
from warledger_tui.app.flows import commands
from warledger_tui.app.home import TABS
from warledger_tui.cli import main

LARGE_TERMINAL = (400, 60)  # So wide that no pane wraps a name.
# These leave the campaign, start a server, or record at once.
NOT_OPENED = {*(one.title for one in commands.START), "Switch campaign", "Serve to phones", "Undo", "Redo"}
MAIN_DIALOGS = (
    "Report a battle",
    "Add a unit",
    "Add an army",
    "Import an army",
    "Import battles",
    "Find a unit",
    "Make the rolls that are due",
    "Insert a forgotten entry",
    "Army list",
    "Export a table",
    "Digest",
)
COMMANDS_AND_IDS = re.compile(r"`[^`]*`|warledger [a-z].*|--[a-z-]+|[\w-]+(\.[\w-]+)+( +=? *[^\s│]+)?")


def everything(path):
    return command_line(path) | terminal_pages(path) | terminal_dialogs(path) | phone_pages(path) | printed(path)


def lines_with(pattern, read):
    """Each line that has it, with its place. Commands, flags, file names, rule ids and settings do not count."""
    return [
        f"{place}: {' '.join(line.split())}"
        for place, text in read.items()
        for line in text.splitlines()
        if re.search(pattern, COMMANDS_AND_IDS.sub("", line))
    ]


def command_line(path):
    campaign = warledger.open(path)
    state = campaign.state()
    units, armies = ([shlex.quote(one.name) for one in things] for things in (state.units, state.armies))
    lines = [
        *("roster", "todo", "audit", "log --events", "battles", "standings", "diff 1", "digest", "lists", "verify"),
        *("rules show", "catalogue list", "season list", "round show", "undo --dry-run"),
        *(
            "show Nobody",
            "army Nobody",
            "battles Nowhere",
            f"why {units[0]} nothing",
            f"muster {armies[0]} --points -1",
        ),
        *(f"{verb} {unit}" for unit in units for verb in ("show", "why --all", "offers")),
        *(f"{verb} {army}" for army in armies for verb in ("army", "why --all", "muster")),
        *(f"why {army} place" for army in armies),
        *(f"battles {battle.ref}" for battle in state.battles),
        f"retire {units[0]} --dry-run",
    ]
    return {
        f"$ {line}": CliRunner().invoke(main, ["-c", str(path), *shlex.split(line)], catch_exceptions=False).output
        for line in lines
    }


def _on_screen(player):
    """With what is scrolled out of sight in a pane, and the toasts."""
    app = player.app
    with app.console.capture() as panes:
        for static in app.screen.query("ScrollPane > Static").results(Static):
            app.console.print(static.content, width=LARGE_TERMINAL[0], markup=False, highlight=False)
    toasts = [toast.message for toast in app._notifications]
    return "\n".join([player.screen, re.sub(r"\x1b\[[\d;]*m", "", panes.get()), *toasts])


def terminal_pages(path):
    """Each page with its help, and the command palette."""
    read = {}

    async def game(player):
        home, state = player.app.home, player.app.campaign.state()
        pages = [*((name, None) for name in TABS), ("unit", state.units[0].id), ("army", state.armies[0].id)]
        pages += [("audit", ""), *(("live", battle.id) for battle in state.battles if battle.status == "open")]
        for name, target in pages:
            home.show(name, target)
            await player.do()
            read[f"page {name}"] = _on_screen(player)
            await player.press("f1")
            read[f"help on {name}"] = _on_screen(player)
            await player.press("escape")
        entries = (f"{one.title}: {one.help}" for one in player.app.get_system_commands(home))
        read["palette"] = "\n".join(Content.from_markup(entry).plain for entry in entries)

    play(game, path, size=LARGE_TERMINAL)
    return read


def terminal_dialogs(path, titles=MAIN_DIALOGS):
    """What these commands of the palette open. With None it is all of them, which takes many times as long."""
    read = {}

    async def game(player):
        app = player.app
        for title in (one.title for one in commands.available(app.rules)):
            if title not in NOT_OPENED and (titles is None or title in titles):
                await player.do(command(title))
                read[f"dialog {title}"] = _on_screen(player)
                while app.screen is not app.home:
                    await app.pop_screen()

    play(game, path, size=LARGE_TERMINAL)
    return read


def text_of(html):
    """What is seen, and what a screen reader says. What is in a field is the user's own."""
    page = BeautifulSoup(html, "html.parser")
    for unseen in page.select("script, style, textarea"):
        unseen.decompose()
    said = [tag[name] for name in ("aria-label", "title", "placeholder", "alt") for tag in page.select(f"[{name}]")]
    return "\n".join([*page.stripped_strings, *said])


def phone_pages(path):
    """All that an organiser's links lead to, with one page of each kind for each kind of query."""
    campaign = warledger.open(path)
    phone = Laptop(campaign).phone("Reader", organiser=True)
    armies = "&".join(f"army={army.id}" for army in campaign.state().armies[:2])
    read, seen, waiting = {}, set(), ["/", f"/report?{armies}", "/unit/nobody", "/army/nobody", "/battle/nowhere"]
    while waiting:
        address = waiting.pop()
        parts = urlsplit(address)
        if (kind := (parts.path, re.sub(r"=[^&]*", "", parts.query))) not in seen:
            seen.add(kind)
            read[f"phone {address}"] = text_of(phone.open(address).response.text)
            waiting += [link["href"] for link in phone.page.select('a[href^="/"]')]
    return read


def printed(path):
    """The cards and other sheets, the site and the digest."""
    campaign = warledger.open(path)
    state = campaign.state()
    pages = {
        "cards": reports.cards(state),
        "blank cards": reports.blank_cards(state),
        "list": reports.army_list(state, state.armies[0].id),
        "tally sheet": reports.tally_sheet(state),
        "rules page": reports.rules_page(state),
        "audit sheet": reports.audit_sheet(state, campaign.audit(), wording=warledger.views.wording(campaign)),
    }
    with tempfile.TemporaryDirectory() as folder:
        pages |= {f"site {page.name}": page.read_text("utf-8") for page in reports.site(campaign, Path(folder))}
    return {place: text_of(html) for place, html in pages.items()} | {"digest": "\n".join(reports.digest(campaign))}
