"""What opens over a screen: forms, questions, lists to pick from, progress and help."""
