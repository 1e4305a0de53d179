"""What was typed in a form, and what is wrong with it."""

import base64
import binascii
import hashlib
import re
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import msgspec

from warledger import File, FileSource
from warledger.forms import FieldError, Values, stat_line

MB = 2**20
LARGEST_UPLOAD = 8 * MB
# These say how a form is being sent, and not what it asks for.
NOT_TYPED = ("token", "key", "expect", "edit", "because")
STAT_BOX = "[]"  # It ends the name that all the boxes of one stat line share.


class FormError(NamedTuple):
    """A sentence to show, beside its `field` if it has one."""

    text: str
    field: str = ""


class Submission(Values):
    """A form as it was sent, or an address's query. A field that was not sent is empty, as an unticked box is."""

    def __init__(self, fields: Iterable[tuple[str, str]] = ()) -> None:
        self.fields = [(name, value.replace("\r\n", "\n")) for name, value in fields]
        values = {name: value.strip() for name, value in self.fields}
        boxes = groupby((field for field in self.fields if field[0].endswith(STAT_BOX)), key=itemgetter(0))
        values |= {name.removesuffix(STAT_BOX): stat_line([value for _, value in same]) for name, same in boxes}
        super().__init__(values)

    def every(self, name: str) -> list[str]:
        return [value for field, value in self.fields if field == name and value]

    def typed(self) -> list[tuple[str, str]]:
        return [(name, value) for name, value in self.fields if name not in NOT_TYPED]

    def digest(self, address: str) -> str:
        """The same for a form that is sent to this address again, whether or not by way of its preview."""
        filled = sorted((name, value) for name, value in self.typed() if value)
        return hashlib.sha256(msgspec.json.encode([address, filled])).hexdigest()[:8]

    def file(self, key: str) -> FileSource:
        """Whichever field it is for, it is the one upload, and never a path."""
        return self.upload() or ""

    def upload_fields(self) -> list[tuple[str, str]]:
        return [(name, self[name]) for name in ("upload-name", "upload-data", "encoding")]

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


def as_upload_fields(name: str, data: bytes) -> list[tuple[str, str]]:
    """A file as text, so that its preview and its refusals can carry it, and the server need keep nothing."""
    last_part = re.split(r"[/\\]", name)[-1][-100:]
    return [("upload-name", last_part or "upload"), ("upload-data", base64.urlsafe_b64encode(data).decode())]
