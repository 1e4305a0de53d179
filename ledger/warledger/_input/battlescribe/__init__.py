"""Rosters and catalogues from BattleScribe 1.x and 2.x, and from New Recruit."""
