"""`serve` and `invite` on the command line and in the UI."""

import json
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import httpx2
import pytest
from click.testing import CliRunner

import warledger
from phones import Laptop, Phone, three_players
from player import BACK, GO_AHEAD, SAVE, after, command, fill, pick, play, press
from warledger_tui.cli import main
from warledger_web import network, server
from warledger_web.server import Server, Settings


def run(campaign, *arguments):
    return CliRunner().invoke(main, ["-c", str(campaign.path), *arguments], catch_exceptions=False)


def get(address, **options):
    return httpx2.get(address, trust_env=False, **options)


def by_link(link, path):
    with httpx2.Client(base_url=link.partition("/in#")[0], trust_env=False) as client:
        client.post("/in", data={"link": link})
        return client.get(path)


def test_a_link_is_made_listed_and_revoked_and_the_ledger_is_untouched():
    campaign = three_players()
    before, laptop = campaign.path.read_bytes(), Laptop(campaign)
    first, second = (json.loads(run(campaign, "invite", "red", "--json").stdout) for _ in range(2))
    chair = json.loads(run(campaign, "invite", "--organiser", "--json").stdout)
    listed = run(campaign, "invite", "--list").stdout
    assert ("Tester" in listed, listed.count("Red"), first["path"][4:] in listed) == (True, 2, False)

    def work():
        return [Phone(laptop).follow(link["path"]).status == 200 for link in (first, second, chair)]

    assert work() == [True, True, True]
    run(campaign, "invite", first["id"], "--revoke")
    assert work() == [False, True, True]
    run(campaign, "invite", "RED", "--revoke")
    assert (work(), campaign.path.read_bytes()) == ([False, False, True], before)
    assert run(campaign, "invite", "Red", "--revoke").exit_code == 1


def test_a_link_for_an_unknown_name_says_so_and_has_its_code():
    result = run(three_players(), "invite", "Gren", "--url", "https://Club.example:443/")
    assert 'Did you mean "Green"?' in result.stderr
    link = result.stdout.split()[2]
    assert (link.startswith("https://club.example/in#"), network.qr_text(link) in result.stdout) == (True, True)


@pytest.mark.parametrize(
    "url", ["club.example", "ftp://club.example", "https://club.example/ledger", "http://a:b", "http://*"]
)
def test_an_address_that_is_not_a_sites_is_refused(url):
    assert "is not the address of a site" in run(three_players(), "serve", "--url", url).stderr


def test_a_port_that_is_taken_is_said_to_be():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run(three_players(), "serve", "--port", str(taken.getsockname()[1]))
    assert (result.exit_code, "cannot be used" in result.stderr) == (1, True)


def adapter(name, ip, prefix=24):
    return SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip, network_prefix=prefix)])


def test_only_lan_asks_for_every_network_and_it_prefers_the_wifi(monkeypatch):
    """The socket that is really opened is on this computer alone."""
    adapters = [adapter("lo", "127.0.0.1"), adapter("vboxnet0", "192.168.56.1"), adapter("en5", "10.8.0.2", 32)]
    adapters += [adapter("en0", ("fe80::1", 0, 0)), adapter("en1", "169.254.3.4"), adapter("wlan0", "172.20.10.2", 28)]
    asked, create = [], socket.create_server
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(
        server.socket, "create_server", lambda where: asked.append(where[0]) or create(("127.0.0.1", 0))
    )
    campaign, hosts, names = three_players(), [], ("172.20.10.2", f"Laptop.local:{network.USUAL_PORT}", "evil.example")
    for lan in (False, True):
        (made := Server(campaign.path, Settings(lan=lan))).start()
        port = made.addresses[0].rpartition(":")[2]
        hosts.append([address.split(":")[1][2:] for address in made.addresses])
        answers = [get(f"http://127.0.0.1:{port}/in", headers={"host": host}).status_code for host in names]
        assert answers == ([200, 200, 400] if lan else [400] * 3)
        made.stop()
    assert (asked, hosts) == (["127.0.0.1", "0.0.0.0"], [["127.0.0.1"], ["172.20.10.2", "192.168.56.1", "10.8.0.2"]])
    made.club.invitations.announce(made.addresses[0])
    adapters[-1] = adapter("wlan0", "192.168.1.20")
    assert (made.club.address.startswith("http://192.168.1.20:"), made.club.invitations.announced()) == (True, None)
    adapters.clear()
    with pytest.raises(warledger.InputError, match="on no network"):
        Server(campaign.path, Settings(lan=True))


def test_behind_a_proxy_it_takes_that_origin_and_its_cookie_is_secure():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (made := Server(three_players().path, Settings(port, url="https://club.example"))).start()
    typed = {"link": made.club.invitations.add("Red")[1]}
    answer = httpx2.post(
        f"http://127.0.0.1:{port}/in", data=typed, headers={"origin": "https://club.example"}, trust_env=False
    )
    made.stop()
    assert (answer.status_code, "Secure" in answer.headers["set-cookie"]) == (303, True)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
@pytest.mark.parametrize("is_demo", [False, True])
def test_the_command_serves_until_it_is_stopped_and_prints_no_secret(is_demo):
    campaign = three_players()
    arguments = [sys.executable, "-m", "warledger_tui", "serve", "--port", "0"]
    arguments += ["--demo"] if is_demo else ["-c", campaign.path]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = [process.stdout.readline()]
            while "Ctrl+C" not in said[-1] and said[-1]:
                said.append(process.stdout.readline())
            if is_demo:
                link = next(line.split()[1] for line in said if "Red:" in line)
            else:
                link = json.loads(run(campaign, "invite", "Red", "--json").stdout)["url"]
            assert "Waiting for you" in by_link(link, "/").text
            assert "You can read" in by_link(next(line for line in said if "guests" in line).split()[-1], "/").text
        finally:
            process.send_signal(signal.SIGTERM)
        out, err = process.communicate()
    assert (process.returncode, out, link[-22:] in err) == (0, "", False)


START = [command("Serve to phones"), fill("Open to", "this computer"), fill("Port", 0), SAVE]


def test_the_ui_starts_it_invites_shows_what_phones_record_and_stops_it():
    campaign = three_players()

    async def game(player):
        await player.do(START)
        address = player.app.server.addresses[0]
        assert address in player.screen
        await player.do(press("i"), fill("Player", "Red"), SAVE)
        assert sum(map(player.screen.count, "█▀▄")) > 200
        assert sum("▀" in row or "▄" in row for row in player.screen.splitlines()) >= 15
        assert "Hero" in by_link(player.app.server.link, f"/army/{campaign.army('Reds').id}").text
        campaign.spend("Hero", "CC", by="Red", key="from-a-phone")
        await player.do(BACK)
        player.app.follow()
        await player.do()
        assert ("Serving" in player.screen, "From Red: #5 Hero bought" in player.screen) == (True, True)
        await player.do(press("q"))
        assert "Phones will no longer reach" in player.screen
        await player.do(BACK, command("Revoke a link"), pick("Red"), GO_AHEAD, command("Serve to phones"), press("s"))
        assert [one.name for one in Laptop(campaign).club.invitations.listed()] == ["Guests"]
        with pytest.raises(httpx2.ConnectError):
            get(address)

    play(game, campaign.path)


def test_the_server_stops_with_the_ui_and_the_demo_is_asked_for_a_file():
    assert after(START, on=three_players()).app.server is None
    assert "Save a copy" in after(command("Serve to phones"), demo="warzone").screen
