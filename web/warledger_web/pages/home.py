"""The first page: what waits for a player, their armies, and what they last recorded."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from starlette.responses import PlainTextResponse, Response

from warledger import Army, Battle, Task, actions, views
from warledger_web.pages.actions import address_of, link_to, offered
from warledger_web.rights import Person
from warledger_web.visit import Page, Visit, address

MOST_SHOWN, MOST_ENTRIES, MOST_BATTLES = 40, 8, 5
# Where the club does not ask for reports to be confirmed, an opponent's is offered for this long.
OFFERED_FOR = dt.timedelta(days=14)
BATTLES_LOOKED_AT = 100


class TodoItem(NamedTuple):
    """With no `address`, it is only to be read."""

    label: str
    text: str
    verb: str = ""
    address: str = ""


def _games(visit: Visit, person: Person, own: Sequence[str]) -> Iterator[TodoItem]:
    state = visit.state
    for battle in state.battles:
        if battle.status == "open" and (person.is_organiser or person.plays_in(battle)):
            yield TodoItem("In play", f"{battle.name}: {battle.result}", "Log", address("battle", battle.id, "live"))
    for game in views.games(state, *views.current_rounds(state)):
        if game.battle is None and not set(game.pairing.army_ids).isdisjoint(own):
            army, opponent = sorted(game.pairing.army_ids, key=lambda army: army not in own)
            yield TodoItem(
                f"Round {game.number}", game.title, "Report", address("report", army=army, opponent=opponent)
            )
    for drawn in views.current_rounds(state)[-1:]:
        byes = (name for name, army in zip(drawn.byes, drawn.bye_ids, strict=True) if army in own)
        yield from (TodoItem(f"Round {drawn.number}", f"{name} has a bye") for name in byes)


def _answer_wanted(visit: Visit, person: Person, battle: Battle) -> str:
    """What a report waits for from this player, if anything."""
    if battle.status == "open" or not person.plays_in(battle):
        return ""
    account = views.account(visit.campaign, battle)
    players = {army.player for side in battle.sides for army in side.armies}
    is_fresh = account.by in players and dt.datetime.now(dt.UTC) - account.recorded < OFFERED_FOR
    if person.made(account) or not (battle.on_hold or is_fresh):
        return ""
    if not battle.agreement:
        return "To confirm"
    has_units = any(person.owns(visit.army(line.unit.army_id)) for line in battle.units)
    return "" if has_units or battle.forfeit or battle.live else "Your half is missing"


def _reports(visit: Visit, person: Person) -> Iterator[TodoItem]:
    battles = visit.state.battles
    held = [battle for battle in battles[:-BATTLES_LOOKED_AT] if battle.on_hold]
    for battle in (*held, *battles[-BATTLES_LOOKED_AT:]):
        if wanted := _answer_wanted(visit, person, battle):
            yield TodoItem(wanted, f"{battle.name}: {battle.result}", "Check", address("battle", battle.id))


def _is_theirs(visit: Visit, person: Person, task: Task, units: Sequence[str]) -> bool:
    if task.kind == "dispute":
        return person.is_organiser or person.plays_in(visit.state.battle(task.battle_id or ""))
    if task.choice and not task.unit_id:
        return person.owns(visit.state.army(task.army_id or ""))
    return task.unit_id in units or (task.kind == "conflict" and person.is_organiser)


def _tasks(visit: Visit, person: Person, armies: Sequence[Army], units: Sequence[str]) -> Iterator[TodoItem]:
    tasks = [task for task in visit.club.tasks() if task.kind != "doubt"]
    rolls = Counter(task.army_id for task in tasks if task.kind == "roll")
    for army in (army for army in armies if rolls[army.id]):
        text = f"{army.name} has {rolls[army.id]} to make"
        yield TodoItem("Rolls", text, "Roll", address("army", army.id, "roll"))
    for task in tasks:
        holder = visit.campaign.unit(task.unit_id) if task.choice and task.unit_id else None
        if holder and task.choice != holder.choices[0]:
            continue  # Its page goes on from each of a unit's choices to the next.
        if task.kind == "note" and task.army_id in [army.id for army in armies]:
            yield TodoItem("Reminder", task.text)
        elif _is_theirs(visit, person, task, units) and (waiting := _waiting_for(task)):
            yield waiting


def _waiting_for(task: Task) -> TodoItem | None:
    unit = task.unit_id or ""
    return {
        "choice": TodoItem(
            "Choice",
            task.text,
            "Choose",
            address_of(actions.Choose, **({"unit": unit} if unit else {"army": task.army_id or ""})),
        ),
        "survivor": TodoItem("Promotion", task.text, "Decide", address_of(actions.Promote, unit=unit)),
        "promotion": TodoItem("Promotion", task.text, "Name", address_of(actions.Promote, unit=unit)),
        "dispute": TodoItem("Disputed", task.text, "Look", address("battle", task.battle_id or "")),
        "conflict": TodoItem("For the organiser", f"#{task.ref} {task.text}"),
    }.get(task.kind)


def _waiting(visit: Visit, person: Person, armies: Sequence[Army]) -> Iterator[TodoItem]:
    own = [army.id for army in armies]
    units = [unit for unit in visit.state.units if unit.army_id in own and not unit.gone]
    yield from _games(visit, person, own)
    yield from _reports(visit, person)
    yield from _tasks(visit, person, armies, [unit.id for unit in units])
    for unit in units:
        if (
            unit.exp
            and views.can_spend(visit.state.rules, unit)
            and any("exp" in offer.prices and not offer.refusal for offer in visit.campaign.offers(unit.id))
        ):
            yield TodoItem("Exp", f"{unit.name} has {unit.exp} Exp", "Spend", address("unit", unit.id, "spend"))


def home(visit: Visit) -> Response:
    state, person = visit.state, visit.person
    if person is None:
        games = views.games(state, *views.current_rounds(state)[-1:])
        return visit.page("front", state.name, games=games, battles=state.battles[: -MOST_BATTLES - 1 : -1])
    armies = [army for army in state.serving_armies() if person.owns(army)]
    entries = (entry for entry in visit.club.latest_entries() if person.is_organiser or person.made(entry))
    entries = (entry for entry in entries if entry.kind not in ("undo", "redo", "campaign", "action"))
    return visit.page(
        "home",
        person.name,
        waiting=list(islice(_waiting(visit, person, armies), MOST_SHOWN)),
        armies=armies,
        more=list(map(link_to, offered(visit))) if person.is_organiser else [],
        entries=list(islice(entries, MOST_ENTRIES)),
        warnings=visit.campaign.warnings if person.is_organiser else (),
    )


def version(visit: Visit) -> Response:
    """A page that keeps itself up to date asks for this, and loads itself again only when it changes."""
    return PlainTextResponse(visit.club.version)


PAGES: dict[str, Page] = {"/": home, "/version": version}
