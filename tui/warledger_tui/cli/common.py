"""What every command shares: finding the campaign, recording, and errors."""

import functools
import os
import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeVar, Unpack

import click
import msgspec
from msgspec.structs import replace

import warledger
from warledger import (
    Campaign,
    File,
    FileSource,
    Glance,
    LedgerError,
    Options,
    Progress,
    Receipt,
    Stale,
    Unanswered,
    WouldConflict,
    actions,
    views,
)
from warledger.actions import AnyAction
from warledger_tui import cached_answers, game_words, memory, paths, words
from warledger_tui.cli import confirmation, questions
from warledger_tui.cli.confirmation import Job
from warledger_tui.cli.flags import Function, encoding_option
from warledger_tui.cli.printing import draw, emit, for_a_shell, indented, say, warn
from warledger_tui.cli.status import WriteTracker, give_up_on, is_terminal

if TYPE_CHECKING:
    from rich.console import RenderableType

MOST_LINES = 60

T = TypeVar("T")


class _Advice(NamedTuple):
    needs: str
    advice: str


ADVICE_BY_OPTION = {
    "force": _Advice("--force", "If they really are two battles, give --force."),
    "answers": _Advice("--answer", "Run this at a terminal to be asked, or give --answer ID=ANSWER for each."),
    "match": _Advice("--match", 'Say --match "Old name=New name", or --match "Old name=" for one that is gone.'),
    "update": _Advice("--update", "If this is a newer list of that army, give --update. Try it with --dry-run."),
    "day_first": _Advice("--day-first", "Or give --day-first or --month-first."),
    "points": _Advice("--points", "Give them as --points N and --kind KIND."),
    "kind": _Advice("--kind", "Give it as --kind hsa."),
    "amends": _Advice("--add", "Repeat its command with --amend REF."),
    "dice": _Advice("--pick", "Give that number after the others."),
    "model": _Advice("--model", "Say it with --model NAME."),
    "picks": _Advice("--pick", "Give it as --pick NAME."),
    "army": _Advice("--army", "To retire the army, give --army."),
    "player": _Advice("--player", "For a player, give --player."),
    "amount": _Advice("--amount", "Give it as --amount N."),
    "for": _Advice("--for", "Say whose with --for NAME."),
    "battle": _Advice("--for", "To try it in one, give --battle REF."),
    "encoding": _Advice("--encoding", "Name its code page, as in --encoding cp1250."),
}


class Run:
    """One run of a command. Its function gets this first, and then only its own arguments."""

    def __init__(self, given: dict[str, Any]) -> None:
        """It takes the flags that all commands share out of those `given`."""
        before_the_command = click.get_current_context().find_root().params
        self.named: str | None = given.pop("campaign", None) or before_the_command.get("campaign")
        self._encoding: str | None = given.pop("encoding", None)
        if "file" in given:
            given["file"] = self.file(given["file"])
        self.json: bool = given.pop("json", False)
        self.records = "dry_run" in given
        self.when: dict[str, Any] = {key: given.pop(key) for key in ("at", "as_known") if key in given}
        chosen: Any = {key: given.pop(key) for key in Options.__optional_keys__ if key in given}
        self.options: Options = chosen
        self.outcome = WriteTracker()
        self.receipt: Receipt | None = None
        self._warned: tuple[str, ...] = ()
        self._more_json: Callable[[Receipt], object] | None = None

    def file(self, path: str) -> FileSource:
        return File(path, encoding=self._encoding) if self._encoding else path

    @property
    def chosen(self) -> str | None:
        return self.named or os.environ.get("WARLEDGER_CAMPAIGN")

    @property
    def path(self) -> str:
        if path := self.chosen or next(iter(memory.recall().recent), None):
            return path
        hint = "Start one with `warledger new NAME`, name one with -c, or try `warledger demo`."
        raise warledger.InputError("there is no campaign yet", hint=hint)

    @functools.cached_property
    def campaign(self) -> Campaign:
        campaign = warledger.open(self.path)
        self._opened(campaign)
        return campaign

    def from_cache(self, question: Callable[[Glance], T]) -> T:
        """An answer about the present, which on a long ledger is much quicker if it has been asked before."""
        glance = Glance(self.path)
        answer = question(glance)
        self._opened(glance)
        return answer

    def _opened(self, campaign: Campaign | Glance) -> None:
        game_words.use(functools.partial(views.wording, campaign))
        forgotten = memory.remember(campaign=campaign.path)
        self._warned = campaign.warnings
        warn(*(forgotten if self.named and self.records else ()), *campaign.warnings)

    @property
    def is_about_the_past(self) -> bool:
        return any(point is not None for point in self.when.values())

    @property
    def state(self) -> warledger.State:
        return self.campaign.state(**self.when)

    @property
    def rules(self) -> warledger.RuleSet | None:
        """The campaign's rules, for a command that can do without a campaign."""
        try:
            return self.campaign.state().rules
        except LedgerError as error:
            if self.named:
                raise
            if isinstance(error, warledger.DamagedLedger | warledger.NewerFormat):
                warn("The campaign cannot be opened, so the preset rules are used.")
            return None

    def show(self, data: object, render: "Callable[[], RenderableType]") -> None:
        if self.json:
            emit(data)
        elif isinstance(shown := render(), str):
            say(shown)
        else:
            draw(shown)

    def record(
        self,
        action: AnyAction,
        progress: Progress | None = None,
        *,
        more_json: Callable[[Receipt], object] | None = None,
    ) -> None:
        """Does an action with the usual flags, asks if it needs a yes, and prints the receipt.

        The fields of what `more_json` gives go in the receipt's JSON, beside its own.
        """
        self._more_json = more_json

        def do(asked: AnyAction, **more: Unpack[Options]) -> Receipt:
            return self.campaign.do(asked, progress=progress, **(self.options | more))

        try:
            self._first_try(functools.partial(do, action))
        except WouldConflict as error:
            if isinstance(action, actions.Undo | actions.Redo):
                action = self._with_previewed_ref(action, error.receipt)
            can_cascade = isinstance(action, actions.Undo) and not action.cascade
            cascade = functools.partial(do, replace(action, cascade=True)) if can_cascade else None
            self._ask(functools.partial(do, action), error.receipt, cascade)

    def merge(self, other: str) -> None:
        self.join(functools.partial(self.campaign.merge, other))

    def join(self, method: Job) -> None:
        """Merges or settles, as `record` does an action."""

        def job(**more: Unpack[Options]) -> Receipt:
            return method(**(self.options | more))

        try:
            self._first_try(job)
        except WouldConflict as error:
            self._ask(job, error.receipt, None)

    def _with_previewed_ref(self, action: actions.Undo | actions.Redo, preview: Receipt) -> AnyAction:
        """By the time that a question is answered, "the latest" may have come to mean another entry."""
        return replace(action, ref=views.previewed_entry(self.campaign, action, preview))

    def _first_try(self, job: Job) -> None:
        self.with_answers(functools.partial(self._attempt, job))

    def with_answers(self, job: Callable[[], T]) -> T:
        """Tries a job until it has no question left. It must read its answers from `options` each time."""
        while True:
            try:
                return job()
            except Unanswered as error:
                if not is_terminal(sys.stdin):
                    raise
                self.options["answers"] = {**(self.options.get("answers") or {}), **questions.asked(error.questions)}

    def _attempt(self, job: Callable[[], Receipt]) -> None:
        receipt = self.outcome.of(job, lambda receipt: receipt.recorded, self.campaign.path)
        self._print(receipt)
        if receipt.recorded:
            cached_answers.refresh(self.campaign)

    def _ask(self, job: Job, preview: Receipt, cascade: Job | None) -> None:
        while True:
            agreed = confirmation.confirmed_job(self.campaign, job, preview, cascade)
            self._warned += preview.warnings
            try:
                self._attempt(agreed)
            except Stale:
                say("The campaign has changed since that preview.", err=True)
                preview = job(dry_run=True)
            else:
                return

    def _print(self, receipt: Receipt) -> None:
        self.receipt = receipt
        warn(*(warning for warning in receipt.warnings if warning not in self._warned))
        if self.json:
            more = msgspec.to_builtins(self._more_json(receipt)) if self._more_json else {}
            emit(more | msgspec.to_builtins(receipt) | {"campaign": words.safe(self.campaign.path)})
            return
        if self.options.get("dry_run") and not receipt.id:
            say(f"Preview: {receipt.summary}", *indented(views.effects(receipt)), "Nothing was recorded.")
            return
        say(views.headline(receipt), *indented(views.effects(receipt, most=MOST_LINES)))
        if receipt.recorded:
            tasks = views.tasks_from(self.campaign, receipt)
            say(*(f"To do: {task.text}." for task in tasks if task.kind != "conflict"))
            if not self.chosen:  # It went to the campaign that was used last, which may not be the one that was meant.
                say(f"Recorded in {paths.from_here(self.campaign.path)}.")
        elif receipt.id:
            say("It was recorded before with that key, so nothing more was.")


def _advice_for(error: LedgerError) -> list[str]:
    """The library names an option that would get round a problem, and this says how to give it to this command."""
    flags = {flag for parameter in click.get_current_context().command.params for flag in parameter.opts}
    options = dict.fromkeys(problem.option for problem in error.problems)
    ways = [way for way in map(ADVICE_BY_OPTION.get, options) if way and way.needs in flags]
    advice = [way.advice for way in ways]
    is_a_merge = (
        "answers" in options and isinstance(error, Unanswered) and any(one.identical for one in error.questions)
    )
    if is_a_merge:
        advice.append(
            "--answer identical=same counts every identical pair once. So does --yes, which lists them to check."
        )
    if "match" in options and not ways:
        advice.append('Use `warledger amend REF FILE --match "Old name=New name"`.')
    if isinstance(error, warledger.DamagedLedger) and error.path:
        advice.append(f"To repair it: warledger repair -c {for_a_shell(error.path)}")
    return advice


def _stop(run: Run, error: LedgerError | OSError | KeyboardInterrupt) -> NoReturn:
    """Ends a command that could not finish, with status 1 only if it wrote nothing."""
    if isinstance(error, Unanswered) and run.json:
        emit({"recorded": False, "questions": error.questions})
    elif isinstance(error, Unanswered):
        questions.show(error.questions, err=True)
    if isinstance(error, LedgerError):
        say(*views.error_lines(error), *_advice_for(error), err=True)
    elif isinstance(error, KeyboardInterrupt):
        say("Stopped.", err=True)
    else:
        give_up_on(sys.stdout)
        if not isinstance(error, BrokenPipeError):  # Its reader had seen enough, as `head` does.
            say(f"{error.filename or 'The output'}: {error.strerror or error}.", err=True)
    if run.outcome.written:
        say("It was saved all the same.", err=True)
    elif run.records:
        say("Nothing was recorded.", err=True)
    sys.exit(0 if run.outcome.written else 1)


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        texts = [arg for arg in args if re.fullmatch(r"-[^-].+|-\d|--.*\s.*", arg, re.DOTALL)]
        try:
            return super().parse_args(ctx, args)
        except (click.NoSuchOption, click.MissingParameter) as error:
            if not texts:
                raise
            hint = f'If "{words.safe(texts[0][:60])}" is text and not a flag, put any flags first, then --, and then the text.'
            raise click.UsageError(f"{error.format_message()}\n{hint}", ctx) from None


def command(
    name: str | None = None, group: click.Group | None = None, **settings: Any
) -> Callable[[Function], click.Command]:
    """A command with -c and --json, whose refusals are messages with exit status 1."""

    def decorate(function: Function) -> click.Command:
        @functools.wraps(function)
        def wrapper(**given: Any) -> None:
            run = Run(given)
            try:
                function(run, **given)
            except (LedgerError, OSError, KeyboardInterrupt) as error:
                _stop(run, error)
            finally:
                game_words.use(None)

        make = group.command if group else click.command
        made: click.Command = make(name or function.__name__, cls=_Command, **settings)(wrapper)
        if any(parameter.name == "file" for parameter in made.params):
            encoding_option(made)
        made.params.append(click.Option(["-c", "--campaign"], metavar="PATH", help="The ledger to use."))
        made.params.append(click.Option(["--json"], is_flag=True, help="Print JSON."))
        return made

    return decorate
