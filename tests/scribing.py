"""Made-up BattleScribe files."""

import io
import zipfile

from kit import ROOT, SAMPLES

REAL = ROOT.parent / "shared" / "rosters"
LISTS = SAMPLES / "lists"
MARINE = {"WS": 4, "BS": 4, "S": 4, "T": 4, "W": 1, "I": 4, "A": 1, "LD": 8, "Save": "3+", "Unit Type": "Infantry"}


def profile(name, values=MARINE, kind="Unit"):
    cells = "".join(f'<characteristic name="{key}">{value}</characteristic>' for key, value in values.items())
    return f'<profile id="{name}" name="{name}" typeName="{kind}"><characteristics>{cells}</characteristics></profile>'


def selection(name, kind, number=1, points=0, profiles="", inside=""):
    costs = f'<costs><cost name=" PL" value="9"/><cost name=" pts" value="{points}.0"/></costs>'
    parts = f"<profiles>{profiles}</profiles><selections>{inside}</selections>{costs}"
    return f'<selection name="{name}" type="{kind}" number="{number}">{parts}</selection>'


def roster(*units, total=None):
    claim = f'<costs><cost name="pts" value="{total}"/></costs>' if total else ""
    force = f'<force catalogueName="Legion"><selections>{"".join(units)}</selections></force>'
    return f'<?xml version="1.0"?><roster name="Host" xmlns="urn:roster">{claim}<forces>{force}</forces></roster>'


def zipped(content):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("list.ros", content)
    return out.getvalue()


GUN = {"Range": 24, "Strength": 4, "AP": 5}


def weapon(name, number=1, points=0, inside=""):
    return selection(name, "upgrade", number, points, profile(name, GUN, "Weapon"), inside)


def model(name, number=1, points=10, inside=""):
    return selection(name, "model", number, points * number, profile(name), inside)


def unit(name, *inside, number=1, points=0):
    return selection(name, "unit", number, points, inside="".join(inside))
