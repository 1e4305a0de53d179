"""How changes of the rules and of the catalogue are asked for."""

from warledger import actions
from warledger._forms.descriptions import Description, Field
from warledger._forms.values import YES, Values
from warledger._values.errors import InputError
from warledger_rules.settings import PRESETS
from warledger_rules.values import listed


def _settings(values: Values) -> dict[str, str]:
    """A form has one setting and its value. A command line has any number, each as KEY=VALUE."""
    if "settings" not in values:
        return {values.needed("setting", "fill in the setting"): values.needed("value", 'fill in a value, or "none"')}
    words = values.names("settings")
    while "=" in words[1:-1]:  # It is as `rules show --values` prints it, with spaces, and is not in quotes.
        sign = words.index("=", 1)
        words = [*words[: sign - 1], "".join(words[sign - 1 : sign + 2]), *words[sign + 2 :]]
    if lone := [setting for setting in words if not setting.partition("=")[2].strip()]:
        raise InputError(f'"{lone[0]}" needs a value, as in exp.victory=2')
    return dict(setting.split("=", 1) for setting in words)


FROM_WHEN = (
    Field(
        "from_start",
        "Applies",
        "flag",
        choices={"": "from now on", YES: "from the start"},
        help="As if it had always been so.",
    ),
    Field(
        "date",
        "From",
        hint="optional: another day, such as 2026-04-01",
        when=lambda form: not form["from_start"],
        help="From the start of that day. Default: from now on.",
        flags=("--from", "--date"),
        metavar="DATE",
    ),
)
DESCRIPTIONS = (
    Description(
        actions.SetRules,
        command="rules set",
        arguments=("settings",),
        title="Change a rule",
        help='Change a setting, from now, from a date or from the start.\n\nEach is such as exp.victory=2. "none" unsets one.',
        topic="rules",
        is_previewed=True,
        fields=(
            Field(
                "settings",
                "Settings",
                "names",
                when=False,
                read=_settings,
                write=lambda _action, _state: {},
                metavar="KEY=VALUE...",
            ),
            Field("setting", "Setting", hint="such as league.win", suggestions=lambda form: form.campaign.rule_keys()),
            Field("value", "Value", hint='"none" unsets it'),
            *FROM_WHEN,
        ),
    ),
    Description(
        actions.AdoptRules,
        command="rules adopt",
        arguments=("source",),
        title="Adopt rules",
        help="Change to a preset or a club's own rules file.",
        topic="rules",
        is_previewed=True,
        fields=(
            Field("source", "File", "file", hint=f"a rules file, or {listed(PRESETS)}", metavar="NAME|FILE"),
            *FROM_WHEN,
        ),
    ),
    Description(
        actions.ImportCatalogue,
        command="catalogue import",
        arguments=("source",),
        title="Import a catalogue",
        help="Read profiles and items from TOML, a spreadsheet or BattleScribe.",
        topic="rules",
        is_previewed=True,
        fields=(Field("source", "File", "file", hint="TOML, a spreadsheet, or a .cat or .gst file", metavar="FILE"),),
    ),
)
