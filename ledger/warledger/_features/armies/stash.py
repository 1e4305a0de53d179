"""The items that an army keeps and nobody carries."""

from collections.abc import Sequence

from msgspec.structs import replace

from warledger._engine.revision import Credit
from warledger._engine.versions import Mark
from warledger._engine.world import World
from warledger_rules.values import Item, name_key


def change(world: World, army: str, added: Sequence[Item], removed: Sequence[Item], credit: Credit) -> None:
    """Each that is `removed` must be in the stash."""
    stash = list(world.armies.now[army].stash)
    for item in removed:
        stash.remove(of_its_name(stash, item)[0])
    shown = [*(f"no {item.name}" for item in removed), *(item.name for item in added)]
    marks = (Mark("stash", credit.rule, None, credit.text, to=name, ref=credit.ref) for name in shown)
    world.put(replace(world.armies.now[army], stash=(*stash, *added)), *marks)


def of_its_name(stash: Sequence[Item], item: Item) -> list[Item]:
    """Those of its name, with any that have its points first."""
    return sorted(
        (one for one in stash if name_key(one.name) == name_key(item.name)), key=lambda one: one.cost != item.cost
    )
