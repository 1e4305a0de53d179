"""Saved lists: what can be done with one."""

from functools import partial

from warledger import Muster, actions, forms, reports, views
from warledger.forms import Values
from warledger.views import ReportDraft
from warledger_tui import layout
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import output
from warledger_tui.app.flows.actions import Given, open_action, open_draft
from warledger_tui.app.flows.recording import record
from warledger_tui.app.flows.report.screen import ReportScreen
from warledger_tui.app.host import Host
from warledger_tui.tables import stack, text


def offer(app: Host, given: Given) -> None:
    """The saved lists, and a new one."""
    options = [
        Option(f"{one.army}: {one.name}", partial(_show, app, one), views.list_in_brief(one))
        for one in views.saved_lists(app.campaign)
    ]
    new = partial(open_action, app, actions.SaveList, {"army": given["army"]} if "army" in given else {})
    if options:
        app.push_screen(Pick("Saved lists", [*options, Option("A new list", new, "Against its budget")]))
    else:
        new()


def _show(app: Host, saved: Muster) -> None:
    state = app.campaign.state()
    as_it_is = views.list_as_it_is(app.campaign, saved.army, saved.name)

    def report() -> None:
        draft = app.reports.get(False) or ReportDraft.fresh(state)
        draft.take_in(state, saved.army, saved.name)
        app.push_screen(ReportScreen(draft, False))

    def page(_: Values) -> str:
        return reports.army_list(state, saved.army, saved=saved.name)

    warnings = [text(f"Warning: {views.without_rule_ids(warning)}", "yellow") for warning in saved.warnings]
    answers = (
        Answer("b", "Report", report),
        Answer("e", "Edit", partial(open_draft, app, forms.filled_draft(app.campaign, as_it_is))),
        Answer("p", "Print", partial(output.write, app, "Army list", [], lambda _: "army-list.html", page)),
        Answer("x", "Drop", partial(record, app, actions.DropList(saved.army, saved.name))),
    )
    app.push_screen(Ask(f"{saved.army}: {saved.name}", stack(layout.muster(saved), *warnings), *answers, done=True))
