"""The pages that anyone with a link can read."""

import warledger_demo
from phones import Laptop, three_players


def test_the_rules_are_folded_and_can_be_searched():
    guest = Laptop(three_players()).phone().tap("Rules")
    every = len(guest.page.select(".rule"))
    assert (every > 30, guest.page.select("details[open]")) == (True, [])
    found = guest.fill("Words to find", "LONE survivor").tap("Find").page.select("details[open] .rule")
    assert (0 < len(found) < every / 3, all("survivor" in rule.text.casefold() for rule in found)) == (True, True)
    assert "No rule has those words" in guest.fill("Words to find", "<zebra>").tap("Find").text


def test_a_card_shows_rank_progress_and_which_way_a_stat_has_moved():
    campaign = warledger_demo.build("demo.jsonl", rules="necromunda")
    unit = next(unit for unit in campaign.state().units if unit.stats == unit.models[0].enlisted and not unit.gone)
    campaign.grant(unit.id, "Eye injury")
    campaign.grant(unit.id, "Impressive scars")
    page = Laptop(campaign).phone().open(f"/unit/{unit.id}").page
    moved = {tile.small.text: {"gain", "loss"} & set(tile["class"]) for tile in page.select(".tiles a")}
    assert (moved["BS"], moved["Cl"], moved["T"], len(page.select("progress"))) == ({"loss"}, {"gain"}, set(), 1)


def test_every_figure_of_an_army_leads_to_its_trail():
    campaign = warledger_demo.build("demo.jsonl", rules="mordheim")
    page = Laptop(campaign).phone().open(f"/army/{campaign.state().armies[0].id}").page
    tiles = {tile.small.text: page.select_one(tile["href"]) for tile in page.select(".tiles a")}
    assert ({"Gold", "Wyrdstone", "Rating"} <= tiles.keys(), all(trail.select("tr") for trail in tiles.values())) == (
        True,
        True,
    )
