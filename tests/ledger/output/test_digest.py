"""A club night as text for a chat."""

import re

import warledger
from kit import hero, refused, squad
from leagues import club_of, game
from warledger import reports


def test_a_digest_has_the_results_promotions_deaths_table_and_next_round():
    campaign = club_of(3)
    campaign.enlist({"name": "Ash", "unit": [squad(exp=0)]})
    campaign.set_rules({"troop.rank.Veterans.exp": 2})
    campaign.rename(campaign.state().name, "The club", kind="campaign")
    campaign.begin_season("Spring")
    campaign.battle(game("Cedar", "Birch", 1))
    campaign.battle(game("Ash", "Birch", 8, name="Ford", unit=["Squad", {"name": "Birch Hero", "killed": True}]))
    campaign.award("Ash", 1, "Painted")
    campaign.pair_round()
    (message,) = reports.digest(campaign)
    assert message.split("\n\n") == [
        "Club night of 8 January 2026: The club",
        "Results\n• Ash beat Birch at Ford",
        "Promotions\n• Squad of Ash reached the rank Veterans",
        "Deaths\n• Birch Hero of Birch died, and now costs 40",
        "Table: Spring\n• 1st Ash, 4 points (won 1, drew 0, lost 0)\n• 2nd Cedar, 3 points (won 1, drew 0, lost 0)\n"
        "• 3rd Birch, 0 points (won 0, drew 0, lost 2)",
        "To play in round 1\n• Ash v Cedar\n• Birch has a bye",
    ]
    assert "Ash" not in reports.digest(campaign, "2026-01-01")[0]
    refused(campaign, "no battle was played on 2026-01-02", reports.digest, campaign, "2026-01-02")


def test_a_digest_keeps_the_final_table_when_the_next_season_has_begun():
    campaign = club_of(2)
    campaign.begin_season("Spring")
    campaign.battle(game("Ash", "Birch", 1))
    campaign.end_season()
    campaign.begin_season("Summer")
    assert reports.digest(campaign)[0].endswith("Champions\n• Ash")


def test_a_long_night_is_split_and_no_name_is_markup_or_a_mention():
    campaign = warledger.create(name="# @here")
    names = [f"> @everyone <@1> **{n}** _a_ ~~b~~ ||c|| `d` [e](http://f) :g: \\ &lt; {'😀' * 60}" for n in range(30)]
    campaign.enlist([{"name": name, "unit": [hero(f"- {n}")]} for n, name in enumerate(names)])
    campaign.begin_season("```")
    campaign.battle([game(*names[n : n + 2], 1, name=f"/kick {n}") for n in range(0, 30, 2)])
    messages = reports.digest(campaign)
    assert len(messages) > 2
    assert max(len(message.encode("utf-16-le")) // 2 for message in messages) <= 2000
    lines = [line for message in messages for line in message.splitlines() if line]
    assert [line for line in lines if re.search(r"[@*_~`|<>\[\]#\\&]|:\S|^[^•A-Z]", line)] == []
    assert sum(line.startswith("•") for line in lines) == 15 + 30
