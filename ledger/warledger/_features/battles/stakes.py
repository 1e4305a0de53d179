"""What is at stake in a battle goes to its winner."""

from collections.abc import Sequence

from warledger import events as ev
from warledger._engine.in_play import BattleInPlay
from warledger._engine.revision import Credit
from warledger._engine.world import World
from warledger._features.formulas.scope import Scope
from warledger._features.formulas.subjects import Subject, holders_of
from warledger._features.traits import effects, held_traits
from warledger._values.state import Holder
from warledger_rules import outcomes, traits
from warledger_rules.mechanisms import Effect
from warledger_rules.values import Breach, listed

RULE = "battle.stakes"


def settle(world: World, battle: BattleInPlay, winners: ev.Team) -> None:
    """If a guest wins, it leaves the campaign. One that nobody holds can be won all the same."""
    for stake in battle.begun.stakes:
        playing = [world.armies.now[army] for army in battle.sides if army in world.armies.now]
        holders = [army for army in playing if held_traits.latest_held(world, army.id, stake)]
        won = [army for army in playing if army.id in winners.armies]
        loser = next((army for army in holders if army.id not in winners.armies), None)
        is_kept = winners == ev.Team() or (holders and loser is None)
        if cause := _why_not(world, stake, holders, [] if is_kept else won):
            lead = f"{stake} cannot be at stake at {battle.name}"
            world.note_conflict("stakes", Breach(RULE, cause), None, stands=False, lead=lead)
        elif not is_kept:
            if loser and (held := held_traits.latest_held(world, loser.id, stake)):
                held_traits.remove_trait(world, loser.id, held, Credit(RULE, "Staked and lost"))
            for army in won:
                _win(world, army.id, stake, f"Won from {loser.name}" if loser else "Won", battle.id)


def _win(world: World, army: str, stake: str, text: str, battle: str) -> None:
    """As a rule would give it. If the winner cannot hold it, the receipt says why."""
    name, _colon, own_name = stake.partition(": ")
    subject, picks, slot = Subject(Scope(world), world.now(army)), [own_name] if own_name else [], world.slot
    outcome = outcomes.outcome(world.game, Effect(trait=name), subject, (), picks, label=name, defers=True)
    occasion = ev.Occasion(traits.rule_id(name), battle=battle)
    effects.apply(
        world, world.now(army), outcome, effects.Origin(slot.ref, slot.id, RULE, text, stake, occasion=occasion)
    )


def _why_not(world: World, stake: str, holders: Sequence[Holder], gainers: Sequence[Holder]) -> str:
    trait = traits.definition(world.game, stake)
    if trait is None or trait.of != "army":
        return "the rules have no such trait for an army at that point"
    if trait.unique and not holders and (others := holders_of(Scope(world), traits.base_name(stake))):
        return f"{others[0].name} has it, and did not play"
    if len(gainers) > 1:
        return f"{listed((army.name for army in gainers), 'and')} won together. Revoke it and grant it to one of them instead"
    return ""
