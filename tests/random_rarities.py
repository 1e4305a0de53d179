"""Steps of a random campaign that reach the rarer events and conflicts."""

import datetime as dt

from kit import DATA, hero, squad
from random_steps import action
from warledger import actions


def _two_on_the_table(turn):
    live = turn.open_battle()
    return turn.dice.sample([line.unit for line in live.units], 2) if live and len(live.units) > 1 else None


def volley(turn):
    units, attack = _two_on_the_table(turn), {"kind": "shooting", "weapon": [{"name": "Rifle", "wounds": 4}]}
    return units and action("attack", attack, units[0].id, attacker=units[1].id, seed=turn.dice.randrange(1000))


def lose_a_model(turn):
    return (units := _two_on_the_table(turn)) and action("lose", units[0].id, model=units[0].models[0].id)


def pick_up(turn):
    """A new team fights a live battle, and its loader takes over from its gunner."""
    team, foe = turn.name("Team"), turn.unit(lambda unit: unit.status == "active")
    models = [hero("Gunner", weapons=["Charger"]), hero("Loader", count=2)]
    turn.campaign.enlist({"name": turn.state.armies[0].name, "unit": [{"name": team, "model": models}]})
    turn.campaign.open_battle({"name": turn.name("Battle"), "date": turn.latest, "unit": [team, foe.id]})
    turn.campaign.wound(foe.id, team, model="Gunner")
    return action("pick_up", team, "Charger")


def correct_a_price_that_was_paid_back(turn):
    name = turn.name("Buyer")
    turn.campaign.enlist({"name": turn.state.armies[0].name, "unit": [hero(name)]})
    taken = turn.campaign.equip(name, equipment=["Lantern=7"])
    turn.campaign.equip(name, remove=["Lantern=7"])
    return action("equip", name, equipment=["Lantern=2"], amends=taken.ref)


def undo_what_a_choice_needed(turn):
    name = turn.name("Squad")
    turn.campaign.enlist({"name": turn.state.armies[0].name, "unit": [squad(name)]})
    earned = turn.campaign.ruling(name, "exp", 11, "Drilled")
    turn.campaign.choose(name, "A")
    return action("undo", earned.ref)


def lower_the_most_of_a_pick(turn):
    unit = turn.unit(lambda unit: unit.kind == "individual" and not unit.gone)
    turn.campaign.roll(unit.id, "advance", 7, picks=["WS"])
    return action("set_rules", {"stats.WS.most": 3}, from_start=True)


def open_a_battle(turn):
    report = not turn.open_battle() and turn.report(turn.latest, tallies=False)
    return report and action("open_battle", report)


def rename_anything(turn):
    state, kind = turn.state, turn.dice.choice(["army", "player", "battle", "model", "campaign"])
    if kind == "model":
        unit = turn.one_of(state.units)
        return action("rename", unit.models[0].id, turn.name("Model"), kind=kind, unit=unit.id)
    if kind == "campaign":
        return action("rename", state.name, turn.name("Club"), kind=kind)
    thing = turn.one_of({"army": state.armies, "player": state.players, "battle": state.battles}[kind])
    return thing and action("rename", thing.id, turn.name("Name"), kind=kind)


def take_a_common_name(turn):
    unit = turn.unit(lambda unit: unit.army_id == turn.state.armies[1].id)
    return unit and action("rename", unit.id, turn.dice.choice(["Smith", "Jones"]))


def catalogue(turn):
    return action("import_catalogue", DATA / "items.csv")


def buy_an_item(turn):
    unit, kind = turn.unit(lambda unit: unit.kind != "troop" and unit.exp > 1), turn.dice.choice(["equipment", "hsa"])
    return unit and action("spend", unit.id, turn.name("Item"), points=1, kind=kind)


def tighten_the_rules(turn):
    changes = [{"buy.slots.equipment": 0}, {"buy.slots.hsa": 0}, {"buy.stat.CC.cap": 12}, {"buy.stat.LD": "none"}]
    changes += [{"club.most-individuals": 5}, {"stats.Grit.most": 3}]
    return action("set_rules", turn.dice.choice(changes), from_start=True)


def build_on_a_change(turn):
    has_luck = "Luck" in turn.state.rules.stats
    return action(
        "set_rules", {"buy.stat.Luck": {"exp": turn.dice.randrange(1, 5)}} if has_luck else {"stats.Luck": {}}
    )


def undo_a_rule_change(turn):
    return (entry := turn.entry("rules")) and action("undo", entry.ref)


def undo_a_refit(turn):
    return (entry := turn.entry("refit")) and action("undo", entry.ref)


def take_away_a_wound(turn):
    unit = turn.unit(lambda unit: not unit.gone and unit.kind != "troop")
    return unit and action("ruling", unit.id, "W", -1, "Cursed", waive="It is meant")


def enlist_a_veteran(turn):
    army, unit = turn.one_of(turn.state.armies), turn.one_of(turn.state.units)
    stats = {name: value for name, value in unit.models[0].enlisted.items() if value is not None}
    return action("enlist", {"name": army.name, "unit": [hero(turn.name("Veteran")) | {"stats": stats, "exp": 5}]})


def team_game(turn):
    first, *others = (army.id for army in turn.state.armies)
    report = {"name": turn.name("Team game"), "date": turn.latest, "sides": [[first], others], "winners": [first]}
    return others and action("battle", report)


def guest_game(turn):
    army = turn.one_of(turn.state.armies)
    report = {"date": turn.latest, "armies": [army.id], "guests": ["Visitor"], "winners": [army.id]}
    return action("battle", report)


def two_games_in_one_entry(turn):
    reports = [turn.report(turn.latest), turn.report(turn.latest + dt.timedelta(days=1))]
    return all(reports) and action("battle", reports)


def ruling_dated_today(turn):
    unit = turn.unit(lambda unit: not unit.gone)
    return unit and action("ruling", unit.id, "exp", 3, "This morning", date=turn.today)


def ruling_and_battle_on_one_day(turn):
    """Format 1 puts the ruling at the end of its day, and later formats before the battle."""
    if not (report := turn.report(turn.today)):
        return None
    turn.campaign.ruling(report["unit"][0]["name"], "exp", 3, "This morning", date=turn.today, confirm=True)
    return action("battle", report)


def player_comes_or_goes(turn):
    player = turn.one_of([player for player in turn.state.players if player.retired] or turn.state.players)
    return player and action("reinstate" if player.retired else "retire", player.id, kind="player")


def drop_a_list(turn):
    return (saved := turn.one_of(turn.state.lists)) and action("do", actions.DropList(saved.army_id, saved.name))


AT_THE_TABLE = (open_a_battle, volley, volley, lose_a_model)
EVERY = (
    *(volley, lose_a_model, pick_up, rename_anything, take_a_common_name, catalogue, buy_an_item, tighten_the_rules),
    *(build_on_a_change, undo_a_rule_change, undo_a_refit, take_away_a_wound, enlist_a_veteran, team_game, guest_game),
    *(two_games_in_one_entry, ruling_dated_today, ruling_and_battle_on_one_day, player_comes_or_goes, drop_a_list),
    *(correct_a_price_that_was_paid_back, undo_what_a_choice_needed, lower_the_most_of_a_pick),
)
