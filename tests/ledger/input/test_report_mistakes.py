"""A report that is slightly wrong is refused or warned of."""

import pytest

import warledger
from kit import campaign_of, fight, hero, refused, report, squad, write
from warledger import reports


@pytest.mark.parametrize("winner", ["Reds", "draw"])
def test_a_sheet_whose_winner_lost_is_refused(winner):
    campaign = campaign_of(hero())
    sheet = f"Date,Battle,Army,Winner,Result\n2026-01-02,Ford,Reds,{winner},lost\n2026-01-02,Ford,Blues,,\n"
    refused(campaign, "Winner and Result columns disagree", campaign.battle, write("results.csv", sheet))


def test_an_army_called_drew_can_win():
    campaign = campaign_of(hero())
    campaign.enlist({"name": "Drew"})
    campaign.battle(write("results.csv", "Date,Army,Opponent,Winner\n2026-01-02,Reds,Drew,Drew\n"))
    assert campaign.state().battles[0].result == "Drew beat Reds"


@pytest.mark.parametrize("date", ["7 March 202", "7 March 20262026202", "77777777777777 March 2026"])
def test_a_mistyped_number_in_a_date_is_refused(date):
    campaign = campaign_of(hero())
    refused(campaign, "is not a date", campaign.battle, report(campaign, date=date))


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


def test_a_player_is_not_a_winner():
    campaign = campaign_of(hero())
    refused(campaign, "a winner is an army. Say Reds", fight, campaign, "Hero", winner="Red")


def test_an_army_is_spelled_as_its_column_has_it():
    campaign = warledger.create(rules="40k")
    campaign.enlist(write("dark host.csv", reports.starter(campaign.state(), "army", ["Dark Host"], format="csv")))
    assert campaign.state().armies[0].name == "Dark Host"


def test_only_a_files_dates_are_offered_the_option_to_say_which_is_first():
    campaign = campaign_of(hero())
    typed = refused(campaign, "2026-03-10 or", campaign.retire, "Hero", date="10/3/2026")
    report = write("a.toml", 'date = "10/3/2026"\narmies = ["Reds"]')
    in_a_file = refused(campaign, "2026-03-10 or", campaign.battle, report)
    assert (typed.problems[0].option, in_a_file.problems[0].option) == ("", "day_first")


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
