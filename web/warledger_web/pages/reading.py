"""The pages that the static site has too, with what this phone can do from each."""

from collections.abc import Iterator
from typing import NamedTuple

from starlette.responses import Response

from warledger import Unit, reports, views
from warledger_web.visit import NotFound, Page, Visit, address

BATTLES_ON_A_PAGE = 40
ALL_TIME = "all"


class Link(NamedTuple):
    label: str
    address: str


def _link(kind: str, thing: str) -> str:
    return address("standings", season=thing or ALL_TIME) if kind == "season" else address(kind, thing)


def sections(visit: Visit) -> reports.Sections:
    return reports.Sections(visit.campaign, _link)


def _section(visit: Visit, section: reports.Section, *links: Link) -> Response:
    return visit.page("section", section.title, section=section, links=links)


def standings(visit: Visit) -> Response:
    state, wanted = visit.state, visit.query["season"]
    season = next((one for one in state.seasons if one.id == wanted), None) if wanted else views.current_season(state)
    if season is None and wanted not in ("", ALL_TIME):
        raise NotFound("there is no such season. It may have been undone")
    return _section(visit, sections(visit).standings(season.id if season else None))


def armies(visit: Visit) -> Response:
    state = visit.state
    serving = {army.id for army in state.serving_armies()}
    found = sorted(state.armies, key=lambda army: (army.id not in serving, views.name_order(army.name)))
    return visit.page("armies", "Armies", armies=found, serving=serving)


def _rolls_for(visit: Visit, army: str, unit: str | None = None) -> Iterator[Link]:
    due = (task for task in visit.club.tasks() if task.kind == "roll" and task.army_id == army)
    if any(unit in (None, task.unit_id) for task in due):
        yield Link("Roll", address("army", army, "roll"))


def army(visit: Visit) -> Response:
    found = visit.army()
    links = [
        *_rolls_for(visit, found.id),
        Link("Report a battle", address("report", army=found.id)),
        Link("Saved lists", address("army", found.id, "lists")),
        Link("Add units", address("enlist", army=found.id)),
    ]
    return _section(visit, sections(visit).army(found.id), *(links if visit.acts_for(found.id) else ()))


def _links_of(visit: Visit, unit: Unit) -> Iterator[Link]:
    used = views.features_in_use(visit.state.rules)
    yield from _rolls_for(visit, unit.army_id, unit.id)
    if unit.choices:
        yield Link("Choose", address("unit", unit.id, "choose"))
    if any(task.kind in ("survivor", "promotion") and task.unit_id == unit.id for task in visit.club.tasks()):
        yield Link("Promote", address("unit", unit.id, "promote"))
    if "spending" in used and unit.kind != "troop":
        yield Link("Spend Exp", address("unit", unit.id, "spend"))
    if views.can_refit(visit.state.rules, unit):
        yield Link("Refit", address("unit", unit.id, "refit"))
    if "hiring" in used and unit.kind == "troop":
        yield Link("Hire", address("unit", unit.id, "hire"))


def unit(visit: Visit) -> Response:
    found = visit.unit()
    links = _links_of(visit, found) if visit.acts_for(found.army_id) and not found.gone else ()
    return _section(visit, sections(visit).unit(found.id), *links)


def battles(visit: Visit) -> Response:
    start, newest_first = visit.query.whole("from") or 0, visit.state.battles[::-1]
    end = start + BATTLES_ON_A_PAGE
    older = f"/battles?from={end}" if end < len(newest_first) else ""
    return visit.page("battles", "Battles", battles=newest_first[start:end], older=older)


def rules(visit: Visit) -> Response:
    return _section(visit, sections(visit).rules())


PAGES: dict[str, Page] = {
    "/standings": standings,
    "/armies": armies,
    "/army/{army}": army,
    "/unit/{unit}": unit,
    "/battles": battles,
    "/rules": rules,
}
