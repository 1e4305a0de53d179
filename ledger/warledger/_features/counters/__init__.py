"""Counters: how they change, what a battle earns of them, and the figures that follow."""
