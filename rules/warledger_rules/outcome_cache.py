"""Outcomes that have been worked out before. A long history has few that differ, and to find one is ten times quicker.

An outcome follows from an effect, the player's answers and whatever the walk asked of its subject. So those of one
effect are kept as a tree, with a question for the subject at each node and a branch for each answer.
"""

from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter, methodcaller
from typing import Any, NamedTuple

from warledger_rules import outcomes
from warledger_rules.formulas import FormulaError, Term
from warledger_rules.game import Game
from warledger_rules.mechanisms import Effect, Owner
from warledger_rules.outcomes import NOTHING, Numbers, RollOutcome, Subject

MOST_KEPT = 50_000
Question = Callable[[Subject], Hashable]


class _Node(NamedTuple):
    question: Question
    branches: dict[Hashable, "_Node | RollOutcome"]


class _Recorder:
    """A subject that lists each question put to it, once, with its answer."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.asked: dict[Hashable, tuple[Question, Hashable]] = {}

    def _ask(self, key: Hashable, question: Question) -> Any:
        if key not in self.asked:
            self.asked[key] = question, question(self._subject)
        return self.asked[key][1]

    def _call(self, *call: Any) -> Any:
        return self._ask(call, methodcaller(*call))

    @property
    def owner(self) -> Owner:
        return self._subject.owner  # It is part of the key.

    @property
    def held(self) -> tuple[str, ...]:
        return tuple(self._ask("held", attrgetter("held")))

    @property
    def to_come(self) -> tuple[str, ...]:
        return tuple(self._ask("to_come", attrgetter("to_come")))

    def read(self, term: Term) -> int:
        return int(self._call("read", term))

    def stat_limit(self, stat: str, bonus: int, already: int) -> str:
        return str(self._call("stat_limit", stat, bonus, already))

    def counter_limit(self, counter: str, amount: int, already: int) -> str:
        return str(self._call("counter_limit", counter, amount, already))

    def other_holder(self, trait: str) -> str:
        return str(self._call("other_holder", trait))


_trees: dict[Hashable, _Node | RollOutcome] = {}
_effects: list[Effect] = []  # A key has its effect's id, which no other effect can have while this one is kept.


def outcome(
    game: Game,
    start: Effect,
    subject: Subject,
    numbers: Sequence[int] = (),
    picks: Sequence[str] = (),
    *,
    label: str = "",
    local: Numbers = NOTHING,
    defers: bool = False,
    is_forced: bool = False,
) -> RollOutcome:
    """As `outcomes.outcome`, for an effect that lasts, such as a game's own. The result is shared: do not change it."""
    key = (game, id(start), subject.owner, label, defers, is_forced, *numbers, *picks, *local.items())
    found = _trees.get(key)
    try:
        while type(found) is _Node:
            found = found.branches.get(found.question(subject))
    except FormulaError:
        found = None
    if type(found) is RollOutcome:
        return found
    recorder = _Recorder(subject)
    found = outcomes.outcome(
        game, start, recorder, numbers, picks, label=label, local=local, defers=defers, is_forced=is_forced
    )
    if not found.error:  # The question that raised it has no answer to branch on.
        _keep(key, start, recorder, found)
    return found


def _keep(key: Hashable, start: Effect, recorder: _Recorder, found: RollOutcome) -> None:
    if len(_effects) >= MOST_KEPT:
        _trees.clear()
        _effects.clear()
    _effects.append(start)
    branches = _trees
    for question, answer in recorder.asked.values():
        node = branches.setdefault(key, _Node(question, {}))
        assert isinstance(node, _Node), "the same answers lead to the same question"
        branches, key = node.branches, answer
    branches[key] = found
