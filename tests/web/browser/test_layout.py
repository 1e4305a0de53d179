"""Every page, in both themes, on a phone 360 px wide. With $WARLEDGER_SHOTS set to a folder, it saves pictures there."""

import os
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

import warledger_demo
from browsing import sees, tap
from kit import DATA, hero
from warledger import forms
from warledger_web import app
from warledger_web.addresses import address_of

FAULTS = """() => {
  const seen = (element) => element.checkVisibility() && !element.matches(".unseen");
  const said = (element) => element.outerHTML.slice(0, 120);
  const faults = document.documentElement.scrollWidth > 360 ? ["the page is too wide"] : [];
  for (const element of [...document.querySelectorAll("a, button, summary, input, select, textarea")].filter(seen)) {
    const isTick = element.matches("[type=radio], [type=checkbox]");
    const box = (isTick ? element.labels[0] : element).getBoundingClientRect();
    if (box.width < 43.5 || box.height < 43.5) faults.push(`too small: ${said(element)}`);
    if (box.right > 360.5) faults.push(`off the screen: ${said(element)}`);
    const name = element.ariaLabel || (element.labels?.[0] ?? element).textContent.trim();
    if (!name) faults.push(`no name: ${said(element)}`);
  }
  for (const tile of document.querySelectorAll(".tiles a")) {
    if (tile.scrollWidth > tile.clientWidth) faults.push(`overflowing: ${said(tile)}`);
  }
  const ids = [...document.querySelectorAll("[id]")].map((element) => element.id);
  if (new Set(ids).size < ids.length) faults.push("an id is there twice");
  if (document.querySelectorAll("h1").length !== 1) faults.push("it needs one h1");
  const mains = [...document.querySelectorAll("main .main")].filter(seen);
  const isInReach = (element) => element.getBoundingClientRect().top + scrollY < 3 * innerHeight || element.closest(".foot");
  if (mains.length && !mains.some(isInReach)) faults.push("its main button is more than two screens down");
  return faults;
}"""
LONG = "Unpronounceableandverylongnamewithnospacesinit<b>&amp;"


class Tour:
    def __init__(self, theme):
        self.theme, self.paths, self.faults = theme, set(), []

    def look(self, page, name, path=None):
        if path:
            page.goto(path)
        self.paths.add(page.evaluate("location.pathname"))
        if folder := os.environ.get("WARLEDGER_SHOTS"):
            height = min(2200, page.evaluate("document.documentElement.scrollHeight"))
            page.set_viewport_size({"width": 360, "height": height})
            page.screenshot(path=Path(folder, f"{self.theme}-{name}.png"))
            page.set_viewport_size({"width": 360, "height": 720})
        violations = Axe().run(page).response["violations"]
        faults = [*page.evaluate(FAULTS), *(f"{one['id']}: {one['nodes'][0]['html'][:150]}" for one in violations)]
        self.faults += [f"{name}: {fault}" for fault in faults]


def every_form(organiser, tour, campaign):
    """Those that the campaign has, and that have not been seen yet."""
    for description in forms.available(campaign.state().rules):
        if (path := address_of(description.action)) not in tour.paths:
            tour.look(organiser, path.strip("/").replace("/", "-"), path)


def warzone(room, tour):
    campaign = room.serve(warledger_demo.build("warzone.jsonl"))
    campaign.enlist({"name": LONG, "player": LONG, "unit": [hero(LONG)]})
    campaign.end_season()
    campaign.begin_season("Winter")
    campaign.pair_round("swiss", pairs=[("Mud Lane Regulars", "Ash Company")])
    campaign.save_list("Mud Lane Regulars", "Patrol", ["Trench Rats", "Captain Marl"], points=500)
    state, look, theme = campaign.state(), tour.look, {"color_scheme": tour.theme}
    unit, army = (lambda name: f"/unit/{state.unit(name).id}"), f"/army/{state.army('Mud Lane Regulars').id}"
    visitor, grey = room.phone(**theme), room.phone("Grey", **theme)
    look(visitor, "front")
    look(visitor, "sign-in", "/in")
    look(visitor, "link-in-the-path", "/in/secret")
    look(visitor, "signed-out", "/signed-out")
    look(visitor, "place", f"{army}/place")
    look(visitor, "audit", f"/audit/{state.unit('Grim').id}")
    look(visitor, "rules-found", "/rules?q=death")
    look(visitor, "not-found", "/unit/none")
    look(grey, "home")
    for path in ("/armies", "/battles", "/standings", "/rules", "/report", "/enlist/form", "/history"):
        look(grey, path.strip("/").replace("/", "-"), path)
    look(grey, "army", army)
    look(grey, "lists", f"{army}/lists")
    look(grey, "unit", unit("Trench Rats"))
    look(grey, "long-name", unit(LONG))
    look(grey, "choose", f"/record/choose?unit={state.unit('Trench Rats').id}")
    look(grey, "promote", f"/record/promote?unit={state.unit('Last Draft').id}")
    look(grey, "refit", f"/record/equip?unit={state.unit('Trench Rats').id}")
    grey.goto(f"{unit('Captain Marl')}/spend")
    tap(grey, "Buy +1 LD")
    look(grey, "spend")
    look(grey, "entry", f"/entry/{campaign.entry(len(campaign)).id}")
    look(grey, "enlist", "/enlist")
    grey.get_by_label("Your list").set_input_files(DATA / "ash-company.toml")
    grey.get_by_label("The army’s name").fill("Second Company")
    tap(grey, "Preview")
    look(grey, "asking")
    grey.get_by_label("Why?").fill("A second army")
    tap(grey, "Send the request")
    look(grey, "request-sent")
    look(grey, "forfeit", f"/forfeit?army={state.armies[0].id}&opponent={state.armies[1].id}")
    grey.goto("/")
    tap(grey, "Round 1", "Preview")
    sees(grey, "Say who won")
    look(grey, "report-form")
    grey.get_by_label("Mud Lane Regulars", exact=True).check()
    grey.get_by_label("Captain Marl: Killed").check()
    tap(grey, "Preview")
    look(grey, "report-preview")
    tap(grey, "Record it")
    red, battle = room.phone("Red", **theme), f"/battle/{campaign.state().battles[-1].id}"
    look(red, "battle", battle)
    look(red, "half", f"{battle}/report?half=yes")
    campaign.dispute(campaign.state().battles[-1].id, "We drew", by="Red")
    organiser = room.phone("Organiser", organiser=True, **theme)
    look(organiser, "organiser")
    tap(organiser, "Grey asks")
    look(organiser, "request")
    look(organiser, "disputed", battle)
    organiser.goto("/links")
    organiser.get_by_label("Whose").fill("Blue")
    tap(organiser, "Make the link")
    look(organiser, "links")
    tap(organiser, "of Blue")
    look(organiser, "revoke")
    red.goto("/")
    tap(red, "Open a live battle", "Highland Pack")
    look(red, "open-live")
    tap(red, "Preview", "Record it")
    red.get_by_label("Grim", exact=True).check()
    tap(red, "Wound Night Howlers")
    look(red, "live")
    tap(red, "End the battle")
    look(red, "close")
    look(organiser, "organisers-unit", unit("Trench Rats"))
    every_form(organiser, tour, campaign)


def mordheim(room, tour):
    campaign = room.serve(warledger_demo.build("mordheim.jsonl", rules="mordheim"))
    state, due = campaign.state(), next(task for task in campaign.todo() if task.kind == "roll")
    army = state.army(due.army_id)
    phone = room.phone(army.player, color_scheme=tour.theme)
    troop = next(unit for unit in state.roster(army) if unit.kind == "troop")
    tour.look(phone, "warband-home")
    tour.look(phone, "warband", f"/army/{army.id}")
    tour.look(phone, "roll", f"/army/{army.id}/roll")
    tour.look(phone, "hire", f"/record/hire?unit={troop.id}")
    tour.look(phone, "warband-report", f"/report?army={army.id}&guest=Visitors")
    every_form(room.phone("Organiser", organiser=True, color_scheme=tour.theme), tour, campaign)


def crusade(room, tour):
    campaign = room.serve(warledger_demo.build("crusade.jsonl", rules="crusade"))
    army = campaign.state().armies[0]
    tour.look(room.phone(army.player, color_scheme=tour.theme), "force-spend", f"/army/{army.id}/spend")
    every_form(room.phone("Organiser", organiser=True, color_scheme=tour.theme), tour, campaign)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_each_fits_a_phone_and_has_targets_that_are_large_and_named(room, theme):
    tour = Tour(theme)
    warzone(room, tour)
    room.stop()
    mordheim(room, tour)
    room.stop()
    crusade(room, tour)
    assert not tour.faults, "\n".join(tour.faults)

    def shape(path):
        """With no ids, which are what follows a word in the singular."""
        first, *rest = path.strip("/").split("/")
        return (
            (first, *rest[1:])
            if first in ("unit", "army", "battle", "entry", "request", "audit", "in")
            else (first, *rest)
        )

    assert set(map(shape, [*app.PAGES, *app.JOBS])) - set(map(shape, tour.paths)) == {("version",)}
