"""The pages that the static site has too, with what this phone can do from each."""

from collections.abc import Iterator, Sequence

from starlette.responses import Response

from warledger import reports, views
from warledger_web.pages.actions import Link, link_to, offered
from warledger_web.rights import is_a_players_form
from warledger_web.visit import NotFound, Page, Visit, address

BATTLES_ON_A_PAGE = 40
ALL_TIME = "all"


def _link(kind: str, thing: str) -> str:
    return address("standings", season=thing or ALL_TIME) if kind == "season" else address(kind, thing)


def sections(visit: Visit) -> reports.Sections:
    return reports.Sections(visit.campaign, _link)


def _section(visit: Visit, section: reports.Section, links: Sequence[Link] = (), more: Sequence[Link] = ()) -> Response:
    """`more` links are for an organiser, and are folded away."""
    return visit.page("section", section.title, section=section, links=links, more=more)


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
        *([Link("Spend", address("army", found.id, "spend"))] if views.can_spend(visit.state.rules, found) else []),
        Link("Saved lists", address("army", found.id, "lists")),
        Link("Add units", address("enlist", army=found.id)),
    ]
    is_organiser = visit.person and visit.person.is_organiser
    more = [link_to(one, army=found.id) for one in offered(visit, army=found.id)] if is_organiser else []
    return _section(visit, sections(visit).army(found.id), links if visit.acts_for(found.id) else (), more)


def unit(visit: Visit) -> Response:
    found = visit.unit()
    section = sections(visit).unit(found.id)
    if found.gone or not visit.acts_for(found.army_id):
        return _section(visit, section)
    links = list(_rolls_for(visit, found.army_id, found.id))
    if views.can_spend(visit.state.rules, found):
        links.append(Link("Spend Exp", address("unit", found.id, "spend")))
    more: list[Link] = []
    for description in offered(visit, unit=found.id):
        if description.topic != "live":
            (links if is_a_players_form(description.action) else more).append(link_to(description, unit=found.id))
    return _section(visit, section, links, more)


def battles(visit: Visit) -> Response:
    start, newest_first = visit.query.count("from") or 0, visit.state.battles[::-1]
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
