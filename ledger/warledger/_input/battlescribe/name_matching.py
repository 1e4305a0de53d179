"""Whether two names mean the same kind of model, as "Biker w/ Chainsword" and "Bikers" do."""

import re
from functools import lru_cache

from warledger_rules.values import name_key

LOADOUT = re.compile(r" w/| with |\(|\[| on | in | for ")


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """In the singular, up to what the model carries, wears or rides."""
    head = LOADOUT.split(name_key(name))[0]
    return tuple(re.sub(r"(ies|y?[sz]|y)$", "", re.sub("men$", "man", word)) for word in re.findall(r"[^\W\d]+", head))


def noun(name: str) -> tuple[str, ...]:
    """What it is, as "Sergeant, Legion" is a sergeant and "Banner of the Herald" a banner."""
    return words(re.split(r",| of | - ", name_key(name))[0])[-1:]


def similarity(name: str, other: str) -> float:
    """From 0 to 1."""
    ours, theirs = set(words(name)), set(words(other))
    return len(ours & theirs) / (len(ours | theirs) or 1)


def has_same_noun(name: str, other: str) -> bool:
    return similarity(name, other) == 1 or () != noun(name) == noun(other)
