"""A static site: plain pages with relative links, no scripts, and nothing fetched."""

import contextlib
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from warledger._campaign.campaign import Campaign
from warledger._file.folders import PathLike
from warledger._output.pages import render
from warledger._output.saving import head_of, save_all, target_of
from warledger._queries import shown
from warledger._queries.standings import standings
from warledger._values.errors import Problem, StorageError
from warledger._values.history import Milestone, Point
from warledger._values.league import Season
from warledger._values.names import Named
from warledger._values.sources import Progress
from warledger._values.state import State
from warledger._views import rounds
from warledger_rules.rulebook import rulebook

SIGNATURE = b'<meta name="generator" content="Warledger site">'
WIDTH, HEIGHT, MARGIN = 340, 130, 22
MOST_LABELS = 12


def _file_names(prefix: str, things: Sequence[Named]) -> dict[str, str]:
    """Only lower-case letters, digits and hyphens, behind a prefix, so no name can leave the folder or be a device."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for thing in things:
        plain = unicodedata.normalize("NFKD", thing.name.casefold()).encode("ascii", "ignore").decode()
        name = stem = "-".join([prefix, *re.findall("[a-z0-9]+", plain[:60])])
        number = len(taken)
        while name in taken:
            name, number = f"{stem}-{number}", number * 10
        taken.add(name)
        names[thing.id] = f"{name}.html"
    return names


def _chart(career: Sequence[Milestone], figure: str) -> dict[str, object]:
    values = [getattr(point, figure) for point in career]
    low, high = min(0, *values), max(1, *values)
    step = (WIDTH - 2 * MARGIN) / max(1, len(values) - 1)

    def height(value: int) -> float:
        return round(HEIGHT - MARGIN - (value - low) / (high - low) * (HEIGHT - 2 * MARGIN), 1)

    dots = [(round(MARGIN + n * step, 1), height(value), value, career[n].label) for n, value in enumerate(values)]
    return {
        "dots": dots,
        "zero": height(0),
        "width": WIDTH,
        "height": HEIGHT,
        "label_every": math.ceil(len(dots) / MOST_LABELS),
    }


def _pages(campaign: Campaign, state: State, at: Point | None, as_known: Point | None) -> Iterator[tuple[str, str]]:
    links = (
        _file_names("unit", state.units) | _file_names("army", state.armies) | _file_names("season-of", state.seasons)
    )
    names, has_exp = {unit.id: unit.name for unit in state.units}, shown.has_exp(state)

    def page(template: str, title: str, **values: object) -> str:
        return render(template, state, title, links=links, names=names, has_exp=has_exp, **values)

    def tables(season: Season | None) -> str:
        drawn = [one for one in reversed(state.rounds) if one.season_id == (season.id if season else None)]
        return page(
            "site-standings",
            f"Standings: {season.name}" if season else "Standings",
            standings=standings(state, season=season.id if season else None),
            season=season,
            rounds=[(one, rounds.games(state, one)) for one in drawn],
        )

    yield "index.html", tables(rounds.current_season(state))
    if state.seasons:
        yield "seasons.html", tables(None)
        yield from ((links[season.id], tables(season)) for season in state.seasons)
    yield "armies.html", page("site-armies", "Armies", armies=state.armies, trails=())
    yield "battles.html", page("site-battles", "Battles", agreement=rounds.agreement)
    yield "rules.html", page("site-rules", "House rules", rules=rulebook(state.rules))
    for army in state.armies:
        figures = army.figures().items()
        its_trails = [
            (figure, value, campaign.why(army.id, figure, at=at, as_known=as_known)) for figure, value in figures
        ]
        yield links[army.id], page("site-armies", army.name, armies=[army], trails=its_trails)
    for unit in state.units:
        trails = [
            (model, figure, value, campaign.why(unit.id, figure, model=model.id, at=at, as_known=as_known))
            for model in unit.models
            for figure, value in shown.figures(state, unit, model).items()
            if model is unit.models[0] or figure in model.stats or figure in ("equipment", "models")
        ]
        career = campaign.career(unit.id, at=at, as_known=as_known)
        charts = {"Exp": _chart(career, "exp")} if has_exp else {}
        charts["Cost"] = _chart(career, "cost")
        yield links[unit.id], page("site-unit", unit.name, unit=unit, trails=trails, charts=charts)


def site(
    campaign: Campaign,
    folder: PathLike,
    *,
    at: Point | None = None,
    as_known: Point | None = None,
    progress: Progress | None = None,
) -> tuple[Path, ...]:
    """Writes the club's site, starting with index.html. It replaces or removes only pages that it wrote before."""
    state, root, pages = campaign.state(at, as_known=as_known), target_of(folder), {}
    for name, text in _pages(campaign, state, at, as_known):
        if (head := head_of(root / name)) and SIGNATURE not in head:
            raise StorageError(
                Problem("this page is not Warledger's, so nothing was written. Use another folder", str(root / name))
            )
        pages[name] = text
        if progress:
            progress(len(pages), 4 + len(state.armies) + len(state.units) + len(state.seasons) + bool(state.seasons))
    written = save_all(pages, root)
    for stale in (*root.glob("unit*.html"), *root.glob("army*.html"), *root.glob("season*.html")):
        if stale.name not in pages and SIGNATURE in head_of(stale):
            with contextlib.suppress(OSError):
                stale.unlink()
    return written
