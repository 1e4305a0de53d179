"""One family of errors. Each holds every problem that was found, not only the first."""

from msgspec import Struct

from warledger._values.history import Receipt
from warledger._values.questions import Question


class Problem(Struct, frozen=True):
    """One thing that is wrong: the cause, the file and place where known, and the house rule if one is broken.

    `option` is the argument or option that would get round it, such as "force", for a front end to offer in its own way.
    """

    text: str
    where: str = ""
    rule: str = ""
    option: str = ""

    def __str__(self) -> str:
        text = f"{self.text.removesuffix('.')} ({self.rule})" if self.rule else self.text
        text = f"{self.where}: {text}" if self.where else text
        return text if text.endswith((".", "?")) else f"{text}."


class LedgerError(Exception):
    """Something could not be done, and nothing was written."""

    title: str = "That did not work"
    problems: tuple[Problem, ...]

    def __init__(self, *problems: Problem | str, hint: str = "") -> None:
        self.problems = tuple(Problem(problem) if isinstance(problem, str) else problem for problem in problems)
        self.hint = hint
        super().__init__(*self.problems)

    def __str__(self) -> str:
        return "\n".join([*map(str, self.problems), *filter(None, [self.hint])])


class InputError(LedgerError):
    """A file, name or value makes no sense."""

    title = "Check the input"


class Refusal(LedgerError):
    """The action breaks a house rule. Each problem names its rule."""

    title = "Against the rules"


class Unanswered(Refusal):
    """Warledger cannot know something, and will not guess. Do it again with `answers` for its `questions`."""

    title = "Something must be settled first"

    def __init__(self, *problems: Problem | str, hint: str = "", questions: tuple[Question, ...] = ()) -> None:
        super().__init__(*problems, hint=hint)
        self.questions = questions


class _Previewed(LedgerError):
    """It carries a preview of what the action would do."""

    def __init__(self, *problems: Problem | str, hint: str = "", receipt: Receipt | None = None) -> None:
        super().__init__(*problems, hint=hint)
        if receipt is not None:
            self.receipt = receipt


class WouldConflict(_Previewed):
    """The action would leave other entries in conflict. `receipt` previews it; pass `confirm=True` to go ahead."""

    title = "Other entries depend on this"


class Stale(_Previewed):
    """The action would no longer do what the preview given as `expect` showed. `receipt` previews it afresh."""

    title = "The campaign has changed"


class StorageError(LedgerError):
    """The ledger could not be found, read, locked or written."""

    title = "The file could not be used"


class BusyLedger(StorageError):
    """Another program held the ledger's lock for longer than `lock_timeout`. It is safe to try again."""


class DamagedLedger(StorageError):
    """The file is not a whole ledger. `warledger.repair` saves what can be saved of the one at `path`."""

    title = "The ledger is damaged"

    def __init__(self, *problems: Problem | str, hint: str = "", path: str = "") -> None:
        super().__init__(*problems, hint=hint)
        self.path = path


class NewerFormat(StorageError):
    """A later release of Warledger wrote this file."""

    title = "Upgrade Warledger"
