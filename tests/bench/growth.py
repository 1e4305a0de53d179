"""Work that once grew with the square of its size. Each case sets itself up for a size, and gives what is to be timed."""

import contextlib
import datetime as dt
import time

from generate import STATS, GutterballClub, generate
from msgspec.structs import replace

import warledger
from warledger import actions, reports, table

FIRST_DAY = dt.date(2020, 1, 1)


def heroes(count, stem="Hero", **more):
    return [{"name": f"{stem} {number}", "cost": 30, "stats": STATS | {"W": 900}, **more} for number in range(count)]


def two_armies(units=1, rules="warzone"):
    campaign = warledger.create(rules=rules)
    campaign.enlist([{"name": name, "unit": heroes(units, name)} for name in ("Reds", "Blues")])
    return campaign


def report(number, day=None):
    units = [{"name": "Reds 0", "wounds": 1}, {"name": "Blues 0"}]
    return {"name": f"Battle {number}", "date": day or FIRST_DAY + dt.timedelta(days=4 * number), "unit": units}


def with_battles(count):
    campaign = two_armies()
    for number in range(count):
        campaign.battle(report(number))
    return campaign


def live_battle(units):
    campaign = two_armies(units // 2)
    campaign.open_battle({"unit": [unit.id for unit in campaign.state().units]})
    return campaign


def wounds_in_a_live_battle(size):
    campaign = live_battle(20)
    return lambda: [campaign.wound("Reds 0", f"Blues {number % 10}") for number in range(size)]


def one_wound_among_units(size):
    campaign = live_battle(size)
    return lambda: campaign.wound("Reds 0", "Blues 0")


def undoing_purchases_in_cascade(size):
    campaign = two_armies(size)
    ref = campaign.battle(
        {"date": FIRST_DAY, "unit": [{"name": f"Reds {n}", "wounds": 2} for n in range(size)], "guests": ["Foe"]}
    ).ref
    for number in range(size):
        campaign.spend(f"Reds {number}", "CC")
    return lambda: campaign.undo(ref, cascade=True)


def undoing_one_units_purchases_in_cascade(size):
    campaign = two_armies()
    campaign.set_rules({"buy.slots.hsa": 999})
    ref = campaign.ruling("Reds 0", "exp", 2 * size, "A gift").ref
    for number in range(size):
        campaign.spend("Reds 0", f"Skill {number}", points=1, kind="hsa")
    return lambda: campaign.undo(ref, cascade=True)


def undoing_battles_one_after_another(size):
    campaign = with_battles(size)
    return lambda: [campaign.undo() for _ in range(size)]


def importing_battles_of_one_day(size):
    campaign = two_armies()
    return lambda: campaign.battle([report(number, FIRST_DAY) for number in range(size)], force=True)


def amending_an_army(size):
    campaign = two_armies(size // 2)
    sheets = [replace(sheet, faction="Other") for sheet in campaign.sheets(2)]
    return lambda: campaign.amend(2, sheets)


def rule_changes_half_from_the_start(size):
    campaign = two_armies()
    return lambda: [
        campaign.set_rules({"exp.victory": number + 2}, from_start=bool(number % 2)) for number in range(size)
    ]


def league_of(size):
    campaign = warledger.create()
    campaign.enlist([{"name": f"Army {number}", "player": f"Player {number}"} for number in range(size)])
    pairs = [[f"Army {number}", f"Army {(number + step) % size}"] for number in range(size) for step in (1, 2)]
    days = (FIRST_DAY + dt.timedelta(days=number // 10) for number in range(len(pairs)))
    campaign.battle([{"date": day, "armies": pair, "winners": pair[:1]} for pair, day in zip(pairs, days, strict=True)])
    return campaign


def standings_of_armies(size):
    state = league_of(size).state()
    return lambda: warledger.standings(state)


def raising_armies_from_one_file(size):
    return lambda: warledger.create().enlist(
        [{"name": f"Army {n}", "player": f"Player {n}", "unit": heroes(1)} for n in range(size)]
    )


def a_newer_list(size):
    campaign = two_armies(size)
    return lambda: campaign.enlist({"name": "Reds", "unit": heroes(size, "Reds", weapons=["Axe"])}, update=True)


def battles_with_rolls_left_undone(size):
    campaign, line = (
        warledger.create(rules="mordheim"),
        dict.fromkeys(("M", "WS", "BS", "S", "T", "W", "I", "A", "Ld"), 3),
    )
    campaign.enlist(
        [{"name": name, "unit": [{"name": f"{name} 0", "cost": 30, "stats": line}]} for name in ("Reds", "Blues")]
    )
    return lambda: [campaign.battle(report(number)) for number in range(size)] and campaign.todo()


def reporting_and_confirming(size):
    campaign = two_armies()
    return lambda: [
        campaign.do(actions.Confirm(campaign.battle(report(number)).ref), by="Blue") for number in range(size)
    ]


def two_copies_with_lookalikes(count):
    """Each has the same battles, and the same ruling after each."""
    ours = two_armies()
    copies = ours, ours.copy()
    for copy in copies:
        for number in range(count // 2):
            copy.battle(report(number))
            copy.ruling("Reds 0", "exp", 1, "Painted")
    return copies


def merging_lookalikes(size):
    ours, theirs = two_copies_with_lookalikes(size)
    return lambda: ours.merge(theirs, answers={"identical": "same"})


def opening_a_merged_ledger(size):
    ours, theirs = two_copies_with_lookalikes(size)
    ours.merge(theirs, answers={"identical": "same"})
    return lambda: ours.copy().todo()


def opening_with_lookalikes_unsettled(size):
    ours, theirs = two_copies_with_lookalikes(size)
    ours.merge(theirs, confirm=True)
    return lambda: ours.copy().todo()


def gutterball_matches(size):
    """With their tallies, rules, rolls, offers and limits."""
    return lambda: generate(None, size, seed=1, game=GutterballClub)


def requests_asked_and_agreed(size):
    campaign = two_armies()
    return lambda: [
        campaign.do(actions.Agree(campaign.ruling("Reds 0", "exp", 1, f"Model {number}", ask="Please", by="Red").ref))
        for number in range(size)
    ]


def listing_open_requests(size):
    campaign = two_armies()
    for number in range(size):
        campaign.ruling("Reds 0", "exp", 1, f"Model {number}", ask="Please", by="Red")
    return lambda: campaign.copy().todo()


def crusade_forces_with_limits_and_figures(size):
    campaign, line = warledger.create(rules="crusade"), dict.fromkeys(("M", "T", "Sv", "W", "Ld", "OC"), 3)
    units = [{"name": f"Unit {number}", "cost": 1, "stats": line} for number in range(size)]
    return lambda: campaign.enlist({"name": "Reds", "unit": units})


def auditing_battles(size):
    return with_battles(size).audit


def printing_cards(size):
    state = two_armies(size).state()
    return lambda: reports.cards(state)


def refusing_odds():
    models = [{"name": f"Model {number}", "count": 5, "save": 2 + number % 5, "wounds": 3} for number in range(20)]
    weapons = [{"name": f"Gun {number}", "wounds": 50, "ap": 6} for number in range(4)]
    with contextlib.suppress(warledger.InputError):
        table.odds({"kind": "shooting", "model": models, "weapon": weapons})


CASES = {
    wounds_in_a_live_battle: 15,
    one_wound_among_units: 200,
    undoing_purchases_in_cascade: 50,
    undoing_one_units_purchases_in_cascade: 50,
    undoing_battles_one_after_another: 100,
    importing_battles_of_one_day: 100,
    amending_an_army: 200,
    rule_changes_half_from_the_start: 20,
    standings_of_armies: 50,
    raising_armies_from_one_file: 100,
    a_newer_list: 100,
    battles_with_rolls_left_undone: 30,
    reporting_and_confirming: 50,
    merging_lookalikes: 30,
    opening_a_merged_ledger: 30,
    opening_with_lookalikes_unsettled: 30,
    gutterball_matches: 500,
    requests_asked_and_agreed: 30,
    listing_open_requests: 30,
    crusade_forces_with_limits_and_figures: 50,
    auditing_battles: 100,
    printing_cards: 100,
}


def seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def measure(case):
    """The best of three at its size and at ten times that, after a run to warm up."""
    size = CASES[case]
    case(size)()
    return [min(seconds(case(times * size)) for _ in range(3)) for times in (1, 10)]
