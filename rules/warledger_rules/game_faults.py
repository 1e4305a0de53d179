"""What types alone cannot catch in a game's own mechanisms."""

import contextlib
import keyword
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import NamedTuple

from warledger_rules import counters, dice, formula_faults, formulas, items, tables, terms, traits
from warledger_rules.compiler.formula_places import (
    PlacedEffect,
    Setting,
    every_effect,
    every_formula,
    with_alternatives,
)
from warledger_rules.figures import ARMY_FIGURES, FIGURES
from warledger_rules.game import Game
from warledger_rules.mechanisms import Amount, AutomaticRule, Choosing, Effect, NamedOffer, Table, Trait, each_name
from warledger_rules.ruleset import TIE_BREAKS, RuleSet
from warledger_rules.values import UNIT_KINDS, first_few, listed, name_key

MOST_NAMED, MOST_OTHERWISE = 8, 6
MOST_RESULTS = 1000  # That are looked through for gaps.
OF_A_UNIT = ("stats", "cost", "misses", "dies", "retires", "promotes", "loses", "stashes")
# Those of a unit's line, and the columns that a spreadsheet of battles cannot do without.
REPORT_KEYS = (
    "ignored",
    "gains",
    "tallies",
    "where",
    "date",
    "battle",
    "unit",
    "opponent",
    "result",
    "winner",
    "winners",
)
RESERVED = ("army", "units", "enemy", "career", "true", "false")
WORST_BEST_ROLL = 3  # A roll whose `most` is this low was surely meant to have it as its best.


class RulesFault(NamedTuple):
    key: str
    cause: str


def faults(game: Game, rules: RuleSet) -> list[RulesFault]:
    """Those of one table, trait or the like are together."""
    by_thing: dict[tuple[str, ...], list[RulesFault]] = {}
    for fault in _every_fault(game, rules):
        by_thing.setdefault(tuple(fault.key.split(".")[:2]), []).append(fault)
    return [fault for some in by_thing.values() for fault in some]


def _every_fault(game: Game, rules: RuleSet) -> Iterator[RulesFault]:
    yield from _in_stats(game)
    yield from _in_counters(game)
    yield from _in_names(game)
    for_a_unit = _tables_for_a_unit(game)
    for name, trait in game.traits.items():
        yield from _in_trait(game, name, trait, for_a_unit)
    for name, table in game.tables.items():
        yield from _in_table(game, f"table.{name}", table, for_a_unit)
    for placed in every_effect(rules):
        yield from in_effect(game, placed.start, placed.effect)
    for formula in every_formula(rules):
        yield from (RulesFault(formula.key, cause) for cause in formula_faults.faults_at(game, formula))
    yield from (RulesFault(*circle) for circle in formula_faults.circles(game))
    yield from (RulesFault(*chain) for chain in formula_faults.long_chains(game))
    yield from _in_rules_and_offers(game, rules, for_a_unit)
    yield from _endless_loops(game)
    yield from _in_ranks(game)
    names = game.roster_names
    yield from _unknown("roster.traits", "trait of a unit", names.traits, terms.trait_names(game, "unit"))
    yield from _unknown("roster.totals", "tally", names.totals, ("battles", *game.tallies))
    yield from _unknown("roster.counters", "counter of an army", names.counters, game.counters_of("army"))
    for name, item in rules.items.items():
        yield from _unknown(f"items.{name}.stats", "stat", item.stats or (), game.stats)
    yield from _unknown(
        "league.tie-breaks", "tie-break or column", game.league.tie_breaks, (*TIE_BREAKS, *(game.league.column or ()))
    )


def _unknown(key: str, what: str, names: Iterable[str], known: Iterable[str]) -> Iterator[RulesFault]:
    spellings = {name_key(other): other for other in known}
    for name in names:
        if name and name != spellings.get(name_key(name)):
            near = get_close_matches(name_key(name), spellings, n=1)
            there_are = f" There is {listed(first_few([*spellings.values()], MOST_NAMED), 'and')}." if spellings else ""
            hint = f' Did you mean "{spellings[near[0]]}"?' if near else there_are
            yield RulesFault(key, f'no {what} is called "{name}".{hint}')


def _in_stats(game: Game) -> Iterator[RulesFault]:
    for stat, about in game.stats.items():
        if about.least is not None and about.most is not None and about.least > about.most:
            yield RulesFault(f"stats.{stat}", "least is more than most")
        elif about.roll and about.least is None and about.most is not None and about.most <= WORST_BEST_ROLL:
            yield RulesFault(
                f"stats.{stat}.most", f"a roll is better when lower. For a best of {about.most}+, write least"
            )
        if about.roll and about.wounds:
            yield RulesFault(f"stats.{stat}.roll", "a number of wounds is not a roll")


def _in_counters(game: Game) -> Iterator[RulesFault]:
    for name, counter in game.counters.items():
        key = f"counter.{name}"
        if game.stat(name) or name_key(name) in (*FIGURES, *ARMY_FIGURES, "name", "xp", "experience"):
            yield RulesFault(key, "another figure already has that name")
        if counter.start < counter.least or (isinstance(counter.most, int) and counter.start > counter.most):
            yield RulesFault(f"{key}.start", f"{counter.start} is not between its least and its most")
        if not counter.pays and (counter.unit_price, counter.sale_price) != (None, None):
            yield RulesFault(key, "only the counter that pays has a unit-price or a sale-price")
        if counter.pays and counter.of != "army":
            yield RulesFault(f"{key}.pays", "only an army's counter can pay")
        elif counter.pays and game.purse != name:
            yield RulesFault(f"{key}.pays", f"only one counter pays, and {game.purse} does")


def _in_names(game: Game) -> Iterator[RulesFault]:
    """A tally's or a figure's name must be one that a formula can write, and that nothing else of its owner's has."""
    taken = {
        name_key(formulas.as_term(name)) for name in (*game.stat_names, *game.counters, *FIGURES, "traits", "stash")
    }
    taken |= {*terms.FIELDS["unit"], *terms.COUNTED, "won", "drew", "name"}
    keys = {f"tally.{name}": name for name in game.tallies} | {figure.id: figure.name for figure in game.figures}
    for key, name in keys.items():
        term = formulas.as_term(name)
        if not term.isidentifier() or keyword.iskeyword(term) or term in RESERVED:
            yield RulesFault(key, "a formula could not write that name. Use letters, digits, spaces and hyphens")
        elif game.stat(name) and name_key(term) in taken:
            yield RulesFault(key, "a stat already has that name")
        elif name_key(term) in taken or (key.startswith("tally.") and name_key(name) in REPORT_KEYS):
            yield RulesFault(key, "another figure already has that name")
        taken.add(name_key(term))
    for name, tally in game.tallies.items():
        if tally.of == "army" and tally.most_per_army is not None:
            yield RulesFault(f"tally.{name}.most-per-army", "this is an army's tally, so write most")


def _in_rules_and_offers(game: Game, rules: RuleSet, for_a_unit: Mapping[str, str]) -> Iterator[RulesFault]:
    owned: dict[str, AutomaticRule | NamedOffer] = {f"rule.{name}": rule for name, rule in rules.rule.items()}
    owned |= {f"offer.{name}": offer for name, offer in rules.offer.items()}
    for key, one in ((key, one) for key, one in owned.items() if one.of == "army"):
        if misfit := "for" if one.kinds else _leads_to_a_unit_effect(game, one, for_a_unit):
            yield RulesFault(key, f"it is for an army, and {misfit} is only for a unit")
        for counter in (name for name in one.price if counters.owner(game, name) == "unit"):
            yield RulesFault(f"{key}.price.{counter}", "an army cannot pay in what its units hold")
    moments = {f"rule.{name}": (rule.of, rule.when) for name, rule in rules.rule.items()}
    moments |= {f"limit.{name}": (limit.of, limit.when or "battle") for name, limit in rules.limit.items()}
    for key, (owner, when) in moments.items():
        if owner == "army" and when not in ("battle", "enlisted", "season"):
            yield RulesFault(f"{key}.when", f'only a unit is {when}. Give of = "unit"')
    for name, offer in rules.offer.items():
        least, most = (offer.amount.least, offer.amount.most) if offer.amount else (0, 0)
        if isinstance(least, int) and isinstance(most, int) and least > most:
            yield RulesFault(f"offer.{name}.amount", "least is more than most")


def _in_gains(game: Game, key: str, gains: Mapping[str, Amount]) -> Iterator[RulesFault]:
    yield from _unknown(key, "counter", gains, ("exp", *game.counters))
    for name, amount in gains.items():
        yield from _in_amount(f"{key}.{name}", amount, least=None)


def _in_amount(key: str, amount: Amount, *, least: int | None) -> Iterator[RulesFault]:
    try:
        rolled = dice.read(amount) if isinstance(amount, str) and dice.is_dice(amount) else None
    except ValueError as error:
        yield RulesFault(key, str(error))
    else:
        if rolled and least is not None and (rolled.is_a_loss or rolled.results[0] < least):
            yield RulesFault(key, f"{amount} can give less than {least}")


def in_effect(game: Game, start: str, effect: Effect) -> Iterator[RulesFault]:
    """`start` is the key of the effect, and the separator that goes before one of its own keys. Its options are left out."""
    if start.count("otherwise.") == MOST_OTHERWISE + 1:
        yield RulesFault(
            start.removesuffix("."), f"one effect can have at most {MOST_OTHERWISE} of these, each inside the last"
        )
    yield from _unknown(f"{start}stats", "stat", effect.stats, game.stats)
    yield from _in_gains(game, f"{start}gains", effect.gains)
    yield from _unknown(f"{start}price", "counter", effect.price, ("exp", *game.counters))
    for key, names in (("trait", effect.trait), ("removes", effect.removes)):
        yield from _unknown(f"{start}{key}", "trait", each_name(names), (*game.traits, *game.members))
    for name, amount in {**effect.stats, "cost": effect.cost}.items():
        yield from _in_amount(f"{start}{name if name == 'cost' else f'stats.{name}'}", amount, least=None)
    for name, amount in effect.price.items():
        yield from _in_amount(f"{start}price.{name}", amount, least=0)
    for key, kinds in (("loses", effect.loses), ("stashes", effect.stashes)):
        yield from _unknown(f"{start}{key}", "kind of gear", kinds, (*items.WHOLE_KINDS, *game.gear_tags))
    yield from _unknown(f"{start}finds", "item in [items]", each_name(effect.finds), (item.name for item in game.items))
    yield from _unknown(f"{start}then", "table", [effect.then], game.tables)
    yield from _in_amount(f"{start}misses", effect.misses, least=0)
    yield from _in_amount(f"{start}times", effect.times, least=0)
    if effect.barred and (table := game.tables.get(effect.then)):
        if all(tables.row_name(row) in effect.barred for row in table.rows):
            yield RulesFault(f"{start}except", f"its `then` never ends: every row of {effect.then} is rolled again")
        rows = filter(None, map(tables.row_name, table.rows))
        yield from _unknown(f"{start}except", f"row of {effect.then}", effect.barred, rows)
    if not effect.then and (effect.barred or effect.times != 1):
        yield RulesFault(f"{start}{'except' if effect.barred else 'times'}", "it needs a table in `then`")


def only_for_a_unit(game: Game, effect: Effect) -> str | None:
    """The first thing that an effect itself does and that an army cannot undergo."""
    for name in (*each_name(effect.trait), *each_name(effect.removes)):
        if any(game.traits[one].of == "unit" for one in traits.options(game, name)):
            return f"the trait {name}"
    return next((key for key in OF_A_UNIT if getattr(effect, key)), None)


def _with_its_options(effect: Effect) -> list[Effect]:
    return [placed.effect for placed in with_alternatives(PlacedEffect("", effect, Setting(())))]


def _leads_to_a_unit_effect(game: Game, effect: Effect, of_tables: Mapping[str, str]) -> str | None:
    found = (only_for_a_unit(game, one) or of_tables.get(one.then) for one in _with_its_options(effect))
    return next(filter(None, found), None)


def _tables_for_a_unit(game: Game) -> dict[str, str]:
    """Each table that has such a thing in it, or in one that it leads to, and what that is."""
    found: dict[str, str] = {}
    leading_to: dict[str, set[str]] = {}
    for name, table in game.tables.items():
        for effect in (effect for row in table.rows for effect in _with_its_options(row)):
            leading_to.setdefault(effect.then, set()).add(name)
            if own := only_for_a_unit(game, effect):
                found.setdefault(name, own)
    queue = list(found)
    for name in queue:
        for earlier in sorted(leading_to.get(name, set()) - found.keys()):
            found[earlier] = found[name]
            queue.append(earlier)
    return found


def _in_trait(game: Game, name: str, trait: Trait, for_a_unit: Mapping[str, str]) -> Iterator[RulesFault]:
    key = f"trait.{name}"
    if ":" in name:
        yield RulesFault(key, "a trait's name cannot have a colon, which comes before the name that a player gives one")
    yield from _unknown(f"{key}.group", "group", trait.groups, game.trait_groups)
    yield from _in_gains(game, f"{key}.each-battle", trait.each_battle)
    yield from _in_gains(game, f"{key}.each-win", trait.each_win)
    yield from _unknown(f"{key}.most", "stat", trait.most, game.stats)
    if trait.of == "army":
        own = next((field for field in ("most", "sidelined") if getattr(trait, field)), None)
        again = trait.again and _leads_to_a_unit_effect(game, trait.again, for_a_unit)
        if misfit := own or _leads_to_a_unit_effect(game, trait, for_a_unit) or again:
            yield RulesFault(key, f"this is an army's trait, and {misfit} is only for a unit")


def _in_table(game: Game, key: str, table: Table, for_a_unit: Mapping[str, str]) -> Iterator[RulesFault]:
    yield from _in_coverage(key, table)
    yield from _unknown(f"{key}.needs", "trait", [table.needs], game.traits)
    is_an_armys = table.when == "battle" and not table.kinds
    for number, row in enumerate(table.rows, 1):
        if is_an_armys and (misfit := _leads_to_a_unit_effect(game, row, for_a_unit)):
            cause = f"an army rolls on this table, and {misfit} is only for a unit. For each unit to roll, give `for`"
            yield RulesFault(f"{key}.rows {number}", cause)
    if table.when and table.needs in game.traits and (game.traits[table.needs].of == "army") != is_an_armys:
        who = "an army rolls on it unless it has `for`" if is_an_armys else "a unit rolls on it"
        yield RulesFault(f"{key}.needs", f"it is never due: {who}, and cannot have {table.needs}")
    if table.when == "killed" and table.kinds == ("troop",):
        yield RulesFault(f"{key}.when", 'an individual is "killed", and a troop\'s model is "lost"')
    if table.when == "lost" and table.kinds and "troop" not in table.kinds:
        yield RulesFault(f"{key}.when", 'a troop\'s model is "lost", and an individual is "killed"')
    if table.when == "advance" and not any(game.advances[kind] for kind in table.kinds or UNIT_KINDS):
        yield RulesFault(f"{key}.when", "it is never due, since [advance] gives no Exp totals for it")


def _in_coverage(key: str, table: Table) -> Iterator[RulesFault]:
    try:
        rolled = dice.read(table.dice)
    except ValueError as error:
        yield RulesFault(
            f"{key}.dice", str(error) if table.dice else 'dice is missing. Give such as "D6", "2D6" or "D66"'
        )
        return
    if table.count != 1 and (rolled.as_digits or rolled.factor > 1 or rolled.plus or rolled.is_a_loss):
        yield RulesFault(f"{key}.count", f'{table.dice} cannot be added up. Give plain dice, such as "D6"')
    possible = rolled.results if tables.is_plain(table) else _named_results(rolled, table)
    first_row: dict[int, int] = {}
    is_all_read = True
    for number, row in enumerate(table.rows, 1):
        try:
            if tables.is_plain(table):
                results = dice.covered(table.dice, row.roll)
            else:
                results = tuple(
                    one
                    for low, high in dice.spans(row.roll)
                    for one in possible[bisect_left(possible, low) : bisect_right(possible, high)]
                )
        except ValueError as error:
            yield RulesFault(f"{key}.rows {number}, roll", str(error) if row.roll else "roll is missing")
            # It still covers what it can, so that a gap elsewhere is told now, and one that it leaves is not told twice.
            results = error.results if isinstance(error, dice.ImpossibleResults) else ()
            is_all_read = is_all_read and isinstance(error, dice.ImpossibleResults)
        if twice := [result for result in results if first_row.setdefault(result, number) != number]:
            others = listed(dict.fromkeys(first_row[result] for result in twice), "and")
            cause = f"it overlaps row {others}, on {listed(dice.in_runs(possible, twice), 'and')}"
            yield RulesFault(f"{key}.rows {number}, roll", cause)
    if is_all_read and (gaps := [result for result in possible if result not in first_row]):
        runs = first_few(dice.in_runs(possible, gaps), MOST_NAMED)
        yield RulesFault(f"{key}.rows", f"there is a gap: no row covers {listed(runs, 'and')}")


def _named_results(rolled: dice.Dice, table: Table) -> tuple[int, ...]:
    """Those from its lowest row to its highest, for a table whose dice are added to. A D66 leaves out what it cannot give."""
    ends: list[int] = []
    for row in table.rows:
        with contextlib.suppress(ValueError):
            ends += [end for span in dice.spans(row.roll) for end in span if end != dice.NO_END]
    if not ends:
        return rolled.results
    named, given = range(min(ends), min(max(ends), min(ends) + MOST_RESULTS) + 1), set(rolled.results)
    return tuple(one for one in named if one in given or not rolled.results[0] < one < rolled.results[-1])


def _its_otherwises(effect: Effect) -> Iterator[Effect]:
    while effect.otherwise:
        yield (effect := effect.otherwise)


def _endless_loops(game: Game) -> Iterator[RulesFault]:
    """A table may lead back to itself, as long as some result lets the rolling stop."""
    ending_tables: dict[str, set[str]] = {}  # The names of the rows of each that end.
    ending_traits: set[str] = set()

    def ends(effect: Effect) -> bool:
        for one in (effect, *_its_otherwises(effect)):
            options = (traits.options(game, name) for name in each_name(one.trait))
            if any(names and ending_traits.isdisjoint(names) for names in options):
                return False
        if effect.condition or (effect.then in game.tables and game.tables[effect.then].condition):
            return True
        has_rows = effect.then in game.tables and game.tables[effect.then].rows
        if has_rows and ending_tables.get(effect.then, set()).issubset(effect.barred):
            return False
        picks = effect.choose.values() if isinstance(effect, Choosing) else ()
        return not picks or any(map(ends, picks))

    def ending_rows(name: str) -> set[str]:
        known = ending_tables.get(name, set())
        return known | {
            tables.row_name(row) for row in game.tables[name].rows if tables.row_name(row) not in known and ends(row)
        }

    has_grown = True
    while has_grown:
        traits_now = {name for name, trait in game.traits.items() if ends(trait) and ends(trait.again or Effect())}
        tables_now = {name: ending_rows(name) for name in game.tables}
        has_grown = (traits_now, tables_now) != (ending_traits, ending_tables)
        ending_traits, ending_tables = traits_now, tables_now
    for name, table in game.tables.items():
        if table.rows and not ending_tables[name]:
            yield RulesFault(f"table.{name}", "its `then` never ends: every row leads to another roll, round and round")
        for number, row in enumerate(table.rows, 1):
            others = game.tables.get(row.then, table).rows if row.barred else ()
            has_a_row_left = any(tables.row_name(other) not in row.barred for other in others)
            if has_a_row_left and ending_tables.get(row.then) and not ends(row):
                yield RulesFault(
                    f"table.{name}.rows {number}, except", "its `then` never ends: no row is left to stop on"
                )
    for name in game.traits:
        if name not in ending_traits:
            yield RulesFault(f"trait.{name}", "it never ends: what it leads to goes round and round")


def _in_ranks(game: Game) -> Iterator[RulesFault]:
    for rank in (rank for rank in game.ranks if rank.name and not rank.by_exp_held):
        rivals = (other for other in game.ranks if other.name and other is not rank and {*other.kinds} & {*rank.kinds})
        for other in rivals:
            if other.by_exp_held:
                yield RulesFault(
                    f"{rank.id}.for", f"troops have {other.id} already. Give the other kinds that it is for"
                )
                break
            if other.exp == rank.exp and other.name < rank.name:
                yield RulesFault(f"{rank.id}.exp", f"{other.name} begins at {rank.exp} Exp too")
    for kind, totals in game.advances.items():
        if list(totals) != sorted(set(totals)):
            yield RulesFault(f"advance.{kind}", "each Exp total must be higher than the one before")
        has_a_table = any(one.when == "advance" and kind in (one.kinds or UNIT_KINDS) for one in game.tables.values())
        if totals and not has_a_table:
            yield RulesFault(f"advance.{kind}", f'no table has when = "advance" for a unit of kind {kind}')
