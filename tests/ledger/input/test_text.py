"""Text survives the round trip through an export, and is found however it is typed."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import warledger
from kit import campaign_of, figures, hero, refused, report, write
from warledger import reports

PIECES = ["a", "Z", " ", "=", "3", "+", " slugs", "/", ",", ";", "#", '"', "'", "\\", ".", "-", "[", "é", "e\xad\u0301"]
PIECES += ["\xa0", "\xad", "\u2028", "\u202f", "\t", "\n", "'''", '"""', "none", "😀"]
texts = st.lists(st.sampled_from(PIECES), max_size=6).map(lambda pieces: "x" + "".join(pieces))


@settings(max_examples=60)
@given(texts, texts, texts)
@example("Hero", "Armour=3", "Lost an eye\xa0at the ford")
@example("Hero", "Gun + slugs=2", "x\n\xa0\nx")
def test_names_and_notes_come_back_from_an_export_unchanged(name, item, note):
    campaign = campaign_of(hero(name, exp=2, note=note))
    campaign.spend(name, item, points=1, kind="equipment")
    battle = campaign.battle(report(campaign, campaign.unit(name).id, name=item, note=note, board=name))
    campaign.equip("Foe", weapons=["Knife=1"])
    elsewhere = campaign_of()
    elsewhere.enlist(write("army.toml", reports.to_toml(campaign.army_sheet("Reds"))))
    ours, theirs = campaign.state().units[1], elsewhere.state().units[1]
    assert (theirs.name, theirs.equipment, theirs.note, theirs.cost) == (
        ours.name,
        ours.equipment,
        ours.note,
        ours.cost,
    )
    for ledger, ref in ((campaign, 3), (campaign, battle.ref), (elsewhere, 4)):
        assert not ledger.amend(ref, write("entry.toml", reports.to_toml(ledger.sheets(ref)[0]))).recorded


def test_an_item_that_is_catalogued_with_an_equals_sign_is_taken_and_given_up_by_its_name():
    campaign = campaign_of(hero(cost=30))
    campaign.import_catalogue([{"name": "Armour=3", "kind": "equipment", "cost": 8}])
    campaign.equip("Hero", equipment=["Armour=3"])
    assert (campaign.unit("Hero").equipment, campaign.unit("Hero").cost) == (("Armour=3",), 38)
    campaign.equip("Hero", remove=["Armour=3"])
    assert campaign.unit("Hero").cost == 30


def test_a_no_break_space_is_a_space_between_keys_and_itself_inside_quotes():
    campaign = campaign_of(hero())
    text = 'date\xa0=\xa02026-01-01 # Red\'s\xa0game\nnote\xa0= "1\xa0m \\"by\\"\xa01\xa0m"\nunit =\xa0[\'Hero\']\n'
    campaign.battle(write("pasted.toml", text))
    assert campaign.state().battles[0].note == '1\xa0m "by"\xa01\xa0m'


@pytest.mark.parametrize("typed", ["Väk\xadtare", "Väk\u200btare", "\ufeffVäktare", "Va\xad\u0308ktare"])
def test_a_name_is_found_with_marks_in_it_that_nobody_can_see(typed):
    campaign = campaign_of(hero("Väk\xadtare"))
    assert campaign.unit(typed).name == campaign.state().unit(f"Re\xadds/{typed}").name == "Väktare"
    assert campaign.refs(text=typed) == (3,)


def nested(depth):
    table = 1
    for _ in range(depth):
        table = {"exp": table}
    return table


def endless():
    table = {}
    table["exp"] = table["buy"] = table
    return table


@pytest.mark.parametrize(
    "table", [nested(5000), endless(), {"exp": [[nested(5000)]]}], ids=["deep", "endless", "in a list"]
)
def test_a_table_of_any_depth_is_refused_wherever_it_is_given(table):
    campaign = campaign_of(hero())
    before = figures(campaign.state())
    refused(campaign, "nested more than 64 deep", campaign.set_rules, table)
    refused(campaign, "nested more than 64 deep", campaign.adopt_rules, table)
    for job in (
        lambda: warledger.create(rules={"base": table}),
        lambda: campaign.enlist({"name": "Reds", "unit": [hero("New", stats={"CC": table})]}),
        lambda: campaign.enlist(warledger.ArmySheet("Reds", units=(table,))),
        lambda: campaign.battle({"date": table, "unit": ["Hero"]}),
        lambda: campaign.import_catalogue([{"name": "Gun", "kind": "weapon", "cost": table}]),
        lambda: campaign.note("Dated", date=table),
        lambda: warledger.table.read_attack({"model": table}),
    ):
        with pytest.raises(warledger.LedgerError):
            job()
    assert figures(campaign.state()) == before
