"""Random steps for the frozen corpus, under any rules that have tallies, offers and formulas."""

from random_steps import action
from warledger import actions, views


def match(turn):
    rules = turn.state.rules
    if retired := turn.one_of(player for player in turn.state.players if player.retired):
        return action("reinstate", retired.id, kind="player")
    if retired := turn.one_of(army for army in turn.state.armies if army.retired):
        return action("reinstate", retired.id)
    armies = turn.dice.sample(turn.state.serving_armies(), 2)
    lines, has_losses = [], "losses" in views.report_has(rules)
    for army in armies:
        for number, unit in enumerate(unit for unit in turn.state.roster(army.id) if unit.fit):
            tallies = {
                name: turn.dice.randrange(4) if most is None else int(number == 0)
                for name, most in views.tallies(rules, "unit").items()
            }
            lines.append({"name": unit.id, "killed": has_losses and turn.dice.random() < 0.2, **tallies})
    draft = views.ReportDraft.fresh(turn.state)
    for army in armies:
        draft.take_in(turn.state, army.id)
    report = {"date": turn.latest, "unit": lines, "stakes": list(draft.stakeable(turn.state))[:1]}
    if not rules.league.score:
        report["winners"] = [armies[0].id]
    return action("battle", report, force=True, held=turn.dice.random() < 0.2)


def roll_what_is_due(turn):
    """The dice are typed, since Warledger's own would not be the same on each run."""
    if not (task := turn.one_of(task for task in turn.campaign.todo() if task.kind == "roll")):
        return None
    dice, picks = [], []
    while question := views.next_question(
        turn.campaign, roll := actions.Roll(task.unit_id or task.army_id, task.table, tuple(dice), picks=tuple(picks))
    ):
        answer = turn.one_of(question.answers)
        if question.kind == "dice":
            dice.append(turn.one_of(answer.results) if answer else turn.one_of((2, 20)))
        else:
            picks.append(answer.label if answer else turn.name("Skill"))
    return action("do", roll)


def choose(turn):
    if not (task := turn.one_of(task for task in turn.campaign.todo() if task.choice)):
        return None
    answer = turn.one_of(views.choice_question(turn.state.rules, task.choice).answers)
    return action("choose", task.unit_id or task.army_id, answer.label if answer else turn.name("Honour"))


def take_an_offer(turn):
    holder = turn.one_of([*turn.state.units, *turn.state.armies])
    offer = turn.one_of(offer for offer in turn.campaign.offers(holder.id) if not offer.refusal)
    return offer and action("spend", holder.id, offer.name, amount=offer.least)


def buy_gear(turn):
    return action("equip", turn.one_of(turn.state.armies).id, weapons=["Club=5"])


def sell(turn):
    army = turn.one_of(army for army in turn.state.armies if army.stash)
    return army and action("sell", army.id, army.stash[0].name, 3)


def take_back_a_grant(turn):
    return (entry := turn.entry("grant")) and action("undo", entry.ref)


def change_a_formula(turn):
    """Each of these leaves some earlier entry of Gutterball in conflict."""
    changes = [
        {"rule.fame.gains.exp": "6 // goals"},
        {"offer.Drills.if": "Pace < 5"},
        {"tally.tackles.most": 2},
        {"trait.The Cup.unique": False},
        {"league.score": "units.goals + units.tackles"},
    ]
    return action("set_rules", turn.dice.choice(changes), from_start=True)


def report_a_winner_against_the_score(turn):
    if (played := match(turn)).method != "battle":
        return played
    report = played.arguments[0]
    winner = turn.state.unit(report["unit"][0]["name"]).army_id
    return action("battle", report | {"winners": [winner]}, waive="The referee says so", **played.keywords)


def stake_a_trait_against_a_guest(turn):
    """If the battle that won it is undone, it was another army's, and so was not this one's to stake."""
    if not (army := turn.one_of(army for army in turn.state.armies if army.traits)):
        return None
    report = {"date": turn.latest, "armies": [army.id], "guests": ["Visitor"], "stakes": [army.traits[0]]}
    return action("battle", report | {"tallies": {"Visitor": {"score": 0}}}, force=True)


def dispute_and_rule(turn):
    if not (battle := turn.one_of(one for one in turn.state.battles[-2:] if one.status != "open")):
        return None
    turn.campaign.dispute(battle.ref, "It was a draw", by="Visitor")
    return action("accept", battle.ref, "I saw it", by="Chair")


def undo_a_recent_battle(turn):
    return (battle := turn.one_of(turn.state.battles[-2:])) and action("undo", battle.ref)


def decline(turn):
    request = turn.one_of(one for one in turn.campaign.requests() if one.status == "open")
    return request and action("decline", request.ref)


PLAY = (match, match, match, report_a_winner_against_the_score, stake_a_trait_against_a_guest)
AFTER_A_BATTLE = (roll_what_is_due, roll_what_is_due, choose)
SPENDING = (take_an_offer, take_an_offer, buy_gear, sell)
UPSETS = (take_back_a_grant, change_a_formula, dispute_and_rule, undo_a_recent_battle, decline)
