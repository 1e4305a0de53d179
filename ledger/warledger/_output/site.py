"""A static site: plain pages with relative links, no scripts, and nothing fetched."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from warledger import _clock
from warledger._campaign.campaign import Campaign
from warledger._engine.world import NO_BOOKKEEPING
from warledger._file.folders import PathLike
from warledger._output.addresses import WITH_PAGES, addresses
from warledger._output.pages import render
from warledger._output.saving import head_of, save_all, target_of
from warledger._queries import shown
from warledger._queries.places import TIE_BREAKS
from warledger._queries.standings import standings, stretch
from warledger._values.errors import Problem, StorageError
from warledger._values.history import Milestone, Point
from warledger._values.league import Season
from warledger._values.names import Named
from warledger._values.sources import Progress
from warledger._values.state import Battle, State, Unit
from warledger._views import rounds
from warledger_rules.rulebook import rulebook

SIGNATURE = b'<meta name="generator" content="Warledger site">'
WIDTH, HEIGHT, MARGIN = 340, 130, 22
MOST_LABELS = 12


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


def _past_in_words(at: Point | None, as_known: Point | None) -> str:
    points = {"as it stood at": at, "as it was known at": as_known}
    given = ((words, f"#{point}" if str(point).isdecimal() else point) for words, point in points.items())
    return ", ".join(f"{words} {point}" for words, point in given if point is not None)


def _pages(campaign: Campaign, state: State, at: Point | None, as_known: Point | None) -> Iterator[tuple[str, str]]:
    links = campaign._ask(addresses)
    # Only a season that has since been undone has no address by now.
    links |= {season.id: f"season-{season.ref}.html" for season in state.seasons if season.id not in links}
    things: tuple[Named, ...] = (*state.units, *state.armies, *state.battles)
    names, tasks = {thing.id: thing.name for thing in things}, campaign.todo(at=at, as_known=as_known)

    def result_today(battle: Battle) -> str:
        """With each army by the name that it has now."""
        sides = (
            replace(side, armies=tuple(replace(one, name=names[one.id]) for one in side.armies))
            for side in battle.sides
        )
        return replace(battle, sides=tuple(sides)).result

    shared = {"links": links, "names": names, "has_exp": shown.has_exp(state), "past": _past_in_words(at, as_known)}
    shared |= {"today": _clock.today(), "agreement": rounds.agreement, "result_today": result_today}

    def page(address: str, template: str, title: str, **values: object) -> tuple[str, str]:
        return address, render(template, state, title, address=address, **shared, **values)

    def tables(address: str, season: Season | None) -> tuple[str, str]:
        season_id = season.id if season else None
        return page(
            address,
            "site-standings",
            f"Standings: {season.name}" if season else "Standings",
            standings=standings(state, season=season_id),
            tie_breaks=[TIE_BREAKS[rule] for rule in stretch(state, season_id).tie_breaks],
            season=season,
            rounds=[(one, rounds.games(state, one)) for one in reversed(state.rounds) if one.season_id == season_id],
            tasks=tasks if address == "index.html" else (),
        )

    yield tables("index.html", rounds.current_season(state))
    if state.seasons:
        yield tables("seasons.html", None)
        yield from (tables(links[season.id], season) for season in state.seasons)
    yield page("armies.html", "site-armies", "Armies", armies=state.armies, trails=())
    yield page("battles.html", "site-battles", "Battles")
    yield page("rules.html", "site-rules", "House rules", rules=rulebook(state.rules))
    yield from (page(links[battle.id], "site-battle", battle.name, battle=battle) for battle in state.battles)
    for army in state.armies:
        figures = army.figures().items()
        trails = [(figure, value, campaign.why(army.id, figure, at=at, as_known=as_known)) for figure, value in figures]
        yield page(links[army.id], "site-armies", army.name, armies=[army], trails=trails)
    books = campaign._ask(lambda projection: dict(projection.world.bookkeeping.now))
    for unit in state.units:
        book, own = books.get(unit.id, NO_BOOKKEEPING), [task for task in tasks if task.unit_id == unit.id]
        origin, heir = (other if other in names else None for other in (book.origin, book.heir))
        about = _of_a_unit(campaign, state, unit, at, as_known)
        yield page(links[unit.id], "site-unit", unit.name, origin=origin, heir=heir, tasks=own, **about)


def _of_a_unit(
    campaign: Campaign, state: State, unit: Unit, at: Point | None, as_known: Point | None
) -> dict[str, object]:
    trails = [
        (model, figure, value, campaign.why(unit.id, figure, model=model.id, at=at, as_known=as_known))
        for model in unit.models
        for figure, value in shown.figures(state, unit, model).items()
        if model is unit.models[0] or figure in model.stats or figure in ("equipment", "models")
    ]
    career = campaign.career(unit.id, at=at, as_known=as_known)
    charts = {"Exp": _chart(career, "exp")} if shown.has_exp(state) else {}
    return {"unit": unit, "trails": trails, "charts": charts | {"Cost": _chart(career, "cost")}}


def _was_written_there(page: Path) -> bool:
    """Someone's own page may have begun as a copy of one of ours, which names the address that it was written to."""
    head = head_of(page)
    return SIGNATURE in head and f'<link rel="canonical" href="{page.name}">'.encode() in head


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
            progress(
                len(pages),
                4
                + len(state.armies)
                + len(state.units)
                + len(state.battles)
                + len(state.seasons)
                + bool(state.seasons),
            )
    written = save_all(pages, root)
    for stale in [page for kind in (*WITH_PAGES, "season") for page in root.glob(f"{kind}*.html")]:
        if stale.name not in pages and _was_written_there(stale):
            with contextlib.suppress(OSError):
                stale.unlink()
    return written
