"""The controls that several of the app's own forms have."""

from warledger import InputError, State, forms
from warledger.forms import Control

DATE_ORDER = Control("order", "03/04 means", options={"": "ask me", "day": "3 April", "month": "4 March"})
DAY_FIRST = {"": None, "day": True, "month": False}


def file_control(hint: str) -> Control:
    return Control("file", "File", hint, type="file")


def season_control(state: State, label: str, none: str) -> Control:
    return Control("season", label, options={"": none, **forms.season_options(state)})


def army_control(state: State, every: str = "", *, retired: bool = False, keeping: str = "") -> Control:
    """With `every`, that is the first option, and its value is empty.

    An army that has retired is left out, unless the form is for the `retired` too, or is `keeping` its id.
    """
    serving = state.serving_armies()
    armies = [army for army in state.armies if retired or army in serving or army.id == keeping]
    if not armies and not every:
        raise InputError("there is no army yet", hint="Press a on the roster to add one.")
    options = {"": every} if every else {}
    return Control("army", "Army", options=options | {army.id: army.name for army in armies})
