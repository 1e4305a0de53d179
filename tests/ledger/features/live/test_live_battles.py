import warledger
import warledger_demo
from kit import DATA, VOLLEY_ROLLS, campaign_of, fight, figures, hero, refused, report, squad
from warledger import events as ev


def opened(path=None):
    campaign = campaign_of(hero(exp=3), squad(), path=path)
    campaign.open_battle(report(campaign, "Hero", "Squad", "Foe", name="Live"))
    return campaign


def line(campaign, name, battle="Live", **when):
    return next(line for line in campaign.state(**when).battle(battle).units if line.unit.name == name)


def test_a_live_battle_and_its_report_give_the_same_figures():
    live, reported = opened(), campaign_of(hero(exp=3), squad())
    live.wound("Hero", "Foe", count=2)
    live.wound("Squad", "Foe", ignored=True)
    live.wound("Squad", "Foe", count=4)
    live.wound("Foe", "Squad", model="Trooper", count=3)
    live.lose("Squad", model="Sergeant")
    assert live.unit("Hero").exp == 3
    live.close_battle(winners=["Reds"])
    lines = {"name": "Hero", "wounds": 2}, {"name": "Squad", "wounds": 1, "lost": {"Trooper": 3, "Sergeant": 1}}
    reported.battle(report(reported, *lines, {"name": "Foe", "wounds": 3, "killed": True}, winner="Reds"))
    assert figures(live.state()) == figures(reported.state())
    assert (live.unit("Hero").exp, live.unit("Squad").status, live.unit("Foe").deaths) == (7, "lone survivor", 1)


def test_a_model_dies_at_0_wounds_and_undoing_one_wound_brings_it_back():
    campaign = opened()
    first = campaign.wound("Hero", "Foe").ref
    campaign.wound("Hero", "Foe", count=2)
    assert line(campaign, "Foe").killed
    refused(campaign, "no model left alive", campaign.wound, "Hero", "Foe")
    campaign.undo(first)
    assert (line(campaign, "Foe").killed, line(campaign, "Foe").health) == (False, {"Foe": (1,)})


def test_a_unit_in_an_open_battle_cannot_spend_or_join_another():
    campaign = opened()
    refused(campaign, "open battle", campaign.spend, "Hero", "CC")
    refused(campaign, "still open", fight, campaign, "Hero")


def test_exp_is_awarded_once():
    campaign = opened()
    campaign.close_battle()
    refused(campaign, "no battle is open", campaign.close_battle)
    campaign.undo()
    campaign.close_battle(winners=["Reds"])
    assert campaign.unit("Hero").exp == 3 + 2


def test_two_tables_at_once_survive_a_restart():
    campaign = opened("live.jsonl")
    campaign.enlist({"name": "Greens", "unit": [hero("Other")]})
    campaign.open_battle({"name": "Second", "date": "2026-01-01", "guests": ["Visitors"], "unit": ["Other"]})
    campaign.wound("Other")
    campaign.wound("Hero", "Foe")
    campaign.wound(None, "Other")
    again = warledger.open("live.jsonl")
    assert again.state() == campaign.state()
    refused(again, "more than one battle", again.close_battle)
    again.close_battle("Second", winners=["Visitors"])
    assert (again.unit("Other").exp, again.unit("Other").deaths, again.unit("Hero").status) == (2, 1, "in battle")
    assert line(again, "Foe").health == {"Foe": (2,)}


def test_the_recorded_volley_replays_wound_by_wound_whatever_the_rules_become():
    campaign = warledger_demo.build(rules="40k")
    (entry,) = (entry for entry in campaign.log() if isinstance(entry.events[0], ev.AttackResolved))
    assert tuple(event.save.roll for event in entry.events[1:]) == entry.events[0].rolls == VOLLEY_ROLLS
    campaign.set_rules({"shooting.instant-death": 1}, from_start=True)
    lines = [line(campaign, "Grey Pack", "Gun Line", at=entry.ref, event=n) for n in range(1, 17)]
    assert [sum(map(sum, then.health.values())) for then in lines] == [10, 9, *[8] * 9, *[7] * 5]


def test_an_attack_falls_on_the_models_that_are_left():
    campaign = warledger_demo.build(rules="40k")
    campaign.lose("Grey Pack", model="Wolf Guard")
    refused(campaign, "more of Wolf Guard than the 0 alive", campaign.attack, DATA / "volley.toml", "Grey Pack", seed=1)
    campaign.attack({"weapon": [{"name": "Lasgun", "wounds": 2}]}, "Grey Pack", attacker="First Platoon", rolls=[2, 3])
    assert line(campaign, "Grey Pack", "Bunker Nine").lost == {"Wolf Guard": 1, "Grey Hunter": 1}


def test_a_40k_unit_returns_at_full_strength_and_cost_with_its_tallies():
    state = warledger_demo.build(rules="40k").state()
    pack, commissar = state.unit("Grey Pack"), state.unit("Commissar")
    assert (pack.exp, pack.cost, pack.wounds, pack.casualties, commissar.deaths, commissar.cost) == (
        0,
        173,
        17,
        6,
        1,
        70,
    )
