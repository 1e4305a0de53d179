"""Renaming things."""
