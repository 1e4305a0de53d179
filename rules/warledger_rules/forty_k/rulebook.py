"""The table rules of Warhammer 40,000 in words."""

from collections.abc import Iterator

from warledger_rules.clauses import Rule, clause
from warledger_rules.ruleset import Area, Assault, Shooting


def shooting_clauses(shooting: Shooting) -> Iterator[Rule]:
    yield clause(
        "shooting.round-robin",
        "Wounds go round the unit, one to a model, closest first, and round the living again until none is left.",
        "A save uses that model's turn. Wounds on a dead unit are lost. The order given breaks ties of distance.",
        "As in the base game, a model takes its best save, a 1 fails, "
        f"and Strength of {shooting.instant_death} times Toughness kills outright.",
    )
    yield clause("shooting.weapon-order", "The shooter orders the weapon groups, and each begins at the closest model.")
    if shooting.fast_dice:
        yield clause(
            "shooting.fast-dice",
            "Identical models may roll their saves at once.",
            "They must also match in save and Wounds left. The closest of them take the failures.",
        )


def area_clauses(area: Area) -> Iterator[Rule]:
    hits = "stay on the models covered" if area.hits == "stay" else "are pooled and go round the unit"
    yield clause(
        "area.hits",
        "Any overlap of a marker or template with a base is one hit.",
        f"Hits {hits} (setting area.hits). Friends are hit too. Touching the edge is a miss.",
        f'Markers are {area.small_marker:g}" and {area.large_marker:g}" across. '
        f'The template is {area.template_length:g}" long and allows no cover.',
    )
    yield clause(
        "area.blast-cover",
        "Cover from a blast is judged from the firer.",
        f"With positions, a wall in the way gives {area.wall_cover}+ (setting area.wall-cover).",
    )
    yield clause("area.barrage-cover", "Cover from a barrage is judged from the marker's centre.")


def assault_clauses(assault: Assault) -> Iterator[Rule]:
    rest = "the defender chooses freely" if assault.allocation == "free" else "wounds keep going round"
    yield clause(
        "assault.failed-charge",
        "A unit whose charge falls short may still move up to its roll, as chargers move.",
        f"The roll is {assault.charge_dice}D6, and an exact roll reaches. "
        "Through difficult terrain it has one die more, and the highest does not count.",
    )
    yield clause(
        "assault.allocation",
        "At each Initiative step, wounds go to defenders touching those who strike: one each, then as the defender says.",
        f"After the first lap {rest} (setting assault.allocation). With none left in contact, the closest is next.",
    )
    yield clause(
        "assault.characters",
        "A character picks its victims among those touching it, for as long as any remain.",
        "Warledger asks for each choice, checks it and records it.",
        "Each hit is placed, rolled to wound against that model and saved against, before the next.",
    )
