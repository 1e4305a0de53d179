"""The one parser: from text to an action, and back."""

from collections.abc import Callable
from typing import Any

from warledger._forms.descriptions import CampaignReader, Description, Field
from warledger._forms.errors import FieldError
from warledger._forms.values import YES, FieldType, Values, joined
from warledger._values.errors import InputError, Problem
from warledger.actions import AnyAction

READERS: dict[FieldType, Callable[[Values, str], object]] = {
    "text": Values.__getitem__,
    "switch": Values.__getitem__,
    "whole": Values.whole,
    "count": Values.count,
    "ref": Values.ref,
    "flag": lambda values, key: bool(values[key]),
    "names": Values.names,
    "dice": Values.dice,
    "pairs": Values.pairs,
    "file": lambda values, key: values.file(key),
}


def parse(description: Description, values: Values) -> AnyAction:
    """A field that is empty has the action's default. It raises InputError, with a FieldProblem for each that is wrong."""
    given: dict[str, Any] = {}
    problems: list[Problem] = []
    for field in filter(description.takes, description.fields):
        try:
            value = field.read(values) if field.read else READERS[field.type](values, field.key)
            if value not in ("", None, []):
                given[field.key] = value
            elif description.requires(field):
                _check_may_be_none(field, values)
                given[field.key] = None
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*problems)
    return description.action(**given)


def _check_may_be_none(field: Field, values: Values) -> None:
    """A needed field can be None only if something was typed that means that, such as a guest for an attacker."""
    if not (field.read and values[field.key]):
        raise FieldError(field.key, f'fill in "{field.label}"')


def text_of(description: Description, action: AnyAction, campaign: CampaignReader) -> dict[str, str]:
    """The text that `parse` would read as this action."""
    text: dict[str, str] = {}
    for field in filter(description.takes, description.fields):
        if field.write:
            text |= field.write(action, campaign.state)
        else:
            text[field.key] = _as_text(field, getattr(action, field.key), campaign)
    return text


def _as_text(field: Field, value: Any, campaign: CampaignReader) -> str:
    if value is None or value is False or field.type == "file":
        return ""
    if field.type == "ref":
        return str(campaign.entry(value).ref)
    if field.type in ("names", "dice"):
        return joined([str(one) for one in value])
    return YES if value is True else str(value)
