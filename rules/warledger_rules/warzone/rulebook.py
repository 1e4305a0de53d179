"""Warzone's rules for gear and for the table, in words."""

from collections.abc import Iterator

from warledger_rules.clauses import Rule, clause
from warledger_rules.ruleset import Combat, Gear
from warledger_rules.values import counted


def combat_clauses(combat: Combat) -> Iterator[Rule]:
    close, missile, name = combat.close_stat, combat.missile_stat, combat.def_name
    table = ", ".join(f"{row.value} from {close} {row.start}" for row in combat.defence)
    sizes = ", ".join(f'{template} {inches:g}"' for template, inches in combat.templates.items())
    yield clause(
        "combat.def",
        f"{name} replaces the parry roll, and a shield's bonus improves it. A model that may not parry has none.",
        f"Roll a d{combat.die} at or under your {close} plus the defender's {name}.",
        "An item's parry bonus counts while it is held. Of several shields, the best counts.",
        f"{name} is {table}. The original table is lost, and the default is a reconstruction (setting combat.def).",
    )
    yield clause("combat.sidearm", f"A sidearm's owner picks {missile} or {close} in close combat.")
    yield clause(
        "combat.heavy-pickup",
        f"A troop-mate spends {counted(combat.pickup_actions, 'action')} to take a dead model's heavy weapon, "
        f"and fires it at {combat.pickup_modifier:+} {missile}.",
        "It is kept only for that battle.",
    )
    yield clause(
        "combat.rocket",
        "Rocket launchers fire unbraced. Models under a flamer template laid behind the firer "
        f"take a Damage {combat.backblast_damage} hit.",
    )
    yield clause(
        "combat.slugs",
        f'Slugs do {combat.slug_damage:+} Damage to {combat.slug_range:g}", without a template. Aim lasts one shot.',
    )
    yield clause(
        "combat.shotgun-mode",
        f"A shotgun switches template or ammunition for {counted(combat.mode_actions, 'action')}.",
        f"Template lengths are for the club to check: {sizes} (setting combat.templates).",
    )
    yield clause(
        "combat.extra-cover",
        f"Behind hard cover, ducking is {counted(combat.duck_actions, 'action')} and standing up {combat.stand_actions}. "
        "While ducked, a model has no sight or Wait action across the cover, and is a target only from its own side.",
    )
    yield clause(
        "combat.indirect",
        "Anything that a friend sees is a target for indirect fire. A firer who sees it shoots normally, against "
        "its cover. Otherwise, and always with a mortar, the deviation dice decide: only a Hit is on target.",
    )
    yield clause(
        "combat.deviation",
        "A stray shot follows the scatter die's arrow. A launched one goes the distance die in inches "
        f"(! is {combat.launched_misfire}), a thrown one {combat.thrown_percent}% of it (! is {combat.thrown_misfire}), "
        f"and neither more than {combat.deviation_cap_percent}% of the range.",
        f"The die shows {', '.join(map(str, combat.distance_die))} and !. The range is as measured, and caps last.",
    )


def gear_clauses(gear: Gear) -> Iterator[Rule]:
    if gear.locked:
        yield clause(
            "gear.locked",
            "Personalities, and individuals with Exp, keep their equipment and add to it only with Exp.",
            "Others may refit until their first battle.",
        )
    if gear.locked or gear.pool is not None:
        size = "is not checked" if gear.pool is None else f"is {gear.pool} for each other individual; more is a warning"
        yield clause(
            "gear.pool",
            "Those models add nothing to the army's Special Equipment pool, and take nothing out of it.",
            f"The pool {size} (setting gear.pool).",
        )
    if gear.sidearm_or_sword:
        yield clause(
            "gear.sidearm-or-sword",
            "A model with no sidearm and no sword may take one or the other.",
            "Added weapons are paid for in the starting cost.",
        )
    if gear.sergeant_shotgun:
        yield clause("gear.sergeant-shotgun", "A sergeant may swap an assault rifle for a shotgun.")
    if gear.shotgun_options is not None:
        percent = gear.shotgun_options
        yield clause(
            "gear.shotgun-options", f"The three flamer templates add {percent}% to a shotgun's cost, as do slugs."
        )
