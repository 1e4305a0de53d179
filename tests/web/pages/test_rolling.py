"""Rolls on a phone with no JavaScript."""

import warledger_demo
from phones import Laptop


def test_rolls_are_made_a_question_at_a_time_and_a_troop_is_hired_for():
    campaign = warledger_demo.build("demo.jsonl", rules="mordheim")
    red, before = Laptop(campaign).phone("Red").tap("Rolls"), len(campaign)
    red.fill("A D66", "19").tap("That is my roll")
    assert ("19" in red.fault("A D66"), red.value("A D66"), len(campaign)) == (True, "19", before)
    red.fill("A D66", "23").tap("That is my roll").fill("A D6", "1").tap("That is my roll")
    assert (campaign.actions(before + 1)[0].dice, len(campaign)) == ((23, 1), before + 1)
    for _ in range(20):
        if "No roll is due" in red.text:
            break
        if red.page.select("button[name=pick]"):
            red.tap(red.page.select_one("button[name=pick]")["value"])
        elif red.page.select("input[name=pick]"):
            red.fill("", "Dodge").tap("Go on")
        else:
            red.tap("Roll for me")
    assert [task for task in campaign.todo() if task.kind == "roll" and task.army == "Lantern Company"] == []
    strength = campaign.unit("Linkmen").strength
    red.open(f"/unit/{campaign.unit('Linkmen').id}").tap("Hire", "Preview", "Record it")
    assert campaign.unit("Linkmen").strength == strength + 1
