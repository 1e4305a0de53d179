"""Changes to figures, with gains in green and losses in red. The figures themselves say which is which."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from warledger import Change, RuleSet, views
from warledger_tui.tables import text

COLOURS = {True: "green", False: "red", None: ""}


def colour_of(rules: RuleSet, change: Change) -> str:
    return COLOURS[views.change_is_a_gain(rules, change)]


def coloured(rules: RuleSet, line: str, changes: Iterable[Change]) -> Text:
    """A line that tells of some changes."""
    result = Text.assemble(text(line))
    for change in changes:
        if colour := colour_of(rules, change):
            words = text(change.text, colour)
            result.highlight_words([words.plain], words.style)
    return result


def change_lines(rules: RuleSet, changes: Sequence[Change], *, most: int) -> list[Text]:
    """As `views.change_lines` has them."""
    by_subject: dict[str, list[Change]] = {}
    for change in changes:
        by_subject.setdefault(f"{change.subject}, {change.model}" if change.model else change.subject, []).append(
            change
        )
    return [
        coloured(rules, line, by_subject.get(line.partition(": ")[0], ()))
        for line in views.change_lines(changes, most=most)
    ]


def on_one_line(rules: RuleSet, changes: Sequence[Change], *, most: int = 40) -> Text:
    """Those to units and armies, for a line that is cut where the screen ends."""
    return Text("; ").join(change_lines(rules, [one for one in changes if one.figure != "battle"][:most], most=most))
