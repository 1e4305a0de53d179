"""A troop's ranks, the choices that come with them, and its lone survivor."""
