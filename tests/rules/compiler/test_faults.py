"""Writing a rules file: every problem at once, the limits, the schema and the starter."""

import json
import tomllib

import jsonschema
import pytest
from click.testing import CliRunner

import warledger
from games import RUST_TOWN, rust_town, rust_town_rules
from kit import ROOT, SAMPLES, write
from warledger import InputError, reports
from warledger_tui.cli import main


def problems(**tables):
    with pytest.raises(warledger.InputError) as caught:
        warledger.create(rules=rust_town_rules(**tables))
    return [str(problem) for problem in caught.value.problems]


def d6(*rows, **more):
    return {"t": {"dice": "D6", "rows": list(rows), **more}}


def check(*arguments):
    return CliRunner().invoke(main, ["rules", "check", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize(
    ("tables", "problem"),
    [
        ({"table": d6({"roll": "1-2"}, {"roll": 6})}, "table.t.rows: there is a gap: no row covers 3-5"),
        ({"table": d6({"roll": "1-4"}, {"roll": "3-6"})}, "table.t.rows 2, roll: it overlaps row 1, on 3-4"),
        ({"table": d6({"roll": "1-7"})}, "table.t.rows 1, roll: D6 cannot give 7"),
        ({"table": d6({"roll": "11-20"}, {"roll": "21+"}, dice="D66")}, "table.t.rows 1, roll: D66 cannot give 20"),
        ({"table": d6({"roll": "1-12"}, dice="2D6")}, "2D6 cannot give 1"),
        ({"table": d6({"roll": "6-1"})}, "runs backwards"),
        ({"table": d6({"roll": "low"})}, '"low" is not a result'),
        ({"table": d6({"name": "All"})}, "table.t.rows 1, roll: roll is missing"),
        ({"table": d6({"roll": "1+"}, dice="six")}, 'table.t.dice: "six" is not dice'),
        ({"table": d6({"roll": "1+"}, dice="11D6")}, "past the limits"),
        ({"table": d6({"roll": "1+"}, dice="D101")}, "past the limits"),
        (
            {"table": d6({"roll": "1+", "stats": {"Aimm": 1}})},
            'rows 1, stats: no stat is called "Aimm". Did you mean "Aim"',
        ),
        ({"table": d6({"roll": "1+", "trait": "limp"})}, 'no trait is called "limp". Did you mean "Limp"'),
        ({"table": d6({"roll": "1+", "then": "nowhere"})}, 'rows 1, then: no table is called "nowhere"'),
        ({"table": d6({"roll": "1+", "gains": {"gold": 1}})}, 'no counter is called "gold"'),
        ({"table": d6({"roll": "1+", "choose": {"A": {"trait": "X"}}})}, "rows 1, choose.A.trait: no trait"),
        (
            {"table": d6({"roll": "1+", "misses": "some"})},
            "rows 1, misses: at character 1 of `some`: there is no name some",
        ),
        ({"table": d6({"roll": "1+", "then": "t"})}, "table.t: its `then` never ends"),
        ({"table": d6({"roll": "1+", "then": "rest", "except": ["X"]})}, 'no row of rest is called "X"'),
        (
            {"table": d6({"roll": 1, "then": "t", "except": "A"}, {"roll": "2+", "name": "A"})},
            "no row is left to stop on",
        ),
        (
            {"table": d6({"roll": "1+", "name": "X", "choose": {"A": {}, "B": {"then": "t", "except": "X"}}})},
            "choose.B.except",
        ),
        ({"table": d6({"roll": "1+"}, when="battle", needs="Limp")}, "table.t.needs: it is never due"),
        ({"table": d6({"roll": "1+", "gains": {"scrap": "-D6+1"}})}, "could be read in two ways"),
        ({"table": d6({"roll": "1+", "times": 2})}, "it needs a table in `then`"),
        ({"table": d6({"roll": "1+", "then": "rest"}, when="battle")}, "misses is only for a unit"),
        ({"table": d6({"roll": "1+"}, when="killed", **{"for": "troop"})}, 'a troop\'s model is "lost"'),
        ({"table": d6({"roll": "1+"}, when="soon")}, "table.t.when: this should be"),
        ({"table": d6({"roll": "1+"}, needs="Map")}, "table.t.needs: no trait"),
        ({"table": d6(*[{"roll": 1}] * 301)}, "the limit is 300"),
        ({"table": {f"t{n}": d6({"roll": "1+"})["t"] for n in range(197)}}, "to 200 keys"),
        ({"trait": {"Loop": {"trait": "Loop"}}}, "trait.Loop: it never ends"),
        ({"trait": {"Fort": {"of": "army", "stats": {"Grit": 1}}}}, "stats is only for a unit"),
        ({"trait": {"A: B": {}}}, "cannot have a colon"),
        ({"counter": {"Aim": {}}}, "counter.Aim: another figure"),
        ({"counter": {"gold": {"pays": True}}}, "only one counter pays"),
        ({"counter": {"gold": {"start": 9, "most": 5}}}, "counter.gold.start"),
        ({"advance": {"troop": [4, 4]}}, "advance.troop: each Exp total must be higher"),
        ({"stats": {"Save": {"roll": True, "most": 2}}}, "For a best of 2+, write least"),
    ],
)
def test_a_problem_is_told_once_with_its_key(tables, problem):
    found = problems(**tables)
    assert problem in found[0]
    assert len(found) == 1 or "limit" in problem or "200" in problem


def test_two_tables_that_only_lead_to_each_other_never_end_but_one_way_out_is_enough():
    there = {"dice": "D6", "rows": [{"roll": "1+", "then": "t"}]}
    assert len(problems(table=d6({"roll": "1+", "then": "u"}) | {"u": there})) == 2
    assert (
        rust_town(table=d6({"roll": "1-5", "then": "u"}, {"roll": 6}) | {"u": there}).roll("Nix", "t", 1, 1, 6).recorded
    )


@pytest.mark.parametrize(
    ("dice", "rolls"),
    [
        ("d6", ["1 – 3", "4 to 5", 6]),
        ("2 D6", ["2-5, 10-12", "6..9"]),
        ("D%", ["01-50", "51-00"]),
        ("D666", ["111-366", "411+"]),
        ("D6+1", ["2-7"]),
    ],
)
def test_dice_and_results_are_read_as_people_write_them(dice, rolls):
    assert len(
        rust_town(table=d6(*({"roll": roll} for roll in rolls), dice=dice)).state().rules.table["t"].rows
    ) == len(rolls)


def test_check_lists_every_problem_at_once_whatever_its_kind():
    text = (RUST_TOWN / "rust-town.toml").read_text("utf-8")
    slips = {"41-65": "42-65", '"3-6"': '"2-6"', 'trait = "Limp"': 'trait = "Lump"', "victory = 20": "victroy = 20"}
    for right, wrong in (slips | {'then = "rest"': 'then = "rets"', '"10-12"': '"10-13"'}).items():
        text = text.replace(right, wrong)
    result = check(write("ours.toml", text))
    keys = [line.removeprefix("ours.toml, ").partition(":")[0] for line in result.stderr.splitlines()]
    assert (result.exit_code, keys) == (
        1,
        [
            "counter.scrap",
            "table.injury.rows",
            "table.injury.rows 2, trait",
            "table.injury.rows 3, then",
            "table.casualty.rows 2, roll",
            "table.advance.rows 3, roll",
        ],
    )


def test_check_needs_no_campaign_unless_the_file_is_only_a_change():
    assert json.loads(check(RUST_TOWN / "rust-town.toml", "--json").stdout)["tables"] == 4
    change = write("change.toml", "[trait]\nSlow = { stats = { Move = -2 } }\n")
    assert "needs base" in check(change).stderr
    campaign = rust_town("rust.jsonl")
    assert ("traits 4" in check(change, "-c", campaign.path).stdout, len(campaign)) == (True, 2)


def test_the_schema_takes_every_rules_file_here_and_refuses_a_slip():
    validator = jsonschema.Draft202012Validator(json.loads(reports.rules_schema()))
    validator.check_schema(validator.schema)
    presets = ROOT / "rules" / "warledger_rules" / "presets"
    files = [
        *(presets / f"{name}.toml" for name in warledger.PRESETS),
        RUST_TOWN / "rust-town.toml",
        SAMPLES / "tin-soldiers.toml",
    ]
    texts = [*(path.read_text("utf-8") for path in files), reports.starter(warledger.create().state(), "rules")]
    assert [error.message for text in texts for error in validator.iter_errors(tomllib.loads(text))] == []
    assert validator.is_valid({"base": "mordheim", "table": d6({"roll": 1}, **{"for": "troop"})})
    assert not validator.is_valid({"table": d6({"roll": "1+", "die": True})})


@pytest.mark.parametrize("form", ["toml", "csv"])
def test_the_starter_is_a_game_that_the_other_starters_play(form):
    campaign = warledger.create(rules=write("rules.toml", reports.starter(warledger.create().state(), "rules")))
    for army in ("Reds", "Blues"):
        campaign.enlist(write(f"army.{form}", reports.starter(campaign.state(), "army", [army], format=form)))
    campaign.battle(write(f"battle.{form}", reports.starter(campaign.state(), "battle", format=form)))
    assert [(task.army, task.table) for task in campaign.todo()] == [("Reds", "search"), ("Blues", "search")]


@pytest.mark.parametrize("rules", ["mordheim", RUST_TOWN / "rust-town.toml"])
def test_exported_rules_and_listed_values_come_back_unchanged(rules):
    campaign = warledger.create(rules=rules)
    found = campaign.state().rules
    assert not campaign.adopt_rules(write("rules.toml", reports.to_toml(found))).recorded
    values = {key: value for key, value in reports.rule_values(found).items() if value != "none"}
    assert not campaign.set_rules(values).recorded


def test_a_rule_s_key_that_is_not_text_is_refused():
    with pytest.raises(InputError):
        warledger.create(rules={"base": "warzone", 3: 4, "exp": {1: 2}})


def test_an_army_s_trait_cannot_do_to_it_again_what_is_for_a_unit():
    with pytest.raises(InputError, match="only for a unit"):
        warledger.create(rules={"base": "warzone", "trait": {"Curse": {"of": "army", "again": {"stats": {"CC": 1}}}}})
