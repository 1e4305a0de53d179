"""How what happens in a live battle is asked for, where a single key or tap does not say it all."""

from collections.abc import Iterator
from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState, Menu, MenuItem
from warledger._forms.errors import FieldError
from warledger._forms.fields import model_of, unit_options
from warledger._forms.values import NOBODY, Values, joined, plain
from warledger._values.state import Battle, Fielded, State, Unit

NONE_OPEN = "no battle is open"
DRAW = "nobody: a draw"  # What the field of winners holds for one.
BY_SCORE = "nobody: the score says"


def _battle(form: FormState) -> Battle | None:
    """The one that is selected, or that the entry is in, or else the latest that is open."""
    battles, wanted = form.state.battles, form.selected.get("battle")
    if form.amends:
        wanted = next(
            filter(None, (getattr(event, "battle", None) for event in form.campaign.entry(form.amends).events))
        )
    found = [battle for battle in battles if battle.id == wanted] or [one for one in battles if one.status == "open"]
    with_the_unit = [one for one in found if any(line.unit.id == form.selected.get("unit") for line in one.units)]
    return (with_the_unit or found)[-1] if found else None


def _lines(form: FormState) -> tuple[Fielded, ...]:
    return battle.units if (battle := _battle(form)) else ()


def _who_can_tally(form: FormState) -> Choices:
    sides = battle.sides if (battle := _battle(form)) else ()
    armies = {army.id: army.name for side in sides for army in side.armies}
    return {**_fielded(form), **armies, **plain(*(guest for side in sides for guest in side.guests))}


def _its_tallies(form: FormState) -> Choices:
    guests = [guest for side in battle.sides for guest in side.guests] if (battle := _battle(form)) else []
    holder = None if form["holder"] in guests else form.holder("holder")
    names = [name for name, tally in form.game.tallies.items() if tally.of == "unit" or not isinstance(holder, Unit)]
    return plain(*(["score"] if holder is None and form.game.league.score else []), *names)


def _which_tally(form: FormState) -> Menu | None:
    if "holder" not in form.fixed or (holder := form.holder("holder")) is None:
        return None
    items = [MenuItem(f"+1 {name}", {"tally": name, "count": "1"}) for name in _its_tallies(form)]
    return Menu(f"Add to a tally of {holder.name}", items, other="Another amount…")


def _fielded(form: FormState) -> Choices:
    return unit_options(line.unit for line in _lines(form))


def _fielded_or(form: FormState, guest: str) -> Choices:
    return {**units, guest: "a guest"} if (units := _fielded(form)) else {}


def _fallen_weapons(form: FormState) -> Iterator[MenuItem]:
    for line in _lines(form):
        fallen = [model for model in line.unit.models if model.name in line.lost]
        weapons = dict.fromkeys(weapon for model in fallen for weapon in model.weapons)
        if (form.amends or not line.killed) and ("unit" not in form.fixed or line.unit.id == form["unit"]):
            yield from (MenuItem(one, {"unit": line.unit.id, "weapon": one}, line.unit.name) for one in weapons)


def _weapons_to_pick_up(form: FormState) -> Choices:
    return plain(*(item.label for item in _fallen_weapons(form) if item.values["unit"] == form["unit"]))


def _open_battles(form: FormState) -> Choices:
    return {battle.id: battle.name for battle in reversed(form.state.battles) if battle.status == "open"}


def _battle_to_close(form: FormState) -> Battle | None:
    return form.state.battle(form["battle"]) if form["battle"] else None


def _already_over(form: FormState) -> str:
    battle = _battle_to_close(form)
    return f"the battle has been ended already: {battle.result}. If that is wrong, dispute it" if battle else NONE_OPEN


def _results(form: FormState) -> Choices:
    sides = battle.sides if (battle := _battle_to_close(form)) else ()
    by_score = {BY_SCORE: "As the score says"} if form.game.league.score else {}
    return by_score | {joined(side.names): " & ".join(side.names) for side in sides} | {DRAW: "Nobody: a draw"}


def _who_won(form: FormState) -> Menu | None:
    items = [MenuItem(label, {"winners": names}) for names, label in _results(form).items()]
    items = items[:1] if form.game.league.score else items
    return Menu(f"Who won {battle.name}?", items) if (battle := _battle_to_close(form)) else None


def _winners(values: Values) -> list[str]:
    if values["draw"] and values["winners"]:
        raise FieldError("winners", "give either --winner ARMY or --draw")
    return [] if values["winners"] in (DRAW, BY_SCORE) else values.names("winners")


def _is_a_draw(values: Values) -> bool | None:
    """False says that nothing was given, which only a score can make up for."""
    return None if _winners(values) else bool(values["draw"] or values["winners"] == DRAW)


def _attacker_as_text(action: actions.Wound, _: State) -> dict[str, str]:
    return {"attacker": action.attacker or NOBODY}


FIELDED = Field("unit", "Unit", choices=_fielded, about=("unit",), if_no_choices=NONE_OPEN)
MODEL_HELP = "Which kind of model, if the unit has several alive."
COUNT = Field("count", "How many", "count", default="1", help="How many. Default: 1.")
NUMBER = Field("number", "Which one", "whole", hint="its number; otherwise the most wounded")
DESCRIPTIONS = (
    Description(
        actions.Wound,
        command="live wound",
        arguments=("attacker", "target"),
        title="Log wounds",
        suits=lambda form: "wounds" in form.game.report_has,
        help="Log wounds in a live battle.\n\nWrite - for an attacker with no roster.",
        topic="live",
        fields=(
            Field(
                "attacker",
                "Attacker",
                choices=lambda form: _fielded_or(form, NOBODY),
                about=("unit",),
                if_no_choices=NONE_OPEN,
                read=lambda values: None if values["attacker"] == NOBODY else values["attacker"],
                write=_attacker_as_text,
            ),
            Field("target", "Target", choices=lambda form: _fielded_or(form, ""), completes="unit"),
            replace(model_of("target"), help=MODEL_HELP),
            NUMBER,
            COUNT,
            Field("ignored", "Ignored", "flag", help="The target ignored it, so it earns nothing."),
        ),
    ),
    Description(
        actions.Tally,
        command="live tally",
        arguments=("holder", "tally", "count"),
        title="Log a tally",
        help="Add to one of the rules' tallies in a live battle.",
        topic="live",
        needs="tallies",
        menu=_which_tally,
        fields=(
            Field(
                "holder",
                "Who",
                choices=_who_can_tally,
                about=("unit", "army"),
                if_no_choices=NONE_OPEN,
                metavar="UNIT|ARMY",
            ),
            Field("tally", "Tally", choices=_its_tallies),
            COUNT,
        ),
    ),
    Description(
        actions.Lose,
        command="live lose",
        arguments=("unit",),
        title="Lose models",
        suits=lambda form: "losses" in form.game.report_has,
        help="Take a model off the table, with no wound credited.",
        topic="live",
        fields=(FIELDED, replace(model_of("unit"), help=MODEL_HELP), NUMBER, COUNT),
    ),
    Description(
        actions.PickUp,
        command="live pickup",
        arguments=("unit", "weapon"),
        title="Pick up a weapon",
        help="Log that a troop picks up a fallen heavy weapon.",
        topic="live",
        suits=lambda form: bool(_weapons_to_pick_up(form)),
        menu=lambda form: Menu("Pick up a fallen model's weapon", list(_fallen_weapons(form))),
        fields=(FIELDED, Field("weapon", "Weapon", choices=_weapons_to_pick_up)),
    ),
    Description(
        actions.CloseBattle,
        command="live close",
        arguments=("battle",),
        title="Close a live battle",
        help="End a live battle, record its losses and award what it earned.",
        topic="live",
        is_previewed=True,
        menu=_who_won,
        fields=(
            Field("battle", "Battle", choices=_open_battles, about=("battle",), if_no_choices=_already_over),
            Field(
                "winners",
                "Winner",
                "names",
                choices=_results,
                completes="army",
                keeps_old_value=False,
                read=_winners,
                write=lambda action, _: {
                    "winners": joined(action.winners) or (BY_SCORE if action.draw is False else DRAW)
                },
                help="An army that won, or each of the allies that did.",
                flags=("--winner",),
                metavar="ARMY",
            ),
            Field(
                "draw",
                "A draw",
                "flag",
                when=False,
                read=_is_a_draw,
                write=lambda *_: {},
                help="Nobody won.",
                flags=("--draw",),
            ),
        ),
    ),
)
