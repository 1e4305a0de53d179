"""What types alone cannot catch in a rule set."""

from collections.abc import Iterator

from warledger_rules import game_faults
from warledger_rules.compiler import game_of
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import listed, name_key
from warledger_rules.warzone.gear import WEAPON_TAGS

RESERVED = ("exp", "cost", "deaths", "rank", "name", "status", "equipment", "abilities", "weapons")


def faults(rules: RuleSet) -> Iterator[tuple[str, str]]:
    """Each as its key and its cause."""
    used = [(f"buy.stat.{stat}", stat) for stat in rules.buy.stat]
    used += [(f"troop.cap.{stat}", stat) for stat in rules.troop.cap]
    thresholds: dict[int, str] = {}
    for name, rank in rules.troop.rank.items():
        used += [(f"troop.rank.{name}.bonus.{stat}", stat) for stat in rank.bonus]
        used += [(f"troop.rank.{name}.choose.{stat}", stat) for stat in rank.choose]
        if thresholds.setdefault(rank.exp, name) != name:
            yield f"troop.rank.{name}.exp", f"{thresholds[rank.exp]} begins at {rank.exp} Exp too"
        if rank.powers and not rules.troop.powers:
            yield f"troop.rank.{name}.powers", "troop.powers lists none to choose from"
    if thresholds and 0 not in thresholds:
        yield "troop.rank", "the first rank must begin at 0 Exp"
    if combat := rules.combat:
        used += [("combat.close-stat", combat.close_stat), ("combat.missile-stat", combat.missile_stat)]
        starts = [row.start for row in combat.defence]
        if starts != sorted(set(starts)):
            yield "combat.def", "each row's `from` must be higher than the one before"
        if combat.def_name in rules.stats:
            yield "combat.def-name", f"{combat.def_name} is already a stat"
    for key, stat in used:
        if stat not in rules.stats:
            yield key, f"{stat} is not a stat of this rule set, which has {listed(rules.stats, 'and')}"
    seen = set(RESERVED)
    for stat in rules.stats:
        if name_key(stat) in seen:
            yield f"stats.{stat}", "another figure already has that name"
        seen.add(name_key(stat))
    if (size := rules.club.battle_size) and size.least > size.most:
        yield "club.battle-size", "least is more than most"
    if (area := rules.area) and area.template_width >= area.template_length:
        yield "area.template-width", "it must be less than area.template-length"
    for tag in rules.gear.weapon_tags or ():
        if tag not in WEAPON_TAGS:
            yield f"gear.weapon-tags.{tag}", f"the rules read only the tags {listed(WEAPON_TAGS, 'and')}"
    yield from game_faults.faults(game_of(rules), rules)
    starts = [step.start for step in rules.exp.underdog or ()]
    if starts and "rating" not in game_of(rules).features:
        yield "exp.underdog", "it goes by the rating, and there is no [rating]"
    if starts != sorted(set(starts)):
        yield "exp.underdog", "each step's `from` must be higher than the one before"


def faults_of_new_rules(rules: RuleSet) -> Iterator[tuple[str, str]]:
    """Also those that a ledger's stored rules may have, and that must not stop those from applying."""
    yield from faults(rules)
    caps = {f"buy.stat.{stat}.cap": stat for stat, price in rules.buy.stat.items() if price.cap is not None}
    caps |= {f"troop.cap.{stat}": stat for stat in rules.troop.cap}
    for key, stat in caps.items():
        if stat in game_of(rules).roll_stats:
            yield key, f"a roll has no cap. For the best that it can be, set stats.{stat}.least"
