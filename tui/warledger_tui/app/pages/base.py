"""What the frame asks of a page."""

from textual import events
from textual.binding import Binding
from textual.containers import Container
from textual.timer import Timer
from textual.widget import Widget

from warledger import Campaign, views
from warledger_tui.app.host import Host, host_of
from warledger_tui.app.widgets.panes import WIDE, Pane

LONG_HISTORY = 2000  # Entries.
DETAILS_DELAY_SECONDS = 0.05


def next_pane_key(label: str, *, show: bool = True) -> Binding:
    return Binding("tab", "next_pane(1)", label, show=show, tooltip="The next pane")


class Page(Container):
    """`TAB` is the tab that it belongs under. `main` has the focus when it opens."""

    TAB = "roster"
    UNDOES_LATEST = True
    BINDINGS = [Binding("shift+tab", "next_pane(-1)", "The pane before", show=False)]
    main: Widget

    def __init__(self) -> None:
        super().__init__()
        self._target: object = None
        self._details_timer: Timer | None = None
        self._release_keys = (
            self.host.hold_keys()
        )  # Keys that are typed ahead are meant for this page, once it is there.

    @property
    def host(self) -> Host:
        return host_of(self)

    @property
    def campaign(self) -> Campaign:
        return self.host.campaign

    @property
    def uses(self) -> frozenset[str]:
        """What the campaign's rules have. A page offers nothing else."""
        return views.features_in_use(self.campaign.state().rules)

    @property
    def can_spend(self) -> bool:
        return not self.uses.isdisjoint(("spending", "ranks"))

    @property
    def more_help(self) -> str:
        """What follows `HELP`, for the rules that the campaign has."""
        return ""

    @property
    def given(self) -> dict[str, str]:
        """The ids of what is selected, for a form to open on."""
        return {}

    def reload(self) -> None:
        """Reads the campaign again, keeping the selection where it can."""

    def describe(self) -> None:
        """Fills the panes that are about the selected row."""

    def selection_moved(self) -> None:
        """In a long campaign the details take a while, so they wait until the cursor rests."""
        if self._details_timer:
            self._details_timer.stop()
        if self.host.is_working or len(self.campaign) > LONG_HISTORY:
            self._details_timer = self.set_timer(DETAILS_DELAY_SECONDS, self._describe_when_idle)
        else:
            self._describe_if_shown()

    def _describe_when_idle(self) -> None:
        if self.host.is_working:
            self.selection_moved()
        else:
            self._describe_if_shown()

    def _describe_if_shown(self) -> None:
        is_shown = self.app.size.width >= WIDE or self.has_class("in-details")
        if is_shown and self.display:
            self.describe()

    def on_resize(self) -> None:
        self.selection_moved()

    def action_next_pane(self, by: int) -> None:
        panes = [pane for pane in self.query(Pane) if pane.focus_target.can_focus]
        place = next((number for number, pane in enumerate(panes) if pane.has_class("current")), 0)
        self.go_to(panes[(place + by) % len(panes)].focus_target)

    def go_to(self, widget: Widget) -> None:
        """Brings up the pane that has this widget, and gives it the focus."""
        self._mark_pane_of(widget)
        self.screen.set_focus(widget)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget.has_focus:
            self._mark_pane_of(event.widget)

    def _mark_pane_of(self, widget: Widget) -> None:
        around, was_in_details = widget.ancestors_with_self, self.has_class("in-details")
        for pane in self.query(Pane):
            pane.set_class(pane in around, "current")
        self.set_class(any(node.has_class("details") for node in around), "in-details")
        if self.has_class("in-details") and not was_in_details:
            self._describe_if_shown()

    def aim(self, target: object) -> None:
        """Selects what the page was opened on."""

    def leave(self) -> None:
        """Another page has taken its place."""

    def arrive(self, target: object) -> None:
        self._target = target
        if self.is_mounted:
            self._enter()

    def on_mount(self) -> None:
        self._release_keys()
        if self.display:
            self._enter()

    def on_unmount(self) -> None:
        self._release_keys()

    def _enter(self) -> None:
        self.reload()
        if self._target is not None:
            self.aim(self._target)
        self.go_to(self.main)
