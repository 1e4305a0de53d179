"""The table's small questions, each answered with its working as it is typed."""

from collections.abc import Callable
from typing import Any

from warledger import Model, Unit, table
from warledger.forms import NO_YES, Control, Values, plain
from warledger_tui.app.dialogs.form import Controls, Form
from warledger_tui.app.host import Host


def _calculate(app: Host, heading: str, fields: Controls, answer: Callable[[Values], Any]) -> None:
    app.push_screen(Form(heading, fields, output=lambda v: "\n".join(answer(v).working)))


def _fighters(app: Host) -> dict[str, tuple[Unit, Model]]:
    units = [unit for unit in app.campaign.state().roster() if not unit.gone] if app.is_open else []
    return {f"{unit.id} {model.id}": (unit, model) for unit in units for model in unit.models}


def _fighter_fields(app: Host, v: Values, key: str, stat: str) -> list[Control]:
    """A model of the campaign, or a number."""
    options = {k: f"{u.name}, {m.name}" if len(u.models) > 1 else u.name for k, (u, m) in _fighters(app).items()}
    who = [Control(key, key.capitalize(), options={"": "a number", **options})] if options else []
    return who if v[key] else [*who, Control(f"{key}'s stat", f"{key.capitalize()}'s {stat}")]


def _fighter(app: Host, v: Values, key: str) -> int | Model:
    if found := _fighters(app).get(v[key]):
        return found[1]
    v.needed(f"{key}'s stat", f"fill in the {key}'s stat")
    return v.whole(f"{key}'s stat") or 0


def close_combat(app: Host) -> None:
    def fields(v: Values) -> list[Control]:
        return [
            *_fighter_fields(app, v, "attacker", "stat"),
            *_fighter_fields(app, v, "defender", "CC"),
            Control("shield", "Shield", "its parry bonus; otherwise the model's own"),
            Control("weak", "May parry", options={"": "yes", "no": "no"}),
            Control("sidearm", "Rolls on", options={"": "CC", "yes": "MW, with a sidearm"}),
        ]

    def answer(v: Values) -> table.ToHit:
        sides = _fighter(app, v, "attacker"), _fighter(app, v, "defender")
        return table.to_hit(
            *sides,
            shield=v.whole("shield"),
            parry=not v["weak"],
            sidearm=bool(v["sidearm"]),
            rules=app.rules,
            catalogue=app.campaign.state().catalogue if app.is_open else (),
        )

    _calculate(app, "Close combat", fields, answer)


def heavy_weapon(app: Host) -> None:
    _calculate(
        app,
        "A picked-up heavy weapon",
        lambda v: _fighter_fields(app, v, "firer", "MW"),
        lambda v: table.heavy_weapon(_fighter(app, v, "firer"), rules=app.rules),
    )


def backblast(app: Host) -> None:
    fields = [
        Control("models", "Models behind", value="1"),
        Control("bearing", "Shot's bearing", "optional, in degrees"),
    ]
    _calculate(
        app,
        "Backblast",
        fields,
        lambda v: table.backblast(v.whole("models") or 0, bearing=v.whole("bearing"), rules=app.rules),
    )


def shotgun(app: Host) -> None:
    modes = plain(*table.shotgun_modes(rules=app.rules))
    fields = [
        Control("mode", "Fires", options=modes),
        Control("current", "Is set to", options={"": "the same", **modes}),
        Control("damage", "Its Damage", "optional"),
    ]

    def answer(v: Values) -> table.ShotgunMode:
        return table.shotgun(
            v["mode"], current=v["current"] or v["mode"], damage=v.whole("damage") or 0, rules=app.rules
        )

    _calculate(app, "Shotgun", fields, answer)


def cover(app: Host) -> None:
    fields = [
        Control("stands", "The model is", options={"": "ducked", "yes": "standing"}),
        Control("same", "The other is on", options={"": "the far side", "yes": "the same side"}),
    ]
    _calculate(
        app,
        "Extra cover",
        fields,
        lambda v: table.cover(ducked=not v["stands"], same_side=bool(v["same"]), rules=app.rules),
    )


def indirect(app: Host) -> None:
    fields = [
        Control("seen", "Target seen by", options=plain("a friend", "the firer", "nobody")),
        Control("mortar", "A mortar", options=NO_YES),
        Control("die", "Scatter die", options={"": "not rolled", "hit": "Hit", "arrow": "arrow"}),
    ]

    def answer(v: Values) -> table.Indirect:
        firer, friend, hit = v["seen"] == "the firer", v["seen"] == "a friend", v["die"] == "hit" if v["die"] else None
        return table.indirect(firer_sees=firer, friend_sees=friend, mortar=bool(v["mortar"]), hit=hit)

    _calculate(app, "Indirect fire", fields, answer)


def deviation(app: Host) -> None:
    fields = [
        Control("range", "Range", "the measured distance, in inches"),
        Control("roll", "Distance die", "its number, or !"),
        Control("how", "It was", options=plain("thrown", "launched")),
        Control("direction", "Arrow points", "optional"),
    ]

    def answer(v: Values) -> table.Deviation:
        distance, roll = v.inches("range"), v.needed("roll", "fill in the distance die")
        return table.deviate(roll, distance, thrown=v["how"] == "thrown", direction=v["direction"], rules=app.rules)

    _calculate(app, "Deviation", fields, answer)


def charge(app: Host) -> None:
    fields = [
        Control("distance", "Distance", "in inches"),
        Control("rolls", "Rolls", "such as 4 1; three in difficult terrain"),
        Control("difficult", "Difficult terrain", options=NO_YES),
    ]

    def answer(v: Values) -> table.Charge:
        return table.charge(
            v.inches("distance"),
            rolls=table.dice(v.needed("rolls", "fill in the rolls")),
            difficult=bool(v["difficult"]),
            rules=app.rules,
        )

    _calculate(app, "40k: charge", fields, answer)
