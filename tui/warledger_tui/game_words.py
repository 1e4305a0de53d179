"""The game's own words, for all that this program shows. A terminal shows one campaign at a time."""

from collections.abc import Callable

from warledger.views import Wording

STANDARD = Wording()
_source: Callable[[], Wording] | None = None


def use(source: Callable[[], Wording] | None) -> None:
    """The source is asked each time, since every entry and preview may bring names to spare. None is the standard words."""
    global _source
    _source = source


def current() -> Wording:
    return _source() if _source else STANDARD


def reword(text: str) -> str:
    return _source().reword(text) if _source else text


def as_markup(text: str) -> str:
    """Reworded, for the few places where Textual takes only markup."""
    return reword(text).replace("[", "\\[")
