"""What a campaign's users have typed, as far as it holds a word that a game may have its own for."""

import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

STANDARD_WORD = re.compile(
    r"\b(?:arm(?:y|ies)|(?:unit|individual|troop|battle|cost|wound)s?|exp|experience(?: points)?|killed|lost|out of action)\b",
    re.IGNORECASE,
)
CONTEXT = 16  # Characters kept on each side of a word, by which a long note is known even when it is cut or wrapped.
# In any other field, a lone word such as "troop" is one of Warledger's own values.
FREE_TEXT_FIELDS = frozenset({"name", "note", "text", "reason", "ruling", "faction", "board", "by"})
FIGURE_FIELDS = frozenset({"figure", "counter"})


class TypedText:
    """A look-up takes the same time however many `phrases` there are. One thread may add while others look up."""

    def __init__(self, phrases: Iterable[str] = ()) -> None:
        self.phrases: set[str] = set()
        # For each word, how far before it a phrase may start and how long that phrase is.
        self._places: dict[str, frozenset[tuple[int, int]]] = {}
        for phrase in phrases:
            self._add(phrase)

    def gather(self, value: object) -> None:
        """Takes in the text of an event, an action, a rule set or any other value, at any depth."""
        for text in _texts_in(value, ""):
            if STANDARD_WORD.search(text):
                for form in {" ".join(text.split()), *map(str.strip, text.splitlines())}:
                    for phrase in _phrases_of(form):
                        self._add(phrase)

    def _add(self, phrase: str) -> None:
        if phrase not in self.phrases:
            self.phrases.add(phrase)
            for word in STANDARD_WORD.finditer(phrase):
                self._places[word[0]] = self._places.get(word[0], frozenset()) | {(word.start(), len(phrase))}

    def longest_around(self, word: re.Match[str]) -> int:
        """The length of the longest phrase that this word of a text is part of there, or 0."""
        spans = ((word.start() - before, length) for before, length in self._places.get(word[0], ()))
        found = (word.string[start : start + length] for start, length in spans if start >= 0)
        return max((len(phrase) for phrase in found if phrase in self.phrases), default=0)


def _phrases_of(text: str) -> Iterator[str]:
    for word in STANDARD_WORD.finditer(text):
        start, end = word.start() - CONTEXT, word.end() + CONTEXT
        if start >= 0:
            yield text[start : word.end()]
        if end <= len(text):
            yield text[word.start() : end]
        if start < 0 and end > len(text):
            yield text


def _texts_in(value: object, field: str) -> Iterator[str]:
    if isinstance(value, str):
        if field in FREE_TEXT_FIELDS or not _is_own_value(value, field):
            yield value
    elif isinstance(value, tuple | list):
        for member in value:
            yield from _texts_in(member, field)
    elif isinstance(value, Struct):
        for name in value.__struct_fields__:
            if name not in ("words", "status") and (member := getattr(value, name)):
                yield from _texts_in(member, name)
    elif isinstance(value, Mapping):
        for key, member in value.items():
            if isinstance(key, str) and key != "words":
                if not _is_own_value(key, ""):
                    yield from (key, key.capitalize())  # A sheet gives a counter's name a capital.
                yield from _texts_in(member, key)


def _is_own_value(text: str, field: str) -> bool:
    is_lone_word = STANDARD_WORD.fullmatch(text) is not None
    return is_lone_word and (text.islower() or text == "Exp" or field in FIGURE_FIELDS)
