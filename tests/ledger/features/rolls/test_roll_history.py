"""All that a ledger does, on rolls, gains and traits: the order of play, corrections, the two pasts, copies and files."""

import tomllib

import pytest

import warledger
from clocks import clock
from games import RUST_TOWN, after_the_sump, conflicts, due, out_of_action, play, rust_town, rust_town_rules, scrap
from kit import HOSTILE, answered, asked, figures, refused, todo_by_id, write
from warledger import reports

SUMP = 3


def test_a_late_roll_counts_straight_after_its_battle():
    campaign = after_the_sump()
    hiring = campaign.hire("Scrappers").ref
    second = play(campaign, "Vex", "Scrappers").ref
    limp, death = campaign.roll("Vex", "injury", 23), campaign.roll("Scrappers", "casualty", 1)
    assert campaign.refs(order="played")[-5:] == (SUMP, limp.ref, death.ref, hiring, second)
    assert ([line.unit.cost for line in campaign.state().battles[1].units], limp.battles) == ([65, 80], ("Battle 2",))
    step = campaign.why("Vex", "Move")[-1]
    assert (step.battle, str(step.date), step.rule) == ("The Sump", "2026-03-07", "trait.Limp")
    assert campaign.unit("Vex", at=second).traits == ("Limp",)
    assert campaign.unit("Vex", as_known=second).traits == ()


@pytest.mark.parametrize("dice", [[11], [31, 1]])
def test_a_late_roll_that_would_have_kept_a_unit_out_leaves_that_battle_as_played(dice):
    campaign = after_the_sump()
    second = play(campaign, "Vex").ref
    refused(campaign, "would be in conflict", campaign.roll, "Vex", "injury", *dice)
    campaign.roll("Vex", "injury", *dice, confirm=True)
    assert (conflicts(campaign), campaign.unit("Vex").exp, campaign.unit("Vex").misses) == ([(second, "unfit")], 4, 0)


def test_undoing_a_battle_leaves_its_rolls_as_conflicts_or_takes_them_along():
    campaign = after_the_sump()
    rolls = [campaign.roll("Vex", "injury", 23).ref, campaign.roll("Nix", "advance", 4).ref]
    before = campaign.state()
    campaign.undo(SUMP, confirm=True)
    assert (conflicts(campaign), figures(campaign.state())) == (
        [(ref, "uncaused") for ref in rolls],
        figures(rust_town().state()),
    )
    campaign.redo()
    assert campaign.state() == before
    assert campaign.undo(SUMP, cascade=True).targets == (SUMP, *rolls)


def test_an_advances_roll_waits_for_its_total():
    campaign = rust_town()
    first = play(campaign, {"name": "Nix", "wounds": 2}).ref
    roll = campaign.roll("Nix", "advance", 4).ref
    second = play(campaign, "Nix", winner="Rats").ref
    campaign.amend(first, {"name": "Battle 1", "unit": ["Nix"], "armies": ["Crows"]})
    assert [campaign.unit("Nix", at=ref).stats["Grit"] for ref in (roll, second)] == [3, 4]
    assert (campaign.todo(), campaign.why("Nix", "Grit")[-1].ref) == ((), roll)
    campaign.undo(second, confirm=True)
    assert (conflicts(campaign), campaign.unit("Nix").stats["Grit"]) == ([(roll, "uncaused")], 3)


def test_an_advance_from_a_ruling_counts_from_then_though_it_is_rolled_a_battle_later():
    campaign = rust_town()
    play(campaign, "Nix")
    campaign.ruling("Nix", "exp", 2, "Painted")
    play(campaign, "Nix")
    campaign.roll("Nix", "advance", 4)
    assert [battle.units[0].unit.stats["Grit"] for battle in campaign.state().battles] == [3, 4]


def test_a_loss_that_is_amended_away_leaves_only_its_own_roll_in_conflict():
    campaign = after_the_sump()
    campaign.roll("Scrappers", "casualty", 5)
    second = campaign.roll("Scrappers", "casualty", 1).ref
    campaign.amend(SUMP, {"name": "The Sump", "unit": [{"name": "Scrappers", "lost": 1}, "Vex"]}, confirm=True)
    assert (conflicts(campaign), campaign.unit("Scrappers").strength) == ([(second, "uncaused")], 4)


def test_a_roll_is_amended_in_its_place_and_the_trail_keeps_what_it_was():
    campaign = after_the_sump()
    ref = campaign.roll("Vex", "injury", 23).ref
    play(campaign, "Vex")
    campaign.roll("Vex", "injury", 66, amends=ref, note="A slip")
    assert (campaign.unit("Vex").traits, campaign.unit("Vex", at=ref).exp) == ((), 4)
    struck = [step for step in campaign.why("Vex", "Move", all=True) if not step.counts]
    assert [(step.ref, step.corrected.note) for step in struck] == [(ref, "A slip")]


def test_a_table_changed_from_the_start_says_what_if():
    campaign = after_the_sump()
    ref = campaign.roll("Vex", "injury", 23).ref
    kinder = [{"roll": "11-66", "trait": "Dead Eye"}]
    preview = campaign.set_rules({"table.injury.rows": kinder}, from_start=True, dry_run=True)
    assert {(change.figure, change.after) for change in preview.changes if change.subject == "Vex"} == {
        ("cost", 80),
        ("traits", "Dead Eye"),
        ("Move", 5),
        ("Aim", 5),
    }
    campaign.set_rules({"table.injury.rows": kinder})
    assert campaign.unit("Vex").traits == ("Limp",)
    campaign.set_rules({"table.injury.rows": [{"roll": "11-66", "then": "rest"}]}, from_start=True, confirm=True)
    assert (conflicts(campaign), "needs a D6 on rest" in campaign.todo()[0].text) == ([(ref, "dice")], True)
    campaign.roll("Vex", "injury", 23, 4, amends=ref)
    assert (conflicts(campaign), campaign.unit("Vex").misses) == ([], 2)


def test_other_totals_from_the_start_keep_each_roll_with_its_advance():
    campaign = after_the_sump()
    campaign.roll("Nix", "advance", 4)
    campaign.set_rules({"advance.individual": [2, 4]}, from_start=True)
    assert (campaign.unit("Nix").stats["Grit"], due(campaign).count(("Nix", "advance")), conflicts(campaign)) == (
        4,
        1,
        [],
    )


def test_a_trait_with_no_effect_outlives_a_later_change_from_the_start():
    campaign = rust_town()
    campaign.set_rules({"trait.Scarred": {}})
    campaign.grant("Nix", "Scarred")
    campaign.set_rules({"trait.Limp.cost": 0}, from_start=True)
    assert (campaign.unit("Nix").traits, campaign.state().rules.trait["Limp"].cost) == (("Scarred",), 0)


def test_what_names_a_battle_stands_or_falls_with_it():
    campaign = after_the_sump()
    second = play(campaign).ref
    refs = [
        campaign.gain("Rats", "scrap", 30, battle="The Sump").ref,
        campaign.pay("Crows", "scrap", 5, battle=SUMP).ref,
        campaign.grant("Crows", "Mine", battle="The Sump").ref,
        campaign.ruling("Nix", "Grit", 1, "Brave", battle="The Sump").ref,
    ]
    assert (campaign.refs(order="played")[-5:], scrap(campaign, "Crows")) == ((*refs, second), 160)
    campaign.undo(SUMP)
    assert (scrap(campaign, "Rats"), scrap(campaign, "Crows"), campaign.unit("Nix").stats["Grit"]) == (160, 155, 3)
    assert (campaign.todo(), "fell with its battle" in campaign.entry(refs[0]).summary) == ((), True)
    assert set(refs).isdisjoint(dict(campaign.events()))
    campaign.redo()
    assert scrap(campaign, "Rats") == 210
    refused(campaign, "takes no date", campaign.gain, "Rats", "scrap", 1, battle=SUMP, date="2026-03-08")


@pytest.mark.parametrize("has_the_battle", [True, False])
def test_the_same_roll_in_two_copies_counts_once(has_the_battle):
    ours = after_the_sump() if has_the_battle else rust_town()
    theirs = ours.copy()
    for copy in (ours, theirs):
        if not has_the_battle:
            copy.battle(tomllib.loads((RUST_TOWN / "battle-1.toml").read_text()) | {"gains": {"Rats": {"scrap": 1}}})
        limp = copy.roll("Vex", "injury", 23).id
        copy.roll("Vex", "advance", 11)
        copy.roll("Scrappers", "casualty", 1)
    theirs.roll("Nix", "advance", 4)
    other_way = theirs.copy()
    ours.merge(theirs, confirm=True)
    other_way.merge(ours, confirm=True)
    assert (ours.unit("Vex").traits, ours.unit("Scrappers").strength, ours.unit("Nix").stats["Grit"]) == (
        ("Limp", "Dead Eye"),
        3,
        4,
    )
    assert ([kind for _ref, kind in conflicts(ours)], scrap(ours, "Rats")) == (
        ([], 180) if has_the_battle else (["twin"], 181)
    )
    assert (ours.state().units, todo_by_id(ours)) == (other_way.state().units, todo_by_id(other_way))
    ours.undo(limp)
    assert (ours.unit("Vex").traits, ("Vex", "injury") in due(ours)) == (("Dead Eye",), True)


@pytest.mark.parametrize(("kept", "traits"), [("23", ("Limp",)), ("44", ())])
def test_two_copies_that_disagree_on_a_roll_are_asked_which_is_right(kept, traits):
    ours = after_the_sump()
    theirs = ours.copy()
    ours.roll("Vex", "injury", 23)
    theirs.roll("Vex", "injury", 44)
    (question,) = asked(ours.merge, theirs, confirm=True)
    assert [answer.name for answer in question.answers] == ["only-first", "only-second"]
    ours.merge(theirs, answers={question.id: "only-first" if kept in question.first.summary else "only-second"})
    assert (conflicts(ours), ours.unit("Vex").traits) == ([], traits)


def test_a_live_battle_leaves_the_same_rolls_as_a_report():
    campaign = rust_town()
    campaign.open_battle({"unit": ["Nix", "Vex", "Pickers"]})
    campaign.wound("Nix", "Vex", count=2)
    campaign.lose("Pickers")
    assert due(campaign) == []
    closing = campaign.close_battle(winners=["Rats"]).ref
    assert due(campaign) == [("Nix", "advance"), ("Vex", "injury"), ("Pickers", "casualty")]
    roll = campaign.roll("Vex", "injury", 23).ref
    campaign.undo(closing, confirm=True)
    assert (conflicts(campaign), campaign.unit("Vex").traits) == ([(roll, "uncaused")], ())


def test_an_exported_army_keeps_its_figures_and_its_traits_can_still_be_revoked():
    campaign = after_the_sump(counter={"kills": {"of": "unit", "wound": 1}})
    campaign.grant("Crows", "Mine")
    campaign.equip("Crows", weapons=["Gun=9"], equipment=["Rope=1"])
    for roll in (("Vex", "injury", 23), ("Vex", "advance", 11), ("Pickers", "casualty", 1)):
        campaign.roll(*roll)
    campaign.gain("Vex", "misses", 1)
    elsewhere = warledger.create(rules=write("rules.toml", reports.to_toml(campaign.state().rules)))
    elsewhere.enlist(write("crows.toml", reports.to_toml(campaign.army_sheet("Crows"))))
    vex, crows = elsewhere.unit("Vex"), elsewhere.army("Crows")
    assert (vex.figures(), crows.figures()) == (campaign.unit("Vex").figures(), campaign.army("Crows").figures())
    assert (elsewhere.state().rules, elsewhere.unit("Pickers").cost, elsewhere.todo()) == (
        campaign.state().rules,
        50,
        (),
    )
    elsewhere.revoke("Vex", "Limp")
    assert (elsewhere.unit("Vex").stats["Move"], elsewhere.unit("Vex").cost) == (5, 80)


def test_a_spreadsheet_gives_traits_and_counters_in_columns_of_their_own():
    campaign = warledger.create(rules=rust_town_rules(counter={"kills": {"of": "unit"}}))
    header = "Army;SCRAP;Army traits;Unit;Cost;Move;Aim;Grit;Hits;Traits;Kills;Stats are"
    rows = ["Owls;40;Mine;Hoot;50;4;3;3;1;Limp, dead eye;2;printed", ";;;Screech;50;3;3;3;1;Limp;;current"]
    campaign.enlist(write("owls.csv", "\n".join([header, *rows])))
    assert campaign.army("Owls").figures() == {"scrap": 40, "rating": 10, "traits": "Mine"}
    assert [(unit.stats["Move"], unit.cost, unit.counters, unit.traits) for unit in campaign.state().units] == [
        (3, 55, {"kills": 2}, ("Limp", "Dead Eye")),
        (3, 45, {"kills": 0}, ("Limp",)),
    ]
    refused(
        campaign,
        "Owls already exists",
        campaign.enlist,
        write("more.csv", f"{header}\n{rows[0].replace('Hoot', 'Who')}"),
    )


def test_cards_lists_and_the_site_show_traits_and_counters_as_text(tmp_path):
    campaign = rust_town(trait={HOSTILE: {}})
    campaign.grant("Vex", HOSTILE)
    play(campaign, out_of_action("Vex"))
    campaign.roll("Vex", "injury", 23)
    state, site = (
        campaign.state(),
        {path.name: path.read_text("utf-8") for path in reports.site(campaign, tmp_path / "site")},
    )
    for page in (
        reports.cards(state),
        reports.army_list(state, "Crows"),
        site["army-crows.html"],
        site["unit-vex.html"],
    ):
        assert ("&lt;b&gt;[red]=1+1, Limp" in page, HOSTILE in page, "HSA" in page) == (True, False, False)
    assert "155 scrap · rating 21" in reports.army_list(state, "Crows")
    assert "Enlisted Pickers" in site["army-crows.html"]
    assert ",Traits,Misses," in reports.export(campaign, "roster")


def test_two_copies_that_each_earn_an_advance_in_a_battle_of_their_own_keep_both():
    ours = rust_town()
    theirs = ours.copy()
    for copy, day in ((ours, "2026-03-07"), (theirs, "2026-03-14")):
        play(copy, {"name": "Nix", "wounds": 2}, date=day)
        copy.roll("Nix", "advance", 4)
    answered(ours.merge, theirs, saying="both")
    assert (ours.unit("Nix").exp, ours.unit("Nix").stats["Grit"], due(ours), conflicts(ours)) == (6, 5, [], [])


def test_a_roll_that_two_copies_have_is_amended_once():
    ours = after_the_sump()
    theirs = ours.copy()
    first = min(copy.roll("Vex", "injury", 23).id for copy in (ours, theirs))
    ours.merge(theirs)
    ours.roll("Vex", "injury", 44, amends=first)
    assert (ours.unit("Vex").traits, conflicts(ours)) == ((), [])


def test_an_earlier_battles_roll_is_still_due_when_a_later_one_has_killed_its_unit():
    campaign = after_the_sump()
    play(campaign, out_of_action("Vex"))
    campaign.roll("Vex", "injury", 11, battle="Battle 2")
    assert [table for name, table in due(campaign) if name == "Vex"] == ["injury"]
    campaign.roll("Vex", "injury", 23)
    assert campaign.state().battles[1].units[0].unit.traits == ("Limp",)


def test_a_roll_by_hand_for_a_battle_has_no_effect_without_it():
    campaign = after_the_sump()
    ref = campaign.roll("Nix", "rest", 5, battle="The Sump").ref
    campaign.undo(SUMP, confirm=True)
    assert (campaign.unit("Nix").misses, conflicts(campaign)) == (0, [(ref, "uncaused")])


def test_an_advance_from_before_the_first_battle_counts_for_that_battle():
    campaign = rust_town()
    campaign.gain("Nix", "exp", 3)
    play(campaign, "Nix")
    campaign.roll("Nix", "advance", 4)
    assert campaign.state().battles[0].units[0].unit.stats["Grit"] == 4


@pytest.mark.parametrize(("totals", "advances"), [([4, 8, 12], 1), ([1, 2, 3, 9], 3)])
def test_other_totals_from_now_give_no_advance_twice_and_pass_none_over(totals, advances):
    campaign = rust_town()
    play(campaign, {"name": "Nix", "wounds": 2})
    campaign.set_rules({"advance.individual": totals})
    assert len(due(campaign)) == 1
    play(campaign, "Nix")
    assert len(due(campaign)) == advances


def test_a_roll_that_waited_earns_others_their_advances_too():
    rows = [{"roll": "2+", "trait": "Feast"}]
    feast = {"of": "army", "gains": {"exp": 4}}
    campaign = rust_town(trait={"Feast": feast}, table={"advance": {"dice": "2D6", "when": "advance", "rows": rows}})
    campaign.gain("Nix", "exp", 3)
    play(campaign)
    first = campaign.roll("Nix", "advance", 7).ref
    campaign.gain("Nix", "exp", 3, amends=3, date="2026-03-08")
    assert (("Scrappers", "advance") in due(campaign), campaign.why("Scrappers", "exp")[-1].ref) == (True, first)


@pytest.mark.parametrize("day", ["2026-03-01", "2026-04-01", "2026-05-01"])
def test_amending_a_dated_rule_change_keeps_all_that_it_still_says(club, day):
    gold = {"start": 100, "victory": 20}
    ref = club.adopt_rules({"counter": {"gold": gold}, "trait": {"Brave": {}}}, date="2026-04-01").ref
    club.adopt_rules({"counter": {"gold": gold | {"victory": 30}}, "trait": {"Brave": {}}}, date=day, amends=ref)
    rules = club.state().rules
    assert (rules.counter["gold"].start, rules.counter["gold"].victory, list(rules.trait)) == (100, 30, ["Brave"])


def test_a_changed_table_is_shown_row_by_row():
    campaign = rust_town()
    rows = [{"roll": "1-3", "misses": 1}, {"roll": "4-6", "misses": 3}]
    receipt = campaign.set_rules({"table.rest.rows": rows})
    assert (receipt.summary, [change.figure for change in receipt.changes]) == (
        "Rules changed: table.rest.rows",
        ["table.rest 4-6"],
    )


def test_an_exported_troop_keeps_what_a_model_costs_its_rolled_gains_and_its_items_points():
    drill = {"dice": "D6", "rows": [{"roll": "1+", "stats": {"Save": 1}, "cost": 5}]}
    tables = {"stats": {"Save": {"roll": True}}, "troop": {"most-gain": 1}, "table": {"drill": drill}}
    home, elsewhere = rust_town(**tables), warledger.create(rules=rust_town_rules(**tables))
    owl = {
        "name": "Owl",
        "count": 2,
        "cost": 30,
        "weapons": ["Gun=9"],
        "stats": {"Move": 4, "Aim": 3, "Grit": 3, "Hits": 1, "Save": 5},
    }
    home.enlist({"name": "Owls", "unit": [{"name": "Chicks", "model": [owl]}]})
    home.roll("Chicks", "drill", 1)
    elsewhere.enlist(home.army_sheet("Owls"))
    for campaign in (home, elsewhere):
        campaign.hire("Chicks")
        campaign.move("Chicks", "Owls", item="Gun")
        assert (campaign.unit("Chicks").cost, scrap(campaign, "Owls")) == (3 * 26, 300 - 60 - 35)
        assert "+1 lost" in campaign.roll("Chicks", "drill", 2).summary


@pytest.mark.parametrize(("answer", "income"), [("by-date", 0), ("as-recorded", 5)])
def test_a_late_report_asks_about_a_grant_that_would_pay_in_it(answer, income):
    with clock("2026-03-01 12:00+00:00"):
        campaign = rust_town(trait={"Lucky": {"each-battle": {"exp": 5}}})
    with clock("2026-03-10 12:00+00:00"):
        campaign.grant("Nix", "Lucky")
        (question,) = asked(play, campaign, "Nix")
        play(campaign, "Nix", options={"answers": {question.id: answer}})
    assert campaign.unit("Nix").exp == 1 + income
