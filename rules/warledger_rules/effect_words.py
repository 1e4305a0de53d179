"""Effects in words, for a table on the screen, a roll in the log and the rulebook."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from warledger_rules import counters, dice, formulas
from warledger_rules.game import Game
from warledger_rules.mechanisms import Amount, Choosing, Effect, Row, Trait, each_name
from warledger_rules.outcomes import EffectStep
from warledger_rules.tables import row_name
from warledger_rules.values import counted, listed, name_key


def of_amount(amount: Amount) -> str:
    """A formula goes in backticks, so that a reader can tell its names from the words around it."""
    return f"`{formulas.tidied(amount)}`" if isinstance(amount, str) and not dice.is_dice(amount) else str(amount)


def with_sign(amount: Amount) -> str:
    text = of_amount(amount)
    return text if text.startswith(("-", "−")) else f"+{text}"


def signed(amounts: Mapping[str, Amount]) -> list[str]:
    return [f"{with_sign(amount)} {counters.label(name)}" for name, amount in amounts.items()]


def of_price(price: Mapping[str, Amount]) -> str:
    return listed((f"{of_amount(amount)} {counters.label(name)}" for name, amount in price.items()), "and")


def _own(effect: Effect, amounts: Effect | EffectStep) -> Iterator[str]:
    """What it does by itself, without any trait, choice or table that it leads to."""
    if amounts.price:
        yield f"pays {of_price(amounts.price)}"
    yield from signed(amounts.stats)
    if amounts.cost:
        yield f"{with_sign(amounts.cost)} cost"
    yield from signed(amounts.gains)
    if misses := amounts.misses:
        yield (
            f"misses {counted(misses, 'battle')}" if isinstance(misses, int) else f"misses {of_amount(misses)} battles"
        )
    if effect.loses:
        yield f"loses its {listed(effect.loses, 'and')}"
    if effect.stashes:
        yield f"puts its {'other ' if effect.loses else ''}{listed(effect.stashes, 'and')} in the stash"
    if effect.finds:
        yield f"finds {listed(each_name(effect.finds), 'and')}"
    flags = ((effect.dies, "dies"), (effect.retires, "retires"), (effect.promotes, "one model becomes an individual"))
    yield from (words for is_set, words in flags if is_set)


def _of_option(game: Game, name: str, option: Effect) -> str:
    does = of_effect(game, option)
    if (name in option.stats or name == option.trait) and not (option.condition or option.trait in game.members):
        return does.replace(", ", " and ")
    return f"{name} ({does})" if does else name


def _follow_ups(game: Game, effect: Effect) -> Iterator[str]:
    if isinstance(effect, Choosing) and effect.choose:
        yield f"a pick of {listed(_of_option(game, name, option) for name, option in effect.choose.items())}"
    if effect.then:
        rolls = f"a {game.tables[effect.then].dice}" if effect.times == 1 else f"{of_amount(effect.times)} rolls"
        yield f"{rolls} on {effect.then}" + (f", again on {listed(effect.barred)}" if effect.barred else "")
    if effect.note:
        yield f"to do: {effect.note}"


def _of_gaining(game: Game, name: str) -> str:
    if (trait := game.traits.get(name)) is None:
        return f"a pick from {name}" if name in game.members else name
    does = ", ".join(_own(trait, trait))
    return f"{name} ({does})" if does else name


def of_effect(game: Game, effect: Effect) -> str:
    removed = [f"loses {'one of ' if name in game.members else ''}{name}" for name in each_name(effect.removes)]
    gained = [_of_gaining(game, name) for name in each_name(effect.trait)]
    does = ", ".join([*removed, *gained, *_own(effect, effect), *_follow_ups(game, effect)])
    if effect.condition:
        does = f"if {of_amount(effect.condition)}, {does or 'nothing'}"
    return f"{does}; otherwise {of_effect(game, effect.otherwise) or 'nothing'}" if effect.otherwise else does


def of_purchase(game: Game, offer: Effect) -> str:
    """What an offer gives. Its price is told apart, and so is a condition that would refuse it."""
    return of_effect(game, replace(offer, price={}, condition=offer.condition if offer.otherwise else None))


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
        parts.append(f"{listed(signed(gains), 'and')} {when}" if gains else "")
    if trait.most:
        parts.append(f"at most {listed((f'{stat} {most}' for stat, most in trait.most.items()), 'and')}")
    parts += [f"{trait.rating:+} rating" if trait.rating else "", "cannot be fielded" if trait.sidelined else ""]
    if trait.again is not None:
        parts.append(f"a second time: {of_effect(game, trait.again) or 'nothing'}")
    return ", ".join(filter(None, parts))


def of_result(steps: Sequence[EffectStep]) -> str:
    """What a roll came to, such as "Laid up, misses 1 battle"."""
    parts: list[str] = []
    was_held = False
    for step in steps:
        does = list(_own(step.effect, step))
        # A trait's name stands for its effects, and an option called "Aim" need not be said as well as "+1 Aim".
        if step.is_removed:
            said = [f"loses {step.label}"]
        elif step.is_held or _name_says_the_effect(step.label, does):
            said = [step.label]
        else:
            said = does if step.label in step.stats else [step.label, *does]
        parts += [part for part in said if part and (parts[-1:] != [part] or (step.is_held and was_held))]
        was_held = step.is_held
    return ", ".join(parts) or "nothing"
