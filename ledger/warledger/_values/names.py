"""Finding things by the names that people type."""

import os
import re
import shlex
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from warledger._values.errors import InputError
from warledger_rules.values import listed, name_key


class Named(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def suggestion(name: str, known: Iterable[str], *, list_up_to: int = 0, cutoff: float = 0.6) -> str:
    """A sentence that offers the nearest name or, failing that, a short list of them all."""
    from difflib import get_close_matches

    spellings = {name_key(other): other for other in known}
    key = name_key(name)[:200]
    near = get_close_matches(key, spellings, n=1, cutoff=cutoff)
    near = near or [other for other in spellings if len(key) > 2 and key in other][:3]
    if near:
        return " Did you mean " + listed(f'"{spellings[other]}"' for other in near) + "?"
    return f" Try {listed(spellings.values())}." if 0 < len(spellings) <= list_up_to else ""


def quoted(argument: object) -> str:
    """An argument for advice that is meant to be pasted into a shell."""
    text = str(argument)
    if os.name == "nt":
        return '"' + text.replace('"', '\\"') + '"'
    return shlex.quote(text) if re.search(r'["$`!\\]', text) else f'"{text}"'


def command_line(verb: str, name: str, rest: str = "") -> str:
    return f"warledger {verb} {as_argument(name)} {rest}".rstrip()


def as_argument(name: str) -> str:
    """A name that opens with a dash would be taken for a flag, and a space before it changes nothing else."""
    return quoted(f" {name}" if name.startswith("-") else name)


def unknown(what: str, name: str, known: Iterable[str], *, list_up_to: int = 0) -> InputError:
    return InputError(f'no {what} is called "{name[:200]}".{suggestion(name, known, list_up_to=list_up_to)}')


def name_or_id(thing: str | Named) -> str:
    """A unit, army or the like may be given where its name is wanted."""
    text = thing if isinstance(thing, str) else getattr(thing, "id", None)
    if not isinstance(text, str):
        raise InputError(f"this should be a name or an id, not {'nothing' if thing is None else repr(thing)[:60]}")
    return str.__str__(text)  # The text itself, where an enum's own `str` would give its name.


def name_order(name: str) -> tuple[str | int, ...]:
    """A sort key: letter case and accents do not count, and Squad 2 comes before Squad 10."""
    letters = (letter for letter in unicodedata.normalize("NFKD", name_key(name)) if not unicodedata.combining(letter))
    parts = re.split(r"([0-9]+)", "".join(letters))
    return tuple(int(part) if index % 2 else part for index, part in enumerate(parts))


def matching(things: Iterable[N], name: str) -> list[N]:
    things = tuple(things)
    # An id always wins, so that every thing can be found whatever the others are called.
    found, key = [thing for thing in things if thing.id == name], name_key(name)
    return found or [thing for thing in things if name_key(thing.name) == key]


def find(things: Sequence[N], wanted: str | Named, what: str) -> N:
    name = name_or_id(wanted)
    found = matching(things, name)
    if not found:
        raise unknown(what, name, (thing.name for thing in things), list_up_to=8)
    if len(found) > 1:
        raise InputError(f'more than one {what} is called "{name}". Use an id: {listed(t.id for t in found)}')
    return found[0]
