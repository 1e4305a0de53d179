"""The fold, its versions, and what a decision can see. It imports no feature: it is handed their table."""
