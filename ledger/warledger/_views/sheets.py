"""The rows of a unit's sheet, and of the trail behind each figure."""

from collections.abc import Sequence

from msgspec import Struct

from warledger._values.history import Step
from warledger._values.state import Model, State, Unit
from warledger._views import words

LONG_NAMES = {"exp": "Experience", "abilities": "HSAs, powers"}


class FigureRow(Struct, frozen=True):
    """`figure` is what `Campaign.why` takes. `long_name` spells an abbreviation out, and is otherwise empty.

    A figure is `of_model` if each kind of model in a troop has its own.
    """

    figure: str
    title: str
    long_name: str
    value: str
    raised: bool
    of_model: bool


class Fact(Struct, frozen=True):
    label: str
    text: str


class TrailRow(Struct, frozen=True):
    """One step as text. `change` has its sign, except in the first row, where it is what the figure began as."""

    step: Step
    text: str
    change: str
    value: str


def figure_rows(state: State, unit: Unit, model: Model | None = None) -> tuple[FigureRow, ...]:
    """Every figure and tally of a unit, with the stats of one kind of model: by default its first."""
    model = model or unit.models[0]
    long_names, rows = state.rules.stat_names() | LONG_NAMES, []
    for figure, value in (unit.figures(model) | unit.tallies()).items():
        long_name = long_names.get(figure, figure)
        row = FigureRow(
            figure=figure,
            title=figure.capitalize() if figure.islower() else figure,  # A stat keeps its own letter case.
            long_name="" if long_name == figure else long_name,
            value=words.shown(value),
            raised=model.raised(figure),
            of_model=figure in model.stats or figure == "equipment",
        )
        rows.append(row)
    return tuple(rows)


def facts(state: State, unit: Unit) -> tuple[Fact, ...]:
    """What a sheet says besides its figures. Those with nothing to say are left out."""
    found, stat_names = [], state.rules.stat_names()
    for model in unit.models:
        other_stats = (f"{stat} {value}" for stat, value in model.stats.items() if stat not in stat_names)
        label = model.name if len(unit.models) > 1 else "Carries"
        found.append(Fact(label, ", ".join(filter(None, [words.gear(model), *other_stats]))))
    found += [
        Fact("Abilities", ", ".join(unit.abilities)),
        Fact("Next rank", words.next_rank(unit)),
        Fact("To choose", ", ".join(choice.text for choice in unit.choices)),
        Fact("Career", f"battles {unit.battles}, wounds inflicted {unit.wounds}, models lost {unit.casualties}"),
        Fact("Note", unit.note),
        *(Fact("Note", note.text) for note in state.notes if note.unit == unit.id),
    ]
    return tuple(fact for fact in found if fact.text)


def trail_rows(steps: Sequence[Step]) -> tuple[TrailRow, ...]:
    """What `Campaign.why` gave, ready to draw."""
    rows: list[TrailRow] = []
    for step in steps:
        text = f"{step.text} (amended in #{step.amended_by})" if step.amended_by else step.text
        change = ""
        if step.change is not None:
            change = f"{step.change:+}" if rows else str(step.change)
        rows.append(TrailRow(step, text, change, words.shown(step.value)))
    return tuple(rows)
