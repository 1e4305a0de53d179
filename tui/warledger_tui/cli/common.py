"""What every command shares: finding the campaign, the usual flags, recording and errors."""

import functools
import os
import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

import click
from click.shell_completion import CompletionItem

import warledger
from warledger import Campaign, LedgerError, Options, Receipt, Stale, WouldConflict, WouldUpgrade
from warledger_tui import memory, words
from warledger_tui.cli import asking
from warledger_tui.cli.printing import draw, emit, say, warn
from warledger_tui.cli.status import Outcome, give_up_on, is_terminal

if TYPE_CHECKING:
    from rich.console import RenderableType

Function = Callable[..., Any]
MOST_LINES = 60


class Run:
    """One run of a command. Its function gets this first, and then only its own arguments."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.named: str | None = given.pop("campaign", None) or click.get_current_context().find_root().params.get(
            "campaign"
        )
        self.json: bool = given.pop("json", False)
        self.records = "dry_run" in given
        self.when: dict[str, Any] = {key: given.pop(key) for key in ("at", "as_known") if key in given}
        chosen: Any = {key: given.pop(key) for key in Options.__optional_keys__ if key in given}
        self.options: Options = chosen
        self.outcome = Outcome()
        self._warned: tuple[str, ...] = ()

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
        forgotten = memory.remember(campaign=campaign.path)
        self._warned = campaign.warnings
        warn(*(forgotten if self.named and self.records else ()), *campaign.warnings)
        return campaign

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
        self, action: Function, *arguments: Any, aim: Callable[[Receipt], str] | None = None, **keywords: Any
    ) -> None:
        """Runs an action with the usual flags, asks if it needs a yes, and prints the receipt.

        `aim` gives the id of the entry that a preview was about, to take the place of the arguments from then on.
        """
        keywords |= self.options
        if not self.chosen and is_terminal(sys.stderr) and len(memory.recall().recent) > 1:
            say(f"In {self.path}:", err=True)
        keywords["upgrade"] = bool(self.options.get("confirm")) or not is_terminal(sys.stdin)
        try:
            self._print(self._attempt(functools.partial(action, *arguments, **keywords)))
        except (WouldConflict, WouldUpgrade) as error:
            aimed = (aim(error.receipt),) if aim else arguments
            self._print(self._agree(functools.partial(action, *aimed, **keywords), error.receipt))

    def _attempt(self, job: Callable[[], Receipt]) -> Receipt:
        return self.outcome.of(job, lambda receipt: receipt.recorded, self.campaign.path)

    def _agree(self, action: "functools.partial[Receipt]", preview: Receipt) -> Receipt:
        can_cascade = action.keywords.get("cascade") is False
        cascaded = functools.partial(action, cascade=True, dry_run=True) if can_cascade else None
        while True:
            agreed = asking.answer(self.campaign, preview, cascaded)
            self._warned += preview.warnings
            try:
                return self._attempt(functools.partial(action, **agreed))
            except Stale:
                say("The campaign has changed since that preview.", err=True)
                preview = action(dry_run=True)

    def _print(self, receipt: Receipt) -> None:
        warn(*(warning for warning in receipt.warnings if warning not in self._warned))
        if self.json:
            emit(receipt)
            return
        lines = words.effects(receipt)
        preview = bool(self.options.get("dry_run"))
        if len(lines) > MOST_LINES and not preview:
            changes = len(lines) - len(receipt.conflicts) - len(receipt.cleared)
            lines[min(MOST_LINES, changes) : changes] = [f"… and {changes - MOST_LINES} more"] * (changes > MOST_LINES)
        lead = "Preview: " if preview else words.ref_of(receipt)
        say(f"{lead}{receipt.summary}", *(f"  {line}" for line in lines), *["Nothing was recorded."] * preview)
        if receipt.recorded:
            touched = {change.id for change in receipt.changes}
            say(
                *(
                    f"To do: {task.text}."
                    for task in self.campaign.todo()
                    if task.unit_id in touched and task.kind != "conflict"
                )
            )


def _stack(*decorators: Callable[[Function], Function]) -> Callable[[Function], Function]:
    return lambda function: functools.reduce(lambda inner, decorate: decorate(inner), reversed(decorators), function)


def _stop(run: Run, error: LedgerError | OSError | KeyboardInterrupt) -> NoReturn:
    """Ends a command that could not finish, with status 1 only if it wrote nothing."""
    if isinstance(error, LedgerError):
        say(*words.error_lines(error), err=True)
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

        make = group.command if group else click.command
        made: click.Command = make(name or function.__name__, cls=_Command, **settings)(wrapper)
        made.params.append(click.Option(["-c", "--campaign"], metavar="PATH", help="The ledger to use."))
        made.params.append(click.Option(["--json"], is_flag=True, help="Print JSON."))
        return made

    return decorate


previewed = _stack(
    click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing."),
    click.option("-y", "--yes", "confirm", is_flag=True, help="Go ahead even if that creates conflicts."),
)
correction = _stack(
    previewed,
    click.option("--by", metavar="NAME", help="Who is recording this. Default: $WARLEDGER_BY, or the login name."),
    click.option("--note", metavar="TEXT", help="A remark to keep with the entry."),
)


def as_ref(text: str) -> int:
    """A parameter's type: 12, or #12 as the log prints it."""
    try:
        return int(text.removeprefix("#"))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not an entry's number") from None


waivable = click.option("--waive", metavar="REASON", help="Allow it although it breaks a rule, as a ruling.")
amendable = click.option("--amend", "amends", type=as_ref, help="Replace that entry instead of adding one.")
recorded = _stack(correction, waivable, amendable)
dated = _stack(
    recorded, click.option("--date", metavar="DATE", help="When it happened. Default: after the latest battle.")
)
past = _stack(
    click.option("--at", metavar="REF|DATE", help="After that entry or day, with every correction applied."),
    click.option("--as-known", metavar="REF|DATE", help="As the ledger had it then."),
)
date_order = click.option("--day-first/--month-first", default=None, help="How to read a date such as 03/04/2026.")


def _completing(field: str) -> Callable[[click.Context, click.Parameter, str], list[CompletionItem]]:
    def complete(ctx: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
        path = (
            ctx.params.get("campaign") or ctx.find_root().params.get("campaign") or os.environ.get("WARLEDGER_CAMPAIGN")
        )
        try:
            names = [thing.name for thing in getattr(warledger.open(path or memory.recall().recent[0]).state(), field)]
        except (LedgerError, IndexError):
            return []
        found = [words.safe(name) for name in dict.fromkeys(names) if name.casefold().startswith(typed.casefold())]
        if os.environ.get("_WARLEDGER_COMPLETE", "").startswith("bash"):
            import shlex

            # Bash puts a completion on the line as it is, where zsh and fish quote it.
            found = [shlex.quote(name) for name in found]
        return list(map(CompletionItem, found))

    return complete


complete_unit, complete_army = _completing("units"), _completing("armies")
unit_argument = click.argument("unit", shell_complete=complete_unit)
army_argument = click.argument("army", shell_complete=complete_army)
