"""What was typed in a form, and what is wrong with it."""

import base64
import binascii
import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from warledger import File, InputError

MB = 2**20
LARGEST_UPLOAD = 8 * MB
# These say how a form is being sent, and not what it asks for.
NOT_TYPED = ("token", "key", "expect", "edit")


class FieldError(InputError):
    """One that is known to be about the field with this `name`."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


class Fault(NamedTuple):
    """A sentence to show, beside its `field` if it has one."""

    text: str
    field: str = ""


class Form:
    """Every value is text. A field that was not sent is empty, as an unticked box is."""

    def __init__(self, fields: Iterable[tuple[str, str]] = ()) -> None:
        self.fields = [(name, value.replace("\r\n", "\n")) for name, value in fields]
        self._last = dict(self.fields)

    def __getitem__(self, name: str) -> str:
        return self._last.get(name, "").strip()

    def __contains__(self, name: str) -> bool:
        return name in self._last

    def __bool__(self) -> bool:
        return bool(self.fields)

    def every(self, name: str) -> list[str]:
        return [value for field, value in self.fields if field == name and value]

    def names(self, name: str) -> list[str]:
        """A list that was typed with commas."""
        return [part.strip() for part in self[name].split(",") if part.strip()]

    def needed(self, name: str, message: str) -> str:
        if not self[name]:
            raise FieldError(name, message)
        return self[name]

    def whole(self, name: str, *, signed: bool = False) -> int | None:
        if not self[name]:
            return None
        if not re.fullmatch(r"[+-]?[0-9]{1,6}" if signed else r"\+?[0-9]{1,6}", self[name]):
            wanted = "a whole number" if signed else "a whole number, 0 or more"
            raise FieldError(name, f'this should be {wanted}, not "{self[name][:40]}"')
        return int(self[name])

    def typed(self) -> list[tuple[str, str]]:
        return [(name, value) for name, value in self.fields if name not in NOT_TYPED]

    def digest(self, address: str) -> str:
        """The same for a form that is sent to this address again, whether or not by way of its preview."""
        filled = sorted((name, value) for name, value in self.typed() if value)
        return hashlib.sha256(msgspec.json.encode([address, filled])).hexdigest()[:8]

    def upload(self) -> File | None:
        """Its data is never None, so the library never takes its name for a path."""
        if not self["upload-name"]:
            return None
        try:
            data = base64.urlsafe_b64decode(self["upload-data"])
        except (binascii.Error, ValueError):
            raise FieldError("upload", "the file did not arrive whole. Pick it again") from None
        if len(data) > LARGEST_UPLOAD:
            raise FieldError("upload", f"the file is larger than the limit of {LARGEST_UPLOAD // MB} MB")
        return File(self["upload-name"], data, self["encoding"] or None)


def upload_fields(name: str, data: bytes) -> list[tuple[str, str]]:
    """A file as text, so that its preview and its refusals can carry it, and the server need keep nothing."""
    last_part = re.split(r"[/\\]", name)[-1][-100:]
    return [("upload-name", last_part or "upload"), ("upload-data", base64.urlsafe_b64encode(data).decode())]
