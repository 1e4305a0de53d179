"""A list beside its details where there is room, and one pane at a time where there is not."""

import pytest

import warledger
import warledger_demo
from kit import campaign_of, hero
from player import ENTER, UNDO, after, go_to_entry, page, press, select
from warledger import reports, views

NARROW, WIDE = (80, 24), (120, 40)
TAB = press("tab")


@pytest.fixture
def demo():
    return warledger_demo.build("demo.jsonl")


def words(screen):
    return " ".join(screen.split())


@pytest.mark.parametrize(
    ("steps", "in_the_list", "in_the_details"),
    [
        ([select("Grim")], "Scorpion One", "Last Gate, won"),
        ([page("History"), go_to_entry(13)], "Scorpion One bought", "Recorded 2026-04-11"),
        ([page("To do")], "Last Draft has one", "Make the choice"),
        ([page("Standings"), TAB], "Honours", "Head to head"),
        ([page("Rules")], "exp.friendly-wounds false", "Each unit in a battle earns"),
    ],
)
def test_both_show_when_wide_and_tab_swaps_them_when_narrow(demo, steps, in_the_list, in_the_details):
    def shown(*more, size):
        screen = words(after(steps, *more, on=demo, size=size).screen)
        return in_the_list in screen, in_the_details in screen

    assert (shown(size=WIDE), shown(size=NARROW), shown(TAB, size=NARROW)) == (
        (True, True),
        (True, False),
        (False, True),
    )


@pytest.mark.parametrize("size", [NARROW, WIDE])
def test_undoing_a_mistaken_purchase_is_two_keys(demo, size):
    demo.note("So that it is not the latest entry")
    after(ENTER, UNDO, on=demo, size=size)
    assert demo.unit("Captain Voß").stats["CC"] == 14


def test_a_card_has_what_changed_and_how_far_the_next_rank_is(demo):
    screen = words(after(select("Trench Rats"), TAB, on=demo).screen)
    assert "12 12 - 14 3 1 0 3 24 -3 4 × Regular Trooper 11 11 13 was" in screen
    assert "Champions at 16 Exp, 3 to go" in screen


def test_only_a_figure_that_moved_is_charted(demo):
    screen = words(after(select("Trench Rats"), ENTER, press("c"), on=demo).screen)
    assert ("0 → 13" in screen, "101 → 101" in screen) == (True, False)


def test_the_table_reorders_as_the_history_is_stepped_through(demo):
    """Crimson Line's fourth win, with two draws, takes it past Ash Company's four wins."""
    ref = demo.state().battle("Tank Farm").ref
    screen = words(after(page("History"), go_to_entry(ref), on=demo, size=WIDE).screen)
    assert ("2 ▲1 Crimson Line 9 14 +3" in screen, "3 ▼1 Ash Company 7 12" in screen) == (True, True)


def test_what_was_known_then_is_beside_what_is_known_now(demo):
    """The First Berets' two wounds were typed as one. With taking part and winning, that is 3 Exp in place of 4."""
    ref = demo.state().battle("Signal Hill").ref
    screen = words(after(page("History"), go_to_entry(ref), TAB, on=demo).screen)
    assert ("Known then Known now" in screen, "First Berets Exp 3 4" in screen) == (True, True)
    assert "Known then" not in after(page("History"), go_to_entry(ref - 1), TAB, on=demo).screen


def test_playing_on_a_narrow_screen_brings_up_the_roster(demo):
    assert "Cost" in after(page("History"), go_to_entry(13), press("space", "space"), on=demo).screen


def test_the_arrows_step_the_history_while_the_roster_is_up(demo):
    assert "after #12" in after(page("History"), go_to_entry(13), TAB, TAB, press("up"), on=demo).screen


@pytest.mark.parametrize("name", ["Roster", "History", "To do", "Standings"])
def test_there_is_one_row_of_hints(demo, name):
    *above, hints = after(page(name), on=demo).screen.split("\n")
    assert ("? Help" in hints, [row for row in above if "Help" in row or "Tab " in row]) == (True, [])


@pytest.mark.parametrize(("name", "advice"), [("Roster", "Press a"), ("To do", "Press b"), ("Standings", "Press 1")])
def test_an_empty_page_says_what_to_do_next(name, advice):
    assert advice in after(page(name), on=warledger.create("empty.jsonl")).screen


def test_the_start_screen_has_a_line_about_each_preset():
    screen = after().screen
    assert tuple(views.PRESET_WORDS) == warledger.PRESETS
    assert [one.title for one in views.PRESET_WORDS.values() if one.summary not in screen] == []


@pytest.mark.parametrize("preset", warledger.PRESETS)
def test_no_rules_id_is_left_in_what_players_read(preset):
    for rule in reports.rulebook(warledger.create(rules=preset).state().rules):
        assert views.without_rule_ids(f"It cannot ({rule.id}). It stands.") == "It cannot. It stands."


def test_but_their_own_brackets_are():
    assert views.without_rule_ids("Grim (v.2) is in (army.csv).") == "Grim (v.2) is in (army.csv)."


def test_a_career_has_each_entry_that_changed_the_unit_as_it_now_stands():
    campaign = campaign_of(hero(exp=9), hero("Other", exp=3))
    slip = campaign.spend("Hero", "CC")
    campaign.spend("Other", "CC")
    undone = campaign.spend("Hero", "LD")
    campaign.spend("Hero", "MW", amends=slip.ref)
    campaign.undo(undone.ref)
    joined, bought = views.career_entries(campaign, campaign.unit("Hero"))
    assert (joined.text, bought.ref, bought.text) == ("Joined Reds, at 33 points", slip.ref, "bought +1 MW")
    assert [change.text for change in bought.changes] == ["Exp 9 → 6", "MW 12 → 13"]
    assert views.career_entries(campaign, campaign.unit("Hero"), most=1) == [bought]


def test_a_menu_still_shows_once_the_palette_has_been_opened(demo):
    """Textual's styles go by the names of classes, and its palette hides any widget that is called CommandList."""
    assert "Unit cards" in after(press("ctrl+p"), press("escape"), page("Share"), on=demo).screen
