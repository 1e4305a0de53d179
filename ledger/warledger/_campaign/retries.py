"""A `key` makes an action safe to send again: it is recorded once, however often it comes."""

import hashlib
from operator import attrgetter

import msgspec
from msgspec.structs import replace

from warledger._campaign.calls import Call
from warledger._campaign.ledger import Ledger
from warledger._engine import summary
from warledger._engine.projection import Projection
from warledger._file.lines import RetryKey
from warledger._input import files, scalars
from warledger._input.rulesets import preset_named
from warledger._values.errors import InputError, Problem
from warledger._values.history import Receipt
from warledger._values.sources import File, plain_data
from warledger.actions import AdoptRules, AnyAction


def with_retry_key(projection: Projection, call: Call) -> Call:
    if call.key is None:
        return call
    actions = [_with_file_read(action) for action in call.actions]
    amends = None if call.amended_entry is None else projection.record(call.amended_entry).id
    comparable = [_with_nameless_file(with_id_for_ref(projection, action)) for action in actions]
    try:
        is_a_request = [] if call.ask is None else ["request"]  # Left out otherwise, so that old keys still match.
        asked = msgspec.json.encode([comparable, plain_data(list(call.timing)), amends, *is_a_request], order="sorted")
    except (TypeError, ValueError) as error:
        raise InputError(f"this cannot be recorded: {error}") from error
    key = RetryKey(_checked_name(call.key), hashlib.sha256(asked).hexdigest()[:32])
    return replace(call, actions=actions, retry_key=key)


def _with_file_read(action: AnyAction) -> AnyAction:
    """A file is read once, so that what is recorded is what the key stands for."""
    source = getattr(action, "source", None)
    is_preset = isinstance(action, AdoptRules) and preset_named(source)
    return replace(action, source=files.with_data(source)) if files.is_file(source) and not is_preset else action


def with_id_for_ref(projection: Projection, action: AnyAction) -> AnyAction:
    """A ref means another entry in another copy."""
    ref = getattr(action, "ref", None)
    return action if ref is None else replace(action, ref=projection.record(ref).id)


def _with_nameless_file(action: AnyAction) -> AnyAction:
    """A file counts by what is in it, since a retry may save the same upload under another name."""
    source = getattr(action, "source", None)
    return replace(action, source=replace(source, name="")) if isinstance(source, File) else action


def _checked_name(given: object) -> str:
    """Keys are compared exactly, so one that would be tidied as a name is, and so meet another, is refused."""
    name = scalars.text(given)
    if not name or (isinstance(given, str) and name != given):
        raise InputError(f"a key is from 1 to 200 plain characters, with no spare spaces, not {scalars.shown(given)}")
    return name


def first_receipt(ledger: Ledger, key: RetryKey) -> Receipt | None:
    """The receipt for a retry, or None if the key is new. A key stays used after an undo."""
    projection = ledger.projection
    used = [record for record in projection.records if record.key and record.key.name == key.name]
    if not used:
        return None
    # Two copies that have since been merged may each have used it.
    same = [record for record in used if record.key == key]
    first = summary.entry(projection, projection.order.refs[min(same or used, key=attrgetter("id")).id])
    if not same:
        text = f'the key "{key.name}" was used for another action, #{first.ref}: {first.summary}'
        raise InputError(Problem(text, option="key"))
    warnings = []
    if first.undone or first.amended_by:
        warnings.append(f"#{first.ref} has since been {'undone' if first.undone else 'amended'}.")
    warnings += ledger.loss_warnings()
    return Receipt(
        first.ref, first.summary, False, (), tuple(warnings), kind=first.kind, targets=first.targets, id=first.id
    )
