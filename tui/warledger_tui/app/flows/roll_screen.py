"""One roll to a screen: its table, with the row lit as the dice are typed, and then whatever that leads to."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Input, Label, Static

from warledger import InputError, LedgerError, actions, views
from warledger.views import RollOption, RollPrompt
from warledger_tui.app.dialogs.base import explained
from warledger_tui.app.host import Host, host_of
from warledger_tui.app.widgets.controls import TextInput
from warledger_tui.app.widgets.hints import Hints
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.tables import text


class RollTurn(NamedTuple):
    """A roll with no dice yet, and the two ends of its heading. For a `choice`, the roll only holds the pick."""

    roll: actions.Roll
    heading: str
    aside: str = ""
    amends: int | None = None
    choice: RollPrompt | None = None


class _OptionList(Lines[RollOption], can_focus=False):
    """The keys go to the field above it, and only the answer that they give is lit."""

    lit: RollOption | None = None

    @property
    def shows_cursor(self) -> bool:
        return self.lit is not None

    def light(self, answer: RollOption | None) -> None:
        self.lit = answer
        self.show(self.items, self.items.index(answer) if answer else None)
        if answer and not 0 <= self.cursor - self.scroll_offset.y < self.room:
            self.bring_to_top(self.cursor)


class RollScreen(Screen[None]):
    HELP = (
        "Type the whole result of the dice, such as 8 for two dice or 34 for a D66, and press Enter. For a choice, use "
        "the arrows or type its number or first letters. A roll is recorded as soon as it is whole. Esc leaves the rest "
        "on the to-do list, from which they go on."
    )
    AUTO_FOCUS = "Input"
    BINDINGS = [
        Binding("enter", "answer", "Go on", priority=True),
        Binding(
            "ctrl+z", "step_back", "Step back", tooltip="Take back the last number, or the last roll", priority=True
        ),
        Binding("ctrl+r", "auto", "Roll for me", tooltip="Warledger rolls, and records that it did", priority=True),
        Binding("tab", "skip", "Later", tooltip="Leave this one on the to-do list", priority=True),
        Binding("escape", "leave", "Leave"),
        Binding("up", "move(-1)", "Up", show=False),
        Binding("down", "move(1)", "Down", show=False),
        Binding("f1", "app.help", "Help"),
    ]

    def __init__(
        self,
        turn: Callable[[], RollTurn | None],
        whole: Callable[[actions.Roll], object],
        *,
        skip: Callable[[], object] | None = None,
        take_back: Callable[[], object] | None = None,
    ) -> None:
        """`turn` gives the roll to make now, or None when there are no more. `whole` is given it once it is answered."""
        super().__init__()
        self._turn, self._whole, self._skip, self._take_back = turn, whole, skip, take_back
        self.turn: RollTurn | None = None
        self.steps: list[tuple[actions.Roll, RollPrompt]] = []
        self.bar, self.prompt, self.message = Static(classes="bar"), Label(), Static(id="result")
        self.answers = _OptionList(self._row, moved=self._clicked)
        self.entry = TextInput(compact=True, max_length=200)

    @property
    def host(self) -> Host:
        return host_of(self)

    @property
    def question(self) -> RollPrompt | None:
        return self.steps[-1][1] if self.steps else None

    def compose(self) -> ComposeResult:
        yield from (self.bar, Horizontal(self.prompt, self.entry, id="asking"), self.message, self.answers)
        yield Hints()

    def on_mount(self) -> None:
        self.go_on("")

    def on_resize(self) -> None:
        self._draw_bar()

    def on_screen_resume(self) -> None:
        self.reload()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "auto":
            return self.question is not None and self.question.kind == "dice"
        return action != "skip" or (self._skip is not None and self.turn is not None)

    def reload(self) -> None:
        """Another program may have made this roll meanwhile."""
        if self.is_mounted and not self.host.is_working and self._turn() != self.turn:
            self.go_on("")

    def go_on(self, news: str) -> None:
        """To the roll that is now the first."""
        self.turn, self.steps = self._turn(), []
        self.message.update(text(news, "green"))
        try:
            if self.turn:
                self._ask(self.turn.roll)
        except LedgerError as error:
            self.fail(error)
        self._draw()

    def _ask(self, roll: actions.Roll) -> None:
        """The last answer is not kept, so that a refusal, or a preview that is cancelled, asks for it again."""
        if self.turn and self.turn.choice:
            question = None if roll.picks else self.turn.choice
        else:
            question = views.next_question(self.host.campaign, roll, amends=self.turn.amends if self.turn else None)
        if question is None:
            self._whole(roll)
        else:
            self.steps.append((roll, question))
            self._draw()

    def _draw_bar(self) -> None:
        heading, aside = (self.turn.heading, self.turn.aside) if self.turn else ("No more rolls for now", "")
        self.bar.update(columns(self.size.width - 4, (heading, 0), (aside, -len(aside) - 1)))

    def _draw(self) -> None:
        question, self.entry.value = self.question, ""
        self._draw_bar()
        self.refresh_bindings()
        self.prompt.update(text(f"{question.text}: " if question else "Enter goes back. ", "bold"))
        self.entry.visible = question is not None
        if question:
            self.set_focus(self.entry)
        self.answers.show(question.answers if question else (), 0)
        self.answers.scroll_home(animate=False, immediate=True)
        if question and question.so_far:
            self.message.update(text(f"So far, {question.so_far}"))
        self._light()

    def _row(self, answer: RollOption, width: int) -> Text:
        widest = min(width // 3, max(text(other.label).cell_len for other in self.answers.items)) + 2
        number = [] if answer.results else [(text(self.answers.items.index(answer) + 1, "dim"), 3)]
        return columns(width, *number, (text(answer.label, "bold"), widest), (answer.text, 0))

    def _number(self) -> int | None:
        typed = self.entry.value.strip()
        try:
            return 100 if typed == "00" else int(typed)
        except ValueError:
            return None

    def _light(self) -> None:
        question, typed, number = self.question, self.entry.value.strip().casefold(), self._number()
        answers = question.answers if question else ()
        if question and question.kind == "dice":
            found = [answer for answer in answers if number in answer.results]
        else:
            found = [answer for answer in answers if answer.label.casefold() == typed]
            found += [answer for place, answer in enumerate(answers, 1) if place == number]
            found += [answer for answer in answers if typed and answer.label.casefold().startswith(typed)]
        self.answers.light(found[0] if found else None)
        if found and "…" in self._row(found[0], self.answers.size.width - 3).plain:
            self.message.update(text(found[0].text))  # Its row is cut short.

    def on_input_changed(self, _: Input.Changed) -> None:
        self._light()

    def _clicked(self) -> None:
        if (answer := self.answers.current) and not answer.results:
            self.entry.value = answer.label
            self.entry.action_end()

    def action_move(self, by: int) -> None:
        if self.question and self.question.kind == "pick":
            self.answers.go(self.answers.cursor + by if self.answers.lit else 0)
        else:
            self.answers.scroll_relative(y=by, animate=False)

    def _answered(self) -> actions.Roll:
        (roll, question), typed = self.steps[-1], self.entry.value.strip()
        self._light()
        if question.kind == "dice":
            if (number := self._number()) is None:
                raise InputError("type the result as one number" if typed else "type the result, or press Ctrl+R")
            return replace(roll, dice=(*roll.dice, number))
        if not (pick := self.answers.lit.label if self.answers.lit else typed):
            raise InputError("pick one, with the arrows or its number" if question.answers else "type its name")
        return replace(roll, picks=(*roll.picks, pick))

    def _try(self, roll: Callable[[], actions.Roll]) -> None:
        try:
            if self.host.screen is self:
                self._ask(roll())
        except LedgerError as error:
            self.fail(error)

    def action_answer(self) -> None:
        if self.steps:
            self._try(self._answered)
        else:
            self.close()

    def action_auto(self) -> None:
        self._try(lambda: replace(self.steps[-1][0], auto=True))

    def fail(self, error: LedgerError) -> None:
        self.entry.value = ""
        self.message.update(explained(error))

    def action_step_back(self) -> None:
        if len(self.steps) > 1:
            self.steps.pop()
            self.message.update("")
            self._draw()
        elif self._take_back:
            self._take_back()

    def action_skip(self) -> None:
        if self._skip:
            self._skip()

    def action_leave(self) -> None:
        self.close()

    def close(self) -> None:
        if self.host.screen is self:
            self.host.pop_screen()
