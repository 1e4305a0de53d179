"""The pages that the static site has too, with what this phone can do from each."""

from collections.abc import Iterator, Sequence

from starlette.responses import Response

from warledger import Army, Unit, actions, reports, views
from warledger_web.addresses import address
from warledger_web.pages.actions import Link, link_to, offered
from warledger_web.rights.judging import RIGHTS
from warledger_web.visit import NotFound, Page, Visit

BATTLES_ON_A_PAGE = 40
ALL_TIME = "all"
# A card has buttons for these. Its other forms are folded away, and spending and rolling have pages of their own.
EVERYDAY = (actions.Choose, actions.Promote, actions.Hire, actions.Equip, actions.Sell, actions.Move)


def _link(kind: str, thing: str) -> str:
    return address("standings", season=thing or ALL_TIME) if kind == "season" else address(kind, thing)


def sections(visit: Visit) -> reports.Sections:
    return reports.Sections(
        visit.campaign,
        _link,
        audit_link=lambda holder: address("audit", holder),
        place_link=lambda army, season: address("army", army, "place", season=season or ALL_TIME),
    )


def _section(visit: Visit, section: reports.Section, links: Sequence[Link] = (), more: Sequence[Link] = ()) -> Response:
    """The first of the `links` is the page's main button, and `more` are folded away."""
    return visit.page("section", section.title, section=section, links=links, more=more)


def _season(visit: Visit) -> str | None:
    state, wanted = visit.state, visit.query["season"]
    season = next((one for one in state.seasons if one.id == wanted), None) if wanted else views.current_season(state)
    if season is None and wanted not in ("", ALL_TIME):
        raise NotFound("there is no such season. It may have been undone")
    return season.id if season else None


def standings(visit: Visit) -> Response:
    return _section(visit, sections(visit).standings(_season(visit)))


def place(visit: Visit) -> Response:
    return _section(visit, sections(visit).place(visit.army().id, _season(visit)))


def audit(visit: Visit) -> Response:
    holders: list[Army | Unit] = [*visit.state.armies, *visit.state.units]
    if not any(holder.id == visit.params["holder"] for holder in holders):
        raise NotFound("there is no such unit or army. It may have been undone")
    return _section(visit, sections(visit).audit(visit.params["holder"]))


def armies(visit: Visit) -> Response:
    state = visit.state
    serving = {army.id for army in state.serving_armies()}
    found = sorted(state.armies, key=lambda army: (army.id not in serving, views.name_order(army.name)))
    return visit.page("armies", "Armies", armies=found, serving=serving)


def _rolls_for(visit: Visit, army: str, unit: str | None = None) -> Iterator[Link]:
    due = (task for task in visit.club.tasks() if task.kind == "roll" and task.army_id == army)
    if any(unit in (None, task.unit_id) for task in due):
        yield Link("Roll", address("army", army, "roll"))


def _holders_page(
    visit: Visit, section: reports.Section, links: Sequence[Link], owner: str, /, **subject: str
) -> Response:
    """Another player's has its forms too, folded away. They make requests, as for settling a capture."""
    if visit.person is None:
        return _section(visit, section)
    forms = [one for one in offered(visit, **subject) if one.topic not in ("live", "lists")]
    history = Link("History", address("history", **subject))
    if not visit.acts_for(owner):
        return _section(
            visit, section, (), [history, *(link_to(one, **subject) for one in forms if one.topic != "advancing")]
        )
    everyday = [link_to(one, **subject) for one in forms if one.action in EVERYDAY and "unit" in subject]
    others = [one for one in forms if one.action not in EVERYDAY or "unit" not in subject]
    others.sort(key=lambda one: one.action not in RIGHTS)
    return _section(visit, section, [*links, *everyday], [history, *(link_to(one, **subject) for one in others)])


def army(visit: Visit) -> Response:
    found = visit.army()
    links = [
        *_rolls_for(visit, found.id),
        Link("Report a battle", address("report", army=found.id)),
        *([Link("Spend", address("army", found.id, "spend"))] if views.can_spend(visit.state.rules, found) else []),
        Link("Add units", address("enlist", army=found.id)),
        Link("Saved lists", address("army", found.id, "lists")),
    ]
    return _holders_page(visit, sections(visit).army(found.id), links, found.id, army=found.id)


def unit(visit: Visit) -> Response:
    found = visit.unit()
    links = list(_rolls_for(visit, found.army_id, found.id))
    if not found.gone and views.can_spend(visit.state.rules, found):
        links.append(Link("Spend", address("unit", found.id, "spend")))
    return _holders_page(visit, sections(visit).unit(found.id), links, found.army_id, unit=found.id)


def battles(visit: Visit) -> Response:
    start, newest_first = visit.query.count("from") or 0, visit.state.battles[::-1]
    end = start + BATTLES_ON_A_PAGE
    older = f"/battles?from={end}" if end < len(newest_first) else ""
    return visit.page("battles", "Battles", battles=newest_first[start:end], older=older)


def rules(visit: Visit) -> Response:
    section = sections(visit).rules(visit.query["q"][:200])
    return visit.page("rules", section.title, section=section)


PAGES: dict[str, Page] = {
    "/standings": standings,
    "/armies": armies,
    "/army/{army}": army,
    "/army/{army}/place": place,
    "/unit/{unit}": unit,
    "/audit/{holder}": audit,
    "/battles": battles,
    "/rules": rules,
}
