import datetime as dt

import pytest

import warledger
from kit import REF, SAMPLES, campaign_of, earn, fight, hero, refused, squad, write
from warledger import reports


def test_a_change_applies_from_now_on(club):
    before = club.state().units
    club.set_rules({"exp.victory": 2})
    assert club.state().units == before
    club.battle({"date": "today", "armies": ["Iron Choir"], "winners": ["Ash Company"], "unit": ["Grim"]})
    assert club.unit("Grim").exp == 3 + 1 + 2


@pytest.mark.parametrize(
    ("when", "exp"), [({"from_start": True}, 10 + 2), ({"date": "2026-03-28"}, 10 + 1), ({"date": "2026-03-29"}, 10)]
)
def test_a_change_from_the_start_or_a_date(club, when, exp):
    """Line Alpha won on the 14th and the 28th of March."""
    preview = club.set_rules({"exp.victory": 2}, dry_run=True, **when)
    assert club.unit("Line Alpha").exp == 10
    assert club.set_rules({"exp.victory": 2}, confirm=True, **when).changes == preview.changes
    assert club.unit("Line Alpha").exp == exp


def test_a_change_from_the_start_overrides_earlier_ones_and_each_can_be_undone_alone():
    campaign = campaign_of(hero())
    first = campaign.set_rules({"exp.participation": 5, "exp.wound": 2}).ref
    fight(campaign, "Hero", wounds=1)
    second = campaign.set_rules({"exp.participation": 3}, from_start=True).ref
    assert campaign.unit("Hero").exp == 3 + 2
    campaign.undo(first)
    assert campaign.unit("Hero").exp == 3 + 1
    campaign.redo(first)
    campaign.undo(second)
    assert campaign.unit("Hero").exp == 5 + 2


def test_a_change_from_now_takes_nothing_away_and_reprices_nothing(club):
    before = club.state().units
    club.set_rules({"cost.death": 50, "buy.stat.MW.exp": 9, "buy.stat.MW.cap": 10, "troop.rank.Experienced.exp": 20})
    assert (club.state().units, club.state().conflicts) == (before, ())
    club.battle({"date": "today", "unit": [{"name": "Grim", "killed": True}, "Line Alpha"]})
    assert club.unit("Grim").cost == 63  # 33 at +20% +20% +50%
    assert club.unit("Line Alpha").stats["CC"] >= 12


def test_new_thresholds_apply_from_a_unit_s_next_battle():
    campaign = campaign_of(squad())
    earn(campaign, "Squad", 3)
    campaign.set_rules({"troop.rank.Experienced.exp": 2}, date="2026-01-02")
    assert campaign.unit("Squad").rank == "Standard"
    earn(campaign, "Squad", 1)
    assert campaign.unit("Squad").rank == "Experienced"


def test_exported_rules_can_be_edited_and_adopted(club):
    text = reports.to_toml(club.state().rules)
    assert not club.adopt_rules(write("same.toml", text)).recorded
    receipt = club.adopt_rules(write("ours.toml", text.replace("death = 20", "death = 10")), from_start=True)
    assert (club.entry(receipt.ref).events[0].changes, club.unit("Grim").cost) == ({"cost": {"death": 10}}, 40)
    assert club.unit("Grim", as_known=REF["fate"]).cost == 47


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[exp]\nvictry = 2", 'Did you mean "victory"'),
        ("[exp]\nvictory = -2", "exp.victory"),
        ("[buy.stat]\nLuck = { exp = 1 }", "buy.stat.Luck"),
        ("[troop.rank]\nStandard = { exp = 1 }", "troop.rank"),
        ("[troop.rank]\nVeterans = { exp = 6 }", "troop.rank.Veterans.exp"),
    ],
)
def test_a_wrong_rules_file_is_refused_with_its_key(club, text, named):
    assert "ours.toml" in str(refused(club, named, club.adopt_rules, write("ours.toml", text)))


def test_a_rule_set_for_another_game():
    campaign = warledger.create(rules=SAMPLES / "tin-soldiers.toml")
    stats = {"Aim": 4, "Nerve": 2, "Hits": 1}
    line = {"name": "Line", "model": [{"name": "Private", "count": 6, "cost": 5, "stats": stats}]}
    campaign.enlist({"name": "Redcoats", "unit": [line, {"name": "Drummer", "cost": 9, "stats": stats}]})
    for day in (1, 8):
        units = [{"name": "Line", "wounds": 4, "lost": 5}, {"name": "Drummer", "killed": day == 1}]
        campaign.battle({"date": f"2026-01-0{day}", "guests": ["Bears"], "winners": ["Redcoats"], "unit": units})
    campaign.choose("Line", "Hits")
    campaign.spend("Drummer", "Aim")
    troop, drummer = campaign.state().units
    assert (troop.exp, troop.rank, troop.status, troop.stats) == (
        10,
        "Guards",
        "active",
        {"Aim": 4, "Nerve": 3, "Hits": 2},
    )
    assert (drummer.exp, drummer.cost, drummer.stats["Aim"]) == (5, 14, 5)
    assert warledger.standings(campaign.state()).armies[0].points == 4


def test_a_change_whose_day_has_not_come_is_not_yet_in_force():
    campaign, day = campaign_of(hero(), faction="Cybertronic"), dt.date.today() + dt.timedelta(days=9)
    campaign.set_rules({"club.handicap.Cybertronic": 50}, date=day)
    assert [campaign.muster("Reds", points=1000, at=at).budget for at in (None, day)] == [800, 500]


@pytest.mark.parametrize(
    ("exp", "change", "rank", "cc", "choices"),
    [
        (6, {"Experienced": "none"}, "Experienced", 13, 0),
        (10, {"Experienced": "none"}, "Veterans", 13, 2),
        (17, {"Experienced": {"exp": 18}}, "Champions", 14, 2),
        (6, {"Experienced": "none", "Blooded": {"exp": 7, "bonus": {"CC": 1}}}, "Blooded", 13, 0),
        (6, {"Blooded": {"exp": 3, "bonus": {"CC": 1}}}, "Experienced", 13, 0),
    ],
    ids=["removed", "removed, then the next", "moved above its own", "renamed", "added below"],
)
def test_a_changed_ladder_takes_no_rank_away_and_gives_none_twice(exp, change, rank, cc, choices):
    campaign = campaign_of(squad(exp=exp))
    campaign.set_rules({"troop.rank": change})
    fight(campaign, "Squad")
    unit = campaign.unit("Squad")
    assert (unit.rank, unit.stats["CC"], len(unit.choices)) == (rank, cc, choices)


def test_a_troop_that_is_due_a_rank_still_is_after_an_export():
    campaign = campaign_of(squad(exp=10))
    campaign.set_rules({"troop.rank.Veterans.exp": 9})
    other = campaign_of(settings={"troop.rank.Veterans.exp": 9})
    other.enlist(campaign.army_sheet("Reds"))
    assert other.unit("Squad").rank == "Experienced"
    fight(other, "Squad")
    assert (other.unit("Squad").rank, len(other.unit("Squad").choices)) == ("Veterans", 2)


def test_a_table_of_the_rules_can_be_removed_and_put_back_from_the_start():
    campaign = campaign_of(hero())
    original = campaign.state().rules
    campaign.set_rules({"buy.stat.CC": "none"})
    campaign.set_rules({"buy.stat.CC.exp": 3, "buy.stat.CC.cap": original.buy.stat["CC"].cap}, from_start=True)
    assert campaign.state().rules == original
