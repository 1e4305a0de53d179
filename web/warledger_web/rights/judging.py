"""The table of rights, and the verdict on one action.

An action is judged by its preview, and is then recorded only if it would still do just that.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from warledger import Campaign, Entry, File, InputError, Options, Preview, Refusal, State, actions, views
from warledger.actions import AnyAction
from warledger_web.people import Forbidden, Person
from warledger_web.rights import battles, effects, own_army
from warledger_web.rights.cases import Case, Check
from warledger_web.rights.own_army import leaves_out, own, types_no_price

ORGANISER_RULE = "league.organiser"
AS_AN_ORGANISER = "As an organiser"


def _is_own_entry(case: Case) -> Iterator[str]:
    for entry in case.targets():
        undoer = case.campaign.entry(entry.undone_by) if entry.undone_by else entry
        if not case.person.made(entry):
            yield f"#{entry.ref} was recorded by {entry.by or 'someone else'}"
        elif not case.person.made(undoer) or undoer.request:
            yield f"#{entry.ref} was undone by {undoer.by or 'someone else'}"
        else:
            yield from _is_still_a_players(case, entry)


def _may_amend(case: Case) -> Iterator[str]:
    """Whoever played in a battle may correct their own half of its report, though the opponent filled it in."""
    for entry in case.targets():
        played = any(battle.entry == entry.id and case.person.plays_in(battle) for battle in case.before.battles)
        if not (played or case.person.made(entry)):
            yield f"#{entry.ref} was recorded by {entry.by or 'someone else'}"
        yield from _is_still_a_players(case, entry)


def _is_still_a_players(case: Case, entry: Entry) -> Iterator[str]:
    """What an organiser has corrected, or two people have agreed, one player does not change alone."""
    campaign = case.campaign
    later = map(campaign.entry, campaign.refs(kind="amendment") if entry.amended_by else ())
    amendments = [one for one in later if entry.ref in one.targets and not one.undone]
    battle = next((battle for battle in case.before.battles if battle.entry == entry.id), None)
    players = [name.casefold() for name in (case.person.name, *(case.person.opponents_in(battle) if battle else ()))]
    settled = [one for one in amendments if one.by.casefold() not in players]
    settled += [one for one in (entry, *amendments)[-1:] if one.request]
    is_adding_a_half = isinstance(case.action, actions.Amend) and case.action.add
    if entry.kind == "request":
        _check_is_open(campaign, entry)
    elif settled and not (is_adding_a_half and _lacks_their_half(case, entry)):
        yield f"#{settled[-1].ref} was {'agreed' if settled[-1].request else 'corrected'} by {settled[-1].by or 'someone else'}"
    elif not _is_of_a_players_kind(case.campaign, entry):
        yield f"#{entry.ref} is for an organiser to change"


def _lacks_their_half(case: Case, report: Entry) -> bool:
    return not any(case.is_own(line.unit.army_id) for line in case.before.battle(report.id).units)


def _check_is_open(campaign: Campaign, entry: Entry) -> None:
    if answer := next((request.answer for request in campaign.requests() if request.id == entry.id), None):
        raise InputError(f"that request has been answered, in #{answer}")


def _is_of_a_players_kind(campaign: Campaign, entry: Entry) -> bool:
    """What they made at the laptop, where everyone is an organiser, is theirs only if a player could have made it."""
    if entry.kind == "amendment" and entry.targets:
        entry = campaign.entry(entry.targets[0])
    try:
        return entry.kind in ("acceptance", "decline") or all(
            type(action) in RIGHTS for action in campaign.actions(entry.ref)
        )
    except InputError:  # No action says what the first entry or a correction does.
        return False


def _adds_a_half_or_amends(case: Case) -> Iterator[str]:
    (entry,) = case.targets()
    if entry.kind == "enlistment":
        yield from own_army.enlists_what_it_may(case._replace(amends=entry.id))
    elif not case.person.plays_in(case.before.battle(entry.id)):
        yield "you did not play in that battle"
    yield from _may_amend(case)


ONLY_THEIR_OWN: tuple[Check, ...] = (
    effects.keeps_others_figures,
    effects.breaks_nothing,
    effects.keeps_warledgers_dice,
    effects.keeps_what_was_played,
)
A_REPORT: tuple[Check, ...] = (
    battles.takes_nothing_from_others,
    battles.claims_nothing_unseen,
    effects.breaks_nothing,
    effects.keeps_season_results,
)

# What a player's action must pass, to be recorded at once. One that fails, or that is not here, is a request.
RIGHTS: dict[type, tuple[Check, ...]] = {
    actions.Enlist: (own_army.enlists_what_it_may, *ONLY_THEIR_OWN),
    actions.Recruit: (own("unit"), own_army.makes_a_plain_copy, *ONLY_THEIR_OWN),
    actions.Spend: (own("unit"), leaves_out("points", "kind", "shield"), types_no_price("what"), *ONLY_THEIR_OWN),
    actions.Equip: (
        own("unit"),
        types_no_price("weapons", "equipment"),
        own_army.types_no_refund,
        leaves_out("shield"),
        *ONLY_THEIR_OWN,
    ),
    actions.Hire: (own("unit"), leaves_out("points"), *ONLY_THEIR_OWN),
    actions.Sell: (own("holder"), leaves_out("price"), types_no_price("item"), *ONLY_THEIR_OWN),
    actions.Move: (own("holder"), own_army.moves_gear_within_an_army, types_no_price("item"), *ONLY_THEIR_OWN),
    actions.Pay: (own("holder"), own_army.pays_from_a_counter, *ONLY_THEIR_OWN),
    actions.Choose: (own("unit"), *ONLY_THEIR_OWN),
    actions.Promote: (own("troop"), types_no_price("weapons"), *ONLY_THEIR_OWN),
    actions.Retire: (own_army.retires_a_unit, own("unit"), *ONLY_THEIR_OWN),
    actions.Roll: (own("holder"), own_army.rolls_what_is_due, effects.breaks_nothing),
    actions.Rename: (own_army.renames_its_own, *ONLY_THEIR_OWN),
    actions.Note: (own_army.notes_its_own,),
    actions.SaveList: (own("army"),),
    actions.DropList: (own("army"),),
    actions.Battle: (battles.plays_in_every_battle, *A_REPORT),
    actions.OpenBattle: (battles.plays_in_every_battle, *A_REPORT),
    actions.CloseBattle: (battles.plays_in_every_battle, *A_REPORT),
    actions.Wound: (battles.deals_or_takes_the_wound,),
    actions.Tally: (battles.tallies_for_its_own_or_a_guest,),
    actions.Lose: (own("unit"),),
    actions.PickUp: (own("unit"),),
    actions.Confirm: (battles.played_in_it, battles.confirms_the_other_side, effects.keeps_season_results),
    actions.Dispute: (battles.played_in_it, effects.keeps_season_results),
    actions.Accept: (own_army.sees_to_a_reminder,),
    actions.Undo: (_is_own_entry, *ONLY_THEIR_OWN),
    actions.Redo: (_is_own_entry, *ONLY_THEIR_OWN),
    actions.Amend: (
        _adds_a_half_or_amends,
        effects.keeps_others_figures_but_for_a_half,
        effects.keeps_what_was_played,
        effects.keeps_warledgers_dice,
        *A_REPORT,
    ),
}


class Verdict(NamedTuple):
    """An action's preview, and the options that gave it. With an `objection`, it can only be asked for."""

    preview: Preview
    options: Options
    objection: str = ""


def answers_open_to(person: Person) -> tuple[str, ...]:
    """Adding to another's report has a page of its own. Only an organiser may put a battle after a change made since."""
    return ("both", "by-date", "as-recorded") if person.is_organiser else ("both", "by-date")


def judge(
    campaign: Campaign,
    person: Person | None,
    action: AnyAction,
    amends: str | None = None,
    answers: Mapping[str, str] | None = None,
    waive: str | None = None,
) -> Verdict:
    """It raises Forbidden if this person cannot even ask for the action, or else the library's own refusal."""
    if person is None:
        raise Forbidden("only players and organisers can record anything", hint="Open your own link to sign in.")
    source = getattr(action, "source", None)
    if isinstance(source, str) or (isinstance(source, File) and source.data is None):
        raise Forbidden("a file must be uploaded, and cannot be named by its path")
    if not set((answers or {}).values()) <= set(answers_open_to(person)):
        raise Forbidden("that answer is not yours to give")
    options = Options(by=person.name, amends=amends, answers=answers, waive=waive)
    if isinstance(action, actions.Agree | actions.Decline) and not person.is_organiser:
        return _answer(campaign, person, action, options)
    try:
        before, preview = campaign.state(), campaign.preview(action, **options)
    except Refusal as error:
        # The library knows an organiser only as someone who did not play in the battle.
        if any(problem.rule != ORGANISER_RULE for problem in error.problems):
            raise
        preview = campaign.preview(action, **(options | Options(waive=AS_AN_ORGANISER)))
        if person.is_organiser:
            return Verdict(preview, options | Options(waive=AS_AN_ORGANISER))
        return Verdict(preview, options, error.problems[0].text)
    if person.is_organiser or not preview.receipt.kind:
        return Verdict(preview, options)
    case = Case(campaign, _with_new_player_id(person, preview.state), action, amends, before, preview)
    battles.check_is_not_in_the_future(case)
    if objection := "it breaks a rule" if waive else next(_objections(case), ""):
        return Verdict(preview, options, objection)
    if battles.has_no_witness(case):
        options["held"] = True
        preview = campaign.preview(action, **options)
    return Verdict(preview, options)


def _answer(campaign: Campaign, person: Person, action: actions.Agree | actions.Decline, options: Options) -> Verdict:
    """A player answers only as the opponent whom it waits for."""
    entry = campaign.entry(action.ref)
    request = next((request for request in campaign.requests() if request.id == entry.id), None)
    if request is None or not person.is_called(*request.opponents) or options["waive"] or options["amends"]:
        raise Forbidden("that request is not yours to answer")
    preview = campaign.preview(action, **options)
    if isinstance(action, actions.Agree) and not views.is_between_its_players(campaign, request, preview.receipt):
        raise Forbidden("it now bears on more than your battle, so it waits for an organiser")
    return Verdict(preview, options)


def _with_new_player_id(person: Person, after: State) -> Person:
    """A newcomer becomes a player by the very entry that raises their first army."""
    joined = (player.id for player in after.players if player.name == person.name)
    return person if person.player_id else person._replace(player_id=next(joined, None))


def _objections(case: Case) -> Iterator[str]:
    checks = RIGHTS.get(type(case.action))
    if checks is None:
        yield "no rule calls for it"
        return
    if case.amends:
        # Its own lists may change in later battles, whoever played in those.
        checks = (
            _may_amend,
            *(check for check in checks if check is not battles.plays_in_every_battle),
            *ONLY_THEIR_OWN,
        )
    for check in checks:
        yield from check(case)
