"""A form is recorded once, however it comes to be sent again, and beside whatever else is writing."""

import threading

import filelock
import pytest

from phones import Laptop, three_players
from warledger_web import app


@pytest.fixture
def laptop():
    return Laptop(three_players())


def at_the_preview(phone):
    return phone.tap("Report a battle", "Blues").tick("Reds").fill("Hero: Wounds", 2).tap("Preview")


@pytest.mark.parametrize("between", ["nothing", "a restart", "an undo"])
def test_the_same_form_again_gives_the_first_entry(laptop, between):
    send, count = at_the_preview(laptop.phone("Red")).request("Record it"), len(laptop.campaign)
    assert "Recorded." in send().text
    if between == "a restart":
        laptop.restart()
    elif between == "an undo":
        laptop.campaign.undo()
    assert "Already recorded." in send().text
    assert [entry.kind for entry in laptop.campaign.log(since=count)].count("battle") == 1


def test_going_back_and_changing_it_asks_first(laptop):
    red = laptop.phone("Red").tap("Hero has 9 Exp")
    first, other = red.request("Buy +1 MW"), red.request("Buy +1 CC")
    first()
    assert "has already been recorded, as #5" in other().text
    assert laptop.campaign.unit("Hero").exp == 6
    red.tap("Buy +1 CC")
    assert laptop.campaign.unit("Hero").exp == 3


def test_a_form_that_was_loaded_before_a_restart_still_works(laptop):
    red = at_the_preview(laptop.phone("Red"))
    laptop.restart()
    red.tap("Record it")
    assert laptop.campaign.unit("Hero").exp == 13


def test_a_preview_that_is_out_of_date_is_shown_again(laptop):
    red = at_the_preview(laptop.phone("Red"))
    laptop.campaign.set_rules({"exp.victory": 5}, from_start=True)
    assert "Exp 9 → 17" in red.tap("Record it").text
    assert ("has changed since your preview" in red.text, laptop.campaign.state().battles) == (True, ())


def test_pages_are_served_while_a_write_waits_for_another_programs_lock(laptop, monkeypatch):
    red, visitor, has_tried = laptop.phone("Red").tap("Hero has 9 Exp"), laptop.phone(), threading.Event()
    do = laptop.club.campaign.do
    monkeypatch.setattr(laptop.club.campaign, "do", lambda *given, **options: has_tried.set() or do(*given, **options))
    monkeypatch.setattr(app, "PATIENCE_SECONDS", 120)
    buying = threading.Thread(target=red.request("Buy +1 MW"))
    with filelock.FileLock(f"{laptop.campaign.path}.lock"):
        buying.start()
        has_tried.wait()
        assert (visitor.open("/armies").status, laptop.campaign.unit("Hero").exp) == (200, 9)
    buying.join()
    assert laptop.campaign.unit("Hero").exp == 6


def test_a_lock_that_is_never_let_go_is_said_to_be_busy(laptop, monkeypatch):
    monkeypatch.setattr(app, "PATIENCE_SECONDS", 0)
    buy = laptop.phone("Red").tap("Hero has 9 Exp").request("Buy +1 MW")
    with filelock.FileLock(f"{laptop.campaign.path}.lock"):
        assert buy().status == 503
    assert (buy().status, laptop.campaign.unit("Hero").exp) == (200, 6)


def test_a_kept_table_follows_the_laptop(laptop):
    visitor = laptop.phone()
    assert "1 Reds" not in visitor.open("/standings").text
    laptop.campaign.battle({"armies": ["Blues"], "winners": ["Reds"], "unit": [{"name": "Hero", "wounds": 1}]})
    assert "1 Reds" in visitor.open("/standings").text
    laptop.campaign.rename("Hero", "Legend")
    assert "Legend" in visitor.open("/standings").text
