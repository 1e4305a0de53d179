"""What an action leaves to do, and a roll being made one question at a time."""

from typing import Literal

from msgspec import Struct

from warledger import actions
from warledger._campaign.campaign import Campaign
from warledger._engine.projection import Projection
from warledger._values.history import Receipt, Ref, Task
from warledger_rules import effect_words, outcomes, tables
from warledger_rules.compiler import game_of
from warledger_rules.game import Game
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Choice


class RollOption(Struct, frozen=True):
    """A row of a table, with the `results` that give it, or an option to pick by its `label`."""

    label: str
    text: str
    results: tuple[int, ...] = ()


class RollPrompt(Struct, frozen=True):
    """The next thing to add to a roll: one of its `dice`, or else one of its `picks`, which with no `answers` is any name.

    `so_far` is what its dice and picks have come to. `results` are all the numbers that would do.
    """

    kind: Literal["dice", "pick"]
    text: str
    answers: tuple[RollOption, ...]
    results: tuple[int, ...]
    so_far: str


def next_question(campaign: Campaign, roll: actions.Roll, *, amends: Ref | None = None) -> RollPrompt | None:
    """None once the roll is whole. It raises if an answer so far does not fit, or if the roll is not due."""
    from warledger._campaign.deciding import roll_so_far

    def ask(projection: Projection) -> RollPrompt | None:
        game, outcome = roll_so_far(projection, roll, amends)
        if (question := outcome.question) is None:
            return None
        numbers = question.rolled.results if question.dice else ()
        results = tuple(number for number in numbers if not outcomes.fault_in(game, question, number))
        said = effect_words.of_result(outcome.steps) if outcome.steps else ""
        so_far = (
            f"{', '.join(map(str, outcome.numbers))}: {said}"
            if said not in ("", "nothing")
            else ", ".join(map(str, outcome.numbers))
        )
        text = question.text[:1].upper() + question.text[1:]
        return RollPrompt("dice" if question.dice else "pick", text, _answers(game, question), results, so_far)

    return campaign._ask(ask)


def choice_question(rules: RuleSet, choice: Choice) -> RollPrompt:
    """An open choice of an option or a name, asked as a roll's pick is."""
    game = game_of(rules)
    does = {name: effect_words.of_trait(game, game.traits[name]) for name in choice.options if name in game.traits}
    answers = tuple(RollOption(name, does.get(name, "")) for name in choice.options)
    return RollPrompt("pick", "Pick one" if answers else f"A name for the {choice.about}", answers, (), "")


def _answers(game: Game, question: outcomes.RollQuestion) -> tuple[RollOption, ...]:
    if question.kind != "table":
        return tuple(
            RollOption(name, effect_words.of_effect(game, option)) for name, option in question.options.items()
        )
    table = game.tables[question.about]
    return tuple(
        RollOption(
            row.roll,
            f"{tables.row_name(row)}: roll again"
            if tables.row_name(row) in question.barred
            else effect_words.of_row(game, row),
            tuple(one for one in question.rolled.results if tables.row_for(table, one + question.modifier) is row),
        )
        for row in table.rows
    )


def tasks_from(campaign: Campaign, receipt: Receipt) -> tuple[Task, ...]:
    """What there is to do for the units that an action changed, and the rolls and notes that it led to."""
    touched, refs = {change.id for change in receipt.changes}, (receipt.ref, *receipt.targets)
    return tuple(
        task for task in campaign.todo() if task.unit_id in touched - {None} or (task.army_id and task.ref in refs)
    )
