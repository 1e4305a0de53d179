"""Campaigns under a club's own mechanisms, for tests to read as: these rules, this battle, that roll."""

import datetime as dt
import tomllib

import warledger
from kit import SAMPLES

RUST_TOWN, GUTTERBALL = SAMPLES / "rust-town", SAMPLES / "gutterball"
HUMAN = {"M": 4, "WS": 3, "BS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}


def rust_town_rules(**tables):
    """Each of `tables` is laid over the table of that name."""
    rules = tomllib.loads((RUST_TOWN / "rust-town.toml").read_text("utf-8"))
    return rules | {name: rules.get(name, {}) | table for name, table in tables.items()}


def rust_town(path=None, **tables):
    """Rats have Nix and four Scrappers, with 160 scrap. Crows have Vex and three Pickers, with 155."""
    campaign = warledger.create(path, rules=rust_town_rules(**tables))
    campaign.enlist(RUST_TOWN / "armies.csv")
    return campaign


def after_the_sump(path=None, **tables):
    """Six rolls are due from #3: Vex's injury, three casualties, and advances for Nix and Vex."""
    campaign = rust_town(path, **tables)
    campaign.battle(RUST_TOWN / "battle-1.toml")
    return campaign


def gutterball_rules(**tables):
    """Each of `tables` is laid over the table of that name."""
    rules = tomllib.loads((GUTTERBALL / "gutterball.toml").read_text("utf-8"))
    return rules | {name: rules.get(name, {}) | table for name, table in tables.items()}


def gutterball(path=None, **tables):
    """Eels have Moss and Pip, who is a Youth, with 120 coin. Gulls have Tarn and Wick, with 100."""
    campaign = warledger.create(path, rules=gutterball_rules(**tables))
    campaign.enlist(GUTTERBALL / "clubs.csv")
    return campaign


def after_fish_dock(path=None, **tables):
    """Eels have won #4, and The Cup with it. Moss has 8 Fame and a Knack to choose, and three rolls are due."""
    campaign = gutterball(path, **tables)
    campaign.grant("Gulls", "The Cup")
    campaign.battle(GUTTERBALL / "match-1.toml")
    return campaign


def baller(name, cost=10, **more):
    return {"name": name, "cost": cost, "stats": {"Pace": 5, "Catch": 4}, **more}


def tasks(campaign, kind):
    return [task.text for task in campaign.todo() if task.kind == kind]


def warrior(name, cost=30, stats=(), **more):
    return {"name": name, "cost": cost, "stats": HUMAN | dict(stats), **more}


def group(name, count=3, cost=25, **more):
    return {"name": name, "kind": "troop", "model": [{**warrior("Man", cost), "count": count}], **more}


def warband(*units, path=None):
    """Under the Mordheim preset: Reds has these, and Blues a hero called Foe and a group called Mob."""
    campaign = warledger.create(path, rules="mordheim")
    campaign.enlist({"name": "Reds", "unit": list(units)})
    campaign.enlist({"name": "Blues", "unit": [warrior("Foe"), group("Mob", 9)]})
    return campaign


def play(campaign, *lines, winner=None, options=(), **facts):
    """A battle of the first two armies, a week after the last. Each line is a unit's name or its table."""
    state = campaign.state()
    date = state.battles[-1].date + dt.timedelta(days=7) if state.battles else dt.date(2026, 3, 7)
    report = {
        "name": f"Battle {len(state.battles) + 1}",
        "date": date,
        "armies": [army.name for army in state.armies[:2]],
    }
    return campaign.battle(
        report | {"winners": [winner] if winner else [], "unit": list(lines)} | facts, **dict(options)
    )


def out_of_action(name):
    return {"name": name, "killed": True}


def due(campaign):
    return [(task.unit or task.army, task.table) for task in campaign.todo() if task.kind == "roll"]


def conflicts(campaign):
    return [(conflict.ref, conflict.kind) for conflict in campaign.state().conflicts]


def trail(campaign, holder, figure):
    return [(step.change, step.value) for step in campaign.why(holder, figure)]


def scrap(campaign, army):
    return campaign.army(army).counters["scrap"]


def crusader(name, cost=100, count=1, **more):
    model = {"name": name if count == 1 else "Trooper", "count": count, "cost": cost // count}
    return {"name": name, "model": [model | {"stats": {"M": '6"', "T": 4, "W": 2, "OC": 2}}], **more}


def crusade(*units, path=None):
    """Reds has these, or else Cap and Squad. Blues has Lord and Mob. Each costs 100."""
    campaign = warledger.create(path, rules="crusade")
    units = units or (crusader("Cap", traits=["Character"]), crusader("Squad", count=5))
    campaign.enlist({"name": "Reds", "unit": list(units)})
    campaign.enlist({"name": "Blues", "unit": [crusader("Lord", traits=["Character"]), crusader("Mob", count=10)]})
    return campaign


GANGER = {"M": '5"', "WS": "4+", "BS": "4+", "S": 3, "T": 3, "W": 1, "I": "4+", "A": 1}
GANGER |= dict.fromkeys(("Ld", "Cl", "Wil", "Int"), "7+")


def fighter(name, tag, cost=50, stats=(), **more):
    return {"name": name, "cost": cost, "stats": GANGER | dict(stats), "traits": [tag], **more}


def necromunda(*fighters, path=None):
    """Reds has these, or else Boss and Grunt. Blues has Chief and Kid, who carries a knife and armour."""
    campaign = warledger.create(path, rules="necromunda")
    fighters = fighters or (fighter("Boss", "Champion", 120), fighter("Grunt", "Ganger"))
    kid = fighter("Kid", "Juve", 30, weapons=["Knife=5"], equipment=["Flak armour=10"])
    campaign.enlist({"name": "Reds", "unit": list(fighters)})
    campaign.enlist({"name": "Blues", "unit": [fighter("Chief", "Leader", 100), kid]})
    return campaign
