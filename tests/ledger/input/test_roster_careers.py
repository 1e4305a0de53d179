"""Careers, stashes and costs in made-up rosters, and the shapes in which they hide their models."""

import pytest

import warledger
from games import GANGER, HUMAN, play
from kit import refused, write
from scribing import GUN, profile, roster


def pick(name, kind="upgrade", number=1, points=0, *, group="", holds="", inside=(), tags=(), rules=(), cost=" gc"):
    parts = f"<profiles>{holds}</profiles><selections>{''.join(inside)}</selections>"
    parts += f'<costs><cost name="{cost}" value="{points}"/></costs>'
    parts += f"""<categories>{"".join(f'<category name="{tag}"/>' for tag in tags)}</categories>"""
    parts += f"""<rules>{"".join(f'<rule name="{rule}"/>' for rule in rules)}</rules>"""
    return f'<selection name="{name}" type="{kind}" number="{number}" group="{group}">{parts}</selection>'


def gun(name, points=0, kind="upgrade", holds="", **more):
    return pick(name, kind, points=points, holds=profile(name.split(" and ")[0], GUN, "Weapon") + holds, **more)


def hero(*inside, name="Reeve", stats=(), **more):
    return pick(name, "model", points=50, holds=profile(name, HUMAN | dict(stats)), inside=inside, **more)


def enlisted(*units, rules="mordheim", total=None):
    campaign = warledger.create(rules=rules)
    return campaign, campaign.enlist(write("list.ros", roster(*units, total=total))).warnings


def advance(name, number=1):
    return pick(name, number=number, group="Characteristic Increases")


LEG = pick("Leg Wound", group="Serious Injuries", inside=[pick("-1 M"), pick("DummyEntry")])
VETERAN = (pick("Experience", number=130), advance("+1 WS", 2), LEG, gun("Pike", 12))


def test_a_career_is_an_opening_balance_that_the_stats_hold_already():
    injuries = [pick("Madness", inside=[pick("Frenzy")]), pick("Blinded in One Eye"), pick("Bad Dreams")]
    more = pick("Serious Injuries", inside=injuries), pick("Dodge", group="Skills::Speed")
    campaign, warnings = enlisted(hero(*VETERAN, *more, stats={"M": 3, "WS": 5, "BS": 2}, rules=["Leader"]))
    reeve = campaign.unit("Reeve")
    assert (reeve.exp, reeve.cost, reeve.models[0].weapons, reeve.equipment, warnings) == (130, 62, ("Pike",), (), ())
    assert reeve.traits == ("Leader", "Leg wound", "Frenzy", "One eye", "Skill: Dodge")
    assert (reeve.stats, reeve.note, campaign.todo()) == (
        HUMAN | {"M": 3, "WS": 5, "BS": 2},
        "Serious Injuries: Bad Dreams",
        (),
    )
    assert [[step.value for step in campaign.why("Reeve", stat)] for stat in ("WS", "M")] == [[3, 5], [4, 3]]


@pytest.mark.parametrize(("count", "on_the_models"), [(3, False), (3, True), (1, False)])
def test_a_group_shares_its_exp_and_is_a_troop_whatever_its_size(count, on_the_models):
    career = [pick("Experience", number=4 * count**on_the_models), advance("+1 I", count**on_the_models)]
    men = pick("Men", "model", count, 20 * count, inside=career if on_the_models else ())
    inside = [men, *(() if on_the_models else career)]
    campaign, _ = enlisted(
        pick("Men", "unit", holds=profile("Men", HUMAN | {"I": 4}), inside=inside, tags=["Henchmen"])
    )
    unit = campaign.unit("Men")
    assert (unit.kind, unit.exp, len(unit.models), unit.stats["I"], unit.models[0].enlisted["I"]) == (
        "troop",
        4,
        1,
        4,
        3,
    )


def test_a_henchman_who_was_promoted_is_a_hero():
    campaign, _ = enlisted(hero(pick("Promoted"), tags=["Henchmen"]))
    assert (campaign.unit("Reeve").kind, campaign.unit("Reeve").equipment) == ("individual", ())


def test_the_stash_is_the_army_s():
    inside = [pick("Gold", number=35, points=35), pick("Wyrdstone", number=2), gun("Pike", 24, number=2), pick("Rope")]
    campaign, warnings = enlisted(hero(), pick("Stash", "model", inside=inside), total=109)
    (army,) = campaign.state().armies
    assert (army.counters, len(campaign.state().units)) == ({"gold": 35, "wyrdstone": 2}, 1)
    assert [(item.name, item.kind, item.cost) for item in army.stash] == [("Pike", "weapon", 12)] * 2 + [
        ("Rope", "equipment", 0)
    ]
    assert not any("claims" in warning for warning in warnings)


@pytest.mark.parametrize(("advances", "shown"), [(2, 5), (3, 6), (4, 6), (1, 6)])
def test_a_newer_list_doubles_nothing(advances, shown):
    """The ledger has a third advance, which the list may lack, have, or account for wrongly."""
    campaign, _ = enlisted(hero(pick("Experience", number=1), advance("+1 WS", 2), LEG, stats={"M": 3, "WS": 5}))
    campaign.enlist({"name": "Blues"})
    play(campaign, "Reeve")
    campaign.roll("Reeve", "advance", 7, picks=["WS"])
    newer = hero(
        pick("Experience", number=2), advance("+1 WS", advances), LEG, gun("Pike", 12), stats={"M": 3, "WS": shown}
    )
    campaign.enlist(write("newer.ros", roster(newer)), update=True)
    reeve = campaign.unit("Reeve")
    assert (reeve.exp, reeve.traits, reeve.stats["WS"], reeve.stats["M"], reeve.cost) == (2, ("Leg wound",), 6, 3, 62)


def test_a_list_that_is_ahead_of_the_ledger_is_warned_of():
    campaign, _ = enlisted(hero())
    (warning,) = campaign.enlist(
        write("newer.ros", roster(hero(*VETERAN[:3], stats={"M": 3, "WS": 5}))), update=True
    ).warnings
    assert ("130 Exp, +2 WS and Leg wound" in warning, campaign.unit("Reeve").stats) == (True, HUMAN)


def marshal(rank="Blooded", exp=9):
    career = [
        pick("Experience Points", number=exp, group="Crusade"),
        pick("Battles Played", number=4, group="Crusade::Battle Tallies"),
        pick("Enemy Units Destroyed", number=2, group="Crusade::Battle Tallies"),
        pick("Sharp Eyes", group="Crusade::Battle Honours::Battle Traits"),
        pick("Dented", group="Crusade::Battle Scars"),
        pick("Fatigued", group="Crusade::Battle Scars"),
        pick("Signet", points=15, group="Enhancements"),
    ]
    body = profile("Marshal", {"M": '6"', "T": 4, "SV": "3+", "W": 5, "LD": "6+", "OC": 1})
    return pick(
        f"Marshal ({rank})", "model", 1, 85, holds=body, inside=[gun("Pistol"), *career], tags=["Character", "Infantry"]
    )


def test_a_crusade_card_goes_on_where_it_left_off():
    campaign, _ = enlisted(marshal(), rules="crusade")
    campaign.enlist({"name": "Blues"})
    play(campaign, {"name": "Marshal", "kills": 1})
    campaign.enlist(write("newer.ros", roster(marshal("Battle-hardened", 11))), update=True)
    unit = campaign.unit("Marshal")
    assert unit.traits == ("Character", "Honour: Sharp Eyes", "Battle Scar: Dented", "Fatigued", "Enhancement: Signet")
    assert (unit.exp, unit.rank, unit.cost, unit.battles, unit.stats["OC"]) == (11, "Blooded", 100, 5, 1)
    assert (unit.computed, unit.choices, unit.equipment) == ({"crusade-points": -1}, (), ())


def test_under_rules_that_lack_them_honours_and_scars_are_a_note():
    unit = enlisted(marshal(), rules="40k")[0].unit("Marshal")
    assert (unit.exp, unit.cost, unit.equipment) == (9, 100, ("Signet",))
    assert unit.note.splitlines()[1:] == ["Battle Honours: Sharp Eyes", "Battle Scars: Dented, Fatigued"]


def test_what_a_roster_charges_for_an_advance_is_not_added_twice():
    def boss(times):
        inside = [pick("Ballistic Skill", number=times, points=20 * times, group="Advancements")]
        return pick(
            "Boss",
            "model",
            1,
            100,
            holds=profile("Boss", GANGER | {"BS": f"{4 - times}+"}),
            inside=inside,
            tags=["Champion"],
        )

    campaign, _ = enlisted(boss(1), rules="necromunda")
    campaign.gain("Boss", "exp", 8)
    campaign.spend("Boss", "BS")
    campaign.enlist(write("newer.ros", roster(boss(2))), update=True)
    unit = campaign.unit("Boss")
    assert (unit.exp, unit.cost, unit.stats["BS"], campaign.army("Host").counters["credits"]) == (0, 140, "2+", 880)


def test_gear_keeps_the_roster_s_price():
    campaign, _ = enlisted(hero(gun("Pike", 12)))
    campaign.sell("Reeve", "Pike")
    assert (campaign.unit("Reeve").cost, campaign.army("Host").counters["gold"]) == (50, 500 - 62 + 6)


ATHLETE = {"MA": 7, "ST": 2, "AG": "3+", "PA": "4+", "AV": "8+", "Cost": "155,000"}


def test_the_only_kind_of_cost_is_the_price_and_a_row_of_figures_is_a_model():
    rules = {"name": "Bowl", "stats": {stat: {} for stat in ("MA", "ST", "AG", "PA", "AV")}}
    campaign, warnings = enlisted(
        pick("Ogre", "model", 1, 155_000, holds=profile("Ogre", ATHLETE, "Player"), cost="TV"), rules=rules
    )
    assert (campaign.unit("Ogre").cost, [*campaign.unit("Ogre").stats.values()], warnings) == (
        155_000,
        [7, 2, "3+", "4+", "8+"],
        (),
    )


def test_of_several_kinds_of_cost_none_is_guessed():
    campaign = warledger.create(rules="40k")
    path = write("list.ros", roster(hero(pick("Relic", points=1, cost="CP"), cost="PL")))
    refused(campaign, "it has no points, only CP and PL", campaign.enlist, path)
    campaign.set_rules({"roster.cost": ["PL"]})
    campaign.enlist(path)
    assert campaign.unit("Reeve").cost == 50


BODY, RULE = profile("Toad Knight", HUMAN), profile("Chief", {"Text": "He leads."}, "Abilities")


@pytest.mark.parametrize(
    ("unit", "models"),
    [
        (
            pick(
                "Knights",
                "unit",
                holds=BODY,
                inside=[pick("3 Toad Knights", "model", 1, 60), pick("Knights of the Fen - 1-2")],
            ),
            {"Toad Knights": 3},
        ),
        (
            pick(
                "Toads",
                "unit",
                holds=BODY,
                inside=[pick("5 Toad Knights", "model", 2, 60), pick("Chief", "model", holds=RULE)],
            ),
            {"Toad Knights": 9, "Toad Knights with Chief": 1},
        ),
        (pick("Toad Knight", "model", holds=BODY, inside=[gun("Long Lance", 60, "model")]), {"Toad Knight": 1}),
        (pick("Toad Knight", "model", inside=[gun("Lance and Shield", 60, "model", BODY)]), {"Toad Knight": 1}),
        *(
            (
                pick(
                    "Newt Riders",
                    holds=profile("Newt Rider", HUMAN),
                    inside=[pick("Rider", "model", 4, 60), pick("Newt", number=mounts, holds=profile("Newt", HUMAN))],
                ),
                {"Rider": 4},
            )
            for mounts in (1, 4)
        ),
    ],
)
def test_tags_champions_loadouts_and_mounts_are_no_models(unit, models):
    (found,) = enlisted(unit, rules="40k")[0].state().units
    assert ({model.name: model.count for model in found.models}, found.cost) == (models, 60)


def test_an_army_s_settings_need_no_warning():
    assert enlisted(pick("Battle Size", inside=[pick("Small")], tags=["Configuration"]), hero())[1] == ()


def after_a_battle(*gear, **more):
    campaign, _ = enlisted(hero(pick("Experience", number=1), *gear, **more))
    campaign.enlist({"name": "Blues"})
    play(campaign, {"name": "Reeve", "killed": True})
    return campaign


def test_a_newer_list_that_names_a_career_beside_the_printed_stats_changes_no_stat():
    campaign = after_a_battle()
    campaign.roll("Reeve", "injury", 22)
    campaign.roll("Reeve", "advance", 7, picks=["WS"])
    campaign.enlist(write("newer.ros", roster(hero(advance("+1 WS"), LEG, gun("Pike", 12)))), update=True)
    assert campaign.unit("Reeve").stats == HUMAN | {"WS": 4, "M": 3}


def test_gear_that_a_newer_list_drops_does_not_pay_for_gear_that_it_takes():
    campaign = after_a_battle(gun("Pike", 50))
    campaign.enlist(write("newer.ros", roster(hero(gun("Pistol", 30)))), update=True)
    assert campaign.state().armies[0].counters["gold"] == 500 - 50 - 50 - 30


def test_a_newer_list_does_not_bring_back_a_hero_whom_an_injury_retired():
    campaign = after_a_battle(pick("One eye", group="Serious Injuries"))
    campaign.roll("Reeve", "injury", 31)
    receipt = campaign.enlist(write("newer.ros", roster(hero())), update=True)
    assert (campaign.unit("Reeve").status, "a rule retired it" in receipt.warnings[-1]) == ("retired", True)


def test_an_advance_that_only_the_list_has_is_warned_of():
    campaign, _ = enlisted(hero())
    (warning,) = campaign.enlist(
        write("newer.ros", roster(hero(advance("+1 WS"), stats={"WS": 4}))), update=True
    ).warnings
    assert "the list gives it +1 WS" in warning


def test_abilities_give_traits_and_headings_recovery_and_hired_swords_are_understood():
    ability = profile("Leader", {"Description": "Leads"}, "Abilities")
    inside = [pick("Upgrades so far", inside=[pick("+1 WS")]), pick("In Recovery")]
    leader = pick("Reeve", "model", points=50, holds=profile("Reeve", HUMAN) + ability, inside=inside)
    campaign, _ = enlisted(leader, hero(name="Grub", tags=["Hired Swords"]))
    reeve = campaign.unit("Reeve")
    assert (reeve.traits, reeve.equipment, reeve.misses, campaign.unit("Grub").kind) == (("Leader",), (), 1, "troop")
