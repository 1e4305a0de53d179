"""What a unit brings with it from a campaign that was kept elsewhere."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, get_args

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.context import Context
from warledger._values.errors import InputError
from warledger._values.names import unknown
from warledger._values.sheets import CAREER_FIELDS, Advances, ModelSheet, UnitSheet
from warledger_rules import offers, ranks, stats
from warledger_rules.values import ABILITY, ONE_MODEL_LEFT, ChoiceKind, UnitKind, find_name, listed, name_key

NUMBER_FIRST = re.compile(r"\+?(?P<times>\d{1,3})\s+(?P<stat>.+)")  # As in "+2 CC".
NUMBER_LAST = re.compile(r"(?P<stat>.+?)\s*[+=x× ]\s*\+?(?P<times>\d{1,3})")  # As in "CC +2" or "CC x2".
CHOICE_KINDS: dict[str, ChoiceKind] = {kind: kind for kind in get_args(ChoiceKind)}


class AdvancedModel(NamedTuple):
    """A model with its advances, and the abilities among them, which belong to its unit."""

    profile: ev.Profile
    abilities: list[str]


def with_advances(context: Context, profile: ev.Profile, given: Advances, unit: str, where: str) -> AdvancedModel:
    """Advances are a table of stats, or a list such as ["MW", "CC +2", "Lucky Fate"]."""
    raised: Counter[str] = Counter()
    equipment, abilities = list(profile.equipment), list[str]()
    for text, times in [(text, 1) for text in given] if isinstance(given, tuple) else given.items():
        item = None if context.game.stat(text) else context.catalogue.item(text)
        if item and item.kind == ABILITY:
            abilities.append(item.name)
        elif item and item.kind != "weapon":
            equipment.append(item.name)
        else:
            match = NUMBER_FIRST.fullmatch(text) or NUMBER_LAST.fullmatch(text)
            stat = context.stat(match["stat"] if match else text)
            if stats.number(profile.stats.get(stat)) is None:
                raise InputError(f"{profile.name} has no {stat} to advance")
            raised[stat] += int(match["times"]) if match else times
    advances = {stat: times for stat, times in raised.items() if times}
    for stat, times in advances.items():
        if isinstance(value := profile.stats[stat], int):
            context.breach(offers.past_cap(context.game, stat, value + times), profile.name, where, unit)
    return AdvancedModel(replace(profile, advances=advances, equipment=tuple(equipment)), abilities)


def lists_advances(sheet: UnitSheet, models: Sequence[ModelSheet]) -> bool:
    return sheet.advances is not None or any(model.advances is not None for model in models)


def opening(
    context: Context, sheet: UnitSheet, kind: UnitKind, typed: Sequence[ModelSheet], models: Sequence[ev.Profile]
) -> ev.Opening | None:
    """None for a unit that has no past."""
    has_advances, ladder = lists_advances(sheet, typed), context.game.ladders["troop"]
    if kind == "troop":
        _check_troop(context, sheet, has_advances=has_advances)
    elif sheet.status in (ONE_MODEL_LEFT, "wiped out", "promoted"):
        raise InputError(f"only a troop can be {sheet.status}")
    elif sheet.rank:
        raise unknown("rank for this unit", sheet.rank, ())
    balance = ev.Opening(
        exp=sheet.exp or 0,
        deaths=sheet.deaths,
        surcharge=sheet.surcharge,
        adjustment=sheet.adjustment,
        settled=has_advances and kind == "troop",
        rank=find_name(sheet.rank, ladder) or "",
        open_choices=tuple(_open_choice(context, text) for text in sheet.open_choices),
        status=sheet.status,
        model=_survivor(sheet, models) if sheet.status == ONE_MODEL_LEFT else None,
        **{field: getattr(sheet, field) for field in CAREER_FIELDS},
    )
    has_a_past = has_advances or sheet.exp is not None or balance != ev.Opening()
    return balance if has_a_past else None


def _check_troop(context: Context, sheet: UnitSheet, *, has_advances: bool) -> None:
    ladder = context.game.ladders["troop"]
    if sheet.status == "dead":
        raise InputError("a troop that is gone is wiped out, not dead")
    if sheet.deaths:
        raise InputError("a troop has no deaths: it returns at full strength")
    if sheet.rank and not find_name(sheet.rank, ladder):
        raise unknown("rank for this unit", sheet.rank, ladder, list_up_to=12)
    if has_advances and sheet.choices:
        raise InputError("a troop that lists its advances has made its choices. Give them as powers and abilities")
    if not has_advances:
        reached = [rank.name for rank in ranks.given_on_enlisting(context.game, "troop", sheet.exp or 0)]
        has_another_rank = sheet.rank and [find_name(sheet.rank, ladder)] != reached[-1:]
        if sheet.open_choices or has_another_rank:
            raise InputError("a troop's rank and choices follow from its exp, unless it lists its advances")


def _open_choice(context: Context, text: str) -> tuple[str, ChoiceKind]:
    typed_rank, _space, typed_kind = text.rpartition(" ")
    rank, kind = find_name(typed_rank, context.game.ladders["troop"]), CHOICE_KINDS.get(typed_kind.lower())
    if not rank or not kind:
        raise InputError(
            f'an open choice is a rank and then {listed(CHOICE_KINDS)}, such as "Veterans stat", not "{text}"'
        )
    return rank, kind


def _survivor(sheet: UnitSheet, models: Sequence[ev.Profile]) -> str:
    for profile in models:
        if len(models) == 1 or name_key(profile.name) == name_key(sheet.survivor):
            return profile.model
    raise InputError("survivor must name the kind of model that is left")
