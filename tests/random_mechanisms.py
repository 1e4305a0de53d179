"""The steps of a random campaign under a club's own mechanisms, and the made-up game that it is played under."""

from msgspec.structs import replace

import warledger
from games import RUST_TOWN, rust_town_rules
from random_steps import action
from warledger import actions, views

STATS = {"Move": 4, "Aim": 3, "Grit": 3, "Hits": 1, "Save": "5+"}
EVENTS = [
    {"roll": "1", "name": "Robbed", "loses": ["weapons"], "gains": {"scrap": "-D6"}},
    {"roll": "2", "name": "Risen", "promotes": True},
    {"roll": "3", "trait": "Caught"},
    {"roll": "4", "trait": "Skill"},
    {"roll": "5", "name": "Twice", "then": "event", "times": "D2", "except": ["Twice"]},
    {"roll": "6", "stats": {"Save": 1}, "gains": {"exp": 3}},
]
RULES = rust_town_rules(
    stats={"Save": {"roll": True, "least": 3}},
    exp={"survivors-only": True, "underdog": [{"from": 10, "exp": 1}]},
    counter={
        "scrap": {"start": 1500, "victory": 20, "pays": True},
        "kills": {"of": "unit", "wound": 1, "most": 6},
    },
    trait={
        "Skill": {"named": True, "once": True},
        "Caught": {"sidelined": True, "note": "Settle it"},
        "Mad": {"stats": {"Grit": 1}, "trait": "Limp", "rating": 3},
    },
    table={
        "event": {"dice": "D6", "rows": EVENTS},
        "search": {
            "dice": "D3",
            "when": "battle",
            "rows": [{"roll": "1-2", "gains": {"scrap": "D6x5"}}, {"roll": 3, "trait": "Mine"}],
        },
    },
)


def start(path=None):
    campaign = warledger.create(path, rules=RULES)
    campaign.enlist(RUST_TOWN / "armies.csv")
    campaign.enlist({"name": "Rats", "unit": [{"name": "Tick", "cost": 40, "stats": STATS, "exp": 2}]})
    return campaign


def money(turn):
    return next(name for name, counter in turn.state.rules.counter.items() if counter.pays)


def answered(turn, roll, amends=None):
    """With a random answer to each question, some of the dice being Warledger's."""
    while question := views.next_question(turn.campaign, roll, amends=amends):
        if question.kind == "pick":
            pick = turn.one_of(answer.label for answer in question.answers) or turn.name("Trick")
            roll = replace(roll, picks=(*roll.picks, pick))
        elif turn.dice.random() < 0.2:
            roll = replace(roll, auto=True)
        else:
            roll = replace(roll, dice=(*roll.dice, turn.dice.choice(question.results)))
    return roll


def skirmish(turn, date=None, name=None):
    date = date or turn.latest
    then = {unit.id: unit for unit in turn.campaign.state(date).units}
    fit = [then[unit.id] for unit in turn.state.units if unit.fit and unit.id in then and then[unit.id].fit]
    if len(fit) < 2:
        return None
    units = turn.dice.sample(fit, min(len(fit), 4))
    lines = [{"name": unit.id, "wounds": turn.dice.randrange(3), "lost": turn.dice.randrange(2)} for unit in units]
    lines[0]["gains"] = {"exp": 1, money(turn): 5}
    winners = [units[0].army_id] if len({unit.army_id for unit in units}) > 1 else []
    return action("battle", {"name": name or turn.name("Battle"), "date": date, "winners": winners, "unit": lines})


def late_skirmish(turn):
    return skirmish(turn, turn.past())


def shared_skirmish(turn):
    name = f"Club night of {turn.latest}"
    return all(battle.name != name for battle in turn.state.battles) and skirmish(turn, name=name)


def _due(turn):
    tasks = [task for task in turn.campaign.todo() if task.kind == "roll"]
    return [
        actions.Roll(task.unit_id or task.army_id, task.table, battle=task.battle_id, model=task.model)
        for task in tasks
    ]


def roll(turn):
    return (found := turn.one_of(_due(turn))) and action("do", answered(turn, found))


def shared_roll(turn):
    """Two copies that have its cause record the same dice, or now and then other ones."""
    found = next((one for one in _due(turn) if one.table in ("casualty", "injury")), None)
    number = {"casualty": [4, 4, 1], "injury": [23, 23, 44]}.get(found and found.table)
    return found and action("do", answered(turn, replace(found, dice=[turn.dice.choice(number)])))


def roll_by_hand(turn):
    unit = turn.unit(lambda unit: not unit.gone)
    return unit and action("do", answered(turn, actions.Roll(unit.id, "event")))


def roll_a_promotion(turn):
    troop = turn.unit(lambda unit: unit.kind == "troop" and not unit.gone)
    return troop and action("roll", troop.id, "event", 2)


def amend_a_roll(turn):
    entry = turn.entry("roll")
    if (
        entry is None
        or entry.ref not in turn.counting
        or entry.ref in {conflict.ref for conflict in turn.state.conflicts}
    ):
        return None
    (old,) = turn.campaign.actions(entry.ref)
    return action("do", answered(turn, replace(old, dice=(), picks=(), auto=False), entry.ref), amends=entry.ref)


def promote_a_model(turn):
    task = turn.one_of(task for task in turn.campaign.todo() if task.kind == "promotion")
    return task and action("promote", task.unit_id, name=turn.name("Hero"))


def see_to_a_note(turn):
    task = turn.one_of(task for task in turn.campaign.todo() if task.kind == "note")
    return task and action("accept", task.ref, "Done")


def gain(turn):
    army, counter = turn.one_of(turn.state.armies), turn.dice.choice([money(turn), "exp", "kills"])
    return army and action(
        "gain", army.id, counter, turn.dice.randrange(1, 5), date=turn.dice.choice([None, turn.today])
    )


def gain_from_a_battle(turn):
    battle = turn.one_of(battle for battle in turn.state.battles if battle.units)
    return battle and action("gain", turn.one_of(battle.units).unit.id, "exp", 3, battle=battle.id)


def pay_it_all(turn):
    army = turn.one_of(army for army in turn.state.armies if army.counters[money(turn)] > 0)
    return army and action("pay", army.id, money(turn), army.counters[money(turn)] if turn.dice.random() < 0.3 else 1)


def grant(turn):
    unit = turn.unit(lambda unit: not unit.gone)
    return unit and action(
        "grant", *turn.dice.choice([(unit.id, "Mad"), (unit.id, "Dead Eye"), (unit.army_id, "Mine")])
    )


def revoke(turn):
    holder = turn.one_of(holder for holder in (*turn.state.units, *turn.state.armies) if holder.traits)
    return holder and action("revoke", holder.id, turn.dice.choice(holder.traits))


def _can_pay(turn, unit, price):
    return not unit.gone and turn.state.army(unit.army_id).counters[money(turn)] >= price


def hire(turn):
    troop = turn.unit(lambda unit: unit.kind == "troop" and _can_pay(turn, unit, 100))
    return troop and action("hire", troop.id)


def recruit(turn):
    unit = turn.unit(lambda unit: _can_pay(turn, unit, 40))
    sheet = {"name": turn.name("Recruit"), "cost": 30, "stats": STATS, "traits": ["Limp"]}
    return unit and action("enlist", {"name": unit.army, "unit": [sheet]})


def buy(turn):
    unit = turn.unit(lambda unit: _can_pay(turn, unit, 40))
    return unit and action("equip", turn.dice.choice([unit.id, unit.army_id]), weapons=["Knife=3"])


def move_a_unit(turn):
    unit = turn.unit(lambda unit: not unit.gone)
    army = unit and turn.one_of(army for army in turn.state.armies if army.id != unit.army_id)
    return army and action("move", unit.id, army.id)


def move_an_item(turn):
    givers = [unit for unit in turn.state.units if unit.models[0].weapons and not unit.gone]
    giver = turn.one_of([*givers, *(army for army in turn.state.armies if army.stash)])
    takers = [*(unit for unit in turn.state.units if unit.kind != "troop" and not unit.gone), *turn.state.armies]
    taker = giver and turn.one_of(taker for taker in takers if taker.id != giver.id)
    return taker and action("move", giver.id, taker.id, item="Knife")


def change_a_mechanism(turn):
    rows = [{"roll": "1-3", "dies": True}, {"roll": "4-6", "then": "rest"}]
    changes = [
        {"advance.individual": [2, 5, 9]},
        {"trait.Limp.cost": -7},
        {"rating.model": 4},
        {"table.casualty.rows": rows},
    ]
    changes += [{"counter.fame": {"start": 2, "victory": 1}}]
    when = turn.dice.choice([{}, {"from_start": True}, {"date": turn.past()}])
    return action("set_rules", turn.dice.choice(changes), **when)


def what_if_a_row_led_on(turn):
    """The rolls that were made on it are then a number short."""
    entry = turn.entry("roll")
    if entry is None or entry.events[0].table != "casualty":
        return None
    return action("set_rules", {"table.casualty.rows": [{"roll": "1-6", "then": "rest"}]}, from_start=True)


def undo_a_battle(turn):
    """For choice, one that a gain stands or falls with."""
    named = {entry.events[0].battle for entry in turn.campaign.log() if entry.kind == "gain"}
    battle = turn.one_of(battle for battle in turn.state.battles if battle.id in named) or turn.one_of(
        turn.state.battles
    )
    return battle and action("undo", battle.ref)


PLAY = (skirmish, skirmish, late_skirmish, shared_skirmish)
ROLLS = (roll, roll, roll, shared_roll, roll_by_hand, roll_a_promotion, promote_a_model, see_to_a_note)
UPKEEP = (gain, gain_from_a_battle, pay_it_all, grant, revoke, hire, recruit, buy, move_a_unit, move_an_item)
CORRECTIONS = (amend_a_roll, undo_a_battle, change_a_mechanism, what_if_a_row_led_on)
