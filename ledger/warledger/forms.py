"""Each action as people are asked for it: its description, a draft to fill in, and the one parser.

All text here is plain, so a front end must escape it for wherever it is drawn.
"""

from warledger._features.descriptions import DESCRIPTIONS
from warledger._forms.descriptions import Alternative, Description, Field, Menu, MenuItem, Remark
from warledger._forms.drafts import ActionDraft
from warledger._forms.errors import FieldError, FieldProblem
from warledger._forms.fields import battle_options, season_options, unit_options
from warledger._forms.parsing import parse
from warledger._forms.values import NO_YES, NOBODY, YES, Control, Values, joined, plain, stat_boxes, stat_line
from warledger._views.action_drafts import available, draft, filled_draft, reopened
from warledger._views.unit_form import models_of, unit_controls, unit_data, unit_kinds, unit_values

__all__ = [
    "DESCRIPTIONS",
    "NOBODY",
    "NO_YES",
    "YES",
    "ActionDraft",
    "Alternative",
    "Control",
    "Description",
    "Field",
    "FieldError",
    "FieldProblem",
    "Menu",
    "MenuItem",
    "Remark",
    "Values",
    "available",
    "battle_options",
    "draft",
    "filled_draft",
    "joined",
    "models_of",
    "parse",
    "plain",
    "reopened",
    "season_options",
    "stat_boxes",
    "stat_line",
    "unit_controls",
    "unit_data",
    "unit_kinds",
    "unit_options",
    "unit_values",
]
