"""What is wrong with a formula before it has any values: its syntax, its names, and figures that go round in a circle."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter

from warledger_rules import dice, formulas, terms
from warledger_rules.compiler.formula_places import PlacedFormula, Setting, figures_read_by, group_limit
from warledger_rules.formulas import FormulaError, Term
from warledger_rules.game import Figure, Game
from warledger_rules.mechanisms import Owner

_WHERE_IT_IS_KNOWN = {
    "roll": "in a table's rows",
    "amount": "in an offer that has an `amount`, and on hiring",
    "bought": "in an offer",
    "bought_since_battle": "in an offer",
    "place": "in a rule for the end of a season",
    "points": "in a sale-price",
}
LONGEST_CHAIN = 20
_NO_DICE = "dice cannot be part of a formula. Roll them on a table, whose rows can read `roll`"


def faults_in(game: Game, text: str, setting: Setting) -> list[str]:
    """Each cause ends with its place in the formula. One that is right for any of its owners is right."""
    try:
        formula = formulas.parse(text)
        if not formula.terms:
            formulas.evaluate(formula, ())
    except FormulaError as error:
        return [_with_place(str(error), text, error.column)]
    for_each_owner = [
        [
            _with_place(cause, text, column)
            for term, column in zip(formula.terms, formula.columns, strict=True)
            if (cause := _why_not_known(game, owner, term, setting))
        ]
        for owner in setting.owners
    ]
    return min(for_each_owner, key=len)


def faults_at(game: Game, placed: PlacedFormula) -> list[str]:
    if dice.is_dice(placed.text):
        return ["this takes a number or a formula, and no dice"]
    causes = faults_in(game, placed.text, placed.setting)
    if placed.key == "league.score" and not causes:
        read = (one for _, one in terms.read_by(game, "army", placed.text))
        follows = (one.key for one in read if one.source == "battle" and one.key in terms.RESULT)
        causes = [
            f"{name} follows from the score, so the score cannot read it"
            for name in follows
            if name not in game.tallies
        ]
    if placed.key.startswith("group.") and not causes:
        try:
            formulas.parse(group_limit(placed.key.partition(".")[2].removesuffix(".most"), placed.text))
        except FormulaError as error:
            return [str(error)]
    return causes


def _with_place(cause: str, text: str, column: int | None) -> str:
    if column is None:
        return cause
    text = formulas.tidied(text)
    start = max(0, column - 30)
    shown = f"{'…' if start else ''}{text[start : start + 70]}{'…' if len(text) > start + 70 else ''}"
    return f"at character {column} of `{shown}`: {cause}"


def _why_not_known(game: Game, owner: Owner, term: Term, setting: Setting) -> str:
    found = terms.meaning(game, owner, term)
    if found is None:
        if re.fullmatch(r"[dD]\d+(x\d+)?", str(term)):
            return _NO_DICE
        if owner == "unit" and term.path[0] == "units" and terms.meaning(game, "army", term):
            return f'only an army has {term}. Give of = "army", or write army.{term}'
        what = f'no trait or group of {_whose(owner, term)} is called "{term.trait}"' if term.trait else ""
        return f"{what or f'there is no name {term}'}.{_suggestion(game, owner, term)}"
    own = terms.own_meanings(game, terms.final_owner(owner, found))
    # A name of the game's own may hide one that has no value in this place anyway.
    rivals = {one for one in own if _is_written(one, term) and (one.source != "local" or one.key in setting.local)}
    if not term.trait and found.source != "career" and len(rivals) > 1:
        return f"{term.path[-1]} has two meanings in a formula. Give the {found.source} another name"
    if found.key == "score" and found.source == "battle" and not (game.league.score or "score" in game.tallies):
        return "the rules have no league.score"
    if (found.source, found.key) == ("field", "promotions") and "roll" not in setting.local:
        return f"{term} is known only {_WHERE_IT_IS_KNOWN['roll']}"
    if found.source == "local" and found.key not in setting.local:
        return f"{term} is known only {_WHERE_IT_IS_KNOWN[found.key]}"
    if found.needs_a_battle and not setting.has_a_battle:
        has_a_total = not found.links and f"career.{term}" in terms.own_names(game, owner)
        return f"{term} is known only in a battle" + (
            f". For the total so far, write career.{term}" if has_a_total else ""
        )
    return ""


def _is_written(meaning: terms.Meaning, term: Term) -> bool:
    return formulas.as_term(meaning.key) == term.path[-1]


def _whose(owner: Owner, term: Term) -> str:
    is_a_units = "units" in term.path or (owner == "unit" and len(term.path) == 1)
    return "a unit" if is_a_units else "an army"


def _suggestion(game: Game, owner: Owner, term: Term) -> str:
    """The same name by another way, as army.gold is for gold, or else the nearest spelling."""
    known = [one for one in terms.every_term(game, owner) if bool(one.trait) == bool(term.trait)]
    if term.trait:
        known = [one for one in known if one.path[-1] == term.path[-1]]
    ending = str(Term(term.path[-1:], term.trait)).casefold()
    elsewhere = [one for one in known if str(Term(one.path[-1:], one.trait)).casefold() == ending]
    spellings = {str(one).casefold(): one for one in known}
    near = [spellings[text] for text in get_close_matches(str(term).casefold(), spellings, n=1)]
    alike = [one for one in near if one in elsewhere] or elsewhere or near
    as_a_trait = [
        Term(("has",), name) for name in terms.trait_names(game, owner) if formulas.as_term(name) == str(term)
    ]
    return f" Did you mean {(as_a_trait or alike)[0]}?" if as_a_trait or alike else ""


def long_chains(game: Game) -> Iterator[tuple[str, str]]:
    """A figure that is not kept is worked out within each that reads it, so the stack limits how many can be in a row."""
    depths: dict[Figure, int] = {}
    for figure in (figure for figure in game.figures if figure.is_hidden):
        depths[figure] = 1 + max((depths.get(one, 0) for one in figures_read_by(figure, game.figures)), default=0)
        if depths[figure] == LONGEST_CHAIN + 1:
            yield f"{figure.id}.is", f"at most {LONGEST_CHAIN} figures that are not shown can each read the next"


def circles(game: Game) -> Iterator[tuple[str, str]]:
    """The key of each figure that depends on itself, with the cause."""
    reads = {figure: figures_read_by(figure, game.figures) for figure in game.figures}
    while True:
        try:
            TopologicalSorter(reads).prepare()
            return
        except CycleError as error:
            circle = error.args[1][:0:-1]
        for index, figure in enumerate(circle):
            way_round = " → ".join(one.name for one in (*circle[index:], *circle[: index + 1]))
            yield f"{figure.id}.is", f"{figure.name} depends on itself: {way_round}"
        reads = {figure: read for figure, read in reads.items() if figure not in circle}
