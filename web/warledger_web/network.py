"""Where phones can find this computer, and that as a QR code."""

import ipaddress
import re
from urllib.parse import urlsplit

import ifaddr
import segno

from warledger import InputError

USUAL_PORT = 8000
LOOPBACK = "127.0.0.1"
# The ranges that Wi-Fi uses, the likeliest first. Containers and virtual machines tend to take the last.
ROOMS = tuple(map(ipaddress.ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|lxc|lxd|cni|podman|vbox|vmnet|u?tun|tap|wg|zt|ppp|ipsec)|vpn|virtual|vmware|wireguard|tailscale",
    re.IGNORECASE,
)
NARROWEST_ROOM = 29  # A longer prefix leaves no room for phones, and is a tunnel's.
QUIET_ZONE = 2  # The standard margin is 4, with which a link's code would not fit in a terminal of 24 rows.
HALF_BLOCKS = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}


def room_addresses() -> list[str]:
    """This computer's IPv4 addresses on its networks, with those of VPNs, containers and virtual machines last."""
    unlikeliness = {}
    for adapter in ifaddr.get_adapters():
        for found in (found for found in adapter.ips if isinstance(found.ip, str)):
            ip = ipaddress.ip_address(str(found.ip))
            is_virtual = bool(VIRTUAL.search(adapter.nice_name)) or found.network_prefix > NARROWEST_ROOM
            if not ip.is_loopback and not ip.is_link_local:
                unlikeliness[str(ip)] = is_virtual, [ip not in room for room in ROOMS]
    return sorted(unlikeliness, key=unlikeliness.__getitem__)


def is_an_ip(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def has_gone(address: str) -> bool:
    """Whether it is a number that this computer had on some network, and has no longer."""
    host = urlsplit(address).hostname or ""
    return address.startswith("http:") and is_an_ip(host) and host not in (LOOPBACK, *room_addresses())


def is_in_the_room(host: str) -> bool:
    """No site on the internet can have such a name, so none can borrow the server by pointing its own name here."""
    return is_an_ip(host) or host.endswith(".local")


def likely_address() -> str:
    """Where `serve --lan` would be."""
    return f"http://{[*room_addresses(), LOOPBACK][0]}:{USUAL_PORT}"


def origin(url: str) -> str:
    """A site's address as a browser sends it, such as https://club.example."""
    problem = InputError(f'"{url}" is not the address of a site, such as https://club.example')
    try:
        parts = urlsplit(url.strip().lower())
        port = parts.port
    except ValueError:
        raise problem from None
    is_more_than_a_site = parts.path.strip("/") or parts.query or parts.username or "*" in url
    if parts.scheme not in ("http", "https") or not parts.hostname or not url.isascii() or is_more_than_a_site:
        raise problem
    is_usual = port == {"http": 80, "https": 443}[parts.scheme]
    return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if is_usual else parts.netloc}"


def is_local(address: str) -> bool:
    return urlsplit(address).hostname == LOOPBACK


def _code(link: str) -> segno.QRCode:
    return segno.make_qr(link)  # A plain `make` may give a Micro QR code, which phones do not read.


def qr_text(link: str) -> str:
    """To be drawn in black on white, whatever the terminal's own colours."""
    rows = [list(row) for row in _code(link).matrix_iter(border=QUIET_ZONE)]
    rows.append([0] * len(rows[0]))  # A code has an odd number of rows, and a character holds two.
    pairs = zip(rows[::2], rows[1::2], strict=True)
    return "\n".join("".join(HALF_BLOCKS[cell] for cell in zip(*pair, strict=True)) for pair in pairs)


def qr_svg(link: str) -> str:
    return _code(link).svg_inline(dark="#000", light="#fff", omitsize=True, title="The link, as a QR code")
