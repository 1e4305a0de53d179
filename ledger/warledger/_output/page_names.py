"""The file name of each page of the site, which stays the same for as long as the ledger does."""

import re
import unicodedata

from warledger._engine.projection import Projection
from warledger._history.declared import created_by
from warledger._history.parts import stated_events

KINDS_WITH_PAGES = ("unit", "army", "battle")


def _words(text: str) -> list[str]:
    """Only lower-case letters and digits, so that behind a prefix no name can leave the folder or be a device."""
    plain = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    return re.findall("[a-z0-9]+", plain[:60])


def page_names(projection: Projection) -> dict[str, str]:
    """By id. Each is made of the name that its thing was first given, and the first to have a name keeps it for good.

    So the entries are read in the order of the file, undone ones too, and no later entry can move or take an address.
    """
    found: dict[str, str] = {}
    taken: set[str] = set()

    def give(kind: str, thing: str, name: str) -> None:
        if thing not in found:
            stem = "-".join([kind, *_words(name)])
            while stem in taken:
                stem = "-".join([stem, *(_words(thing) or ["again"])])
            taken.add(stem)
            found[thing] = f"{stem}.html"

    for record in projection.records:
        for thing in created_by(stated_events(record), projection.features.events):
            if thing.kind in KINDS_WITH_PAGES:
                give(
                    thing.kind,
                    thing.id,
                    thing.name.removeprefix("Battle of ") if thing.kind == "battle" else thing.name,
                )
    for season in projection.world.seasons.now.values():
        give("season-of", season.id, season.name)
    return found
