"""The first page: what waits for a player, their armies, their requests, and what they last recorded."""

from collections.abc import Iterator, Sequence
from itertools import islice

from starlette.responses import PlainTextResponse, Response

from warledger import Army, actions, views
from warledger_web.addresses import address
from warledger_web.pages.actions import link_to, offered
from warledger_web.visit import Page, Visit
from warledger_web.waiting import Item

MOST_ENTRIES, MOST_BATTLES, MOST_REQUESTS, MOST_BUYERS = 5, 5, 3, 20
RUNNING_THE_NIGHT = (actions.PairRound, actions.Award)


def _with_exp_to_spend(visit: Visit, armies: Sequence[Army]) -> Iterator[Item]:
    """These do not wait for anything, so the tab bar does not count them."""
    own = {army.id for army in armies}
    for unit in (unit for unit in visit.state.units if unit.army_id in own and unit.exp and not unit.gone):
        offers = visit.campaign.offers(unit.id) if views.can_spend(visit.state.rules, unit) else ()
        if any("exp" in offer.prices and not offer.refusal for offer in offers):
            yield Item("Exp", f"{unit.name} has {unit.exp} Exp", "Spend", address("unit", unit.id, "spend"))


def home(visit: Visit) -> Response:
    state, person = visit.state, visit.person
    if person is None:
        games = views.games(state, *views.current_rounds(state)[-1:])
        return visit.page("front", state.name, games=games, battles=state.battles[: -MOST_BATTLES - 1 : -1])
    armies = [army for army in state.serving_armies() if person.owns(army)]
    entries = (entry for entry in visit.club.latest_entries() if person.is_organiser or person.made(entry))
    entries = (entry for entry in entries if entry.kind not in ("undo", "redo", "campaign", "action", "request"))
    asked = [request for request in visit.club.requests() if person.is_called(request.by)]
    forms = list(offered(visit)) if person.is_organiser else []
    return visit.page(
        "home",
        person.name,
        waiting=[*visit.waiting(), *islice(_with_exp_to_spend(visit, armies), MOST_BUYERS)],
        armies=armies,
        requests=[one for one in reversed(asked) if one.status == "open" or one in asked[-MOST_REQUESTS:]],
        night=[link_to(one) for one in forms if one.action in RUNNING_THE_NIGHT],
        more=[link_to(one) for one in forms if one.action not in RUNNING_THE_NIGHT],
        entries=list(islice(entries, MOST_ENTRIES)),
        warnings=visit.campaign.warnings if person.is_organiser else (),
    )


def version(visit: Visit) -> Response:
    """A page that keeps itself up to date asks for this, and loads itself again only when it changes."""
    return PlainTextResponse(visit.club.version)


PAGES: dict[str, Page] = {"/": home, "/version": version}
