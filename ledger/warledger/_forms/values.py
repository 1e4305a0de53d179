"""What was typed in a form or on a command line, and the controls that it was typed in."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from warledger._forms.errors import FieldError
from warledger._input import scalars
from warledger._values.sources import FileSource

# A "switch" is one of a few words, each of which is a flag on the command line. "ref" is an entry's number.
# "stats" is a stat line, with a box for each of its control's suggestions.
FieldType = Literal["text", "whole", "count", "ref", "flag", "switch", "names", "dice", "pairs", "file", "stats"]
Typed = Mapping[str, str | Sequence[str]]
YES = "yes"
BLANK_STAT = "?"  # It holds the place of an empty box in a stat line.
NOBODY = "-"  # An attacker with no roster.
NO_YES = {"": "no", YES: "yes"}
LARGEST_COUNT = 999_999


class Control(NamedTuple):
    """One line of a form, as it is drawn now. With `options`, which map each value to its label, it is a choice.

    Flags that belong together have the label of their `group`.
    """

    key: str
    label: str
    hint: str = ""
    value: str = ""
    options: Mapping[str, str] | None = None
    suggestions: Sequence[str] = ()
    type: FieldType = "text"
    group: str = ""


class Values(dict[str, str]):
    """Text by its field's key. A field that is not there is empty. A list that is given as one is never split again."""

    def __init__(self, typed: Typed | None = None) -> None:
        typed = typed or {}
        self._lists = {key: list(value) for key, value in typed.items() if not isinstance(value, str)}
        super().__init__({key: value if isinstance(value, str) else joined(value) for key, value in typed.items()})

    def __missing__(self, key: str) -> str:
        return ""

    def needed(self, key: str, complaint: str) -> str:
        """A field's text. Raises FieldError if it is empty."""
        if not self[key]:
            raise FieldError(key, complaint)
        return self[key]

    def whole(self, key: str) -> int | None:
        """A whole number, or None for an empty field. Raises FieldError for anything else."""
        return _whole(key, self[key]) if self[key] else None

    def count(self, key: str) -> int | None:
        """As `whole`, and raises FieldError for a negative one too."""
        number = scalars.as_whole(self[key])
        if self[key] and (number is None or not 0 <= number <= LARGEST_COUNT):
            raise FieldError(key, f'this should be a whole number, 0 or more, not "{self[key][:40]}"')
        return number

    def ref(self, key: str) -> int | None:
        """12, or #12 as the log prints it. Raises FieldError for anything else."""
        return _whole(key, self[key].removeprefix("#")) if self[key] else None

    def dice(self, key: str) -> list[int]:
        """Percentile dice show 00 for a hundred. Raises FieldError for anything else."""
        results = self[key].replace(",", " ").replace(";", " ").split()
        return [100 if result == "00" else _whole(key, result) for result in results]

    def inches(self, key: str) -> float:
        """A distance. Raises FieldError for anything else."""
        try:
            return float(self.needed(key, f"fill in the {key}").replace(",", ".").rstrip('"'))
        except ValueError:
            raise FieldError(key, f'{key} should be a number, not "{self[key][:20]}"') from None

    def names(self, key: str) -> list[str]:
        """Split at line breaks, and at semicolons if there are any, so that a name can hold a comma."""
        if key in self._lists:
            return self._lists[key]
        separator = ";" if ";" in self[key] else ","
        return [name.strip() for name in self[key].replace("\n", separator).split(separator) if name.strip()]

    def pairs(self, key: str) -> list[tuple[str, str]]:
        """Names, two by two. Raises FieldError if one is left over."""
        names = self.names(key)
        if len(names) % 2:
            raise FieldError(key, f'"{names[-1][:40]}" has nothing to pair with')
        return list(zip(names[::2], names[1::2], strict=True))

    def file(self, key: str) -> FileSource:
        """Its path. A front end that has the file in another way says so here."""
        return self[key]

    def each(self, key: str) -> dict[str, str]:
        """What is filled in of a field that has one control for each of many things, by the thing."""
        prefix = part_key(key, "")
        return {name.removeprefix(prefix): value for name, value in self.items() if value and name.startswith(prefix)}


def part_key(key: str, thing: str) -> str:
    """The key of one thing's control, which `Values.each` reads back."""
    return f"{key}/{thing}"


def _whole(key: str, text: str) -> int:
    if (number := scalars.as_whole(text)) is None:
        raise FieldError(key, f'this should be a whole number, not "{text[:40]}"')
    return number


def joined(names: Sequence[str]) -> str:
    """What `Values.names` reads back."""
    return "; ".join([*names, ""]).strip() if any("," in name for name in names) else ", ".join(names)


def stat_line(boxes: Sequence[str]) -> str:
    """The value of a "stats" control. A whole line that is pasted into one box counts for them all."""
    filled = [box for box in boxes if box.strip()]
    if len(filled) == 1 and len(filled[0].replace(",", " ").split()) > 1:
        return filled[0]
    # "4 +" is one value. "24 9" stays two, so that the line is refused as too long, and is not read as 249.
    return " ".join(re.sub(r"\s+(?=[+\"])", "", box.strip()) or BLANK_STAT for box in boxes) if filled else ""


def stat_boxes(line: str, count: int) -> list[str]:
    """What each box of a "stats" control shows. Anything left over is in the last."""
    values = ["" if value == BLANK_STAT else value for value in line.replace(",", " ").split(maxsplit=count - 1)]
    return [*values, *[""] * (count - len(values))]


def plain(*values: str) -> dict[str, str]:
    """Options that are their own labels."""
    return {value: value for value in values}
