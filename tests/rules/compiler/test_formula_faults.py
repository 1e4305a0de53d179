"""What `rules check` says of formulas, tallies, figures, limits, rules, offers and groups, and how the rule book words them."""

import pytest

import warledger
from games import gutterball_rules
from warledger import reports


def problems(**tables):
    with pytest.raises(warledger.InputError) as caught:
        warledger.create(rules=gutterball_rules(**tables))
    return [f"{problem.where}: {problem.text}" for problem in caught.value.problems]


def rule(formula, **more):
    return {"rule": {"r": {"gains": {"exp": formula}, **more}}}


def nested(depth):
    return {"stats": {"Pace": 1}} | ({"otherwise": nested(depth - 1)} if depth else {})


@pytest.mark.parametrize(
    ("tables", "said"),
    [
        (
            rule("3 * gaols"),
            "rule.r.gains.exp: at character 5 of `3 * gaols`: there is no name gaols. Did you mean goals?",
        ),
        (rule("fans"), "there is no name fans. Did you mean army.fans?"),
        (rule("pace"), "Did you mean Pace?"),
        (rule("units.goals"), "or write army.units.goals"),
        (rule("Youth"), "Did you mean has('Youth')?"),
        (rule("has('Yoth')"), "no trait or group of a unit is called \"Yoth\". Did you mean has('Youth')?"),
        (rule("has('The Cup')"), "Did you mean army.has('The Cup')?"),
        (rule("count('Knack')", of="army"), "Did you mean units.count('Knack')?"),
        (rule("D6 + goals"), "dice cannot be part of a formula"),
        (rule("goals / 2"), "Write // to divide"),
        (rule("1 // 0"), "divides by zero"),
        (rule("roll"), "roll is known only in a table's rows"),
        (rule("bought"), "bought is known only in an offer"),
        (rule("goals", when="season"), "goals is known only in a battle. For the total so far, write career.goals"),
        (rule("enemy.fans", when="enlisted"), "enemy.fans is known only in a battle"),
        (rule("1+" * 500 + "1"), "1,001 characters long, and the limit is 1,000"),
        ({"offer": {"o": {"price": {"exp": "amount"}}}}, "amount is known only in an offer that has an `amount`"),
        ({"offer": {"o": {"price": {"gold": 1}}}}, 'offer.o.price: no counter is called "gold"'),
        ({"offer": {"o": {"of": "army", "price": {"exp": 1}}}}, "an army cannot pay in what its units hold"),
        ({"offer": {"o": {"of": "army", "stats": {"Pace": 1}}}}, "it is for an army, and stats is only for a unit"),
        ({"offer": {"o": {"amount": {"least": 3, "most": 2}}}}, "offer.o.amount: least is more than most"),
        ({"offer": {"o": {"removes": "Hurts"}}}, 'offer.o.removes: no trait is called "Hurts". Did you mean "Hurt"?'),
        ({"offer": {"o": {"otherwise": {"trait": "X"}}}}, "offer.o.otherwise.trait: no trait"),
        ({"offer": {"o": nested(7)}}, "at most 6 of these"),
        ({"offer": {"o": {"if": "D6"}}}, "offer.o.if: this takes a number or a formula, and no dice"),
        (
            {"figure": {"form": {"is": "goals"}}},
            "figure.form.is: at character 1 of `goals`: goals is known only in a battle",
        ),
        ({"figure": {"loop": {"is": "loop + 1"}}}, "figure.loop.is: loop depends on itself: loop → loop"),
        ({"figure": {"coin": {"of": "army", "is": 1}}}, "figure.coin: another figure already has that name"),
        ({"figure": {"2nd": {"is": 1}}}, "a formula could not write that name"),
        ({"tally": {"wounds": {}}}, "tally.wounds: another figure already has that name"),
        ({"tally": {"crowd": {"of": "army", "most-per-army": 1}}}, "this is an army's tally, so write most"),
        ({"trait": {"Lucky": {"group": "Knacks"}}}, 'trait.Lucky.group: no group is called "Knacks"'),
        ({"limit": {"l": {"holds": "units.modles < 3"}}}, "Did you mean units.models?"),
        ({"limit": {"l": {"holds": "1", "when": "hired"}}}, "limit.l.when: only a unit is hired"),
        ({"league": {"score": "units.goals + won"}}, "league.score: won follows from the score"),
        ({"league": {"tie-breaks": ["Dif"]}}, 'no tie-break or column is called "Dif". Did you mean "Diff"?'),
        ({"items": {"Boots": {"kind": "equipment", "cost": 5, "stats": {"Speed": 1}}}}, "items.Boots.stats: no stat"),
        ({"table": {"t": {"dice": "D66", "count": 2, "rows": [{"roll": "11+"}]}}}, "D66 cannot be added up"),
        (
            {"table": {"t": {"dice": "D6", "modifier": 1, "rows": [{"roll": "0-2"}, {"roll": "4-9"}]}}},
            "no row covers 3",
        ),
    ],
)
def test_a_problem_is_told_once_with_its_key(tables, said):
    (problem,) = problems(**tables)
    assert said in problem


def test_each_figure_of_a_circle_is_named():
    figures = {"share": {"is": "army.pot // 2"}, "pot": {"of": "army", "is": "units.share"}, "fine": {"is": "share"}}
    assert sorted(problems(figure=figures)) == [
        "figure.pot.is: pot depends on itself: pot → share → pot",
        "figure.share.is: share depends on itself: share → pot → share",
    ]


def test_every_unknown_name_of_a_formula_is_listed():
    assert [problem.split(": ")[1] for problem in problems(**rule("gaols + stra"))] == [
        "at character 1 of `gaols + stra`",
        "at character 9 of `gaols + stra`",
    ]


def test_a_tie_break_may_be_spelled_loosely():
    rules = warledger.create(rules=gutterball_rules(league={"tie-breaks": ["diff", "Head to head"]})).state().rules
    assert rules.league.tie_breaks == ("Diff", "head-to-head")


def test_the_rules_are_the_same_again_once_exported():
    rules = warledger.create(rules=gutterball_rules(offer={"o": nested(6)})).state().rules
    assert warledger.create(rules=warledger.File("again.toml", reports.to_toml(rules).encode())).state().rules == rules


def test_the_deepest_effect_can_be_stored_as_a_change():
    campaign = warledger.create("club.jsonl", rules=gutterball_rules())
    campaign.adopt_rules({"offer": {"o": nested(6)}})
    assert "o" in warledger.open("club.jsonl").state().rules.offer


@pytest.mark.parametrize(
    ("rule_id", "text"),
    [
        ("tally.star", "A report has the star of each unit, at most 1 for one army's units together."),
        ("rule.fame", "When a battle ends, each unit in it: +`3 * goals + 2 * star` Exp."),
        ("rule.upset", "When a battle ends, each army in it: if `won and rating <= enemy.rating`, +1 fans."),
        ("rank.Regular", "A unit is Regular from 5 Exp: a pick from Knack."),
        ("figure.worth", "Each unit's worth is `0 if misses else cost`."),
        ("limit.bench", "A club has three ballers at most. For each army, `units.models <= 3` must hold."),
        ("group.Knack", "The group Knack has Sure Hands, Sprinter and Bruiser. One holder has at most 2."),
        (
            "offer.Shirts",
            "An army can buy Shirts for `amount` fans: +`[15, 25, 30][amount - 1]` coin. "
            "The player gives the amount, from 1 to 3.",
        ),
        ("league.score", "An army's score is `units.goals`, and the highest wins the battle."),
    ],
)
def test_the_rule_book_words_each(rule_id, text):
    assert reports.rule(warledger.create(rules=gutterball_rules()).state().rules, rule_id).text == text
