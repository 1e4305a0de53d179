"""The row of keys, in the game's own words."""

from textual import widgets
from textual.app import ComposeResult
from textual.widgets._footer import FooterKey

from warledger_tui import game_words
from warledger_tui.tables import text


class Footer(widgets.Footer):
    def compose(self) -> ComposeResult:
        for key in super().compose():
            if isinstance(key, FooterKey) and game_words.current():
                key.description = text(key.description).plain
                key.tooltip = key.tooltip and text(key.tooltip)
            yield key
