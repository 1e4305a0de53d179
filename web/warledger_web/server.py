"""Starting and stopping."""

import errno
import socket
import threading
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import uvicorn

from warledger import InputError
from warledger_web import app, network
from warledger_web.club import Club

STOPPING_SECONDS = 3


class Settings(NamedTuple):
    """`url` is the address of a reverse proxy on this computer. Port 0 takes any that is free."""

    port: int = network.USUAL_PORT
    lan: bool = False
    public: bool = False
    url: str | None = None


def _listen(settings: Settings) -> socket.socket:
    try:
        listener = socket.create_server(("0.0.0.0" if settings.lan else network.LOOPBACK, settings.port))
    except OSError as error:
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise InputError(f"port {settings.port} cannot be used: {cause}", hint="Give another port.") from error
    # Otherwise each answer waits 40 ms for the phone to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server:
    """It is listening as soon as it is made, and answers once it is run or started."""

    def __init__(self, path: str | Path, settings: Settings, invitations_folder: Path | None = None) -> None:
        proxy = network.origin(settings.url) if settings.url else None
        if settings.lan and not network.room_addresses():
            raise InputError("this computer is on no network", hint="Join the room's Wi-Fi, or a phone's hotspot.")
        self.club = Club(path, public=settings.public, invitations_folder=invitations_folder)
        self.warnings = self.club.campaign.warnings
        self._listener = _listen(settings)
        self._proxy, self._is_on_lan, self._port = proxy, settings.lan, self._listener.getsockname()[1]
        self.club.find_address = lambda: self.addresses[0]
        own_names = {"localhost", network.LOOPBACK, urlsplit(proxy or "").hostname}

        def is_own_host(host: str) -> bool:
            return host in own_names or (settings.lan and network.is_in_the_room(host))

        config = uvicorn.Config(
            app.build(self.club, is_own_host, proxy),
            access_log=False,
            log_config=None,
            log_level="error",
            proxy_headers=proxy is not None,
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=STOPPING_SECONDS,
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self.run, name="server", daemon=True)
        self.club.invitations.announce(self.club.address)

    @property
    def addresses(self) -> list[str]:
        """Where phones can find it now, the likeliest first. The laptop may have changed networks since it started."""
        hosts = network.room_addresses() if self._is_on_lan else []
        return [self._proxy] if self._proxy else [f"http://{host}:{self._port}" for host in hosts or [network.LOOPBACK]]

    @property
    def link(self) -> str:
        """What to show the room: it lets a phone read the campaign."""
        return self.club.link_for_guests()

    def about(self) -> list[str]:
        """What to tell the organiser once it has started."""
        address, *others = self.addresses
        lines = [f"Serving {self.club.campaign.state().name} at {address}"]
        if others:
            lines.append(f"If phones cannot reach that, try {' or '.join(others)}")
        if network.is_local(address):
            lines.append("Only this computer can reach it.")
        elif address.startswith("http:"):
            lines.append("Others on the same network can read what is sent, so keep this to a room that you trust.")
        if self.club.is_public:
            return [*lines, "Anyone who can reach it can read the campaign."]
        return [*lines, f"Only those who have a link can read the campaign. This one is for guests: {self.link}"]

    def run(self) -> None:
        """Until `stop`, or in the main thread until Ctrl+C."""
        try:
            self._uvicorn.run([self._listener])
        finally:
            self._listener.close()
            self.club.invitations.announce(None)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """It lets the requests that are in hand finish."""
        self._uvicorn.should_exit = True
        self._thread.join()
