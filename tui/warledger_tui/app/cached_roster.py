"""The roster of a long campaign, from the cache, to look through while its history is read."""

from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from warledger import State
from warledger_tui.app.widgets.lines import Lines
from warledger_tui.app.widgets.panes import Pane
from warledger_tui.app.widgets.units import UnitLines, first_unit, only_of, rows_of
from warledger_tui.tables import text

MOVES = {key for binding in Lines.BINDINGS for key in getattr(binding, "key", "").split(",")}


class CachedRoster(Screen[None]):
    """The cursor moves at once. Any other key, and all that follows it, is `waiting` for the campaign."""

    AUTO_FOCUS = "UnitLines"

    def __init__(self, state: State, drawn: Callable[[], object]) -> None:
        super().__init__()
        self.title_bar, self._drawn, self.list = Static(text(f" {state.name}"), classes="bar"), drawn, UnitLines()
        self.waiting: list[events.Key | events.Paste] = []
        rows = rows_of(state, (unit for unit in state.units if not unit.gone), empty_armies=True)
        rows = only_of(state.serving_armies(), rows)
        self.list.fit(state)
        self.list.show(rows, first_unit(rows))

    def compose(self) -> ComposeResult:
        yield from (self.title_bar, Pane("Units", self.list), Static(text(" Reading the history…", "dim")))

    def on_mount(self) -> None:
        # The reading takes the processor from the drawing, so it begins only once there is something to see.
        self.call_after_refresh(self._drawn)

    @property
    def selected(self) -> str | None:
        return getattr(self.list.current, "id", None)

    def on_key(self, event: events.Key) -> None:
        if self.waiting or event.key not in MOVES:
            event.stop()
            self.waiting.append(events.Key(event.key, event.character))

    def on_paste(self, event: events.Paste) -> None:
        self.waiting.append(events.Paste(event.text))
