"""One fact that was recorded twice, in two copies or in one file, is asked about. Nothing is guessed."""

import datetime as dt
import json
from functools import partial

import msgspec
import pytest
from msgspec.structs import replace

import warledger
from clocks import clock
from kit import answered, asked, campaign_of, hero, in_format, joined_by_git, refused, squad, write
from leagues import club_of
from leagues import game as league_game
from warledger import actions, views

DAY, NEXT_DAY = "2026-03-01", "2026-03-02"


def game(*units, date=DAY, winner="Reds", **facts):
    return {"date": date, "armies": ["Reds", "Blues"], "winners": [winner], "unit": list(units), **facts}


@pytest.fixture
def ours():
    """Reds have Grim, with 9 Exp, and Rifles. Blues have Foe."""
    return campaign_of(hero("Grim", exp=9), squad("Rifles"), path="ours.jsonl", settings={"club.no-losses": True})


@pytest.fixture
def theirs(ours):
    return ours.copy("theirs.jsonl")


def red_points(campaign):
    return next(row.points for row in warledger.standings(campaign.state()).armies if row.name == "Reds")


def the_question(ours, theirs):
    """A merge that nobody answers asks one thing, and writes nothing."""
    before = ours.path.read_bytes()
    (question,) = asked(ours.merge, theirs)
    assert ours.path.read_bytes() == before
    return question


def keeping(question, words):
    """The answer that keeps only the entry with these words in it."""
    return {question.id: "only-first" if words in question.first.summary else "only-second"}


@pytest.mark.parametrize(("answer", "battles", "points"), [("same", 1, 3), ("both", 2, 6)])
def test_reports_that_are_dated_a_day_apart(ours, theirs, answer, battles, points):
    ours.battle(game("Grim"), by="Red")
    theirs.battle(game("Grim", date=NEXT_DAY), by="Blue")
    question = the_question(ours, theirs)
    assert {question.first.by, question.second.by} == {"Red", "Blue"}
    assert {row.label for row in question.details if row.differs} == {"Date"}
    refused(ours, question.id, ours.merge, theirs, confirm=True)
    ours.merge(theirs, answers={question.id: answer})
    assert (len(ours.state().battles), red_points(ours), ours.todo()) == (battles, points, ())


@pytest.mark.parametrize(("date", "is_asked"), [("2026-03-04", True), ("2026-03-05", False)])
def test_reports_more_than_three_days_apart_are_not_lookalikes(ours, theirs, date, is_asked):
    ours.battle(game("Grim"))
    theirs.battle(game("Grim", date=date))
    answered(ours.merge, theirs, saying="both")
    assert bool(ours.refs(kind="answer")) == is_asked


def test_a_question_says_what_each_answer_does_to_the_figures(ours, theirs):
    ours.battle(game("Grim"))
    theirs.battle(game("Grim"))
    question = the_question(ours, theirs)
    assert ([answer.name for answer in question.answers], question.identical) == (["same", "both"], True)
    outcomes = {row.label: row.values for row in question.outcomes}
    assert (outcomes["Grim: Exp"], outcomes["Reds: league points"]) == (("11", "13"), ("3", "6"))
    assert json.loads(msgspec.json.encode(question))["id"] == the_question(theirs, ours).id


def test_an_answer_reaches_every_copy_and_can_be_undone(ours, theirs):
    ours.battle(game("Grim"))
    theirs.battle(game("Grim"))
    ours.merge(theirs, answers={"identical": "same"})
    theirs.merge(ours)
    assert red_points(theirs) == 3
    theirs.undo(confirm=True)
    assert (red_points(theirs), len(theirs.questions())) == (6, 1)


def test_a_wrong_answer_is_refused(ours, theirs):
    ours.battle(game("Grim"))
    theirs.battle(game("Grim"))
    refused(ours, '"yes" is no answer', ours.merge, theirs, answers={the_question(ours, theirs).id: "yes"})
    refused(ours, "answers is a table", ours.merge, theirs, answers=["same"])
    refused(ours, "none of those answers", ours.settle, answers={"abcdef": "same"})


def test_a_forfeit_and_the_game_of_one_pairing(ours):
    ours.pair_round(date="2026-02-01")
    theirs = ours.copy()
    ours.do(views.forfeit("Reds", "Blues", date="2026-03-20"))
    theirs.battle(game("Grim", name="Ford"))
    ours.merge(theirs, answers=keeping(the_question(ours, theirs), "Ford"))
    assert [(row.name, row.points) for row in warledger.standings(ours.state()).armies] == [("Reds", 3), ("Blues", 0)]


def play_live(campaign):
    """Grim deals 3 wounds, which kill Foe."""
    campaign.open_battle({"date": DAY, "name": "Live", "unit": ["Grim", "Foe"]})
    campaign.wound("Grim", "Foe", count=3)
    campaign.close_battle(winners=["Reds"])


@pytest.mark.parametrize(
    "record",
    [
        lambda copy: copy.battle(game("Grim", "Foe")),
        lambda copy: copy.open_battle({"date": DAY, "unit": ["Grim", "Foe"]}),
    ],
    ids=["a bare report", "only opened"],
)
@pytest.mark.parametrize("live_first", [False, True])
def test_a_live_battle_keeps_its_wounds_and_its_dead(ours, theirs, record, live_first):
    for step in [lambda: play_live(ours), lambda: record(theirs)][:: 1 if live_first else -1]:
        step()
    ours.merge(theirs, answers={the_question(ours, theirs).id: "same"})
    assert (ours.unit("Grim").exp, ours.unit("Foe").deaths) == (9 + 1 + 1 + 3, 1)
    assert [battle.status for battle in ours.state().battles] == ["won"]


def test_two_unnamed_games_of_one_day_both_count_if_that_is_the_answer(ours, theirs):
    ours.battle(game("Grim"))
    theirs.battle(game("Rifles", winner="Blues"))
    refused(ours, "may be one and the same", ours.merge, theirs, confirm=True)
    answered(ours.merge, theirs, saying="both")
    assert sorted(battle.result for battle in ours.state().battles) == ["Blues beat Reds", "Reds beat Blues"]


def test_two_halves_join(ours, theirs):
    ours.battle(game({"name": "Grim", "wounds": 2}))
    theirs.battle(game({"name": "Foe", "wounds": 1, "killed": True}, points=500))
    answered(ours.merge, theirs, saying="same")
    (battle,) = ours.state().battles
    assert (ours.unit("Grim").exp, ours.unit("Foe").exp, ours.unit("Foe").deaths) == (9 + 1 + 1 + 2, 1 + 1, 1)
    assert (battle.points, red_points(ours)) == (500, 3)


def test_an_award_that_only_one_copy_ties_to_its_battle(ours):
    ref = ours.battle(game("Grim")).ref
    theirs = ours.copy()
    ours.award("Reds", 2, "Painted", battle=ref)
    theirs.award("Reds", 2, "Best paint")
    ours.merge(theirs, answers={the_question(ours, theirs).id: "same"})
    assert red_points(ours) == 3 + 2


@pytest.mark.parametrize(
    ("action", "exp"),
    [(lambda copy, _: copy.spend("Grim", "CC"), 9 - 3), (lambda copy, why: copy.ruling("Grim", "exp", 2, why), 9 + 2)],
    ids=["a purchase", "a ruling"],
)
def test_confirm_counts_identical_entries_once_and_lists_them(ours, theirs, action, exp):
    action(ours, "Painted")
    action(theirs, "Looks good")
    the_question(ours, theirs)
    ours.merge(theirs, confirm=True)
    assert (ours.unit("Grim").exp, [task.conflict.kind for task in ours.todo()]) == (exp, ["twin"])
    ours.settle(answers={"identical": "same"})
    assert (ours.unit("Grim").exp, ours.todo()) == (exp, ())


def test_a_gain_and_a_ruling_that_do_the_same(ours, theirs):
    ours.ruling("Grim", "exp", 2, "Painted")
    theirs.gain("Grim", "exp", 2)
    answered(ours.merge, theirs, saying="same")
    assert ours.unit("Grim").exp == 9 + 2


def test_a_dispute_stands_though_the_other_copy_amended_the_report(ours):
    ref = ours.battle(game("Grim"), by="Red").ref
    theirs = ours.copy()
    theirs.dispute(ref, "We drew", by="Blue")
    ours.amend(ref, game("Grim", note="Close"), by="Red")
    ours.merge(theirs)
    assert [task.kind for task in ours.todo()] == ["dispute"]


@pytest.mark.parametrize("answer", ["same", "same-as-second", "only-first", "only-second"])
def test_a_dispute_stands_though_the_other_copy_has_its_own_report(ours, theirs, answer):
    ours.battle(game("Grim"), by="Red")
    theirs.dispute(theirs.battle(game("Foe"), by="Red").ref, "We drew", by="Blue")
    answered(ours.merge, theirs, saying=answer)
    assert [battle.agreement for battle in ours.state().battles] == ["disputed"]


def test_two_lists_of_one_name(ours, theirs):
    ours.save_list("Reds", "Friday", ["Grim"])
    theirs.save_list("Reds", "Friday", ["Rifles"])
    question = the_question(ours, theirs)
    (units,) = (row for row in question.details if row.label == "Units")
    ours.merge(theirs, answers={question.id: ["only-first", "only-second"][units.values.index("Grim")]})
    assert [line.name for line in ours.muster("Reds", saved="Friday").units] == ["Grim"]


def added_to(campaign):
    campaign.amend(campaign.battle(game("Grim")).ref, game("Foe"), add=True)


@pytest.mark.parametrize(
    ("first", "again"),
    [
        (added_to, game("Grim")),
        (lambda campaign: campaign.battle(game("Grim", "Foe"), waive="Agreed"), game("Grim", "Foe")),
        (lambda campaign: campaign.battle(game("Grim", name="Ford")), game("Grim", name="The Ford")),
        (play_live, game({"name": "Grim", "wounds": 3})),
    ],
    ids=["after adding to it", "with a waiver", "under another name", "after it was played live"],
)
def test_a_second_report_in_one_file(ours, first, again):
    first(ours)
    for options in ({}, {"waive": "Agreed"}, {"confirm": True}):
        (question,) = refused(ours, "battle.duplicate", ours.battle, again, **options).questions
    assert not ours.battle(again, answers={question.id: "only-first"}).recorded
    assert "This is another battle" in [answer.text for answer in question.answers]
    for options in ({"answers": {question.id: "both"}}, {"force": True}):
        copy = ours.copy()
        copy.battle(again, **options)
        assert red_points(copy) == 6


def test_the_other_half_in_one_file_joins_the_first(ours):
    ours.battle(game("Grim"))
    assert answered(ours.battle, game({"name": "Foe", "wounds": 1}), saying="same").kind == "amendment"
    assert (red_points(ours), ours.unit("Grim").exp, ours.unit("Foe").exp) == (3, 9 + 2, 1 + 1)


def test_what_an_older_release_merged_keeps_its_figures_and_is_on_the_to_do_list(ours, theirs):
    ours.battle(game("Grim"))
    theirs.battle(game("Grim", date=NEXT_DAY))
    answered(ours.merge, theirs, saying="both")
    ours.path.write_bytes(b"".join(ours.path.read_bytes().splitlines(keepends=True)[:-1]))  # It asked nothing.
    old = in_format(2, ours)
    assert (red_points(old), old.state().conflicts, [task.kind for task in old.todo()]) == (6, (), ["lookalike"])
    old.settle(answers={old.questions()[0].id: "same"})
    assert (red_points(old), old.todo()) == (3, ())


@pytest.mark.parametrize(
    ("action", "figure", "before"),
    [
        (lambda copy, amount: copy.ruling("Grim", "exp", amount, "Painted"), lambda copy: copy.unit("Grim").exp, 9),
        (lambda copy, amount: copy.gain("Grim", "exp", amount, "painted"), lambda copy: copy.unit("Grim").exp, 9),
        (lambda copy, amount: copy.award("Reds", amount, "Painted"), red_points, 0),
    ],
    ids=["a ruling", "a gain", "an award"],
)
def test_one_reason_with_two_amounts(ours, theirs, action, figure, before):
    action(ours, 2)
    action(theirs, 3)
    refused(ours, "may be one and the same", ours.merge, theirs, confirm=True)
    ours.merge(theirs, answers=keeping(the_question(ours, theirs), "3"))
    assert figure(ours) == before + 3
    assert any("is replaced by" in entry.summary for entry in ours.log())


@pytest.mark.parametrize("which", [0, 1])
def test_undoing_either_entry_of_one_purchase_takes_the_purchase_away(ours, theirs, which):
    for copy in (ours, theirs):
        copy.spend("Grim", "CC")
    ours.merge(theirs, answers={"identical": "same"})
    ours.undo(ours.refs(kind="purchase")[which])
    assert (ours.unit("Grim").exp, ours.unit("Grim").stats["CC"]) == (9, 12)
    ours.redo()
    assert (ours.unit("Grim").exp, ours.unit("Grim").stats["CC"]) == (6, 13)


def test_correcting_one_half_of_a_joined_battle_does_not_drop_the_other(ours, theirs):
    halves = {ours.battle(game("Grim")).id: game("Grim"), theirs.battle(game("Foe")).id: game("Foe")}
    answered(ours.merge, theirs, saying="same")
    (battle,) = ours.state().battles
    refused(ours, "drop the other half", ours.amend, battle.ref, halves.pop(battle.entry) | {"note": "Close"})
    (other,) = halves
    refused(ours, f"Amend #{battle.ref}", ours.amend, other, halves[other])
    ours.amend(battle.ref, replace(ours.sheets(battle.ref)[0], note="Close"))
    ours.dispute(ours.entry(other).ref, "We drew")
    assert [(len(one.units), one.note, one.agreement) for one in ours.state().battles] == [(2, "Close", "disputed")]


def test_a_merge_s_receipt_has_no_change_for_an_award_that_both_copies_had(ours, theirs):
    for copy in (theirs, ours):
        copy.award("Reds", 2, "Painted")
    for one, other in ((ours, theirs), (theirs, ours)):
        assert one.merge(other, answers={"identical": "same"}, dry_run=True).changes == ()


def results(campaign):
    return sorted(battle.result for battle in campaign.state().battles)


def a_night(name, second_winner="Cedar"):
    """A spreadsheet of two games, neither with a name."""
    rows = ["Date,Army,Opponent,Winner", "2026-01-05,Ash,Birch,Ash", f"2026-01-05,Cedar,Dock,{second_winner}"]
    return write(name, "\n".join(rows))


def test_a_half_joins_its_own_row_of_a_spreadsheet():
    campaign = club_of()
    campaign.battle(a_night("night.csv"))
    answered(campaign.battle, league_game("Cedar", "Dock", 5, unit=["Dock Hero"]), saying="same")
    assert (results(campaign), campaign.unit("Dock Hero").exp) == (["Ash beat Birch", "Cedar beat Dock"], 1)


def test_correcting_a_spreadsheet_does_not_bring_back_a_row_that_counts_once():
    with clock("2026-01-06 12:00+00:00"):
        ours = club_of()
        theirs = ours.copy()
        theirs.battle(league_game("Ash", "Birch", 5, unit=["Birch Hero"]))
    ref = ours.battle(a_night("night.csv")).ref
    answered(ours.merge, theirs, saying="same")
    ours.amend(ref, a_night("right.csv", "Dock"))
    assert (results(ours), ours.unit("Birch Hero").exp) == (["Ash beat Birch", "Dock beat Cedar"], 1)
    changed = write("wrong.csv", a_night("right.csv", "Dock").read_text().replace("Birch,Ash", "Birch,Birch"))
    refused(ours, "Amend that one", ours.amend, ref, changed)


def at_hours(*steps):
    """Does each an hour after the last, so that it is known which entry is the first."""
    for hour, step in enumerate(steps, 1):
        with clock(dt.datetime.now(dt.UTC) + dt.timedelta(hours=hour)):
            step()


def foe_wounds(campaign):
    return campaign.unit("Foe").wounds


def test_an_amendment_can_take_away_what_the_other_report_added(ours, theirs):
    own = game("Grim", "Foe")
    at_hours(lambda: ours.battle(own), lambda: theirs.battle(game("Grim", {"name": "Foe", "wounds": 5})))
    answered(ours.merge, theirs, saying="same")
    assert foe_wounds(ours) == 5
    ours.amend(ours.state().battles[0].ref, own)
    assert foe_wounds(ours) == 0


@pytest.mark.parametrize(("answer", "wounds"), [("same", 5), ("same-as-second", 3)])
def test_halves_that_two_laptops_joined_to_one_battle_are_compared(ours, theirs, answer, wounds):
    third = ours.copy()
    at_hours(
        lambda: ours.battle(game("Grim")),
        lambda: theirs.battle(game({"name": "Foe", "wounds": 5})),
        lambda: third.battle(game({"name": "Foe", "wounds": 3})),
    )
    other = ours.copy()
    answered(ours.merge, theirs, saying="same")
    answered(other.merge, third, saying="same")
    ours.merge(other, answers={the_question(ours, other).id: answer})
    assert (foe_wounds(ours), red_points(ours), ours.todo()) == (wounds, 3, ())


def test_undoing_any_of_three_entries_of_one_ruling_takes_it_away(ours, theirs):
    third = ours.copy()
    at_hours(*(partial(copy.ruling, "Grim", "exp", 2, "Painted") for copy in (ours, theirs, third)))
    answered(theirs.merge, third, saying="same")
    answered(ours.merge, theirs, saying="same")
    for ref in ours.refs(kind="ruling"):
        copy = ours.copy()
        copy.undo(ref)
        assert copy.unit("Grim").exp == 9


def test_a_gain_still_counts_if_the_report_that_had_it_too_is_replaced(ours, theirs):
    at_hours(lambda: ours.battle(game({"name": "Grim", "gains": {"exp": 5}})), lambda: theirs.battle(game("Grim")))
    theirs.gain("Grim", "exp", 5, battle=len(theirs))
    answered(ours.merge, theirs, saying=lambda question: "only-second" if "battle" in question.text else "same")
    assert ours.unit("Grim").exp == 9 + 2 + 5


def test_a_question_within_a_batch_can_be_answered(ours):
    answered(ours.do, actions.Battle(game("Grim")), actions.Battle(game("Rifles", date=NEXT_DAY)), saying="both")
    assert red_points(ours) == 6


def test_every_answer_that_is_offered_about_a_joined_battle_can_be_given(ours, theirs):
    at_hours(lambda: ours.battle(game({"name": "Grim", "wounds": 1})), lambda: theirs.battle(game("Foe")))
    answered(ours.merge, theirs, saying="same")
    again = game({"name": "Grim", "wounds": 2})
    (question,) = asked(ours.battle, again)
    assert [answer.name for answer in question.answers] == ["same", "same-as-second", "both"]
    assert {len(row.values) for row in question.outcomes} == {3}
    for answer in question.answers:
        ours.copy().battle(again, answers={question.id: answer.name})


def test_a_repair_asks_again_as_a_merge_does_when_the_other_copy_has_amended_what_was_settled(ours, theirs):
    base = ours.path.read_bytes()
    ours.ruling("Grim", "exp", 1, "Best painted")
    ruling = theirs.ruling("Grim", "exp", 1, "Best painted").ref
    answered(ours.merge, theirs, saying="same")
    theirs.ruling("Grim", "exp", 3, "On reflection", amends=ruling)
    joined = write("git.jsonl", joined_by_git(base, ours.path.read_bytes(), theirs.path.read_bytes(), markers=True))
    assert [question.id for question in asked(warledger.repair, joined)] == [the_question(ours, theirs).id]


@pytest.mark.parametrize(("answer", "battles"), [("both", 2), ("same", 1), ("only-first", 1), ("only-second", 1)])
def test_a_report_that_was_joined_by_way_of_a_third_can_be_answered_for_again(ours, theirs, answer, battles):
    third, half = ours.copy(), game({"name": "Foe", "wounds": 3})
    at_hours(lambda: ours.battle(game("Grim")), lambda: theirs.battle(game("Rifles")), lambda: third.battle(half))
    other = theirs.copy()
    answered(ours.merge, theirs, saying="same")
    answered(other.merge, third, saying="same")
    answered(ours.merge, other, saying="same")
    third.amend(third.state().battles[0].ref, game({"name": "Foe", "wounds": 4}))
    ours.merge(third, answers={the_question(ours, third).id: answer})
    assert (len(ours.state().battles), ours.questions()) == (battles, ())
