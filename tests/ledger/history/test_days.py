"""A day is the recorder's own. Order and figures do not depend on the reader's time zone, or on a wrong clock."""

import datetime as dt
import time

import pytest

import warledger
from clocks import clock
from kit import answered, campaign_of, fight, hero, in_format, joined_by_git, refused, rewritten, write

SYDNEY_MORNING = "2026-03-10 08:00+11:00"  # Still the 9th in Greenwich.
US_EVENING = "2026-03-09 20:00-08:00"  # Already the 10th there.
READERS = ("2026-03-10 16:00+11:00", "2026-03-10 05:00+00:00", "2026-03-09 21:00-08:00")  # One moment.


@pytest.fixture
def small():
    with clock("2026-03-01 12:00+00:00"):
        return campaign_of(hero(exp=20), hero("Fresh"), path="small.jsonl")


def paid(campaign, unit="Hero"):
    return [-step.change for step in campaign.why(unit, "exp") if step.rule == "buy.stat"]


def as_every_reader_has_it(campaign):
    views = []
    for moment in READERS:
        with clock(moment):
            reader = warledger.open(campaign.path)
            views.append((reader.state(), reader.refs(order="played"), reader.state(as_known="2026-03-09")))
    assert views[0] == views[1] == views[2]
    return views[0][0]


def test_on_a_sydney_morning_a_ruling_dated_today_pays_for_a_purchase(small):
    with clock(SYDNEY_MORNING):
        small.ruling("Fresh", "exp", 3, "Painted", date="2026-03-10")
        small.spend("Fresh", "CC")
    assert as_every_reader_has_it(small).unit("Fresh").stats["CC"] == 13


def test_on_a_sydney_morning_a_price_that_changes_today_is_charged(small):
    with clock(SYDNEY_MORNING):
        small.set_rules({"buy.stat.CC.exp": 5}, date="today")
        small.spend("Hero", "CC")
    assert as_every_reader_has_it(small).unit("Hero").exp == 15


def test_on_a_sydney_morning_an_entry_amended_to_today_keeps_its_place(small):
    with clock(SYDNEY_MORNING):
        ruling = small.ruling("Fresh", "exp", 3, "Painted").ref
        small.spend("Fresh", "CC")
        assert small.ruling("Fresh", "exp", 3, "Painted", amends=ruling, date="today").conflicts == ()
    assert as_every_reader_has_it(small).conflicts == ()


def test_on_a_us_evening_tomorrow_s_price_is_not_charged_until_tomorrow(small):
    with clock(US_EVENING):
        small.set_rules({"buy.stat.CC.exp": 5}, date="2026-03-10")
        assert small.offers("Hero")[0].price == 3
        small.spend("Hero", "CC")
    assert as_every_reader_has_it(small).rules.buy.stat["CC"].exp == 3
    with clock("2026-03-10 00:01-08:00"):
        assert small.offers("Hero")[0].price == small.state().rules.buy.stat["CC"].exp == 5
        small.spend("Hero", "CC")
        assert paid(small) == [3, 5]


def test_each_laptop_pays_the_price_of_its_own_day_whichever_copy_it_was_in(small):
    sydney, los_angeles = small.copy(), small.copy()
    with clock("2026-03-02 12:00+00:00"):
        small.set_rules({"buy.stat.CC.exp": 5, "buy.stat.MW.exp": 7}, date="2026-03-10")
    with clock(SYDNEY_MORNING):
        sydney.ruling("Fresh", "exp", 9, "Painted")
        sydney.spend("Fresh", "MW")
    with clock(US_EVENING):
        los_angeles.spend("Hero", "CC")
        small.merge(sydney)
        small.merge(los_angeles)
        assert (paid(small, "Fresh"), paid(small)) == ([7], [3])
        assert [small.offers(unit)[0].price for unit in ("Fresh", "Hero")] == [5, 3]


def test_an_entry_never_goes_before_one_about_the_same_unit_that_it_had_seen(small):
    with clock("2026-03-02 12:00+00:00"):
        small.set_rules({"buy.stat.CC.exp": 5}, date="2026-03-10")
    with clock(SYDNEY_MORNING):
        small.ruling("Fresh", "exp", 6, "Painted")
    with clock(US_EVENING):
        small.spend("Fresh", "CC")
        assert (paid(small, "Fresh"), small.state().conflicts) == ([5], ())
        small.undo(5, confirm=True)
        assert paid(small, "Fresh") == paid(warledger.open(small.path), "Fresh") == [3]


@pytest.mark.parametrize("wrong_first", [True, False])
def test_a_clock_that_was_years_ahead_brings_no_price_forward(small, wrong_first):
    def wrong():
        with clock("2031-01-01 12:00+00:00"):
            small.note("This laptop's clock is wrong")

    def change():
        with clock("2026-03-02 12:00+00:00"):
            small.set_rules({"buy.stat.CC.exp": 5}, date="2026-03-10")

    for step in (wrong, change) if wrong_first else (change, wrong):
        step()
    with clock("2026-03-03 12:00+00:00"):
        small.ruling("Fresh", "exp", 3, "Painted")
        small.spend("Fresh", "CC", date="today")
        small.spend("Hero", "CC")
        assert (small.state().rules.buy.stat["CC"].exp, len(small.state().notes)) == (3, 1)
    with clock("2026-03-10 12:00+00:00"):
        small.spend("Hero", "CC")
        assert paid(small) == [3, 5]
        assert [entry.ref for entry in small.log(as_known="2026-03-03")][-3:] == [6, 7, 8]


@pytest.mark.parametrize(
    "wrong",
    [
        lambda campaign: campaign.set_rules({"buy.stat.MW.exp": 4}),
        lambda campaign: campaign.ruling("Hero", "cost", 1, "On the unit that will buy"),
        lambda campaign: campaign.spend("Fresh", "LD", waive="By another unit"),
    ],
    ids=["a rule change", "a ruling", "a purchase"],
)
def test_no_other_entry_from_a_clock_that_was_ahead_brings_a_price_forward(small, wrong):
    with clock("2026-03-02 12:00+00:00"):
        small.set_rules({"buy.stat.CC.exp": 5, "club.battle-size.most": 600}, date="2026-03-10")
    with clock("2031-01-01 12:00+00:00"):
        changes_mw = wrong(small).kind == "rules"
    with clock("2026-03-03 12:00+00:00"):
        prices = [3, 4 if changes_mw else 3]
        assert [small.state().rules.buy.stat[stat].exp for stat in ("CC", "MW")] == prices
        assert [offer.price for offer in small.offers("Hero")[:2]] == prices
        assert small.muster("Reds", points=1000).warnings == ()
        small.spend("Hero", "CC")
        small.spend("Hero", "MW")
        assert paid(small) == prices
    with clock("2032-01-01 12:00+00:00"):
        small.spend("Hero", "CC")
        assert paid(warledger.open(small.path)) == [*prices, 5]


def test_a_clock_that_is_behind_reprices_nobody_else_s_purchase(small):
    with clock("2026-03-02 12:00+00:00"):
        small.set_rules({"buy.stat.CC.exp": 5}, date="2026-03-10")
    with clock("2026-03-20 12:00+00:00"):
        small.spend("Hero", "CC")
        small.set_rules({"buy.stat.CC.exp": 6})
    for moment in ("2001-01-01 12:00+00:00", "2026-03-05 12:00+00:00"):
        with clock(moment):
            small.note("This laptop's clock is wrong")
    with clock("2026-03-21 12:00+00:00"):
        small.spend("Hero", "CC")
        assert paid(small) == [5, 6]


def test_what_1_0_0_dated_today_on_a_sydney_morning_counts_at_once(small):
    with clock("2026-03-09 21:00+00:00"):
        small.ruling("Fresh", "exp", 3, "Painted", date="today")
    old = warledger.open(
        rewritten(in_format(1, small).path, lambda body: body.replace(b'"date":"2026-03-09"', b'"date":"2026-03-10"'))
    )
    with clock(SYDNEY_MORNING):
        assert old.unit("Fresh").exp == 3
        assert old.spend("Fresh", "CC").conflicts == ()
    assert old.todo() == ()


def test_two_changes_wait_each_for_its_own_day(small):
    with clock("2026-03-02 12:00-08:00"):
        small.set_rules({"buy.stat.CC.exp": 5}, date="2026-03-20")
        small.set_rules({"buy.stat.CC.exp": 4}, date="2026-03-10")
    for day, price in ((9, 3), (10, 4), (19, 4), (20, 5)):
        with clock(f"2026-03-{day:02} 23:30-08:00"):
            assert small.state().rules.buy.stat["CC"].exp == price
            small.spend("Hero", "CC")
    assert paid(small) == [3, 4, 4, 5]


def test_a_reader_whose_clock_is_behind_sees_what_was_dated_on_its_own_day(small):
    with clock(SYDNEY_MORNING):
        small.ruling("Fresh", "exp", 3, "Painted", date="today")
    with clock("2001-01-01 12:00+00:00"):
        assert warledger.open(small.path).unit("Fresh").exp == 3


@pytest.fixture
def changed_by_1_0_0(small):
    """A price from the 10th, as that release wrote it: in format 1."""
    with clock("2026-03-02 12:00+00:00"):
        small.set_rules({"buy.stat.CC.exp": 5}, date="2026-03-10")
    return in_format(1, small, "changed.jsonl")


@pytest.mark.parametrize(
    ("moment", "price"),
    [("2026-03-09 12:00-08:00", 3), (US_EVENING, 3), (SYDNEY_MORNING, 5), ("2026-03-10 12:00+11:00", 5)],
)
def test_beside_an_old_change_a_new_entry_goes_by_its_own_day(changed_by_1_0_0, moment, price):
    with clock(moment):
        changed_by_1_0_0.note("A note has no figures to get wrong")
        changed_by_1_0_0.spend("Hero", "CC")
    assert paid(changed_by_1_0_0) == [price]


def test_entries_already_written_keep_their_places(changed_by_1_0_0):
    with clock(US_EVENING):
        changed_by_1_0_0.spend("Hero", "CC")
    assert paid(in_format(1, changed_by_1_0_0)) == [5]


@pytest.fixture
def merged_late(small):
    """Its #4 is a ruling of the 3rd, and its #5 another copy's note of the 2nd."""
    other = small.copy()
    with clock("2026-03-02 19:30+00:00"):
        other.note("Day one")
    with clock("2026-03-03 19:30+00:00"):
        small.ruling("Hero", "exp", 3, "Day two")
        small.merge(other)
    return small


def test_as_known_by_a_day_is_what_was_recorded_by_then_wherever_a_merge_put_it(merged_late):
    then = merged_late.state(as_known="2026-03-02")
    assert (then.unit("Hero").exp, [(note.ref, note.text) for note in then.notes]) == (20, [(5, "Day one")])
    assert [entry.ref for entry in merged_late.log(as_known="2026-03-02")] == [1, 2, 3, 5]
    assert [entry.ref for entry in merged_late.log(as_known="2026-03-02", at=3)] == [1, 2, 3]
    assert merged_late.why("Hero", "exp", as_known="2026-03-02")[-1].value == 20
    refused(merged_late, "had not been recorded by then", merged_late.entry, 4, as_known="2026-03-02")
    assert merged_late.unit("Hero", as_known="2026-03-03").exp == 23
    assert len(merged_late.log(as_known="1999-01-01")) == 1


@pytest.mark.parametrize(
    ("moment", "refs"),
    [
        (dt.datetime(2026, 3, 2, 19, 29, tzinfo=dt.UTC), [1, 2, 3]),
        (dt.datetime(2026, 3, 2, 19, 30, tzinfo=dt.UTC), [1, 2, 3, 5]),
        (dt.datetime(2026, 3, 3, 11, 29), [1, 2, 3, 5]),
        ("2026-03-03 11:30", [1, 2, 3, 4, 5]),
        ("3 March 2026, 11:29 am", [1, 2, 3, 5]),
        ("2026-03-02 7:30 pm UTC", [1, 2, 3, 5]),
        ("2026-03-03T06:29:59+11:00", [1, 2, 3]),
    ],
)
def test_as_known_keeps_a_time_of_day(merged_late, moment, refs):
    if moment == "2026-03-03 11:30" and not hasattr(time, "tzset"):
        pytest.skip("needs a process that can change its time zone")
    with clock(US_EVENING):
        assert [entry.ref for entry in merged_late.log(as_known=moment)] == refs


def test_an_impossible_time_of_day_is_refused(small):
    refused(small, "no such time of day", small.state, as_known="2026-03-02 25:00")


def last_week(campaign, answers=None, **more):
    return campaign.battle({"date": "2026-03-03", "winners": ["Reds"], "unit": ["Hero", "Foe"]} | more, answers=answers)


@pytest.mark.parametrize(
    "change",
    [
        lambda campaign, **how: campaign.spend("Hero", "CC", **how),
        lambda campaign, **how: campaign.ruling("Hero", "cost", 5, "Too strong", **how),
    ],
    ids=["a purchase", "a ruling"],
)
def test_a_late_report_warns_of_what_a_unit_got_today_and_the_advice_works(small, change):
    with clock("2026-03-10 12:00+00:00"):
        change(small)
        (warning,) = last_week(small).warnings
        assert "--amend 4 --date 2026-03-10" in warning
        change(small, amends=4, date="2026-03-10")
        line = small.state().battles[0].units[0]
        assert (line.unit.stats["CC"], line.unit.cost) == (12, 33)
        assert last_week(small, date="2026-03-07").warnings == ()


def won_with(campaign):
    """Who played the Reds in the latest battle, and what Hero earned in it."""
    battle = campaign.state().battles[-1]
    return battle.sides[0].armies[0].player, battle.units[0].exp


@pytest.mark.parametrize(
    ("change", "answer", "expected"),
    [
        (lambda campaign: campaign.hand_over("Reds", "Green"), "by-date", ("Red", 1 + 1)),
        (lambda campaign: campaign.hand_over("Reds", "Green"), "as-recorded", ("Green", 1 + 1)),
        (lambda campaign: campaign.set_rules({"exp.victory": 5}), "by-date", ("Red", 1 + 1)),
        (lambda campaign: campaign.set_rules({"exp.victory": 5}), "as-recorded", ("Red", 1 + 5)),
    ],
)
def test_a_late_report_asks_which_came_first_once(small, change, answer, expected):
    with clock("2026-03-10 12:00+00:00"):
        last_week(small, date="2026-02-01")
        change(small)
        (question,) = refused(small, "which came first", last_week, small).questions
        assert [one.name for one in question.answers] == ["by-date", "as-recorded"]
        last_week(small, answers={question.id: answer})
        assert won_with(small) == expected
        last_week(small, date="2026-03-07")
        assert won_with(small) == won_with(warledger.open(small.path)) == expected


def test_a_late_report_does_not_ask_about_a_rule_that_changes_no_figure_or_precedes_every_battle(small):
    with clock("2026-03-10 12:00+00:00"):
        small.set_rules({"exp.victory": 5})
        last_week(small, date="2026-02-01")
        small.set_rules({"buy.stat.CC.exp": 7})
        last_week(small)
        assert won_with(small) == ("Red", 1 + 5)


@pytest.mark.parametrize(("answer", "player"), [("by-date", "Red"), ("as-recorded", "Green")])
def test_a_merge_and_a_repair_ask_about_another_copy_s_late_report(small, answer, player):
    base, other = small.path.read_bytes(), small.copy("other.jsonl")
    with clock("2026-03-10 12:00+00:00"):
        small.hand_over("Reds", "Green")
    with clock("2026-03-10 13:00+00:00"):
        last_week(other)
        joined = write("git.jsonl", joined_by_git(base, small.path.read_bytes(), other.path.read_bytes(), markers=True))
        refused(small, "which came first", small.merge, other)
        small.merge(other, answers={"order": answer})
        answered(warledger.repair, joined, saying=answer)
        other.merge(small)
        assert [won_with(copy)[0] for copy in (small, other, warledger.open(joined))] == [player] * 3


def test_a_late_report_of_a_unit_retired_today_goes_before_the_retirement_if_that_is_the_answer(small):
    with clock("2026-03-10 12:00+00:00"):
        small.retire("Hero")
        refused(small, "which came first", last_week, small)
        last_week(small, answers={"order": "by-date"})
        assert (small.unit("Hero").exp, small.unit("Hero").status) == (22, "retired")


def test_a_season_typed_in_today_and_a_report_on_its_day_get_no_warning(small):
    typed_in = campaign_of(hero(exp=9), settings={"exp.victory": 2})
    for _ in range(2):
        typed_in.spend("Hero", "CC")
        assert fight(typed_in, "Hero").warnings == ()
    with clock("2026-03-03 23:00-08:00"):
        small.hand_over("Reds", "Green")
        assert last_week(small).warnings == ()


def test_the_price_on_offer_is_the_one_paid_though_a_purchase_follows_an_undone_battle(small):
    with clock("2026-03-02 12:00+00:00"):
        battle = small.battle({"date": "2026-03-02", "unit": ["Fresh", "Foe"]}).ref
        small.spend("Hero", "MW", after=battle)
        small.undo(battle)
        small.set_rules({"buy.stat.CC.exp": 9}, date="2026-03-09")
        (offer,) = (offer for offer in small.offers("Hero") if offer.name == "CC")
        receipt = small.spend("Hero", "CC")
    assert [-step.change for step in small.why("Hero", "exp") if step.ref == receipt.ref] == [offer.price] == [3]
