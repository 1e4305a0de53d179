"""An action as far as it has been filled in: which controls it shows, and what they hold."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from warledger._forms.descriptions import (
    Alternative,
    CampaignReader,
    Choices,
    Description,
    Field,
    Menu,
    Remark,
    Varying,
)
from warledger._forms.parsing import parse
from warledger._forms.values import NO_YES, Control, Values, plain
from warledger._values.errors import InputError
from warledger._values.state import Army, State, Unit
from warledger.actions import AnyAction
from warledger_rules.compiler import game_of

T = TypeVar("T")


class ActionDraft:
    """Get one from `forms.draft`. It never changes: `filled` gives another, with more typed in it.

    `consulted` has the keys of the fields that other fields have turned out to depend on.
    """

    def __init__(
        self,
        description: Description,
        campaign: CampaignReader,
        *,
        given: Mapping[str, str],
        selected: Mapping[str, str] | None = None,
        fixed: Iterable[str] = (),
        amends: int | None = None,
        typed: Mapping[str, str] | None = None,
    ) -> None:
        self.description, self.campaign = description, campaign
        self.state: State = campaign.state
        self.game = game_of(self.state.rules)
        self.given, self.amends = given, amends
        self.selected: Mapping[str, str] = selected or {}
        self.fixed = frozenset(fixed)
        self.consulted: set[str] = set()
        changed = {key: value for key, value in (typed or {}).items() if key not in self.fixed}
        self.typed: Mapping[str, str] = {**given, **changed}
        self._fields = {field.key: field for field in description.fields}
        self._choices: dict[str, Choices | None] = {}

    def filled(self, typed: Mapping[str, str]) -> "ActionDraft":
        """The same draft, with this text typed in its fields."""
        return ActionDraft(
            self.description,
            self.campaign,
            given=self.given,
            selected=self.selected,
            fixed=self.fixed,
            amends=self.amends,
            typed=typed,
        )

    def __getitem__(self, key: str) -> str:
        self.consulted.add(key)
        field = self._fields.get(key)
        return self._value(field) if field and self._is_shown(field) else ""

    def holder(self, key: str) -> Unit | Army | None:
        """The unit or the army that a field names."""
        name = self[key]
        if army := next((army for army in self.state.armies if army.id == name), None):
            return army
        with contextlib.suppress(InputError):
            return self.state.unit(name) if name else None
        return None

    @property
    def is_placed(self) -> bool:
        return "before" in self.given or "after" in self.given

    @property
    def heading(self) -> str:
        """Its title, with whatever is fixed."""
        labels = [self._label_of_value(field) for field in self.description.fields if field.key in self.fixed]
        return self._now(self.description.heading) or ": ".join([self.description.title, *filter(None, labels)])

    @property
    def menu(self) -> Menu | None:
        return self._now(self.description.menu)

    @property
    def instead(self) -> Alternative | None:
        return self._now(self.description.instead)

    @property
    def obstacle(self) -> str:
        """Why there is nothing to fill in, such as that there is no troop yet. Usually it is empty."""
        for field in self.description.fields:
            if (field.if_no_choices or field.key in self.fixed) and (choices := self._choices_of(field)) is not None:
                is_open = self._value(field) in choices if field.key in self.fixed else bool(choices)
                if not is_open:
                    return self._now(field.if_no_choices) or "that cannot be done here"
        return ""

    @property
    def is_worth_offering(self) -> bool:
        return not self.obstacle and self._now(self.description.suits)

    def controls(self) -> list[Control]:
        """What to draw now."""
        return [control for field in self._shown() if field.key not in self.fixed for control in self._controls(field)]

    def remarks(self) -> list[Remark]:
        """Lines to show under the form."""
        return list(self.description.remarks(self)) if self.description.remarks else []

    def values(self) -> Values:
        """Of the controls that are showing, and of the fields that are fixed."""
        return Values({control.key: control.value for field in self._shown() for control in self._controls(field)})

    def action(self) -> AnyAction:
        """Raises InputError, with a FieldProblem for each field that is wrong."""
        return parse(self.description, self.values())

    def _now(self, varying: Varying[T]) -> T:
        return varying(self) if callable(varying) else varying

    def _shown(self) -> Iterator[Field]:
        return filter(self._is_shown, self.description.fields)

    def _is_shown(self, field: Field) -> bool:
        if field.key == "date" and self.is_placed:
            return False
        if field.key in self.fixed:
            return True
        return self._now(field.when) and (self._choices_of(field) != {} or self.description.requires(field))

    def _controls(self, field: Field) -> list[Control]:
        if field.controls:
            return [one._replace(value=self.typed.get(one.key, one.value)) for one in field.controls(self)]
        hint, suggestions = self._now(field.hint), self._now(field.suggestions)
        return [
            Control(field.key, field.label, hint, self._value(field), self._choices_of(field), suggestions, field.type)
        ]

    def _choices_of(self, field: Field) -> Choices | None:
        if field.key not in self._choices:
            self._choices[field.key] = self._work_out_choices(field)
        return self._choices[field.key]

    def _work_out_choices(self, field: Field) -> Choices | None:
        if field.choices is None:
            return NO_YES if field.type == "flag" else plain(*field.words) or None
        choices, old = self._now(field.choices), self.given.get(field.key) if self.amends else None
        if old and field.keeps_old_value and self._option_for(old, choices) is None:
            return {**choices, old: old}
        return choices

    def _value(self, field: Field) -> str:
        typed, choices = self.typed.get(field.key), self._choices_of(field)
        if choices is None:
            return self._now(field.default) if typed is None else typed
        if field.key in self.fixed:
            return typed or ""
        if typed is not None and (option := self._option_for(typed, choices)) is not None:
            return option
        wanted = [*filter(None, map(self.selected.get, field.about)), self._now(field.default)]
        return next((option for option in wanted if option and option in choices), next(iter(choices), ""))

    def _option_for(self, text: str, choices: Choices) -> str | None:
        """An action names things as a player would, and a choice holds their ids."""
        if text in choices:
            return text
        state = self.state
        for find in (state.unit, state.army, state.player, state.battle, state.season) if text else ():
            with contextlib.suppress(InputError):
                if (found := find(text).id) in choices:
                    return found
        return None

    def _label_of_value(self, field: Field) -> str:
        value, choices = self._value(field), self._choices_of(field)
        if holder := self.holder(field.key):
            return holder.name
        return value if choices is None else choices.get(value, "")
