"""Finding a trait by the name under which it is held: `trait.*`."""

from collections.abc import Iterable, Iterator

from warledger_rules.game import Game
from warledger_rules.mechanisms import Trait
from warledger_rules.values import find_name


def held_as(trait: str, own_name: str) -> str:
    """One that the player names is held as "Skill: Dodge"."""
    return f"{trait}: {own_name}" if own_name else trait


def base_name(held: str) -> str:
    return held.partition(":")[0]


def definition(game: Game, held: str) -> Trait | None:
    """None if the rules have dropped it since."""
    return game.traits.get(base_name(held))


def definitions(game: Game, held: Iterable[str]) -> Iterator[Trait]:
    return (trait for name in held if (trait := definition(game, name)) is not None)


def rule_id(held: str) -> str:
    return f"trait.{base_name(held)}"


def sidelining(game: Game, held: Iterable[str]) -> str | None:
    """The first that keeps its holder off the field."""
    return next((name for name in held if (trait := definition(game, name)) and trait.sidelined), None)


def is_spare(trait: Trait, name: str, held: Iterable[str]) -> bool:
    """Whether to gain it again would do nothing."""
    return trait.once and trait.again is None and find_name(name, held) is not None


def matching(game: Game, name: str, held: Iterable[str]) -> list[str]:
    """Those held that are this trait, or of this group."""
    members = game.members.get(name, ())
    return [one for one in held if (base := base_name(one)) == name or base in members]


def options(game: Game, name: str) -> tuple[str, ...]:
    """What an effect's `trait` may give: that trait, or any of that group."""
    return (name,) if name in game.traits else game.members.get(name, ())
