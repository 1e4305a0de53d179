import re
from pathlib import Path

import pytest

import warledger
from kit import campaign_of, hero
from warledger import reports

IDS = {
    "warzone": """exp.participation exp.victory exp.wound buy.stat buy.item buy.slots cost.frozen cost.death gear.locked
        gear.pool gear.sidearm-or-sword gear.sergeant-shotgun gear.shotgun-options troop.no-spending troop.refill
        troop.lone-survivor troop.rank club.no-starting-hsa club.battle-size club.handicap club.listed-weapons
        club.no-mortars club.no-chronicles club.format combat.def combat.sidearm combat.heavy-pickup combat.rocket
        combat.slugs combat.shotgun-mode combat.extra-cover combat.indirect combat.deviation""",
    "40k": """shooting.round-robin shooting.weapon-order shooting.fast-dice area.hits area.blast-cover area.barrage-cover
        assault.failed-charge assault.allocation assault.characters""",
}


@pytest.mark.parametrize("preset", IDS)
def test_each_rule_is_in_the_rulebook_and_has_a_test_named_for_it(preset):
    printed = {rule.id for rule in reports.rulebook(warledger.create(rules=preset).state().rules)}
    source = "".join(path.read_text("utf-8") for path in Path(__file__).parent.parent.rglob("test_*.py"))
    assert [rule for rule in IDS[preset].split() if rule not in printed] == []
    assert [rule for rule in printed if f"def test_{re.sub('[.-]', '_', rule)}(" not in source] == []


def test_the_rulebook_has_the_club_s_values_and_says_that_def_is_reconstructed():
    campaign = warledger.create()
    campaign.set_rules({"cost.death": 35})
    book = {rule.id: " ".join([rule.text, *rule.readings]) for rule in reports.rulebook(campaign.state().rules)}
    assert "35%" in book["cost.death"]
    assert "reconstruct" in book["combat.def"]


def test_no_slots_at_all_is_in_the_rulebook():
    rules = campaign_of(hero(), settings={"buy.slots.hsa": 0}).state().rules
    assert "0 HSAs" in reports.rule(rules, "buy.slots").text
