"""Moving a unit or an item."""

import warledger
from games import after_the_sump, conflicts, rust_town, scrap
from kit import refused

STATS = {"Move": 4, "Aim": 3, "Grit": 3, "Hits": 1}


def recruit(campaign, name="Tick", cost=10, **more):
    return campaign.enlist({"name": "Rats", "unit": [{"name": name, "cost": cost, "stats": STATS, **more}]})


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
