"""What a program that imports the library may reasonably hand it, and expect back."""

import datetime as dt
import inspect
import re
import subprocess
import sys
import typing

import filelock
import pytest

import warledger
from kit import DATA, ROOT, STATS, asked, campaign_of, fight, hero, plain, refused, report, squad, write
from warledger import reports, views

ARMY = "Unit,Cost," + ",".join(STATS) + "\nŁukasz,30," + ",".join(map(str, STATS.values())) + "\n"


class Int64:
    """What the library can see of one of NumPy's integers, which is no int."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value

    def tolist(self):
        return self.value


def test_every_step_of_a_trail_and_a_career_has_a_date_in_order(club):
    club.ruling("Grim", "exp", 1, "Painted", date="2026-04-05")
    assert club.entry(15).date == dt.date(2026, 4, 5)
    battles = {battle.id: battle for battle in club.state().battles}
    for unit in club.state().units:
        for steps in (club.why(unit.id, "exp"), club.career(unit.id)):
            dates = [step.date for step in steps]
            assert dates == sorted(dates)
            assert all(step.date == battles[step.battle_id].date for step in steps if step.battle_id)
    assert [step.date for step in club.why("Grim", "exp") if step.ref == 15] == [dt.date(2026, 4, 5)]


def test_an_upload_is_enlisted_from_its_bytes_and_a_code_page_can_be_named():
    campaign = warledger.create()
    campaign.enlist(warledger.File("army.csv", ARMY.encode("cp1250"), encoding="cp1250"), army="Reds")
    assert campaign.state().units[0].name == "Łukasz"
    refused(campaign, 'warledger.File("army.csv", data)', campaign.enlist, ARMY.encode())
    refused(campaign, "army.csv", campaign.enlist, warledger.File("army.csv", b"Unit,Cost\nA,lots\n"), army="Blues")


def test_a_catalogue_can_be_a_dict_with_the_keys_of_its_file():
    campaign = warledger.create()
    campaign.import_catalogue({"weapon": [{"name": "Rifle", "cost": 4}]})
    assert [(item.kind, item.cost) for item in campaign.state().catalogue if item.name == "Rifle"] == [("weapon", 4)]


def test_numbers_of_other_libraries_and_values_for_their_names_are_understood():
    campaign = campaign_of(hero(), hero("G"))
    campaign.battle(report(campaign, {"name": "Hero", "wounds": Int64(2)}))
    unit = campaign.unit("Hero")
    campaign.ruling(unit, "exp", Int64(2), "Painted")
    assert campaign.why(unit, "exp", at=Int64(5))[-1].value == campaign.unit(unit).exp == 5
    assert campaign.muster("Reds", "Hero", points=Int64(500)).units == campaign.muster("Reds", [unit]).units
    assert campaign.undo(Int64(5)).targets == (5,)
    assert unit.stat("cc") + 1 == 13


def test_json_has_what_was_once_only_a_property():
    campaign = campaign_of(hero())
    fight(campaign, "Hero", winner="Reds", killed=True)
    state = plain(campaign.state())
    assert (state["units"][1]["standing"], state["units"][1]["gone"]) == ("1 death", False)
    assert state["battles"][0]["result"] == "Reds beat Blues"


def test_each_type_that_a_signature_names_can_be_imported():
    public = {
        id(getattr(module, name))
        for module in (warledger, warledger.actions, warledger.events, warledger.table, views, reports)
        for name in module.__all__
    }

    def private_types(hint):
        if inspect.isclass(hint) and hint.__module__.startswith("warledger") and id(hint) not in public:
            yield hint.__name__
        for inner in hint if isinstance(hint, list) else typing.get_args(hint):
            yield from private_types(inner)

    functions = [
        getattr(module, name) for module in (warledger, views, reports, warledger.table) for name in module.__all__
    ]
    functions += [
        value
        for kind in (warledger.Campaign, views.ReportDraft)
        for name, value in inspect.getmembers(kind)
        if not name.startswith("_")
    ]
    hints = [
        hint
        for function in functions
        if inspect.isfunction(function)
        for hint in typing.get_type_hints(function, localns={"Attack": warledger.table.Attack}).values()
    ]
    assert len(hints) > 300
    assert sorted({name for hint in hints for name in private_types(hint)}) == []


def test_a_type_checker_finds_a_misspelt_name_and_knows_an_entrys_kinds():
    program = 'import warledger\nfrom warledger import Campain\nwarledger.create().entry(1).kind == "purchaze"\n'
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--config-file",
        ROOT / "pyproject.toml",
        write("mine.py", program).absolute(),
    ]
    found = subprocess.run(command, capture_output=True, text=True, check=False, cwd=ROOT).stdout
    assert re.findall(r"mine.py:(\d): error", found) == ["2", "3"]


def test_no_error_of_the_library_names_a_flag_and_each_names_the_option_instead(club):
    two_new_names = [{"name": "Ash Company", "unit": [hero("One"), hero("Two")]}]
    for option, call in {
        "force": lambda: club.battle(DATA / "battle-1.toml"),
        "match": lambda: club.amend(2, two_new_names),
        "day_first": lambda: club.battle(write("a.toml", 'date = "10/3/2026"\nunit = ["Grim"]')),
        "points": lambda: club.spend("Grim", "Jetpack"),
        "amends": lambda: club.amend(12, DATA / "battle-1.toml"),
        "encoding": lambda: club.enlist(warledger.File("a.csv", b"\xff\xfe\xfd", "utf-8")),
    }.items():
        with pytest.raises(warledger.LedgerError) as caught:
            call()
        assert "--" not in str(caught.value)
        assert option in [problem.option for problem in caught.value.problems]


@pytest.mark.parametrize("preset", ["warzone", "40k"])
def test_each_setting_can_be_set_to_what_is_shown_for_it(preset):
    campaign = warledger.create(rules=preset)
    inches = "combat.slug-range" if preset == "warzone" else "area.small-marker"
    exp = 99 if campaign.state().rules.troop.rank else 0
    campaign.set_rules({'troop.rank."Lt. Grade"': {"exp": exp}, inches: 12.3456789, "name": '"[Ours]"'})
    shown = reports.rule_values(campaign.state().rules)
    assert (shown['troop.rank."Lt. Grade".exp'], shown[inches]) == (str(exp), "12.3456789")
    assert [key for key, value in shown.items() if campaign.set_rules({key: value}).recorded] == []


def test_a_change_that_a_waiting_one_will_replace_says_so():
    campaign, day = campaign_of(squad()), dt.date.today() + dt.timedelta(days=30)
    campaign.set_rules({"exp.victory": 5, "exp.wound": 2}, date=day)
    assert campaign.set_rules({"exp.victory": 3}).warnings == (f"#4 changes exp.victory again from {day}.",)
    assert campaign.set_rules({"league.win": 4}).warnings == ()


def test_a_rule_change_or_a_handover_made_in_both_copies_is_asked_about():
    ours = campaign_of(hero())
    theirs = ours.copy()
    for campaign, victory, player in ((ours, 2, "Ann"), (theirs, 3, "Bo")):
        campaign.set_rules({"exp.victory": victory})
        campaign.hand_over("Reds", player)
    rule, handover = asked(ours.merge, theirs)
    ann = "only-first" if "Ann" in handover.first.summary else "only-second"
    ours.merge(
        theirs, answers={rule.id: "only-first" if "= 3" in rule.first.summary else "only-second", handover.id: ann}
    )
    assert (ours.state().rules.exp.victory, ours.army("Reds").player, ours.todo()) == (3, "Ann", ())


def test_entries_are_found_by_their_key_or_its_start(club):
    refs = [club.note(key, key=key).ref for key in ("bot:1", "bot:2", "other")]
    assert (club.refs(key="bot:"), club.refs(key="other"), club.refs(key="ther")) == (tuple(refs[:2]), (refs[2],), ())


def test_a_lock_that_is_held_is_an_error_of_its_own(club):
    impatient = warledger.open(club.path, lock_timeout=0)
    with filelock.FileLock(f"{club.path}.lock"), pytest.raises(warledger.BusyLedger):
        impatient.note("Now")
    assert impatient.note("Later").recorded


@pytest.mark.parametrize("name", ["", " ", "a\0b"])
def test_a_campaign_needs_a_name_that_a_file_can_have(name):
    with pytest.raises(warledger.InputError, match="cannot be the name"):
        warledger.create(name)
