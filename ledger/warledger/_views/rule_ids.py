"""Taking the ids of rules out of what players read. The command line, JSON and a step's details keep them."""

import re

FAMILIES = (
    "advance area assault battle buy club combat cost counter exp figure gear group history league limit offer rank "
    "rule shooting table tally trait troop unit"
)
SINGLE_WORDS = "advance enlisted gain league move note opening-balance rating rules ruling stats"
# A message cites its rule in brackets, at the end of a sentence.
CITED = re.compile(
    rf" \((?:(?:{'|'.join(FAMILIES.split())})\.[^()]+|{'|'.join(SINGLE_WORDS.split())})\)(?=[.?](?:\s|$)|$)"
)


def without_rule_ids(message: object) -> str:
    """A warning, a conflict, a refusal or a task, without the "(buy.stat)" that it cites."""
    return CITED.sub("", str(message))
