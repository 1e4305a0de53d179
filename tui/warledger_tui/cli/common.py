"""What every command shares: finding the campaign, the usual flags, errors, and printing."""

import contextlib
import functools
import os
import sys
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click
import msgspec
from click.shell_completion import CompletionItem

import warledger
from warledger import Campaign, LedgerError, Options, Receipt, WouldConflict
from warledger_tui import memory, words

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
        memory.remember(campaign=campaign.path)
        warn(*campaign.warnings)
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

    def record(self, action: Function, *arguments: Any, **keywords: Any) -> None:
        """Runs an action with the usual flags, asks if it would create a conflict, and prints the receipt."""
        keywords |= self.options
        if not self.chosen and sys.stderr.isatty() and len(memory.recall().recent) > 1:
            say(f"In {self.path}:", err=True)
        try:
            receipt = action(*arguments, **keywords)
        except WouldConflict as error:
            receipt = action(
                *arguments, **keywords | self._ask(error.receipt, functools.partial(action, *arguments), keywords)
            )
        warn(*receipt.warnings)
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

    def _ask(self, receipt: Receipt, action: Function, keywords: dict[str, Any]) -> dict[str, bool]:
        can_cascade = keywords.get("cascade") is False
        say(f"Preview: {receipt.summary}", *(f"  {line}" for line in words.effects(receipt)), err=True)
        if not sys.stdin.isatty():
            hint = (
                "Give --yes to go ahead and settle that later"
                + ", or --cascade to undo those entries too" * can_cascade
            )
            raise WouldConflict("That would leave entries in conflict", hint=f"{hint}.")
        if not can_cascade:
            answer = "k" if click.confirm("Go ahead, and settle that later?", err=True) else "n"
        else:
            widened = action(**keywords | {"cascade": True, "dry_run": True})
            lines = (*words.dependants(self.campaign, receipt, widened), *words.effects(widened))
            say("Undoing those too:", *(f"  {line}" for line in lines), err=True)
            question = "[u]ndo them too, [k]eep them as conflicts, or do [n]othing?"
            answer = click.prompt(question, type=click.Choice("ukn"), default="n", show_choices=False, err=True)
        if answer == "n":
            raise LedgerError("Stopped")
        return {"confirm": True, "cascade": True} if answer == "u" else {"confirm": True}


def say(*lines: str, err: bool = False) -> None:
    for line in lines:
        click.echo(words.safe(line), err=err)


def warn(*warnings: str) -> None:
    say(*(f"Warning: {warning}" for warning in warnings), err=True)


def emit(data: object) -> None:
    text = msgspec.json.format(msgspec.json.encode(data)).decode()
    click.echo(words.UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def draw(renderable: "RenderableType") -> None:
    from rich.console import Console

    if sys.stdout.isatty():
        Console(markup=False, highlight=False, emoji=False).print(renderable)
        return
    console = Console(width=400, markup=False, highlight=False, emoji=False, color_system=None)
    with console.capture() as capture:
        console.print(renderable)
    say(*(line.rstrip() for line in capture.get().splitlines()))


@contextlib.contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on the terminal, which appears only once the work has taken a noticeable time."""
    started = time.monotonic()
    with contextlib.ExitStack() as stack:
        bars: list[Any] = []

        def advance(done: int, total: int) -> None:
            if not bars and time.monotonic() - started > 0.3 and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import Progress

                bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
                bars.extend((bar, bar.add_task(label)))
            if bars:
                bars[0].update(bars[1], completed=done, total=total)

        yield advance


def _stack(*decorators: Callable[[Function], Function]) -> Callable[[Function], Function]:
    return lambda function: functools.reduce(lambda inner, decorate: decorate(inner), reversed(decorators), function)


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
            except LedgerError as error:
                say(*words.error_lines(error), *["Nothing was recorded."] * run.records, err=True)
                sys.exit(1)

        made: click.Command = (group.command if group else click.command)(name or function.__name__, **settings)(
            wrapper
        )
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
