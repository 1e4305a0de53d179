"""The description of an action, from which every front end draws its command, its form or its page."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from warledger._forms.values import Control, FieldType, Values
from warledger._values.history import Entry, Task
from warledger._values.league import Round
from warledger._values.state import Army, State, Unit
from warledger.actions import AnyAction
from warledger_rules.game import Game

T = TypeVar("T")
Subject = Literal["unit", "army", "battle"]
Topic = Literal["advancing", "upkeep", "holdings", "league", "lists", "live", "rules", "requests"]
Choices = Mapping[str, str]


class Remark(NamedTuple):
    text: str
    is_warning: bool = False


class CampaignReader(Protocol):
    """What a description can know of the campaign."""

    @property
    def state(self) -> State: ...
    def todo(self) -> Sequence[Task]: ...
    def entry(self, ref: int | str) -> Entry: ...
    def current_rounds(self) -> Sequence[Round]: ...
    def rule_keys(self) -> list[str]: ...
    def list_totals(self, army: str, units: Sequence[str], points: int | None) -> list[Remark]: ...


class FormState(Protocol):
    """A form as it is being filled in, as a description sees it.

    `selected` has the ids of the unit, army or battle that it was opened on. `fixed` fields are settled, and not drawn.
    One that `is_placed` has been given its place in the history already. `game` is for Warledger's own descriptions,
    and may change between releases.
    """

    campaign: CampaignReader
    state: State
    game: Game
    typed: Mapping[str, str]
    selected: Mapping[str, str]
    fixed: frozenset[str]
    amends: int | None

    @property
    def is_placed(self) -> bool: ...

    def __getitem__(self, key: str) -> str:
        """What a field holds: what was typed, or else its default. One that is not showing is empty."""

    def holder(self, key: str) -> Unit | Army | None:
        """The unit or army that a field names."""

    def values(self) -> Values: ...


Varying: TypeAlias = Callable[[FormState], T] | T


@dataclass(frozen=True)
class Field:
    """Its `key` is the action's name for it, or "date" or "by" for those options. Any other is only part of the form.

    In a form:
      hint, default, suggestions, choices: each is a value, or a function of the form. A choice defaults to its first option.
      when:     whether it is shown. One that the action can do without is also left out if it has no choices.
      about:    what it may name. It opens on the first of these that is selected.
      if_no_choices: why the action cannot be recorded, if the field is needed and has no choices.
      keeps_old_value: whether an amendment can keep the old value although it is no longer one of the choices.
      controls: its controls, where it needs more than one.

    On the command line:
      help, metavar: as `--help` shows them, if the label and the hint will not do. For a switch, {} is each word.
      flags:    its spellings, if it is not simply --key.
      completes: whose names a shell offers, if not those of what it is about.
      words:    all that it can ever be, with the default first.

    Where its type cannot say how: `read` gives the action's value from the text, and `write` the text from the action.
    """

    key: str
    label: str
    type: FieldType = "text"
    _: KW_ONLY
    hint: Varying[str] = ""
    default: Varying[str] = ""
    suggestions: Varying[Sequence[str]] = ()
    choices: Varying[Choices] | None = None
    when: Varying[bool] = True
    about: tuple[Subject, ...] = ()
    if_no_choices: Varying[str] = ""
    keeps_old_value: bool = True
    controls: Callable[[FormState], Iterable[Control]] | None = None
    help: str = ""
    metavar: str = ""
    flags: tuple[str, ...] = ()
    completes: Subject | None = None
    words: tuple[str, ...] = ()
    read: Callable[[Values], object] | None = None
    write: Callable[[Any, State], Mapping[str, str]] | None = None


class MenuItem(NamedTuple):
    label: str
    values: Mapping[str, str]
    detail: str = ""


class Menu(NamedTuple):
    """Stands in for a form where picking one item is all there is to do. `other` labels the way on to the form.

    One that `repeats` comes back after each pick, for as long as there is another.
    """

    heading: str
    items: Sequence[MenuItem]
    other: str = ""
    repeats: bool = False


class Alternative(NamedTuple):
    """Another action that a player might want for the same unit."""

    label: str
    action: type[AnyAction]


@dataclass(frozen=True)
class Description:
    """An action, as people are asked for it.

    command:   its name on the command line, after its group's if it has one.
    arguments: the keys that the command takes in order. The other fields are flags.
    title:     its name in a menu. `heading` is that of its form, if it says more.
    help:      one sentence, and then any more after a blank line.
    topic:     which menus have it, and its section of the command line's help.
    needs:     the part of the rules without which a campaign does not have it, as `views.features_in_use` names those.
    suits:     whether it is worth offering for what is selected.
    remarks:   lines to show under the form, as it is filled in.
    is_previewed: whether its effects are always shown before it is recorded.
    """

    action: type[AnyAction]
    _: KW_ONLY
    command: str
    title: str
    help: str
    fields: tuple[Field, ...]
    arguments: tuple[str, ...] = ()
    topic: Topic = "upkeep"
    needs: str = ""
    heading: Varying[str] = ""
    verb: str = "Save"
    is_previewed: bool = False
    suits: Varying[bool] = True
    menu: Varying[Menu | None] = None
    instead: Varying[Alternative | None] = None
    remarks: Callable[[FormState], Sequence[Remark]] | None = None

    @property
    def summary(self) -> str:
        """The first sentence of its help, with no full stop."""
        return self.help.partition("\n")[0].removesuffix(".")

    @property
    def is_dated(self) -> bool:
        """Whether it can be put on a day, or next to a battle."""
        return any(field.key == "date" for field in self.fields)

    def field_about(self, subject: str) -> Field | None:
        """The first that can name a unit, an army or a battle."""
        return next((field for field in self.fields if subject in field.about), None)

    def takes(self, field: Field) -> bool:
        """Whether a field is one of the action's own."""
        return field.key in self.action.__struct_fields__

    def requires(self, field: Field) -> bool:
        """Whether the action has no default for a field."""
        keys, defaults = self.action.__struct_fields__, self.action.__struct_defaults__
        return field.key in keys[: len(keys) - len(defaults)]
