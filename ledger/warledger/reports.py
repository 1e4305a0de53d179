"""Pages to print, a club's site, exports and starter files. Most functions return text, for `save` to write."""

from warledger._output.digest import digest
from warledger._output.exports import army_table, export
from warledger._output.pages import army_list, audit_sheet, blank_cards, cards, rules_page, tally_sheet
from warledger._output.rule_lookup import glossary, rule, rule_values
from warledger._output.rules_schema import rules_schema
from warledger._output.saving import is_own_page, save
from warledger._output.sections import Section, Sections, stylesheet
from warledger._output.site import site
from warledger._output.starters import starter
from warledger._output.toml_text import to_toml
from warledger_rules.clauses import Rule
from warledger_rules.compiler.rulebook import rulebook

__all__ = [
    "Rule",
    "Section",
    "Sections",
    "army_list",
    "army_table",
    "audit_sheet",
    "blank_cards",
    "cards",
    "digest",
    "export",
    "glossary",
    "is_own_page",
    "rule",
    "rule_values",
    "rulebook",
    "rules_page",
    "rules_schema",
    "save",
    "site",
    "starter",
    "stylesheet",
    "tally_sheet",
    "to_toml",
]
