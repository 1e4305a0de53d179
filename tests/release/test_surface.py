"""Nothing that a release offered may disappear. Running this file adds what is new to surface.txt."""

import inspect
import subprocess
import sys
import typing
from pathlib import Path

import click
import msgspec

import warledger
from warledger import actions, events, reports, table, views
from warledger_tui.cli import main

PROMISED = Path(__file__).with_name("surface.txt")


def arguments(name, function):
    """An argument that can be given by position is promised that position, and one with a default stays optional."""
    for place, given in enumerate(inspect.signature(function).parameters.values()):
        where = "" if given.kind in (given.KEYWORD_ONLY, given.VAR_KEYWORD) else f" at {place}"
        optional = "" if given.default is given.empty else " optional"
        yield f"{name}({given.name}){where}{optional}"


def members(name, kind):
    errors = [base.__name__ for base in kind.__mro__[1:] if issubclass(base, warledger.LedgerError)]
    yield from (f"{name} is a {base}" for base in errors if not base.startswith("_"))
    if issubclass(kind, msgspec.Struct):
        for place, field in enumerate(msgspec.structs.fields(kind)):
            renamed = "" if field.encode_name == field.name else f" as {field.encode_name}"
            if field.encode_name.startswith("_"):
                continue
            is_only_for_json = field.name.startswith("_")
            yield (
                f"{name} in JSON has {field.encode_name}"
                if is_only_for_json
                else f"{name}.{field.name} at {place}{renamed}"
            )
    elif typing.is_typeddict(kind):
        yield from (f"{name}[{key}]" for key in kind.__annotations__)
    for base in (base for base in kind.__mro__ if base.__module__.startswith("warledger")):
        for member, value in vars(base).items():
            if not member.startswith("_") and (inspect.isfunction(value) or isinstance(value, property)):
                yield f"{name}.{member}"
                yield from arguments(f"{name}.{member}", value) if inspect.isfunction(value) else ()


def library():
    for module in (warledger, actions, events, reports, table, views):
        for short in module.__all__:
            yield (name := f"{module.__name__}.{short}")
            if inspect.isclass(value := getattr(module, short)):
                yield from members(name, value)
            elif inspect.isfunction(value):
                yield from arguments(name, value)
    yield from (f"entry kind {kind}" for kind in warledger.ENTRY_KINDS)
    yield from (f"conflict kind {kind}" for kind in typing.get_args(events.ConflictKind))
    for rules in ("warzone", "40k"):
        yield from (
            f"setting {rules} {key}" for key in reports.rule_values(warledger.create(rules=rules).state().rules)
        )


def commands(name="$ warledger", command=main):
    yield name
    for place, given in enumerate(command.params):
        spellings = [*given.opts, *given.secondary_opts] if isinstance(given, click.Option) else [f"argument {place}"]
        yield from (f"{name} {spelling}" for spelling in spellings)
        yield from (f"{name} {spellings[-1]} {choice}" for choice in getattr(given.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for inner in command.list_commands(context):
            yield from commands(f"{name} {inner}", command.get_command(context, inner))


def offered():
    return {*library(), *commands()}


def promised():
    return set(PROMISED.read_text("utf-8").splitlines())


def test_all_that_was_promised_is_still_offered():
    """What was promised as a property can be read just the same from a field."""
    now = offered()
    readable = {line.partition(" at ")[0] for line in now if "(" not in line}
    assert sorted(promised() - now - readable) == []


def test_nothing_is_offered_by_accident():
    assert sorted(offered() - promised()) == []


def test_importing_has_no_side_effects(tmp_path):
    program = """
import gc, sys, threading
touched = []
sys.addaudithook(lambda event, args: touched.append(args) if event in ("os.mkdir", "socket.connect") else None)
import warledger
assert not touched and gc.isenabled() and threading.active_count() == 1
assert not {"textual", "rich", "click", "jinja2", "filelock"} & set(sys.modules)
"""
    result = subprocess.run([sys.executable, "-B", "-c", program], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout + result.stderr, list(tmp_path.iterdir())) == (0, "", [])


if __name__ == "__main__":
    PROMISED.write_text("".join(f"{line}\n" for line in sorted(promised() | offered())), "utf-8")
