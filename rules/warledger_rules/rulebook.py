"""The house rules in words, with a club's own values filled in."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from warledger_rules import mechanism_rulebook
from warledger_rules.mechanism_rulebook import Clause
from warledger_rules.ruleset import Area, Assault, Combat, Rank, RuleSet, Shooting
from warledger_rules.troops import can_shrink, ladder
from warledger_rules.values import counted, listed


class Rule(Struct, frozen=True):
    """`text` is what the house rules say. A reading settles a point that they leave open."""

    section: str
    id: str
    text: str
    readings: tuple[str, ...] = ()


_DOUBTS = {
    False: "A report with more wounds than the enemy's losses allow is a doubt, until it is amended or accepted "
    "(setting club.no-losses).",
    True: "The club does not record losses, so only an audit lists a report with more wounds than the enemy had "
    "(setting club.no-losses).",
}
_THE_DEAD = {False: "The dead earn too.", True: "One that then dies of its roll does not (setting exp.survivors-only)."}
# Warledger's own, which hold under any house rules.
_OWN = {
    "enlisted": "A unit begins with the figures that it was enlisted with.",
    "opening-balance": "A unit from another campaign brings its Exp, deaths and advances, which are taken on trust.",
    "ruling": "An organiser may move a unit's Exp, its cost or a stat, for a reason that is kept.",
    "gain": "Exp may be gained or paid outside the rules, and so may battles to miss.",
    "move": "A unit may go to another army, and an item to another unit or a stash. Its past stays where it happened.",
    "unit.status": "A unit that is retired or in an open battle cannot fight or spend, and a unit fights only for its own army.",
    "unit.misses": "A unit that must miss battles sits out that many of its army's.",
    "battle.losses": "A unit cannot lose models that it does not have, and its losses match its wounds.",
    "battle.duplicate": "A battle is reported once.",
    "history.missing": "What an entry is about must exist at its place in the order of play.",
    "history.names": "No two armies share a name, nor two units of one army.",
    "history.merge": "A battle or enlistment that two copies both recorded counts once.",
    "history.repeat": "Anything else that two copies both recorded may have happened only once.",
}


def rules_by_id(rules: RuleSet) -> dict[str, Rule]:
    """Every rule that a trail or a conflict may cite: the house rules in force, and Warledger's own."""
    own = {rule: Rule("Warledger's own", rule, text) for rule, text in _OWN.items()}
    return {rule.id: rule for rule in rulebook(rules)} | own


def rulebook(rules: RuleSet) -> tuple[Rule, ...]:
    sections = {
        "Earning Exp": _earning(rules),
        "Advancing": mechanism_rulebook.advancing(rules),
        "Spending Exp": _spending(rules),
        "Cost and equipment": _equipment(rules),
        "Troops": _troops(rules),
        "Armies": mechanism_rulebook.armies(rules),
        "Traits": mechanism_rulebook.traits(rules),
        "Tables": mechanism_rulebook.dice_tables(rules),
        "The club": _club(rules),
        "At the table": _combat(rules.combat) if rules.combat else (),
        "Shooting": _shooting(rules.shooting) if rules.shooting else (),
        "Blast, barrage and template": _area(rules.area) if rules.area else (),
        "Assault": _assault(rules.assault) if rules.assault else (),
    }
    return tuple(Rule(name, rule[0], rule[1], rule[2:]) for name, section in sections.items() for rule in section)


def _earning(rules: RuleSet) -> Iterator[Clause]:
    exp = rules.exp
    if exp.participation:
        yield (
            "exp.participation",
            f"Each unit in a battle earns {exp.participation} Exp.",
            f"A troop earns as one. {_THE_DEAD[bool(exp.survivors_only)]} Exp is paid when the battle is over.",
        )
    if exp.victory:
        yield (
            "exp.victory",
            f"Each unit on the winning side earns {exp.victory} more.",
            "Nobody wins a draw. Allies win together.",
        )
    if exp.wound:
        only = "" if exp.wound_for is None else f" for {mechanism_rulebook.kinds_in_words(exp.wound_for) or 'nobody'}"
        yield (
            "exp.wound",
            f"Each wound inflicted earns {exp.wound}{only}, unless the target ignored it.",
            f"Friendly fire earns {'too' if exp.friendly_wounds else 'nothing'} (setting exp.friendly-wounds).",
            "A wound with a named target counts only while that target has Wounds left. Other wounds are taken as reported.",
            _DOUBTS[rules.club.no_losses],
        )


def _spending(rules: RuleSet) -> Iterator[Clause]:
    buy = rules.buy
    if buy.stat:
        prices = (
            f"{stat} {price.exp} Exp ({'no cap' if price.cap is None else f'up to {price.cap}'})"
            for stat, price in buy.stat.items()
        )
        yield (
            "buy.stat",
            f"An individual or personality buys +1 to a stat: {', '.join(prices)}.",
            "Other stats, and any shown as -, are not for sale. One that began above its cap stays where it is.",
            "Where the house rules give no cap, a club can add one (setting buy.stat.NAME.cap).",
        )
    if buy.item is not None:
        yield "buy.item", f"Special Equipment or a Heroic Special Ability (HSA) costs {buy.item} Exp for each point."
    slots = {"Special Equipment": buy.slots.equipment, "HSAs": buy.slots.hsa}
    limits = [f"{most} {what}" for what, most in slots.items() if most is not None]
    if limits:
        yield (
            "buy.slots",
            f"A model holds up to {listed(limits, 'and')}, including what it began with.",
            "No item is held twice. Special Powers use no slot.",
        )


def _equipment(rules: RuleSet) -> Iterator[Clause]:
    gear, cost = rules.gear, rules.cost
    if rules.trait or rules.table or can_shrink(rules):
        yield (
            "cost.frozen",
            "A unit costs what its models and their equipment do, and what its traits and rolls add to each.",
        )
    else:
        yield "cost.frozen", "A unit keeps the cost that it began with, whatever it gains later."
    if cost.death:
        who = "pay it too" if cost.death_for_personalities else "do not pay it"
        yield (
            "cost.death",
            f"A dead individual returns, and each death adds {cost.death}% of its starting cost.",
            f"Personalities {who} (setting cost.death-for-personalities). Troops never do.",
            "Costs round up and budgets round down, once.",
        )
    if gear.locked:
        yield (
            "gear.locked",
            "Personalities, and individuals with Exp, keep their equipment and add to it only with Exp.",
            "Others may refit until their first battle.",
        )
    if gear.locked or gear.pool is not None:
        size = "is not checked" if gear.pool is None else f"is {gear.pool} for each other individual; more is a warning"
        yield (
            "gear.pool",
            "Those models add nothing to the army's Special Equipment pool, and take nothing out of it.",
            f"The pool {size} (setting gear.pool).",
        )
    if gear.sidearm_or_sword:
        yield (
            "gear.sidearm-or-sword",
            "A model with no sidearm and no sword may take one or the other.",
            "Added weapons are paid for in the starting cost.",
        )
    if gear.sergeant_shotgun:
        yield "gear.sergeant-shotgun", "A sergeant may swap an assault rifle for a shotgun."
    if gear.shotgun_options is not None:
        percent = gear.shotgun_options
        yield "gear.shotgun-options", f"The three flamer templates add {percent}% to a shotgun's cost, as do slugs."


def _bonuses(bonus: Mapping[str, int], last: str) -> list[str]:
    return [listed((f"+{amount} {stat}" for stat, amount in bonus.items()), last)] if bonus else []


def _rank(name: str, rank: Rank) -> str:
    gains = _bonuses(rank.bonus, "and") + _bonuses(rank.choose, "or")
    gains += [counted(n, what) for n, what in ((rank.powers, "Special Power"), (rank.hsas, "HSA")) if n]
    return f"{name} from {rank.exp} Exp" + (f": {', and '.join(gains)}." if gains else ".")


def _troops(rules: RuleSet) -> Iterator[Clause]:
    troop = rules.troop
    if troop.rank or rules.buy.stat:
        yield "troop.no-spending", "Troops rise in rank instead of spending Exp."
    refills = not can_shrink(rules)
    if refills and troop.refill:
        count = "count" if troop.specialists_count else "do not count"
        yield (
            "troop.refill",
            f"A troop with at least {troop.refill} alive is back at full strength, with its Exp, at the same cost.",
            f"Sergeants and specialists {count} (setting troop.specialists-count). With nobody left, it is gone.",
        )
    elif refills:
        yield "troop.refill", "Every troop is back at full strength for its next battle."
    if refills and troop.lone_survivor:
        yield (
            "troop.lone-survivor",
            "A troop's last model may carry on as an individual, with its stats and the Exp above its rank. "
            "It may pay points for new weapons then, and never again.",
            "It costs what that model did, has no deaths, and inherits the troop's abilities and open choices.",
            "It cannot fight until it is promoted.",
        )
    if troop.rank:
        lines = [_rank(name, rank) for name, rank in ladder(rules)]
        if troop.cap:
            lines.append(f"Caps: {', '.join(f'{stat} {cap}' for stat, cap in troop.cap.items())}.")
        powers = [f"{power} ({listed(only)} only)" if only else power for power, only in troop.powers.items()]
        if powers:
            lines.append(f"Special Powers: {', '.join(powers)}.")
        yield (
            "troop.rank",
            "\n".join(["Ranks add up.", *lines]),
            "Every model gains, and whatever passes a cap is lost. A rank's HSA is free.",
            "Choices wait on the to-do list and never hold up a battle.",
        )


def _club(rules: RuleSet) -> Iterator[Clause]:
    club, league = rules.club, rules.league
    if club.no_starting_hsa:
        yield "club.no-starting-hsa", "HSAs are earned, never enlisted with.", "Personalities keep their printed ones."
    if size := club.battle_size:
        yield "club.battle-size", f"A usual battle is {size.least} to {size.most} points.", "Others get a note."
    if club.handicap:
        yield (
            "club.handicap",
            f"Budgets are cut: {listed((f'{who} by {cut}%' for who, cut in club.handicap.items()), 'and')}.",
            "Unit costs stay the same. A battle played over budget is recorded, with a warning.",
        )
    if club.listed_weapons:
        yield (
            "club.listed-weapons",
            "Apart from the options above, a model carries what its description lists.",
            "This is checked where the catalogue lists a profile's weapons. "
            "Otherwise a refit is checked by the weapons' tags for those two options, and says that the rest was not.",
        )
    if club.no_mortars:
        yield "club.no-mortars", "Mortars are not used."
    if club.no_chronicles:
        yield "club.no-chronicles", "Of the Chronicles' troops and equipment, only Brotherhood artifacts are used."
    if club.format:
        yield "club.format", club.format
    ties = f" Ties go by {', then '.join(league.tie_breaks)}." if league.tie_breaks else ""
    yield "league", f"League points: {league.win} for a win, {league.draw} for a draw, {league.loss} for a loss.{ties}"
    if league.forfeit is not None:
        yield "league.forfeit", f"League points for an army that forfeits a game: {league.forfeit}."
    if league.bye:
        yield "league.bye", f"League points for a bye: {league.bye}."
    if league.confirm:
        yield "league.confirm", "A battle counts in the tables only once the other side has confirmed its report."


def _combat(combat: Combat) -> Iterator[Clause]:
    close, missile, name = combat.close_stat, combat.missile_stat, combat.def_name
    table = ", ".join(f"{row.value} from {close} {row.start}" for row in combat.defence)
    sizes = ", ".join(f'{template} {inches:g}"' for template, inches in combat.templates.items())
    yield (
        "combat.def",
        f"{name} replaces the parry roll, and a shield's bonus improves it. A model that may not parry has none.",
        f"Roll a d{combat.die} at or under your {close} plus the defender's {name}.",
        "An item's parry bonus counts while it is held. Of several shields, the best counts.",
        f"{name} is {table}. The original table is lost, and the default is a reconstruction (setting combat.def).",
    )
    yield "combat.sidearm", f"A sidearm's owner picks {missile} or {close} in close combat."
    yield (
        "combat.heavy-pickup",
        f"A troop-mate spends {counted(combat.pickup_actions, 'action')} to take a dead model's heavy weapon, "
        f"and fires it at {combat.pickup_modifier:+} {missile}.",
        "It is kept only for that battle.",
    )
    yield (
        "combat.rocket",
        "Rocket launchers fire unbraced. Models under a flamer template laid behind the firer "
        f"take a Damage {combat.backblast_damage} hit.",
    )
    yield (
        "combat.slugs",
        f'Slugs do {combat.slug_damage:+} Damage to {combat.slug_range:g}", without a template. Aim lasts one shot.',
    )
    yield (
        "combat.shotgun-mode",
        f"A shotgun switches template or ammunition for {counted(combat.mode_actions, 'action')}.",
        f"Template lengths are for the club to check: {sizes} (setting combat.templates).",
    )
    yield (
        "combat.extra-cover",
        f"Behind hard cover, ducking is {counted(combat.duck_actions, 'action')} and standing up {combat.stand_actions}. "
        "While ducked, a model has no sight or Wait action across the cover, and is a target only from its own side.",
    )
    yield (
        "combat.indirect",
        "Anything that a friend sees is a target for indirect fire. A firer who sees it shoots normally, against "
        "its cover. Otherwise, and always with a mortar, the deviation dice decide: only a Hit is on target.",
    )
    yield (
        "combat.deviation",
        "A stray shot follows the scatter die's arrow. A launched one goes the distance die in inches "
        f"(! is {combat.launched_misfire}), a thrown one {combat.thrown_percent}% of it (! is {combat.thrown_misfire}), "
        f"and neither more than {combat.deviation_cap_percent}% of the range.",
        f"The die shows {', '.join(map(str, combat.distance_die))} and !. The range is as measured, and caps last.",
    )


def _shooting(shooting: Shooting) -> Iterator[Clause]:
    yield (
        "shooting.round-robin",
        "Wounds go round the unit, one to a model, closest first, and round the living again until none is left.",
        "A save uses that model's turn. Wounds on a dead unit are lost. The order given breaks ties of distance.",
        "As in the base game, a model takes its best save, a 1 fails, "
        f"and Strength of {shooting.instant_death} times Toughness kills outright.",
    )
    yield "shooting.weapon-order", "The shooter orders the weapon groups, and each begins at the closest model."
    if shooting.fast_dice:
        yield (
            "shooting.fast-dice",
            "Identical models may roll their saves at once.",
            "They must also match in save and Wounds left. The closest of them take the failures.",
        )


def _area(area: Area) -> Iterator[Clause]:
    hits = "stay on the models covered" if area.hits == "stay" else "are pooled and go round the unit"
    yield (
        "area.hits",
        "Any overlap of a marker or template with a base is one hit.",
        f"Hits {hits} (setting area.hits). Friends are hit too. Touching the edge is a miss.",
        f'Markers are {area.small_marker:g}" and {area.large_marker:g}" across. '
        f'The template is {area.template_length:g}" long and allows no cover.',
    )
    yield (
        "area.blast-cover",
        "Cover from a blast is judged from the firer.",
        f"With positions, a wall in the way gives {area.wall_cover}+ (setting area.wall-cover).",
    )
    yield "area.barrage-cover", "Cover from a barrage is judged from the marker's centre."


def _assault(assault: Assault) -> Iterator[Clause]:
    rest = "the defender chooses freely" if assault.allocation == "free" else "wounds keep going round"
    yield (
        "assault.failed-charge",
        "A unit whose charge falls short may still move up to its roll, as chargers move.",
        f"The roll is {assault.charge_dice}D6, and an exact roll reaches. "
        "Through difficult terrain it has one die more, and the highest does not count.",
    )
    yield (
        "assault.allocation",
        "At each Initiative step, wounds go to defenders touching those who strike: one each, then as the defender says.",
        f"After the first lap {rest} (setting assault.allocation). With none left in contact, the closest is next.",
    )
    yield (
        "assault.characters",
        "A character picks its victims among those touching it, for as long as any remain.",
        "Warledger asks for each choice, checks it and records it.",
        "Each hit is placed, rolled to wound against that model and saved against, before the next.",
    )
