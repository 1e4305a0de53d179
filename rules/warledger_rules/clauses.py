"""A house rule in words, as the rule book prints it and as `why` cites it."""

from collections.abc import Iterable

from msgspec import Struct

from warledger_rules.values import UnitKind, listed

_PLURALS = {"troop": "troops", "individual": "individuals", "personality": "personalities"}


class Rule(Struct, frozen=True):
    """`text` is what the house rules say. A reading settles a point that they leave open."""

    section: str
    id: str
    text: str
    readings: tuple[str, ...] = ()


def clause(rule: str, text: str, *readings: str) -> Rule:
    """A rule that the rule book has yet to put in a section."""
    return Rule("", rule, text, readings)


def kinds_in_words(kinds: Iterable[UnitKind]) -> str:
    return listed((_PLURALS[kind] for kind in kinds), "and")
