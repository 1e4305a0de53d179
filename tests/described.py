"""For each described action, one example that every front end must be able to record."""

from collections.abc import Callable
from typing import NamedTuple

import pytest

from kit import campaign_of, hero, report, squad, write
from warledger import actions, forms

RULES = {
    "counter.gold": {"of": "army", "start": 500},
    "trait.Limp": {"of": "unit"},
    "trait.Scar": {"of": "unit"},
    "table.fate": {"dice": "D6", "rows": [{"roll": "1-6", "name": "Nothing"}]},
}
FILES = {"items.csv": "Name,Kind,Cost\nPike,weapon,4\n", "ours.toml": "[league]\nwin = 7\n"}


class Example(NamedTuple):
    """`typed` is by each control's label. An action that has a menu is picked from that instead."""

    line: str
    typed: dict[str, str]
    summary: str
    prepare: Callable = lambda _: None
    picked: str = ""

    def campaign(self):
        for name, text in FILES.items():
            write(name, text)
        campaign = campaign_of(hero(exp=9), squad(), faction="Imperial", path="club.jsonl", settings=RULES)
        self.prepare(campaign)
        return campaign


def fought(campaign, *lines):
    campaign.battle(report(campaign, *(lines or ["Hero", "Foe"]), name="Ford"), by="Blue")


def opened(campaign):
    campaign.open_battle(report(campaign, "Hero", "Squad", "Foe", name="Ford"))


def asked_for_gold(campaign):
    campaign.gain("Blues", "gold", 7, by="Blue", ask="A ransom")


def with_a_fallen_gunner(campaign):
    campaign.equip("Squad", model="Sergeant", weapons=["Launcher=10"])
    opened(campaign)
    campaign.lose("Squad", model="Sergeant")


EXAMPLES = {
    actions.Spend: Example("spend Hero LD", {"Unit": "Hero", "Buys": "LD"}, "Hero bought +1 LD"),
    actions.Choose: Example(
        "choose Squad A",
        {"Unit": "Squad", "Chooses": "A"},
        "Squad chose",
        lambda club: club.ruling("Squad", "exp", 14, "Drill"),
    ),
    actions.Promote: Example(
        "promote Squad --name Lucky",
        {"Now called": "Lucky"},
        "Lucky",
        lambda club: fought(club, {"name": "Squad", "lost": {"Trooper": 4}}),
    ),
    actions.Gain: Example("gain Blues gold 7", {"How much": "7", "Of": "gold", "Who": "Blues"}, "Blues gained 7 gold"),
    actions.Pay: Example("pay Blues gold 7", {"How much": "7", "Of": "gold", "Who": "Blues"}, "Blues paid 7 gold"),
    actions.Grant: Example("grant Foe Scar", {"Who": "Foe", "Trait": "Scar"}, "Scar"),
    actions.Revoke: Example(
        "revoke Foe Scar", {"Who": "Foe", "Trait": "Scar"}, "Scar", lambda club: club.grant("Foe", "Scar")
    ),
    actions.Hire: Example(
        "hire Squad 2 --model Sergeant",
        {"Model": "Sergeant", "How many": "2"},
        "2 × Sergeant",
        lambda club: club.set_rules({"troop.losses": "stay"}),
    ),
    actions.Sell: Example(
        "sell Foe Pike",
        {"Who": "Foe", "What": "Pike"},
        "Foe sold Pike",
        lambda club: (
            club.set_rules({"counter.gold.pays": True, "counter.gold.sale-price": "points // 2"}),
            club.equip("Foe", weapons=["Pike=4"]),
        ),
    ),
    actions.Roll: Example("roll Foe fate 3", {"Who": "Foe", "Dice": "3"}, "Foe rolled 3"),
    actions.Rename: Example(
        "rename Blues Teals --kind army", {"Rename a": "army", "Which": "Blues", "New name": "Teals"}, "Teals"
    ),
    actions.Ruling: Example(
        "ruling Foe LD -1 --reason Shaken",
        {"Unit": "Foe", "Figure": "LD", "Change": "-1", "Reason": "Shaken"},
        "Shaken",
    ),
    actions.Note: Example("note Hello --unit Foe", {"Note": "Hello", "About a unit": "Foe"}, "Note on Foe: Hello"),
    actions.BeginSeason: Example("season begin Spring", {"Name": "Spring"}, "Spring"),
    actions.PairRound: Example("round pair --pair Reds Blues", {"Reds": "v Blues"}, "Reds v Blues"),
    actions.Award: Example(
        "award Blues -2 --reason Late", {"Army": "Blues", "League points": "-2", "Because": "Late"}, "Late"
    ),
    actions.EndSeason: Example("season end", {}, "Spring", lambda club: club.begin_season("Spring")),
    actions.Recruit: Example(
        "recruit Foe Twin", {"Unit": "Foe", "The new one's name": "Twin"}, "Twin enlisted in Blues"
    ),
    actions.Equip: Example("equip Foe --weapon Sword=3", {"Unit": "Foe", "Takes weapons": "Sword=3"}, "Sword"),
    actions.HandOver: Example("handover Blues Green", {"Army": "Blues", "New player": "Green"}, "Green"),
    actions.Retire: Example("retire Foe", {"Who": "Foe"}, "Foe retired"),
    actions.Reinstate: Example("reinstate Blue --player", {}, "Blue", lambda club: club.retire("Blue", kind="player")),
    actions.Move: Example("move Foe Reds", {"From": "Foe", "To": "Reds"}, "Foe"),
    actions.Agree: Example("agree 5", {}, "Blues gained 7 gold", asked_for_gold),
    actions.Decline: Example("decline 5 --reason No", {"Because": "No"}, "Declined #5: No", asked_for_gold),
    actions.Confirm: Example("confirm Ford", {}, "Ford", fought),
    actions.Dispute: Example("dispute Ford --reason Wrong", {"Because": "Wrong"}, "Wrong", fought),
    actions.SaveList: Example(
        "save-list Blues Patrol --points 90", {"Army": "Blues", "List": "Patrol", "Points": "90"}, "Patrol"
    ),
    actions.DropList: Example("drop-list Reds Patrol", {}, "Patrol", lambda club: club.save_list("Reds", "Patrol")),
    actions.Wound: Example(
        "live wound - Foe --count 2", {"Attacker": "a guest", "Target": "Foe", "How many": "2"}, "2 wounds", opened
    ),
    actions.Tally: Example(
        "live tally Foe flags 2",
        {"Who": "Foe", "How many": "2"},
        "Foe: flags 2",
        lambda club: (club.set_rules({"tally.flags": {}}, from_start=True), opened(club)),
    ),
    actions.Lose: Example(
        "live lose Squad --model Sergeant", {"Unit": "Squad", "Model": "Sergeant"}, "Sergeant", opened
    ),
    actions.PickUp: Example("live pickup Squad Launcher", {}, "Launcher", with_a_fallen_gunner, picked="Launcher"),
    actions.CloseBattle: Example("live close --winner Blues", {}, "won by Blues", opened, picked="Blues"),
    actions.SetRules: Example("rules set league.win=7", {"Setting": "league.win", "Value": "7"}, "league.win"),
    actions.AdoptRules: Example("rules adopt ours.toml", {"File": "ours.toml"}, "league.win"),
    actions.ImportCatalogue: Example("catalogue import items.csv", {"File": "items.csv"}, "1"),
}

RECORDED_AS = {actions.AdoptRules: actions.SetRules, actions.Recruit: actions.Enlist, actions.Agree: actions.Gain}
every_action = pytest.mark.parametrize("action", forms.DESCRIPTIONS, ids=lambda action: action.__name__)


def check_recorded(campaign, action, before):
    """Just one entry is new, and it is the example's."""
    assert len(campaign) == before + 1
    assert EXAMPLES[action].summary in (summary := campaign.entry(len(campaign)).summary), summary
    (recorded,) = campaign.actions(len(campaign))
    assert type(recorded) is RECORDED_AS.get(action, action)
