"""What waits for one person: the first page lists it, and the tab bar counts it."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from warledger import Army, Battle, Task, actions, views
from warledger_web.addresses import address, address_of
from warledger_web.club import Club
from warledger_web.people import Person

MOST_SHOWN = 40
# Where the club does not ask for reports to be confirmed, an opponent's is offered for this long.
OFFERED_FOR = dt.timedelta(days=14)
BATTLES_LOOKED_AT = 100


class Item(NamedTuple):
    """With no `address`, it is only to be read."""

    label: str
    text: str
    verb: str = ""
    address: str = ""


def for_person(club: Club, person: Person) -> list[Item]:
    return club.cached(person, lambda: list(islice(_items(club, person), MOST_SHOWN)))


def _items(club: Club, person: Person) -> Iterator[Item]:
    armies = [army for army in club.campaign.state().serving_armies() if person.owns(army)]
    yield from _requests(club, person)
    yield from _games(club, person, [army.id for army in armies])
    yield from _reports(club, person)
    yield from _tasks(club, person, armies)


def _requests(club: Club, person: Person) -> Iterator[Item]:
    for request in club.requests():
        if request.status == "open" and (person.is_organiser or person.is_called(*request.opponents)):
            label = f"{request.by} asks {views.who_answers(request) if person.is_organiser else 'you'}"
            yield Item(label, request.text, "Answer", address("request", request.id))


def _games(club: Club, person: Person, own: Sequence[str]) -> Iterator[Item]:
    state = club.campaign.state()
    in_play = club.cached("in play", lambda: [battle for battle in state.battles if battle.status == "open"])
    for battle in in_play:
        if person.is_organiser or person.plays_in(battle):
            yield Item("In play", f"{battle.name}: {battle.result}", "Log", address("battle", battle.id, "live"))
    for game in club.cached("games", lambda: views.games(state, *views.current_rounds(state))):
        if game.battle is None and (person.is_organiser or not set(game.pairing.army_ids).isdisjoint(own)):
            army, opponent = sorted(game.pairing.army_ids, key=lambda army: army not in own)
            yield Item(f"Round {game.number}", game.title, "Report", address("report", army=army, opponent=opponent))
    for drawn in views.current_rounds(state)[-1:]:
        byes = (name for name, army in zip(drawn.byes, drawn.bye_ids, strict=True) if army in own)
        yield from (Item(f"Round {drawn.number}", f"{name} has a bye") for name in byes)


def _answer_wanted(club: Club, person: Person, battle: Battle) -> str:
    """What a report waits for from this person, if anything. One with no other player in it waits for an organiser."""
    players = {army.player for side in battle.sides for army in side.armies} - {""}
    if person.is_organiser and battle.on_hold and not battle.agreement and len(players) < 2:
        return "To confirm"
    if battle.status == "open" or not person.plays_in(battle):
        return ""
    account = views.account(club.campaign, battle)
    is_recent = dt.datetime.now(dt.UTC) - account.recorded < OFFERED_FOR
    is_a_players = account.by in players and not account.request
    if not (battle.agreement or person.made(account)) and (battle.on_hold or (is_recent and is_a_players)):
        return "To confirm"
    own = {army.id for side in battle.sides for army in side.armies if person.owns(army)}
    is_left_out = battle.units and not any(line.unit.army_id in own for line in battle.units)
    return "Your half is missing" if is_left_out and is_recent and not battle.live else ""


def _reports(club: Club, person: Person) -> Iterator[Item]:
    battles = club.campaign.state().battles
    held = club.cached("held", lambda: [battle for battle in battles[:-BATTLES_LOOKED_AT] if battle.on_hold])
    for battle in (*held, *battles[-BATTLES_LOOKED_AT:]):
        if wanted := _answer_wanted(club, person, battle):
            yield Item(wanted, f"{battle.name}: {battle.result}", "Check", address("battle", battle.id))


def _tasks(club: Club, person: Person, armies: Sequence[Army]) -> Iterator[Item]:
    campaign, own = club.campaign, {army.id for army in armies}
    tasks = club.cached("tasks to do", lambda: [task for task in club.tasks() if task.kind not in ("doubt", "request")])
    rolls = Counter(task.army_id for task in tasks if task.kind == "roll")
    for army in (army for army in armies if rolls[army.id]):
        yield Item("Rolls", f"{army.name} has {rolls[army.id]} to make", "Roll", address("army", army.id, "roll"))
    units = {unit.id: unit for unit in campaign.state().units if unit.army_id in own}
    for task in tasks:
        unit = units.get(task.unit_id or "")
        if task.kind == "dispute":
            is_theirs = person.is_organiser or person.plays_in(campaign.state().battle(task.battle_id or ""))
        else:
            is_theirs = unit is not None or task.army_id in own or (task.kind == "conflict" and person.is_organiser)
        # A unit's page of choices goes on from each to the next.
        is_a_later_choice = unit and task.choice and unit.choices and task.choice != unit.choices[0]
        if is_theirs and not is_a_later_choice and (item := _item_for(club, task)):
            yield item


def _item_for(club: Club, task: Task) -> Item | None:
    unit = task.unit_id or ""
    if task.kind in ("note", "conflict"):
        label = "Reminder" if task.kind == "note" else "Conflict"
        text = views.without_rule_ids(task.text)
        return Item(label, text, "Settle", address("entry", club.campaign.entry(task.ref).id))
    if task.kind == "choice":
        subject = {"unit": unit} if unit else {"army": task.army_id or ""}
        return Item("Choice", task.text, "Choose", address_of(actions.Choose, **subject))
    if task.kind in ("survivor", "promotion"):
        verb = "Decide" if task.kind == "survivor" else "Name"
        return Item("Promotion", task.text, verb, address_of(actions.Promote, unit=unit))
    return (
        Item("Disputed", task.text, "Look", address("battle", task.battle_id or "")) if task.kind == "dispute" else None
    )
