"""A rules file's own offers, and the picks and rolls that offers, ranks and rules leave to do."""

import pytest

import warledger
from games import after_fish_dock, baller, conflicts, due, gutterball, gutterball_rules, play, tasks
from kit import answered, figures, refused, write
from warledger import reports

SKILL = {"trait": {"Skill": {"named": True, "once": True, "cost": 5}}}
TRAINING = {"dice": "D6", "rows": [{"roll": "1-6", "stats": {"Pace": 1}, "otherwise": {"gains": {"coin": "roll"}}}]}
OFFERS = {
    "Lesson": {"price": {"exp": 1}, "trait": "Skill"},
    "Camp": {"price": {"exp": 1}, "then": "training"},
    "Raffle": {"of": "army", "price": {"coin": 5}, "gains": {"coin": "D6x10", "fans": 1}},
    "Talent": {"price": {"exp": 1, "coin": 5}, "trait": "Knack"},
    "Party": {"of": "army", "if": "not bought_since_battle", "says": "Once between matches", "gains": {"fans": 1}},
    "Sponsor": {
        "of": "army",
        "choose": {"Cash": {"gains": {"coin": 9}}, "Fame": {"if": "fans > 5", "gains": {"fans": 1}}},
    },
}


def club(path=None, **tables):
    campaign = gutterball(path, **{"offer": OFFERS, "table": {"training": TRAINING}, **SKILL, **tables})
    campaign.gain("Pip", "exp", 4)
    return campaign


def offer(campaign, holder, name):
    return next(one for one in campaign.offers(holder) if one.name == name)


def test_the_list_has_each_price_and_why_any_is_out_of_reach():
    campaign = after_fish_dock()
    campaign.spend("Moss", "drills")
    assert [(one.name, one.prices, one.result, one.refusal) for one in campaign.offers("Moss")] == [
        ("Drills", {"exp": 4}, "Pace 6 → 7, +5 cost", ""),
        ("Physio", {"coin": 10}, "loses one of Hurt", "it has no Hurt"),
    ]
    assert offer(campaign, "Wick", "Drills").prices == {"exp": 2}
    assert campaign.offers("Moss", before=4)[0].refusal == "it takes 2 Exp, and Moss has 0"
    assert (offer(campaign, "Eels", "Shirts").least, offer(campaign, "Eels", "Shirts").most) == (1, 3)


def test_a_purchase_pays_the_price_that_its_formula_gives_at_its_place():
    campaign = after_fish_dock()
    first = campaign.spend("Moss", "Drills").ref
    campaign.spend("Moss", "Drills")
    campaign.undo(first)
    assert (campaign.unit("Moss").exp, campaign.unit("Moss").stats["Pace"]) == (6, 6)
    campaign.set_rules({"offer.Drills.price.exp": 7}, from_start=True)
    assert campaign.unit("Moss").exp == 1


@pytest.mark.parametrize(
    ("holder", "name", "amount", "cause"),
    [
        ("Eels", "Shirts", None, "Shirts needs an amount, from 1 to 3"),
        ("Eels", "Shirts", 4, "the amount is from 1 to 3, not 4"),
        ("Eels", "Shirts", 0, "the amount is from 1 to 3, not 0"),
        ("Eels", "Shirts", 3, "it takes 3 fans, and Eels has 2"),
        ("Pip", "Drills", 2, "Drills takes no amount"),
        ("Pip", "Shirts", 1, "it is only for an army"),
        ("Eels", "Drills", None, "it is only for a unit"),
        ("Pip", "Drils", None, 'Did you mean "Drills"?'),
    ],
)
def test_a_purchase_that_does_not_fit_is_refused(holder, name, amount, cause):
    campaign = club()
    refused(campaign, cause, campaign.spend, holder, name, amount=amount)


def test_an_offer_with_a_stat_s_name_is_found_as_that_stat_is():
    campaign = club(offer={"Catch": {"price": {"exp": 1}, "stats": {"Catch": 1}}})
    campaign.spend("Pip", "+1 catch")
    assert campaign.unit("Pip").stats["Catch"] == "4+"


def test_an_offer_can_be_held_to_once_between_battles():
    campaign = club()
    campaign.spend("Eels", "Party")
    refused(campaign, "Eels cannot buy Party: once between matches", campaign.spend, "Eels", "Party")
    play(campaign, "Moss")
    assert campaign.spend("Eels", "Party").recorded


def test_a_name_is_given_with_the_purchase_or_afterwards():
    campaign = club()
    campaign.spend("Pip", "Lesson", picks=["Dodge"])
    campaign.spend("Pip", "Lesson")
    assert tasks(campaign, "choice") == ["Pip can choose a name for its Skill, for Lesson"]
    refused(campaign, "it has Skill: dodge already", campaign.choose, "Pip", "dodge")
    campaign.choose("Pip", "Skill: Leap")
    pip = campaign.unit("Pip")
    assert (pip.traits, pip.cost, pip.choices) == (("Youth", "Skill: Dodge", "Skill: Leap"), 40, ())


def test_what_followed_a_purchase_goes_with_that_one_and_no_other():
    campaign = club()
    mistake = campaign.spend("Pip", "Lesson").ref
    naming = campaign.choose("Pip", "Dodge").ref
    campaign.spend("Pip", "Lesson")
    campaign.choose("Pip", "Leap")
    assert [one.ref for one in campaign.undo(mistake, dry_run=True).conflicts] == [naming]
    campaign.undo(mistake, cascade=True)
    assert (campaign.unit("Pip").traits, conflicts(campaign)) == (("Youth", "Skill: Leap"), [])


def test_a_roll_falls_due_and_otherwise_applies_where_the_rest_would_do_nothing():
    campaign = club()
    campaign.spend("Pip", "Camp")
    assert tasks(campaign, "roll") == ["Pip rolls D6 on training, for Camp"]
    play(campaign, "Pip")
    campaign.roll("Pip", "training", [2])
    assert campaign.state().battles[0].units[0].unit.stats["Pace"] == 7
    campaign.spend("Pip", "Camp", dice=[5])
    assert (campaign.army("Eels").counters["coin"], conflicts(campaign)) == (125, [])


def test_an_amount_that_is_dice_is_a_roll_that_falls_due():
    campaign = club()
    campaign.spend("Eels", "Raffle")
    assert (campaign.army("Eels").counters, due(campaign)) == ({"coin": 115, "fans": 3}, [("Eels", "Raffle")])
    ref = campaign.roll("Eels", "Raffle", [40]).ref
    campaign.roll("Eels", "Raffle", [20], amends=ref)
    assert (campaign.army("Eels").counters["coin"], due(campaign)) == (135, [])


def test_an_army_has_choices_too_and_only_the_options_whose_condition_holds():
    campaign = club()
    campaign.spend("Eels", "Sponsor")
    assert list(campaign.army("Eels").choices[0].options) == ["Cash"]
    refused(campaign, "the pick is Cash, not Fame: it needs fans 2 > 5", campaign.choose, "Eels", "Fame")
    campaign.choose("Eels", "cash")
    assert (campaign.army("Eels").counters["coin"], campaign.army("Eels").choices) == (129, ())


def test_a_group_has_its_most_however_a_trait_comes():
    campaign = club()
    for _ in range(3):
        campaign.spend("Pip", "Talent")
    campaign.choose("Pip", "Bruiser")
    assert [list(choice.options) for choice in campaign.unit("Pip").choices] == [["Sure Hands", "Sprinter"]] * 2
    refused(campaign, "it has Bruiser already", campaign.choose, "Pip", "Bruiser")
    campaign.choose("Pip", "Sprinter")
    assert campaign.unit("Pip").choices == ()
    refused(campaign, "group.Knack", campaign.grant, "Pip", "Sure Hands")
    refused(campaign, "offer.Talent", campaign.spend, "Pip", "Talent")
    knacks = ["Bruiser", "Sprinter", "Sure Hands"]
    refused(campaign, "group.Knack", campaign.enlist, {"name": "Eels", "unit": [baller("Kit", traits=knacks)]})


def test_removing_asks_only_if_there_is_a_choice():
    campaign = club(trait={"Limp": {"group": "Hurt", "cost": -5}, **SKILL["trait"]})
    for trait in ("Limp", "Bad Ankle"):
        campaign.grant("Pip", trait)
    campaign.spend("Pip", "Physio")
    assert list(campaign.unit("Pip").choices[0].options) == ["Limp", "Bad Ankle"]
    campaign.choose("Pip", "Limp")
    campaign.spend("Pip", "Physio")
    pip = campaign.unit("Pip")
    assert (pip.traits, pip.cost, pip.stats["Pace"], campaign.army("Eels").counters["coin"]) == (("Youth",), 30, 6, 100)


BLOW = {"dice": "D6", "when": "killed", "rows": [{"roll": "1-6", "removes": "Knack", "otherwise": {"retires": True}}]}


@pytest.mark.parametrize("has_chosen", [True, False])
def test_a_battle_s_roll_sees_what_its_rank_gave_whether_or_not_that_has_been_picked(has_chosen):
    campaign = gutterball(table={"knock": BLOW})
    play(campaign, {"name": "Moss", "goals": 2, "killed": True}, {"name": "Pip", "killed": True})
    if has_chosen:
        campaign.choose("Moss", "Bruiser")
    campaign.roll("Moss", "knock", [1])
    campaign.roll("Pip", "knock", [1])
    moss = campaign.unit("Moss")
    assert (moss.status, moss.traits, moss.choices, campaign.unit("Pip").status) == ("active", (), (), "retired")


def test_starting_exp_gives_a_rank_s_name_and_no_effects():
    campaign = gutterball()
    campaign.enlist({"name": "Eels", "unit": [baller("Old Hand", exp=12)]})
    unit = campaign.unit("Old Hand")
    assert (unit.rank, unit.cost, unit.choices) == ("Legend", 10, ())


def test_a_choice_waits_for_a_rank_that_a_correction_has_put_later():
    campaign = gutterball()
    first = play(campaign, {"name": "Moss", "goals": 2}).ref
    for army in ("Eels", "Gulls"):
        campaign.roll(army, "gate", [1])
    choice = campaign.choose("Moss", "Sprinter").ref
    campaign.amend(first, {"armies": ["Gulls"], "unit": [{"name": "Moss", "goals": 1}]}, confirm=True)
    assert (campaign.unit("Moss").traits, conflicts(campaign)) == ((), [(choice, "unreached")])
    play(campaign, {"name": "Moss", "goals": 1})
    assert (campaign.unit("Moss").traits, campaign.unit("Moss").choices, conflicts(campaign)) == (("Sprinter",), (), [])


def test_a_choice_and_a_purchase_can_be_amended():
    campaign = after_fish_dock()
    campaign.choose("Moss", "Bruiser", amends=campaign.choose("Moss", "Sprinter").ref)
    campaign.spend("Eels", "Shirts", amount=1, amends=campaign.spend("Eels", "Shirts", amount=3).ref)
    assert (campaign.unit("Moss").traits, campaign.army("Eels").counters) == (("Bruiser",), {"coin": 135, "fans": 2})


def test_two_copies_of_one_purchase_and_one_choice_count_once():
    ours = after_fish_dock("ours.jsonl")
    theirs = ours.copy("theirs.jsonl")
    for copy in (ours, theirs):
        copy.spend("Moss", "Drills")
        copy.choose("Moss", "Bruiser")
    before = figures(ours.state())
    answered(ours.merge, theirs.path, saying="same")
    assert (figures(ours.state()), conflicts(ours)) == (before, [])


def test_the_audit_lists_a_purchase_that_was_waived():
    campaign = club()
    ref = campaign.spend("Wick", "Drills", waive="A gift").ref
    assert [finding.ref for finding in campaign.audit("Wick") if "A gift" in finding.text] == [ref]


@pytest.mark.parametrize("format", ["toml", "csv"])
def test_an_army_goes_on_elsewhere_with_its_careers_prices_and_to_do_list(format):
    tables = {
        "offer": OFFERS,
        "table": {"training": TRAINING},
        "rule": {"welcome": {"when": "enlisted", "gains": {"exp": 1}}},
        "items": {"Boots": {"kind": "equipment", "cost": 5, "stats": {"Pace": 1}}},
        **SKILL,
    }
    here = after_fish_dock(**tables)
    here.equip("Moss", equipment=["Boots"])
    for holder, name in [
        ("Moss", "Drills"),
        ("Moss", "Lesson"),
        ("Pip", "Camp"),
        ("Eels", "Raffle"),
        ("Eels", "Sponsor"),
    ]:
        here.spend(holder, name)
    there = warledger.create(rules=gutterball_rules(**tables))
    sheet = here.army_sheet("Eels")
    there.enlist(write(f"eels.{format}", reports.to_toml(sheet) if format == "toml" else reports.army_table(sheet)))

    def as_it_stands(campaign):
        holders = [campaign.army("Eels"), *campaign.state().roster("Eels")]
        waiting = sorted(
            (task.kind, task.unit or "", task.table or "") for task in campaign.todo() if task.army == "Eels"
        )
        return [
            (one.figures(), one.career, [choice.text for choice in one.choices], campaign.offers(one.id))
            for one in holders
        ], waiting

    assert as_it_stands(there) == as_it_stands(here)


def test_a_copy_has_the_unit_s_gear_and_starting_traits_and_none_of_its_career():
    campaign = after_fish_dock()
    campaign.equip("Pip", equipment=["Boots=5"])
    campaign.spend("Pip", "Drills")
    campaign.grant("Pip", "Bad Ankle")
    campaign.recruit("Pip", "Squeak")
    copy = campaign.unit("Squeak")
    assert (copy.cost, copy.exp, copy.stats, copy.traits, copy.equipment) == (
        35,
        0,
        {"Pace": 6, "Catch": "5+"},
        ("Youth",),
        ("Boots",),
    )
    assert campaign.army("Eels").counters["coin"] == 120 - 5 - 35
    refused(campaign, "limit.bench", campaign.recruit, "Pip", "Peep")
    refused(campaign, "already has a unit", campaign.recruit, "Pip", "Tarn", army="Gulls")
    assert campaign.recruit("Pip", "Peep", army="Gulls").summary == "Peep enlisted in Gulls"
