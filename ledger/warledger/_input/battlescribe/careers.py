"""A unit's career, which a roster has among its wargear: Exp, advances, injuries, honours and tallies."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from warledger._input.battlescribe.roster_names import names_of
from warledger._input.battlescribe.selections import Selection
from warledger_rules import stats, traits
from warledger_rules.game import Game
from warledger_rules.values import find_name

STAT_CHANGE = re.compile(r"(?P<sign>[-+−])\s*(?P<by>\d)\s*(?P<stat>\w[\w ]*)")
BRACKETED = re.compile(r"(?P<name>.+?)\s*[(\[](?P<rank>[^()\[\]]+)[)\]]")
MOST_OF_A_TRAIT = 20


@dataclass
class Career:
    """`notes` are what the rules have no place for, by the name of its group. `points` are what all of it cost."""

    exp: int | None = None
    advances: Counter[str] = field(default_factory=Counter)
    traits: list[str] = field(default_factory=list)
    totals: Counter[str] = field(default_factory=Counter)
    notes: dict[str, list[str]] = field(default_factory=dict)
    points: Fraction = Fraction()
    is_a_troop: bool = False
    misses: int = 0

    @property
    def note(self) -> str:
        return "\n".join(f"{group}: {', '.join(names)}" for group, names in self.notes.items())


class CareerReader:
    def __init__(self, game: Game) -> None:
        self._game, self._names = game, names_of(game)
        self._of_units = {name: trait for name, trait in game.traits.items() if trait.of == "unit"}
        rows = (row for table in game.tables.values() for row in table.rows)
        # Where the rules themselves price advances, what a roster charges for them is kept apart from the unit's points.
        self._prices_careers = any(one.cost for one in (*game.named_offers.values(), *game.traits.values(), *rows))

    def take_from(self, top: Selection) -> Career:
        """Takes the career's selections out of a unit, and its rank out of its name."""
        career = Career()
        is_promoted = any(find_name(part.name, self._names.individuals or ()) for part in top.walk())
        models = [part for part in top.walk() if part is top or part.type == "model"]
        abilities = [one.name for part in models for one in part.profiles if not (one.is_model or one.is_weapon)]
        keywords = [*(word for part in models for word in part.keywords), *abilities]
        for word in keywords:
            if (trait := self._trait_called(word)) and not self._of_units[trait].named and trait not in career.traits:
                career.traits.append(trait)
        is_listed_as_a_troop = any(find_name(word, self._names.troops or ()) for word in top.keywords)
        career.is_a_troop = is_listed_as_a_troop and not is_promoted and self._game.troops_shrink
        self._take_from(top, career)
        ranks = (*(self._names.ranks or ()), *(rank.name for rank in self._game.ranks))
        if (match := BRACKETED.fullmatch(top.name)) and find_name(match["rank"], ranks):
            top.called = match["name"] if top.called == top.name else top.called
            top.name = match["name"]
        return career

    def _take_from(self, holder: Selection, career: Career) -> None:
        kept = []
        for child in holder.children:
            is_a_model = any(part.bodies for part in child.walk()) or (child.type != "upgrade" and not child.path)
            if is_a_model or not self._read(child, max(1, holder.count), (), career):
                had_parts = bool(child.children)
                self._take_from(child, career)
                is_an_empty_heading = had_parts and not (is_a_model or child.children or child.profiles or child.points)
                kept += [] if is_an_empty_heading else [child]
            elif self._prices_careers:
                career.points += child.total_points
            else:
                holder.points += child.total_points
        holder.children = kept

    def _read(self, selection: Selection, holders: int, above: Sequence[str], career: Career) -> bool:
        """Whether it is part of a career. Its number is a total over so many `holders`. `above` are the headings over it."""
        names, name, times = self._names, selection.name, max(1, selection.count // holders)
        path = (*above, *selection.path)
        groups = [*(names.career or ()), *(group for some in names.traits.values() for group in some)]
        group = next((one for one in reversed(path) if find_name(one, groups)), None)
        change = STAT_CHANGE.fullmatch(name)
        if find_name(name, names.exp or ()):
            career.exp = max(career.exp or 0, times)
        elif find_name(name, names.misses or ()):
            career.misses += times
        elif find_name(name, (*(names.ignored or ()), *(names.individuals or ()))):
            pass
        elif total := next((key for key, spellings in names.totals.items() if find_name(name, spellings)), None):
            career.totals[total] += times
        elif change and not selection.profiles and (stat := self._game.stat(change["stat"])):
            # A penalty is an injury's, whose trait has it if the rules know of that.
            career.advances[stat] += int(change["by"]) * times * (change["sign"] == "+")
        elif group and (stat := self._game.stat(name)):
            career.advances[stat] += times
        elif (trait := self._own_trait(selection)) and (group or not selection.weapon_profiles):
            self._add_trait(career, trait, name, times)
        elif group or (find_name(name, groups) and not selection.profiles):
            self._read_within(selection, times, path, group, career)
        else:
            return False
        return True

    def _read_within(
        self, selection: Selection, times: int, path: Sequence[str], group: str | None, career: Career
    ) -> None:
        """It is a heading if it has anything in it but penalties, and is no rule itself."""
        ignored = self._names.ignored or ()
        inside = [one for one in selection.children if not (one.name[0] in "-−" or find_name(one.name, ignored))]
        if group is None or (inside and not selection.profiles):
            for child in inside:
                self._read(child, selection.count, (*path, selection.name), career)
        elif trait := next(filter(None, map(self._trait_listed_for, reversed(path))), None):
            self._add_trait(career, trait, selection.called, times)
        else:
            career.notes.setdefault(group, []).append(selection.called + (f" ×{times}" if times > 1 else ""))

    def _own_trait(self, selection: Selection) -> str | None:
        """The name of a group stands for a trait only on what is in that group."""
        is_a_heading = find_name(selection.name, self._names.career or ()) or (
            selection.children and not selection.path
        )
        trait = self._trait_called(selection.name)
        return None if trait and self._of_units[trait].named and is_a_heading else trait

    def _trait_listed_for(self, name: str) -> str | None:
        listed = (trait for trait, spellings in self._names.traits.items() if find_name(name, spellings))
        return next((trait for trait in listed if trait in self._of_units), None)

    def _trait_called(self, name: str) -> str | None:
        plain = (trait for trait, about in self._of_units.items() if not about.named)
        return self._trait_listed_for(name) or find_name(name, plain)

    def _add_trait(self, career: Career, trait: str, called: str, times: int) -> None:
        about = self._of_units[trait]
        held = traits.held_as(trait, called if about.named else "")
        for _ in range(min(times, MOST_OF_A_TRAIT)):
            if not (held in career.traits and (about.once or about.again)):
                career.traits.append(held)

    def as_keys(self, career: Career, models: Iterable[dict[str, Any]]) -> dict[str, Any]:
        """Those of a unit in an army file. A roster's stats have the career in them already."""
        models, game = list(models), self._game
        advances = {
            stat: times
            for stat, times in career.advances.items()
            if times and all(stats.number(model["stats"].get(stat)) is not None for model in models)
        }
        for_its_traits = sum(trait.cost for trait in traits.definitions(game, career.traits))
        keys = {
            "exp": career.exp,
            "advances": advances,
            "traits": career.traits,
            "stats_are": "current" if advances or career.traits else None,
            "adjustment": round(career.points) - for_its_traits * sum(model["count"] for model in models),
            "misses": career.misses,
            "battles": career.totals["battles"],
            "totals": {name: total for name, total in career.totals.items() if name in game.tallies},
            "bought": {stat: times for stat, times in advances.items() if stat in game.named_offers},
            "kind": "troop" if career.is_a_troop else None,
        }
        return {key: value for key, value in keys.items() if value}
