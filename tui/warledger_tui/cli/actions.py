"""The command for any action that the library describes."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import click

from warledger import FileSource, InputError, actions, forms, views
from warledger.actions import AnyAction
from warledger.forms import Description, Field
from warledger_tui import league_layout
from warledger_tui.cli.common import Run, command
from warledger_tui.cli.flags import Function, beside, complete_army, complete_unit, encoding_option, recorded
from warledger_tui.cli.printing import draw, progress

Decorator = Callable[[Function], Function]
BY_COMMAND = {description.command: description for description in forms.DESCRIPTIONS.values()}
COMPLETERS = {"unit": complete_unit, "army": complete_army}
LISTS = ("names", "dice", "pairs")
NUMBERS = {"whole": "INTEGER", "count": "INTEGER", "ref": "REF"}


def command_for(description: Description) -> click.Command:
    def function(run: Run, **given: Any) -> None:
        _record(run, description, _parsed(description, _Arguments(run, given)))

    decorated: Function = function
    for decorator in reversed([*_parameters(description), recorded]):
        decorated = decorator(decorated)
    # So that a number such as -2 is not taken for a flag.
    takes_a_minus = any(field.type == "whole" and field.key in description.arguments for field in description.fields)
    name = description.command.split()[-1]
    return command(name, help=description.help, context_settings={"ignore_unknown_options": takes_a_minus})(decorated)


def _parameters(description: Description) -> Iterator[Decorator]:
    fields = {field.key: field for field in description.fields}
    for key in description.arguments:
        yield _argument(fields.pop(key), description)
    for field in fields.values():
        if description.takes(field) or field.flags or field.key == "date":
            yield from _options(field, description)
    if description.is_dated:
        yield beside
    if _reads_a_file(description):
        yield encoding_option


def _reads_a_file(description: Description) -> bool:
    return any(field.type == "file" for field in description.fields)


def _completer(field: Field) -> Any:
    subject = field.completes or (field.about[0] if field.about else "")
    return COMPLETERS.get(subject)


def _argument(field: Field, description: Description) -> Decorator:
    return click.argument(
        field.key,
        type=click.Path(readable=False) if field.type == "file" else str,
        nargs=-1 if field.type in LISTS else 1,
        required=description.requires(field),
        metavar=field.metavar or None,
        shell_complete=_completer(field),
    )


def _help(field: Field) -> str:
    has_a_hint = field.hint and isinstance(field.hint, str)
    return field.help or (f"{field.label}: {field.hint}." if has_a_hint else f"{field.label}.")


def _options(field: Field, description: Description) -> Iterator[Decorator]:
    flags, help = field.flags or (f"--{field.key.replace('_', '-')}",), _help(field)
    if field.type == "switch":
        yield from (
            click.option(f"--{word}", field.key, flag_value=word, help=help.format(word)) for word in field.words[1:]
        )
    elif field.type == "flag":
        yield click.option(*flags, field.key, flag_value=forms.YES, help=help)
    else:
        yield click.option(
            *flags,
            field.key,
            type=click.Choice(field.words, case_sensitive=False) if field.words else str,
            nargs=2 if field.type == "pairs" else 1,
            multiple=field.type in LISTS,
            required=description.requires(field),
            metavar=field.metavar or NUMBERS.get(field.type),
            shell_complete=_completer(field),
            help=f"{help} Repeatable." if field.type in LISTS else help,
        )


class _Arguments(forms.Values):
    def __init__(self, run: Run, given: dict[str, Any]) -> None:
        self.given = given
        super().__init__(
            {key: _flat(value) if isinstance(value, tuple) else value or "" for key, value in given.items()}
        )
        self._run = run

    def file(self, key: str) -> FileSource:
        return self._run.file(self[key])


def _flat(values: tuple[Any, ...]) -> list[str]:
    """A flag that takes two words gives them as a pair."""
    return [word for value in values for word in (value if isinstance(value, tuple) else [value])]


def _parsed(description: Description, values: _Arguments) -> AnyAction:
    """A word where a number belongs is wrong usage. Empty text and wrong dice are bad input, as the library finds them."""
    for field in description.fields:
        # In a form, an empty field means the default. Here it is more likely a variable that was not set.
        if field.type in NUMBERS and values.given.get(field.key) == "":
            raise click.BadParameter("it is empty, where a number belongs", param_hint=field.key.upper())
    try:
        return forms.parse(description, values)
    except InputError as error:
        checked = {field.key: field for field in description.fields if field.type not in ("text", "dice")}
        for problem in error.problems:
            if isinstance(problem, forms.FieldProblem) and problem.field in checked:
                raise click.BadParameter(problem.text, param_hint=problem.field.upper()) from None
        raise


def _record(run: Run, description: Description, action: AnyAction) -> None:
    if isinstance(action, actions.PairRound):
        _record_and_show_round(run, action)
        return
    with progress("Reading") if _reads_a_file(description) else contextlib.nullcontext() as advance:
        run.record(action, advance)


def _record_and_show_round(run: Run, action: actions.PairRound) -> None:
    """Its JSON has the round beside the receipt."""
    drawn = partial(views.round_drawn, run.campaign, action, **run.options)
    run.record(action, more_json=drawn)
    if run.receipt and not run.json:
        draw(league_layout.one_round(run.state, drawn(run.receipt)))
