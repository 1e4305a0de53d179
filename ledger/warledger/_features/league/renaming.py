"""Seasons and rounds show each army by the name that it has now."""

from msgspec.structs import replace

from warledger._engine.world import World


def show_new_name(world: World, army: str, name: str) -> None:
    def names(old: tuple[str, ...], ids: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name if other == army else was for was, other in zip(old, ids, strict=True))

    for season in list(world.seasons.now.values()):
        if army in season.champion_ids:
            champions = names(season.champions, season.champion_ids)
            world.seasons.put(season.id, replace(season, champions=champions), world.position)
    for drawn in list(world.rounds.now.values()):
        pairings = tuple(replace(one, armies=names(one.armies, one.army_ids)) for one in drawn.pairings)
        byes, out = names(drawn.byes, drawn.bye_ids), names(drawn.out, drawn.out_ids)
        if (renamed := replace(drawn, pairings=pairings, byes=byes, out=out)) != drawn:
            world.rounds.put(drawn.id, renamed, world.position)
