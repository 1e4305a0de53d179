"""Importing an army, or a newer list of one. Its preview can be put right, line by line, before it is recorded."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from msgspec.structs import replace

from warledger import File, Fix, LedgerError, ListedUnit, Options, Preview, Receipt, Refusal, actions, views
from warledger.forms import NO_YES, Control, Values, plain
from warledger_tui.app.dialogs.army_preview import ArmyPreview
from warledger_tui.app.dialogs.conversation import Failed, work
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.flows.controls import file_control
from warledger_tui.app.flows.enlisting import select
from warledger_tui.app.flows.recording import WAIVE, record
from warledger_tui.app.host import Host
from warledger_tui.army_preview_layout import Line

KEEP = "\0keep"


def import_army(app: Host) -> None:
    state = app.campaign.state()
    fields = [
        file_control("a roster (.ros, .rosz, .json), a spreadsheet or TOML"),
        Control("army", "Army", "optional, in place of the file's", suggestions=[army.name for army in state.armies]),
        Control("player", "Player", "optional, in place of the file's"),
        Control("faction", "Faction", "optional, in place of the file's", suggestions=views.factions(state)),
        Control("encoding", "Code page", "optional: such as cp1250, if letters come out wrong"),
        *([Control("update", "A newer list", options=NO_YES)] if state.armies else []),
    ]

    def submit(form: Form) -> None:
        v = form.values
        file = File(v.needed("file", "fill in the file"), encoding=v["encoding"] or None)
        action = actions.Enlist(file, v["army"], v["player"], v["faction"], update=bool(v["update"]))
        _Import(app, form, Options(waive=v["waive"] or None)).begin(action)

    app.push_screen(Form("Import an army", fields, submit, verb="Preview", records=True))


class _Import:
    """One go at it, from the `form` that stays open underneath."""

    def __init__(self, app: Host, form: Form, options: Options) -> None:
        self.app, self.form, self.options = app, form, options

    def begin(self, action: actions.Enlist) -> None:
        def failed(error: LedgerError) -> None:
            if any(problem.option == "update" for problem in error.problems) and not action.update:
                self.begin(replace(action, update=True))
            else:
                self._fail(error)

        self._preview(action, partial(self._show, action, 0), failed)

    def _preview(self, action: actions.Enlist, then: Callable[[Preview], object], failed: Failed) -> None:
        work(self.app, "Reading", partial(self.app.campaign.preview, action, **self.options), then, failed)

    def _fail(self, error: LedgerError) -> None:
        self.form.fail(error, *([WAIVE] if isinstance(error, Refusal) else []))

    def _show(self, action: actions.Enlist, cursor: int, preview: Preview) -> None:
        def finish(receipt: Receipt) -> None:
            self.form.finish()
            select(self.app, receipt)

        def go_ahead() -> None:
            seen: Any = {"agreed": preview.receipt, "warnings_seen": True}
            record(self.app, action, options=self.options, then=finish, failed=self._fail, **seen)

        def edit(line: Line, place: int) -> None:
            def submit(form: Form) -> None:
                def shown(new: Preview) -> None:
                    form.finish()
                    screen.close()
                    self._show(changed, place, new)

                changed = _with_fix(action, line, form.values)
                self._preview(changed, shown, form.fail)

            heading = line.model.name if line.model else cast("ListedUnit", line.listed).unit.name
            self.app.push_screen(Form(f"Put right: {heading}", _fields(preview, line), submit, verb="Preview"))

        screen = ArmyPreview(preview, go_ahead, edit, cursor)
        self.app.push_screen(screen)


def _fields(preview: Preview, line: Line) -> list[Control]:
    listed, model = cast("ListedUnit", line.listed), line.model
    if listed.change == "dropped":
        added = {other.name: f"is now {other.name}" for other in preview.units if other.change == "added"}
        return [Control("fate", "This unit", options={"": "retires", KEEP: "stays", **added})]
    if model:
        return [
            Control("name", "Model", value=model.name),
            Control("count", "How many", "0 leaves it out", value=str(model.count)),
        ]
    kinds = plain("troop", "individual", "personality")
    fields = [
        Control("name", "Unit", value=listed.name),
        Control("kind", "Kind", value=listed.unit.kind, options=kinds),
    ]
    career = Control("is_new", "Its career", options={"": "goes on", "yes": "is another unit's, and this one is new"})
    return fields if listed.change == "added" else [*fields, career]


def _with_fix(action: actions.Enlist, line: Line, v: Values) -> actions.Enlist:
    listed = cast("ListedUnit", line.listed)
    if listed.change == "dropped":
        if v["fate"] == KEEP:
            return replace(action, keep=(*action.keep, listed.unit.id))
        return replace(action, match={**(action.match or {}), listed.unit.id: v["fate"]})
    name, model = v.needed("name", "fill in its name"), line.model.name if line.model else ""
    unit = listed.name if action.army else f"{listed.unit.army}/{listed.name}"
    fix = Fix(unit, model, name, v.whole("count"), cast("Any", v["kind"] or None))
    match = {old: name if new == listed.name and not model else new for old, new in (action.match or {}).items()}
    if listed.change != "added":
        match[listed.unit.id] = "" if v["is_new"] else listed.name if model else name
    return replace(action, fixes=(*action.fixes, fix), match=match)
