"""Saved lists: building one against its budget, and what can be done with one."""

from functools import partial

from rich.console import RenderableType

from warledger import Campaign, Muster, actions, reports, views
from warledger.views import ReportDraft
from warledger_tui import layout, league_layout
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.base import FieldError
from warledger_tui.app.dialogs.form import Values
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import output
from warledger_tui.app.flows.action_forms import ActionForm, Given, values_of
from warledger_tui.app.flows.fields import army_field
from warledger_tui.app.flows.recording import Amending, ask_and_record, record
from warledger_tui.app.flows.report.screen import ReportScreen
from warledger_tui.app.host import Host
from warledger_tui.app.widgets.fields import Field
from warledger_tui.tables import stack, text


def _warnings(mustered: Muster) -> list[RenderableType]:
    return [text(f"Warning: {warning}", "yellow") for warning in mustered.warnings]


def build(app: Host, given: Given, amends: Amending | None = None) -> None:
    state = app.campaign.state()
    armies = army_field(state, keeping=given.get("army", ""))

    def fields(v: Values) -> list[Field]:
        fit = [unit for unit in state.roster() if unit.army_id == v["army"] and unit.fit]
        return [
            armies,
            Field("name", "List", "such as Friday"),
            Field("points", "Points", "the size of the battle"),
            *(Field(unit.id, unit.name, options={"in": f"in, for {unit.cost}", "out": "out"}) for unit in fit),
        ]

    def taken(v: Values) -> list[str]:
        return [unit.id for unit in state.roster(v["army"]) if v[unit.id] == "in"]

    def total(v: Values) -> RenderableType:
        mustered = app.campaign.muster(v["army"], taken(v), points=v.whole("points"))
        return stack(
            text(league_layout.list_in_brief(mustered), "bold"), *filter(None, [mustered.pool]), *_warnings(mustered)
        )

    def make(v: Values) -> actions.SaveList:
        if not taken(v):
            raise FieldError("army", "take at least one unit")
        return actions.SaveList(v["army"], v.needed("name", "its name"), taken(v), v.whole("points"))

    form = ask_and_record(app, "Build a list", fields, make, given=given, amends=amends, output=total)
    form.add_class("long")  # The total stays in view under any number of units.


def _list_values(campaign: Campaign, action: actions.SaveList) -> Given:
    state = campaign.state()
    taken = {state.unit(name).id for name in action.units}
    ticks = {unit.id: "in" if unit.id in taken else "out" for unit in state.roster(action.army)}
    return values_of(campaign, action) | ticks


def drop(app: Host, given: Given, amends: Amending | None = None) -> None:
    fields = [army_field(app.campaign.state(), retired=True), Field("name", "List")]
    ask_and_record(
        app, "Drop a list", fields, lambda v: actions.DropList(v["army"], v["name"]), given=given, amends=amends
    )


def offer(app: Host, given: Given) -> None:
    """The saved lists, and a new one."""
    options = [
        Option(f"{one.army}: {one.name}", partial(_show, app, one), league_layout.list_in_brief(one))
        for one in views.saved_lists(app.campaign)
    ]
    new = partial(build, app, {"army": given["army"]} if "army" in given else {})
    if options:
        app.push_screen(Pick("Saved lists", [*options, Option("A new list", new, "Against its budget")]))
    else:
        new()


def _show(app: Host, saved: Muster) -> None:
    state = app.campaign.state()
    points = next(
        one.points for one in state.lists if (one.army_id, one.name) == (state.army(saved.army).id, saved.name)
    )
    as_it_is = actions.SaveList(saved.army, saved.name, [unit.id for unit in saved.units], points)

    def report() -> None:
        draft = app.reports.get(False) or ReportDraft.fresh(state)
        draft.take_in(state, saved.army, saved.name)
        app.push_screen(ReportScreen(draft, False))

    def page(_: Values) -> str:
        return reports.army_list(state, saved.army, saved=saved.name)

    answers = (
        Answer("b", "Report", report),
        Answer("e", "Edit", partial(build, app, _list_values(app.campaign, as_it_is))),
        Answer("p", "Print", partial(output.write, app, "Army list", [], lambda _: "army-list.html", page)),
        Answer("x", "Drop", partial(record, app, actions.DropList(saved.army, saved.name))),
    )
    app.push_screen(
        Ask(f"{saved.army}: {saved.name}", stack(layout.muster(saved), *_warnings(saved)), *answers, done=True)
    )


FORMS = (
    ActionForm(actions.SaveList, build, "Build a list", "Against its budget, to print or to report from", _list_values),
    ActionForm(actions.DropList, drop),
)
