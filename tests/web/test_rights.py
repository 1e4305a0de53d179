"""Every kind of action, tried by a visitor, the player whose it is, another player and an organiser."""

import datetime as dt

import pytest

import warledger
from kit import campaign_of, hero, report, squad
from warledger import File, actions
from warledger_web.people import Forbidden, Person
from warledger_web.rights.judging import RIGHTS, judge

RULES = {
    "counter.gold": {"of": "army", "start": 500},
    "trait.Limp": {"of": "unit"},
    "table.fate": {"dice": "D6", "rows": [{"roll": "1-6", "name": "Nothing"}]},
}
CHAIR = Person("Chair", None, is_organiser=True)


def club(settings=RULES):
    campaign = campaign_of(hero(exp=9), squad(), faction="Imperial", settings=settings)
    campaign.import_catalogue([{"name": "Axe", "kind": "weapon", "cost": 3}, {**hero("Guard"), "kind": "profile"}])
    campaign.enlist({"name": "Greens", "player": "Green", "unit": [hero("Bystander", exp=9)]})
    return campaign


def person(campaign, name):
    return Person(name, campaign.state().player(name).id)


def may(campaign, name, action, amends=None):
    """Whether they may do it alone."""
    return not judge(campaign, person(campaign, name), action, amends).objection


def fought(campaign, *lines, by="Blue", **facts):
    return campaign.battle(report(campaign, *(lines or ["Foe"]), name="Ford", **facts), by=by).id


def opened(campaign, by="Red"):
    return campaign.do(actions.OpenBattle(report(campaign, "Hero", "Squad", "Foe", name="Ford")), by=by).id


def after(prepare, action):
    def example(campaign):
        made = prepare(campaign)
        return action(made) if callable(action) else action

    return example


def with_something_to_sell(campaign):
    campaign.set_rules({"counter.purse": {"start": 9, "pays": True, "sale-price": "points"}})
    campaign.equip("Squad", model="Sergeant", weapons=["Sword=3"])


def lone_survivor(campaign):
    fought(campaign, {"name": "Squad", "lost": {"Trooper": 4}})


def with_a_fallen_gunner(campaign):
    campaign.equip("Squad", model="Sergeant", weapons=["Launcher=10"])
    opened(campaign)
    campaign.do(actions.Lose("Squad", "Sergeant"))


def undone_purchase(campaign):
    bought = campaign.spend("Hero", "CC", by="Red").id
    campaign.undo(by="Red")
    return bought


def with_a_roll_due(campaign):
    campaign.set_rules({"table.fate.when": "killed"})
    fought(campaign, {"name": "Hero", "killed": True})


def with_a_reminder(campaign):
    campaign.set_rules({"trait.Limp.note": "Find a crutch"})
    return campaign.grant("Hero", "Limp").id


def with_losses_that_stay(campaign):
    campaign.set_rules({"troop.losses": "stay"})


# For each action that a player may record: one that is Red's, on a campaign that has been made ready for it.
REDS_OWN = {
    actions.Enlist: lambda _: actions.Enlist(
        {"unit": [{"name": "New", "model": [{"name": "Guard", "profile": "Guard"}]}]}, "Reds"
    ),
    actions.Recruit: lambda _: actions.Recruit("Squad", "Twin"),
    actions.Spend: lambda _: actions.Spend("Hero", "CC"),
    actions.Equip: lambda _: actions.Equip("Squad", "Sergeant", weapons=["Axe"]),
    actions.Hire: after(with_losses_that_stay, actions.Hire("Squad", model="Trooper")),
    actions.Sell: after(with_something_to_sell, actions.Sell("Squad", "Sword")),
    actions.Choose: after(lambda club: club.ruling("Squad", "exp", 14, "Drill"), actions.Choose("Squad", ["A"])),
    actions.Promote: after(lone_survivor, actions.Promote("Squad", "Lucky")),
    actions.Retire: lambda _: actions.Retire("Hero"),
    actions.Roll: after(with_a_roll_due, actions.Roll("Hero", "fate", [3])),
    actions.Pay: lambda _: actions.Pay("Reds", "gold", 5),
    actions.Rename: lambda _: actions.Rename("Hero", "Legend"),
    actions.Note: lambda _: actions.Note("Hello", "Hero"),
    actions.Move: after(with_something_to_sell, actions.Move("Squad", "Reds", "Sword")),
    actions.Accept: after(with_a_reminder, lambda entry: actions.Accept(entry, "Done")),
    actions.SaveList: lambda _: actions.SaveList("Reds", "Patrol"),
    actions.DropList: after(lambda club: club.save_list("Reds", "Patrol"), actions.DropList("Reds", "Patrol")),
    actions.Battle: lambda club: actions.Battle(report(club, "Hero", "Foe")),
    actions.OpenBattle: lambda club: actions.OpenBattle(report(club, "Hero", "Foe")),
    actions.CloseBattle: after(opened, actions.CloseBattle("Ford")),
    actions.Wound: after(opened, actions.Wound("Hero", "Foe")),
    actions.Lose: after(opened, actions.Lose("Hero")),
    actions.Tally: after(
        lambda club: (club.set_rules({"tally.flags": {}}, from_start=True), opened(club)),
        actions.Tally("Hero", "flags"),
    ),
    actions.PickUp: after(with_a_fallen_gunner, actions.PickUp("Squad", "Launcher")),
    actions.Confirm: after(fought, actions.Confirm("Ford")),
    actions.Dispute: after(fought, actions.Dispute("Ford", "It was a draw")),
    actions.Undo: after(lambda club: club.spend("Hero", "CC", by="Red").id, actions.Undo),
    actions.Redo: after(undone_purchase, actions.Redo),
    actions.Amend: after(fought, lambda entry: actions.Amend(entry, {"unit": [{"name": "Hero"}]}, add=True)),
}
# These are about Red's own army too, where they are about any.
TO_ASK_FOR = [
    actions.Rename("Red", "Chair", "player"),
    actions.HandOver("Reds", "Blue"),
    actions.Retire("Reds", "army"),
    actions.Ruling("Hero", "exp", 5, "Because"),
    actions.Gain("Reds", "gold", 5),
    actions.Pay("Reds", "gold", 5, also=["Blues"]),
    actions.Grant("Hero", "Limp"),
    actions.Move("Hero", "Blues"),
    actions.Note("Hello"),
    actions.Roll("Hero", "fate", [3]),
    actions.Equip("Squad", "Sergeant", weapons=["Sword=3"]),
    actions.Equip("Squad", "Sergeant", shield=4),
    actions.Spend("Hero", "Jetpack", points=1, kind="equipment"),
    actions.Enlist({"unit": [hero("Ringer", exp=40)]}, "Reds"),
    actions.Enlist(
        {"unit": [{"name": "Cheap", "adjustment": -30, "model": [{"name": "Guard", "profile": "Guard"}]}]}, "Reds"
    ),
    actions.Enlist({"unit": [hero(cost=1), squad()]}, "Reds", update=True),
    actions.Enlist({"name": "Pinks", "unit": [hero("Second")]}, player="Red"),
    actions.Recruit("Squad", "Twin", "Blues"),
    actions.BeginSeason("Spring"),
    actions.PairRound(),
    actions.Award("Reds", 3, "Painting"),
    actions.SetRules({"exp.victory": 9}),
]


def test_every_action_that_a_player_may_do_alone_has_an_example():
    assert set(RIGHTS) == set(REDS_OWN)


@pytest.mark.parametrize("kind", REDS_OWN, ids=lambda kind: kind.__name__)
def test_a_players_action_is_for_that_player_and_an_organiser(kind):
    campaign = club()
    action = REDS_OWN[kind](campaign)
    assert (type(action), may(campaign, "Red", action), may(campaign, "Green", action)) == (kind, True, False)
    assert not judge(campaign, CHAIR, action).objection
    assert judge(campaign, Person("Newcomer", None), action).objection
    with pytest.raises(Forbidden):
        judge(campaign, None, action)


@pytest.mark.parametrize("action", TO_ASK_FOR, ids=lambda action: type(action).__name__)
def test_what_no_rule_gives_is_a_request(action):
    campaign = club({**RULES, "gear.locked": False})
    assert (may(campaign, "Red", action), judge(campaign, CHAIR, action).objection) == (False, "")


@pytest.mark.parametrize("source", ["army.toml", File("army.toml")])
def test_not_even_an_organiser_can_name_a_file_on_the_laptop(source):
    with pytest.raises(Forbidden, match="must be uploaded"):
        judge(club(), CHAIR, actions.Enlist(source))


def test_a_first_army_is_a_newcomers_own_to_describe_until_it_has_fought():
    campaign, army = club(), {"name": "Pinks", "unit": [hero("Rose", exp=40)]}
    assert not judge(campaign, Person("Pink", None), actions.Enlist(army, player="Pink")).objection
    with pytest.raises(warledger.InputError, match="Pinks is not your army"):
        judge(campaign, Person("Pink", None), actions.Enlist(army, player="Blue"))
    entry = campaign.enlist(army, player="Pink", by="Pink").id
    richer = actions.Enlist(army | {"unit": [hero("Rose", exp=50)]}, player="Pink")
    assert may(campaign, "Pink", richer, entry)
    campaign.battle({"unit": ["Rose", "Foe"]})
    assert not may(campaign, "Pink", richer, entry)
    campaign.undo()
    assert not may(campaign, "Pink", richer, entry)


def test_what_an_organiser_has_undone_corrected_or_agreed_is_not_changed_alone():
    campaign = club()
    undone, amended = (campaign.spend("Hero", stat, by="Red").id for stat in ("CC", "LD"))
    campaign.undo(undone, by="Chair")
    campaign.spend("Hero", "MW", amends=amended, by="Chair")
    agreed = campaign.agree(campaign.pay("Blues", "gold", 5, by="Blue", ask="A fine").ref, by="Red").id
    tries = [(actions.Redo(undone), None), (actions.Undo(amended), None), (actions.Spend("Hero", "LD"), amended)]
    assert [may(campaign, "Red", *one) for one in (*tries, (actions.Undo(agreed), None))] == [False] * 4


def test_an_undo_does_not_keep_what_it_paid_for():
    campaign = club({"counter.gold": {"of": "army", "start": 400, "pays": True, "sale-price": "points"}})
    campaign.equip("Squad", model="Sergeant", weapons=["Axe"])
    sale = campaign.sell("Squad", "Axe", by="Red").id
    campaign.pay("Reds", "gold", campaign.army("Reds").counters["gold"], by="Red")
    assert [may(campaign, "Red", actions.Undo(sale, cascade=cascade)) for cascade in (False, True)] == [False, True]


def test_rights_follow_an_army_that_is_handed_over():
    campaign = club()
    bought = campaign.spend("Hero", "CC", by="Red").id
    campaign.hand_over("Reds", "Green")
    assert [may(campaign, name, actions.Spend("Hero", "LD")) for name in ("Red", "Green")] == [False, True]
    assert not may(campaign, "Red", actions.Undo(bought))


def test_a_report_is_not_undone_or_changed_where_the_opponent_has_a_stake():
    campaign = club()
    entry = fought(campaign, "Hero", "Foe", by="Red", winner="Reds")
    (first,) = campaign.sheets(entry)

    def amended(*lines, winner="Reds", **facts):
        changed = report(campaign, *lines, name="Ford", winner=winner) | {"date": first.date} | facts
        return may(campaign, "Red", actions.Battle(changed), entry)

    assert not may(campaign, "Red", actions.Undo(entry))
    assert amended({"name": "Hero", "wounds": 2}, "Squad", "Foe")
    assert not amended("Hero", {"name": "Foe", "killed": True})
    assert not amended("Hero")
    assert not amended("Hero", "Foe", winner=None)
    assert not amended("Hero", "Foe", friendly=True)
    assert not may(campaign, "Blue", actions.Battle(report(campaign, "Hero", {"name": "Foe", "wounds": 1})), entry)


def test_a_half_holds_only_ones_own_units():
    campaign = club()
    entry = fought(campaign, "Hero", by="Red")
    assert not may(campaign, "Blue", actions.Amend(entry, {"unit": [{"name": "Foe"}, {"name": "Squad"}]}, add=True))
    assert not may(campaign, "Green", actions.Amend(entry, {"unit": [{"name": "Bystander"}]}, add=True))


def test_a_battle_against_a_guest_is_the_players_own_to_undo():
    campaign = club()
    entry = campaign.battle({"guests": ["Visitors"], "unit": [{"name": "Hero"}]}, by="Red").id
    assert may(campaign, "Red", actions.Undo(entry))


def test_an_undo_may_not_put_someone_elses_entry_in_conflict():
    campaign = club()
    entry = campaign.enlist({"name": "Reds", "unit": [hero("Recruit")]}, by="Red").id
    assert may(campaign, "Red", actions.Undo(entry))
    fought(campaign, "Recruit", "Foe")
    assert not may(campaign, "Red", actions.Undo(entry))
    assert not may(campaign, "Red", actions.Undo(entry, cascade=True))


def test_what_a_player_did_as_the_organiser_at_the_laptop_is_not_theirs_to_undo():
    campaign = club()
    for receipt in (campaign.pair_round(by="Red"), campaign.ruling("Hero", "exp", -2, "A penalty", by="Red")):
        assert not may(campaign, "Red", actions.Undo(receipt.id))


def test_at_the_table_a_player_takes_back_their_own_slips():
    campaign = club()
    opening = opened(campaign)
    assert may(campaign, "Red", actions.Undo(opening))
    wound = campaign.do(actions.Wound("Foe", "Hero"), by="Blue").id
    assert [may(campaign, name, actions.Undo(wound)) for name in ("Blue", "Red")] == [True, False]
    assert not may(campaign, "Red", actions.Undo(opening))
    assert not may(campaign, "Blue", actions.Lose("Squad", "Trooper"))


def test_a_report_cannot_be_dated_ahead():
    campaign = club()
    ahead = report(campaign, "Hero") | {"date": dt.date.today() + dt.timedelta(days=30)}
    with pytest.raises(warledger.InputError, match="in the future"):
        may(campaign, "Red", actions.Battle(ahead))


def test_a_player_cannot_say_what_an_item_gives_back():
    campaign = campaign_of(hero(weapons=["Sword"]))
    campaign.equip("Hero", weapons=["Axe=4"])
    assert not may(campaign, "Red", actions.Equip("Hero", remove=["Sword=30"]))
    assert may(campaign, "Red", actions.Equip("Hero", remove=["Sword=0", "Axe"]))


@pytest.mark.parametrize("sale", [actions.Sell("Squad", "Sword", 99), actions.Sell("Squad", "Sword=3")])
def test_a_player_does_not_set_the_price_of_their_own_sale(sale):
    with_something_to_sell(campaign := club())
    assert not may(campaign, "Red", sale)


def test_a_live_battle_that_counts_is_not_rewritten_alone():
    campaign = club()
    opened(campaign)
    wound = campaign.wound("Hero", "Foe", by="Red").id
    campaign.wound("Foe", "Squad", model="Trooper", by="Blue")
    closing = campaign.close_battle(winners=["Blues"], by="Red").id
    tries = [(actions.Wound("Hero", "Foe", 2), wound), (actions.CloseBattle("Ford", ["Reds"]), closing)]
    assert [may(campaign, "Red", *one) for one in (*tries, (actions.Undo(wound), None))] == [False] * 3


def with_gains(campaign, gains, *lines):
    return report(campaign, "Hero", "Foe", *lines, name="Ford") | {"date": "2026-01-01", "gains": gains}


def test_no_gain_is_added_to_a_report_that_has_been_ruled_on():
    campaign = club()
    entry = fought(campaign, "Hero", "Foe", by="Red")
    richer = actions.Battle(with_gains(campaign, {"Reds": {"gold": 900}}))
    assert may(campaign, "Red", richer, entry)
    campaign.dispute("Ford", "No", by="Blue")
    campaign.accept(entry, "I saw it", by="Chair")
    assert not may(campaign, "Red", richer, entry)


def test_an_opponents_own_loss_does_not_stop_a_correction():
    campaign, loss = club(), {"Blues": {"gold": -10}}
    entry = campaign.battle(with_gains(campaign, loss), by="Blue").id
    assert may(campaign, "Red", actions.Battle(with_gains(campaign, loss, "Squad")), entry)
    assert not may(campaign, "Red", actions.Battle(with_gains(campaign, {"Blues": {"gold": -20}})), entry)


def test_an_organisers_correction_still_binds_after_the_other_half_is_added():
    campaign = club()
    entry = fought(campaign, {"name": "Hero", "wounds": 3}, by="Red")
    campaign.amend(entry, report(campaign, "Hero", name="Ford") | {"date": "2026-01-01"}, by="Chair")
    half = actions.Amend(entry, {"unit": [{"name": "Foe"}]}, add=True)
    assert may(campaign, "Blue", half)
    campaign.do(half, by="Blue")
    again = report(campaign, {"name": "Hero", "wounds": 3}, "Foe", name="Ford") | {"date": "2026-01-01"}
    assert not may(campaign, "Red", actions.Battle(again), entry)


def test_an_ally_does_not_confirm_their_own_sides_report():
    campaign = club()
    campaign.battle({"name": "Ford", "sides": [["Reds", "Greens"], ["Blues"]], "winners": ["Reds"]}, by="Red")
    assert [may(campaign, name, actions.Confirm("Ford")) for name in ("Green", "Blue")] == [False, True]


def test_giving_up_exp_is_a_request():
    assert not may(club(), "Red", actions.Pay("Hero", "exp", 2))


def test_a_purchase_that_has_been_used_in_a_battle_is_not_undone_alone():
    campaign = club()
    bought = campaign.spend("Hero", "CC", by="Red").id
    fought(campaign, "Squad", "Foe")
    assert may(campaign, "Red", actions.Undo(bought))
    campaign.battle(report(campaign, "Hero", "Foe"))
    assert not may(campaign, "Red", actions.Undo(bought))
