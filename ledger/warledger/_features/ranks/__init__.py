"""Ranks, and the choices that come with them."""
