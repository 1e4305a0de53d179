"""Formulas: Python's expressions on whole numbers, with nothing in reach but the names that they are given.

They are stored as text in a ledger's rules, so what they mean is part of the file format.
"""

import ast
import operator
import re
import threading
import unicodedata
import warnings
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cache, lru_cache
from typing import Any, NamedTuple

from msgspec import Struct

LONGEST, DEEPEST, LARGEST = 1000, 40, 1_000_000_000
LONGEST_LIST_SHOWN = 12
TRAIT_FUNCTIONS = ("has", "count", "unnamed")
_FUNCTIONS: dict[str, Callable[..., int]] = {"min": min, "max": max, "abs": abs}
_ARITHMETIC: dict[type, Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
}
_COMPARISONS: dict[type, Callable[..., int]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_OPPOSITES: dict[type, ast.cmpop] = {
    ast.Eq: ast.NotEq(),
    ast.NotEq: ast.Eq(),
    ast.Lt: ast.GtE(),
    ast.LtE: ast.Gt(),
    ast.Gt: ast.LtE(),
    ast.GtE: ast.Lt(),
}
# As a word processor writes them, and as `why` does.
_TYPOGRAPHY = {"×": "*", "−": "-", "–": "-", "≤": "<=", "≥": ">=", "≠": "!=", "‘": "'", "’": "'", "“": '"', "”": '"'}
_QUOTED = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")
_HINTS = (
    (r"[\w)] x [\w(]", "To multiply, write *"),
    (r"\b\d*[dD]\d+\b", "Dice cannot be part of a formula. Roll them on a table, whose rows can read `roll`"),
    (r"(?<![<>=!])=(?!=)", "To compare, write =="),
    (r"&&|\|\||!(?!=)", "Write and, or and not in words"),
    (r"\bif\b(?!.*\belse\b)|^if\b|\?", "A condition is written A if CONDITION else B"),
)
_lock = threading.Lock()  # The one evaluator holds the values of the formula that it is working on.


class FormulaError(ValueError):
    """`column` counts characters from 1. It is None for an error that depends on the values."""

    def __init__(self, cause: str, column: int | None = None) -> None:
        super().__init__(cause)
        self.column = column


class Term(NamedTuple):
    """A name that a formula reads, such as enemy.units.goals. For has('X') and count('X'), `trait` is the X."""

    path: tuple[str, ...]
    trait: str = ""

    def __str__(self) -> str:
        return ".".join(self.path) + (f"({self.trait!r})" if self.trait else "")


class Formula(Struct, frozen=True, eq=False):
    """Each of its `terms` is first met at that one of the `columns`. In the `tree`, a term is a name, which is its index."""

    text: str
    terms: tuple[Term, ...]
    columns: tuple[int, ...]
    tree: ast.expr
    template: str


class Worked(NamedTuple):
    """A formula's value, and its `working`, such as "3 × goals 2 + 2 × star 1"."""

    value: int
    working: str


def as_term(name: str) -> str:
    """How a formula writes the name of a stat, a counter, a tally or a figure."""
    return unicodedata.normalize("NFKC", re.sub(r"[\s-]", "_", name))


def tidied(text: str) -> str:
    """On one line, and with plain signs. An error's column counts in this."""
    parts = _QUOTED.split(text)  # Every second part is a trait's name, which may itself have such a sign.
    parts[::2] = [part.translate(str.maketrans(_TYPOGRAPHY)) for part in parts[::2]]
    return " ".join("".join(parts).split())


@lru_cache(maxsize=8192)
def parse(text: str) -> Formula:
    """Raises FormulaError."""
    if len(text) > 2 * LONGEST:  # A rules file is held to half of this, which leaves the compiler room to add to one.
        raise FormulaError(f"it is {len(text):,} characters long, and the limit is {LONGEST:,}", 1)
    text = tidied(text)
    try:
        with warnings.catch_warnings(action="ignore"):  # Python remarks on such things as "1if".
            source = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        hint = next((f". {hint}" for pattern, hint in _HINTS if re.search(pattern, text)), "")
        column = getattr(error, "offset", 1) or len(text)
        raise FormulaError(f"it cannot be read as a formula{hint}", min(column, len(text)) or 1) from None
    reader = _Reader(text)
    tree = reader.number(source, 1)
    if "#" in "".join(_QUOTED.split(text)[::2]):
        raise FormulaError("a comment goes outside the formula's quotes", text.rindex("#") + 1)
    return Formula(text, tuple(reader.columns), tuple(reader.columns.values()), tree, _template(tree))


class _Reader:
    """Rebuilds a tree from the nodes that are allowed, so that nothing else can be in it."""

    def __init__(self, text: str) -> None:
        self.text, self.columns = text, dict[Term, int]()

    def column(self, node: ast.expr) -> int:
        return len(self.text.encode()[: node.col_offset].decode()) + 1

    def number(self, node: ast.expr, depth: int) -> ast.expr:
        return self.value(node, depth, indexes=0)

    def value(self, node: ast.expr, depth: int, indexes: int) -> ast.expr:
        """It must give a number once it has been indexed so many times."""
        if depth > DEEPEST:
            raise FormulaError(f"it is nested more than {DEEPEST} deep", self.column(node))
        depth += 1
        if isinstance(node, ast.Subscript):
            return ast.Subscript(self.value(node.value, depth, indexes + 1), self.number(node.slice, depth), ast.Load())
        if isinstance(node, ast.List) and node.elts and indexes:
            return ast.List([self.value(item, depth, indexes - 1) for item in node.elts], ast.Load())
        if indexes or isinstance(node, ast.List):
            raise FormulaError("a list goes with an index, as in [15, 25, 30][amount - 1]", self.column(node))
        return self._scalar(node, depth)

    def _scalar(self, node: ast.expr, depth: int) -> ast.expr:
        def numbers(nodes: Sequence[ast.expr]) -> list[ast.expr]:
            return [self.number(one, depth) for one in nodes]

        match node:
            case ast.Constant(value=int(value)) if value <= LARGEST:
                return ast.Constant(int(value))
            case ast.Name(id="true" | "false" as word):
                return ast.Constant(int(word == "true"))
            case ast.Name() | ast.Attribute():
                return self._term(node, Term(self._path(node)))
            case ast.BinOp() if type(node.op) in _ARITHMETIC:
                return ast.BinOp(self.number(node.left, depth), node.op, self.number(node.right, depth))
            case ast.UnaryOp() if type(node.op) in _ARITHMETIC:
                return ast.UnaryOp(node.op, self.number(node.operand, depth))
            case ast.BoolOp():
                return ast.BoolOp(node.op, numbers(node.values))
            case ast.Compare() if all(type(sign) in _COMPARISONS for sign in node.ops):
                return ast.Compare(self.number(node.left, depth), node.ops, numbers(node.comparators))
            case ast.IfExp():
                body, test, orelse = numbers([node.body, node.test, node.orelse])
                return ast.IfExp(test, body, orelse)
            case ast.Call(func=ast.Name(id=name), keywords=[]) if name in _FUNCTIONS:
                if (len(node.args) == 1) != (name == "abs") or not node.args:
                    raise FormulaError(
                        f"{name} takes {'one number' if name == 'abs' else 'two numbers or more'}", self.column(node)
                    )
                return ast.Call(ast.Name(name, ast.Load()), numbers(node.args), [])
            case ast.Call(args=[ast.Constant(value=str(trait))], keywords=[]) if trait.strip():
                if (path := self._path(node.func))[-1] in TRAIT_FUNCTIONS:
                    return self._term(node, Term(path, trait))
            case ast.BinOp():
                before = len(self.text.encode()[: node.left.end_col_offset].decode())
                raise FormulaError(_why_not(node), len(self.text) - len(self.text[before:].lstrip(" )")) + 1)
        raise FormulaError(_why_not(node), self.column(node))

    def _path(self, node: ast.expr) -> tuple[str, ...]:
        names = []
        while isinstance(node, ast.Attribute):
            names.append(node.attr)
            node = node.value
        if not isinstance(node, ast.Name):
            raise FormulaError("a dot goes between two names, as in army.gold", self.column(node))
        return (node.id, *reversed(names))

    def _term(self, node: ast.expr, term: Term) -> ast.Name:
        self.columns.setdefault(term, self.column(node))
        return ast.Name(str(list(self.columns).index(term)), ast.Load())


def _why_not(node: ast.expr) -> str:
    match node:
        case ast.Constant(value=int()):
            return f"a number is at most {LARGEST:,}"
        case ast.Constant(value=float()):
            return "there are no fractions. For half of x, write x // 2"
        case ast.Constant(value=str()):
            return "text goes only in has('X') or count('X')"
        case ast.BinOp(op=ast.Div()):
            return "there are no fractions. Write // to divide and round down"
        case ast.Tuple():
            return "a comma goes only in a list, min or max. Write a number without one, as in 10000"
        case ast.Call():
            return "the functions are min, max, abs, has('X'), count('X') and unnamed('X'), with the name of a trait in quotes"
    return "a formula has only + - * // %, comparisons, and, or, not, A if C else B, and a list with an index"


def _template(tree: ast.expr) -> str:
    """The formula with {0}, {1} and so on for its terms."""

    class Placeholders(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.Name:
            return ast.Name(f"{{{node.id}}}", ast.Load()) if node.id.isdecimal() else node

        def visit_List(self, node: ast.List) -> ast.AST:
            """A whole table of figures would hide the index, which is what there is to explain."""
            is_long = sum(isinstance(one, ast.Constant) for one in ast.walk(node)) > LONGEST_LIST_SHOWN
            return ast.Name("table", ast.Load()) if is_long else self.generic_visit(node)

    return ast.unparse(Placeholders().visit(deepcopy(tree))).replace(" * ", " × ")


def _within_limits(operation: Callable[..., int]) -> Callable[..., int]:
    def checked(*numbers: int) -> int:
        try:
            result = operation(*numbers)
        except ZeroDivisionError:
            raise FormulaError("it divides by zero") from None
        if abs(result) > LARGEST:
            raise FormulaError(f"it reaches {result:,}, and the limit is {LARGEST:,}")
        return result

    return checked


@cache
def _evaluator() -> Any:
    from simpleeval import SimpleEval

    def item_of_list(node: ast.Subscript) -> object:
        items, index = evaluator.eval("", node.value), evaluator.eval("", node.slice)
        if not 0 <= index < len(items):
            raise FormulaError(f"its list runs from 0 to {len(items) - 1}, and the index is {int(index)}")
        return items[index]

    operators = {sign: _within_limits(operation) for sign, operation in _ARITHMETIC.items()} | _COMPARISONS
    evaluator = SimpleEval(operators, _FUNCTIONS, {})
    kept = (ast.Constant, ast.Name, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Call)
    evaluator.nodes = {node: evaluator.nodes[node] for node in kept} | {
        ast.List: lambda node: [evaluator.eval("", item) for item in node.elts],
        ast.Subscript: item_of_list,
    }
    return evaluator


def _value(tree: ast.expr, values: Sequence[int]) -> int:
    with _lock:
        evaluator = _evaluator()
        evaluator.names = {str(index): value for index, value in enumerate(values)}
        return int(evaluator.eval("", tree))


@lru_cache(maxsize=65_536)
def evaluate(formula: Formula, values: tuple[int, ...]) -> Worked:
    """`values` are those of its terms. Raises FormulaError, whose text has the working."""
    working = formula.template.format(*(f"{term} {value}" for term, value in zip(formula.terms, values, strict=True)))
    try:
        value = _value(formula.tree, values)
        if abs(value) > LARGEST:
            raise FormulaError(f"it reaches {value:,}, and the limit is {LARGEST:,}")
    except FormulaError as error:
        raise FormulaError(f"{working} cannot be worked out, since {error}") from None
    return Worked(value, working)


def shortfall(formula: Formula, values: tuple[int, ...]) -> int:
    """How far a condition is from holding: 0 if it does, and 2 for `models <= 3` with five models."""
    return 0 if evaluate(formula, values).value else _shortfall(formula.tree, values)


def _shortfall(node: ast.expr, values: tuple[int, ...], *, wanted: bool = True) -> int:
    """Under a `not`, what is `wanted` of a part is that it does not hold."""
    try:
        if bool(_value(node, values)) == wanted:
            return 0
        match node:
            case ast.UnaryOp(op=ast.Not()):
                return _shortfall(node.operand, values, wanted=not wanted)
            case ast.BoolOp():
                parts = [_shortfall(part, values, wanted=wanted) for part in node.values]
                return sum(parts) if isinstance(node.op, ast.And) == wanted else min(parts)
            case ast.IfExp():
                return _shortfall(node.body if _value(node.test, values) else node.orelse, values, wanted=wanted)
            case ast.Compare():
                sides = [_value(side, values) for side in (node.left, *node.comparators)]
                signs = node.ops if wanted else [_OPPOSITES[type(sign)] for sign in node.ops]
                return (sum if wanted else min)(map(_gap, signs, sides, sides[1:]))
        return 1 if wanted else abs(_value(node, values))
    except FormulaError:  # It is a part that the whole formula never comes to.
        return 1


def unmet(formula: Formula, values: tuple[int, ...]) -> str:
    """Why a condition does not hold, for a player. One that turns on a trait names it, and any other shows its working."""

    def by_a_trait(node: ast.expr, *, wanted: bool) -> str:
        match node:
            case ast.UnaryOp(op=ast.Not()):
                return by_a_trait(node.operand, wanted=not wanted)
            case ast.BoolOp() if isinstance(node.op, ast.And) == wanted:
                return next(filter(None, (by_a_trait(part, wanted=wanted) for part in node.values)), "")
            case ast.BoolOp():
                causes = [by_a_trait(part, wanted=wanted) for part in node.values]
                return " and ".join(causes) if all(causes) else ""
            case ast.Compare(ops=[ast.Gt()], comparators=[ast.Constant(value=0)]):
                return by_a_trait(node.left, wanted=wanted)
            case ast.Name():
                term, is_held = formula.terms[int(node.id)], bool(values[int(node.id)])
                if (
                    term.trait
                    and term.path[-1] != "unnamed"
                    and term.path[:-1] in ((), ("army",))
                    and is_held != wanted
                ):
                    return f"{'its army' if term.path[1:] else 'it'} has {'no ' if wanted else ''}{term.trait}"
        return ""

    return by_a_trait(formula.tree, wanted=True) or f"it needs {evaluate(formula, values).working}"


def _gap(sign: ast.cmpop, left: int, right: int) -> int:
    if _COMPARISONS[type(sign)](left, right):
        return 0
    return abs(left - right) + isinstance(sign, ast.Lt | ast.Gt | ast.NotEq)
