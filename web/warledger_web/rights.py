"""Who may record what. An organiser may record anything, a visitor nothing, and a player only what `RIGHTS` allows.

An action is judged by its preview, and is then recorded only if it would still do just that.
"""

import contextlib
import datetime as dt
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from warledger import (
    Army,
    Battle,
    Campaign,
    Entry,
    File,
    InputError,
    LedgerError,
    Options,
    Preview,
    Refusal,
    State,
    actions,
)
from warledger.actions import AnyAction
from warledger_web.differences import Difference, differences

ORGANISER_RULE = "league.organiser"
ASK_THE_ORGANISER = "The organiser can do it for you."


class Forbidden(LedgerError):
    title = "That is not yours to do"


class Person(NamedTuple):
    """Someone who is signed in. Their entries are recorded by their `name`."""

    name: str
    player_id: str | None
    is_organiser: bool = False

    def owns(self, army: Army) -> bool:
        return self.player_id is not None and army.player_id == self.player_id

    def acts_for(self, army: Army) -> bool:
        return self.is_organiser or self.owns(army)

    def plays_in(self, battle: Battle) -> bool:
        return any(self.owns(army) for side in battle.sides for army in side.armies)

    def made(self, entry: Entry) -> bool:
        return entry.by.casefold() == self.name.casefold()

    def may_correct(self, campaign: Campaign, battle: Battle) -> bool:
        """Whether a report's facts are theirs to change, and not only their own half."""
        return self.is_organiser or (self.plays_in(battle) and self.has_a_share_in(campaign, battle.entry))

    def has_a_share_in(self, campaign: Campaign, entry_id: str) -> bool:
        """Whether they made an entry or any amendment of it, as one who has added their half to a report has."""
        entry = campaign.entry(entry_id)
        if self.made(entry) or entry.amended_by is None:
            return self.made(entry)
        amendments = (campaign.entry(ref) for ref in campaign.refs(kind="amendment") if ref > entry.ref)
        return any(entry.ref in one.targets and not one.undone and self.made(one) for one in amendments)


class Case(NamedTuple):
    """A player's action, the entry that it `amends`, and the campaign without it and with it."""

    campaign: Campaign
    person: Person
    action: Any
    amends: str | None
    before: State
    preview: Preview

    def is_own(self, army_id: str) -> bool:
        """An army that the action raises or removes is on only one side of it."""
        found = [army for state in (self.before, self.preview.state) for army in state.armies if army.id == army_id]
        return all(map(self.person.owns, found))

    def battles(self) -> list[Difference[Battle]]:
        return differences(self.before.battles, self.preview.state.battles)


# Each check gives its objections, in words. An action is allowed if none of its checks has any.
Check = Callable[[Case], Iterator[str]]


def _own(field: str) -> Check:
    """The unit or the army that this field of the action names. Where a name could be either, both must be."""

    def check(case: Case) -> Iterator[str]:
        armies = set(_armies_named(case.before, getattr(case.action, field)))
        if not armies or not all(map(case.is_own, armies)):
            yield "you can act only for your own armies"

    return check


def _armies_named(state: State, name: str) -> Iterator[str]:
    with contextlib.suppress(InputError):
        yield state.unit(name).army_id
    with contextlib.suppress(InputError):
        yield state.army(name).id


def _joins_own_army(case: Case) -> Iterator[str]:
    """A file may give its army a name that is taken."""
    for listed in case.preview.units:
        if not case.is_own(listed.unit.army_id):
            yield f"{listed.unit.army} is not your army. If yours is a new one, give it another name"


def _retires_a_unit(case: Case) -> Iterator[str]:
    if case.action.kind != "unit":
        yield "a player can retire a unit, but not an army or a player"


def _names_no_price(case: Case) -> Iterator[str]:
    if case.action.price is not None or "=" in case.action.item:
        yield "only an organiser can set the price of a sale"


def _names_no_refund(case: Case) -> Iterator[str]:
    """Where the ledger cannot tell what an item cost, it pays back whatever is typed after its name."""
    held = {name for unit in case.before.units for model in unit.models for name in (*model.weapons, *model.equipment)}
    for text in case.action.remove:
        if "=" in text and text not in held and text.rpartition("=")[2].strip() != "0":
            yield "a player gives an item up by its name, or for 0 points, and cannot say what it gives back"


def _plays_in_every_battle(case: Case) -> Iterator[str]:
    """Every battle that it makes or changes. A late report changes the lists of later ones, which is allowed for."""
    changed = case.battles()
    new = [one for one in changed if one.old is None]
    if not all(case.person.plays_in(battle) for one in new or changed for battle in one.versions):
        yield "you can act only in a battle that one of your armies plays in"


def _may_confirm(case: Case) -> Iterator[str]:
    if not case.person.plays_in(case.before.battle(case.action.battle)):
        yield "only those who played in a battle can confirm or dispute it"


def _deals_or_takes_the_wound(case: Case) -> Iterator[str]:
    units = [case.before.unit(name) for name in (case.action.attacker, case.action.target) if name]
    if not any(case.is_own(unit.army_id) for unit in units):
        yield "you can log only the wounds that your own units deal or take"


def _tallies_for_its_own_or_a_guest(case: Case) -> Iterator[str]:
    is_a_guests = not any(_armies_named(case.before, case.action.holder))
    yield from _plays_in_every_battle(case) if is_a_guests else _own("holder")(case)


def _is_not_in_the_future(case: Case) -> Iterator[str]:
    """Whatever anyone records next would follow it. A day is allowed, for a phone whose clock is in another zone."""
    for old, new in case.battles():
        if new and (old is None or old.date != new.date) and new.date > dt.date.today() + dt.timedelta(days=1):
            yield f"the date {new.date} is in the future"


def _keeps_others_conflicts(case: Case) -> Iterator[str]:
    receipt = case.preview.receipt
    for conflict in (*receipt.conflicts, *receipt.cleared):
        units = (unit for unit in case.before.units if unit.id == conflict.unit_id)
        if not case.person.made(case.campaign.entry(conflict.ref)) or not all(case.is_own(u.army_id) for u in units):
            yield f"someone else's entry depends on it. #{conflict.ref}: {conflict.text}"


def _keeps_others_figures(case: Case) -> Iterator[str]:
    before, after = case.before, case.preview.state
    # Nothing is earned or lost until a live battle ends, so until then its players can take back their own slips.
    in_play, finished = list[Difference[Battle]](), list[Difference[Battle]]()
    for battle in case.battles():
        is_own_table = all(one.status == "open" and case.person.plays_in(one) for one in battle.versions)
        (in_play if is_own_table else finished).append(battle)
    at_the_table = {line.unit.id for battle in in_play for one in battle.versions for line in one.units}
    for unit in differences(before.units, after.units):
        if not all(case.is_own(one.army_id) or one.id in at_the_table for one in unit.versions):
            yield f"it would change {unit.versions[0].name}, which is not yours"
    for army in differences(before.armies, after.armies):
        if not all(map(case.person.owns, army.versions)):
            yield f"it would change {army.versions[0].name}, which is not yours"
    for battle in finished:
        if others_share(case.person, battle.old) != others_share(case.person, battle.new):
            yield f"it would change another army's part in {battle.versions[0].name}"
        elif battle.old and battle.new and _only_voids_agreement(battle.old, battle.new):
            yield f"{battle.old.name} has been {battle.old.agreement}, and changing its name or note would undo that"
    yield from _keeps_season_results(case)


def _only_voids_agreement(old: Battle, new: Battle) -> bool:
    """Any amendment makes a confirmation lapse, even one that moves nothing."""
    return (
        bool(old.agreement)
        and not new.agreement
        and (old.name, old.note) != (new.name, new.note)
        and old.units == new.units
    )


def _keeps_season_results(case: Case) -> Iterator[str]:
    before, after = case.before, case.preview.state
    if (before.seasons, before.awards) != (after.seasons, after.awards):
        yield "it would change how a season came out"


def _takes_nothing_from_others(case: Case) -> Iterator[str]:
    """A report may give the other side its gains, but not its losses."""
    gains = case.action.source.get("gains", {}) if isinstance(case.action.source, Mapping) else {}
    for holder in (holder for holder, amounts in gains.items() if min(amounts.values(), default=0) < 0):
        if not all(map(case.is_own, _armies_named(case.before, holder))):
            yield "you cannot take anything from another player's army or unit"


def others_share(person: Person, battle: Battle | None) -> dict[str, object]:
    """What a battle comes to for each army and unit in it that is not the player's."""
    if battle is None:
        return {}
    won = {army.id: side.won for side in battle.sides for army in side.armies if not person.owns(army)}
    lines: dict[str, object] = {
        line.unit.id: (line.wounds, line.lost, line.tallies) for line in battle.units if line.unit.army_id in won
    }
    if battle.on_hold and not battle.agreement and not lines:
        return {}  # It is in no table yet, and none of their units is in it.
    result = battle.date, battle.points, battle.status, battle.friendly, battle.forfeit
    tallies = {army: counts for side in battle.sides for army, counts in side.tallies.items()}
    return lines | {army: (result, has_won, tallies.get(army), battle.stakes) for army, has_won in won.items()}


def _is_own_entry(case: Case) -> Iterator[str]:
    """What they made at the laptop, where everyone is an organiser, is theirs only if a player could have made it."""
    for entry in map(case.campaign.entry, case.preview.receipt.targets):
        if not case.person.made(entry):
            yield f"#{entry.ref} was recorded by {entry.by or 'someone else'}"
        elif not _is_a_player_action(case.campaign, entry):
            yield f"#{entry.ref} is for an organiser to change"


def _is_a_player_action(campaign: Campaign, entry: Entry) -> bool:
    try:
        return all(type(action) in RIGHTS for action in campaign.actions(entry.ref))
    except InputError:  # No action says what the first entry or a correction does.
        return False


def _adds_a_half(case: Case) -> Iterator[str]:
    if not case.action.add:
        yield from _may_amend(case, case.campaign.entry(case.action.ref))
    elif not case.person.plays_in(case.before.battle(case.action.ref)):
        yield "you can add a half only to a battle that you played in"


def _keeps_others_figures_but_for_a_score(case: Case) -> Iterator[str]:
    """A report that lacks one side's units has only half its score, so adding them may change the result for both."""
    battle = case.before.battle(case.action.ref) if case.action.add else None
    if battle is None or battle.sides[0].score is None or any(case.is_own(line.unit.army_id) for line in battle.units):
        yield from _keeps_others_figures(case)
        return
    after = case.preview.state.battle(battle.id)
    theirs = [
        [(line.unit.id, line.tallies, line.lost) for line in one.units if not case.is_own(line.unit.army_id)]
        for one in (battle, after)
    ]
    if theirs[0] != theirs[1] or battle.stakes != after.stakes or battle.ruling:
        yield f"it would change another army's part in {battle.name}"
    yield from _keeps_season_results(case)


def _may_amend(case: Case, original: Entry) -> Iterator[str]:
    """Whoever played in a battle may correct their own half of its report, though the opponent filled it in."""
    played = any(battle.entry == original.id and case.person.plays_in(battle) for battle in case.before.battles)
    has_a_share = played or case.person.has_a_share_in(case.campaign, original.id)
    if not has_a_share or not _is_a_player_action(case.campaign, original):
        yield f"#{original.ref} was recorded by {original.by or 'someone else'}"


ONLY_THEIR_OWN: tuple[Check, ...] = (_keeps_others_figures, _keeps_others_conflicts)
A_REPORT: tuple[Check, ...] = (
    _plays_in_every_battle,
    _is_not_in_the_future,
    _keeps_others_conflicts,
    _keeps_season_results,
)

# What a player's action must pass. An action that is not here is for an organiser alone.
RIGHTS: dict[type, tuple[Check, ...]] = {
    actions.Enlist: (_joins_own_army, *ONLY_THEIR_OWN),
    actions.Recruit: (_own("unit"), *ONLY_THEIR_OWN),
    actions.Spend: (_own("unit"), *ONLY_THEIR_OWN),
    actions.Equip: (_own("unit"), _names_no_refund, *ONLY_THEIR_OWN),
    actions.Hire: (_own("unit"), *ONLY_THEIR_OWN),
    actions.Sell: (_own("holder"), _names_no_price, *ONLY_THEIR_OWN),
    actions.Choose: (_own("unit"), *ONLY_THEIR_OWN),
    actions.Promote: (_own("troop"), *ONLY_THEIR_OWN),
    actions.Retire: (_retires_a_unit, _own("unit"), *ONLY_THEIR_OWN),
    actions.Roll: (_own("holder"), *ONLY_THEIR_OWN),
    actions.SaveList: (_own("army"),),
    actions.DropList: (_own("army"),),
    actions.Battle: (*A_REPORT, _takes_nothing_from_others),
    actions.OpenBattle: A_REPORT,
    actions.CloseBattle: A_REPORT,
    actions.Wound: (_deals_or_takes_the_wound,),
    actions.Tally: (_tallies_for_its_own_or_a_guest,),
    actions.Lose: (_own("unit"),),
    actions.PickUp: (_own("unit"),),
    actions.Confirm: (_may_confirm, _keeps_season_results),
    actions.Dispute: (_may_confirm, _keeps_season_results),
    actions.Undo: (_is_own_entry, *ONLY_THEIR_OWN),
    actions.Redo: (_is_own_entry, *ONLY_THEIR_OWN),
    actions.Amend: (
        _adds_a_half,
        _is_not_in_the_future,
        _keeps_others_figures_but_for_a_score,
        _keeps_others_conflicts,
    ),
}
# A player's own pages for these hold them to what is on offer, is due, or was read. The library's form would not.
NOT_BY_THE_FORM = (actions.Spend, actions.Roll, actions.Confirm, actions.Dispute)
ORGANISERS_FIELDS: dict[type, tuple[str, ...]] = {actions.Equip: ("shield",), actions.Sell: ("price",)}
# An entry from a phone is by whoever is signed in, and comes after all the others.
NOBODYS_FIELDS = ("by", "date")


def is_a_players_form(action: type) -> bool:
    return action in RIGHTS and action not in NOT_BY_THE_FORM


def may_use_form(person: Person | None, action: type) -> bool:
    """Whether the library's form for an action is open to them. What it then asks for must still be `allowed`."""
    return person is not None and (person.is_organiser or is_a_players_form(action))


def may_fill_in(person: Person | None, action: type, key: str) -> bool:
    is_organiser = person is not None and person.is_organiser
    return key not in NOBODYS_FIELDS and (is_organiser or key not in ORGANISERS_FIELDS.get(action, ()))


def _names_a_path(action: AnyAction) -> bool:
    """The library would read it from this computer's disk."""
    source = getattr(action, "source", None)
    return isinstance(source, str) or (isinstance(source, File) and source.data is None)


class Allowed(NamedTuple):
    """An action's preview, and the options that gave it."""

    preview: Preview
    options: Options


def answers_open_to(person: Person) -> tuple[str, ...]:
    """Adding to another's report has a page of its own. Only an organiser may put a battle after a change made since."""
    return ("both", "by-date", "as-recorded") if person.is_organiser else ("both", "by-date")


def allowed(
    campaign: Campaign,
    person: Person | None,
    action: AnyAction,
    amends: str | None = None,
    answers: Mapping[str, str] | None = None,
) -> Allowed:
    """It raises Forbidden if this person may not record the action, or else the library's own refusal."""
    if person is None:
        raise Forbidden("you are not signed in", hint="Ask the organiser for your link.")
    if _names_a_path(action):
        raise Forbidden("a file must be uploaded, and cannot be named by its path")
    checks = () if person.is_organiser else RIGHTS.get(type(action))
    if checks is None:
        raise Forbidden("only an organiser can record that")
    if not set((answers or {}).values()) <= set(answers_open_to(person)):
        raise Forbidden("that answer is not yours to give", hint=ASK_THE_ORGANISER)
    before, options = campaign.state(), Options(by=person.name, amends=amends, answers=answers)
    try:
        preview = campaign.preview(action, **options)
    except Refusal as error:
        # The library knows an organiser only as someone who did not play in the battle.
        if not person.is_organiser or any(problem.rule != ORGANISER_RULE for problem in error.problems):
            raise
        options["waive"] = "As an organiser"
        preview = campaign.preview(action, **options)
    if not person.is_organiser:
        case = Case(campaign, _with_new_player_id(person, preview.state), action, amends, before, preview)
        for objection in _objections(case, checks):
            raise Forbidden(objection, hint=ASK_THE_ORGANISER)
    return Allowed(preview, options)


def _with_new_player_id(person: Person, after: State) -> Person:
    """A newcomer becomes a player by the very entry that raises their first army."""
    joined = (player.id for player in after.players if player.name == person.name)
    return person if person.player_id else person._replace(player_id=next(joined, None))


def _objections(case: Case, checks: tuple[Check, ...]) -> Iterator[str]:
    if case.amends:
        yield from _may_amend(case, case.campaign.entry(case.amends))
        # Its own lists may change in later battles, whoever played in those.
        checks = (*(check for check in checks if check is not _plays_in_every_battle), *ONLY_THEIR_OWN)
    for check in checks:
        yield from check(case)
