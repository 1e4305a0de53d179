"""What a unit gains as its Exp rises: `troop.rank`, `rank` and `advance`."""

from collections.abc import Iterator, Mapping

from warledger_rules import effect_words
from warledger_rules.clauses import Rule, clause, kinds_in_words
from warledger_rules.game import Game, Rank
from warledger_rules.mechanisms import Effect
from warledger_rules.ruleset import RuleSet, TroopRank
from warledger_rules.values import UNIT_KINDS, ChoiceKind, counted, listed


def ranks(rules: RuleSet) -> Iterator[Rank]:
    for name, troop_rank in rules.troop.rank.items():
        picks: list[ChoiceKind] = ["power"] * troop_rank.powers
        picks += ["hsa"] * troop_rank.hsas
        yield Rank(
            "troop.rank",
            name,
            troop_rank.exp,
            ("troop",),
            bonuses=troop_rank.bonus,
            stat_choice=troop_rank.choose,
            group_picks=tuple(picks),
            by_exp_held=True,
        )
    for name, rank in rules.rank.items():
        yield Rank(f"rank.{name}", name, rank.exp, rank.kinds or UNIT_KINDS, rank)
    for kind in UNIT_KINDS if rules.advance else ():
        for exp in getattr(rules.advance, kind):
            yield Rank("advance", "", exp, (kind,))


def clauses(game: Game) -> Iterator[Rule]:
    for rank in (rank for rank in game.ranks if rank.name and not rank.by_exp_held):
        who = "A unit is" if rank.kinds == UNIT_KINDS else f"{kinds_in_words(rank.kinds).capitalize()} are"
        gains = effect_words.of_effect(game, rank.effect or Effect())
        yield clause(
            rank.id,
            f"{who} {rank.name} from {rank.exp} Exp{': ' if gains else ''}{gains}.",
            "Exp that it has spent still counts. Exp that it began with gives the name and nothing else.",
        )
    lines = [
        f"{kinds_in_words([kind]).capitalize()} at {', '.join(map(str, totals))}."
        for kind, totals in game.advances.items()
        if totals
    ]
    if lines:
        yield clause(
            "advance",
            "\n".join(["A unit earns a roll at each of these Exp totals.", *lines]),
            "The Exp is not spent. Exp that a unit began with earns none, and Exp that it has spent still counts.",
        )


def troop_clauses(rules: RuleSet) -> Iterator[Rule]:
    troop = rules.troop
    if troop.rank:
        lines = [_rank(name, rank) for name, rank in sorted(troop.rank.items(), key=lambda named: named[1].exp)]
        if troop.cap:
            lines.append(f"Caps: {', '.join(f'{stat} {cap}' for stat, cap in troop.cap.items())}.")
        powers = [f"{power} ({listed(only)} only)" if only else power for power, only in troop.powers.items()]
        if powers:
            lines.append(f"Special Powers: {', '.join(powers)}.")
        yield clause(
            "troop.rank",
            "\n".join(["Ranks add up.", *lines]),
            "Every model gains, and whatever passes a cap is lost. A rank's HSA is free.",
            "Choices wait on the to-do list and never hold up a battle.",
        )


def _rank(name: str, rank: TroopRank) -> str:
    gains = _bonuses(rank.bonus, "and") + _bonuses(rank.choose, "or")
    gains += [counted(n, what) for n, what in ((rank.powers, "Special Power"), (rank.hsas, "HSA")) if n]
    return f"{name} from {rank.exp} Exp" + (f": {', and '.join(gains)}." if gains else ".")


def _bonuses(bonus: Mapping[str, int], last: str) -> list[str]:
    return [listed((f"+{amount} {stat}" for stat, amount in bonus.items()), last)] if bonus else []
