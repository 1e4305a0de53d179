"""What is on a model's card decides what it may do, and what cannot be read there is never guessed."""

import pytest

import warledger
from kit import campaign_of, hero, refused, report, squad
from warledger import table


def shot_at(**stats):
    campaign = warledger.create(rules="40k")
    others = {name: stats.pop(name) for name in list(stats) if name == "INV"}
    unit = {"name": "Lord", "cost": 90, "stats": {"W": 3, "T": 4} | stats, "other_stats": others}
    receipt = campaign.enlist({"name": "Reds", "unit": [unit]})
    campaign.open_battle({"date": "2026-01-01", "guests": ["Them"], "unit": ["Lord"]})
    return campaign, " ".join(receipt.warnings)


@pytest.mark.parametrize(
    ("stats", "against_a_lasgun", "against_a_lascannon"),
    [
        *(
            ({"Save": save}, 2, 5)
            for save in ("2+/5++", "2+ / 5++", "2+ 5++", "2+ (5++)", "2+/5+", "2+, 5+ inv", "5++/2+")
        ),
        ({"Save": "3+"}, 3, None),
        ({"Save": 3}, 3, None),
        ({"Save": "4++"}, 4, 4),
        ({"Save": "-/5++"}, 5, 5),
        ({"Save": "3+/-"}, 3, None),
        ({"Save": "-"}, None, None),
        ({"Save": "3+", "INV": "4++"}, 3, 4),
        ({"Save": "3+/6++", "INV": "4+"}, 3, 4),
    ],
)
def test_a_model_takes_the_saves_on_its_card(stats, against_a_lasgun, against_a_lascannon):
    campaign, warnings = shot_at(**stats)
    needs = [need for need in (against_a_lasgun, against_a_lascannon) if need]
    receipt = campaign.attack(table.sketch("", "1 Lasgun, 1 Lascannon AP2"), "Lord", rolls=needs)
    saves = [event.save.need for event in campaign.entry(receipt.ref).events[1:]]
    assert (saves, warnings) == ([against_a_lasgun, against_a_lascannon], "")


@pytest.mark.parametrize(
    "stats", [{"Save": "3+*"}, {"Save": "special"}, {"Save": 12}, {"Save": "4++/5++"}, {"INV": "see text"}]
)
def test_a_save_that_cannot_be_read_is_warned_of_and_then_refused(stats):
    campaign, warnings = shot_at(**stats)
    assert "which is no save" in warnings
    refused(campaign, "which is no save", campaign.attack, table.sketch("", "1 Lasgun"), "Lord", rolls=[6])
    assert campaign.attack(table.sketch("Lord 3+/5++", "1 Lasgun"), "Lord", rolls=[6]).summary.endswith("1 saved")


def test_nor_is_a_toughness_guessed_where_it_matters_and_odd_wounds_are_warned_of():
    campaign, warnings = shot_at(T="4(5)", W="3*")
    assert "no number of Wounds" in warnings
    refused(campaign, "not one number", campaign.attack, table.sketch("", "1 Lascannon S9"), "Lord")
    assert campaign.attack(table.sketch("", "1 Lasgun"), "Lord").recorded


def test_each_dropped_heavy_weapon_is_picked_up_once():
    gunners = squad()
    gunners["model"][0]["weapons"] = ["Charger"]
    campaign = campaign_of(gunners)
    campaign.open_battle(report(campaign, "Squad", "Foe"))
    for _ in range(2):
        campaign.lose("Squad", model="Trooper")
        campaign.pick_up("Squad", "Charger")
        refused(campaign, "picked up already (combat.heavy-pickup)", campaign.pick_up, "Squad", "Charger")


def sidearm_attack(*weapons):
    campaign = campaign_of(hero(stats={"MW": 15}, weapons=weapons))
    tags = {"Aggressor": "sidearm", "Invader": "assault rifle"}
    campaign.import_catalogue(
        [{"name": name, "kind": "weapon", "cost": 1, "tags": [tag]} for name, tag in tags.items()]
    )
    return table.to_hit(campaign.unit("Hero"), 12, sidearm=True, catalogue=campaign.state().catalogue)


@pytest.mark.parametrize("weapons", [["Assault rifle"], ["Shotgun + slugs", "Sword"]])
def test_a_model_with_no_sidearm_makes_no_sidearm_attack(weapons):
    with pytest.raises(warledger.Refusal, match=r"has no sidearm.*combat\.sidearm"):
        table.to_hit(campaign_of(hero(weapons=weapons)).unit("Hero"), 12, sidearm=True)


def test_a_sidearm_is_told_by_its_tag_or_its_name_and_a_doubt_is_said():
    with pytest.raises(warledger.Refusal):
        sidearm_attack("Invader")
    for weapons, doubted in (
        (["Invader", "Aggressor"], False),
        (["Punisher Handgun"], False),
        (["Gizmo"], True),
        ([], True),
    ):
        result = sidearm_attack(*weapons)
        assert (result.need, "check it" in result.working[0]) == (15 - 3, doubted)
