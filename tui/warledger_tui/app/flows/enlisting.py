"""Adding an army or a unit, by form or from a file, and correcting one."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace
from rich.console import RenderableType

from warledger import ArmySheet, InputError, Receipt, State, UnitSheet, events
from warledger_tui import words
from warledger_tui.app.dialogs.form import Values, joined
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows.advancing import Given
from warledger_tui.app.flows.fields import army_field, file_field, item_names
from warledger_tui.app.flows.recording import Action, ask_and_record, effects
from warledger_tui.app.widgets.fields import NO_YES, Field, plain

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger

Data = dict[str, Any]
MODEL_KEYS = ("cost", "profile", "stats", "other_stats", "weapons", "equipment", "shield", "advances")
MOST_KINDS = 200
STATS_ARE = {"": "which?", "current": "are current", "printed": "are as printed"}


def _army_fields(state: State) -> list[Field]:
    factions = [
        *state.rules.club.handicap,
        *(army.faction for army in state.armies),
        *(i.faction for i in state.catalogue),
    ]
    return [
        Field("name", "Army", "its name"),
        Field("player", "Player", "optional", suggestions=[player.name for player in state.players]),
        Field("faction", "Faction", "optional; a handicap goes by it", suggestions=list(dict.fromkeys(factions))),
    ]


def _select(app: "Warledger", receipt: Receipt) -> None:
    """Moves the roster's cursor to what was added, so that the next form opens on its army."""
    if app.home.visited[-1] == "roster" and receipt.changes:
        app.home.page.aim(receipt.changes[-1].id)


def add_army(app: "Warledger") -> None:
    def make(v: Values) -> Action:
        return partial(app.campaign.enlist, ArmySheet(v.needed("name", "the army's name"), v["player"], v["faction"]))

    def onward(receipt: Receipt) -> None:
        _select(app, receipt)
        add_unit(app, {"army": app.campaign.state().armies[-1].id})

    ask_and_record(app, "Add an army", _army_fields(app.campaign.state()), make, then=onward)


def _kinds(v: Values) -> range:
    """The numbers of the kinds of model that the form is showing."""
    return range(
        next(n for n in range(1, MOST_KINDS + 1) if v["kind"] != "troop" or not v[f"more{n - 1}"] or n == MOST_KINDS)
    )


def _unit_fields(state: State, v: Values) -> Iterator[Field]:
    troop, stats = v["kind"] == "troop", " ".join(state.rules.stats)
    yield Field("name", "Unit", "its name")
    yield Field("kind", "Kind", options=plain("troop", "individual", "personality"))
    profiles = item_names(state, "profile")
    for n in _kinds(v):
        if profiles:
            yield Field(f"profile{n}", "Catalogue profile", options={"": "none", **plain(*profiles)})
        if troop:
            yield Field(f"model{n}", "Model", "such as Sergeant" if n else "such as Trooper")
            yield Field(f"count{n}", "How many", value="1" if n else "4")
        yield Field(
            f"cost{n}",
            "Cost each" if troop else "Cost",
            "points, with its weapons" + "; or the profile's" * bool(profiles),
        )
        yield Field(f"stats{n}", "Stats", f"{stats}, with - for none")
        yield Field(f"weapons{n}", "Weapons", "optional, with commas", suggestions=item_names(state, "weapon"))
        yield Field(f"equipment{n}", "Equipment", "optional, with commas", suggestions=item_names(state, "equipment"))
        if state.rules.combat:
            yield Field(f"shield{n}", "Shield", "optional: its parry bonus")
        if troop:
            yield Field(f"more{n}", "Another model", options={"": "no", "yes": "yes, such as a sergeant"})
    yield Field("veteran", "Has a past", options=NO_YES)
    if v["veteran"]:
        yield Field("exp", "Exp", "its total" if troop else "unspent")
        if troop:
            yield Field("choices", "Rank choices", "such as: A, Stealth")
        else:
            yield Field("deaths", "Deaths")
            yield Field("advances", "Advances", "such as: MW, CC +2")
        yield Field("abilities", "HSAs", "with commas")
        if _past_moves_stats(state, v):
            yield Field("stats_are", "The stats typed", options=STATS_ARE)


def _past_moves_stats(state: State, v: Values) -> bool:
    """Whether it matters if the stats that were typed are current or as printed."""
    gains = v["exp"] and state.rules.troop.rank if v["kind"] == "troop" else v["advances"]
    return bool(v["veteran"] and gains and any(v[f"stats{n}"] for n in _kinds(v)))


def _stats(state: State, typed: str) -> dict[str, str]:
    values, names = typed.replace(",", " ").split(), list(state.rules.stats)
    if values and len(values) != len(names):
        raise InputError(
            f"the stats are {len(names)} values, in the order {' '.join(names)}. There are {len(values)} so far"
        )
    return dict(zip(names, values, strict=False))


def _unit_data(state: State, v: Values, old: Data) -> Data:
    """The unit as an army file would give it. Whatever the form has no field for is kept from `old`."""
    name, models = v.needed("name", "the unit's name"), []
    earlier = _models_of(old)
    for n in _kinds(v):
        model = dict(earlier[n]) if n < len(earlier) else {}
        model |= {key: v[f"{key}{n}"] for key in ("cost", "count", "shield", "profile") if f"{key}{n}" in v}
        model |= {key: v.names(f"{key}{n}") for key in ("weapons", "equipment")}
        if v["kind"] == "troop":
            model["name"] = v[f"model{n}"] or v[f"profile{n}"] or v.needed(f"model{n}", "what the model is called")
        else:
            own = model.get("name") not in (None, old.get("name"))
            model |= {"name": model["name"] if own else name, "count": 1, "advances": v.names("advances") or None}
        if not v[f"profile{n}"]:
            v.needed(f"cost{n}", f"the cost of {model['name']}")
        model["stats"] = _stats(state, v[f"stats{n}"])
        models.append(_filled(model))
    unit = {key: value for key, value in old.items() if key not in MODEL_KEYS}
    unit |= {"name": name, "kind": v["kind"], "model": models, "exp": v["exp"], "deaths": v["deaths"]}
    if _past_moves_stats(state, v):
        if not v["stats_are"]:
            raise InputError("say whether the stats typed are current, with its gains in them, or as first printed")
        unit["stats_are"] = v["stats_are"]
    return _filled(unit | {"choices": v.names("choices"), "abilities": v.names("abilities")})


def _filled(data: Data) -> Data:
    return {key: value for key, value in data.items() if value not in ("", None, [])}


def _models_of(unit: Data) -> list[Data]:
    own = {key: unit[key] for key in ("name", *MODEL_KEYS) if key in unit}
    return list(unit.get("model") or [own])


def _unit_values(state: State, unit: Data) -> Given:
    models, troop = _models_of(unit), unit["kind"] == "troop"
    values = {key: str(unit.get(key, "")) for key in ("name", "kind", "exp", "deaths")}
    values |= {key: joined(unit.get(key, ())) for key in ("choices", "abilities")}
    advances = {} if troop else models[0].get("advances", {})
    values["advances"] = joined([f"{stat} +{times}" for stat, times in advances.items()])
    values["veteran"] = "yes" * any(values[key] for key in ("exp", "deaths", "advances", "choices", "abilities"))
    values["stats_are"] = "printed"
    for n, model in enumerate(models):
        values |= {f"{key}{n}": str(model.get(key, "")) for key in ("cost", "shield", "profile")}
        values |= {f"{key}{n}": joined(model.get(key, ())) for key in ("weapons", "equipment")}
        stats = " ".join(words.shown(model["stats"].get(stat)).replace(" ", "") for stat in state.rules.stats)
        values |= {f"model{n}": model["name"], f"count{n}": str(model.get("count", 1)), f"stats{n}": stats}
        values[f"more{n}"] = "yes" * (n + 1 < len(models))
    return values


def _previewing(make: Callable[[Values], Action]) -> Callable[[Values], RenderableType]:
    return lambda v: effects(make(v)(dry_run=True))


def add_unit(app: "Warledger", given: Given) -> None:
    state = app.campaign.state()
    army = army_field(state)

    def make(v: Values) -> Action:
        return partial(app.campaign.enlist, {"name": state.army(v["army"]).name, "unit": [_unit_data(state, v, {})]})

    form = ask_and_record(
        app,
        "Add a unit",
        lambda v: [army, *_unit_fields(state, v)],
        make,
        given=given,
        output=_previewing(make),
        then=partial(_select, app),
    )
    form.add_class("long")
    form.AUTO_FOCUS = "Input"  # type: ignore[misc]


def import_army(app: "Warledger") -> None:
    armies = [army.name for army in app.campaign.state().armies]
    fields = [
        file_field("TOML, a spreadsheet, or a .ros or .rosz roster"),
        Field("army", "Army", "optional, in place of the file's", suggestions=armies),
        Field("player", "Player", "optional, in place of the file's"),
    ]

    def make(v: Values) -> Action:
        file = v.needed("file", "the file")
        return partial(app.campaign.enlist, file, army=v["army"], player=v["player"], progress=app.advance)

    ask_and_record(app, "Import an army", fields, make, preview=True, then=partial(_select, app))


def amend_enlistment(app: "Warledger", ref: int, sheets: list[ArmySheet], name: str = "") -> None:
    """Asks which army or unit of the entry is wrong, unless it holds one called `name`."""
    state = app.campaign.state()
    raised = {
        event.army: event.name
        for at, event in app.campaign.events()
        if at == ref and isinstance(event, events.ArmyRaised)
    }
    elsewhere = [army.name for army in state.armies if army.id not in raised]

    def amend_army(army: ArmySheet) -> None:
        def make(v: Values) -> Action:
            new = replace(army, name=v.needed("name", "the army's name"), player=v["player"], faction=v["faction"])
            changed = [new if sheet is army else sheet for sheet in sheets]
            return partial(app.campaign.amend, ref, changed, match={army.name: new.name})

        given = {"name": army.name, "player": army.player, "faction": army.faction}
        ask_and_record(app, army.name, _army_fields(state), make, given=given, amends=ref)

    def amend_unit(army: ArmySheet, unit: UnitSheet) -> None:
        old = msgspec.to_builtins(unit)
        armies = Field("army", "Army", options=plain(*(sheet.name for sheet in sheets), *elsewhere))

        def make(v: Values) -> Action:
            new = _unit_data(state, v, old)
            lists: dict[str, list[Any]] = {
                sheet.name: [new if u is unit else u for u in sheet.units if u is not unit or v["army"] == army.name]
                for sheet in sheets
            }
            if v["army"] != army.name:
                lists.setdefault(v["army"], []).append(new)
            heads = {sheet.name: msgspec.to_builtins(sheet) for sheet in sheets}
            changed: Any = [
                {**heads.get(name, {}), "name": name, "unit": units}
                for name, units in lists.items()
                if units or name in raised.values()
            ]
            pairs = zip([old, *_models_of(old)], [new, *new["model"]], strict=False)
            return partial(app.campaign.amend, ref, changed, match={was["name"]: now["name"] for was, now in pairs})

        given = {**_unit_values(state, old), "army": army.name}
        ask_and_record(app, unit.name, lambda v: [*_unit_fields(state, v), armies], make, given=given, amends=ref)

    options = [Option(unit.name, partial(amend_unit, army, unit), army.name) for army in sheets for unit in army.units]
    options += [Option(army.name, partial(amend_army, army), "The army's name, player or faction") for army in sheets]
    if named := [option for option in options if option.label == name]:
        named[0].act()
    else:
        app.push_screen(Pick(f"What is wrong in #{ref}?", options))
