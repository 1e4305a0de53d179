"""A phone with no JavaScript: it follows links and sends forms as a browser does, and knows nothing of the code."""

from urllib.parse import urlencode

from bs4 import BeautifulSoup
from starlette.testclient import TestClient

from kit import campaign_of, hero, squad
from warledger_web import app
from warledger_web.club import Club
from warledger_web.invitations import path_of

HOST = "127.0.0.1"


def three_players(**settings):
    """Red has a hero with 9 Exp and a squad, Blue has Foe, and Green has Bystander."""
    campaign = campaign_of(hero(exp=9), squad(), path="night.jsonl", settings=settings)
    campaign.enlist({"name": "Greens", "player": "Green", "unit": [hero("Bystander", exp=9)]})
    return campaign


class Laptop:
    def __init__(self, campaign, **settings):
        self.campaign, self.settings = campaign, settings
        self.restart()

    def restart(self):
        self.club = Club(self.campaign.path, **self.settings)
        self.app = app.build(self.club, HOST.__eq__)

    async def __call__(self, scope, receive, send):
        await self.app(scope, receive, send)

    def phone(self, name=None, *, organiser=False):
        """With no name, it is a guest's."""
        self.club.campaign.refresh()
        invitations = self.club.invitations
        return Phone(self).follow(
            path_of(invitations.add(name, organiser=organiser)[1] if name else invitations.for_guests())
        )


def words(element):
    return " ".join(element.get_text(" ").split())


class Phone:
    def __init__(self, laptop):
        self.client = TestClient(laptop, f"http://{HOST}", headers={"origin": f"http://{HOST}"})
        self.upload = None

    def arrive(self, response):
        self.response, self.status = response, response.status_code
        self.page, self.upload = BeautifulSoup(response.text, "html.parser"), None
        return self

    def open(self, path):
        return self.arrive(self.client.get(path))

    def follow(self, link):
        return self.open(link.partition("#")[0]).fill("paste your link", link).tap("Sign in")

    def ask(self, reason="Please"):
        """On the preview of what this player cannot do alone."""
        return self.fill("Why?", reason).tap("Send the request")

    @property
    def text(self):
        return words(self.page.body)

    def _called(self, selector, name):
        """The first whose name for a screen reader is this, or else has this in it."""

        def called(element):
            label = element.find_parent("label") or self.page.find("label", attrs={"for": element.get("id", "none")})
            return element.get("aria-label") or words(label or element)

        elements = [one for one in self.page.select(selector) if not one.has_attr("disabled")]
        found = [one for one in elements if called(one) == name] or [one for one in elements if name in called(one)]
        assert found, f"{name!r} is not there:\n{self.text}"
        return found[0]

    def fill(self, label, value):
        field = self._called("input:not([type=hidden], [type=radio], [type=checkbox]), textarea, select", label)
        if field.name == "textarea":
            field.string = value
        elif field.name == "select":
            field["value"] = next(option["value"] for option in field.select("option") if value in option.text)
        elif field.get("type") == "file":
            self.upload = value
        else:
            field["value"] = str(value)
        return self

    def value(self, label):
        return self._called("input:not([type=hidden], [type=radio], [type=checkbox])", label)["value"]

    def fault(self, label):
        """What is said beside a field."""
        field = self._called("[aria-describedby]", label)
        return words(self.page.find(id=field["aria-describedby"]))

    def tick(self, label, *, on=True):
        box = self._called("input[type=radio], input[type=checkbox]", label)
        for other in self.page.select(f'input[type=radio][name="{box["name"]}"]') or [box]:
            del other["checked"]
        if on:
            box["checked"] = ""
        return self

    def request(self, name):
        """A function that taps this link or button, and can do so again."""
        tapped = self._called("a, button:not([type=button], .unseen)", name)
        if tapped.name == "a":
            return lambda: self.open(tapped["href"])
        form, fields = tapped.find_parent("form"), {}
        for field in (*form.select("input[name]:not([type=file]), textarea, select"), tapped):
            if field.get("name") and (field.get("type") not in ("radio", "checkbox") or field.has_attr("checked")):
                fields.setdefault(field["name"], []).append(_value(field))
        if form.get("method") != "post":
            return lambda: self.open(f"{form['action']}?{urlencode(fields, doseq=True)}")
        files = {"upload": self.upload} if self.upload else None
        return lambda **changed: self.arrive(self.client.post(form["action"], data=fields | changed, files=files))

    def tap(self, *names):
        for name in names:
            self.request(name)()
        return self


def _value(field):
    if field.name == "select" and not field.has_attr("value"):
        return (field.select_one("[selected]") or field.option)["value"]
    return field.text if field.name == "textarea" else field.get("value", "")
