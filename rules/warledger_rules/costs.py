"""What a unit costs and what an army may spend."""

from collections.abc import Iterable

from warledger_rules.game import Game
from warledger_rules.values import Breach, find_name


def starting_cost(models: Iterable[tuple[int, int]], extra: int = 0) -> int:
    """`cost.frozen`, from each kind of model's (count, cost) and any points on the unit as a whole."""
    return extra + sum(count * cost for count, cost in models)


def plus_percent(cost: int, percent: int) -> int:
    """Rounded up once, in whole numbers."""
    return -(-cost * (100 + percent) // 100)


def share(points: int, leaving: int, models: int) -> int:
    """What some of a troop's models take of the points that are on it as a whole. It rounds towards nothing."""
    return int(points * leaving / models) if models else 0


def budget(game: Game, faction: str, points: int) -> int:
    listed_as = find_name(faction, game.budget.handicaps)
    return points * (100 - game.budget.handicaps[listed_as]) // 100 if listed_as else points


def over_budget(game: Game, army: str, faction: str, cost: int, points: int) -> Breach | None:
    allowed = budget(game, faction, points)
    if cost <= allowed:
        return None
    text = f"{army} has {cost} points, {cost - allowed} over its budget of {allowed}"
    return Breach("club.handicap" if allowed < points else "club.battle-size", text, cost - allowed)


def unusual_size(game: Game, points: int) -> Breach | None:
    size = game.budget.usual_size
    if size and not size.least <= points <= size.most:
        return Breach("club.battle-size", f"Battles are usually {size.least} to {size.most} points, not {points}")
    return None
