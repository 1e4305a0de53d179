"""A static site: plain pages with relative links, no scripts, and nothing fetched."""

import contextlib
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from warledger import _clock
from warledger._campaign.campaign import Campaign
from warledger._file.folders import PathLike
from warledger._output.page_names import KINDS_WITH_PAGES, page_names
from warledger._output.pages import render
from warledger._output.saving import absolute_path, first_bytes, save_all
from warledger._output.sections import Section, Sections
from warledger._queries.standings import standings
from warledger._values.errors import Problem, StorageError
from warledger._values.history import Point
from warledger._values.league import Season
from warledger._values.sources import Progress
from warledger._values.state import Holder, State
from warledger._views import rounds
from warledger._views.wording import wording

SIGNATURE = b'<meta name="generator" content="Warledger site">'


def _past_in_words(at: Point | None, as_known: Point | None) -> str:
    points = {"as it stood at": at, "as it was known at": as_known}
    given = ((words, f"#{point}" if str(point).isdecimal() else point) for words, point in points.items())
    return ", ".join(f"{words} {point}" for words, point in given if point is not None)


def _pages(campaign: Campaign, state: State, at: Point | None, as_known: Point | None) -> Iterator[tuple[str, str]]:
    links = campaign._ask(page_names) | {"": "seasons.html" if state.seasons else "index.html"}
    # Only a season that has since been undone has no address by now.
    links |= {season.id: f"season-{season.ref}.html" for season in state.seasons if season.id not in links}
    has_audits = at is None and as_known is None  # An audit is always of the present.

    def audit_link(holder: str) -> str:
        return f"audit-{links[holder]}"

    def place_link(army: str, season: str | None) -> str:
        return f"place-{links[army].removesuffix('.html')}--{links[season] if season else 'all-time.html'}"

    sections = Sections(
        campaign,
        lambda _kind, thing: links[thing],
        at=at,
        as_known=as_known,
        audit_link=audit_link if has_audits else None,
        place_link=place_link,
    )
    tasks, past, today = campaign.todo(at=at, as_known=as_known), _past_in_words(at, as_known), _clock.today()

    def page(address: str, section: Section, **more: object) -> tuple[str, str]:
        values = {"address": address, "body": section.html, "past": past, "today": today}
        more = {"tasks": (), "meetings": None} | more
        return address, render("site", state, section.title, wording(campaign), **values, **more)

    def tables(address: str, season: Season | None, **more: object) -> tuple[str, str]:
        season_id = season.id if season else None
        meetings = standings(state, season=season_id).head_to_head
        return page(address, sections.standings(season_id), meetings=meetings, **more)

    yield tables("index.html", rounds.current_season(state), tasks=tasks)
    if state.seasons:
        yield tables("seasons.html", None)
        yield from (tables(links[season.id], season) for season in state.seasons)
    yield page("armies.html", sections._section("site-armies", "Armies", armies=state.armies, trails=(), is_one=False))
    yield page("battles.html", sections._section("site-battles", "Battles"))
    yield page("rules.html", sections.rules())
    yield from (page(links[battle.id], sections.battle(battle)) for battle in state.battles)
    yield from (page(links[army.id], sections.army(army.id)) for army in state.armies)
    for unit in state.units:
        yield page(links[unit.id], sections.unit(unit.id), tasks=[task for task in tasks if task.unit_id == unit.id])
    for army, season in product(state.armies, [None, *(season.id for season in state.seasons)]):
        yield page(place_link(army.id, season), sections.place(army.id, season))
    holders: list[Holder] = [*state.armies, *state.units] if has_audits else []
    yield from (page(audit_link(holder.id), sections.audit(holder.id)) for holder in holders)


def _is_own_site_page(page: Path) -> bool:
    """Someone's own page may have begun as a copy of one of ours, which names the address that it was written to."""
    head = first_bytes(page)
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
    state, root, pages = campaign.state(at, as_known=as_known), absolute_path(folder), {}
    fixed_pages = 5 if state.seasons else 4
    total = fixed_pages + sum(map(len, (state.armies, state.units, state.battles, state.seasons)))
    total += len(state.armies) * (1 + len(state.seasons))
    total += len(state.armies) + len(state.units) if at is None and as_known is None else 0
    for name, text in _pages(campaign, state, at, as_known):
        if (head := first_bytes(root / name)) and SIGNATURE not in head:
            raise StorageError(
                Problem("this page is not Warledger's, so nothing was written. Use another folder", str(root / name))
            )
        pages[name] = text
        if progress:
            progress(len(pages), total)
    written = save_all(pages, root)
    for stale in [
        page for kind in (*KINDS_WITH_PAGES, "season", "audit", "place") for page in root.glob(f"{kind}*.html")
    ]:
        if stale.name not in pages and _is_own_site_page(stale):
            with contextlib.suppress(OSError):
                stale.unlink()
    return written
