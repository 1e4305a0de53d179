"""What holds for an army as a whole: `rating`, `club` and `league`."""

from collections.abc import Iterator

from msgspec.structs import replace

from warledger_rules import effect_words
from warledger_rules.clauses import Rule, clause
from warledger_rules.compiler import formula_rules
from warledger_rules.game import Budget, Limit, RatingRule, UnitFacts
from warledger_rules.ruleset import League, RuleSet
from warledger_rules.values import counted, listed


def rating(rules: RuleSet) -> RatingRule | None:
    """A figure of that name is used in its place."""
    figure = rules.figure.get("rating")
    if (rating := rules.rating) is None or (figure and (figure.of == "army" or figure.total)):
        return None

    def worth(unit: UnitFacts) -> int:
        each_model = rating.model + rating.exp * unit.exp + sum(trait.rating for trait in unit.traits)
        return unit.models * each_model + rating.cost * unit.cost

    return RatingRule(worth, lambda trait: trait.rating, reads_cost=bool(rating.cost))


def limits(rules: RuleSet) -> Iterator[Limit]:
    if (most := rules.club.most_individuals) is not None:
        yield Limit(
            "club.most-individuals",
            "army",
            f"units.individual <= {most}",
            f"It has too many individuals, and the most is {most}",
        )


def league(rules: RuleSet) -> League:
    """A game that has no wounds has no tie-break on them."""
    if "wounds" in formula_rules.report_has(rules):
        return rules.league
    return replace(
        rules.league,
        tie_breaks=tuple(one for one in rules.league.tie_breaks if one not in ("wound-difference", "wounds-for")),
    )


def budget(rules: RuleSet) -> Budget:
    return Budget(rules.club.battle_size, rules.club.handicap)


def clauses(rules: RuleSet) -> Iterator[Rule]:
    if (each := rules.rating) and rating(rules):
        worths = {"each living model": each.model, "each Exp of each": each.exp, "each point of cost": each.cost}
        text = listed((f"{worth} for {what}" for what, worth in worths.items() if worth), "and")
        yield clause("rating", f"An army's rating is {text or 'what its traits add'}.")
    if (most := rules.club.most_individuals) is not None:
        yield clause("club.most-individuals", f"An army has at most {most} serving individuals.")
    if (most := rules.club.most_misses) is not None:
        yield clause("club.most-misses", f"A unit has at most {counted(most, 'battle')} to miss.")


def club_clauses(rules: RuleSet) -> Iterator[Rule]:
    club = rules.club
    if club.no_starting_hsa:
        yield clause(
            "club.no-starting-hsa", "HSAs are earned, never enlisted with.", "Personalities keep their printed ones."
        )
    if size := club.battle_size:
        yield clause("club.battle-size", f"A usual battle is {size.least} to {size.most} points.", "Others get a note.")
    if club.handicap:
        yield clause(
            "club.handicap",
            f"Budgets are cut: {listed((f'{who} by {cut}%' for who, cut in club.handicap.items()), 'and')}.",
            "Unit costs stay the same. A battle played over budget is recorded, with a warning.",
        )
    if club.listed_weapons:
        yield clause(
            "club.listed-weapons",
            "Apart from the options above, a model carries what its description lists.",
            "This is checked where the catalogue lists a profile's weapons. "
            "Otherwise a refit is checked by the weapons' tags for those two options, and says that the rest was not.",
        )
    if club.no_mortars:
        yield clause("club.no-mortars", "Mortars are not used.")
    if club.no_chronicles:
        yield clause(
            "club.no-chronicles", "Of the Chronicles' troops and equipment, only Brotherhood artifacts are used."
        )
    if club.format:
        yield clause("club.format", club.format)
    yield from _league_clauses(league(rules))


def _league_clauses(league: League) -> Iterator[Rule]:
    ties = f" Ties go by {', then '.join(league.tie_breaks)}." if league.tie_breaks else ""
    worth = f"{league.win} for a win, {league.draw} for a draw, {league.loss} for a loss"
    if league.points is not None:
        worth = f"{effect_words.of_amount(league.points)} for each battle"
    yield clause("league", f"League points: {worth}.{ties}")
    if league.score:
        text = f"An army's score is {effect_words.of_amount(league.score)}, and the highest wins the battle."
        yield clause("league.score", text, "Allies add their scores together. A tie for the highest is a draw.")
    for name, formula in (league.column or {}).items():
        yield clause(
            f"league.column.{name}",
            f"The table's {name} adds up {effect_words.of_amount(formula)} over an army's battles.",
        )
    if league.forfeit is not None:
        yield clause("league.forfeit", f"League points for an army that forfeits a game: {league.forfeit}.")
    if league.bye:
        yield clause("league.bye", f"League points for a bye: {league.bye}.")
    if league.confirm:
        yield clause(
            "league.confirm", "A battle counts in the tables only once the other side has confirmed its report."
        )
