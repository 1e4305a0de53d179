"""The way back: an army, or an enlistment, as the sheet that would enlist it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, get_args

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.projection import Projection
from warledger._engine.world import ONLY, World
from warledger._features.armies import carried_stats
from warledger._features.armies.past_stats import trait_gains
from warledger._features.armies.payments import PAYMENTS, Payments
from warledger._features.formulas.stores import BOUGHT
from warledger._features.promotions.lineage import last_model
from warledger._features.rolls.stores import ROLL_BOOKS, Due, RollBook
from warledger._features.traits import effect_notes
from warledger._features.traits.held_traits import COST_EACH
from warledger._input import scalars
from warledger._values.sheets import CAREER_FIELDS, HOLDINGS_FIELDS, MODEL_FIELDS, ArmySheet, ModelSheet, UnitSheet
from warledger._values.state import Army, Holder, Model, State, Unit
from warledger_rules import battle_rules, costs, offers, ranks, terms, traits
from warledger_rules import stats as stat_rules
from warledger_rules.battle_tables import tables_that_read_a_battle
from warledger_rules.compiler import game_of
from warledger_rules.compiler.formula_places import parts_that_can_wait
from warledger_rules.game import Game
from warledger_rules.values import ONE_MODEL_LEFT, ChoiceKind, Item


def _as_typed(item: str, prices: Mapping[str, int]) -> str:
    """The model's cost is given, so these points do not add to it."""
    return f"{item}={prices[item]}" if item in prices else scalars.as_item(item)


def _model_sheet(
    game: Game, model: Model | ev.Profile, specialist: bool | None, prices: Mapping[str, int]
) -> ModelSheet:
    return ModelSheet(
        name=model.name,
        count=model.count,
        cost=model.cost,
        stats={stat: model.stats.get(stat) for stat in game.stats},
        other_stats={name: str(value) for name, value in model.stats.items() if name not in game.stat_names},
        weapons=tuple(_as_typed(item, prices) for item in model.weapons),
        equipment=tuple(_as_typed(item, prices) for item in model.equipment if item not in model.ordinary),
        ordinary_equipment=tuple(_as_typed(item, prices) for item in model.equipment if item in model.ordinary),
        shield=model.shield,
        specialist=specialist,
    )


def _flattened(sheet: UnitSheet) -> UnitSheet:
    """An individual that is named as its model is written without a model of its own."""
    model = sheet.models[0]
    if sheet.kind == "troop" or model.name != sheet.name:
        return sheet
    return replace(sheet, models=(), **{field: getattr(model, field) for field in (*MODEL_FIELDS, "advances")})


def _career_model(game: Game, unit: Unit, model: Model, payments: Payments, cost_each: int) -> ModelSheet:
    """Gains become advances. A loss, or a gain past a cap, could only have come by ruling and stays in the stats.

    What its traits and its gear give is taken out, since enlisting it with them gives that again.
    """
    prices = {paid.item: paid.points for paid in payments if paid.model == model.id}
    sheet = _model_sheet(game, model, model.specialist if unit.kind == "troop" else None, prices)
    by_traits, advances = trait_gains(game, unit.traits), {}
    by_traits.update(carried_stats.bonuses_of(game, (*model.weapons, *model.equipment)))
    stats = {stat: stat_rules.with_bonus(game, stat, value, -by_traits[stat]) for stat, value in sheet.stats.items()}
    for stat, value in list(stats.items()):
        now, first = (stat_rules.number(one) for one in (value, model.enlisted.get(stat)))
        if now is None or first is None:
            continue
        if (gain := stat_rules.change_for(game, stat, value, now - first)) > 0 and not offers.past_cap(game, stat, now):
            stats[stat], advances[stat] = model.enlisted[stat], gain
    # Even an empty table says that its ranks and abilities have been earned already.
    has_earned = bool(advances or (unit.rank and unit.veteran) or unit.abilities)
    cost = model.cost + _rolled_cost_per_model(game, unit, cost_each)
    profile = model.profile if model.weapons else ""  # With no weapons, it would be given its profile's.
    return replace(sheet, cost=cost, stats=stats, profile=profile, advances=advances if has_earned else None)


def _cost_of_traits(game: Game, unit: Unit) -> int:
    return sum(trait.cost for trait in traits.definitions(game, unit.traits))


def _rolled_cost_per_model(game: Game, unit: Unit, cost_each: int) -> int:
    """It goes into the cost of a troop's models, so that one that is hired elsewhere costs it too."""
    rolled = cost_each - _cost_of_traits(game, unit) if unit.kind == "troop" else 0
    return max(rolled, -min(model.cost for model in unit.models))


def _current_rank_name(projection: Projection, rank: str, before: int) -> str:
    """An open choice keeps the name that its rank had, since entries give it by that."""
    if rank not in projection.game(before).ladders["troop"]:
        versions = reversed(list(projection.world.rule_sets.back_from(ONLY, before)))
        for old, new in pairwise(game_of(version.value) for version in versions):
            rank = ranks.renamed(old, new, "troop").get(rank, rank)
    return rank


def army_sheet(projection: Projection, state: State, army: Army, before: int) -> ArmySheet:
    game, world, units = game_of(state.rules), projection.world, []
    reminders = list(effect_notes.still_open(projection, before))
    for unit in (unit for unit in state.roster(army.id) if unit.strength):
        payments, cost_each = PAYMENTS.before(world, unit.id, before), COST_EACH.before(world, unit.id, before)
        book, spent = ROLL_BOOKS.before(world, unit.id, before), unit.spent
        survivor = last_model(world, unit, before) if unit.status == ONE_MODEL_LEFT else None
        rank = game.ladders[unit.kind].get(unit.rank or "")
        usual = unit.deaths * battle_rules.death_surcharge(game, unit.kind)
        sheet = UnitSheet(
            name=unit.name,
            kind=unit.kind,
            models=tuple(_career_model(game, unit, model, payments, cost_each) for model in unit.models if model.count),
            extra_cost=unit.starting_cost - costs.starting_cost((model.count, model.cost) for model in unit.models),
            abilities=unit.hsas,
            powers=unit.powers,
            note=unit.note,
            exp=unit.exp if unit.veteran or unit.exp else None,
            deaths=unit.deaths,
            rank=rank.name if unit.veteran and rank and rank.by_exp_held else "",
            open_choices=tuple(
                f"{_current_rank_name(projection, choice.rank, before)} {choice.kind}"
                for choice in unit.choices
                if unit.veteran and choice.kind in get_args(ChoiceKind)
            ),
            surcharge=None if unit.surcharge == usual else unit.surcharge,
            adjustment=unit.adjustment
            - unit.strength * (_cost_of_traits(game, unit) + _rolled_cost_per_model(game, unit, cost_each)),
            status="active" if unit.status == "in battle" else unit.status,
            survivor=survivor.name if survivor else "",
            stats_are="printed" if unit.traits else None,
            traits=_still_in_the_rules(game, unit.traits),
            counters=unit.counters,
            misses=unit.misses,
            veteran=unit.veteran,
            spent=spent,
            advanced_to=_advanced_to(game, unit, spent, book),
            battles=unit.battles,
            wounds_inflicted=unit.wounds,
            models_lost=unit.casualties,
            rolls=_typed_rolls(_rolls_due(state, book), {model.id: model.name for model in unit.models if model.count}),
            promotions=0 if unit.gone else len(book.promotions),
            reminders=tuple(note.text for note in reminders if note.holder == unit.id)
            + _left_to_the_players(state, book),
            **_for_formulas(world, state, unit, before),
        )
        units.append(_flattened(sheet))
    holdings = ev.Holdings(
        army.counters,
        _still_in_the_rules(game, army.traits),
        stash=army.stash,
        rolls=_rolls_due(state, ROLL_BOOKS.before(world, army.id, before)),
        reminders=tuple(note.text for note in reminders if note.holder == army.id)
        + _left_to_the_players(state, ROLL_BOOKS.before(world, army.id, before)),
        **_for_formulas(world, state, army, before),
    )
    return _with_holdings(ArmySheet(army.name, army.player, army.faction, tuple(units), note=army.note), holdings)


def _for_formulas(world: World, state: State, holder: Holder, before: int) -> dict[str, Any]:
    """What formulas read of its past, and what effects have left it to do."""
    game, book = game_of(state.rules), ROLL_BOOKS.before(world, holder.id, before)
    waiting = [
        *(choice.pending for choice in book.choices),
        *(due.pending for due in book.due if due.pending and not _needs_its_battle(state, due)),
    ]
    parts = parts_that_can_wait(state.rules) if waiting else {}
    keys = []
    for one in waiting:
        alike = [key for key, part in parts.items() if part.effect == one.effect]
        keys += [*(key for key in alike if parts[key].rule == one.occasion.rule), *alike][:1]
    known = (*game.tallies, *terms.COUNTED, *terms.RESULT, "battles")
    return {
        "pending": tuple(keys),
        "totals": {name: total for name, total in holder.career.items() if name in known and total},
        "bought": {
            name: one.times
            for name, one in BOUGHT.before(world, holder.id, before).items()
            if name in game.named_offers
        },
        "enlisted_before": bool(game.triggered["enlisted"]),
    }


def recruit_like(projection: Projection, game: Game, unit: Unit, name: str) -> UnitSheet:
    """It has the unit's printed stats and the gear that points have bought it, and none of its career.

    The traits and the Exp that the unit was enlisted with are kept, unless it came with battles behind it.
    """
    payments, models = PAYMENTS.get(projection.world, unit.id), []
    events = projection.slot_at(projection.world.units.first_position(unit.id)).events
    enlisted = next((one for one in events if isinstance(one, ev.UnitEnlisted) and one.unit == unit.id), None)
    counts = {profile.model: profile.count for profile in enlisted.models} if enlisted else {}
    for model in (model for model in unit.models if model.count or model.id in counts):
        prices = {paid.item: paid.points for paid in payments if paid.model == model.id}
        first = (
            next((profile.equipment for profile in enlisted.models if profile.model == model.id), ())
            if enlisted
            else ()
        )
        equipment = tuple(item for item in model.equipment if prices.get(item) != 0 or item in first)
        fresh = replace(model, stats=model.enlisted, equipment=equipment, count=counts.get(model.id, model.count))
        sheet = _model_sheet(game, fresh, model.specialist if unit.kind == "troop" else None, prices)
        models.append(sheet if unit.kind == "troop" else replace(sheet, name=name))
    found = UnitSheet(name, unit.kind, models=tuple(models), stats_are="printed")
    if enlisted is None:
        return _flattened(found)
    opening, holdings = enlisted.opening or ev.Opening(), enlisted.holdings or ev.Holdings()
    found = replace(found, extra_cost=enlisted.extra_cost)
    if not (opening.battles or opening.deaths or opening.spent or any(profile.advances for profile in enlisted.models)):
        held = (
            name
            for name in _still_in_the_rules(game, holdings.traits)
            if not game.traits[traits.base_name(name)].unique
        )
        found = replace(
            found, exp=opening.exp or None, traits=tuple(held), abilities=enlisted.hsas, powers=enlisted.powers
        )
    return _flattened(found)


def _needs_its_battle(state: State, due: Due) -> bool:
    return not due.is_brought and due.table in tables_that_read_a_battle(state.rules)


def _left_to_the_players(state: State, book: RollBook) -> tuple[str, ...]:
    """A roll whose formulas read its battle cannot be made in a campaign that lacks that battle."""
    return tuple(
        f"A roll of {due.dice} on {due.table} was still due in its last campaign. Make it, and record what it gives"
        for due in book.due
        if _needs_its_battle(state, due)
    )


def _rolls_due(state: State, book: RollBook) -> tuple[ev.RollDue, ...]:
    game = game_of(state.rules)
    return tuple(
        ev.RollDue(due.table, due.model, due.count)
        for due in book.due
        if not due.pending
        and due.table in game.tables
        and game.tables[due.table].when
        and not _needs_its_battle(state, due)
    )


def _typed_rolls(rolls: Iterable[ev.RollDue], models: Mapping[str, str]) -> tuple[str, ...]:
    """A roll for a kind of model that has none left could change nothing."""
    named = (roll for roll in rolls if roll.model is None or roll.model in models)
    return tuple(
        f"{roll.table}{f' for {models[roll.model]}' if roll.model else ''}{f' (count {roll.count})' if roll.count else ''}"
        for roll in named
    )


def _advanced_to(game: Game, unit: Unit, spent: int, book: RollBook) -> int:
    """0 unless it has lost Exp since its last advance or rank, which it must not earn again."""
    first = book.first_exp or 0
    earned = [exp for exp in game.advances[unit.kind] if exp > first][: book.advances]
    rank = game.ladders[unit.kind].get(unit.rank or "")
    highest = max([first, *earned, rank.exp if rank and not rank.by_exp_held else 0])
    return highest if highest > unit.exp + spent else 0


def _still_in_the_rules(game: Game, held: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for name in held if traits.definition(game, name) is not None)


def _with_holdings(sheet: ArmySheet, holdings: ev.Holdings) -> ArmySheet:
    def typed(items: Iterable[Item]) -> tuple[str, ...]:
        return tuple(f"{item.name}={item.cost}" for item in items)

    return replace(
        sheet,
        counters=holdings.counters,
        traits=holdings.traits,
        stash_weapons=typed(item for item in holdings.stash if item.kind == "weapon"),
        stash_equipment=typed(item for item in holdings.stash if item.kind != "weapon"),
        rolls=_typed_rolls(holdings.rolls, {}),
        **{field: getattr(holdings, field) for field in HOLDINGS_FIELDS},
    )


def enlistment(projection: Projection, game: Game, events: Sequence[ev.Event]) -> tuple[ArmySheet, ...]:
    """An update's sheet has the units that it added or changed."""
    armies: dict[str, ArmySheet] = {}
    updated = ""
    choices = [event for event in events if isinstance(event, ev.RankChosen)]
    for event in events:
        if isinstance(event, ev.ArmyRaised):
            player = player_name(projection, event.player, events) if event.player else ""
            sheet = ArmySheet(event.name, player, event.faction, note=event.note)
            armies[event.army] = _with_holdings(sheet, event.holdings or ev.Holdings())
        elif isinstance(event, ev.ArmyUpdated):
            updated = event.army
            armies[updated] = ArmySheet(projection.name(updated), note=event.note)
        elif isinstance(event, ev.UnitUpdated):
            name, army = projection.name(event.unit), armies[updated]
            as_if_new = ev.UnitEnlisted(
                event.unit, updated, name, event.kind, event.models, event.extra_cost, note=event.note
            )
            armies[updated] = replace(army, units=(*army.units, _sheet_of_enlistment(game, as_if_new, ())))
        elif isinstance(event, ev.UnitEnlisted):
            army = armies.get(event.army) or ArmySheet(projection.name(event.army))
            picks = tuple(choice.pick for choice in choices if choice.unit == event.unit)
            armies[event.army] = replace(army, units=(*army.units, _sheet_of_enlistment(game, event, picks)))
    return tuple(armies.values())


def player_name(projection: Projection, player: str, events: Sequence[ev.Event]) -> str:
    """Someone who joins in these events has the name that they joined with, and anyone else their present one."""
    for event in events:
        if isinstance(event, ev.PlayerJoined) and event.player == player:
            return event.name
    return projection.name(player)


def _sheet_of_enlistment(game: Game, event: ev.UnitEnlisted, picks: tuple[str, ...]) -> UnitSheet:
    opening, holdings, models = event.opening or ev.Opening(), event.holdings or ev.Holdings(), []
    for profile in event.models:
        model = _model_sheet(game, profile, profile.specialist if event.kind == "troop" else None, profile.prices)
        earned = event.opening is not None and bool(event.hsas) and not (opening.exp or opening.deaths)
        advances = profile.advances if profile.advances or opening.settled or earned else None
        models.append(replace(model, profile=profile.profile, advances=advances))
    sheet = UnitSheet(
        name=event.name,
        kind=event.kind,
        models=tuple(models),
        extra_cost=event.extra_cost,
        abilities=event.hsas,
        powers=event.powers,
        note=event.note,
        exp=opening.exp if event.opening else None,
        deaths=opening.deaths,
        choices=picks,
        rank=opening.rank,
        open_choices=tuple(f"{rank} {kind}" for rank, kind in opening.open_choices),
        surcharge=opening.surcharge,
        adjustment=opening.adjustment,
        status=opening.status,
        survivor=next((profile.name for profile in event.models if profile.model == opening.model), ""),
        traits=holdings.traits,
        counters=holdings.counters,
        misses=holdings.misses,
        rolls=_typed_rolls(holdings.rolls, {profile.model: profile.name for profile in event.models}),
        promotions=holdings.promotions,
        **{field: getattr(holdings, field) for field in HOLDINGS_FIELDS},
        **{field: getattr(opening, field) for field in CAREER_FIELDS},
    )
    return _flattened(sheet)
