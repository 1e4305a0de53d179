"""What a battle is worth in the tables: `league`."""

from collections.abc import Sequence

from warledger_rules.ruleset import League


def points(league: League, *, drawn: bool, won: bool, forfeit: bool = False) -> int:
    """In a `forfeit`, every side that did not win has forfeited."""
    if forfeit and not won:
        return league.loss if league.forfeit is None else league.forfeit
    if drawn:
        return league.draw
    return league.win if won else league.loss


def shared(wounds: int, opponents: Sequence[str]) -> dict[str, int]:
    """One army's wounds, counted against its opponents evenly. Those listed first take any that are left over."""
    if not opponents:
        return {}
    each, odd = divmod(wounds, len(opponents))
    return {opponent: each + 1 if index < odd else each for index, opponent in enumerate(opponents)}
