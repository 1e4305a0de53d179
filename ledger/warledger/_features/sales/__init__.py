"""Selling gear, from a unit or from a stash."""
