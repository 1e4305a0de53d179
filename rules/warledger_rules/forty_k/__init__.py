"""The table rules of Warhammer 40,000, sixth edition. The engine imports none of it."""
