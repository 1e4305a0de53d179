"""From a call with `ask` to the request that holds its actions, and from `Agree` back to those actions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from warledger import events as ev
from warledger._campaign.action_checks import checked_actions
from warledger._campaign.amending import actions_of
from warledger._campaign.calls import Call
from warledger._campaign.deciding import Decision, signed
from warledger._campaign.retries import with_id_for_ref
from warledger._engine import summary
from warledger._engine.context import Context
from warledger._engine.drafts import new_record
from warledger._engine.projection import Projection
from warledger._engine.world import SHIFT
from warledger._features.agreement import rights
from warledger._features.requests.status import armies_in, open_request, request_in, stays_within
from warledger._file.lines import Record
from warledger._history.parts import original_id
from warledger._input import files, scalars
from warledger._queries import search
from warledger._values.errors import InputError, Problem, Refusal
from warledger._values.history import Receipt
from warledger.actions import Agree, Amend, AnyAction, Decline, Redo, Undo
from warledger_rules.values import find_name

LONGEST_TEXT = 2000
# It previews a call, and calls the function while the entry is folded in.
TryOut = Callable[[Call, Callable[[Projection], None]], Receipt]


class _Trial(NamedTuple):
    """What the actions of a request would do. `battle` is the only one that they touch, and has these `armies` then."""

    actions: Sequence[AnyAction]
    text: str
    amends: str | None
    battle: str | None
    armies: set[str]
    ids: set[str]


def ask(projection: Projection, call: Call, try_out: TryOut) -> Decision:
    """The actions are tried first, as an organiser's, so that nobody is asked for what cannot be done."""
    reason = scalars.reason(call.ask)
    if any(call.timing):
        raise InputError("a request takes effect when it is agreed, so it takes no date")
    if any(isinstance(action, Agree | Decline) for action in call.actions):
        raise InputError("an answer to a request cannot be asked for")
    count, trials = len(projection.records), list[_Trial]()

    def look(_: Projection) -> None:
        if len(projection.records) > count:
            trials.append(_on_trial(projection, call))

    options = replace(call.options, by="", dry_run=True, expect=None)
    receipt = try_out(replace(call, ask=None, key=None, retry_key=None, options=options), look)
    if not trials:
        raise InputError("that would change nothing, so there is nothing to ask for")
    (trial,), world = trials, projection.world
    is_shared = stays_within(world, trial.battle, receipt)
    is_shared = is_shared and trial.armies <= armies_in(world.battles.now[trial.battle or ""])
    ids = trial.ids | {change.id for change in receipt.changes if change.id}
    event = ev.RequestMade(
        actions=tuple(msgspec.json.decode(msgspec.json.encode(trial.actions))),
        text=trial.text[:LONGEST_TEXT],
        reason=reason,
        amends=trial.amends,
        waives=call.waive is not None,
        battle=trial.battle if is_shared else None,
        about=tuple(sorted(thing for thing in ids if thing in world.units.now or thing in world.armies.now)),
    )
    draft = signed(new_record(projection.order.heads, [event]), replace(call, held=False))
    return Decision([Context(projection)], draft, None)


def _on_trial(projection: Projection, call: Call) -> _Trial:
    order, record = projection.order, projection.records[-1]
    amends = original_id(record) if isinstance(record.events[0], ev.EntryAmended) else None
    if any(map(_names_a_file, call.actions)):
        # What was read from it is kept, since whoever agrees has no such file.
        asked: Sequence[AnyAction] = actions_of(projection, amends or record.id)
    else:
        asked = [_with_ids(projection, action, record) for action in call.actions]
    targets = [original_id(order.records[entry]) for entry in summary.targets_of(record) or [record.id]]
    slots = [slot for entry in targets for slot in order.slots_of.get(entry, ())]
    battles = {slot.battle if slot.key.is_in_battle else None for slot in slots}
    battle = battles.pop() if len(battles) == 1 else None
    afterwards = projection.world.battles.now.get(battle or "")
    armies, ids = armies_in(afterwards) if afterwards else set(), search.ids_in(projection, record)
    text = summary.as_asked_for(projection, record)
    return _Trial(asked, text, None if isinstance(asked[0], Amend) else amends, battle, armies, ids)


def _names_a_file(action: AnyAction) -> bool:
    return files.is_file(getattr(action, "source", None))


def _with_ids(projection: Projection, action: AnyAction, on_trial: Record) -> AnyAction:
    """A ref, or "the latest", would come to mean something else later or in another copy."""
    if isinstance(action, Undo | Redo) and action.ref is None:
        return replace(action, ref=summary.targets_of(on_trial)[0])
    battle = getattr(action, "battle", None)
    if str(battle).removeprefix("#").isdecimal():
        action = replace(action, battle=Context(projection).battle(str(battle)).id)
    return with_id_for_ref(projection, action)


def with_agreed_actions(projection: Projection, call: Call) -> Call:
    """A call of `Agree` becomes one of what was asked for, and any other stays as it is."""
    (first, *_), order = call.actions, projection.order
    if not isinstance(first, Agree) or call.ask is not None:
        return call
    request = open_request(projection, first.ref)
    record = order.records[request.id]
    event = request_in(record)
    assert event is not None
    if find_name(call.options.by, [request.by]) and call.waive is None:
        raise Refusal(Problem(f"{request.by} made this request, so someone else must agree to it", rule=rights.RULE))
    asked = _stored_actions(request.ref, event)
    amended = event.amends or (str(asked[0].ref) if isinstance(asked[0], Amend) and not asked[0].add else None)
    if amended in order.records and not order.ancestry.has_seen(record, order.current_version(amended)):
        text = f"#{order.refs[amended]} has been amended since this request, which would take that back"
        raise InputError(text, hint="Decline it, so that it can be asked again.")
    _check_names_still_hold(projection, record, event)
    note = f"Asked by {request.by or 'someone'}: {request.reason}"
    return replace(
        call,
        actions=checked_actions(asked, is_amending=event.amends is not None),
        amends=event.amends,
        note=call.note or note,
        waive=call.waive or (request.reason if event.waives else None),
        agrees=request.id,
    )


def _check_names_still_hold(projection: Projection, record: Record, event: ev.RequestMade) -> None:
    """An action that says a name which has since changed would miss its unit or army, or make a new one."""
    world, stored = projection.world, msgspec.json.encode(event.actions)
    position = projection.order.through_entry(record) << SHIFT
    for thing in event.about:
        then = world.units.before(thing, position) or world.armies.before(thing, position)
        if then and then.name != projection.name(thing) and msgspec.json.encode(then.name)[1:-1] in stored:
            text = f"{then.name} has been renamed {projection.name(thing)} since this request"
            raise InputError(text, hint="Decline it, so that it can be asked again.")


def _stored_actions(ref: int, event: ev.RequestMade) -> list[AnyAction]:
    """Another copy may have written it, so it is never trusted to name a file on this computer."""
    try:
        asked = msgspec.json.decode(msgspec.json.encode(event.actions), type=list[AnyAction])
    except msgspec.ValidationError as error:
        raise InputError(f"the request #{ref} cannot be read: {error}") from error
    if not asked or any(_names_a_file(action) or isinstance(action, Agree) for action in asked):
        raise InputError(f"the request #{ref} holds nothing that can be agreed to")
    return asked
