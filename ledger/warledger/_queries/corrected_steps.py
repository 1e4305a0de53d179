"""What once counted in a trail: the steps that a correction has taken out of it."""

from collections.abc import Hashable, Iterator, Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine import summary
from warledger._engine.as_known import AsKnown
from warledger._engine.projection import Projection
from warledger._features.promotions.lineage import ORIGINS
from warledger._file.lines import Record
from warledger._history.days import recorded_day
from warledger._history.ids import ids_in_events
from warledger._history.parts import correction_in, stated_events
from warledger._queries import trail
from warledger._values.history import Correction, Step
from warledger._values.state import Holder, Unit
from warledger_rules.figures import ARMY_FIGURES

# By the id of a kind of model, or of the army itself, and a figure.
Trails = dict[tuple[str, str], tuple[Step, ...]]


def corrections_of(projection: Projection, unit: Holder) -> Iterator[Record]:
    """Those that may have changed its trails, in the order of the file. A rule change from the start is one."""
    order = projection.order
    ids = {unit.id, ORIGINS.get(projection.world, unit.id) or unit.id}
    if not isinstance(unit, Unit):
        pasts = projection.world.units.past
        ids |= {member for member, versions in pasts.items() if any(one.value.army_id == unit.id for one in versions)}
    elif projection.world.needs_after_action:
        ids.add(unit.army_id)  # What its army has, or a battle that it sat out, can change its figures.

    def bears_on_it(record: Record) -> bool:
        events = (*stated_events(record), *order.events(record))
        return any(type(event) is ev.RulesChanged for event in events) or not ids.isdisjoint(ids_in_events(events))

    for record in projection.corrections():
        correction = correction_in(record)
        if correction is None:
            yield record
        elif type(correction) is not ev.ConflictAccepted:
            targets = [order.records[target] for target in summary.targets_of(record) if target in order.records]
            earlier = [other for target in targets for other in order.corrections.amendments.get(target.id, ())]
            if any(map(bears_on_it, (record, *targets, *earlier))):
                yield record


def with_corrected_steps(
    as_known: AsKnown, corrections: Sequence[Correction], unit: str, key: tuple[str, str], now: Sequence[Step]
) -> tuple[Step, ...]:
    """Each goes after the step that it followed when it last counted."""
    struck: dict[Hashable, tuple[Step, Sequence[Step]]] = {}
    for correction in corrections:
        before = _trails_as_known(as_known, correction.ref - 1, unit).get(key, ())
        after = set(map(_identity, _trails_as_known(as_known, correction.ref, unit).get(key, ())))
        for identity in after & struck.keys():
            del struck[identity]  # It has been brought back.
        for index, step in enumerate(before):
            if _identity(step) not in after and step.text != trail.IT_HAS_NONE:
                struck[_identity(step)] = replace(step, counts=False, corrected=correction), before[:index]
    steps = list(now)
    followed = {identity: set(map(_identity, earlier)) for identity, (_step, earlier) in struck.items()}
    for identity, (step, _earlier) in struck.items():
        place = max(
            (index for index, other in enumerate(steps, 1) if _identity(other) in followed[identity]), default=0
        )
        # Among other struck steps it goes last, unless one of them had followed it.
        while place < len(steps) and not steps[place].counts and identity not in followed[_identity(steps[place])]:
            place += 1
        steps.insert(place, step)
    return tuple(steps)


def correction_of(projection: Projection, record: Record) -> Correction:
    kind = summary.kind_of(projection, record)
    return Correction(projection.order.refs[record.id], kind, record.by, recorded_day(record), record.note)


def _identity(step: Step) -> Hashable:
    """A step's running total moves with any step before it, and a battle in its text may have been renamed."""
    return step.ref, step.rule, step.change, step.battle_id or step.text, step.value if step.change is None else None


def _trails_as_known(as_known: AsKnown, count: int, unit_id: str) -> Trails:
    """All of a unit's at once, since going back takes far longer than reading them."""
    if (count, unit_id) not in as_known.answers:
        then, trails = as_known.at(count), {}
        unit = then.world.units.before(unit_id, then.today())
        if unit:
            for model in unit.models:
                for figure in (*unit.figures(model), *trail.LISTS, *trail.UNMARKED_FIGURES, "traits", "misses"):
                    trails[model.id, figure] = trail.trail(then, unit, model, figure, then.today())
        elif army := then.world.armies.before(unit_id, then.today()):
            for figure in (*army.figures(), *ARMY_FIGURES):
                trails[army.id, figure] = trail.army_trail(then, army, figure, then.today())
        as_known.answers[count, unit_id] = trails
    found: Trails = as_known.answers[count, unit_id]
    return found
