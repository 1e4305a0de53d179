"""The stats of a unit that is enlisted with a past: as printed, or as they stand on its card today."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.context import Context
from warledger._features.armies.carried_stats import bonuses_of
from warledger._values.sheets import ModelSheet, UnitSheet
from warledger_rules import ranks, traits
from warledger_rules import stats as stat_rules
from warledger_rules.game import Game
from warledger_rules.values import Choice, listed


def rank_gains(game: Game, exp: int, chosen: Sequence[ev.RankChosen]) -> Counter[str]:
    """What a troop's ranks and choices add to each stat, before any cap."""
    gains: Counter[str] = Counter()
    for rank in ranks.given_on_enlisting(game, "troop", exp):
        picks = (one.pick for one in chosen if (one.rank, one.kind) == (rank.name, "stat"))
        gains.update(rank.bonuses)
        gains.update({pick: rank.stat_choice[pick] for pick in picks})
    return gains


def trait_gains(game: Game, held: Sequence[str]) -> Counter[str]:
    gains: Counter[str] = Counter()
    for trait in traits.definitions(game, held):
        gains.update(trait.stats)
    return gains


def warn_of_open_choices(
    context: Context, sheet: UnitSheet, offered: Sequence[Choice], chosen: Sequence[ev.RankChosen]
) -> None:
    """Current stats may already hold a choice that the sheet leaves open."""
    if sheet.stats_are != "current":
        return
    made = sum(pick.kind == "stat" for pick in chosen)
    of_stats = [choice for choice in offered if choice.kind == "stat"]
    for choice in of_stats[made:]:
        text = f"{sheet.name} can still choose {choice.text}. If its stats have that already, list it under choices"
        context.warn(text, sheet.where, "troop.rank")


def with_printed_stats(
    context: Context,
    sheet: UnitSheet,
    profile: ev.Profile,
    typed: ModelSheet,
    by_rank: Mapping[str, int],
    by_traits: Mapping[str, int],
) -> ev.Profile:
    """A model with its printed stats, to which the fold will add its past again. A catalogue's are printed ones."""
    if sheet.stats_are is None and not context.amending:
        _warn_of_resulting_stats(context, sheet, profile, typed, by_rank, by_traits)
    if sheet.stats_are != "current":
        return profile
    stats = dict(profile.stats)
    for stat in _typed_stats(context.game, typed):
        by_gear = bonuses_of(context.game, (*profile.weapons, *profile.equipment))
        gained = by_traits.get(stat, 0) + by_gear[stat] + profile.advances.get(stat, 0)
        value, cap = stats.get(stat), context.game.rank_caps.get(stat)
        if isinstance(value, int) and (cap is None or value <= cap):  # One above its cap began there.
            value -= by_rank.get(stat, 0)
        stats[stat] = stat_rules.with_bonus(context.game, stat, value, -gained)
    return replace(profile, stats=stats)


def _warn_of_resulting_stats(
    context: Context,
    sheet: UnitSheet,
    profile: ev.Profile,
    typed: ModelSheet,
    by_rank: Mapping[str, int],
    by_traits: Mapping[str, int],
) -> None:
    """A table of advances, which is what an export has, leaves no doubt. A list of them does."""
    advances = profile.advances if isinstance(typed.advances or sheet.advances, tuple) else {}
    moves = []
    for stat in _typed_stats(context.game, typed):
        value = profile.stats.get(stat)
        cap = context.game.rank_caps.get(stat)
        gain = stat_rules.allowed_bonus(context.game, stat, value, by_rank.get(stat, 0), cap=cap).bonus + advances.get(
            stat, 0
        )
        if (moved := stat_rules.with_bonus(context.game, stat, value, gain + by_traits.get(stat, 0))) != value:
            moves.append(f"{stat} {value} becomes {moved}")
    if moves:
        context.warn(
            f"the stats of {profile.name} are taken to be as printed, so with its past {listed(moves, 'and')}. "
            'If they are already its current ones, give stats_are = "current"',
            sheet.where,
        )


def _typed_stats(game: Game, typed: ModelSheet) -> list[str]:
    given = {game.stat(spelling) for spelling in typed.stats}
    return [stat for stat in game.stats if stat in given]
