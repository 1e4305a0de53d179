"""Warledger's English in a game's own words."""

import pytest

import warledger
from kit import campaign_of, hero
from warledger import views
from warledger.views import Verbatim, Wording
from warledger_rules.mechanisms import Words

BALL = Wording(
    Words(
        army="club",
        individual="baller",
        battle=("match", "matches"),
        exp="Fame",
        cost="wage",
        wounds="goals",
        killed="carried off",
        lost="benched",
    )
)


@pytest.mark.parametrize(
    ("standard", "own"),
    [
        ("An army's battles, and the armies' battle.", "A club's matches, and the clubs' match."),
        ("Battles", "Matches"),
        ("Battle of 2026-03-07", "Match of 2026-03-07"),
        ("It goes on as an individual, a unit of one", "It goes on as a baller, a unit of one"),
        ("3 Exp, exp 3 → 4, Experience points", "3 Fame, Fame 3 → 4, Fame"),
        ("Export an expert's battlements", "Export an expert's battlements"),
        ("Killed: it was not killed there", "Carried off: it was not carried off there"),
        ("Cost 47, which is its starting cost", "Wage 47, which is its starting wage"),
        ("Unit costs stay. Costs round up", "Unit wages stay. Wages round up"),
        ("it costs 6 Exp, and would cost 7", "it costs 6 Fame, and would cost 7"),
        ("Grim cost 26 when it was enlisted", "Grim cost 26 when it was enlisted"),
        ("Each wound earns 1. Most wounds", "Each goal earns 1. Most goals"),
        ("It has Wounds left, or several Wounds", "It has Wounds left, or several Wounds"),
        ("Roll to wound. This unit wounds a guest", "Roll to wound. This unit wounds a guest"),
        ("Most models lost. Squad lost 2 × Trooper", "Most models benched. Squad benched 2 × Trooper"),
        ("Trooper lost", "Trooper benched"),
        ("won 1, lost 2. Lost to Reds (+1 lost), the lost entries", None),
        ("Lost", None),
        ("Run `warledger starter army` or give --army", None),
        ("    warledger accept 4 --battle 3 army", None),
        ("exp.victory (battle.duplicate) in battle-1.toml or /tmp/army", None),
        ("one.toml, battle 2, wounds: too many", None),
        ("counter.scrap.of = army", None),
        ("killed = true", None),
        ("starter ARMY", None),
        ('No army is called "the army".', 'No club is called "the army".'),
        ('A 6" army moves 12"', 'A 6" club moves 12"'),
        ("Battle Bill of Red Army needs a cost", "Battle Bill of Red Army needs a wage"),
        ("Amend Battle of 2026-03-07", "Amend Match of 2026-03-07"),
        ("A unit costs what its models do, and an ability (HSA) costs 2", None),
        ("table.injury.when lost → killed", None),
    ],
)
def test_a_sentence(standard, own):
    assert BALL.reword(standard) == (own or standard)


@pytest.mark.parametrize(
    ("word", "own"),
    [
        ("outing", "An outing, an outing"),
        ("union", "A union, a union"),
        ("hour", "An hour, an hour"),
        ("FX", "An FX, an FX"),
        ("UFO", "A UFO, a UFO"),
        ("eGame", "An eGame, an eGame"),
        (r"\1", r"A \1, a \1"),
    ],
)
def test_the_article_suits_the_word(word, own):
    assert Wording(Words(battle=word)).reword("A battle, a battle") == own


def test_a_word_for_exp_has_a_capital_only_where_any_word_would():
    assert Wording(Words(exp="glory")).reword("Exp: 3 Exp. Exp is earned") == "Glory: 3 glory. Glory is earned"


def test_typed_text_is_spared_only_where_it_stands():
    wording = BALL.sparing("Red Army", "great battle", "Battle-weary")
    said = "The army Red Army, Battle-weary after a battle (great battle)"
    assert wording.reword(said) == "The club Red Army, Battle-weary after a match (great battle)"


def test_a_long_note_is_spared_when_it_is_cut_or_put_on_one_line():
    wording = BALL.sparing("We thought that the battle was over,\nbut an   army came back")
    for shown in ("We thought that the battle wa…", "battle was over, but an army came back"):
        assert wording.reword(shown) == shown


def test_a_stat_called_wounds_is_told_from_the_tally():
    wording = BALL.sparing({"stats": {"Wounds": 1}, "kind": "individual"})
    assert wording.reword("Wounds 2 · Wounds inflicted 3 · individual") == "Wounds 2 · Goals inflicted 3 · baller"
    assert (wording.term("Wounds"), wording.term("Lost"), wording.term("Unit")) == ("Goals", "Benched", "Unit")


def test_nothing_is_reworded_twice():
    wording = Wording(Words(troop="unit", unit="squad"))
    assert wording.reword(wording.reword("A troop is a unit")) == "A unit is a squad"
    assert wording.reword(Verbatim("troop")) == "troop"


def test_rules_with_no_words_give_the_same_text():
    page = "<p>An army&#39;s battle</p>"
    assert Wording().reword(page) is page
    assert views.reword_html(Wording(), page) is page


def test_words_that_another_program_sets_are_taken_in():
    campaign = campaign_of(hero("army ant"), path="club.jsonl")
    reader = warledger.open("club.jsonl")
    assert not views.wording(reader)
    campaign.set_rules({"words": {"army": "club"}})
    reader.refresh()
    assert views.wording(reader).reword("The army of army ant") == "The club of army ant"


def test_a_page_keeps_its_addresses_and_fields():
    page = '<a class="army" href="/army/1" title="An army">Army</a><input name="army" value="army"><textarea>army</textarea>'
    assert views.reword_html(Wording(Words(army='<b>"')), page) == (
        '<a class="army" href="/army/1" title="A &lt;b&gt;&quot;">&lt;b&gt;&quot;</a>'
        '<input name="army" value="army"><textarea>army</textarea>'
    )
