"""Five Mordheim battles through the terminal UI, against figures worked out by hand, and the screen that rolls are made on."""

import pytest

import warledger_demo
from club_steps import tally
from games import after_the_sump, due, rust_town
from kit import HOSTILE
from player import AMEND, BACK, ENTER, SAVE, after, command, fill, go_to_entry, page, pick, press, select
from roll_steps import DICE, LATER, LEAVE, ROLL_FOR_ME, STEP_BACK, answer, form, see
from warledger_tui.app.flows import commands


def found(army, gold):
    return [select(army), press("n"), fill("Gold", gold), SAVE]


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
    counters = [army.counters for army in campaign.state().armies]
    after(go_to_entry(ref), AMEND, see("+30 gold"), press("down"), tally("Snuffers", 1), SAVE, ENTER, on=campaign)
    assert campaign.entry(ref).amended_by == len(campaign)
    assert [army.counters for army in campaign.state().armies] == counters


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
        command("Play"),
        look,
        on=campaign,
        size=(120, 50),
    )
    everything = "\n".join([*titles, *shown])
    assert ([word for word in offered if word not in everything], [word for word in absent if word in everything]) == (
        [],
        [],
    )
