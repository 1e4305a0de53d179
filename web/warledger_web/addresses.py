"""The addresses of pages."""

from urllib.parse import quote, urlencode

from warledger import forms
from warledger.actions import AnyAction


def address(*parts: str, **query: str | None) -> str:
    """Such as /unit/ID/spend, leaving out whatever is empty."""
    given = urlencode({name: value for name, value in query.items() if value})
    return "/" + "/".join(quote(part, safe="") for part in parts if part) + (f"?{given}" if given else "")


def address_of(action: type[AnyAction], **query: str) -> str:
    """That of a described action's form, such as /record/hire?unit=ID."""
    return address("record", forms.DESCRIPTIONS[action].command.replace(" ", "-"), **query)
