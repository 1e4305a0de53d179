"""Rules that meet in one battle, names that could mean two things, and rules files that try the limits."""

import pytest

import warledger
from games import after_fish_dock, baller, conflicts, due, gutterball, gutterball_rules, play, tasks
from kit import refused


def army_rule(**gains):
    return {"of": "army", "gains": gains}


def scorer(name, **tallies):
    return {"name": name, "goals": 1, **tallies}


@pytest.mark.parametrize("name", ["a", "z"])
def test_no_result_depends_on_what_a_rule_is_called(name):
    rules = {name: army_rule(coin=100, fans=3, pies=-1), "m": army_rule(coin=-150, ale=9)}
    campaign = gutterball(rule=rules, counter={"ale": {"most": "fans"}, "pies": {}})
    play(campaign, "Moss")
    assert campaign.army("Eels").counters == {"coin": 70, "fans": 5, "ale": 5, "pies": 0}


def test_rules_of_one_battle_keep_to_once_unique_and_a_group_s_most():
    traits = {"Boot": {"unique": True}, "Famous": {"of": "army", "once": True, "gains": {"coin": 50}}}
    gifts = [["Boot", "Famous"], "Sprinter", "Sprinter", "Bruiser", "Sure Hands"]
    campaign = gutterball(trait=traits, rule={f"r{n}": {"if": "goals", "trait": one} for n, one in enumerate(gifts)})
    receipt = play(campaign, scorer("Moss"), scorer("Pip"))
    assert campaign.unit("Moss").traits == ("Boot", "Sprinter", "Bruiser")
    assert campaign.unit("Pip").traits == ("Youth", "Sprinter", "Bruiser")
    assert (campaign.army("Eels").counters["coin"], conflicts(campaign)) == (170, [])
    assert any("Moss has Boot, of which there is only one" in warning for warning in receipt.warnings)


def test_an_army_cannot_come_back_with_what_another_has_won_since():
    campaign = gutterball()
    campaign.grant("Gulls", "The Cup")
    campaign.retire("Gulls", kind="army")
    campaign.grant("Eels", "The Cup")
    refused(campaign, "Eels has it, and there is only one", campaign.reinstate, "Gulls")


def test_no_rank_is_gained_on_exp_that_another_rule_takes_back():
    campaign = gutterball(rule={"fine": {"gains": {"exp": "-3 * tackles"}}})
    play(campaign, {"name": "Moss", "goals": 2, "tackles": 2})
    assert (campaign.unit("Moss").rank, campaign.unit("Moss").choices) == ("Rookie", ())


def test_a_rank_reads_the_figures_that_the_one_before_it_left():
    campaign = gutterball(rank={"A": {"exp": 1, "cost": 10}, "B": {"exp": 2, "gains": {"coin": "worth"}}})
    campaign.gain("Moss", "exp", 2)
    assert campaign.army("Eels").counters["coin"] == 120 + 60


def test_a_figure_that_has_no_value_for_one_that_has_gone_does_not_keep_it():
    campaign = gutterball(figure={"each": {"is": "cost // models"}})
    campaign.retire("Tarn")
    assert (campaign.unit("Tarn").computed["each"], conflicts(campaign)) == (0, [])


def test_a_figure_that_is_not_shown_is_read_and_followed():
    figures = {"wage": {"is": "army.fans * has('Youth')", "shown": False}, "due": {"is": "2 * wage"}}
    campaign = gutterball(figure=figures | {"bill": {"of": "army", "is": "units.wage"}})
    campaign.gain("Eels", "fans", 1)
    campaign.grant("Moss", "Youth")
    assert (campaign.unit("Pip").computed, campaign.army("Eels").computed["bill"]) == ({"worth": 30, "due": 6}, 6)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("exp", lambda club: club.gain("Moss", "exp", 1)),
        ("earned", lambda club: club.gain("Moss", "exp", 1)),
        ("cost", lambda club: club.ruling("Moss", "cost", 1, "Why not")),
        ("misses", lambda club: club.gain("Moss", "misses", 1)),
        ("Pace", lambda club: club.ruling("Moss", "Pace", 1, "Why not")),
        ("has('Youth')", lambda club: club.grant("Moss", "Youth")),
        ("career.battles", lambda club: play(club, "Moss")),
        ("career.tackles", lambda club: play(club, {"name": "Moss", "tackles": 1})),
        ("army.career.battles", lambda club: play(club, "Pip")),
        ("army.stash", lambda club: club.equip("Eels", equipment=["Ball=1"])),
        ("army.models", lambda club: club.recruit("Pip", "Kit")),
    ],
)
def test_a_figure_follows_each_kind_of_name(name, change):
    campaign = warledger.create(rules=gutterball_rules() | {"figure": {"f": {"is": name}}, "rule": {}, "limit": {}})
    campaign.enlist([{"name": "Eels", "unit": [baller("Moss"), baller("Pip")]}, {"name": "Gulls"}])
    before = campaign.unit("Moss").computed["f"]
    change(campaign)
    assert campaign.unit("Moss").computed["f"] == before + 1


@pytest.mark.parametrize(
    "holds", ["not units.models > 1", "not (units.models > 1 or fans > 9)", "not units.models - 1"]
)
def test_a_limit_that_is_written_with_not_cannot_be_made_worse(holds):
    campaign = gutterball()
    campaign.set_rules({"limit.few": {"holds": holds}})
    refused(campaign, "limit.few", campaign.recruit, "Pip", "Kit")


def test_a_unit_s_formula_counts_only_its_own_traits():
    traits = {"Hex": {"group": "Curse"}, "Jinx": {"of": "army", "group": "Curse"}}
    campaign = gutterball(group={"Curse": {}}, trait=traits, rule={"r": {"gains": {"exp": "count('Curse')"}}})
    campaign.grant("Eels", "Jinx")
    play(campaign, "Moss")
    assert campaign.unit("Moss").exp == 0


def test_a_name_may_have_a_sign_that_a_formula_would_tidy():
    campaign = gutterball(group={"Coach’s – Picks": {"most": 1}}, trait={"X": {"group": "Coach’s – Picks"}})
    campaign.grant("Moss", "X")
    refused(campaign, "too many of Coach’s – Picks", campaign.grant, "Moss", "X")


def hidden_chain(length):
    return {f"f{n}": {"is": f"f{n + 1}" if n < length else "1", "shown": False} for n in range(length + 1)}


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"trait": {"X": {"if": "exp > 99", "otherwise": {"trait": "X"}}}}, "it never ends"),
        ({"group": {"G": {}}, "trait": {"X": {"group": "G", "trait": "G"}}}, "it never ends"),
        ({"group": {"G": {"most": "+".join("1" * 40)}}, "trait": {"X": {"group": "G"}}}, "nested more than 40"),
        ({"figure": hidden_chain(20)}, "at most 20 figures"),
        ({"counter": {"won": {}}}, "won has two meanings"),
        ({"counter": {"a b": {}, "a-b": {}}, "figure": {"f": {"is": "army.a_b"}}}, "a_b has two meanings"),
        ({"tally": {"true": {}}}, "could not write that name"),
        ({"figure": {"Pace": {"is": 1}}}, "a stat already has that name"),
        ({"figure": {"b": {"of": "army", "when": "battle", "is": "won"}}, "league": {"score": "b"}}, "won follows"),
        ({"figure": {"tv": {"is": "units.cost"}}}, 'Give of = "army"'),
        ({"figure": {"f": {"is": "10,000 * exp"}}}, "Write a number without one"),
        ({"figure": {"f": {"is": "3 x exp"}}}, "To multiply, write *"),
        ({"figure": {"f": {"is": "(exp) / 2"}}}, "at character 7"),
    ],
)
def test_rules_that_could_not_be_played_are_refused(tables, cause):
    with pytest.raises(warledger.InputError) as raised:
        gutterball(**tables)
    assert cause.lower() in str(raised.value).lower()


def test_a_long_chain_of_traits_is_refused_and_does_not_raise():
    traits = {f"T{n}": {"trait": f"T{n + 1}"} for n in range(190)} | {"T190": {}}
    campaign = gutterball(trait=traits, rule={"r": {"trait": "T0"}})
    refused(campaign, "lead to too many others", play, campaign, "Moss")


def test_no_holder_has_more_than_the_limit_of_traits():
    campaign = gutterball(trait={"X": {}}, rule={f"r{n}": {"trait": ["X"] * 20} for n in range(26)})
    play(campaign, "Moss")
    assert len(campaign.unit("Moss").traits) == 500


def test_a_guest_s_score_must_be_given_if_its_tallies_cannot_say_it():
    campaign = gutterball(league={"score": "2 * pts"}, figure={"pts": {"of": "army", "when": "battle", "is": "goals"}})
    report = {"guests": ["Rays"], "unit": [scorer("Moss")], "tallies": {"Rays": {"goals": 5}}}
    refused(campaign, "its score is not given", campaign.battle, report)


def test_a_tally_that_may_be_its_units_total_is_warned_of():
    receipt = play(gutterball(), scorer("Moss"), tallies={"Eels": {"goals": 1}})
    assert any("added to that of its units" in warning for warning in receipt.warnings)


@pytest.mark.parametrize(("condition", "traits", "coin"), [("fans", ("Belt",), 170), ("fans > 8", (), 120)])
def test_a_stake_is_won_as_a_rule_would_give_it(condition, traits, coin):
    campaign = gutterball(trait={"Belt": {"of": "army", "unique": True, "if": condition, "gains": {"coin": 50}}})
    play(campaign, scorer("Moss"), stakes=["Belt"])
    assert (campaign.army("Eels").traits, campaign.army("Eels").counters["coin"]) == (traits, coin)


def test_careers_take_in_the_battles_between_two_spells_of_formulas():
    plain = {"name": "P", "stats": {"Pace": {}, "Catch": {}}}
    counting = plain | {"figure": {"wins": {"is": "career.won"}}}
    campaign = warledger.create(rules=counting)
    campaign.enlist([{"name": "A", "unit": [baller("Moss")]}, {"name": "B"}])
    for rules in (plain, counting, plain, counting):
        play(campaign, "Moss", winner="A")
        campaign.adopt_rules(rules, after=campaign.state().battles[-1].ref)
    assert campaign.unit("Moss").computed == {"wins": 4}


def test_a_roll_that_reads_its_battle_is_exported_as_a_reminder():
    loot = {"loot": {"dice": "D6", "when": "battle", "rows": [{"roll": "1-6", "gains": {"coin": "roll + won"}}]}}
    there = warledger.create(rules=gutterball_rules(table=loot))
    there.enlist(after_fish_dock(table=loot).army_sheet("Eels"))
    assert (due(there), "D6 on loot" in tasks(there, "note")[0]) == ([("Eels", "gate")], True)


def test_a_unit_s_price_can_differ_from_its_cost_and_run_to_millions():
    coin = {"start": 1_000_000, "pays": True, "unit-price": "0 if has('Youth') else 1000 * cost"}
    assert gutterball(counter={"coin": coin}).army("Eels").counters["coin"] == 950_000


def test_a_stat_that_is_said_to_be_no_roll_rises_with_a_bonus():
    campaign = gutterball(stats={"Catch": {"roll": False}})
    campaign.grant("Moss", "Sure Hands")
    assert campaign.unit("Moss").stats["Catch"] == "5+"


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("has('Knack') and exp < 9", "it has no Knack"),
        ("not has('Youth')", "it has Youth"),
        ("has('Knack') or army.has('The Cup')", "it has no Knack and its army has no The Cup"),
        ("has('Youth') and exp > 9", "it needs has('Youth') 1 and exp 0 > 9"),
    ],
)
def test_a_condition_on_a_trait_is_told_in_words(condition, cause):
    assert gutterball(offer={"X": {"if": condition}}).offers("Pip")[-1].refusal == cause
