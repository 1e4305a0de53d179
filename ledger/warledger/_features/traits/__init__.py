"""Traits such as injuries, skills and territories, and the effects that traits and rolls share."""
