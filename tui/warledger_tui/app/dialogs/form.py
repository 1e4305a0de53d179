"""A form. Backing out keeps what was typed for the next time that it opens."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Input, Static

from warledger import LedgerError, views
from warledger.forms import Control, Values
from warledger.views import Verbatim
from warledger_tui import paths
from warledger_tui.app.dialogs.base import Dialog, button, explained
from warledger_tui.app.dialogs.file_tree import FileTree
from warledger_tui.app.host import DraftKey
from warledger_tui.app.widgets.controls import ControlRow
from warledger_tui.app.widgets.stat_boxes import StatBoxes
from warledger_tui.tables import text

Controls = Sequence[Control] | Callable[[Values], Iterable[Control]]


class Form(Dialog):
    """`controls` may be a function of the values so far. `output` is shown as they change, and `submit` saves them.

    What is typed in one that `records` an entry is worth a warning before it is lost.
    """

    HELP = (
        "Enter goes to the next field, and saves from the last. In a choice, use the left and right arrows or type "
        "its first letters. The right arrow takes a suggestion. In a line of stats, Space goes to the next, "
        "and pasting a line fills them all. Backing out keeps what you typed."
    )
    AUTO_FOCUS = "Input, Cycle"
    BINDINGS = [
        Binding("enter", "next", "Next field, or save from the last", priority=True),
        Binding("ctrl+s", "save", "Save", priority=True),
        # Without priority, a form too long for the screen would scroll instead, and keep typing in the same field.
        Binding("down", "field(1)", "Next field", priority=True),
        Binding("up", "field(-1)", "Previous field", priority=True),
        Binding("ctrl+o", "browse", "Browse for a file"),
        Binding("pageup", "read(-1)", "Scroll the result up", priority=True),
        Binding("pagedown", "read(1)", "Scroll the result down", priority=True),
    ]

    def __init__(
        self,
        heading: str,
        controls: Controls,
        submit: Callable[["Form"], object] | None = None,
        *,
        verb: str = "Save",
        given: Mapping[str, str] | None = None,
        output: Callable[[Values], RenderableType] | None = None,
        draft: str = "",
        records: bool = False,
    ) -> None:
        super().__init__(classes="with-output" if output else "")
        self.heading, self.controls, self.submit, self.verb, self.output = heading, controls, submit, verb, output
        self._draft = DraftKey(draft or heading, repr(given), records)
        self._given = {**(given or {}), **self.host.drafts.get(self._draft, {})}
        self.extra: list[Control] = []
        self.rows: dict[str, ControlRow] = {}
        self.showing: list[ControlRow] = []
        self.area = VerticalScroll(*self._arrange(), classes="fields", can_focus=False)
        self.message = Static()
        self.reader = VerticalScroll(self.message, classes="output", can_focus=False)
        self._first, self._shown = self.values, Values()

    @property
    def values(self) -> Values:
        return Values({row.control.key: row.value for row in self.showing})

    @property
    def is_unsaved(self) -> bool:
        return self._draft.records and self.values != self._first

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(text(self.heading), classes="heading")
            yield self.area
            yield self.reader
            with Horizontal(classes="buttons"):
                if self.submit:
                    yield button(self.verb, "Ctrl+S", "save")
                if any(row.control.type == "file" for row in self.showing):
                    yield button("Browse", "Ctrl+O", "browse")
                if self.output and not self.submit:
                    yield button("Scroll", "PgDn", "read(1)")
                yield button("Back", "Esc", "back")

    def on_mount(self) -> None:
        self._changed()

    def _arrange(self) -> list[ControlRow]:
        """Works out which rows show now, and returns the new ones. Twice, since a default can bring in a field."""
        new = []
        for _ in range(2):
            values = Values(self._given | {key: row.value for key, row in self.rows.items()})
            wanted = [*(self.controls(values) if callable(self.controls) else self.controls), *self.extra]
            for control in wanted:
                if control.key not in self.rows:
                    self.rows[control.key] = ControlRow(
                        control, self._given.get(control.key, control.value or next(iter(control.options or ()), ""))
                    )
                    new.append(self.rows[control.key])
                else:
                    self.rows[control.key].become(control)
            self.showing = [self.rows[control.key] for control in wanted]
        for row in self.rows.values():
            row.display = row in self.showing
        return sorted(new, key=lambda row: self.showing.index(row) if row.display else len(self.rows))

    def _rearrange(self) -> None:
        for row in self._arrange():
            index = self.showing.index(row) if row.display else 0
            self.area.mount(row, after=self.showing[index - 1] if index else None)

    def _changed(self) -> None:
        self._rearrange()
        if self.output and self._shown != self.values:
            self._shown = self.values
            try:
                self.say(self.output(self._shown))
            except LedgerError as error:
                self.say(text(Verbatim(self._explained(error).plain), "yellow"))

    def on_input_changed(self) -> None:
        self._changed()

    def on_cycle_changed(self) -> None:
        self._changed()

    def on_stat_boxes_changed(self) -> None:
        self._changed()

    def say(self, message: RenderableType) -> None:
        self.message.update(text(message) if isinstance(message, str) else message)

    def fail(self, error: LedgerError, *more: Control) -> None:
        """Shows why it could not be saved, and any further fields that might get round that."""
        self.extra += [control for control in more if control.key not in self.rows]
        self._rearrange()
        self.say(self._explained(error))
        if more:
            self.call_after_refresh(self.area.scroll_end, animate=False)
        elif (key := views.field_at_fault(error.problems[0], self.values)) and key in self.values:
            self.set_focus(self.rows[key].editor)

    def _explained(self, error: LedgerError) -> Text:
        reads_a_file = any(row.control.type == "file" for row in self.showing)
        return explained(error if reads_a_file else views.without_places(error))

    def finish(self) -> None:
        self.host.drafts.pop(self._draft, None)
        self.close()

    def _place(self) -> int:
        return next((index for index, row in enumerate(self.showing) if row.editor is self.focused), -1)

    def action_field(self, by: int) -> None:
        self._rearrange()
        self.set_focus(self.showing[(self._place() + by) % len(self.showing)].editor)

    def action_next(self) -> None:
        if isinstance(self.focused, StatBoxes) and self.focused.go_on():
            return
        self._rearrange()
        unasked = [row for row in self.showing[self._place() + 1 :] if row.control not in self.extra]
        if unasked or not self.submit:
            self.action_field(1)
        else:
            self.action_save()

    def action_read(self, by: int) -> None:
        self.reader.scroll_relative(y=by * max(1, self.reader.size.height - 1), animate=False)

    def action_save(self) -> None:
        if self.submit and self.host.screen is self:
            try:
                self.submit(self)
            except LedgerError as error:
                self.fail(error)

    def action_back(self) -> None:
        if self.values != self._first:
            self.host.drafts[self._draft] = self._given | self.values
        self.close()

    def action_browse(self) -> None:
        for row in self.showing:
            if row.control.type == "file" and isinstance(row.editor, Input):
                self._browse(row.editor, os.path.split(row.value)[0])
                return

    def _browse(self, editor: Input, folder: str) -> None:
        def take(path: Path) -> None:
            editor.value, editor.cursor_position = str(path), len(str(path))

        start = paths.target(folder or os.curdir)
        self.host.push_screen(FileTree(Path(start if os.path.isdir(start) else paths.target(os.curdir)), take))  # noqa: PTH112
