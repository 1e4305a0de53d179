"""Gaining the named ranks that a unit's Exp reaches. The rolls that Exp earns are in `rolls/causes.py`."""

from collections.abc import Sequence

from warledger._engine.revision import Credit, Revision
from warledger._engine.world import Trigger, World
from warledger._features.ranks.choosing import RANKS_HAD, make_early_choices
from warledger._features.traits import held_traits
from warledger._values.state import Unit
from warledger_rules import ranks
from warledger_rules.game import Game, Rank


def show_rank(revision: Revision, had: tuple[str, ...]) -> None:
    """Shows the last of the ranks that a unit has had, and the next that it can reach."""
    world, unit, name = revision.world, revision.unit, had[-1]
    rank = world.game.ladders[unit.kind].get(name)
    exp = rank.exp if rank else unit.rank_exp  # A rule change may have taken its rank off the ladder.
    if name != unit.rank or had != RANKS_HAD.get(world, unit.id):
        RANKS_HAD.put(world, unit.id, had)
    if name != unit.rank:
        text = f"Reached {exp} Exp" if exp else f"Every {'troop' if unit.kind == 'troop' else 'unit'} starts so"
        revision.mark_value("rank", rank.id if rank else ranks.CHOICE_RULE, name, text)
    _set_rank(revision, name, exp, ranks.ahead(world.game, unit.kind, had, exp))


def _set_rank(revision: Revision, name: str | None, exp: int, ahead: Sequence[Rank]) -> None:
    next_name, next_exp = (ahead[0].name, ahead[0].exp) if ahead else (None, None)
    revision.set(rank=name, rank_exp=exp, next_rank=next_name, next_rank_exp=next_exp)


def may_climb(world: World, unit: Unit) -> bool:
    """A quick check that spares most gains of Exp a call to `climb`."""
    next_exp = unit.next_rank_exp
    return world.rules_have_changed or (next_exp is not None and unit.exp + unit.spent >= next_exp)


def climb(revision: Revision, starting_exp: int = -1) -> None:
    """Gives a unit every rank that its Exp has reached. One that is new gives the Exp total that it starts with."""
    world, unit = revision.world, revision.unit
    # An individual that came from a troop is on another ladder, or on none.
    had = RANKS_HAD.get(world, unit.id) if unit.rank else ()
    if had and world.rules_have_changed:
        show_rank(revision, had)
    ahead = ranks.ahead(world.game, unit.kind, had, revision.unit.rank_exp)
    for rank in ahead:
        exp = unit.exp if rank.by_exp_held else max(starting_exp, unit.earned)
        if rank.exp > max(0, exp):
            break
        had = (*had, rank.name)
        show_rank(revision, had)
        if rank.by_exp_held or rank.exp > starting_exp:
            _apply_rank(revision, rank)
    if not had and (ahead or unit.next_rank):
        _set_rank(revision, None, 0, ahead)


def _apply_rank(revision: Revision, rank: Rank) -> None:
    world, unit, credit = revision.world, revision.unit, Credit(rank.id, f"Became {rank.name}")
    if rank.bonuses:
        held_traits.move_stats(revision, rank.bonuses, credit, world.game.rank_caps)
    if rank.effect:
        world.triggers.append(Trigger(unit.id, rank))
    if offered := ranks.choices(world.game, unit.kind, rank.name, world.armies.now[unit.army_id].faction):
        revision.set(choices=(*unit.choices, *offered))
    make_early_choices(revision, rank.name)


def rename_ranks(world: World, old: Game) -> None:
    """Follows a change of the rules."""
    new_names = {kind: ranks.renamed(old, world.game, kind) for kind in old.ladders}
    for unit_id, had in list(RANKS_HAD.versions(world).now.items()) if any(new_names.values()) else ():
        unit = world.units.now[unit_id]
        # An individual with no rank of its own has only those of the troop that it came from.
        of_its_ladder = new_names[unit.kind if unit.rank else "troop"]
        RANKS_HAD.put(world, unit_id, tuple(of_its_ladder.get(name, name) for name in had))
