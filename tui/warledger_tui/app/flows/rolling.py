"""Making rolls: all those that are due in turn, one by hand, or one in place of another."""

from collections.abc import Collection
from functools import partial

from warledger import InputError, Receipt, Task, actions, forms, views
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.flows.actions import Given, open_for
from warledger_tui.app.flows.recording import Amending, ask_and_record, record
from warledger_tui.app.flows.roll_screen import RollScreen, RollTurn
from warledger_tui.app.host import Host


def is_in_the_sequence(task: Task) -> bool:
    """A troop's rank choices have a form of their own."""
    return task.kind == "roll" or (task.choice is not None and task.choice.kind in ("option", "name"))


class _DueRolls:
    """The choices and rolls that are due for some holders. The list is read afresh, since one can end or add others."""

    def __init__(self, app: Host, holders: Collection[str | None], first: Task | None, since: int) -> None:
        self.app, self.holders, self.first, self.since = app, holders, first, since
        self.skipped: set[actions.Roll] = set()
        self.made: list[tuple[Task, str]] = []  # With the id of each one's entry.
        self.screen = RollScreen(self._turn, self._whole, skip=self._skip, take_back=self._take_back)

    def tasks(self) -> list[Task]:
        due = (task for task in self.app.campaign.todo() if is_in_the_sequence(task) and task.ref >= self.since)
        due = (task for task in due if self._roll(task) not in self.skipped)
        tasks = [
            task for task in due if not self.holders or task.unit_id in self.holders or task.army_id in self.holders
        ]
        return sorted(tasks, key=lambda task: task != self.first)

    @staticmethod
    def _roll(task: Task) -> actions.Roll:
        return actions.Roll(
            task.unit_id or task.army_id or "", task.table or "", battle=task.battle_id, model=task.model
        )

    def _turn(self) -> RollTurn | None:
        if not (tasks := self.tasks()):
            return None
        task, progress = tasks[0], f"{len(self.made) + 1} of {len(self.made) + len(tasks)}"
        choice = views.choice_question(self.app.campaign.state().rules, task.choice) if task.choice else None
        return RollTurn(self._roll(task), task.text, progress, choice=choice)

    def _whole(self, roll: actions.Roll) -> None:
        task = self.tasks()[0]
        action = actions.Choose(roll.holder, roll.picks) if task.choice else roll
        record(self.app, action, then=partial(self._made, task), failed=self.screen.fail)

    def _made(self, task: Task, receipt: Receipt) -> None:
        self.made.append((task, receipt.id or ""))
        left = [
            one
            for one in views.tasks_from(self.app.campaign, receipt)
            if one.ref == receipt.ref and not is_in_the_sequence(one)
        ]
        self.screen.go_on(". ".join([views.headline(receipt), *(f"To do: {one.text}" for one in left)]))
        for promotion in [one for one in left if one.kind == "promotion"][:1]:
            # It is asked for with a letter, so that the dice of the next roll cannot become the new hero's name.
            promote = Answer(
                "p", "Promote one now", partial(open_for, self.app, actions.Promote, unit=task.unit_id or "")
            )
            self.app.push_screen(Ask(promotion.text, "If you leave it, it stays on the to-do list.", promote))

    def _skip(self) -> None:
        self.skipped.add(self._roll(self.tasks()[0]))
        self.screen.go_on("It stays on the to-do list.")

    def _take_back(self) -> None:
        if not self.made:
            raise InputError("there is no earlier roll here to take back")

        def undone(receipt: Receipt) -> None:
            self.first = self.made.pop()[0]
            self.screen.go_on(views.headline(receipt))

        record(self.app, actions.Undo(self.made[-1][1], cascade=True), then=undone, failed=self.screen.fail)


def ask_for_rolls(app: Host, holders: Collection[str | None] = (), first: Task | None = None, since: int = 0) -> bool:
    """For those units and armies, or for all, and from the entry `since` on. Returns whether any roll is due."""
    sequence = _DueRolls(app, holders, first, since)
    if is_any := bool(sequence.tasks()):
        app.push_screen(sequence.screen)
    return is_any


def ask_for_due_rolls(app: Host, given: Given) -> None:
    """The selected unit's if it has any, or else its army's, or else everyone's."""
    scopes = [[given[key]] for key in ("unit", "army") if key in given]
    if not any(ask_for_rolls(app, holders) for holders in (*scopes, [])):
        app.say("No roll is due. To roll on a table by hand, press e.")


def roll_by_hand(app: Host, given: Given) -> None:
    """Asks who rolls on which table, and then for each die in turn."""
    draft = forms.draft(app.campaign, actions.Roll, given)
    if draft.obstacle:
        raise InputError(draft.obstacle)
    fields = [control for control in draft.controls() if control.key in ("holder", "table")]

    def submit(form: Form) -> None:
        roll = actions.Roll(form.values["holder"], form.values.needed("table", "fill in the table"))
        views.next_question(app.campaign, roll)  # It raises if that is not due.
        form.finish()
        turn = RollTurn(roll, f"{(fields[0].options or {})[roll.holder]} rolls on {roll.table}")
        screen: RollScreen = RollScreen(
            lambda: turn, lambda whole: record(app, whole, then=lambda _: screen.close(), failed=screen.fail)
        )
        app.push_screen(screen)

    app.push_screen(Form(draft.heading, fields, submit, verb="Go on", given=draft.values()))


def amend_roll(app: Host, old: actions.Roll, amends: Amending) -> None:
    def whole(roll: actions.Roll) -> None:
        screen.close()
        said = ", ".join(map(str, (*roll.dice, *roll.picks))) or "Warledger's dice"
        ask_and_record(app, f"{old.holder} rolled {said} on {old.table}", [], lambda _: roll, amends=amends)

    was = ", ".join(map(str, (*old.dice, *old.picks)))
    blank = actions.Roll(old.holder, old.table, battle=old.battle, model=old.model)
    screen = RollScreen(
        lambda: RollTurn(blank, f"Amend #{amends.ref}: {old.holder} on {old.table}", f"was {was}", amends.ref), whole
    )
    app.push_screen(screen)
