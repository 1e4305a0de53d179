"""What the frame asks of a page."""

from textual.containers import Vertical
from textual.widget import Widget

from warledger import Campaign, views
from warledger_tui.app.host import Host, host_of


class Page(Vertical):
    """`TAB` is the tab that it belongs under, and `LEGEND` what the status line says while there is no news."""

    TAB = "roster"
    LEGEND = ""
    UNDOES_LATEST = True
    AUDIT_HINT = "v audits"  # Empty on a page where that key does something else.
    main: Widget

    def __init__(self) -> None:
        super().__init__()
        self._target: object = None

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
    def legend(self) -> str:
        return self.LEGEND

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

    def aim(self, target: object) -> None:
        """Selects what the page was opened on."""

    def leave(self) -> None:
        """Another page has taken its place."""

    def arrive(self, target: object) -> None:
        self._target = target
        if self.is_mounted:
            self._enter()

    def on_mount(self) -> None:
        if self.display:
            self._enter()

    def _enter(self) -> None:
        self.reload()
        if self._target is not None:
            self.aim(self._target)
        self.screen.set_focus(self.main)
