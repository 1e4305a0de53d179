"""What holds for an army as a whole: `rating`, `club` and `league`."""

from collections.abc import Iterator

from warledger_rules.clauses import Rule, clause
from warledger_rules.game import ArmyFigure, Budget, Limit, UnitFacts
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import listed


def figures(rules: RuleSet) -> dict[str, ArmyFigure]:
    if (rating := rules.rating) is None:
        return {}

    def worth(unit: UnitFacts) -> int:
        each_model = rating.model + rating.exp * unit.exp + sum(trait.rating for trait in unit.traits)
        return unit.models * each_model + rating.cost * unit.cost

    return {"rating": ArmyFigure("rating", worth, lambda trait: trait.rating, reads_cost=bool(rating.cost))}


def limits(rules: RuleSet) -> Iterator[Limit]:
    if (most := rules.club.most_individuals) is not None:
        yield Limit("club.most-individuals", lambda unit: unit.kind == "individual", most, "individuals")


def budget(rules: RuleSet) -> Budget:
    return Budget(rules.club.battle_size, rules.club.handicap)


def clauses(rules: RuleSet) -> Iterator[Rule]:
    if rating := rules.rating:
        worths = {"each living model": rating.model, "each Exp of each": rating.exp, "each point of cost": rating.cost}
        text = listed((f"{worth} for {what}" for what, worth in worths.items() if worth), "and")
        yield clause("rating", f"An army's rating is {text or 'what its traits add'}.")
    if (most := rules.club.most_individuals) is not None:
        yield clause("club.most-individuals", f"An army has at most {most} serving individuals.")


def club_clauses(rules: RuleSet) -> Iterator[Rule]:
    club, league = rules.club, rules.league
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
    ties = f" Ties go by {', then '.join(league.tie_breaks)}." if league.tie_breaks else ""
    yield clause(
        "league", f"League points: {league.win} for a win, {league.draw} for a draw, {league.loss} for a loss.{ties}"
    )
    if league.forfeit is not None:
        yield clause("league.forfeit", f"League points for an army that forfeits a game: {league.forfeit}.")
    if league.bye:
        yield clause("league.bye", f"League points for a bye: {league.bye}.")
    if league.confirm:
        yield clause(
            "league.confirm", "A battle counts in the tables only once the other side has confirmed its report."
        )
