"""From a call's `date`, `before` or `after` to a place in the order of play."""

from warledger._campaign.calls import Timing
from warledger._engine.projection import Projection
from warledger._file.lines import Beside
from warledger._history.when import When
from warledger._input.dates import parse_date
from warledger._values.errors import InputError
from warledger._values.history import Ref
from warledger._values.names import matching
from warledger._values.sources import plain_data
from warledger._values.state import Battle, find_battle
from warledger_rules.values import listed


def resolve_timing(projection: Projection, timing: Timing) -> When:
    given = [name for name, value in timing._asdict().items() if value is not None]
    if len(given) > 1:
        raise InputError(f"give {listed(given)}, not both")
    if timing.date is not None:
        return When(parse_date(timing.date))
    if timing.before is not None:
        return When(beside=Beside("before", _battles(projection, timing.before)[0].id))
    if timing.after is not None:
        return When(beside=Beside("after", _battles(projection, timing.after)[-1].id))
    return When()


def _battles(projection: Projection, wanted: Ref) -> list[Battle]:
    """The one that has this name, or all those of the entry that has this ref, in the order of play."""
    battles, wanted = projection.state().battles, plain_data(wanted)
    if isinstance(wanted, str):
        is_a_ref = wanted.removeprefix("#").isdecimal() and len(wanted) < 9
        if matching(battles, wanted) or not (is_a_ref or wanted in projection.order.records):
            return [find_battle(battles, wanted)]
        wanted = int(wanted.removeprefix("#")) if is_a_ref else wanted
    entry = projection.stating_entry(wanted).id
    if found := [battle for battle in battles if battle.entry == entry]:
        return found
    raise InputError(f"#{projection.ref(wanted)} is no battle that counts, so nothing can be put before or after it")
