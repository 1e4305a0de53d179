"""Raises an exception between any two lines of the library, as Ctrl+C can."""

import gc
import sys
from pathlib import Path

import warledger

LIBRARY = str(Path(warledger.__file__).parent)


def interrupted(job, line=None, error=KeyboardInterrupt):
    """Runs a job, raising at the library's `line`th line. Returns how many lines ran, if it got to its end."""
    count = 0

    def trace(frame, event, _):
        nonlocal count
        if not frame.f_code.co_filename.startswith(LIBRARY) or frame.f_code.co_name == "<module>":
            return None
        if event == "line" and (count := count + 1) == line:
            raise error
        return trace

    before, hook = sys.gettrace(), sys.unraisablehook
    sys.unraisablehook = lambda _: None  # Python drops what is raised while it closes a generator.
    sys.settrace(trace)
    try:
        job()
    except error:
        return None
    finally:
        sys.settrace(before)
        sys.unraisablehook = hook
        gc.enable()
    return count


def everything(campaign):
    """All that tells one Campaign from another."""
    state = campaign.state()
    trails = [campaign.why(unit.id, "exp") for unit in state.units]
    earlier = campaign.state(as_known=max(1, len(campaign) - 1))
    return state, campaign.log(), campaign.todo(), trails, earlier, campaign.warnings
