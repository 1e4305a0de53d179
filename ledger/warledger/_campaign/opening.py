"""Opening a campaign, and starting one."""

import os

from warledger._campaign.campaign import Campaign
from warledger._file import store
from warledger._file.folders import PathLike, locate
from warledger._values.sources import RulesSource


def recorder(by: str | None) -> str:
    names = (os.environ.get(variable) for variable in ("WARLEDGER_BY", "LOGNAME", "USER", "USERNAME"))
    return next(filter(None, names), "") if by is None else by


def open(path: PathLike, *, by: str | None = None, lock_timeout: float = 10, follow: bool = True) -> Campaign:
    """Opens a ledger by its path, or by a bare name in the user's data folder.

    `by` is who its entries are recorded by, and defaults to $WARLEDGER_BY or the login name. Without `follow`,
    reading never touches the disk, and others' entries are taken in only by `refresh` and before each action.

    Raises StorageError if it cannot be found or read: DamagedLedger if it needs a repair, and NewerFormat if a
    later release wrote it. Raises InputError for a name that no file could have.
    """
    return Campaign(store.FileStore(locate(path), lock_timeout), recorder(by), follow=follow)


def create(
    path: PathLike | None = None, *, rules: RulesSource = "warzone", name: str | None = None, by: str | None = None
) -> Campaign:
    """Starts a campaign in a new file or, with no path, in memory. `rules` is one of `PRESETS`, or a rules file.

    Raises InputError for bad rules, and StorageError if the file exists or cannot be written.
    """
    from warledger._campaign.first_entry import first_entry

    return Campaign(store.new_store([first_entry(path, rules, name, recorder(by))], path), recorder(by))
