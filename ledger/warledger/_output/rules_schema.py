"""The JSON Schema of a rules file, for editors."""

from typing import Any

import msgspec

from warledger_rules.ruleset import RuleSet
from warledger_rules.settings import PRESETS

# People write one name where these take a list of them.
OF_AN_EFFECT = ("loses", "stashes", "except")
ONE_OR_MORE = {
    "Table": ("for",),
    **dict.fromkeys(("Effect", "Choosing", "Row", "Trait"), OF_AN_EFFECT),
    **dict.fromkeys(("AutomaticRule", "NamedOffer", "NamedRank"), (*OF_AN_EFFECT, "for")),
    "NamedLimit": ("for",),
}


def rules_schema() -> str:
    """No key is required, since a file may lay only its changes over a preset. `rules check` goes further."""
    kinds: dict[str, Any] = msgspec.json.schema(RuleSet)["$defs"]
    for name, kind in kinds.items():
        kind.pop("required", None)
        for key in ONE_OR_MORE.get(name, ()):
            kind["properties"][key] = {"anyOf": [kind["properties"][key], kind["properties"][key]["items"]]}
    kinds["Row"]["properties"]["roll"] = {"type": ["string", "integer"]}
    whole = kinds.pop("RuleSet") | {"title": "A Warledger rules file", "description": "A club's house rules."}
    whole["properties"]["base"] = {"enum": PRESETS, "description": "The preset that this file lays its changes over."}
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **whole, "$defs": kinds}
    return msgspec.json.format(msgspec.json.encode(schema)).decode() + "\n"
