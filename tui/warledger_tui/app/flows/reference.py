"""The rules and the catalogue."""

from functools import partial
from typing import TYPE_CHECKING

from warledger import reports
from warledger_tui import layout
from warledger_tui.app.dialogs.ask import Ask
from warledger_tui.app.dialogs.form import Values
from warledger_tui.app.flows.advancing import Given
from warledger_tui.app.flows.fields import file_field
from warledger_tui.app.flows.recording import Action, ask_and_record
from warledger_tui.app.widgets.fields import Field

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger


def _when(v: Values) -> list[Field]:
    when = Field("when", "Applies", options={"": "from now on", "start": "from the start", "date": "from a date"})
    return [when, Field("dated", "From", "such as 2026-04-01")] if v["when"] == "date" else [when]


def _from_start(v: Values) -> bool:
    if v["when"] == "date":
        v.needed("dated", "the date")
    return v["when"] == "start"


def set_rule(app: "Warledger", given: Given, amends: int | None = None) -> None:
    keys = list(reports.rule_values(app.campaign.state().rules))
    key = [] if "key" in given else [Field("key", "Setting", "such as exp.victory", suggestions=keys)]

    def make(v: Values) -> Action:
        settings = {given.get("key") or v.needed("key", "the setting"): v.needed("value", 'a value, or "none"')}
        return partial(app.campaign.set_rules, settings, from_start=_from_start(v))

    heading, value = f"Change {given.get('key', 'a rule')}", Field("value", "Value", '"none" unsets it')
    ask_and_record(app, heading, lambda v: [*key, value, *_when(v)], make, given=given, amends=amends, preview=True)


def adopt_rules(app: "Warledger") -> None:
    def make(v: Values) -> Action:
        return partial(app.campaign.adopt_rules, v.needed("file", "the file"), from_start=_from_start(v))

    ask_and_record(
        app, "Adopt rules", lambda v: [file_field("a rules file, or warzone or 40k"), *_when(v)], make, preview=True
    )


def import_catalogue(app: "Warledger", given: Given | None = None, amends: int | None = None) -> None:
    def make(v: Values) -> Action:
        return partial(app.campaign.import_catalogue, v.needed("file", "the file"), progress=app.advance)

    fields = [file_field("TOML, a spreadsheet, or a .cat or .gst file")]
    ask_and_record(app, "Import a catalogue", fields, make, given=given, amends=amends, preview=True)


def show_catalogue(app: "Warledger") -> None:
    app.push_screen(Ask("The catalogue", layout.catalogue(app.campaign.state().catalogue)))
