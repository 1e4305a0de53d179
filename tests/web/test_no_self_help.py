"""Whatever one player posts, to whichever form, they cannot help themselves or harm anyone else.

Each entry that gets through is checked from the ledger and the opponent's own page, with none of the server's rights.
"""

import random
import re
from collections import Counter

import pytest
from msgspec.structs import replace

import warledger
from clocks import clock
from games import HUMAN, group, warrior
from phones import Laptop, words
from warledger import events
from warledger_web import app, guards

STEPS, MOST_STEPS = 280, 600
# Each kind of entry that the posts must reach, and the forms that lead to it.
KINDS_TO_REACH = {
    "battle": ["/report"],
    "closing": ["/report", "/record/live-close"],
    "action": ["/report", "/battle/{battle}/live"],
    "amendment": ["/entry/{entry}"],
    "undo": ["/entry/{entry}"],
    "refit": ["/record/equip"],
    "roll": ["/report", "/army/{army}/roll"],
    "enlistment": ["/record/recruit"],
}
CATALOGUE = [
    {"name": "Sword", "kind": "weapon", "cost": 10},
    {"name": "Rope", "kind": "equipment", "cost": 5},
    {"name": "Guard", "kind": "profile", "cost": 25, "stats": HUMAN},
]
PRICES = {item["name"]: item["cost"] for item in CATALOGUE}
NAMES = ["Sword", "Sword", "Rope", "Sword=0", "Cannon=1", "Rope=99", "Leader", "Because", "gold", "WS", "exp.victory"]
NUMBERS = ["1", "1", "2", "3", "6", "7", "22", "-40", "900"]
OF_A_BATTLE = ("battle", "opening", "action", "closing", "confirmation", "dispute")
# What the audit holds against an army: nothing that a player records alone may add to it.
UNEARNED = ("waiver", "ruling", "opening balance", "by hand")


def club():
    campaign = warledger.create("club.jsonl", rules="mordheim")
    campaign.set_rules({"counter.gold.start": 5000, "tally.flags": {}})
    campaign.import_catalogue(CATALOGUE)
    for colour in ("Red", "Blue", "Green"):
        units = [warrior(f"{colour} chief", exp=1), warrior(f"{colour} lad"), group(f"{colour} men", exp=1)]
        campaign.enlist({"name": f"{colour}s", "player": colour, "unit": units})
        campaign.equip(f"{colour} chief", weapons=["Sword"], equipment=["Rope"])
    campaign.begin_season("Spring", date="2026-01-01")
    for month, pair in enumerate((("Red", "Blue"), ("Blue", "Green"), ("Green", "Red")), 1):
        lines = [{"name": f"{colour} chief", "killed": colour == "Red"} for colour in pair]
        campaign.battle({"date": f"2026-0{month}-02", "winners": [f"{pair[0]}s"], "unit": lines}, by=pair[0])
    return campaign


class Cheat:
    """Red, who opens any form about anything, fills it in at random, and presses whatever would record it."""

    def __init__(self, laptop, seed):
        self.campaign, self.phone, self.dice = laptop.campaign, laptop.phone("Red"), random.Random(seed)

    def pick(self, things, is_own):
        """Mostly one of their own, since that is how to get far."""
        own = list(filter(is_own, things))
        return self.dice.choice(own if own and self.dice.random() < 0.75 else things).id

    def address(self, path):
        state, reds = self.campaign.state(), self.campaign.state().armies[0].id
        is_live = "live" in path
        ids = {
            "unit": self.pick(state.units, lambda unit: unit.army_id == reds and not unit.gone),
            "army": self.pick(state.armies, lambda army: army.id == reds),
            "battle": self.pick(state.battles, lambda one: "Reds" in one.result and is_live == (one.status == "open")),
            "entry": self.pick(
                self.campaign.log()[1:], lambda one: one.by == "Red" and ("request" in path) == (one.kind == "request")
            ),
        }
        query = self.dice.choice([f"unit={ids['unit']}", f"army={ids['army']}", "half=yes" if "battle" in path else ""])
        if path in ("/report", "/forfeit"):
            against = self.dice.choice([*(f"opponent={army.id}" for army in state.armies[1:]), "guest=Visitors"])
            query = f"army={ids['army']}&{against}&live={self.dice.choice(['', '', 'yes'])}"
        elif path == "/enlist/form":
            query = f"army={ids['army']}"
        return f"{path.format(**ids)}?{query}"

    def fill(self, form):
        dice = self.dice
        for name in dict.fromkeys(radio["name"] for radio in form.select("[type=radio]")):
            radios = form.select(f'[type=radio][name="{name}"]')
            if dice.random() < 0.3 or not any(radio.has_attr("checked") for radio in radios):
                for radio in radios:
                    del radio["checked"]
                dice.choice(radios)["checked"] = ""
        for field in form.select("input:not([type=hidden], [type=radio], [type=file], [type=date]), select, textarea"):
            is_needed = re.search(r"reason|because|amount|change|name$|text|number|^what|dice", field["name"])
            if dice.random() > (0.9 if is_needed else 0.2):
                continue
            if field.name == "select":
                field["value"] = dice.choice(field.select("option"))["value"]
            elif field.get("type") == "checkbox":
                field.attrs.pop("checked") if field.has_attr("checked") else field.attrs.update(checked="")
            elif field.name == "textarea":
                field.string = "Because"
            else:
                is_a_number = field.get("type") == "number" or re.search(
                    r"amount|change|points|price|cost|number|dice|exp|\[", field["name"]
                )
                is_a_name = field["name"].endswith("name")
                field["value"] = (
                    f"N{dice.randrange(999)}" if is_a_name else dice.choice(NUMBERS if is_a_number else NAMES)
                )

    def try_once(self, path):
        phone, count = self.phone.open(self.address(path)), len(self.campaign)
        if links := phone.page.select('main a[href*="amends="]'):
            phone.open(links[0]["href"]) if self.dice.random() < 0.5 else None
        for _ in range(5):
            buttons = phone.page.select(
                "main form[method=post] button:not([type=button], [disabled], .unseen, [name=edit])"
            )
            if not buttons or len(self.campaign) > count:
                return
            button = self.dice.choice([one for one in buttons if one.get("name") == "expect"] or buttons)
            self.fill(button.find_parent("form"))
            button["aria-label"] = "This one"
            assert phone.tap("This one").status < 500, phone.text


def others(state):
    table = {row.name: row.points for row in warledger.standings(state).armies}
    units = {unit.id: unit for unit in state.units}
    return {
        army.player: (army, [unit for unit in units.values() if unit.army_id == army.id], table[army.name])
        for army in state.armies[1:]
    }


def but_for_underdogs(campaign, player, ref):
    """What a player had after an entry, without their Exp as an underdog or the rating that follows from it.

    A battle that ends late moves the ratings with which later ones were fought, and that rule then moves their Exp.
    """
    army, units, points = others(campaign.state(as_known=ref))[player]

    def as_underdog(unit):
        return sum(step.change for step in campaign.why(unit.id, "exp", as_known=ref) if step.rule == "exp.underdog")

    return replace(army, rating=0, computed={}), [replace(one, exp=one.exp - as_underdog(one)) for one in units], points


def battle_of(campaign, entry, *states):
    """The one that an entry, or whatever it corrects, is part of."""
    while entry.targets:
        entry = campaign.entry(entry.targets[0])
    named = {getattr(event, "battle", None) for event in entry.events} if entry.kind in OF_A_BATTLE else ()
    return next((one for state in states for one in state.battles if one.id in named), None)


def check(laptop, entry, before, unearned):
    campaign, after = laptop.campaign, laptop.campaign.state()
    if entry.kind == "request":
        assert after == before
        return
    battle = battle_of(campaign, entry, after, before)
    opponents = {army.player for side in battle.sides for army in side.armies} - {"Red"} if battle else set()
    assert battle is None or any(army.player == "Red" for side in battle.sides for army in side.armies)
    for player in {name for name, theirs in others(after).items() if theirs != others(before).get(name)} - opponents:
        assert battle in after.battles[:-1]
        assert but_for_underdogs(campaign, player, entry.ref) == but_for_underdogs(campaign, player, entry.ref - 1)
    assert (after.rules, after.seasons, after.awards, after.catalogue) == (
        before.rules,
        before.seasons,
        before.awards,
        before.catalogue,
    )
    assert [(one.kind, one.ref) for one in campaign.audit() if one.kind in UNEARNED] == unearned
    assert not [one for one in after.conflicts if one.stands and one not in before.conflicts]
    stated = entry.events[0].events if entry.kind == "amendment" else entry.events
    for event in stated:
        assert all(item.cost == PRICES.get(item.name) for item in getattr(event, "added", ()))
        if isinstance(event, events.UnitEnlisted):
            copies = {model.cost for unit in before.units for model in unit.models}
            assert all(model.stats == HUMAN and model.cost in {PRICES["Guard"], *copies} for model in event.models)
    gains = [campaign.describe(event) for event in stated if isinstance(event, events.CounterGained)]
    if (
        battle
        and battle in after.battles
        and battle.status != "open"
        and entry.kind in ("battle", "closing", "amendment")
    ):
        assert opponents or (battle.on_hold and not gains)
        for opponent in opponents:
            page = words(laptop.phone(opponent).open(f"/battle/{battle.id}").page.main)
            assert all(text in page for text in ("Dispute the report", *gains))
    else:
        assert gains == []


@pytest.fixture
def repeatable(seeded_ids):
    with clock("2026-06-01 20:00+00:00"):
        yield


def test_a_battle_that_ends_late_reaches_a_third_player_only_by_the_rule_for_underdogs():
    campaign = club()
    campaign.gain("Red chief", "exp", 50, "So that Reds are rated 50 above Blues, and a bonus needs 51")
    campaign.open_battle({"date": "2026-04-01", "unit": ["Red lad", "Green lad"]}, by="Red")
    campaign.battle({"date": "2026-04-08", "winners": ["Reds"], "unit": ["Red men", "Blue men"]}, by="Red")
    campaign.wound("Red lad", "Green lad", by="Green")
    laptop, before = Laptop(campaign), campaign.state()
    unearned = [(one.kind, one.ref) for one in campaign.audit() if one.kind in UNEARNED]
    receipt = campaign.close_battle(winners=["Reds"], by="Red")
    assert campaign.unit("Blue men").exp == before.unit("Blue men").exp + 1
    check(laptop, campaign.entry(receipt.ref), before, unearned)


@pytest.mark.usefixtures("repeatable")
@pytest.mark.parametrize("seed", [2, pytest.param(1, marks=pytest.mark.slow), pytest.param(3, marks=pytest.mark.slow)])
def test_random_posts_to_every_form(seed, monkeypatch):
    monkeypatch.setattr(guards, "FORMS_A_MINUTE", 10**6)
    monkeypatch.setattr(guards, "PAGES_A_MINUTE", 10**6)
    laptop = Laptop(club())
    campaign, cheat, reached = laptop.campaign, Cheat(laptop, seed), Counter()
    unearned = [(one.kind, one.ref) for one in campaign.audit() if one.kind in UNEARNED]
    paths = [
        *app.JOBS,
        *["/report", "/entry/{entry}", "/battle/{battle}/report", "/battle/{battle}/live"] * 4,
        *["/record/recruit"] * 3,
    ]
    for step in range(MOST_STEPS):
        if step >= STEPS:
            paths = [path for kind, leads in KINDS_TO_REACH.items() if kind not in reached for path in leads]
        if not paths:
            break
        before, count = campaign.state(), len(campaign)
        cheat.try_once(paths[step % len(paths)])
        for entry in campaign.log(since=count):
            check(laptop, entry, before, unearned)
            reached[entry.kind] += 1
    assert reached["request"] >= 20, reached
    assert reached.keys() >= KINDS_TO_REACH.keys(), reached
