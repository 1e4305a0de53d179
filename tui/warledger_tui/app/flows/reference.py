"""The rules and the catalogue."""

from warledger import Campaign, actions, reports
from warledger_tui import layout
from warledger_tui.app.dialogs.ask import Ask
from warledger_tui.app.dialogs.form import Values
from warledger_tui.app.flows.action_forms import ActionForm, Given
from warledger_tui.app.flows.fields import file_field
from warledger_tui.app.flows.recording import Amending, ask_and_record
from warledger_tui.app.host import Host
from warledger_tui.app.widgets.fields import Field


def _when(v: Values) -> list[Field]:
    when = Field("when", "Applies", options={"": "from now on", "start": "from the start", "date": "from a date"})
    return [when, Field("dated", "From", "such as 2026-04-01")] if v["when"] == "date" else [when]


def _from_start(v: Values) -> bool:
    if v["when"] == "date":
        v.needed("dated", "the date")
    return v["when"] == "start"


def set_rule(app: Host, given: Given, amends: Amending | None = None) -> None:
    keys = list(reports.rule_values(app.campaign.state().rules))
    key = [] if "key" in given else [Field("key", "Setting", "such as exp.victory", suggestions=keys)]

    def make(v: Values) -> actions.SetRules:
        settings = {given.get("key") or v.needed("key", "the setting"): v.needed("value", 'a value, or "none"')}
        return actions.SetRules(settings, _from_start(v))

    heading, value = f"Change {given.get('key', 'a rule')}", Field("value", "Value", '"none" unsets it')
    ask_and_record(app, heading, lambda v: [*key, value, *_when(v)], make, given=given, amends=amends, preview=True)


def adopt_rules(app: Host) -> None:
    def make(v: Values) -> actions.AdoptRules:
        return actions.AdoptRules(v.needed("file", "the file"), _from_start(v))

    ask_and_record(
        app,
        "Adopt rules",
        lambda v: [file_field("a rules file, or warzone, 40k or mordheim"), *_when(v)],
        make,
        preview=True,
    )


def import_catalogue(app: Host, given: Given | None = None, amends: Amending | None = None) -> None:
    def make(v: Values) -> actions.ImportCatalogue:
        return actions.ImportCatalogue(v.needed("file", "the file"))

    fields = [file_field("TOML, a spreadsheet, or a .cat or .gst file")]
    ask_and_record(app, "Import a catalogue", fields, make, given=given, amends=amends, preview=True)


def show_catalogue(app: Host) -> None:
    app.push_screen(Ask("The catalogue", layout.catalogue(app.campaign.state().catalogue)))


def _rule_values(_campaign: Campaign, action: actions.SetRules) -> Given:
    return {"when": "start" if action.from_start else ""}


FORMS = (
    ActionForm(actions.SetRules, set_rule, "Change a rule", "From now, from a date, or from the start", _rule_values),
    ActionForm(
        actions.ImportCatalogue,
        import_catalogue,
        "Import a catalogue",
        "Profiles, weapons and other items",
        values=lambda _campaign, _action: {},
    ),
)
