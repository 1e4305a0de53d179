"""What happens only in a battle that is tracked as it is played."""

from collections.abc import Sequence

from warledger import events as ev
from warledger._engine.event_types import Feature, Names
from warledger._engine.world import World
from warledger._features.battles import wording
from warledger._features.battles.evolve import SAME_WOUNDS, in_its_battle, same_wounds
from warledger._features.battles.in_play import health_of, living_models, show_progress, unit_in_play
from warledger._history.declared import Repeatable
from warledger_rules.values import Breach, counted


def _model_removed(world: World, event: ev.ModelRemoved) -> None:
    if (playing := unit_in_play(world, event.battle, event.unit)) is None:
        return
    alive = living_models(world, playing, event.model, event.number)
    if len(alive) < event.count:
        text = f"{playing.unit.name} cannot lose {counted(event.count, 'model')} of that kind: {len(alive)} are left"
        world.note_conflict(
            "losses", Breach("battle.losses", text, event.count - len(alive)), playing.unit, stands=True
        )
    for model in alive[: event.count]:
        model.health[model.position] = 0
    show_progress(world)


def _weapon_picked_up(world: World, event: ev.WeaponPickedUp) -> None:
    if (playing := unit_in_play(world, event.battle, event.unit)) is None:
        return
    health = health_of(world, playing)
    dropped = sum(health[model.id].count(0) * model.weapons.count(event.weapon) for model in playing.unit.models)
    cause = None
    if not dropped:
        cause = "nobody who carried it is dead"
    elif not living_models(world, playing):
        cause = "none of them is left alive"
    elif playing.picked_up.count(event.weapon) >= dropped:
        cause = "it has been picked up already"
    if cause:
        breach = Breach("combat.heavy-pickup", f"{playing.unit.name} cannot pick up {event.weapon}: {cause}")
        world.note_conflict("losses", breach, playing.unit, stands=True)
    playing.picked_up += (event.weapon,)
    show_progress(world)


def _check_target(world: World, event: ev.WoundSaved | ev.AttackResolved) -> None:
    """They are kept for the record, and change no figure."""
    unit_in_play(world, event.battle, event.target)


def _describe_save(names: Names, event: ev.WoundSaved) -> str:
    return wording.with_save(f"{wording.victim(names, event.target, event.model, event.number)} saved", event.save)


def _describe_attack(names: Names, event: ev.AttackResolved) -> str:
    attacker = f" by {names.name(event.unit)}" if event.unit else ""
    return f"{event.kind.capitalize()}{attacker} at {names.name(event.target)}"


def _summarise_attack(names: Names, events: Sequence[ev.Event]) -> str:
    attack = next(event for event in events if isinstance(event, ev.AttackResolved))
    saved = sum(isinstance(event, ev.WoundSaved) for event in events)
    failed = sum(isinstance(event, ev.WoundDealt) for event in events)
    return f"{_describe_attack(names, attack)}: {counted(saved + failed, 'wound')}, {saved} saved"


FEATURE = Feature(
    {
        ev.ModelRemoved: in_its_battle(
            _model_removed,
            wording.models_lost,
            repeatable=Repeatable(lambda event: [("wounds", event.battle, None, event.unit)], SAME_WOUNDS),
        ),
        ev.WeaponPickedUp: in_its_battle(
            _weapon_picked_up,
            lambda names, event: f"{names.name(event.unit)} picked up {event.weapon}",
            repeatable=Repeatable(lambda event: [event]),
        ),
        ev.AttackResolved: in_its_battle(
            _check_target,
            _describe_attack,
            summarise=_summarise_attack,
            repeatable=Repeatable(same_wounds, SAME_WOUNDS),
        ),
        ev.WoundSaved: in_its_battle(_check_target, _describe_save),
    }
)
