"""The profiles and items of a catalogue or a game system. An entry that cannot be used is left out, with a warning."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from warledger._input import files, scalars
from warledger._input.battlescribe.elements import LONGEST_NAME, LONGEST_TEXT, mark_points, number, tidy, unprefixed
from warledger._input.battlescribe.entries import Entries
from warledger._input.battlescribe.models import LEADER
from warledger._input.battlescribe.name_matching import has_same_noun, similarity, words
from warledger._input.battlescribe.profiles import LONGEST_STAT, REFERENCES, Profile, best_profile_for
from warledger._input.battlescribe.roster_names import names_of
from warledger._input.battlescribe.squads import Squad
from warledger._input.collector import Collector
from warledger._input.columns import DETAILS
from warledger._input.shape import conform, loose_key
from warledger._values.errors import InputError
from warledger._values.names import suggestion
from warledger_rules.game import Game
from warledger_rules.items import ORDINARY, is_among
from warledger_rules.values import Item, SquadCost, first_few, listed, name_key
from warledger_rules.warzone import gear

MOST_ENTRIES = 50_000
MOST_NAMED = 12
# Each tag that the rules look for, and the words that suggest it.
TAGS = {
    "sidearm": gear.SIDEARMS,
    "sword": "(sword|claymore|sabre|saber|katana|rapier|cutlass)",
    "assault rifle": "assa?ult rifle",
    "shotgun": "(shot|scatter) ?gun",
    "mortar": "mortar",
}


class _Candidate(NamedTuple):
    """Something that may be an item. `kind` is what a prefix of its name says, and `owner` the unit that it is of."""

    title: str
    kind: str | None
    profile: Profile | None
    points: str | None = None
    linked_prices: Sequence[Fraction] = ()
    owner: str = ""
    labels: Sequence[str] = ()
    squad_costs: tuple[SquadCost, ...] | None = None


def read_items(
    root: Element, file: str, game: Game, collector: Collector, known: Sequence[str]
) -> list[tuple[str, Item]]:
    """Each item, with where it came from. `known` are the names of those that the campaign has already."""
    if root.tag not in ("catalogue", "gameSystem"):
        hint = ". Enlist it instead" if root.tag == "roster" else ""
        raise files.input_error(f"this is a <{tidy(root.tag, 40)}>, not a catalogue{hint}", file)
    mark_points(root, names_of(game).cost or (), file)
    entries = Entries(root)
    if len(entries.all) + len(entries.profiles) > MOST_ENTRIES:
        raise files.input_error(f"it has more than the limit of {MOST_ENTRIES:,} entries and profiles", file)
    faction = tidy(root.get("name")) if root.tag == "catalogue" else ""
    found = []
    for candidate in _candidates(entries, collector):
        if candidate.title and (item := _item(candidate, f"{file}, {candidate.title}", game, collector)):
            found.append((candidate, replace(item, faction=faction) if item.kind == "profile" else item))
    items, prices = _deduplicate(found)
    tagged = [f"{item.name} ({', '.join(tags)})" for item in items if (tags := [t for t in item.tags if t in TAGS])]
    linked = listed(dict.fromkeys(filter(None, (tidy(one.get("name")) for one in root.iter("catalogueLink")))))
    elsewhere = f"{linked}, which it links to" if linked else "another file, such as the game system's"
    have = set(map(name_key, known))
    for lead, names in (
        ("these have several prices, and the first is taken", prices),
        (
            f"these are in {elsewhere}, so import that too",
            [one for one in entries.elsewhere if name_key(one) not in have],
        ),
    ):
        if names:
            collector.warn(f"{lead}: {'; '.join(first_few(list(dict.fromkeys(names)), MOST_NAMED))}", file)
    if tagged and game.gear.reads_tags:
        collector.warn(f"these tags are guesses from its names and categories: {'; '.join(tagged)}", file)
    return [(f"{file}, {item.name}", item) for item in items]


def _candidates(entries: Entries, collector: Collector) -> Iterator[_Candidate]:
    """Each entry with the profile that fits it best, and then the profiles that no entry has."""
    unused = dict.fromkeys(entries.profiles.values())
    owners = {entry: entries.owner(entry) for entry in entries.all}
    profiles = {entry: _profile_for(entry, owners[entry], entries) for entry in entries.all}
    members: dict[Element | None, list[Element]] = {}
    for entry in (entry for entry, profile in profiles.items() if _is_a_member(entry, profile)):
        members.setdefault(owners[entry], []).append(entry)
    squads = {
        unit: Squad(unit, its, entries)
        for unit, its in members.items()
        if unit is not None and unit.get("type") == "unit"
    }
    squad_costs = {unit: squad.costs() for unit, squad in squads.items()}
    for done, entry in enumerate(entries.all):
        collector.advance(done, len(entries.all))
        (title, kind), profile, owner = unprefixed(entry.get("name")), profiles[entry], owners[entry]
        is_a_squad = entry.get("type") == "unit" and entry in members
        if not kind and (is_a_squad or (entry.get("type") == "unit" and not (profile and profile.is_model))):
            continue
        points, unit = entries.price(entry), "" if owner is None else unprefixed(owner.get("name"))[0]
        costs = squad_costs.get(owner) if owner is not None and entry in members.get(owner, ()) else None
        if owner is not None and costs and squads[owner].size.most == 1:
            points, costs = str(costs[0].points + round(number(points) or 0)), None
        if profile:
            unused.pop(profile, None)
        kind = kind or ("profile" if entry.get("type") == "model" and not profile else None)
        yield _Candidate(
            title, kind, profile, points, entries.prices_in_links(entry), unit, entries.labels(entry), costs
        )
    yield from (_Candidate(one.name, None, one) for one in unused if one.is_model or one.is_weapon)


def _is_a_member(entry: Element, profile: Profile | None) -> bool:
    if profile and not profile.is_model:
        return False
    return entry.get("type") == "model" or bool(profile and not profile.is_vehicle)


def _profile_for(entry: Element, owner: Element | None, entries: Entries) -> Profile | None:
    """A model's may be on its unit. Failing a model's or a weapon's, it is any that describes the entry."""
    title = unprefixed(entry.get("name"))[0]
    held = [entries.profiles[element] for element in entries.held_by(entry)]
    bodies, weapons = [one for one in held if one.is_model], [one for one in held if one.is_weapon]
    if held and not bodies and owner is not None and owner.get("type") == "model":
        return best_profile_for(title, weapons or held)  # It is a model's spell or weapon, whatever it is typed as.
    if not bodies and owner is not None:
        offered = entries.bodies(owner)
        is_named = not held and owner.get("type") == "unit" and any(has_same_noun(title, b.name) for b in offered)
        bodies = offered if entry.get("type") == "model" or is_named else []
    if entry.get("type") == "model":
        return best_profile_for(title, bodies)
    return best_profile_for(title, bodies or weapons or [one for one in held if similarity(title, one.name) >= 0.5])


def _cost(candidate: _Candidate, where: str, collector: Collector) -> int | None:
    """Takes the usable figure where an entry and its profile disagree, and says so. None if there is none."""
    profile, has_known_kind = candidate.profile, bool(candidate.kind or candidate.profile)
    printed = profile.value("cost") if profile else None
    figures: list[Fraction] = []
    for owner, written in (("entry", candidate.points), ("profile", printed)):
        if (figure := number(written)) is not None and figure >= 0:
            figures.append(figure)
        elif written and has_known_kind:
            collector.warn(f'its {owner} gives a cost of "{tidy(written, 40)}", which is not usable', where)
    linked = [price for price, _ in Counter(candidate.linked_prices).most_common(1)]
    cost = next((round(figure) for figure in (*figures, *linked) if figure), 0)
    if len(set(figures)) > 1:
        collector.warn(f"its entry costs {figures[0]} and its profile {figures[1]}. {cost} was taken", where)
    if not figures and not linked and (candidate.points or printed) and has_known_kind:
        collector.warn("it has no usable cost, and was left out", where)
        return None
    return cost


def _item(candidate: _Candidate, where: str, game: Game, collector: Collector) -> Item | None:
    title, kind, profile = candidate.title, candidate.kind, candidate.profile
    if (cost := _cost(candidate, where, collector)) is None or not (profile or kind or cost):
        return None
    data: dict[str, Any] = {"name": title, "cost": cost, "unpriced": not cost and candidate.squad_costs is None}
    if candidate.squad_costs is not None:
        data |= {"squad": candidate.owner, "squad_costs": candidate.squad_costs}
    if profile and name_key(profile.name) != name_key(title) and _is_misspelling_of(profile.name, title):
        collector.warn(f'its profile is spelled "{profile.name}". The entry\'s name was taken', where)
    if profile and profile.is_model:
        stats, others = profile.stats(game)
        texts = {label: value for label, value in others.items() if _is_a_stat(value)}
        data |= {"kind": "profile", "stats": dict.fromkeys(game.stats) | stats | texts}
    elif kind == "profile":
        collector.warn("its profile is not in this file, so it was left out", where)
        return None
    else:
        kind = kind or ("weapon" if profile and profile.is_weapon else "equipment")
        tags = _tags(candidate) if kind == "weapon" else [ORDINARY] if kind == "ordinary" else []
        tags += [tag for tag in game.gear_tags if profile and is_among(game, Item(profile.type, "equipment", 0), [tag])]
        data |= {"kind": "equipment" if kind == "ordinary" else kind, "tags": tags, **_details(profile)}
    apart = Collector()
    item = conform(data, Item, "", apart)
    if apart.problems:
        collector.warn(f"it was left out, since {apart.problems[0]}", where)
    return None if apart.problems else item


def _is_misspelling_of(name: str, other: str) -> bool:
    ours, theirs = set(words(name)), set(words(other))
    return not (ours <= theirs or theirs <= ours) and bool(suggestion(name, [other], cutoff=0.8))


def _is_a_stat(written: str) -> bool:
    try:
        scalars.stat(written)
    except InputError:
        return False
    return True


def _tags(weapon: _Candidate) -> list[str]:
    """Its own name comes first, since a group such as "Pistol or Sword" says nothing of any one of them."""
    kind = weapon.profile.value("type") if weapon.profile else None
    for text in (weapon.title, *weapon.labels, kind or ""):
        found = [tag for tag, pattern in TAGS.items() if re.search(rf"{pattern}s?\b", name_key(text))]
        is_a_choice = text != weapon.title and re.search(r"\b(or|and|replace\w*|exchange|swap)\b|[/&]", name_key(text))
        if len(found) == 1 and not is_a_choice:
            return found
    return []


def _details(profile: Profile | None) -> dict[str, str]:
    """Its range, its damage and its text. Any other figures that it has go at the start of the text."""
    found: dict[str, str] = {}
    others = []
    for label, value in profile.values if profile else ():
        key = DETAILS.get(loose_key(label), loose_key(label))
        if scalars.absent(value) or key in REFERENCES:
            continue
        if key not in found and (key == "text" or (key in ("range", "damage") and len(value) <= LONGEST_STAT)):
            found[key] = value
        else:
            others.append(f"{label} {value}")
    return found | {"text": ", ".join(filter(None, [*others, found.get("text")]))[:LONGEST_TEXT]}


def _qualified_name(candidate: _Candidate, *, is_shared: bool) -> str:
    """A model's name, with its unit's where it would not say so alone. A name `is_shared` by models that differ."""
    title, owner, printed = candidate.title, candidate.owner, candidate.profile.name if candidate.profile else ""
    ours, profiles = set(words(title)), set(words(printed))
    if owner and ours < profiles and not re.search(r" w/| with |\(", name_key(title)):
        return printed
    is_its_own = ours >= profiles or _is_misspelling_of(printed, title)
    is_common = is_shared or (len(ours) == 1 and bool(LEADER.search(name_key(title))))
    if (
        not owner
        or set(words(owner)) <= ours
        or (is_its_own and not is_common)
        or (similarity(title, owner) and not is_common)
    ):
        return title
    return tidy(f"{owner} {title}", LONGEST_NAME)


def _deduplicate(found: Sequence[tuple[_Candidate, Item]]) -> tuple[list[Item], list[str]]:
    """The items, and those of them that have several prices. The first model of an entry's name also answers to that."""
    versions: dict[str, set[Item]] = {}
    for candidate, item in found:
        if item.kind == "profile" and candidate.owner:
            versions.setdefault(name_key(item.name), set()).add(item)
    items: dict[tuple[str, bool], Item] = {}
    prices: dict[tuple[str, bool], list[int]] = {}
    titles: dict[str, tuple[str, tuple[str, bool]]] = {}
    for candidate, item in found:
        name, is_profile = item.name, item.kind == "profile"
        if is_profile:
            name = _qualified_name(candidate, is_shared=len(versions.get(name_key(name), ())) > 1)
            titles.setdefault(name_key(item.name), (item.name, (name_key(name), True)))
        key = name_key(name), is_profile
        first = items.setdefault(key, replace(item, name=name))
        items[key] = replace(
            first, cost=first.cost or item.cost, unpriced=first.unpriced and item.unpriced, tags=first.tags or item.tags
        )
        prices.setdefault(key, []).extend([item.cost, *map(round, candidate.linked_prices)])
    for title, key in titles.values():
        if (name_key(title), True) not in items:
            items[key] = replace(items[key], aliases=(*items[key].aliases, title))
    several = {key: list(dict.fromkeys(filter(None, costs))) for key, costs in prices.items()}
    price_lists = [f"{items[key].name} {listed(map(str, costs))}" for key, costs in several.items() if len(costs) > 1]
    return list(items.values()), price_lists
