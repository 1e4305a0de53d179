"""How refits, handovers, retirements and returns are asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import (
    ARMY,
    DATE,
    NO_UNIT,
    PRICED,
    UNIT,
    WEAPONS,
    army_options,
    item_names,
    kinds_for,
    model_of,
    optional,
    player_names,
    unit_options,
)
from warledger._forms.values import YES, Control, Values, part_key, plain
from warledger._values.names import name_order
from warledger._values.state import Army, Player, Unit
from warledger_rules.values import find_name


def _units_and_stashes(form: FormState) -> Choices:
    stashes = {army.id: f"{army.name} (its stash)" for army in form.state.armies if army.counters or army.stash}
    return unit_options(form.state.roster()) | stashes


def _can_refit(form: FormState) -> bool:
    holder = form.holder("unit")
    return not isinstance(holder, Unit) or not form.game.gear.locked(holder.kind, veteran=holder.veteran)


def _removals(form: FormState) -> Iterator[Control]:
    """A flag for each thing that it holds. One whose points the ledger cannot tell is typed, with them."""
    holder, options = form.holder("unit"), {"": "keeps it", YES: "gives it up"}
    if isinstance(holder, Unit):
        held = [name for model in holder.models for name in (*model.weapons, *model.equipment)]
    else:
        held = [item.name for item in holder.stash] if holder else []
    for name in dict.fromkeys(held):
        yield Control(part_key("remove", name), name, options=options, type="flag", group="Take away")
    yield Control("remove", "Gives up", "by name, or as Name=points", suggestions=held, type="names")


def _given_up(values: Values) -> list[str]:
    """One that is ticked, and then typed with its points because they were asked for, is given up once."""
    typed = values.names("remove")
    priced = [name.rpartition("=")[0].strip() for name in typed]
    return [*(name for name in values.each("remove") if not find_name(name, priced)), *typed]


def _members(form: FormState, kind: str, *, retired: bool) -> Choices:
    """The armies or the players that have retired, or that have not."""
    members: Sequence[Army | Player] = form.state.armies if kind == "army" else form.state.players
    in_order = sorted(members, key=lambda member: name_order(member.name))
    return {member.id: member.name for member in in_order if form.amends or member.retired == retired}


def _may_retire(form: FormState) -> Choices:
    return unit_options(form.state.roster()) if form["kind"] == "unit" else _members(form, form["kind"], retired=False)


def _kinds_retired(form: FormState) -> Choices:
    return plain(*(kind for kind in kinds_for(form, ("army", "player")) if _members(form, kind, retired=True)))


DESCRIPTIONS = (
    Description(
        actions.Recruit,
        command="recruit",
        arguments=("unit", "name"),
        title="Copy a unit",
        help="Enlist another unit like this one.\n\nIt has the same printed stats and gear, and none of the career.",
        verb="Enlist",
        fields=(
            UNIT,
            Field("name", "The new one's name"),
            Field(
                "army",
                "Army",
                choices=lambda form: optional(army_options(form.state), "the same"),
                help="Default: the same.",
            ),
        ),
    ),
    Description(
        actions.Equip,
        command="equip",
        arguments=("unit",),
        title="Re-equip",
        help="Change a unit's equipment, or an army's stash.",
        suits=_can_refit,
        fields=(
            replace(UNIT, choices=_units_and_stashes, about=("unit", "army")),
            model_of("unit"),
            WEAPONS,
            Field(
                "equipment",
                "Takes equipment",
                "names",
                hint=PRICED,
                suggestions=lambda form: item_names(form.state, "equipment"),
                help="Special Equipment to take.",
                metavar="NAME[=POINTS]",
            ),
            Field(
                "remove",
                "Gives up",
                "names",
                controls=_removals,
                read=_given_up,
                help="Something to give up.",
                metavar="NAME[=POINTS]",
            ),
            Field(
                "shield",
                "Shield",
                "whole",
                hint="its parry bonus, or 0 for none",
                when=lambda form: form.game.derived_stat is not None or bool(form.typed.get("shield")),
            ),
            DATE,
        ),
    ),
    Description(
        actions.HandOver,
        command="handover",
        arguments=("army", "player"),
        title="Hand an army over",
        help="Give an army to another player.",
        fields=(ARMY, Field("player", "New player", suggestions=player_names), DATE),
    ),
    Description(
        actions.Retire,
        command="retire",
        arguments=("unit",),
        title="Retire a unit",
        help="End a unit's career, or retire an army or a player.\n\n"
        "An army leaves the pairings and keeps its past, as do a player's armies. It also lets a troop's last model go.",
        heading=lambda form: "" if form["kind"] == "unit" else "Retire an army or a player",
        verb="Retire",
        fields=(
            Field(
                "unit",
                "Who",
                choices=_may_retire,
                about=("unit", "army"),
                if_no_choices=lambda form: (
                    NO_UNIT if form["kind"] == "unit" else "there is no army or player to retire"
                ),
                keeps_old_value=False,
            ),
            Field(
                "kind",
                "It is",
                "switch",
                words=("unit", "army", "player"),
                choices=lambda form: kinds_for(form, ("unit", "army", "player")),
                help="The name is that of the {}.",
            ),
            DATE,
        ),
    ),
    Description(
        actions.Reinstate,
        command="reinstate",
        arguments=("name",),
        title="Bring back an army or player",
        help="Bring back a retired army or player.",
        topic="league",
        fields=(
            Field(
                "name",
                "Who",
                choices=lambda form: _members(form, form["kind"], retired=True),
                about=("army",),
                if_no_choices="no army or player has retired",
                keeps_old_value=False,
                metavar="ARMY|PLAYER",
            ),
            Field(
                "kind",
                "It is",
                "switch",
                words=("army", "player"),
                choices=_kinds_retired,
                help="The name is that of the {}.",
            ),
            DATE,
        ),
    ),
)
