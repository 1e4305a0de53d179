"""A request holds an action, and changes nothing until someone else agrees to it."""

from pathlib import Path

import msgspec
import pytest

import warledger
import warledger_demo
from kit import campaign_of, hero, report, write
from warledger import InputError, Refusal, actions, events, reports, views
from warledger._engine.drafts import new_record
from warledger._file.lines import as_written

ARMY = reports.to_toml({"name": "Reds", "unit": [hero("Ringer", exp=40)]})


def club(**settings):
    return campaign_of(hero(exp=9), settings={"counter.gold": {"of": "army", "start": 100}, **settings})


def gold(campaign):
    return campaign.army("Reds").counters["gold"]


def with_a_request():
    campaign = club()
    return campaign, campaign.gain("Reds", "gold", 30, by="Red", ask="A ransom").ref


def reported(campaign, **facts):
    sheet = report(campaign, "Hero", "Foe", winner="Reds", name="Ford") | facts
    return sheet, campaign.battle(sheet, by="Red").ref


def test_it_changes_no_figure_until_it_is_agreed():
    campaign = club()
    before = campaign.state()
    asked = campaign.gain("Reds", "gold", 30, by="Red", ask="A ransom")
    assert (asked.kind, asked.changes, campaign.state()) == ("request", (), before)
    (task,) = campaign.todo()
    assert task.text == "Red asks an organiser for: Reds gained 30 gold. Because: A ransom"
    assert [str(change) for change in campaign.preview(actions.Agree(asked.ref)).receipt.changes] == [
        "Reds: gold 100 → 130"
    ]
    entry = campaign.entry(campaign.agree(asked.ref, by="Chair").ref)
    assert (gold(campaign), campaign.todo(), entry.kind, entry.request) == (130, (), "gain", asked.ref)
    step = campaign.why("Reds", "gold")[-1]
    assert (step.by, step.note) == ("Chair", "Asked by Red: A ransom")


@pytest.mark.parametrize(
    ("answer", "status", "in_the_audit"),
    [
        (lambda campaign, ref: campaign.agree(ref, by="Chair"), "agreed", "Agreed by Chair in #6"),
        (lambda campaign, ref: campaign.decline(ref, "No", by="Chair"), "declined", "Declined by Chair in #6: No"),
    ],
)
def test_it_is_answered_once_and_undoing_the_answer_opens_it_again(answer, status, in_the_audit):
    campaign, ref = with_a_request()
    answer(campaign, ref)
    for again in (actions.Agree(ref), actions.Decline(ref)):
        with pytest.raises(InputError, match=f"has been {status} already, in #6"):
            campaign.do(again, by="Chair")
    (finding,) = (one for one in campaign.audit("Reds") if one.kind == "request")
    assert (finding.by, finding.text.endswith(in_the_audit), campaign.audit("Blues")) == ("Red", True, ())
    campaign.undo()
    assert ([one.status for one in campaign.requests()], gold(campaign)) == (["open"], 100)


def test_undoing_it_withdraws_it():
    campaign, ref = with_a_request()
    campaign.undo(ref)
    assert (campaign.requests(), campaign.todo()) == ((), ())
    with pytest.raises(InputError, match="withdrawn"):
        campaign.agree(ref)


def test_whoever_asked_cannot_agree():
    campaign, ref = with_a_request()
    with pytest.raises(Refusal, match="someone else must agree"):
        campaign.agree(ref, by="red")


def test_it_is_judged_as_things_stand_when_it_is_agreed():
    campaign = club()
    ref = campaign.pay("Reds", "gold", 80, by="Red", ask="A fine").ref
    campaign.pay("Reds", "gold", 50)
    with pytest.raises(Refusal):
        campaign.agree(ref)
    assert (gold(campaign), campaign.requests()[0].status) == (50, "open")


def test_what_cannot_be_done_cannot_be_asked_for_but_with_a_waiver():
    campaign = club(**{"buy.stat.CC.exp": 20})
    with pytest.raises(Refusal):
        campaign.spend("Hero", "CC", by="Red", ask="Please")
    with pytest.raises(InputError, match="would change nothing"):
        campaign.set_rules({"exp.victory": campaign.state().rules.exp.victory}, ask="Please")
    with pytest.raises(InputError, match="takes no date"):
        campaign.note("Hello", ask="Please", date="2026-01-01")
    campaign.agree(campaign.spend("Hero", "CC", by="Red", ask="A prize", waive="yes").ref)
    assert campaign.unit("Hero").stats["CC"] == 13
    assert any("despite buy.stat: A prize" in one.text for one in campaign.audit("Hero"))


def test_it_holds_what_a_file_said_and_not_its_path():
    campaign = club()
    ref = campaign.enlist(write("more.toml", ARMY), by="Red", ask="A ringer").ref
    Path("more.toml").unlink()
    campaign.agree(ref)
    assert campaign.unit("Ringer").exp == 40


@pytest.mark.parametrize("stored", [actions.Enlist("more.toml"), actions.Agree(1), {"action": "steal"}])
def test_one_from_another_copy_cannot_name_a_file_or_be_nonsense(stored):
    campaign, _ = club(), write("more.toml", ARMY)
    ledger, event = campaign._ledger, events.RequestMade((msgspec.to_builtins(stored),), "A note", "Please")
    forged = [as_written(new_record(ledger.projection.order.heads, [event], "Red"))]
    ledger.projection.add(forged)
    ledger.append(forged)
    with pytest.raises(InputError, match="the request #5"):
        campaign.agree(5)


def test_the_opponent_answers_what_touches_only_their_battle():
    campaign = club()
    sheet, ref = reported(campaign)
    campaign.battle(sheet | {"winners": ["Blues"]}, amends=ref, by="Red", ask="I lost")
    campaign.undo(ref, by="Blue", ask="We never played")
    campaign.undo(ref, by="Green", ask="I was watching")
    campaign.gain("Reds", "gold", 5, battle="Ford", by="Red", ask="Loot")
    assert [one.opponents for one in campaign.requests()] == [("Blue",), ("Red",), (), ()]
    campaign.agree(ref + 1, by="Blue")
    assert campaign.state().battle("Ford").winners == ("Blues",)


def test_what_an_organiser_has_ruled_on_is_no_longer_for_the_opponent():
    campaign = club()
    _, ref = reported(campaign)
    asked = campaign.undo(ref, by="Red", ask="We never played").ref
    campaign.dispute(ref, "A draw", by="Blue")
    campaign.accept(ref, "I saw it", by="Chair")
    assert campaign.requests()[0].opponents == ()
    with pytest.raises(Refusal, match="only an organiser"):
        campaign.agree(asked, by="Blue")


def test_an_amendment_does_not_take_back_a_later_one():
    campaign = club()
    sheet, ref = reported(campaign)
    asked = campaign.battle(sheet | {"winners": []}, amends=ref, by="Red", ask="A draw").ref
    campaign.battle(sheet | {"note": "In the rain"}, amends=ref)
    with pytest.raises(InputError, match="has been amended since"):
        campaign.agree(asked, by="Blue")


def test_it_means_the_same_entry_in_another_copy_and_later():
    campaign = club()
    campaign.spend("Hero", "CC")
    other = campaign.copy()
    other.note("Elsewhere")
    asked = campaign.undo(by="Red", ask="A slip").id
    other.merge(campaign)
    other.agree(asked)
    campaign.merge(other)
    assert (campaign.unit("Hero").exp, other.unit("Hero").exp, campaign.todo()) == (9, 9, ())


def test_its_words_name_other_entries_by_what_they_say_since_refs_differ_between_copies():
    campaign = club()
    purchase = campaign.spend("Hero", "CC").ref
    note = campaign.note("At table #1", ref=purchase).ref
    campaign.undo(note, by="Red", ask="A slip")
    campaign.note("Agreed", ref=note, by="Red", ask="For the record")
    assert [request.text for request in campaign.requests()] == [
        'undoing: Note on "Hero bought +1 CC": At table #1',
        "Note on an earlier note: Agreed",
    ]


def test_merged_copies_list_their_requests_in_one_order():
    campaign = club()
    other = campaign.copy()
    campaign.gain("Reds", "gold", 30, by="Red", ask="A ransom")
    other.gain("Blues", "gold", 5, by="Blue", ask="A bet")
    campaign.merge(other)
    other.merge(campaign)
    for copy in (campaign, other):
        assert [request.reason for request in copy.requests()] == ["A ransom", "A bet"]


def test_agreed_in_two_copies_it_is_asked_about_and_counts_once():
    campaign, ref = with_a_request()
    other = campaign.copy()
    campaign.agree(ref, by="Chair")
    other.agree(ref, by="Deputy")
    with pytest.raises(warledger.Unanswered):
        campaign.merge(other)
    campaign.merge(other, confirm=True)
    assert gold(campaign) == 130


def test_a_key_makes_asking_and_agreeing_safe_to_repeat():
    campaign = club()
    refs = [campaign.gain("Reds", "gold", 30, by="Red", ask="A ransom", key="one").ref for _ in range(2)]
    refs += [campaign.agree(refs[0], key="two").ref for _ in range(2)]
    assert (refs, gold(campaign)) == ([5, 5, 6, 6], 130)


def test_a_held_report_earns_at_once_and_counts_in_the_table_when_confirmed():
    campaign = club()
    sheet = {"guests": ["Visitors"], "winners": ["Reds"], "unit": [{"name": "Hero"}]}
    ref = campaign.battle(sheet, by="Red", held=True).ref

    def points():
        return {row.name: row.points for row in warledger.standings(campaign.state()).armies}["Reds"]

    assert (points(), campaign.unit("Hero").exp > 9) == (0, True)
    assert "once an organiser confirms it" in campaign.todo()[0].text
    with pytest.raises(Refusal):
        campaign.confirm(ref, by="Red")
    campaign.confirm(ref, by="Chair")
    assert points() == campaign.state().rules.league.win


@pytest.mark.parametrize("rules", warledger.PRESETS)
def test_a_ledger_with_requests_opens_under_every_preset(rules):
    campaign = warledger_demo.build("demo.jsonl", rules=rules)
    battle = next(one for one in campaign.state().battles if not one.live)
    (sheet,) = campaign.sheets(battle.ref)
    campaign.amend(battle.ref, msgspec.structs.replace(sheet, note="In the rain"), by="Red", ask="It rained")
    again = warledger.open(campaign.path)
    assert "It rained" in views.wording(again).reword(again.entry(len(again)).summary)
    again.agree(len(again))
    assert again.state().battle(battle.id).note == "In the rain"


def test_one_that_says_a_name_is_not_agreed_after_a_renaming():
    campaign = club()
    by_name = campaign.enlist({"name": "Reds", "unit": [hero("Ringer")]}, by="Red", ask="Please").ref
    by_id = campaign.gain(campaign.army("Reds").id, "gold", 5, by="Red", ask="Please").ref
    campaign.rename("Reds", "Crimsons", kind="army")
    with pytest.raises(InputError, match="Reds has been renamed Crimsons"):
        campaign.agree(by_name)
    assert campaign.agree(by_id).summary == "Crimsons gained 5 gold"


def test_what_an_organiser_has_corrected_is_no_longer_for_the_opponent():
    campaign = club()
    sheet, ref = reported(campaign)
    campaign.battle(sheet | {"winners": []}, amends=ref, by="Chair")
    campaign.battle(sheet, amends=ref, by="Red", ask="I did win")
    assert campaign.requests()[0].opponents == ()
