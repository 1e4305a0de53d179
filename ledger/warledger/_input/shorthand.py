"""A 40k attack typed on two lines, for the table, where nobody wants to write a file."""

import re
from collections.abc import Mapping

from warledger._values.errors import InputError

MODEL_WORDS = {"save": r"(\d)\+", "invulnerable": r"(\d)\+\+", "cover": r"(\d)\+c", "wounds": r"w(\d+)"}
MODEL_WORDS |= {"toughness": r"t(\d+)", "covered": r"h(\d+)"}
WEAPON_WORDS = {"ap": r"ap(\d|-)", "strength": r"s(\d+)", "initiative": r"i(\d+)", "to_wound": r"(\d)\+"}
WEAPON_WORDS |= {"character": "character()", "hits": "hits()"}


def models(text: str) -> list[dict[str, object]]:
    found = []
    for part in _parts(text):
        model, *touching = part.split("@")
        found.append({**_read(model, "count", MODEL_WORDS), "touching": touching})
    return found


def weapons(text: str) -> list[dict[str, object]]:
    found = [_read(part, "wounds", WEAPON_WORDS) for part in _parts(text)]
    for weapon in found:
        if "hits" in weapon:
            weapon["hits"] = weapon.pop("wounds", None)
    return found


def _parts(text: str) -> list[str]:
    return [part for part in re.split("[,;\n]", text[:10_000]) if part.strip()]


def _read(text: str, number_is: str, patterns: Mapping[str, str]) -> dict[str, object]:
    """A leading number, then a name, then words that match `patterns`."""
    text = re.sub(r"(?<=\d\+)/(?=\d\+\+)", " ", text)  # 2+/5++, as a card has it.
    words = re.sub(r"(?i)\b(ap) (?=\d)", r"\1", text).split()
    found: dict[str, object] = {}
    if words and (number := re.fullmatch(r"(\d+)[x×]?", words[0])):
        found[number_is] = number[1]
        words = words[1:]
    name: list[str] = []
    for word in words:
        matches = {key: match[1] for key, pattern in patterns.items() if (match := re.fullmatch(pattern, word.lower()))}
        if name and matches:
            found |= {key: value or True for key, value in matches.items()}
        elif found.keys() - {number_is} or re.match(r"\d", word):
            raise InputError(f'"{word}" in "{text.strip()}" is not understood. Is a comma missing?')
        else:
            name.append(word)
    return {**found, "name": " ".join(name)}
