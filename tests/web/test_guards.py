"""Links, cookies, other sites, limits, and players' text."""

import asyncio
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup

import warledger
from kit import hero, report
from phones import HOST, Laptop, Phone, three_players
from warledger_web import guards, network, submissions
from warledger_web.invitations import path_of
from warledger_web.visit import token_of


@pytest.fixture
def laptop():
    return Laptop(three_players())


def purchase(laptop):
    red = laptop.phone("Red").tap("Hero has 9 Exp")
    return red, red.request("Buy +1 MW")


def test_a_links_secret_is_in_no_address_that_is_sent(laptop):
    link = path_of(secret := laptop.club.invitations.add("red")[1])
    phone = Phone(laptop).follow(link)
    (signing_in,) = phone.response.history
    cookie = signing_in.headers["set-cookie"]
    assert (urlsplit(link).fragment, urlsplit(link).path, signing_in.url.path) == (secret, "/in", "/in")
    assert ("HttpOnly" in cookie, "SameSite=lax" in cookie, "Secure" in cookie) == (True, True, False)
    assert (phone.tap("Sign out").status, "You are signed out" in phone.text, phone.open("/").status) == (
        200,
        True,
        403,
    )


def test_a_link_with_its_secret_in_the_path_signs_in_only_by_its_button(laptop):
    phone = Phone(laptop).open(f"/in/{laptop.club.invitations.add('Red')[1]}")
    assert (len(phone.client.cookies), "Hero has 9" in phone.tap("Sign in").text) == (0, True)


def test_a_phone_stays_signed_in_for_a_guests_link_and_is_asked_about_another_players(laptop):
    red, invitations = laptop.phone("Red"), laptop.club.invitations
    assert "Hero has 9" in red.follow(path_of(invitations.for_guests())).text
    assert "is signed in as Red" in red.follow(path_of(invitations.add("Green")[1])).text
    assert "Bystander has 9" in red.tap("Sign in").text


def test_the_guests_link_only_reads_and_lasts_until_it_is_revoked(laptop):
    laptop.campaign.rename("Green", "Guests", kind="player")
    guest, secret = laptop.phone(), laptop.club.invitations.for_guests()
    laptop.restart()
    assert (laptop.club.invitations.for_guests(), guest.open("/armies").status) == (secret, 200)
    typed = {"token": token_of(secret), "key": "a-key-of-mine", "buy": "MW"}
    answer = guest.client.post(f"/unit/{laptop.campaign.unit('Bystander').id}/spend", data=typed)
    assert (answer.status_code, guest.open("/history").status) == (403, 403)
    laptop.club.invitations.revoke("Guests")
    assert (guest.open("/armies").status, laptop.club.invitations.for_guests() == secret) == (403, False)


def test_a_phone_that_goes_away_in_the_middle_of_a_form_raises_nothing(laptop):
    ((name, secret),), sent = laptop.phone("Red").client.cookies.items(), []
    headers = {"host": HOST, "cookie": f"{name}={secret}", "content-type": "application/x-www-form-urlencoded"}
    scope = {"type": "http", "method": "POST", "path": "/report", "query_string": b""}
    scope["headers"] = [(key.encode(), value.encode()) for key, value in headers.items()]

    async def receive():
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    asyncio.run(laptop(scope, receive, send))
    assert sent[0]["status"] == 400


def test_a_link_is_for_one_campaign_and_its_secret_is_stored_nowhere(laptop, tmp_path):
    red, buy = purchase(laptop)
    buy()
    ((name, secret),) = red.client.cookies.items()
    other = Laptop(warledger.create("other.jsonl"))
    assert other.phone().follow(path_of(secret)).status == 404
    assert name not in other.phone("Red").client.cookies
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in files if secret in str(path) or secret.encode() in path.read_bytes()] == []


def test_a_revoked_link_stops_at_once_and_only_that_one(laptop):
    (_, buy), other = purchase(laptop), laptop.phone("Blue")
    laptop.club.invitations.revoke("Red")
    assert (buy().status, laptop.campaign.unit("Hero").exp) == (403, 9)
    assert "Waiting for you" in other.open("/").text


def test_a_link_follows_its_player_and_not_their_old_name(laptop):
    red = laptop.phone("Red")
    laptop.campaign.rename("Red", "Scarlet", kind="player")
    laptop.campaign.rename("Green", "Red", kind="player")
    assert ("Hero has 9" in red.open("/").text, "Bystander" in red.text) == (True, False)


def test_a_link_outlasts_its_players_army_being_undone_and_enlisted_again(laptop):
    green = laptop.phone("Green")
    laptop.campaign.undo()
    assert "You have no army yet" in green.open("/").text
    laptop.campaign.enlist({"name": "Limes", "player": "Green"})
    assert "Limes" in green.open("/").text


def test_only_an_organiser_makes_and_revokes_links(laptop):
    red, chair = laptop.phone("Red"), laptop.phone("Chair", organiser=True).tap("Players’ links")
    assert red.open("/links").status == 403
    link = chair.fill("Whose", "Blue").tap("Make the link").page.select_one(".link").text
    assert "Blues" in Phone(laptop).follow(link).text
    revoke = chair.tap("of Red").request("Revoke it")
    assert (revoke().status, revoke().status) == (200, 200)
    assert [one.name for one in laptop.club.invitations.listed()] == ["Blue", "Chair"]


def test_someone_with_no_link_is_shown_nothing_unless_it_is_public(laptop):
    visitor = Phone(laptop)
    for path in ("/", "/armies", "/standings", "/version", f"/unit/{laptop.campaign.unit('Hero').id}", "/in/guess"):
        assert ("paste your link" in visitor.open(path).text, "night" in visitor.response.text) == (True, False)
    assert "Reds" in Phone(Laptop(laptop.campaign, public=True)).open("/armies").text


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "null", "http://127.0.0.1:9"])
def test_a_form_from_another_site_is_refused(laptop, origin):
    red, buy = purchase(laptop)
    red.client.headers["origin"] = origin
    assert (buy().status, laptop.campaign.unit("Hero").exp) == (403, 9)


@pytest.mark.parametrize("changed", [{"token": ""}, {"token": "é" * 32}, {"key": ""}])
def test_a_form_needs_its_token_and_key(laptop, changed):
    assert (purchase(laptop)[1](**changed).status, laptop.campaign.unit("Hero").exp) == (403, 9)


def test_a_form_sent_for_someone_elses_unit_records_nothing(laptop):
    blue = laptop.phone("Blue")
    fields = {"token": blue.page.select_one("[name=token]")["value"], "key": "a-key-of-mine", "buy": "MW\t3\t12 → 13"}
    answer = blue.client.post(f"/unit/{laptop.campaign.unit('Hero').id}/spend", data=fields)
    assert ("Send the request" in answer.text, laptop.campaign.unit("Hero").exp) == (True, 9)


def test_it_answers_only_to_its_own_names_and_always_with_its_policy(laptop):
    client = laptop.phone().client
    answers = [client.get("/"), client.get("/nothing"), client.get("/", headers={"host": "elsewhere.example"})]
    assert [answer.status_code for answer in answers] == [200, 404, 400]
    assert all(answer.headers["content-security-policy"].startswith("default-src 'none'") for answer in answers)


@pytest.mark.parametrize("back", ["//elsewhere.example", "/\\elsewhere.example", "https://elsewhere.example"])
def test_an_undo_goes_back_only_to_this_server(laptop, back):
    red, buy = purchase(laptop)
    buy()
    red.page.select_one(".toast form")["action"] = f"/entry/{laptop.campaign.log()[-1].id}?back={back}"
    red.page.main.decompose()
    assert (red.tap("Undo").response.url.host, red.response.url.path) == ("127.0.0.1", "/")


@pytest.mark.parametrize("size", [submissions.LARGEST_UPLOAD + 1, guards.LARGEST_FORM_WITH_A_FILE + 1])
def test_a_large_upload_is_refused_with_the_limit(laptop, size):
    red = laptop.phone("Red").tap("Enlist an army").fill("Your list", ("a.csv", b"x" * size)).tap("Preview")
    assert "8 MB" in red.text


def test_a_phone_that_asks_too_often_is_slowed_and_others_are_not(laptop, monkeypatch):
    red, blue = laptop.phone("Red"), laptop.phone("Blue")
    monkeypatch.setattr(guards, "PAGES_A_MINUTE", 3)
    assert [red.open("/").status for _ in range(4)] == [200, 200, 200, 429]
    assert blue.open("/").status == 200


def test_a_damaged_ledger_is_said_without_its_path_and_is_served_again_once_mended(laptop):
    visitor, path = laptop.phone(), Path(laptop.campaign.path)
    whole = path.read_bytes()
    path.write_bytes(whole.replace(b"Foe", b"Fiend"))
    assert (visitor.open("/").status, "night.jsonl" in visitor.text) == (503, False)
    path.write_bytes(whole)
    assert visitor.open("/").status == 200


def test_players_text_stays_text_on_every_page_that_links_lead_to(laptop):
    campaign, text = laptop.campaign, "\"'><x-evil a=b>{{7*7}}"
    campaign.enlist({"name": text, "player": text, "faction": text, "unit": [hero(text, exp=9, weapons=[text])]})
    unit = campaign.state().units[-1].id
    campaign.save_list(text, text)
    campaign.begin_season(text)
    campaign.battle(report(campaign, unit, "Foe", name=text, note=text) | {"armies": []}, by="Blue")
    campaign.dispute(text, text, by=text)
    campaign.do(warledger.actions.OpenBattle({"unit": [{"name": unit}, {"name": "Foe"}]}))
    campaign.gain(unit, "exp", 1, text, by=text, ask=text)
    phone, seen, waiting = laptop.phone(text), set(), ["/"]
    while waiting:
        if (path := waiting.pop().partition("#")[0]) and path not in seen:
            seen.add(path)
            assert (path, phone.open(path).status, phone.page.select("x-evil")) == (path, 200, [])
            waiting += [link["href"] for link in phone.page.select("a")]
    assert len(seen) > 25


def test_a_qr_code_is_a_full_one_and_fits_a_small_terminal():
    rows = network.qr_text("http://192.168.100.100:8000" + path_of("x" * 22)).splitlines()
    assert (len(rows), len(rows[0])) == (17, 33)
    assert len(network.qr_text("1").splitlines()[0]) == 25  # A Micro QR code is 11 wide, and a full one 21.
    assert BeautifulSoup(network.qr_svg("1"), "html.parser").path["fill"] == "#fff"


def test_a_post_to_a_page_that_takes_none_says_what_it_does_take(laptop):
    response = laptop.phone("Red").client.post("/standings")
    assert (response.status_code, "GET" in response.headers["allow"]) == (405, True)
