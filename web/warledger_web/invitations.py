"""Links that sign a phone in. They are kept on the organiser's computer and never in the ledger, a player's only as a hash."""

import contextlib
import datetime as dt
import hashlib
import os
import re
import secrets
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

import msgspec
import platformdirs
from msgspec import Struct
from msgspec.structs import replace

from warledger import Campaign, InputError, Player, Problem, State, StorageError, actions
from warledger_web import network

ID_LENGTH = 6
GUESTS = "Guests"
SIGN_IN = "/in"


class Invitation(Struct, frozen=True):
    """`id` is the start of the hash, to tell links apart by. Someone who has no army yet has no `player_id`.

    A `guest` can only read.
    """

    id: str
    name: str
    organiser: bool
    created: dt.date
    player_id: str | None = None
    guest: bool = False

    @property
    def rights(self) -> str:
        return "organiser" if self.organiser else "reading" if self.guest else "player"


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def path_of(secret: str) -> str:
    """A browser never sends what follows the #, so no proxy can log it. It is short so that its QR code fits a terminal."""
    return f"{SIGN_IN}#{secret}"


def secret_in(link: str) -> str:
    """A whole link may be pasted, or only its end."""
    return re.split(r"[/#]", link.strip())[-1]


def player_of(invitation: Invitation, state: State) -> Player | None:
    """By id where that is known, so that a link follows a renaming. A player who is undone and enlists again has a new id."""
    for wanted in filter(None, () if invitation.guest else (invitation.player_id, invitation.name)):
        with contextlib.suppress(InputError):
            return state.player(wanted)
    return None


class Invitations:
    """One file for each link, so that the server and the command line need no lock between them."""

    def __init__(self, campaign: Campaign, folder: Path | None = None) -> None:
        self._campaign = campaign
        self.campaign_id = _hashed(campaign.entry(1).id)[:16]
        folder = folder or platformdirs.user_state_path("warledger", appauthor=False) / "invitations"
        self._folder = folder / self.campaign_id
        self._address = self._folder / "address.txt"

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            yield
        except OSError as error:
            text = f"invitations cannot be kept here: {error.strerror}"
            raise StorageError(Problem(text, str(self._folder))) from error

    def add(self, name: str, *, organiser: bool = False) -> tuple[Invitation, str]:
        """Returns the link's secret too, which cannot be had again."""
        secret = secrets.token_urlsafe(16)
        invitation = Invitation(_hashed(secret)[:ID_LENGTH], self._tidied(name), organiser, dt.date.today())
        if player := player_of(invitation, self._campaign.state()):
            invitation = replace(invitation, name=player.name, player_id=player.id)
        with self._writing():
            self._file(secret).write_bytes(msgspec.json.encode(invitation))
        return invitation, secret

    def for_guests(self) -> str:
        """The secret of the link for reading. It is shown to the whole room at every start, so it is kept as it is.

        Once it has been revoked, there is a new one.
        """
        kept = self._folder / "guests.txt"
        with contextlib.suppress(OSError, ValueError):
            if self.find(secret := kept.read_text("utf-8")):
                return secret
        secret = secrets.token_urlsafe(16)
        invitation = Invitation(_hashed(secret)[:ID_LENGTH], GUESTS, False, dt.date.today(), guest=True)
        with self._writing():
            self._file(secret).write_bytes(msgspec.json.encode(invitation))
            kept.write_text(secret, "utf-8")
        return secret

    def _tidied(self, name: str) -> str:
        """As the ledger would store it, since entries are known as someone's own by that name."""
        state = self._campaign.state()
        if not name.strip():
            raise InputError("say whose link it is")
        return self._campaign.preview(actions.Rename(state.name, name, "campaign")).state.name

    def _file(self, secret: str) -> Path:
        return self._folder / f"{_hashed(secret)}.json"

    def find(self, secret: str) -> Invitation | None:
        return _read(self._file(secret))

    def bind(self, secret: str, player: Player) -> None:
        """Notes who a link is for, once they have an army. It never makes the file, so it cannot undo a revoke."""
        if invitation := self.find(secret):
            bound = msgspec.json.encode(replace(invitation, name=player.name, player_id=player.id))
            with contextlib.suppress(OSError), self._file(secret).open("r+b") as file:
                file.write(bound.ljust(os.fstat(file.fileno()).st_size))

    def _files(self) -> dict[Path, Invitation]:
        """Each under the name that its player has now."""
        state, found = self._campaign.state(), {}
        for file in self._folder.glob("*.json"):
            if invitation := _read(file):
                player = player_of(invitation, state)
                found[file] = replace(invitation, name=player.name) if player else invitation
        return found

    def listed(self) -> list[Invitation]:
        return sorted(self._files().values(), key=lambda one: (one.name.casefold(), one.created, one.id))

    def revoke(self, name_or_id: str) -> list[Invitation]:
        """All of a person's links, or the one that has this id. Phones that used them are signed out at once."""
        wanted = self._tidied(name_or_id).casefold()
        found = {file: one for file, one in self._files().items() if wanted in (one.id, one.name.casefold())}
        if not found:
            raise InputError(f'no link is for "{name_or_id}", and none has that id')
        with self._writing():
            for file in found:
                file.unlink(missing_ok=True)
        return list(found.values())

    def announce(self, address: str | None) -> None:
        """Says where the campaign is being served, for the links that are made meanwhile."""
        with contextlib.suppress(StorageError), self._writing():
            self._address.write_text(address or "", "utf-8")

    def announced(self) -> str | None:
        """One that this computer no longer has is left over from a server that was killed, or from another network."""
        with contextlib.suppress(OSError, ValueError):
            address = self._address.read_text("utf-8")
            return address if address and not network.has_gone(address) else None
        return None

    def remarks(self, invitation: Invitation) -> list[str]:
        """What the organiser should know of a link that has just been made, since its name may be a slip."""
        players = [player.name for player in self._campaign.state().players]
        if invitation.player_id or invitation.organiser:
            return []
        near = "".join(f' Did you mean "{name}"?' for name in get_close_matches(invitation.name, players, n=1))
        return [f"No player is called {invitation.name} yet. They become one by enlisting an army.{near}"]


def _read(file: Path) -> Invitation | None:
    """A file that has been damaged lets nobody in."""
    with contextlib.suppress(OSError, ValueError, msgspec.DecodeError):
        return msgspec.json.decode(file.read_bytes(), type=Invitation)
    return None
