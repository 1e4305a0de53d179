"""A report's tallies, its score and its stakes."""

import pytest

import warledger
from games import GUTTERBALL, after_fish_dock, baller, conflicts, gutterball, play, trail
from kit import answered, asked, figures, refused, write
from warledger import reports

CROWD = {"tally": {"crowd": {"of": "army", "most": 9}}}
MATCH_1 = "Date,Battle,Army,Unit,Goals,Tackles,Star,Killed,Stakes\n2026-04-04,Fish Dock,Eels,Moss,2,2,x,,The Cup\n"
MATCH_1 += ",,Eels,Pip,1,,,,\n,,Gulls,Tarn,1,4,-,yes,\n,,Gulls,Wick,0,1,1,,\n"


def scores(unit, goals, **more):
    return {"name": unit, "goals": goals, **more}


def result(campaign):
    return campaign.state().battles[-1].result


def table(campaign):
    return [(row.name, row.points, *row.columns.values()) for row in warledger.standings(campaign.state()).armies]


def cup(campaign):
    return [army.name for army in campaign.state().armies if "The Cup" in army.traits]


def test_a_spreadsheet_has_a_column_for_each():
    campaign = gutterball()
    campaign.grant("Gulls", "The Cup")
    assert campaign.battle(write("match.csv", MATCH_1)).warnings == ()
    assert (figures(campaign.state()), cup(campaign)) == (figures(after_fish_dock().state()), ["Eels"])


def test_a_column_that_is_nearly_a_tally_is_a_slip():
    campaign = gutterball()
    refused(
        campaign, 'Did you mean "Tackles"?', campaign.battle, write("match.csv", MATCH_1.replace("Tackles", "Tackels"))
    )


def test_a_spreadsheet_of_results_alone_has_each_army_s_on_its_row():
    campaign = gutterball(**CROWD)
    campaign.battle(write("match.csv", "Date,Battle,Army,Goals,Crowd\n2026-04-04,A,Eels,1,3\n2026-04-04,A,Gulls,2,\n"))
    assert (result(campaign), campaign.army("Eels").career["crowd"]) == ("Gulls beat Eels 2–1", 3)


def test_a_tally_may_have_a_name_that_is_another_word_for_losses():
    campaign = gutterball(tally={"casualties": {}})
    play(campaign, {"name": "Moss", "Casualties": 2})
    line = campaign.state().battles[0].units[0]
    assert (line.tallies, line.killed) == ({"casualties": 2}, False)


@pytest.mark.parametrize(
    ("lines", "facts", "cause"),
    [
        ([{"name": "Moss", "gaols": 1}], {}, 'no tally is called "gaols". Did you mean "goals"?'),
        ([scores("Moss", -1)], {}, "negative"),
        ([scores("Moss", 1, goal=2)], {}, "goals is given twice"),
        (
            [scores("Moss", 0, star=1), scores("Pip", 0, star=True)],
            {},
            "Eels has star 2 at Battle 1, and the most is 1",
        ),
        ([scores("Moss", 0, crowd=1)], {}, "crowd is an army's tally"),
        (["Moss"], {"tallies": {"Eels": {"crowd": 10}}}, "Eels has crowd 10 at Battle 1, and the most is 9"),
        (["Moss"], {"tallies": {"Eels": {"score": 1}}}, "Only a guest's is given"),
        (["Moss"], {"tallies": {"Tarn": {"goals": 1}}}, "Tarn was not in this battle"),
        ([scores("Moss", 2)], {"winners": ["Gulls"]}, "given as won by Gulls, but the score is Eels 2 and Gulls 0"),
        ([scores("Moss", 2)], {"draw": True}, "given as a draw"),
        (["Moss"], {"guests": ["Terns"]}, "Terns is a guest at Battle 1, and its score is not given"),
        (["Moss"], {"stakes": ["Youth"]}, "only an army's can be at stake"),
    ],
)
def test_a_report_that_does_not_fit_is_refused(lines, facts, cause):
    campaign = gutterball(**CROWD)
    refused(campaign, cause, play, campaign, *lines, **facts)


def test_the_score_decides_and_a_correction_moves_all_that_followed():
    campaign = gutterball()
    campaign.grant("Gulls", "The Cup")
    ref = play(campaign, scores("Moss", 3), scores("Tarn", 1), stakes=["The Cup"]).ref
    assert (table(campaign), cup(campaign)) == ([("Eels", 4, 2), ("Gulls", 0, -2)], ["Eels"])
    (report,) = campaign.sheets(ref)
    campaign.amend(ref, {"date": report.date, "stakes": ["The Cup"], "unit": [scores("Moss", 1), scores("Tarn", 1)]})
    assert (result(campaign), table(campaign), cup(campaign)) == (
        "Eels and Gulls drew 1–1",
        [("Eels", 1, 0), ("Gulls", 1, 0)],
        ["Gulls"],
    )
    assert campaign.state(as_known=ref).battles[0].result == "Eels beat Gulls 3–1"


def test_a_what_if_on_the_score_changes_the_winner():
    campaign = after_fish_dock()
    campaign.set_rules({"league.score": "units.tackles"}, from_start=True)
    assert (result(campaign), cup(campaign), conflicts(campaign)) == ("Gulls beat Eels 5–2", ["Gulls"], [])


def test_a_winner_that_the_score_disagrees_with_can_be_waived():
    campaign = gutterball()
    play(campaign, "Moss", "Tarn", winner="Gulls", options={"waive": "On penalties"})
    assert (result(campaign), table(campaign)[0], conflicts(campaign)) == ("Gulls beat Eels 0–0", ("Gulls", 3, 0), [])


@pytest.mark.parametrize("given", [{"score": 4}, {"goals": 4}])
def test_a_guest_has_only_its_score(given):
    campaign = gutterball(
        rule={"spy": {"of": "army", "gains": {"coin": "enemy.score + enemy.rating + enemy.units.goals"}}}
    )
    campaign.grant("Eels", "The Cup")
    campaign.battle(
        {"guests": ["Terns"], "unit": [scores("Moss", 1)], "tallies": {"terns": given}, "stakes": ["The Cup"]}
    )
    assert (result(campaign), table(campaign)[0], cup(campaign)) == ("Terns beat Eels 4–1", ("Eels", 0, -3), [])
    assert campaign.army("Eels").counters["coin"] == 120 + 10 + 4


def test_allies_add_their_scores_and_the_enemy_is_the_highest_of_several():
    campaign = gutterball(rule={"spy": {"of": "army", "gains": {"coin": "enemy.units.goals"}}})
    campaign.enlist({"name": "Terns", "unit": [baller("Kit")]})
    lines = scores("Moss", 2), scores("Tarn", 1), scores("Kit", 2)
    play(campaign, *lines, sides=[["Eels", "Gulls"], ["Terns"]])
    assert (result(campaign), table(campaign)) == (
        "Eels & Gulls beat Terns 3–2",
        [("Eels", 4, 1), ("Gulls", 4, 1), ("Terns", 0, -1)],
    )
    assert campaign.army("Terns").counters["coin"] == 190 + 2


def test_a_tally_may_be_the_score_itself():
    campaign = gutterball(tally={"score": {"of": "army"}}, league={"score": "score"})
    play(campaign, tallies={"Eels": {"score": 1}, "Gulls": {"score": 5}})
    assert table(campaign) == [("Gulls", 4, 4), ("Eels", 0, -4)]


def test_a_column_breaks_a_tie_and_has_its_trail():
    campaign = gutterball()
    play(campaign, scores("Moss", 1), "Tarn")
    play(campaign, "Moss", scores("Tarn", 2))
    assert table(campaign) == [("Gulls", 3, 1), ("Eels", 3, -1)]
    assert trail(campaign, "Eels", "Diff") == [(1, 1), (-2, -1)]
    assert campaign.why("Eels", "place")[-1].text == "Tie-break on Diff: -1, against Gulls 1"
    assert campaign.why("Eels", "league points")[0].text == "Beat Gulls (3 × won 1 + drew 0 + (score 1 >= 3))"


def test_a_friendly_and_a_forfeit_add_to_no_column():
    campaign = gutterball(league={"forfeit": -1})
    play(campaign, scores("Moss", 5), "Tarn", friendly=True)
    play(campaign, winner="Gulls", forfeit=True)
    assert (table(campaign), campaign.unit("Moss").exp) == ([("Gulls", 3, 0), ("Eels", -1, 0)], 15)


def test_a_career_s_tally_has_a_trail():
    campaign = after_fish_dock()
    campaign.battle(GUTTERBALL / "match-2.toml")
    assert (trail(campaign, "Moss", "goals"), trail(campaign, "Eels", "goals")) == (
        [(0, 0), (2, 2), (1, 3)],
        [(3, 3), (1, 4)],
    )


def test_a_stake_that_nobody_holds_is_won_and_one_held_elsewhere_is_refused():
    campaign = gutterball()
    play(campaign, scores("Moss", 1), stakes=["the cup"])
    assert cup(campaign) == ["Eels"]
    campaign.enlist({"name": "Terns", "unit": [baller("Kit")]})
    refused(campaign, "Eels has it, and did not play", play, campaign, "Kit", "Tarn", armies=[], stakes=["The Cup"])
    refused(campaign, "Eels has The Cup, of which there is only one", campaign.grant, "Terns", "The Cup")
    refused(campaign, "there is only one", campaign.enlist, {"name": "Auks", "traits": ["The Cup"]})


def test_allies_that_win_cannot_share_a_stake():
    campaign = gutterball()
    campaign.enlist({"name": "Terns", "unit": [baller("Kit")]})
    facts = {"sides": [["Eels", "Gulls"], ["Terns"]], "stakes": ["The Cup"]}
    refused(campaign, "Eels and Gulls won together", play, campaign, scores("Moss", 1), **facts)


def test_a_live_battle_comes_to_the_same_as_its_report():
    live = gutterball()
    live.grant("Gulls", "The Cup")
    live.open_battle(
        {"name": "Fish Dock", "date": "2026-04-04", "stakes": ["The Cup"], "unit": ["Moss", "Pip", "Tarn", "Wick"]}
    )
    for unit, tally, count in [("Moss", "goals", 1), ("Pip", "goals", 1), ("Moss", "goals", 1), ("Moss", "tackles", 2)]:
        live.tally(unit, tally, count)
    for unit, tally, count in [
        ("Moss", "star", 1),
        ("Tarn", "goals", 1),
        ("Tarn", "tackles", 4),
        ("Wick", "tackles", 1),
    ]:
        live.tally(unit, tally, count)
    live.undo(live.tally("Pip", "goals").ref)
    live.tally("Wick", "star")
    refused(live, "the most is 1", live.tally, "Tarn", "star")
    live.lose("Tarn")
    refused(live, "but the score is", live.close_battle, winners=["Gulls"])
    assert live.close_battle().summary == "Fish Dock ended: Eels beat Gulls 3–1"
    assert (figures(live.state()), cup(live)) == (figures(after_fish_dock().state()), ["Eels"])


def test_each_player_can_report_their_own_half():
    campaign = gutterball()
    ref = play(campaign, scores("Moss", 1)).ref
    campaign.amend(ref, {"unit": [scores("Tarn", 2)]}, add=True)
    assert result(campaign) == "Gulls beat Eels 2–1"


def test_two_copies_halves_are_joined_by_a_merge():
    ours = gutterball("ours.jsonl")
    theirs = ours.copy("theirs.jsonl")
    play(ours, scores("Moss", 1))
    play(theirs, scores("Tarn", 2), stakes=["The Cup"])
    (question,) = asked(ours.merge, theirs.path)
    assert ("Tarn", ("", "goals 2")) in [
        (row.label, tuple(value.strip("–") for value in row.values)) for row in question.details
    ]
    answered(ours.merge, theirs.path, saying="same")
    assert (result(ours), cup(ours), len(ours.state().battles)) == ("Gulls beat Eels 2–1", ["Gulls"], 1)


@pytest.mark.parametrize("format", ["toml", "csv"])
def test_the_starter_report_has_the_tallies_and_can_be_recorded(format):
    campaign = gutterball(**CROWD)
    text = reports.starter(campaign.state(), "battle", format=format)
    assert ("tackles" in text, "crowd" in text, "wounds" in text.lower()) == (True, True, False)
    campaign.battle(write(f"report.{format}", text))
    assert result(campaign) == "Eels and Gulls drew 0–0"


def test_a_report_is_the_same_again_once_exported():
    campaign = after_fish_dock()
    (report,) = campaign.sheets(4)
    assert campaign.amend(4, write("again.toml", reports.to_toml(report)), dry_run=True).changes == ()
