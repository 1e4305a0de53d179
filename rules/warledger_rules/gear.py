"""What a model may carry: `gear.*` and the club's bans."""

import re
from collections.abc import Iterable, Mapping, Sequence

from warledger_rules.costs import plus_percent
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, Item, UnitKind, among, item_key, listed, name_key

SHOTGUN_OPTIONS = ("templates", "slugs")
ORDINARY = "ordinary"  # The tag of equipment that is not Special Equipment.
# Words in a weapon's name or tags that settle whether it is a sidearm.
SIDEARMS = "(sidearm|pistol|handgun|revolver)"
NOT_SIDEARMS = "(rifle|carbine|shotgun|launcher|mortar|cannon|flamer|machine ?gun|grenade|sword|knife|axe|blade|spear)"


def is_a(item: Item, tag: str) -> bool:
    """Whether an item has a tag, or is named for it, as a "Light Mortar" is."""
    return any(re.search(rf"\b{tag}s?\b", name_key(text)) for text in (*item.tags, item.name))


def is_ordinary(item: Item) -> bool:
    """Such equipment takes no slot, draws on no pool, and is not for sale for Exp."""
    return item.kind == "equipment" and among(ORDINARY, item.tags) is not None


def counts_equipment(rules: RuleSet) -> bool:
    """Whether it matters which equipment is Special Equipment."""
    return rules.buy.slots.equipment is not None or rules.gear.pool is not None


def goes_by_tags(rules: RuleSet) -> bool:
    return rules.club.listed_weapons or rules.club.no_mortars or rules.gear.shotgun_options is not None


def without_options(name: str) -> tuple[str, tuple[str, ...]]:
    """ "Mandible + slugs" as the weapon's name and its options."""
    options: tuple[str, ...] = ()
    while match := re.fullmatch(r"(.+?)\s*\+\s*(\w+)", name):
        if (option := among(match[2].removesuffix("s") + "s", SHOTGUN_OPTIONS)) is None:
            break
        name, options = match[1], (*options, option)
    return name, options


def with_options(name: str, options: Sequence[str]) -> str:
    return " + ".join([name, *(option for option in SHOTGUN_OPTIONS if option in options)])


def by_name(items: Sequence[Item]) -> dict[str, list[Item]]:
    """The items that answer to each name's key. Those that have it as their name come before those with it as an alias."""
    found: dict[str, list[Item]] = {}
    aliases = [(alias, item) for item in items for alias in item.aliases]
    for name, item in [*((item.name, item) for item in items), *aliases]:
        found.setdefault(name_key(name), []).append(item)
    return found


def called(known: Mapping[str, Sequence[Item]], name: str) -> Item | None:
    """The weapon, equipment or HSA of a name, among what `by_name` gave."""
    return next((item for item in known.get(name_key(name), ()) if item.kind != "profile"), None)


def has_sidearm(weapons: Sequence[Item]) -> bool | None:
    """None if no weapon was recorded, or one has no tags and a name that does not tell."""
    if any(is_a(weapon, SIDEARMS) for weapon in weapons):
        return True
    return False if weapons and all(weapon.tags or is_a(weapon, NOT_SIDEARMS) for weapon in weapons) else None


def locked(rules: RuleSet, kind: UnitKind, *, veteran: bool) -> Breach | None:
    """A veteran has fought, or has had Exp."""
    if rules.gear.locked and kind == "personality":
        return Breach("gear.locked", "a personality's equipment is fixed")
    if rules.gear.locked and veteran:
        return Breach("gear.locked", "equipment is fixed once a unit has fought or has Exp")
    return None


def parry_bonus(shields: Iterable[int]) -> int:
    """A model parries with one shield at a time, so its best counts."""
    return max(shields, default=0)


def pool_in_words(rules: RuleSet, units: Iterable[tuple[UnitKind, bool, int]]) -> str:
    """What a list takes from the Special Equipment pool, or nothing under rules that have none."""
    if rules.gear.pool is None and not rules.gear.locked:
        return ""
    fresh = _drawing_on_the_pool(units)
    if rules.gear.pool is None:
        return f"Special Equipment pool: {sum(fresh)} taken. Its size is not set, so it is not checked (setting gear.pool)."
    return f"Special Equipment pool: {sum(fresh)} taken of {rules.gear.pool * len(fresh)}."


def _drawing_on_the_pool(units: Iterable[tuple[UnitKind, bool, int]]) -> list[int]:
    return [pieces for kind, veteran, pieces in units if kind == "individual" and not veteran]


def over_pool(rules: RuleSet, army: str, units: Iterable[tuple[UnitKind, bool, int]]) -> Breach | None:
    """Takes each unit as (kind, veteran, pieces held). Only fresh individuals add to the pool or draw on it."""
    if rules.gear.pool is None:
        return None
    fresh = _drawing_on_the_pool(units)
    size = rules.gear.pool * len(fresh)
    if sum(fresh) > size:
        return Breach("gear.pool", f"{army} takes {sum(fresh)} Special Equipment from a pool of {size}")
    return None


def shotgun_cost(rules: RuleSet, weapon: Item, options: Sequence[str]) -> int | Breach:
    if not options:
        return weapon.cost
    if rules.gear.shotgun_options is None or not is_a(weapon, "shotgun"):
        return Breach(
            "gear.shotgun-options", f"{weapon.name} takes no {listed(options)}: those are a shotgun's options"
        )
    return plus_percent(weapon.cost, rules.gear.shotgun_options * len(set(options)))


def _is_sidearm_or_sword(weapon: Item) -> bool:
    """A refit is refused over this, so unlike `has_sidearm` it takes no word such as "pistol" for a sign."""
    return is_a(weapon, "sidearm") or is_a(weapon, "sword")


def unlisted_weapons(
    rules: RuleSet, described: Sequence[Item], taken: Sequence[Item], *, sergeant: bool
) -> list[Breach]:
    """Checks the weapons `taken` against those of the model's description, where it has one."""
    if not rules.club.listed_weapons or not described:
        return []
    allowed = {name_key(weapon.name) for weapon in described}
    kept = [weapon for weapon in taken if name_key(weapon.name) in allowed]
    has_blade = any(_is_sidearm_or_sword(weapon) for weapon in described)
    may_swap = sergeant and any(is_a(weapon, "assault rifle") for weapon in described)
    may_swap = may_swap and not any(is_a(weapon, "assault rifle") for weapon in kept)
    breaches = []
    for weapon in taken:
        if weapon in kept:
            continue
        if rules.gear.sidearm_or_sword and _is_sidearm_or_sword(weapon):
            if has_blade:
                text = f"{weapon.name} can be added only by a model with neither a sidearm nor a sword"
                breaches.append(Breach("gear.sidearm-or-sword", text))
            has_blade = True
        elif rules.gear.sergeant_shotgun and is_a(weapon, "shotgun"):
            if not may_swap:
                text = f"only a sergeant takes {weapon.name}, and in exchange for an assault rifle"
                breaches.append(Breach("gear.sergeant-shotgun", text))
            may_swap = False
        else:
            text = f"{weapon.name} is not in its description, which has {listed((w.name for w in described), 'and')}"
            breaches.append(Breach("club.listed-weapons", text))
    return breaches


def by_tags_alone(rules: RuleSet, before: Sequence[Item], after: Sequence[Item], *, sergeant: bool) -> list[Breach]:
    """For a model with no description: the two options that its old and new weapons are enough to check."""
    found = unlisted_weapons(rules, before, after, sergeant=sergeant)
    gave_up_a_rifle = any(is_a(old, "assault rifle") and old not in after for old in before)
    kept_a_blade = any(_is_sidearm_or_sword(old) and old in after for old in before)
    is_certain = {"gear.sergeant-shotgun": gave_up_a_rifle and not sergeant, "gear.sidearm-or-sword": kept_a_blade}
    return [breach for breach in found if is_certain.get(breach.rule)]


def missing_weapons(
    rules: RuleSet, described: Sequence[Item], taken: Sequence[Item], *, sergeant: bool
) -> list[Breach]:
    """The weapons of a model's description that it would go without, apart from a sergeant's exchange."""
    if not rules.club.listed_weapons:
        return []
    missing = [weapon for weapon in described if not among(weapon.name, (other.name for other in taken))]
    extra = [weapon for weapon in taken if not among(weapon.name, (other.name for other in described))]
    if sergeant and rules.gear.sergeant_shotgun and any(is_a(weapon, "shotgun") for weapon in extra):
        exchanged = next((weapon for weapon in missing if is_a(weapon, "assault rifle")), None)
        missing = [weapon for weapon in missing if weapon is not exchanged]
    return [
        Breach("club.listed-weapons", f"its description has {weapon.name}, which it must carry") for weapon in missing
    ]


def banned(rules: RuleSet, item: Item, faction: str) -> Breach | None:
    """An artifact is the Brotherhood's if it is tagged so, or if the army that takes it is of that `faction`."""
    if rules.club.no_mortars and is_a(item, "mortar"):
        return Breach("club.no-mortars", f"{item.name} is a mortar, and the club plays without them")
    brotherhood = is_a(item, "brotherhood") or "brotherhood" in name_key(faction)
    artifact = brotherhood and is_a(item, "art[ie]fact")
    if rules.club.no_chronicles and is_a(item, "chronicle") and not artifact:
        return Breach("club.no-chronicles", f"{item.name} is from the Chronicles, which the club does not use")
    return None


def starting_hsas(rules: RuleSet, kind: UnitKind, hsas: Sequence[str]) -> Breach | None:
    if rules.club.no_starting_hsa and hsas and kind != "personality":
        return Breach("club.no-starting-hsa", f"it cannot start with {listed(hsas, 'and')}: HSAs come only through Exp")
    return None


def catalogue(rules: RuleSet, imported: Iterable[Item]) -> tuple[Item, ...]:
    """What was imported overrides an item of the same name in the rule set."""
    known = [Item(name, item.kind, item.cost, item.tags) for name, item in rules.items.items()]
    return tuple({item_key(item): item for item in (*known, *imported)}.values())
