"""Opening an action's form on a campaign."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

from warledger._campaign.campaign import Campaign
from warledger._features.descriptions import DESCRIPTIONS
from warledger._forms.descriptions import Description, Remark
from warledger._forms.drafts import ActionDraft
from warledger._forms.parsing import text_of
from warledger._values.history import Entry, Task
from warledger._values.league import Round
from warledger._views import rounds
from warledger.actions import AnyAction
from warledger_rules.compiler import game_of
from warledger_rules.ruleset import RuleSet
from warledger_rules.settings import leaves

SUBJECTS = ("unit", "army", "battle")


class _CampaignReader:
    """What descriptions may ask of a campaign. They are below it, so they cannot import it."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self.state = campaign, campaign.state()

    def todo(self) -> Sequence[Task]:
        return self._campaign.todo()

    def entry(self, ref: int | str) -> Entry:
        return self._campaign.entry(ref)

    def current_rounds(self) -> Sequence[Round]:
        return rounds.current_rounds(self.state)

    def rule_keys(self) -> list[str]:
        return [key for key, _value in leaves(msgspec.to_builtins(self.state.rules))]

    def list_totals(self, army: str, units: Sequence[str], points: int | None) -> list[Remark]:
        mustered = self._campaign.muster(army, units, points=points)
        totals = filter(None, [rounds.list_in_brief(mustered), mustered.pool])
        return [*map(Remark, totals), *(Remark(f"Warning: {one}", is_warning=True) for one in mustered.warnings)]


def available(rules: RuleSet) -> list[Description]:
    """The actions that a campaign with these rules has."""
    uses = game_of(rules).features
    return [description for description in DESCRIPTIONS.values() if not description.needs or description.needs in uses]


def draft(
    campaign: Campaign, action: type[AnyAction], given: Mapping[str, str] | None = None, *, fixed: Iterable[str] = ()
) -> ActionDraft:
    """A new form, with the text that it is `given` by each field's key.

    The ids that are given as "unit", "army" and "battle" are what is selected, for whichever fields are about those.
    "before" or "after" is the battle that it goes next to. What is `fixed`, by the same keys, cannot be changed.
    """
    description, given = DESCRIPTIONS[action], given or {}
    selected = {subject: given[subject] for subject in SUBJECTS if given.get(subject)}
    values = {key: value for key, value in given.items() if key not in SUBJECTS}
    settled = []
    for key in fixed:
        field = description.field_about(key)
        settled.append(field.key if field else key)
        values[settled[-1]] = given[key]
    return ActionDraft(description, _CampaignReader(campaign), given=values, selected=selected, fixed=settled)


def reopened(campaign: Campaign, old: ActionDraft) -> ActionDraft:
    """The same form with nothing typed in it, on the campaign as it is now."""
    return ActionDraft(
        old.description, _CampaignReader(campaign), given=old.given, selected=old.selected, fixed=old.fixed
    )


def filled_draft(campaign: Campaign, action: AnyAction, *, amends: int | None = None) -> ActionDraft:
    """The form that would make this action. With `amends`, it is for putting something else in that entry's place."""
    description, reader = DESCRIPTIONS[type(action)], _CampaignReader(campaign)
    return ActionDraft(description, reader, given=text_of(description, action, reader), amends=amends)
