"""Actions as values: sent as JSON, retried with a key, batched, and recovered from the entries that they made."""

import contextlib
import datetime as dt
import enum
import subprocess
import sys
import time
import typing

import msgspec
import pytest
from msgspec.structs import replace

import warledger
from kit import STATS, campaign_of, figures, hero, refused, report, squad, write
from warledger import actions, table

CATALOGUE = {"weapon": [{"name": "Rifle", "cost": 4}], "equipment": [{"name": "Scope", "cost": 3}]}
ARMY = "Unit,Cost," + ",".join(STATS) + "\nZoë,30," + ",".join(map(str, STATS.values())) + "\n"
ONE_SHOT = table.sketch("Trooper 4+", "1 Rifle")

MECHANISMS = {
    "counter.gold.start": 100,
    "trait": {"Limp": {"stats": {"MV": -1}}, "Skill": {"named": True}},
    "table.luck": {"dice": "D3", "rows": [{"roll": 1}, {"roll": "2-3", "promotes": True}]},
    "troop.losses": "stay",
}


def a_whole_season():
    """One of each action that is no correction, each with a change to it that an amendment could make."""
    reds = {"name": "Reds", "player": "Red", "unit": [hero(exp=9), squad(exp=11), squad("Last Few", weapons=[])]}
    blues = {"name": "Blues", "unit": [hero("Foe", stats={"W": 3}), hero("Old"), hero("Fresh")]}
    reds["unit"][0]["weapons"] = ["Knife"]
    reds["unit"][1]["model"][0]["weapons"] = ["Cannon", "Launcher"]
    first = {"name": "Ford", "date": "2026-01-05", "unit": [{"name": "Last Few", "lost": {"Trooper": 4}}, "Old"]}
    live = {"name": "Mill", "date": "2026-01-12", "unit": ["Hero", "Squad", "Foe"]}
    return [
        (actions.ImportCatalogue(CATALOGUE), {"source": {"weapon": [{"name": "Rifle", "cost": 5}]}}),
        (actions.SetRules({"exp.victory": 2, "tally.flags": {}}), {"settings": {"exp.victory": 3, "tally.flags": {}}}),
        (actions.Enlist(reds), {"player": "Rosa"}),
        (actions.Enlist(blues), {"faction": "Bauhaus"}),
        (actions.Equip("Foe", weapons=["Rifle"], equipment=["Scope"]), {"shield": 2}),
        (actions.Spend("Hero", "CC"), {"what": "LD"}),
        (actions.Spend("Hero", "Charm", points=2, kind="equipment"), {"points": 1}),
        (actions.Choose("Squad", ["A"]), {"picks": ["ST"]}),
        (actions.Ruling("Hero", "exp", 2, "Painted"), {"change": 3}),
        (actions.Battle(first), {"source": first | {"winners": ["Blues"]}}),
        (actions.Promote("Last Few", "Lucky", ["Rifle"]), {"weapons": []}),
        (actions.HandOver("Blues", "Bo"), {"player": "Bea"}),
        (actions.Retire("Old"), {"unit": "Lucky"}),
        (actions.Note("Well played", unit="Hero", battle="Ford"), {"text": "Badly played"}),
        (actions.OpenBattle(live), {"source": live | {"points": 500}}),
        (actions.Wound("Hero", "Foe"), {"count": 2}),
        (actions.Lose("Squad", "Trooper"), {"count": 2}),
        (actions.Tally("Hero", "flags"), {"count": 2}),
        (actions.PickUp("Squad", "Cannon"), {"weapon": "Launcher"}),
        (actions.CloseBattle("Mill", ["Reds"]), {"winners": ["Blues"]}),
        (actions.SetRules(MECHANISMS), {"settings": MECHANISMS | {"counter.gold.start": 90}}),
        (actions.Gain("Reds", "gold", 30, "Loot", "Mill"), {"amount": 40}),
        (actions.Gain("Hero", "exp", 1, also=["Foe"]), {"also": ["Squad"]}),
        (actions.Pay("Reds", "gold", 5), {"reason": "A toll"}),
        (actions.Grant("Hero", "Limp"), {"holder": "Foe"}),
        (actions.Grant("Hero", "Skill", picks=["Dodge"]), {"picks": ["Leap"]}),
        (actions.Revoke("Hero", "Limp"), {"trait": "Skill: Dodge"}),
        (actions.Roll("Squad", "luck", [2]), {"dice": [1]}),
        (actions.Promote("Squad", "Risen", model="Trooper"), {"name": "Arisen"}),
        (actions.Hire("Squad", 1, "Trooper"), {"count": 2}),
        (actions.Equip("Reds", weapons=["Rifle"]), {"weapons": ["Axe=2"]}),
        (
            actions.SetRules({"counter.purse": {"pays": True}}),
            {"settings": {"counter.purse": {"pays": True, "start": 1}}},
        ),
        (actions.Equip("Blues", weapons=["Club=0"]), {"weapons": ["Club=0", "Net=0"]}),
        (actions.Sell("Blues", "Club", 2), {"price": 3}),
        (actions.Move("Risen", "Blues"), {"holder": "Hero"}),
        (actions.Move("Reds", "Blues", "Rifle"), {"to": "Fresh"}),
        (actions.BeginSeason("Spring"), {"name": "Summer"}),
        (actions.PairRound("swiss", [["Reds", "Blues"]]), {"system": "by-hand"}),
        (actions.Award("Reds", -2, "Late", season="Spring"), {"points": 1}),
        (actions.SaveList("Blues", "Friday", ["Foe"], 500), {"points": 400}),
        (actions.SaveList("Blues", "Spare", ["Foe"]), {"units": ["Fresh"]}),
        (actions.DropList("Blues", "Spare"), {"name": "Friday"}),
        (actions.Dispute("Ford", "It was a win"), {"reason": "It was a loss"}),
        (actions.Confirm("Ford"), {"battle": "Mill"}),
        (actions.Retire("Blues", "army"), {"unit": "Reds"}),
        (actions.Retire("Red", "player"), {"unit": "Bo"}),
        (actions.Reinstate("Red", "player"), {"name": "Blues", "kind": "army"}),
        (actions.Rename("Reds", "Red Guard", "army"), {"new_name": "Red Watch"}),
    ]


def sent(action):
    return msgspec.json.decode(msgspec.json.encode(action), type=actions.AnyAction)


@pytest.fixture
def season():
    campaign = warledger.create()
    for action, _change in a_whole_season():
        campaign.do(sent(action))
    return campaign


def test_every_action_is_itself_again_after_being_sent_as_json():
    corrections = [
        actions.Undo(4, cascade=True),
        actions.Redo("0" * 20),
        actions.Accept(3, "Fine"),
        actions.AcceptLoss("Gone"),
        actions.Agree(4),
        actions.Decline(4, "No"),
    ]
    with_files = [
        actions.Amend(4, warledger.File("half.toml", b"\xff\x00", "cp1250"), add=True),
        actions.AdoptRules("40k"),
        actions.Recruit("Hero", "Twin"),  # It is amended as the enlistment that it records.
        actions.EndSeason(),  # It has nothing to amend but its date.
        actions.Attack(ONE_SHOT, "Squad", rolls=[1]),
        actions.Battle(warledger.Report("Ford", dt.date(2026, 1, 5), units=(warledger.UnitReport("Hero", 2),))),
    ]
    every = [action for action, _change in a_whole_season()] + corrections + with_files
    assert [action for action in every if sent(action) != action] == []
    assert set(map(type, every)) == set(typing.get_args(actions.AnyAction))
    assert len({*every}) == len(every)


def test_an_action_does_not_change_with_the_dict_that_it_was_made_from():
    army = {"name": "Reds", "unit": [hero()]}
    action = actions.Enlist(army)
    army["unit"].clear()
    assert warledger.create().do(action).summary == "Reds joined, with Hero"


def test_the_way_back_from_each_entry_records_the_same_campaign_again(season):
    season.undo()  # The way back names things as they are called now.
    again = warledger.create()
    for entry in season.log()[1:-2]:
        again.do(*map(sent, season.actions(entry.id)))
    assert figures(again.state()) == figures(season.state())
    assert [entry.summary for entry in again.log()] == [entry.summary for entry in season.log()[:-2]]


@pytest.mark.parametrize("index", range(len(a_whole_season())), ids=[type(a).__name__ for a, _ in a_whole_season()])
def test_every_entry_is_amended_in_its_place_by_changing_its_action(index):
    script, amended, always_so = a_whole_season()[: index + 1], warledger.create(), warledger.create()
    for action, _change in script[:-1]:
        amended.do(action)
        always_so.do(action)
    action, change = script[-1]
    ref = amended.do(action).ref
    always_so.do(replace(action, **change))

    (said,) = amended.actions(ref)
    assert not amended.do(said, amends=ref).recorded
    receipt = amended.do(replace(said, **change), amends=ref)
    assert (receipt.kind, receipt.targets) == ("amendment", (ref,))
    assert figures(amended.state()) == figures(always_so.state())
    assert [
        amended.describe(event) for _ref, event in amended.events() if event.__struct_config__.tag != "player-joined"
    ] == [
        always_so.describe(event)
        for _ref, event in always_so.events()
        if event.__struct_config__.tag != "player-joined"
    ]


def test_an_attack_is_credited_to_another_unit_with_its_dice_as_they_fell():
    campaign = campaign_of(squad(), hero())
    campaign.adopt_rules({"shooting": msgspec.to_builtins(warledger.create(rules="40k").state().rules.shooting)})
    campaign.open_battle({"unit": ["Squad", "Hero", "Foe"]})
    ref = campaign.attack(ONE_SHOT, "Squad", attacker="Hero", rolls=[1]).ref
    (said,) = campaign.actions(ref)
    campaign.do(replace(said, attacker="Foe"), amends=ref)
    assert {line.unit.name: line.wounds for line in campaign.state().battles[0].units} == {
        "Squad": 0,
        "Hero": 0,
        "Foe": 1,
    }
    refused(campaign, "give the attack again", campaign.do, replace(said, rolls=[6]), amends=ref)


def test_neither_the_first_entry_nor_a_correction_has_a_way_back(season):
    refused(season, "starts the campaign", season.actions, 1)
    refused(season, "undone but not amended", season.actions, season.undo().ref)


def test_a_retry_gets_the_first_entry_and_records_nothing(club):
    buy = actions.Spend("Grim", "LD")
    preview = club.do(buy, dry_run=True)
    first = club.do(buy, expect=preview, key="chat-1041")
    for again in (
        club.do(buy, key="chat-1041", expect=preview),
        warledger.open(club.path).spend("Grim", "LD", key="chat-1041"),
    ):
        assert (again.ref, again.id, again.recorded, again.summary) == (15, first.id, False, "Grim bought +1 LD")
    assert (len(club), club.entry(first.id).key) == (15, "chat-1041")


def test_a_key_stays_used_after_an_undo_and_is_refused_for_another_action(club):
    club.spend("Grim", "LD", key="one")
    club.undo(key="two")
    assert club.spend("Grim", "LD", key="one").warnings == ("#15 has since been undone.",)
    assert (club.spend("Grim", "LD", key="one").recorded, club.undo(key="two").recorded, len(club)) == (
        False,
        False,
        16,
    )
    refused(club, "was used for another action, #15", club.spend, "Grim", "CC", key="one")
    refused(club, "was used for another action", club.spend, "Grim", "LD", key="one", date="2026-05-01")
    refused(club, "a key is from 1 to 200", club.note, "Hello", key=" one")


def test_a_key_is_not_used_by_a_preview_or_a_refusal(club):
    club.spend("Grim", "LD", key="one", dry_run=True)
    refused(club, "buy.stat", club.spend, "Grim", "W", key="one")
    assert club.note("Hello", key="one").recorded


def test_a_file_is_the_same_request_under_another_name_but_not_with_other_contents():
    campaign = warledger.create()
    campaign.enlist(write("upload-1.csv", ARMY), army="Reds", key="upload")
    assert not campaign.enlist(warledger.File("upload-2.csv", ARMY.encode()), army="Reds", key="upload").recorded
    edited = write("upload-1.csv", ARMY.replace("30", "31"))
    refused(campaign, "another action", campaign.enlist, edited, army="Reds", key="upload")


WORKER = """
import sys, warledger
campaign = warledger.open(sys.argv[1], lock_timeout=120)
print(sum(campaign.note(f"Message {number}", key=f"chat-{number}").recorded for number in range(40)))
"""


def test_two_workers_given_the_same_forty_messages_record_forty(club):
    workers = [subprocess.Popen([sys.executable, "-c", WORKER, club.path], stdout=subprocess.PIPE) for _ in range(2)]
    assert sum(int(worker.communicate()[0]) for worker in workers) == 40
    assert len(club) == 14 + 40


def test_a_batch_is_one_entry_in_which_each_action_sees_the_one_before():
    campaign = campaign_of(hero())
    before = campaign.state()
    receipt = campaign.do(actions.Ruling("Hero", "exp", 3, "Painted"), actions.Spend("Hero", "CC"))
    assert (receipt.ref, receipt.kind, list(map(str, receipt.changes))) == (4, "batch", ["Hero: CC 12 → 13"])
    assert [part.kind for part in campaign.entry(4).parts] == ["ruling", "purchase"]
    assert campaign.refs(kind="purchase") == campaign.refs(kind="batch") == (4,)
    assert [(step.ref, step.change) for step in campaign.why("Hero", "exp")[-2:]] == [(4, 3), (4, -3)]
    campaign.undo()
    assert campaign.state() == before


def test_a_batch_can_use_a_unit_that_it_enlists_and_two_previews_of_it_agree():
    campaign = campaign_of(hero())
    batch = [
        actions.Enlist({"name": "Greens", "unit": [hero("New")]}),
        actions.Battle({"date": "2026-01-01", "unit": [{"name": "New", "wounds": 2}, "Foe"]}),
        actions.Spend("New", "LD"),
    ]
    campaign.do(*batch, expect=campaign.do(*batch, dry_run=True))
    assert campaign.unit("New").stat("LD") == 15


def test_each_part_of_a_batch_has_its_own_place_in_the_order_of_play():
    campaign = campaign_of(hero())
    campaign.battle(report(campaign, "Hero", name="March", date="2026-03-01"))
    january = report(campaign, "Hero", name="January", date="2026-01-01")
    campaign.do(actions.Ruling("Hero", "exp", 5, "Painted"), actions.Battle(january))
    assert [step.battle or step.text for step in campaign.why("Hero", "exp")[1:]] == [
        "January",
        "March",
        "Ruling: Painted",
    ]


def test_if_one_action_is_refused_none_is_recorded_and_the_problem_says_which():
    campaign = campaign_of(hero())
    grant = actions.Ruling("Hero", "exp", 1, "Painted")
    refused(campaign, "action 2: no unit", campaign.do, grant, actions.Spend("Nobody", "CC"))
    too_dear = [actions.Spend("Hero", "CC"), actions.Spend("Hero", "MW")]
    refused(campaign, "action 2: Hero cannot buy CC: it costs 3 Exp and Hero has 1", campaign.do, grant, *too_dear)
    refused(campaign, "cannot be part of a batch", campaign.do, grant, actions.Undo())
    refused(campaign, "takes no date", campaign.do, grant, actions.Battle(report(campaign, "Hero")), date="2026-01-01")
    refused(campaign, "there is no entry #4", campaign.do, grant, actions.Note("On the ruling", ref=4))
    refused(campaign, "from 1 to 1,000 actions", campaign.do)
    refused(campaign, "not a list", campaign.do, [grant])
    assert campaign.do(grant, actions.Spend("Hero", "CC"), waive="On credit").recorded


def test_a_batch_that_has_only_one_thing_to_say_is_a_plain_entry(club):
    receipt = club.do(actions.SetRules({"exp.victory": 1}), actions.Note("Hello"))
    assert (receipt.kind, club.entry(receipt.ref).parts) == ("note", ())


def test_one_part_of_a_batch_is_amended_by_its_kind_or_by_giving_them_all():
    campaign = campaign_of(hero())
    ref = campaign.do(
        actions.Ruling("Hero", "exp", 9, "Painted"), actions.Spend("Hero", "CC"), actions.Spend("Hero", "MW")
    ).ref
    campaign.ruling("Hero", "exp", 7, "Half painted", amends=ref)
    refused(campaign, "not clear which", campaign.spend, "Hero", "LD", amends=ref)
    ruling, first, second = campaign.actions(ref)
    campaign.do(ruling, first, replace(second, what="CC"), amends=ref)
    assert (campaign.unit("Hero").exp, campaign.unit("Hero").stat("CC"), campaign.unit("Hero").stat("MW")) == (
        1,
        14,
        12,
    )
    refused(campaign, "cannot be amended into", campaign.do, first, ruling, second, amends=ref)


def test_an_id_goes_wherever_a_ref_does(club):
    bought = club.spend("Grim", "LD")
    assert club.entry(bought.id).ref == bought.ref
    assert club.state(bought.id) == club.state(as_known=bought.id) == club.state(bought.ref)
    assert club.changes(bought.id) == bought.changes
    assert club.note("Why?", ref=bought.id).summary == "Note on #15: Why?"
    assert club.sheets(club.entry(4).id) == club.sheets(4)
    assert club.undo(bought.id).targets == club.redo(bought.id).targets == (15,)
    assert [entry.ref for entry in club.log(since=bought.id)] == [16, 17, 18]
    refused(club, "no entry has the id", club.state, "0" * 20)


def test_changes_gives_what_each_receipt_said_whatever_came_later():
    campaign = warledger.create()
    receipts = [campaign.do(action) for action, _change in a_whole_season()]
    receipts += [campaign.undo(7), campaign.ruling("Hero", "exp", 4, "More", amends=10)]
    assert [set(campaign.changes(receipt.id)) for receipt in receipts] == [set(receipt.changes) for receipt in receipts]


def test_a_follower_misses_no_entry_even_one_that_waits_for_its_day(club):
    club.set_rules({"exp.victory": 2}, date=dt.date.today() + dt.timedelta(days=30))
    assert [entry.ref for entry in club.log(since=14)] == [15]
    assert (len(club.log(since=0)), club.log(since=15)) == (15, ())


def test_a_follower_is_told_where_a_late_report_changed_the_order_of_play():
    campaign = campaign_of(hero())
    before_the_battles = len(list(campaign.events()))
    campaign.battle(report(campaign, "Hero", date="2026-03-01"))
    had = list(campaign.events())
    campaign.note("Hello")
    assert campaign.events_since(4).kept == len(had)
    campaign.battle(report(campaign, "Hero", date="2026-01-01"))
    news = campaign.events_since(4)
    assert (news.ref, news.kept) == (6, before_the_battles)
    assert [*had[: news.kept], *news.events] == list(campaign.events())


def test_a_batch_whose_battle_another_copy_has_too_still_spends_after_it(club):
    won = actions.Battle(
        {"date": "2026-08-01", "winners": ["Ash Company"], "unit": [{"name": "Grim", "wounds": 2}, "Line Alpha"]}
    )
    theirs = club.copy()
    club.do(won)
    time.sleep(0.005)  # So that theirs is the later, and is the one that counts as a repeat.
    theirs.do(won, actions.Spend("Grim", "W"))
    club.merge(theirs, confirm=True)
    assert [conflict.kind for conflict in club.state().conflicts] == ["twin"]
    assert [step.value for step in club.why("Grim", "exp")[-2:]] == [7, 1]


def test_amending_a_wound_in_a_batch_that_closes_its_battle_counts_the_dead_again():
    campaign = campaign_of(squad())
    campaign.open_battle({"unit": ["Squad", "Foe"]})
    ref = campaign.do(actions.Wound("Foe", "Squad", model="Trooper"), actions.CloseBattle()).ref
    wound, closing = campaign.actions(ref)
    campaign.do(replace(wound, count=3), closing, amends=ref)
    assert (campaign.unit("Squad").casualties, campaign.state().conflicts) == (3, ())


def test_a_key_stands_for_the_entry_that_a_ref_named_not_for_its_number(club):
    theirs = club.copy()
    ours = club.ruling("Grim", "exp", 1, "Ours")
    theirs.ruling("Captain Voß", "exp", 1, "Theirs")
    club.undo(ours.ref, key="undo")
    theirs.merge(club)
    assert not theirs.undo(16, key="undo").recorded
    assert not theirs.undo(ours.id, key="undo").recorded
    refused(theirs, "another action", theirs.undo, 15, key="undo")


def test_an_amendment_keeps_an_item_as_it_was_stored_whatever_has_been_catalogued_since():
    campaign = campaign_of(hero(exp=9))
    bought, taken = campaign.spend("Hero", "Scope", points=3, kind="equipment"), campaign.equip("Foe", weapons="Gun=4")
    scope, gun = {"name": "Scope", "cost": 5, "tags": ["optic"]}, {"name": "Gun", "cost": 6, "tags": ["sidearm"]}
    campaign.import_catalogue({"equipment": [scope], "weapon": [gun]})
    assert not campaign.spend("hero", "Scope", points=3, amends=bought.ref).recorded
    assert not campaign.equip("foe", weapons="Gun=4", amends=taken.ref).recorded


def test_adopting_the_old_rules_in_place_of_a_change_says_to_undo_it(club):
    refused(club, "Undo it instead", club.adopt_rules, "warzone", amends=club.set_rules({"exp.victory": 5}).ref)


@pytest.mark.parametrize(
    "wrong", [None, 5, 1.5, "false", ["x"], {"x": 1}, b"x", object()], ids=lambda wrong: type(wrong).__name__
)
def test_anything_in_any_field_is_taken_or_refused_but_never_crashes(wrong):
    campaign = warledger.create()
    corrections = [actions.Undo(2), actions.Redo(2), actions.Amend(2, {}), actions.Accept(2, "Fine")]
    for action, _change in a_whole_season():
        for tried in (action, *corrections):
            for field in tried.__struct_fields__:
                with contextlib.suppress(warledger.LedgerError):
                    campaign.do(replace(tried, **{field: wrong}), dry_run=True)
        campaign.do(action)
    refused(campaign, 'should be true or false, not "false"', campaign.undo, 4, cascade="false")


def test_an_enum_and_a_generator_are_taken_for_what_they_hold():
    campaign, name = campaign_of(hero()), enum.Enum("Name", {"HERO": "Hero"}, type=str).HERO
    refit = actions.Equip(name, equipment=(item for item in ["Axe=1"]))
    campaign.do(refit, expect=campaign.do(refit, dry_run=True))
    assert campaign.unit(name).equipment == ("Axe",)


def test_a_retry_matches_whether_or_not_it_spells_out_a_default():
    campaign = campaign_of(hero())
    first = campaign.do(actions.Rename("Hero", "Chief", kind="UNIT".lower()), key="once")
    again = campaign.do(actions.Rename("Hero", "Chief"), key="once")
    assert (again.recorded, again.id) == (False, first.id)
