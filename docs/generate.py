"""Writes the pages of the reference that come from the code: `make reference`. A test holds that they are current."""

import ast
import inspect
import re
import textwrap
from functools import cache
from importlib import import_module
from pathlib import Path

import click
import msgspec
from msgspec import inspect as types

import warledger
from warledger_rules.mechanisms import Choosing
from warledger_tui.cli import main

FOLDER = Path(__file__).parent / "reference"
NOTICE = "This page is written from the code, by `make reference`."
MODULES = {
    "api.md": "warledger",
    "api-actions.md": "warledger.actions",
    "api-events.md": "warledger.events",
    "api-forms.md": "warledger.forms",
    "api-views.md": "warledger.views",
    "api-table.md": "warledger.table",
    "api-reports.md": "warledger.reports",
}
ERRORS = [name for name, kind in inspect.getmembers(warledger, inspect.isclass) if issubclass(kind, Exception)]
WHEN_READING = {"InputError", "StorageError"}
WHEN_RECORDING = WHEN_READING | {"Refusal", "Unanswered", "WouldConflict", "Stale"}
ERRORS_IN_WORDS = """Under each function are the errors that it may raise, each a [`LedgerError`](api.md#ledgererror).
`InputError` is for a name, ref, date or file that makes no sense, and `StorageError` for a ledger that can no longer be read
or written. Only recording raises the others, which [the guide](../library.md#handle-errors) explains."""
OTHER_TYPES = "These appear in the fields and signatures above. They describe values, and are not for importing."


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in line)} |" for line in lines)


def code(text):
    return f"`{text}`" if text else ""


def definition(thing):
    return ast.parse(textwrap.dedent(inspect.getsource(inspect.unwrap(thing)))).body[0]


def prose(docstring):
    """A paragraph that is laid out in columns keeps its layout."""
    paragraphs = inspect.cleandoc(docstring or "").split("\n\n")
    is_laid_out = re.compile(r"^ |^[\w, ]+: .*\n(?: |[\w, ]+: )", re.MULTILINE).search
    return "\n\n".join(f"```text\n{one}\n```" if is_laid_out(one) else one for one in paragraphs)


def public_spelling(node):
    """Without the names by which the source reaches a type."""
    text = re.sub(r"\b(?:ev|events)\.|\b_(?=[A-Z])", "", ast.unparse(node)).replace("dt.", "datetime.")
    return re.sub(r", extra=\w+", "", text.replace("FrozenDict()", "{}"))


def default_of(node):
    """What a field starts as, without any `field(...)` round it."""
    if not (isinstance(node, ast.Call) and ast.unparse(node.func) == "field"):
        return public_spelling(node) if node else ""
    given = {one.arg: one.value for one in node.keywords}
    if factory := given.get("default_factory"):
        return public_spelling(factory.body) if isinstance(factory, ast.Lambda) else f"{public_spelling(factory)}()"
    return default_of(given.get("default"))


def errors_of(function, node, owner):
    takes = [argument.arg for argument in (*node.args.args, *node.args.kwonlyargs)]
    named = {word for word in re.findall(r"\w+", function.__doc__ or "") if word in (*ERRORS, "FieldError")}
    if node.args.kwarg and "Options" in ast.unparse(node.args.kwarg):
        return named | WHEN_RECORDING
    is_a_query = owner in (warledger.Campaign, warledger.Glance, warledger.reports.Sections) or "campaign" in takes
    return named | WHEN_READING if is_a_query else named


def function_section(name, function, owner=None):
    node = definition(function)
    node.args.args = [argument for argument in node.args.args if argument.arg not in ("self", "cls")]
    returns = f" -> {public_spelling(node.returns)}" if node.returns and node.name != "__init__" else ""
    errors = ", ".join(map(code, sorted(errors_of(function, node, owner)))) or "none"
    arguments = public_spelling(node.args).replace("=", " = ")
    signature = f"```py\n{name}({arguments}){returns}\n```"
    return [f"{'###' if owner else '##'} {name}", signature, prose(function.__doc__), f"Errors: {errors}."]


def own_classes(kind):
    return [one for one in reversed(kind.__mro__) if one.__module__.startswith("warledger")]


def field_rows(kind):
    """Its declared fields, what its constructor sets, and its properties."""
    rows = {}
    for node in (node for one in own_classes(kind) for node in definition(one).body):
        if isinstance(node, ast.AnnAssign):
            rows[node.target.id] = [code(public_spelling(node.annotation)), code(default_of(node.value)), ""]
        elif isinstance(node, ast.FunctionDef) and any("property" in ast.unparse(one) for one in node.decorator_list):
            about = " ".join((ast.get_docstring(node) or "").split())
            rows[node.name] = [code(public_spelling(node.returns)), "", f"Read-only. {about}".strip()]
        elif isinstance(node, ast.FunctionDef) and node.name == "__init__":
            given = {one.arg: one.annotation for one in (*node.args.args, *node.args.kwonlyargs) if one.annotation}
            typed = (one for one in node.body if isinstance(one, ast.AnnAssign))
            given |= {ast.unparse(one.target).removeprefix("self."): one.annotation for one in typed}
            for inner in ast.walk(node):
                if isinstance(inner, ast.Attribute) and isinstance(inner.ctx, ast.Store):
                    rows.setdefault(
                        inner.attr, [code(public_spelling(given[inner.attr])) if inner.attr in given else "", "", ""]
                    )
    return [[code(name), *rest] for name, rest in rows.items() if not name.startswith("_")]


def class_section(name, kind):
    parts = [f"## {name}"]
    if issubclass(kind, Exception):
        base = next(one for one in kind.__mro__[1:] if not one.__name__.startswith("_"))
        parts.append(f"A kind of `{base.__name__}`.")
    if tag := getattr(getattr(kind, "__struct_config__", None), "tag", None):
        parts.append(f"In JSON it is `{tag}`.")
    parts.append(prose(ast.get_docstring(definition(kind))))
    if kind is warledger.RuleSet:
        parts.append("[Every key](rules-keys.md) has the fields of those tables.")
    if rows := field_rows(kind):
        used = [column for column in range(4) if any(row[column] for row in rows)]
        heads = ["Field", "Type", "Default", "Note"]
        parts.append(table([heads[column] for column in used], [[row[column] for column in used] for row in rows]))
    members = {key: value for one in own_classes(kind) for key, value in vars(one).items()}
    for key, member in members.items():
        function = getattr(member, "__func__", member)
        is_made_by_users = (
            key == "__init__" and kind is not warledger.Campaign and not issubclass(kind, Exception | tuple)
        )
        is_public = inspect.isfunction(function) and (is_made_by_users or not key.startswith("_"))
        if is_public and function.__module__.startswith("warledger") and function.__code__.co_filename.endswith(".py"):
            parts += function_section(f"{name}()" if is_made_by_users else f"{name}.{key}", function, kind)
    return [part.replace("()(", "(") for part in parts]


def value_in_words(value):
    if isinstance(value, frozenset | set):
        return repr(sorted(value))
    if isinstance(value, dict) and len(repr(value)) > 600:
        return f"A mapping of {type(next(iter(value.values()))).__name__}"
    words = re.sub(r"\b(?:warledger\w*|typing|collections\.abc|os)\.(?:\w+\.)*", "", repr(value))
    return re.sub(r"Annotated\[(\w+), msgspec\.Meta\([^)]*\)\]", r"\1", words).replace("NoneType", "None")


@cache
def declaration(module, name):
    """The module that defines a name, and the statement there. None for one that is not Warledger's."""
    if not module.startswith("warledger"):
        return None
    tree = ast.parse(inspect.getsource(import_module(module)))
    for node in tree.body:
        targets = [getattr(node, "target", None), *getattr(node, "targets", ())]
        if name in (getattr(node, "name", None), *(getattr(one, "id", None) for one in targets)):
            return module, node
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, ast.ImportFrom) else ():
            if (alias.asname or alias.name) == name:
                return declaration(node.module, alias.name)
    return None


def with_limits_as_numbers(text, module):
    return re.sub(r"\b[A-Z][A-Z_]{3,}\b", lambda limit: repr(getattr(import_module(module), limit[0])), text)


def other_types(text, modules):
    """The types that a page's text names and that no page defines: the aliases as rows, and the classes as sections."""
    known = {name for module in MODULES.values() for name in import_module(module).__all__}
    known.add("Game")  # The compiled rules are not public. A form has them for Warledger's own descriptions.
    rows, sections, unread = [], [], [(text, modules)]
    while unread:
        text, modules = unread.pop()
        text = re.sub(r"(?ms)^## RuleSet$.*?(?=^##)|Literal\[[^]]*\]", "", text)
        typed = " ".join(re.findall(r"(?m)(?<=^```py\n).*|(?<=` \| `)[^`]*", text))
        for name in sorted(set(re.findall(r"\b[A-Z]\w+", typed)) - known):
            found = (declaration(module, spelling) for module in modules for spelling in (name, f"_{name}"))
            if declared := next(filter(None, found), None):
                known.add(name)
                module, node = declared
                if isinstance(node, ast.ClassDef):
                    parts = class_section(name, getattr(import_module(module), node.name))
                    sections.append([re.sub(r"^#", "##", part) for part in parts])
                    unread.append(("\n".join(parts), [module]))
                else:
                    rows.append([code(name), code(with_limits_as_numbers(public_spelling(node.value), module))])
                    unread.append((" | ".join(rows[-1]), [module]))
    return sorted(rows), [part for section in sorted(sections) for part in section]


def module_page(name):
    module, parts, others, sources = import_module(name), [], [], {name}
    for key in module.__all__:
        value = getattr(module, key)
        sources.add(getattr(value, "__module__", name))
        if inspect.isclass(value) and value.__module__.startswith("warledger"):
            parts += class_section(key, value)
        elif inspect.isfunction(inspect.unwrap(value)):
            parts += function_section(key, value)
        elif not inspect.ismodule(value):
            others.append([code(key), code(value_in_words(value))])
    pages = " · ".join(f"[`{other}`]({page})" for page, other in MODULES.items())
    aliases = ["## Constants and type aliases", table(["Name", "Is"], others)] if others else []
    rows, sections = other_types("\n".join(parts), sorted(sources))
    parts += [*aliases, "## Other types", OTHER_TYPES, table(["Name", "Is"], rows) if rows else "", *sections]
    return [f"# The API: `{name}`", f"{NOTICE} {pages}", prose(module.__doc__), ERRORS_IN_WORDS, *parts]


def commands(group, context):
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        inner = click.Context(command, context, name)
        yield inner
        if isinstance(command, click.Group):
            yield from commands(command, inner)


def flag_rows(context):
    records = (one.get_help_record(context) for one in context.command.params if isinstance(one, click.Option))
    return [(code(flags), about) for flags, about in filter(None, records)]


def commands_page():
    every = list(commands(main, click.Context(main, info_name="warledger")))
    every_flag = [row for context in every for row in flag_rows(context)]
    shared = [row for row in dict.fromkeys(every_flag) if every_flag.count(row) >= 8]
    parts = ["# Commands", f"{NOTICE} [The command line](command-line.md) has what they all share."]
    parts += ["## Flags that many commands take", table(["Flag", "Meaning"], shared)]
    for context in every:
        command, rows = context.command, flag_rows(context)
        usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
        example = command.epilog.rpartition("\n")[2].strip()
        parts += [f"## {context.command_path.removeprefix('warledger ')}", prose(command.help.replace("\b\n", ""))]
        parts.append(f"```sh\n{usage}\n{example}  # for example\n```")
        if own := [row for row in rows if row not in shared]:
            parts.append(table(["Flag", "Meaning"], own))
        if common := [code(re.search(r"--[\w-]+", flags)[0]) for flags, about in rows if (flags, about) in shared]:
            parts.append(f"It takes {', '.join(common)}.")
    return parts


def type_in_words(kind):
    match kind:
        case types.Metadata():
            return type_in_words(kind.type)
        case types.UnionType():
            return ", or ".join(type_in_words(one) for one in kind.types if not isinstance(one, types.NoneType))
        case types.IntType() | types.FloatType():
            limits = "".join(
                f" {word} {limit:,}" for word, limit in (("from", kind.ge), ("to", kind.le)) if limit is not None
            )
            return f"{'whole number' if isinstance(kind, types.IntType) else 'number'}{limits}"
        case types.LiteralType():
            return " or ".join(f'`"{value}"`' for value in kind.values)
        case types.DictType():
            return f"table, by name, of {type_in_words(kind.value_type)}"
        case types.VarTupleType() | types.ListType():
            return f"list of {type_in_words(kind.item_type)}"
        case types.TupleType():
            return f"list of {len(kind.item_types)}"
        case types.StructType():
            return "[effects](#effects)" if kind.cls in Choosing.__mro__ else "table"
    return {types.StrType: "text", types.BoolType: "true or false"}[type(kind)]


def tables_in(kind, path):
    """Each table of keys that a type holds, with its place in the file."""
    match kind:
        case types.Metadata():
            yield from tables_in(kind.type, path)
        case types.UnionType():
            for one in kind.types:
                yield from tables_in(one, path)
        case types.DictType():
            yield from tables_in(kind.value_type, f"{path}.NAME")
        case types.VarTupleType() | types.ListType():
            yield from tables_in(kind.item_type, path)
        case types.StructType() if kind.cls not in Choosing.__mro__:
            yield path, kind
            for field in kind.fields:
                yield from tables_in(field.type, f"{path}.{field.encode_name}".lstrip("."))


def rules_tables():
    return [*tables_in(types.type_info(warledger.RuleSet), ""), ("Effects", types.type_info(Choosing))]


def default_in_words(field):
    if field.required:
        return "Needed"
    is_empty = field.default is msgspec.NODEFAULT or field.default is None or field.default in ((), "", {})
    return (
        ""
        if is_empty or isinstance(field.default, msgspec.Struct)
        else code(msgspec.json.encode(field.default).decode())
    )


def rules_keys_page():
    meanings = "[The rules file](rules-file.md) and [the house rules](house-rules.md) say what each key means."
    parts = [
        "# Every key of a rules file",
        f"{NOTICE} {meanings} Where a key takes a number or text, the text is a formula.",
    ]
    for path, kind in rules_tables():
        has_effects = issubclass(kind.cls, Choosing) and kind.cls is not Choosing
        fields = [one for one in kind.fields if not (has_effects and one.name in Choosing.__struct_fields__)]
        parts.append(f"## {path or 'The top of the file'}")
        rows = [[code(one.encode_name), type_in_words(one.type), default_in_words(one)] for one in fields]
        parts += [
            table(["Key", "Takes", "Default"], rows),
            "It also takes any of the [effects](#effects)." * has_effects,
        ]
    return parts


def pages():
    """The text of each, by its file's name."""
    made = {page: module_page(name) for page, name in MODULES.items()}
    made |= {"commands.md": commands_page(), "rules-keys.md": rules_keys_page()}
    return {name: "\n\n".join(filter(None, parts)) + "\n" for name, parts in made.items()}


if __name__ == "__main__":
    for file_name, text in pages().items():
        (FOLDER / file_name).write_text(text, "utf-8")
