"""The Textual app. It holds no rule and no arithmetic: every figure comes from the library."""
