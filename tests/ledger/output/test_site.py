"""The club's site and printouts, as people read and keep them."""

import re
import shutil
from pathlib import Path

from click.testing import CliRunner

from kit import campaign_of, fight, hero, report, squad
from warledger import reports
from warledger_tui.cli import main


def site(campaign, **when):
    return {page.name: page.read_text("utf-8") for page in reports.site(campaign, "site", **when)}


def words(page):
    return " ".join(re.sub(r"<style>.*</style>|<[^>]+>", " ", page, flags=re.DOTALL).split())


def lacks(page, *texts):
    return [text for text in texts if text not in words(page)]


def test_a_battle_has_a_page_with_each_side_as_fielded_under_both_its_names():
    campaign = campaign_of(hero(), squad())
    lines = {"name": "Squad", "wounds": 2, "lost": {"Trooper": 2, "Sergeant": 1}}, "Hero", "Foe"
    campaign.battle(report(campaign, *lines, winner="Reds", name="Ford"))
    campaign.ruling("Hero", "CC", 5, "Since then")
    campaign.rename("Reds", "Scarlets", kind="army")
    campaign.rename("Hero", "Legend")
    pages = site(campaign)
    totals = "Scarlets (then Reds) Winner Red · Cost 173 · Wounds inflicted 2 · Models lost 3"
    assert (
        lacks(pages["battle-ford.html"], totals, "Legend (then Hero)", "Blues Blue · Cost 33", "Sergeant 14 12") == []
    )
    assert "17*" not in pages["battle-ford.html"]
    assert lacks(pages["battles.html"], "Scarlets beat Blues") == []


def test_an_address_never_moves_or_passes_to_another_unit():
    campaign = campaign_of(hero())
    campaign.enlist({"name": "Blues", "unit": [hero()]})

    def addresses():
        return {
            re.search(r'href="army-.*?>(.*?)<', page)[1]: name
            for name, page in site(campaign).items()
            if name.startswith("unit-hero")
        }

    before = addresses()
    campaign.rename("Reds/Hero", "Legend")
    assert addresses() == before
    campaign.undo()
    campaign.undo(3, confirm=True)
    assert addresses() == {"Blues": before["Blues"]}
    assert not list(Path("site").glob("*unit-hero.html"))


def test_trails_have_dates_and_lead_to_battles_and_troops():
    campaign = campaign_of(squad())
    fight(campaign, "Squad", lost={"Trooper": 4})
    campaign.promote("Squad", name="Lucky")
    pages = site(campaign)
    assert '<a href="battle-2026-01-01.html">' in pages["unit-squad.html"]
    assert "2026-01-01, against Blues, recorded by Tester" in pages["unit-squad.html"]
    assert '<a href="unit-squad.html">' in pages["unit-lucky.html"]
    links = {link for page in pages.values() for link in re.findall(r'href="([^"#]+)"', page)}
    assert links <= pages.keys()
    figures = re.findall(r'href="#([^"]+)"', pages["unit-lucky.html"])
    assert len(figures) > 10
    assert sorted(figures) == sorted(re.findall(r' id="([^"]+)"', pages["unit-lucky.html"]))


def test_the_site_shows_what_is_unsettled_and_its_point_in_the_history():
    campaign = campaign_of(squad())
    fight(campaign, "Squad", lost={"Trooper": 4})
    campaign.note("Bring dice")
    index = site(campaign)["index.html"]
    assert (
        lacks(
            index, "Squad has one Sergeant left", "Bring dice", "Ties go by wins, then wound difference", "Written on"
        )
        == []
    )
    assert "not the present" not in index
    assert all("It is the campaign as it stood at #3" in page for page in site(campaign, at=3).values())


def test_a_name_that_reads_from_the_right_is_kept_apart_from_its_figures():
    page = site(campaign_of(hero("سيف الدولة")))["army-reds.html"]
    assert "\u2068سيف الدولة\u2069" in page


def test_a_persons_own_pages_are_left_alone(club):
    site(club)
    shutil.copy("site/army-ash-company.html", "site/army-painting.html")
    site(club)
    assert Path("site/army-painting.html").exists()

    def cards(name):
        return CliRunner().invoke(main, ["-c", str(club.path), "cards", "-o", name]).exit_code

    Path("mine.html").write_text("<p>Mine", "utf-8")
    assert (cards("mine.html"), Path("mine.html").read_text("utf-8")) == (1, "<p>Mine")
    assert (cards("cards.html"), cards("cards.html")) == (0, 0)


def test_the_tally_sheet_offers_only_what_can_be_fielded_and_says_what_it_leaves_out():
    horde = {"name": "Horde", "model": [{"name": "Gaunt", "count": 75, "cost": 5, "stats": hero()["stats"]}]}
    campaign = campaign_of(squad(), horde)
    fight(campaign, "Squad", lost={"Trooper": 4})
    sheet = reports.tally_sheet(campaign.state(), "Reds")
    assert lacks(sheet, "Squad cannot be fielded: lone survivor", "and 15 more models") == []
    assert "Trooper" not in sheet


def test_a_table_that_is_asked_for_again_is_what_a_fresh_one_would_be(club, monkeypatch):
    monkeypatch.setattr("warledger._queries.standings.LATEST", 2)

    def table(campaign):
        return reports.Sections(campaign, lambda kind, thing: f"{kind}-{thing}").standings().html

    tables = [table(club)]
    for change in (
        lambda: club.battle({"winners": ["Iron Choir"], "unit": [{"name": "Grim", "wounds": 9}, "Scorpion One"]}),
        lambda: club.undo(club.state().battles[0].ref, confirm=True),
        lambda: club.set_rules({"league.win": 7}, from_start=True, confirm=True),
    ):
        change()
        tables.append(table(club))
        with monkeypatch.context() as unkept:
            unkept.setattr("warledger._queries.standings.LATEST", 100)
            assert tables[-1] == table(club.copy())
    assert len(set(tables)) == 4


def test_it_has_the_audit_the_steps_that_once_counted_and_the_reasons_for_a_place():
    campaign = campaign_of(hero(exp=9))
    campaign.undo(campaign.spend("Hero", "CC").ref, by="Red", note="A slip")
    fight(campaign, "Hero", "Reds")
    pages = site(campaign)
    assert all(
        text in words(pages["audit-unit-hero.html"]) for text in ("Undone in #5 by Red", "A slip", "came with 9 Exp")
    )
    assert "No army has more points" in words(pages["place-army-reds--all-time.html"])
