"""Gathers what is wrong with some input, so that it can all be said at once."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from warledger._values.errors import InputError, Problem
from warledger._values.sources import Progress

MOST_PROBLEMS = 200


@dataclass
class Collector:
    """`day_first` says how to read a date such as 03/04/2026, and None means that nobody has said."""

    day_first: bool | None = None
    progress: Progress | None = None
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    doubts: list[Problem] = field(default_factory=list)  # The warnings, each with its place apart.

    def fail(self, text: str, where: str = "", rule: str = "") -> None:
        self.add(Problem(text, where, rule))

    def add(self, problem: Problem) -> None:
        self.problems.append(problem)
        if len(self.problems) >= MOST_PROBLEMS:
            raise _TooMany(*self.problems, hint=f"Stopped after {MOST_PROBLEMS} problems.")

    def warn(self, text: str, where: str = "", rule: str = "") -> None:
        self.doubts.append(Problem(text, where, rule))
        self.warnings.append(str(self.doubts[-1]))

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
                self.add(replace(problem, where=problem.where or where))

    def has_problem_inside(self, where: str) -> bool:
        """Whether a value there could not be read. It has been dropped, so what it would have filled is not missing."""
        return any(problem.where.startswith(f"{where},") for problem in self.problems)

    def raise_problems(self) -> None:
        if self.problems:
            raise InputError(*self.problems)


class _TooMany(InputError):
    pass
