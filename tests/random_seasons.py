"""The steps of a random season."""

import datetime as dt

import random_steps as common
from random_steps import action
from warledger import views


def open_season(turn):
    return next((season for season in turn.state.seasons if not season.ended), None)


def begin(turn):
    return not open_season(turn) and action("begin_season", turn.name("Season"))


def end(turn):
    return open_season(turn) and action("end_season")


def pair(turn):
    return len(turn.state.serving_armies()) > 1 and action("pair_round", turn.one_of(["swiss", "round-robin"]))


def play(turn, date=None):
    game = turn.one_of(game for game in views.games(turn.state, *turn.state.rounds) if not game.battle)
    if not game:
        return None
    armies, kind = game.pairing.army_ids, turn.one_of([{}, {}, {}, {"friendly": True}, {"forfeit": True}])
    report = {"name": turn.name("Game"), "date": date or turn.latest, "armies": armies, **kind}
    return action("battle", report | {"winners": turn.dice.sample(armies, turn.dice.randrange(2))})


def play_late(turn):
    return play(turn, turn.latest - dt.timedelta(days=turn.dice.randrange(1, 4)))


def confirm(turn):
    battle = turn.one_of(battle for battle in turn.state.battles if battle.agreement != "confirmed")
    return battle and action("confirm", battle.id)


def dispute(turn):
    return (battle := turn.one_of(turn.state.battles)) and action("dispute", battle.id, "Not so")


def rule_on_a_dispute(turn):
    battle = turn.one_of(battle for battle in turn.state.battles if battle.agreement == "disputed")
    return battle and action("accept", battle.ref, "I saw it")


def amend_result(turn):
    if battle := turn.one_of(turn.state.battles):
        armies = [army.id for side in battle.sides for army in side.armies]
        report = {"name": battle.name, "date": battle.date, "armies": armies, "note": turn.name("Note")}
        return action("amend", battle.ref, report | {"winners": [turn.one_of(armies)]})
    return None


def award(turn):
    season, army = turn.one_of([None, *turn.state.seasons]), turn.one_of(turn.state.armies)
    return army and action("award", army.id, turn.one_of([-2, 4]), "Why not", season=season and season.id)


def come_or_go(turn):
    army = turn.one_of(turn.state.armies)
    return army and action("reinstate" if army.retired else "retire", army.id, kind="army")


def save_a_list(turn):
    return (army := turn.one_of(turn.state.armies)) and action("save_list", army.id, "Friday")


def hold_or_count(turn):
    return action("set_rules", {"league.confirm": not turn.state.rules.league.confirm})


PLAY = (play, play_late)
EVERY = (
    *(begin, end, pair, *PLAY, confirm, dispute, rule_on_a_dispute, amend_result, award, come_or_go, save_a_list),
    *(hold_or_count, common.undo_any, common.redo),
)
