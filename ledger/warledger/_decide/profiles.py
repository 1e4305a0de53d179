"""One kind of model, from a sheet and the catalogue: its stats, its gear and its cost."""

from collections.abc import Mapping, Sequence

from warledger import events as ev
from warledger._engine.deciding import Context
from warledger._history.ids import new_id
from warledger._values.errors import InputError
from warledger._values.names import unknown
from warledger._values.sheets import ModelSheet
from warledger_rules import gear, saves
from warledger_rules.values import Breach, Item, Stat, listed, name_key


def known_stats(context: Context, given: Mapping[str, Stat], where: str) -> dict[str, Stat]:
    """Stats under the rule set's own names. DEF is derived, so a column of it is passed over."""
    stats: dict[str, Stat] = {}
    for spelling, value in given.items():
        with context.at(where):
            stat = context.stat(spelling)
            if stat in stats:
                raise InputError(f"{stat} is given twice")
            if stat in context.rules.stats:
                stats[stat] = value
                if isinstance(value, str) and context.rules.stats[stat].required:
                    raise InputError(f'{stat} should be a number or "-", not "{value}"')
    return stats


def complete(context: Context, stats: Mapping[str, Stat]) -> dict[str, Stat]:
    if missing := [stat for stat, about in context.rules.stats.items() if about.required and stat not in stats]:
        raise InputError(f'the stats lack {listed(missing, "and")}. Write "-" for one that the model does not have')
    return {stat: stats.get(stat) for stat in context.rules.stats}


def find_profile(context: Context, name: str, faction: str) -> Item | None:
    profiles = [item for item in context.items().get(name_key(name), ()) if item.kind == "profile"]
    profiles = [item for item in profiles if name_key(item.faction) == name_key(faction)] or profiles
    if len(profiles) > 1:
        factions = listed((item.faction or "no faction" for item in profiles), "and")
        raise InputError(f"the catalogue has a {name} for {factions}. Give the army one of those factions")
    return profiles[0] if profiles else None


def check_weapons(
    context: Context,
    profile: Item | None,
    model: str,
    weapons: Sequence[Item],
    where: str,
    unit: str,
    *,
    before: Sequence[Item] | None = None,
) -> None:
    """In a refit or an amendment, what was already wrong with the weapons that it had `before` is not held against it again."""
    described = [context.gear(name, "weapon", priced=False)[1] for name in profile.weapons] if profile else []
    sergeant = "sergeant" in name_key(model) or (profile is not None and gear.is_a(profile, "sergeant"))

    def breaches(taken: Sequence[Item]) -> list[Breach]:
        unlisted = gear.unlisted_weapons(context.rules, described, taken, sergeant=sergeant)
        return unlisted + gear.missing_weapons(context.rules, described, taken, sergeant=sergeant)

    known = [] if before is None else breaches(before)
    for breach in breaches(weapons):
        if breach in known:
            known.remove(breach)
        else:
            context.breach(breach, model, where, unit)


def _carried_before(context: Context, model: str) -> list[Item] | None:
    """The weapons that a model of this name had in the enlistment that is being amended."""
    events = context.projection.order.events(context.amending) if context.amending else ()
    models = (profile for event in events if isinstance(event, ev.UnitEnlisted) for profile in event.models)
    old = next((profile for profile in models if name_key(profile.name) == name_key(model)), None)
    return None if old is None else [context.carried(weapon) for weapon in old.weapons]


def _warn_of_odd_stats(context: Context, name: str, stats: Mapping[str, Stat], where: str) -> None:
    """Stats that the rules rely on, and could not use."""
    for stat, value in stats.items():
        about, offer = context.rules.stats.get(stat), context.rules.buy.stat.get(stat)
        if offer and offer.cap and isinstance(value, int) and value > 3 * offer.cap:
            context.warn(f"{name} has {stat} {value}, far above the cap of {offer.cap}. Is that a slip?", where)
        if about and about.wounds and value is not None and (isinstance(value, str) or value < 1):
            context.warn(f"{name} has {stat} {value}, which is no number of Wounds, so it is taken to have 1", where)
    for stat in saves.stats_among(context.rules, stats) if context.rules.shooting else ():
        if saves.read(stats[stat]) is None:
            context.warn(f'{name} has {stat} "{stats[stat]}", which is no save such as 3+ or 2+/5++', where)


def profile(context: Context, sheet: ModelSheet, faction: str, unit: str, *, specialist: bool) -> ev.Profile:
    where, priced, before = sheet.where, sheet.cost is None, len(context.problems)
    source = None
    if sheet.profile or priced or not sheet.stats:
        source = find_profile(context, sheet.profile or sheet.name, faction)
        if source is None and sheet.profile and (priced or not sheet.stats):
            raise unknown("profile in the catalogue", sheet.profile, context.item_names("profile"))
        if source is None and priced:
            raise InputError(f"{sheet.name} needs a cost, or a profile from the catalogue")
    printed = dict(source.stats) if source else {}
    given = known_stats(context, sheet.stats, where)
    stats = complete(context, printed | given) if len(context.problems) == before else given
    others = {name: str(value) for name, value in printed.items() if name not in stats and value is not None}
    others |= {name: value for name, value in sheet.other_stats.items() if name not in context.rules.stat_names()}
    _warn_of_odd_stats(context, sheet.name, stats | others, where)
    carried: dict[str, list[tuple[Item, Item]]] = {"weapon": [], "equipment": []}
    for text in sheet.weapons or (source.weapons if source else ()):
        with context.at(where):
            carried["weapon"].append(context.gear(text, "weapon", priced=priced))
    for text in sheet.equipment:
        with context.at(where):
            carried["equipment"].append(context.gear(text, "equipment", priced=priced))
    items = [item for pairs in carried.values() for item, _ in pairs]
    for item in [*items, *filter(None, [source])]:
        context.breach(gear.banned(context.rules, item, faction), sheet.name, where, unit)
    weapons = [plain for _, plain in carried["weapon"]]
    check_weapons(context, source, sheet.name, weapons, where, unit, before=_carried_before(context, sheet.name))
    return ev.Profile(
        model=new_id(),
        name=sheet.name,
        count=sheet.count,
        cost=sheet.cost if sheet.cost is not None else sum(item.cost for item in [*items, *filter(None, [source])]),
        stats=stats | others,
        weapons=tuple(item.name for item, _ in carried["weapon"]),
        equipment=tuple(item.name for item, _ in carried["equipment"]),
        shield=sheet.shield,
        specialist=specialist if sheet.specialist is None else sheet.specialist,
        profile=source.name if source else sheet.profile,
    )
