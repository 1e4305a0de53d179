"""Seasons, rounds and league points."""
