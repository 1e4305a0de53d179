"""Rules that apply by themselves, figures, limits, and formulas in tables."""

import pytest

import warledger
from games import after_fish_dock, baller, conflicts, due, gutterball, gutterball_rules, play, rust_town, tasks, trail
from kit import refused
from warledger import actions, views


def coin(campaign, army="Eels"):
    return campaign.army(army).counters["coin"]


def of_an_army(**effect):
    return {"of": "army", **effect}


def test_every_rule_reads_the_state_as_the_battle_began_in_any_order():
    rules = {
        "a": of_an_army(gains={"fans": 2}),
        "b": of_an_army(gains={"coin": "fans"}),
        "c": {"gains": {"exp": "exp + army.fans"}},
    }
    for order in (rules, dict(reversed(rules.items()))):
        campaign = gutterball(rule=order)
        play(campaign, "Moss")
        assert (campaign.army("Eels").counters, campaign.unit("Moss").exp) == ({"coin": 122, "fans": 4}, 2)


def test_what_a_rule_takes_comes_after_income_and_stops_at_the_least():
    campaign = gutterball(
        rule={"dues": of_an_army(gains={"coin": "-65 * units.models"}), "takings": of_an_army(gains={"coin": 20})}
    )
    receipt = play(campaign, "Moss")
    assert (coin(campaign), coin(campaign, "Gulls")) == (10, 0)
    assert receipt.warnings == ("Gulls: coin (-10 lost: it is at its least of 0)",)
    assert (
        campaign.why("Gulls", "coin")[-1].text
        == "Dues (-65 × units.models 2) at Battle 1 (-10 lost: it is at its least of 0)"
    )


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("Pace + Catch", 9),
        ("cost + models + individual + troop", 52),
        ("goals + star + won + drew + score", 2 + 1 + 1 + 0 + 3),
        ("killed + lost + destroyed + wounds", 0),
        ("enemy.killed + enemy.units.destroyed + enemy.units.tackles", 1 + 1 + 5),
        ("army.units.cost + army.cost + enemy.units.Pace", 80 + 80 + 9),
        ("army.goals + army.units.won + enemy.won", 3 + 2 + 0),
        ("army.units.has('Youth') + enemy.has('The Cup') + army.has('The Cup')", 2),
        ("career.battles + career.won + career.goals + army.career.goals + enemy.career.tackles", 1 + 1 + 2 + 3 + 5),
        ("worth + army.rating + enemy.rating", 50 + 100 + 120),
    ],
)
def test_each_name_has_its_value(formula, value):
    assert after_fish_dock().work_out(formula, "Moss", battle=4).value == value


def test_a_rule_for_enlisting_a_season_hiring_and_refitting():
    rules = {
        "welcome": {"when": "enlisted", "if": "has('Youth')", "gains": {"exp": 1}},
        "sponsor": of_an_army(when="enlisted", gains={"coin": "units.models"}),
        "prize": of_an_army(when="season", gains={"coin": "[0, 50, 5][place]"}),
        "age": {"when": "season", "removes": "Youth", "if": "has('Youth')"},
        "fitting": {"when": "refitted", "price": {"coin": 3}},
    }
    campaign = gutterball(rule=rules)
    assert (campaign.unit("Pip").exp, campaign.unit("Moss").exp, coin(campaign)) == (1, 0, 122)
    campaign.equip("Moss", equipment=["Boots=10"])
    campaign.begin_season("Spring", date="2026-01-01")
    play(campaign, {"name": "Moss", "goals": 1})
    campaign.end_season()
    assert (coin(campaign), coin(campaign, "Gulls"), campaign.unit("Pip").traits) == (122 - 13 + 50, 107, ())


def test_hiring_can_have_a_price_and_a_limit():
    campaign = rust_town(
        rule={"veterans": {"when": "hired", "price": {"scrap": "2 * exp * amount"}}},
        limit={"few": {"of": "unit", "when": "hired", "holds": "amount <= 2", "says": "Two at a time"}},
    )
    campaign.gain("Scrappers", "exp", 1)
    refused(campaign, "Two at a time", campaign.hire, "Scrappers", 3)
    campaign.hire("Scrappers", 2)
    assert campaign.army("Rats").counters["scrap"] == 160 - 2 * 20 - 4


def test_a_trait_s_income_can_be_a_formula_or_dice():
    traits = {"Stall": {"of": "army", "each-battle": {"coin": "fans"}, "each-win": {"coin": "D6x10"}}}
    campaign = gutterball(trait=traits)
    campaign.grant("Eels", "Stall")
    campaign.grant("Eels", "Stall")
    play(campaign, {"name": "Moss", "goals": 1})
    assert (coin(campaign), due(campaign).count(("Eels", "Stall"))) == (124, 2)
    campaign.roll("Eels", "Stall", [30])
    campaign.roll("Eels", "Stall", [10])
    assert (coin(campaign), conflicts(campaign)) == (164, [])


def test_a_rule_can_call_for_so_many_rolls_which_stand_or_fall_with_its_battle():
    loot = {"dice": "D6", "rows": [{"roll": "1-6", "gains": {"coin": "roll + score"}}]}
    campaign = gutterball(rule={"loot": of_an_army(then="loot", times="goals")}, table={"loot": loot})
    first = play(campaign, {"name": "Moss", "goals": 2}).ref
    play(campaign, {"name": "Moss", "goals": 1})
    refs = [campaign.roll("Eels", "loot", [die]).ref for die in (1, 2, 3)]
    assert coin(campaign) == 120 + 3 + 4 + 4
    refused(campaign, "reads a battle", campaign.roll, "Eels", "loot", [1])
    campaign.undo(first, confirm=True)
    assert (coin(campaign), conflicts(campaign)) == (124, [(ref, "uncaused") for ref in refs[:2]])


def test_a_formula_that_cannot_be_worked_out_is_refused_and_in_the_past_has_no_effect():
    campaign = gutterball()
    ref = play(campaign, {"name": "Moss", "goals": 1}, "Pip").ref
    campaign.set_rules({"rule.rate": {"gains": {"exp": "10 // goals"}}}, from_start=True, confirm=True)
    assert (campaign.unit("Moss").exp, campaign.unit("Pip").exp, conflicts(campaign)) == (13, 0, [(ref, "formula")])
    refused(campaign, "10 // goals 0 cannot be worked out, since it divides by zero (rule.rate)", play, campaign, "Pip")


def test_a_figure_follows_whatever_it_reads():
    figures = {"share": {"is": "100 * worth // army.rating"}, "knacks": {"is": "count('Knack')", "total": True}}
    campaign = gutterball(figure=figures)
    assert (campaign.unit("Moss").computed["share"], campaign.army("Eels").computed) == (
        50,
        {"rating": 100, "knacks": 0},
    )
    campaign.grant("Pip", "Bruiser")
    assert (campaign.unit("Moss").computed["share"], campaign.army("Eels").computed) == (
        45,
        {"rating": 110, "knacks": 1},
    )
    campaign.move("Pip", "Gulls")
    assert [army.computed for army in campaign.state().armies] == [
        {"rating": 70, "knacks": 0},
        {"rating": 160, "knacks": 1},
    ]
    campaign.retire("Pip")
    assert trail(campaign, "Gulls", "rating") == [(120, 120), (40, 160), (-40, 120)]
    assert campaign.why("Gulls", "rating")[-1].text == "units.worth 100 + 10 × fans 2"


def test_a_figure_comes_and_goes_with_the_rules():
    campaign = after_fish_dock()
    campaign.set_rules({"figure.form": {"is": "career.goals"}, "figure.rating": None, "rule.upset": None})
    assert (campaign.unit("Moss").computed, campaign.army("Eels").rating) == ({"worth": 50, "form": 2}, None)
    campaign.set_rules({"rating": {"model": 5}})
    assert campaign.army("Eels").figures()["rating"] == 10


def test_a_first_formula_finds_the_careers_of_the_battles_before_it():
    campaign = rust_town()
    play(campaign, {"name": "Nix", "wounds": 2}, {"name": "Vex", "killed": True}, winner="Rats")
    campaign.set_rules(
        {"figure.fame": {"of": "army", "is": "100 * career.won + 10 * career.wounds + units.career.killed"}}
    )
    assert [army.computed["fame"] for army in campaign.state().armies] == [120, 1]


def test_a_figure_of_a_battle_counts_only_those_who_were_in_it():
    campaign = gutterball(
        figure={"standing": {"when": "battle", "is": "not killed"}},
        rule={"r": of_an_army(gains={"coin": "units.standing"})},
    )
    play(campaign, "Moss", {"name": "Tarn", "killed": True}, "Wick")
    assert (coin(campaign), coin(campaign, "Gulls"), campaign.unit("Moss").computed) == (121, 101, {"worth": 50})


def enlist(campaign, name, **options):
    return campaign.enlist({"name": "Eels", "unit": [baller(name)]}, **options)


def test_a_limit_refuses_only_what_breaks_it_or_makes_it_worse():
    campaign = gutterball()
    enlist(campaign, "Third")
    refused(
        campaign,
        "Eels: A club has three ballers at most (it needs units.models 4 <= 3) (limit.bench)",
        enlist,
        campaign,
        "Fourth",
    )
    enlist(campaign, "Fourth", waive="A testimonial")
    play(campaign, "Moss")
    refused(campaign, "limit.bench", enlist, campaign, "Fifth")
    refused(campaign, "limit.bench", campaign.move, "Tarn", "Eels")
    campaign.retire("Pip")
    assert conflicts(campaign) == []


def test_a_correction_that_breaks_a_limit_is_a_conflict_in_the_entry_that_went_past_it():
    campaign = gutterball()
    enlist(campaign, "Third")
    retirement = campaign.retire("Pip").ref
    fourth = enlist(campaign, "Fourth").ref
    campaign.undo(retirement, confirm=True)
    assert conflicts(campaign) == [(fourth, "crowded")]


def test_an_army_that_is_past_a_new_limit_can_go_on_but_no_further():
    campaign = gutterball()
    campaign.set_rules({"limit.bench.holds": "units.models <= 1"})
    play(campaign, "Moss")
    refused(campaign, "limit.bench", enlist, campaign, "Third")


def test_a_limit_of_a_battle_is_checked_on_those_fielded():
    limits = {
        "team": {"when": "battle", "holds": "units.cost <= 60"},
        "young": {"of": "unit", "when": "battle", "holds": "not (star and has('Youth'))"},
    }
    campaign = gutterball(limit=limits)
    refused(campaign, "units.cost 80 <= 60", play, campaign, "Moss", "Pip")
    refused(campaign, "limit.team", campaign.open_battle, {"unit": ["Moss", "Pip", "Tarn"]})
    refused(campaign, "limit.young", play, campaign, {"name": "Pip", "star": 1})
    play(campaign, {"name": "Moss", "star": 1}, "Tarn")
    assert conflicts(campaign) == []


def test_a_counter_s_most_and_exp_s_can_be_formulas():
    campaign = gutterball(
        exp={"most": "4 if has('Youth') else 99", "participation": 5},
        counter={"fans": {"start": 2, "most": "units.models"}},
    )
    play(campaign, {"name": "Pip", "goals": 1}, "Moss")
    assert (campaign.unit("Pip").exp, campaign.unit("Moss").exp, campaign.army("Eels").counters["fans"]) == (4, 5, 2)


@pytest.mark.parametrize(
    ("die", "hurts", "status"), [(3, 0, "active"), (5, 1, "retired"), (6, 3, "retired"), (3, 1, "active")]
)
def test_a_modifier_is_added_and_the_last_row_takes_what_is_beyond_it(die, hurts, status):
    campaign = gutterball()
    for _ in range(hurts):
        campaign.grant("Moss", "Bad Ankle")
    play(campaign, {"name": "Moss", "killed": True})
    campaign.roll("Moss", "knock", [die])
    assert (campaign.unit("Moss").status, campaign.unit("Moss").misses) == (status, int(4 <= die + hurts <= 5))


def test_the_first_row_takes_what_is_below_it_and_each_row_shows_the_dice_that_give_it():
    rows = [{"roll": "1-2", "gains": {"coin": "roll"}}, {"roll": "3-6", "name": "Fine"}]
    campaign = gutterball(table={"luck": {"dice": "D6", "modifier": "-fans", "rows": rows}})
    prompt = views.next_question(campaign, actions.Roll("Eels", "luck"))
    assert [option.results for option in prompt.answers] == [(1, 2, 3, 4), (5, 6)]
    campaign.roll("Eels", "luck", [1])
    assert coin(campaign) == 119


def test_a_table_has_a_count_of_dice_and_a_condition():
    rows = [{"roll": "1-5", "gains": {"coin": 1}}, {"roll": "6+", "gains": {"coin": "roll"}}]
    tables = {"gate": {"dice": "D6", "when": "battle", "count": "goals", "if": "fans > 1", "rows": rows}}
    campaign = gutterball(table=tables)
    play(campaign, {"name": "Moss", "goals": 3}, "Tarn")
    assert tasks(campaign, "roll") == ["Eels rolls 3D6 on gate, after Battle 1"]
    refused(campaign, "a 3D6 cannot give 2. It gives 3 to 18", campaign.roll, "Eels", "gate", [2])
    campaign.roll("Eels", "gate", [17])
    campaign.pay("Eels", "fans", 3)
    play(campaign, {"name": "Moss", "goals": 1}, {"name": "Tarn", "goals": 1})
    assert (coin(campaign), due(campaign)) == (137, [("Gulls", "gate")])


def test_a_unit_that_is_destroyed_rolls_once_whatever_its_kind():
    wreck = {"dice": "D6", "when": "destroyed", "rows": [{"roll": "1", "dies": True}, {"roll": "2-6"}]}
    campaign = warledger.create(rules=gutterball_rules() | {"table": {"wreck": wreck}, "limit": {}})
    pack = {"name": "Pack", "model": [baller("Pup", count=3)]}
    campaign.enlist(
        [{"name": "Eels", "unit": [baller("Moss"), pack]}, {"name": "Gulls", "unit": [pack | {"name": "Flock"}]}]
    )
    play(campaign, {"name": "Moss", "killed": True}, {"name": "Pack", "lost": 3}, {"name": "Flock", "lost": 2})
    assert due(campaign) == [("Moss", "wreck"), ("Pack", "wreck")]
    campaign.roll("Pack", "wreck", [1])
    assert (campaign.unit("Pack").status, campaign.unit("Flock").strength) == ("wiped out", 3)


def test_an_item_changes_a_stat_while_it_is_carried():
    campaign = gutterball(items={"Boots": {"kind": "equipment", "cost": 5, "stats": {"Pace": 2}}})
    campaign.equip("Moss", equipment=["Boots"])
    campaign.move("Moss", "Pip", item="Boots")
    assert [campaign.unit(name).stats["Pace"] for name in ("Moss", "Pip")] == [5, 7]
    campaign.enlist({"name": "Gulls", "unit": [baller("Kit", equipment=["boots"])]})
    campaign.move("Pip", "Eels", item="Boots")
    assert [campaign.unit(name).stats["Pace"] for name in ("Kit", "Pip")] == [7, 6]
    campaign.set_rules({"items.Boots.stats.Pace": 1})
    assert trail(campaign, "Kit", "Pace") == [(5, 5), (2, 7), (-2, 5), (1, 6)]


def test_a_stat_can_have_a_most_gain():
    campaign = gutterball(stats={"Pace": {"most-gain": 1}})
    campaign.gain("Wick", "exp", 4)
    campaign.spend("Wick", "Drills")
    refused(campaign, "Pace is at its most of +1", campaign.spend, "Wick", "Drills")


def test_a_change_to_an_army_reaches_each_figure_and_limit_that_depends_on_it():
    figure = {"wage": {"of": "unit", "is": "army.fans"}, "due": {"of": "unit", "is": "2 * wage"}}
    campaign = gutterball(
        figure=figure | {"rating": {"of": "army", "is": "units.due"}},
        limit={"cap": {"of": "unit", "holds": "due <= 6", "says": "Too dear"}},
    )
    campaign.gain("Eels", "fans", 1)
    assert (campaign.unit("Pip").computed["due"], campaign.army("Eels").rating) == (6, 12)
    refused(campaign, "Too dear", campaign.gain, "Eels", "fans", 1)
