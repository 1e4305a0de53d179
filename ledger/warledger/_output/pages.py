"""Self-contained HTML for printing."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from warledger._features.battles.lists import units_of
from warledger._features.lists.mustering import muster
from warledger._output.words import glossary
from warledger._queries import items
from warledger._queries.audit import Finding
from warledger._values.errors import InputError
from warledger._values.state import State, Unit
from warledger._views import words
from warledger_rules import experience
from warledger_rules.rulebook import rulebook

if TYPE_CHECKING:
    from jinja2 import Environment

MOST_BOXES = 40


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("warledger._output")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["stat"] = lambda value: "–" if value is None else value
    return environment


def render(template: str, state: State, title: str, **values: object) -> str:
    rules = state.rules
    return (
        _environment()
        .get_template(f"{template}.html")
        .render(
            state=state,
            title=title,
            stats=rules.stat_names(),
            glossary=glossary(rules),
            boxes=lambda model: min(experience.full_wounds(rules, model.stats), MOST_BOXES),
            words=words,
            item_details=lambda unit: items.details_for(state, unit),
            **values,
        )
    )


def _serving(state: State, armies: Sequence[str]) -> list[Unit]:
    units = [unit for unit in units_of(state, armies) if not unit.gone]
    if not units:
        raise InputError("there are no serving units to print")
    return units


def cards(state: State, *armies: str) -> str:
    """A card for each serving unit of these armies, or of all, with its current figures and wound boxes."""
    return render(
        "cards",
        state,
        f"{', '.join(state.army(a).name for a in armies) or state.name}: cards",
        units=_serving(state, armies),
    )


def army_list(
    state: State, army: str, *, units: Sequence[str] | None = None, points: int | None = None, saved: str | None = None
) -> str:
    """One army's list against its budget: the chosen units, those of a `saved` list, or all that can be fielded."""
    mustered = muster(state, army, units, points, saved)
    return render(
        "list", state, f"{mustered.army}: {mustered.name or 'army list'}", muster=mustered, army=state.army(army)
    )


def tally_sheet(state: State, *armies: str) -> str:
    """A sheet to fill in during a game, with all that a battle report asks for."""
    return render("tally", state, "Tally sheet", units=_serving(state, armies))


def audit_sheet(state: State, findings: Sequence[Finding], subject: str = "") -> str:
    """What `Campaign.audit` found about a `subject`, or about the campaign, to print."""
    return render("audit", state, f"{subject or state.name}: audit", findings=findings)


def rules_page(state: State) -> str:
    """The house rules on one page, with the club's values."""
    return render("rules", state, f"{state.name}: house rules", rules=rulebook(state.rules))
