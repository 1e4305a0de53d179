"""Errors that are known to be about one field."""

from warledger._values.errors import InputError, Problem


class FieldProblem(Problem, frozen=True):
    """`field` is its key."""

    field: str = ""


class FieldError(InputError):
    """What was typed in one field makes no sense."""

    def __init__(self, key: str, text: str) -> None:
        super().__init__(FieldProblem(text, field=key))
