"""One kind of model, from a sheet and the catalogue: its stats, its gear and its cost."""

from collections.abc import Mapping, Sequence
from typing import Literal

from warledger import events as ev
from warledger._engine.catalogue import TypedGear
from warledger._engine.context import Context
from warledger._history.ids import new_id
from warledger._values.errors import InputError
from warledger._values.names import unknown
from warledger._values.sheets import ModelSheet
from warledger_rules import items
from warledger_rules import stats as stat_rules
from warledger_rules.values import Breach, Item, Stat, first_few, listed, name_key

TIMES_THE_CAP = 3  # A stat past this many times its cap is probably a slip.


def known_stats(context: Context, given: Mapping[str, Stat], where: str) -> dict[str, Stat]:
    """Stats under the rule set's own names. DEF is derived, so a column of it is passed over."""
    stats: dict[str, Stat] = {}
    for spelling, value in given.items():
        with context.at(where):
            stat = context.stat(spelling)
            if stat in stats:
                raise InputError(f"{stat} is given twice")
            if stat in context.game.stats:
                stats[stat] = stat_rules.as_shown(context.game, stat, value)
                is_text = isinstance(value, str) and stat_rules.number(value) is None
                if is_text and context.game.stats[stat].required:
                    raise InputError(f'{stat} should be a number or "-", not "{value}"')
    return stats


def with_every_stat(context: Context, stats: Mapping[str, Stat]) -> dict[str, Stat]:
    if missing := [stat for stat, about in context.game.stats.items() if about.required and stat not in stats]:
        raise InputError(f'the stats lack {listed(missing, "and")}. Write "-" for one that the model does not have')
    return {stat: stats.get(stat) for stat in context.game.stats}


def wrong_weapons(
    context: Context, profile: Item | None, model: str, weapons: Sequence[Item], before: Sequence[Item] | None
) -> list[Breach]:
    """In a refit or an amendment, what was already wrong with the weapons that it had `before` is left out."""
    listed_weapons = profile.weapons if profile else ()
    described = [context.catalogue.gear(name, "weapon", priced=False).plain for name in listed_weapons]
    # The model's own name may say what it is, and so may its profile's name and tags.
    carrier = Item(model, "profile", 0, (profile.name, *profile.tags) if profile else ())
    return context.game.gear.wrong_weapons(carrier, described, weapons, before)


def _carried_before(context: Context, model: str) -> list[Item] | None:
    """The weapons that a model of this name had in the enlistment that is being amended."""
    old = context.original_models.get(name_key(model))
    return None if old is None else [context.catalogue.weapon(name) for name in old.weapons]


def _warn_of_odd_stats(context: Context, name: str, stats: Mapping[str, Stat], where: str) -> None:
    """Stats that the rules rely on, and could not use."""
    for stat, value in stats.items():
        about, offer = context.game.stats.get(stat), context.game.stat_offers.get(stat)
        if offer and offer.cap and isinstance(value, int) and value > TIMES_THE_CAP * offer.cap:
            context.warn(f"{name} has {stat} {value}, far above the cap of {offer.cap}. Is that a slip?", where)
        if about and about.wounds and value is not None and (isinstance(value, str) or value < 1):
            context.warn(f"{name} has {stat} {value}, which is no number of Wounds, so it is taken to have 1", where)
    for cause in context.game.odd_stats(stats):
        context.warn(f"{name} has {cause}", where)


def _catalogue_profile(context: Context, sheet: ModelSheet, faction: str) -> Item | None:
    """The catalogue's profile, if the sheet names one or leaves anything to one."""
    is_whole = sheet.cost is not None and bool(sheet.stats)
    if is_whole and not sheet.profile:
        return None
    found = context.catalogue.profile(sheet.profile or sheet.name, faction)
    if found is None and sheet.profile and not is_whole:
        raise unknown("profile in the catalogue", sheet.profile, context.catalogue.names("profile"))
    if found is None and sheet.cost is None:
        raise InputError(f"{sheet.name} needs a cost, or a profile from the catalogue")
    if found and found.unpriced and sheet.cost is None:
        raise InputError(f"the catalogue has no price for {found.name}, so give its cost")
    if found and (typed := name_key(sheet.profile or sheet.name)) != name_key(found.name):
        alike = [name for name in context.catalogue.names("profile") if name_key(name).endswith(f" {typed}")]
        if others := [name for name in alike if name != found.name]:
            text = f"{sheet.profile or sheet.name} is taken to be {found.name}, and not {listed(first_few(others, 3))}"
            context.warn(text, sheet.where)
    return found


def _stats(context: Context, sheet: ModelSheet, catalogued: Item | None) -> dict[str, Stat]:
    """The rule set's stats, and then any others, as text."""
    printed, problems = dict(catalogued.stats) if catalogued else {}, len(context.problems)
    given = known_stats(context, sheet.stats, sheet.where)
    could_all_be_read = len(context.problems) == problems
    stats = with_every_stat(context, printed | given) if could_all_be_read else given
    others = {name: str(value) for name, value in printed.items() if name not in stats and value is not None}
    others |= {name: value for name, value in sheet.other_stats.items() if name not in context.game.stat_names}
    return stats | others


def _gear(
    context: Context, sheet: ModelSheet, texts: Sequence[str], kind: Literal["weapon", "equipment"]
) -> list[TypedGear]:
    found = []
    for text in texts:
        with context.at(sheet.where):
            found.append(context.catalogue.gear(text, kind, priced=sheet.cost is None))
    return found


def profile(context: Context, sheet: ModelSheet, faction: str, unit: str, *, specialist: bool) -> ev.Profile:
    catalogued = _catalogue_profile(context, sheet, faction)
    stats = _stats(context, sheet, catalogued)
    _warn_of_odd_stats(context, sheet.name, stats, sheet.where)
    weapons = _gear(context, sheet, sheet.weapons or (catalogued.weapons if catalogued else ()), "weapon")
    equipment = _gear(context, sheet, sheet.equipment, "equipment")
    ordinary = _gear(context, sheet, sheet.ordinary_equipment, "equipment")
    takes_no_slot = [piece for piece in equipment if items.is_ordinary(piece.plain)] + ordinary
    equipment += ordinary
    paid_for = [piece.carried for piece in (*weapons, *equipment)]
    if catalogued:
        paid_for.append(catalogued)
    bans = [context.game.gear.banned(item, faction) for item in paid_for]
    plain = [weapon.plain for weapon in weapons]
    for breach in (*bans, *wrong_weapons(context, catalogued, sheet.name, plain, _carried_before(context, sheet.name))):
        context.breach(breach, sheet.name, sheet.where, unit)
    priced = [piece.carried for piece in (*weapons, *equipment) if piece.has_its_points or sheet.cost is None]
    return ev.Profile(
        prices={item.name: item.cost for item in priced},
        model=new_id(),
        name=sheet.name,
        count=sheet.count,
        cost=sum(item.cost for item in paid_for) if sheet.cost is None else sheet.cost,
        stats=stats,
        weapons=tuple(weapon.carried.name for weapon in weapons),
        equipment=tuple(piece.carried.name for piece in equipment),
        shield=sheet.shield,
        specialist=specialist if sheet.specialist is None else sheet.specialist,
        profile=catalogued.name if catalogued else sheet.profile,
        ordinary=tuple(dict.fromkeys(piece.carried.name for piece in takes_no_slot)),
        shields={item.name: item.shield for item in paid_for if item.shield},
    )
