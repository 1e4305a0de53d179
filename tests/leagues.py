"""A club of several armies, each with one hero, for tests of seasons."""

import datetime as dt

import warledger
from kit import hero

NAMES = ("Ash", "Birch", "Cedar", "Dock", "Elm", "Fern", "Gorse")


def club_of(size=4, path=None, **settings):
    """Ash is played by Ash's player, and has Ash Hero. `settings` are the league's."""
    campaign = warledger.create(path)
    campaign.set_rules({"club.no-losses": True} | {f"league.{key}": value for key, value in settings.items()})
    for name in NAMES[:size]:
        campaign.enlist({"name": name, "player": f"{name}'s player", "unit": [hero(f"{name} Hero")]})
    return campaign


def game(winner, loser, day, *, drawn=False, **facts):
    """The report of a game on that day of January."""
    return {"date": dt.date(2026, 1, day), "armies": [winner, loser], "winners": [] if drawn else [winner], **facts}


def points(campaign, season=None):
    rows = warledger.standings(campaign.state(), season=season).armies
    return {row.name: row.points for row in rows if row.played or row.points}


def champions(campaign):
    return [season.champions for season in campaign.state().seasons]


def pairs(drawn):
    return {frozenset(pairing.armies) for pairing in drawn.pairings}
