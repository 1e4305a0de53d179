"""What each name in a formula stands for, in a game and for a unit or an army."""

import contextlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from warledger_rules.formulas import TRAIT_FUNCTIONS, FormulaError, Term, as_term, parse
from warledger_rules.game import Figure, Game
from warledger_rules.mechanisms import Owner
from warledger_rules.values import find_name

# What every battle counts, besides the game's own tallies.
COUNTED = ("wounds", "lost", "killed", "destroyed")
RESULT = ("won", "drew", "score")
FIELDS: Mapping[Owner, tuple[str, ...]] = {
    "unit": ("exp", "earned", "cost", "models", "misses", "individual", "troop", "personality", "promotions"),
    "army": ("cost", "models", "stash"),
}
# Each of these has a value only in some places, such as an offer or a table's row.
LOCAL = ("roll", "amount", "bought", "bought_since_battle", "place", "points")

Link = Literal["enemy", "army", "units"]
Source = Literal[
    "field",
    "stat",
    "counter",
    "figure",
    "hidden figure",
    "battle figure",
    "battle",
    "career",
    "has",
    "count",
    "unnamed",
    "local",
]


class Meaning(NamedTuple):
    """The `links` lead from the holder to those whose value it is, and `key` is the name in its `source`."""

    source: Source
    key: str
    links: tuple[Link, ...] = ()

    @property
    def needs_a_battle(self) -> bool:
        return self.source in ("battle", "battle figure") or "enemy" in self.links


def _source_of(figure: Figure) -> Source:
    return "battle figure" if figure.is_of_a_battle else "hidden figure" if figure.is_hidden else "figure"


@lru_cache(maxsize=128)
def own_meanings(game: Game, owner: Owner) -> list[Meaning]:
    tallies = [name for name, tally in game.tallies.items() if owner == "army" or tally.of == "unit"]
    return [
        *(Meaning("local", name) for name in LOCAL),
        *(Meaning("field", name) for name in FIELDS[owner]),
        *(Meaning("battle", name) for name in (*COUNTED, *RESULT)),
        *(Meaning("stat", name) for name in game.stat_names if owner == "unit"),
        *(Meaning("counter", name) for name in game.counters_of(owner)),
        *(Meaning("figure", name) for name in ["rating"] if owner == "army" and game.rating),
        *(Meaning(_source_of(one), one.name) for one in game.figures_of(owner)),
        *(Meaning("battle", name) for name in tallies),
    ]


@lru_cache(maxsize=128)
def own_names(game: Game, owner: Owner) -> Mapping[str, Meaning]:
    """Those with no link before them. No formula that reads a name with two meanings passes the check."""
    careers = ("battles", *(one.key for one in own_meanings(game, owner) if one.source == "battle"))
    return {as_term(one.key): one for one in own_meanings(game, owner)} | {
        f"career.{as_term(key)}": Meaning("career", key) for key in careers
    }


def _links_from(owner: Owner, so_far: tuple[Link, ...]) -> Mapping[Link, Owner]:
    if not so_far:
        return {"enemy": "army", "army": "army", **({"units": "unit"} if owner == "army" else {})}
    return {"units": "unit"} if owner == "army" else {}


def final_owner(owner: Owner, meaning: Meaning) -> Owner:
    """Whose value it is, at the end of its links."""
    if not meaning.links:
        return owner
    return "unit" if meaning.links[-1] == "units" else "army"


def meaning(game: Game, owner: Owner, term: Term) -> Meaning | None:
    """None for a name that means nothing there."""
    path, links = term.path, tuple[Link, ...]()
    while len(path) > 1 and (link := next((one for one in _links_from(owner, links) if one == path[0]), None)):
        path, links, owner = path[1:], (*links, link), _links_from(owner, links)[link]
    if term.trait:
        name = find_name(term.trait, trait_names(game, owner))
        is_known = name and len(path) == 1 and path[0] in TRAIT_FUNCTIONS
        return Meaning(cast("Source", path[0]), name or "", links) if is_known else None
    found = own_names(game, owner).get(".".join(path))
    return None if found is None or (links and found.source == "local") else found._replace(links=links)


@lru_cache(maxsize=4096)
def read_by(game: Game, owner: Owner, formula: str) -> tuple[tuple[Owner, Meaning], ...]:
    """Each name that a formula reads, itself or through a figure that is not kept, with the owner of its formula."""
    found: dict[tuple[Owner, Meaning], None] = {}
    queue = [(owner, formula)]
    for whose, text in queue:
        with contextlib.suppress(FormulaError):
            for one in filter(None, (meaning(game, whose, term) for term in parse(text).terms)):
                found[whose, one] = None
                figures = game.figures_of(final_owner(whose, one)) if one.source.endswith(" figure") else ()
                inner = ((figure.of, figure.formula) for figure in figures if figure.name == one.key)
                queue += [pair for pair in inner if pair not in queue]
    return tuple(found)


@lru_cache(maxsize=128)
def trait_names(game: Game, owner: Owner) -> tuple[str, ...]:
    """The traits that it can hold, and their groups. A group that has no member yet is for either."""
    traits = [name for name, trait in game.traits.items() if trait.of == owner]
    groups = [name for name, members in game.members.items() if not members or not {*members}.isdisjoint(traits)]
    return (*traits, *groups)


def every_term(game: Game, owner: Owner, links: tuple[Link, ...] = ()) -> Iterator[Term]:
    """All that a formula can read, those with fewer links first."""
    for name, found in own_names(game, owner).items():
        if not (links and found.source == "local"):
            yield Term((*links, *name.split(".")))
    for name in trait_names(game, owner):
        yield from (Term((*links, function), name) for function in TRAIT_FUNCTIONS)
    for link, linked in sorted(
        _links_from(owner, links).items(), key=lambda pair: ("units", "army", "enemy").index(pair[0])
    ):
        yield from every_term(game, linked, (*links, link))
