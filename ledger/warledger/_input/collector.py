"""Gathers what is wrong with some input, so that it can all be said at once."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from warledger._values.errors import InputError, Problem

MOST_PROBLEMS = 200
Progress = Callable[[int, int], None]


@dataclass
class Collector:
    """`day_first` says how to read a date such as 03/04/2026, and None means that nobody has said."""

    day_first: bool | None = None
    progress: Progress | None = None
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def fail(self, text: str, where: str = "", rule: str = "") -> None:
        self.problems.append(Problem(text, where, rule))
        if len(self.problems) >= MOST_PROBLEMS:
            raise _TooMany(*self.problems, hint=f"Stopped after {MOST_PROBLEMS} problems.")

    def warn(self, text: str, where: str = "", rule: str = "") -> None:
        self.warnings.append(str(Problem(text, where, rule)))

    def advance(self, done: int, total: int) -> None:
        if self.progress:
            self.progress(done, total)

    @contextlib.contextmanager
    def at(self, where: str) -> Iterator[None]:
        """Notes an InputError raised inside, with its place, and carries on after the block."""
        try:
            yield
        except _TooMany:
            raise
        except InputError as error:
            for problem in error.problems:
                problem = replace(problem, where=problem.where or where)
                self.fail(problem.text, problem.where, problem.rule)

    def finish(self) -> None:
        if self.problems:
            raise InputError(*self.problems)


class _TooMany(InputError):
    pass
