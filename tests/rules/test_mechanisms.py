"""Counters, traits, tables and advances, with figures from their specification and from Rust Town's rules."""

import pytest

import warledger
from games import after_the_sump, conflicts, due, out_of_action, play, rust_town, scrap, trail
from kit import campaign_of, fight, hero, refused, squad
from warledger import views

STATS = {"Move": 4, "Aim": 3, "Grit": 3, "Hits": 1}


def recruit(campaign, name="Tick", cost=10, **more):
    return campaign.enlist({"name": "Rats", "unit": [{"name": name, "cost": cost, "stats": STATS, **more}]})


def table(*rows, **more):
    """A D6 table on which each number up to the last of these rows has its own."""
    numbered = [{"roll": number, **row} for number, row in enumerate(rows, 1)]
    return {"dice": "D6", "rows": [*numbered, {"roll": f"{len(rows) + 1}+"}], **more}


def test_a_counter_that_pays_is_charged_for_enlisting_hiring_and_equipment():
    campaign = rust_town()
    campaign.hire("Scrappers", 2)
    campaign.equip("Scrappers", weapons=["Pipe=3"])
    campaign.equip("Rats", equipment=["Rope=2"])
    assert [change for change, _ in trail(campaign, "Rats", "scrap")] == [300, -60, -80, -40, -18, -2]
    refused(campaign, "it takes 101 scrap, and Rats has 100", recruit, campaign, cost=101)
    refused(campaign, "counter.scrap", campaign.hire, "Scrappers", 5)
    refused(campaign, "counter.scrap", campaign.pay, "Rats", "scrap", 101)
    campaign.pay("Rats", "scrap", 100)
    assert scrap(campaign, "Rats") == 0


def test_equipment_is_paid_back_only_before_a_first_battle():
    campaign = rust_town()
    campaign.equip("Nix", weapons=["Pipe=3", "Gun=10"])
    campaign.equip("Nix", remove=["Pipe"])
    play(campaign, "Nix")
    receipt = campaign.equip("Nix", remove=["Gun"])
    assert (scrap(campaign, "Rats"), campaign.unit("Nix").cost) == (150, 60)
    assert "Nothing is paid back" in receipt.warnings[0]


def test_a_counter_earns_by_participation_victory_and_wounds_and_loses_what_passes_its_most():
    campaign = rust_town(
        counter={"fame": {"participation": 1, "victory": 2, "most": 4}, "kills": {"of": "unit", "wound": 1}}
    )
    for _ in range(2):
        play(campaign, {"name": "Nix", "wounds": 2}, "Scrappers", winner="Rats")
    assert trail(campaign, "Rats", "fame") == [(0, 0), (1, 1), (2, 3), (1, 4), (0, 4)]
    assert "+2 lost" in campaign.why("Rats", "fame")[-1].text
    assert campaign.army("Crows").counters["fame"] == 2
    assert [campaign.unit(name).counters for name in ("Nix", "Scrappers")] == [{"kills": 4}, {"kills": 0}]


def test_a_counter_may_go_down_to_its_least_and_an_effect_stops_there():
    campaign = rust_town(counter={"favour": {"least": -5}}, table={"luck": table({"gains": {"favour": "-D6"}})})
    campaign.pay("Rats", "favour", 3)
    refused(campaign, "counter.favour", campaign.pay, "Rats", "favour", 3)
    campaign.roll("Nix", "luck", 1, 4)
    assert (trail(campaign, "Rats", "favour"), conflicts(campaign)) == ([(0, 0), (-3, -3), (-2, -5)], [])


@pytest.mark.parametrize(
    ("names", "also", "exp"),
    [("Nix", ["Vex"], [2, 0, 2, 0]), ("Nix, Pickers", [], [2, 0, 0, 2]), ("Rats", ["Vex"], [2, 2, 2, 0])],
)
def test_one_gain_or_ruling_goes_to_many_units_and_one_undo_takes_it_back(names, also, exp):
    campaign = rust_town()
    for give in (campaign.gain, campaign.ruling):
        give(names, "exp", 2, "Painted", also=also)
        assert [unit.exp for unit in campaign.state().units] == exp
        campaign.undo()
        assert [unit.exp for unit in campaign.state().units] == [0] * 4
    refused(campaign, "Nix twice", campaign.gain, "Rats", "exp", 1, also=["Nix"])


def test_an_army_with_a_battle_stands_for_the_units_that_were_in_it():
    campaign = rust_town()
    play(campaign, "Nix")
    campaign.gain("Rats", "exp", 1, battle="Battle 1")
    assert (campaign.unit("Nix").exp, campaign.unit("Scrappers").exp) == (2, 0)


def test_a_ruling_on_a_counter_is_a_gain_or_a_payment():
    campaign = rust_town()
    assert [campaign.ruling("Rats", "Scrap", change, "Agreed").kind for change in (7, -2)] == ["gain", "payment"]
    assert scrap(campaign, "Rats") == 165


@pytest.mark.parametrize(
    "gains",
    [
        {"gains": {"Rats": {"scrap": 30}, "Nix": {"exp": 2}}},
        {"gain": [{"army": "Rats", "Scrap": "30"}, {"unit": "Nix", "XP": 2}]},
        {"unit": [{"name": "Nix", "gains": {"exp": 2, "scrap": 30}}]},
        {"gains": {"Rats": {"scrap": 30, "exp": 2}}},
    ],
)
def test_a_report_carries_gains_for_an_army_or_a_unit(gains):
    campaign = rust_town()
    ref = play(campaign, "Nix", **gains).ref
    assert (scrap(campaign, "Rats"), campaign.unit("Nix").exp, due(campaign)) == (190, 3, [("Nix", "advance")])
    assert not campaign.amend(ref, *campaign.sheets(ref)).recorded
    refused(campaign, "Vex was not in this battle", play, campaign, "Nix", gains={"Vex": {"exp": 1}})
    refused(campaign, 'no counter is called "gold"', play, campaign, "Nix", gains={"Rats": {"gold": 1}})


def test_a_trait_lasts_while_it_is_held_and_gives_back_only_what_it_gave():
    campaign = rust_town()
    for _ in range(2):
        campaign.grant("Vex", "dead eye")
    assert (trail(campaign, "Vex", "Aim"), campaign.unit("Vex").cost) == ([(4, 4), (1, 5), (0, 5)], 90)
    assert "+1 lost: Aim is at its most of 5" in campaign.why("Vex", "Aim")[-1].text
    campaign.set_rules({"trait.Dead Eye.cost": 99})
    campaign.revoke("Vex", "Dead Eye")
    assert (campaign.unit("Vex").stats["Aim"], campaign.unit("Vex").cost) == (5, 80)
    campaign.revoke("Vex", "Dead Eye")
    assert (campaign.unit("Vex").stats["Aim"], campaign.unit("Vex").cost, campaign.unit("Vex").traits) == (4, 70, ())
    refused(campaign, "no trait of Vex", campaign.revoke, "Vex", "Dead Eye")


def test_a_trait_takes_every_effect_and_what_came_with_it_goes_with_it():
    madness = {
        "gains": {"exp": 1},
        "trait": "Limp",
        "then": "rest",
        "choose": {"Tough": {"stats": {"Grit": 2}}, "Calm": {}},
    }
    campaign = rust_town(trait={"Madness": madness})
    refused(campaign, "it needs a pick of Tough or Calm", campaign.grant, "Nix", "Madness")
    campaign.grant("Nix", "Madness", dice=[5], picks=["tough"])
    nix = campaign.unit("Nix")
    assert (nix.traits, nix.stats["Move"], nix.stats["Grit"], nix.exp, nix.misses) == (("Madness", "Limp"), 3, 5, 1, 2)
    campaign.revoke("Nix", "Madness")
    nix = campaign.unit("Nix")
    assert (nix.traits, nix.stats["Move"], nix.stats["Grit"], nix.cost, nix.exp) == ((), 4, 3, 60, 1)


def test_a_trait_is_a_units_or_an_armys_and_a_units_roll_may_win_its_army_one():
    campaign = rust_town(table={"luck": table({"trait": "Mine"}, {"trait": "Limp"})})
    refused(campaign, "Mine is an army's trait", campaign.grant, "Nix", "Mine")
    refused(campaign, "Limp is a unit's trait", campaign.grant, "Rats", "Limp")
    refused(campaign, "for a unit, not an army", campaign.roll, "Rats", "luck", 2)
    campaign.roll("Nix", "luck", 1)
    campaign.roll("Rats", "luck", 1)
    play(campaign)
    assert (campaign.army("Rats").traits, scrap(campaign, "Rats")) == (("Mine", "Mine"), 180)


def test_a_trait_may_raise_a_stats_most():
    campaign = rust_town(trait={"Keen": {"most": {"Aim": 6}}})
    for trait in ("Keen", "Dead Eye", "Dead Eye", "Dead Eye"):
        campaign.grant("Vex", trait)
    assert campaign.unit("Vex").stats["Aim"] == 6


@pytest.mark.parametrize("typed", [4, "4", "4+"])
def test_a_bonus_lowers_a_stat_that_is_a_roll(typed):
    campaign = rust_town(stats={"Save": {"roll": True, "least": 3}}, trait={"Plate": {"stats": {"Save": 1}}})
    recruit(campaign, stats=STATS | {"Save": typed})
    campaign.grant("Tick", "Plate")
    campaign.grant("Tick", "Plate")
    campaign.ruling("Tick", "Save", -2, "Rust")
    assert trail(campaign, "Tick", "Save") == [(None, "4+"), (-1, "3+"), (0, "3+"), (2, "5+")]


def test_a_troops_dead_take_their_share_of_its_cost_and_a_hired_model_costs_what_each_does():
    campaign = after_the_sump()
    campaign.grant("Scrappers", "Dead Eye")
    campaign.ruling("Scrappers", "cost", 8, "A banner")
    play(campaign, {"name": "Scrappers", "lost": 1})
    campaign.roll("Scrappers", "casualty", 1, battle="Battle 2")
    assert campaign.unit("Scrappers").cost == (4 * 30 + 8) * 3 // 4
    campaign.hire("Scrappers")
    troop = campaign.unit("Scrappers")
    assert (troop.cost, troop.exp, troop.stats["Aim"], scrap(campaign, "Rats")) == (126, 4, 3, 150)
    assert trail(campaign, "Scrappers", "models") == [(4, 4), (-1, 3), (1, 4)]


def test_with_no_table_the_dead_leave_at_once_and_the_last_one_ends_the_troop():
    campaign = rust_town()
    campaign.set_rules({"table.casualty": "none"})
    play(campaign, {"name": "Pickers", "lost": 2})
    assert (campaign.unit("Pickers").status, campaign.unit("Pickers").cost, campaign.army("Crows").rating) == (
        "active",
        25,
        11,
    )
    ref = play(campaign, out_of_action("Pickers")).ref
    assert (campaign.unit("Pickers").status, campaign.unit("Pickers").cost, campaign.army("Crows").rating) == (
        "wiped out",
        0,
        5,
    )
    refused(campaign, "wiped out", campaign.hire, "Pickers")
    campaign.amend(ref, {"name": "Battle 2", "armies": ["Rats"], "unit": [out_of_action("Pickers") | {"wounds": 1}]})
    assert (campaign.unit("Pickers").status, conflicts(campaign)) == ("wiped out", [])


def test_only_a_troop_whose_losses_stay_hires():
    campaign = campaign_of(squad())
    refused(campaign, "back at full strength", campaign.hire, "Squad", model="Trooper")
    refused(campaign := rust_town(), "not a troop", campaign.hire, "Nix")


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


def test_a_unit_misses_that_many_of_its_own_armys_battles():
    campaign = after_the_sump()
    campaign.roll("Vex", "injury", 31, 6)
    campaign.battle({"date": "2026-03-10", "unit": ["Nix"], "guests": ["Visitors"]})
    assert campaign.unit("Vex").misses == 2
    assert [unit.name for unit in campaign.muster("Crows").units] == ["Pickers"]
    for left in (2, 1):
        refused(campaign, f"must miss {left}", play, campaign, "Vex")
        play(campaign, "Pickers")
    play(campaign, "Vex")
    assert trail(campaign, "Vex", "misses") == [(2, 2), (-1, 1), (-1, 0)]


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


def test_a_unit_moves_to_another_army_and_its_past_stays_where_it_was():
    campaign = after_the_sump()
    tables = warledger.standings(campaign.state()).armies
    campaign.move("Nix", "Crows")
    assert ([army.rating for army in campaign.state().armies], campaign.unit("Nix").army) == ([32, 35], "Crows")
    assert (warledger.standings(campaign.state()).armies, campaign.why("Nix", "exp")[1].opponents) == (
        tables,
        ("Crows",),
    )
    assert [step.value for step in campaign.why("Nix", "army")] == ["Rats", "Crows"]
    report = {"name": "The Sump", "winners": ["Rats"], "unit": [{"name": "Nix", "wounds": 1}, "Vex"]}
    campaign.amend(3, report)
    assert (campaign.unit("Nix").exp, conflicts(campaign)) == (3, [])
    refused(campaign, "there already", campaign.move, "Nix", "Crows")
    recruit(campaign, "Nix")
    refused(campaign, "already has a unit", campaign.move, "Crows/Nix", "Rats")


def test_an_item_moves_with_its_points_and_nothing_is_paid():
    campaign = rust_town()
    campaign.equip("Scrappers", weapons=["Pipe=3"])
    campaign.move("Scrappers", "Nix", item="pipe")
    assert (campaign.unit("Scrappers").cost, campaign.unit("Nix").cost, len(campaign.army("Rats").stash)) == (80, 63, 3)
    refused(campaign, "that takes 4", campaign.move, "Rats", "Scrappers", item="Pipe")
    campaign.move("Rats", "Pickers", item="Pipe")
    assert (campaign.unit("Pickers").cost, campaign.army("Rats").stash) == (84, ())
    assert (scrap(campaign, "Rats"), scrap(campaign, "Crows")) == (148, 155)
    assert campaign.unit("Scrappers", at=3).models[0].weapons == ("Pipe",)


def test_warzone_takes_the_mechanisms_from_a_date_and_spent_exp_counts_towards_an_advance():
    campaign = campaign_of(hero())
    fight(campaign, "Hero", wounds=3, killed=True)
    campaign.spend("Hero", "CC")
    before = campaign.state().units
    injury = table({"trait": "Limp"}, when="killed")
    rules = {
        "counter": {"credits": {"start": 50, "victory": 5, "pays": True}},
        "trait": {"Limp": {"stats": {"MV": -1}}},
    }
    rules |= {"table": {"injury": injury, "gift": table(when="advance")}, "advance": {"individual": [3, 6]}}
    campaign.adopt_rules(rules | {"rating": {"cost": 1}}, date="2026-01-02")
    assert (campaign.state().units, due(campaign), campaign.army("Reds").counters) == (before, [], {"credits": 50})
    fight(campaign, "Hero", winner="Reds", killed=True)
    assert due(campaign) == [("Hero", "injury"), ("Hero", "gift")]
    campaign.roll("Hero", "injury", 1)
    unit, army = campaign.unit("Hero"), campaign.army("Reds")
    assert (unit.stats["MV"], unit.deaths, unit.cost, army.counters, army.rating) == (2, 2, 47, {"credits": 55}, 47)


def test_40k_takes_a_save_that_is_a_roll():
    campaign = warledger.create(rules="40k")
    campaign.enlist({"name": "Wolves", "unit": [{"name": "Priest", "cost": 100, "stats": {"W": 2, "Save": "3+/5++"}}]})
    campaign.set_rules({"stats.Save.roll": True, "trait.Relic": {"stats": {"Save": 1}}})
    campaign.grant("Priest", "Relic")
    assert campaign.unit("Priest").stats["Save"] == "2+/5++"


def test_a_campaign_shows_only_what_its_rules_have():
    state = rust_town().state()
    assert views.features_in_use(state.rules) == {
        "exp",
        "counters",
        "traits",
        "tables",
        "hiring",
        "survivors",
        "rating",
    }
    assert warledger.reports.glossary(state.rules) == {"Exp": "Experience points"}
    assert "deaths" not in [row.figure for row in views.figure_rows(state, state.unit("Nix"))]
    warzone = warledger.create().state().rules
    assert views.features_in_use(warzone) == {"exp", "spending", "hsas", "ranks", "survivors", "deaths"}
    assert [key for key in warledger.reports.rule_values(warzone) if key.endswith(("most", ".roll", "rating"))] == [
        "club.battle-size.most"
    ]


@pytest.mark.parametrize(("aim", "advances", "after"), [(4, 2, 5), (7, 0, 7)])
def test_revoking_a_penalty_keeps_to_the_most_unless_the_stat_was_past_it_before(aim, advances, after):
    campaign = rust_town(trait={"Squint": {"stats": {"Aim": -1}}})
    recruit(campaign, stats=STATS | {"Aim": aim})
    campaign.grant("Tick", "Squint")
    for _ in range(advances):
        campaign.grant("Tick", "Dead Eye")
    campaign.revoke("Tick", "Squint")
    assert campaign.unit("Tick").stats["Aim"] == after


def test_starting_exp_does_not_stop_a_refund_before_the_first_battle():
    campaign = rust_town()
    recruit(campaign, exp=5)
    campaign.equip("Tick", weapons=["Gun=9"])
    assert (campaign.equip("Tick", remove=["Gun"]).warnings, scrap(campaign, "Rats")) == ((), 150)


def test_whether_a_trait_sidelines_follows_the_rules():
    campaign = rust_town()
    campaign.grant("Nix", "Limp")
    for value in (True, False):
        campaign.set_rules({"trait.Limp.sidelined": value})
        assert campaign.unit("Nix").fit != value


def test_a_pick_that_would_only_add_cost_is_refused():
    options = {stat: {"stats": {stat: 1}, "cost": 20} for stat in ("Aim", "Move")}
    campaign = rust_town(table={"luck": table({"choose": options})})
    campaign.roll("Vex", "luck", 1, picks=["Aim"])
    refused(campaign, "Pick Move", campaign.roll, "Vex", "luck", 1, picks=["Aim"])


def test_a_counter_that_is_swapped_for_one_just_like_it_is_renamed_and_any_other_goes_with_a_warning():
    campaign = rust_town(counter={"fame": {"start": 1}})
    campaign.gain("Rats", "fame", 4)
    assert not campaign.set_rules({"counter.fame": "none", "counter.renown.start": 1}).warnings
    assert campaign.army("Rats").counters["renown"] == 5
    assert "renown" in campaign.set_rules({"counter.renown": "none"}).warnings[0]


def test_a_loss_among_several_kinds_of_model_asks_which():
    campaign = rust_town()
    models = [{"name": name, "count": 2, "cost": cost, "stats": STATS} for name, cost in (("Grunt", 5), ("Heavy", 20))]
    campaign.enlist({"name": "Rats", "unit": [{"name": "Gang", "model": models}]})
    play(campaign, {"name": "Gang", "lost": {"Grunt": 1, "Heavy": 1}})
    refused(campaign, "Grunt or Heavy", campaign.roll, "Gang", "casualty", 1)
    assert "(Heavy)" in campaign.roll("Gang", "casualty", 1, model="Heavy").summary
    campaign.roll("Gang", "casualty", 6)
    assert campaign.unit("Gang").cost == 30


def test_a_battle_shows_all_the_exp_that_it_gave():
    campaign = rust_town(trait={"Boss": {"each-win": {"exp": 1}}})
    campaign.grant("Nix", "Boss")
    play(campaign, {"name": "Nix", "gains": {"exp": 2}}, winner="Rats")
    assert campaign.state().battles[0].units[0].exp == 5
