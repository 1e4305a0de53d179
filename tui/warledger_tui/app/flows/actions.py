"""The form, or the menu, for any action that the library describes."""

from collections.abc import Iterable, Mapping
from functools import partial

from rich.console import RenderableType

from warledger import InputError, Receipt, forms
from warledger.actions import AnyAction
from warledger.forms import ActionDraft, Menu, MenuItem, Values
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows.placing import describe_place, place_options
from warledger_tui.app.flows.recording import Amending, ask_and_record, record
from warledger_tui.app.host import Host
from warledger_tui.tables import stack, text

Given = Mapping[str, str]


def open_action(app: Host, action: type[AnyAction], given: Given | None = None, fixed: Iterable[str] = ()) -> None:
    """`given` and `fixed` are as `forms.draft` has them."""
    open_draft(app, forms.draft(app.campaign, action, given, fixed=fixed))


def open_for(app: Host, action: type[AnyAction], **subject: str) -> None:
    """For just the one unit or battle, by its id."""
    open_action(app, action, subject, fixed=subject)


def open_draft(app: Host, draft: ActionDraft, amends: Amending | None = None) -> None:
    if draft.obstacle:
        raise InputError(draft.obstacle)
    if menu := draft.menu:
        _open_menu(app, draft, menu, amends)
    else:
        _open_form(app, draft, amends)


def _open_menu(app: Host, draft: ActionDraft, menu: Menu, amends: Amending | None, *, is_back: bool = False) -> None:
    def pick(item: MenuItem) -> None:
        preview = draft.description.is_previewed or amends is not None
        record(app, draft.filled(item.values).action(), amends=amends, preview=preview, then=go_on)

    def go_on(receipt: Receipt) -> None:
        if not menu.repeats:
            _show_result(app, receipt)
        elif next_menu := (again := forms.reopened(app.campaign, draft)).menu:
            _open_menu(app, again, next_menu, None, is_back=True)

    options = [Option(item.label, partial(pick, item), item.detail) for item in menu.items]
    if menu.other:
        options.append(Option(menu.other, partial(_open_form, app, draft, amends)))
    app.push_screen(Pick(menu.heading, options, is_back=is_back))


def _open_form(app: Host, draft: ActionDraft, amends: Amending | None) -> None:
    def remarks(values: Values) -> RenderableType:
        return stack(
            *(text(one.text, "yellow" if one.is_warning else "bold") for one in draft.filled(values).remarks())
        )

    description, beside = draft.description, place_options(draft.given)
    form = ask_and_record(
        app,
        draft.heading + describe_place(app, beside),
        lambda values: draft.filled(values).controls(),
        lambda values: draft.filled(values).action(),
        given=draft.values(),
        amends=amends,
        options=beside,
        verb=description.verb,
        preview=description.is_previewed or bool(beside),
        output=remarks if description.remarks else None,
        then=partial(_show_result, app),
    )
    form.set_class(description.remarks is not None, "long")  # They stay in view under any number of controls.


def _show_result(app: Host, receipt: Receipt) -> None:
    """Goes to the page that an entry of its kind is best seen on, if there is one."""
    if receipt.kind in ("season", "round"):
        app.home.show("round")
        app.changed(receipt)
    elif "closing" in (receipt.kind, *(app.campaign.entry(ref).kind for ref in receipt.targets)):
        app.home.show_what_is_due(receipt)
