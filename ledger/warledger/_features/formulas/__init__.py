"""What the rules work out by formula: figures, limits, and the effects of rules and ranks."""
