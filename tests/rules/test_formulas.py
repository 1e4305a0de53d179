"""What a formula means. It is stored as text, so these cases are part of the file format, and must never change."""

import ast
import contextlib
import re
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from warledger_rules import formulas
from warledger_rules.formulas import FormulaError

VALUES = {"a": 7, "b": 2, "nought": 0, "minus": -7, "army.gold": 30, "has('Old Wound')": 1, "units.count('Scar')": 3}


def values_of(formula):
    return tuple(VALUES.get(str(term), 1) for term in formula.terms)


def worked(text):
    formula = formulas.parse(text)
    return formulas.evaluate(formula, values_of(formula))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * 3", 7),
        ("(1 + 2) * 3", 9),
        ("a - b - 1", 4),
        ("a // b", 3),
        ("minus // b", -4),
        ("-a // b", -4),
        ("-(a // b)", -3),
        ("a % b", 1),
        ("minus % 3", 2),
        ("a > b", 1),
        ("a == b", 0),
        ("1 < b < 3", 1),
        ("1 < a < 3", 0),
        ("(a >= 7) + (b <= 2) + (a != b)", 3),
        ("True + true + False", 2),
        ("not a", 0),
        ("not nought", 1),
        ("a and b", 2),
        ("nought or b", 2),
        ("nought and a // nought", 0),
        ("a if b > 1 else a // nought", 7),
        ("1 if nought else 2 if b else 3", 2),
        ("min(a, b, 5) + max(a, 9) + abs(minus)", 18),
        ("[15, 25, 30][b - 1]", 25),
        ("[15, 25][a > b]", 25),
        ("[[1, 2], [3, a]][1][1]", 7),
        ("army.gold // 10 + has('Old Wound') + units.count(\"Scar\")", 7),
        ("3 × b − 1 ≥ 5", 1),
        ("has(‘Old Wound’)", 1),
        ("  a +\n  b ", 9),
        ("1_000 * 1_000_000", 1_000_000_000),
    ],
)
def test_a_formula_has_the_value_that_python_gives_it(text, value):
    found = worked(text).value
    assert (found, type(found)) == (value, int)


def test_its_working_has_each_name_with_its_value():
    assert worked("3*a + 2*army.gold").working == "3 × a 7 + 2 × army.gold 30"
    assert worked("2 if has('Old Wound') else (a+b)*a").working == "2 if has('Old Wound') 1 else (a 7 + b 2) × a 7"


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("a / 2", 3, "Write // to divide"),
        ("1 + a ** 2", 7, "a formula has only"),
        ("a * 1.5", 5, "no fractions"),
        ("'ab' * 9", 1, "text goes only in has"),
        ("a + round(b)", 5, "the functions are"),
        ("has(a)", 1, "with the name of a trait in quotes"),
        ("min(a)", 1, "two numbers or more"),
        ("[1, 2]", 1, "a list goes with an index"),
        ("a[0]", 1, "a list goes with an index"),
        ("[1, 2][0:1]", 8, "a formula has only"),
        ("(1).real", 2, "a dot goes between two names"),
        ("a in [1, 2]", 1, "a formula has only"),
        ("[x for x in a][0]", 1, "a list goes with an index"),
        ("(lambda: 1)()", 1, "the functions are"),
        ("__import__('os').system('x')", 1, "a dot goes between two names"),
        ("é + 1 / 2", 7, "no fractions"),
        ("a = 1", 3, "To compare, write =="),
        ("a if b", 1, "A if CONDITION else B"),
        ("2D6 + a", 1, "Dice cannot be part of a formula"),
        ("a # and b", 3, "a comment goes outside"),
        ("1000000001", 1, "at most 1,000,000,000"),
        ("-" * 41 + "1", 41, "nested more than 40 deep"),
        ("(" * 300 + "1" + ")" * 300, 201, "cannot be read"),
    ],
)
def test_anything_else_is_refused_with_its_place(text, column, cause):
    with pytest.raises(FormulaError, match=cause) as caught:
        formulas.parse(text)
    assert caught.value.column == column


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a // nought", "a 7 // nought 0 cannot be worked out, since it divides by zero"),
        ("a % nought", "divides by zero"),
        ("[1, 2][b]", "runs from 0 to 1, and the index is 2"),
        ("[1, 2][-1]", "the index is -1"),
        ("1000000000 * b // b", "it reaches 2,000,000,000"),
    ],
)
def test_a_value_that_cannot_be_had_is_an_error(text, cause):
    with pytest.raises(FormulaError, match=cause):
        worked(text)


@pytest.mark.parametrize(
    ("text", "shortfall"),
    [
        ("a <= 7", 0),
        ("a <= 3", 4),
        ("a < 3", 5),
        ("b >= 5", 3),
        ("a == 3", 4),
        ("3 <= b <= 9", 1),
        ("a <= 3 and b <= 1", 5),
        ("a <= 3 or b <= 1", 1),
        ("a <= 3 if b else a <= 0", 4),
        ("not a", 7),
        ("nought and a // nought < 0", 2),
    ],
)
def test_a_condition_says_how_far_it_is_from_holding(text, shortfall):
    formula = formulas.parse(text)
    assert formulas.shortfall(formula, values_of(formula)) == shortfall


def joined(template, *parts):
    return st.builds(template.format, *parts)


SIGNS = st.sampled_from(["+", "-", "*", "//", "%", "<", "==", "and", "or"])
WELL_FORMED = st.recursive(
    st.sampled_from([*VALUES, "0", "1", "3", "99999", "1000000000"]),
    lambda inner: st.one_of(
        joined("({} {} {})", inner, SIGNS, inner),
        joined("({} if {} else {})", inner, inner, inner),
        joined("max({}, {})", inner, inner),
        joined("(-{})", inner),
        joined("[{}, {}][{}]", inner, inner, inner),
    ),
    max_leaves=12,
)
PIECES = [
    *"()[]{}.,:;'\"\\#@=!<>~^&|/*-+% \n\0é½²",
    "**",
    "__class__",
    "lambda",
    "for",
    "import",
    "f'{a}'",
    "9" * 400,
    "has",
]
MANGLED = st.builds(
    lambda text, piece, place, times: text[: place % (len(text) + 1)] + piece * times + text[place % (len(text) + 1) :],
    WELL_FORMED,
    st.sampled_from(PIECES),
    st.integers(0, 200),
    st.sampled_from([1, 1, 1, 2, 300]),
)
MOST_CALLS = 20_000


@contextlib.contextmanager
def counting_calls(calls):
    """Work is counted, not timed."""
    sys.setprofile(lambda _frame, event, _argument: calls.update([event]))
    try:
        yield
    finally:
        sys.setprofile(None)


def test_any_text_gives_a_whole_number_or_a_clear_error_with_little_work():
    reached = Counter()
    worked("1")  # It imports the evaluator.

    @settings(max_examples=600, derandomize=True, database=None, deadline=None)
    @given(st.one_of(WELL_FORMED, MANGLED, st.text(max_size=30)))
    def check(text):
        calls, found = Counter(), None
        try:
            with counting_calls(calls):
                found = worked(text)
        except FormulaError as error:
            reached["refused" if error.column else "no value"] += 1
        assert calls["call"] < MOST_CALLS
        if found:
            reached["a number"] += 1
            assert type(found.value) is int
            assert abs(found.value) <= formulas.LARGEST
            formula = formulas.parse(text)
            assert {type(node).__name__ for node in ast.walk(formula.tree)}.isdisjoint(
                ("Attribute", "Lambda", "JoinedStr")
            )

    check()
    assert min(reached[outcome] for outcome in ("a number", "refused", "no value")) >= 20, reached


def test_a_well_formed_one_agrees_with_python_itself():
    agreed = Counter()

    @settings(max_examples=300, derandomize=True, database=None, deadline=None)
    @given(WELL_FORMED)
    def check(text):
        with contextlib.suppress(FormulaError):
            ours = worked(text).value
            for name in sorted(VALUES, key=len, reverse=True):
                text = re.sub(rf"(?<![\w.]){re.escape(name)}(?![\w.])", f"({VALUES[name]})", text)
            assert ours == eval(text)
            agreed["cases"] += 1

    check()
    assert agreed["cases"] > 150
