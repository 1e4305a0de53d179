"""A refusal or a preview leaves nothing behind: in the state, in the next receipt or in the cache."""

import contextlib
import datetime as dt
import random
from collections import Counter

import pytest
from msgspec.structs import replace

import random_mechanisms as mechanisms
import random_rarities as rarities
import random_seasons as seasons
import random_steps as steps
import warledger
from clocks import clock
from interrupting import everything
from kit import answered, campaign_of, hero, refused, report, squad

pytestmark = pytest.mark.usefixtures("seeded_ids")
START = dt.datetime(2026, 3, 2, 20, tzinfo=dt.UTC)


def warzone(path):
    return campaign_of(hero(exp=9), hero("Second", exp=4), squad(exp=11), squad("Others", exp=4), path=path)


def rename_by_amending(turn):
    """With a wound to a model, whose name is looked up while the amendment is on trial."""
    battle = turn.one_of(
        one for one in turn.state.battles if not one.live and turn.campaign.entry(one.ref).kind == "battle"
    )
    sheets = turn.campaign.sheets(battle.ref) if battle else ()
    if len(sheets) != 1 or len(battle.units) < 2:
        return None
    by, *_, target = sorted((line.unit for line in battle.units), key=lambda unit: unit.kind == "troop")
    wound = warledger.WoundReport(by.id, target.id, model=target.models[0].id)
    return steps.action("amend", battle.ref, replace(sheets[0], name=turn.name("Renamed"), wounds=(wound,)))


GAMES = {
    "warzone": (
        warzone,
        (*steps.EVERY, *seasons.EVERY, rarities.rename_anything, *[rename_by_amending, steps.battle] * 12),
    ),
    "own game": (mechanisms.start, (*mechanisms.PLAY, *mechanisms.ROLLS, *mechanisms.UPKEEP, *mechanisms.CORRECTIONS)),
}


def next_receipts(campaign):
    """Previews that put entries into words, with the names of things that are then gone."""
    said = []
    for ref in campaign.refs(kind="battle")[-2:] + campaign.refs(kind="enlistment")[-1:]:
        undo = campaign.redo if campaign.entry(ref).undone else campaign.undo
        try:
            receipt = undo(ref, dry_run=True)
        except warledger.LedgerError as error:
            said.append(str(error))
        else:
            said.append((receipt.summary, receipt.changes, receipt.warnings, [one.text for one in receipt.conflicts]))
    return said


@pytest.mark.parametrize("game", GAMES)
def test_after_a_refusal_or_a_preview_a_campaign_equals_a_fresh_open(game):
    (start, every), reached, dice = GAMES[game], Counter(), random.Random(game)
    with clock(START):
        campaign = start("club.jsonl")
        stale = campaign.note("Some other action", dry_run=True)
    for day in range(60):
        with clock(now := START + dt.timedelta(days=day)):
            if not (action := dice.choice(every)(steps.Turn(campaign, now.date(), dice))):
                continue
            before = campaign.path.read_bytes()
            try:
                action.run(campaign, **dice.choice([{"dry_run": True}, {"expect": stale}]))
                reached["preview"] += 1
            except warledger.LedgerError as error:
                reached[type(error).__name__] += 1
            fresh = warledger.open(campaign.path)
            assert campaign.path.read_bytes() == before
            assert (everything(campaign), next_receipts(campaign)) == (everything(fresh), next_receipts(fresh))
            warledger.Glance(campaign)
            assert warledger.Glance(campaign.path).state().units == fresh.state().units
            with contextlib.suppress(warledger.LedgerError):
                if action.method == "amend" and dice.random() < 0.5:  # What is undone goes by its first name.
                    campaign.note("A remark", battle=action.arguments[0])
                    campaign.undo(action.arguments[0], confirm=True)
                    continue
                answered(action.run, campaign, saying=lambda question: question.answers[-1].name, confirm=True)
    assert [kind for kind in ("preview", "Stale", "Unanswered") if not reached[kind]] == [], reached


def test_a_name_that_was_refused_is_not_used_later():
    campaign = campaign_of(hero(), squad())
    sheet = report(campaign, {"name": "Hero", "wounds": 2}, name="Ford")
    ref = campaign.battle(sheet).ref
    campaign.spend("Hero", "CC")
    campaign.note("Close", battle="Ford")
    wound = {"by": "Foe", "target": "Squad", "model": "Trooper"}
    renamed = sheet | {"name": "Refused", "unit": ["Hero", "Foe", "Squad"], "wound": [wound]}
    refused(campaign, "would be in conflict", campaign.amend, ref, renamed)
    campaign.undo(ref, cascade=True)
    assert "Note on Ford: Close" in [entry.summary for entry in campaign.log()]
