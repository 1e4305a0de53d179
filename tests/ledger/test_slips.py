"""What people get slightly wrong is refused, or warned of, and can be put right."""

import pytest

import warledger
from kit import campaign_of, earn, fight, hero, refused, report, squad, write
from warledger import reports

SHEET = "Date;Battle;Army;Opponent;Result;Unit;{}\n14/3/2026;Ford;Reds;Blues;won;{}\n"


@pytest.mark.parametrize(("count", "killed", "warned"), [(2, False, False), (3, False, True), (3, True, False)])
def test_aimed_wounds_that_would_kill_need_the_death_too(count, killed, warned):
    campaign = campaign_of(hero())
    wound = {"by": "Hero", "target": "Foe", "count": count}
    receipt = campaign.battle(report(campaign, "Hero", {"name": "Foe", "killed": killed}, wound=[wound]))
    assert ("battle.losses" in str(receipt.warnings)) == warned


@pytest.mark.parametrize(("wounds", "guests", "warned"), [(3, [], False), (40, [], True), (40, ["Visitors"], False)])
def test_more_wounds_than_the_enemy_had_are_queried(wounds, guests, warned):
    campaign = campaign_of(hero())
    receipt = campaign.battle(report(campaign, {"name": "Hero", "wounds": wounds}, "Foe", guests=guests))
    assert ("had 3 in all" in str(receipt.warnings)) == warned


def test_killed_1_is_a_death_for_an_individual_and_unclear_for_a_troop():
    campaign = campaign_of(hero(), squad())
    refused(campaign, "Use lost if some", campaign.battle, write("a.csv", SHEET.format("Killed", "Squad;1")))
    refused(campaign, "Use lost if some", fight, campaign, "Squad", Killed=1)
    campaign.battle(write("b.csv", SHEET.format("Killed", "Hero;1")))
    assert campaign.unit("Hero").deaths == 1


@pytest.mark.parametrize(("column", "cell"), [("Killed", "yes"), ("Lost", "all"), ("Models lost", "All")])
def test_ways_to_say_that_a_troop_was_wiped_out(column, cell):
    campaign = campaign_of(squad())
    campaign.battle(write("a.csv", SHEET.format(column, f"Squad;{cell}")))
    assert campaign.unit("Squad").status == "wiped out"


def test_other_headers_for_wounds():
    campaign = campaign_of(hero())
    refused(campaign, 'mean "Wounds"', campaign.battle, write("a.csv", SHEET.format("Kills", "Hero;2")))
    refused(campaign, 'mean "wounds"', fight, campaign, "Hero", kills=2)
    campaign.battle(write("a.csv", SHEET.format("Wounds inflicted", "Hero;2")))
    assert campaign.unit("Hero").exp == 1 + 1 + 2


@pytest.mark.parametrize(("winner", "warnings"), [("", 1), ("draw", 0)])
def test_an_empty_winner_cell_is_a_draw_with_a_warning(winner, warnings):
    receipt = campaign_of().battle(write("a.csv", f"Date;Army;Opponent;Winner\n14/3/2026;Reds;Blues;{winner}\n"))
    assert ("drew" in receipt.summary, len(receipt.warnings)) == (True, warnings)


@pytest.mark.parametrize(
    ("army", "warning"),
    [
        ({"name": "Capitol Lion"}, "not Capitol Lions"),
        ({"name": "Bots", "faction": "Cybertronics"}, "not Cybertronic, so it has no handicap"),
        ({"name": "Giants", "unit": [hero(stats={"CC": 141})]}, "CC 141, far above"),
        ({"name": "Capitol Lions 2", "faction": "cybertronic"}, None),
    ],
)
def test_a_likely_slip_in_an_army_is_warned_of(army, warning):
    campaign = warledger.create()
    campaign.enlist({"name": "Capitol Lions"})
    assert [warning in text for text in campaign.enlist(army).warnings] == ([True] if warning else [])


def test_a_player_is_not_a_winner():
    campaign = campaign_of(hero())
    refused(campaign, "a winner is an army. Say Reds", fight, campaign, "Hero", winner="Red")


def test_an_army_is_spelled_as_its_column_has_it():
    campaign = warledger.create(rules="40k")
    campaign.enlist(write("dark host.csv", reports.starter(campaign.state(), "army", ["Dark Host"], format="csv")))
    assert campaign.state().armies[0].name == "Dark Host"


def test_a_unit_in_the_wrong_army_moves_by_amendment_with_its_past():
    campaign = campaign_of()
    ref = campaign.enlist({"name": "Blues", "unit": [hero()]}).ref
    earn(campaign, "Hero", 4)
    campaign.enlist({"name": "Greens"})
    assert not campaign.amend(ref, {"name": "Reds", "unit": [hero()]}).conflicts
    assert (campaign.unit("Hero").army, campaign.unit("Hero").exp) == ("Reds", 4)
    receipt = campaign.amend(ref, {"name": "Greens", "unit": [hero()]}, confirm=True)
    assert ["Greens did not play" in conflict.text for conflict in receipt.conflicts] == [True]


def test_only_a_files_dates_are_offered_the_option_to_say_which_is_first():
    campaign = campaign_of(hero())
    typed = refused(campaign, "2026-03-10 or", campaign.retire, "Hero", date="10/3/2026")
    report = write("a.toml", 'date = "10/3/2026"\narmies = ["Reds"]')
    in_a_file = refused(campaign, "2026-03-10 or", campaign.battle, report)
    assert (typed.problems[0].option, in_a_file.problems[0].option) == ("", "day_first")


@pytest.mark.parametrize("name", ["roster.xlsx", "cards.PDF"])
def test_text_is_not_saved_under_the_name_of_another_format(name, tmp_path):
    with pytest.raises(warledger.InputError, match="does not write"):
        reports.save("text", tmp_path / name)
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize(
    "sheet",
    [
        "Date,Battle,Army,Opponent,Result\n2026-03-14,Round 1,Reds,Blues,won\n2026-03-14,Round 1,C,D,draw",
        "Date,Battle,Army,Opponent,Winner\n2026-03-14,Round 1,Reds,Blues,Reds\n2026-03-14,Round 1,C,D,draw",
        "Date,Army,Opponent,Result,Unit\n2026-03-14,Reds,Blues,won,Hero\n,Blues,Reds,lost,Foe\n,C,D,draw,Third",
    ],
)
def test_games_of_one_round_stay_apart(sheet):
    campaign = campaign_of(hero())
    campaign.enlist([{"name": "C", "unit": [hero("Third")]}, {"name": "D"}])
    campaign.battle(write("round.csv", sheet))
    assert [battle.result for battle in campaign.state().battles] == ["Reds beat Blues", "C and D drew"]


def test_four_armies_with_no_opponents_are_one_battle_with_a_warning():
    campaign = campaign_of()
    campaign.enlist([{"name": "C"}, {"name": "D"}])
    rows = "".join(f"2026-03-14,Round 1,{row}\n" for row in ("Reds,won", "Blues,lost", "C,won", "D,lost"))
    assert "taken as one battle" in campaign.battle(write("round.csv", f"Date,Battle,Army,Result\n{rows}")).warnings[0]


def test_a_column_of_total_points_is_not_multiplied():
    campaign, sheet = (
        warledger.create(),
        "Unit,Count,Points (total),CC,MW,PW,LD,AC,W,ST,MV,A\nMob,4,{},1,1,-,1,1,1,1,1,1",
    )
    refused(campaign, "cannot be shared by 4", campaign.enlist, write("army.csv", sheet.format(105)))
    campaign.enlist(write("army.csv", sheet.format(104)))
    assert campaign.unit("Mob").cost == 104


def test_an_exported_roster_is_not_an_army_list():
    other, roster = warledger.create(), write("roster.csv", reports.export(campaign_of(squad()), "roster"))
    refused(other, "export it as an army", other.enlist, roster)


@pytest.mark.parametrize("given", [{"exp": 0, "abilities": ["Lucky Fate"]}, {"powers": ["Lucky Fate"]}])
def test_an_empty_opening_balance_earns_no_hsa(given):
    campaign = campaign_of()
    refused(campaign, "club.no-starting-hsa", campaign.enlist, {"name": "Reds", "unit": [hero(**given)]})
    campaign.enlist({"name": "Reds", "unit": [hero(exp=0, advances=["Lucky Fate"])]})
    assert not campaign.amend(len(campaign), campaign.sheets(len(campaign))).recorded
    assert campaign_of().enlist(campaign.army_sheet("Reds")).recorded


def test_a_unit_cannot_cost_less_than_nothing():
    campaign = campaign_of()
    refused(campaign, "less than nothing", campaign.enlist, {"name": "Reds", "unit": [hero(extra_cost=-100)]})


@pytest.mark.parametrize("name", ["", " ", "a\0b"])
def test_a_campaign_needs_a_name_that_a_file_can_have(name):
    with pytest.raises(warledger.InputError, match="cannot be the name"):
        warledger.create(name)


def test_an_army_with_the_name_of_another_player_s_is_not_added_to_theirs():
    campaign = campaign_of(hero())
    army = {"name": "Reds", "player": "Green", "unit": [hero("New")]}
    refused(campaign, "Reds is Red's army", campaign.enlist, army)
    refused(campaign, "Reds is Red's army", campaign.enlist, army, update=True)
    campaign.hand_over("Reds", "Green")
    campaign.enlist(army | {"player": "Red"})  # A file from before the handover.
    assert campaign.unit("New").army == "Reds"
