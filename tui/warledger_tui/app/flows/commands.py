"""Every action by name, for the palette and for the pages that are menus."""

from collections.abc import Callable, Iterable
from functools import partial

from warledger import RuleSet, Unit, actions, forms, views
from warledger_tui import layout
from warledger_tui.app.dialogs.ask import Ask
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import (
    amending,
    attacks,
    calculators,
    campaigns,
    correcting,
    enlisting,
    importing,
    inserting,
    league,
    lists,
    output,
    phones,
    rolling,
    spending,
)
from warledger_tui.app.flows.actions import open_action
from warledger_tui.app.flows.report.screen import new_report
from warledger_tui.app.host import Host
from warledger_tui.app.widgets.command_menu import Command


def _in_context(flow: Callable[[Host, dict[str, str]], None]) -> Callable[[Host], None]:
    """The form opens on the unit, army or battle that is selected."""
    return lambda app: flow(app, app.home.given)


def _on_unit(flow: Callable[[Host, Unit], None], *, ask: bool = False) -> Callable[[Host], None]:
    def run(app: Host) -> None:
        state, selected = app.campaign.state(), app.home.given.get("unit")
        if selected and not ask:
            flow(app, state.unit(selected))
        else:
            options = [Option(unit.name, partial(flow, app, unit), unit.army) for unit in state.roster()]
            app.push_screen(Pick("Which unit?", options))

    return run


def _on_entry(heading: str, flow: Callable[[Host, int], None]) -> Callable[[Host], None]:
    return lambda app: correcting.ask_for_entry(app, heading, partial(flow, app))


def _go(page: str) -> Callable[[Host], None]:
    return lambda app: app.home.show(page)


def _described(description: forms.Description) -> Command:
    """It opens on what is selected. A purchase and a roll have screens of their own."""
    own_screens = {actions.Spend: _on_unit(spending.advance), actions.Roll: _in_context(rolling.roll_by_hand)}
    run = own_screens.get(description.action) or _in_context(
        lambda app, given: open_action(app, description.action, given)
    )
    return Command(description.title, description.summary, run, description.needs)


def _on_topics(*topics: str, about: str = "") -> list[Command]:
    """Those that are `about` an army or a unit, if that is given."""
    found = (one for topic in topics for one in forms.DESCRIPTIONS.values() if one.topic == topic)
    return [_described(one) for one in found if not about or one.field_about(about)]


def _retire_an_army(app: Host) -> None:
    open_action(app, actions.Retire, {"army": app.home.given.get("army", ""), "kind": "army"})


def _report(app: Host, *, live: bool = False) -> None:
    new_report(app, live=live, army=app.home.given.get("army"))


def _show_catalogue(app: Host) -> None:
    app.push_screen(Ask("The catalogue", layout.catalogue(app.campaign.state().catalogue)))


NEW_UNDER_A_PRESET = tuple(
    Command(preset.title, preset.summary, partial(campaigns.new, rules=name))
    for name, preset in views.PRESET_WORDS.items()
)
OWN_RULES = Command("Your own rules", "From a rules file of your club's", partial(campaigns.new, rules=""))
OPEN = Command("Open a ledger", "A file anywhere, such as in a shared folder", campaigns.open_file)
DEMOS = tuple(
    Command(f"{views.PRESET_WORDS[name].title} demo", about, partial(campaigns.demo, rules=name))
    for name, about in (
        ("warzone", "A made-up club's spring, to try things in"),
        ("40k", "A made-up campaign with a live battle"),
        ("mordheim", "Made-up warbands, with gold and rolls to make"),
        ("crusade", "Made-up forces, with honours and scars"),
        ("necromunda", "Made-up gangs, with a territory at stake"),
    )
)
START = (
    Command("Start a new campaign", "Under rules that come with Warledger, or your own", campaigns.new),
    OPEN,
    *DEMOS,
)
ADD = (
    Command("Add a unit", "Typed in, or from the catalogue", _in_context(enlisting.add_unit)),
    Command("Add an army", "Its name, player and faction", enlisting.add_army),
    Command("Import an army", "From a spreadsheet, a roster or TOML", importing.import_army),
    _described(forms.DESCRIPTIONS[actions.Recruit]),
)
EDIT = (
    *_on_topics("holdings", "upkeep"),
    Command("Correct a profile", "Amend a unit's enlistment", _on_unit(amending.amend_profile)),
    Command("Correct an army", "Its faction, or the player that it began with", _in_context(amending.amend_army)),
)
EDIT_AN_ARMY = (*_on_topics("holdings"), ADD[0], *_on_topics("upkeep", about="army"))
CATALOGUE = Command("Show the catalogue", "With points and tags", _show_catalogue)
DIGEST = Command("Digest", "The latest club night, as text for a chat", league.digest)
LEAGUE = (
    *_on_topics("league", "requests"),
    Command("Retire an army or a player", "It leaves the pairings, and keeps its past", _retire_an_army),
    DIGEST,
)
OPEN_LIVE = Command("Open a live battle", "Log it as it is played", partial(_report, live=True))
WARZONE = (
    Command("Close combat", "Warzone: the roll needed to hit", calculators.close_combat),
    Command("Heavy weapon", "Warzone: firing one that was picked up", calculators.heavy_weapon),
    Command("Backblast", "Warzone: behind a rocket launcher", calculators.backblast),
    Command("Shotgun", "Warzone: slugs, templates and changing them", calculators.shotgun),
    Command("Extra cover", "Warzone: who sees whom", calculators.cover),
    Command("Indirect fire", "Warzone: which procedure applies", calculators.indirect),
    Command("Deviation", "Warzone: how far a grenade or rocket strays", calculators.deviation),
)
FORTY_K = (
    Command("Give out wounds", "40k: a volley, blast or assault, lap by lap", attacks.resolver),
    Command("Odds", "40k: the house rules against the official ones", attacks.odds),
    Command("Charge", "40k: whether it reaches", calculators.charge),
)
PRINTING = (
    Command("Unit cards", "To print, with wound boxes", output.cards),
    Command("Blank cards", "To fill in by hand", output.blank_cards),
    Command("Army list", "To print, against a budget", output.army_list),
    Command("Tally sheet", "To fill in during a game", output.tally_sheet),
    Command("Audit sheet", "All that an opponent might question, to print", output.audit_sheet),
    Command("Rules page", "The house rules, to print", output.rules_page),
)
FILES = (
    Command("Club site", "A folder of pages to put anywhere", output.site),
    Command("Export a table", "The roster, battles, standings or log", output.export_table),
    Command("Export an army", "With its Exp, to enlist elsewhere", output.export_army),
    Command("Export the rules", "A file to edit and adopt", output.export_rules),
    Command("Starter file", "An army, catalogue or report to fill in", output.starter),
)
PHONES = (
    Command("Serve to phones", "Start the server, see its address, or stop it", phones.serve),
    Command("Invite a player", "A link and QR code that sign their phone in", phones.invite),
    Command("Revoke a link", "Sign a lost phone out", phones.revoke),
)
COPIES = (
    Command("Save a copy", "For someone else to record in", campaigns.save_copy),
    Command("Merge a copy", "Take in what someone else recorded", campaigns.merge),
    Command("Verify the ledger", "Check every line of the file", campaigns.verify),
    Command("Switch campaign", "Open another, or start one", lambda app: app.switch_campaign()),
)
SHARING = (*PRINTING, *PHONES, *FILES, *COPIES)
OTHERS = (
    Command("Report a battle", "Who played, and how it went", _report),
    Command("Import battles", "A report, or a spreadsheet of results", campaigns.import_battles),
    Command("Find a unit", "Open its sheet", _on_unit(lambda app, unit: app.home.show_unit(unit.id), ask=True)),
    Command("Resolve an attack", "In a live 40k battle, with its dice", _in_context(attacks.live_attack)),
    Command("Make the rolls that are due", "One to a screen", _in_context(rolling.ask_for_due_rolls), "tables"),
    Command("Saved lists", "To print, edit or report from", _in_context(lists.offer)),
    Command("Undo", "The latest entry", correcting.undo),
    Command("Undo a purchase", "One of a unit's", _on_unit(correcting.undo_purchase), "spending"),
    Command("Undo an entry", "Any, by its number", _on_entry("Undo an entry", correcting.undo)),
    Command("Redo", "Take back the latest undo", correcting.redo),
    Command("Amend an entry", "Any, by its number", _on_entry("Amend an entry", amending.amend)),
    Command("Insert a forgotten entry", "Just before or after any battle", _in_context(inserting.insert)),
    Command("Audit", "All that an opponent might question", lambda app: app.home.show_audit("")),
    Command("Amend from a file", "Or add the other player's half of a report", amending.amend_from_file),
    Command(
        "Accept a conflict", "Let an entry stand, with a reason", _on_entry("Accept a conflict", correcting.accept)
    ),
    Command("Accept a loss", "Go on without entries that have gone from the file", correcting.accept_loss),
    Command("Go to an entry", "In the history", _on_entry("Go to an entry", lambda app, ref: app.home.show_entry(ref))),
    CATALOGUE,
    Command("Record as", "Say who is at a shared laptop", campaigns.record_as),
    Command("Roster", "Armies and units", _go("roster")),
    Command("History", "Every entry, and the replay", _go("history")),
    Command("To do", "All that is waiting for a decision", _go("todo")),
    Command("Play", "Live battles and calculators", _go("play")),
    Command("Standings", "Tables and honours", _go("standings")),
    Command("Rules", "The house rules and their settings", _go("rules")),
    Command("Share", "Cards, phones, the site, exports and copies", _go("share")),
)


def calculators_for(rules: RuleSet) -> tuple[Command, ...]:
    """Those of the games that a campaign has table rules for."""
    games = views.table_rules(rules)
    return (*(WARZONE if "warzone" in games else ()), *(FORTY_K if "40k" in games else ()))


def available(rules: RuleSet | None) -> tuple[Command, ...]:
    """`rules` are the open campaign's, or None on the start screen."""
    if rules is None:
        return (*START, *WARZONE, *FORTY_K)
    anywhere = (*START, *calculators_for(rules))
    described = map(_described, forms.DESCRIPTIONS.values())
    by_title = {
        command.title: command
        for command in (*anywhere, *ADD, *EDIT, OPEN_LIVE, *SHARING, *OTHERS, *LEAGUE, *described)
    }
    return _for(rules, by_title.values())


def _for(rules: RuleSet | None, commands: Iterable[Command]) -> tuple[Command, ...]:
    used = views.features_in_use(rules) if rules else ()
    return tuple(command for command in commands if not command.needs or command.needs in used)


def offer(app: Host, heading: str, commands: tuple[Command, ...]) -> None:
    options = [Option(command.title, partial(command.run, app), command.about) for command in _for(app.rules, commands)]
    app.push_screen(Pick(heading, options))
