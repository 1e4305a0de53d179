"""Tables and advances, with figures from Rust Town's rules."""

import pytest

from games import after_the_sump, conflicts, due, play, rust_town
from kit import refused
from warledger import actions

STATS = {"Move": 4, "Aim": 3, "Grit": 3, "Hits": 1}


def recruit(campaign, name="Tick", cost=10, **more):
    return campaign.enlist({"name": "Rats", "unit": [{"name": name, "cost": cost, "stats": STATS, **more}]})


def table(*rows, **more):
    """A D6 table on which each number up to the last of these rows has its own."""
    numbered = [{"roll": number, **row} for number, row in enumerate(rows, 1)]
    return {"dice": "D6", "rows": [*numbered, {"roll": f"{len(rows) + 1}+"}], **more}


def test_advances_are_earned_at_each_total_once_and_never_by_starting_exp():
    campaign = rust_town()
    recruit(campaign, exp=5)
    assert due(campaign) == []
    campaign.gain("Tick", "exp", 5)
    assert (due(campaign), campaign.unit("Tick").exp) == ([("Tick", "advance")] * 2, 10)
    campaign.ruling("Tick", "exp", -6, "A slip")
    campaign.ruling("Tick", "exp", 6, "No slip")
    assert len(due(campaign)) == 2


def test_a_table_is_due_only_for_its_kinds_and_for_those_who_have_what_it_needs():
    tables = {
        "search": table(when="battle"),
        "dig": table(when="battle", needs="Mine"),
        "wear": table(when="battle", **{"for": "troop"}),
    }
    campaign = rust_town(table=tables)
    campaign.grant("Crows", "Mine")
    play(campaign, "Nix", "Scrappers")
    assert sorted(due(campaign)) == [("Crows", "dig"), ("Crows", "search"), ("Rats", "search"), ("Scrappers", "wear")]


def test_a_roll_that_is_due_holds_up_no_battle_and_its_model_is_alive_meanwhile():
    campaign = after_the_sump()
    play(campaign, "Vex", {"name": "Scrappers", "lost": 4})
    assert (campaign.unit("Vex").deaths, campaign.unit("Scrappers").strength, conflicts(campaign)) == (0, 4, [])


def test_the_dead_are_not_fielded_and_have_no_roll_due():
    campaign = after_the_sump()
    campaign.roll("Vex", "injury", 11)
    assert (campaign.unit("Vex").status, campaign.army("Crows").rating) == ("dead", 18)
    assert ("Vex", "advance") not in due(campaign)
    refused(campaign, "it is dead", play, campaign, "Vex")
    refused(campaign, "it is dead", campaign.roll, "Vex", "advance", 7)


def test_a_pick_that_would_do_nothing_is_refused_only_while_another_is_open():
    campaign = after_the_sump(stats={"Move": {"most": 6}})
    campaign.gain("Vex", "exp", 7, battle="The Sump")
    campaign.roll("Vex", "advance", 7, picks=["Aim"])
    refused(campaign, "Pick Move", campaign.roll, "Vex", "advance", 7, picks=["Aim"])
    campaign.roll("Vex", "advance", 7, picks=["Move"])
    assert "+1 lost" in campaign.roll("Vex", "advance", 7, picks=["Aim"]).summary


@pytest.mark.parametrize(
    ("roll", "picks", "cause"),
    [
        (("Vex", "injury", 17), [], "a D66 cannot give 17"),
        (("Vex", "injury", 34), [], "after 34, it needs a D6 on rest"),
        (("Vex", "injury", 34, 7), [], "a D6 cannot give 7"),
        (("Vex", "injury", 23, 2), [], "nothing calls for the 2"),
        (("Vex", "advance", 3, 4), [], "not one die"),
        (("Vex", "injury"), [], "it needs a D66 on injury"),
        (("Vex", "advance", 8), [], "it needs a pick of Aim or Move"),
        (("Vex", "advance", 8), ["Grit"], "the pick is Aim or Move, not Grit"),
        (("Vex", "advance", 11), ["Aim"], "no choice"),
        (("Nix", "injury", 23), [], "no such roll is due, only on advance"),
        (("Vex", "injry", 23), [], 'Did you mean "injury"'),
        (("Vix", "injury", 23), [], 'Did you mean "Vex"'),
    ],
)
def test_a_roll_that_does_not_fit_is_refused_with_its_cause(roll, picks, cause):
    campaign = after_the_sump()
    refused(campaign, cause, campaign.roll, *roll, picks=picks)


def test_a_roll_that_is_not_due_can_be_allowed_and_is_then_audited():
    campaign = rust_town()
    campaign.roll("Nix", "injury", 23, waive="Fell off the truck")
    assert campaign.unit("Nix").traits == ("Limp",)
    assert {finding.kind for finding in campaign.audit("Nix")} == {"by hand", "waiver"}


def test_warledger_rolls_what_it_previewed_says_that_it_did_and_gives_no_second_try():
    campaign = after_the_sump()
    preview = campaign.roll("Vex", "injury", auto=True, dry_run=True)
    ref = campaign.roll("Vex", "injury", auto=True, expect=preview).ref
    (event,) = campaign.entry(ref).events
    assert (event.auto, campaign.entry(ref).summary.startswith("Warledger rolled")) == (True, True)
    campaign.undo()
    assert campaign.entry(campaign.roll("Vex", "injury", auto=True).ref).events == (event,)


def test_amending_a_roll_to_automatic_gives_the_one_roll_that_its_cause_has():
    campaign = after_the_sump()
    automatic = campaign.preview(actions.Roll("Vex", "injury", auto=True)).receipt.summary
    ref = campaign.roll("Vex", "injury", auto=True).ref
    for _ in range(5):
        campaign.note("Time passes")
        assert not campaign.roll("Vex", "injury", auto=True, amends=ref).recorded
    assert campaign.entry(ref).summary == automatic


def test_a_typed_die_is_not_logged_as_warledgers():
    campaign = rust_town(table={"luck": table({"then": "more"}), "more": table({"name": "Nothing"})})
    entry = campaign.entry(campaign.roll("Rats", "luck", 1, auto=True).ref)
    assert (entry.summary.startswith("Rats rolled 1, "), "(the last 1 by Warledger)" in entry.summary) == (True, True)


def test_warledgers_dice_fall_as_dice_do():
    """Two dice give a 7 six times as often as a 12. A flat spread would give each about 55 times in 600."""
    campaign = rust_town(table={"luck": {"dice": "2D6", "rows": [{"roll": "2-12"}]}})
    results = [campaign.entry(campaign.roll("Rats", "luck", auto=True).ref).events[0].dice[0] for _ in range(600)]
    assert (set(results), sum(6 <= result <= 8 for result in results) > 200) == (set(range(2, 13)), True)


def test_a_note_waits_on_the_to_do_list_until_it_is_seen_to():
    campaign = rust_town(table={"luck": table({"name": "A map", "note": "Choose the next board"})})
    ref = campaign.roll("Rats", "luck", 1).ref
    assert [(task.kind, task.ref, task.text) for task in campaign.todo()] == [
        ("note", ref, "Rats, A map: Choose the next board")
    ]
    campaign.accept(ref, "The sewers")
    assert campaign.todo() == ()


def test_a_pick_that_would_only_add_cost_is_refused():
    options = {stat: {"stats": {stat: 1}, "cost": 20} for stat in ("Aim", "Move")}
    campaign = rust_town(table={"luck": table({"choose": options})})
    campaign.roll("Vex", "luck", 1, picks=["Aim"])
    refused(campaign, "Pick Move", campaign.roll, "Vex", "luck", 1, picks=["Aim"])


def test_a_loss_among_several_kinds_of_model_asks_which():
    campaign = rust_town()
    models = [{"name": name, "count": 2, "cost": cost, "stats": STATS} for name, cost in (("Grunt", 5), ("Heavy", 20))]
    campaign.enlist({"name": "Rats", "unit": [{"name": "Gang", "model": models}]})
    play(campaign, {"name": "Gang", "lost": {"Grunt": 1, "Heavy": 1}})
    refused(campaign, "Grunt or Heavy", campaign.roll, "Gang", "casualty", 1)
    assert "(Heavy)" in campaign.roll("Gang", "casualty", 1, model="Heavy").summary
    campaign.roll("Gang", "casualty", 6)
    assert campaign.unit("Gang").cost == 30
