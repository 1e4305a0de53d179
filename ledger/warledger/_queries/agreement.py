"""The to-do list's reports that are disputed, or that wait to be confirmed."""

from collections.abc import Iterator

from warledger._engine.projection import Projection
from warledger._features.agreement.evolve import disputes_of
from warledger._values.history import Task
from warledger._values.state import Battle, State
from warledger_rules.values import listed


def tasks(projection: Projection, state: State, before: int) -> Iterator[Task]:
    for battle in state.battles:
        if battle.on_hold or battle.agreement == "disputed":
            yield _task(projection, battle, before)


def _task(projection: Projection, battle: Battle, before: int) -> Task:
    is_one_of_several = len(projection.order.slots_of[battle.entry]) > 1
    ref, which = battle.ref, battle.id if is_one_of_several else battle.ref
    confirm = f"warledger confirm {which} --by PLAYER"
    if battle.agreement != "disputed":
        who = "the other side" if sum(bool(side.armies) for side in battle.sides) > 1 else "an organiser"
        text = f"{battle.name}: {battle.result}. It counts in the tables once {who} confirms it"
        answers = (confirm, f'warledger dispute {which} --reason "REASON" --by PLAYER')
        ways = ("confirm it", "dispute it with a reason")
        return Task("confirmation", None, ref, text, ways_out=ways, commands=answers, battle_id=battle.id)
    disputes = disputes_of(projection, battle, before)
    who = listed(dict.fromkeys(dispute.by or "Someone" for dispute in disputes), "and")
    verb = "disputes" if len({dispute.by for dispute in disputes}) == 1 else "dispute"
    only_it = f" --battle {battle.id}" if is_one_of_several else ""
    return Task(
        "dispute",
        None,
        ref,
        f"{who} {verb} {battle.name} ({battle.result}): {'; '.join(dispute.reason for dispute in disputes)}",
        ways_out=(
            f"amend {ref} if it is wrong, for {who} to confirm",
            f"{who} confirms it",
            f"an organiser accepts {ref} with a reason, as a ruling",
        ),
        commands=(f"warledger amend {ref} FILE", confirm, f'warledger accept {ref}{only_it} --reason "REASON"'),
        battle_id=battle.id,
    )
