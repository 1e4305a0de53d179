"""Effects in words, for a table on the screen, a roll in the log and the rulebook."""

from collections.abc import Iterator, Mapping, Sequence

from warledger_rules import counters
from warledger_rules.game import Game
from warledger_rules.mechanisms import Amount, Choosing, Effect, Row, Trait
from warledger_rules.tables import EffectStep, row_name
from warledger_rules.values import counted, listed, name_key


def _signed(amounts: Mapping[str, Amount]) -> list[str]:
    def sign(amount: Amount) -> str:
        return str(amount) if str(amount).startswith(("-", "−")) else f"+{amount}"

    return [f"{sign(amount)} {counters.label(name)}" for name, amount in amounts.items()]


def _own(effect: Effect, gains: Mapping[str, Amount], misses: Amount) -> Iterator[str]:
    """What it does by itself, without any trait, choice or table that it leads to."""
    yield from _signed(effect.stats)
    if effect.cost:
        yield f"{effect.cost:+} cost"
    yield from _signed(gains)
    if misses:
        yield f"misses {counted(misses, 'battle')}" if isinstance(misses, int) else f"misses {misses} battles"
    if effect.loses:
        yield f"loses its {listed(effect.loses, 'and')}"
    flags = ((effect.dies, "dies"), (effect.retires, "retires"), (effect.promotes, "one model becomes an individual"))
    yield from (words for is_set, words in flags if is_set)


def _of_option(game: Game, name: str, option: Effect) -> str:
    does = of_effect(game, option)
    if name in option.stats or name == option.trait:
        return does.replace(", ", " and ")
    return f"{name} ({does})" if does else name


def _follow_ups(game: Game, effect: Effect) -> Iterator[str]:
    if isinstance(effect, Choosing) and effect.choose:
        yield f"a pick of {listed(_of_option(game, name, option) for name, option in effect.choose.items())}"
    if effect.then:
        rolls = f"a {game.tables[effect.then].dice}" if effect.times == 1 else f"{effect.times} rolls"
        yield f"{rolls} on {effect.then}" + (f", again on {listed(effect.barred)}" if effect.barred else "")
    if effect.note:
        yield f"to do: {effect.note}"


def of_effect(game: Game, effect: Effect) -> str:
    gained = []
    if effect.trait:
        trait = game.traits[effect.trait]
        does = ", ".join(_own(trait, trait.gains, trait.misses))
        gained = [f"{effect.trait} ({does})" if does else effect.trait]
    return ", ".join([*gained, *_own(effect, effect.gains, effect.misses), *_follow_ups(game, effect)])


def _name_says_the_effect(name: str, does: list[str]) -> bool:
    return does == ["dies"] and name_key(name) in ("dead", "dies", "killed")


def of_row(game: Game, row: Row) -> str:
    does = of_effect(game, row)
    if row.name in ("", row.trait):
        return does or "Nothing"
    return f"{row_name(row)}: {does}" if does and not _name_says_the_effect(row.name, [does]) else row.name


def of_trait(game: Game, trait: Trait) -> str:
    """It is empty for one that is only a label."""
    parts = [of_effect(game, trait)]
    for gains, when in ((trait.each_battle, "each battle"), (trait.each_win, "each win")):
        parts.append(f"{listed(_signed(gains), 'and')} {when}" if gains else "")
    if trait.most:
        parts.append(f"at most {listed((f'{stat} {most}' for stat, most in trait.most.items()), 'and')}")
    parts += [f"{trait.rating:+} rating" if trait.rating else "", "cannot be fielded" if trait.sidelined else ""]
    if trait.again is not None:
        parts.append(f"a second time: {of_effect(game, trait.again) or 'nothing'}")
    return ", ".join(filter(None, parts))


def of_result(steps: Sequence[EffectStep]) -> str:
    """What a roll came to, such as "Laid up, misses 1 battle"."""
    parts: list[str] = []
    for step in steps:
        does = list(_own(step.effect, step.gains, step.misses))
        # A trait's name stands for its effects, and an option called "Aim" need not be said as well as "+1 Aim".
        if step.is_held or _name_says_the_effect(step.label, does):
            said = [step.label]
        else:
            said = does if step.label in step.effect.stats else [step.label, *does]
        parts += [part for part in said if part and parts[-1:] != [part]]
    return ", ".join(parts) or "nothing"
