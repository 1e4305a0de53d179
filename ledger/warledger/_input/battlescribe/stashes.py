"""The selection in which a roster keeps what is the army's own: its money and the gear that nobody carries."""

from collections.abc import Sequence
from typing import Any

from warledger._input.battlescribe.roster_names import names_of
from warledger._input.battlescribe.selections import Selection
from warledger._input.battlescribe.wargear import as_typed, pieces_in
from warledger._values.errors import InputError
from warledger_rules.game import Game
from warledger_rules.values import find_name

MOST_ITEMS = 1000


def is_a_stash(top: Selection, game: Game) -> bool:
    return any(find_name(name, names_of(game).stash or ()) for name in (top.name, *top.keywords)) and not any(
        part.bodies for part in top.walk()
    )


def read_stash(stashes: Sequence[Selection], game: Game) -> dict[str, Any]:
    """Its keys in an army file."""
    spellings, counters = names_of(game).counters, dict[str, int]()

    def without_counters(holder: Selection) -> Selection:
        kept = []
        for child in holder.children:
            known = (
                name for name in game.counters_of("army") if find_name(child.name, (name, *spellings.get(name, ())))
            )
            if counter := next(known, None):
                counters[counter] = counters.get(counter, 0) + child.count
            else:
                kept.append(without_counters(child))
        holder.children = kept
        return holder

    pieces = [piece for stash in stashes for piece in pieces_in(without_counters(stash))]
    if sum(piece.count for piece in pieces) > MOST_ITEMS:
        raise InputError(f"its stash has more than the limit of {MOST_ITEMS:,} items")
    items = [
        (piece.kind, as_typed(piece.name, piece.points / piece.count, is_due=True))
        for piece in pieces
        for _ in range(piece.count)
    ]
    return {
        "counters": counters,
        "stash_weapons": [text for kind, text in items if kind == "weapon"],
        "stash_equipment": [text for kind, text in items if kind != "weapon"],
    }
