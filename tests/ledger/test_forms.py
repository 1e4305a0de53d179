"""The descriptions of actions, their drafts, and the one parser."""

import pytest

import warledger
from described import EXAMPLES, every_action
from kit import campaign_of, hero, squad
from warledger import actions, forms, views


def parsed(action, **typed):
    return forms.parse(forms.DESCRIPTIONS[action], forms.Values(typed))


def filled(draft, typed):
    """By each control's label, and for a choice the start of the option's."""
    for label, value in typed.items():
        control = next(one for one in draft.controls() if one.label == label)
        options = (key for key, words in (control.options or {value: value}).items() if words.startswith(value))
        draft = draft.filled({**draft.values(), control.key: next(options)})
    return draft


def test_every_description_has_an_example():
    assert set(EXAMPLES) == set(forms.DESCRIPTIONS)


def test_an_empty_field_has_the_actions_default():
    assert parsed(actions.Hire, unit="Squad", count="", model="") == actions.Hire("Squad")


def test_every_field_that_is_wrong_is_told_at_once():
    with pytest.raises(warledger.InputError) as raised:
        parsed(actions.Ruling, unit="Hero", figure="exp", change="lots")
    assert [(views.field_at_fault(problem, {}), problem.text) for problem in raised.value.problems] == [
        ("change", 'this should be a whole number, not "lots"'),
        ("reason", 'fill in "Reason"'),
    ]


@pytest.mark.parametrize("typed", ["-1", "1.5", "1000000000", "two"])
def test_a_count_is_whole_and_neither_negative_nor_huge(typed):
    with pytest.raises(warledger.InputError, match="0 or more"):
        parsed(actions.Hire, unit="Squad", count=typed)


def test_percentile_dice_show_00_for_a_hundred():
    assert parsed(actions.Roll, holder="Hero", table="fate", dice="00, 3 0").dice == (100, 3, 0)


@pytest.mark.parametrize("names", [["Axe"], ["Axe", "Bow"], ["Sword, long"], ["Sword, long", "Axe"]])
def test_names_come_back_as_they_were_joined(names):
    assert forms.Values({"weapons": forms.joined(names)}).names("weapons") == names


@every_action
def test_the_form_of_an_entry_gives_the_same_entry_again(action):
    example = EXAMPLES[action]
    campaign = example.campaign()
    draft = filled(forms.draft(campaign, action), example.typed)
    if example.picked:
        draft = draft.filled(next(item.values for item in draft.menu.items if item.label == example.picked))
    ref = campaign.do(draft.action()).ref
    (old,) = campaign.actions(ref)
    if action is actions.Recruit:  # It is corrected as any enlistment is.
        assert [unit.name for unit in campaign.sheets(ref)[0].units] == ["Twin"]
        return
    again = forms.filled_draft(campaign, old, amends=ref)
    if again.description.topic == "rules":  # What it changed is typed, or read from a file, afresh.
        with pytest.raises(warledger.InputError, match="fill in"):
            again.action()
    else:
        assert campaign.do(again.action(), amends=ref, dry_run=True).summary.startswith("Nothing would change")


def test_a_form_opens_on_what_is_selected_and_its_choices_follow():
    campaign = campaign_of(hero(), squad())
    draft = forms.draft(campaign, actions.Equip, {"unit": campaign.unit("Squad").id})
    assert [list(one.options) for one in draft.controls() if one.key == "model"] == [["Trooper", "Sergeant"]]
    assert "model" not in draft.filled({"unit": campaign.unit("Hero").id, "model": "Sergeant"}).values()


def test_what_is_fixed_is_not_drawn_and_cannot_be_typed_over():
    campaign = campaign_of(hero(), squad())
    draft = forms.draft(campaign, actions.Retire, {"unit": campaign.unit("Hero").id}, fixed=["unit"])
    assert (draft.heading, "unit" in [one.key for one in draft.controls()]) == ("Retire a unit: Hero", False)
    assert draft.filled({"unit": "Squad", "kind": "army"}).action() == actions.Retire(campaign.unit("Hero").id)


def test_an_amendment_keeps_a_choice_that_is_no_longer_on_offer():
    campaign = campaign_of(hero())
    ref = campaign.award("Reds", 2, "Painted").ref
    campaign.retire("Reds", kind="army")
    assert forms.filled_draft(campaign, *campaign.actions(ref), amends=ref).action().army == "Reds"


def test_a_campaign_has_only_the_actions_that_its_rules_have_a_use_for():
    def has(rules, action):
        return forms.DESCRIPTIONS[action] in forms.available(warledger.create(rules=rules).state().rules)

    assert [has(rules, actions.Hire) for rules in ("warzone", "40k", "mordheim")] == [False, False, True]
    assert [has(rules, actions.Spend) for rules in ("warzone", "40k", "mordheim")] == [True, False, True]


def test_a_form_with_nothing_to_choose_says_why():
    assert forms.draft(warledger.create(), actions.Confirm).obstacle == "no battle has been reported yet"
