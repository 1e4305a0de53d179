"""The form for one unit: its controls, and the way between them and a unit as an army file gives it."""

from collections.abc import Iterator
from typing import Any

from warledger._forms.errors import FieldError
from warledger._forms.fields import item_names
from warledger._forms.values import BLANK_STAT, NO_YES, Control, Values, joined, plain
from warledger._values.state import State
from warledger._views.game import features_in_use
from warledger._views.words import figure_text
from warledger_rules import ranks
from warledger_rules.compiler import game_of
from warledger_rules.values import ABILITY

Data = dict[str, Any]
MODEL_KEYS = (
    "cost",
    "profile",
    "stats",
    "other_stats",
    "weapons",
    "equipment",
    "ordinary_equipment",
    "shield",
    "advances",
)
MOST_KINDS = 200
GEAR_HINT = "with commas; Sword=10 says what one cost"
STATS_ARE = {"": "which?", "current": "are current", "printed": "are as printed"}


def _kinds(values: Values) -> range:
    """The numbers of the kinds of model that the form is showing."""
    count = 1
    while values["kind"] == "troop" and values[f"more{count - 1}"] and count < MOST_KINDS:
        count += 1
    return range(count)


def unit_kinds(state: State, current: str = "") -> list[str]:
    """Those that the game has, with the likeliest first. A game whose units are single models has its own word for one."""
    game, words = game_of(state.rules), state.rules.words
    kinds = ["individual", "troop"] if words.individual and not words.troop else ["troop", "individual"]
    is_special = game.gear.locked("personality", veteran=False)
    return [*kinds, "personality"] if is_special or current == "personality" else kinds


def unit_controls(state: State, values: Values) -> Iterator[Control]:
    """The controls for one unit, given what has been typed so far."""
    troop, stats = values["kind"] == "troop", list(state.rules.stats)
    yield Control("name", "Unit", "its name")
    yield Control("kind", "Kind", options=plain(*unit_kinds(state, values["kind"])))
    profiles, used = item_names(state, "profile"), features_in_use(state.rules)
    for n in _kinds(values):
        if profiles:
            yield Control(f"profile{n}", "Catalogue profile", options={"": "none", **plain(*profiles)})
        if troop:
            yield Control(f"model{n}", "Model", "such as Sergeant" if n else "such as Trooper")
            yield Control(f"count{n}", "How many", value="1" if n else "4")
        hint = "points, with its weapons; or the profile's" if profiles else "points, with its weapons"
        yield Control(f"cost{n}", "Cost each" if troop else "Cost", hint)
        # A sergeant differs from its troopers in a stat or two, so it starts from theirs.
        yield Control(f"stats{n}", "Stats", "with - for none", values[f"stats{n - 1}"], suggestions=stats, type="stats")
        yield Control(f"weapons{n}", "Weapons", GEAR_HINT, suggestions=item_names(state, "weapon"))
        yield Control(f"equipment{n}", "Equipment", GEAR_HINT, suggestions=item_names(state, "equipment"))
        if game_of(state.rules).derived_stat:
            yield Control(f"shield{n}", "Shield", "optional: its parry bonus")
        if troop:
            yield Control(f"more{n}", "Another model", options={"": "no", "yes": "yes, such as a sergeant"})
    if "traits" in used or values["traits"]:
        known = [name for name, trait in game_of(state.rules).traits.items() if trait.of == "unit"]
        yield Control("traits", "Traits", "optional, with commas", suggestions=known)
    if _starts_with_exp(state):
        yield Control("exp", "Starting Exp", "optional", type="count")
    yield Control("veteran", "Has a past", options=NO_YES)
    if values["veteran"]:
        yield from _past_controls(state, values, used)


def _starts_with_exp(state: State) -> bool:
    """Where Exp earns advances, a new recruit's own is a starting point, and no past."""
    return any(game_of(state.rules).advances.values())


def _past_controls(state: State, values: Values, used: frozenset[str]) -> Iterator[Control]:
    """Those that the rules have a use for, and any that the unit has filled in."""
    abilities = game_of(state.rules).groups[ABILITY]
    troop, first_stat = values["kind"] == "troop", next(iter(state.rules.stats))
    fields = [
        (
            "exp" in used and not _starts_with_exp(state),
            Control("exp", "Exp", "unspent" if "spending" in used and not troop else "its total"),
        ),
        (troop and "ranks" in used, Control("choices", "Rank choices", "such as: A, Stealth")),
        (not troop and "deaths" in used, Control("deaths", "Deaths")),
        (not troop, Control("advances", "Advances", f"such as: {first_stat} +2")),
        (
            abilities.is_in_use,
            Control("abilities", abilities.plural if abilities.is_in_use else "Abilities", "with commas"),
        ),
    ]
    is_of_the_other_kind = ("deaths", "advances") if troop else ("choices",)
    not_kept = (*is_of_the_other_kind, *(["exp"] if _starts_with_exp(state) else []))
    yield from (field for is_used, field in fields if is_used or (values[field.key] and field.key not in not_kept))
    if _past_moves_stats(state, values):
        yield Control("stats_are", "The stats typed", options=STATS_ARE)


def _past_moves_stats(state: State, values: Values) -> bool:
    """Whether it matters if the stats that were typed are current or as printed."""
    gains = (
        values["exp"] and ranks.given_on_enlisting(game_of(state.rules), "troop", 0)
        if values["kind"] == "troop"
        else values["advances"]
    )
    return bool(values["veteran"] and gains and any(values[f"stats{n}"] for n in _kinds(values)))


def _stats(state: State, values: Values, key: str) -> dict[str, str]:
    typed, names = values[key].replace(",", " ").split(), list(state.rules.stats)
    if typed and len(typed) != len(names):
        raise FieldError(
            key, f"the stats are {len(names)} values, in the order {' '.join(names)}. There are {len(typed)} so far"
        )
    if BLANK_STAT in typed:
        raise FieldError(key, f"fill in {names[typed.index(BLANK_STAT)]}, with - if it has none")
    return dict(zip(names, typed, strict=False))


def unit_data(state: State, values: Values, old: Data) -> Data:
    """The unit as an army file would give it. Whatever the form has no field for is kept from `old`.

    Raises FieldError for a field that is wrong.
    """
    name, models = values.needed("name", "fill in the unit's name"), []
    earlier = models_of(old)
    for n in _kinds(values):
        model = dict(earlier[n]) if n < len(earlier) else {}
        model |= {key: values[f"{key}{n}"] for key in ("cost", "count", "shield", "profile") if f"{key}{n}" in values}
        model |= {key: values.names(f"{key}{n}") for key in ("weapons", "equipment")}
        if values["kind"] == "troop":
            model["name"] = (
                values[f"model{n}"]
                or values[f"profile{n}"]
                or values.needed(f"model{n}", "fill in what the model is called")
            )
        else:
            own = model.get("name") not in (None, old.get("name"))
            model |= {"name": model["name"] if own else name, "count": 1, "advances": values.names("advances") or None}
        if not values[f"profile{n}"]:
            values.needed(f"cost{n}", f"fill in the cost of {model['name']}")
        model["stats"] = _stats(state, values, f"stats{n}")
        models.append(_filled(model))
    unit = {key: value for key, value in old.items() if key not in MODEL_KEYS}
    unit |= {"name": name, "kind": values["kind"], "model": models, "exp": values["exp"], "deaths": values["deaths"]}
    if _past_moves_stats(state, values):
        if not values["stats_are"]:
            raise FieldError(
                "stats_are", "say whether the stats typed are current, with its gains in them, or as first printed"
            )
        unit["stats_are"] = values["stats_are"]
    return _filled(
        unit
        | {"choices": values.names("choices"), "abilities": values.names("abilities"), "traits": values.names("traits")}
    )


def _filled(data: Data) -> Data:
    return {key: value for key, value in data.items() if value not in ("", None, [])}


def models_of(unit: Data) -> list[Data]:
    """The kinds of model of a unit, as an army file gives it."""
    own = {key: unit[key] for key in ("name", *MODEL_KEYS) if key in unit}
    return list(unit.get("model") or [own])


def unit_values(state: State, unit: Data) -> dict[str, str]:
    """The text for `unit_controls`, from a unit as an army file gives it."""
    models, troop = models_of(unit), unit["kind"] == "troop"
    values = {key: str(unit.get(key, "")) for key in ("name", "kind", "exp", "deaths")}
    values |= {key: joined(unit.get(key, ())) for key in ("choices", "abilities", "traits")}
    advances = {} if troop else models[0].get("advances", {})
    values["advances"] = joined([f"{stat} +{times}" for stat, times in advances.items()])
    has_a_past = any(values[key] for key in ("exp", "deaths", "advances", "choices", "abilities"))
    values["veteran"] = "yes" if has_a_past else ""
    values["stats_are"] = "printed"
    for n, model in enumerate(models):
        values |= {f"{key}{n}": str(model.get(key, "")) for key in ("cost", "shield", "profile")}
        values |= {f"{key}{n}": joined(model.get(key, ())) for key in ("weapons", "equipment")}
        stats = " ".join(figure_text(model["stats"].get(stat)).replace(" ", "") for stat in state.rules.stats)
        values |= {f"model{n}": model["name"], f"count{n}": str(model.get("count", 1)), f"stats{n}": stats}
        values[f"more{n}"] = "yes" if n + 1 < len(models) else ""
    return values
