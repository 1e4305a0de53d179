"""Five Mordheim battles through the terminal UI, against figures worked out by hand, and the screen that rolls are made on."""

import pytest

import warledger
import warledger_demo
from club_steps import ADD, killed, report, tally, tick, won
from games import after_the_sump, due, group, rust_town, warrior
from kit import HOSTILE
from player import AMEND, BACK, ENTER, SAVE, after, command, fill, go_to_entry, page, pick, press, select
from roll_steps import DICE, LATER, LEAVE, ROLL_FOR_ME, STEP_BACK, answer, check, form, see
from warledger_tui.app.flows import commands

LEADER = {"WS": 4, "BS": 4, "I": 4, "Ld": 8}
BOTH = [tick("Reds"), tick("Blues")]


def gold_and_ratings(campaign):
    reds, blues = campaign.state().armies
    return reds.counters["gold"], reds.rating, blues.rating


def found(army, gold):
    return [select(army), press("n"), fill("Gold", gold), SAVE]


@pytest.mark.slow
def test_five_mordheim_battles():
    campaign = warledger.create("club.jsonl", rules="mordheim")
    reds = [
        warrior("Captain", 60, LEADER, exp=20, traits=["Leader"]),
        warrior("Champion", 35, exp=8),
        warrior("Youth", 15),
    ]
    campaign.enlist({"name": "Reds", "unit": [*reds, group("Swords", 5, 25), group("Bows", 4, 35)]})
    campaign.enlist({"name": "Blues", "unit": [warrior("Chief", 60, LEADER, exp=20, traits=["Leader"]), group("Mob")]})
    after(
        [select("Chief"), ADD, pick("Add a unit"), fill("Unit", "Ogre"), fill("Kind", "individual"), fill("Cost", 80)],
        [fill("Stats", "4 3 3 3 3 1 3 1 7"), fill("Traits", "Large"), SAVE, check(gold_and_ratings, (125, 88, 60))],
        report(
            "One",
            "2026-01-01",
            [BOTH, won("Reds"), found("Reds", 40), tally("Captain", 1), tally("Champion", 1), tally("Swords", 0, 2)],
            [killed("Chief"), tally("Mob", 0, 1), tally("Ogre", 2)],
        ),
        [answer(1, 4, 22, 6, 9, 2), ENTER, check(gold_and_ratings, (165, 97, 67))],
        [form("Hire models", Unit="Swords"), check(gold_and_ratings, (140, 103, 67))],
        report("Two", "2026-01-08", BOTH, won("Blues"), killed("Champion"), killed("Youth"), tally("Chief", 2)),
        [answer(35, 2, 13, 7, "WS", 4, "Dodge", 11), fill("Now called", "Lad"), SAVE, answer(6, "BS")],
        [answer(6, 5, 5, 8, 1), ENTER, check(gold_and_ratings, (140, 108, 75))],
        report("Three", "2026-01-15", BOTH, won("Reds"), found("Reds", 30), tally("Lad", 1), killed("Ogre")),
        [answer(9, 4, 16, 2, 31, 66, 10, "Crush"), ENTER, check(gold_and_ratings, (170, 120, 81))],
        report("Four", "2026-01-22", BOTH, tally("Captain", 1), tally("Bows", 0, 1), tally("Mob", 1), killed("Ogre")),
        [pick("Nobody"), answer(2, 8, 6, 31), ENTER, check(gold_and_ratings, (170, 122, 59))],
        report("Five", "2026-01-29", BOTH, won("Blues"), killed("Captain"), tally("Chief", 1)),
        [answer(65, "Won", 9, 7, "BS"), see("a troop's most"), answer("WS", 6, 1, 7, "BS", 5), see("+1 lost"), ENTER],
        check(gold_and_ratings, (220, 134, 65)),
        on=campaign,
    )
    assert {
        unit.name: (" ".join(map(str, unit.stats.values())), unit.exp, unit.cost, unit.status, *unit.traits)
        for unit in campaign.state().units
    } == {
        "Captain": ("4 5 4 3 3 1 4 1 9", 31, 60, "active", "Leader"),
        "Champion": ("4 3 3 3 3 1 3 1 7", 12, 35, "active", "Skill: Dodge"),
        "Youth": ("4 3 3 3 3 1 3 1 7", 1, 15, "dead"),
        "Swords": ("4 3 3 3 3 1 3 1 8", 5, 100, "active"),
        "Bows": ("4 4 4 3 3 1 3 1 7", 5, 105, "active"),
        "Lad": ("4 3 3 4 4 1 3 1 7", 6, 25, "active"),
        "Chief": ("3 4 5 3 3 1 4 2 8", 30, 60, "active", "Leader", "Leg wound"),
        "Mob": ("4 3 3 4 3 1 3 1 7", 5, 75, "active"),
        "Ogre": ("4 3 2 3 3 2 4 1 7", 7, 80, "retired", "Large", "One eye", "Skill: Crush"),
    }
    assert campaign.todo() == ()


@pytest.fixture
def sump():
    return after_the_sump("rust.jsonl")


def test_the_row_is_lit_as_the_dice_are_typed_and_a_wrong_number_records_nothing(sump):
    screen = after(
        [select("Vex"), DICE, press("2"), see("  21-26"), press("3"), see("› 21-26  Limp (-1 Move, -5 cost)")],
        [press("backspace", "9"), ENTER],
        on=sump,
    ).screen
    assert ("a D66 cannot give 29" in screen.replace("A D66 c", "a D66 c"), "›" in screen, len(sump)) == (
        True,
        False,
        3,
    )


def test_the_rolls_can_be_left_half_done_and_go_on_from_the_to_do_list(sump):
    after(select("Vex"), DICE, answer(23), LATER, answer(8), LEAVE, on=sump)
    assert (sump.unit("Vex").traits, len(due(sump))) == (("Limp",), 5)
    after(page("To do"), pick("Vex rolls"), answer(11), see("Pickers rolls"), on=sump)
    assert sump.unit("Vex").traits == ("Limp", "Dead Eye")


def test_a_step_back_takes_back_a_number_and_then_a_whole_roll(sump):
    after(
        [select("Vex"), DICE, answer(34), see("A D6 on rest"), STEP_BACK, see("A D66 on injury"), answer(11, 1)],
        [see("No more rolls"), STEP_BACK, see("Pickers rolls"), STEP_BACK, see("Vex rolls D66"), answer(44)],
        on=sump,
    )
    assert (sump.unit("Vex").status, sump.unit("Pickers").strength, len(due(sump))) == ("active", 3, 5)


def test_warledger_rolls_when_it_is_asked_to(sump):
    after(select("Nix"), DICE, ROLL_FOR_ME, on=sump)
    assert sump.entry(4).events[0].auto


def test_a_roll_that_another_program_makes_is_not_asked_for(sump):
    async def elsewhere(player):
        sump.roll("Vex", "injury", 23)
        player.app.follow()

    after(select("Vex"), DICE, elsewhere, see("Pickers rolls"), answer(1), ENTER, on=sump)
    assert (sump.unit("Vex").traits, sump.unit("Pickers").strength) == (("Limp",), 2)


def test_a_mistyped_roll_is_put_right_from_the_figure_that_it_moved(sump):
    ref = sump.roll("Vex", "injury", 23).ref
    after(
        [pick("Vex"), select("Move"), AMEND, see("was 23"), answer(32, 1)],
        [fill("Amended because", "A slip"), SAVE, see("Move 4 → 5"), ENTER],
        on=sump,
    )
    assert (sump.unit("Vex").traits, sump.unit("Vex").misses, sump.entry(ref).amended_by) == ((), 1, ref + 1)


def test_a_table_is_rolled_by_hand_and_its_note_is_seen_to():
    rows = [{"roll": "1-6", "name": HOSTILE, "note": HOSTILE}]
    campaign = rust_town("rust.jsonl", table={"luck": {"dice": "D6", "rows": rows}})
    after(
        [form("Roll on a table", Who="Crows", Table="luck"), see(HOSTILE), answer(3)],
        [page("To do"), see(f"Crows, {HOSTILE}"), ENTER, SAVE, see("Nothing to do")],
        on=campaign,
    )


def test_every_form_records_and_each_entry_opens_again_as_it_was():
    campaign = after_the_sump("rust.jsonl", trait={"Skill": {"named": True}})
    steps = [
        form("Gain", How_much=2, Of="Exp", Who="Rats", Also="Vex", From_a_battle="The Sump"),
        form("Pay", How_much=5, Of="scrap", Who="Crows"),
        form("Make a ruling", Unit="Each unit of Crows", Figure="Grit", Change=1, Reason="Drill"),
        form("Grant a trait", Who="Nix", Trait="Skill", Its_name="Dodge, and run"),
        form("Revoke a trait", Who="Nix"),
        form("Re-equip", Unit="Rats (its stash)", Takes_weapons="Gun=9"),
        form("Move", From="Rats", What="Gun", To="Nix"),
        form("Move", From="Nix", What="the unit itself", To="Crows"),
        form("Hire models", Unit="Pickers", How_many=2),
    ]
    after(steps, on=campaign)
    nix = campaign.unit("Nix")
    assert (nix.army, nix.exp, nix.cost, nix.traits, campaign.unit("Vex").exp) == ("Crows", 6, 69, (), 5)
    assert (campaign.army("Crows").counters, campaign.unit("Pickers").stats["Grit"]) == ({"scrap": 100}, 4)
    after(
        [[go_to_entry(ref), AMEND, SAVE, see("Nothing would change"), BACK, BACK] for ref in range(4, 13)], on=campaign
    )


def test_amending_a_report_keeps_its_gains():
    campaign = warledger_demo.build("demo.jsonl", rules="mordheim")
    ref = campaign.state().battles[-1].ref
    campaign.amend(ref, {"gains": {"Ratcatchers": {"gold": 30}}}, add=True)
    armies = campaign.state().armies
    after(go_to_entry(ref), AMEND, see("+30 gold"), press("down"), tally("Snuffers", 1), SAVE, ENTER, on=campaign)
    assert (campaign.entry(ref).amended_by, campaign.state().armies) == (len(campaign), armies)


@pytest.mark.parametrize(
    ("rules", "offered", "absent"),
    [
        ("warzone", ["Spend Exp", "Make a choice"], ["Gain", "Roll on a table", "Hire models", "Dice"]),
        ("40k", ["Odds"], ["Spend", "Exp ", "Exp,", "HSA", "rank", "Gain", "Dice", "Close combat"]),
        ("mordheim", ["Gain", "Sell an item", "Dice"], ["HSA", "rank", "Rank", "Deaths", "Odds"]),
    ],
)
def test_a_campaign_offers_only_what_its_rules_have(rules, offered, absent):
    campaign = warledger_demo.build("demo.jsonl", rules=rules)
    titles, shown = [one.title for one in commands.available(campaign.state().rules)], []

    async def look(player):
        shown.append(player.screen)

    pages = [[], [press("f1")], [press("o")], [press("e")], [ENTER], [ENTER, press("f1")], [page("To do"), press("f1")]]
    after(
        [[page("Roster"), steps, see(), look, BACK, BACK] for steps in pages],
        command("Table"),
        look,
        on=campaign,
        size=(120, 50),
    )
    everything = "\n".join([*titles, *shown])
    assert ([word for word in offered if word not in everything], [word for word in absent if word in everything]) == (
        [],
        [],
    )
