"""Files out: pages to print, the site and exports."""

import os
import webbrowser
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from warledger import reports, views
from warledger.forms import Control, Values, plain
from warledger_tui import paths
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.conversation import work
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.flows.controls import army_control, season_control
from warledger_tui.app.host import Host
from warledger_tui.tables import stack, text

AT = Control("at", "As it stood at", "optional: an entry's number, or a date")
ENDINGS = {"markdown": "md"}


def write(
    app: Host,
    heading: str,
    fields: list[Control],
    name: Callable[[Values], str],
    make: Callable[[Values], str],
    warnings: Callable[[Values], Sequence[str]] = lambda _: (),
) -> None:
    """Asks before replacing a file. `name` is what it is called if nobody says."""

    def submit(form: Form) -> None:
        v = form.values
        path = paths.target(v["file"] or name(v))
        done = partial(_written, app, form, warnings=warnings(v))
        go = partial(work, app, "Writing", lambda: reports.save(make(v), path), done, form.fail)
        if os.path.isfile(path):  # noqa: PTH113 - it never raises
            app.push_screen(Ask("Replace the file?", f"{path} is already there.", Answer("y", "Replace it", go)))
        else:
            go()

    target = Control("file", "Save as", "optional; otherwise in the current folder", type="file")
    app.push_screen(Form(heading, [*fields, target], submit, verb="Write"))


def _written(app: Host, form: Form, path: Path, warnings: Sequence[str] = ()) -> None:
    form.finish()
    answers = []
    if path.suffix == ".html":
        answers.append(Answer("o", "Open it in a browser", partial(webbrowser.open, path.absolute().as_uri())))
    body = stack(str(path), *(text(f"Warning: {views.without_rule_ids(warning)}", "yellow") for warning in warnings))
    app.push_screen(Ask("Written", body, *answers, done=True))


def _page(app: Host, heading: str, name: str, make: Callable[..., str]) -> None:
    state = app.campaign.state()
    fields = [army_control(state, "every army")]
    write(app, heading, fields, lambda _: f"{name}.html", lambda v: make(state, *filter(None, [v["army"]])))


def cards(app: Host) -> None:
    _page(app, "Unit cards", "cards", reports.cards)


def blank_cards(app: Host) -> None:
    write(app, "Blank cards", [], lambda _: "blank-cards.html", lambda _: reports.blank_cards(app.campaign.state()))


def tally_sheet(app: Host) -> None:
    _page(app, "Tally sheet", "tally-sheet", reports.tally_sheet)


def army_list(app: Host) -> None:
    state = app.campaign.state()
    fields = [
        army_control(state),
        Control("points", "Points", "optional: the size of the battle"),
        Control("units", "Units", "optional, with commas"),
    ]

    def make(v: Values) -> str:
        return reports.army_list(state, v["army"], units=v.names("units") or None, points=v.whole("points"))

    def warnings(v: Values) -> Sequence[str]:
        return app.campaign.muster(v["army"], v.names("units") or None, points=v.whole("points")).warnings

    write(app, "Army list", fields, lambda _: "army-list.html", make, warnings)


def audit_sheet(app: Host, subject: str = "") -> None:
    """It opens on the unit or army whose id is `subject`."""
    state = app.campaign.state()
    names = {army.id: army.name for army in state.armies} | {unit.id: unit.name for unit in state.units}
    fields = [Control("subject", "Of", value=subject, options={"": "the campaign", **names})]

    def make(v: Values) -> str:
        findings, subject = app.campaign.audit(v["subject"] or None), names.get(v["subject"], "")
        return reports.audit_sheet(state, findings, subject, wording=views.wording(app.campaign))

    write(app, "Audit sheet", fields, lambda _: "audit.html", make)


def rules_page(app: Host) -> None:
    write(
        app,
        "The rules on one page",
        [],
        lambda _: "house-rules.html",
        lambda _: reports.rules_page(app.campaign.state()),
    )


def export_rules(app: Host) -> None:
    write(app, "Export the rules", [], lambda _: "rules.toml", lambda _: reports.to_toml(app.campaign.state().rules))


def export_table(app: Host) -> None:
    fields = [
        Control("what", "Table", options=plain("roster", "battles", "standings", "log")),
        Control("format", "Format", options=plain("csv", "tsv", "json", "markdown")),
        AT,
    ]
    if (state := app.campaign.state()).seasons:
        fields.append(season_control(state, "Standings of", "all time"))

    def make(v: Any) -> str:
        return reports.export(app.campaign, v["what"], v["format"], at=v["at"] or None, season=v["season"] or None)

    write(app, "Export a table", fields, lambda v: f"{v['what']}.{ENDINGS.get(v['format'], v['format'])}", make)


def export_army(app: Host) -> None:
    def make(v: Values) -> str:
        sheet = app.campaign.army_sheet(v["army"], at=v["at"] or None)
        return reports.army_table(sheet) if v["format"] == "csv" else reports.to_toml(sheet)

    fields = [
        army_control(app.campaign.state(), retired=True),
        Control("format", "Format", options=plain("toml", "csv")),
        AT,
    ]
    write(app, "Export an army", fields, lambda v: f"army.{v['format']}", make)


def starter(app: Host) -> None:
    fields = [
        Control("what", "For", options=plain("army", "catalogue", "battle", "rules")),
        Control("format", "Format", options=plain("csv", "toml")),
    ]

    def form_of(v: Values) -> Any:
        return "toml" if v["what"] == "rules" else v["format"]

    def make(v: Any) -> str:
        return reports.starter(app.campaign.state(), v["what"], format=form_of(v))

    write(app, "A file to fill in", fields, lambda v: f"new-{v['what']}.{form_of(v)}", make)


def site(app: Host) -> None:
    def submit(form: Form) -> None:
        v = form.values
        job = partial(
            reports.site, app.campaign, v.needed("file", "fill in the folder"), at=v["at"] or None, progress=app.advance
        )
        work(app, "Writing pages", job, lambda pages: _written(app, form, pages[0]), form.fail)

    app.push_screen(
        Form("The club's site", [Control("file", "Folder", value="site", type="file"), AT], submit, verb="Write")
    )
