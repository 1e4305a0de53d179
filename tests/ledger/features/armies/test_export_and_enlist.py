"""Exporting an army and enlisting it elsewhere keeps all of each unit, under every preset."""

import contextlib
import datetime as dt
import random
import tomllib
from collections import Counter

import pytest

import random_mechanisms as mechanisms
import random_steps as steps
import warledger
import warledger_demo
from clocks import clock
from games import after_the_sump, due, rust_town_rules
from kit import answered, campaign_of, earn, figures, hero, refused, write
from scribing import MARINE
from warledger import reports
from write_corpus import GAMES

pytestmark = pytest.mark.usefixtures("seeded_ids")
START = dt.datetime(2026, 3, 2, 20, tzinfo=dt.UTC)
WARZONE = (
    steps.battle,
    steps.battle,
    steps.spend,
    steps.choose,
    steps.promote,
    steps.ruling,
    steps.equip,
    steps.give_up,
)
WITH_ROLLS = (mechanisms.skirmish, *mechanisms.ROLLS, *mechanisms.UPKEEP)
STEPS = {
    "warzone": WARZONE,
    "40k": (steps.battle, steps.ruling, steps.equip),
    "mordheim": (*WITH_ROLLS, mechanisms.skirmish, mechanisms.roll),
    "own-game": WITH_ROLLS,
}
WANTED = {
    "warzone": {"exp", "deaths", "veteran", "choices", "battles", "wounds", "casualties"},
    "40k": {"battles", "wounds", "casualties"},
    "mordheim": {"exp", "traits", "roll", "battles"},
    "own-game": {"exp", "traits", "counters", "roll", "battles"},
}


def as_toml(campaign, army):
    return write("army.toml", reports.to_toml(campaign.army_sheet(army)))


def as_csv(campaign, army):
    return write("army.csv", reports.army_table(campaign.army_sheet(army)))


def enlisted_elsewhere(campaign, exported):
    state = campaign.state()
    elsewhere = warledger.create(rules=tomllib.loads(reports.to_toml(state.rules)))
    for army in state.armies:
        elsewhere.enlist(exported(campaign, army.id))
    return elsewhere


def all_of_it(campaign):
    """Each serving unit's figures, what it has to do, and what it can buy. What it was first enlisted with is history."""
    state = campaign.state()
    serving = {f"{unit.army}/{unit.name}": unit for unit in state.units if unit.strength and not unit.gone}
    units = {name: unit for name, unit in figures(state).items() if name in serving}
    for unit in units.values():
        del unit["starting_cost"]
        unit["abilities"] = sorted(unit["abilities"])
        unit["models"] = [model | {"enlisted": None} for model in unit["models"] if model["count"]]
    tasks = Counter((task.kind, task.army, task.unit, task.table) for task in campaign.todo() if task.kind != "doubt")
    offers = {
        name: [(one.name, one.price, bool(one.refusal)) for one in campaign.offers(unit.id)]
        for name, unit in serving.items()
    }
    armies = [
        (army.name, army.counters, army.traits, army.rating, [item.name for item in army.stash])
        for army in state.armies
    ]
    return units, tasks, offers, armies


@pytest.mark.parametrize("game", STEPS)
def test_a_random_army_keeps_all_that_it_has(game):
    reached = set()
    for seed in range(2):
        dice = random.Random(f"{game} {seed}")
        with clock(START):
            campaign = GAMES[game][0](None)
        for day in range(48):
            with clock(now := START + dt.timedelta(days=4 * day)):
                with contextlib.suppress(warledger.LedgerError):
                    if action := dice.choice(STEPS[game])(steps.Turn(campaign, now.date(), dice)):
                        answered(action.run, campaign)
                if day % 12 == 11:
                    expected = units, tasks, _, _ = all_of_it(campaign)
                    assert all_of_it(enlisted_elsewhere(campaign, as_toml)) == expected
                    assert all_of_it(enlisted_elsewhere(campaign, as_csv)) == expected
                    reached |= {key for unit in units.values() for key, value in unit.items() if value}
                    reached |= {kind for kind, *_ in tasks}
    assert WANTED[game] - reached == set()


@pytest.mark.parametrize("exported", [as_toml, as_csv])
def test_a_roll_that_is_due_is_still_due_and_can_be_made(exported):
    campaign = after_the_sump()
    elsewhere = warledger.create(rules=rust_town_rules())
    for army in ("Rats", "Crows"):
        elsewhere.enlist(exported(campaign, army))
    assert sorted(due(elsewhere)) == sorted(due(campaign))
    elsewhere.roll("Vex", "injury", 23)
    assert (elsewhere.unit("Vex").traits, ("Vex", "injury") in due(elsewhere)) == (("Limp",), False)


@pytest.mark.parametrize("exported", [as_toml, as_csv])
def test_a_veteran_with_no_exp_left_is_still_one(exported):
    campaign = campaign_of(hero())
    earn(campaign, "Hero", 3)
    campaign.spend("Hero", "CC")
    elsewhere = enlisted_elsewhere(campaign, exported)
    assert (elsewhere.unit("Hero").exp, elsewhere.unit("Hero").veteran) == (0, True)
    refused(elsewhere, "gear.", elsewhere.equip, "Hero", weapons=["Knife=2"])


@pytest.mark.parametrize("exported", [as_toml, as_csv])
def test_the_demo_s_armies_keep_their_profiles_and_bring_no_warning(exported):
    campaign, elsewhere = warledger_demo.build("demo.jsonl"), warledger.create()
    assert [elsewhere.enlist(exported(campaign, army.id)).warnings for army in campaign.state().armies] == [()] * 5
    assert all_of_it(elsewhere)[0] == all_of_it(campaign)[0]
    assert any(model.profile for unit in elsewhere.state().units for model in unit.models)


def test_a_name_with_any_separator_is_quoted():
    campaign = warledger.create(rules="40k")
    campaign.enlist(
        {"name": "Reds", "unit": [{"name": "One;=2+2", "cost": 1, "stats": dict(list(MARINE.items())[:9])}]}
    )
    assert ',"One;=2+2",' in reports.army_table(campaign.army_sheet("Reds"))
