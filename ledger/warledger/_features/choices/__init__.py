"""Picks that a rank, a rule or an offer leaves on the to-do list."""
