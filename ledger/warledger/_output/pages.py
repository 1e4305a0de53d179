"""Self-contained HTML for printing."""

import re
from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from warledger._features.battles.lists import units_of
from warledger._features.lists.mustering import muster
from warledger._input import scalars
from warledger._output.html_wording import reword_html, term_html
from warledger._output.rule_lookup import glossary
from warledger._queries import items
from warledger._queries.audit import Finding
from warledger._values.errors import InputError
from warledger._values.state import State, Unit
from warledger._values.wording import Wording
from warledger._views import words
from warledger_rules import wounds as wound_rules
from warledger_rules.compiler import game_of
from warledger_rules.compiler.rulebook import rulebook

if TYPE_CHECKING:
    from jinja2 import Environment, Template

MOST_BOXES, MOST_FIGURES = 40, 60  # For one model, and of one kind of model.
CARDS_ON_A_PAGE, MOST_BLANKS = 8, 200
_RTL = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_RTL}](?:[{_RTL} ]*[{_RTL}])?")


def _isolate_right_to_left(value: object) -> object:
    """Arabic or Hebrew would otherwise pull the figures beside it into its own order. Markup has been seen to already."""
    return RIGHT_TO_LEFT.sub("\u2068\\g<0>\u2069", value) if type(value) is str and not value.isascii() else value


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("warledger._output")
    environment = Environment(
        loader=loader,
        auto_reload=False,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_isolate_right_to_left,
    )
    environment.globals.update(MOST_BOXES=MOST_BOXES, MOST_FIGURES=MOST_FIGURES)
    environment.filters["stat"] = lambda value: "–" if value is None else value
    return environment


def template(name: str) -> "Template":
    return _environment().get_template(name)


def _wording_of(state: State) -> Wording:
    """For a page that shows no history, and so no text that is not in the state."""
    return Wording(state.rules.words).sparing(
        state.name, state.rules, state.players, state.armies, state.units, state.catalogue, state.notes, state.lists
    )


def render(name: str, state: State, title: str, wording: Wording | None = None, **values: object) -> str:
    game, wording = game_of(state.rules), _wording_of(state) if wording is None else wording
    page = template(f"{name}.html").render(
        state=state,
        title=title,
        stats=game.stat_names,
        glossary=game.glossary,
        report_has=game.report_has,
        tallies=game.tallies,
        wounds=lambda model: wound_rules.full_wounds(game, model.stats),
        words=words,
        abbreviations=glossary(state.rules),
        term=partial(term_html, wording),
        item_details=lambda unit: items.details_for(state, unit),
        **values,
    )
    return reword_html(wording, page)


def _serving(state: State, armies: Sequence[str]) -> list[Unit]:
    units = [unit for unit in units_of(state, armies) if not unit.gone]
    if not units:
        raise InputError("there are no serving units to print")
    return units


def cards(state: State, *armies: str) -> str:
    """A card for each serving unit of these armies, or of all, with its current figures and wound boxes.

    Raises InputError for an unknown name or a value that makes no sense.
    """
    return render(
        "cards",
        state,
        f"{', '.join(state.army(a).name for a in armies) or state.name}: cards",
        units=_serving(state, armies),
        blanks=0,
    )


def blank_cards(state: State, count: int = CARDS_ON_A_PAGE) -> str:
    """Cards with the campaign's stats and no figures, to fill in by hand.

    Raises InputError for an unknown name or a value that makes no sense.
    """
    return render("cards", state, "Unit cards", units=(), blanks=scalars.whole(count, 1, MOST_BLANKS))


def army_list(
    state: State, army: str, *, units: Sequence[str] | None = None, points: int | None = None, saved: str | None = None
) -> str:
    """One army's list against its budget: the chosen units, those of a `saved` list, or all that can be fielded.

    Raises InputError for an unknown name or a value that makes no sense.
    """
    mustered = muster(state, army, units, points, saved)
    return render(
        "list", state, f"{mustered.army}: {mustered.name or 'army list'}", muster=mustered, army=state.army(army)
    )


def tally_sheet(state: State, *armies: str) -> str:
    """A sheet to fill in during a game, with all that a battle report asks for.

    Raises InputError for an unknown name or a value that makes no sense.
    """
    return render("tally", state, "Tally sheet", units=_serving(state, armies))


def audit_sheet(state: State, findings: Sequence[Finding], subject: str = "", *, wording: Wording | None = None) -> str:
    """What `Campaign.audit` found about a `subject`, or about the campaign, to print.

    Give the campaign's `wording`, so that the reasons and former names in the findings stay as they were typed.
    """
    return render("audit", state, f"{subject or state.name}: audit", wording, findings=findings)


def rules_page(state: State) -> str:
    """The house rules on one page, with the club's values."""
    return render("rules", state, f"{state.name}: house rules", rules=rulebook(state.rules))
