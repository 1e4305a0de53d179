"""The steps of a random campaign. Each picks one action that fits the campaign as it stands, or returns None."""

import datetime as dt
from typing import NamedTuple

from msgspec.structs import replace

import warledger
from kit import hero, squad
from warledger import actions

SETTINGS = ("exp.victory", "exp.wound", "cost.death", "buy.stat.CC.exp", "league.win")


class Action(NamedTuple):
    method: str
    arguments: tuple
    keywords: dict

    def run(self, campaign, **options):
        return getattr(campaign, self.method)(*self.arguments, **self.keywords, **options)


def action(method, *arguments, **keywords):
    return Action(method, arguments, keywords)


class Turn:
    """One copy at one moment, and the dice that choose among what it could do."""

    def __init__(self, campaign, today, dice):
        self.campaign, self.today, self.dice = campaign, today, dice
        self.state = campaign.state()
        self.latest = max([today, *(battle.date for battle in self.state.battles)])

    def one_of(self, things):
        things = list(things)
        return self.dice.choice(things) if things else None

    def unit(self, fits, state=None):
        return self.one_of(unit for unit in (state or self.state).units if fits(unit))

    def entry(self, *kinds, undone=False):
        entries = (entry for entry in self.campaign.log()[1:] if entry.kind in kinds or not kinds)
        return self.one_of(entry for entry in entries if entry.undone == undone and not self.is_twin(entry))

    def is_twin(self, entry):
        return entry.kind in ("battle", "enlistment", "batch") and not entry.undone and entry.ref not in self.counting

    @property
    def counting(self):
        return {ref for ref, _ in self.campaign.events()}

    def name(self, stem):
        return f"{stem} {self.dice.randrange(10**6)}"

    def past(self):
        return self.today - dt.timedelta(days=self.dice.randrange(1, 6))

    def report(self, date, name=None, *, tallies=True):
        """For some of the units that were fit on that day, and still are."""
        then = self.campaign.state(date)
        fit = {unit.id for unit in then.units if unit.status == "active"}
        fit = [unit for unit in self.state.units if unit.id in fit and unit.status == "active"]
        if len(fit) < 2:
            return None
        units = self.dice.sample(fit, min(len(fit), 3))
        lines = [{"name": unit.id} | (self.tally(unit) if tallies else {}) for unit in units]
        won = tallies and len({unit.army_id for unit in units}) > 1 and self.dice.random() < 0.7
        winners = [units[0].army_id] if won else []
        return {"name": name or self.name("Battle"), "date": date, "winners": winners, "unit": lines}

    def tally(self, unit):
        # A troop often loses all but one, so that there are survivors to promote.
        first, *others = unit.models
        all_but_one = {first.id: first.count - 1} | {model.id: model.count for model in others}
        lost = self.dice.choice([{}, {}, {first.id: 1}, all_but_one])
        return {"wounds": self.dice.randrange(6), "lost": lost}

    def open_battle(self):
        return self.one_of(battle for battle in self.state.battles if battle.status == "open")

    def purchase(self, state=None, **keywords):
        buyer = self.unit(lambda unit: unit.kind != "troop" and unit.status == "active" and unit.exp >= 4, state)
        offers = self.campaign.offers(buyer.id) if buyer else ()
        offer = self.one_of(offer for offer in offers if not offer.refusal and offer.price <= buyer.exp)
        return offer and action("spend", buyer.id, offer.name, **keywords)

    def setting(self, **keywords):
        return action("set_rules", {self.dice.choice(SETTINGS): self.dice.randrange(1, 5)}, **keywords)


def battle(turn):
    return (report := turn.report(turn.latest)) and action("battle", report)


def shared_battle(turn):
    """Every copy calls the day's battle by one name, so that merging finds twins."""
    name = f"Club night of {turn.latest}"
    is_new = all(battle.name != name for battle in turn.state.battles)
    return is_new and (report := turn.report(turn.latest, name)) and action("battle", report)


def late_battle(turn):
    return (report := turn.report(turn.past())) and action("battle", report)


def battle_before_enlisting(turn):
    report = turn.report(turn.latest)
    return report and action("battle", report | {"date": turn.past() - dt.timedelta(days=60)}, waive="From old notes")


def spend(turn):
    return turn.purchase()


def spend_dated(turn):
    date = turn.dice.choice([turn.today, turn.past()])
    return turn.purchase(turn.campaign.state(date), date=date)


def spend_beside_a_battle(turn):
    battle, side = turn.one_of(turn.state.battles), turn.dice.choice(["before", "after"])
    return battle and turn.purchase(turn.campaign.state(battle.date), **{side: battle.id})


def ruling_beside_a_battle(turn):
    battle, side = turn.one_of(turn.state.battles), turn.dice.choice(["before", "after"])
    line = battle and turn.one_of(line for line in battle.units if not turn.state.unit(line.unit.id).gone)
    return line and action("ruling", line.unit.id, "exp", 2, "Forgotten", **{side: battle.id})


def spend_waived(turn):
    buyer = turn.unit(lambda unit: unit.kind != "troop" and unit.status == "active")
    return buyer and action("spend", buyer.id, "W", waive="A gift")


def choose(turn):
    troop = turn.unit(lambda unit: not unit.gone and any(choice.options for choice in unit.choices))
    if troop is None:
        return None
    choice = turn.one_of(choice for choice in troop.choices if choice.options)
    return action("choose", troop.id, turn.one_of(pick for pick in choice.options if pick not in troop.abilities))


def promote(turn):
    troop = turn.unit(lambda unit: unit.status == "lone survivor")
    return troop and action("promote", troop.id, name=turn.name("Survivor"), weapons=["Gun=3"])


def ruling(turn):
    unit, figure = turn.unit(lambda unit: not unit.gone), turn.dice.choice(["exp", "exp", "cost", "CC"])
    return unit and action("ruling", unit.id, figure, turn.dice.choice([2, 7]), "Because")


def shared_ruling(turn):
    """The same in every copy, so that merging finds repeats."""
    unit = next((unit for unit in turn.state.units if not unit.gone), None)
    return unit and action("ruling", unit.id, "exp", 1, "Best painted")


def note(turn):
    return action("note", turn.name("Note"))


def rules_from_now(turn):
    return turn.setting()


def rules_from_the_start(turn):
    return turn.setting(from_start=True)


def rules_from_a_past_day(turn):
    return turn.setting(date=turn.past())


def rules_from_a_coming_day(turn):
    return turn.setting(date=turn.today + dt.timedelta(days=turn.dice.randrange(1, 3)))


def price_from_a_coming_day(turn):
    prices = {f"buy.stat.{stat}.exp": turn.dice.randrange(1, 5) for stat in ("CC", "MW", "LD", "ST", "A")}
    return action("set_rules", prices, date=turn.today + dt.timedelta(days=turn.dice.randrange(1, 5)))


def ranks(turn):
    ladder = turn.state.rules.troop.rank
    rank = turn.dice.choice(["Experienced", "Champions", "Heroes"])
    exp = turn.one_of(sorted(set(range(1, 25)) - {other.exp for other in ladder.values()}))
    return action("set_rules", {f"troop.rank.{rank}": "none" if rank in ladder and exp % 2 else {"exp": exp}})


def enlist(turn):
    army, recruit = turn.one_of(turn.state.armies), turn.dice.choice([hero, squad])(turn.name("Recruit"))
    return army and action("enlist", {"name": army.name, "unit": [recruit | {"exp": turn.dice.choice([0, 11])}]})


def raise_army(turn):
    """Every copy has the same few names to choose from, and one player for them all."""
    name = turn.one_of(sorted({"Greens", "Greys", "Golds"} - {army.name for army in turn.state.armies}))
    return name and action("enlist", {"name": name, "player": "Green", "unit": [hero(f"Hero of the {name}")]})


def newer_list(turn):
    """One unit gets another sword and one more trooper, one is added, and one may be dropped or come back."""
    if (army := turn.one_of(turn.state.armies)) is None or turn.open_battle():
        return None
    sheet = turn.campaign.army_sheet(army.id)
    units = [unit for unit in sheet.units if unit.status == "active" or turn.dice.random() < 0.5]
    if len({unit.name for unit in units}) < len(units) or not units:
        return None
    changed = units.pop(turn.dice.randrange(len(units)))
    if changed.kind == "troop":
        recruit = replace(changed.models[0], name=turn.dice.choice(["Gunner", "Medic"]), count=1)
        changed = replace(changed, models=(*changed.models[:2], recruit))
    elif not changed.models:
        changed = replace(changed, weapons=("Sword",), cost=changed.cost + 1)
    fresh = (
        [hero(turn.dice.choice(["Ann", "Bo"]))] if all(unit.name not in ("Ann", "Bo") for unit in sheet.units) else []
    )
    listed = {"name": army.name, "unit": [changed, *units[len(units) > 3 :], *fresh]}
    return action("enlist", listed, update=True, waive="Agreed")


def hand_over(turn):
    army = turn.one_of(turn.state.armies)
    return army and action("hand_over", army.id, turn.dice.choice(["Green", "Red"]))


def rename(turn):
    unit = turn.unit(lambda unit: not unit.gone)
    return unit and action("rename", unit.id, turn.name("Renamed"))


def retire(turn):
    unit = turn.unit(lambda unit: unit.status in ("active", "lone survivor"))
    return unit and len(turn.state.units) > 5 and action("retire", unit.id)


def equip(turn):
    unit = turn.unit(lambda unit: unit.status == "active" and unit.kind != "troop")
    knife = f"Knife={turn.dice.randrange(1, 9)}"
    return unit and action("equip", unit.id, weapons=[knife], waive="Agreed" if unit.veteran else None)


def give_up(turn):
    unit = turn.unit(lambda unit: not unit.gone and {"Knife", "Gun"} & set(unit.models[0].weapons))
    return unit and action("equip", unit.id, remove=[unit.models[0].weapons[-1]], waive="Agreed")


def open_live(turn):
    report = not turn.open_battle() and turn.report(turn.latest, tallies=False)
    return report and action("open_battle", report)


def wound(turn):
    if (live := turn.open_battle()) is None:
        return None
    living = [(line.unit, model) for line in live.units for model, left in line.health.items() if any(left)]
    if not living:
        return None
    target, model = turn.dice.choice(living)
    return action("wound", turn.dice.choice(live.units).unit.id, target.id, model=model, count=turn.dice.choice([1, 3]))


def close_live(turn):
    return (live := turn.open_battle()) and action("close_battle", live.id)


def undo_latest(turn):
    return turn.entry("purchase", "battle", "ruling") and action("undo")


def undo_any(turn):
    entry = turn.entry()
    return entry and entry.ref > 3 and action("undo", entry.ref, cascade=turn.dice.random() < 0.3)


def undo_enlistment(turn):
    entry = turn.entry("enlistment")
    return entry and entry.ref > 3 and action("undo", entry.ref)


def undo_what_paid(turn):
    """The last thing that gave Exp to a unit that has spent some since."""
    for unit in turn.state.units:
        trail = turn.campaign.why(unit.id, "exp")
        gains = [step.ref for step in trail if (step.change or 0) > unit.exp and step.ref > 3]
        if gains and trail[-1].rule == "buy.stat":
            return action("undo", gains[-1])
    return None


def redo(turn):
    entry = turn.one_of(entry for entry in turn.campaign.log() if entry.undone_by)
    return entry and action("redo", entry.ref)


def amend_tallies(turn):
    """The same battle and lists, with other wounds and nobody lost."""
    if (entry := turn.entry("battle")) is None:
        return None
    (sheet,) = turn.campaign.sheets(entry.ref)
    units = tuple(warledger.UnitReport(line.name, turn.dice.randrange(6)) for line in sheet.units)
    return action("amend", entry.ref, replace(sheet, units=units), waive="As it was played")


def amend_day(turn):
    if (entry := turn.entry("battle")) is None:
        return None
    (sheet,) = turn.campaign.sheets(entry.ref)
    return action("amend", entry.ref, replace(sheet, date=turn.past()), waive="As it was played")


def amend_army(turn):
    if (entry := turn.entry("enlistment")) is None:
        return None
    (sheet,) = turn.campaign.sheets(entry.ref)
    units = tuple(replace(unit, exp=turn.dice.randrange(9)) for unit in sheet.units)
    return action("amend", entry.ref, replace(sheet, units=units))


def amend_ruling(turn):
    entry = turn.entry("ruling")
    date = turn.dice.choice([None, turn.today, turn.past()])
    return entry and action("ruling", entry.events[0].unit, "exp", 3, "On reflection", amends=entry.ref, date=date)


def accept(turn):
    conflict = turn.one_of(turn.state.conflicts)
    return conflict and action("accept", conflict.ref, "Fine")


def accept_as_distinct(turn):
    conflict = turn.one_of(conflict for conflict in turn.state.conflicts if conflict.kind in ("twin", "repeat"))
    return conflict and action("accept", conflict.ref, "They differ", distinct=True)


def ask(turn):
    asked = turn.dice.choice([ruling, spend, amend_tallies, undo_any])(turn)
    return asked and action(asked.method, *asked.arguments, **asked.keywords, ask="Please", by="Asker")


def answer_a_request(turn):
    request = turn.one_of(one for one in turn.campaign.requests() if one.status == "open")
    return request and action(turn.dice.choice(["agree", "agree", "decline"]), request.id)


def grant_and_spend(turn):
    """The purchase is paid for by the ruling before it."""
    buyer = turn.unit(lambda unit: unit.kind != "troop" and unit.status == "active" and unit.exp >= 0)
    offers = turn.campaign.offers(buyer.id) if buyer else ()
    offer = turn.one_of(offer for offer in offers if offer.kind == "stat" and offer.price)
    return offer and action(
        "do", actions.Ruling(buyer.id, "exp", offer.price, "Gift"), actions.Spend(buyer.id, offer.name)
    )


def ruling_and_late_battle(turn):
    """Its parts have different places in the order of play."""
    unit, report = turn.unit(lambda unit: not unit.gone), turn.report(turn.past())
    return report and action("do", actions.Ruling(unit.id, "exp", 2, "Painted"), actions.Battle(report))


def recruit_and_rule(turn):
    army, name = turn.one_of(turn.state.armies), turn.name("Recruit")
    enlisting = army and actions.Enlist({"name": army.name, "unit": [hero(name)]})
    return army and action(
        "do", enlisting, actions.SetRules({"exp.wound": 2}), actions.Ruling(name, "exp", 5, "Ringer")
    )


def amend_part_of_a_batch(turn):
    if (entry := turn.entry("batch")) is None:
        return None
    parts = turn.campaign.actions(entry.ref)
    changed = [replace(part, change=part.change + 1) if isinstance(part, actions.Ruling) else part for part in parts]
    return action("do", *changed, amends=entry.ref)


def note_with_a_key(turn):
    return action("note", "From the chat", key=turn.name("chat"))


# What a campaign that had been played without one of them would simply lack.
PLAIN = (battle, battle, spend, choose, promote, ruling, rules_from_now, enlist)
PLAY = (battle, shared_battle, late_battle, battle_before_enlisting, open_live, ruling, shared_ruling, note)
ADVANCES = (spend, spend_dated, spend_beside_a_battle, ruling_beside_a_battle, spend_waived, choose, promote)
LIVE = (wound, close_live)
UPKEEP = (enlist, raise_army, newer_list, hand_over, rename, retire, equip, give_up)
RULES = (rules_from_now, rules_from_the_start, rules_from_a_past_day, rules_from_a_coming_day, ranks)
CORRECTIONS = (undo_latest, undo_any, undo_enlistment, undo_what_paid, redo)
CORRECTIONS += (amend_tallies, amend_day, amend_army, amend_ruling)
SETTLING = (accept, accept_as_distinct, ask, answer_a_request)
PROGRAMS = (grant_and_spend, ruling_and_late_battle, recruit_and_rule, amend_part_of_a_batch, note_with_a_key)
EVERY = (*PLAY, *PROGRAMS, *ADVANCES, *LIVE, *UPKEEP, *RULES, *CORRECTIONS, *SETTLING)
