"""What a Warzone model may carry: `gear.*` and the club's bans."""

import re
from collections.abc import Iterable, Sequence

from warledger_rules.costs import plus_percent
from warledger_rules.game import Carrier, GearRules
from warledger_rules.ruleset import ClubRules, Gear
from warledger_rules.values import Breach, Item, UnitKind, find_name, listed, name_key

SHOTGUN_OPTIONS = ("templates", "slugs")
WEAPON_TAGS = ("sidearm", "sword", "assault rifle", "shotgun", "heavy", "mortar")
# Words in a weapon's name or tags that settle, at the table, whether it is a sidearm.
SIDEARMS = "(sidearm|pistol|handgun|revolver)"
NOT_SIDEARMS = "(rifle|carbine|shotgun|launcher|mortar|cannon|flamer|machine ?gun|grenade|sword|knife|axe|blade|spear)"


def _has_word(pattern: str, *texts: str) -> bool:
    """In the singular or the plural."""
    return any(re.search(rf"(?<!\w){pattern}s?(?!\w)", name_key(text)) for text in texts)


def has_sidearm(gear: GearRules, weapons: Sequence[Item]) -> bool | None:
    """None if no weapon was recorded, or one has no tags and a name that does not tell."""
    if any(gear.has_tag(weapon, "sidearm") or _has_word(SIDEARMS, weapon.name, *weapon.tags) for weapon in weapons):
        return True
    return False if weapons and all(one.tags or _has_word(NOT_SIDEARMS, one.name) for one in weapons) else None


def split_options(name: str) -> tuple[str, tuple[str, ...]]:
    """ "Mandible + slugs" as the weapon's name and its options."""
    found = set()
    while match := re.fullmatch(r"(.+?)\s*\+\s*(\w+)", name):
        if (option := find_name(match[2].removesuffix("s") + "s", SHOTGUN_OPTIONS)) is None:
            break
        name = match[1]
        found.add(option)
    return name, tuple(option for option in SHOTGUN_OPTIONS if option in found)


class WarzoneGear:
    """The `GearRules` of every game. Under a rule set that has none of these keys, they allow everything."""

    split_options = staticmethod(split_options)

    def __init__(self, gear: Gear, club: ClubRules) -> None:
        self._gear, self._club = gear, club
        self.checks_weapons = club.listed_weapons
        self.reads_tags = club.listed_weapons or club.no_mortars or gear.shotgun_options is not None
        self.has_a_pool = gear.pool is not None

    def has_tag(self, item: Item, tag: str) -> bool:
        """A weapon's tags are only a weapon's. One that `gear.weapon-tags` leaves out is given by its own word."""
        if tag in WEAPON_TAGS and item.kind != "weapon":
            return False
        words = (self._gear.weapon_tags or {}).get(tag, (tag,))
        is_named_so = any(_has_word(re.escape(name_key(word)), item.name) for word in words)
        return is_named_so or _has_word(tag, *item.tags)

    def cost_with_options(self, weapon: Item, options: Sequence[str]) -> int | Breach:
        if not options:
            return weapon.cost
        if self._gear.shotgun_options is None or not self.has_tag(weapon, "shotgun"):
            text = f"{weapon.name} takes no {listed(options)}: those are a shotgun's options"
            return Breach("gear.shotgun-options", text)
        return plus_percent(weapon.cost, self._gear.shotgun_options * len(options))

    def locked(self, kind: UnitKind, *, veteran: bool) -> Breach | None:
        """A veteran has fought, or has had Exp."""
        if self._gear.locked and kind == "personality":
            return Breach("gear.locked", "a personality's equipment is fixed")
        if self._gear.locked and veteran:
            return Breach("gear.locked", "equipment is fixed once a unit has fought or has Exp")
        return None

    def banned(self, item: Item, faction: str) -> Breach | None:
        """An artifact is the Brotherhood's if it is tagged so, or if the army that takes it is of that `faction`."""
        if self._club.no_mortars and self.has_tag(item, "mortar"):
            return Breach("club.no-mortars", f"{item.name} is a mortar, and the club plays without them")
        if not (self._club.no_chronicles and self.has_tag(item, "chronicle")):
            return None
        is_the_brotherhoods = self.has_tag(item, "brotherhood") or "brotherhood" in name_key(faction)
        if is_the_brotherhoods and (self.has_tag(item, "artifact") or self.has_tag(item, "artefact")):
            return None
        return Breach("club.no-chronicles", f"{item.name} is from the Chronicles, which the club does not use")

    def starting_abilities(self, kind: UnitKind, names: Sequence[str]) -> Breach | None:
        if self._club.no_starting_hsa and names and kind != "personality":
            text = f"it cannot start with {listed(names, 'and')}: HSAs come only through Exp"
            return Breach("club.no-starting-hsa", text)
        return None

    def over_pool(self, army: str, units: Iterable[Carrier]) -> Breach | None:
        if self._gear.pool is None:
            return None
        pieces = _drawn_from_the_pool(units)
        if sum(pieces) > (size := self._gear.pool * len(pieces)):
            return Breach("gear.pool", f"{army} takes {sum(pieces)} Special Equipment from a pool of {size}")
        return None

    def pool_in_words(self, units: Iterable[Carrier]) -> str:
        """What a list takes from the Special Equipment pool, or nothing under rules that have none."""
        pieces = _drawn_from_the_pool(units)
        taken = f"Special Equipment pool: {sum(pieces)} taken"
        if self._gear.pool is not None:
            return f"{taken} of {self._gear.pool * len(pieces)}."
        return f"{taken}. Its size is not set, so it is not checked (setting gear.pool)." if self._gear.locked else ""

    def wrong_weapons(
        self, model: Item, described: Sequence[Item], taken: Sequence[Item], before: Sequence[Item] | None
    ) -> list[Breach]:
        """Checks the weapons `taken` against those of the model's description.

        In a refit or an amendment, what was already wrong with the weapons that it had `before` is left out.
        """
        if not self._club.listed_weapons:
            return []
        is_sergeant = "sergeant" in name_key(model.name) or self.has_tag(model, "sergeant")
        if not described:
            return self._wrong_by_tags(before or (), taken, is_sergeant)

        def breaches(weapons: Sequence[Item]) -> list[Breach]:
            return self._unlisted(described, weapons, is_sergeant) + self._missing(described, weapons, is_sergeant)

        found = breaches(taken)
        for known in [] if before is None else breaches(before):
            if known in found:
                found.remove(known)
        return found

    def _is_sidearm_or_sword(self, weapon: Item) -> bool:
        """A refit is refused over this, so unlike `has_sidearm` it goes by tags alone."""
        return self.has_tag(weapon, "sidearm") or self.has_tag(weapon, "sword")

    def _rifles(self, weapons: Iterable[Item]) -> list[Item]:
        return [weapon for weapon in weapons if self.has_tag(weapon, "assault rifle")]

    def _unlisted(self, described: Sequence[Item], taken: Sequence[Item], is_sergeant: bool) -> list[Breach]:
        allowed = {name_key(weapon.name) for weapon in described}
        kept = [weapon for weapon in taken if name_key(weapon.name) in allowed]
        has_blade = any(map(self._is_sidearm_or_sword, described))
        may_swap = is_sergeant and self._rifles(described) and not self._rifles(kept)
        breaches = []
        for weapon in (weapon for weapon in taken if weapon not in kept):
            if self._gear.sidearm_or_sword and self._is_sidearm_or_sword(weapon):
                if has_blade:
                    text = f"{weapon.name} can be added only by a model with neither a sidearm nor a sword"
                    breaches.append(Breach("gear.sidearm-or-sword", text))
                has_blade = True
            elif self._gear.sergeant_shotgun and self.has_tag(weapon, "shotgun"):
                if not may_swap:
                    text = f"only a sergeant takes {weapon.name}, and in exchange for an assault rifle"
                    breaches.append(Breach("gear.sergeant-shotgun", text))
                may_swap = False
            else:
                text = (
                    f"{weapon.name} is not in its description, which has {listed((w.name for w in described), 'and')}"
                )
                breaches.append(Breach("club.listed-weapons", text))
        return breaches

    def _wrong_by_tags(self, before: Sequence[Item], after: Sequence[Item], is_sergeant: bool) -> list[Breach]:
        """For a model with no description: the two options that its old and new weapons are enough to check."""
        gave_up_a_rifle = any(rifle not in after for rifle in self._rifles(before))
        kept_a_blade = any(self._is_sidearm_or_sword(old) and old in after for old in before)
        is_certain = {
            "gear.sergeant-shotgun": gave_up_a_rifle and not is_sergeant,
            "gear.sidearm-or-sword": kept_a_blade,
        }
        return [breach for breach in self._unlisted(before, after, is_sergeant) if is_certain.get(breach.rule)]

    def _missing(self, described: Sequence[Item], taken: Sequence[Item], is_sergeant: bool) -> list[Breach]:
        """The weapons of a model's description that it would go without, apart from a sergeant's exchange."""
        missing = [weapon for weapon in described if not find_name(weapon.name, (other.name for other in taken))]
        extra = [weapon for weapon in taken if not find_name(weapon.name, (other.name for other in described))]
        if is_sergeant and self._gear.sergeant_shotgun and any(self.has_tag(weapon, "shotgun") for weapon in extra):
            for exchanged in self._rifles(missing)[:1]:
                missing.remove(exchanged)
        return [
            Breach("club.listed-weapons", f"its description has {weapon.name}, which it must carry")
            for weapon in missing
        ]


def _drawn_from_the_pool(units: Iterable[Carrier]) -> list[int]:
    """Only fresh individuals add to the pool or draw on it."""
    return [unit.pieces for unit in units if unit.kind == "individual" and not unit.is_veteran]
